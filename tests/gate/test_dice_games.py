"""The gate on the settings and the penalty column of dice games other than Zocken."""

import shutil

import pytest

from balance.gate.baseline import read_baseline
from balance.gate.snapshot import Figure
from balance.gate.wording import shown
from tests.gate.test_migrations import NO_GAMES, SCORE_CARD, frozen


@pytest.fixture(params=[5, 6])
def stored(project, request):
    """A project with a baseline from before these settings, or from after."""
    project.tasks.write_text(project.tasks.read_text() + SCORE_CARD)
    shutil.copy(frozen(request.param), project.baseline)
    return project


def drift(project, *rules):
    check = project.check(NO_GAMES, "check.bots=simple", *(f"zocken.{each}" for each in rules))
    return [each.message for each in check.failures if each.rule.endswith("_drift")]


def test_each_setting_is_drift_and_only_it_is_named(stored):
    for rules in (
        ["win=rounds"],
        ["market=3", "win=target"],
        ["rounds=9", "target=30"],
        ["actions=[]"],
        ["extra_cards=[1,0]"],
        ["start_chips=[1,2]"],
    ):
        named = sorted(message.split()[0] for message in drift(stored, *rules))
        assert named == [f"zocken.{each.partition('=')[0]}" for each in rules]


def test_the_box_and_another_spelling_are_no_drift(stored):
    actions = 'actions=["swap", "extra_roll", "discard", "extra_turn", "force_draw"]'
    assert drift(stored, "dice_in_box=12", "start_chips=[1,1]", actions) == []


def test_a_penalty_is_drift(stored):
    heading, six, *others = stored.tasks.read_text().splitlines()
    stored.tasks.write_text("\n".join([f"{heading},penalty", f"{six},2", *others]))
    assert drift(stored) == ["six: penalty 0 → 2"]


def test_nothing_is_stored_that_the_game_lacks(project):
    project.update(NO_GAMES, "zocken.win=rounds", "zocken.market=3", "zocken.actions=[]")
    tasks = read_baseline(project.baseline)[0]
    assert set(tasks.rules) == {"win", "target", "rounds", "market", "actions", "start_chips"}
    assert not any("extra_roll" in name for card in tasks.cards.values() for name in card.figures)


def test_an_update_adds_tension_to_an_older_baseline(stored):
    stored.update("check.bots=simple")
    for each in read_baseline(stored.baseline):
        assert [*each.games][-3:] == ["comeback", "lead_changes", "margin"]


def test_a_fixed_length_is_shown_without_an_interval():
    assert shown(Figure(mean=8, spread=0, trials=2000)) == "8 (in every game)"
    assert "sampled" in shown(Figure(mean=8, spread=0.5, trials=2000))
