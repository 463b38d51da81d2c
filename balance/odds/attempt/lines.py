"""The lines of a `fill` card: which may be filled together, and with which dice.

Each line is judged once on every set of the card's dice. The ways to fill several lines are then
built up a line at a time, from the dice and the powers that the earlier lines have left.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, product
from operator import add, le
from typing import TypeAlias

import numpy as np

from balance.dice.readings import Budget
from balance.goals.machine import Machine
from balance.goals.powers import Lines
from balance.goals.syntax import Goal, Node
from balance.odds.attempt.bags import Bag, Bags, Counts, size
from balance.odds.limits import MAX_LISTED, check_size, unbounded_value
from balance.odds.task import Task
from balance.text.language import say

_Powers: TypeAlias = tuple[int, ...]  # how much of each power, as in a `Budget`
# A way to fill some lines: all the dice and the powers that it takes, and the dice on each line.
_Way: TypeAlias = tuple[tuple[Bag, _Powers], tuple[Bag, ...]]
_NO_LINES: list[_Way] = [((0, (0, 0, 0)), ())]


def lines_of(goal: Goal) -> tuple[Node, ...]:
    """The goal's lines; none unless it is a `fill`."""
    return goal.stages if goal.form == "fill" else ()


def just_unless(goal: Goal) -> Goal:
    """The goal with a body that no throw meets."""
    return replace(goal, form="plain", stages=(Node("number"),), powers=())


class Placings:
    """Lists the ways to place dice on lines, in the order that settles ties.

    Lines and calls are numbered from 0. Only a card whose rolls are not `limited` needs the
    numbers of its rolls folded together. For `every_throw`, the ways to fill lines are
    listed once for all throws, and each throw picks out its own.
    """

    def __init__(self, task: Task, bags: Bags, limited: bool, every_throw: bool) -> None:
        self.task, self.bags, self._limited = task, bags, limited
        self._lines = lines_of(task.goal)
        self.count, self.all_filled = len(self._lines), 2 ** len(self._lines) - 1
        kinds = {node.kind for line in (*self._lines, *task.goal.powers) for node in line.walk()}
        kinds = kinds if self._lines else set()
        self._counts_rolls, self.by_call = "roll" in kinds, "called" in kinds
        self.groups, self._among = cache(self._groups), cache(self._groups_among)
        self.ways = self._picked_ways if every_throw else cache(self._ways)
        self.fillable, self._together = cache(self._fillable), cache(self._add_powers)
        self._anywhere, self._beside = cache(self._ways_anywhere), cache(self._fitting_beside)
        self._met, self.numbers_taken = cache(self._lines_met), cache(self._numbers_taken)
        self._needs, self.next_roll = cache(self._list_needs), cache(self._next_roll)

    def _fillable(self, bag: Bag, filled: int, call: int, roll: int) -> int:
        """How many lines some of these dice could fill next, taking each line by itself."""
        parts = self.bags.parts(self.bags.merged(bag), size(bag))
        lines = (group[0] for group, _ in self.groups(filled) if len(group) == 1)
        return sum(any(map(self._needs(line, call, roll).get, parts)) for line in lines)

    def powers_used(self, placed: dict[int, Bag], call: int, roll: int) -> list[Budget]:
        """A share of the powers for each line, with which the dice placed on it meet it."""
        needs = [self._needs(line, call, roll)[bag] for line, bag in placed.items()]
        return next(
            [Budget(*share) for share in shares]
            for shares in product(*needs)
            if all(map(le, map(sum, zip(*shares, strict=True)), self._all_powers(call)))
        )

    def _all_powers(self, call: int) -> Budget:
        return self._judge.budgets(self.task.goal.calls[call])[-1]

    def _groups(self, filled: int) -> list[tuple[tuple[int, ...], int]]:
        """The open lines that one throw may fill, the most and the earliest first.

        `filled` has a bit for each line, and each group comes with its own bits.
        """
        goal, groups = self.task.goal, list[tuple[int, ...]]([()])
        most = self.task.dice.count if goal.several else 1
        for line in (line for line in range(len(self._lines)) if not filled >> line & 1):
            grown = groups[-1:] if goal.in_order else groups
            groups += [(*group, line) for group in grown if len(group) < most]
        groups.sort(key=lambda group: (-len(group), group))
        return [(group, sum(1 << line for line in group)) for group in groups]

    def worth_trying(
        self, bag: Bag, filled: int, call: int, roll: int
    ) -> list[tuple[tuple[int, ...], int]]:
        """Those of the `groups` whose lines these dice could each fill alone."""
        return self._among(filled, self._met(bag, call, roll) & ~filled)

    def _numbers_taken(self, lines: tuple[int, ...]) -> Counter[Counts]:
        """In how many ways these lines take so many dice of each kind, on the first roll."""
        return Counter(map(self.bags.per_kind, self._anywhere(lines, 0, 1)[1]))

    def _lines_met(self, bag: Bag, call: int, roll: int) -> int:
        parts = self.bags.parts(bag, size(bag))
        needs = (self._needs(line, call, roll).__getitem__ for line in range(self.count))
        return sum(any(map(need, parts)) << line for line, need in enumerate(needs))

    def _groups_among(self, filled: int, met: int) -> list[tuple[tuple[int, ...], int]]:
        return [(lines, bits) for lines, bits in self.groups(filled) if lines and not bits & ~met]

    def _ways(self, bag: Bag, lines: tuple[int, ...], call: int, roll: int) -> list[_Way]:
        if not lines:
            return _NO_LINES

        def rest(gone: Bag) -> list[Bag]:
            return self.bags.parts(bag - gone, size(bag - gone))

        return self._one_more(self.ways(bag, lines[:-1], call, roll), rest, lines, call, roll)

    def _picked_ways(self, bag: Bag, lines: tuple[int, ...], call: int, roll: int) -> list[_Way]:
        ways, places = self._anywhere(lines, call, roll)
        own = filter(None, map(places.get, self.bags.parts(bag, size(bag))))
        return [ways[place] for place in sorted(chain.from_iterable(own))]

    def _ways_anywhere(
        self, lines: tuple[int, ...], call: int, roll: int
    ) -> tuple[list[_Way], dict[Bag, list[int]]]:
        """The ways of all throws together, and their places by the dice that they take."""

        def rest(gone: Bag) -> list[Bag]:
            return self._beside(self.bags.per_kind(gone), lines[-1], call, roll)

        before = self._anywhere(lines[:-1], call, roll)[0] if len(lines) > 1 else _NO_LINES
        ways, places = self._one_more(before, rest, lines, call, roll), defaultdict(list)
        for place, ((gone, _), _) in enumerate(ways):
            places[gone].append(place)
        return ways, places

    def _fitting_beside(self, gone: Counts, line: int, call: int, roll: int) -> list[Bag]:
        """The dice that meet a line, and can lie in one throw with so many others."""
        bags, needs = self.bags, self._needs(line, call, roll)
        room = [count - n for (_, count), n in zip(self.task.dice.kinds, gone, strict=True)]
        meeting = filter(needs.get, self._every)
        return bags.in_order(bag for bag in meeting if all(map(le, bags.per_kind(bag), room)))

    def _one_more(
        self,
        before: list[_Way],
        rest: Callable[[Bag], Iterable[Bag]],
        lines: tuple[int, ...],
        call: int,
        roll: int,
    ) -> list[_Way]:
        """Adds the last of the lines to the ways to fill the others, with parts of the `rest`."""
        found: dict[tuple[Bag, _Powers], tuple[Bag, ...]] = {}
        needs, powers = self._needs(lines[-1], call, roll), self.task.goal.powers
        for (gone, used), placed in before:
            for part in rest(gone):
                for need in needs[part]:
                    way = gone + part, self._together(used, need, call) if powers else used
                    if way[1] and way not in found:
                        found[way] = (*placed, part)
        return sorted(found.items(), key=lambda way: size(way[0][0]))

    def _add_powers(self, used: _Powers, need: _Powers, call: int) -> _Powers:
        """Both shares together; empty if the powers do not stretch that far."""
        together = tuple(map(add, used, need))
        return together if all(map(le, together, self._all_powers(call))) else ()

    @cached_property
    def _every(self) -> list[Bag]:
        fix = say("use fewer dice, sides or lines, or no keeping")
        check_size(self.bags.every_count, MAX_LISTED, say("moves or more"), fix)
        return self.bags.every()

    @cached_property
    def _judge(self) -> Lines:
        return Lines(self.task.goal, self.task.dice, self.bags.counts(self._every))

    def _list_needs(self, line: int, call: int, roll: int) -> "_Needs":
        needs, judge = _Needs(self.bags, self._every), self._judge
        called = self.task.goal.calls[call]
        budgets = judge.budgets(called)
        for budget in sorted(budgets, key=sum) if self.task.goal.several else budgets[-1:]:
            for at in np.flatnonzero(judge.meets(self._lines[line], called, roll, budget)).tolist():
                known = needs[self._every[at]]
                if not any(all(map(le, less, budget)) for less in known):
                    known.append(budget)
        return needs

    def _next_roll(self, roll: int) -> int:
        if not self._counts_rolls:
            return roll
        if self._limited:
            return roll + 1
        # With no last roll, numbers that the lines cannot tell apart must be one.
        goal = replace(self.task.goal, form="plain", unless=None)
        folds = Machine(goal, self.task.dice, self.bags.counts(self._every[1:])).folds
        ((counter, fold),) = folds.items()
        if fold is None:
            raise unbounded_value(goal.source(counter))
        return int(fold.apply(np.array(roll + 1)))


class _Needs(dict[Bag, list[_Powers]]):
    """The least powers with which some dice meet a line; none, if they cannot."""

    def __init__(self, bags: Bags, every: list[Bag]) -> None:
        super().__init__({bag: [] for bag in every})
        self._bags = bags

    def __missing__(self, real: Bag) -> list[_Powers]:
        return self[self._bags.merged(real)]
