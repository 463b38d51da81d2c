"""Reads a file's bytes, its text, and JSON or TOML, each within the limits of size."""

import json
import re
import stat
import tomllib
from collections import Counter
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.errors import BalanceError
from balance.sheets.choices import encoding_list, offer
from balance.sheets.read.encodings import CODE_PAGES, encoding_of
from balance.sheets.read.limits import (
    MAX_NESTING,
    MAX_OBJECTS,
    MAX_TEXT_FILE,
    MAX_VALUES,
    MAX_WORKBOOK,
    at_most,
    check_bytes,
)
from balance.text.language import N_, say

if TYPE_CHECKING:
    from balance.sheets.fields import Reading

ZIP = b"PK\x03\x04"
# Each part of a key such as a.b.c is a level, and tomllib's work grows with their square.
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(f"(?:{_KEY_PART}){{{MAX_NESTING}}}")


def read_bytes(path: Path, limit: int = MAX_TEXT_FILE, what: str = N_("a text file")) -> bytes:
    """A file's content. `limit` holds for anything but a workbook."""
    if "\0" in str(path):
        raise BalanceError(say("{path}: no such file; check the path", path=repr(str(path))))
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # opening a pipe may wait for ever
            cause = say("a folder; name a file in it")
            if not path.is_dir():
                cause = say("a pipe or a device; save the content to a file, and name that")
            raise BalanceError(say("{path}: cannot be read: {cause}", path=path, cause=cause))
        with path.open("rb") as file:
            if file.peek(len(ZIP)).startswith(ZIP):
                limit, what = MAX_WORKBOOK, N_("a workbook")
            check_bytes(path, status.st_size, limit, what)
            return file.read()
    except FileNotFoundError:
        near = get_close_matches(path.name, [each.name for each in path.parent.glob("*")], 1, 0.7)
        fix = say('did you mean "{word}"?', word=near[0]) if near else say("check the path")
        raise BalanceError(say("{path}: no such file; {fix}", path=path, fix=fix)) from None
    except PermissionError as error:
        raise BalanceError(
            say(
                "{path}: cannot be read: permission denied. If it is open in Excel, close it "
                "there, or keep it in a folder that is not synced.",
                path=path,
            )
        ) from error
    except OSError as error:
        raise BalanceError(
            say("{path}: cannot be read: {cause}", path=path, cause=error.strerror)
        ) from error


def decode(path: Path, data: bytes, reading: "Reading | None" = None) -> tuple[str, str]:
    """A text file's content and the name of its encoding."""
    named = reading.encoding if reading else None
    encoding = encoding_of(data, named)
    try:
        text = data.decode(encoding)
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        message = say(
            "{path}: not text in {encoding}; save it as UTF-8, or name "
            "its code page, as in --encoding windows-1250",
            path=path,
            encoding=named or say("a known encoding"),
        )
        raise BalanceError(offer(message, encoding_list(CODE_PAGES.values())))
    return text.lstrip("\ufeff").rstrip("\x1a"), encoding


class Number(str):
    """A decimal as it was typed, so that an id of 1.10 is not 1.1."""


def parse_json(place: object, text: str) -> Any:
    """Parses JSON. Decimals stay as typed, and a key that stands twice is a ValueError."""
    hooks: dict[str, Any] = {"parse_float": Number, "parse_constant": Number}
    return _parsed(place, text, lambda: json.loads(text, object_pairs_hook=_unique, **hooks))


def parse_toml(place: object, text: str, decimal: Callable[[str], object] = float) -> Any:
    """Parses TOML, making each decimal with `decimal`."""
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
