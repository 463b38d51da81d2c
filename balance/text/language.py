"""The language that people read: English stands in the code, the rest in gettext catalogues."""

import gettext
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import Any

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
def _catalogue(chosen: str) -> gettext.NullTranslations:
    if chosen == "en":
        return gettext.NullTranslations()
    try:
        return gettext.translation("balance", Path(__file__).with_name("locale"), [chosen])
    except FileNotFoundError:  # in English, for want of anything else
        raise BalanceError(f'the catalogue for "{chosen}" is missing; install again') from None


def say(english: str, /, **fields: object) -> str:
    """The sentence in the current language. Users' text goes in `fields`, never in `english`."""
    # gettext keeps a catalogue's header under the empty message.
    return english and _catalogue(language()).gettext(english).format(**fields)


def say_for(count: int, one: str, many: str, /, **fields: object) -> str:
    """As `say`, in the form that the language has for this count."""
    return _catalogue(language()).ngettext(one, many, count).format(**fields)


def N_(english: str) -> str:
    """Marks a constant as having a translation, for `say` to look up when it is used."""
    return english


def digits(number: str) -> str:
    """A number written as in English, with the current language's separators."""
    return number.translate(str.maketrans(",.", ".,")) if language() == "de" else number


class Remark(str):
    """Text that `spoken` can say again: a deck may be reported in another language later."""

    again: Callable[[], str]


def remark(english: str, /, **fields: object) -> Remark:
    """As `say`. Fields may be remarks themselves."""
    return repeatable(say, english, **fields)


def repeatable(write: Callable[..., str], /, *parts: object, **fields: object) -> Remark:
    """What `write` makes of its arguments, among which may be remarks and lists of them."""
    again = partial(_written, write, parts, fields)  # unlike a closure, this can be pickled
    text = Remark(again())
    text.again = again
    return text


def _written(write: Callable[..., str], parts: tuple[Any, ...], fields: dict[str, Any]) -> str:
    def now(part: object) -> object:
        if isinstance(part, list):
            return list(map(spoken, part))
        return part.again() if isinstance(part, Remark) else part

    return write(*map(now, parts), **{name: now(field) for name, field in fields.items()})


def spoken(text: object) -> str:
    """In the current language, if it is a remark."""
    return text.again() if isinstance(text, Remark) else str(text)
