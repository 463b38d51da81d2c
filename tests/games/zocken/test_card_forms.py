"""Colours, keeping rules, scores and knock-outs, from a deck's cells to games and tuning."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from balance import load_deck, tune
from balance.errors import BalanceError
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.assumptions import task_assumptions
from balance.games.zocken.card import USUAL
from balance.games.zocken.card_text import contradictions
from balance.games.zocken.deck.values import is_dice
from balance.games.zocken.play.actions import Attempt
from balance.games.zocken.play.batches import play, trace
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.rewards.judge import judge_rewards
from balance.games.zocken.rewards.ranking import Entry, rank_cards
from balance.games.zocken.rewards.remedies import remedied
from balance.games.zocken.rules import RewardSettings, ZockenRules
from balance.games.zocken.tune.nearby import nearby
from balance.games.zocken.tune.repair import conflicts, repair
from balance.run import plan

SETTINGS = RewardSettings()
FIXED = ("easy;1;1;1;1;no;sum >= 3;8", "even;1;2;1;1;no;sum >= 4;8", "six;1;4;1;1;no;has(6);8")
BET = "bet;1;score;1;1;no;score sum - 3 if sum >= 5;8"  # 2 or 3 chips, one time in three


@pytest.fixture
def deck(tmp_path):
    def deck(*rows):
        path = tmp_path / "deck.csv"
        header = "id;players;chips;dice;rolls;keep;goal;copies;text"
        path.write_text("\n".join([header, *rows]), encoding="utf-8")
        return load_deck(path)

    return deck


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a;1;score;1;1;no;has(6);1", "chips.*only a card with a goal like"),
        ("a;1;3;1;1;no;score sum;1", "chips.*not a fixed reward"),
        ("a;1;score;1;1;no;score least sum;1", "chips.*low score"),
        ("a;1;score;1;1;no;score sum - 3;1", "chips.*can score -2"),
        ("a;2;score;1;1;no;score sum;1", "players.*one player"),
        ("a;1;2;1;1;no;knockout most sum;1", "players.*several players"),
    ],
)
def test_cells_that_do_not_go_together_are_refused(deck, row, cause):
    with pytest.raises(BalanceError, match=cause):
        deck(row).solve(4)


def test_a_word_after_a_number_is_not_guessed_to_be_a_colour(deck):
    assert [*map(is_dice, ("3 rolls", "2d6 red", "1 red + 1 blue", "5"))] == [False, *[True] * 3]
    assert len(deck(*FIXED, "idea;;;5 maybe;;;;").cards) == len(FIXED)


def test_a_score_card_is_ranked_by_its_mean_reward_when_won(deck):
    def last(row):
        return judge_rewards(deck(*FIXED, row).cards, 4, SETTINGS).cards[-1]

    fair = last(BET)
    assert (fair.price.verdict, fair.price.suggested, fair.price.range) == ("ok", None, (2, 4))
    assert (fair.solved.reward, fair.expected_chips) == (2.5, pytest.approx(5 / 6))
    rich = last("bet;1;score;1;1;no;score sum if sum >= 2;1")
    assert (rich.price.verdict, rich.price.suggested, rich.move) == ("overpaid", None, 3)
    blank = last("bet;1;;1;1;no;score least sum;1")
    assert (blank.price.verdict, blank.price.suggested) == ("unpriced", None)


@given(st.lists(st.tuples(st.integers(1, 20), st.integers(3, 15), st.booleans()), max_size=9))
def test_following_the_verdicts_leaves_no_conflict(cards):
    entries = [
        Entry(str(at), "solo", Fraction(p, 20), thirds / 3 if score else thirds // 3, score=score)
        for at, (p, thirds, score) in enumerate(cards)
    ]
    prices = rank_cards(entries, SETTINGS)
    assert any(price.flagged for price in prices) == bool(conflicts(entries, SETTINGS))
    mended = [
        entry if entry.score else replace(entry, chips=price.suggested)
        for entry, price in zip(entries, prices, strict=True)
        if not (entry.score and price.flagged)
    ]
    assert not conflicts(mended, SETTINGS)
    scores = {entry.id for entry in entries if entry.score}
    assert not scores & {other.id for price in prices for other in price.instead}
    found = repair(entries, SETTINGS)
    assert not scores & found.chips.keys()
    tuned = [replace(entry, chips=found.chips.get(entry.id, entry.chips)) for entry in entries]
    assert all({*pair} & {*found.misfits} for pair in conflicts(tuned, SETTINGS))


@pytest.mark.parametrize(("bot", "won"), [("simple", 1 / 2), ("extra-roll", 3 / 4)])
def test_games_draw_the_reward_from_the_scores(deck, bot, won):
    cards = deck("bet;1;score;1;1;no;score max(1, sum - 4) if sum >= 4;24").solve(4)
    setup = Setup(cards, 4, ZockenRules(bank_limit=False, start_chips=20), (bot,) * 4)
    events = [event for game in range(60) for event in trace(setup, 1, game)]
    paid = Counter(event.amount for event in events if event.kind == "won")
    attempts = sum(event.kind == "attempt" for event in events)
    shares = {chips: count / attempts for chips, count in paid.items()}
    assert shares == pytest.approx({1: won * 2 / 3, 2: won / 3}, abs=0.05)
    compiled, plain = (next(play(setup, 50, 1, compiled=how)) for how in (True, False))
    assert np.array_equal(compiled.win, plain.win)


@pytest.mark.parametrize(
    ("extra_roll", "chips", "won"), [(False, 5, 5 / 6), (True, 12, 5 / 9)], ids=["safe", "bold"]
)
def test_a_score_card_pays_what_was_played_for(deck, extra_roll, chips, won):
    def bot(view):
        return None if view.result else Attempt(view.hand[0], extra_roll=extra_roll)

    cards = deck("bet;1;score;1;1;no;call x in (1, 2): score 7 * x - 2 if sum > 3 * x - 2;24")
    setup = Setup(cards.solve(2), 2, ZockenRules(bank_limit=False, start_chips=15), (bot, bot))
    events = [event for game in range(30) for event in trace(setup, 1, game)]
    paid = [event.amount for event in events if event.kind == "won"]
    attempts = sum(event.kind == "attempt" for event in events)
    assert set(paid) == {chips}
    assert len(paid) / attempts == pytest.approx(won, abs=0.07)


def test_a_bot_sees_the_mean_reward_when_won(deck):
    seen = {}

    def bot(view):
        seen.update((card.id, card.chips) for card in view.deck)
        return None if view.result else Attempt(view.hand[0])

    trace(Setup(deck(*FIXED, BET).solve(2), 2, bots=(bot, bot)), 1)
    assert seen == {"easy": 1, "even": 2, "six": 4, "bet": 2.5}


def test_a_score_card_with_blank_chips_cannot_be_played(deck):
    with pytest.raises(BalanceError, match="only gets its figures"):
        Setup(deck(*FIXED, BET.replace("score;", ";")).solve(4), 4)


@pytest.mark.parametrize(
    "row", ["a;all;2;1;1;no;knockout most sum;24", "a;1;2;3;3;yes, opponent;kind >= 2;24"]
)
def test_no_extra_roll_is_bought_for_a_card_without_one(deck, row):
    setup = Setup(deck(row).solve(4), 4, bots=("extra-roll",) * 4)
    (batch,) = play(setup, 20, 1, compiled=False)
    assert (batch.bought.sum(), batch.win.sum()) == (0, pytest.approx(20))


def test_tuning_leaves_score_cards_rules_and_colours_as_they_are(deck, tmp_path):
    ruled = "ruled;1;;3 red;2;yes, reroll 2;kind of red >= 3;1"
    blank = "blank;1;;1;1;no;score least sum;1"
    old = deck(*FIXED[::2], "even;1;3;1;1;no;sum >= 4;8", BET, ruled, blank)
    tune(old, tmp_path / "new.csv", games=0)
    new = load_deck(tmp_path / "new.csv")
    assert [card.task for card in new.cards] == [card.task for card in old.cards]
    assert [card.chips_cell for card in new.cards][:4] == [1, 4, 2, "score"]
    assert [card.chips_cell is None for card in new.cards][4:] == [False, True]


def test_variants_keep_their_colour_and_a_rule_that_binds(deck):
    ruled, bet = deck("a;1;2;4 red;2;yes, reroll 2;count(6) of red >= 2;1", BET).solve(4)
    tasks = [each.solved.card.task for each in nearby(ruled, {"dice", "rolls"}, 4, USUAL)]
    assert {(task.dice.palette, task.keep_text) for task in tasks} == {(("red",), "yes, reroll 2")}
    assert (min(task.dice.count for task in tasks), min(task.rolls for task in tasks)) == (3, 2)
    assert nearby(bet, {"dice", "rolls"}, 4, USUAL) == []


@pytest.mark.parametrize(
    ("task", "right", "wrong"),
    [
        ("2 red + 2 white;1;no;sum of red > sum of white", "Roll 4d6.", "Roll 5d6."),
        ("3d6!;1;no;count(4..6) >= 4", "Roll three dice. Get four dice of 4+.", "Roll two dice."),
        ("4;4;yes, reroll 2 in all;kind >= 3", "You have two rerolls.", "You have two rolls."),
        ("3;3;no, stuck(6);has(6, 6)", "You may set dice aside if they show 6.", "Roll 4 dice."),
        ("5;unlimited;no, lose 1;kind >= 3", "Roll up to five times.", "Roll six dice."),
        ("5;3;no;fill has(6), has(5)", "Roll five dice. You may set dice aside.", "Roll twice."),
    ],
)
def test_the_text_check_allows_for_rules_and_colours(deck, task, right, wrong):
    cards = deck(f"a;1;2;{task};1;{right}", f"b;1;2;{task};1;{wrong}").cards
    assert [len(contradictions(card)) for card in cards] == [0, 1]


@pytest.mark.parametrize(
    ("row", "shares"),
    [
        # Only a higher die wins for the active player; all else goes to the opponent.
        ("2;3;1;1;no;versus sum > sum of rival", [15 / 36, 21 / 36, 0]),
        # The one seat that differs from the two others wins; if all agree, nobody does.
        ("all;3;1;1;no;most unique count(even)", [1 / 4] * 3),
        # Seat 0 is second on 121 and 112, and seat 2 on 212 and 122.
        ("all;3;1d2;1;no;second most sum", [1 / 4, 1 / 2, 1 / 4]),
        # The first out is seat 0, 1 or 2 as 4 : 2 : 1, and the next to throw then wins 1 in 3.
        ("all;3;1d2;unlimited;no;knockout relay has(1)", [5 / 21, 6 / 21, 10 / 21]),
    ],
)
def test_games_pay_the_seat_that_wins(deck, row, shares):
    setup = Setup(deck(f"card;{row};24").solve(3), 3, ZockenRules(bank_limit=False))
    paid, attempts = [0, 0, 0], 0
    for game in range(25):
        for before, event in pairwise(trace(setup, 1, game)):
            if before.kind != "attempt":
                continue
            attempts += 1
            for steps in range(3):
                seat = (event.seat + steps) % 3
                paid[steps] += event.chips[seat] - before.chips[seat]
            held = len(before.hands[event.seat]) - len(event.hands[event.seat])
            assert held == (event.kind == "won")
    assert [chips / 3 / attempts for chips in paid] == pytest.approx(shares, abs=0.06)


def test_games_pay_a_score_with_unlimited_rolls(deck):
    cards = deck("pig;1;score;1;unlimited;no;score total(sum) unless has(1);24").solve(2)
    setup = Setup(cards, 2, ZockenRules(bank_limit=False))
    events = [event for game in range(30) for event in trace(setup, 1, game)]
    paid = [event.amount for event in events if event.kind == "won"]
    assert set(paid) == set(range(20, 26))  # best play holds at 20
    attempts = sum(event.kind == "attempt" for event in events)
    assert sum(paid) / attempts == pytest.approx(8.14, abs=1.2)


@pytest.mark.parametrize(
    ("row", "dice"),
    [
        ("2;3;2;2;yes;versus matches == 2", {2}),
        ("all;3;2;1;no;second most sum", set()),
        ("all;3;2;unlimited;no;knockout relay sum == 7", set()),
    ],
)
def test_tuning_keeps_the_dice_that_a_meeting_is_about(deck, row, dice):
    (solved,) = deck(f"card;{row};1").solve(4)
    variants = nearby(solved, ("dice", "rolls"), 4, USUAL)
    assert {each.solved.card.task.dice.count for each in variants} == dice


def test_only_a_race_is_called_one(deck):
    rows = "a;2;3;1;1;no;versus matches == 1;1", "b;all;3;1;1;no;most unique sum;1"
    said = " ".join(task_assumptions(TaskAnalysis(deck(*rows), plan(4))))
    assert "rival's throw" in said
    assert "In a race" not in said


def test_a_remedy_says_why_it_changes_more_than_the_slip(deck):
    farkle = "1;;3;unlimited;lock, at least 1, only(1);score count(1) unless not has(1)"
    tasks = TaskAnalysis(deck(f"slip;{farkle};1", f"right;{farkle} of new;1"), plan(4))
    (trap,) = tasks.doubts["slip"]
    remedy = str(remedied(tasks, replace(trap, card="slip"), "goal").remedy)
    assert "Otherwise it would be the same task as right." in remedy
