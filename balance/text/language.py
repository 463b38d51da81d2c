"""The language that people read: English stands in the code, the rest in gettext catalogues."""

import gettext
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from balance.errors import BalanceError

LANGUAGES = ("en", "de")
_current = ContextVar("language", default="en")
_instead: ContextVar[Mapping[str, str] | None] = ContextVar("instead", default=None)


def language() -> str:
    """The code of the language that is being spoken, such as "en"."""
    return _current.get()


@contextmanager
def speaking(chosen: str) -> Iterator[None]:
    """Within this, all text for people is in the chosen language."""
    if chosen not in LANGUAGES:
        raise BalanceError(f'"{chosen}" is not a language here; use {" or ".join(LANGUAGES)}')
    token = _current.set(chosen)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def rewording(instead: Mapping[str, str]) -> Iterator[None]:
    """Within this, each of these English sentences gives way to the one beside it."""
    token = _instead.set(instead)
    try:
        yield
    finally:
        _instead.reset(token)


def _worded(english: str) -> str:
    return (_instead.get() or {}).get(english, english)


@cache
def _catalogue(chosen: str) -> gettext.NullTranslations:
    if chosen == "en":
        return gettext.NullTranslations()
    try:
        return gettext.translation("balance", Path(__file__).with_name("locale"), [chosen])
    except FileNotFoundError:  # in English, for want of anything else
        raise BalanceError(f'the catalogue for "{chosen}" is missing; install again') from None


def say(english: str, /, **fields: object) -> str:
    """The sentence in the current language. Users' text goes in `fields`, never in `english`."""
    english = _worded(english)
    # gettext keeps a catalogue's header under the empty message.
    return english and _catalogue(language()).gettext(english).format(**fields)


def say_for(count: int, one: str, many: str, /, **fields: object) -> str:
    """As `say`, in the form that the language has for this count."""
    return _catalogue(language()).ngettext(_worded(one), _worded(many), count).format(**fields)


def N_(english: str) -> str:
    """Marks a constant as having a translation, for `say` to look up when it is used."""
    return english


def digits(number: str) -> str:
    """A number written as in English, with the current language's separators."""
    return number.translate(str.maketrans(",.", ".,")) if language() == "de" else number
