"""The solver's tables of moves for a card without keeping rules or lines.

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
    """The moves of a card that keeps dice freely. Tables run over hands or positions first."""

    def __init__(self, pool: Pool, throw_class: Array) -> None:
        self.pool = pool
        self.outcomes = pool.dice.outcomes
        self.throw_class = throw_class  # of each position
        self.hands, self.positions, self.steps = pool.hand_count, len(throw_class), pool.steps

    @cached_property
    def weights(self) -> Array:
        """In how many ways a roll of all the dice gives each position."""
        return self.pool.weights

    @property
    def preference(self) -> Array:
        """The hands that leave a die to roll, in the order that settles ties, worst first."""
        return self.pool.preference

    def expect_afresh(self, values: Array) -> Array:
        """As `expect`, for the empty hand alone."""
        weights = self.weights.astype(values.dtype, copy=False)
        summed: Array = weights @ values.reshape(len(values), -1)
        return summed.reshape(1, *values.shape[1:])

    def expect(self, values: Array) -> Array:
        """[position] -> [hand]: the weighted sum over the ways the other dice can fall."""
        return self.pool.expect(values)

    def best(self, values: Array) -> Array:
        """[hand] -> [position]: the greatest value, never negative, of a hand kept from it."""
        values = values.copy()
        values[self.pool.full] = -1  # a roll throws at least one die
        return self.pool.best(values)

    def spread(self, mass: Array) -> Array:
        """[hand] -> [position]: where rolling the other dice takes this weight."""
        return self.pool.spread(mass)

    def transitions(self, hands: Array) -> Iterator[tuple[Array, Array, Array]]:
        """In batches: places in `hands`, [place, outcome] -> position, and the weights."""
        return self.pool.transitions(hands)

    def class_of(self, throw: Shown) -> int:
        """The class of a throw of real dice."""
        return int(self.throw_class[self.pool.position(throw)])

    @property
    def ways(self) -> Array:
        """For each hand, in how many ways the other dice can fall."""
        return self.pool.ways

    def successors(self, hand: int) -> Array:
        """The position for each of those ways, from one hand."""
        return self.pool.successors(hand)

    def offsets(self, hands: Array) -> list[Array]:
        """The hands in the form that `roll` takes."""
        return self.pool.offsets(hands)

    def roll(self, offsets: list[Array], draw: Draw) -> Array:
        """Rolls the dice that each hand leaves, and gives the positions."""
        return self.pool.roll(offsets, draw)


class NoKeeping(Moves):
    """The moves of a card without keeping, whose methods mean what those of `Moves` do.

    The only hand is the empty one, so throws of the same class are one position.
    """

    def __init__(self, pool: Pool, throw_class: Array, classes: int) -> None:
        super().__init__(pool, np.arange(classes))
        self._position = throw_class.astype(np.int32)
        self.hands, self.steps = 1, classes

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

    def class_of(self, throw: Shown) -> int:
        return int(self._position[self.pool.position(throw)])

    def roll(self, offsets: list[Array], draw: Draw) -> Array:
        return self._position.take(super().roll(offsets, draw))
