"""Given odds, shelved or impossible cards and stale texts, from the table to the page."""

import csv
import json
from dataclasses import replace
from fractions import Fraction

import openpyxl
import pytest
from pypdf import PdfReader

from balance import load_deck, odds_table, rewards_table, simulate, write_report
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.chances.measure import measure_odds
from balance.games.zocken.rewards.measure import measure_rewards
from balance.results.data import as_data
from balance.run import plan
from balance.studio.overview import task_overview
from tests.decks.samples import write

DECK = """\
id,name,text,players,chips,dice,rolls,goal,odds,copies
high,High,,1,1,1,1,sum >= 3,,20
six,Six,Roll two dice.,1,4,1,1,has(6),,20
told,Told,,all,3,7,5,,30%,20
off,Shelved,,1,,1,1,sum >= 2,,0
"""


@pytest.fixture
def deck(tmp_path):
    return load_deck(write(tmp_path, "deck.csv", DECK))


def players_files(deck, out, **options):
    write_report(deck, out, formats="html,md,csv,json,xlsx,pdf", trials=0, games=0, **options)
    texts = {path.name: path.read_text("utf-8") for path in out.glob("players.[hmc]*")}
    texts["pdf"] = "".join(page.extract_text() for page in PdfReader(out / "players.pdf").pages)
    book = openpyxl.load_workbook(out / "report.xlsx")
    *_, cards, table_sizes, _about = book.worksheets
    return texts | {"xlsx": str([*cards.values, *table_sizes.values])}


def test_a_card_without_a_copy_has_odds_and_nothing_else(deck):
    odds = odds_table(deck).set_index("id")
    assert odds.loc["off", "p"] == pytest.approx(5 / 6)
    assert set(odds["deck"]) == {"deck.csv"}
    assert list(rewards_table(deck)["id"]) == ["high", "six", "told"]
    games, without = simulate(deck, 200), simulate(replace(deck, cards=deck.cards[:3]), 200)
    assert games.cards.equals(without.cards)
    assert set(games.cards["deck"]) == {"deck.csv"}


def test_a_deck_without_any_copy_gets_a_report(deck, tmp_path):
    empty = replace(deck, cards=tuple(replace(card, copies=0) for card in deck.cards))
    write_report(empty, tmp_path / "out", formats="all", trials=0)
    findings = json.loads((tmp_path / "out/report.json").read_text())["findings"]
    assert any("0 copies" in f["message"] and f["level"] == "warning" for f in findings)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_given_odds_for_all_stand_only_at_their_own_table_sizes(deck, players):
    told = replace(deck.cards[2], odds_by_table=((2, Fraction(1, 2)),))
    deck = replace(deck, cards=(*deck.cards[:2], told))
    [row] = as_data(measure_rewards(TaskAnalysis(deck, plan(players))))["table_sizes"]
    assert [row[f"p_{size}"] for size in range(2, 7)] == [0.5, None, 0.3, None, None]
    if players != 3:
        assert set(simulate(deck, 200, players=players).table_sizes["players"]) == {2, 4}


def test_tune_is_not_recommended_for_given_odds(tmp_path):
    text = "id,chips,odds,copies\nhard,1,2%,10\neasy,1,95%,30\n"
    findings = " ".join(simulate(load_deck(write(tmp_path, "given.csv", text)), 2000).findings)
    assert "only you can change" in findings
    assert "tune proposes" not in findings


def test_a_text_that_contradicts_its_card_is_a_warning(deck):
    [warning] = measure_odds(TaskAnalysis(deck, plan(4))).warnings
    assert (warning.level, warning.card) == ("warning", "six")
    assert str(warning.message) == 'Six: The text says "Roll two dice", but the card has 1 die.'


def test_players_files_show_what_is_in_the_box(deck, tmp_path):
    for name, text in players_files(deck, tmp_path / "out").items():
        assert ("3 7 5" if name == "pdf" else "7 dice, 5 rolls") in " ".join(text.split()), name
        assert "Shelved" not in text, name


def test_an_impossible_card_is_called_so_for_programs_too(tmp_path):
    text = "id,players,chips,dice,goal\nsix,1,1,1,has(6)\nfar,1,2,1,sum > 6\nblank,1,,1,sum > 7\n"
    deck = load_deck(write(tmp_path, "deck.csv", text))
    want = ["ok", "impossible", "impossible"]
    assert list(rewards_table(deck)["verdict"]) == want
    write_report(deck, tmp_path / "out", formats="csv", trials=0, games=0)
    with (tmp_path / "out/rewards.csv").open(encoding="utf-8-sig") as file:
        assert [row["verdict"] for row in csv.DictReader(file)] == want
    analysis = TaskAnalysis(deck, plan(4))
    assert [card["verdict"] for card in as_data(measure_rewards(analysis))["cards"]] == want
    assert [dot.id for panel in task_overview(analysis).panels for dot in panel.dots] == ["six"]


@pytest.mark.parametrize("answer", [measure_odds, measure_rewards])
def test_a_card_without_odds_at_this_table_has_a_row_and_no_figure(deck, answer):
    found = answer(TaskAnalysis(deck, plan(3)))
    [told] = [card for card in as_data(found)["cards"] if card["id"] == "told"]
    assert told["p"] is told["p_extra_roll"] is told["method"] is None
    assert (told["chips"], told.get("verdict", "unranked")) == (3, "unranked")
    assert "not given" in [each.texts[2] for each in found.table().shown]
    [warning] = [each for each in found.warnings if each.card == "told"]
    assert "odds_3" in warning.text


@pytest.mark.parametrize("alone", [False, True])
def test_a_report_names_the_card_without_odds_and_its_column(deck, tmp_path, alone):
    deck = replace(deck, cards=deck.cards[2:3]) if alone else deck
    write_report(deck, tmp_path / "all", formats="html", trials=10, games=10, players=3)
    assert "odds_3" in (tmp_path / "all/index.html").read_text("utf-8")
    texts = players_files(deck, tmp_path / "out", players=3)
    for name in ("players.html", "players.md", "pdf"):
        assert "No odds are given for a table of 3: Told." in " ".join(texts[name].split()), name
    assert "Told" not in texts.get("players.csv", "")  # no file is written without a row
    [line] = [
        each for each in task_overview(TaskAnalysis(deck, plan(3))).lines if each.id == "told"
    ]
    assert (line.figure, line.verdict_text) == ("not given", "not ranked")
