"""A card that parses is solved or refused, and nothing that is said of it raises anything else."""

import os
import random
from contextlib import suppress

import pytest

from balance.dice.dice import parse_dice
from balance.errors import TaskError
from balance.explain import rolling
from balance.explain.advice import advise
from balance.explain.captions import caption
from balance.explain.examples import examples
from balance.explain.readback import read_back
from balance.explain.traps import traps, unsolved_traps
from balance.games.zocken.advice.wording import move_text, verdict_text
from balance.goals.parse import parse_goal
from balance.odds.solve import outcome_chances, score_chances, solve_task
from balance.odds.task import Task, parse_keeping, parse_rolls
from tests.oracle.combined import FORMS, combined
from tests.oracle.table import TABLE_FORMS, table_card

CARDS = 8 * int(os.environ.get("ORACLE_EFFORT", "1"))  # of each form
NO_CHOICES = ("relay", "knockout", "potato", "unique", "second")
DICE = ["1", "2", "1d2", "2d2", "3d2", "2d3", "2d{1,1}", "1d2+1d3", "2d{1,2,joker}", "1d3!", "2dF"]
RULES = ["at least 1", "at least 3", "reroll 1", "reroll 1 in all", "reroll 9 in all", "lose 1"]
RULES += ["lose 3", "stuck(1)", "stuck(1, 2)", "drop(2)", "drop(1, 2)", "opponent"]
CONDITIONS = ["has(1)", "has(2)", "has(1, 2)", "has(9)", "not has(1)", "sum >= 0", "sum >= 3"]
CONDITIONS += ["kind >= 2", "roll >= 2", "max == 2", "die(2) > 1", "2 // count(1) == 1"]
VALUES = ["sum", "0", "-sum", "count(1)", "min", "die(2)", "roll", "total(sum)", "prev(sum)"]
VALUES += ["2 // count(1)"]
TABLE_RULES = ["only(1)", "only(1, 2)"]
TABLE_DICE = ["2d{1,2,2 coin}", "1d{1,2,coin+skull}"]
TABLE_CONDITIONS = ["has(1) of new", "die(2) of new > 1", "if(has(1), 2 // count(1), 0) == 1"]
TABLE_VALUES = ["poker", "min of new", "has(1) - has(2)", "total(sum of new)", "total(-sum)"]
RIVAL_CONDITIONS = ["matches >= 1", "ahead > behind", "has(9) of rival", "prev(sum of rival) > 1"]


def blunt_goal(rng, form):
    """Often impossible, certain or undecided, which generated cards seldom are."""

    def conditions(joint, *lengths):
        return joint.join(rng.choices(CONDITIONS, k=rng.choice(lengths)))

    value = rng.choice(VALUES) + rng.choice(["", "", f" if {conditions('', 1)}"])
    last, order = rng.choice(["", "finally"]), rng.choice([", ", " then "])
    body = {
        "plain": conditions(" and ", 1, 2),
        "then": conditions(" then ", 2, 3),
        "fill": f"fill {rng.choice(['', 'several'])} {conditions(order, 1, 2, 3, 4)}",
        "contest": f"{last} {rng.choice(['most', 'least'])} {value}",
        "score": f"{last} score {rng.choice(['', '', 'least'])} {value}",
        "knockout": f"knockout most {value}",
    }.get(form, f"{form} {conditions('', 1)}")
    body += rng.choice(["", "", "", "", " with wild(1)", " with nudge(1)"])
    return body + rng.choice(["", f" unless {conditions('', 1)}"])


def blunt_table_goal(rng, form):
    def condition():
        return rng.choice(
            CONDITIONS + TABLE_CONDITIONS * 2 + RIVAL_CONDITIONS * 3 * (form == "versus")
        )

    def ranked(word=""):
        return f"{rng.choice(['most', 'least'])} {word} {rng.choice(VALUES + TABLE_VALUES)}"

    last, clause = rng.choice(["", "", "finally"]), rng.choice(["", "", f" if {condition()}"])
    plain = rng.choice(["", "every ", "finally ", f"{condition()} then "]) + condition()
    body = {
        "words": plain,
        "tie-breakers": f"{last} {ranked()}, {ranked()}{clause}",
        "versus": f"versus {plain}",
        "placing": rng.choice([ranked("unique"), f"second {ranked()}"]),
        "potato": f"knockout relay {condition()}",
        "luck": f"{last} score {rng.choice(VALUES + TABLE_VALUES)}{clause}",
    }[form]
    return body + rng.choice(["", "", "", " with wild(1)", f" unless {condition()}"])


def any_table_card(seed, form):
    """As `any_card`. Fewer fields are odd, as these forms are particular about them."""
    rng, card = random.Random(seed), table_card(seed, form)
    rules = rng.sample(RULES + TABLE_RULES, rng.randrange(3))
    keep = ", ".join([rng.choice(["no", "yes", "lock"]), *rules])
    odd = rng.choice(DICE + TABLE_DICE), rng.choice([1, 2, 3, "u"]), keep, rng.choice([1, 2, 3])
    fields = zip(card.fields.values(), odd, strict=True)
    goal = rng.choice([card.goal, *[blunt_table_goal(rng, form)] * 2])
    return goal, *(both[rng.random() < 0.25] for both in fields)


def any_card(seed, form):
    """A card whose fields need not suit each other, as goal, dice, rolls, keep and players."""
    rng, card = random.Random(seed), combined(seed, [form])
    keep = ", ".join([rng.choice(["no", "yes", "lock"]), *rng.sample(RULES, rng.randrange(3))])
    odd = blunt_goal(rng, form), rng.choice(DICE), rng.choice([1, 2, 3, "u", "u"]), keep
    fields = zip((card.goal, *card.fields.values()), (*odd, rng.choice([1, 2, 3])), strict=True)
    return tuple(rng.choice(both) for both in fields)


def check_odds(task, odds):
    assert sum(odds.seats) <= 1 + 1e-9
    for each in (odds, odds.under(take_back=False)):
        chances = [chance for row in outcome_chances(each, True) for chance in row]
        assert sum(chances) == pytest.approx(1)
        for chance in (*chances, each.p_extra_roll, each.p_chip_spent, each.p_bought_wins):
            assert chance is None or 0 <= chance <= 1
        if each.scores is not None and each.p_extra_roll is not None:
            scored = sum(score.p for row in score_chances(each, True) for score in row)
            assert scored == pytest.approx(each.p_extra_roll)
    assert all(trap.text for trap in traps(task, odds, pays=True))
    hits = odds.sample(20, extra_roll=odds.p_extra_roll is not None).hits
    assert odds.p_extra_roll != 0 or not hits


def check_advice(task, seats, seed):
    """Plays some choices at random, and asks for advice after each."""
    rng, moves = random.Random(seed), []
    while len(moves) < 5:
        played = rolling.play(task, seats, 0, moves)
        advice = advise(task, seats, played.turn.attempt)
        assert verdict_text(task, advice)
        assert all(move_text(task, choice) for choice in (*advice.choices, *advice.bought))
        if played.over:
            break
        moves.append(rng.randrange(len(played.turn.advice.choices)))


def check(goal, dice, rolls, keep, seats):
    """Whether the card was solved."""
    try:
        task = Task(parse_goal(goal), parse_dice(dice), parse_rolls(rolls), *parse_keeping(keep))
        task.check_seats(seats)
    except TaskError:
        return False
    assert read_back(task.goal, task.dice, task.rolls, task.keep, seats, task.rules)
    assert all(trap.text for trap in unsolved_traps(task, seats))
    found = examples(task, seats)
    assert all(caption(task, example, won=True) for example in found.wins)
    assert all(caption(task, example, won=False) for example in found.losses)
    solved = {}
    for play in ("best", "casual"):
        with suppress(TaskError):
            solved[play] = solve_task(task, seats, play)
    for odds in solved.values():
        check_odds(task, odds)
    if "best" in solved and task.form not in NO_CHOICES:
        with suppress(TaskError):  # real dice may divide by zero where the odds needed none
            check_advice(task, seats, goal)
    return bool(solved)


@pytest.mark.parametrize("form", FORMS)
def test_a_card_is_solved_or_refused(form):
    solved = 0
    for seed in range(CARDS):
        card = any_card(f"{form} {seed}", form)
        print(card)  # shown for a failure
        solved += check(*card)
    assert solved


@pytest.mark.parametrize("form", TABLE_FORMS)
def test_a_card_where_players_meet_is_solved_or_refused(form):
    solved = 0
    for seed in range(CARDS):
        card = any_table_card(f"{form} {seed}", form)
        print(card)  # shown for a failure
        solved += check(*card)
    assert solved
