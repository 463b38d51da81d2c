"""Parses JSON and TOML, within the limits on nesting."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Callable
from typing import Any

from balance.decks.limits import MAX_NESTING, MAX_OBJECTS, MAX_VALUES, at_most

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
    at_most(place, text.count("{") + text.count("["), MAX_OBJECTS, "lists and objects")
    at_most(place, text.count(","), MAX_VALUES, "values")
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
    at_most(place, depth, MAX_NESTING, "levels of nesting", "flatten it")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entry = dict(pairs)
    if len(entry) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        first = f'"{pairs[0][0]}": {json.dumps(pairs[0][1], ensure_ascii=False)[:40]}'
        raise ValueError(f'"{key}" stands twice in the object that starts with {first}')
    return entry
