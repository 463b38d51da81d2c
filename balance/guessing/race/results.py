"""What many races show. A figure is None where they cannot tell."""

from collections.abc import Mapping
from dataclasses import dataclass

from balance.sampling import Estimate


@dataclass(frozen=True)
class Change:
    """From one run to another, race by race."""

    seats: tuple[Estimate, ...]  # wins
    overall: Mapping[str, Estimate | None]


@dataclass(frozen=True)
class CardPlay:
    """Means over the rounds in which a card was read."""

    rounds: int
    figures: Mapping[str, Estimate | None]


@dataclass(frozen=True)
class Outcome:
    games: int
    seats: tuple[Estimate, ...]
    rounds: Estimate
    unfinished: Estimate
    overall: Mapping[str, Estimate | None]
    points: tuple[tuple[Estimate, ...], ...]  # a game, by seat: reading, guessing, stealing
    cards: tuple[CardPlay, ...]


@dataclass(frozen=True)
class Comparison:
    base: Outcome
    variant: Outcome
    change: Change


@dataclass(frozen=True)
class SkilledWins:
    """`seat` is None where the skilled player tried every seat, against the others as they are."""

    skill: float
    seat: int | None
    win: Estimate
    games: int


@dataclass(frozen=True)
class Study:
    outcome: Outcome
    steals: Comparison | None  # from the same races without steals to these
    skilled: tuple[SkilledWins, ...]
