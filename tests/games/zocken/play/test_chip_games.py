from dataclasses import replace

import msgspec
import numpy as np
import pytest

from balance.bots import Attempt, Discard, ExtraTurn, Swap
from balance.dice.dice import parse_dice
from balance.errors import BalanceError
from balance.games.zocken.card import TaskCard
from balance.games.zocken.play.batches import trace
from balance.games.zocken.play.game import Zocken
from balance.games.zocken.play.setup import BOTS, Setup
from balance.games.zocken.rules import ZockenRules
from balance.goals.parse import parse_goal
from balance.odds.task import Task
from balance.sim.play import play
from balance.sim.standings import STAGES
from tests.games.zocken.play.tables import card, played, same, script, starter, table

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
@pytest.mark.parametrize("bot", [bot for bot in BOTS if bot != "expert"])
def test_every_bot_plays_the_same_games_compiled_and_uncompiled(bot, market):
    cards = tuple(replace(each, card=replace(each.card, penalty=1)) for each in starter(3))
    rules = ZockenRules(win="target", target=12, market=market, round_limit=30, start_chips=(2, 5))
    setup = Setup(cards, 3, rules, (bot,) * 3)
    batch = played(setup, 10)
    assert same(batch, played(setup, 10, compiled=False))
    assert batch.picked.sum() == batch.attempts.sum() and (batch.picked <= batch.offered).all()
    assert not batch.bank_dry.any() and not (market and batch.bought[:, :, 2:4].any())


def pick(view):
    return None if view.result else Attempt(view.playable[0])


def kinds(events, kind):
    return [event for event in events if event.kind == kind]


@pytest.mark.parametrize(
    "rules",
    [{}, {"round_limit": 8}, {"win": "rounds", "market": 3}, {"win": "target", "target": 6}],
)
def test_tension_is_what_the_standings_of_each_game_show(rules):
    setup = Setup(starter(3), 3, ZockenRules(hand_sizes=(3,), **rules), ("smart",) * 3)
    batch = played(setup, 15)
    for game, each in enumerate(play(Zocken(setup).lineup, 1, range(15))):
        standings = np.array(each.standings).reshape(len(each.standings), 3, -1)[:, :, 0]
        top, rounds = standings == standings.max(1, keepdims=True), len(standings)
        leaders = [row.argmax() for row in top if row.sum() == 1]
        assert (list(batch.win[game]), batch.rounds[game]) == (each.win, rounds)
        assert batch.lead_changes[game] == np.count_nonzero(np.diff(leaders))
        assert batch.margin[game] == np.diff(np.sort(standings[-1]))[-1]
        comeback = each.win @ ~top[rounds // 2 - 1] if rounds > 1 and any(each.win) else np.nan
        assert batch.comeback[game] == pytest.approx(comeback, nan_ok=True)
        seats = [0, *(top @ [1, 2, 4])]
        assert list(batch.ahead[game]) == [seats[rounds * (n + 1) // STAGES] for n in range(STAGES)]


def test_simple_picks_the_greatest_gain_and_the_first_of_equals():
    risky = replace(card("1/2", 5, copies=1), penalty=4)
    cards = card("9/10", 0, copies=2), risky, card("3/10", 2, copies=1), card("1/5", 3, copies=1)
    batch = played(table(*cards, win="rounds", rounds=5, market=5), 10)
    assert (batch.offered.tolist(), batch.picked.tolist()) == ([[100] * 4], [[0, 0, 100, 0]])


@pytest.mark.parametrize(("chips", "buys"), [(5, False), (7, True)])
def test_extra_roll_buys_only_what_pays(chips, buys):
    six = TaskCard("six", "", chips=chips, task=Task(parse_goal("sum == 6"), parse_dice("1"), 1))
    setup = table(six, bots=("extra-roll",) * 2, win="rounds", market=1)
    assert played(setup, 20).bought.any() == buys


def test_a_penalty_takes_what_there_is_before_a_later_action():
    never, seen = replace(card(0), penalty=3), []
    bots = (script(pick, seen=seen), pick)
    setup = table(never, bots=bots, start_chips=(4, 2), round_limit=2, spend_winnings=False)
    events = trace(setup, 1)
    assert [(e.seat, e.amount) for e in kinds(events, "penalty")] == [(0, 3), (1, 2), (0, 1)]
    assert (events[-1].chips, events[-1].bank) == ((0, 0), 36)
    assert [view.result for view in seen] == [None, None]  # too poor to be offered the discard


def test_a_card_that_another_wins_pays_them_costs_the_penalty_and_stays():
    duel = replace(card(0, chips=4, copies=1, players=2), penalty=1)
    events = trace(table(duel, win="rounds", rounds=1, market=1, bank=0), 1)
    assert [event.chips for event in kinds(events, "penalty")] == [(0, 5), (4, 4)]
    assert [event.seat for event in kinds(events, "win")] == [0, 1] and not kinds(events, "draw")


def test_a_bot_sees_the_market_and_discard_replaces_the_card_tried():
    seen, cards = [], [card(0, copies=1, id=id) for id in "abcd"]
    bots = (script(pick, Discard(), seen=seen), script(pick, None, seen=seen))
    trace(table(*cards, bots=bots, win="rounds", rounds=1, market=3, start_chips=9), 1)
    before, _, after, _ = seen
    assert (before.hand, before.hand_sizes, before.can_buy) == ((), (0, 0), {"extra_roll"})
    assert set(before.market) - set(after.market) == {before.market[0]} and len(after.market) == 3


@pytest.mark.parametrize("move", [ExtraTurn(), lambda view: Swap(view.market[0], 1)])
def test_a_bot_cannot_buy_what_the_game_lacks(move):
    rules = {"win": "rounds", "market": 2, "start_chips": 9, "actions": ("swap", "discard")}
    with pytest.raises(BalanceError, match="this game has no"):
        trace(table(card(0), bots=(script(pick, move), pick), **rules), 1)


def test_a_round_is_played_even_if_the_target_is_held_and_cards_never_run_out():
    assert played(table(card(0), win="target", target=1), 1).rounds.tolist() == [1]
    setup = table(card(1, copies=3), win="rounds", rounds=4, market=2, reshuffle=False)
    (game,) = play(Zocken(setup).lineup, 1, [0])
    assert game.standings == [(3, 3), (5, 5), (7, 7), (9, 9)]


def test_an_extra_card_leaves_the_rest_of_the_deal_alone():
    plain = Setup(starter(3), 3)
    more = replace(plain, rules=msgspec.structs.replace(plain.rules, extra_cards=(1, 0)))
    before, after = (kinds(trace(setup, 1), "deal")[-1].hands for setup in (plain, more))
    assert (after[0][:-1], *after[1:]) == before


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"market": 2}, "no hands to be rid of"),
        ({"win": "target", "market": 13}, "too small for a market of 13"),
        ({"win": "rounds", "rounds": 201}, "raise round_limit"),
        ({"win": "rounds", "rounds": 0}, "rounds must be"),
        ({"actions": ("steal",)}, 'unknown action "steal"'),
        ({"start_chips": ()}, "up to six by seat"),
        ({"start_chips": (1, -1)}, "start_chips must be from 0"),
        ({"start_chips": (1, 36)}, "the 37 that they start with"),
    ],
)
def test_games_that_cannot_be_played_are_refused(rules, cause):
    with pytest.raises(BalanceError, match=cause):
        table(card(1), **rules)
