"""Reads a CSV or TSV file into rows of text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from balance.errors import BalanceError
from balance.sheets.fields import Reading
from balance.sheets.read.header import count_headings
from balance.sheets.read.limits import (
    MAX_COLUMNS,
    MAX_ROWS,
    MB,
    at_most,
    check_extent,
    check_length,
)
from balance.sheets.read.text import decode
from balance.sheets.sheet import HEADER_WITHIN, Row, Sheet
from balance.text.language import N_, say

SEPARATORS = ",;\t|"
SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)


def read_delimited(path: Path, data: bytes, reading: Reading) -> Sheet:
    """Reads a CSV or TSV file into rows of text.

    The separator is the one that yields most known headings in a row.

    Counting separators would not do: goals and German numbers are full of commas.
    """
    text, encoding = decode(path, data, reading)
    stated, lines = split_lines(path, text)

    def score(separator: str) -> tuple[int, int, int]:
        try:
            top = [cells for cells, _ in islice(records(lines, separator), HEADER_WITHIN)]
        except csv.Error:  # with the wrong separator, a whole line may be too long a cell
            return 0, 0, 0
        named = max(
            (count_headings(Row(0, tuple(cells[:MAX_COLUMNS])), reading) for cells in top),
            default=0,
        )
        if named > 1:
            return named, 0, 0
        # With no heading known, the one that gives most rows the same width.
        widths = Counter(len(cells) for cells in top if len(cells) > 1)
        return 0, *max(((count, width) for width, count in widths.items()), default=(0, 0))

    separator = stated[1] if stated else max(SEPARATORS, key=score)
    rows: list[Row] = []
    width = 0
    try:
        for number, (cells, source) in enumerate(records(lines, separator), 1):
            place = _place(path, number)
            if len(source) > 1 and not _quotes_close(source, separator):
                raise BalanceError(
                    say(
                        '{place}: a quote (") is opened and not closed, so the rows below run into '
                        'this one; close it, or write "" for a quote inside a quoted cell',
                        place=place,
                    )
                )
            if len(cells) > MAX_COLUMNS:  # Excel may save thousands of empty columns
                cells = _trimmed(cells)
            width = max(width, len(cells))
            check_extent(place, number, width)
            check_length(place, max(map(len, cells), default=0))
            rows.append(Row(number, tuple(cells)))
    except csv.Error:
        check_length(_place(path, len(rows) + 1), len(text), N_("is a quote left open?"))
        raise BalanceError(say("{path}: not a table; save it again as CSV", path=path)) from None
    return Sheet(path, "csv", tuple(rows), separator, encoding)


def _place(path: Path, row: int) -> str:
    return say("{place}, row {row}", place=path, row=row)


def split_lines(path: Path, text: str) -> tuple[re.Match[str] | None, list[str]]:
    """The `sep=` line, and the others down to the last that holds anything.

    Excel may save a million empty rows below a deck.
    """
    stated = SEP_LINE.match(text)
    text = text[stated.end() if stated else 0 :]
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text[: text.find("\n", len(text.rstrip(f"{SEPARATORS} \n"))) + 1 or None]
    at_most(path, text.count("\n"), MAX_ROWS, N_("rows"))
    lines = io.StringIO(text).readlines()
    at_most(path, max(map(len, lines), default=0), MB, N_("characters in a line"))
    return stated, lines


def records(lines: list[str], separator: str) -> Iterator[tuple[list[str], list[str]]]:
    """Each row's cells, with the lines that they came from."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    for cells in reader:
        yield cells, lines[start : reader.line_num]
        start = reader.line_num


def _trimmed(cells: list[str]) -> list[str]:
    if any(cells[MAX_COLUMNS:]):
        return cells
    return cells[: max((at for at, cell in enumerate(cells[:MAX_COLUMNS], 1) if cell), default=0)]


def _quotes_close(lines: list[str], separator: str) -> bool:
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True
