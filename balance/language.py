"""The language that results are put into. English stands in the code, German in `german/`."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from balance.errors import BalanceError

LANGUAGES = ("en", "de")
_current = ContextVar("language", default="en")


def language() -> str:
    return _current.get()


@contextmanager
def speaking(chosen: str) -> Iterator[None]:
    if chosen not in LANGUAGES:
        raise BalanceError(f'"{chosen}" is not a language here; use {" or ".join(LANGUAGES)}')
    token = _current.set(chosen)
    try:
        yield
    finally:
        _current.reset(token)


@cache
def german() -> dict[str, str]:
    files = sorted(Path(__file__).with_name("german").glob("*.toml"))
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in files)
    return {english: text for table in tables for english, text in table.items()}


def say(english: str, /, **fields: object) -> str:
    """The sentence in the current language. Users' text goes in `fields`, never in `english`."""
    return (german().get(english, english) if language() == "de" else english).format(**fields)


def say_for(count: int, one: str, many: str, /, **fields: object) -> str:
    """As `say`, in the singular for a count of 1."""
    return say(one if count == 1 else many, **fields)


def later(english: str) -> str:
    """Marks a constant as having a translation, for `say` to look up when it is used."""
    return english


def digits(number: str) -> str:
    """A number written as in English, with the current language's separators."""
    return number.translate(str.maketrans(",.", ".,")) if language() == "de" else number
