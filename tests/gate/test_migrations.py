"""Each file in frozen/ was written by a release of its format. Never edit one."""

import json
import shutil
from collections import Counter
from pathlib import Path

import msgspec
import pytest

from balance.api import diff
from balance.errors import BalanceError
from balance.gate.baseline import SCHEMA, read_baseline

FROZEN = Path(__file__).with_name("frozen")
NO_GAMES = "check.games=0"
SCORE_CARD = "bank,Bank,Score the sum,1,score,2,1,no,score sum unless has(1),4\n"


def frozen(schema):
    return FROZEN / f"format-{schema}.json"


def older_lines(check):
    return [each for each in check.rulings if "older version" in each.message]


def leaves(value):
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return Counter(leaf for part in parts for leaf in leaves(part).elements())
    return Counter([value])


@pytest.mark.parametrize("schema", range(1, SCHEMA + 1))
def test_every_format_opens_whole(schema):
    stored = json.loads(frozen(schema).read_text("utf-8"))
    assert stored["schema"] == schema
    opened = json.loads(msgspec.json.encode(read_baseline(frozen(schema))))
    for old, new in zip(stored["decks"], opened, strict=True):
        cards = old.pop("tasks", None) or old.pop("clues", None) or old.pop("cards")
        assert cards.keys() == new["cards"].keys()
        for id, card in cards.items():
            assert leaves(card) <= leaves(new["cards"][id])
        assert leaves(old.pop("games", [])) <= leaves(new.get("games", []))
        assert old.pop("rules").items() <= new["rules"].items()
        assert old.items() <= new.items()


@pytest.mark.parametrize(
    ("schema", "setting"),
    [
        (1, "zocken.last_round_draw=true"),
        (2, "check.min_odds=0.2"),
        (3, "check.bots=simple"),
        (4, "check.bots=expert"),
        (5, "check.bots=simple"),
        (6, "check.bots=simple"),
    ],
)
def test_a_baseline_passes_in_silence_if_nothing_differs(project, schema, setting):
    if schema in (3, 5, 6):
        project.tasks.write_text(project.tasks.read_text() + SCORE_CARD)
    fresh = project.baseline.with_name("fresh.json")
    project.update(NO_GAMES, setting, baseline=fresh)
    shutil.copy(frozen(schema), project.baseline)
    check = project.check("check.bots=simple", setting, *([NO_GAMES] if schema == 4 else []))
    assert (check.passed, check.warnings) == (True, ())
    # A figure that the migration named otherwise would never be compared.
    for old, new in zip(read_baseline(project.baseline), read_baseline(fresh), strict=True):
        for id, card in new.cards.items():
            assert (old.cards[id].inputs, old.cards[id].figures) == (card.inputs, card.figures)


@pytest.mark.parametrize(
    ("old", "new"), [("[[0.5]]", "[]"), ("[[0.5]]", "[[2]]"), ('"players": 4', '"players": 3')]
)
def test_a_damaged_older_baseline_is_refused(project, old, new):
    shutil.copy(frozen(4), project.baseline)
    project.edit(project.baseline, old, new)
    with pytest.raises(BalanceError, match="damaged"):
        project.check(NO_GAMES)


def test_a_changed_default_is_drift_with_one_added_line_until_an_update(project):
    shutil.copy(frozen(1), project.baseline)
    project.edit(project.clues, "weak", "fair")
    check = project.check(NO_GAMES)
    assert "zocken.last_round_draw true → false" in [each.message for each in check.failures]
    (line,) = older_lines(check)
    assert "--update" in line.message
    assert "older version" in diff(project.baseline, project.tasks).notes[0]
    project.update(NO_GAMES)
    assert json.loads(project.baseline.read_text())["schema"] == SCHEMA
    assert project.check(NO_GAMES).rulings == []


def test_games_of_the_former_default_bots_are_drift_until_an_update(project):
    shutil.copy(frozen(1), project.baseline)
    rule = "zocken.last_round_draw=true"
    check = project.check(rule)
    (found,) = check.failures
    assert (found.rule, found.group, len(older_lines(check))) == ("game_drift", "changed", 1)
    (edit,) = found.edits
    assert project.check(rule, f"{edit.field}={edit.value}").passed
    project.update(rule)
    assert project.check(rule).rulings == []


def test_a_deck_stays_older_until_it_is_updated_itself(project):
    shutil.copy(frozen(2), project.baseline)
    project.update(NO_GAMES, paths=[project.tasks])
    project.edit(project.tasks, "has(6)", "sum > 4")
    check = project.check(NO_GAMES)
    assert (check.passed, older_lines(check)) == (False, [])
    project.edit(project.clues, "weak", "fair")
    assert len(older_lines(project.check(NO_GAMES))) == 1


def test_a_score_card_of_format_3_is_compared(project):
    shutil.copy(frozen(3), project.baseline)
    project.tasks.write_text(project.tasks.read_text() + SCORE_CARD.replace("(1)", "(6)"))
    assert ("odds_drift", "bank") in project.found("new", NO_GAMES)


def first_format(project, tasks):
    """Makes the baseline one of format 1 that has only these cards."""
    stored = json.loads(frozen(1).read_text("utf-8"))
    stored["decks"][0]["tasks"] = tasks(stored["decks"][0]["tasks"])
    project.baseline.write_text(json.dumps(stored))


def test_an_impossible_card_fails_in_a_table_that_the_older_version_did_not_read(project):
    first_format(project, lambda tasks: {"pair": tasks["pair"]})
    project.tasks.write_text(
        "id,chips,dice,goal\nsix,4,1,sum > 6\neven,3,1,count(even) == 1\n\n"
        "id,text,chips,dice,rolls,keep,goal,copies\npair,Roll a pair,2,3,2,yes,kind >= 2,8\n"
    )
    assert project.found("new", NO_GAMES, "zocken.last_round_draw=true") == {
        ("impossible", "six"),
        ("card_added", "six"),
        ("card_added", "even"),
    }


def test_the_one_given_figure_that_format_1_repeated_is_no_drift(project):
    odds = [[0.4, *[0.6 / others] * others] for others in range(1, 6)]
    odds[2] = [0.4, 0.2, 0.2, 0.2]
    card = {"chips": 3, "odds": odds, "exact": "2/5", "method": "given", "players": "all"}
    first_format(project, lambda _: {"stack": card})
    project.tasks.write_text("id,players,chips,odds\nstack,all,3,0.4\n")
    assert project.check(NO_GAMES, "zocken.last_round_draw=true").passed


def test_the_dice_beside_given_odds_are_compared_if_they_were_recorded(project):
    card = {"chips": 3, "odds": [[0.4]], "exact": "2/5", "method": "given"}
    project.tasks.write_text("id,chips,dice,odds\nstack,3,4,0.4\n")
    for printed, found in ({}, set()), ({"printed": ["5d6", "", ""]}, {("stale_odds", "stack")}):
        first_format(project, lambda _, printed=printed: {"stack": card | printed})
        assert project.found("new", NO_GAMES, "zocken.last_round_draw=true") == found
