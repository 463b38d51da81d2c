"""Advice, examples and Roll it on cards where players meet, and on those that push their luck."""

import os
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from balance import api
from balance.errors import BalanceError, TaskError
from balance.explain.advice import advise
from balance.explain.captions import caption
from balance.explain.examples import examples
from balance.explain.rolling import play
from balance.explain.scores import score_of
from balance.explain.typed import AttemptSoFar
from balance.games.zocken.draft.rolling import rolling
from balance.odds.attempt.play import Attempt
from balance.odds.solve import solve_task
from balance.project.project import Project
from tests.odds.test_attempt import outcomes, shows, task, throws_of
from tests.oracle.play import brute_force, scores
from tests.oracle.table import table_card

CARDS = 2 * int(os.environ.get("ORACLE_EFFORT", "1"))  # of each form
WITH_CHOICES = ["words", "tie-breakers", "versus", "luck"]
PIG = "score total(sum) unless has(1)", "1", "unlimited", "no"
FARKLE = (
    "score 100 * count(1) + 50 * count(5) unless count(1, 5) of new == 0",
    "3",
    "unlimited",
    "lock, at least 1, only(1, 5)",
)


def generated(form):
    """Cards that the solver takes, each with its task."""
    for seed in range(CARDS):
        card = table_card(f"advice {form} {seed}", form)
        if card.players > 1 and not (card.versus or card.contest or form == "potato"):
            card = replace(card, players=2 if card.form == "relay" else 1)
        try:
            solve_task(made := task(card.goal, **card.fields), card.players)
        except TaskError:
            continue
        print(card)  # shown for a failure
        yield card, made


def ask(goal, dice, rolls, keep, *throws, **flags):
    card = {"goal": goal, "dice": dice, "rolls": rolls, "keep": keep}
    return api.advise(Project.of(None), None, **card, throws=throws, **flags)


def worth(choice):
    return choice.p if choice.mean is None else choice.mean


def after(made, seats, turn, choice):
    """The worth of a choice, as the mean of the best advice after each throw that it can give."""
    so_far = turn.attempt
    rules = Attempt(made, rival=so_far.rival)
    roll = choice.roll or (rules.keeping(turn.state, choice.keep) if turn.state else rules.opening)
    called = () if choice.call is None else (made.goal.calls.index(choice.call),)
    lines = (frozenset(line for line, _ in choice.placed),) * bool(so_far.throws)
    rest = so_far.calls + called, (*so_far.held, roll.keep), so_far.filled + lines, so_far.rival
    return sum(
        p * worth(advise(made, seats, attempt, extra_roll=False).choices[0])
        for throw, p in outcomes(made.dice, roll).items()
        for attempt in [AttemptSoFar((*so_far.throws, throw), *rest)]
    )


@pytest.mark.parametrize("form", WITH_CHOICES)
def test_advice_starts_from_the_brute_force_and_is_worth_what_follows(form):
    for card, made in generated(form):
        if made.form in ("relay", "knockout") or made.dice.explodes:
            continue
        seats, moves, rng = card.players, [], Random(0)
        turn = play(made, seats, 0, moves).turn
        if rival := turn.attempt.rival:
            kinds = zip(made.dice.kinds, rival, strict=True)
            faces = tuple(die[side] for (die, _), sides in kinds for side in sides)
            card = replace(card, versus=False, players=1, rival=faces)
        if card.scored:
            expected = scores(card).worth * (-1 if made.goal.least else 1)
        else:
            expected = brute_force(card).seats[0]
        assert worth(turn.advice.choices[0]) == pytest.approx(expected, abs=1e-8)
        while not turn.over and len(moves) < 4:
            onward = [at for at, c in enumerate(turn.advice.choices) if c.action == "roll"]
            choice = turn.advice.choices[at := rng.choice(onward)]
            assert worth(choice) == pytest.approx(after(made, seats, turn, choice), abs=1e-9)
            turn = play(made, seats, 0, moves := [*moves, at]).turn


@pytest.mark.parametrize("form", WITH_CHOICES)
def test_examples_are_legal_and_end_as_they_say(form):
    for card, made in generated(form):
        found, opening = examples(made, card.players), Attempt(made).opening
        assert found.wins or found.losses or not solve_task(made, card.players).p
        for example in (*found.wins, *found.losses):
            assert bool(example.against) == card.versus
            rival = next(throws_of(made, opening, example.against)) if card.versus else None
            rules, rolls = Attempt(made, card.players, rival=rival), {opening}
            for dice, call in zip(example.dice, example.calls or [None] * 999, strict=False):
                states = [rules.thrown(r, t, call) for r in rolls for t in throws_of(made, r, dice)]
                moves = [(state, move) for state in states for move in rules.moves(state)]
                rolls = {m.roll for state, m in moves if m.roll and shows(made, state, m, dice)}
            endings = set()
            for state in states:
                met = state.done or any(move.wins for move in rules.moves(state))
                ending = "bust" if state.bust else "met" if met else "missed"
                endings.add((ending, score_of(rules.judge, state)))
            assert (example.ending, example.score) in endings, example


@pytest.mark.parametrize(
    ("throws", "best", "stop", "roll"),
    [
        ("6 6 5 2", "roll", 19, Fraction(115, 6)),
        ("6 6 6 2", "stop", 20, 20),
        ("6 " * 150, "stop", 900, Fraction(5 * 904, 6)),
    ],
    ids=["19", "20", "900"],
)
def test_pig_holds_at_20(throws, best, stop, roll):
    found = ask(*PIG, *throws.split())
    assert (found.choices[0].action, found.score) == (best, stop)
    assert {c.action: Fraction(c.exact_mean) for c in found.choices} == {"stop": stop, "roll": roll}


def test_a_bust_that_is_taken_back_keeps_the_total():
    found = ask(*PIG, "6", "6", "6", "6", "1")
    assert (found.state, found.score) == ("finished", None)
    assert Fraction(found.extra_roll_choices[0].exact_mean) == Fraction(5 * 28, 6)


def test_new_dice_are_asked_for_only_where_they_matter():
    card = "sum >= 14 and count(6) of new >= 1", "3", "2", "yes"
    with pytest.raises(BalanceError, match="which dice were kept"):
        ask(*card, "1,2,6", "4,5,6")
    assert ask(*card, "1,2,6", "4,5,6*").state == "lost"
    assert ask(*card, "1,2,6", "4,5,6", locked="none").state == "won"
    assert ask(*card, "1,2,6", "4,6,6").state == "won"
    assert ask(*FARKLE, "1,2,3", "1,2,3").score is None
    assert {c.keep for c in ask(*FARKLE, "1,2,5").choices} == {(1,), (5,), (1, 5), (1, 2, 5)}


def test_a_symbol_sticks_on_every_face_that_shows_it():
    dice = "3d{sword, 2 sword, sword+skull, skull}"
    found = ask("count(sword) >= 5", dice, "3", "yes, stuck(skull)", "2 sword, sword+skull, sword")
    assert all("skull+sword" in choice.keep for choice in found.choices)
    assert found.choices[0].exact == "5/16"  # 1/4 at once, and 1/4 of that after a plain sword


def test_versus_is_advised_against_the_rivals_throw():
    card = "versus matches == 2", "2", "2", "yes"
    best = ask(*card, "3,4", who="2", rival="3,5").choices[0]
    assert (best.keep, best.exact) == ((3,), "1/6")
    with pytest.raises(BalanceError, match="--rival 1,2"):
        ask(*card, "3,4", who="2")
    with pytest.raises(BalanceError, match="versus"):
        ask(*PIG, "3", rival="3")


@pytest.mark.parametrize(
    ("beat", "wins"), [("1,10", 1), ("1 9", 0), ((0, 2), 1), ("1,99999", 1), ("2,99", 0)]
)
def test_the_score_to_beat_has_every_value(beat, wins):
    found = ask("most count(6), least sum", "2", "1", "no", "3,6", who="2", beat=beat)
    assert (found.score, found.tie_breakers, found.choices[0].p) == (1, (9,), wins)
    assert "with one 6 and a sum of 9" in str(found.advice)


@pytest.mark.parametrize("beat", ["1", "1,2,3", "1,x", ""])
def test_a_score_to_beat_that_does_not_fit_is_refused(beat):
    with pytest.raises(BalanceError, match="2 whole numbers"):
        ask("most count(6), least sum", "2", "1", "no", who="2", beat=beat)


def unique(sums):
    alone = [each for each, count in Counter(sums).items() if count == 1]
    return sums.index(max(alone)) if alone else None


def second(sums):
    return sorted(range(4), key=lambda seat: -sums[seat])[1]


def potato(sums):
    left, total = [0, 1, 2, 3], 0
    for each in sums:
        total, seat = total + each, left.pop(0)
        left, total = (left, 0) if total > 7 else ([*left, seat], total)
    (winner,) = left
    return winner


@pytest.mark.parametrize(
    ("goal", "rolls", "winner"),
    [
        ("most unique sum", "1", unique),
        ("second most sum", "1", second),
        ("knockout relay total(sum) > 7", "unlimited", potato),
    ],
)
def test_the_winner_is_that_of_the_dice_on_the_table(goal, rolls, winner):
    made = task(goal, "1d4", rolls, "no")
    for seed in range(20):
        played = play(made, 4, seed, [0])
        assert played.winner == winner([throw.dice[0].face for throw in played.throws])
        assert len(rolling(made, 4, played).earlier) == len(played.throws)
    found = examples(made, 4)
    (won,), (lost,) = found.winning, found.losing
    assert winner(list(map(sum, won))) == 0 != winner(list(map(sum, lost)))
    assert caption(made, found.wins[0], won=True).endswith("(the first player wins)")
    with pytest.raises(BalanceError, match="nothing to choose"):
        ask(goal, "1d4", rolls, "no", who="all")


def test_roll_it_shows_the_rivals_throw_first_and_plays_against_it():
    made = task("versus sum > sum of rival", "1", "1", "no")
    for seed in range(12):
        (before,) = rolling(made, 2, play(made, 2, seed, [])).earlier
        table = rolling(made, 2, play(made, 2, seed, [0]))
        rival, own = table.earlier
        assert rival == before and table.won == (own.dice[0].face > rival.dice[0].face)


@pytest.mark.parametrize("typed", ["odd", "Ungerade", "1"])
def test_advice_takes_and_gives_calls_in_words(typed):
    goal = "call each x in (0, 1): every sum % 2 == x"
    found = ask(goal, "1", "2", "no", "3", calls=[typed])
    assert found.state == "playing"
    assert {(str(each.move), each.call) for each in found.choices} == {
        ("call even and roll", 0),
        ("call odd and roll", 1),
    }
