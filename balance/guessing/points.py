"""The scoring table: who moves how far when a card is solved at each position."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.guessing.rules import GuessingRules


class ScoringTable(NamedTuple):
    """Points in whole numbers. Index 0 is a card solved at its first slot."""

    reader: NDArray[np.int64]
    solver: NDArray[np.int64]
    unsolved: int  # for the reader

    @property
    def turning_point(self) -> int | None:
        """The first position, from 1, at which the reader gains more than the solver."""
        ahead = np.flatnonzero(self.reader > self.solver)
        return int(ahead[0]) + 1 if len(ahead) else None


def scoring_table(rules: GuessingRules, slots: int) -> ScoringTable:
    """The table for a card with this many slots.

    By the rulebook the reader gets the slots used and the solver the rest. A list in the settings
    is cut to the card's length, or its last entry repeats. An unsolved card pays the reader as
    its last slot does, unless that is set too.
    """
    used = np.arange(1, slots + 1, dtype=np.int64)
    reader = _fitted(rules.reader_points, slots) if rules.reader_points else used
    solver = _fitted(rules.solver_points, slots) if rules.solver_points else slots - used
    unsolved = int(reader[-1]) if rules.unsolved_points is None else rules.unsolved_points
    return ScoringTable(reader, solver, unsolved)


def _fitted(points: tuple[int, ...], slots: int) -> NDArray[np.int64]:
    return np.array(points, np.int64).take(np.arange(slots), mode="clip")
