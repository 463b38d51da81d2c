"""What must be known of a workbook's sheet before calamine reads it.

Calamine lays a sheet out in full, and aborts the process if that takes too much memory. It also
drops number formats, and reads merged cells and formulas without a value as blank, which in a
`chips` column would pass unnoticed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from zipfile import ZipFile

from lxml import etree

from balance.decks import limits
from balance.decks.archive import Element, detach
from balance.decks.sheet import Merge

_MOST_TAGS_HELD = 1_000_000


@dataclass
class Survey:
    place: str
    merges: list[Merge] = field(default_factory=list)
    # By row number and column index: an error such as "#REF!", a formula that has no value,
    # or a number as it is shown.
    texts: dict[tuple[int, int], str] = field(default_factory=dict)
    height: int = 0
    width: int = 0
    characters: int = 0

    def count(self, row: int, column: int, length: int, times: int = 1) -> None:
        """A cell that holds something; for a repeated one, the last."""
        self.characters += length * times
        if row > self.height or column >= self.width:
            self.height, self.width = max(self.height, row), max(self.width, column + 1)
            fix = f"delete any stray cells, as in row {row}, column {column + 1}"
            limits.check_extent(self.place, self.height, self.width, fix)
        if length > limits.MAX_CELL_LENGTH:
            limits.check_length(f"{self.place}, row {row}", length)
        limits.at_most(self.place, self.characters, limits.MAX_TEXT_FILE, "characters")

    def merge(self, rows: range, columns: range) -> None:
        self.merges.append(Merge(rows, columns))

    def merges_in_use(self) -> tuple[Merge, ...]:
        """Cut to the cells that are read, since whole rows and columns can be merged."""
        cut = [
            Merge(
                range(each.rows.start, min(each.rows.stop, self.height + 1)),
                range(each.columns.start, min(each.columns.stop, self.width)),
            )
            for each in self.merges
        ]
        area = sum(len(each.rows) * len(each.columns) for each in cut)
        limits.at_most(self.place, area, limits.MAX_CELLS, "merged cells")
        return tuple(each for each in cut if each.rows and each.columns)


def glance(archive: ZipFile, part: str, place: object, row_end: bytes, value_end: bytes) -> None:
    """Refuse what is plainly too large, in a fraction of the time that parsing would take."""
    rows = cells = 0
    for chunk in _chunks(archive, part):
        rows += sum(value_end in row for row in chunk.split(row_end)[:-1])
        cells += chunk.count(value_end)
        limits.at_most(place, rows, limits.MAX_ROWS, "rows")
        limits.at_most(place, cells, limits.MAX_CELLS, "cells")


def stream(archive: ZipFile, part: str, *tags: str) -> Iterator[Element]:
    """These elements of a part, each forgotten once it has been seen."""
    parser, held = etree.XMLPullParser(tag=tags, resolve_entities=False), 0
    for chunk in _chunks(archive, part):
        if (held := held + chunk.count(b"<")) > _MOST_TAGS_HELD:
            raise ValueError(f"{part} holds far more than cells")
        parser.feed(chunk)
        for _, element in parser.read_events():
            assert isinstance(element, Element)
            yield element
            held = 0
            element.clear()
            while (before := element.getprevious()) is not None:
                detach(before)
    parser.close()


def _chunks(archive: ZipFile, part: str) -> Iterator[bytes]:
    with archive.open(part) as file:
        while chunk := file.read(1 << 16):
            yield chunk
