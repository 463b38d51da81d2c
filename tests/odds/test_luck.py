from fractions import Fraction
from functools import cache
from itertools import product
from math import sqrt

import numpy as np
import pytest

from balance.errors import TaskError
from balance.odds import levels
from balance.odds.luck import Luck
from balance.odds.solve import outcome_chances, score_chances, solve

PIG = "score total(sum) unless has(1)"
DROP_DEAD = "finally score total(if(count(2, 5) == 0, sum, 0))"


def luck(goal, dice=1, keep="no", play="best"):
    return solve(goal, dice, "unlimited", keep, play=play)


def fresh(odds, extra_roll=False):
    return Luck(odds._match.task, 1, odds._match.play, extra_roll)


def pig_by_recursion(sides, dice, keeps, chip, last):
    """(mean, chance, -rolls) of Pig, where the player must stop from a total of `last` on."""

    def holds(throw):
        masks = list(product((0, 1), repeat=dice))[:-1] if keeps else [(0,) * dice]
        return {
            tuple(face for face, kept in zip(throw, mask, strict=True) if kept) for mask in masks
        }

    @cache
    def roll(held, total, chip):
        throws = product(range(1, sides + 1), repeat=dice - len(held))
        after = [thrown(tuple(sorted(held + new)), total, chip) for new in throws]
        mean, chance, rolls = (Fraction(sum(each), len(after)) for each in zip(*after, strict=True))
        return mean, chance, rolls - (chance > 0)

    @cache
    def thrown(throw, total, chip):
        if 1 in throw:
            return max([(0, 0, 0), *(roll(held, total, False) for held in holds(throw) if chip)])
        total += sum(throw)
        return max([(total, 1, 0), *(roll(h, total, chip) for h in holds(throw) if total < last)])

    return roll((), 0, chip)


def test_pig_stops_at_twenty():
    odds = luck(PIG)
    assert (odds.method, odds.exact_mean) == ("exact", Fraction(492303203, 60466176))
    reached = [1.0] + [0.0] * 25
    for total, face in product(range(20), range(2, 7)):
        reached[total + face] += reached[total] / 6
    assert dict(odds.scores) == pytest.approx(dict(enumerate(reached[20:], 20)), abs=1e-14)
    squares = sum(score**2 * p for score, p in odds.scores)
    assert odds.spread == pytest.approx(sqrt(squares - odds.mean**2), abs=1e-12)
    assert odds.has_choice


@pytest.mark.parametrize(("sides", "dice", "keep"), [(6, 1, "no"), (3, 2, "no"), (3, 2, "yes")])
def test_pig_and_its_extra_roll_match_a_plain_recursion(sides, dice, keep):
    odds = luck(PIG, f"{dice}d{sides}", keep)
    mean, chance, rolls = pig_by_recursion(sides, dice, keep == "yes", False, 30)
    assert (odds.exact_mean, odds.exact, odds.exact_rolls) == (mean, chance, -rolls)
    mean, chance, _ = pig_by_recursion(sides, dice, keep == "yes", True, 160 if dice == 1 else 70)
    assert (odds.mean_extra_roll, odds.p_extra_roll) == pytest.approx((mean, chance), abs=1e-11)
    held, spent = score_chances(odds, True)
    assert sum(score * p for score, p in held + spent) == pytest.approx(mean, abs=1e-11)
    assert np.sum(outcome_chances(odds, True), axis=0) == pytest.approx([chance, 1 - chance])


def test_floats_settle_ties_as_fractions_do(monkeypatch):
    exact = luck(PIG, "1d12")
    monkeypatch.setattr(levels, "_MAX_EXACT_WORK", 0)
    match = fresh(exact)
    assert match.levels.game.block > 1
    assert isinstance(match.mean, float)
    found = match.mean, *match.chances, match.mean_rolls, match.spread
    wanted = exact.mean, exact.p, exact.expected_rolls, exact.spread
    assert found == pytest.approx(wanted, abs=1e-11)
    for bank in (0, 7, 70, 500):
        assert match.rolling(0, 0, bank)[0] == pytest.approx(exact._match.rolling(0, 0, bank)[0])
        assert match.stopping((3, 0, 0), bank) == exact._match.stopping((3, 0, 0), bank)


def test_drop_dead():
    odds = luck(DROP_DEAD, 5, "no, drop(2, 5)")
    assert (odds.method, odds.exact_mean, odds.exact, odds.p) == ("numeric", None, None, 1)
    assert odds.mean == pytest.approx(837242 / 52117, abs=1e-12)
    longest_of_five = sum(1 - (1 - (2 / 3) ** n) ** 5 for n in range(200))
    assert odds.expected_rolls == pytest.approx(longest_of_five, abs=1e-12)
    assert 0 < 1 - sum(p for _, p in odds.scores) < 1e-9
    assert not odds.has_choice


def test_a_geometric_score():
    odds = luck("finally score 3 * roll + 1", 1, "no, drop(1)")
    assert (odds.mean, odds.spread) == pytest.approx((19, 3 * sqrt(30)), abs=1e-10)
    wanted = {3 * n + 4: (5 / 6) ** n / 6 for n in range(len(odds.scores))}
    assert dict(odds.scores) == pytest.approx(wanted, abs=1e-14)


def test_least():
    assert luck("finally score least total(sum)", 2, "no, drop(1)").mean == pytest.approx(42)
    assert luck("score least total(sum)", 2, "no, drop(1)").exact_mean == 7


def test_a_score_without_a_total():
    odds = luck("score sum unless has(1)")  # stop on 4 or more; 15/4 = (15 + 2 × 15/4) / 6
    assert (odds.exact_mean, odds.exact) == (Fraction(15, 4), Fraction(3, 4))
    assert odds.exact_rolls == Fraction(3, 2)
    assert not luck("score 5 unless has(1)").has_choice


@pytest.mark.parametrize(
    "goal",
    [
        "score total(sum) // 3 unless has(1)",
        "score total(sum) * (sum - 2) unless has(1)",
        "score if(sum == 3, 2 * total(sum), total(sum)) unless has(1)",
        "score total(sum) if total(sum) >= 9 unless has(1) or total(sum) % 5 == 0",
        "score total(count(3)) - 1 unless has(1)",
        "score (total(count(3)) + roll) // 2 if roll > 2 unless has(1)",
        "score 2 * roll - sum with nudge(1) unless has(1)",
        "score min(roll, 100) * min(roll, 100) unless sum < 3",
        "call each x in (2, 3): score total(sum * x) unless sum <= x - 1",
    ],
)
def test_many_rolls_come_to_the_same(goal):
    odds, limited = luck(goal, "1d3"), solve(goal, "1d3", 45)
    assert (odds.mean, odds.p) == pytest.approx((limited.mean, limited.p), abs=1e-6)


@pytest.mark.parametrize(
    ("mix", "one_total"),
    [
        ("total(sum) + 2 * total(count(3))", "total(sum + 2 * count(3))"),
        ("total(sum) + roll", "total(sum + 1)"),
        ("2 * total(sum) - 4 * roll", "total(max(0, 2 * sum - 4))"),
    ],
)
def test_a_mix_of_totals_is_one_total(mix, one_total):
    mixed, one = (luck(f"score {value} unless has(1)", "1d3") for value in (mix, one_total))
    assert (mixed.exact_mean, mixed.scores) == (one.exact_mean, one.scores)
    assert mixed.mean_extra_roll == pytest.approx(one.mean_extra_roll, abs=1e-11)


@pytest.mark.parametrize(
    ("goal", "dice", "choice"),
    [
        ("score 10 - total(sum) unless has(1)", "1d2", False),
        ("score 10 - total(count(1)) unless has(1)", "1d3", False),
        ("score 10 - total(sum) unless has(1)", "1d3", True),
    ],
)
def test_rolling_on_from_the_best_of_a_falling_score_is_no_choice(goal, dice, choice):
    assert luck(goal, dice).has_choice == solve(goal, dice, 8).has_choice == choice


def test_a_casual_player_looks_one_roll_ahead():
    # Worth 0 until 8, and the next roll is the one that could get there from 5.
    goal = "score total(sum) // 8 unless has(1)"
    casual, limited = luck(goal, "1d4", play="casual"), solve(goal, "1d4", 20, play="casual")
    assert casual.exact_mean == limited.exact_mean < luck(goal, "1d4").exact_mean


def test_any_total_has_a_worth():
    match = luck(PIG)._match
    assert match.rolling(0, 0, 60) == [(Fraction(5 * 60 + 20, 6), Fraction(5, 6), 1)]
    six = match.player.moves.class_of(((5,),)), 0, 0
    assert (match.gain(six), match.stopping(six, 54)) == (6, (60, 1, 0))


@pytest.mark.parametrize(
    ("goal", "dice", "keep"), [(PIG, "2d3", "yes"), (DROP_DEAD, 5, "no, drop(2, 5)")]
)
def test_real_dice_agree(goal, dice, keep):
    odds = luck(goal, dice, keep)
    found = odds.sample(20_000)
    assert abs(found.mean.value - odds.mean) < 4 * odds.spread / sqrt(20_000)
    assert found.p == pytest.approx(odds.p, abs=0.015)


@pytest.mark.parametrize(
    ("goal", "dice", "keep", "reason"),
    [
        ("score total(sum - 3) unless has(1)", 1, "no", "must never fall"),
        ("score total(sum)", 1, "no", "for ever"),
        ("score sum", 1, "no", "for ever"),
        ("score total(sum) unless sum == 2", 2, "yes", "for ever"),
        ("score total(sum) unless has(1) and roll < 9", 1, "no", "for ever"),
        ("call x in (1, 7): score total(sum) unless sum == x", 1, "no", "for ever"),
        ("finally score total(sum)", "1d6 + 1d4", "no, drop(6)", "every die"),
        ("finally score total(sum) unless has(1)", 1, "no", "needs a last roll"),
        ("finally score total(1000000 * sum)", 1, "no, drop(1)", "too large"),
        ("score roll * roll unless has(1)", 1, "no", "grow evenly"),
        ("score total(sum) - 3 * roll unless has(1)", 1, "no", r'"min\(roll, 100\)"'),
        ("score total(sum) * roll unless has(1)", 1, "no", "grow evenly"),
        ("score if(sum == 3, total(sum), roll) unless has(1)", 1, "no", "grow evenly"),
        ("score sum * roll with flip(1) unless has(1)", 1, "no", "grow evenly"),
        ("score sum unless has(1) or total(sum - 3) < 0", 1, "no", "ever new values"),
    ],
)
def test_refusals(goal, dice, keep, reason):
    with pytest.raises(TaskError, match=reason):
        luck(goal, dice, keep)
