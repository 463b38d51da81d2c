"""`knockout`: each round all seats still in throw once, and the worst drops out."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from balance.arrays import Array
from balance.odds.placings import OneThrow


def last_seat_left(seats: int, trials: int, throw: Callable[[int], Array]) -> Array:
    """The winner of each trial. `throw` gives so many values, with higher better."""
    left = np.tile(np.arange(seats), (trials, 1))
    for size in range(seats, 1, -1):
        values = throw(trials * size).reshape(trials, size)
        out = size - 1 - values[:, ::-1].argmin(axis=1)  # of several, the highest seat
        left = left[np.arange(size) != out[:, None]].reshape(trials, -1)
    return left[:, 0]


class Knockout(OneThrow):
    """The rounds are played until one seat is left."""

    @property
    def throws(self) -> float:
        """Every seat still in throws once a round."""
        return self.seats * (self.seats + 1) / 2

    def _wins(self, exactly: Array, denominator: int) -> list[Fraction]:
        better = denominator - exactly.cumsum()
        wins = [Fraction(1)]  # by place among those still in
        for size in range(2, self.seats + 1):
            # The one who drops out is no better than those before, and worse than those after.
            drops = [
                (exactly * (better + exactly) ** place * better ** (size - 1 - place)).sum()
                for place in range(size)
            ]
            padded = [Fraction(), *wins, Fraction()]
            wins = [
                (sum(drops[:place]) * padded[place] + sum(drops[place + 1 :]) * padded[place + 1])
                / denominator**size
                for place in range(size)
            ]
        return wins

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """Plays the rounds until one seat is left."""
        return last_seat_left(self.seats, trials, lambda count: self._throw(count, rng))
