"""Every kind of table, typed in every style and saved in every way, reads as the clean one."""

import csv
import io
from pathlib import Path

import openpyxl
import pytest
from odf.table import TableCell
from odf.text import P

from balance.games.guessing.deck.log import load_log
from balance.project.load import load_deck
from balance.sheets.write.edit import write_deck
from tests.decks.read.test_workbook import NOTES, ods, xlsx

# A clean table, and then the same as others type it.
TABLES = {
    "tasks": (
        "id|players|dice|rolls|keep|goal|copies/007|all|5|unlimited|yes|has(3, 4)|3"
        "/NA|1|2|3|no|sum > 4|1/1e3|2|1|1|no|most sum|2",
        "ID|Spieler|Würfel|Würfe|Behalten|Ziel|Anzahl/007|Alle|5W6|unbegrenzt|grün|“has(3, 4)”|3,0"
        "/NA|1,0|2|3|rot|sum\xa0>\xa04|/1e3|2|1w6|1|nein|most\nsum|2",
        "Qty|GOAL|Keep|Rolls |Dice|Players|Id/3.0|has(3, 4)|TRUE|U|5d6|A|007"
        "/1|sum > 4|black|3.0|2|1|NA/2|most sum|red|1|1|2|1e3",
    ),
    "long": (
        "card|number|clue|strength/007|1|Grüß, Gott|0.1/007|2|a\nb|0.25/NA|1|c|0.5",
        "Karte|Nr.|Hinweis|Stärke/007|1,0|Grüß, Gott|0,1/|2|a\nb|25\xa0%/NA|1|c|50%",
    ),
    "wide": (
        "answer|clue 1|clue 2|strength 1|strength 2/1e3|Grüß; Gott|?|0.1|/NA|a|b|0.5|0.25",
        "Stärke 2|Lösung|Hinweis 2|HINWEIS 1|Stärke 1/|1e3|?|Grüß; Gott|10 %/0,25|NA|b|a|0,5",
    ),
    "log": (
        "card|guessers|clues|solved|solver/007|3|1 2|yes|2/Köln|2|2 1|no|",
        "Gelöst|Karte|Ratende|Hinweise|gelöst von/ja|007|3,0|1\xa02|2.0/FALSE|Köln|2|2 1|",
    ),
}


def text(separator=",", encoding="utf-8", end="\n", top="", bottom=""):
    def save(rows):
        csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
        return (top + file.getvalue().replace("\r\n", end) + bottom).encode(encoding)

    return save


WAYS = {
    "german excel": text(";", "cp1252", "\r\n"),
    "stated": text(";", "utf-8-sig", top="sep=;\n"),
    "unicode text": text("\t", "utf-16", "\r\n"),
    "unmarked utf-16": text(",", "utf-16-be"),
    "old mac": text(end="\r"),
    "empty rows below": text(bottom=",,,\n" * 300_000),
    "empty columns": text(end="," * 16_000 + "\n"),
    "xlsx": lambda rows: xlsx(Notes=NOTES, Deck=rows),
    "ods": lambda rows: ods(Notes=NOTES, Deck=rows),
}


def grid(table):
    return [row.split("|") for row in table.split("/")]


def read(kind, path, data):
    path.write_bytes(data)
    return load_log(path).rounds if kind == "log" else load_deck(path).cards


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", TABLES)
def test_an_untidy_table_reads_as_the_clean_one(tmp_path, kind, way):
    clean = read(kind, tmp_path / "clean", text()(grid(TABLES[kind][0])))
    for table in TABLES[kind]:
        top, *rows = (["", row[0], "", *row[1:]] for row in grid(table))
        untidy = [["Mein Spiel, v2"], [], top, rows[0], [], *rows[1:]]
        assert read(kind, tmp_path / "untidy", WAYS[way](untidy)) == clean


def test_a_formatted_number_is_an_id_as_shown_and_otherwise_a_number(load):
    book = openpyxl.Workbook()
    book.active.append(["id", "chips", "odds"])
    for row, code in enumerate(["000", '"T-"00', "General"], 2):
        book.active.append([7, 2, 0.5])
        book.active.cell(row, 1).number_format = code
        book.active.cell(row, 2).number_format = '0" chips"'
        book.active.cell(row, 3).number_format = "0%"
    book.save(file := io.BytesIO())
    deck = load(file.getvalue())
    assert [(card.id, card.chips) for card in deck.cards] == [("007", 2), ("T-07", 2), ("7", 2)]
    write_deck(deck, Path("out.tsv"), {})
    assert load_deck("out.tsv").cards == deck.cards


def test_an_ods_id_is_read_as_shown(load):

    cell = TableCell(valuetype="float", value=7)
    cell.addElement(P(text="007"))
    assert load(ods(Deck=[["id", "odds"], [cell, 0.5]])).cards[0].id == "007"


def test_a_wide_deck_is_warned_of_a_column_that_it_has(load):
    top = "answer,clue 1,clue 2,strength 1,strength 2\n"
    assert "row 2, column strength 2: " in load(top + "Owl,a,b,0.1,\n").warnings[0]
    assert "column" not in load(top + "Owl,a,b,0.1,\nElk,a,b,,0.1\n").warnings[0]
