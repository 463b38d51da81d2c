from dataclasses import replace

import numpy as np
import pytest

from balance.games.zocken.play.setup import BOTS, Setup
from balance.games.zocken.rules import ZockenRules
from tests.games.zocken.play.tables import card, played, same, starter, table

# Exact figures: the game, then each seat's wins, rounds, comeback, lead changes and margin.
KNOWN = [
    (("1/2", 1, 0, 0, "rounds", 10), (0.5, 0.5, 10, 0.142094, 0.381474, 1.761971)),
    (
        ("1/2", 1, 0, (0, 1), "target", 5),
        (0.308413, 0.691587, 7.174516, 0.128262, 0.289285, 1.825484),
    ),
    (
        ("1/2", 2, 1, (1, 1, 2), "target", 8),
        (0.289959, 0.289959, 0.420081, 6.612124, 0.335840, 1.114047, 3.522600),
    ),
    (
        ("1/4", 3, 0, (0, 0, 0, 3), "rounds", 7),
        (0.171189, 0.171189, 0.171189, 0.486433, 7, 0.220176, 0.281377, 3.012301),
    ),
]


@pytest.mark.parametrize("market", [0, 3])
@pytest.mark.parametrize(("game", "exact"), KNOWN)
def test_games_of_identical_cards_agree_with_exact_figures(game, exact, market):
    chance, chips, penalty, start, win, size = game
    rules = {"win": win, win: size, "start_chips": start, "market": market, "actions": ()}
    only = replace(card(chance, chips), penalty=penalty)
    batch = played(table(only, players=len(exact) - 4, **rules), 100_000)
    figures = (*batch.win.T, batch.rounds, batch.comeback, batch.lead_changes, batch.margin)
    for found, truth in zip(figures, exact, strict=True):
        assert abs(np.nanmean(found) - truth) <= 4 * np.nanstd(found) / len(found) ** 0.5


@pytest.mark.parametrize("market", [0, 4])
@pytest.mark.parametrize("bot", BOTS)
def test_every_bot_plays_the_same_games_compiled_and_uncompiled(bot, market):
    cards = tuple(replace(each, card=replace(each.card, penalty=1)) for each in starter(3))
    rules = ZockenRules(win="target", target=12, market=market, round_limit=30, start_chips=(2, 5))
    setup = Setup(cards, 3, rules, (bot,) * 3)
    batch = played(setup, 10)
    assert same(batch, played(setup, 10, compiled=False))
    assert batch.picked.sum() == batch.attempts.sum() and (batch.picked <= batch.offered).all()
    assert not batch.bank_dry.any() and not (market and batch.bought[:, :, 2:4].any())
