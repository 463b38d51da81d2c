"""The solver and its sampler against brute force, on generated cards that combine the forms."""

import os
from dataclasses import replace
from fractions import Fraction

import pytest

from balance import solve
from balance.errors import TaskError
from balance.sim.statistics import FALSE_ALARM_RATE, binomial_test
from tests.odds.test_oracle import tables
from tests.oracle import terms as t
from tests.oracle.combined import FORMS, combined
from tests.oracle.endless import NeverMet
from tests.oracle.play import brute_force, casual, mean_rolls, scores
from tests.oracle.rules import NO_CHOICES, Card, Rules, d
from tests.oracle.table import TABLE_FORMS, table_card

CARDS = 18 * int(os.environ.get("ORACLE_EFFORT", "1"))  # of each form
TRIALS = 2000
ALARM = FALSE_ALARM_RATE / 10_000  # shared among all the figures sampled here


def close(figure):
    return pytest.approx(float(figure), abs=1e-8)


def check_best_play(card, odds):
    want = brute_force(card)
    if card.exploding or card.rolls is None or odds.method == "numeric":
        assert list(odds.seats) == [close(p) for p in want.seats], "seats"
        extra, want_extra = odds.p_extra_roll, close(want.extra_roll)
    else:
        assert odds.exact_seats == want.seats, "seats"
        extra, want_extra = odds.exact_extra_roll, want.extra_roll
    if card.rules.opponent or card.opponent_calls or card.form in NO_CHOICES[1:]:
        assert extra is None or extra == want_extra, "no extra roll"
    else:
        assert extra == want_extra, "extra roll"
    if card.unlimited and odds.p and not card.contest:
        assert odds.expected_rolls == close(mean_rolls(card)), "rolls"


def mean_of(ends):
    return sum(score * p for score, p in ends.scores.items())


def check_scores(card, odds):
    want, found = scores(card), dict(odds.scores)
    if card.rolls is None:  # either may leave out a tail
        assert odds.mean == close(mean_of(want)), "mean"
        zeros = dict.fromkeys([*found, *want.scores], 0)
        found, want = zeros | found, want._replace(scores=zeros | want.scores)
    else:
        assert Fraction(odds.exact_mean) == mean_of(want), "mean"
    assert found == {score: close(p) for score, p in want.scores.items()}, "scores"
    assert odds.mean_extra_roll == close(mean_of(scores(card, chip=True))), "mean, extra roll"


def check_samples(card, odds):
    def likely(share, chance):
        return binomial_test(round(share * TRIALS), TRIALS, min(float(chance), 1)) > ALARM

    sample = odds.sample(TRIALS, seed=1)
    for seat, chance in zip(sample.seats, odds.seats, strict=True):
        assert likely(seat.value, chance), "sampled seats"
    if odds.p_extra_roll is not None:
        helped = odds.sample(TRIALS, seed=1, extra_roll=True)
        assert likely(helped.p, odds.p_extra_roll), "sampled extra roll"
    if card.scored:
        margin = 6 * odds.spread / TRIALS**0.5 + 0.01
        assert sample.mean.value == pytest.approx(odds.mean, abs=margin), "sampled mean"


def check_casual_play(card):
    opposed = card.rules.opponent or card.opponent_calls
    alone = card.players == 1 or card.versus
    if not alone or opposed or card.exploding or (card.rolls is None and not card.scored):
        return
    odds = solve(card.goal, **card.fields, play="casual").under(card.take_back)
    if card.rolls is None:
        assert odds.mean == close(mean_of(scores(card, casual=True))), "casual mean"
        helped = mean_of(scores(card, chip=True, casual=True))
        assert odds.mean_extra_roll == close(helped), "casual mean, extra roll"
    elif card.scored:
        assert Fraction(odds.exact_mean) == mean_of(scores(card, casual=True)), "casual mean"
        helped = mean_of(scores(card, chip=True, casual=True))
        assert odds.exact_mean_extra_roll == helped, "casual mean, extra roll"
    else:
        assert odds.exact == casual(card), "casual odds"
        assert odds.exact_extra_roll == casual(card, chip=True), "casual odds, extra roll"


def is_never_met(card):
    try:
        return card.form == "knockout relay" and not brute_force(card)
    except NeverMet:
        return True


def check(card):
    if is_never_met(card):
        with pytest.raises(TaskError):
            solve(card.goal, **card.fields)
        return
    odds = solve(card.goal, **card.fields).under(card.take_back)
    if card.scored:
        check_scores(card, odds)
    check_best_play(card, odds)
    check_samples(card, odds)
    check_casual_play(card)


@pytest.mark.parametrize("form", FORMS)
def test_combined_forms_match_brute_force(form):
    for seed in range(CARDS):
        card = combined(f"{form} {seed}", [form])
        print(card)  # shown for a failure
        with tables(merged=seed % 2):
            check(card)


@pytest.mark.parametrize("form", TABLE_FORMS)
def test_cards_where_players_meet_match_brute_force(form):
    for seed in range(CARDS // 2 if form in ("versus", "luck") else CARDS):  # these take longest
        card = replace(table_card(f"{form} {seed}", form), take_back=seed % 5 > 0)
        print(card)  # shown for a failure
        with tables(merged=seed % 2):
            check(card)


def test_a_score_that_only_a_take_back_reaches_has_its_own_rank():
    value = t.calculate(t.calculate(t.of(t.DISTINCT, "new"), "*", 10), "+", t.KIND)
    rules = Rules(reroll=1, only=(1, 2))
    check(Card((d(3),) * 3, 2, "yes", (), "finally", "most", value, players=2, rules=rules))


@pytest.mark.parametrize("form", FORMS)
def test_an_extra_roll_that_takes_nothing_back_matches_brute_force(form):
    for seed in range(CARDS // 5):
        card = replace(combined(f"stands {form} {seed}", [form]), take_back=False)
        print(card)  # shown for a failure
        with tables(merged=seed % 2):
            odds = solve(card.goal, **card.fields).under(take_back=False)
            if card.scored:
                check_scores(card, odds)
            check_best_play(card, odds)
            check_samples(card, odds)
