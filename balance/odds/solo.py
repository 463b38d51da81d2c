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
    chances: Array = expected(chain, chain.ends(count), exact)[start]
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
            one, seat = self.endless.chain, np.arange(seats)[:, None]
            ends = np.where(~one.to // CHIP_STATES == WON, ~seat, ~seats)
            to = np.where(one.to < 0, ends, one.to * seats + (seat + 1) % seats).ravel()
            source, weight = (one.source * seats + seat).ravel(), np.tile(one.weight, seats)
            chain = Chain.of(one.size * seats, source, to, weight, one.whole)
            exact = isinstance(self.mean_rolls, Fraction)
            chances = endings(chain, self.strategy.starts[0] * seats, seats + 1, exact)
        return np.array([chances, 0 * chances])

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        result, _, throws = self.strategy.play(np.zeros(trials, np.intp), rng)
        return np.where(result == WON, (throws - 1) % self.seats, NOBODY)
