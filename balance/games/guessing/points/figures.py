"""What a scoring rule pays for a deck's rounds: by position, and by seat."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from balance.games.guessing.points.endings import Endings, Method
from balance.games.guessing.rules import GuessingRules, scoring_table
from balance.results.data import ByPosition, Span
from balance.sim.statistics import Z95, wilson


@dataclass(frozen=True)
class Position:
    """The chance that a round is solved at this position, and what reader and solver then get.

    Where cards differ in length, the points are the mean over the rounds that end here.
    """

    position: int
    solved: float
    reader: float
    solver: float
    method: Method
    interval: Span | None  # 95%, of `solved`, if it is simulated


@dataclass(frozen=True)
class Unsolved:
    """The chance that nobody solves the card, and what the reader then gets."""

    chance: float
    reader: float


@dataclass(frozen=True)
class ReaderShare:
    """Who earns what at one table size. `low` and `high` equal the share when it is exact."""

    players: int
    reader_share: float  # of all the points paid
    method: Method
    low: float
    high: float
    reader_points: float  # the mean of a round
    guesser_points: ByPosition[float]  # from the reader's left
    points_margin: float  # half the widest 95% interval of those means

    @property
    def interval(self) -> tuple[float, float] | None:
        """The share's 95% interval, if it is simulated."""
        return None if self.method == "exact" else (self.low, self.high)


def by_position(ends: Endings, rules: GuessingRules) -> Iterator[Position]:
    """A row for each position of the longest round."""
    tables = {length: scoring_table(rules, length) for length in ends.parts}
    for at in range(ends.length):
        reached = [length for length in ends.parts if length > at]
        chances = [float(ends.parts[length].solved[at].sum()) for length in reached]
        reader = _mean([tables[length].reader[at] for length in reached], chances)
        solver = _mean([tables[length].solver[at] for length in reached], chances)
        solved, interval = min(sum(chances), 1.0), None
        if ends.trials:
            found = wilson(round(solved * ends.trials), ends.trials)
            interval = found.low, found.high
        yield Position(at + 1, solved, reader, solver, ends.method, interval)


def unsolved(ends: Endings, rules: GuessingRules) -> Unsolved:
    """The rounds that no position accounts for."""
    points = [scoring_table(rules, length).unsolved for length in ends.parts]
    return Unsolved(ends.unsolved, _mean(points, [part.unsolved for part in ends.parts.values()]))


def by_seat(ends: Endings, rules: GuessingRules) -> ReaderShare:
    """The reader's share, and each seat's mean points."""
    points, share = ends.points(rules), ends.reader_share(rules)
    reader, *guessers = means = (ends.chances @ points).tolist()
    # The delta method, for a ratio of two means.
    half = Z95 * ends.error(points[:, 0] - share * points.sum(axis=1)) / (sum(means) or 1)
    low, high = max(0.0, share - half), min(1.0, share + half)
    margin = Z95 * max(map(ends.error, points.T))
    return ReaderShare(ends.players, share, ends.method, low, high, reader, tuple(guessers), margin)


def _mean(points: list[int], chances: list[float]) -> float:
    if len(set(points)) == 1:
        return int(points[0])
    return float(np.average(points, weights=chances if any(chances) else None))
