"""The solver and its sampler against brute force, on generated cards of every form."""

from contextlib import contextmanager
from dataclasses import replace

import pytest
from hypothesis import assume, given

from balance.dice import pool
from balance.errors import TaskError
from balance.odds.solve import forget_answers, solve
from balance.sim.statistics import FALSE_ALARM_RATE, binomial_test
from tests.oracle import terms as t
from tests.oracle.cards import FORMS, cards, examples
from tests.oracle.play import brute_force, mean_rolls
from tests.oracle.rules import Card, d

TRIALS = 4000
ALARM = FALSE_ALARM_RATE / 10_000  # shared among all the figures sampled here

# The order of equally good choices matters to few generated cards. It does to these.
MIXED = (d(2), d(3))
NARROWER = t.compare(t.DISTINCT, "<", t.prev(t.DISTINCT))
SCALED = t.calculate(t.calculate(t.SUM, "+", 1), "*", t.X)
TIES = {
    "stop first": Card(
        MIXED, 2, "yes", contest="most", score=t.MAX, unless=t.compare(t.EVENS, ">", 1), players=3
    ),
    "most dice": Card(
        ((1, 2, "skull"),) * 2,
        2,
        "lock",
        (),
        "finally",
        "most",
        t.SUM,
        unless=t.compare(t.SUM, "==", 0),
        players=4,
    ),
    "highest faces": Card(
        MIXED, 2, "yes", (t.compare(t.SUM, "!=", 3),), "finally", "least", t.ODDS, players=3
    ),
    "keeping in a race": Card((d(3),) * 2, 2, "yes", (NARROWER,), unless=t.has(1, 2), players=2),
    "first call": Card(
        (d(4),) * 2,
        2,
        "yes",
        (t.compare(SCALED, "==", t.prev(SCALED)),),
        unless=t.compare(t.DISTINCT, "<", t.count(1, t.X)),
        calls=(4, 3),
        players=2,
    ),
}


@contextmanager
def tables(merged):
    """Solve afresh, if asked with the merged tables that otherwise only big pools get."""
    with pytest.MonkeyPatch.context() as patch:
        if merged:
            patch.setattr(pool, "PLAIN_HANDS", 0)
        forget_answers()
        try:
            yield
        finally:
            forget_answers()


def assert_sampled(share, chance):
    assert binomial_test(round(share * TRIALS), TRIALS, float(chance)) > ALARM


def assert_matches_brute_force(card):
    want = brute_force(card)
    for merged in (False, True):
        with tables(merged):
            odds = solve(card.goal, **card.fields)
            assert odds.exact == want.seats[0]
            assert odds.exact_seats == want.seats
            assert odds.exact_extra_roll == want.extra_roll


@pytest.mark.parametrize("form", FORMS)
def test_each_seat_and_the_extra_roll_match_brute_force(form):
    @examples(26)
    @given(cards([form]))
    def check(card):
        assert_matches_brute_force(card)

    check()


@pytest.mark.parametrize("rule", TIES)
def test_equally_good_choices_are_taken_in_the_fixed_order(rule):
    assert_matches_brute_force(TIES[rule])


@examples(50)
@given(cards(["plain", "then"]))
def test_unlimited_rolls_match_brute_force_when_the_goal_has_a_deadline(card):
    in_time = t.both(t.compare(t.ROLL, "<=", card.rolls), card.stages[-1])
    card = replace(card, stages=(*card.stages[:-1], in_time))
    try:
        odds = solve(card.goal, **card.fields | {"rolls": "unlimited"})
    except TaskError:
        # Only something that grows for ever is a reason to refuse.
        assert "total" in card.goal or card.goal.count("roll") > 1
        assume(False)
    want = brute_force(card)
    if card.players == 1:
        assert (odds.exact_seats, odds.exact_extra_roll) == want
    else:  # a big race with unlimited rolls is solved in floats
        assert odds.seats == pytest.approx(want.seats, abs=1e-9)
        assert odds.p_extra_roll == pytest.approx(want.extra_roll, abs=1e-9)
    if odds.p:
        assert odds.exact_rolls == mean_rolls(card)


@pytest.mark.parametrize("merged", [False, True])
def test_samples_agree_with_the_exact_figures(merged):
    @examples(50)
    @given(cards())
    def check(card):
        odds = solve(card.goal, **card.fields)
        sample = odds.sample(TRIALS, seed=1)
        assert sample.trials == TRIALS
        assert_sampled(sample.hits / TRIALS, odds.exact)
        for seat, chance in zip(sample.seats, odds.exact_seats, strict=True):
            assert_sampled(seat.value, chance)
        helped = odds.sample(TRIALS, seed=1, extra_roll=True)
        assert_sampled(helped.hits / TRIALS, odds.exact_extra_roll)

    with tables(merged):
        check()
