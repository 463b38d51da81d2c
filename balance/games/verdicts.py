"""Verdicts that any game can be given: on its seats, its unfinished games and a changed rule."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.statistics import Figure as Estimate


@dataclass(frozen=True)
class SeatVerdict:
    """A run that is too short is neither `fair`, nor has it a favoured or handicapped seat."""

    wins: tuple[Estimate, ...]
    best: int
    worst: int
    most: float  # that a seat may win
    favoured: bool  # the best seat surely wins more than that
    handicapped: bool  # the worst is surely as far below an equal share


def judge_seats(
    wins: Sequence[Estimate], limit: float, rate: float, unfinished: float = 0
) -> SeatVerdict:
    """Whether a seat is over `limit` from an equal share of the games that were finished.

    Luck alone makes a seat seem so less often than `rate`.
    """
    even = (1 - unfinished) / len(wins)
    least, most = even - limit, even + limit
    shares = [win.value for win in wins]
    best, worst = shares.index(max(shares)), shares.index(min(shares))
    favoured, handicapped = wins[best].above(most, rate), wins[worst].below(least, rate)
    return SeatVerdict(tuple(wins), best, worst, most, favoured, handicapped)
