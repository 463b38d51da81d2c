"""The cause that Roll it gives is true of the dice on the table."""

import os
from random import Random

import pytest

from balance.dice.dice import parse_dice
from balance.dice.pool import counts_of
from balance.errors import TaskError
from balance.explain import rolling
from balance.explain.cause import Cause
from balance.explain.table import UndecidedError
from balance.games.zocken.draft.rolling import rolling as table_of
from balance.goals.machine import Judge
from balance.goals.parse import parse_goal
from balance.goals.syntax import Goal
from balance.odds.attempt.play import Attempt
from balance.odds.task import Task, parse_keeping, parse_rolls
from tests.oracle.combined import FORMS, combined
from tests.oracle.table import TABLE_FORMS, table_card

CARDS = 3 * int(os.environ.get("ORACLE_EFFORT", "1"))  # of each form


def task_of(goal, dice, rolls=1, keep="no"):
    return Task(parse_goal(goal), parse_dice(dice), parse_rolls(rolls), *parse_keeping(keep))


def ended(task, seats, seed):
    rng, moves = Random(seed), []
    while not (played := rolling.play(task, seats, seed, moves)).over:
        choices = rolling.open_choices(played.rules, played.turn) if played.turn else [None]
        moves.append(rng.randrange(len(choices)))
    return played


def judged(played, throw, node, powers):
    """The solver's judge on a node, as the score of a card of its own."""
    task, rules = played.rules.task, played.rules
    goal = Goal(task.goal.text, "contest", (), call=task.goal.call, score=node)
    judge, end = Judge(goal, task.dice), [each is throw for each in played.throws].index(True) + 1
    memory = list(judge.starts[0][:, None])
    for each in played.throws[end - throw.state.roll.number : end]:
        counts = counts_of(each.state.dice, task.dice)[None]
        kept = counts_of(each.state.roll.keep, task.dice)[None]
        if powers:
            counts *= 0
            kinds = [kind for kind, sides in enumerate(each.state.dice) for _ in sides]
            for kind, die in zip(kinds, each.dice, strict=True):
                face = die.face if die.read_as is None else die.read_as
                counts[0, kind, task.dice.faces.index(face)] += 1
        rival = rules.rival and counts_of(rules.rival, task.dice)[None]
        found = judge.rolled(memory, counts, each.state.call, counts - kept, rival)
        memory = found.memory
    return int(found.score.item()) if found.met.all() else None


def check(task, seats, seed):
    played, goal = ended(task, seats, seed), task.goal
    cause = Cause(task, seats, played)
    assert cause.sentences.startswith(("Won", "You score") if played.winner == 0 else "Lost")
    assert table_of(task, seats, played).status == cause.sentences
    assert "powers make" not in cause.sentences
    for throw, fact in cause.stated:
        assert fact.words.lower() in cause.sentences.lower()
        busts = goal.unless and played.facts(throw).as_they_lie().value(goal.unless)
        if (task.form != "fill" and not (goal.powers and task.reads_new)) or busts:
            assert fact.value == judged(played, throw, fact.node, goal.powers and not busts)
    for throw in played.throws:
        facts, state = played.facts(throw), throw.state
        busts = goal.unless and facts.as_they_lie().value(goal.unless)
        assert all(facts.on_line(line).value(goal.stages[line]) for line, _ in throw.placed)
        assert state.bust or not busts
        if not (busts or goal.score or task.form == "fill"):
            value = facts.value(goal.stages[state.roll.memory[0]])
            assert state.met == (value != 0 if task.form == "every" else value == 1)
    return cause.sentences


@pytest.mark.parametrize("form", [*FORMS, *TABLE_FORMS])
def test_the_cause_agrees_with_the_judge_on_generated_cards(form):
    checked = 0
    for seed in range(CARDS):
        card = table_card(seed, form) if form in TABLE_FORMS else combined(seed, [form])
        *fields, seats = card.fields.values()
        try:
            check(task_of(card.goal, *fields), seats, seed)
            checked += 1
        except (TaskError, UndecidedError):
            continue
    assert checked


@pytest.fixture
def told(monkeypatch):
    """The end of a card whose dice fall as given, in the order in which they are thrown."""

    def tell(fields, throws):
        (*fields, seats), left = fields.split(" | "), iter(throws.split())
        task = task_of(*fields)

        def fall(*_, **__):
            return (tuple(sorted(int(face) - 1 for face in next(left))),)

        monkeypatch.setattr(Attempt, "roll_dice", fall)
        rolling._turn.cache_clear()
        moves = []
        while not (played := rolling.play(task, int(seats), -1, moves)).over:
            moves.append(0)
        return table_of(task, int(seats), played)

    return tell


@pytest.mark.parametrize(
    ("fields", "throws", "cause"),
    [
        ("sum >= 15 | 3 | 1", "566", "Won: the sum is 17, and at least 15 was needed."),
        (
            "kind >= 3 | 3 | 2 | 1",
            "123 225",
            "Lost: two dice are alike, and at least 3 were needed. That was the last roll.",
        ),
        ("has(6) unless has(1) | 2 | 3 | 1", "16", "Lost: you rolled a 1. That loses at once."),
        ("has(4, 5, 6) | 3 | 1", "446", "Lost: no die shows a 5."),
        (
            "groups(2, 2) | 4 | 1",
            "1112",
            "Lost: the dice are 1 1 1 2, and it is not so that one face shows at least "
            "twice and another at least twice.",
        ),
        ("sum in (7, 11) | 2 | 1", "44", "Lost: the sum is 8, and 7 or 11 was needed."),
        ("not sum > 5 | 2 | 1", "44", "Lost: the sum is 8, and at most 5 was needed."),
        ("sum % 5 == 0 | 2 | 1", "44", "Lost: the sum is 8, so the sum is not a multiple of 5."),
        (
            "every sum > prev(sum) | 2 | 3 | 1",
            "33 14",
            "Lost: the sum is 5, and more than 6 (the previous throw's sum) was needed. "
            "That loses at once.",
        ),
        (
            "has(1) then has(2) | 1 | 2 | 1",
            "1 3",
            "Lost: the die does not show a 2 (stage 2). That was the last roll.",
        ),
        (
            "call x in (0, 1): sum % 2 == x | 1 | 1",
            "3",
            "Lost: the number shown is 3, and the call was even.",
        ),
        (
            "kind >= 4 with wild(1) | 4 | 1",
            "1335",
            "Lost: even with the powers, three dice are alike, and at least 4 were needed.",
        ),
        (
            "has(6) | 1 | 3 | 2",
            "2 6",
            "Lost: the opponent finished on roll 1. You had not finished: the die does "
            "not show a 6.",
        ),
        (
            "has(6) | 1 | 3 | 2",
            "6 6",
            "Won: you rolled a 6. A tie goes to you, as it is your turn.",
        ),
        ("most sum | 2 | 2", "34 26", "Lost: the sum is 7, and the opponent scores 8."),
        (
            "most count(6), least sum | 3 | 2",
            "156 146",
            "Lost: the number of 6s is tied, as you and the opponent both have 1. So the sum "
            "decides, and lower wins: you have 12, and the opponent has 11.",
        ),
        (
            "most count(6), least sum | 3 | 2",
            "156 166",
            "Lost: exactly one die shows a 6, and the opponent scores two 6s.",
        ),
        (
            "most poker | 5 | 2",
            "11224 33355",
            "Lost: the dice show two pairs, and the opponent scores a full house.",
        ),
        (
            "poker >= 3 | 5 | 1",
            "11234",
            "Lost: the dice show a pair, and at least three alike was needed.",
        ),
        (
            "versus ahead > behind | 3 | 2",
            "236 235",
            "Lost: you won 0 pairs and lost 1; the card asks that you win more pairs than you "
            "lose.",
        ),
        (
            "most unique sum | 1 | 3",
            "5 2 5",
            "Lost: the number shown is 5. The last player has the same, so you cancel out.",
        ),
        (
            "second most sum | 1 | 3",
            "4 2 5",
            "Won: the number shown is 4, and 1 player ranks above you. Second place wins.",
        ),
        (
            "knockout most sum | 1 | 3",
            "4 2 5 3 1",
            "Won: the number shown is 3, and the last player scores 1.",
        ),
    ],
)
def test_the_cause_has_the_real_values(told, fields, throws, cause):
    assert told(fields, throws).status == cause


def test_a_throw_that_loses_at_once_counts_only_where_the_total_is_the_cause(told):
    pig = told("score total(sum) unless has(1) | 1 | 5 | 1", "5 1")
    assert [each.note for each in pig.earlier] == ["so far 5", "no score"]
    assert not pig.totals
    over = told("most total(sum) unless total(sum) > 6 | 1 | 2 | 2", "1 6 5 1")
    assert over.earlier[1].note == "so far 7, no score"
    assert over.totals == ["your running total is 7"]


def test_every_sensible_way_to_fill_a_line_is_offered_and_can_be_played(monkeypatch):
    task = task_of("fill kind >= 2, has(6), sum == 5", "5", 4)
    throws = iter([((0, 1, 2, 2, 3),), ((0, 0, 5),)])
    monkeypatch.setattr(Attempt, "roll_dice", lambda *_: next(throws))
    rolling._turn.cache_clear()
    played = rolling.play(task, 1, -1, [0])
    offered = {way.text.split(" on ")[0]: way.move for way in table_of(task, 1, played).partings}
    assert list(offered) == ["place 3 3", "place 1 4", "place 2 3", "place nothing"]
    ((move, worth),) = table_of(task, 1, played, offered["place 2 3"]).rolls.values()
    assert worth.startswith("If you put 2 3 on line 3 and roll 3 dice, you win the card")
    first = rolling.play(task, 1, -1, [0, move]).throws[0]
    assert [die.face for die in first.dice if die.line == 3] == [2, 3]


def test_totals_stages_and_changed_dice_are_shown(told):
    table = told("total(sum) >= 5 then total(sum) >= 20 | 1 | 3 | 1", "2 4 3")
    assert [each.note for each in table.earlier] == [
        "so far 2",
        "so far 6, stage 1 met",
        "so far 9",
    ]
    assert [step.done for step in table.steps] == [True, False]
    (throw,) = told("kind >= 3 with flip(1) | 3 | 1", "255").earlier
    assert [die.read_as for die in throw.dice] == [5, None, None]
