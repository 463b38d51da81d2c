import re

import pytest

from balance.dice.dice import parse_dice
from balance.games.zocken.chances.figures import meaning_of
from balance.goals.parse import parse_goal
from balance.odds.task import Task


@pytest.mark.parametrize(
    ("goal", "dice", "rolls", "seats", "winning", "losing"),
    [
        ("has(6, 6)", 2, 3, 1, "6 6", "5 6"),
        ("has(1) then has(2)", 1, 2, 1, "1 > 2", "1 > [13]"),
        ("call x in 1..6: every has(x)", 1, 2, 1, r"call (\d): \1 > \1", r"call \d: \d( > \d)?"),
        ("call each x in 1..6: every has(x)", 1, 2, 1, r"call (\d): \1 > call (\d): \2", "call.*"),
        ("has(6) unless not has(6)", 1, 2, 1, "6", r"5 \(lost at once\)"),
        ("most sum", "d2", 1, 2, r"2 \(scores 2, beats 1\)", r"1 \(scores 1, loses to 2\)"),
        ("most sum if has(6)", 1, 1, 2, r"6 \(scores 6\)", r"5 \(no score\)"),
        ("relay total(sum) >= 2", "d2", 1, 2, "2", r"1 > \d \(the opponent wins\)"),
        ("count(6) == 40", 40, 1, 1, r"6\(×40\)", r".*6\(×\d+\)"),
        ("every has(6)", 1, 20, 1, r"(6 > ){4}\(12 more throws\)( > 6){4}", ".*5"),
    ],
)
def test_examples_as_text(goal, dice, rolls, seats, winning, losing):
    said = meaning_of(Task(parse_goal(goal), parse_dice(dice), rolls), seats)
    assert re.fullmatch(winning, said.winning[0])
    assert re.fullmatch(losing, said.losing[0])
