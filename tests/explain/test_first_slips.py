import pytest

from balance.dice.dice import parse_dice
from balance.errors import BalanceError
from balance.games.zocken.advice.measure import measure_choices
from balance.goals.parse import parse_goal
from balance.odds.task import Task
from tests.explain.test_warnings import fixes, warnings


def test_advice_on_a_contest_for_one_names_the_flag():
    card = Task(parse_goal("most sum"), parse_dice(2), 2, "yes")
    assert "--for 2" in measure_choices(card, 1, 4, ["3,4"]).warnings[0].text
    assert not measure_choices(card, 2, 4, ["3,4"], beat=8).warnings
    with pytest.raises(BalanceError, match="--for 2"):
        measure_choices(card, 1, 4, ["3,4"], beat=8)


def test_a_short_throw_is_told_what_exploded():
    card = Task(parse_goal("count(5, 6) >= 3"), parse_dice("4d6!"), 1, "no")
    with pytest.raises(BalanceError, match="needs 5: each 6 explodes"):
        measure_choices(card, 1, 4, ["6,5,2,1"])


@pytest.mark.parametrize("goal", ["count(sword) >= 3", "has(sword, shield)", "distinct == 1"])
def test_a_joker_that_the_goal_passes_over(goal):
    dice = "4d{sword,shield,wild}"
    assert fixes(warnings(goal, dice, 1)) == [f"{goal} with wild(wild)"]
    assert not warnings("count(sword, wild) >= 3", dice, 1)


def test_more_lines_than_rolls():
    (fix,) = fixes(warnings("fill has(6), has(5), has(4)", 5, 2))
    assert fix == "fill several has(6), has(5), has(4)" and not warnings(fix, 5, 2)


@pytest.mark.parametrize("keep", ["yes, reroll 2", "yes, stuck(1)", "no, drop(1)"])
def test_a_rule_needs_a_second_roll(keep):
    assert "does nothing" in warnings("kind >= 3", 4, 1, keep)[0]
    assert not warnings("kind >= 3", 4, 2, keep)


def test_exploding_dice_are_not_said_never_to_get_there():
    assert "once in a billion" in warnings("sum >= 200", "d6!", 1)[0]
