"""Reads a JSON or TOML list as a sheet, with one row an entry and its clues side by side."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from balance.decks.columns import (
    CLUES,
    GERMAN_CLUE,
    LAYOUTS,
    LOG,
    MAPPED,
    PLAIN,
    RULEBOOK,
    TASK_DEFAULTS,
    TASKS,
    WORDS,
    Layout,
    Reading,
    counts_rerolls,
    plain,
)
from balance.decks.read.delimited import decode
from balance.decks.read.languages import with_languages
from balance.decks.read.limits import (
    MAX_COLUMNS,
    MAX_NESTING,
    MAX_OBJECTS,
    MAX_VALUES,
    at_most,
    check_extent,
    check_length,
)
from balance.decks.read.lists import all_lists, deck_lists
from balance.decks.read.packed import listed_clues
from balance.decks.sheet import Fault, Row, Sheet
from balance.errors import BalanceError
from balance.text.language import N_, remark, say

Format = Literal["json", "toml"]
Entry = dict[str, Any]
BASELINE_FORMAT = "balance-baseline"
BASELINE_MARK = re.compile(rb'"format"\s*:\s*"%s"' % BASELINE_FORMAT.encode())

# A fault in one of these costs no card: the deck's reader warns of it.
_OPTIONAL = (*CLUES.notes, *GERMAN_CLUE)
_near_miss = cache(Layout.near_miss)
# Each part of a key such as a.b.c is a level, and tomllib's work grows with their square.
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(f"(?:{_KEY_PART}){{{MAX_NESTING}}}")


class Number(str):
    """A decimal as it was typed, so that an id of 1.10 is not 1.1."""


def parse_json(place: object, text: str) -> Any:
    hooks: dict[str, Any] = {"parse_float": Number, "parse_constant": Number}
    return _parsed(place, text, lambda: json.loads(text, object_pairs_hook=_unique, **hooks))


def parse_toml(place: object, text: str, decimal: Callable[[str], object] = float) -> Any:
    if _LONG_KEY.search(text):
        _check_depth(place, MAX_NESTING + 1)
    return _parsed(place, text, lambda: tomllib.loads(text, parse_float=decimal))


def _parsed(place: object, text: str, parse: Callable[[], Any]) -> Any:
    at_most(place, text.count("{") + text.count("["), MAX_OBJECTS, N_("lists and objects"))
    at_most(place, text.count(","), MAX_VALUES, N_("values"))
    try:
        document = parse()
    except RecursionError:
        _check_depth(place, MAX_NESTING + 1)
    level, depth = [document], 0
    while level := [each for each in level if isinstance(each, list | dict)]:
        _check_depth(place, depth := depth + 1)
        level = [
            one for each in level for one in (each.values() if isinstance(each, dict) else each)
        ]
    return document


def _check_depth(place: object, depth: int) -> None:
    at_most(place, depth, MAX_NESTING, N_("levels of nesting"), N_("flatten it"))


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entry = dict(pairs)
    if len(entry) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        first = f'"{pairs[0][0]}": {json.dumps(pairs[0][1], ensure_ascii=False)[:40]}'
        raise ValueError(
            say('"{key}" stands twice in the object that starts with {first}', key=key, first=first)
        )
    return entry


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
        title = next(filter(None, map(record.cells.get, ("id", "card", "answer", "name"))), "")
        name = (
            remark("round {number}", number=number - 1)
            if layout is LOG
            else remark("card {number}", number=number - 1)
        )
        names.append(remark('{entry} ("{title}")', entry=name, title=title) if title else name)
        records.append(record.cells)
        faults += record.faults
        headings |= dict.fromkeys(record.cells)
        check_extent(sheet.path, len(entries), len(headings))
        check_length(record.place, max(map(len, record.cells.values()), default=0))
    # A field that one card leaves out is like a column that a table leaves out.
    defaults = TASK_DEFAULTS if layout is TASKS else {}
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


def layout_of(entries: Sequence[Entry], reading: Reading = PLAIN) -> Layout:
    fields = [pair for entry in entries if isinstance(entry, dict) for pair in entry.items()]
    known = {each: {reading.column(each, key) for key, _ in fields} - {None} for each in LAYOUTS}
    if {"guessers", "solved"} <= known[LOG]:
        return LOG
    if any(
        isinstance(value, list) and reading.column(CLUES, key) == "clue" for key, value in fields
    ):
        return TASKS if {"dice", "goal"} <= known[TASKS] else CLUES
    return max(LAYOUTS, key=lambda each: len(known[each]))


def keys_by_column(entry: Entry, layout: Layout, reading: Reading = PLAIN) -> dict[str, str]:
    """The key for each column: the one mapped, a list of clues, its own name, or a synonym."""
    claims = {key: claim for key in entry if (claim := reading.claim(layout, key))}

    def rank(key: str) -> tuple[bool, ...]:
        column, how = claims[key]
        clues = column == "clue" and isinstance(entry[key], list)
        return how != MAPPED, not clues, plain(key) != column, how == RULEBOOK

    ranked = sorted(claims, key=rank)[::-1]  # the best comes last, and wins
    return {claims[key][0]: key for key in ranked}


class _Record:
    """The cells of one entry, by heading."""

    def __init__(self, sheet: Sheet, layout: Layout, row: int) -> None:
        self.place = say("{path}, entry {number}", path=sheet.path, number=row - 1)
        self.layout, self.row, self.reading = layout, row, sheet.reading
        self.cells: dict[str, str] = {}
        self.faults: list[Fault] = []

    def fault(self, column: str | None, message: str) -> None:
        self.faults.append(Fault(message, self.row, column))

    def add(self, entry: Entry) -> None:
        keys = keys_by_column(entry, self.layout, self.reading)
        columns = {key: column for column, key in keys.items()}
        clues = entry[keys["clue"]] if "clue" in keys else None
        for key, value in entry.items():
            column = columns.get(key)
            if self._lists_answers(column or _near_miss(self.layout, key), value):
                value = value[0]
            if column == "rolls" and counts_rerolls(key):
                self.cells[key] = _text(value, column)  # the heading tells how to count
            elif column is None:
                self._unknown(key, value, keys)
            elif column in self.layout.per_slot and isinstance(clues, list):
                self._per_slot(key, column, value, len(clues))
            elif column == "clues" and isinstance(value, list):
                self.cells[column] = " ".join(_text(each, column) for each in value)
            elif column == "clue" and isinstance(value, str) and (own := listed_clues(value, key)):
                # The heading will be "clue", under which only numbers or bullets make a list.
                self._put(column, "\n".join(f"{n}. {clue}" for n, clue in enumerate(own, 1)))
            elif key == "clues" and self.layout is CLUES:
                self.fault(key, say('not a list; write it like ["I hoot.", "?"]'))
                self.cells["clue 1"] = ""
            else:
                self._put(column, value)

    def _lists_answers(self, column: str | None, value: Any) -> bool:
        """Whether these are the accepted answers, of which the first is the card's."""
        texts = isinstance(value, list) and value and all(isinstance(v, str) for v in value)
        return column in ("answer", "answer_de") and bool(texts)

    def _per_slot(self, key: str, column: str, values: Any, count: int) -> None:
        if column != "clue" and values in (None, []):
            return
        fits = isinstance(values, list) and len(values) == count
        if not fits and column == "clue_de":
            self._put(column, values)
            return
        if not fits and column in _OPTIONAL:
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
            if column == "clue" and isinstance(value, dict):
                self._clue(value, number)
            elif column == "clue_de" and isinstance(value, dict):
                own = keys_by_column(value, CLUES, self.reading).get("clue", "")
                self._put(f"{column} {number}", value.get(own))
            else:
                self._put(f"{column} {number}", value)

    def _clue(self, clue: Entry, number: int) -> None:
        at_most(self.place, len(self.cells) + len(clue), MAX_COLUMNS, N_("fields"))
        keys = keys_by_column(clue, CLUES, self.reading)
        columns = {key: column for column, key in keys.items() if column in CLUES.per_slot}
        if "clue" not in keys:
            self.fault(f"clue {number}", say('it has no "text"; add the clue, or "?"'))
        for key, value in clue.items():
            if key in columns:
                self._put(f"{columns[key]} {number}", value)
            elif _near_miss(CLUES, key) == "strength" and "strength" not in keys:
                self.fault(
                    f"clue {number}",
                    say('unknown field "{key}"; did you mean "strength"?', key=key),
                )
            else:
                self.cells[f"{key} of slot {number}"] = _text(value, "text")

    def _put(self, column: str, value: Any) -> None:
        text = _text(value, column.partition(" ")[0])
        if column.partition(" ")[0] in _OPTIONAL:
            self.cells[column] = text or self.cells.get(column, "")
            return
        if isinstance(value, list | dict) and column not in ("category", "text"):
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
            and meant not in self.layout.labels
            and not self.reading.dismisses(meant)
        ):
            fix = say('did you mean "{meant}"? If not, rename it', meant=meant)
            if meant == "rolls" and counts_rerolls(key):
                fix = say('to read it as re-rolls, add --column "rolls={key}"', key=key)
            self.fault(key, say("unknown field; {fix}", fix=fix))
            self.cells.setdefault(meant, TASK_DEFAULTS.get(meant, ""))
        else:
            self.cells[f"own {key}" if key in keys else key] = _text(value, "text")


def _text(value: Any, column: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower() if column in WORDS else "yes" if value else "no"
    if isinstance(value, Number) and column not in WORDS:
        return f"{float(value):.15g}"  # here 2.000 is two, whatever a spreadsheet would think
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return re.sub("[\ud800-\udfff]", "\ufffd", str(value))  # JSON can spell half a character


def document_format(path: Path, data: bytes) -> Format | None:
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
        reading = _by_language(next(iter(lists.values())), reading)
    return [
        _lay_out(Sheet(path, format, (), encoding=encoding, name=key, reading=reading), entries)
        for key, entries in lists.items()
        if key == name or name not in lists
    ]


def _by_language(entries: list[Entry], reading: Reading) -> Reading:
    """As `languages.by_language`, for a list of cards that has no clues otherwise."""
    cards = (entry for entry in entries if isinstance(entry, dict))
    keys = list(dict.fromkeys(key for card in cards for key, value in card.items() if value))
    columns = {(reading.column(CLUES, key) or "").partition(" ")[0] for key in keys}
    if "clue" in columns or TASKS.is_met(filter(None, (reading.column(TASKS, k) for k in keys))):
        return reading
    return with_languages(reading, keys) or reading


def _example(format: Format) -> str:
    if format == "json":
        return '[{"answer": "Owl", "clues": ["I hoot.", "?"]}]'
    return say('[[cards]] with lines such as answer = "Owl" and clues = ["I hoot.", "?"] below it')


def card_lists(document: Any) -> Iterator[tuple[str, Sequence[Entry]]]:
    """Whatever `read_document` may have read, by its name, for entries to be edited in place."""
    yield from all_lists(document).items()
