"""Writes CSV and TSV that a spreadsheet opens as they were meant."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence

from balance.decks.delimited import SEP_LINE, decode
from balance.decks.sheet import Cells, Sheet, Value

# What a spreadsheet would run as a formula, or turn into another number or a date.
_MISREAD = re.compile(r"[=+\-@].+|0\d+|\d+e[-+]?\d+|\d{16,}|\d+[-/]\d+", re.DOTALL | re.IGNORECASE)
_LONGEST_LITERAL = 255  # characters of text in an Excel formula


def edit_delimited(sheet: Sheet, data: bytes, cells: Cells) -> bytes:
    """The file in its own separator, encoding and line ends. Other cells stay as they are."""
    text, encoding = decode(sheet.path, data)
    separator, comma = sheet.separator or ",", _decimal_comma(sheet)
    rows = [list(row.cells) for row in sheet.rows]
    for (number, at), value in cells.items():
        row = rows[number - 1]
        row.extend([""] * (at + 1 - len(row)))
        row[at] = _text(value, comma)
    stated, end = SEP_LINE.match(text), re.search(r"\r\n|\r|\n", text)
    lines = _lines(rows, separator, end[0] if end else "\r\n")
    return _encoded((stated[0] if stated else "") + lines, encoding)


def new_delimited(grid: Sequence[Sequence[Value]], separator: str) -> bytes:
    rows = ([_text(value, False) for value in row] for row in grid)
    return _encoded(_lines(rows, separator, "\r\n"), "utf-8")


def _decimal_comma(sheet: Sheet) -> bool:
    """As most of the file's decimals are written; without any, as its separator suggests."""
    found = (re.fullmatch(r"\d+([.,])\d+ ?%?", c.strip()) for row in sheet.rows for c in row.cells)
    marks = [each[1] for each in found if each]
    return marks.count(",") > marks.count(".") if marks else sheet.separator == ";"


def _text(value: Value, comma: bool) -> str:
    if not isinstance(value, str):
        return f"{value:.15g}".replace(".", "," if comma else ".")
    if not _MISREAD.fullmatch(value):
        return value
    quotable = len(value) <= _LONGEST_LITERAL and not re.search('["\r\n]', value)
    return f'="{value}"' if quotable else f" {value}"


def _lines(rows: Iterable[Sequence[str]], separator: str, end: str) -> str:
    lines = []
    for row in rows:
        line = io.StringIO()
        # The usual line end makes the writer quote cells with either kind of break.
        csv.writer(line, delimiter=separator).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n") + end)
    return "".join(lines)


def _encoded(text: str, encoding: str) -> bytes:
    """Excel takes UTF-8 without a mark for the local code page, and a leading "ID" for SYLK."""
    if encoding == "utf-8" and (not text.isascii() or text.startswith("ID")):
        encoding = "utf-8-sig"
    try:
        return text.encode(encoding.removesuffix("-le").removesuffix("-be"))
    except UnicodeEncodeError:
        return codecs.BOM_UTF8 + text.encode()
