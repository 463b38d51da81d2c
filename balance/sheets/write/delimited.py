"""Writes CSV and TSV that a spreadsheet opens as they were meant."""

import codecs
import csv
import io
import re
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path

from balance.sheets.fields import Reading
from balance.sheets.read.annotations import without_annotations
from balance.sheets.read.delimited import records, split_lines
from balance.sheets.read.text import decode
from balance.sheets.sheet import Cells, Row, Sheet, Value
from balance.text.language import say

_MONTH = (
    r"(jan(uary?)?|feb(ruary?)?|mar(ch)?|märz?|mrz|apr(il)?|ma[iy]|jun[ei]?|jul[iy]?|aug(ust)?"
    r"|sep(t|tember)?|o[ck]t(ober)?|nov(ember)?|de[cz](ember)?)"
)
# What a spreadsheet would run as a formula, or turn into another number, a date or a time.
_MISREAD = re.compile(
    r"[=+\-@].+|0\d+|[\d.,]+e[-+]?\d+|\d{16,}|\d+([-/:.]\d+)+\.?|\d+,\d*0|\.\d+|\d+\.|\(\d+\)"
    rf"|\d+ \d+/\d+|\d+(:\d+)* ?[ap]m|\d+[-. /]*{_MONTH}([-. /]+\d+)?|{_MONTH}[-. /]*\d+",
    re.DOTALL | re.IGNORECASE,
)
_LONGEST_LITERAL = 255  # characters of text in an Excel formula


def edit_delimited(
    sheet: Sheet, data: bytes, cells: Cells, lower_headers: Sequence[int]
) -> tuple[bytes, str | None]:
    """The file in its own separator and line ends, and what had to change for Excel's sake."""
    text, encoding = decode(sheet.path, data, sheet.reading)
    separator, comma = sheet.separator or ",", decimal_comma(without_annotations(sheet))
    stated, lines = split_lines(sheet.path, text)
    sources = [source for _, source in records(lines, separator)]
    edited: dict[int, list[str]] = {}
    for (number, at), value in cells.items():
        if number not in edited:
            edited[number] = _with_spaces(sheet.rows[number - 1], sources[number - 1], separator)
        row = edited[number]
        row.extend([""] * (at + 1 - len(row)))
        row[at] = cell_text(value, comma)
    widths = [0] * (len(lower_headers) + 1)  # each table is filled up to its own
    for number, row in edited.items():
        table = bisect_right(lower_headers, number)
        widths[table] = max(widths[table], len(row))
    end = found[0] if (found := re.search(r"\r\n|\r|\n", text)) else "\r\n"
    written = ""
    for old, source in zip(sheet.rows, sources, strict=True):
        new = edited.get(old.number)
        line = "".join(source).removesuffix("\n") if new is None else _line(new, separator)
        width = widths[bisect_right(lower_headers, old.number)]
        missing = width - len(new or old.cells) if line else 0
        written += line + separator * missing + end
    if stated:
        return _below(stated[0], written, encoding, sheet.reading)
    return _encoded(written, encoding), None


def with_rows(
    sheet: Sheet, data: bytes, added: Sequence[Sequence[str]] = (), dropped: Sequence[int] = ()
) -> bytes:
    """The file with rows added at its end, and without the rows of these numbers."""
    text, encoding = decode(sheet.path, data, sheet.reading)
    separator = sheet.separator or ","
    stated, lines = split_lines(sheet.path, text)
    rows = [
        "".join(source).removesuffix("\n")
        for number, (_, source) in enumerate(records(lines, separator), 1)
        if number not in dropped
    ]
    rows += (_line([cell_text(value, False) for value in row], separator) for row in added)
    end = found[0] if (found := re.search(r"\r\n|\r|\n", text)) else "\r\n"
    written = end.join(rows) + end
    if stated:
        return _below(stated[0], written, encoding, sheet.reading)[0]
    return _encoded(written, encoding)


def new_delimited(grid: Sequence[Sequence[Value]], suffix: str, german: bool) -> bytes:
    """A German spreadsheet needs decimal commas, and so semicolons between the cells of a CSV."""
    separator = "\t" if suffix == ".tsv" else ";" if german else ","
    lines = (_line([cell_text(value, german) for value in row], separator) + "\r\n" for row in grid)
    return _encoded("".join(lines), "utf-8")


def _with_spaces(row: Row, source: list[str], separator: str) -> list[str]:
    """The cells with their leading spaces, one of which may keep " =A1" from being a formula."""
    spaced = next(csv.reader(source, delimiter=separator), [])
    same = [cell.lstrip(" ") for cell in spaced] == [cell.lstrip(" ") for cell in row.cells]
    return spaced if same else list(row.cells)


def decimal_comma(sheet: Sheet) -> bool:
    """As most of the file's decimals are written; without any, as its separator suggests."""
    found = (re.fullmatch(r"\d+([.,])\d+ ?%?", c.strip()) for row in sheet.rows for c in row.cells)
    marks = [each[1] for each in found if each]
    return marks.count(",") > marks.count(".") if marks else sheet.separator == ";"


def cell_text(value: Value, comma: bool) -> str:
    """Written so that a spreadsheet reads the same value back."""
    if not isinstance(value, str):
        return f"{value:.15g}".replace(".", "," if comma else ".")
    if not _MISREAD.fullmatch(value):
        return value
    quotable = len(value) <= _LONGEST_LITERAL and not re.search('["\r\n]', value)
    return f'="{value}"' if quotable else f" {value}"


def _line(row: Sequence[str], separator: str) -> str:
    line = io.StringIO()
    # The usual line end makes the writer quote cells with either kind of break.
    csv.writer(line, delimiter=separator).writerow(row)
    return line.getvalue().removesuffix("\r\n")


def _below(sep_line: str, text: str, encoding: str, reading: Reading) -> tuple[bytes, str | None]:
    """Below a `sep=` line, Excel ignores the mark of UTF-8 and reads the local code page."""
    if text.isascii() or not encoding.startswith("utf-8"):
        return _encoded(sep_line + text, encoding), None
    western = (sep_line + text).encode("cp1252", "replace")
    if decode(Path(), western, reading)[0] == sep_line + text:
        return western, say("is saved as Windows-1252")
    return _encoded(text, encoding), say("has no sep= line")


def _encoded(text: str, encoding: str) -> bytes:
    """Excel takes UTF-8 without a mark for the local code page, and a leading "ID" for SYLK."""
    sylk = text.startswith("ID") and not encoding.startswith(("utf-16", "utf-32"))
    if sylk or (encoding == "utf-8" and not text.isascii()):
        encoding = "utf-8-sig"
    try:
        return text.encode(encoding.removesuffix("-le").removesuffix("-be"))
    except UnicodeEncodeError:
        return codecs.BOM_UTF8 + text.encode()
