"""How `smart` plays where chips win or cards have a penalty, and that `expert` stays out."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from balance.errors import BalanceError
from balance.games.zocken.card import solve_card
from balance.games.zocken.play.batches import trace
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.play.state import lay_out
from balance.games.zocken.rules import ZockenRules
from balance.project.load import load_deck
from tests.games.zocken.play.tables import card, played, same, starter, table

SMART = ("smart", "smart")


def task(chance, chips, penalty=0, copies=1, players=1):
    made = card(chance, chips, copies, players, id=f"{chance} for {chips} or {penalty}")
    return replace(made, penalty=penalty)


def first_pick(cards, seat=0, **rules):
    """With the whole deck in the market, and no chip actions."""
    setup = table(*cards, bots=SMART, market=len(cards), actions=(), **rules)
    return next(cards[e.card] for e in trace(setup, 1) if e.kind == "attempt" and e.seat == seat)


def read(tmp_path, text):
    (tmp_path / "deck.csv").write_text(text)
    return load_deck(tmp_path / "deck.csv").cards


SAFE, RISKY = task(1, 2), task("1/4", 7)


@pytest.mark.parametrize(
    ("start_chips", "rounds", "expected"),
    [((0, 4), 1, RISKY), ((1, 0), 1, SAFE), ((0, 4), 100, SAFE)],
)
def test_it_gambles_only_when_behind_near_the_end(start_chips, rounds, expected):
    assert (
        first_pick([SAFE, RISKY], win="rounds", rounds=rounds, start_chips=start_chips) == expected
    )


def test_it_gambles_when_a_rival_is_about_to_reach_the_target():
    assert first_pick([SAFE, RISKY], win="target", target=20, start_chips=(15, 19)) == RISKY
    assert first_pick([SAFE, RISKY], win="target", target=200, start_chips=(15, 19)) == SAFE


def test_it_gives_up_mean_gain_to_keep_a_lead():
    rich = task("1/2", 12, penalty=6)
    cards, game = [task(1, 1), rich], {"win": "rounds", "start_chips": (20, 6)}
    assert first_pick(cards, rounds=1, **game) != rich
    assert first_pick(cards, rounds=100, **game) == rich


def test_a_penalty_counts_only_as_far_as_there_are_chips_to_lose():
    cards = [task("1/2", 4), task("1/2", 6, penalty=5)]
    assert first_pick(cards, win="rounds", start_chips=10) == cards[0]
    assert first_pick(cards, win="rounds", start_chips=0) == cards[1]


def test_the_last_turn_is_played_as_well_as_it_can_be():
    """Against the best chance of each position, a shared win counting half."""
    cards = [task("9/10", 1), task("3/5", 3, 1), task("2/5", 5, 3), task("1/10", 9)]

    def chance(card, mine, theirs):
        won, missed = mine + card.chips, max(mine - card.penalty, 0)
        wins = [Fraction(int(np.sign(chips - theirs)) + 1, 2) for chips in (won, missed)]
        return card.given * wins[0] + (1 - card.given) * wins[1]

    for behind in range(-4, 10):
        rules = {"win": "rounds", "rounds": 1, "start_chips": (5 + behind, 5), "actions": ()}
        events = trace(table(*cards, bots=SMART, market=4, **rules), behind + 4)
        last = [each for each in events if each.kind == "attempt"][-1]
        chances = [chance(each, *last.chips[::-1]) for each in cards]
        assert chances[last.card] == max(chances)


@pytest.mark.parametrize(("price", "bought"), [(1, True), (4, False)])
def test_it_buys_a_turn_that_pays_for_itself_until_it_is_sure_to_win(price, bought):
    rules = {"win": "rounds", "rounds": 2, "start_chips": 9, "extra_turn_cost": price}
    events = trace(table(task(1, 3), bots=("smart", "simple"), market=1, **rules), 1)
    turns = sum(each.kind == "extra_turn" for each in events)
    assert bool(turns) == bought and turns < 10


@pytest.mark.parametrize(("chips", "bought"), [(20, True), (2, False)])
def test_it_buys_the_extra_roll_for_a_reward_that_is_worth_it(chips, bought, tmp_path):
    cards = read(tmp_path, f"id,goal,dice,chips\nSix,count(6) >= 1,1,{chips}\n")
    rules = {"win": "rounds", "rounds": 30, "start_chips": 9, "actions": ("extra_roll",)}
    events = trace(table(*cards, bots=SMART, market=1, **rules), 1)
    assert any(each.kind == "extra_roll" and each.round < 10 for each in events) == bought


@pytest.mark.parametrize(("rounds", "bought"), [(20, True), (1, False)])
def test_it_discards_a_hopeless_hand_while_there_is_time(rounds, bought):
    cards = task("1/100", 1, copies=4), task("9/10", 4, copies=20)
    setup = table(*cards, bots=SMART, hand=1, win="rounds", rounds=rounds, start_chips=3)
    assert played(setup, 30, compiled=False).bought[:, :, 1].any() == bought


def test_it_knows_how_widely_a_score_varies(tmp_path):
    cards = read(tmp_path, "id,goal,dice,chips\nDie,score sum,1,score\n")
    state = lay_out(table(*cards, win="rounds", market=1), 1)
    assert state.cards["spread"][0] ** 2 == pytest.approx(35 / 12)
    assert state.table["usual_gain"] == pytest.approx(3.5)
    assert state.table["usual_variance"] == pytest.approx(35 / 12)


def test_it_avoids_a_penalty_where_an_empty_hand_wins():
    cards = task("1/2", 2, penalty=3, copies=3), task("1/2", 2, copies=3)
    setup = table(*cards, bots=SMART, hand=3, start_chips=3, actions=())
    tries = [next(e for e in trace(setup, 1, game) if e.kind == "attempt") for game in range(8)]
    assert all(each.card == max(each.hands[0]) for each in tries)


def choices(seed, players):
    """Thirty cards of a like mean gain, from near certain to long shots, some with a penalty."""
    rng, cards = np.random.default_rng(seed), []
    for number in range(30):
        p, penalty = Fraction(int(rng.integers(10, 91)), 100), int(rng.integers(3))
        chips = max(1, round((2 * rng.uniform(0.7, 1.3) + penalty * (1 - p)) / p))
        cards.append(solve_card(replace(task(p, chips, penalty), id=str(number)), players))
    return tuple(cards)


@pytest.mark.parametrize("win", ["target", "rounds"])
@pytest.mark.parametrize("market", [0, 4])
@pytest.mark.parametrize("players", [2, 4])
def test_smart_beats_simple(win, market, players):
    rules = ZockenRules(win=win, target=20, market=market, actions=())
    wins = []
    for at in range(players):
        bots = tuple("smart" if seat == at else "simple" for seat in range(players))
        setup = Setup(choices(100, players), players, rules, bots)
        wins += list(played(setup, 6000 // players, seed=at).win[:, at])
    assert np.mean(wins) - 1.96 * np.std(wins) / len(wins) ** 0.5 > 1 / players + 0.02


@pytest.mark.parametrize("rules", [{"win": "target", "target": 12}, {"win": "rounds", "market": 3}])
def test_it_plays_the_same_games_compiled_and_uncompiled(rules):
    setup = Setup(starter(4), 4, ZockenRules(extra_turn_cost=2, **rules), ("smart",) * 4)
    one, other = played(setup, 15), played(setup, 15, compiled=False)
    assert same(one, other)


@pytest.mark.parametrize(
    ("rules", "penalty", "why"),
    [({"win": "rounds"}, 0, "a game won by chips"), ({}, 1, "cards with a penalty")],
)
def test_the_expert_is_refused_a_game_that_it_has_not_learned(rules, penalty, why):
    setup = table(task("1/2", 2, penalty, copies=9), bots=("expert", "smart"), **rules)
    with pytest.raises(BalanceError, match=f'not trained for {why}; use "smart"'):
        played(setup, 1)
