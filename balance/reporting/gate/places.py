"""Where a card stands, as a code host counts: lines of a file, from the repository's top."""

import io
import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from balance.decks.delimited import SEP_LINE, decode, records
from balance.decks.files import read_bytes, read_sheets
from balance.decks.header import count_headings
from balance.decks.reading import PLAIN, Reading
from balance.decks.sheet import Sheet


@dataclass(frozen=True)
class Place:
    file: str | None = None
    row: int | None = None  # as a spreadsheet numbers it
    line: int | None = None
    end_line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}, row {self.row}" if self.row else self.file or ""


class Places:
    """Reads each deck at most once."""

    def __init__(self, reading: Reading = PLAIN) -> None:
        self._reading = reading
        self._lines: dict[Path, dict[int, tuple[int, int]]] = {}

    def of(self, deck: Path | None, row: int | None = None) -> Place:
        if deck is None or row is None:
            return Place(repository_path(deck) if deck else None)
        if deck not in self._lines:
            self._lines[deck] = _file_lines(deck, self._reading)
        return Place(repository_path(deck), row, *self._lines[deck].get(row, (None, None)))


def _file_lines(path: Path, reading: Reading) -> dict[int, tuple[int, int]]:
    if read_bytes(path).startswith(b"PK\x03\x04"):  # a workbook, which is slow to read again
        return {}
    return row_lines(read_sheets(path, None, partial(count_headings, reading=reading), reading)[0])


def repository_path(path: Path) -> str:
    """From the top of its git work tree, else from the CI workspace or the working folder."""
    path = path.resolve()
    tops = [folder for folder in path.parents if (folder / ".git").exists()]
    tops += [Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve(), Path.cwd().resolve()]
    inside = (path.relative_to(top) for top in tops if path.is_relative_to(top))
    return next(inside, path).as_posix()


def row_lines(sheet: Sheet) -> dict[int, tuple[int, int]]:
    """Each row's first and last line. Only a CSV or TSV file has them."""
    if sheet.separator is None:
        return {}
    text, _ = decode(sheet.path, read_bytes(sheet.path), sheet.reading)
    stated = SEP_LINE.match(text)
    top, text = (stated[0], text[stated.end() :]) if stated else ("", text)
    # The endings stay: a row may end at \r, but Git ends a line only at \n.
    lines = io.StringIO(text.replace("\r\r\n", "\r\n"), newline="").readlines()
    numbers = [1 + top.count("\n")]
    for line in lines:
        numbers.append(numbers[-1] + line.endswith("\n"))
    spans, start = {}, 0
    for row, (_, source) in enumerate(records(lines, sheet.separator), 1):
        spans[row] = numbers[start], numbers[start + len(source) - 1]
        start += len(source)
    return spans
