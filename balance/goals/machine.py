"""A goal as a machine: (memory, call, throw) -> a judgement and the next memory.

A memory is a row of whole numbers: the stage, the call that holds for the whole attempt, and
what `prev`, `first`, `total`, `roll` and `seen` need. Throws that the goal cannot tell apart
share one *reading*, and judgements are arrays over [reading, memory, call].
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.arrays import Array, distinct_rows
from balance.dice.dice import Dice
from balance.errors import TaskError
from balance.goals.evaluate import BY_ZERO, UNDECIDED, Values, evaluate
from balance.goals.folding import Fold, find_folds, is_counter
from balance.goals.syntax import Goal, Node, fault
from balance.goals.words import WORDS, Bounds, Throws
from balance.text.language import say

_STAGE, _CALL = 0, 1


@dataclass(frozen=True)
class Judgement:
    """What a throw does to an attempt. Each field is an array, or one value for all."""

    bust: Any  # meets `unless` or breaks `every`
    met: Any  # meets the current stage; in a contest, has a score
    done: Any  # meets the last stage: a win or a score, where `Goal.may_finish`
    over: Any  # ends the attempt, however many rolls are left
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

    def judge(
        self, memory: list[Any], leaves: Mapping[Node, Values], shown: list[Any]
    ) -> Judgement:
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
        done = met
        if len(goal.stages) > 1:
            done = met & (memory[_STAGE] == len(goal.stages) - 1)
            after[_STAGE] = memory[_STAGE] + (met & ~done)
        over = bust | done if goal.ends_when_met else bust
        return Judgement(bust, met, done, over, score, by_zero, after)

    def refuse_by_zero(self, by_zero: Any) -> None:
        if by_zero.any():
            raise self._division()

    def _division(self) -> TaskError:
        divisors = [node.parts[1] for node in self.goal.nodes if node.word in ("//", "%")]
        divisor = next(node for node in divisors if node.kind != "number" or not node.number)
        fix = say("rule that out first: {divisor} != 0 and ...", divisor=self.goal.source(divisor))
        fix = say("change the divisor") if divisor.is_fixed else fix
        return fault(self.goal.text, divisor.span, say("this can be 0, and is divided by"), fix)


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
            node: WORDS[node.word].bounds(self.dice) for node in self.slots if not node.parts
        }

    def step(self, memories: Array) -> Judgement:
        """The judgement of every reading, after each of these memories and calls."""

        def called(table: Array) -> Array:
            if len(self.starts) > 1 and table.shape[1] > 1:
                return table[:, memories[:, _CALL], None]
            return table[:, None]

        leaves = {
            leaf: Values(called(number), None if gap is None else called(gap))
            for leaf, (number, gap) in self._values.items()
        }
        return self.judge(list(memories.T[:, None, :, None]), leaves, self._shown)
