import io
import os
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from balance.errors import BalanceError
from balance.project.load import load_deck
from balance.settings import load_settings
from tests.decks.read.test_workbook import TASKS, ods, xlsx


def swapped(book, old, new):
    source, file = ZipFile(io.BytesIO(book)), io.BytesIO()
    assert any(old.encode() in source.read(name) for name in source.namelist())
    with ZipFile(file, "w", ZIP_DEFLATED) as out:
        for name in source.namelist():
            out.writestr(name, source.read(name).replace(old.encode(), new.encode()))
    return file.getvalue()


def in_xlsx(xml):
    return swapped(xlsx(Deck=TASKS), "</sheetData>", xml)


def in_ods(rows, columns, content="<text:p>x</text:p>"):
    kind = 'office:value-type="string"' if content else ""
    row = (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell {kind} '
        f'table:number-columns-repeated="{columns}">{content}</table:table-cell></table:table-row>'
    )
    return swapped(ods(Deck=TASKS), "</table:table>", row + "</table:table>")


def far_cell(address):
    return in_xlsx(f'<row><c r="{address}"><v>1</v></c></row></sheetData>')


def overstated():
    book = bytearray(xlsx(Deck=TASKS))
    size = book.index(b"PK\x01\x02") + 24
    book[size : size + 4] = (10**9).to_bytes(4, "little")
    return bytes(book)


TOO_MUCH = {
    "csv rows": (lambda: "id,odds\n" + "a,1\n" * 250_001, "250,000 rows"),
    "csv columns": (lambda: "id,odds" + ",x" * 1000, "1,000 columns"),
    "csv cells": (lambda: "id,odds" + ",x" * 900 + "\na,1" * 6000, "5,000,000 cells"),
    "csv cell": (lambda: "id,odds\n" + "a" * 40_000 + ",1", "32,767 characters"),
    "csv open quote": (lambda: 'id,odds\n"' + "a,1\n" * 40_000, "quote left open"),
    "csv line": (lambda: "id,odds" + "," * 2_000_000, "characters in a line"),
    "unpacked": (overstated, "200 MB"),
    "xlsx corner": (lambda: far_cell("XFD1048576"), "row 1048576, column 16384"),
    "xlsx area": (lambda: far_cell("ZZ200000"), "5,000,000 cells"),
    "xlsx rows": (lambda: in_xlsx("<row><c><v>1</v></c></row>" * 260_000), "250,000 rows"),
    "json values": (lambda: '{"a":[' + "1," * 2_000_001, "2,000,000 values"),
    "ods rows": (lambda: in_ods(10**9, 1), "250,000 rows"),
    "ods columns": (lambda: in_ods(1, 10**9), "1,000 columns"),
    "ods spaces": (
        lambda: in_ods(1, 1, '<text:p><text:s text:c="2000000000"/></text:p>'),
        "32,767",
    ),
    "ods text": (lambda: in_ods(4000, 900, f"<text:p>{'x' * 30_000}</text:p>"), "characters"),
    "json depth": (lambda: '{"a":' + "[" * 60 + "]" * 60 + "}", "nesting"),
    "json abyss": (lambda: '{"a":' + "[" * 100_000, "nesting"),
    "json objects": (lambda: '[{"a":1}' + ",{}" * 600_000 + "]", "lists and objects"),
    "json clues": (lambda: '[{"answer":"a","clues":["x"' + ',"x"' * 5000 + "]}]", "clues"),
    "toml depth": (lambda: "[[cards]]\na = " + "[" * 100_000, "nesting"),
    "toml key": (lambda: "[[cards]]\na" + ".a" * 100_000 + " = 1", "nesting"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_a_file_past_a_limit_is_refused(refusal, name):
    make, limit = TOO_MUCH[name]
    message = refusal(make())
    assert "past the limit" in message
    assert limit in message


def test_what_is_only_claimed_or_formatted_does_not_count(load):
    cards = load(xlsx(Deck=TASKS)).cards
    for book in (
        swapped(xlsx(Deck=TASKS), 'ref="A1:C3"', 'ref="A1:XFD1048576"'),
        in_xlsx('<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>'),
        in_xlsx('</sheetData><mergeCells><mergeCell ref="D1:XFD1048576"/></mergeCells>'),
        in_ods(1_048_000, 16_384, ""),
    ):
        assert load(book).cards == cards


@pytest.mark.parametrize(
    ("read", "start", "size"),
    [(load_deck, b"id", 25), (load_deck, b"PK\x03\x04", 100), (load_settings, b"#", 1)],
)
def test_a_large_file_is_refused(tmp_path, read, start, size):
    (path := tmp_path / "large").write_bytes(start)
    os.truncate(path, size * 10**6 + 1)
    with pytest.raises(BalanceError, match=f"limit of {size} MB"):
        read(path)


@pytest.mark.parametrize("text", ["a = " + "[" * 5000, "a" + ".a" * 5000 + "=1", "a=" + "9" * 5000])
def test_absurd_settings_are_refused(tmp_path, text):
    (tmp_path / "b.toml").write_text(text)
    with pytest.raises(BalanceError, match="limit"):
        load_settings(tmp_path / "b.toml")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
@pytest.mark.parametrize("read", [load_deck, load_settings])
def test_a_pipe_is_not_waited_for(tmp_path, read):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(BalanceError, match="a pipe or a device"):
        read(tmp_path / "pipe")
