"""What a game must offer to be simulated, compared, reported on and checked."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol, Self, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from balance.defaults import Progress
from balance.statistics import Z95, Estimate

Totals = tuple[NDArray[Any], NDArray[Any]]  # the wins of each seat, and the rounds of each game


@dataclass
class Quantiles:
    """How often each whole number came up, such as the rounds of a game."""

    most: int | None = None  # that the number can be
    unit: float = 1  # what one of it stands for
    counts: dict[int, int] = field(default_factory=dict, repr=False)

    def add(self, values: NDArray[Any]) -> None:
        seen, times = np.unique(values, return_counts=True)
        for value, count in zip(seen.tolist(), times.tolist(), strict=True):
            self.counts[value] = self.counts.get(value, 0) + count

    def at(self, share: float) -> Estimate:
        """The least number that this share of games stays within.

        Its interval is a pair of order statistics, and open-ended where the games are too few.
        """
        values = sorted(self.counts)
        reached = np.cumsum([self.counts[value] for value in values])
        games = int(reached[-1])
        due, half = games * share, Z95 * math.sqrt(games * share * (1 - share)) + 0.5

        def ranked(rank: int) -> float:
            if not 1 <= rank <= games:
                return 0 if rank < 1 else math.inf if self.most is None else self.most
            return values[np.searchsorted(reached, rank)]

        ranks = math.ceil(round(due, 6)), math.floor(due - half + 0.5), math.ceil(due + half + 0.5)
        return Estimate(*(ranked(rank) * self.unit for rank in ranks))

    def record(self, *percents: int) -> dict[str, object]:
        """For JSON, in which an open end is null."""
        record: dict[str, object] = {}
        for percent in percents:
            found = self.at(percent / 100)
            high = found.high if math.isfinite(found.high) else None
            record |= {f"p{percent}": found.value, f"p{percent}_interval": [found.low, high]}
        return record


class AnyOutcome(Protocol):
    """The figures that a run of any game has."""

    @property
    def games(self) -> int: ...
    @property
    def seats(self) -> tuple[Estimate, ...]: ...
    @property
    def rounds(self) -> Estimate: ...
    @property
    def unfinished(self) -> Estimate: ...


class AnyResults(Protocol):
    @property
    def outcome(self) -> AnyOutcome: ...


class AnyComparison(Protocol):
    @property
    def variant(self) -> AnyOutcome: ...


R = TypeVar("R", bound=AnyResults, covariant=True)
C = TypeVar("C", bound=AnyComparison, covariant=True)
E = TypeVar("E", covariant=True)


class Game(Protocol[R, C, E]):
    """A table with its cards, rules and bots. Only the methods that play may load Numba."""

    @property
    def rules(self) -> msgspec.Struct: ...
    @property
    def round_limit(self) -> int: ...

    @property
    def bots(self) -> tuple[str, ...]:
        """Their names, by seat."""

    @property
    def players_alike(self) -> bool:
        """If not, a seat's wins say nothing about the seat."""

    def results(self, games: int, seed: int, progress: Progress | None) -> R:
        """A run, and the experiments beside it."""

    def compare(self, variant: Self, games: int, seed: int, progress: Progress | None) -> C:
        """Each game played both ways, with the same luck."""

    def totals(self, games: int, seed: int) -> Iterator[Totals]:
        """The same run in batches, with no more than the gate stores."""

    def trace(self, seed: int) -> tuple[E, ...]:
        """The events of the run's first game."""

    def affordable(self, pilot: int, seed: int) -> float:
        """How many games a report has time for, going by the length of `pilot` games."""
