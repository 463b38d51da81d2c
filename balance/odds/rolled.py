"""Attempts judged straight from the dice, for a task too big to solve that needs no decisions."""

import numpy as np

from balance.arrays import Array
from balance.goals.machine import Judge, Verdict
from balance.goals.measures import Throws
from balance.goals.values import LARGEST
from balance.odds.match import NOBODY
from balance.odds.task import Task

_AT_ONCE = 4_000_000  # face counts, or dice, held at a time


def needs_no_decisions(task: Task) -> bool:
    if task.rolls is None or task.goal.call:
        return False
    if task.rolls == 1 or task.form == "relay":
        return True
    return task.keep == "no" and (task.form != "contest" or task.goal.all_rolls)


class Rolled:
    def __init__(self, task: Task, seats: int) -> None:
        self.task, self.seats = task, seats
        self._judge = Judge(task.goal, task.dice)
        self._rolls = task.rolls or 1
        self.throws = float(seats * self._rolls * task.dice.count)  # each die is handled singly

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """The winning seat of each attempt, or `NOBODY`."""
        batch = _AT_ONCE // max(len(self.task.dice.faces), self.task.dice.count)
        sizes = (min(batch, trials - done) for done in range(0, trials, batch))
        return np.concatenate([self._winners(size, rng) for size in sizes])

    def _winners(self, trials: int, rng: np.random.Generator) -> Array:
        if self.task.form == "relay":
            won, merit = self._attempt(trials, self._rolls * self.seats, rng)
            return np.where(won, (-merit - 1) % self.seats, NOBODY)
        seats = [self._attempt(trials, self._rolls, rng) for _ in range(self.seats)]
        merits = np.array([np.where(won, merit, -LARGEST - 1) for won, merit in seats])
        return np.where(merits.max(axis=0) >= -LARGEST, merits.argmax(axis=0), NOBODY)

    def _attempt(self, trials: int, rolls: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Who has won or scored, and how well: the score, or minus the roll they finished on."""
        goal = self.task.goal
        won, merit = np.zeros(trials, bool), np.zeros(trials, np.int64)
        playing = np.arange(trials)
        memory = [np.full(trials, value) for value in self._judge.starts[0]]
        for roll in range(1, rolls + 1):
            verdict = self._throw(memory, rng)
            if roll == rolls or not goal.all_rolls:
                self._judge.refuse_by_zero(verdict.by_zero)
            may_end = roll == rolls or goal.form in ("plain", "relay")
            wins = np.broadcast_to(verdict.met & verdict.last_stage & may_end, playing.shape)
            won[playing] = wins
            merit[playing] = -roll if verdict.score is None else verdict.score
            on = ~(wins | verdict.bust)
            playing = playing[on]
            memory = [np.broadcast_to(column, on.shape)[on] for column in verdict.memory]
            if not len(playing):
                break
        return won, merit

    def _throw(self, memory: list[Array], rng: np.random.Generator) -> Verdict:
        dice, trials = self.task.dice, len(memory[0])
        rows = np.arange(trials)[:, None] * len(dice.faces)
        shown = [
            rows + rng.choice([dice.faces.index(face) for face in die], (trials, count))
            for die, count in dice.kinds
        ]
        counts = np.bincount(np.hstack(shown).ravel(), minlength=rows.size * len(dice.faces))
        counts = counts.reshape(trials, -1)
        throws = Throws(self.task.goal, dice, counts)
        leaves = {leaf: throws.value(leaf, 0) for leaf in self._judge.leaves}
        return self._judge.judge(memory, leaves, list(counts.T > 0) if self._judge.sees else [])
