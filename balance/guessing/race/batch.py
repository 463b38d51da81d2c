"""What a batch of races leaves behind."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.guessing.race.setup import Race

GROUPS = 64  # of games, for the jackknife; few, because each has a row for every card
READING, GUESSING, STEALING = SOURCES = range(3)
ROUNDS, SLOTS, UNSOLVED, STOLEN, SPENT, READER_POINTS, SOLVER_POINTS = COUNTS = range(7)


class Batch(NamedTuple):
    """Points are counted as awarded, even those past the finish."""

    winners: NDArray[np.int64]  # by game; -1 if unfinished
    rounds: NDArray[np.int64]
    steals: NDArray[np.int64]
    points: NDArray[np.int64]  # [game, seat, source]
    by_card: NDArray[np.int64]  # [group of games, card, count]


def blank(race: Race, games: int) -> Batch:
    points, counts = (games, race.players, len(SOURCES)), (GROUPS, len(race.cards), len(COUNTS))
    shapes = (games,), (games,), (games,), points, counts
    return Batch(*(np.zeros(shape, np.int64) for shape in shapes))
