"""Refuses a card with rules or lines that is too big, before its moves are listed.

The estimates go by how many dice lie where, and not by their faces. The search and the induction
check the real sizes later.
"""

from collections.abc import Iterator
from itertools import product
from math import comb, prod
from operator import sub

from balance.goals.machine import Machine
from balance.odds.attempt.bags import Bags, Counts
from balance.odds.attempt.lines import just_unless
from balance.odds.attempt.referee import Referee, most_rolls
from balance.odds.graph import build_graph
from balance.odds.limits import MAX_LISTED, check_size, check_work, will_take_long
from balance.odds.task import Task
from balance.text.language import say

A_POSITION = 10  # takes as long to list as so many moves
_QUICK = 400_000  # moves, which take under a second to list
# The listed moves to each step of the induction, which has fewer where hands are merged.
_MOVES_A_STEP, _MERGED_MOVES_A_STEP = 3, 10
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


def foresee(referee: Referee, depth: int | None, seats: int) -> None:
    """Raises `TooBigError` if what `depth` throws reach is too much to list or to solve."""
    check_listed(listed := _by_roles(referee, depth))
    if depth == 1 or listed < _QUICK // 8:
        return
    counted = 0
    for more in _by_numbers(referee, depth):
        if (counted := counted + more) > MAX_LISTED:
            check_listed(counted)
    if counted > _QUICK:
        moves_a_step = _MERGED_MOVES_A_STEP if merges_hands(referee.task) else _MOVES_A_STEP
        _check_solving(referee, counted // moves_a_step, seats)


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


def _by_numbers(referee: Referee, depth: int | None) -> Iterator[int]:
    """Counts the moves for each number of dice left and set of lines filled, a part at a time."""
    bags, lines, start = referee.bags, referee.lines, referee.start.rolled
    share = _share_not_won(referee)
    known, new, made = {(0, start)}, [(0, start)], 0
    yield int(share * _keeping(referee, start, depth))
    while new and (made := made + 1) != depth:
        states, new = new, []
        for filled, dice in states:
            groups = [g for g in lines.groups(filled)[-2::-1] if filled | g[1] != lines.all_filled]
            for group, bits in groups:
                for gone, ways in lines.numbers_taken(group).items():
                    left = tuple(map(sub, dice, gone))
                    if min(left) < 0:
                        continue
                    yield int(share * ways * _throws(bags, left))
                    if (filled | bits, left) not in known:
                        known.add((filled | bits, left))
                        new.append((filled | bits, left))
                        yield int(share * _keeping(referee, left, depth))


def _share_not_won(referee: Referee) -> float:
    """Of the different first throws, about how many leave moves to list."""
    lines, throws = referee.lines, referee.bags.outcomes(referee.start.rolled)[0]
    if not lines.count:
        return 1
    sample = throws[:: 1 + len(throws) // 50]
    groups = (lines.worth_trying(throw, 0, 0, 1) for throw in sample)
    return sum(not found or found[0][1] != lines.all_filled for found in groups) / len(sample)


def _throws(bags: Bags, dice: Counts, without: int = 0) -> int:
    """How many different throws so many dice have, `without` the faces of a mask."""
    faces = (sum(not side & without for side in set(sides)) for sides in bags.sides)
    return prod(comb(n + f - 1, n) if n else 1 for n, f in zip(dice, faces, strict=True))


def _splits(dice: Counts) -> Iterator[tuple[Counts, Counts]]:
    """Each way to make two parts of so many dice."""
    for part in product(*(range(n + 1) for n in dice)):
        yield part, tuple(map(sub, dice, part))


def _keeping(referee: Referee, dice: Counts, depth: int | None) -> int:
    """The positions of so many dice, the ways to keep some of them, and the outcomes."""
    task, bags, rules = referee.task, referee.bags, referee.rules
    listed = A_POSITION * _throws(bags, dice)
    if task.keep == "no" or rules.lose:
        return listed
    never_kept = bags.showing(rules.drop) | ~bags.showing(rules.only or task.dice.faces)
    never_rolled = bags.showing(rules.stuck + rules.drop)
    budget = rules.reroll_in_all
    most = min(filter(None, (rules.reroll, budget, sum(dice))), default=0)
    for rolled, kept in _splits(dice):
        if not 0 < sum(rolled) <= most:
            continue
        hands = _throws(bags, kept, never_kept)
        outcomes, free = hands * _throws(bags, rolled), _throws(bags, rolled, never_rolled)
        if task.keep == "yes":
            tallies = 1 + min(budget - sum(rolled), most * ((depth or 2) - 2)) if budget else 1
            listed += tallies * (hands * free + outcomes * (1 + A_POSITION * task.reads_new))
            continue
        listed += (1 + A_POSITION) * outcomes
        for locked, more in _splits(kept):
            reached = not any(locked) or (depth != 2 and sum(dice) - sum(locked) <= most)
            if reached and sum(more) >= rules.at_least:
                listed += _throws(bags, locked, never_kept) * _throws(bags, more, never_kept) * free
    return listed


def _check_solving(referee: Referee, steps: int, seats: int) -> None:
    """Weighs the induction on the graph that throws of all the dice would have."""
    task, bags, rolls = referee.task, referee.bags, most_rolls(referee.task)
    if task.goal.versus or (rolls is None and task.form == "score"):
        return  # these have graphs and limits of their own
    goal = just_unless(task.goal) if referee.lines.count else task.goal
    machine = Machine(goal, task.dice, bags.counts(bags.outcomes(referee.start.rolled)[0]))
    graph, _ = build_graph(machine, rolls, extra_roll=False)
    steps *= 1 + (task.rolls is None)  # the mean rolls are worked out too
    if rolls is None:
        check_work(_ROUNDS * graph.nodes * steps, 2**64 * task.dice.outcomes)
        return
    later = seats - 1 if task.form == "contest" else 0
    steps *= graph.results if later else 1
    largest = task.dice.outcomes ** (len(graph.layers) * max(1, later))
    check_work(max(1, later - 1) * graph.nodes * steps, largest, max(graph.widths) * steps)
