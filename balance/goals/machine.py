"""A goal as a machine: (memory, call, throw) -> a verdict and the next memory."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import inf, isinf, lcm
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from balance.arrays import Array, distinct_rows
from balance.dice.dice import Dice
from balance.errors import TaskError
from balance.goals.evaluate import BY_ZERO, UNDECIDED, Values, evaluate
from balance.goals.syntax import Goal, Node, fault
from balance.goals.words import Throws

# Finds how much of `roll` and of each `total` a goal must remember.
#
# `total(sum) > 21` cannot tell 22 from 200, and `roll % 2` cannot tell 1 from 3. Folding such
# values together is what gives unlimited rolls a finite solution.

Bounds: TypeAlias = tuple[float, float]
_HIGHEST_CAP = 2**24


class Fold(NamedTuple):
    """From `start` on (everywhere, if None), values `period` apart act alike."""

    start: int | None
    period: int

    def apply(self, number: Array) -> Array:
        if self.start is None:
            return number % self.period
        folded: Array = np.minimum(number, self.start + (number - self.start) % self.period)
        return folded


def is_counter(node: Node) -> bool:
    return node.kind == "roll" or (node.kind, node.word) == ("history", "total")


def find_folds(goal: Goal, known: Mapping[Node, Bounds]) -> dict[Node, Fold | None]:
    """`known` bounds the parts that need no memory. A fold must suit every use of its counter."""
    folds: dict[Node, Fold | None] = {}
    for root in goal.roots:
        for counter, path in _counters(root, ()):
            fold, other = _fold(counter, path, known), folds.get(counter, Fold(None, 1))
            if fold and other:
                starts = [start for start in (fold.start, other.start) if start is not None]
                fold = Fold(max(starts, default=None), lcm(fold.period, other.period))
                folds[counter] = fold if fold.period <= _HIGHEST_CAP else None
            else:
                folds[counter] = None
    return folds


def _counters(node: Node, path: tuple[Node, ...]) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """Each counter with the nodes around it, innermost first."""
    if is_counter(node):
        yield node, path
    for part in node.parts:
        if part.remembers:
            yield from _counters(part, (node, *path))


def _fold(counter: Node, path: tuple[Node, ...], known: Mapping[Node, Bounds]) -> Fold | None:
    inner = counter
    for outer in path:
        if outer.word == "%" and outer.parts[0] is inner and outer.parts[1].kind == "number":
            period = abs(outer.parts[1].number)
            return Fold(None, period) if 0 < period <= _HIGHEST_CAP else None
        if outer.word not in ("+", "-", "*", "prev", "first", "total"):
            break
        inner = outer
    test = next((node for node in path if node.kind in ("compare", "in")), None)
    if test is None or _bounds(counter, known)[0] < 0:
        return None
    if test.kind == "in":
        ends = (item.parts if item.kind == "range" else (item,) for item in test.parts[1:])
        pairs = [(test.parts[0], end) for both in ends for end in both]
    else:
        pairs = list(pairwise(test.parts))
    around = {id(node) for node in (counter, *path)}
    pairs = [pair for pair in pairs if around & set(map(id, pair))]

    def settled(start: int) -> bool:
        sides = ([_bounds(side, known, counter, start) for side in pair] for pair in pairs)
        return all(left[0] > right[1] or left[1] < right[0] for left, right in sides)

    high = 16
    while not settled(high):
        if (high := high * 16) > _HIGHEST_CAP:
            return None
    return Fold(bisect_left(range(high), True, key=settled), 1)


def _bounds(
    node: Node, known: Mapping[Node, Bounds], counter: Node | None = None, start: int = 0
) -> Bounds:
    """What the node can be once this use of `counter` has reached `start`."""
    if node is counter:
        return start, inf
    if node.kind == "number":
        return (node.number, node.number) if node.number.bit_length() < 53 else (-inf, inf)
    if node.is_condition:
        return 0, 1
    if node in known:
        return known[node]
    if node.kind == "roll":
        return 1, inf
    low, high = _bounds(node.parts[0], known, counter, start)
    if node.word == "total":
        rising = _bounds(node.parts[0], known)[0] >= 0
        # Folding can only have changed this total through a term that reached the bound.
        sure = any(part is counter for part in node.walk())
        return (low if sure else 0, inf) if rising else (-inf, inf)
    if node.kind == "history":
        return low, high
    if node.kind == "unary":
        return (-high, -low) if node.word == "-" else (max(low, -high, 0), max(high, -low))
    least, most = _bounds(node.parts[1], known, counter, start)
    if node.word in "+-":
        ends = [low + least, high + most] if node.word == "+" else [low - most, high - least]
    elif node.word == "*":
        ends = [a * b if a and b else 0 for a in (low, high) for b in (least, most)]
    elif least <= 0 <= most:
        ends = [-inf, inf]
    elif node.word == "%":
        ends = [min(least + 1, 0), max(most - 1, 0)]
    else:
        ends = [end for a in (low, high) for b in (least, most) for end in _quotients(a, b)]
    lowest, highest = min(ends), max(ends)
    # Huge bounds are given up before they can overflow a float.
    return (
        -inf if lowest < -(2**53) else min(lowest, 2**53),
        inf if highest > 2**53 else max(highest, -(2**53)),
    )


def _quotients(a: float, b: float) -> list[float]:
    if isinf(a):
        return [a if b > 0 else -a]
    return [-1, 0] if isinf(b) else [a // b]


# A goal as a machine: (memory, call, throw) -> a verdict and the next memory.
#
# A memory is a row of whole numbers: the stage, the call that holds for the whole attempt, and
# what `prev`, `first`, `total`, `roll` and `seen` need. Throws that the goal cannot tell apart
# share one *reading*, and verdicts are arrays over [reading, memory, call].

_STAGE, _CALL = 0, 1


@dataclass(frozen=True)
class Verdict:
    """Each field is an array, or one value for all."""

    bust: Any  # meets `unless` or breaks `every`
    met: Any  # meets the current stage; in a contest, has a score
    last_stage: Any
    score: Any  # higher is better, also for `least`
    by_zero: Any  # judging `met` divides by zero
    memory: list[Any]  # the next memory's columns


def _leaves(node: Node) -> Iterator[Node]:
    """The largest parts that need no memory."""
    if node.remembers or node.kind == "range":
        for part in node.parts:
            yield from _leaves(part)
    elif node.kind != "number":
        yield node


class Judge:
    """Judges throws, whether they are all possible ones or just those that were rolled."""

    def __init__(self, goal: Goal, dice: Dice) -> None:
        self.goal, self.dice = goal, dice
        self.leaves = list(dict.fromkeys(leaf for root in goal.roots for leaf in _leaves(root)))
        self.folds: Mapping[Node, Fold | None] = {}
        self.slots: dict[Node, int] = {}  # where each node's columns start
        blank = [0, 0]
        for node in goal.nodes:
            if node.kind in ("roll", "seen", "history") and node not in self.slots:
                self.slots[node] = len(blank)
                if node.kind == "seen":
                    blank += [0] * len(dice.faces)
                else:  # the number, its gap, and for `first` whether it has been set
                    blank += [0, 0, 0] if is_counter(node) else [0, UNDECIDED, 0]
        self.sees = any(node.kind == "seen" for node in self.slots)
        once = len(goal.calls) if goal.call and not goal.call.each else 1
        self.starts = np.array([[0, call, *blank[2:]] for call in range(once)])
        self.calls = len(goal.calls) // once  # to choose from before each roll

    def judge(self, memory: list[Any], leaves: Mapping[Node, Values], shown: list[Any]) -> Verdict:
        goal, after, now = self.goal, list(memory), dict(leaves)
        look_up: Callable[[Node], Values | None] = now.get
        for node, at in self.slots.items():  # parts come before what holds them
            if node.kind == "seen":
                after[at : at + len(shown)] = [memory[at + i] | s for i, s in enumerate(shown)]
                now[node] = Values(sum(after[at : at + len(shown)]))
                continue
            before = Values(memory[at], memory[at + 1])
            value = evaluate(node.parts[0], look_up) if node.parts else Values(1)
            number, gap = value.known, 0 if value.gap is None else value.gap
            now[node] = before
            if is_counter(node):
                gap = np.maximum(memory[at + 1], value.by_zero * BY_ZERO)
                number = Values(before.number + number, gap).known
                if fold := self.folds.get(node):
                    number = fold.apply(number)
                now[node] = Values(number, gap)
            elif node.word == "first":
                number = np.where(memory[at + 2], before.number, number)
                gap = np.where(memory[at + 2], memory[at + 1], gap)
                after[at + 2] = 1
            after[at : at + 2] = number, gap

        bust: Any = np.False_
        if goal.unless:
            unless = evaluate(goal.unless, look_up)
            self.refuse_by_zero(unless.by_zero)
            bust = np.asarray(unless.true)
        met: Any = np.True_
        by_zero: Any = np.False_
        for stage, condition in enumerate(goal.stages):
            value = evaluate(condition, look_up)
            holds = np.logical_not(value.false) if goal.form == "every" else value.true
            if stage == 0:
                met, by_zero = np.asarray(holds), value.by_zero
            else:
                here = memory[_STAGE] == stage
                met, by_zero = np.where(here, holds, met), np.where(here, value.by_zero, by_zero)
        score = None
        if goal.score:
            value = evaluate(goal.score, look_up)
            by_zero = by_zero | (met & value.by_zero)
            met = met & (value.true | value.false)
            score = -value.known if goal.least else value.known
        by_zero = by_zero & ~bust
        if goal.form == "every":
            bust = bust | ~met
        met = met & ~(bust | by_zero)
        last_stage: Any = np.True_
        if len(goal.stages) > 1:
            last_stage = memory[_STAGE] == len(goal.stages) - 1
            after[_STAGE] = memory[_STAGE] + (met & ~last_stage)
        return Verdict(bust, met, last_stage, score, by_zero, after)

    def refuse_by_zero(self, by_zero: Any) -> None:
        if by_zero.any():
            raise self._division()

    def _division(self) -> TaskError:
        divisors = [node.parts[1] for node in self.goal.nodes if node.word in ("//", "%")]
        divisor = next(node for node in divisors if node.kind != "number" or not node.number)
        fix = f"rule that out first: {self.goal.source(divisor)} != 0 and ..."
        fix = "change the divisor" if divisor.is_fixed else fix
        return fault(self.goal.text, divisor.span, "this can be 0, and is divided by", fix)


class Machine(Judge):
    """A judge for every throw in `counts`."""

    def __init__(self, goal: Goal, dice: Dice, counts: Array) -> None:
        super().__init__(goal, dice)
        throws = Throws(goal, dice, counts)
        values = {leaf: self._by_call(throws, leaf) for leaf in self.leaves}
        rows = [table for value in values.values() for table in value if table is not None]
        rows += [counts.T > 0] if self.sees else []
        first, self.reading = distinct_rows(np.concatenate(rows).T if rows else counts[:, :0])
        self.readings = len(first)
        self._values = {  # [reading, call], with one column where the call makes no difference
            leaf: Values(number.T[first], None if gap is None else gap.T[first])
            for leaf, (number, gap) in values.items()
        }
        self._shown = list((counts[first] > 0).T[:, :, None, None]) if self.sees else []
        if any(map(is_counter, self.slots)):
            self.folds = find_folds(goal, self._bounds())

    def _by_call(self, throws: Throws, leaf: Node) -> Values:
        """[call, throw]."""
        calls = self.goal.calls
        varies = len(calls) > 1 and any(node.kind == "called" for node in leaf.walk())
        values = [throws.value(leaf, call) for call in (calls if varies else calls[:1])]
        number, gap = np.zeros((2, len(values), throws.count), np.int64)
        for call, value in enumerate(values):
            number[call], gap[call] = value.known, 0 if value.gap is None else value.gap
        return Values(number, None if all(value.gap is None for value in values) else gap)

    def _bounds(self) -> dict[Node, Bounds]:
        known: dict[Node, Bounds] = {
            leaf: (int(value.number.min()), int(value.number.max()))
            for leaf, value in self._values.items()
        }
        return known | {
            node: (1, len(self.dice.faces)) for node in self.slots if node.kind == "seen"
        }

    def step(self, memories: Array) -> Verdict:
        """The verdict on every reading, after each of these memories and calls."""

        def called(table: Array) -> Array:
            if len(self.starts) > 1 and table.shape[1] > 1:
                return table[:, memories[:, _CALL], None]
            return table[:, None]

        leaves = {
            leaf: Values(called(number), None if gap is None else called(gap))
            for leaf, (number, gap) in self._values.items()
        }
        return self.judge(list(memories.T[:, None, :, None]), leaves, self._shown)
