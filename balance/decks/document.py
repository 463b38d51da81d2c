"""Reads JSON and TOML files, and finds the lists of cards in them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from balance.decks.delimited import decode
from balance.decks.entries import Entry, lay_out
from balance.decks.nested import Number, parse_json, parse_toml
from balance.decks.reading import Reading
from balance.decks.sheet import Sheet
from balance.errors import BalanceError

Format = Literal["json", "toml"]
_EXAMPLES = {
    "json": '[{"answer": "Owl", "clues": ["I hoot.", "?"]}]',
    "toml": '[[cards]] with lines such as answer = "Owl" and clues = ["I hoot.", "?"] below it',
}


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
        lists = dict(card_lists(document))
    except BalanceError:
        raise
    except ValueError as error:
        raise BalanceError(
            f"{path}: not valid {format.upper()}: {error}; a deck looks like {_EXAMPLES[format]}"
        ) from None
    if not lists:
        raise BalanceError(f"{path}: it holds no list of cards; write {_EXAMPLES[format]}")
    return [
        lay_out(Sheet(path, format, (), encoding=encoding, name=key, reading=reading), entries)
        for key, entries in lists.items()
        if key == name or name not in lists
    ]


def card_lists(value: Any, key: str = "") -> Iterator[tuple[str, list[Entry]]]:
    """Each list of objects, with the keys that lead to it: "cards", "game.cards"."""
    if isinstance(value, list) and any(isinstance(each, dict) for each in value):
        yield key, value
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from card_lists(inner, f"{key}.{name}" if key else name)
