import datetime
import io
from fractions import Fraction

import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

from balance.games.guessing.deck.deck import ClueDeck
from balance.games.zocken.deck.deck import TaskDeck
from balance.project import load as choose
from balance.settings import Settings

NOTES = [["Read me"], ["dice", "how many to roll"]]
TASKS = [["id", "chips", "odds"], ["007", 2, 0.35], [8, 3.0, "7/20"]]
CLUES = [["card", "clue", "strength"], ["Owl", "I hoot.", 0.1]]


def xlsx(merges=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for merge in merges:
        sheet.merge_cells(merge)
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods_cell(value, **attributes):
    if isinstance(value, str):
        cell = TableCell(valuetype="string", **attributes)
        cell.addElement(P(text=value))
        return cell
    if isinstance(value, int | float):
        return TableCell(
            valuetype="percentage" if value < 1 else "float", value=value, **attributes
        )
    return value or TableCell()


def ods(**sheets):
    book = OpenDocumentSpreadsheet()
    for title, rows in sheets.items():
        book.spreadsheet.addElement(table := Table(name=title))
        for values in rows:
            table.addElement(row := TableRow())
            for value in values or [None]:
                row.addElement(ods_cell(value))
    book.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("save", [xlsx, ods])
def test_the_deck_is_found_behind_notes_and_under_a_title(load, save):
    indented = [[None, *row] for row in TASKS]
    deck = load(save(Notes=NOTES, Empty=[[]], Cards=[[], [None, "My game"], *indented]))
    assert [(card.id, card.chips, card.given) for card in deck.cards] == [
        ("007", 2, Fraction(7, 20)),
        ("8", 3, Fraction(7, 20)),
    ]
    assert (deck.sheet.format, deck.sheet.name) == (save.__name__, "Cards")
    assert deck.rows == {"007": 4, "8": 5}


@pytest.mark.parametrize("save", [xlsx, ods])
def test_two_decks_need_a_sheet_name(load, refusal, save):
    book = save(Old=TASKS[:2], New=TASKS)
    assert 'sheets "Old" and "New" hold decks; pick one with --sheet' in refusal(book)
    assert 'one of "Old", "New"' in refusal(book, sheet="Newer")
    assert len(load(book, sheet="new").cards) == 2


def test_one_workbook_may_hold_both_kinds(tmp_path):
    path = tmp_path / "game.xlsx"
    path.write_bytes(xlsx(Dice=TASKS, Clues=CLUES))
    assert choose.clue_deck(path, Settings()).sheet.name == "Clues"
    assert [type(deck) for deck in choose.decks([path], Settings())] == [TaskDeck, ClueDeck]


def test_merged_cells_hold_for_every_row_and_banners_are_skipped(load):
    rows = [TASKS[0], ["Easy ones"], ["a", 2, 0.5], ["b", None, 0.4]]
    in_xlsx = load(xlsx(["A2:C2", "B3:B4"], Cards=rows))
    rows[1] = [ods_cell("Easy ones", numbercolumnsspanned=3)]
    rows[2][1], rows[3][1] = ods_cell(2, numberrowsspanned=2), CoveredTableCell()
    assert [card.chips for card in in_xlsx.cards] == [2, 2]
    assert load(ods(Cards=rows)).cards == in_xlsx.cards


def test_a_formula_gives_its_stored_value(load, refusal):
    stored, bare = ods_cell(4, formula="of:=2*2"), TableCell(formula="of:=2*2")
    assert load(ods(Cards=[TASKS[0], ["a", stored, 0.5]])).cards[0].chips == 4
    assert "no stored value" in refusal(ods(Cards=[TASKS[0], ["a", bare, 0.5]]))


@pytest.mark.parametrize(
    ("chips", "cause"),
    [
        ("=1+1", "no stored value"),
        ("#REF!", "formula failed with #REF!"),
        (datetime.date(2026, 1, 2), "turned this cell into a date"),
    ],
)
def test_a_damaged_cell_is_not_read_as_unpriced(refusal, chips, cause):
    message = refusal(xlsx(Cards=[["id", "odds", "chips"], ["a", 0.5, chips]]))
    assert message.startswith("deck.csv, sheet Cards, row 2, column chips: ")
    assert cause in message
