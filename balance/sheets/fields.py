"""The table of fields by which a sheet is read, and the headings that a project maps to them.

A game describes each kind of table by a `Layout` with one `Field` for each column. The readers in
`read/` know nothing else of it.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from difflib import get_close_matches
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Literal

from balance.errors import BalanceError
from balance.sheets.cells import as_typed, tidy
from balance.sheets.choices import ANY_HEADING
from balance.sheets.headings import is_annotation, plain, spelling, unnumbered
from balance.text.language import N_, say
from balance.text.phrase import Text, phrase

if TYPE_CHECKING:
    from balance.sheets.read.header import Header
    from balance.sheets.read.rows import Total
    from balance.sheets.sheet import Row, Sheet


@dataclass(frozen=True)
class Field:
    """One column of a table: what it is called, and how its cells become values."""

    synonyms: str = ""  # its other headings in their `plain` form, parted by ", "
    parse: Callable[[str], Any] | None = None  # None keeps the text as typed
    default: str = ""  # the cell that stands in for a missing column
    _: KW_ONLY
    fix: str = ""  # what to tell somebody who leaves it blank; an English constant
    pattern: str = ""  # further headings. They yield to all others, and no slip is taken for one
    foreign: str = ""  # words of other languages, which are suggested but never taken unasked
    slips: bool = True  # whether a heading that is nearly its own is asked about
    label: bool = False  # it changes no figure
    words: bool = False  # its cells are never numbers
    brackets: bool = False  # its cells may have commas within brackets
    decimal: bool = False  # its cells may have a decimal comma
    per_slot: bool = False  # it may come once for each slot, with the slot's number after it
    translation: bool = False  # it only repeats another field, so it cannot make a row a card
    note: bool = False  # only we write it, and a fault in it costs no card
    # What becomes of a JSON or TOML list in its place.
    listed: Literal["refused", "first", "spaced", "text"] = "refused"

    @cached_property
    def default_value(self) -> Any:
        """The parsed default, or None if it has none."""
        return self.parse(self.default) if self.parse and self.default else None


class Layout:
    """One kind of table. A game's subclass fills in the attributes, and has one instance.

    The methods from `is_card` on are where it may say more about its own sheets.
    """

    constant = "NO_FIELDS"  # the name of that instance in its module
    kind = ""  # as in "task deck"; an English constant
    entry = N_("card {number}")  # what an entry of a JSON or TOML list is called
    example = ""  # of a header
    fields: Mapping[str, Field] = {}
    needs: tuple[tuple[str, ...], ...] = (("",),)  # any one of these sets of fields is enough
    telltale: frozenset[str] = frozenset()  # fields that together occur in no other kind of table
    title = "id"  # the field that a card's key gives, in a JSON or TOML object
    slot = ""  # the field that holds each slot's text, if a card has numbered slots
    slot_headings: tuple[str, ...] = ()  # further headings of that field, with a number

    def __reduce__(self) -> str:
        return self.constant  # so that another process gets its own instance, and no copy

    @property
    def noun(self) -> str:
        """The kind of table, in the current language."""
        return say(self.kind)

    @cached_property
    def synonyms(self) -> dict[str, str]:
        """The other headings of each field that a designer writes."""
        return {name: each.synonyms for name, each in self.fields.items() if not each.note}

    @cached_property
    def defaults(self) -> dict[str, str]:
        """The cell that stands in for each missing column that has one."""
        return {name: each.default for name, each in self.fields.items() if each.default}

    @cached_property
    def headings(self) -> dict[str, str]:
        """The field that each known heading names."""
        return {
            heading: name
            for name, others in self.synonyms.items()
            for heading in (name, *others.split(", "))
            if heading
        }

    def field(self, column: str | None) -> Field:
        """The field of a column such as "goal" or "strength 7"; a plain one if it is unknown."""
        return self.fields.get(stem(column or ""), _UNKNOWN)

    def read(self, name: str, cell: str) -> Any:
        """The value of a field's cell, or of its default if the cell is blank."""
        own = self.fields[name]
        return own.parse(tidy(cell.strip() or own.default)) if own.parse else as_typed(cell)

    def absent(self, columns: Iterable[str]) -> list[str]:
        """What is lacking of the set of needed fields that is best met."""
        named = set(map(stem, columns))
        needed = max(self.needs, key=lambda each: len(named.intersection(each)))
        return [name for name in needed if name not in named]

    def is_met(self, columns: Iterable[str]) -> bool:
        """Whether these columns are enough for a table of this kind."""
        named = set(map(stem, columns))
        return any(set(needed) <= named for needed in self.needs)

    def is_certain(self, columns: Iterable[str | None]) -> bool:
        """Whether these columns can only be those of this kind of table."""
        return bool(self.telltale) and self.telltale <= set(columns)

    def column(self, heading: str) -> str | None:
        """The column that a heading names, by the field's own name or a synonym."""
        word = plain(heading)
        if self.slot and (numbered := unnumbered(word)):
            words, number = numbered
            name = self.slot if words in self.slot_headings else self.column(words)
            return f"{name} {number}" if self.field(name).per_slot else None
        first, _, rest = word.partition(" ")
        note = f"{first.removesuffix('s')} {rest}".replace(" ", "_")  # a list's key is a plural
        return note if self.field(note).note else self.headings.get(word)

    def by_pattern(self, heading: str) -> str | None:
        """The field whose `pattern` the heading fits."""
        word = plain(heading)
        patterns = ((name, each.pattern) for name, each in self.fields.items() if each.pattern)
        return next((name for name, pattern in patterns if re.fullmatch(pattern, word)), None)

    def near_miss(self, heading: str) -> str | None:
        """The column that an unknown heading looks like a slip for."""
        if is_annotation(heading):
            return None
        word = plain(heading)
        if self.slot and (numbered := unnumbered(word)):
            name = self.near_miss(numbered[0])
            counts = name == self.slot or (self.field(name).per_slot and self.field(name).decimal)
            return f"{name} {numbered[1]}" if counts else None
        # Synonyms are many, so they must be nearer: "color" is no slip for anything.
        near = get_close_matches(word, self.synonyms, 1, 0.75)
        near = near or get_close_matches(word, self.headings, 1, 0.85)
        name = self.headings[near[0]] if near else None
        return name if self.field(name).slips else None

    def mentioned(self, heading: str) -> str | None:
        """The column that one word of an unknown heading names, as in "rolls per turn"."""
        if is_annotation(heading) or (self.slot and unnumbered(plain(heading))):
            return None  # "clue 3 source" is the writer's own
        words = (word for word in plain(heading).split() if len(word) > 3)
        return next(filter(None, map(self.headings.get, words)), None)

    def suggested(self, heading: str) -> str | None:
        """The column that an unknown heading may mean, to be proposed to the designer."""
        words = set(spelling(heading).split())
        foreign = (name for name, own in self.fields.items() if words & set(own.foreign.split()))
        return next(foreign, None) or self.near_miss(heading) or self.mentioned(heading)

    def is_card(self, header: "Header", row: "Row") -> bool:
        """Whether the row has the makings of a card, right or wrong."""
        return sum(bool(row.cell(at).strip()) for at in header.deciding) > 1

    def marks_card(self, cell: str) -> bool:
        """Whether a cell, under any heading, can only belong to a card of this kind."""
        return False

    def is_remark(self, header: "Header", row: "Row") -> bool:
        """Whether a row that starts with "#" is a remark that its commas split."""
        if row.cell(min(header.columns.values())).strip()[:1] != "#":
            return False
        spaced = re.match(r"#[#\s]|#\D\S*\s", row.texts[0])  # "#MeToo" and "#1 hit" are names
        return bool(spaced) or len(row.cells) > len(header.row.cells)

    def is_total(self, header: "Header", total: "Total") -> bool:
        """Whether a row that starts with a word such as "Total" is no card."""
        return not total.worded and (total.sure or total.apart)

    def is_tally(self, columns: Collection[str]) -> bool:
        """Whether a further header with these columns heads counts, rather than more cards."""
        return False

    def is_turned(self, down: "Header", rows: Sequence["Row"], at: int) -> bool:
        """Whether the cards run across, though the column `at` is no whole header."""
        return False

    def guess_header(self, sheet: "Sheet", row: "Row", rows: Sequence["Row"]) -> "Header | None":
        """The row as a header, where the cells below it tell what its headings do not."""
        return None

    def with_more_columns(self, header: "Header", rows: Sequence["Row"]) -> "Header":
        """The header, with the columns that only count once the table's kind is known."""
        return header

    def list_reading(self, reading: "Reading", keys: Sequence[str]) -> "Reading | None":
        """Another way to read a JSON or TOML list whose keys make no deck as they are."""
        return None

    def refusals(self, header: "Header", rows: Sequence["Row"]) -> dict[str, str]:
        """Why each unread heading must be mapped or dismissed, as it could change a figure."""
        return {}

    def second_heading(self, column: str, heading: str, twice: list[str], both: Text) -> Text:
        """The warning, if any, when `heading` loses `column` to a better one, as `both` says."""
        return phrase("{both}; the first of these is used", both=both)

    def changes_meaning(self, column: str | None, heading: str) -> str:
        """If this heading changes what the column's cells mean, how to have it read so."""
        return ""

    def proposal(self, header: "Header", rows: list["Row"]) -> dict[str, str] | None:
        """The heading to propose for each missing field, or None if no mapping can help."""
        fields = self.suggestions(header)
        absent = self.absent([*header.columns, *fields])
        return header.named(fields) | dict.fromkeys(absent, ANY_HEADING)

    def suggestions(self, header: "Header") -> dict[str, int]:
        """The index of the first unknown heading that may mean each missing field."""
        found: dict[str, int] = {}
        for at, heading in header.free.items():
            if (name := self.suggested(heading)) and not header.has(name):
                found.setdefault(name, at)
        return found


_UNKNOWN = Field()
NO_FIELDS = Layout()


def stem(column: str) -> str:
    """The field of a column: "strength" for "strength 7"."""
    return column.partition(" ")[0]


MAPPED, OWN_NAME, VARIANT, SYNONYM, PATTERN = range(5)  # how well a heading names a column


@dataclass(frozen=True)
class Reading:
    """How a project's files are read: its kinds of table, its own headings and its encoding.

    One of these serves all of a project's files, so each takes only what fits it.
    """

    layouts: tuple[Layout, ...] = ()  # the kinds of table that a file may hold
    columns: tuple[tuple[str, str], ...] = ()  # (field, heading); no heading says "there is none"
    encoding: str | None = None
    ignored: frozenset[str] = frozenset()  # the `spelling` of headings that hold no field
    sheets: tuple[str, ...] = ()  # the ones to take, where a file has several of a kind

    def __post_init__(self) -> None:
        for layout in self.layouts:
            fields: dict[str, str] = {}
            for name, heading in self.mapped(layout).items():
                if heading and (other := fields.setdefault(spelling(heading), name)) != name:
                    raise BalanceError(
                        say(
                            '--column or [columns]: "{heading}" cannot hold both '
                            "{other} and {name}; give it to one of them",
                            heading=heading,
                            other=other,
                            name=name,
                        )
                    )

    @cached_property
    def slotted(self) -> Layout:
        """The kind of table whose cards have numbered slots."""
        return next((layout for layout in self.layouts if layout.slot), NO_FIELDS)

    @cached_property
    def headings(self) -> set[str]:
        """The known headings of all kinds of table."""
        return {heading for layout in self.layouts for heading in layout.headings}

    def holds_slots(self, heading: str) -> bool:
        """Whether the heading names the text of a card's slots."""
        return self.column(self.slotted, heading) == self.slotted.slot

    def meets(self, layout: Layout, headings: Iterable[str]) -> bool:
        """Whether these headings are enough for a table of this kind."""
        return layout.is_met(filter(None, (self.column(layout, each) for each in headings)))

    def mapped(self, layout: Layout) -> dict[str, str]:
        """The heading that the project gives to each field of this layout."""
        return {field: heading for field, heading in self.columns if field in layout.synonyms}

    def picks(self, sheet: str | None) -> bool:
        """Whether the project names this sheet as the one to read."""
        return (sheet or "").strip().casefold() in (each.strip().casefold() for each in self.sheets)

    def ignores(self, heading: str) -> bool:
        """Whether the project says that this heading holds no field."""
        return bool(self.ignored) and spelling(heading) in self.ignored

    def dismisses(self, column: str) -> bool:
        """Whether the project says that no heading holds this column."""
        return (stem(column), "") in self.columns

    def claim(self, layout: Layout, heading: str) -> tuple[str, int] | None:
        """The column that a heading stands for, and how well it names it."""
        return _claim(self, layout, heading)

    def column(self, layout: Layout, heading: str) -> str | None:
        """The column that a heading stands for."""
        claim = _claim(self, layout, heading)
        return claim[0] if claim else None


@lru_cache(maxsize=8192)
def _claim(reading: Reading, layout: Layout, heading: str) -> tuple[str, int] | None:
    if reading.ignores(heading):
        return None
    if reading.columns:
        fields = {spelling(name): field for field, name in reading.mapped(layout).items() if name}
        spelt = spelling(heading)
        if spelt in fields:
            return fields[spelt], MAPPED
        if (numbered := unnumbered(spelt)) and layout.field(fields.get(numbered[0])).per_slot:
            return f"{fields[numbered[0]]} {numbered[1]}", MAPPED
    if column := layout.column(heading):
        rank = OWN_NAME + (heading.strip().casefold() != column) + (plain(heading) != column)
    else:
        column, rank = layout.by_pattern(heading), PATTERN
    return (column, rank) if column and not reading.dismisses(column) else None
