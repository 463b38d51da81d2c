"""Reads a JSON or TOML list as a sheet, with one row an entry and its slots side by side."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from balance.errors import BalanceError
from balance.results.finding import Finding
from balance.sheets.fields import MAPPED, PATTERN, Layout, Reading, stem
from balance.sheets.headings import plain
from balance.sheets.read.limits import (
    MAX_COLUMNS,
    at_most,
    check_extent,
    check_length,
)
from balance.sheets.read.lists import deck_lists
from balance.sheets.read.packed import listed_slots
from balance.sheets.read.text import Number, decode, parse_json, parse_toml
from balance.sheets.sheet import Row, Sheet, error_at
from balance.text.language import N_, say
from balance.text.phrase import phrase

Format = Literal["json", "toml"]
Entry = dict[str, Any]
BASELINE_FORMAT = "balance-baseline"
BASELINE_MARK = re.compile(rb'"format"\s*:\s*"%s"' % BASELINE_FORMAT.encode())

_near_miss = cache(Layout.near_miss)


def _lay_out(sheet: Sheet, entries: list[Entry]) -> Sheet:
    keys = {key for entry in entries if isinstance(entry, dict) for key in entry}
    check_extent(sheet.path, len(entries), len(keys))
    layout = layout_of(entries, sheet.reading)
    headings: dict[str, None] = {}
    records, names, faults = [], [], []
    for number, entry in enumerate(entries, 2):
        record = _Record(sheet, layout, number)
        if isinstance(entry, dict):
            record.add(entry)
        else:
            record.fault(None, say("not a set of fields; write it like the others, or delete it"))
        title = next(filter(None, map(record.cells.get, ("id", "card", layout.title, "name"))), "")
        name = phrase(layout.entry, number=number - 1)
        names.append(phrase('{entry} ("{title}")', entry=name, title=title) if title else name)
        records.append(record.cells)
        faults += record.faults
        headings |= dict.fromkeys(record.cells)
        check_extent(sheet.path, len(entries), len(headings))
        check_length(record.place, max(map(len, record.cells.values()), default=0))
    # A field that one card leaves out is like a column that a table leaves out.
    defaults = layout.defaults
    grid = [tuple(cells.get(h, defaults.get(h, "")) for h in headings) for cells in records]
    rows = tuple(Row(number, cells) for number, cells in enumerate([tuple(headings), *grid], 1))
    defaulted = frozenset(
        (number, column)
        for number, cells in enumerate(records, 2)
        for column in defaults
        if column in headings and column not in cells
    )
    return replace(
        sheet, rows=rows, entries=tuple(names), faults=tuple(faults), defaulted=defaulted
    )


def layout_of(entries: Sequence[Entry], reading: Reading) -> Layout:
    """The kind of table that the keys of these entries make."""
    fields = [pair for entry in entries if isinstance(entry, dict) for pair in entry.items()]
    known = {
        each: {column for key, _ in fields if (column := reading.column(each, key))}
        for each in reading.layouts
    }
    if certain := next((each for each in known if each.is_certain(known[each])), None):
        return certain
    if any(isinstance(value, list) and reading.holds_slots(key) for key, value in fields):
        whole = (each for each in known if known[each].issuperset(each.needs[0]))
        return next(whole, reading.slotted)
    return max(known, key=lambda each: len(known[each]))


def keys_by_column(entry: Entry, layout: Layout, reading: Reading) -> dict[str, str]:
    """The key for each column: the one mapped, a list of slots, its own name, or a synonym."""
    claims = {key: claim for key in entry if (claim := reading.claim(layout, key))}

    def rank(key: str) -> tuple[bool, ...]:
        column, how = claims[key]
        slots = column == layout.slot and isinstance(entry[key], list)
        return how != MAPPED, not slots, plain(key) != column, how == PATTERN

    ranked = sorted(claims, key=rank)[::-1]  # the best comes last, and wins
    return {claims[key][0]: key for key in ranked}


class _Record:
    """The cells of one entry, by heading."""

    def __init__(self, sheet: Sheet, layout: Layout, row: int) -> None:
        self.place = say("{path}, entry {number}", path=sheet.path, number=row - 1)
        self.layout, self.row, self.reading = layout, row, sheet.reading
        self.cells: dict[str, str] = {}
        self.faults: list[Finding] = []

    def fault(self, column: str | None, message: str) -> None:
        self.faults.append(error_at(message, self.row, column))

    def add(self, entry: Entry) -> None:
        layout, slot = self.layout, self.layout.slot
        keys = keys_by_column(entry, layout, self.reading)
        columns = {key: column for column, key in keys.items()}
        slots = entry[keys[slot]] if slot in keys else None
        for key, value in entry.items():
            column = columns.get(key)
            field = layout.field(column or _near_miss(layout, key))
            texts = isinstance(value, list) and value and all(isinstance(v, str) for v in value)
            if texts and field.listed == "first":
                value = value[0]
            if column is None:
                self._unknown(key, value, keys)
            elif layout.changes_meaning(column, key):
                self.cells[key] = _text(value, field.words)  # so it stays the heading
            elif field.per_slot and column in layout.fields and isinstance(slots, list):
                self._per_slot(key, column, value, len(slots))
            elif field.listed == "spaced" and isinstance(value, list):
                self.cells[column] = " ".join(_text(each, field.words) for each in value)
            elif column == slot and isinstance(value, str) and (own := listed_slots(value, key)):
                # The heading will be a singular, under which only numbers or bullets make a list.
                self._put(column, "\n".join(f"{n}. {text}" for n, text in enumerate(own, 1)))
            elif slot and key == f"{slot}s":
                self.fault(key, say('not a list; write it like ["I hoot.", "?"]'))
                self.cells[f"{slot} 1"] = ""
            else:
                self._put(column, value)

    def _per_slot(self, key: str, column: str, values: Any, count: int) -> None:
        field, slot = self.layout.field(column), self.layout.slot
        if column != slot and values in (None, []):
            return
        fits = isinstance(values, list) and len(values) == count
        if not fits and field.translation:
            self._put(column, values)
            return
        if not fits and field.note:
            values = ["?"] * count
        elif not fits:
            given = len(values) if isinstance(values, list) else say("no list")
            self.fault(
                key,
                say(
                    '{given} for {count} clues; give one for each, with "" for none',
                    given=given,
                    count=count,
                ),
            )
            return
        at_most(self.place, count, MAX_COLUMNS - 1, N_("clues"))
        for number, value in enumerate(values or [""], 1):
            if column == slot and isinstance(value, dict):
                self._slot(value, number)
            elif field.translation and isinstance(value, dict):
                own = keys_by_column(value, self.layout, self.reading).get(slot, "")
                self._put(f"{column} {number}", value.get(own))
            else:
                self._put(f"{column} {number}", value)

    def _slot(self, entry: Entry, number: int) -> None:
        at_most(self.place, len(self.cells) + len(entry), MAX_COLUMNS, N_("fields"))
        layout, place = self.layout, f"{self.layout.slot} {number}"
        keys = keys_by_column(entry, layout, self.reading)
        columns = {key: c for c, key in keys.items() if c == stem(c) and layout.field(c).per_slot}
        if layout.slot not in keys:
            self.fault(place, say('it has no "text"; add the clue, or "?"'))
        for key, value in entry.items():
            if key in columns:
                self._put(f"{columns[key]} {number}", value)
                continue
            field = layout.field(meant := _near_miss(layout, key))
            if field.per_slot and field.decimal and meant not in keys:
                question = say('did you mean "{word}"?', word=meant)
                self.fault(place, say('unknown field "{key}"; {fix}', key=key, fix=question))
            else:
                self.cells[f"{key} of slot {number}"] = _text(value, words=True)

    def _put(self, column: str, value: Any) -> None:
        field = self.layout.field(column)
        text = _text(value, field.words)
        if field.note or field.translation:  # a fault there costs no card, and is warned of later
            self.cells[column] = text or self.cells.get(column, "")
            return
        if isinstance(value, list | dict) and field.listed != "text":
            self.fault(column, say("a list or table stands where one value belongs; give just one"))
            text = ""
        if text and self.cells.get(column, "") not in ("", text):
            self.fault(column, say("given twice, in the clue and in a list beside it; delete one"))
        self.cells[column] = text or self.cells.get(column, "")

    def _unknown(self, key: str, value: Any, keys: dict[str, str]) -> None:
        """A slip in one card's key would otherwise hide behind the other cards' right ones."""
        meant = None if self.reading.column(self.layout, key) else _near_miss(self.layout, key)
        if (
            meant
            and not self.reading.ignores(key)
            and meant not in keys
            and not self.layout.field(meant).label
            and not self.reading.dismisses(meant)
        ):
            fix = self.layout.changes_meaning(meant, key) or say(
                'did you mean "{meant}"? If not, rename it', meant=meant
            )
            self.fault(key, say("unknown field; {fix}", fix=fix))
            self.cells.setdefault(meant, self.layout.field(meant).default)
        else:
            self.cells[f"own {key}" if key in keys else key] = _text(value, words=True)


def _text(value: Any, words: bool) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower() if words else "yes" if value else "no"
    if isinstance(value, Number) and not words:
        return f"{float(value):.15g}"  # here 2.000 is two, whatever a spreadsheet would think
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return re.sub("[\ud800-\udfff]", "\ufffd", str(value))  # JSON can spell half a character


def document_format(path: Path, data: bytes) -> Format | None:
    """Tells JSON and TOML from other text, by the file's name or its start."""
    suffix, start = path.suffix.lower(), data[:1000].removeprefix(b"\xef\xbb\xbf")
    if suffix == ".json" or re.match(rb'\s*(\[\s*)?\{\s*"', start):
        return "json"
    if suffix == ".toml" or re.match(rb"(\s*#.*\n)*\s*\[\[\w+\]\]\s*\n", start):
        return "toml"
    return None


def read_document(
    path: Path, data: bytes, format: Format, name: str | None, reading: Reading
) -> list[Sheet]:
    """The list under the key `name`, if there is one, or else all lists."""
    text, encoding = decode(path, data, reading)
    try:
        document = parse_json(path, text) if format == "json" else parse_toml(path, text, Number)
        if isinstance(document, dict) and document.get("format") == BASELINE_FORMAT:
            raise BalanceError(
                say(
                    "{path}: this is a baseline of balance check, not a deck; name the deck's "
                    "file here, and give this one to --baseline or to balance diff",
                    path=path,
                )
            )
        lists = deck_lists(document, reading)
    except BalanceError:
        raise
    except ValueError as error:
        raise BalanceError(
            say(
                "{path}: not valid {format}: {error}; a deck looks like {example}",
                path=path,
                format=format.upper(),
                error=error,
                example=_example(format),
            )
        ) from None
    if not lists:
        raise BalanceError(
            say(
                "{path}: it holds no list of cards; write {example}",
                path=path,
                example=_example(format),
            )
        )
    if len(lists) == 1:
        reading = _list_reading(next(iter(lists.values())), reading)
    return [
        _lay_out(Sheet(path, format, (), encoding=encoding, name=key, reading=reading), entries)
        for key, entries in lists.items()
        if key == name or name not in lists
    ]


def _list_reading(entries: list[Entry], reading: Reading) -> Reading:
    """The reading that a kind of table proposes for a list that is no deck as it is."""
    cards = (entry for entry in entries if isinstance(entry, dict))
    keys = list(dict.fromkeys(key for card in cards for key, value in card.items() if value))
    if any(reading.meets(layout, keys) for layout in reading.layouts):
        return reading
    return next(
        filter(None, (each.list_reading(reading, keys) for each in reading.layouts)), reading
    )


def _example(format: Format) -> str:
    if format == "json":
        return '[{"answer": "Owl", "clues": ["I hoot.", "?"]}]'
    return say('[[cards]] with lines such as answer = "Owl" and clues = ["I hoot.", "?"] below it')
