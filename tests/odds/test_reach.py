from fractions import Fraction
from math import comb

import icepool
import numpy as np
import pytest
from scipy.stats import chisquare

from balance.dice import pool
from balance.dice.ladder import draw
from balance.errors import TooBigError
from balance.odds import strategy as walk
from balance.odds.solve import forget_answers, solve
from balance.sim.statistics import binomial_test, stream

SIX_IN_THREE = Fraction(91, 216)  # one die, rolled until it shows a six


@pytest.fixture(autouse=True)
def no_answers_kept():
    forget_answers()
    yield
    forget_answers()
    pool.forget_pools()


@pytest.mark.parametrize("keep", ["yes", "lock"])
def test_forty_dice_are_binomial(keep):
    p = SIX_IN_THREE
    wanted = sum(comb(40, k) * p**k * (1 - p) ** (40 - k) for k in range(20, 41))
    assert solve("count(6) >= 20", 40, 3, keep).exact == wanted


def test_all_six_faces_on_forty_dice():
    all_six = sum((-1) ** k * comb(6, k) * Fraction(6 - k, 6) ** 40 for k in range(7))
    assert solve("has(1, 2, 3, 4, 5, 6)", 40).exact == all_six
    assert all_six < solve("has(1, 2, 3, 4, 5, 6)", 40, 3, "yes").exact < 1


def test_sums_of_many_dice():
    assert solve("sum >= 110", 30).exact == (30 @ icepool.d6).probability(">=", 110)
    wanted = icepool.d20.highest(10, 3).probability(">=", 55)
    assert solve("highest(3) >= 55", "10d20").exact == wanted


def test_ten_alike():
    assert solve("kind >= 10", 10, "unlimited", "yes").expected_rolls == pytest.approx(
        15.2944, abs=5e-5
    )


@pytest.mark.parametrize("handfuls", [False, True])
@pytest.mark.parametrize(
    "card",
    [
        ("most sum", 5, 3, "yes", 6),
        ("most total(sum)", 8, 3, "yes", 2),
        ("kind >= 3 unless has(1, 1)", "2d4+d6", "unlimited", "lock", 3),
    ],
)
def test_real_dice_agree_on_every_seat(card, handfuls, monkeypatch):
    if handfuls:
        monkeypatch.setattr(walk, "_MOST_ENTRIES", 0)
    odds = solve(*card)
    for seat, p in zip(odds.sample(50_000).seats, odds.seats, strict=True):
        assert binomial_test(round(seat.value * 50_000), 50_000, p) > 1e-6


@pytest.mark.parametrize("ways", [6, 216, 7776])
def test_draws_are_even(ways):
    counts = np.bincount(draw(stream(1), ways, 2_000_001))
    assert len(counts) == ways
    assert chisquare(counts).pvalue > 1e-6


def test_a_card_past_the_limits_says_its_size_and_what_to_reduce():
    with pytest.raises(TooBigError, match=r"about [\d,]+ hands.*fewer dice"):
        solve("kind >= 5", "10d20", 3, "yes")


@pytest.mark.parametrize(
    "card",
    [
        ("kind >= 2 unless sum > prev(sum) + 3", "d6+2d4", 3, "no", 3),
        ("has(1) then seen >= 5", 2, 4, "no", 1),
        ("every sum >= prev(sum)", 2, 3, "no", 2),
        ("finally total(max) > 14", 2, 3, "no", 1),
        ("finally least total(sum) if kind == 1", 2, 2, "no", 3),
        ("relay total(sum) > 15 unless kind == 2", 2, 2, "no", 3),
    ],
)
def test_sampling_alone_agrees_with_the_solver(card, monkeypatch):
    exact = solve(*card)
    forget_answers()
    pool.forget_pools()
    monkeypatch.setattr(pool, "MAX_HANDS", 0)
    sampled = solve(*card)
    assert (sampled.method, sampled.exact) == ("sampled", None)
    assert sampled.interval.low < sampled.p < sampled.interval.high
    for share, p in zip(sampled.seats, exact.seats, strict=True):
        assert binomial_test(round(share * 100_000), 100_000, p) > 1e-6
