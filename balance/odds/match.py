"""What every way of playing a task offers: its exact chances, and attempts with real dice."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np

from balance.arrays import Array
from balance.odds.aim import Aim, Play
from balance.odds.endless import Endless, solve_endless
from balance.odds.limits import WORTH_KEEPING
from balance.odds.player import WIN_OR_LOSE, Player
from balance.odds.strategy import Strategy
from balance.odds.task import Task

Chance: TypeAlias = Fraction | float
NOBODY = -1


class Match(ABC):
    """With `extra_roll`, seat 0 holds a chip for one."""

    def __init__(self, task: Task, seats: int, play: Play, extra_roll: bool = False) -> None:
        self.task, self.seats, self.play, self.extra_roll = task, seats, play, extra_roll
        self._plain: Self | None = None

    @property
    def plain(self) -> Self:
        """Without the extra roll, which is how the other seats play."""
        return self._plain or self

    @cached_property
    def player(self) -> Player:
        """Seat 0."""
        return Player(self.task, self.seats, self.extra_roll)

    @cached_property
    def aim(self) -> Aim:
        return Aim(WIN_OR_LOSE, hurry=self.task.rolls is None, play=self.play)

    @cached_property
    def endless(self) -> Endless:
        return solve_endless(self.player.moves, self.player.course, self.aim)

    @cached_property
    def strategy(self) -> Strategy:
        return self.endless.strategy if self.task.rolls is None else self.player.strategy(self.aim)

    @cached_property
    def joint(self) -> Array:
        """[chip spent, winner]: the last winner is nobody."""
        return self._joint()

    @cached_property
    def chances(self) -> tuple[Chance, ...]:
        """Each seat's chance to win."""
        return tuple(self.joint.sum(axis=0)[:NOBODY].tolist())

    @cached_property
    def mean_rolls(self) -> Chance | None:
        return self.endless.rolls if self.task.rolls is None else None

    @property
    def throws(self) -> float:
        """About how many throws `attempts` makes for each attempt."""
        return self.seats * float(self.mean_rolls or self.task.rolls or 1)

    def with_extra_roll(self) -> Self:
        match = type(self)(self.task, self.seats, self.play, extra_roll=True)
        match._plain = self
        return match

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Lets go of big tables afterwards, so that a deck of big cards needs no more than one."""
        try:
            yield
        finally:
            for match in (self, self.plain):
                player = vars(match).get("player")
                if player and player.size * self.seats > WORTH_KEEPING:
                    for table in ("player", "aim", "endless", "strategy", "challengers"):
                        vars(match).pop(table, None)

    @abstractmethod
    def _joint(self) -> Array: ...

    @abstractmethod
    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """The winning seat of each attempt, or `NOBODY`."""


def shares(weights: Array, whole: int) -> Array:
    """Whole-number weights as fractions."""
    fractions = [Fraction(int(weight), whole) for weight in weights.flat]
    return np.array(fractions, object).reshape(weights.shape)
