"""Keeping rules and lines, on cards small enough to work out by hand."""

from fractions import Fraction as F

import pytest

from balance import solve
from balance.dice.dice import parse_dice
from balance.errors import TaskError, TooBigError
from balance.goals.parse import parse_goal
from balance.odds.attempt.play import Attempt
from balance.odds.task import Task, parse_keeping

SIX, NO_SIX = F(1, 6), F(5, 6)


@pytest.mark.parametrize(
    ("goal", "dice", "rolls", "keep", "p"),
    [
        ("has(6)", 3, "unlimited", "no, lose 1", 1 - NO_SIX**6),
        ("has(6)", 3, "unlimited", "lock, at least 2", 1 - NO_SIX**4),
        ("has(6)", 3, 3, "yes, reroll 2", 1 - NO_SIX**7),
        ("has(6)", 3, "unlimited", "yes, reroll 2 in all", 1 - NO_SIX**5),
        ("has(6)", 3, "unlimited", "no, stuck(1)", 1 - F(1, 2) ** 3),
        ("has(6)", 3, "unlimited", "yes, drop(1, 2)", 1 - F(2, 3) ** 3),
        ("has(6)", 3, 3, "yes, opponent", 1 - NO_SIX**5),
        ("opponent call x in (1, 2): has(x)", "d{1,1,2}", 2, "no", 1 - F(2, 3) ** 2),
        # A stuck die makes its throw the last.
        ("finally sum == 6", 1, 2, "no, stuck(6)", SIX + NO_SIX * SIX),
        ("every sum > 1", 1, 2, "no, drop(6)", SIX + F(4, 6) * NO_SIX),
        ("fill has(6), has(6)", 2, 1, "no", 0),
        ("fill several has(6), has(6)", 2, 1, "no", SIX**2),
        # The lines share the one change.
        ("fill several has(6), has(6) with change(1)", 2, 1, "no", 1 - NO_SIX**2),
        ("fill has(6) and roll >= 3", 1, "unlimited", "no, stuck(1)", NO_SIX**2 / 2),
        ("call x in (1, 2): fill has(x)", "d{1,2,2}", 1, "no", F(2, 3)),
    ],
)
def test_closed_forms(goal, dice, rolls, keep, p):
    assert solve(goal, dice, rolls, keep).exact == p


def test_mean_rolls_when_the_rules_end_the_attempt():
    assert solve("has(6)", 3, "unlimited", "no, lose 1").exact_rolls == 1 + NO_SIX**3 + NO_SIX**5


def test_mean_rolls_of_a_loop():
    assert solve("has(6)", 1, "unlimited", "no, stuck(1)").exact_rolls == 3


def test_no_extra_roll_when_no_die_may_be_rolled():
    assert solve("has(6)", 1, 1, "no, stuck(1)").exact_extra_roll == SIX + F(4, 6) * SIX


def test_a_throw_taken_back_sticks_no_die():
    odds = solve("has(6) unless has(1)", 1, "unlimited", "no, stuck(1)")
    assert (odds.exact, odds.exact_extra_roll) == (F(1, 2), F(3, 4))


def test_a_rule_that_no_roll_meets_changes_no_contest():
    ruled, plain = (solve("least sum", "1d2+2d3", 1, keep, 2) for keep in ("no, drop(1, 3)", "no"))
    assert ruled.exact_extra_roll == plain.exact_extra_roll


@pytest.mark.parametrize("dice", ["4", "3d6+2d8"])
def test_real_dice_agree(dice):
    odds = solve("fill has(6), sum >= 9, has(2)", dice, "unlimited", "no, lose 1")
    assert odds.sample(40_000).p == pytest.approx(odds.p, abs=0.01)


def test_moves_come_in_the_order_of_ties():
    task = Task(parse_goal("fill has(6), sum >= 9"), parse_dice(3), 3, *parse_keeping("no, lose 1"))
    attempt = Attempt(task)
    moves = list(attempt.moves(attempt.thrown(attempt.opening, ((1, 3, 5),))))
    assert moves[0].placed == ((0, ((5,),)),)
    assert (moves[-1].placed, moves[-1].lost) == ((), ((1,),))


def test_a_line_that_tells_every_roll_apart_is_refused():
    with pytest.raises(TaskError, match="no finite solution"):
        solve("fill sum % roll == 1", 2, "unlimited")


def test_too_big_a_card_is_refused_at_once():
    with pytest.raises(TooBigError, match="moves or more"):
        solve("straight >= 6", "12d20", 3, "no, lose 1")
