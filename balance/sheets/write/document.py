"""Writes JSON and TOML decks, with their other keys, order and comments as they were."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import tomlkit

from balance.errors import BalanceError
from balance.sheets.fields import Layout
from balance.sheets.headings import is_annotation
from balance.sheets.read.document import Entry, keys_by_column, layout_of
from balance.sheets.read.lists import all_lists
from balance.sheets.read.text import decode, parse_json
from balance.sheets.sheet import Sheet, Value
from balance.text.language import say


def edit_document(sheet: Sheet, data: bytes, edits: Mapping[tuple[int, str], Value]) -> bytes:
    """The JSON or TOML file with these values, each by its row and column."""
    text, encoding = decode(sheet.path, data, sheet.reading)
    end, text = "\r\n" if "\r\n" in text else "\n", text.replace("\r\n", "\n")
    document = parse_json(sheet.path, text) if sheet.format == "json" else tomlkit.parse(text)
    entries = all_lists(document, sheet.reading)[sheet.name or ""]
    layout = layout_of(entries, sheet.reading)
    for (row, column), value in edits.items():
        entry = entries[row - 2]
        if not is_annotation(column):
            _set(entry, layout, column, value, sheet)
            continue
        key = next((key for key in entry if key.strip().lower() == column), column)
        if value == "":
            entry.pop(key, None)
        else:
            entry[key] = value
    if sheet.format == "toml":
        written = tomlkit.dumps(document)
    else:
        indent = re.search(r"\n([ \t]+)\S", text)
        written = _json(document, indent[1] if indent else "", sheet)
    return written.replace("\n", end).encode("utf-8-sig" if encoding == "utf-8-sig" else "utf-8")


def new_document(grid: Sequence[Sequence[Value]], format: str) -> bytes:
    """One entry for each row below the first, which holds the keys."""
    keys = list(map(str, grid[0]))
    rows = [zip(keys, row, strict=False) for row in grid[1:]]
    entries = [{key: value for key, value in row if value != ""} for row in rows]
    if format == "toml":
        return tomlkit.dumps({"cards": entries}).encode()
    return (json.dumps(entries, indent=2, ensure_ascii=False) + "\n").encode()


def _set(entry: Entry, layout: Layout, column: str, value: Value, sheet: Sheet) -> None:
    """A slot's value goes where the card has its like, else into the slot, else in a new list."""
    keys = keys_by_column(entry, layout, sheet.reading)
    none = None if sheet.format == "json" else ""  # TOML has no null
    name, _, number = column.partition(" ")
    slots = entry[keys[layout.slot]] if layout.slot in keys else None
    if not (number and isinstance(slots, list)):
        entry[keys.get(column, column)] = value
        return
    at = int(number) - 1
    slot, beside = slots[at], entry[keys[name]] if name in keys else None
    own = keys_by_column(slot, layout, sheet.reading).get(name) if isinstance(slot, dict) else None
    if own or (isinstance(slot, dict) and not beside):
        slot[own or name] = value
    elif not beside:
        key = keys.get(name, name if layout.field(name).note else f"{name}s")
        entry[key] = [value if each == at else none for each in range(len(slots))]
    if beside:
        beside[at] = value


def _json(document: Any, indent: str, sheet: Sheet) -> str:
    try:
        # Decimals were read as text, and go back as they were typed.
        packed = msgspec.json.encode(document, enc_hook=lambda number: msgspec.Raw(number.encode()))
        text = msgspec.json.format(packed, indent=1 if indent else 0).decode()
    except (msgspec.MsgspecError, UnicodeError):
        raise BalanceError(
            say(
                "{path}: it holds NaN, Infinity or a broken \\u escape, which JSON"
                " does not allow; mend that, or write a .csv file",
                path=sheet.path,
            )
        ) from None
    return re.sub(r"(?m)^ +", lambda spaces: indent * len(spaces[0]), text) + "\n"
