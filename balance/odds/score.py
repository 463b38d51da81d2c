"""`score`: one player, who plays for the best mean and then for the chance of a score."""

from fractions import Fraction
from functools import cached_property
from math import sqrt

import numpy as np

from balance.arrays import Array
from balance.odds.attempt.play import HELD
from balance.odds.graph import LOST
from balance.odds.induction import Objective
from balance.odds.match import NOBODY, Chance, Match, shares

Scores = tuple[tuple[int, Chance], ...]  # each with its chance, lowest first


class Scoring(Match):
    """A `score` card. Both aims are packed into one payoff, so one induction serves."""

    @cached_property
    def points(self) -> list[int]:
        """Of each result, with higher better. No score counts as 0."""
        return [0, *self.player.scores.tolist()]

    @cached_property
    def _sign(self) -> int:
        return -1 if self.task.goal.least else 1

    @cached_property
    def _scale(self) -> tuple[int, int, int]:
        """The points that pay nothing, what a point more pays, and what having a score pays.

        A point pays so much that no gain in the chance of a score outweighs a loss in the mean.
        """
        if self.task.always_scores:
            return min(self.points) - 1, 1, 0
        return min(self.points), self.player.moves.outcomes ** len(self.player.graph.layers) + 1, 1

    @cached_property
    def objective(self) -> Objective:
        """Each result pays its points, and a little for being a score at all."""
        low, point, bonus = self._scale
        payoff = [
            (points - low) * point + bonus * (result != LOST)
            for result, points in enumerate(self.points)
        ]
        return Objective(
            np.array(payoff, object),
            max(1, *payoff),
            fewest_rolls=self.task.rolls is None,
            play=self.play,
        )

    def mean_of(self, value: int | Fraction, denominator: int = 1) -> Fraction:
        """The mean score that a value of the objective stands for."""
        low, point, bonus = self._scale
        paid = Fraction(value, denominator) * self.objective.denominator
        if bonus:  # a whole attempt has point - 1 outcomes
            paid = Fraction(paid * (point - 1) // point, point - 1)
        return self._sign * (paid + low)

    def chance_of(self, value: Fraction) -> Fraction:
        """The chance of a score that a value of the objective stands for."""
        low, point, bonus = self._scale
        if not bonus:
            return Fraction(1)
        return value * self.objective.denominator - (self.mean_of(value) - low) * point

    @cached_property
    def _ends(self) -> Array:
        """[chip spent, result]."""
        by_throw, _, denominator = self.strategy.follow()
        ends = by_throw.sum(axis=0)
        return shares(np.array([ends[:, HELD], ends[:, HELD + 1 :].sum(axis=1)]), denominator)

    def _joint(self) -> Array:
        lost = self._ends[:, LOST]
        return np.column_stack([self._ends.sum(axis=1) - lost, lost])

    def scores(self, spent: bool | None = None) -> Scores:
        """Each score with its chance; with `spent`, jointly with the chip spent or held."""
        chances = self._ends.sum(axis=0) if spent is None else self._ends[int(spent)]
        pairs = zip(self.points[1:], chances[1:], strict=True)
        return tuple(sorted((self._sign * points, chance) for points, chance in pairs if chance))

    @cached_property
    def mean(self) -> Chance:
        """The mean score, where no score counts as 0."""
        return sum((score * chance for score, chance in self._listed), Fraction())

    @cached_property
    def spread(self) -> float:
        """The standard deviation about the mean."""
        return sqrt(sum(score**2 * chance for score, chance in self._listed) - self.mean**2)

    @cached_property
    def _listed(self) -> Scores:
        return self.scores()

    def scored(self, trials: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """As `attempts`, and the score of each."""
        result, _, _ = self.strategy.play(np.zeros(trials, np.intp), rng)
        return (result != LOST) + NOBODY, self._sign * np.array(self.points, float)[result]

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """Follows the strategy with real dice. To have a score is to win."""
        return self.scored(trials, rng)[0]
