"""Added columns join a sheet's tables and filters, as openpyxl and odfpy read them."""

import re
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from odf import opendocument, table
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.filters import AutoFilter, SortState
from openpyxl.worksheet.table import Table

import balance
from balance.sheets.write.edit import write_deck, write_grid

TASKS = [["id", "dice", "goal"], ["a", 1, "sum == 6"], ["b", 2, "sum >= 7"]]
CLUES = [["card", "number", "clue"], ["Owl", 1, "I hoot."], ["Owl", 2, "I fly."]]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def workbook(rows=TASKS, tables=(), filter=None, merged=None, **cells):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.auto_filter.ref = "A1:C3"
    sheet = book.create_sheet("Ann's v1.A")
    for row in rows:
        sheet.append(row)
    for address, value in cells.items():
        sheet[address] = value
    for number, ref in enumerate(tables):
        sort = SortState(ref=ref.replace("1:", "2:"))
        sheet.add_table(Table(displayName=f"Cards{number}", ref=ref, sortState=sort))
    if filter:
        sheet.auto_filter = AutoFilter(filter, sortState=SortState(ref=filter.replace("1:", "2:")))
    if merged:
        sheet.merge_cells(merged)
    book.save("d.xlsx")


def add_chips(suffix="xlsx"):
    write_deck(balance.load_deck(f"d.{suffix}"), Path(f"a.{suffix}"), {(2, "chips"): 3})


def written():
    sheet = openpyxl.load_workbook("a.xlsx").worksheets[1]
    return sheet, get_column_letter(sheet.max_column)


def fit():
    Path("log.csv").write_text("card,guessers,clues,solved\nOwl,3,1 2,yes\n")
    balance.fit("log.csv", "d.xlsx", "a.xlsx")


@pytest.mark.parametrize(
    ("rows", "write"),
    [(TASKS, add_chips), (TASKS, lambda: balance.annotate("d.xlsx", "a.xlsx")), (CLUES, fit)],
)
def test_a_table_takes_in_the_new_columns(rows, write):
    workbook(rows, tables=["A1:C3"])
    write()
    sheet, last = written()
    (found,) = sheet.tables.values()
    assert last > "C"
    assert (found.ref, found.autoFilter.ref) == (f"A1:{last}3",) * 2
    assert found.sortState.ref == f"A2:{last}3"
    assert found.column_names == [cell.value for cell in sheet[1]]
    assert len({column.id for column in found.tableColumns}) == sheet.max_column
    assert f'count="{sheet.max_column}"' in ZipFile("a.xlsx").read("xl/tables/table1.xml").decode()


def test_a_filter_and_its_hidden_name_take_them_in_on_this_sheet_only():
    workbook(filter="A1:C3")
    add_chips()
    sheet, _ = written()
    assert (sheet.auto_filter.ref, sheet.auto_filter.sortState.ref) == ("A1:D3", "A2:D3")
    names = ZipFile("a.xlsx").read("xl/workbook.xml").decode()
    assert re.findall(r"!(\S+)</definedName>", names) == ["$A$1:$C$3", "$A$1:$D$3"]


def test_annotations_that_already_stand_outside_are_taken_in():
    workbook(tables=["A1:C3"], D1="balance_odds", D2=0.5)
    write_deck(balance.load_deck("d.xlsx"), Path("a.xlsx"), {(2, "balance_odds"): 0.25})
    assert written()[0].tables["Cards0"].ref == "A1:D3"


def test_the_columns_in_between_get_names_that_excel_allows():
    workbook(tables=["A1:D3"], D1="Art", E1="ART", F2="redraw", G1=2024, H1="two\nlines")
    add_chips()
    sheet, _ = written()
    headings = ["Art", "ART2", "Column1", "2024", "two\nlines", "chips"]
    assert [cell.value for cell in sheet[1]][3:] == headings
    assert sheet.tables["Cards0"].column_names[3:] == headings
    assert b'name="two_x000a_lines"' in ZipFile("a.xlsx").read("xl/tables/table1.xml")
    assert [card.chips for card in balance.load_deck("a.xlsx").cards] == [3, None]


def test_a_table_of_something_else_stays_as_it_is():
    workbook(tables=["E1:E3"], E1="Colour", E2="red", E3="blue")
    add_chips()
    assert written()[0].tables["Cards0"].ref == "E1:E3"


@pytest.mark.parametrize(
    ("layout", "cell"),
    [
        ({"filter": "A1:C3", "E2": "a legend"}, "E2"),
        ({"tables": ["A1:C3"], "E2": "a legend"}, "E2"),
        ({"tables": ["A1:C3", "D1:D3"], "D1": "Colour"}, "D1"),
        ({"tables": ["A1:C3"], "D2": "both", "merged": "D2:D3"}, "D2"),
    ],
)
def test_what_stands_in_the_way_is_named_and_nothing_is_written(layout, cell):
    workbook(**layout)
    with pytest.raises(balance.BalanceError, match=f"A1:C3 is a table.*cell {cell} is in the way"):
        add_chips()
    assert not Path("a.xlsx").exists()


def with_database_ranges(rows, title, ranges):
    write_grid(rows, Path("d.ods"))
    book, group = opendocument.load("d.ods"), table.DatabaseRanges()
    book.spreadsheet.getElementsByType(table.Table)[0].setAttribute("name", title)
    for name, address in ranges.items():
        group.addElement(table.DatabaseRange(name=name, targetrangeaddress=address))
    book.spreadsheet.addElement(group)
    book.save("d.ods")


def database_ranges():
    found = opendocument.load("a.ods").spreadsheet.getElementsByType(table.DatabaseRange)
    return [each.getAttribute("targetrangeaddress") for each in found]


@pytest.mark.parametrize(
    ("title", "address"),
    [
        ("Deck", "Deck.A1:Deck.{}3"),
        ("Deck", "$Deck.$A$1:.${}$3"),
        ("Ann's v1.A", "'Ann''s v1.A'.A1:'Ann''s v1.A'.{}3"),
    ],
)
def test_a_database_range_takes_in_the_new_columns(title, address):
    with_database_ranges(TASKS, title, {"Cards": address.format("C"), "Other": "Deck2.A1:Deck2.C3"})
    add_chips("ods")
    assert database_ranges() == [address.format("D"), "Deck2.A1:Deck2.C3"]


def test_the_memory_of_a_sort_is_no_reason_to_refuse():
    rows = [TASKS[0], [*TASKS[1], "", "a legend"], TASKS[2]]
    with_database_ranges(rows, "Deck", {"__Anonymous_Sheet_DB__0": "Deck.A1:Deck.C3"})
    add_chips("ods")
    assert database_ranges() == ["Deck.A1:Deck.C3"]
