import json
from pathlib import Path

import pytest

from balance.errors import BalanceError
from balance.gate.baseline import read_baseline

FORMAT_1 = Path(__file__).with_name("format-1.json")


def test_format_1_still_opens_and_passes(project):
    tasks, clues = read_baseline(FORMAT_1)
    assert (tasks.tasks["six"].exact, clues.ids) == ("1/6", {"Owl"})
    assert project.check(baseline=FORMAT_1).passed


def test_one_card_a_line_sorted(project):
    lines = [line for line in project.baseline.read_text().splitlines() if '"odds"' in line]
    assert [line.split('"')[1] for line in lines] == ["all", "duel", "even", "pair", "six"]


def test_another_seed_rewrites_nothing_and_an_edit_only_its_line(project):
    before = project.baseline.read_text()
    assert not project.update(seed=99).written
    project.edit(project.tasks, "Roll a six", "Throw a six")
    assert project.update(seed=5).diff.changes == ()
    assert len(set(project.baseline.read_text().splitlines()) - set(before.splitlines())) == 1


def test_an_update_says_what_changed(project):
    project.edit(project.tasks, "1,4,1,1,no", "1,5,1,1,no")
    assert "six: chips 4 → 5" in [each.message for each in project.update().diff.changes]
    assert project.check(seed=3).passed


def test_a_missing_baseline_names_the_fix(project):
    project.baseline.unlink()
    with pytest.raises(BalanceError, match="--update"):
        project.check()


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:300],
        lambda text: "",
        lambda text: text.replace('"players": 4', '"players": 3'),
        lambda text: text.replace("[[0.5]]", "[]"),
        lambda text: text.replace("[[0.5]]", "[[NaN]]"),
        lambda text: json.dumps(json.loads(text) | {"decks": []}),
    ],
)
def test_a_damaged_baseline_is_refused_until_updated(project, damage):
    project.baseline.write_text(damage(project.baseline.read_text()))
    with pytest.raises(BalanceError, match=r"damaged.*--update"):
        project.check()
    assert project.update().created
    assert project.check().passed


def test_a_newer_baseline_and_other_files_are_never_replaced(project):
    project.edit(project.baseline, '"schema": 2', '"schema": 99')
    for path, cause in ((project.baseline, "newer version"), (project.tasks, "not a baseline")):
        before = path.read_bytes()
        for run in (project.check, project.update):
            with pytest.raises(BalanceError, match=cause):
                run(baseline=path)
        assert path.read_bytes() == before
