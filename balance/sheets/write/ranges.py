"""How far a sheet's tables and filters must grow to take in the columns that are written.

A spreadsheet sorts only what is inside such a range, so a column outside it would end up beside
the wrong cards.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from openpyxl.utils.cell import column_index_from_string, get_column_letter

from balance.errors import BalanceError
from balance.sheets.sheet import Cells, Sheet
from balance.text.language import say

_LAST_ROW = 1 << 20
# The end of A1:E9, Deck!$A$1:$E$9, A:E, or Deck.A1:'My deck'.E9.
_ADDRESS = re.compile(
    r"(?:^|[!.])\$?(?P<left>[A-Z]{1,3})\$?(?P<top>\d*)"
    r":(?:.*\.)?\$?(?P<right>[A-Z]{1,3})\$?(?P<bottom>\d*)$"
)


@dataclass(frozen=True)
class Block:
    """A rectangle of cells: row numbers, column indexes."""

    rows: range
    columns: range

    @classmethod
    def at(cls, address: str) -> Self:
        """Empty if the address is of one cell, or of none."""
        if not (found := _ADDRESS.search(address)):
            return cls(range(0), range(0))
        left, right = map(column_index_from_string, found.group("left", "right"))
        rows = range(int(found["top"] or 1), int(found["bottom"] or _LAST_ROW) + 1)
        return cls(rows, range(left - 1, right))

    def meets(self, other: "Block") -> bool:
        """Whether the two blocks share a cell."""
        return _overlap(self.rows, other.rows) and _overlap(self.columns, other.columns)

    def __str__(self) -> str:
        first = _cell_name(self.rows[0], self.columns[0])
        return f"{first}:{_cell_name(self.rows[-1], self.columns[-1])}"


@dataclass(frozen=True)
class Written:
    """One of the deck's tables, in which cells change."""

    rows: range  # from its header to the last changed cell
    read: frozenset[int]  # the columns that make its cards
    width: int  # up to the last changed cell


@dataclass(frozen=True)
class Widening:
    """Widens a sheet's tables and filters to take in the columns that are added."""

    sheet: Sheet
    cells: Cells
    tables: Sequence[Written]

    def widened(self, address: str, obstacles: Sequence[Block] = ()) -> str:
        """The address, reaching to the last written column if it is a range of the deck's cards.

        Refuses to run into an obstacle, or into something that stands apart beside the deck.
        """
        block = Block.at(address)
        tables = [
            table
            for table in self.tables
            if _overlap(table.rows, block.rows) and not table.read.isdisjoint(block.columns)
        ]
        width = max((table.width for table in tables), default=0)
        if width <= block.columns.stop:
            return address
        added = replace(block, columns=range(block.columns.stop, width))
        for each in obstacles:
            if each.meets(added) and not each.meets(block):
                raise self._refusal(block, each.rows[0], each.columns[0])
        last_read = max(at for table in tables for at in table.read)
        unread = range(max(added.columns.start, last_read + 1), width)
        if cell := self._set_apart(replace(block, columns=unread)):
            raise self._refusal(block, *cell)
        return with_width(address, width)

    def _set_apart(self, block: Block) -> tuple[int, int] | None:
        """The first cell beyond an empty column, such as a legend's, which no sort may shuffle."""
        rows = self.sheet.rows[block.rows.start - 1 : block.rows.stop - 1]
        written, gap = {at for number, at in self.cells if number in block.rows}, False
        for at in block.columns:
            if at not in written:
                filled = next((row.number for row in rows if row.cell(at).strip()), None)
                if filled and gap:
                    return filled, at
                gap = gap or not filled
        return None

    def _refusal(self, block: Block, number: int, at: int) -> BalanceError:
        return BalanceError(
            say(
                "sheet {title}: {range} is a table or filter that must take in the new columns, "
                "or sorting would leave them behind, but cell {cell} is in the way; move what "
                "stands there to another sheet, or write a .csv file",
                title=self.sheet.name,
                range=block,
                cell=_cell_name(number, at),
            )
        )


def with_width(address: str, width: int) -> str:
    """The address with another last column, and otherwise as it was written."""
    if not (found := _ADDRESS.search(address)):
        return address
    start, end = found.span("right")
    return address[:start] + get_column_letter(width) + address[end:]


def _overlap(one: range, other: range) -> bool:
    return max(one.start, other.start) < min(one.stop, other.stop)


def _cell_name(number: int, at: int) -> str:
    return f"{get_column_letter(at + 1)}{number}"
