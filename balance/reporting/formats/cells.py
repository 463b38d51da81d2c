"""A table as a spreadsheet holds it: numbers, each with a format that reads like the page."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from balance.language import digits, later, say, speaking
from balance.odds.result import as_float
from balance.reporting import numbers
from balance.reporting import table as t
from balance.reporting.formats.sheet_names import shown_name
from balance.reporting.numbers import Marked
from balance.reporting.table import Kind, Table

_PARTS = {"low": later("95% from"), "high": later("95% to"), "trials": later("trials made")}
_ENDS = {"low": later("lower end"), "high": later("upper end")}
_FIRST_NUMBER = re.compile(r"\d[\d,]*\.?\d*")


@dataclass(frozen=True)
class Cell:
    value: str | float | None
    format: str = "General"
    shown: str = ""  # about what the spreadsheet will show, for the column's width


def sheet_columns(table: Table) -> Iterator[tuple[str, list[Cell]]]:
    """The columns that people get, with one more for each end of an interval."""
    # Where figures were put into words for people, the numbers behind them follow.
    worded = any(column.kind is t.FIGURES for column in table.columns)
    for at, column in enumerate(table.columns):
        heading = column.heading or (worded and column.kind.numeric and column.key)
        if not heading or column.kind.nested:
            continue
        if not column.heading:
            heading = say(_PARTS[heading]) if heading in _PARTS else shown_name(heading)
        values = [row[at] for row in table.rows]
        scaled = _in_hundredths(column.kind, values)
        rows = [dict(_cells(column.kind, value, scaled)) for value in values]
        for part in dict.fromkeys(part for row in rows for part in row):
            cells = [row.get(part, Cell(None)) for row in rows]
            yield f"{heading}: {part}" if part else heading, cells


def _cells(kind: Kind, value: Any, scaled: bool) -> Iterator[tuple[str, Cell]]:
    text = kind.text(value)
    marked = value if isinstance(value, Marked) else Marked(value)
    mark = "" if marked.method == "exact" else f" ({say(numbers.METHODS[marked.method])})"
    if not text:
        return
    if kind.numeric and _is_number(marked.value):
        cell = _one_in(marked.value) if kind is t.ONE_IN else _number(marked.value, scaled)
        if isinstance(cell.value, str):
            yield "", Cell(text, shown=text)
            return
        sign = '"+"' if text.startswith("+") else ""
        yield "", Cell(cell.value, sign + cell.format + (mark and f'"{mark}"'), cell.shown + mark)
        for part, end in zip(("low", "high"), marked.interval or (), strict=False):
            yield say(_PARTS[part]), _number(end, scaled)
    elif kind.numeric and (parts := _parts(kind, value)):
        names = _PARTS if isinstance(value, dict) else _ENDS
        for part, number in parts.items():
            name = say(names[part]) if part in names else "" if part in ("p", "value") else part
            yield name, _number(number, scaled and part != "trials")
    else:
        yield "", Cell(text, shown=text)


def _parts(kind: Kind, value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        parts = value
    elif isinstance(value, tuple | list):
        first = kind.first or 0
        names = kind.parts or map(str, range(first, first + len(value)))
        parts = dict(zip(names, value, strict=False))
    else:
        return {}
    return parts if all(map(_is_number, parts.values())) else {}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Fraction) and not isinstance(value, bool)


def _in_hundredths(kind: Kind, values: Sequence[Any]) -> bool:
    """Whether the column is written in percent or percentage points, as its own text tells."""
    for value in values:
        bare = value.value if isinstance(value, Marked) else value
        text = digits(kind.text(bare))
        if "%" in text:
            return True
        if text.startswith(("<", ">")):
            continue
        number = bare if _is_number(bare) else next(iter(_parts(kind, bare).values()), 0)
        if (found := _FIRST_NUMBER.search(text)) and (shown := float(found[0].replace(",", ""))):
            return bool(shown > 10 * math.fabs(number) > 0)
    return False


def _number(number: float | Fraction, scaled: bool) -> Cell:
    if not math.isfinite(number):
        return Cell(text := numbers.decimal(float(number)), shown=text)
    if isinstance(number, int) and not scaled:
        return Cell(number, "#,##0", f"{number:,}")
    size = -number if number < 0 else number
    chance = scaled and size <= 1
    value = math.copysign(as_float(size), number) if chance else float(number)
    factor = 100 if scaled else 1
    with speaking("en"):  # a format is stored with a point, and shown as the reader's system has it
        text = numbers.percent(size) if chance else numbers.decimal(abs(value) * factor)
    if text.startswith(">"):
        return Cell(min(value, 1 - 1e-15), f'"{digits(text)}"', text)  # a sheet keeps 15 digits
    if text.startswith("<") or "e" in text:
        return Cell(value, "0.0E+00", "0.0E+000")
    places = len(text.removesuffix("%").partition(".")[2])
    decimals = "." + "0" * places if places else ""
    return Cell(value, f"0{decimals}%" if scaled else f"#,##0{decimals}", text)


def _one_in(chance: float | Fraction) -> Cell:
    text = numbers.one_in(chance)
    if not text[-1].isdigit():
        return Cell(text)
    lead, _, tries = text.rpartition(" ")
    places = len(digits(tries).partition(".")[2])
    return Cell(float(1 / chance), f'"{lead} "#,##0{"." + "0" * places if places else ""}', text)
