"""Reads JSON and TOML files, and finds the lists of cards in them."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from balance.decks.delimited import decode
from balance.decks.entries import Entry, Number, lay_out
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


def read_document(path: Path, data: bytes, format: Format, name: str | None) -> list[Sheet]:
    """The list under the key `name`, if there is one, or else all lists."""
    text, encoding = decode(path, data)
    try:
        document = parse_json(text) if format == "json" else tomllib.loads(text, parse_float=Number)
        lists = dict(card_lists(document))
    except (ValueError, RecursionError) as error:
        raise BalanceError(
            f"{path}: not valid {format.upper()}: {error}; a deck looks like {_EXAMPLES[format]}"
        ) from None
    if not lists:
        raise BalanceError(f"{path}: it holds no list of cards; write {_EXAMPLES[format]}")
    return [
        lay_out(Sheet(path, format, (), encoding=encoding, name=key), entries)
        for key, entries in lists.items()
        if key == name or name not in lists
    ]


def parse_json(text: str) -> Any:
    return json.loads(text, parse_float=Number, parse_constant=Number, object_pairs_hook=_unique)


def card_lists(value: Any, key: str = "") -> Iterator[tuple[str, list[Entry]]]:
    """Each list of objects, with the keys that lead to it: "cards", "game.cards"."""
    if isinstance(value, list) and any(isinstance(each, dict) for each in value):
        yield key, value
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from card_lists(inner, f"{key}.{name}" if key else name)


def _unique(pairs: list[tuple[str, Any]]) -> Entry:
    entry = dict(pairs)
    if len(entry) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        first = f'"{pairs[0][0]}": {json.dumps(pairs[0][1], ensure_ascii=False)[:40]}'
        raise ValueError(f'"{key}" stands twice in the object that starts with {first}')
    return entry
