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
_latest: list["Match"] = []  # at most one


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
        """Only the latest big card keeps its tables, so a deck needs room for no more than one.

        They are needed again for the extra roll, real dice and warnings.
        """
        if _latest and _latest[0].task != self.task:
            _latest.pop()._let_go()
        try:
            yield
        finally:
            plain = self.plain
            if self is not plain and self._is_big():
                self._let_go()
            if plain._is_big() and plain not in _latest:
                if _latest and _latest[0].seats == plain.seats:
                    plain._let_go()  # the other way of playing, solved just to compare
                else:
                    for earlier in _latest:
                        earlier._let_go()
                    _latest[:] = [plain]

    def _is_big(self) -> bool:
        player = vars(self).get("player")
        return player is not None and player.size * self.seats > WORTH_KEEPING

    def _let_go(self) -> None:
        for table in ("player", "aim", "endless", "strategy", "challengers"):
            vars(self).pop(table, None)

    @abstractmethod
    def _joint(self) -> Array: ...

    @abstractmethod
    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """The winning seat of each attempt, or `NOBODY`."""


def shares(weights: Array, whole: int) -> Array:
    """Whole-number weights as fractions."""
    fractions = [Fraction(int(weight), whole) for weight in weights.flat]
    return np.array(fractions, object).reshape(weights.shape)
