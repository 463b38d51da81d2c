"""A table: typed rows, from which CSV follows, and the columns that people see of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, TypeVar

from balance.results.data import as_columns, data_fields
from balance.text import numbers
from balance.text.language import say
from balance.text.numbers import Marked

if TYPE_CHECKING:
    import pandas as pd

Row = TypeVar("Row")


@dataclass(frozen=True)
class Kind:
    """How the values of a column are written and laid out."""

    write: Callable[[Any], str]
    numeric: bool = True
    # A page sets code in its own type, colours verdicts, and explains the names of bots.
    role: Literal["code", "verdict", "bot"] | None = None
    span: Callable[[float, float], str] = numbers.span  # how a value's interval reads
    blank: str = ""  # what stands where there is no value, marked with `N_`

    def text(self, value: object) -> str:
        """The value in words. A figure that is not exact says so."""
        if isinstance(value, Marked):
            return value.label(self.text(value.value), self.span)
        return say(self.blank) if value is None else self.write(value)


TEXT = Kind(str, numeric=False)
CODE = Kind(str, numeric=False, role="code")
BOT = Kind(str, numeric=False, role="bot")
FIGURES = Kind(str)  # numbers already put into words
WHOLE = Kind(numbers.whole)
DECIMAL = Kind(numbers.decimal, span=numbers.decimal_span)
CHANCE = Kind(numbers.percent)
CHANCE_SPAN = Kind(lambda ends: numbers.span(*ends))
POINTS = Kind(numbers.points)  # a difference of two chances
ONE_IN = Kind(numbers.one_in)
FRACTION = Kind(numbers.fraction)


@dataclass(frozen=True)
class Column(Generic[Row]):
    """A column for people. One that is blank in every row is not shown."""

    heading: str
    kind: Kind
    value: Callable[[Row], object]
    spare: int = 0  # a narrow terminal drops the highest first, and never 0
    note: str = ""  # explains it, below the table, wherever it is shown


@dataclass(frozen=True)
class Shown:
    """A column as it is shown, with a value and its text for each row."""

    column: Column[Any]
    values: tuple[Any, ...]
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Table(Generic[Row]):
    """With a `row_type` it is data too: a report writes it to the file `name`.csv."""

    name: str
    title: str
    columns: Sequence[Column[Row]]
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    row_type: type[Row] | None = None  # a dataclass
    fields: Sequence[str] = ()  # those of `row_type` that programs get, if not all

    @cached_property
    def shown(self) -> list[Shown]:
        """The columns that hold anything."""
        columns = []
        for column in self.columns:
            values = tuple(map(column.value, self.rows))
            texts = tuple(map(column.kind.text, values))
            if any(texts):
                columns.append(Shown(column, values, texts))
        return columns

    def legend(self, shown: Sequence[Shown] | None = None) -> list[str]:
        """What stands below the table: the notes of the columns that are shown, and its own."""
        own = (each.column.note for each in (self.shown if shown is None else shown))
        return list(dict.fromkeys(filter(None, (*own, *self.notes))))

    def card_ids(self) -> list[str]:
        """For each row, the card that it is about, if any."""
        return [str(getattr(row, "id", None) or getattr(row, "card", "")) for row in self.rows]

    def with_rows(self, rows: Sequence[Row]) -> Self:
        """The same table with other rows, such as a few of its own."""
        return replace(self, rows=rows)

    def without(self, *names: str) -> Self:
        """The same table, with these fields of its rows kept from programs."""
        every = self.fields or (data_fields(self.row_type) if self.row_type else ())
        return replace(self, fields=[name for name in every if name not in names])

    def flat(self) -> dict[str, list[Any]]:
        """The rows as columns of single values, for CSV."""
        if self.row_type is None:
            raise TypeError(f"the table {self.name} is only for people")
        return as_columns(self.rows, self.row_type, self.fields)

    def frame(self) -> "pd.DataFrame":
        """The same columns as a DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.flat())
