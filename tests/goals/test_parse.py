from fractions import Fraction

import pytest

from balance.errors import TaskError
from balance.goals.parse import parse_goal
from balance.odds.solve import solve

# The goal, what the carets stand under, and words of the message.
BAD = [
    ("stright >= 5", "stright", 'did you mean "straight"?'),
    ("sum == 7 or 11", "11", "is a number, not a condition"),
    ("sum", "sum", "compare it"),
    ("evry sum > 3", "evry", 'did you mean "every"?'),
    ("sum > 3 unles has(1)", "unles", 'did you mean "unless"?'),
    ("sum => 7", "=>", 'write ">="'),
    ("sum / 2 > 3", "/", '"//"'),
    ("sum > 3.5", "3.5", "whole numbers"),
    ("has(1) && has(2)", "&&", 'write "and"'),
    ("count(red 6) > 1", "6", "write count(6) of red"),
    ("has(6 red, 5 red)", "red", "write has(6, 5) of red"),
    ("has(red skull)", "skull", "comma between faces; for one colour, write has(skull) of red"),
    ("has 6", "6", "has(6)"),
    ("highest sum", "highest sum", "write the goal as most sum"),
    ("has(6", "", "close the bracket"),
    ("sum >", "", "a number or a value"),
    ("has(6) >= 2", "has(6)", "a condition, not a number"),
    ("count() > 1", "count()", "too few"),
    ("sum(2) > 1", "sum(2)", "takes no brackets"),
    ("has(1..3)", "1..3", "takes no range"),
    ("highest(max) > 3", "max", "fixed number"),
    ("sum in 9..5", "9..5", "backwards"),
    ("sum == (7, 11)", "(7, 11)", 'after "in"'),
    ("call sum in (1, 2): sum > 3", "sum", "already has a meaning"),
    ("call x in (1, 2): relay has(x)", "x", "no call"),
    ("has(1) then every has(2)", "every", "at the start"),
    ("count(sword) > 1", "sword", "no die has a face"),
    ("has(even)", "even", "count(even) >= 1"),
    ("die(4) > 1", "4", "asks for 4 of 3 dice"),
    ("sum // count(6) > 3", "count(6)", "can be 0"),
    ("sum % 0 == 1", "0", "change the divisor"),
    ("__import__('os')", "'", "quotes"),
]


@pytest.mark.parametrize(("goal", "place", "says"), BAD)
def test_a_bad_goal_gets_a_caret_and_a_fix(goal, place, says):
    with pytest.raises(TaskError) as raised:
        solve(goal, dice=3)
    _, shown, carets = str(raised.value).splitlines()
    assert shown[carets.index("^") : carets.rindex("^") + 1] == place
    assert says in str(raised.value)


@pytest.mark.parametrize("value", ["product", "max", "straight", "die(1)", "sets(2, 2)"])
def test_named_faces_are_not_numbers(value):
    with pytest.raises(TaskError, match="named faces"):
        solve(f"{value} > 0", dice="2d{1,2,sword}")


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("SUM ≥ 7 AND Kind ≠ 2", "sum >= 7 and kind != 2"),
        ("sum\u00a0=\n7", "sum == 7"),
        ("sum in [7, 11]", "sum in (7, 11)"),
        ("sum not in 5..9", "not sum in (5..9)"),
        ("has(1; 2)", "has(1, 2)"),
        ("sum − 2 × 3 ≤ 1", "sum - (2 * 3) <= 1"),
    ],
)
def test_spellings(typed, plain):
    assert parse_goal(typed).stages == parse_goal(plain).stages


def test_a_guard_prevents_a_division_by_zero():
    assert solve("has(6) and sum // count(6) >= 10", dice=2).exact == Fraction(4, 36)


@pytest.mark.parametrize("goal", ["not " * 150 + "has(6)", "sum > " + "1+" * 2000 + "1"])
def test_huge_goals_are_refused(goal):
    with pytest.raises(TaskError, match=r"nests|longer than"):
        parse_goal(goal)
