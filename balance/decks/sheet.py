"""A table as its file holds it, before any column has a meaning."""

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
class Sheet:
    """Every row of a text file or of one sheet of a workbook, unknown columns included."""

    path: Path
    format: Literal["csv", "xlsx", "ods"]
    rows: tuple[Row, ...]
    separator: str | None = None  # text files only
    encoding: str | None = None  # text files only
    name: str | None = None  # workbooks only
    merges: tuple[Merge, ...] = ()

    def place(self, row: int | None = None, column: str | None = None) -> str:
        """Where a message points: "cards.xlsx, sheet Deck, row 14, column goal"."""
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
