"""The gate on a game of the user's own, whose figures have a closed form."""

import json

import pytest

from balance.api import check_project, diff
from balance.errors import BalanceError
from balance.gate.baseline import read_baseline
from balance.project.project import Project
from balance.render.ci import render

# Two players take turns, and the first to hit wins. With a chance p, the first player wins
# 1 / (2 - p) of the games, which last 1 / (1 - (1 - p)^2) rounds.
GAME = """
from dataclasses import dataclass

@dataclass
class Settings:
    hit: float = 0.1
    round_limit: int = 500

settings, bots, players = Settings(), {"plain": None}, [2]

def play(table):
    while True:
        for seat in range(2):
            if table.random(seat).random() < table.settings.hit:
                yield [seat == 0, seat == 1]
                return
        yield [0, 0]
"""
FEW = "check.games=1000"


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "darts.py").write_text(GAME)
    return tmp_path / "darts.py"


def alone(game, *overrides, **options):
    return check_project(Project.load(None, [FEW, *overrides]), game=game, **options)


def rules(rulings):
    return {each.rule for each in rulings}


def test_a_game_is_recorded_with_its_settings_seats_and_length(game):
    assert alone(game, update=True).update.created
    (recorded,) = read_baseline(game.parent / "reports/baseline.json")
    assert (recorded.table, recorded.rules) == ((2, "plain"), {"hit": 0.1, "round_limit": 500})
    assert recorded.games["wins_1"].value == pytest.approx(1 / 1.9, abs=0.05)
    assert recorded.games["rounds"].value == pytest.approx(1 / 0.19, abs=0.5)
    check = alone(game, seed=1, strict=True)
    assert check.rulings == []
    assert "Checked darts.py: 2 players, 1,000 games, plain bots" in render(check, "table")
    assert not alone(game, seed=2, update=True).update.written


@pytest.mark.parametrize(
    ("setting", "broken"),
    [
        ("hit=0.101", set()),
        ("hit=0.9", {"seat_advantage", "game_length", "game_drift"}),
        ("round_limit=5", {"unfinished", "game_drift"}),
    ],
)
def test_a_changed_setting_fails(game, setting, broken):
    alone(game, update=True)
    assert rules(alone(game, f"game.{setting}").failures) == {"rules_drift", *broken}


def test_changed_code_is_drift_and_a_diff_of_baselines_lists_it(game):
    alone(game, update=True, baseline="old.json")
    game.write_text(GAME.replace("< table.settings.hit", "< table.settings.hit / 3"))
    (found,) = alone(game, baseline="old.json").failures
    assert (found.rule, found.file) == ("game_drift", "darts.py")
    alone(game, update=True, baseline="new.json")
    (change,) = diff("old.json", "new.json").changes
    assert change.after == pytest.approx(1 / (1 - (1 - 0.1 / 3) ** 2), abs=1.5)


def test_a_check_of_the_decks_alone_keeps_the_game_until_its_file_is_gone(project, game):
    def kinds():
        return [each["kind"] for each in json.loads(project.baseline.read_text())["decks"]]

    assert project.found("new", game=game) == {("deck_added", None)}
    project.update(game=game)
    assert project.check(game=game).rulings == []
    assert not project.update().written
    (warning,) = project.check().rulings
    assert (warning.fails, "--game" in warning.message) == (False, True)
    assert kinds() == ["tasks", "game", "clues"]
    game.unlink()
    assert project.found("new") == {("deck_removed", None)}
    project.update()
    assert kinds() == ["tasks", "clues"]


def test_another_game_is_recorded_beside_it_and_a_renamed_one_takes_its_place(game):
    other = game.with_name("other.py")
    other.write_text(GAME)
    alone(game, update=True)
    (found,) = alone(other).failures
    assert (found.rule, "again with --update" in found.remedy) == ("deck_added", True)
    alone(other, update=True)
    assert alone(game.rename("renamed.py"), update=True).passed
    recorded = read_baseline(game.parent / "reports/baseline.json")
    assert [each.name for each in recorded] == ["other.py", "renamed.py"]


def test_a_renamed_bot_asks_for_an_update(game):
    alone(game, update=True)
    game.write_text(GAME.replace('"plain"', '"careful"'))
    with pytest.raises(BalanceError, match=r"(?s)unknown bot.*--update"):
        alone(game)
    assert alone(game, update=True).passed


def test_tension_drifts_though_the_seats_and_the_length_stay(game):
    alone(game, update=True)
    game.write_text(GAME.replace("yield [0, 0]", "yield [table.round % 2, 0.5]"))
    effects = [each.message.split(": ")[1] for each in alone(game).failures]
    assert sorted(each.split()[0] for each in effects) == ["comebacks", "lead"]
