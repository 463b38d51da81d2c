"""Sampled figures in tables and sentences, always with their 95% interval."""

from collections.abc import Callable
from dataclasses import asdict

from balance.language import digits, later, say
from balance.reporting import numbers
from balance.reporting.table import CHANCE, Column, Item, Kind
from balance.sampling import Estimate


def share(found: Estimate) -> str:
    return numbers.estimate(found.value, found.low, found.high)


def mean(found: Estimate) -> str:
    return _give_or_take(found, 1, "")


def change(found: Estimate) -> str:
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


def record(found: Estimate | None, name: str = "value") -> dict[str, float] | None:
    """As a table's cell and JSON hold it."""
    return {name: found.value, "low": found.low, "high": found.high} if found else None


def _kind(write: Callable[[Estimate], str]) -> Kind:
    return Kind(lambda cell: write(Estimate(**cell)), parts=("value", "low", "high"))


SHARE, MEAN, POINTS, SIZE, BETWEEN = map(_kind, (share, mean, points, size, between))
INTERVALS = later("Brackets and ± give 95% intervals.")


def win_columns(win: Callable[[Item], Estimate]) -> list[Column[Item]]:
    """A share of the wins: one column for people, and three for programs."""
    return [
        Column(None, say("Wins"), SHARE, lambda item: record(win(item))),
        Column("win", None, CHANCE, lambda item: win(item).value),
        Column("low", None, CHANCE, lambda item: win(item).low),
        Column("high", None, CHANCE, lambda item: win(item).high),
    ]
