"""Judges dice on the player's best reading of them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from balance.arrays import Array, distinct_rows
from balance.dice.dice import Dice, Face
from balance.dice.readings import Budget, Readings
from balance.errors import TaskError
from balance.goals.arguments import powers_of
from balance.goals.evaluate import BY_ZERO, UNDECIDED, Values, stacked
from balance.goals.ranking import Scale
from balance.goals.relevant_faces import relevant_faces
from balance.goals.syntax import Goal, Node, fault
from balance.goals.throws import Throws, kinds_of, leaves_of, rival_rows
from balance.goals.words import WORDS, reads_rival
from balance.text.language import say

_HIGHEST = 2**63 - 1
# How good a condition's outcome is. A division by zero comes first, so that it is never hidden.
_FALSE, _UNDECIDED, _TRUE, _BY_ZERO = range(4)
_GAPS = np.array([0, UNDECIDED, 0, BY_ZERO])


def division_error(goal: Goal) -> TaskError:
    """The error for a goal that divides by zero, pointing at the divisor."""
    divisors = [node.parts[1] for node in goal.nodes if node.word in ("//", "%")]
    divisor = next(node for node in divisors if node.kind != "number" or not node.number)
    fix = say("rule that out first: {divisor} != 0 and ...", divisor=goal.source(divisor))
    fix = say("change the divisor") if divisor.is_fixed else fix
    return fault(goal.text, divisor.span, say("this can be 0, and is divided by"), fix)


def _by_kind(counts: Array) -> Array:
    return counts if counts.ndim == 3 else counts[:, None]


class BestReading:
    """Judges the stages and the score of a goal for each row of `counts`, using its powers.

    `new` and `rival` are as for `Throws`.
    """

    def __init__(
        self,
        goal: Goal,
        dice: Dice,
        counts: Array,
        new: Array | None = None,
        rival: Array | None = None,
    ) -> None:
        self.goal, self.dice = goal, dice
        nodes = [node for root in goal.body for node in root.walk()]
        self._counts = _by_kind(counts)
        self._new = (
            _by_kind(new) if new is not None and any(n.throw == "new" for n in nodes) else None
        )
        self._rival = None
        if rival is not None and any(map(reads_rival, nodes)):
            self._rival = _by_kind(rival_rows(rival, counts))
        self._merge = relevant_faces(goal, dice, keeping=True, alone=False)
        self._made: dict[object, tuple[Readings, Throws]] = {}
        # One reading must serve for a score and its `if`, but each stage has a throw of its own.
        self._parts = [goal.body] if goal.score else [(s,) for s in goal.stages]

    def _read(self, part: tuple[Node, ...], call: Face) -> tuple[Readings, Throws]:
        # New dice count as kinds of their own, after the kept ones, so readings tell them apart.
        kinds, apart = len(self.dice.kinds), self._new is not None
        numbered = frozenset(
            kind + half * kinds
            for root in (part if self.dice.names else ())
            for node in root.walk()
            if node.kind == "measure" and WORDS[node.word].needs_numbers
            for kind in kinds_of(self.dice, node.colour)
            for half in range(apart and node.throw == "new", 1 + apart)
        )
        key = (*powers_of(self.goal, self.dice, call), numbered)
        if key not in self._made:
            dice, counts, new = self.dice, self._counts, None
            if self._new is not None:
                dice = replace(dice, kinds=2 * dice.kinds, colours=2 * dice.colours)
                counts = np.concatenate([counts - self._new, self._new], axis=1)
            readings = Readings(dice, counts, *key, self._merge)
            counts = readings.counts
            if apart:
                new = counts[:, kinds:]
                counts = counts[:, :kinds] + new
            rival = None if self._rival is None else self._rival[:1]
            self._made[key] = readings, Throws(self.goal, self.dice, counts, new, rival)
        return self._made[key]

    @cached_property
    def _by_rival(self) -> list[tuple[Array, "BestReading"]]:
        """The rows that face each rival's throw, as rows share their readings. Empty for one."""
        if self._rival is None or len(self._rival) == 1:
            return []
        _, which = distinct_rows(self._rival.reshape(len(self._rival), -1))
        groups = []
        for rows in np.split(which.argsort(kind="stable"), np.bincount(which).cumsum()[:-1]):
            new = None if self._new is None else self._new[rows]
            best = BestReading(self.goal, self.dice, self._counts[rows], new, self._rival[rows[:1]])
            groups.append((rows, best))
        return groups

    def values(self, call: Face, roll: int) -> dict[Node, Values]:
        """The value of each stage, and under the score's node, the score as `Scale` gives it."""
        if self.goal.score:
            always = Values(np.ones(len(self._counts), bool))
            score = self._score(call, roll)
            return {**dict.fromkeys(self.goal.stages, always), self.goal.score: score}
        return {stage: self.condition(stage, call, roll) for stage in self.goal.stages}

    def condition(self, node: Node, call: Face, roll: int, budget: Budget | None = None) -> Values:
        """Judges one condition, with all the powers or just a `budget` of them."""
        if self._by_rival:
            number, gap = np.zeros((2, len(self._counts)), np.int64)
            for rows, best in self._by_rival:
                own = best.condition(node, call, roll, budget)
                number[rows], gap[rows] = own.number, 0 if own.gap is None else own.gap
            return Values(number != 0, gap)
        readings, throws = self._read((node,), call)
        value = throws.value(node, call, roll)
        ranks = np.full(throws.count, _UNDECIDED, np.uint8)
        for rank, where in ((_FALSE, value.false), (_TRUE, value.true), (_BY_ZERO, value.by_zero)):
            ranks[np.broadcast_to(where, ranks.shape)] = rank
        ranks = readings.best(ranks, budget)
        return Values(ranks == _TRUE, None if value.gap is None else _GAPS[ranks])

    def _score(self, call: Face, roll: int) -> Values:
        """Undecided where it is best, or only possible, to have no score."""
        goal = self.goal
        readings, throws = self._read(self._parts[0], call)
        holds = throws.value(goal.stages[0], call, roll) if goal.stages else Values(True)
        value = Scale(goal, self.dice).score(lambda node: throws.value(node, call, roll))
        # Odd ranks are scores. For the mean, no score is worth 0; in a contest, less than any.
        none = 0 if goal.form == "score" and not goal.least else -_HIGHEST - 1
        ranks = np.where(holds.true & (value.true | value.false), 2 * value.known + 1, none)
        ranks = np.where(holds.by_zero | (holds.true & value.by_zero), _HIGHEST, ranks)
        ranks = readings.best(np.broadcast_to(ranks, throws.count))
        gap = np.where(ranks == _HIGHEST, BY_ZERO, np.where(ranks == none, UNDECIDED, 0))
        return Values(np.where(gap, 0, ranks // 2), gap)

    def leaves(self) -> Iterator[tuple[Readings, dict[Node, Values]]]:
        """For each part and call, its leaves on every reading, as [1, reading]."""
        if self._by_rival:
            yield from (found for _, best in self._by_rival for found in best.leaves())
            return
        for part, call in product(self._parts, self.goal.calls):
            readings, throws = self._read(part, call)
            leaves = (leaf for root in part for leaf in leaves_of(root))
            yield readings, {n: stacked([throws.value(n, call)], throws.count) for n in leaves}

    def choices(self) -> Array:
        """[throw, n]: throws with equal rows offer the same choice, whatever the roll."""
        if self._by_rival:
            places = np.zeros((len(self._counts), 2), np.int64)
            for group, (own, best) in enumerate(self._by_rival):
                places[own, 0], places[own, 1] = group, distinct_rows(best.choices())[1]
            return places
        columns = [np.zeros((len(self._counts), 0), np.uint8)]
        for readings, leaves in self.leaves():
            if rows := [table for value in leaves.values() for table in value if table is not None]:
                columns.append(readings.reachable(distinct_rows(np.concatenate(rows).T)[1]))
        return np.hstack(columns)


class Lines(BestReading):
    """Judges lines. Each row of `counts` is some dice that might be placed on one."""

    def budgets(self, call: Face = 0) -> list[Budget]:
        """Every share of the powers that one line might take, the whole last."""
        most = self._read(self._parts[0], call)[0].budget
        return [Budget(*share) for share in product(*(range(size + 1) for size in most))]

    @cached_property
    def _some(self) -> Array:
        return np.asarray(self._counts.any(axis=(1, 2)))

    def meets(
        self, line: Node, call: Face = 0, roll: int = 1, budget: Budget | None = None
    ) -> Array:
        """Which rows meet the line. No dice at all meet none."""
        value = self.condition(line, call, roll, budget)
        if np.any(value.by_zero & self._some):
            raise division_error(self.goal)
        met: Array = value.true & self._some
        return met
