"""A card played alone, and a relay, which is one attempt with the dice passed round."""

from fractions import Fraction
from functools import cached_property
from typing import Self

import numpy as np

from balance.arrays import Array
from balance.odds.chain import Chain, expected
from balance.odds.course import CHIP_STATES, HELD, LOST, WON
from balance.odds.induction import induct
from balance.odds.match import NOBODY, Chance, Match, shares


def endings(chain: Chain, start: int, count: int, exact: bool) -> Array:
    """The chance of each of the chain's endings, which are -1, -2 and so on."""
    gains = np.array([[row.get(~end, Fraction()) for end in range(count)] for row in chain])
    chances: Array = expected(chain, gains, exact)[start]
    return chances


class Solo(Match):
    @cached_property
    def chances(self) -> tuple[Chance, ...]:
        if self.task.rolls is None or self.extra_roll:
            return super().chances
        solution = induct(self.player.moves, self.player.course, self.aim, choose=False)
        return (Fraction(solution.values[0], solution.whole),)

    def _joint(self) -> Array:
        if self.task.rolls is None:
            start, exact = self.strategy.starts[0], isinstance(self.mean_rolls, Fraction)
            ends = endings(self.endless.chain, start, 2 * CHIP_STATES, exact).reshape(2, -1)
        else:
            by_throw, _, whole = self.strategy.follow()
            ends = shares(by_throw.sum(axis=0), whole)
        return np.array([ends[:, HELD], ends[:, HELD + 1 :].sum(axis=1)])[:, [WON, LOST]]

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        result, _, _ = self.strategy.play(np.zeros(trials, np.intp), rng)
        winners: Array = result + NOBODY
        return winners


class Relay(Match):
    def with_extra_roll(self) -> Self:
        return self  # a relay has none

    @property
    def throws(self) -> float:
        return super().throws / (self.seats if self.task.rolls is None else 1)

    def _joint(self) -> Array:
        seats = self.seats
        if self.task.rolls is not None:
            by_throw, _, whole = self.strategy.follow()
            won = [by_throw[seat::seats, WON].sum() for seat in range(seats)]
            chances = shares(np.array([*won, by_throw[:, LOST].sum()], object), whole)
        else:

            def passed_on(to: int, seat: int) -> int:
                if to >= 0:
                    return to * seats + (seat + 1) % seats
                return ~seat if ~to // CHIP_STATES == WON else ~seats

            chain = [
                {passed_on(to, seat): chance for to, chance in row.items()}
                for row in self.endless.chain
                for seat in range(seats)
            ]
            exact = isinstance(self.mean_rolls, Fraction)
            chances = endings(chain, self.strategy.starts[0] * seats, seats + 1, exact)
        return np.array([chances, 0 * chances])

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        result, _, throws = self.strategy.play(np.zeros(trials, np.intp), rng)
        return np.where(result == WON, (throws - 1) % self.seats, NOBODY)
