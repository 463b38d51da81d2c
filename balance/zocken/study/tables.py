"""Wins by seat at each table size."""

import numpy as np

from balance.errors import BalanceError
from balance.sampling import wilson
from balance.tallies import Mean
from balance.zocken.game.play import play
from balance.zocken.game.setup import Setup
from balance.zocken.solved import Basis, solved_for
from balance.zocken.study.results import TableSize


def bot_names(setup: Setup) -> tuple[str, ...]:
    return tuple(
        bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)
        for bot in setup.bots
    )


def resized(setup: Setup, players: int, basis: Basis) -> Setup | None:
    """The game at another table, if it can be played there. New seats get the last seat's bot."""
    if any(each.card.one_table_size for each in setup.cards):
        return None
    if sum(each.card.copies for each in setup.cards) < players * setup.rules.hand_size(players):
        return None
    try:
        cards = tuple(solved_for(each, players, basis) for each in setup.cards)
        return Setup(
            cards, players, setup.rules, (setup.bots + setup.bots[-1:] * players)[:players]
        )
    except BalanceError:  # too few chips for that many, or a card that cannot be solved for them
        return None


def table_size(setup: Setup, games: int, seed: int) -> TableSize:
    wins, unfinished = np.zeros(setup.players), 0
    rounds = Mean(0, setup.rules.round_limit, step=1)
    for batch in play(setup, games, seed):
        wins += batch.win.sum(axis=0)
        unfinished += int(batch.unfinished.sum())
        rounds.add(batch.rounds)
    seats = tuple(wilson(won, games) for won in wins.tolist())
    return TableSize(
        setup.players, bot_names(setup), games, seats, rounds.estimate(), wilson(unfinished, games)
    )
