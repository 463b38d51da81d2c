"""Score cards, keeping rules and colours, as each command shows them."""

import csv
import io
import json
from fractions import Fraction
from pathlib import Path

import pytest

import balance
from balance.games.zocken.chances.columns import MOST_BARS, bars
from balance.games.zocken.chances.figures import ScoreChance

DECK = """id,name,chips,dice,rolls,keep,goal
half,Half,2,1,1,no,sum >= 4
six,Six,4,1,1,no,has(6)
sixes,Sixes,score,2,1,no,score count(6) if has(6)
duo,Duo,2,1 red + 1 teal,2,"yes, stuck(1)",sum of red > sum of teal
"""


@pytest.fixture(autouse=True)
def deck(desk):
    Path("deck.csv").write_text(DECK, encoding="utf-8")


def test_json_has_the_mean_and_each_score(here):
    half, _, sixes, _ = json.loads(here("odds deck.csv --format json --trials 5000")[1])["cards"]
    assert (sixes["chips"], sixes["exact_mean"], sixes["mean"]) == ("score", "1/3", 1 / 3)
    assert sixes["scores"] == [{"score": 1, "p": 10 / 36}, {"score": 2, "p": 1 / 36}]
    assert sixes["spread"] == pytest.approx((2 * 5 / 36) ** 0.5)
    assert sixes["mc_mean"]["low"] < 1 / 3 < sixes["mc_mean"]["high"]
    assert half["mean"] is half["exact_mean"] is half["scores"] is None


def test_csv_and_python_have_the_score_columns(here):
    rows = list(csv.DictReader(io.StringIO(here("odds deck.csv --format csv --trials 0")[1])))
    names = list(rows[0])
    assert names[-6:] == ["scores", "text", "read_back", "winning", "losing", "deck"]
    assert rows[2]["scores"] == f"1={10 / 36}; 2={1 / 36}"
    assert list(balance.odds_table("deck.csv")) == names


@pytest.mark.parametrize(("encoding", "sign"), [("utf-8", "█"), ("ascii", "#")])
def test_the_terminal_draws_bars_to_scale(apart, encoding, sign):
    done = apart("odds --all deck.csv --trials 0", env={"PYTHONIOENCODING": encoding})
    chart = done.stdout.decode(encoding).partition("Sixes: mean 0.33, spread 0.53")[2]
    assert [line.count(sign) for line in chart.splitlines() if sign in line] == [24, 10, 1]


@pytest.mark.parametrize("goal", ["score product", "score sum * 1000 - 9000", "score sum"])
def test_bars_are_few_and_lose_no_score(goal):
    odds = balance.solve(goal, "3d12")
    found = bars([ScoreChance(*each) for each in odds.scores])
    assert len(found) <= MOST_BARS
    for bar in found:
        assert bar.p == pytest.approx(sum(p for s, p in odds.scores if bar.low <= s <= bar.high))
    assert sum(bar.p for bar in found) == pytest.approx(1)


def test_a_score_card_aims_at_a_mean_unless_the_target_is_a_chance(here):
    table = balance.try_table("score sum", "1..4", target=10)
    assert list(table[table["nearest"]]["exact_mean"]) == [str(Fraction(21, 2))]
    table = balance.try_table("score sum if has(6)", "1..4", target="30%")
    assert list(table[table["nearest"]]["dice"]) == ["2d6"]
    shown = here("try --dice 1..2 --rolls 1..2 --target 4 --trials 0", "score sum")[1]
    assert "> 4.25" in shown


def test_a_mispriced_score_card_is_told_to_change_its_task(here):
    shown = " ".join(here("rewards deck.csv")[1].split())
    assert "pays 1.09 chips on average" in shown
    assert "Set rolls to 3." in shown
    assert "None" not in shown


def test_a_score_that_cannot_be_paid_is_not_placed_in_a_deck(here):
    for goal in ("score least sum", "score sum - 4"):
        code, _, error = here("try --dice 1 --deck deck.csv --trials 0", goal)
        assert code == 2
        assert "--deck" in error


def test_players_read_rules_and_colours_in_words(here):
    assert here("report deck.csv --out out --formats md,svg --games 0 --trials 0")[0] == 0
    players = Path("out/players.md").read_text(encoding="utf-8")
    assert "1 die (red) + 1 die (teal), 2 rolls, keep any; a die that shows 1 is never" in players
    assert "mean 0.33, spread 0.53" in Path("out/score-bars.svg").read_text(encoding="utf-8")


def test_a_typed_card_gets_the_advice_of_the_same_card_in_a_deck(here):
    Path("one.csv").write_text("id,name,dice,rolls,keep,goal\nk,K,4,2,yes,kind>=3\n")
    typed = "--goal kind>=3 --dice 4 --rolls 2 --keep yes"
    first, second = (
        json.loads(here(f"advise {card} --throw 2,2,3,5 --format json")[1])["choices"]
        for card in (typed, "one.csv --card k")
    )
    assert first == second
    assert first[0]["p"] == pytest.approx(11 / 36)


@pytest.mark.parametrize(
    ("flags", "fix"),
    [
        ("", "--card"),
        ("--card six --dice 3", "--goal"),
        ("deck.csv --goal sum>3 --dice 1", "no deck"),
        ("--goal sum>3", "--dice 5"),
        ("--goal sum>3 --dice 1..2", "one card"),
    ],
)
def test_advice_needs_exactly_one_card(here, flags, fix):
    code, _, error = here(f"advise {flags}")
    assert code == 2
    assert fix in error


@pytest.mark.parametrize("line", ["try --help", "try", "try --help --lang de"])
def test_usage_shows_a_required_argument_bare(here, line):
    assert "] GOAL\n" in "".join(here(line)[1:])


def test_a_card_that_is_often_won_for_nothing_is_warned_of_only_if_it_pays(here):
    warnings = []
    for chips in ("", "score"):
        Path("one.csv").write_text(f"name,chips,dice,goal\nSixes,{chips},2,score count(6)\n")
        warnings.append(json.loads(here("odds one.csv --trials 0 --format json")[1])["warnings"])
    assert warnings[0] == []
    assert any("if" in each["message"] for each in warnings[1])
