"""Given odds, cards without a copy, stale texts and unread columns, from the table to the page."""

import csv
import io
import json
import shlex
from dataclasses import replace

import openpyxl
import pytest
from pypdf import PdfReader

from balance import load_deck, odds_table, rewards_table, simulate, write_report
from balance.analysis.games import GameAnalysis
from balance.analysis.run import plan
from balance.analysis.tasks import TaskAnalysis
from balance.views.games.zocken import ZockenView
from balance.views.tasks.cards import unread_columns
from balance.views.tasks.odds import odds_answer
from balance.views.tasks.rewards import rewards_answer
from tests.views.decks import write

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
    *_, sheet, _about = book.worksheets
    return texts | {"xlsx": str(list(sheet.values))}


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


def test_given_odds_for_all_stand_at_one_table_size(deck):
    [row] = rewards_answer(TaskAnalysis(deck, plan(3))).document["table_sizes"]
    assert [row[f"p_{size}"] for size in range(2, 7)] == [None, 0.3, None, None, None]
    assert set(simulate(deck, 200, players=3).table_sizes["players"]) == {3}


def test_tune_is_not_recommended_for_given_odds(tmp_path):
    text = "id,chips,odds,copies\nhard,1,2%,10\neasy,1,95%,30\n"
    findings = " ".join(simulate(load_deck(write(tmp_path, "given.csv", text)), 2000).findings)
    assert "only you can change" in findings
    assert "tune proposes" not in findings


def test_a_text_that_contradicts_its_card_is_a_warning(deck):
    [warning] = odds_answer(TaskAnalysis(deck, plan(4))).warnings
    assert (warning.level, warning.card) == ("warning", "six")
    assert warning.message == 'Six: The text says "Roll two dice", but the card has 1 die.'


def test_players_files_show_what_is_in_the_box(deck, tmp_path):
    for name, text in players_files(deck, tmp_path / "out").items():
        assert ("3 7 5" if name == "pdf" else "7 dice, 5 rolls") in " ".join(text.split()), name
        assert "Shelved" not in text and "draft" not in text.lower(), name


@pytest.mark.parametrize(("lang", "mark"), [("en", "draft"), ("de", "entwurf")])
def test_an_unread_column_comes_first_and_marks_drafts(deck, tmp_path, lang, mark):
    texts = players_files(replace(deck, unread={"keep": "Hold on?"}), tmp_path / "out", lang=lang)
    assert len(texts) == 5
    assert [name for name, text in texts.items() if mark not in text.lower()] == []
    rows = csv.DictReader(io.StringIO(texts["players.csv"]), delimiter=",;"[lang == "de"])
    assert all("Hold on?" in row["draft"] for row in rows)
    first = json.loads((tmp_path / "out/report.json").read_text())["findings"][0]["message"]
    assert '--column "keep=Hold on?"' in first and "--column keep= " in first


def test_every_command_opens_its_warnings_with_an_unread_column(deck):
    study = TaskAnalysis(replace(deck, unread={"rolls": "Goes"}), plan(4))
    for answer in (
        odds_answer(study),
        rewards_answer(study),
        ZockenView(GameAnalysis(study, 200)).answer(),
    ):
        assert answer.warnings[0].level == "alarm"
        assert answer.warnings[0].message.endswith("--column rolls=Goes")


@pytest.mark.parametrize("heading", ["Würfe", "Keep?", 'The "dot"', "it's $5", "a (b)"])
def test_the_flag_can_be_pasted_into_a_shell(deck, heading):
    [found] = unread_columns(replace(deck, unread={"keep": heading}))
    assert shlex.split(found.message.partition("--column")[2]) == [f"keep={heading}"]
