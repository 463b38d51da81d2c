"""The side experiments' games: each is played as it is and again with one thing changed."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from balance.arrays import Floats
from balance.zocken.game.play import play
from balance.zocken.game.setup import Setup


class Experiment:
    """A few games, kept whole. They start at `first_game`, to be independent of the main run."""

    def __init__(self, setup: Setup, games: int, seed: int, first_game: int = 0) -> None:
        self.setup, self.seed, self.first_game = setup, seed, first_game
        self.games = -(-games // setup.players) * setup.players  # the same for every seat
        parts = [(b.win.copy(), b.dealt.copy()) for b in play(setup, self.games, seed, first_game)]
        self.win: Floats = np.concatenate([win for win, _ in parts], dtype=np.float64)
        self.dealt: NDArray[np.intp] = np.concatenate([dealt for _, dealt in parts], dtype=np.intp)

    def changes(self, variant: Setup, start: int, stop: int) -> Floats:
        """[game, seat]: the wins gained in these games under the variant."""
        batches = play(variant, stop - start, self.seed, self.first_game + start)
        wins: Floats = np.concatenate([batch.win.copy() for batch in batches], dtype=np.float64)
        return wins - self.win[start:stop]

    def gains(self, variant_for: Callable[[int], Setup]) -> Floats:
        """For each game, the gain of the one seat that is treated differently. Seats take turns."""
        ends = range(0, self.games + 1, self.games // self.setup.players)
        return np.concatenate(
            [
                self.changes(variant_for(seat), start, stop)[:, seat]
                for seat, (start, stop) in enumerate(pairwise(ends))
            ]
        )
