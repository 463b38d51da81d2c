import re
from dataclasses import dataclass
from pathlib import Path

import msgspec
import pytest

from balance.errors import BalanceError
from balance.project import load as choose
from balance.project.load import load_deck
from balance.settings import Settings, load_settings
from balance.sheets.settings import convert_settings

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_overrides_win_over_the_file():
    assert load_settings() == Settings()
    Path("balance.toml").write_text("[guessing]\nweak = 0.05\nfair = 0.2\n", encoding="utf-8-sig")
    overrides = ["fair=0.3", "order=printed", "skill=1,2"]
    settings = load_settings(
        None, [*(f"guessing.{each}" for each in overrides), "rewards.across_groups=True"]
    )
    rules = settings.guessing
    assert (rules.weak, rules.fair, rules.order, rules.skill) == (0.05, 0.3, "printed", (1, 2))
    assert settings.rewards.across_groups is True


@pytest.mark.parametrize(
    ("override", "fix"),
    [
        ("guessing.ordr=printed", 'did you mean "order"?'),
        ("gessing.order=printed", 'did you mean "guessing.order"?'),
        ("order=printed", 'did you mean "guessing.order"?'),
        ("guessing.order=up", '"printed" or "random"'),
        ("guessing.weak=4", "give a number <= 1.0"),
        ("guessing.weak=nan", "give a number"),
        ("rewards.max_chips=many", "give a whole number"),
        ("rewards.min_chips=9", "no more than max_chips"),
        ("guessing.order", "write KEY=VALUE"),
    ],
)
def test_bad_overrides(override, fix):
    with pytest.raises(BalanceError, match=f"^--set {override}: .*{re.escape(fix)}"):
        load_settings(None, [override])


def test_all_faults_of_a_file_come_in_one_run():
    Path("balance.toml").write_text('tasks = "a.csv"\n[rewards]\nmax_chip = 6\nmin_chips = 0.5\n')
    with pytest.raises(BalanceError) as caught:
        load_settings()
    assert str(caught.value).splitlines() == [
        'balance.toml: unknown setting "tasks"; did you mean "decks.tasks"?',
        'balance.toml: unknown setting "rewards.max_chip"; did you mean "max_chips"?',
        "balance.toml: rewards.min_chips cannot be 0.5; give a whole number",
    ]


def test_a_named_file_must_exist_and_parse():
    with pytest.raises(BalanceError, match="no such file"):
        load_settings("mine.toml")
    Path("mine.toml").write_text("[decks]\ntasks = cards.csv\n")
    with pytest.raises(BalanceError, match="line 2"):
        load_settings("mine.toml")


def test_a_named_deck_is_relative_to_the_file_and_stands_alone():
    Path("game").mkdir()
    Path("game/zocken.csv").write_text("id,odds\na,0.5\n")
    Path("game/balance.toml").write_text('[decks]\ntasks = "zocken.csv"\n')
    settings = load_settings("game/balance.toml")
    (deck,) = choose.decks([], settings)
    assert (deck.path, deck.starter) == (Path("game/zocken.csv"), False)
    with pytest.raises(BalanceError, match="name no clue deck"):
        choose.clue_deck(None, settings)
    with pytest.raises(BalanceError, match="this is a task deck"):
        choose.clue_deck(deck.path, settings)


def test_starter_decks_are_flagged_however_they_are_reached():
    decks = choose.decks([], Settings())
    assert [deck.path.name for deck in decks] == ["zocken.csv", "clues.csv"]
    assert all(deck.starter and not deck.warnings for deck in decks)
    assert load_deck(ROOT / "cards/clues.csv").starter


def test_every_setting_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    names = [name for table in msgspec.to_builtins(Settings()).values() for name in table]
    assert [name for name in names if not re.search(f"`{name}[`=]", manual)] == []


@dataclass(frozen=True)
class Pig:
    target: int = 100
    sudden: bool = True


class StructPig(msgspec.Struct, frozen=True):
    target: int = 100
    sudden: bool = True


@pytest.mark.parametrize("kind", [Pig, StructPig])
def test_the_settings_of_a_user_s_game(tmp_path, kind):
    (config := tmp_path / "balance.toml").write_text("[game]\ntarget = 50\n")
    values = load_settings(config, ["game.sudden=false"]).game
    assert convert_settings(values, kind) == kind(50, False)
    with pytest.raises(BalanceError) as caught:
        convert_settings({"traget": 5, "sudden": 3}, kind)
    assert str(caught.value).splitlines() == [
        'unknown setting "game.traget"; did you mean "target"?',
        "game.sudden cannot be 3; give true or false",
    ]
