"""Small decks, and made-up batches whose truth is known."""

from fractions import Fraction

import numpy as np

from balance.games.zocken.card import TaskCard, solve_card
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.play.state import Batch
from balance.games.zocken.rules import ZockenRules
from balance.sim.standings import STAGES


def table(odds, copies, players=2, hand=1, chips=1, bots=(), **rules):
    cards = tuple(
        solve_card(TaskCard(f"c{i}", f"c{i}", chips=chips, copies=n, given=Fraction(p)), players)
        for i, (p, n) in enumerate(zip(odds, copies, strict=True))
    )
    return Setup(cards, players, ZockenRules(hand_sizes=(hand,), **rules), bots)


def made_up(setup, worth, games, rng, edge=0.0):
    """Seat 0 of two wins with chance 1/2 + edge + its cards' worth - the other's."""
    deck = np.repeat(np.arange(len(worth)), [each.card.copies for each in setup.cards])
    shuffled = rng.permuted(np.tile(deck, (games, 1)), axis=1)
    dealt = shuffled[:, : 2 * setup.hand_size].reshape(games, 2, -1)
    hands = np.asarray(worth)[dealt].sum(axis=2)
    first = rng.random(games) < 0.5 + edge + hands[:, 0] - hands[:, 1]
    never, ones = np.zeros(games, bool), np.ones(games, int)
    return Batch(
        win=np.column_stack([first, ~first]).astype(float),
        rounds=ones,
        attempts=ones,
        unfinished=never,
        tied=never,
        tie_break=never,
        bank_dry=never,
        dealt=dealt,
        held=dealt + 1,
        stuck=dealt == 0,
        bought=np.zeros((games, 2, 5), int),
        turns=np.ones((games, 2), int),
        most_chips=ones,
        rolls=ones,
        comeback=np.full(games, np.nan),
        lead_changes=0 * ones,
        margin=ones,
        ahead=np.zeros((games, STAGES), np.uint8),
        offered=np.zeros((0, len(worth)), int),
        picked=np.zeros((0, len(worth)), int),
    )


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high
