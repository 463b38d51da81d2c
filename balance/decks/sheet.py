"""A table as its file holds it, and the faults found in its cells."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from balance.decks.columns import PLAIN, Reading
from balance.errors import BalanceError
from balance.text.language import remark, repeatable, say, spoken
from balance.text.numbers import listed

HEADER_WITHIN = 200  # rows from the top; whatever stands above the header is a title

Value = str | int | float  # of a cell to be written
Cells = dict[tuple[int, int], Value]  # by row number and column index


class DateText(str):
    """A cell that the spreadsheet holds as a date or a time, which is rarely what was typed."""


class ShownNumber(str):
    """A whole number as its format shows it, such as 007 or T-07: an id, or else just `number`."""

    number: str

    @classmethod
    def of(cls, shown: str, number: str) -> "ShownNumber":
        cell = cls(shown)
        cell.number = number
        return cell


def unformatted(cell: str) -> str:
    return cell.number if isinstance(cell, ShownNumber) else cell


def _letters(index: int) -> str:
    letters, number = "", index + 1
    while number:
        number, last = divmod(number - 1, 26)
        letters = chr(ord("A") + last) + letters
    return letters


@dataclass(frozen=True)
class Row:
    """`number` is the one that a spreadsheet shows in its margin."""

    number: int
    cells: tuple[str, ...]

    def cell(self, index: int) -> str:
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
        return not any(cell.strip() for cell in self.cells)

    def repeats(self, header: "Row", columns: Iterable[int]) -> bool:
        return all(self.cell(at).strip() == header.cell(at).strip() for at in columns)


@dataclass(frozen=True)
class Merge:
    """A block of merged cells, whose value stands in the first: row numbers, column indexes."""

    rows: range
    columns: range


@dataclass(frozen=True)
class Fault:
    """A cause and its fix, with the cell that it is about."""

    message: str
    row: int | None = None
    column: str | None = None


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
    entries: tuple[str, ...] = field(default=(), compare=False)
    faults: tuple[Fault, ...] = ()  # lists only: what could not be laid out
    # Lists only: the row and column of each field that its card leaves out, and that has a default.
    defaulted: frozenset[tuple[int, str]] = frozenset()
    sha256: str = ""  # of the bytes that were read
    reading: Reading = PLAIN

    @property
    def is_list(self) -> bool:
        return self.format in ("json", "toml")

    def row_name(self, row: int) -> str:
        return spoken(self.entries[row - 2]) if self.is_list else say("row {name}", name=row)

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
        if slot[1] == "clue":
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

    def __init__(self, sheet: Sheet, faults: Iterable[Fault]) -> None:
        self.faults = tuple(sorted(faults, key=lambda fault: fault.row or 0))
        super().__init__("\n".join(describe(sheet, self.faults)))


def describe(sheet: Sheet, faults: Iterable[Fault]) -> tuple[str, ...]:
    return tuple(
        repeatable("{}: {}".format, repeatable(sheet.place, fault.row, fault.column), fault.message)
        for fault in faults
    )


def in_words(items: Iterable[object], most: int = 8) -> str:
    """`listed`, as a remark."""
    return repeatable(listed, list(items), most=most)


def quoted(names: Iterable[object], most: int = 8) -> str:
    return in_words((remark('"{name}"', name=name) for name in names), most)
