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


@pytest.mark.parametrize("lang", ["en", "de"])
def test_a_check_fits_one_screen_and_all_gives_the_rest(run, monkeypatch, lang):
    monkeypatch.setenv("COLUMNS", "80")
    cards = Path(__file__).parents[2] / "cards"

    def check(deck, flags=""):
        Path("deck.csv").write_bytes((cards / deck).read_bytes())
        code, out, err = run(f"check deck.csv --set check.games=0 --lang {lang} {flags}")
        return code, (out + err).count("\n") <= 40

    assert check("draft.csv") == (2, True)
    assert check("draft.csv", "--update --baseline draft.json") == (0, True)
    assert check("draft.csv", "--strict --baseline draft.json") == (1, True)
    assert check("zocken.csv", "--update") == (0, True)
    assert check("draft.csv") == (1, True)
    assert check("draft.csv", "--all") == (1, False)
    assert check("draft.csv", "--update") == (1, True)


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
    code, out, _ = run("check --strict --format json")
    assert (code, json.loads(out)["warnings"]) == (0, [])
    code, _, err = run("init")
    assert (code, "balance.toml" in err, "baseline.json" in err) == (2, True, True)


OTHER = "id,chips,dice,goal\nodd,9,1,count(odd) == 1\n"


@pytest.mark.parametrize(
    "more", ["other.csv", "copy/deck.csv", "--with other.csv", "--set decks.tasks=other.csv"]
)
def test_trying_another_deck_leaves_the_projects_baseline_alone(run, project, more):
    Path("other.csv").write_text(OTHER)
    Path("copy").mkdir()
    Path("copy/deck.csv").write_text(DECK.format(rolls=2))
    before = Path("reports/baseline.json").read_bytes()
    code, _, err = run(f"check {more} --update")
    assert (code, "--baseline" in err) == (2, True)
    assert run(f"check {more} --update --baseline trial.json")[0] == 0
    assert run(f"check {more} --baseline trial.json")[0] == 0
    assert Path("reports/baseline.json").read_bytes() == before


def test_without_settings_the_baseline_keeps_every_deck_and_follows_a_rename(run):
    Path("copy").mkdir()
    Path("deck.csv").write_text(DECK.format(rolls=1))
    Path("copy/deck.csv").write_text(DECK.format(rolls=2))
    Path("other.csv").write_text(OTHER)
    decks = ["deck.csv", "other.csv", "copy/deck.csv", "deck.csv --with other.csv"]
    assert [run(f"check {deck} --update")[0] for deck in decks] == [0] * 4
    assert [run(f"check {deck}")[0] for deck in decks] == [0] * 4
    Path("other.csv").rename("renamed.csv")
    run("check renamed.csv --update")
    assert len(json.loads(Path("reports/baseline.json").read_text("utf-8"))["decks"]) == 4


def test_a_finding_points_into_its_expansion(run, project):
    Path("more.csv").write_text(OTHER)
    Path("balance.toml").write_text('[decks]\ntasks = ["deck.csv", "more.csv"]\n')
    out = run("check --format github --junit junit.xml")[1]
    assert "::error file=more.csv,line=2,endLine=2,title=balance%3A card_added" in out
    case = ElementTree.parse("junit.xml").find(".//testcase[@name='card_added: odd']")
    assert (case.get("classname"), case[0].text[:16]) == ("balance.tasks.more", "more.csv, row 2:")
    lines = "deck.csv --update", "--accept", "--update", "", "--update --accept", ""
    assert [run(f"check {line}")[0] for line in lines] == [2, 2, 1, 1, 0, 0]
    Path("more.csv").write_text(OTHER.replace("id,", "name,"))
    code, _, err = run("check")
    assert (code, "more.csv, row 1: no id column" in err) == (2, True)


def test_skipped_rows_are_listed_apart_from_skipped_rules(run, project):
    Path("deck.csv").write_text(DECK.format(rolls=1) + "someday,Juggle three dice,,,,\n")
    code, out, _ = run("check --format json")
    (deck,) = json.loads(out)["decks"]
    assert (code, [(each["file"], each["row"]) for each in deck["skipped_rows"]]) == (
        0,
        [("deck.csv", 5)],
    )
    assert {tuple(each) for each in deck["skipped"]} == {("rule", "reason")}


def test_an_output_replaces_no_file_of_the_project_even_if_it_is_not_read(run, project):
    Path("other.csv").write_text(OTHER)
    for flag in ("--summary deck.csv", "--junit reports/baseline.json"):
        assert run(f"check other.csv --baseline b.json --update {flag}")[0] == 2
    assert not Path("b.json").exists()
    assert [run("check --summary s.md --junit j.xml")[0] for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("flag", ["--summary", "--junit"])
def test_an_output_replaces_only_its_unedited_self(run, project, flag):
    out, baseline = Path("README.md"), Path("reports/baseline.json").read_bytes()
    out.write_text("# My game\n")
    Path("deck.csv").write_text(DECK.format(rolls=2))
    code, _, err = run(f"check --update {flag} {out}")
    assert (code, "--force" in err, out.read_text()) == (2, True, "# My game\n")
    assert Path("reports/baseline.json").read_bytes() == baseline
    assert run(f"check {flag} {out} --force")[0] == 1
    assert run(f"check --update {flag} {out}")[0] == 0
    out.write_bytes(out.read_bytes() + b"My note\n")
    assert run(f"check {flag} {out}")[0] == 2
    assert run(f"check {flag} deck.csv --force")[0] == 2


def test_the_step_summary_is_appended_to(run, project, monkeypatch):
    steps = Path("step_summary_1")
    steps.write_text("Tests passed")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(steps.resolve()))
    assert [run(f"check --summary {steps}")[0] for _ in range(2)] == [0, 0]
    text = steps.read_text("utf-8")
    assert (text.startswith("Tests passed\n"), text.count("\n## Balance check")) == (True, 2)
