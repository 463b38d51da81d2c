"""How far the deal predicts the winner."""

from collections.abc import Sequence

import numpy as np

from balance.arrays import Floats
from balance.sampling import Estimate, wilson
from balance.tallies import GROUPS, Jackknife, groups_of
from balance.zocken.game.batch import Batch
from balance.zocken.study.results import Luck

HOPELESS = 1e-6  # the odds that stand in for 0


class LuckTally:
    """Wins of the favourite. It is picked by solved odds alone, so nothing can be overfitted."""

    def __init__(self, odds: Sequence[float], players: int) -> None:
        # Whole numbers, so that equal hands tie whatever the order of their cards.
        self._attempts = np.round(1e6 / np.maximum(odds, HOPELESS))
        self._even = 1 / players
        self._games = 0
        self._sums = np.zeros((2, GROUPS, 1))  # the favourite's wins, finished games

    def add(self, batch: Batch) -> None:
        needed = np.einsum("gsh->sg", self._attempts.take(batch.dealt), order="C")
        favourites = needed == needed.min(axis=0)
        won = (favourites * batch.win.T).sum(axis=0) / favourites.sum(axis=0)
        groups = groups_of(self._games, len(won))
        self._sums[0, :, 0] += np.bincount(groups, won, GROUPS)
        self._sums[1, :, 0] += np.bincount(groups, batch.unfinished == 0, GROUPS)
        self._games += len(won)

    def share(self) -> Jackknife:
        def scaled(won: Floats, finished: Floats) -> Floats:
            return (won / finished - self._even) / (1 - self._even)

        return Jackknife.of(scaled, *self._sums[:, : self._games])

    def luck(self) -> Luck | None:
        won, finished = self._sums.sum(axis=(1, 2)).tolist()
        if not finished:
            return None
        wins = wilson(min(won, finished), round(finished))
        ends = (wins.value, wins.low, wins.high)
        share = Estimate(*((end - self._even) / (1 - self._even) for end in ends))
        return Luck(wins, self._even, share)
