from collections import Counter
from dataclasses import replace
from itertools import product
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.bots import Attempt
from balance.errors import BalanceError
from balance.games.zocken.play.actions import (
    ACTIONS,
    ATTEMPT,
    FORCE_DRAW,
    PASS,
    can_buy,
    can_target,
)
from balance.games.zocken.play.batches import blank, trace, uncompiled
from balance.games.zocken.play.expert import expert_move
from balance.games.zocken.play.network import CARD
from balance.games.zocken.play.setup import BOTS, Setup
from balance.games.zocken.play.state import lay_out
from balance.games.zocken.play.turn import play_games
from balance.games.zocken.rules import OPEN_POINTS, ZockenRules
from tests.games.zocken.play.tables import card, played, same, script, starter, table


@st.composite
def setups(draw, bots):
    players = draw(st.sampled_from([2, 4, 6]))
    rules = {name: draw(st.booleans()) for name in OPEN_POINTS}
    rules |= {f"{action}_cost": draw(st.integers(0, 5)) for action in ACTIONS}
    cards = starter(players)[-draw(st.sampled_from([24, 54])) :]
    seated = tuple(draw(st.sampled_from(bots)) for _ in range(players))
    return Setup(cards, players, ZockenRules(bank=12, round_limit=20, **rules), seated)


@settings(max_examples=40)
@given(setups(["random", "smart", "expert"]), st.integers())
def test_chips_and_cards_are_conserved_at_every_step(setup, seed):
    gone, actions = 0, 0
    for event in trace(setup, seed):
        actions = 0 if event.kind == "turn" else actions + (event.kind in ACTIONS)
        if event.kind in ACTIONS and not setup.rules.spent_chips_return:
            gone += event.amount
        cards = Counter(sum(event.hands, event.draw_pile + event.discards))
        assert cards == Counter(range(len(setup.cards)))
        assert sum(event.chips) + event.bank + gone == 12
        assert min(event.chips) >= 0 and actions <= 1
        assert event.bank >= 0 or not setup.rules.bank_limit


@settings(max_examples=25)
@given(setups(BOTS), st.integers())
def test_compiled_and_uncompiled_games_are_identical(setup, seed):
    assert same(played(setup, 8, seed), played(setup, 8, seed, compiled=False))


def test_games_do_not_depend_on_threads_or_batches():
    setup = Setup(starter(4), 4, bots=BOTS[1:])
    whole = played(setup, 21_000, threads=1)
    assert same(whole, played(setup, 21_000, threads=3))
    assert (whole.held[9_990:10_020] == played(setup, 30, first_game=9_990).held).all()
    assert (whole.dealt[:30] == played(Setup(starter(4), 4), 30).dealt).all()
    assert (whole.dealt[:30] != played(setup, 30, seed=2).dealt).any()


def test_the_trace_is_of_the_game_that_is_played():
    setup = Setup(starter(4), 4, bots=BOTS[1:])
    events, games = trace(setup, 5), played(setup, 1, 5)
    assert events[3].hands == tuple(map(tuple, games.dealt[0]))
    assert sum(event.kind == "attempt" for event in events) == games.attempts[0]
    assert games.win[0, events[-1].seat] > 0


def test_a_tiny_deck_against_its_markov_chain():
    # Two cards each, won with chance 0.3. The state is the two hand sizes; 0 absorbs.
    p, states = 0.3, list(product(range(3), repeat=2))
    step = np.zeros((9, 9))
    for a, b, x, y in product((1, 2), (1, 2), (0, 1), (0, 1)):
        chance = p ** (x + y) * (1 - p) ** (2 - x - y)
        step[states.index((a, b)), states.index((a - x, b - y))] = chance
    visits = np.linalg.inv(np.eye(9) - step)[states.index((2, 2))]
    rounds = sum(visits[states.index(state)] for state in product((1, 2), repeat=2))
    games = played(table(card(p, chips=0), seats={"bonus_chips": (1, 0)}), 200_000)
    assert games.rounds.mean() == pytest.approx(rounds, abs=0.025)
    assert games.tie_break.mean() == pytest.approx(visits[0], abs=0.003)
    assert games.win[:, 0].mean() == pytest.approx(visits[:3].sum(), abs=0.005)


def test_the_deal_is_even_and_copies_count():
    dealt = played(table(card(1, copies=1), card(0.5, copies=7)), 40_000).dealt
    assert (dealt == 0).mean(0) == pytest.approx(np.full((2, 2), 1 / 8), abs=0.007)
    assert (dealt == 0).sum((1, 2)).max() == 1


def test_simple_is_what_a_user_would_write():
    def likeliest(view):
        return None if view.result else Attempt(max(view.hand, key=lambda card: card.p))

    setup = Setup(starter(4), 4)
    assert same(played(setup, 50), played(replace(setup, bots=(likeliest,) * 4), 50))


def hidden_cards_changed(events, setup):
    """The same box, with the cards that seat 0 cannot see in other places."""
    hidden = [row for row in range(len(setup.cards)) if row not in events[0].hands[0]]
    cards = list(setup.cards)
    for row, other in zip(hidden, reversed(hidden), strict=True):
        cards[row] = setup.cards[other]
    return replace(setup, cards=tuple(cards))


@pytest.mark.parametrize("bot", BOTS)
def test_built_in_bots_cannot_see_hidden_cards(bot):
    setup = Setup(starter(4), 4, ZockenRules(start_chips=6, round_limit=1), (bot,) * 4)
    for seed in range(8):
        events = trace(setup, seed)
        changed = trace(hidden_cards_changed(events, setup), seed)
        assert events[5] == changed[5]  # seat 0's first move


def test_a_view_holds_no_hidden_cards():
    seen, other = [], []
    setup = Setup(starter(4), 4, bots=(script(seen=seen), *["simple"] * 3))
    changed = hidden_cards_changed(trace(setup, 1), setup)
    trace(replace(changed, bots=(script(seen=other), *["simple"] * 3)), 1)
    assert replace(seen[0], deck=()) == replace(other[0], deck=())
    assert Counter(seen[0].deck) == Counter(other[0].deck)


def against_simple(bot):
    tables = [tuple(bot if seat == at else "simple" for seat in range(4)) for at in range(4)]
    wins = [played(Setup(starter(4), 4, bots=bots), 5000).win for bots in tables]
    return np.mean([win[:, at] for at, win in enumerate(wins)])


def test_smart_beats_simple_and_extra_roll():
    assert against_simple("smart") >= max(0.42, against_simple("extra-roll") + 0.04)


@pytest.mark.parametrize(
    ("players", "rules", "least"), [(4, {}, 0.27), (2, {}, 0.5), (6, {"extra_turn_cost": 3}, 1 / 6)]
)
def test_expert_beats_smart(players, rules, least):
    wins = []
    for at in range(players):
        seated = tuple("expert" if seat == at else "smart" for seat in range(players))
        setup = Setup(starter(players), players, ZockenRules(**rules), seated)
        wins.append(played(setup, 16_000 // players, seed=at).win[:, at])
    assert np.mean(wins) >= least


@settings(max_examples=20)
@given(setups(["expert", "random"]), st.integers())
def test_expert_moves_legally_and_blind_to_other_hands_and_the_piles(setup, seed):
    state = uncompiled(setup, lay_out(setup, seed))

    def checked(table, cards, terms, me):
        move, place, opponent = choice = expert_move(table, cards, terms, me)
        assert move == (PASS if table.result else ATTEMPT) or can_buy(table, move)
        assert opponent != me.seat and 0 <= opponent < table.players
        assert move >= ATTEMPT or can_target(table, move, opponent)
        assert move in (PASS, FORCE_DRAW) or 0 <= place < table.hand_sizes[me.seat]
        # Every card outside its hand, and every other player, is out of its reach.
        hand = me.hand[: table.hand_sizes[me.seat]]
        mine = {card: cards[card] for card in hand or me.hand[:1]}
        rows = dict(enumerate(terms[:CARD])) | {CARD + card: terms[CARD + card] for card in hand}
        assert expert_move(table, mine, rows, me) == choice
        return choice

    with patch("balance.games.zocken.play.bots.expert_move", checked):
        play_games(*state, 0, blank(setup, 2), np.zeros(1, bool))


def test_most_chips_and_rolls_follow_the_trace():
    setup = Setup(starter(4), 4, ZockenRules(spent_chips_return=False), ("smart",) * 4)
    games = played(setup, 5)
    for game in range(5):
        events = trace(setup, 1, game)
        assert games.most_chips[game] == max(sum(event.chips) for event in events)
        tried = [setup.cards[event.card] for event in events if event.kind == "attempt"]
        rolls = sum(each.card.task.rolls or each.odds.expected_rolls or 1 for each in tried)
        assert games.rolls[game] == pytest.approx(rolls + games.bought[game, :, 0].sum())


def test_smart_bots_finish_and_use_every_action():
    games = played(Setup(starter(4), 4, bots=("smart",) * 4), 5000)
    assert not games.unfinished.any() and games.bought.mean((0, 1)).min() > 0.02


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: table(card(1, chips=None)), 'none for "p1"'),
        (lambda: table(card(1, copies=3)), "need 4 cards, and it has 3"),
        (lambda: table(card(1, copies=2001)), "at most 2,000"),
        (lambda: table(card(1), bots=("smrt", "simple")), 'did you mean "smart"'),
        (lambda: table(card(1), bots=("smart",)), "1 given for 2 players"),
        (lambda: table(card(1), bank=1), "cannot give 2 players"),
        (lambda: table(card(1), swap_cost=-1), "swap_cost must be"),
        (lambda: table(card(1), hand=0), "hand_sizes must be"),
        (lambda: Setup(starter(4), 2), "not solved for 2"),
        (lambda: Setup(starter(4), 7), "2 to 6"),
    ],
)
def test_a_game_that_cannot_be_played(make, cause):
    with pytest.raises(BalanceError, match=cause):
        make()
