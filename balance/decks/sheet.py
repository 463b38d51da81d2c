"""A table as its file holds it, and the faults found in its cells."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from balance.decks.columns import PLAIN, Reading
from balance.errors import BalanceError
from balance.text.language import N_, both, in_german, remark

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


@dataclass(frozen=True)
class Row:
    """`number` is the one that a spreadsheet shows in its margin."""

    number: int
    cells: tuple[str, ...]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def heading(self, index: int) -> str:
        """The cell's text on one line, or else the spreadsheet's name for it: "column F"."""
        letters, number = "", index + 1
        while number:
            number, last = divmod(number - 1, 26)
            letters = chr(ord("A") + last) + letters
        return " ".join(self.cell(index).split()) or f"column {letters}"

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
    entries: tuple[str, ...] = ()  # lists only: what to call each row below the header
    faults: tuple[Fault, ...] = ()  # lists only: what could not be laid out
    sha256: str = ""  # of the bytes that were read
    reading: Reading = PLAIN

    @property
    def is_list(self) -> bool:
        return self.format in ("json", "toml")

    def row_name(self, row: int) -> str:
        return self.entries[row - 2] if self.is_list else f"row {row}"

    def place(self, row: int | None = None, column: str | None = None) -> str:
        """Where a message points: "cards.xlsx, sheet Deck, row 14, column goal"."""
        if self.is_list:
            entry = self.row_name(row) if row and row > 1 else None
            field = column and re.sub(r"^(\w+) (\d+)$", r"\1 of clue \2", column)
            field = field and f"field {field}".replace("field clue of ", "")
            return ", ".join(filter(None, [str(self.path), entry, field]))
        parts = (("sheet", self.name), ("row", row), ("column", column))
        return ", ".join([str(self.path), *(f"{word} {part}" for word, part in parts if part)])

    @cached_property
    def _wide_merges(self) -> set[int]:
        return {merge.rows.start for merge in self.merges if len(merge.columns) > 1}

    def banner(self, row: Row) -> str | None:
        """The text of a row that is a remark: one cell, merged across or starting with "#"."""
        cells = [text for cell in row.cells if (text := cell.strip())]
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


_LIST_WORDS = {
    "the cell is blank": "it is missing or empty",
    "a blank cell": "an empty field",
    "unknown column": "unknown field",
    " column;": " field;",
    "an id column": "an id",
    "a header like": "fields like",
    "want of a column": "want of a field",
}


class DeckError(BalanceError):
    """All the faults of one deck, from the top row down."""

    def __init__(self, sheet: Sheet, faults: Iterable[Fault]) -> None:
        self.faults = tuple(sorted(faults, key=lambda fault: fault.row or 0))
        super().__init__("\n".join(describe(sheet, self.faults)))


def describe(sheet: Sheet, faults: Iterable[Fault]) -> tuple[str, ...]:
    return tuple(
        both(
            f"{sheet.place(fault.row, fault.column)}: {_worded(sheet, fault.message)}",
            f"{_german_place(sheet, fault)}: {in_german(fault.message)}",
        )
        for fault in faults
    )


def _german_place(sheet: Sheet, fault: Fault) -> str:
    parts = [
        (N_("sheet {name}"), sheet.name),
        (N_("row {name}"), fault.row),
        (N_("column {name}"), fault.column),
    ]
    if sheet.is_list:
        parts = [
            (N_("entry {name}"), fault.row and fault.row - 1),
            (N_("field {name}"), fault.column),
        ]
    return ", ".join(
        [str(sheet.path), *(remark(part, name=name).german for part, name in parts if name)]
    )


def _worded(sheet: Sheet, message: str) -> str:
    for in_table, in_list in _LIST_WORDS.items() if sheet.is_list else ():
        message = message.replace(in_table, in_list)
    return message


def listed(items: Sequence[object], most: int = 8) -> str:
    """Items in words: "2, 3 and 5", or "2, 3 and 40 more"."""
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [remark(N_("{count} more"), count=len(words) - most + 1)]
    english, german = ", ".join(map(str, words[:-1])), ", ".join(map(in_german, words[:-1]))
    if len(words) < 2:
        return both("".join(map(str, words)), "".join(map(in_german, words)))
    return remark(N_("{others} and {final}"), others=both(english, german), final=words[-1])
