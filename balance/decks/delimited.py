"""Reads CSV and TSV in whatever encoding and separator a spreadsheet saved them."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from balance.decks.sheet import HEADER_WITHIN, Row, Sheet
from balance.errors import BalanceError

SEPARATORS = ",;\t|"
SEP_LINE = re.compile(r'"?sep=([^\r\n])"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}


def read_delimited(path: Path, data: bytes, headings: Callable[[Row], int]) -> Sheet:
    """`headings` counts the column names in a row; the separator that yields most is the one.

    Counting separators would not do: goals and German numbers are full of commas.
    """
    text, encoding = decode(path, data)

    def headings_with(separator: str) -> int:
        top = islice(_records(text, separator), HEADER_WITHIN)
        return max((headings(row) for row, _ in top), default=0)

    try:
        if stated := SEP_LINE.match(text):
            text, separator = text[stated.end() :], stated[1]
        else:
            separator = max(SEPARATORS, key=headings_with)
        records = list(_records(text, separator))
    except (csv.Error, ValueError) as error:
        raise BalanceError(f"{path}: not a table ({error}); is a quote left open?") from error
    for row, lines in records:
        if len(lines) > 1 and not _quotes_close(lines, separator):
            raise BalanceError(
                f'{path}, row {row.number}: a quote (") is opened and not closed, so the rows '
                'below run into this one; close it, or write "" for a quote inside a quoted cell'
            )
    return Sheet(path, "csv", tuple(row for row, _ in records), separator, encoding)


def decode(path: Path, data: bytes) -> tuple[str, str]:
    """A text file's content and the name of its encoding."""
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").rstrip("\x1a"), encoding
    raise BalanceError(f"{path}: not text in a known encoding; save it as UTF-8")


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return (encoding,)
    if b"\0" in data:
        return ("utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be",)
    # Excel for Mac has its umlauts where Windows has Š, š and Ÿ, and nothing at Windows' umlauts.
    if re.search(rb"[\x8a\x9a\x9f]", data) and not re.search(rb"[\xe0-\xff]", data):
        return ("utf-8", "mac-roman")
    return ("utf-8", "cp1252")


def _records(text: str, separator: str) -> Iterator[tuple[Row, list[str]]]:
    """Each row with the lines that it came from."""
    lines = io.StringIO(text.replace("\r\r\n", "\r\n"), newline=None).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    for number, cells in enumerate(reader, 1):
        yield Row(number, tuple(cells)), lines[start : reader.line_num]
        start = reader.line_num


def _quotes_close(lines: list[str], separator: str) -> bool:
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True
