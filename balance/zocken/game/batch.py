"""What is kept of each game."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Batch:
    """One row a game. A slot is a place in the hand as dealt; actions go as in `ACTIONS`."""

    win: NDArray[np.float64]  # [game, seat]: a shared win is split; all 0 if unfinished
    rounds: NDArray[np.int32]
    attempts: NDArray[np.int32]
    unfinished: NDArray[np.bool_]  # stopped at the round limit
    tied: NDArray[np.bool_]  # the win was shared
    tie_break: NDArray[np.bool_]  # several players were out of cards
    bank_dry: NDArray[np.bool_]  # the bank could not pay some reward in full
    dealt: NDArray[np.int32]  # [game, seat, slot]: the row of the deck
    held: NDArray[np.int32]  # [game, seat, slot]: own turns until it left, or the game ended
    stuck: NDArray[np.bool_]  # [game, seat, slot]: it never left the hand
    bought: NDArray[np.int32]  # [game, seat, action]
    turns: NDArray[np.int32]  # [game, seat]: bought and free turns count too

    def __len__(self) -> int:
        return len(self.rounds)
