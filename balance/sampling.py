"""What all sampled figures share: random streams, intervals and the false-alarm rate."""

import hashlib
import math
from dataclasses import dataclass

import numpy as np

DEFAULT_SEED = 2024
FALSE_ALARM_RATE = 1e-6  # for a whole run, so it is shared out among the run's tests
# A report tests in parts: each deck's cross-check, its verdicts and its whole games.
PARTS_OF_A_RUN = 20
Z95 = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    """A sampled mean with its 95% interval."""

    value: float
    low: float
    high: float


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
