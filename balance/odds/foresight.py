"""Refuses a card with rules or lines that is too big, before its moves are listed.

The estimates go by how many dice lie where, and not by their faces. The search and the induction
check the real sizes later.
"""

from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from math import comb, prod
from operator import add, sub
from random import Random
from typing import NamedTuple

from balance.goals.machine import Machine
from balance.odds.attempt.bags import Bag, Bags, Counts
from balance.odds.attempt.lines import just_unless
from balance.odds.attempt.referee import MISS, Position, Referee, Tally, most_rolls
from balance.odds.graph import build_graph
from balance.odds.limits import (
    MAX_JUDGEMENTS,
    MAX_LISTED,
    check_levels,
    check_size,
    check_work,
    will_take_long,
)
from balance.odds.task import Task
from balance.text.language import say

A_POSITION = 10  # takes as long to list as so many moves
_QUICK = 400_000  # moves, which take under a second to list
CHOICES_A_STEP = 6  # choices compare small ranks, while outcomes add up long numbers
_FIGURES = 4  # of each entry, for a score with unlimited rolls
_SAMPLE = 30  # throws, to tell how many win
_ONE_IN = 1000  # positions is asked for its moves
_SURE = 0.9  # of a count that rests on samples
_ROUNDS = 8  # over the same tables, at the least, where rolls can go on for ever


def check_listed(listed: int) -> None:
    """Refuses lists that are too long, and announces those that take long."""
    fix = say("use fewer dice, sides or lines, or no keeping")
    check_size(listed, MAX_LISTED, say("moves or more"), fix)
    if listed > MAX_LISTED // 3:
        will_take_long()


def merges_hands(task: Task) -> bool:
    """Whether it pays to look for hands with the same future."""
    locks = task.keep == "lock" and most_rolls(task) is not None
    return task.form != "fill" and (locks or task.reads_new)


def foresee(referee: Referee, depth: int | None, seats: int) -> int:
    """Raises `TooBigError` if what `depth` throws reach is too much to list or to solve.

    Gives a number that the listed ways to keep dice will reach.
    """
    check_listed(listed := _by_roles(referee, depth))
    if depth == 1 or listed < _QUICK // 8:
        return 0
    counted = _Count(referee, depth)
    if counted.listed > _QUICK:
        _check_solving(referee, counted, seats)
    return int(counted.keeps)


def _by_roles(referee: Referee, depth: int | None) -> int:
    """About how long the lists get: each die is in one of a few roles, or has left."""
    task, lines, goes_on = referee.task, referee.lines.count, depth != 1
    keeps = goes_on and task.keep != "no"
    locks = task.keep == "lock"
    leaves = goes_on and bool(task.rules.remove_dice or lines)

    def ways(roles: int, gone: int = 0) -> int:
        found = 1
        for sides, (_, count) in zip(referee.bags.sides, task.dice.kinds, strict=True):
            left, gone = max(0, count - gone), max(0, gone - count)
            found *= comb(left + roles * len(set(sides)) - 1 + leaves, left)
        return found

    def groups(among: int, count: int) -> int:
        return 1 if task.goal.in_order else comb(among, count)

    dice, budget = task.dice.count, task.rules.reroll_in_all
    seen = 1 + (keeps and (locks or task.reads_new))
    few_keeps = task.rules.reroll or budget or task.rules.only
    moves = ways(1 + (keeps and locks) + bool(lines or (keeps and not few_keeps)))
    positions = 0
    for filled in range(min(lines, dice) if goes_on and lines else 1):
        at_once = range(1, 1 + (min(lines, dice) if task.goal.several else 1))
        each = A_POSITION + sum(groups(lines - filled, count) for count in at_once)
        positions += groups(lines, filled) * ways(seen, filled) * each
    spent = min(budget or 0, dice * ((depth or 1) - 1))
    return moves + positions * (1 + spent // 2)


class _Dice(NamedTuple):
    """Stands for all the hands, positions or afterstates with so many dice of each kind."""

    held: Counts
    free: Counts  # to be rolled, just rolled, or to choose from
    spent: int = 0
    filled: int = 0
    placed: int = 0  # towards `at least`


class _Count:
    """Makes the search of `listing.py` on numbers of dice, and counts the faces by formula.

    Where it cannot tell, it counts too few, so as to refuse no card that the search would list.
    """

    def __init__(self, referee: Referee, depth: int | None) -> None:
        task, bags, rules = referee.task, referee.bags, referee.rules
        self._referee, self._rules, self._none = referee, rules, (0,) * len(bags.sides)
        self._keep = "no" if task.form == "relay" else task.keep
        self._drop, self._stuck = bags.showing(rules.drop), bags.showing(rules.stuck)
        self._unkept = self._drop | ~bags.showing(rules.only or task.dice.faces)
        self._throws, self._share = cache(partial(_throws, bags)), cache(self._share_not_won)
        most = tuple(min(count, rules.lose) for count in referee.start.rolled)
        self._losses = [lost for lost, _ in _splits(most) if sum(lost) == rules.lose]
        self._sampled, self._rng = bool(referee.lines.count or rules.lose), Random(0)
        self.positions = self.outcomes = self.moves = self.keeps = 0.0
        hands = [_Dice(self._none, referee.start.rolled)]
        steps, known = (self._roll, self._act, self._hold), (set(hands), set[_Dice](), set[_Dice]())
        for step in range(3 * (depth or MAX_LISTED) - 2):
            found, new = known[(step + 1) % 3], list[_Dice]()
            for dice in hands:
                after = set(steps[step % 3](dice)) - found
                found |= after
                new += after
                if step % 3 == 0:
                    self.positions += sum(map(self._positions, after))
                if self.listed > MAX_LISTED:
                    check_listed(self.listed)
            if not (hands := new):
                break

    @property
    def listed(self) -> int:
        """As the search weighs its lists."""
        listed = (A_POSITION + 1) * self.positions + self.outcomes + self.moves + self.keeps
        return int(listed * (_SURE if self._sampled else 1))

    def _held(self, dice: Counts, filled: int) -> float:
        throws = self._throws(dice, self._unkept)
        return throws and throws * self._share(dice, filled, self._unkept)

    def _unshown(self, position: _Dice) -> int:
        """Where some dice must have been kept, only what may be kept can surely show on all."""
        return self._unkept if self._keep == "yes" and (self._rules.reroll or position.spent) else 0

    def _positions(self, position: _Dice) -> float:
        held, fresh, _, filled, _ = position
        return self._held(held, filled) * self._throws(fresh, self._unshown(position))

    def _roll(self, hand: _Dice) -> Iterator[_Dice]:
        self.outcomes += self._held(hand.held, hand.filled) * self._throws(hand.free)
        apart = self._keep == "lock" or self._referee.task.reads_new
        yield hand if apart else self._together(hand)

    def _together(self, dice: _Dice) -> _Dice:
        return dice._replace(held=self._none, free=tuple(map(add, dice.held, dice.free)))

    def _moves(self, position: _Dice) -> float:
        """How many ways to place or lose dice these positions have, going by a sample."""
        held, fresh, spent, filled, _ = position
        referee, rng = self._referee, self._rng
        if not self._sampled:
            return self._positions(position)
        size = self._throws(held, self._unkept) * self._throws(fresh, self._unshown(position))
        found = 0
        for _ in range(int(size / _ONE_IN + rng.random())):
            old = _any_throw(referee.bags, held, self._unkept, rng)
            new = _any_throw(referee.bags, fresh, self._unshown(position), rng)
            for lines, tally, left in referee.moves(Position(old, new, Tally(spent, filled)), MISS):
                if lines and tally.filled == referee.lines.all_filled:
                    break
                found += len(left)
        return found * _ONE_IN

    def _act(self, position: _Dice) -> Iterator[_Dice]:
        """Places, drops and loses dice."""
        self.moves += self._moves(position)
        if self._keep != "lock":
            position = self._together(position)
        (held, fresh, spent, filled, _), lines, rules = position, self._referee.lines, self._rules
        if not self._share(tuple(map(add, held, fresh)), filled):
            return
        for group, bits in lines.groups(filled)[:-1]:
            for gone in lines.numbers_taken(group) if filled | bits != lines.all_filled else ():
                for left in _taking(gone, held, fresh):
                    yield _Dice(*left, spent, filled | bits, min(sum(gone), rules.at_least))
        for dropped, new in _splits(fresh) if self._drop else [(self._none, fresh)]:
            if self._throws(dropped, ~self._drop):
                for lost in self._losses:
                    yield from (_Dice(*left, spent, filled) for left in _taking(lost, held, new))

    def _hold(self, afterstate: _Dice) -> Iterator[_Dice]:
        """Keeps some dice, and rolls the others."""
        (fixed, free, spent, filled, placed), rules = afterstate, self._rules
        if self._keep == "no":
            if any(free):
                yield afterstate._replace(placed=0)
            return
        budget = rules.reroll_in_all
        most = min(sum(free) - rules.at_least + placed, rules.reroll or sum(free))
        most = min(most, budget - spent) if budget else most
        unkept = self._unkept | (self._stuck if self._keep == "lock" else 0)
        each = self._throws(fixed, self._unkept) * self._share(tuple(map(add, fixed, free)), filled)
        for kept, rolled in _splits(free):
            if 0 < sum(rolled) <= most:
                ways = self._throws(kept, unkept) * self._throws(rolled, self._stuck | self._drop)
                self.keeps += each * ways
                held = tuple(map(add, fixed, kept))
                yield _Dice(held, rolled, spent + sum(rolled) if budget else 0, filled)

    def _share_not_won(self, dice: Counts, filled: int, without: int = 0) -> float:
        """Of the throws of so many dice, about how many do not fill the last lines."""
        lines, bags = self._referee.lines, self._referee.bags
        if not lines.count or filled | lines.groups(filled)[0][1] != lines.all_filled:
            return 1
        sample = (_any_throw(bags, dice, without, self._rng) for _ in range(_SAMPLE))
        groups = (lines.worth_trying(throw, filled, 0, 1) for throw in sample)
        return sum(not got or filled | got[0][1] != lines.all_filled for got in groups) / _SAMPLE


def _throws(bags: Bags, dice: Counts, without: int = 0) -> int:
    """How many different throws so many dice have, `without` the faces of a mask."""
    faces = (sum(not side & without for side in set(sides)) for sides in bags.sides)
    return prod(comb(n + f - 1, n) if n else 1 for n, f in zip(dice, faces, strict=True))


def _any_throw(bags: Bags, dice: Counts, without: int, rng: Random) -> Bag:
    """One of the `_throws`, each as likely as any other."""
    bag = 0
    for count, sides in zip(dice, bags.sides, strict=True):
        urn = sorted(side for side in set(sides) if not side & without)
        for _ in range(count):  # Pólya's urn
            urn.append(rng.choice(urn))
            bag += urn[-1]
    return bag


def _splits(dice: Counts) -> Iterator[tuple[Counts, Counts]]:
    """Each way to make two parts of so many dice."""
    for part in product(*(range(n + 1) for n in dice)):
        yield part, tuple(map(sub, dice, part))


def _taking(gone: Counts, held: Counts, fresh: Counts) -> Iterator[tuple[Counts, Counts]]:
    """What can be left of the held and the fresh dice, once so many are gone."""
    for old, new in _splits(gone):
        left = tuple(map(sub, held, old)), tuple(map(sub, fresh, new))
        if min(*left[0], *left[1]) >= 0:
            yield left


def _check_solving(referee: Referee, counted: _Count, seats: int) -> None:
    """Weighs the induction on the graph that throws of all the dice would have."""
    task, bags, rolls = referee.task, referee.bags, most_rolls(referee.task)
    if task.goal.versus:
        return  # it has graphs and limits of its own
    if rolls is None and task.form == "score":
        # Many locked hands merge, but few whose dice can be picked up again.
        left = 1 if not merges_hands(task) else 0 if task.keep == "lock" else 1 / 2
        check_levels(0, int(_FIGURES * left * counted.outcomes))
        return
    choices = 0 if merges_hands(task) else (counted.moves + counted.keeps) / CHOICES_A_STEP
    steps = int(counted.outcomes + choices)
    goal = just_unless(task.goal) if referee.lines.count else task.goal
    machine = Machine(goal, task.dice, bags.counts(bags.outcomes(referee.start.rolled)[0]))
    graph, _ = build_graph(machine, rolls, extra_roll=False)
    race = seats > 1 and task.form != "relay"
    steps *= 1 + (task.form != "contest" and (race or task.rolls is None))  # the rolls count too
    if rolls is None:
        check_work(_ROUNDS * graph.nodes * steps, 2**64 * task.dice.outcomes)
        return
    later = seats - 1 if task.form == "contest" else 0
    if later == 1 and graph.results * graph.nodes * machine.classes <= MAX_JUDGEMENTS:
        graph = graph.against_every_bar(last=True)  # many of whose nodes merge
    elif later:
        steps *= graph.results
    largest = task.dice.outcomes ** (len(graph.layers) * max(1, later))
    check_work(max(1, later - 1) * graph.nodes * steps, largest, max(graph.widths) * steps)
