"""`most unique` and `second most`: every seat throws once, and a place in the ranking wins.

A seat whose value is undecided has no score, so it takes no place.
"""

from abc import abstractmethod
from fractions import Fraction
from functools import cached_property
from math import comb

import numpy as np

from balance.arrays import Array
from balance.goals.syntax import Form
from balance.odds.graph import LOST
from balance.odds.induction import Objective
from balance.odds.match import NOBODY, Match


def placed_seat(form: Form, scores: Array, scored: Array) -> Array:
    """The winner of each trial, or `NOBODY`. Both run over [seat, trial], with higher better."""
    ties = (scores[:, None] == scores) & scored  # [seat, other seat, trial]
    beaten = (scores[:, None] < scores) & scored
    if form == "unique":
        left = scored & (ties.sum(axis=1) == 1)
        wins = left & ~(beaten & left).any(axis=1)
    else:
        earlier = np.tri(len(scores), k=-1, dtype=bool)[..., None]
        wins = scored & ((beaten | (ties & earlier)).sum(axis=1) == 1)
    return np.where(wins.any(axis=0), wins.argmax(axis=0), NOBODY)


class OneThrow(Match):
    """Nobody decides anything, so the odds follow from one throw's distribution of values."""

    @cached_property
    def objective(self) -> Objective:
        """A better value pays more."""
        return Objective(np.arange(self.player.graph.results))

    def _joint(self) -> Array:
        by_throw, _, denominator = self.strategy.follow()
        wins = self._wins(by_throw.sum(axis=(0, 2)), denominator)
        chances = np.array([*wins, 1 - sum(wins)], object)
        return np.array([chances, 0 * chances])

    @abstractmethod
    def _wins(self, exactly: Array, denominator: int) -> list[Fraction]:
        """Each seat's chance, from the weight of having no score and of each score, worst first."""

    def _throw(self, count: int, rng: np.random.Generator) -> Array:
        """The results of so many throws with real dice."""
        return self.strategy.play(np.zeros(count, np.intp), rng)[0]


class Placing(OneThrow):
    """One throw a seat, after which the best unique score wins, or the second best."""

    def _wins(self, exactly: Array, denominator: int) -> list[Fraction]:
        weigh = _best_unique if self.task.form == "unique" else _second
        worse = (exactly.cumsum() - exactly)[LOST + 1 :]
        weights = weigh(exactly[LOST + 1 :], worse, denominator, self.seats)
        return [Fraction(weight, denominator**self.seats) for weight in weights]

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """Throws once for each seat."""
        results = self._throw(self.seats * trials, rng).reshape(self.seats, trials)
        return placed_seat(self.task.form, results, results != LOST)


def _best_unique(exactly: Array, worse: Array, denominator: int, seats: int) -> list[int]:
    """A score wins if each other seat has a worse one, none, or a better one that it shares."""
    # [n][score]: the weight with which n given seats all have better scores, and none alone.
    cancelled = [np.ones_like(exactly)]
    for count in range(1, seats):
        worst_is = 0 * exactly
        for sharing in range(2, count + 1):
            worst_is += comb(count, sharing) * exactly**sharing * cancelled[count - sharing]
        cancelled.append(worst_is.sum() - worst_is.cumsum())
    others = sum(
        comb(seats - 1, count) * above * worse ** (seats - 1 - count)
        for count, above in enumerate(cancelled)
    )
    return [(exactly * others).sum()] * seats


def _second(exactly: Array, worse: Array, denominator: int, seats: int) -> list[int]:
    """Just one seat is ahead: an earlier one that is no worse, or a later one that is better."""
    no_better, weights = worse + exactly, []
    for earlier in range(seats):
        later, one_ahead = seats - 1 - earlier, 0 * exactly
        if earlier:
            one_ahead += earlier * (denominator - worse) * worse ** (earlier - 1) * no_better**later
        if later:
            one_ahead += (
                later * (denominator - no_better) * worse**earlier * no_better ** (later - 1)
            )
        weights.append((exactly * one_ahead).sum())
    return weights
