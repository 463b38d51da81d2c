"""A table as its file holds it, and the faults found in its cells."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from balance.errors import BalanceError
from balance.results.finding import Finding
from balance.sheets.fields import Reading
from balance.text.language import say
from balance.text.numbers import listed
from balance.text.phrase import Text, later, phrase

HEADER_WITHIN = 200  # rows from the top; whatever stands above the header is a title

Value = str | int | float  # of a cell to be written
Cells = dict[tuple[int, int], Value]  # by row number and column index


def _letters(index: int) -> str:
    letters, number = "", index + 1
    while number:
        number, last = divmod(number - 1, 26)
        letters = chr(ord("A") + last) + letters
    return letters


@dataclass(frozen=True)
class Row:
    """One row of a sheet.

    `number` is the one that a spreadsheet shows in its margin.
    """

    number: int
    cells: tuple[str, ...]

    def cell(self, index: int) -> str:
        """The cell at this index, or "" past the end of the row."""
        return self.cells[index] if index < len(self.cells) else ""

    def heading(self, index: int) -> str:
        """The cell's text on one line, or else the spreadsheet's name for it: "column F"."""
        return " ".join(self.cell(index).split()) or f"column {_letters(index)}"

    def address(self, index: int) -> str:
        """As in "F14"."""
        return f"{_letters(index)}{self.number}"

    @property
    def texts(self) -> list[str]:
        """Those of the cells that are not blank."""
        return [text for cell in self.cells if (text := cell.strip())]

    @property
    def blank(self) -> bool:
        """Whether all its cells are blank."""
        return not any(cell.strip() for cell in self.cells)

    def repeats(self, header: "Row", columns: Iterable[int]) -> bool:
        """Whether it has the header's text in these columns."""
        return all(self.cell(at).strip() == header.cell(at).strip() for at in columns)


@dataclass(frozen=True)
class Merge:
    """A block of merged cells, whose value stands in the first: row numbers, column indexes."""

    rows: range
    columns: range


def error_at(message: Text, row: int | None = None, column: str | None = None) -> Finding:
    """What keeps a sheet from being read: the cause and its fix, with the cell."""
    return Finding("reading", "error", message, row=row, column=column)


def warning_at(message: Text, row: int | None = None, column: str | None = None) -> Finding:
    """What is doubtful in a sheet that is read all the same."""
    return Finding("reading", "warning", message, row=row, column=column)


@dataclass(frozen=True)
class Sheet:
    """Every row of a text file or of one sheet of a workbook, unknown columns included.

    A JSON or TOML list is laid out as a header and one row an entry.
    """

    path: Path
    format: Literal["csv", "xlsx", "ods", "json", "toml"]
    rows: tuple[Row, ...]
    separator: str | None = None  # text files only
    encoding: str | None = None  # text files only
    name: str | None = None  # of a workbook's sheet, or the key of a list
    merges: tuple[Merge, ...] = ()
    # Lists only: what to call each row below the header, which depends on the language.
    entries: tuple[Text, ...] = field(default=(), compare=False)
    faults: tuple[Finding, ...] = ()  # lists only: what could not be laid out
    # Lists only: the row and column of each field that its card leaves out, and that has a default.
    defaulted: frozenset[tuple[int, str]] = frozenset()
    sha256: str = ""  # of the bytes that were read
    reading: Reading = field(default_factory=Reading)

    @property
    def is_list(self) -> bool:
        """Whether it came from JSON or TOML."""
        return self.format in ("json", "toml")

    def row_name(self, row: int) -> str:
        """What a message calls a row: "row 14", or in a list "card 13"."""
        return str(self.entries[row - 2]) if self.is_list else say("row {name}", name=row)

    def place(self, row: int | None = None, column: str | None = None) -> str:
        """Where a message points: "cards.xlsx, sheet Deck, row 14, column goal"."""
        parts = [
            str(self.path),
            self.name and not self.is_list and say("sheet {name}", name=self.name),
            row and (row > 1 or not self.is_list) and self.row_name(row),
            column and self._column_name(column),
        ]
        return ", ".join(str(part) for part in parts if part)

    def _column_name(self, column: str) -> str:
        if not self.is_list:
            return say("column {name}", name=column)
        if not (slot := re.fullmatch(r"(\w+) (\d+)", column)):
            return say("field {name}", name=column)
        if slot[1] == self.reading.slotted.slot:
            return say("clue {number}", number=slot[2])
        return say("field {name} of clue {number}", name=slot[1], number=slot[2])

    @cached_property
    def _wide_merges(self) -> set[int]:
        return {merge.rows.start for merge in self.merges if len(merge.columns) > 1}

    def banner(self, row: Row) -> str | None:
        """The text of a row that is a remark: one cell, merged across or starting with "#"."""
        cells = row.texts
        if len(cells) == 1 and (cells[0].startswith("#") or row.number in self._wide_merges):
            return cells[0]
        return None

    def filled(self, across: bool) -> list[Row]:
        """The rows with each merged value repeated down its block, and across it if asked."""
        changed: dict[int, list[str]] = {}
        for merge in self.merges:
            value = self.rows[merge.rows.start - 1].cell(merge.columns.start)
            for number in merge.rows:
                if number not in changed:
                    changed[number] = list(self.rows[number - 1].cells)
                for at in merge.columns if across else merge.columns[:1]:
                    changed[number][at] = value
        return [
            Row(row.number, tuple(changed[row.number])) if row.number in changed else row
            for row in self.rows
        ]


class DeckError(BalanceError):
    """All the faults of one deck, from the top row down."""

    def __init__(self, sheet: Sheet, faults: Iterable[Finding]) -> None:
        self.faults = tuple(sorted(faults, key=lambda fault: fault.row or 0))
        super().__init__("\n".join(map(str, describe(sheet, self.faults))))


def describe(sheet: Sheet, faults: Iterable[Finding]) -> tuple[Text, ...]:
    """Each finding's message, after its place in the sheet."""
    return tuple(
        later("{}: {}".format, later(sheet.place, fault.row, fault.column), fault.message)
        for fault in faults
    )


def in_words(items: Iterable[object], most: int = 8) -> Text:
    """The items as in "a, b and c", worded when shown."""
    return later(_listed, tuple(items), most)


def _listed(items: tuple[object, ...], most: int) -> str:
    return listed(list(map(str, items)), most=most)


def quoted(names: Iterable[object], most: int = 8) -> Text:
    """As `in_words`, with each name in quotes."""
    return in_words((phrase('"{name}"', name=name) for name in names), most)
