"""A warning that the settings dismiss is gone everywhere, and kept with its reason."""

import ast
import json
from pathlib import Path
from typing import get_args

import pytest

import balance
from balance.cli import main
from balance.explain.traps import Kind
from balance.project.project import Project
from balance.results.dismissal import KINDS, Dismissal, WarningSettings
from balance.results.finding import Finding
from balance.studio.overview import overview_of

DECK = """id,name,chips,dice,rolls,goal,text
a,Apple,1,1,1,sum > 1,Roll three dice.
b,Birch,2,1,1,sum > 3,Roll four dice.
c,Cedar,3,1,1,sum > 4,
"""
DISMISS = '[[warnings.dismiss]]\ncard = "a"\nkind = "text"\nreason = "a joke"\n'


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("deck.csv").write_text(DECK)
    Path("balance.toml").write_text(DISMISS)

    def run(line, status=0):
        with pytest.raises(SystemExit) as exit:
            main(line.split())
        assert (exit.value.code or 0) == status
        return capsys.readouterr()

    return run


@pytest.mark.parametrize("command", ["odds --trials 0", "rewards", "annotate --out more.csv"])
def test_json_keeps_it_apart(run, command):
    found = json.loads(run(f"{command} deck.csv --format json").out)
    assert [each["card"] for each in found["warnings"] if each["kind"] == "text"] == ["b"]
    assert [(each["card"], each["reason"]) for each in found["dismissed"]] == [("a", "a joke")]


@pytest.mark.parametrize(
    "command", ["odds --trials 0", "rewards", "report --trials 0 --games 0 --formats md"]
)
def test_only_all_lists_it_and_names_the_kinds(run, command):
    brief, whole = (
        " ".join("".join(run(f"{command} deck.csv {a}")).split()) for a in ("", "--all")
    )
    assert (brief.count("three dice"), brief.count("four dice")) == (0, 1)
    assert (whole.count("three dice"), whole.count("four dice")) == (1, 1)
    assert "[kind=text, card=b]" in whole and "Reason: a joke" in whole


def test_a_report_says_each_once_and_counts_what_stands(run):
    assert "and 1 warning." in run("report deck.csv --trials 0 --games 0 --out out").out
    page = Path("out/index.html").read_text("utf-8")
    assert "and 1 warning." in page and page.count('<li class="warning"') == 1
    assert page.count("Reason: a joke") == 1
    assert page.count('<p class="warning"><a href="#finding-1">') == 1


def test_the_studio_agrees(run):
    project = Project.load()
    shown = overview_of(project.task_deck("deck.csv"), project.plan(4))
    assert [each.card for each in shown.findings if each.level == "warning"] == ["b"]
    assert shown.headline.endswith("and 1 warning.")


def test_without_a_card_it_holds_for_the_deck_but_never_for_a_fix():
    settings = WarningSettings((Dismissal(kind="text", reason="jokes"),))
    found = [Finding("text", level, "", card="b") for level in ("warning", "fix")]
    standing, dismissed = settings.sift(found)
    assert [each.level for each in standing] == ["fix"]
    assert [each.reason for each in dismissed] == ["jokes"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("a joke", " ", "dismissal 1 has no reason"),
        ('"text"', '"texts"', 'did you mean "text"?'),
        ("kind", "rule", "with card, kind and reason"),
    ],
)
def test_a_faulty_dismissal_is_refused(run, old, new, said):
    Path("balance.toml").write_text(DISMISS.replace(old, new))
    error = run("odds deck.csv", 2).err
    assert error.startswith("balance.toml: ") and said in error


def test_every_warning_has_a_kind_that_can_be_dismissed():
    kinds = set(get_args(Kind))
    for path in Path(balance.__file__).parent.rglob("*.py"):
        source = path.read_text("utf-8")
        if "Finding(" in source and path.parent.name != "gate":  # which has excuses instead
            for node in ast.walk(ast.parse(source)):
                match node:
                    case ast.Call(ast.Name("Finding"), [ast.Constant(kind), level, *_]):
                        if "warning" in ast.unparse(level):
                            kinds.add(kind)
    assert not kinds - set(KINDS)


@pytest.mark.parametrize(
    ("card", "taken", "warned"),
    [
        ("a", "a", 0),
        ("apple", "a", 0),
        ("Birch", "Birch", 1),
        ("Aple", "Aple", 1),
        ("Owl", "Owl", 0),
    ],
)
def test_a_card_is_found_by_its_id_or_a_unique_name(card, taken, warned):
    settings = WarningSettings((Dismissal(card, "text", "a joke"),))
    found, unmatched = settings.by_id({"a": "Apple", "b": "Birch", "c": "Birch"}, {"o": "Owl"})
    assert (found.dismiss[0].card, len(unmatched)) == (taken, warned)
