"""A table with typed columns and plain rows, for every format to render."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from balance.statistics import Estimate
from balance.text import numbers
from balance.text.language import N_, digits, say
from balance.text.numbers import Marked

if TYPE_CHECKING:
    import pandas as pd

Item = TypeVar("Item")
Row = TypeVar("Row")


@dataclass(frozen=True)
class Kind:
    """A column's type: how a value reads, and how it is laid out."""

    write: Callable[[Any], str]
    numeric: bool = True
    code: bool = False
    nested: bool = False  # a tree of figures, with a flat column for each leaf
    parts: tuple[str, ...] = ()  # the flat columns of a value that has several named parts
    first: int | None = None  # for a list of numbers, the suffix of its first flat column
    span: Callable[[float, float], str] = numbers.span  # how a value's interval reads
    cell: Callable[[Any], str] = lambda items: "; ".join(map(str, items))  # a list, made flat
    blank: str = ""  # what people read where there is no value

    def text(self, value: object) -> str:
        if isinstance(value, Marked):
            return value.label(self.text(value.value), self.span)
        if value is None:
            return self.blank and say(self.blank)
        return self.write(value)


def series(kind: Kind, first: int) -> Kind:
    """A list of one kind, such as a chance for each seat."""
    return Kind(lambda values: " / ".join(map(kind.text, values)), first=first)


TEXT = Kind(str, numeric=False)
CODE = Kind(str, numeric=False, code=True)
NAMES = Kind(numbers.listed, numeric=False)
RECORD = Kind(str, nested=True)
FIGURES = Kind(str)  # numbers already put into words
WHOLE = Kind(numbers.whole)
WHOLE_SPAN = Kind(lambda ends: numbers.whole_span(*ends), parts=("low", "high"))
DECIMAL = Kind(numbers.decimal, span=numbers.decimal_span)
CHANCE = Kind(numbers.percent)
CHANCE_SPAN = Kind(lambda ends: numbers.span(*ends), parts=("low", "high"))
POINTS = Kind(numbers.points)  # a difference of two chances
ONE_IN = Kind(numbers.one_in)
FRACTION = Kind(numbers.fraction)
SAMPLE = Kind(
    lambda sample: numbers.estimate(sample["p"], sample["low"], sample["high"]),
    parts=("p", "low", "high", "trials"),
)


@dataclass(frozen=True)
class Column(Generic[Item]):
    """One figure. Programs get the columns that have a key, people those that have a heading."""

    key: str | None
    heading: str | None
    kind: Kind
    value: Callable[[Item], object]
    spare: int = 0  # a narrow terminal drops the highest first, and never 0

    def via(self, find: Callable[[Row], Item | None]) -> "Column[Row]":
        """The same column for rows from which `find` leads to an item. Blank where it has none."""

        def value(row: Row) -> object:
            item = find(row)
            return None if item is None else self.value(item)

        return Column(self.key, self.heading, self.kind, value, self.spare)


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: tuple[Column[Any], ...]
    rows: tuple[tuple[Any, ...], ...]
    notes: tuple[str, ...] = ()

    def only(self, wanted: Callable[[Column[Any]], object]) -> "Table":
        at = [index for index, column in enumerate(self.columns) if wanted(column)]
        rows = tuple(tuple(row[index] for index in at) for row in self.rows)
        return replace(self, columns=tuple(self.columns[index] for index in at), rows=rows)

    def card_ids(self) -> list[str]:
        """For each row, the card that it is about, if any."""
        at = next((at for at, c in enumerate(self.columns) if c.key in ("id", "card")), None)
        return ["" if at is None else str(row[at]) for row in self.rows]

    def for_people(self) -> "Table":
        """The headed columns that hold anything, with every cell as text."""
        rows = tuple(
            tuple(
                column.kind.text(value) if column.heading else ""
                for column, value in zip(self.columns, row, strict=True)
            )
            for row in self.rows
        )
        filled = [column for at, column in enumerate(self.columns) if any(r[at] for r in rows)]
        return replace(self, rows=rows).only(filled.__contains__)

    def records(self) -> list[dict[str, Any]]:
        """The rows as JSON holds them."""
        keyed = self.only(lambda column: column.key)
        keys = [str(column.key) for column in keyed.columns]
        return [dict(zip(keys, map(_plain, row), strict=True)) for row in keyed.rows]

    def flat(self, more: Mapping[str, list[Any]] | None = None) -> dict[str, list[Any]]:
        """Columns of single values, as a spreadsheet wants them: `mc_low`, `seats_0`."""
        records = self.records()
        flat: dict[str, list[Any]] = {}
        for column in self.columns:
            if column.key:
                values = [row[column.key] for row in records]
                flat |= _spread(column.key, column.kind, values)
        return {**flat, **(more or {})}

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.flat())


def tabulate(
    name: str,
    title: str,
    columns: Sequence[Column[Item]],
    items: Iterable[Item],
    notes: Iterable[str] = (),
) -> Table:
    rows = tuple(tuple(column.value(item) for column in columns) for item in items)
    return Table(name, title, tuple(columns), rows, tuple(notes))


def _plain(value: object) -> object:
    if isinstance(value, Marked):
        return _plain(value.value)
    if isinstance(value, Fraction | float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, tuple | list):
        return [_plain(part) for part in value]
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    return value


def _leaves(name: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict | list):
        for suffix, part in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _leaves(f"{name}_{suffix}", part)
    else:
        yield name, value


def _spread(key: str, kind: Kind, values: list[Any]) -> dict[str, list[Any]]:
    if kind.nested:
        leaves = [dict(_leaves(key, value)) if value else {} for value in values]
        names = dict.fromkeys(name for row in leaves for name in row)
        return {name: [row.get(name) for row in leaves] for name in names}
    if kind.parts:
        lists = [[v[part] for part in kind.parts] if isinstance(v, dict) else v for v in values]
        suffixes: Sequence[object] = kind.parts
    elif kind.first is not None:
        lists = values
        suffixes = range(kind.first, kind.first + max((len(v or ()) for v in values), default=0))
    else:
        return {key: [kind.cell(v) if isinstance(v, list) else v for v in values]}
    return {
        f"{key}_{suffix}": [parts[at] if at < len(parts or ()) else None for parts in lists]
        for at, suffix in enumerate(suffixes)
    }


def share(found: Estimate) -> str:
    return numbers.estimate(found.value, found.low, found.high)


def mean(found: Estimate) -> str:
    return _give_or_take(found, 1, "")


def change(found: Estimate) -> str:
    return _give_or_take(found, 1, "+")


def points(found: Estimate) -> str:
    """A change of a chance, in percentage points."""
    return _give_or_take(found, 100, "+")


def size(found: Estimate) -> str:
    """Percentage points, where the sentence gives the direction."""
    return _give_or_take(found, 100, "")


def between(found: Estimate, scale: float = 1, places: int = 1) -> str:
    """For an interval that may be lopsided."""
    value, low, high = (digits(f"{end * scale:z,.{places}f}") for end in asdict(found).values())
    return say("{value} ({low} to {high})", value=value, low=low, high=high)


def reach(found: Estimate) -> float:
    """The longer side of its interval."""
    return max(found.high - found.value, found.value - found.low)


def _give_or_take(found: Estimate, scale: float, sign: str) -> str:
    margin = scale * reach(found)
    if not (margin or found.value):
        return "0"
    places = 1 if margin >= 0.095 or not margin else 2
    # A margin is never rounded down to nothing, or the figure would pass for exact.
    margin = max(margin, 0.01) if margin else 0
    return digits(f"{found.value * scale:{sign}z,.{places}f} ±{margin:,.{places}f}")


def record(found: Estimate | None, name: str = "value") -> dict[str, float] | None:
    """As a table's cell and JSON hold it."""
    return {name: found.value, "low": found.low, "high": found.high} if found else None


def _kind(write: Callable[[Estimate], str]) -> Kind:
    return Kind(lambda cell: write(Estimate(**cell)), parts=("value", "low", "high"))


SHARE, MEAN, ESTIMATES_POINTS, SIZE, BETWEEN = map(_kind, (share, mean, points, size, between))
INTERVALS = N_("Brackets and ± give 95% intervals.")


def win_columns(win: Callable[[Item], Estimate]) -> list[Column[Item]]:
    """A share of the wins: one column for people, and three for programs."""
    return [
        Column(None, say("Wins"), SHARE, lambda item: record(win(item))),
        Column("win", None, CHANCE, lambda item: win(item).value),
        Column("low", None, CHANCE, lambda item: win(item).low),
        Column("high", None, CHANCE, lambda item: win(item).high),
    ]
