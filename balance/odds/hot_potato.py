"""`knockout relay`: the dice go round, and a seat whose throw meets the condition is out.

Each round is a relay among the seats still in, which its winner leaves.
"""

from fractions import Fraction
from functools import cached_property

import numpy as np

from balance.arrays import Array
from balance.errors import TaskError
from balance.odds.graph import CHIP_STATES, LOST
from balance.odds.match import Chance, Relay
from balance.text.language import say


class HotPotato(Relay):
    """Its tables are those of one round, which are the same however many seats are still in."""

    def _joint(self) -> Array:
        chain = self.infinite_horizon.chain
        if ((chain.to < 0) & (~chain.to // CHIP_STATES == LOST)).any():
            raise TaskError(
                say(
                    'the dice could go round for ever, as "{condition}" might never be met; use '
                    "a condition that some later throw can always meet",
                    condition=self.task.goal.source(self.task.goal.stages[0]),
                )
            )
        wins = np.array([Fraction(1)], object)  # by place, counted from the seat that throws first
        for size in range(2, self.seats + 1):
            relay = Relay(self.task, size, self.play)
            relay.infinite_horizon = self.infinite_horizon
            # Whoever comes after the seat that is out throws first in the next round.
            from_out = np.array([Fraction(), *wins], object)
            wins = np.array([np.roll(from_out, out) for out in range(size)]).T @ relay.chances
        chances = np.array([*wins, Fraction()], object)
        return np.array([chances, 0 * chances])

    @cached_property
    def mean_rolls(self) -> Chance:
        """The mean number of throws, of all seats and rounds together."""
        return (self.seats - 1) * self.infinite_horizon.rolls

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """Plays the rounds until one seat is left."""
        left = np.tile(np.arange(self.seats), (trials, 1))  # in the order of throwing
        for size in range(self.seats, 1, -1):
            _, _, throws = self.strategy.play(np.zeros(trials, np.intp), rng)
            left = np.take_along_axis(left, (throws[:, None] + np.arange(size - 1)) % size, axis=1)
        return left[:, 0]
