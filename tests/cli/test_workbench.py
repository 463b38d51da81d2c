import csv
import io
import json
import re
import shlex
import subprocess
import sys
from fractions import Fraction
from math import comb, factorial
from pathlib import Path

import pytest

import balance
from balance.cli import main
from tests.decks.samples import TASKS, write

DECK = """\
id,text,players,chips,dice,rolls,keep,goal
plain,A six,1,2,1,1,no,has(6)
plan,Fifteen or more,1,1,3,3,yes,sum >= 15
never,Thirteen,1,5,2,1,no,sum == 13
trap,Stay low,1,1,1,3,no,total(sum) <= 8
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    write(tmp_path, "tasks.csv", TASKS)
    write(tmp_path, "deck.csv", DECK)

    def run(line):
        with pytest.raises(SystemExit) as exit:
            main(shlex.split(line))
        return exit.value.code, *capsys.readouterr()

    return run


def cards(run, line):
    code, out, err = run(f"{line} --format json")
    assert code == 0, err
    return json.loads(out)["cards"]


def test_one_idea_has_the_fields_of_odds(run):
    (card,) = cards(run, "try 'kind >= 5' --dice 5 --rolls 3 --keep yes")
    assert set(cards(run, "odds tasks.csv --trials 0")[0]) <= set(card)
    assert card["exact"] == "347897/7558272"
    assert (card["dice"], card["rolls"], card["keep"]) == ("5d6", 3, "yes")
    assert card["mc"]["trials"] == 100_000
    assert card["read_back"]
    assert card["winning"]


@pytest.mark.parametrize("format", ["table", "md"])
def test_what_was_assumed_is_shown(run, format):
    _, out, err = run(f"try 'has(6)' --dice 2 --rolls 3 --format {format}")
    assert "2d6, 3 rolls, keep no, solo" in out
    assert "--keep yes" in err
    assert run("try 'has(6)' --dice 2 --rolls 3 --keep no")[2] == ""


def test_a_grid_and_its_target(run):
    line = "try 'has(6)' --dice 1..3 --rolls 1,2 --keep no --target 30%"
    found = cards(run, line)
    throws = [dice * rolls for dice in (1, 2, 3) for rolls in (1, 2)]
    assert [Fraction(c["exact"]) for c in found] == [1 - Fraction(5, 6) ** n for n in throws]
    assert [c["nearest"] for c in found] == [n == 2 for n in throws]
    out = run(line)[1]
    assert out.count("> 30.6%") == 2
    assert max(map(len, out.splitlines())) <= 80
    rows = csv.DictReader(io.StringIO(run(f"{line} --format csv")[1]))
    assert [float(row["p"]) for row in rows] == [c["p"] for c in found]


def test_an_unsolvable_variant_does_not_sink_the_rest(run):
    line = "try 'every sum > 2' --dice 1 --rolls 2,unlimited --keep no"
    good, bad = cards(run, line)
    assert (good["exact"], good["error"], bad["p"]) == ("4/9", None, None)
    assert "needs a last roll" in bad["error"]
    assert "needs a last roll" in " ".join(run(line)[1].split())


def test_the_price_is_that_of_an_unpriced_card_in_the_deck(run):
    (card,) = cards(run, "try 'sum >= 5' --dice 1 --deck tasks.csv")
    write(Path(), "more.csv", TASKS + "new,New,1,,1,1,sum >= 5,\n")
    added = cards(run, "rewards more.csv")[-1]
    assert (card["suggested"], card["range"]) == (added["suggested"], added["range"])
    assert card["neighbours"] == ["idea", "six", "told", "even"]
    assert "Told" in run("try 'sum >= 5' --dice 1 --deck tasks.csv")[1]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("'summ > 3' --dice 2", "^^^^"),
        ("'sum > 3'", "--dice"),
        ("'sum > 3' --dice 6..3", "3..6"),
        ("'sum > 3' --dice 1..50 --rolls 1..5", "250 variants"),
        ("'sum > 3' --dice 2 --target lots", "target"),
        ("'every sum > 3' --dice 2,3 --rolls unlimited", "last roll"),
    ],
)
def test_bad_input(run, line, words):
    code, out, err = run(f"try {line}")
    assert (code, out) == (2, "")
    assert words in err


def test_casual_play_is_used_and_labelled(run):
    best, casual = (
        balance.solve("sum >= 15", 3, 3, "yes", play=play).p for play in ("best", "casual")
    )
    assert casual < best
    plain, plan, *_ = cards(run, "odds deck.csv --trials 0")
    assert (plain["p_casual"], plain["skill"]) == (1 / 6, 0)
    assert (plan["p"], plan["p_casual"]) == (best, casual)
    assert plan["skill"] == pytest.approx(best - casual)
    idea = "try 'sum >= 15' --dice 3 --rolls 2,3 --keep yes"
    for line in ("odds deck.csv", "rewards deck.csv", idea):
        card = cards(run, f"{line} --play casual")[1]
        assert (card["p"], card["play"], card.get("alarm", False)) == (casual, "casual", False)
        assert "with casual play" in run(f"{line} --play casual")[1]
    deck = balance.load_deck("deck.csv")
    for table in (balance.odds_table, balance.rewards_table):
        assert table(deck, play="casual")["p"][1] == casual
        with pytest.raises(balance.BalanceError, match="best or casual"):
            table(deck, play="lazy")


def test_sampled_odds_come_from_the_runs_own_trials(run):
    goal = "kind >= 3 or can_sum(280)"  # no likelier than three alike, but too big to solve
    write(Path(), "big.csv", f"id,players,dice,goal\na,1,14d20,{goal}\nb,2,14d20,{goal}\n")
    solo, duel = cards(run, "odds big.csv --trials 3000 --seed 5")
    assert (solo["method"], solo["exact"], solo["mc"]["trials"]) == ("sampled", None, 3000)
    assert [solo["p"], *solo["interval"]] == [solo["mc"][part] for part in ("p", "low", "high")]
    no_triple = sum(comb(20, k) * comb(20 - k, 14 - 2 * k) / 2**k for k in range(8))
    assert solo["p"] == pytest.approx(1 - no_triple * factorial(14) / 20**14, abs=0.05)
    assert duel["seats_low"][1] < duel["seats"][1] < duel["seats_high"][1]
    assert cards(run, "odds big.csv --trials 3000 --seed 6")[0]["p"] != solo["p"]
    unchecked = cards(run, "odds big.csv --trials 0")[0]
    assert unchecked["p"] == unchecked["mc"]["p"] == cards(run, "rewards big.csv")[0]["p"]
    out = run(f"try '{goal}' --dice 14d20 --trials 3000")[1]
    assert "(sampled" in out
    assert "With the extra roll, too big" in out


def test_explanations_and_doubts_reach_the_report_once(run):
    explained = cards(run, "odds deck.csv --explain --trials 0")
    words = explained[0]["read_back"]
    assert words in " ".join(run("odds deck.csv --explain --trials 0")[1].split())
    run("report deck.csv --trials 0 --formats json,md")
    assert f"| A six | {words} |" in Path("reports/latest/report.md").read_text()
    report = json.loads(Path("reports/latest/report.json").read_text())
    assert report["decks"][0]["odds"]["cards"] == explained
    about = {
        id: [found["message"] for found in report["findings"] if found["card"] == id]
        for id in ("never", "trap")
    }
    assert len(about["never"]) == 1
    assert sum("finally" in message for message in about["trap"]) == 1


def test_try_loads_no_heavy_library(run):
    script = """
import sys, balance.cli
for format in ("table", "json", "csv", "md"):
    line = ["try", "kind >= 3", "--dice", "4", "--rolls", "1..2", "--format", format]
    balance.cli.app(line, standalone_mode=False)
print({"pandas", "matplotlib", "scipy", "numba", "jinja2", "rich.progress"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert done.stdout.splitlines()[-1] == b"set()"


def test_try_loads_neither_whole_games_nor_the_work_on_decks():
    line = [sys.executable, "-X", "importtime", "-m", "balance", "try", "has(6)", "--dice", "2"]
    done = subprocess.run(line, capture_output=True, text=True, timeout=60, check=True)
    loaded = {row.rpartition("|")[2].strip() for row in done.stderr.splitlines()}
    assert "balance.games.zocken.idea.result" in loaded
    unwanted = r"numba|openpyxl|balance\..*\.(batches|turn|rewards|tune|load|workbook|edit)\b"
    assert not [name for name in loaded if re.match(unwanted, name)]


@pytest.mark.parametrize(
    ("line", "said", "expected"),
    [
        ("try 'sum of me > sum of you' --dice '1 me + 1 you' --for 2", "wins a race", True),
        ("try 'most sum of ich' --dice '1 ich + 1 Gegner' --for all", "stand for players", True),
        ("try 'sum of me > sum of you' --dice '1 me + 1 you'", "stand for players", False),
        ("try 'sum of red > 3' --dice '1 red + 1 blue' --for 2", "stand for players", False),
        ("try 'total(sum) >= 15' --dice 2 --rolls 2", "--keep yes", False),
        ("try 'total(sum of new) >= 15' --dice 2 --rolls 2", "--keep yes", True),
        ("try 'most sum' --dice 1 --for 2", "Opponent 41.7%", True),
        ("try 'most sum' --dice 1 --for all", "Last player", True),
        ("try 'second most sum' --dice 1 --for 2", "] / Opponent: ", True),
        ("try 'most 1, most sum' --dice 1 --for 2", "both score 1; wins on the tie-breaker", True),
        (
            "try 'count(1) == 2 unless not has(1) of new' --dice 2 --rolls 2"
            " --keep 'lock, at least 1, only(1)'",
            "cannot take back a throw",
            True,
        ),
        ("advise --deck deck.csv --card plan --throw 1,6,6", "Best: keep 6 6", True),
        ("advise tasks.csv --deck deck.csv --card plan", "name only one", True),
        ("advise --goal 'most poker' --dice 5 --for 2 --beat 'full house'", "house is 5", True),
    ],
)
def test_what_newcomers_trip_on_is_explained(run, line, said, expected):
    _, out, err = run(line + " --trials 0" * line.startswith("try"))
    assert (said in " ".join(f"{out} {err}".split())) == expected
