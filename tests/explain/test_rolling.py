from random import Random

import pytest
from scipy.stats import binomtest

from balance.errors import BalanceError
from balance.explain.recipes import recipes
from balance.explain.rolling import play
from balance.games.zocken.deck.draft import Draft
from balance.odds.solve import solve_task
from balance.odds.task import seats_for


def setup(*fields):
    card = Draft(*fields).card()
    return card.task, seats_for(card.players, 4)


def finished(task, seats, seed, choose=lambda choices: 0):
    moves = []
    while not (played := play(task, seats, seed, moves)).over:
        moves.append(choose(played.turn.advice.choices) if played.turn else 0)
    return played


@pytest.mark.parametrize("recipe", recipes(), ids=lambda recipe: recipe.goal)
def test_any_open_choice_leads_to_an_end(recipe):
    task, seats = setup(recipe.goal, recipe.dice, recipe.rolls, recipe.keep, recipe.players)
    for seed in range(2):
        rng = Random(seed)
        played = finished(task, seats, seed, lambda choices, rng=rng: rng.randrange(len(choices)))
        own = [throw for throw in played.throws if not throw.seat]
        assert own and (task.form == "knockout" or len(own) <= (task.rolls or 200))


@pytest.mark.parametrize(
    "fields",
    [
        ("kind >= 3", "3", "3", "lock"),
        ("sum >= 9", "2d6!"),
        ("fill has(1), has(3)", "2d3", "2", "no"),
        ("kind >= 2", "3", "unlimited", "no, lose 1"),
        ("least sum", "1d3", "2", "no", "2"),
        ("has(6)", "1", "3", "no", "all"),
        ("relay total(sum) > 7 unless has(1)", "1", "2", "no", "2"),
        ("knockout least sum", "1d2", "1", "no", "all"),
    ],
)
def test_best_play_wins_as_often_as_the_solver_says(fields):
    task, seats = setup(*fields)
    wins = sum(finished(task, seats, seed).winner == 0 for seed in range(120))
    assert binomtest(wins, 120, solve_task(task, seats).p).pvalue > 0.001


def test_the_score_is_that_of_the_dice_on_the_table():
    task, seats = setup("score total(sum) unless has(1)", "1", "5")
    for seed in range(20):
        played = finished(task, seats, seed)
        faces = [throw.dice[0].face for throw in played.throws]
        assert played.scores == (None if 1 in faces else sum(faces),)


def test_a_choice_that_is_not_open_is_refused():
    with pytest.raises(BalanceError, match="not open"):
        play(*setup("has(6)", "1"), 1, [0, 0])


def test_placing_a_stuck_die_leaves_no_doubt_which_were_kept():
    task, seats = setup("fill die(2) > 1 or sum < 4 then has(1)", "3d2", "2", "lock, stuck(1)")
    for seed in range(6):
        first = play(task, seats, seed, [0])
        for move in range(0 if first.over else len(first.turn.advice.choices)):
            assert play(task, seats, seed, [0, move]).over
