"""What a player can do with the dice between two rolls.

A *hand* is the dice held back from a roll, and a *position* is how all the dice lie after it.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from balance.arrays import Array
from balance.dice.dice import Shown
from balance.dice.ladder import Draw
from balance.dice.pool import Pool


class Moves:
    """With keeping. Tables have hands or positions as their first axis."""

    def __init__(self, pool: Pool, reading: Array) -> None:
        self.pool = pool
        self.outcomes = pool.dice.outcomes
        self.reading = reading  # of each position
        self.hands, self.positions, self.steps = pool.hand_count, len(reading), pool.steps

    @cached_property
    def weights(self) -> Array:
        """In how many ways a roll of all the dice gives each position."""
        return self.pool.weights

    @property
    def preference(self) -> Array:
        return self.pool.preference

    def expect_afresh(self, values: Array) -> Array:
        """As `expect`, for the empty hand alone."""
        weights = self.weights.astype(values.dtype, copy=False)
        summed: Array = weights @ values.reshape(len(values), -1)
        return summed.reshape(1, *values.shape[1:])

    def expect(self, values: Array) -> Array:
        return self.pool.expect(values)

    def best(self, values: Array) -> Array:
        """Values must not be negative."""
        values = values.copy()
        values[self.pool.full] = -1  # a roll throws at least one die
        return self.pool.best(values)

    def spread(self, mass: Array) -> Array:
        return self.pool.spread(mass)

    def transitions(self, hands: Array) -> Iterator[tuple[Array, Array, Array]]:
        return self.pool.transitions(hands)

    def reading_of(self, throw: Shown) -> int:
        return int(self.reading[self.pool.position(throw)])

    @property
    def ways(self) -> Array:
        return self.pool.ways

    def successors(self, hand: int) -> Array:
        return self.pool.successors(hand)

    def offsets(self, hands: Array) -> list[Array]:
        return self.pool.offsets(hands)

    def roll(self, offsets: list[Array], draw: Draw) -> Array:
        return self.pool.roll(offsets, draw)


class NoKeeping(Moves):
    """The only hand is the empty one, so throws with the same reading are one position."""

    def __init__(self, pool: Pool, reading: Array, readings: int) -> None:
        super().__init__(pool, np.arange(readings))
        self._position = reading.astype(np.int32)
        self.hands, self.steps = 1, readings

    @cached_property
    def weights(self) -> Array:
        weights = np.zeros(self.positions, self.pool.weights.dtype)
        np.add.at(weights, self._position, self.pool.weights)
        return weights

    @property
    def preference(self) -> Array:
        return np.zeros(1, np.intp)

    def expect(self, values: Array) -> Array:
        return self.expect_afresh(values)

    def best(self, values: Array) -> Array:
        return values.repeat(self.positions, axis=0)

    def spread(self, mass: Array) -> Array:
        spread: Array = self.weights.astype(mass.dtype, copy=False)[:, None] * mass
        return spread

    def transitions(self, hands: Array) -> Iterator[tuple[Array, Array, Array]]:
        yield np.arange(len(hands)), np.arange(self.positions)[None], self.weights

    def successors(self, hand: int) -> Array:
        return self._position.take(self.pool.successors(hand))

    def reading_of(self, throw: Shown) -> int:
        return int(self._position[self.pool.position(throw)])

    def roll(self, offsets: list[Array], draw: Draw) -> Array:
        return self._position.take(super().roll(offsets, draw))
