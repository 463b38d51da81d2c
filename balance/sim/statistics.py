"""Sampled figures: random streams, intervals, running sums, and what is more than luck."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balance.arrays import Floats

DEFAULT_SEED = 2024
FALSE_ALARM_RATE = 1e-6  # for a whole run, so it is shared out among the run's tests
# A report tests in parts: each deck's cross-check, its verdicts and its whole games.
PARTS_OF_A_RUN = 20
Z95 = 1.959963984540054
# Student's t about the normal point Z95, in powers of 1 / freedom (Fisher's expansion).
_STUDENT_SERIES = (2.3722712302985607, 2.8224986157396086, 2.555849679507719, 1.5895340533938196)
GROUPS = 256  # enough that a jackknife's own noise is about 4% of the interval's width


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval, which has no width if the figure is exact.

    Its tests say yes only if luck would do that less often than their `rate`.
    """

    value: float
    low: float
    high: float
    # Set by `of`, for sharper tests. Not fields: those three are what the outputs promise.
    trials = 0
    spread = cast(float | None, None)

    @classmethod
    def of(cls, value: float, trials: int = 0, spread: float | None = None) -> "Estimate":
        """Exact without `trials`. A chance, or else a mean with the `spread` of one trial."""
        low = high = value
        if trials and spread is None:
            share = wilson(value * trials, trials)
            low, high = share.low, share.high
        elif trials and spread is not None:
            half = Z95 * math.sqrt(_variance(spread, trials))
            low, high = min(value, max(0.0, value - half)), value + half
        made = cls(value, low, high)
        vars(made).update(trials=trials, spread=spread)
        return made

    @property
    def exact(self) -> bool:
        """Whether it was worked out rather than sampled."""
        return not self.trials and self.low == self.high

    def above(self, limit: float, rate: float) -> bool:
        """Whether the truth is surely above `limit`."""
        return self.value > limit and self._refutes(limit, rate)

    def below(self, limit: float, rate: float) -> bool:
        """Whether the truth is surely below `limit`."""
        return self.value < limit and self._refutes(limit, rate)

    def differs(self, other: "Estimate", rate: float) -> bool:
        """Whether the two surely differ. They must be independent."""
        if other.exact:
            return self.value != other.value and self._refutes(other.value, rate)
        if self.exact:
            return other.differs(self, rate)
        if self._normal or other._normal:
            variance = self._variance + other._variance
            return (self.value - other.value) ** 2 / (2 * variance) > _enough(rate)
        both = self.trials + other.trials
        pooled = (self.value * self.trials + other.value * other.trials) / both
        return self._surprise(pooled) + other._surprise(pooled) > _enough(rate)

    def margin(self, rate: float) -> float:
        """How far it may be from the truth."""
        if self.exact:
            return 0.0
        if self._normal:
            return math.sqrt(2 * _enough(rate) * self._variance)
        pull = 2 * _enough(rate) / self.trials
        return math.sqrt(pull * self.value * (1 - self.value)) + pull

    def _refutes(self, truth: float, rate: float) -> bool:
        return self.exact or self._surprise(truth) > _enough(rate)

    def _surprise(self, truth: float) -> float:
        """Chernoff's exponent, which holds for rare events and for shared wins too."""
        if self._normal:
            return (self.value - truth) ** 2 / (2 * self._variance)
        sides = (self.value, truth), (1 - self.value, 1 - truth)
        return self.trials * sum(
            seen * math.log(seen / due) if due > 0 else math.inf for seen, due in sides if seen > 0
        )

    @property
    def _normal(self) -> bool:
        return self.spread is not None or not self.trials

    @property
    def _variance(self) -> float:
        if self.spread is None:
            return (max(self.high - self.value, self.value - self.low) / Z95) ** 2
        return _variance(self.spread, self.trials)


def _variance(spread: float, trials: int) -> float:
    """Of a mean. A run whose trials all came out alike is still not exact."""
    return (spread**2 + 50 / trials) / trials


def _enough(rate: float) -> float:
    return math.log(2 / rate)


def rate_per_test(tests: int) -> float:
    """The false-alarm rate for each test in one part of a run, whatever its other parts are."""
    return FALSE_ALARM_RATE / PARTS_OF_A_RUN / max(1, tests)


def stream(seed: int, *names: object) -> np.random.Generator:
    """A generator that depends only on the seed and the names, such as a card's id."""
    digest = hashlib.sha256("\0".join(map(str, (seed, *names))).encode()).digest()
    return np.random.Generator(np.random.SFC64(int.from_bytes(digest)))


def wilson(hits: float, trials: int) -> Estimate:
    """A share with its Wilson score interval."""
    share = hits / trials
    pull = Z95**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    half = Z95 * math.sqrt((share * (1 - share) + pull / 4) / trials) / (1 + pull)
    # Rounding must not push an end past the share itself.
    return Estimate(share, min(share, max(0.0, centre - half)), max(share, min(1.0, centre + half)))


def mean_of(total: float, squares: float, trials: int) -> Estimate:
    """A mean with its normal interval, from the sum and the sum of squares."""
    mean = total / trials
    variance = max(0.0, squares - total * mean) / max(1, trials - 1)
    half = Z95 * math.sqrt(variance / trials)
    return Estimate(mean, mean - half, mean + half)


def binomial_test(hits: int, trials: int, chance: float) -> float:
    """The exact two-sided p-value (twice the smaller tail) of `hits` at this chance."""
    from scipy.special import betainc

    at_most = betainc(trials - hits, hits + 1, 1 - chance) if hits < trials else 1.0
    at_least = betainc(hits, trials - hits + 1, chance) if hits else 1.0
    return min(1.0, 2 * float(min(at_most, at_least)))


def surprising(hits: int, trials: int, chance: float, rate: float) -> bool:
    """Whether `binomial_test` is below `rate`, without loading SciPy for an ordinary sample."""
    if not 0 < chance < 1:
        return hits != chance * trials
    misses = trials - hits
    ways = math.lgamma(trials + 1) - math.lgamma(hits + 1) - math.lgamma(misses + 1)
    # Either tail holds at least the chance of this very count, which is nearly always enough.
    if ways + hits * math.log(chance) + misses * math.log1p(-chance) >= math.log(rate):
        return False
    return binomial_test(hits, trials, chance) < rate


def student(freedom: int) -> float:
    """The two-sided 95% point of Student's t."""
    if freedom >= 100:  # the series is then right to ten places, and spares loading SciPy
        return Z95 + sum(term / freedom**power for power, term in enumerate(_STUDENT_SERIES, 1))
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))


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
        """Counts one more number for each game."""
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

    @property
    def spread(self) -> float:
        """The standard deviation of the numbers."""
        return math.sqrt(self._scatter / self.count)

    def estimate(self) -> Estimate:
        """The mean, with Student's interval."""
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
        """Counts these games too, each as it went both ways."""
        self._change.add(np.subtract(variant, base, dtype=np.float64))

    def estimate(self) -> Estimate:
        """The mean change, with Student's interval."""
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
        """Of each figure, from how it varies as groups are left out."""
        groups = len(self.left_out)
        if groups < 2:
            return np.full_like(self.value, np.nan)
        with np.errstate(invalid="ignore"):
            return np.asarray((groups - 1) * self.left_out.var(axis=0))

    def estimates(
        self, least: float = -math.inf, most: float = math.inf
    ) -> tuple[Estimate | None, ...]:
        """Each figure with its interval, cut to this range. None: cannot tell."""
        halves = student(max(1, len(self.left_out) - 1)) * np.sqrt(self.variance())
        return tuple(
            around(value, half, least, most) if math.isfinite(value + half) else None
            for value, half in zip(self.value.tolist(), halves.tolist(), strict=True)
        )
