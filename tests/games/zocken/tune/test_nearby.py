from dataclasses import replace

import numpy as np
import pytest

from balance.dice.dice import parse_dice
from balance.games.zocken.card import USUAL, TaskCard, solve_card
from balance.games.zocken.tune.effects import fit_curve
from balance.games.zocken.tune.nearby import nearby
from balance.goals.parse import parse_goal
from balance.odds.task import Task


def near(goal, dice, rolls, vary, **fields):
    card = replace(
        TaskCard("a", "A", task=Task(parse_goal(goal), parse_dice(dice), rolls)), **fields
    )
    tasks = [each.solved.card.task for each in nearby(solve_card(card, 4), [vary], 4, USUAL)]
    return [task.dice.count if vary == "dice" else task.rolls for task in tasks]


def test_variants_fit_the_box_and_can_be_won_and_lost():
    assert near("has(6)", 7, 1, "dice") == [4, 5, 6, 8]
    assert near("has(6)", 3, 1, "dice", players=2) == [1, 2, 4]
    assert near("has(6)", 1, 1, "dice", players="all") == []
    assert near("kind >= 2", 4, 1, "dice") == [2, 3, 5, 6]


def test_goals_keep_their_sense():
    assert near("distinct == 3", 3, 1, "dice") == []
    assert near("groups(3, 2)", 5, 1, "dice") == []
    assert near("every sum > 4", 2, 3, "rolls") == [2, 4, 5, 6]
    assert near("not has(1)", 1, 2, "rolls") == []  # already a trap
    assert near("not has(1)", 1, 1, "rolls") == []  # would become one


def test_a_locked_card_has_no_variants():
    assert near("has(6)", 2, 1, "dice", locked=True) == []


def test_the_curve_recovers_a_known_one_and_ignores_noise():
    p = np.linspace(0.02, 0.9, 30)
    truth = 0.4 * p / (p + 0.15) - 0.27
    assert np.ptp(fit_curve(p, truth)(p) - truth) == pytest.approx(0, abs=0.005)
    assert fit_curve(p, np.resize([0.01, -0.01], 30)).slope == 0
