"""The lines of a `fill` card: which may be filled together, and with which dice.

Each line is judged once on every set of the card's dice. The ways to fill several lines are then
built up a line at a time, from the dice and the powers that the earlier lines have left.
"""

from dataclasses import replace
from functools import cache, cached_property
from itertools import product
from operator import add, le
from typing import TypeAlias

import numpy as np

from balance.dice.readings import Budget
from balance.goals.machine import Machine
from balance.goals.powers import Lines
from balance.goals.syntax import Goal, Node
from balance.odds.attempt.bags import Bag, Bags, size
from balance.odds.limits import MAX_LISTED, check_size, unbounded_value
from balance.odds.task import Task
from balance.text.language import say

_Powers: TypeAlias = tuple[int, ...]  # how much of each power, as in a `Budget`


def lines_of(goal: Goal) -> tuple[Node, ...]:
    """The goal's lines; none unless it is a `fill`."""
    return goal.stages if goal.form == "fill" else ()


def just_unless(goal: Goal) -> Goal:
    """The goal with a body that no throw meets."""
    return replace(goal, form="plain", stages=(Node("number"),), powers=())


class Placings:
    """Lists the ways to place dice on lines, in the order that settles ties.

    Lines and calls are numbered from 0. Only a card whose rolls are not `limited` needs the
    numbers of its rolls folded together.
    """

    def __init__(self, task: Task, bags: Bags, limited: bool) -> None:
        self.task, self.bags, self._limited = task, bags, limited
        self._lines = lines_of(task.goal)
        self.count, self.all_filled = len(self._lines), 2 ** len(self._lines) - 1
        kinds = {node.kind for line in (*self._lines, *task.goal.powers) for node in line.walk()}
        kinds = kinds if self._lines else set()
        self._counts_rolls, self.by_call = "roll" in kinds, "called" in kinds
        self.groups, self.ways = cache(self._groups), cache(self._ways)
        self.fillable = cache(self._fillable)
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

    def _ways(
        self, bag: Bag, lines: tuple[int, ...], call: int, roll: int
    ) -> dict[tuple[Bag, _Powers], tuple[Bag, ...]]:
        """The dice on each line, by all the dice and the powers that they take."""
        if not lines:
            return {(0, (0, 0, 0)): ()}
        found: dict[tuple[Bag, _Powers], tuple[Bag, ...]] = {}
        bags, powers = self.bags, self._all_powers(call)
        needs = self._needs(lines[-1], call, roll)
        for (gone, used), placed in self.ways(bag, lines[:-1], call, roll).items():
            for part in bags.parts(bag - gone, size(bag - gone)):
                for need in needs[part]:
                    together = tuple(map(add, used, need))
                    if all(map(le, together, powers)):
                        found.setdefault((gone + part, together), (*placed, part))
        if len(lines) > 1:
            found = dict(sorted(found.items(), key=lambda each: size(each[0][0])))
        return found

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
