"""The running sums of one run."""

import numpy as np

from balance.arrays import Floats
from balance.sampling import wilson
from balance.tallies import Mean
from balance.zocken.game.batch import Batch
from balance.zocken.game.setup import ACTIONS, Setup
from balance.zocken.study.effects import CardTally
from balance.zocken.study.luck import LuckTally
from balance.zocken.study.results import Outcome


def most_turns(setup: Setup) -> int:
    """The turns of a game that runs to the limit: the interval of a count from one game."""
    return setup.rules.round_limit * setup.players


def purchases(batch: Batch) -> Floats:
    """[action, game], by the whole table."""
    seats = batch.bought.shape[1]
    return np.asarray(sum(batch.bought[:, seat] for seat in range(seats)), dtype=np.float64).T


def events(batch: Batch) -> tuple[np.ndarray, ...]:
    return batch.unfinished, batch.tied, batch.tie_break, batch.bank_dry


class Tally:
    def __init__(self, setup: Setup) -> None:
        self.cards = CardTally([each.card for each in setup.cards], setup.hand_size)
        self.luck = LuckTally([each.odds.p for each in setup.cards], setup.players)
        self._setup = setup
        self._wins = np.zeros(setup.players)
        self._events = np.zeros(4)
        self._rounds = Mean(0, setup.rules.round_limit, step=1)
        self._attempts = Mean(0, step=1)
        self._purchases = [Mean(0, step=1) for _ in ACTIONS]

    def add(self, batch: Batch) -> None:
        self.cards.add(batch)
        self.luck.add(batch)
        self._wins += np.einsum("gs->s", batch.win, dtype=np.float64)
        self._events += [np.count_nonzero(each) for each in events(batch)]
        self._rounds.add(batch.rounds)
        self._attempts.add(batch.attempts)
        for mean, bought in zip(self._purchases, purchases(batch), strict=True):
            mean.add(bought)

    def outcome(self) -> Outcome:
        games = self.cards.games
        if games == 1:
            for count in (self._attempts, *self._purchases):
                count.most = most_turns(self._setup)
        unfinished, ties, tie_breaks, dry = (wilson(n, games) for n in self._events.tolist())
        return Outcome(
            games=games,
            seats=tuple(wilson(wins, games) for wins in self._wins.tolist()),
            rounds=self._rounds.estimate(),
            attempts=self._attempts.estimate(),
            unfinished=unfinished,
            ties=ties,
            tie_breaks=tie_breaks,
            bank_dry=dry,
            cards=self.cards.outcomes(),
            effect_spread=self.cards.spread(),
            luck=self.luck.luck(),
            purchases=tuple(mean.estimate() for mean in self._purchases),
        )
