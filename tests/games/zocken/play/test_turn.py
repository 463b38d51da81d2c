"""One scripted game for each rule and action. Cards that always or never win fix the story."""

from dataclasses import replace

import pytest

from balance.bots import Attempt, Discard, ExtraTurn, ForceDraw, Swap
from balance.errors import BalanceError
from balance.games.zocken.play.actions import MOST_BOUGHT_TURNS
from balance.games.zocken.play.batches import trace
from balance.games.zocken.play.setup import Setup
from tests.games.zocken.play.tables import card, first, played, script, starter, table

SURE, HOPELESS = card(1), card(0)
LOST_DUEL = card(0, players=2)


def game(*cards, moves=(), seed=1, seen=None, players=2, **options):
    bots = (script(*moves, seen=seen), *["simple"] * (players - 1))
    return trace(table(*cards, players=players, bots=bots, **options), seed)


def only(events, kind):
    return [event for event in events if event.kind == kind]


def sizes(event):
    return tuple(map(len, event.hands))


def swap(view):
    return Swap(view.hand[0], 1)


@pytest.mark.parametrize(("players", "hand"), [(2, 6), (3, 6), (4, 5), (5, 4), (6, 4)])
def test_the_deal(players, hand):
    deal = only(trace(Setup(starter(players), players), 1), "deal")[-1]
    assert (sizes(deal), deal.chips) == ((hand,) * players, (1,) * players)
    assert (deal.bank, len(deal.draw_pile)) == (36 - players, 54 - players * hand)


def test_a_won_card_is_discarded_and_paid():
    won = only(game(SURE), "won")[0]
    assert (sizes(won), won.discards, won.chips, won.bank) == ((1, 2), (0,), (3, 1), 32)


def test_a_deck_that_cannot_finish_stops_at_the_limit():
    last = game(HOPELESS, round_limit=7)[-1]
    assert (last.kind, last.round, sizes(last), last.chips) == ("unfinished", 7, (2, 2), (1, 1))
    games = played(table(HOPELESS, round_limit=7), 3)
    assert games.unfinished.all() and games.stuck.all() and not games.win.any()
    assert (games.held == 7).all() and (games.attempts == 14).all()


def test_a_lost_duel_pays_the_chosen_opponent():
    events = game(LOST_DUEL, players=4, moves=[lambda v: Attempt(v.hand[0], 2)], round_limit=1)
    assert [event.other for event in only(events, "lost")] == [2, 2, 3, 0]
    assert (sizes(events[-1]), events[-1].chips) == ((2,) * 4, (3, 1, 5, 3))


def test_an_all_player_card_goes_clockwise_from_the_active_player():
    setup = table(card(0, players="all"), players=4, round_limit=1)
    (solved,) = setup.cards
    solved = replace(solved, odds=replace(solved.odds, _chances=(0, 0, 0, 1)))
    lost = only(trace(replace(setup, cards=(solved,)), 1), "lost")
    assert [event.other for event in lost] == [3, 0, 1, 2]


def test_the_round_is_played_out_and_equal_chips_share_the_win():
    games = played(table(SURE, players=3), 2)
    assert (games.win == 1 / 3).all() and games.tied.all() and games.tie_break.all()
    assert games.held[0].tolist() == [[1, 2]] * 3 and not games.stuck.any()


def test_most_chips_break_a_tie_and_a_bonus_is_not_from_the_bank():
    setup = table(SURE, seats={"bonus_chips": (0, 1)})
    games = played(setup, 1)
    assert games.win.tolist() == [[0, 1]] and games.tie_break[0] and not games.tied[0]
    assert trace(setup, 1)[1].bank == 34


def test_chips_do_not_count_for_a_player_with_cards():
    games = played(table(SURE, seats={"head_start": (0, 1), "bonus_chips": (9, 0)}), 1)
    assert (games.win.tolist(), games.turns.tolist()) == ([[0, 1]], [[1, 2]])
    assert games.rounds[0] == 1 and not games.tie_break[0]


@pytest.mark.parametrize(("limit", "paid"), [(True, [2, 1, 0, 0]), (False, [2] * 4)])
def test_a_short_bank(limit, paid):
    assert [event.amount for event in only(game(SURE, bank=5, bank_limit=limit), "won")] == paid
    assert [played(table(SURE, bank=bank), 1).bank_dry[0] for bank in (9, 10)] == [True, False]


@pytest.mark.parametrize(("returns", "bank"), [(True, 28), (False, 26)])
def test_discard(returns, bank):
    rules = {"start_chips": 5, "spent_chips_return": returns, "round_limit": 1}
    (drawn,) = only(game(HOPELESS, moves=[first, Discard()], **rules), "draw")
    assert (sizes(drawn), drawn.discards, len(drawn.draw_pile)) == ((2, 2), (0,), 7)
    assert (drawn.chips, drawn.bank) == ((3, 5), bank)


def offers(*cards, **options):
    seen = []
    game(*cards, seen=seen, **{"start_chips": 9, "round_limit": 2, **options})
    return [view.can_buy for view in seen]


def test_what_is_open_before_and_after_the_attempt():
    before, after = offers(HOPELESS)[:2]
    assert before == {"extra_roll", "swap", "force_draw"}
    assert after == {"discard", "swap", "force_draw", "extra_turn"}
    assert "discard" not in offers(SURE)[1]
    assert offers(SURE, hand=1)[1] == {"force_draw"}
    assert offers(HOPELESS, start_chips=3, swap_cost=4)[1] == {"discard"}
    assert offers(SURE, seats={"forbidden": (("swap", "extra_roll"), ())})[0] == {"force_draw"}


@pytest.mark.parametrize("switch", [True, False])
def test_the_switches_that_open_an_action(switch):
    assert ("discard" in offers(LOST_DUEL, discard_lost_card=switch)[1]) == switch
    assert (
        "swap" in offers(SURE, start_chips=1, force_draw_cost=0, spend_winnings=switch)[1]
    ) == switch
    assert ("force_draw" in offers(card(1, copies=4), reshuffle=switch)[1]) == switch
    out = {"seats": {"head_start": (0, 2)}}
    assert ("force_draw" in offers(SURE, last_round_draw=switch, **out)[0]) == switch
    assert ("swap" in offers(SURE, swap_empty_hand=switch, **out)[0]) == switch
    bought = offers(HOPELESS, moves=[first, ExtraTurn()], bought_turn_action=switch)
    assert bool(bought[2]) == switch


def test_nothing_is_drawn_from_two_empty_piles():
    assert offers(card(0, copies=4))[1] == {"swap", "extra_turn"}


def test_the_discards_are_shuffled():
    events = game(card(1, copies=4), moves=[first, ForceDraw(1)], start_chips=4)
    (shuffled,), (drawn,) = only(events, "reshuffle"), only(events, "draw")
    assert (shuffled.draw_pile, shuffled.discards, sizes(drawn)) == ((0,), (), (1, 3))


@pytest.mark.parametrize(("back", "share"), [(True, 1 / 3), (False, 0)])
def test_swap(back, share):
    deck = [card(0, copies=1, id=str(n)) for n in range(4)]
    setup = table(
        *deck,
        bots=(lambda v: swap(v) if "swap" in v.can_buy else first(v), "simple"),
        start_chips=3,
        swap_back=back,
        round_limit=1,
    )
    games = played(setup, 900)
    assert games.stuck[:, 0, 0].mean() == pytest.approx(share, abs=0.06 * back)
    assert (games.stuck[:, 0].sum(1) == games.stuck[:, 1].sum(1)).all()
    (taken,) = only(trace(setup, 1), "take")
    assert (sizes(taken), taken.chips) == ((2, 2), (0, 3)) and taken.card in taken.hands[0]


def test_a_card_handed_to_an_empty_hand():
    seats = {"head_start": (0, 1)}
    last = game(SURE, hand=1, moves=[swap], start_chips=3, swap_empty_hand=True, seats=seats)[-1]
    assert (last.kind, last.seat) == ("win", 1)
    assert last.chips == (0, 7)


def test_a_forced_draw_in_the_last_round_lets_play_go_on():
    setup = table(SURE, hand=1, start_chips=4, last_round_draw=True)
    twice = script(ForceDraw(0), first)
    events = trace(replace(setup, bots=("simple", twice)), 1)
    assert [(event.seat, event.round) for event in only(events, "win")] == [(1, 1)]
    rules = {"hand": 2, "start_chips": 4, "last_round_draw": True}
    events = game(SURE, moves=[ForceDraw(1)], seats={"head_start": (0, 2)}, **rules)
    assert only(events, "draw")[0].chips == (0, 8)
    bots = (script(first, ForceDraw(1)), script(first, ForceDraw(0)))
    assert trace(replace(setup, bots=bots), 1)[-1].round == 2


def test_an_extra_turn():
    events = game(SURE, moves=[first, ExtraTurn()], start_chips=3)
    assert [(turn.seat, turn.amount) for turn in only(events, "turn")] == [(0, 0), (0, 1), (1, 0)]
    assert (events[-1].seat, events[-1].round, events[-1].chips) == (0, 1, (2, 5))


def test_free_extra_turns_end():
    setup = table(HOPELESS, bots=("smart", "simple"), extra_turn_cost=0, round_limit=2)
    assert played(setup, 1).turns.tolist() == [[MOST_BOUGHT_TURNS + 2, 2]]


def test_the_extra_roll_is_the_action_only_if_it_is_bought():
    (odd,) = (each for each in starter(2) if each.card.id == "odd-one-out")  # 3/4 in two rolls
    seen = []

    def bot(view):
        seen.append(view)
        return None if view.result else Attempt(view.hand[0], extra_roll=True)

    setup = table(replace(odd.card, copies=9), bots=(bot, "simple"), start_chips=9, round_limit=1)
    games = played(setup, 2000)
    bought = games.bought[:, 0, 0]
    assert bought.mean() == pytest.approx(1 / 4, abs=0.04)
    assert (~games.stuck[:, :, 0]).mean(0) == pytest.approx([7 / 8, 3 / 4], abs=0.04)
    assert sum(view.result is not None for view in seen) == 2000 - bought.sum()


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ([None], "yet to roll"),
        (["roll"], "a move is"),
        ([first, lambda v: Attempt(v.hand[0])], "attempt is over"),
        ([Discard()], "a failed attempt"),
        ([ExtraTurn()], "attempt to be over"),
        ([swap, ForceDraw(1)], "no other action"),
        ([ForceDraw(0)], "an opponent is one of"),
        ([ForceDraw(2)], "seat 2 has no cards"),
        ([Attempt(0)], "not in its hand"),
    ],
)
def test_an_illegal_move_is_explained(moves, cause):
    rules = {"start_chips": 9, "last_round_draw": False, "seats": {"head_start": (0, 0, 2)}}
    with pytest.raises(BalanceError, match=f'bot "scripted" in seat 0 .*{cause}'):
        game(SURE, players=3, moves=moves, **rules)
