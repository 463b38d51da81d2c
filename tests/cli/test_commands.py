import csv
import io
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from balance.cli import main
from balance.games.zocken import analysis as task_study
from tests.decks.samples import CLUES, TASKS, write


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    write(tmp_path, "tasks.csv", TASKS)
    write(tmp_path, "clues.csv", CLUES)

    def run(line):
        with pytest.raises(SystemExit) as exit:
            main(line.split())
        return exit.value.code, *capsys.readouterr()

    return run


def cards(run, line):
    code, out, _ = run(f"{line} --format json")
    document = json.loads(out)
    assert (code, document["schema"]) == (0, 1)
    return {card["id"]: card for card in document["cards"]}


def test_odds(run):
    found = cards(run, "odds tasks.csv --players 2 --trials 2000")
    six, first, told = found["six"], found["first"], found["told"]
    assert (six["exact"], six["chips"], six["seats"]) == ("1/6", 4, [1 / 6])
    assert six["p_extra_roll"] == pytest.approx(11 / 36)
    assert six["mc"]["low"] < six["mc"]["p"] < six["mc"]["high"]
    assert six["mc"]["trials"] == 2000
    assert first["seats"] == pytest.approx([6 / 11, 5 / 11])
    assert first["expected_rolls"] == pytest.approx(6)
    assert (told["p"], told["exact"], told["mc"], told["method"]) == (0.35, None, None, "given")
    assert cards(run, "odds tasks.csv --trials 0")["six"]["mc"] is None


def test_only_the_seed_changes_the_sample(run):
    line = "odds tasks.csv --trials 2000 --format csv"
    assert run(line) == run(line) != run(f"{line} --seed 0")


def test_rewards(run):
    found = cards(run, "rewards tasks.csv")
    assert [id for id in found if found[id]["verdict"] != "ok"] == ["snake", "idea"]
    assert (found["snake"]["range"], found["snake"]["instead"]) == ([4, 5], [])
    lax = "--set rewards.harder_points=100 --set rewards.harder_ratio=100"
    assert cards(run, f"rewards tasks.csv {lax}")["snake"]["verdict"] == "ok"


def test_findings_on_impossible_and_certain_cards_and_on_wide_bands(run, tmp_path):
    def findings(rows):
        write(tmp_path, "given.csv", "id,chips,odds\n" + rows.replace(" ", "\n"))
        document = json.loads(run("rewards given.csv --format json")[1])
        return [(found["level"], found["message"]) for found in document["findings"]]

    found = findings("A,5,0% B,1,100% C,1,60%")
    assert found[0][0] == "fix"
    assert found[0][1].startswith("A can never be won.")
    assert found[1][1].startswith("B cannot be lost.")
    assert found[2][1].startswith("The rewards do not rise")  # A's 5 chips do not count
    assert found[3][0] == "warning"
    assert "C is far harder than B" in found[3][1]
    planted = findings("A,1,10% B,1,70% C,2,50% D,3,30% E,4,20%")
    assert [level for level, text in planted if "only because of A" in text] == ["note"]


def test_clues(run):
    even = cards(run, "clues clues.csv")["Even"]
    assert even["method"] == "exact"
    assert even["reader_points"] == pytest.approx(4.580941)
    assert even["guesser_points"] == pytest.approx([5.218708, 5.326526, 4.873825])
    assert sum(even["solved_at"]) + even["unsolved"] == pytest.approx(1)


def test_report(run):
    code, out, _ = run("report tasks.csv --trials 0 --games 0")
    assert code == 0
    assert "Snake eyes succeeds" in out
    assert Path("reports/latest/index.html").is_file()
    written = list(csv.DictReader(Path("reports/latest/odds.csv").read_text().splitlines()))
    printed = list(csv.DictReader(run("odds tasks.csv --trials 0 --format csv")[1].splitlines()))
    for row in written:
        del row["provenance"]
        row |= dict.fromkeys(("text", "read_back", "winning", "losing"), "")  # in goals.csv
    assert written == printed


@pytest.mark.parametrize(
    "line", ["odds tasks.csv", "rewards tasks.csv", "clues clues.csv --players 6"]
)
def test_each_format(run, line):
    assert max(map(len, run(line)[1].splitlines())) <= 80
    assert "| Even |" in run(f"{line} --format md")[1]
    rows = csv.DictReader(io.StringIO(run(f"{line} --format csv")[1]))
    assert [row["id"] for row in rows] == list(cards(run, line))


def test_the_starter_deck_is_called_made_up_on_stderr(run):
    _, out, err = run("clues --trials 0 --format json")
    assert json.loads(out)["starter"]
    assert "our own invention" in err
    assert "model-labelled" in err


def test_a_disagreement_raises_an_alarm(run, monkeypatch):
    honest = task_study.sample_cards
    monkeypatch.setattr(
        task_study, "sample_cards", lambda *args: [replace(c, alarm=True) for c in honest(*args)]
    )
    assert run("odds tasks.csv --trials 100")[2].startswith("Alarm")
    run("report tasks.csv --trials 100 --games 0 --formats json")
    findings = json.loads(Path("reports/latest/report.json").read_text())["findings"]
    assert findings[0]["level"] == "alarm"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("odds missing.csv", "missing.csv"),
        ("odds clues.csv", "clue deck"),
        ("odds tasks.csv --players 9", "from 2 to 6"),
        ("odds tasks.csv --trials -1", "from 0 to"),
        ("odds tasks.csv --format xml", "json"),
        ("rewards tasks.csv --set rewards.harder_point=1", "harder_points"),
        ("report tasks.csv --formats htlm", 'did you mean "html"'),
        ("report tasks.csv --formats csv --out tasks.csv", "not a folder"),
    ],
)
def test_bad_input_exits_2_with_the_fix(run, line, words):
    code, out, err = run(line)
    assert (code, out) == (2, "")
    assert words in err


def test_ctrl_c_is_quiet(run, monkeypatch):
    def interrupt(*args):
        raise KeyboardInterrupt

    monkeypatch.setattr(task_study, "sample_cards", interrupt)
    code, out, err = run("odds tasks.csv")
    assert (code, out, err.strip()) == (130, "", "")


def python(*args, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "check": True} | options
    return subprocess.run([sys.executable, *args], timeout=60, **options)


def test_a_closed_pipe_is_quiet(run):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        assert python("-m", "balance", "clues", "clues.csv", stdout=pipe).stderr == b""


def test_an_ascii_terminal_gets_every_name(run, tmp_path):
    write(tmp_path, "tasks.csv", TASKS.replace("Told", "Würfel"))
    line, env = (
        ["-m", "balance", "rewards", "tasks.csv"],
        os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert b"Wuerfel" in python(*line, "--all", env=env).stdout
    assert "Würfel".encode() in python(*line, "--format", "csv", env=env).stdout


def test_heavy_libraries_load_only_when_needed(run):
    script = """
import sys, balance.cli
assert not {"numpy", "rich", "lark"} & set(sys.modules)
balance.cli.app(["odds", "tasks.csv"], standalone_mode=False)
assert not {"pandas", "matplotlib", "jinja2", "scipy.stats"} & set(sys.modules)
for line in (
    "rewards tasks.csv",
    "clues clues.csv --trials 0",
    "try sum>6 --dice 2",
    "report tasks.csv --trials 0 --formats csv",  # unpriced, so it cannot be played
    "report --trials 0 --games 0 --formats csv",
):
    balance.cli.app(line.split(), standalone_mode=False)
assert "numba" not in sys.modules
"""
    assert b"Snake eyes" in python("-c", script).stdout
