from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from balance.dice.dice import parse_dice
from balance.games.zocken.card import USUAL, TaskCard, solve_card
from balance.games.zocken.tune.effects import agreed_way, fit_curve, helps, tails
from balance.games.zocken.tune.nearby import Nearby, nearby
from balance.goals.parse import parse_goal
from balance.odds.task import Task
from balance.sim.statistics import Estimate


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


def test_only_the_locked_fields_stay():
    assert near("has(6)", 2, 1, "dice", locked={"dice"}) == []
    assert near("has(6)", 2, 1, "rolls", locked={"dice"}) == [2, 3, 4]
    assert near("has(6)", 2, 1, "dice", locked={"chips"}, chips=2) == [1, 3, 4, 5]


def test_a_card_is_open_to_change_only_if_all_bots_agree():
    hurts, unsure, favours = (Estimate(mid, mid - 1, mid + 1) for mid in (-2, -0.5, 2))
    assert (agreed_way([hurts, hurts]), agreed_way([favours, favours])) == (1, -1)
    assert {agreed_way([hurts, other]) for other in (unsure, favours, None)} == {0}


def given(percent, players):
    return solve_card(TaskCard("a", "A", players=players, given=Fraction(percent, 100)), 4)


@pytest.mark.parametrize(
    ("players", "old", "new", "taken"),
    [(1, 25, 40, True), (1, 25, 15, False), ("all", 25, 40, False), ("all", 10, 30, True)],
)
def test_an_all_player_card_is_eased_only_towards_an_even_share(players, old, new, taken):
    assert helps(given(old, players), Nearby(given(new, players), 1), 1, 4) == taken


def test_only_a_solo_card_that_can_be_won_counts_as_hard():
    assert tails([given(20, 1), given(0, 1), given(20, 2), given(20, "all")]) == (1, 0)


def test_the_curve_recovers_a_known_one_and_ignores_noise():
    p = np.linspace(0.02, 0.9, 30)
    truth = 0.4 * p / (p + 0.15) - 0.27
    assert np.ptp(fit_curve(p, truth)(p) - truth) == pytest.approx(0, abs=0.005)
    assert fit_curve(p, np.resize([0.01, -0.01], 30)).slope == 0


@pytest.mark.parametrize("box", [6, 8, 10])
def test_variants_use_the_dice_in_the_box_and_no_more(box):
    card = TaskCard("sixes", "", task=Task(parse_goal("count(6) >= 3"), parse_dice(7), 1, "no"))
    found = nearby(solve_card(card, 4), ["dice"], 4, USUAL, box)
    assert max(each.solved.card.task.dice.count for each in found) == box
