"""What a player plays for: a few *merits*, where each only breaks the ties of those before it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from balance.arrays import Array
from balance.errors import BalanceError
from balance.odds.course import HELD

Play: TypeAlias = Literal["best", "casual"]


def check_play(play: str) -> None:
    if play not in ("best", "casual"):
        raise BalanceError(f'"{play}" is not a way of playing; use best or casual')


@dataclass(frozen=True)
class Aim:
    """The merits are: for a casual player the next roll alone; then the payoff; in a `hurry`
    the fewest rolls; and for a `thrifty` player both again, for what a spent chip brings."""

    payoff: Array  # of each result, as a whole number out of `whole`
    whole: int = 1
    hurry: bool = False
    thrifty: bool = False  # plays as if there were no extra roll
    play: Play = "best"

    @property
    def casual(self) -> bool:
        return self.play == "casual"

    @cached_property
    def chances(self) -> list[int]:
        """The merits that hold the payoff. In a hurry, minus the mean rolls follows each."""
        return [self.casual + phase * (1 + self.hurry) for phase in range(1 + self.thrifty)]

    @property
    def merits(self) -> int:
        return self.chances[-1] + 1 + self.hurry

    def phase(self, chip: Array) -> Array:
        """[node, merit of `chances`]: whether that merit counts what happens at the node."""
        spent = (chip != HELD) & self.thrifty
        counts: Array = spent[:, None] == np.arange(len(self.chances))
        return counts


def better(one: Array, other: Array) -> Array:
    """Where `one` is strictly better; merits are the last axis."""
    found: Array = one[..., -1] > other[..., -1]
    for merit in range(one.shape[-1] - 2, -1, -1):
        a, b = one[..., merit], other[..., merit]
        found = np.where(a == b, found, a > b)
    return found


def first_best(values: Array) -> tuple[Array, Array]:
    """The best merits along the last axis but one, and the first place that has them."""
    best, place = values[..., 0, :], np.zeros(values.shape[:-2], np.uint8)
    for option in range(1, values.shape[-2]):
        gain = better(values[..., option, :], best)
        best = np.where(gain[..., None], values[..., option, :], best)
        place[gain] = option
    return best, place
