"""Examples are replayed under the brute force's rules."""

from itertools import permutations

import pytest
from hypothesis import given

from balance.dice.dice import parse_dice
from balance.explain.examples import examples
from balance.goals.parse import parse_goal
from balance.odds.solve import solve_task
from balance.odds.task import Task
from tests.oracle import cards
from tests.oracle.rules import Die, Move, land


def task(goal, dice, rolls=1, keep="no"):
    return Task(parse_goal(goal), parse_dice(dice), rolls, keep)


def replay(card, example):
    """The landing of the last throw. Fails if the attempt was over before it."""
    calls = example.calls or (None,) * len(example.throws)
    assert set(calls) <= set(card.calls) and (card.call_each or len(set(calls)) == 1)
    onward = [Move((), 0, (), None)]
    for throw, call in zip(example.throws, calls, strict=True):
        assert len(throw) == len(card.dice)
        lying = next(
            tuple(map(Die, card.dice, faces))
            for faces in permutations(throw)
            if all(face in sides for face, sides in zip(faces, card.dice, strict=True))
        )
        landing = land(card, onward[0]._replace(call=call, kept=()), lying)
        onward = landing.onward
    return landing


@cards.examples(200)
@given(cards.cards())
def test_examples_are_true_and_exist(card):
    played = task(card.goal, card.fields["dice"], card.rolls, card.keep)
    found, odds = examples(played, card.players), solve_task(played, card.players)
    remembers = any(root.remembers for root in played.goal.roots)
    single = not remembers and len(card.stages) < 2 and card.form in ("", "relay")
    turns = card.players if card.form == "relay" else 1
    card = cards.Card(**{**vars(card), "rolls": card.rolls * turns})
    assert bool(found.wins) == (odds.p > 0)
    # A racer who always finishes loses only by being slow, which no throw of theirs shows.
    assert found.losses or odds.p == 1 or solve_task(played, 1).p == 1
    for example in (*found.wins, *found.losses):
        landing, wins = replay(card, example), example in found.wins
        if card.contest:
            sign = -1 if card.contest == "least" else 1
            assert landing.may_stop
            assert landing.score == (None if example.score is None else sign * example.score)
            if example.rival is None:
                assert wins == (example.score is not None)
            else:
                assert wins == (sign * example.score > sign * example.rival)
        else:
            assert wins == (landing.won and (len(example.throws) - 1) % turns == 0)
            assert single or not landing.onward


def test_the_first_examples_are_on_the_edge():
    found = examples(task("sum >= 15", 4), 1)
    assert sum(found.winning[0][0]) == 15
    assert [sum(throw) for (throw,) in found.losing] == [14, 14, 14]
    assert len(set(found.winning)) == len(set(found.losing)) == 3


def test_examples_are_always_the_same():
    card = task("every sum < prev(sum)", "10d20", 3)
    assert examples.__wrapped__(card, 1) == examples.__wrapped__(card, 1)


@pytest.mark.parametrize(
    ("goal", "dice", "rolls", "holds"),
    [
        ("kind == 10", 10, None, lambda a: len(set(a[-1])) == 1),
        ("count(6) == 37", 40, 3, lambda a: a[-1].count(6) == 37),
        ("sum == 179", 30, 1, lambda a: sum(a[-1]) == 179),
        ("highest(3) >= 55", "10d20", 1, lambda a: sum(a[-1][-3:]) >= 55),
        ("straight == 10", "10d20", 1, lambda a: a[0] == tuple(range(a[0][0], a[0][0] + 10))),
        ("finally total(sum) == 360", 2, 30, lambda a: a == ((6, 6),) * 30),
        ("total(sum) >= 1000", 1, None, lambda a: sum(map(sum, a)) >= 1000),
        ("every has(6)", 1, 1000, lambda a: a == ((6,),) * 1000),
    ],
)
def test_long_shots_and_huge_pools(goal, dice, rolls, holds):
    found = examples(task(goal, dice, rolls), 1)
    assert found.winning and all(map(holds, found.winning))
    assert not any(map(holds, found.losing))


def test_with_unlimited_rolls_an_attempt_is_lost_once_it_is_hopeless():
    losing = examples(task("total(sum) == 10", 1, None), 1).losing
    assert losing and all(sum(map(sum, a[:-1])) < 10 < sum(map(sum, a)) for a in losing)


def test_a_task_that_cannot_be_judged_has_none():
    found = examples(task("has(6) unless sum // count(1) > 3", 2), 1)
    assert found.winning == found.losing == ()
