from fractions import Fraction

import pytest

from balance.errors import TaskError
from balance.odds import race
from balance.odds import unlimited as chain
from balance.odds.solve import match_for, outcome_chances, solve

CARDS = [
    ("has(6) unless has(1)", 2, "no"),
    ("kind == 3 unless sum <= 5", "3d4", "yes"),
    ("has(1) then has(2) unless kind == 2", "2d4", "lock"),
    ("kind == 3", "3d3", "lock"),
    ("total(sum) >= 9 unless has(1)", 1, "no"),
    ("call each x in (1, 4): total(count(x)) >= 2 unless sum == 5", "2d4", "yes"),
    ("sum > prev(sum) unless sum == prev(sum)", "1d4", "no"),
]


@pytest.mark.parametrize("seats", [1, 3])
@pytest.mark.parametrize(("goal", "dice", "keep"), CARDS)
def test_who_wins_and_what_is_spent_is_the_limit_of_many_rolls(goal, dice, keep, seats):
    endless, many = (solve(goal, dice, rolls, keep, seats) for rolls in ("unlimited", 100))
    for row, limit in zip(outcome_chances(endless, True), outcome_chances(many, True), strict=True):
        assert row == pytest.approx(limit, abs=1e-7)


@pytest.mark.parametrize(("goal", "dice", "keep"), CARDS)
def test_floats_agree_with_fractions(goal, dice, keep, monkeypatch):
    exact = solve(goal, dice, "unlimited", keep, 3)
    wanted = [float(chance) for row in outcome_chances(exact, True) for chance in row]
    for module, limit in ((race, "MAX_EXACT_FIELD"), (chain, "MAX_EXACT_STATES")):
        monkeypatch.setattr(module, limit, 0)
        match = match_for(exact._match.task, 3, "best").with_extra_roll()
        assert match.joint.dtype == float
        assert list(match.joint.flat) == pytest.approx(wanted, abs=1e-10)


@pytest.mark.parametrize(
    ("goal", "dice", "chance", "rolls"),
    [
        ("has(7)", 1, 0, 0),
        ("count(6) == 40", 40, 1, 6**40),
        ("roll == 50", 1, 1, 50),
        ("total(sum) % 6 == 0", 1, 1, 6),
        ("has(6) and roll % 2 == 0", 1, 1, 12),
        ("has(6) and roll <= 2", 1, Fraction(11, 36), Fraction(11, 6)),
        # A fair walk from 0 reaches 3 before -2 two times in five, in 3 × 2 steps.
        ("total(sum) == 3 unless total(sum) == -2", "d{-1,1}", Fraction(2, 5), 6),
    ],
)
def test_closed_forms(goal, dice, chance, rolls):
    odds = solve(goal, dice, "unlimited")
    assert (odds.exact, odds.exact_rolls) == (chance, rolls)


@pytest.mark.parametrize(
    "goal", ["total(sum - 3) > 9", "total(sum) < 2 * roll", "every has(6)", "most sum"]
)
def test_no_finite_solution(goal):
    with pytest.raises(TaskError, match="set rolls to a"):
        solve(goal, 1, "unlimited", players=2)


@pytest.mark.parametrize("inner", ["prev", "first", "total"])
def test_nested_totals_are_finite(inner):
    goal = f"total({inner}(total(sum))) == 9"
    assert solve(goal, "d4", "unlimited").exact == solve(goal, "d4", 12).exact > 0
