import pytest

from balance.api import check_project, diff
from balance.errors import BalanceError
from balance.gate.snapshot import Figure
from balance.gate.wording import moved
from balance.project.project import Project
from balance.render.ci import render, warnings_text
from balance.text.language import speaking


def test_rounding_hides_nothing():
    assert moved(Figure(chance=0.5), Figure(chance=0.50001)) == "50.000% → 50.001%"
    assert moved(Figure(chance=0.99995), Figure(chance=1)) == "99.9950% → 100%"


def test_a_baseline_is_the_same_in_every_language(project):
    english = project.baseline.read_bytes()
    project.baseline.unlink()
    with speaking("de"):
        project.update()
    assert project.baseline.read_bytes() == english


def test_the_language_changes_only_the_words(project):
    project.excuse(rule="certain", card="six", reason="why not")
    project.edit(project.tasks, "has(6)", "has(6) or has(5)")
    project.edit(project.clues, "I hoot.,weak", "I hoot.,strong")
    english = project.check(players=3).rulings
    with speaking("de"):
        german = project.check(players=3).rulings
    assert [(f.rule, f.card, f.status) for f in german] == [
        (f.rule, f.card, f.status) for f in english
    ]
    assert {"odds_drift", "clue_drift", "stale_excuse"} <= {f.rule for f in german}
    assert not {f.message for f in german} & {f.message for f in english}
    assert any("16,7% → 33,3%" in f.message for f in german)


@pytest.mark.parametrize("format", ["table", "md", "github", "junit", "json", "csv"])
def test_every_format_says_that_no_keeping_was_assumed(project, format):
    project.tasks.write_text("id,chips,dice,rolls,goal\npair,2,3,2,kind >= 2\n")
    check = project.check("check.games=0")
    said = render(check, format, 1000) + warnings_text(check, format, 1000)
    assert said.count("assume that no dice are kept") == 1


def test_the_summary_says_that_no_keeping_was_assumed(project, tmp_path):
    project.tasks.write_text("id,chips,dice,rolls,goal\npair,2,3,2,kind >= 2\n")
    project.update("check.games=0", summary=tmp_path / "summary.md")
    assert "no dice are kept" in (tmp_path / "summary.md").read_text("utf-8")


def test_verdicts_and_errors_are_in_german(project):
    with speaking("de"):
        assert "Balance-Prüfung bestanden" in render(
            check_project(Project.load(project.config)), "md"
        )
        with pytest.raises(BalanceError, match="keine Decks derselben Art"):
            diff(project.tasks, project.clues)


@pytest.mark.parametrize("name", ["tasks.csv", "base.json", "balance.toml", "out.md"])
def test_an_output_replaces_no_input_and_no_other_output(project, tmp_path, name):
    with pytest.raises(BalanceError, match="name another file"):
        check_project(
            Project.load(project.config), summary=tmp_path / "out.md", junit=tmp_path / name
        )
    assert not (tmp_path / "out.md").exists()
