"""A table as the page shows it: each cell's text, and its place when its column is sorted."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from balance.language import digits
from balance.reporting.numbers import Marked
from balance.reporting.table import FRACTION, ONE_IN, Column, Kind, Table

LONG_TEXT = 40  # characters; a column with more is prose, and a phone stacks its table
Size = tuple[float | Fraction, ...]


@dataclass(frozen=True)
class Cell:
    text: str
    rank: int | None  # a rank, since a browser's floats cannot tell close fractions apart
    whole: str  # a fraction too long for `text`
    verdict: str


@dataclass(frozen=True)
class Shown:
    heading: str
    kind: Kind
    prose: bool
    cells: tuple[Cell, ...]


def shown_columns(table: Table) -> list[Shown]:
    """The headed columns that hold anything."""
    columns = (
        _shown(column, [row[at] for row in table.rows])
        for at, column in enumerate(table.columns)
        if column.heading
    )
    return [column for column in columns if any(cell.text for cell in column.cells)]


def _shown(column: Column[Any], values: list[Any]) -> Shown:
    kind = column.kind
    texts = [kind.text(value) for value in values]
    sizes = [_size(kind, value) if kind.numeric else () for value in values]
    ranks = {size: rank for rank, size in enumerate(sorted(set(filter(None, sizes))))}
    cells = tuple(
        Cell(
            text,
            ranks.get(size),
            whole=value if kind is FRACTION and value and value != text else "",
            verdict=str(value) if column.key == "verdict" else "",
        )
        for value, text, size in zip(values, texts, sizes, strict=True)
    )
    prose = not kind.numeric and any(len(text) > LONG_TEXT for text in texts)
    return Shown(str(column.heading), kind, prose, cells)


def _size(kind: Kind, value: object) -> Size:
    """What a figure sorts by; nothing if it has no size, as with "unclear"."""
    if isinstance(value, Marked):
        return _size(kind, value.value)
    if isinstance(value, dict):
        return _size(kind, [value.get(part) for part in kind.parts])
    if isinstance(value, tuple | list):
        return tuple(number for part in value for number in _size(kind, part))
    if isinstance(value, str):
        return _fraction(value) if kind is FRACTION else _first_number(value)
    if isinstance(value, int | Fraction) or (isinstance(value, float) and not math.isnan(value)):
        return (-value if kind is ONE_IN else value,)  # N grows as the chance shrinks
    return () if value is None else _first_number(kind.text(value))


def _fraction(text: str) -> Size:
    # By way of Decimal, because int() refuses thousands of digits.
    above, _, below = text.partition("/")
    return (Fraction(Decimal(above)) / Fraction(Decimal(below or 1)),)


def _first_number(text: str) -> Size:
    """For a figure that reaches the table already in words. `digits` undoes itself."""
    english = digits(text).replace(",", "").replace("−", "-")
    found = re.search(r"-?\d+(\.\d+)?(e[-+]?\d+)?", english)
    return (float(found[0]),) if found else ()
