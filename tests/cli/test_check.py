import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from balance.cli import main

DECK = """id,text,chips,dice,rolls,goal
even,"Roll an
even number",1,1,1,count(even) == 1
six,Roll a six,3,1,{rolls},sum == 6
never,Roll a seven,5,1,1,sum == 7
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path(".git").mkdir()

    def run(line):
        with pytest.raises(SystemExit) as exit:
            main(line.split())
        return exit.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def project(run):
    Path("balance.toml").write_text('[decks]\ntasks = "deck.csv"\n[check]\ngames = 0\n')
    Path("deck.csv").write_text(DECK.format(rolls=1))
    assert run("check --update")[0] == 0


def test_no_deck_or_no_baseline_is_bad_input(run):
    assert run("check")[0] == 2
    Path("deck.csv").write_text(DECK.format(rolls=1))
    code, out, err = run("check deck.csv --format github")
    assert (code, out.count("\n"), out[:7]) == (2, 1, "::error")
    assert "--update" in err


def test_known_findings_pass_unless_strict(run, project):
    code, out, _ = run("check --format json")
    document = json.loads(out)
    assert (code, document["passed"], document["findings"]) == (0, True, [])
    assert ("never", "impossible") in [(each["card"], each["rule"]) for each in document["known"]]
    assert run("check --strict")[0] == 1


def test_an_edit_fails_in_every_output_until_it_is_accepted(run, project):
    Path("deck.csv").write_text(DECK.format(rolls=2))
    code, out, _ = run("check --format github --junit out/junit.xml --summary out/summary.md")
    assert code == 1
    assert "::error file=deck.csv,line=4,endLine=4,title=balance%3A odds_drift" in out
    assert "30.6%" in ElementTree.parse("out/junit.xml").find(".//failure").text
    assert Path("out/summary.md").read_text("utf-8").startswith("## Balance check failed")
    code, out, _ = run("check --update")
    assert (code, "rolls 1 → 2" in out) == (0, True)
    assert run("check")[0] == 0


def test_an_error_that_quotes_a_card_gives_no_command(run, project):
    Path("deck.csv").write_text('id,chips,dice,goal\na,"x ##[error]y\n::error::z",1,sum > 1\n')
    code, _, err = run("check")
    assert code == 2
    assert "##[" not in err
    assert "\n::" not in err


def test_diff(run, project):
    Path("new.csv").write_text(DECK.format(rolls=2))
    for old in ("deck.csv", "reports/baseline.json"):
        code, out, _ = run(f"diff {old} new.csv --format json")
        (change,) = json.loads(out)["changes"]
        assert (code, change["card"]) == (0, "six")
        assert (change["before"], change["after"]) == pytest.approx((1 / 6, 11 / 36))
    for format in ("table", "csv", "md"):
        assert "rolls 1 → 2" in run(f"diff deck.csv new.csv --format {format}")[1]
    assert "No change" in run("diff deck.csv deck.csv")[1]


def test_a_new_project_passes_and_is_not_started_twice(run):
    code, out, _ = run("init --source https://example.org/team/tool.git")
    assert (code, "git+https://example.org/team/tool.git" in out) == (0, True)
    code, out, _ = run("check --format json")
    assert (code, json.loads(out)["warnings"]) == (0, [])
    code, _, err = run("init")
    assert (code, "balance.toml" in err, "baseline.json" in err) == (2, True, True)
