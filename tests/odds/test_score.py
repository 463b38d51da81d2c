from fractions import Fraction
from itertools import product
from math import sqrt

import pytest

from balance.errors import TaskError
from balance.odds.induction import q_values_at
from balance.odds.solve import outcome_chances, score_chances, solve
from balance.sim.statistics import binomial_test


def test_one_die_with_a_second_roll():
    odds = solve("score sum", 1, 2)
    assert odds.scores == tuple((n, 1 / 12 if n < 4 else 1 / 4) for n in range(1, 7))
    assert (odds.exact, odds.exact_mean) == (1, Fraction(17, 4))
    assert odds.spread == pytest.approx(sqrt(14 / 12 + 77 / 4 - (17 / 4) ** 2))
    assert solve("score least sum", 1, 2).exact_mean == 7 - Fraction(17, 4)


def test_published_means():
    assert solve("score sum", 5, 3, "yes").exact_mean == Fraction(70, 3)
    threes = solve("score least sum - 3 * count(3)", 5, "unlimited", "lock, at least 1")
    assert round(threes.mean, 6) == 6.253979


def test_equal_means_go_to_the_greater_chance_of_a_score():
    odds = solve("call x in (2, 1): score x if sum > 2 * x", 1)
    assert (odds.exact_mean, odds.exact) == (Fraction(2, 3), Fraction(2, 3))


def test_no_score_beats_a_negative_one():
    odds = solve("call x in (0, 6): score sum - 5 if sum > x", 1)
    assert (odds.mean, odds.p, odds.scores, odds.mean_when_won) == (0, 0, (), None)


def test_a_card_that_never_scores_is_exact():
    odds = solve("score sum if sum > 99", 2, 2)
    assert (odds.exact, odds.exact_mean, odds.exact_extra_roll) == (0, 0, 0)


def test_the_extra_roll_takes_back_only_a_throw_without_a_score():
    odds = solve("score sum if sum != 3", 1)
    held, spent = score_chances(odds, extra_roll=True)
    assert held == tuple((n, 1 / 6) for n in (1, 2, 4, 5, 6))
    assert spent == tuple((n, 1 / 36) for n in (1, 2, 4, 5, 6))
    assert outcome_chances(odds, True) == [[5 / 6, 0], [5 / 36, 1 / 36]]
    assert odds.exact_mean_extra_roll == Fraction(7, 2)


def test_the_extra_roll_is_planned_for_even_if_a_score_gets_rarer():
    # Alone, 5 × 5/6 beats 12 × 2/6. With a second try, 12 × 5/9 beats 5 × 35/36.
    bet = solve("call x in (1, 2): score 7 * x - 2 if sum > 3 * x - 2", 1)
    assert (bet.exact, bet.exact_mean_extra_roll) == (Fraction(5, 6), 12 * Fraction(5, 9))
    assert (bet.p_extra_roll, bet.p_chip_spent, bet.p_bought_wins) == (5 / 9, 2 / 3, 1 / 3)


@pytest.mark.parametrize(
    "card",
    [
        ("score total(sum) unless has(1)", 1, 5),
        ("score least kind - sum", 3, 2, "yes"),
        ("score sum - 9 if has(6)", 2, 3, "lock"),
    ],
)
def test_real_dice_and_the_values_of_moves_agree_with_the_mean(card):
    odds = solve(*card)
    for chip, mean in ((False, odds.mean), (True, odds.mean_extra_roll)):
        played = odds.sample(20_000, extra_roll=chip).mean
        assert abs(played.value - mean) < 1.5 * (played.high - played.low) < 0.5
    match = odds._match
    values, denominator = q_values_at(match.player.moves, match.player.graph, match.objective, 0)
    assert match.mean_of(int(values[0, 0, 0, 0]), denominator) == odds.exact_mean


def knocked_out(values, seats):
    if len(seats) == 1:
        return {seats[0]: Fraction(1)}
    wins = dict.fromkeys(seats, Fraction())
    after = {out: knocked_out(values, [s for s in seats if s != out]) for out in seats}
    for throws in product(values, repeat=len(seats)):
        out = max(seat for seat, v in zip(seats, throws, strict=True) if v == min(throws))
        for seat, chance in after[out].items():
            wins[seat] += chance / len(values) ** len(seats)
    return wins


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize(
    ("goal", "dice", "values"),
    [
        ("knockout least sum", "d{1,1,2,5}", [-1, -1, -2, -5]),
        ("knockout most sum with flip(1)", "d5", [5, 4, 3, 4, 5]),
        ("knockout most sum of a - sum of b", "1d2 a + 1d2 b", [0, 0, 1, -1]),
    ],
)
def test_knockouts_match_brute_force(goal, dice, values, seats):
    odds = solve(goal, dice, players=seats)
    assert odds.exact_seats == tuple(knocked_out(values, list(range(seats))).values())
    assert odds.p_extra_roll == odds.p
    for share, p in zip(odds.sample(10_000).seats, odds.seats, strict=True):
        assert binomial_test(round(share.value * 10_000), 10_000, p) > 1e-6


def test_a_knockout_too_big_to_solve_is_sampled():
    odds = solve("knockout most sets(21, 2)", "14d20", players=2)
    assert odds.method == "sampled"
    assert 0.5 < odds.interval.low < odds.interval.high < 0.8


@pytest.mark.parametrize(("goal", "seats"), [("score sum", 2), ("knockout most sum", 1)])
def test_the_wrong_players_are_refused(goal, seats):
    with pytest.raises(TaskError, match="set players"):
        solve(goal, 2, players=seats)
