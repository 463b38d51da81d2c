"""Quantiles of a whole number, such as the rounds of a game, with their intervals."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.sim.statistics import Z95, Estimate


@dataclass
class Quantiles:
    """How often each whole number came up, such as the rounds of a game."""

    most: int | None = None  # that the number can be
    unit: float = 1  # what one of it stands for
    counts: dict[int, int] = field(default_factory=dict, repr=False)

    def add(self, values: NDArray[Any]) -> None:
        """Counts one more number for each game."""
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

    def record(self, *percents: int) -> dict[str, Any]:
        """The fields `p50` and `p50_interval` of a result, for each of these percentages."""
        record: dict[str, Any] = {}
        for percent in percents:
            found = self.at(percent / 100)
            record |= {f"p{percent}": found.value, f"p{percent}_interval": (found.low, found.high)}
        return record
