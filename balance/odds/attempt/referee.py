"""The keeping rules: what a player may do with the dice between one throw and the next.

This is the only place that applies them. After a throw has been judged, dice are placed on lines,
then dropped, then lost. What is left is an `Afterstate`, from which the player keeps a `Hand` and
rolls the rest. Moves come in the order that settles ties.
"""

from collections.abc import Iterator
from functools import cache
from itertools import compress
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from balance.arrays import Array
from balance.dice.face_merge import FaceMerge
from balance.goals.machine import Machine
from balance.goals.relevant_faces import relevant_faces
from balance.odds.attempt.bags import Bag, Bags, Counts, size
from balance.odds.attempt.lines import Placings, just_unless, lines_of
from balance.odds.task import Task

# The action sets: which moves follow a throw. None after a bust, the usual ones after a miss, and
# a roll of all dice after a stage is met. Where lines depend on the call, each call has its own.
BUST, MISS, AFRESH = -1, 0, 1


class Tally(NamedTuple):
    """What the rules count. Each stays at its start on a card that has no use for it."""

    spent: int = 0  # dice rolled again
    filled: int = 0  # a bit for each line
    roll: int = 1


class Hand(NamedTuple):
    """The dice before a roll: those held back, and how many of each kind are rolled."""

    held: Bag
    rolled: Counts
    tally: Tally
    new: Bag = 0  # held dice that `of new` still reads, as their throw was taken back


class Position(NamedTuple):
    """The dice after a roll. Where it makes no difference which were held, all are `fresh`."""

    held: Bag
    fresh: Bag
    tally: Tally
    old: Bag = 0  # the dice that `of new` leaves out, on a card that reads it


class Afterstate(NamedTuple):
    """The dice still in the attempt, before the player keeps."""

    fixed: Bag  # stuck or locked
    free: Bag
    most: int | None  # how many of the free dice may be rolled; None if all must be
    counts: bool  # against `reroll ... in all`
    new: Bag = 0  # free dice that stay new if they are kept


# A way to keep free dice: those kept, how many of each kind are rolled, and the kept `new` ones.
Kept: TypeAlias = tuple[Bag, Counts, Bag]


# The dice on each line that is filled or, if none is, the dice that are lost.
Removed: TypeAlias = tuple[Bag, ...]


def most_rolls(task: Task) -> int | None:
    """The rolls that an attempt can take, given that rules may end it sooner than `rolls`."""
    rules, dice, bounds = task.rules, task.dice.count, [task.rolls]
    lines = len(lines_of(task.goal))
    stages = max(1, len(task.goal.stages) - lines)
    if rules.at_least:
        bounds.append(-(-dice // rules.at_least) * stages + lines)
    if rules.lose:
        filled = min(max(lines, 1), dice) - 1  # each by a throw that places just one die
        bounds.append(-(-(dice - filled) // rules.lose) + filled + stages - 1)
    if rules.reroll_in_all is not None:
        bounds.append(rules.reroll_in_all + stages)
    return min(filter(None, bounds), default=None)


def action_set(bust: Any, met: Any, done: Any, call: Any, by_call: bool) -> Any:
    """The action set that follows a throw which was judged so. It works on arrays too."""
    return np.where(bust, BUST, call if by_call else (met & ~done) * AFRESH)


def faces_that_matter(task: Task) -> FaceMerge | None:
    """Merges the faces that neither the goal nor the rules tell apart."""
    apart = map(frozenset, task.rules_by_face.face_lists)
    return relevant_faces(task.goal, task.dice, True, False, apart, partial=True)


class Referee:
    """Lists the legal moves of one card. `moves` removes dice, and `hands` keeps some.

    One who will ask about `every_throw` gets the same moves sooner.
    """

    def __init__(self, task: Task, bags: Bags, every_throw: bool = False) -> None:
        self.task, self.bags, self.rules = task, bags, task.rules_by_face
        self.lines = Placings(task, bags, most_rolls(task) is not None, every_throw)
        self._keep = "no" if task.form == "relay" else task.keep
        self._stuck, self._drop = bags.showing(self.rules.stuck), bags.showing(self.rules.drop)
        self._may_keep = bags.showing(self.rules.only or task.dice.faces)
        self._reads_new = task.reads_new
        self._keeps, self._fills = cache(self._list_keeps), cache(self._list_fills)
        self._tally, self._after_placing = cache(Tally), cache(self._after_removal)

    @property
    def start(self) -> Hand:
        """The first roll, of all the dice."""
        return Hand(0, tuple(count for _, count in self.task.dice.kinds), Tally())

    def moves(
        self, position: Position, actions: int
    ) -> Iterator[tuple[tuple[int, ...], Tally, dict[Afterstate, Removed]]]:
        """The lines that can be filled together, the tally after that, and what can be left.

        `actions` is the throw's action set.
        """
        held, fresh, (spent, filled, roll), _ = position
        if self._keep != "lock":
            held, fresh = 0, held + fresh
        if self.lines.count:
            next_roll = self.lines.next_roll(roll)
            for lines, bits in self.lines.worth_trying(held + fresh, filled, actions, roll):
                if left := self._fills(held, fresh, lines, actions, roll):
                    yield lines, self._tally(spent, filled | bits, next_roll), left
            actions, roll = MISS, next_roll
        yield (), self._tally(spent, filled, roll), self._without_filling(held, fresh, actions)

    def hands(self, afterstate: Afterstate, tally: Tally) -> list[Hand]:
        """Each way to keep dice and roll the others, the most kept first. It may be none."""
        fixed, counts = afterstate.fixed, afterstate.counts
        return [self.hand(fixed, counts, tally, kept) for kept in self.keeps(afterstate, tally)]

    def keeps(self, afterstate: Afterstate, tally: Tally) -> list[Kept]:
        """As `hands`, for the free dice alone, so that afterstates can share the list."""
        _, free, most, counts, new = afterstate
        if most is not None and counts and self.rules.reroll_in_all is not None:
            most = min(most, self.rules.reroll_in_all - tally.spent)
        return self._keeps(free, most, new)

    def hand(self, fixed: Bag, counts: bool, tally: Tally, kept: Kept) -> Hand:
        """The hand that one of an afterstate's `keeps` makes."""
        held, rolled, new = kept
        if counts:
            tally = tally._replace(spent=tally.spent + sum(rolled))
        return Hand(fixed + held, rolled, tally, new)

    def _list_keeps(self, free: Bag, most: int | None, new: Bag) -> list[Kept]:
        bags, must = self.bags, free & ~self._may_keep
        if most is None:
            return [(0, bags.per_kind(free), 0)] if free else []
        if size(must) > most:
            return []
        parts = [must + part for part in bags.parts(free - must, most - size(must)) if must + part]
        return [
            (kept, bags.per_kind(free - kept), kept_new)
            for kept in sorted((free - part for part in parts), key=bags.height, reverse=True)
            for kept_new in (self._kept_new(kept, new, free - new) if new else (0,))
        ]

    def _kept_new(self, kept: Bag, new: Bag, old: Bag) -> list[Bag]:
        """Of an old and a new die that look the same, either may be the one that is kept."""
        least = kept - self.bags.common(kept, old)
        either = self.bags.common(kept, new) - least
        return [least + part for part in self.bags.parts(either, size(either))]

    def old(self, hand: Hand) -> Bag:
        """The dice that `of new` leaves out after this hand's roll."""
        return hand.held - hand.new if self._reads_new else 0

    def may_be_taken_back(self, throws: set[tuple[Bag, Bag]]) -> set[tuple[Bag, Bag]]:
        """Those of the throws for which an extra roll could be bought, after some history.

        Each throw comes with its `old` dice.
        """
        goal = self.task.goal
        if not goal.ends_when_met or goal.versus or (goal.unless and goal.unless.remembers):
            return throws
        listed = list(throws)
        machine = Machine(just_unless(goal), self.task.dice, *self.counts(listed))
        bust = machine.step(machine.starts).bust | np.zeros((machine.classes, 1, 1), bool)
        return set(compress(listed, bust.any(axis=(1, 2))[machine.throw_class]))

    def counts(self, throws: list[tuple[Bag, Bag]]) -> tuple[Array, Array]:
        """Throws with their `old` dice, as the counts of all dice and of the new ones."""
        counts = self.bags.counts([throw for throw, _ in throws])
        if not self._reads_new:
            return counts, counts
        return counts, counts - self.bags.counts([old for _, old in throws])

    def dropped(self, unplaced: Bag) -> Bag:
        """Those of a throw's dice that drop, once lines are filled."""
        return unplaced & self._drop

    def fixed(self, held: Bag) -> Bag:
        """Those of the held dice that no later roll may pick up."""
        return held if self._keep == "lock" else held & self._stuck

    def take_back(self, position: Position) -> Afterstate:
        """What a throw that is taken back leaves.

        It sticks, drops and loses no die, and no `in all` budget is needed. Its new dice stay new.
        """
        fixed = self.fixed(position.held)
        free = position.held + position.fresh - fixed
        if self._keep == "no":
            return Afterstate(fixed, free, None, counts=False)
        new = self.bags.common(free, fixed + free - position.old) if self._reads_new else 0
        return Afterstate(fixed, free, self._most_rolled(free, set_aside=0), False, new)

    def _most_rolled(self, free: Bag, set_aside: int) -> int:
        most = size(free) - max(0, self.rules.at_least - set_aside)
        return most if self.rules.reroll is None else min(most, self.rules.reroll)

    def _list_fills(
        self, held: Bag, fresh: Bag, lines: tuple[int, ...], call: int, roll: int
    ) -> dict[Afterstate, Removed]:
        """What filling these lines can leave, each with the first way to get there."""
        found: dict[Afterstate, Removed] = {}
        after, at_least = self._after_placing, self.rules.at_least
        for (gone, _), placed in self.lines.ways(held + fresh, lines, call, roll):
            locked = self.bags.common(gone, held) if held else 0  # the dice least worth having
            old, new = held - locked, fresh - gone + locked
            found.setdefault(after(old, new, at_least and size(gone)), placed)
        return found

    def _without_filling(self, old: Bag, new: Bag, actions: int) -> dict[Afterstate, Removed]:
        """What a throw that fills no line can leave, each with the first way to get there."""
        old, new = old & ~self._drop, new & ~self._drop
        if actions == AFRESH:
            stuck = (old + new) & self._stuck
            afterstate = Afterstate(stuck, self.bags.blank(old + new - stuck), None, counts=False)
            return {afterstate: ()}
        found: dict[Afterstate, Removed] = {}
        for lost_old, lost_new in self._losses(old, new) if self.rules.lose else [(0, 0)]:
            afterstate = self._after_removal(old - lost_old, new - lost_new, 0)
            found.setdefault(afterstate, (lost_old + lost_new,))
        return found

    def _losses(self, old: Bag, new: Bag) -> list[tuple[Bag, Bag]]:
        """The ways to give up dice for `lose`: some of the locked ones, and some of the others."""
        bags, count = self.bags, min(self.rules.lose, size(old + new))
        ways = [
            (one, other)
            for one in bags.parts(old, count)
            for other in bags.parts(new, count)
            if size(one + other) == count
        ]
        return sorted(ways, key=lambda way: (bags.faces(sum(way)), sum(way), -size(way[0])))

    def _after_removal(self, old: Bag, new: Bag, placed: int) -> Afterstate:
        old, new = old & ~self._drop, new & ~self._drop
        rules, stuck = self.rules, new & self._stuck
        free = new - stuck
        if self._keep == "no":
            return Afterstate(stuck, self.bags.blank(free), None, counts=False)
        most = self._most_rolled(free, placed + size(stuck))
        return Afterstate(old + stuck, free, most, counts=rules.reroll_in_all is not None)
