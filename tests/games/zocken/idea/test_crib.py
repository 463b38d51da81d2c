"""Every example in the crib and in the manual is run."""

import re
from pathlib import Path

import pytest

from balance.cli.workbench import goals
from balance.dice.dice import KEYWORDS, parse_dice
from balance.games.zocken.idea import crib
from balance.goals.hints import POWERS
from balance.goals.parse import parse_goal
from balance.goals.words import WORDS
from balance.odds.solve import solve

DOCS = Path(__file__).parents[4] / "docs"
MANUAL = (DOCS / "goals.md").read_text("utf-8")
IN_MANUAL = re.findall(r"^\| `([^`]+)` \| (\d+) \|", MANUAL, re.MULTILINE)
ONE_THROW = "+".join(f"d{{{face}}}" for face in crib.THROW)  # dice with one side each


@pytest.mark.parametrize(("value", "gives"), [*(row[:2] for row in crib.VALUES), *IN_MANUAL])
def test_values(value, gives):
    assert solve(f"{value} == {gives}", ONE_THROW).p == 1


def test_the_manual_has_the_same_throw_and_values():
    assert f"the throw {' '.join(map(str, crib.THROW))}." in MANUAL
    assert {value for value, _ in IN_MANUAL} == {row[0] for row in crib.VALUES}


@pytest.mark.parametrize("condition", [row[0] for row in crib.CONDITIONS])
def test_conditions(condition):
    assert solve(condition, ONE_THROW).p == 1


def test_goals_can_be_won_and_lost():
    forms = MANUAL.split("## Goals")[1].split("\n## ")[0]
    manual = re.findall(r"^\| `[^|]+` \| `([^`]+)` \|", forms, re.MULTILINE)
    assert len(manual) >= 10
    for goal in manual:
        assert 0 < solve(goal, 2 if "prev" in goal or "total" in goal else 4, 3, players=2).p < 1
    for goal, _ in (*crib.HISTORY, *crib.GOALS, *crib.TABLE_GOALS, *crib.VERSUS):
        rolls = {"knockout": 1, "unique": 1, "potato": "unlimited"}.get(parse_goal(goal).form, 3)
        assert 0 < solve(goal, 2, rolls, players=2).p < 1


def test_the_manual_measures_a_throw_against_the_rival_dice():
    page = (DOCS / "table-cards.md").read_text("utf-8")
    assert "your throw 6 3 3 against the rival dice 5 4 3" in page
    values = re.findall(r"^\| `([^`]+)` \| (\d+) \|", page, re.MULTILINE)
    assert len(values) == 4
    these = "has(6, 3, 3) and has(5, 4, 3) of rival"
    for value, gives in values:
        assert solve(f"versus {these} and {value} == {gives}", 3, players=2).p > 0


@pytest.mark.parametrize("goal", [row[0] for row in crib.COLOURS + crib.POWERS + crib.MORE_GOALS])
def test_further_forms_can_be_won_and_lost(goal):
    assert 0 < solve(goal, crib.COLOURED, 3).p < 1


@pytest.mark.parametrize("keep", [row[0] for row in crib.KEEPING])
def test_each_keeping_rule_costs_something(keep):
    assert 0 < solve("sum >= 15", 4, 3, keep).p < solve("sum >= 15", 4, 3, keep.split(",")[0]).p


def test_it_fits_two_screens_and_has_every_word(capsys):
    goals()
    text = capsys.readouterr().out
    lines = text.splitlines()
    assert len(lines) <= 80 and max(map(len, lines)) <= 80
    assert {*WORDS, *KEYWORDS, *POWERS} <= set(re.findall(r"\w+", text))
    dice = re.search(r"Dice: (.*?)  ", text)[1].split(", ")
    assert [parse_dice(each).count for each in dice] == [5, 5, 3, 3, 4]
