"""Each project in frozen/ passed `check --strict` with the release that wrote its baseline."""

import shutil
from pathlib import Path

import msgspec
import pytest

from balance.commands import gate
from balance.commands.gate import diff
from balance.decks.settings import load_settings
from balance.errors import BalanceError
from balance.gate import upgrades

FROZEN = Path(__file__).with_name("frozen")
# By project: what its warning says, a real edit, and the rule that the edit breaks.
CASES = {
    "two-tables": ("six: card added", "pair,2,3", "pair,2,4", "odds_drift"),
    "total-row": ("Average: card removed", "risky,3", "risky,4", "chips_drift"),
    "side-table": ("even: copies 2 → 1", "has(6)", "sum > 4", "odds_drift"),
    "keep-heading": ("keep no → yes: 11.1% → 36.3%", "3,5,3", "3,5,2", "odds_drift"),
    "cyrillic": ("шестёрка: card added", ",4,1,", ",5,1,", "chips_drift"),
    "greek": ("Κουκουβάγια: card added", "weak", "strong", "clue_drift"),
    "given-odds": ("stack: its given odds stood for every", "0.3", "0.35", "odds_drift"),
    "answer-in-clue": ("Owl has its answer in a clue", "am sly", "am a fox", "answer_in_clue"),
    "german": ("Die Sonne has its answer", "bin kalt", "bin ein Eis", "answer_in_clue"),
    "numeric-certain": ("climb can never be lost", "has(6)", "sum > 0", "certain"),
    "huge-pool": ("top has odds of", "has(6)", "sum > 4", "odds_drift"),
    "impossible-ranked": ("six is underpaid", "most,1", "most,5", "reward_order"),
}


@pytest.fixture
def thaw(tmp_path, monkeypatch):
    def thaw(name):
        monkeypatch.chdir(shutil.copytree(FROZEN / name, tmp_path / name))

    return thaw


def edit(old, new, path=Path("deck.csv")):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def check(*overrides, strict=False):
    return gate.check(settings=load_settings(None, overrides), strict=strict)


def upgraded(result):
    return " ".join(each.message for each in result.findings if each.rule == "upgrade")


@pytest.mark.parametrize("name", CASES)
def test_an_upgrade_only_warns_until_the_next_update(thaw, name):
    thaw(name)
    result = check(strict=True)
    assert result.passed
    assert CASES[name][0] in upgraded(result)
    gate.update(settings=load_settings())
    after = check()
    assert (after.passed, upgraded(after)) == (True, "")


@pytest.mark.parametrize("name", CASES)
def test_a_real_edit_still_fails(thaw, name):
    thaw(name)
    _, old, new, rule = CASES[name]
    edit(old, new)
    assert rule in {each.rule for each in check().failures}


def test_the_starter_project_only_hears_of_the_new_default(thaw):
    thaw("starter")
    (note,) = check(strict=True).findings
    assert (note.rule, note.status) == ("upgrade", "warning")
    assert "last_round_draw" in note.message
    assert check("zocken.last_round_draw=true", strict=True).findings == ()
    assert not check("zocken.swap_cost=2", "check.games=0").passed


@pytest.mark.parametrize("key", ["last_round_draw", "take_back"])
def test_setting_a_switch_is_an_edit(thaw, key):
    thaw("starter")
    failures = check(f"zocken.{key}=false", "check.games=0").failures
    assert any(f"zocken.{key} true → false" in each.message for each in failures)


def test_the_pace_is_never_drift(thaw):
    thaw("starter")
    assert check("zocken.seconds_per_roll=9", "zocken.seconds_per_turn=1", "check.games=0").passed


def test_only_an_old_default_is_kept(thaw):
    thaw("starter")
    gate.update(settings=load_settings(None, ["zocken.last_round_draw=true", "check.games=0"]))
    assert "rules_drift" in {each.rule for each in check("check.games=0").failures}


@pytest.mark.parametrize("name", ["answer-in-clue", "german", "numeric-certain"])
def test_a_new_rule_fails_strictly_once_it_is_known(thaw, name):
    thaw(name)
    assert not gate.update(settings=load_settings(), strict=True).check.passed


def test_a_sheet_that_is_now_refused_warns_unless_it_was_edited(thaw):
    thaw("keep-blank")
    result = check(strict=True)
    assert result.passed
    assert "row 3" in upgraded(result)
    edit("3,5,3", "3,5,2")
    with pytest.raises(BalanceError, match="row 3"):
        check()


def test_a_row_that_only_the_earlier_version_took_for_a_card_is_no_edit(thaw):
    thaw("given-odds")
    edit("0.6\n", "0.6\nAverage,1,2,,,0.45\n")
    assert check(strict=True).passed


def test_mapping_a_column_is_an_edit(thaw):
    thaw("given-odds")
    assert not check("columns.chips=dice").passed


def test_diff_says_that_the_upgrade_may_be_the_cause(thaw):
    thaw("keep-heading")
    assert "upgrade" in diff("reports/baseline.json", "deck.csv", load_settings()).notes[-1]


def test_one_entry_covers_a_changed_default(project, monkeypatch):
    def undo(deck, settings):
        rules = msgspec.structs.replace(settings.zocken, start_chips=2)
        return deck, msgspec.structs.replace(settings, zocken=rules)

    project.update("zocken.start_chips=2")
    assert not project.check().passed
    entry = upgrades.Upgrade(upgrades.REVISION + 1, "players start with one chip", undo)
    monkeypatch.setattr(upgrades, "UPGRADES", (*upgrades.UPGRADES, entry))
    result = project.check()
    assert result.passed
    assert "start with one chip" in upgraded(result)
    assert not project.check("zocken.swap_cost=2").passed
