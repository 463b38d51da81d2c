"""How a sampled figure is written for people: always with its interval."""

from dataclasses import asdict

from balance.results.table import Kind
from balance.statistics import Estimate
from balance.text import numbers
from balance.text.language import N_, digits, say

INTERVALS = N_("Brackets and ± give 95% intervals.")


def share(found: Estimate) -> str:
    """A chance with its interval, as in 25.0% (24.4-25.6%)."""
    return numbers.estimate(found.value, found.low, found.high)


def mean(found: Estimate) -> str:
    """A mean with its margin, as in 9.4 ±0.1."""
    return _give_or_take(found, 1, "")


def change(found: Estimate) -> str:
    """A change of a mean, with its sign."""
    return _give_or_take(found, 1, "+")


def points(found: Estimate) -> str:
    """A change of a chance, in percentage points."""
    return _give_or_take(found, 100, "+")


def size(found: Estimate) -> str:
    """Percentage points, where the sentence gives the direction."""
    return _give_or_take(found, 100, "")


def between(found: Estimate, scale: float = 1, places: int = 1) -> str:
    """For an interval that may be lopsided."""
    value, low, high = (digits(f"{end * scale:z,.{places}f}") for end in asdict(found).values())
    return say("{value} ({low} to {high})", value=value, low=low, high=high)


def reach(found: Estimate) -> float:
    """The longer side of its interval."""
    return max(found.high - found.value, found.value - found.low)


def _give_or_take(found: Estimate, scale: float, sign: str) -> str:
    margin = scale * reach(found)
    if not (margin or found.value):
        return "0"
    places = 1 if margin >= 0.095 or not margin else 2
    # A margin is never rounded down to nothing, or the figure would pass for exact.
    margin = max(margin, 0.01) if margin else 0
    return digits(f"{found.value * scale:{sign}z,.{places}f} ±{margin:,.{places}f}")


# For columns whose values are an `Estimate`.
SHARE, MEAN, POINTS, SIZE, BETWEEN = map(Kind, (share, mean, points, size, between))
