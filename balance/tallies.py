"""Running sums over independent games, which give intervals without keeping the games."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balance.arrays import Floats
from balance.sampling import Z95, Estimate

GROUPS = 256  # enough that a jackknife's own noise is about 4% of the interval's width


def student(freedom: int) -> float:
    """Student's two-sided 95% point, to 0.2%. SciPy takes longer to load than a run to play."""
    if freedom <= 2:
        return math.tan(0.475 * math.pi) if freedom == 1 else 0.95 * math.sqrt(2 / (1 - 0.95**2))
    z = Z95
    terms = (  # the Cornish-Fisher series in 1 / freedom
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


def around(value: float, half: float, least: float, most: float) -> Estimate:
    """`value` ± `half`, cut to the range that the figure can have."""
    value, half = float(value), float(half)
    return Estimate(
        value, min(value, max(least, value - half)), max(value, min(most, value + half))
    )


class Mean:
    """The running mean of one number a game.

    `least` and `most` bound it, and are the interval of a single game. `step` is the size of a
    rare event, such as 1 for a count: two are allowed for beyond those seen, so that a run which
    met none does not claim to be exact.
    """

    def __init__(self, least: float = -math.inf, most: float = math.inf, step: float = 0) -> None:
        self.least, self.most, self.step = least, most, step
        self.count = 0
        self.total = 0.0
        self._scatter = 0.0  # the sum of squares about the mean

    def add(self, values: ArrayLike) -> None:
        new = np.asarray(values, dtype=np.float64)
        if not new.size:
            return
        total = float(new.sum())
        self._scatter += float(np.square(new - total / new.size).sum())
        if self.count:
            gap = total / new.size - self.total / self.count
            self._scatter += gap**2 * self.count * new.size / (self.count + new.size)
        self.count += new.size
        self.total += total

    def estimate(self) -> Estimate:
        half = math.inf
        if self.count > 1:
            variance = (self._scatter + 2 * self.step**2) / (self.count - 1)
            half = student(self.count - 1) * math.sqrt(variance / self.count)
        return around(self.total / self.count, half, self.least, self.most)


class Paired:
    """The mean change in a number between two runs on common random numbers, game by game."""

    def __init__(self, reach: float = 1, step: float = 1) -> None:
        self._change = Mean(-reach, reach, step)

    def add(self, base: ArrayLike, variant: ArrayLike) -> None:
        self._change.add(np.subtract(variant, base, dtype=np.float64))

    def estimate(self) -> Estimate:
        return self._change.estimate()


def fieller(top: float, bottom: float, margins: tuple[float, float, float]) -> Estimate | None:
    """`top / bottom` with Fieller's interval, or None when the bottom may be zero.

    `margins` are the top's variance, the covariance and the bottom's variance, each times the
    square of the 95% point.
    """
    a, b, c = bottom**2 - margins[2], top * bottom - margins[1], top**2 - margins[0]
    if not a > 0:
        return None
    value, root = top / bottom, math.sqrt(max(0.0, b * b - a * c))
    return Estimate(value, min(value, (b - root) / a), max(value, (b + root) / a))


def ratio(top: Floats, bottom: Floats) -> Estimate | None:
    """The ratio of the means of two numbers measured on the same games."""
    if len(top) < 2:
        return None
    margins = np.cov(top, bottom) * student(len(top) - 1) ** 2 / len(top)
    return fieller(
        float(top.mean()),
        float(bottom.mean()),
        (float(margins[0, 0]), float(margins[0, 1]), float(margins[1, 1])),
    )


def groups_of(first_game: int, games: int) -> NDArray[np.intp]:
    """Games go to the groups in turn, so that two runs on one seed have the same groups."""
    return np.arange(first_game, first_game + games, dtype=np.intp) % GROUPS


@dataclass(frozen=True)
class Jackknife:
    """Figures from all games, and again with each group of games left out. NaN: cannot tell.

    Whole games are left out, so anything may depend on anything else within a game.
    """

    value: Floats
    left_out: Floats  # one row a group

    @classmethod
    def of(cls, figures: Callable[..., Floats], *sums: Floats) -> "Jackknife":
        """Each of `sums` has a row for each group; `figures` must work on the last axes."""
        totals = [each.sum(axis=0) for each in sums]
        with np.errstate(divide="ignore", invalid="ignore"):
            rest = (total - each for total, each in zip(totals, sums, strict=True))
            return cls(figures(*totals), figures(*rest))

    def __sub__(self, other: "Jackknife") -> "Jackknife":
        return Jackknife(self.value - other.value, self.left_out - other.left_out)

    def variance(self) -> Floats:
        groups = len(self.left_out)
        if groups < 2:
            return np.full_like(self.value, np.nan)
        with np.errstate(invalid="ignore"):
            return np.asarray((groups - 1) * self.left_out.var(axis=0))

    def estimates(
        self, least: float = -math.inf, most: float = math.inf
    ) -> tuple[Estimate | None, ...]:
        halves = student(max(1, len(self.left_out) - 1)) * np.sqrt(self.variance())
        return tuple(
            around(value, half, least, most) if math.isfinite(value + half) else None
            for value, half in zip(self.value.tolist(), halves.tolist(), strict=True)
        )
