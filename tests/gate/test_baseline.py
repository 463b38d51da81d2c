import json

import pytest

from balance.errors import BalanceError
from balance.gate.baseline import SCHEMA


def test_one_card_a_line_sorted(project):
    lines = [line for line in project.baseline.read_text().splitlines() if '"goal"' in line]
    assert [line.split('"')[1] for line in lines] == ["all", "duel", "even", "pair", "six"]


def test_another_seed_rewrites_nothing_and_an_edit_only_its_line(project):
    before = project.baseline.read_text()
    assert not project.update(seed=99).written
    project.edit(project.tasks, "Roll a six", "Throw a six")
    assert project.update(seed=5).changes == ()
    assert len(set(project.baseline.read_text().splitlines()) - set(before.splitlines())) == 1


def test_an_update_says_what_changed(project):
    project.edit(project.tasks, "1,4,1,1,no", "1,5,1,1,no")
    assert "six: chips 4 → 5" in [each.message for each in project.update().changes]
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
        lambda text: text.replace('"chance": 0.5, ', ""),
        lambda text: text.replace('"chance": 0.5,', '"chance": NaN,'),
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
    project.edit(project.baseline, f'"schema": {SCHEMA}', '"schema": 99')
    for path, cause in ((project.baseline, "newer version"), (project.tasks, "not a baseline")):
        before = path.read_bytes()
        for run in (project.check, project.update):
            with pytest.raises(BalanceError, match=cause):
                run(baseline=path)
        assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> other\n", "merge conflict"),
        (lambda text: text.replace('"cards": {', '"cards": {\n======='), "merge conflict"),
        (lambda text: text[:-20], "damaged"),
        (lambda text: text.replace('"chance": 0.5, ', ""), "damaged"),
    ],
)
def test_an_update_of_some_decks_leaves_a_damaged_baseline_alone(project, damage, cause):
    damaged = damage(project.baseline.read_text())
    project.baseline.write_text(damaged)
    with pytest.raises(BalanceError, match=f"{cause}.*other decks.*restore"):
        project.update(paths=[project.tasks])
    with pytest.raises(BalanceError, match=f"{cause}.*other decks.*restore"):
        project.update("decks.clues=[]")
    assert project.baseline.read_text() == damaged


def test_an_empty_file_has_no_decks_to_lose(project):
    project.baseline.write_text("")
    assert project.update(paths=[project.tasks]).created
