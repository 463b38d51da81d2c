"""A table as its file holds it, before any column has a meaning."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

HEADER_WITHIN = 200  # rows from the top; whatever stands above the header is a title

Value = str | int | float  # of a cell to be written
Cells = dict[tuple[int, int], Value]  # by row number and column index


class DateText(str):
    """A cell that the spreadsheet holds as a date or a time, which is rarely what was typed."""


@dataclass(frozen=True)
class Row:
    """`number` is the one that a spreadsheet shows in its margin."""

    number: int
    cells: tuple[str, ...]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def blank(self) -> bool:
        return not any(cell.strip() for cell in self.cells)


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

    def filled(self, across: bool) -> list[Row]:
        """The rows with each merged value repeated down its block, and across it if asked."""
        rows = list(self.rows)
        for merge in self.merges:
            block = rows[merge.rows.start - 1 : merge.rows.stop - 1]
            for row in block:
                value = block[0].cell(merge.columns.start)
                columns = merge.columns if across else merge.columns[:1]
                cells = (value if at in columns else cell for at, cell in enumerate(row.cells))
                rows[row.number - 1] = Row(row.number, tuple(cells))
        return rows
