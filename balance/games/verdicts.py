"""Verdicts that any game can be given: on its seats, its unfinished games and a changed rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from balance.defaults import TABLE_SIZES
from balance.games.game import AnyOutcome
from balance.statistics import Z95, Estimate, rate_per_test

SLIGHT = 0.02  # a change in the chance of winning that nobody at the table would notice
SEAT_RATE = rate_per_test(max(TABLE_SIZES))
OFTEN_UNFINISHED = 0.01
MOST_TESTS = 100  # that one run makes, counted generously
STRICT = NormalDist().inv_cdf(1 - rate_per_test(MOST_TESTS) / 2) / Z95


@dataclass(frozen=True)
class SeatVerdict:
    """In a run that is too short, the seats are neither `fair` nor `unfair`."""

    wins: tuple[Estimate, ...]
    best: int
    worst: int
    most: float  # that a seat may win
    favoured: bool  # the best seat surely wins more than that
    handicapped: bool  # the worst is surely as far below an equal share
    fair: bool  # every seat's interval lies within the limit

    @property
    def unfair(self) -> bool:
        return self.favoured or self.handicapped


@dataclass(frozen=True)
class UnfinishedVerdict:
    count: int
    games: int
    share: Estimate
    round_limit: int
    often: bool


@dataclass(frozen=True)
class ChangeVerdict:
    """What a changed rule did to the figures, by their keys."""

    clear: Mapping[str, Estimate]  # the changes that are more than luck
    identical: bool


def surely(found: Estimate) -> bool:
    """Whether it differs from 0 by more than luck would give once in a million runs."""
    margin = found.high - found.value if found.value < 0 else found.value - found.low
    return abs(found.value) > STRICT * margin


def judge_seats(
    wins: Sequence[Estimate], limit: float, rate: float, unfinished: float = 0
) -> SeatVerdict:
    """Whether a seat is over `limit` from an equal share of the games that were finished.

    Luck alone makes a seat seem so less often than `rate`.
    """
    even = (1 - unfinished) / len(wins)
    least, most = even - limit, even + limit
    worst, *_, best = sorted(range(len(wins)), key=lambda seat: wins[seat].value)
    favoured, handicapped = wins[best].above(most, rate), wins[worst].below(least, rate)
    fair = all(least < win.low and win.high < most for win in wins)
    return SeatVerdict(tuple(wins), best, worst, most, favoured, handicapped, fair)


def judge_unfinished(outcome: AnyOutcome, round_limit: int) -> UnfinishedVerdict:
    share, games = outcome.unfinished, outcome.games
    often = share.value >= OFTEN_UNFINISHED
    return UnfinishedVerdict(round(share.value * games), games, share, round_limit, often)


def judge_changes(changes: Mapping[str, Estimate | None]) -> ChangeVerdict:
    known = {key: change for key, change in changes.items() if change}
    clear = {key: change for key, change in known.items() if surely(change)}
    return ChangeVerdict(clear, not any(change.value for change in known.values()))
