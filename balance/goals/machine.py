"""A goal as a machine: (memory, call, throw) -> a judgement and the next memory.

A memory is a row of whole numbers: the stage, the call that holds for the whole attempt, and
what `prev`, `first`, `total`, `roll` and `seen` need. Throws that the goal cannot tell apart
share one *class*, and judgements are arrays over [class, memory, call].
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.arrays import Array, distinct_rows
from balance.dice.dice import Dice, Face
from balance.goals.evaluate import BY_ZERO, UNDECIDED, Values, either, evaluate, stacked
from balance.goals.folding import Fold, find_folds, is_counter
from balance.goals.powers import BestReading, division_error
from balance.goals.ranking import Scale
from balance.goals.syntax import Goal, Node
from balance.goals.throws import Throws, counts_of_colour, leaves_of
from balance.goals.words import WORDS, Bounds

STAGE, CALL = 0, 1  # the first columns of a memory


@dataclass(frozen=True)
class Judgement:
    """What a throw does to an attempt. Each field is an array, or one value for all."""

    bust: Any  # meets `unless` or breaks `every`
    met: Any  # meets the current stage; in a contest, has a score
    done: Any  # meets the last stage: a win or a score, where `Goal.may_finish`
    over: Any  # ends the attempt, however many rolls are left
    score: Any  # higher is better, also for `least`; with tie-breakers, see `Judge.unpacked`
    by_zero: Any  # judging `met` divides by zero
    memory: list[Any]  # the next memory's columns


def needs_kinds(goal: Goal, dice: Dice) -> bool:
    """Whether throws must say which kind of die shows each face."""
    return len(dice.kinds) > 1 and bool(goal.powers or goal.colours)


class Judge:
    """Judges throws, whether they are all possible ones or just those that were rolled."""

    def __init__(self, goal: Goal, dice: Dice) -> None:
        self.goal, self.dice = goal, dice
        self._scale = Scale(goal, dice)
        as_they_lie = (goal.unless,) if goal.powers else goal.roots
        leaves = (leaf for root in as_they_lie if root for leaf in leaves_of(root))
        self.leaves = list(dict.fromkeys(leaves))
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
        self,
        memory: list[Any],
        leaves: Mapping[Node, Values],
        shown: list[Any],
        body: Mapping[Node, Values] | None = None,
    ) -> Judgement:
        """Judges throws from the values of their `leaves` and the faces `shown` for `seen`.

        With powers, `body` holds the stages and the score on the best reading.
        """
        goal, after, now = self.goal, list(memory), dict(leaves)
        look_up: Callable[[Node], Values | None] = now.get
        for node, at in self.slots.items():  # parts come before what holds them
            if node.kind == "seen":
                faces = len(self.dice.faces)
                own, shown = shown[:faces], shown[faces:]
                after[at : at + faces] = [(memory[at + i] > 0) | s for i, s in enumerate(own)]
                now[node] = Values(sum(after[at : at + faces]))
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
            value = body[condition] if body else evaluate(condition, look_up)
            holds = np.logical_not(value.false) if goal.form == "every" else value.true
            if stage == 0:
                met, by_zero = np.asarray(holds), value.by_zero
            else:
                here = memory[STAGE] == stage
                met, by_zero = np.where(here, holds, met), np.where(here, value.by_zero, by_zero)
        score = None
        if goal.score:
            value = body[goal.score] if body else self._scale.score(lambda v: evaluate(v, look_up))
            by_zero = by_zero | (met & value.by_zero)
            met = met & (value.true | value.false)
            score = value.known
        if goal.unless:
            by_zero = by_zero & ~bust
        if goal.form == "every":
            bust = bust | ~met
        if bust is not np.False_ or by_zero is not np.False_:
            met = met & ~(bust | by_zero)
        done = met
        if len(goal.stages) > 1:
            done = met & (memory[STAGE] == len(goal.stages) - 1)
            after[STAGE] = memory[STAGE] + (met & ~done)
        over = bust
        if goal.ends_when_met:
            over = bust | done if goal.unless else done
        return Judgement(bust, met, done, over, score, by_zero, after)

    def unpacked(self, score: int) -> tuple[int, ...]:
        """The values behind a `Judgement.score`, as the goal lists them and people read them."""
        return self._scale.unpacked(score)

    def rolled(
        self,
        memory: list[Any],
        counts: Array,
        call: Face | None = None,
        new: Array | None = None,
        rival: Array | None = None,
    ) -> Judgement:
        """Judges real throws, each after its own entry of `memory`, all on the same roll.

        `new` and `rival` are as for `Throws`.
        """
        call = self.goal.calls[0] if call is None else call
        throws = Throws(self.goal, self.dice, counts, new, rival)
        leaves = {leaf: throws.value(leaf, call) for leaf in self.leaves}
        body = None
        if self.goal.powers:
            roll = int(np.max(self._roll(memory)))
            body = BestReading(self.goal, self.dice, counts, new, rival).values(call, roll)
        return self.judge(memory, leaves, list(self._showing(counts)), body)

    def _roll(self, memory: list[Any]) -> Any:
        """The number of the roll that follows, if the goal reads it."""
        for node, at in self.slots.items():
            if node.kind == "roll":
                fold = self.folds.get(node)
                return fold.apply(memory[at] + 1) if fold else memory[at] + 1
        return 1

    def _showing(self, counts: Array) -> Array:
        """[face, throw] for each `seen`, one after the other."""
        colours = [node.colour for node in self.slots if node.kind == "seen"]
        if not colours:
            return np.zeros((0, len(counts)), bool)
        return np.concatenate([counts_of_colour(self.dice, counts, c).T > 0 for c in colours])

    def refuse_by_zero(self, by_zero: Any) -> None:
        """Raises the goal's error if it divides by zero anywhere."""
        if by_zero is not np.False_ and by_zero.any():
            raise division_error(self.goal)


class Machine(Judge):
    """A judge for every throw in `counts`, which it sorts into classes once.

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
        super().__init__(goal, dice)
        throws = Throws(goal, dice, counts, new, rival)
        values = {leaf: throws.by_call(leaf) for leaf in self.leaves}
        rows = [table for value in values.values() for table in value if table is not None]
        if self.sees:
            rows.append(shown := self._showing(counts))
        self._best = BestReading(goal, dice, counts, new, rival) if goal.powers else None
        self._count = len(counts)
        self._bodies: dict[int, dict[Node, Values]] = {}
        if self._best and any(root.remembers for root in goal.body):
            rows.append(self._best.choices().T)
        elif self._best:
            rows += [t for value in self._body(1).values() for t in value if t is not None]
        keys = np.concatenate(rows).T if rows else np.zeros((len(counts), 0), int)
        self._first, self.throw_class = distinct_rows(keys)
        self.classes = len(self._first)
        self._values = {leaf: self._by_class(value) for leaf, value in values.items()}
        self._shown = list(shown[:, self._first, None, None]) if self.sees else []
        if any(map(is_counter, self.slots)):
            self.folds = find_folds(goal, self.bounds())

    def _by_class(self, value: Values) -> Values:
        """[call, throw] -> [class, call]."""
        number, gap = value
        number = number.T.take(self._first, 0).astype(np.int64, copy=False)
        return Values(number, None if gap is None else gap.T.take(self._first, 0))

    def _body(self, roll: int) -> dict[Node, Values]:
        """[call, throw] on the best reading."""
        assert self._best
        if roll not in self._bodies:
            by_call = [self._best.values(call, roll) for call in self.goal.calls]
            found = {root: stacked([v[root] for v in by_call], self._count) for root in by_call[0]}
            self._bodies = {roll: found}
        return self._bodies[roll]

    def bounds(self) -> dict[Node, Bounds]:
        """The lowest and highest value of each measure, of `roll` and of `seen`."""
        tables = [(leaf, value.number) for leaf, value in self._values.items()]
        for _, leaves in self._best.leaves() if self._best else ():
            tables += [(leaf, value.number) for leaf, value in leaves.items()]
        known: dict[Node, Bounds] = {}
        for leaf, numbers in tables:
            ends = (int(numbers.min()), int(numbers.max()), *known.get(leaf, ()))
            known[leaf] = min(ends), max(ends)
        return known | {
            node: WORDS[node.word].bounds(self.dice) for node in self.slots if not node.parts
        }

    def step(self, memories: Array) -> Judgement:
        """The judgement of every class, after each of these memories and calls."""

        def called(table: Array) -> Array:
            if len(self.starts) > 1 and table.shape[1] > 1:
                return table[:, memories[:, CALL], None]
            return table[:, None]

        def placed(value: Values) -> Values:
            return Values(called(value.number), None if value.gap is None else called(value.gap))

        columns = memories.T[:, None, :, None]
        memory = [columns[at] for at in range(len(columns))]  # quicker than `list`
        leaves = {leaf: placed(value) for leaf, value in self._values.items()}
        body: dict[Node, Values] | None = None
        if self._best:
            body, rolls = {}, self._roll(memory)
            for roll in np.unique(rolls).tolist():
                for root, value in self._body(roll).items():
                    value = placed(self._by_class(value))
                    body[root] = either(rolls == roll, value, body[root]) if root in body else value
        return self.judge(memory, leaves, self._shown, body)
