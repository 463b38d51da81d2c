"""What a game must offer to be simulated."""

from collections.abc import Iterator
from typing import Any, Protocol, Self, TypeVar

import msgspec
from numpy.typing import NDArray

from balance.defaults import Progress
from balance.sim.quantiles import Quantiles as Quantiles
from balance.statistics import Estimate

Totals = tuple[NDArray[Any], NDArray[Any]]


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
