"""Turns any dataclass into JSON's values, and a list of them into a spreadsheet's columns.

Both follow from the fields and their types, so a new figure needs only its field.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from fractions import Fraction
from functools import cache
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Annotated, Any, TypeAlias, TypeVar, Union, get_args, get_origin

from balance.results.finding import Finding
from balance.text.phrase import Phrase

Value = TypeVar("Value")
_FOR_PEOPLE = "for people"


@dataclass(frozen=True)
class Numbered:
    """Marks a list that gets a column for each item: `seats_0`, `seats_1`."""

    first: int


@dataclass(frozen=True)
class Parts:
    """Marks a tuple whose items have names as columns: `range_low`, `range_high`."""

    names: tuple[str, ...]


# A field that only the text, tables and plots for people read. JSON and CSV leave it out.
ForPeople: TypeAlias = Annotated[Value, _FOR_PEOPLE]
Span: TypeAlias = Annotated[tuple[float, float], Parts(("low", "high"))]
BySeat: TypeAlias = Annotated[tuple[Value, ...], Numbered(0)]
ByPosition: TypeAlias = Annotated[tuple[Value, ...], Numbered(1)]


def as_data(value: object) -> Any:
    """The value as lists, dicts, numbers and text. Infinity becomes None, which JSON has."""
    match value:
        case None | bool() | int() | str():
            return value
        case Fraction() | float():
            return float(value) if math.isfinite(value) else None
        case Phrase() | PurePath():
            return str(value)
        case Finding():
            return as_data(value.record())
        case Mapping():
            return {key: as_data(part) for key, part in value.items()}
        case Sequence():
            return [as_data(part) for part in value]
    return {name: as_data(getattr(value, name)) for name in data_fields(type(value))}


def as_columns(
    rows: Sequence[object], row_type: type, only: Sequence[str] = ()
) -> dict[str, list[Any]]:
    """The rows as columns of single values, such as `mc_low`. `only` picks fields, in order."""
    types = data_fields(row_type)
    return {
        heading: cells
        for name in only or types
        for heading, cells in _spread(name, types[name], [getattr(row, name) for row in rows])
    }


def data_fields(struct: type) -> dict[str, Any]:
    """The type of each field that programs get."""
    return _data_fields(struct)


@cache
def _data_fields(struct: type) -> dict[str, Any]:
    return {
        field.name: field.type
        for field in fields(struct)
        if _FOR_PEOPLE not in getattr(field.type, "__metadata__", ())
    }


def _spread(name: str, kind: Any, values: list[Any]) -> Iterator[tuple[str, list[Any]]]:
    """The columns of one field. They follow from its type, so blank fields have them too."""
    kind = _without_none(kind)
    mark = getattr(kind, "__metadata__", [None])[0]
    if isinstance(mark, Numbered | Parts):
        item = get_args(kind.__origin__)[0]
        longest = max((len(value or ()) for value in values), default=0)
        ends = mark.names if isinstance(mark, Parts) else range(mark.first, mark.first + longest)
        for at, end in enumerate(ends):
            items = [value[at] if at < len(value or ()) else None for value in values]
            yield from _spread(f"{name}_{end}", item, items)
    elif isinstance(kind, type) and is_dataclass(kind) and kind is not Phrase:
        for part, inner in data_fields(kind).items():
            parts = [None if value is None else getattr(value, part) for value in values]
            yield from _spread(f"{name}_{part}", inner, parts)
    else:
        yield name, [_cell(value) for value in values]


def _without_none(kind: Any) -> Any:
    if get_origin(kind) in (Union, UnionType):
        kinds = [each for each in get_args(kind) if each is not NoneType]
        return kinds[0] if len(kinds) == 1 else kind
    return kind


def _cell(value: object) -> object:
    """A list shares one cell, where each item is written by its own `str`."""
    return "; ".join(map(str, value)) if isinstance(value, tuple | list) else as_data(value)
