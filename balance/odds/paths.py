"""Follows a goal's machine over some throws, and traces attempts back from where they end.

Rolling all the dice is always allowed, so any series of throws is a legal attempt.
"""

from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from balance.arrays import Array, distinct_rows
from balance.goals.machine import Machine
from balance.odds.candidates import Candidates
from balance.odds.task import MAX_ROLLS, Task

_ENOUGH_ROLLS = 8  # with unlimited rolls, a search that has found a win ends here


@dataclass(frozen=True)
class Step:
    """One throw. The tables run over [reading, memory, call]."""

    memories: Array
    mass: Array  # how often play gets here, in proportion
    met: Array  # the attempt may end here with a win, or a score
    bust: Array
    missed: Array  # neither, and the rolls are used up or can change nothing
    score: Array
    onward: Array  # memory of the next step, or -1


def pick(weights: Array, rng: Random) -> int:
    """A place in the flattened weights, drawn by weight."""
    sums = weights.cumsum()
    return int(sums.searchsorted(rng.random() * sums[-1], side="right"))


class Paths:
    """At most `budget` cases are judged; `complete` says whether that left any out."""

    def __init__(self, task: Task, seats: int, throws: Candidates, budget: int) -> None:
        goal = task.goal
        self.goal, self.throws, self.complete = goal, throws, throws.complete
        self.machine = Machine(goal, task.dice, throws.counts)
        self._weights = np.bincount(self.machine.reading, throws.weights)[:, None, None]
        self.single = not (
            self.machine.slots or len(goal.stages) > 1 or goal.all_rolls or goal.form == "every"
        )  # one throw tells the whole story
        self.turns = seats if goal.form == "relay" and not self.single else 1
        rolls = 1 if self.single else task.rolls and task.rolls * self.turns
        self.steps: list[Step] = []
        self._follow(rolls, budget)

    def _follow(self, rolls: int | None, budget: int) -> None:
        memories = self.machine.starts
        mass: Array = np.ones(len(memories))
        cases = self.machine.readings * self.machine.calls * max(1, memories.shape[1] // 6)
        won, steady = False, 0
        for number in range(1, (rolls or MAX_ROLLS) + 1):
            budget -= cases * len(memories)
            left = (rolls or number + _ENOUGH_ROLLS) - number
            room = max(4, budget // (cases * min(max(left, 1), 20)))
            step, after = self._step(memories, mass, number == rolls, room)
            if rolls is None and self.steps and self.complete:
                self._give_up(step, after)
            self.steps.append(step)
            won = won or ((number - 1) % self.turns == 0 and bool(step.met.any()))
            steady = steady + 1 if np.array_equal(after, memories) else 0
            ended = rolls is None and (steady > self.turns or (won and number >= _ENOUGH_ROLLS))
            if ended or not len(after):
                return
            mass = np.bincount(step.onward.ravel() + 1, step.mass.ravel())[1:]
            memories, mass = after, np.maximum(mass / mass.max(), 1e-100)

    def _give_up(self, step: Step, after: Array) -> None:
        """Ends the attempts that had come to a memory which no throw changes."""
        if len(after):
            same = (step.onward >= 0) & (after[step.onward] == step.memories[:, None]).all(axis=3)
            stuck, before = np.append(same.all(axis=(0, 2)), False), self.steps[-1]
            before.missed[stuck[before.onward]] = True

    def _step(self, memories: Array, mass: Array, last: bool, room: int) -> tuple[Step, Array]:
        goal, verdict = self.goal, self.machine.step(memories)
        shape = (self.machine.readings, len(memories), self.machine.calls)

        def full(values: Any, dtype: type = bool) -> Array:
            table: Array = np.empty(shape, dtype)
            table[...] = values
            return table

        valid = full(~verdict.by_zero if last or not goal.all_rolls else True)
        may_end = last or not (goal.all_rolls or goal.form == "every")
        met, bust = valid & verdict.met & verdict.last_stage & may_end, full(verdict.bust)
        going = valid & ~bust & (True if goal.score and not last else ~met)
        onward, after = full(-1, np.intp), memories[:0]
        if not last and going.any():
            after = np.stack([full(column, np.int64)[going] for column in verdict.memory]).T
            first, which = distinct_rows(after)
            if len(first) > room:  # an even spread keeps the extremes, where long shots are
                kept = np.linspace(0, len(first) - 1, room).astype(int)
                renamed = np.full(len(first), -1)
                renamed[kept] = np.arange(room)
                first, which, self.complete = first[kept], renamed[which], False
            onward[going], after = which, after[first]
        score = full(0 if verdict.score is None else verdict.score, np.int64)
        weight = full(self._weights * mass[:, None], float)
        return Step(memories, weight, met, bust, going & last, score, onward), after

    def throw_for(self, reading: int, rng: Random) -> int:
        return pick(self.throws.weights * (self.machine.reading == reading), rng)

    def lead_up(self, number: int, memory: int, rng: Random) -> list[tuple[int, int]]:
        """Throws, each with its call, that bring about this memory before step `number`."""
        made = []
        for step in reversed(self.steps[:number]):
            reading, memory, call = self.cell(step, step.onward == memory, rng)
            made.append((self.throw_for(reading, rng), call))
        # A call for the whole attempt is the memory that the attempt starts from.
        return [(throw, call + memory) for throw, call in reversed(made)]

    @staticmethod
    def cell(step: Step, allowed: Array, rng: Random) -> tuple[int, int, int]:
        """A likely reading, memory and call among those allowed."""
        _, memories, calls = step.mass.shape
        reading, rest = divmod(pick(step.mass * allowed, rng), memories * calls)
        return reading, rest // calls, rest % calls
