"""What only the designer can decide about reading a file: a heading, a sheet or an encoding.

A message proposes it as a flag. A page, which has no flags, gets it as an `Offer` too.
"""

import json
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from balance.errors import BalanceError
from balance.text.language import say
from balance.text.numbers import listed

IGNORE = "ignore"  # in place of a field, as in --column ignore=Modifier
ANY_HEADING = "HEADING"  # in a proposal, for the designer to fill in


@dataclass(frozen=True)
class Choice:
    """One answer, and the settings that give it, each as "table.key=value"."""

    label: str
    settings: tuple[str, ...]


@dataclass(frozen=True)
class Offer:
    """Choices that exclude each other. Without a `title`, their labels say it all."""

    title: str
    choices: tuple[Choice, ...]


class Undecided(BalanceError):
    """An error that one of the `offers` may mend."""

    def __init__(self, message: str, offers: tuple[Offer, ...] = ()) -> None:
        super().__init__(message)
        self.offers = offers


# Messages are joined, and many are dropped, before any is shown. So offers are noted under the
# words that make them, and looked up by the text that is shown in the end.
Offers = dict[str, tuple[Offer, ...]]
_noted: ContextVar[Offers | None] = ContextVar("offers", default=None)


@contextmanager
def offering(noted: Offers) -> Iterator[None]:
    """Within this, messages name choices instead of flags, and those are added to `noted`."""
    token = _noted.set(noted)
    try:
        yield
    finally:
        _noted.reset(token)


def offer(words: str, *offers: Offer) -> str:
    """The words, which bring these offers wherever a page shows them."""
    if (noted := _noted.get()) is not None:
        noted[words] = offers
    return words


def offers_in(text: str) -> tuple[Offer, ...]:
    """The offers that a message makes, in its order."""
    noted = _noted.get() or {}
    made = sorted((words for words in noted if words in text), key=text.index)
    return tuple(dict.fromkeys(each for words in made for each in noted[words]))


def flag(field: str, heading: str) -> str:
    """How to say that a heading holds a field, or with "" that none does."""
    return flags({field: heading})


def flags(fields: Mapping[str, str], headings: Iterable[str] = ()) -> str:
    """As `flag`, for several fields at once. `ANY_HEADING` stands for one of the `headings`."""
    if _noted.get() is None:
        return " ".join(_for_shell(f"{field}={heading}") for field, heading in fields.items())
    known = {field: heading for field, heading in fields.items() if heading != ANY_HEADING}
    free = [each for each in headings if each not in known.values()]
    lists = [heading_list(field, free, known) for field in fields if field not in known]
    label = listed([_in_words(field, heading) for field, heading in fields.items()])
    return offer(f"[{label}]", *lists or [Offer("", (Choice(label, _mapping(known)),))])


def heading_list(field: str, headings: Iterable[str], known: Mapping[str, str]) -> Offer:
    """The question which heading holds a field. Each answer also settles the `known` ones."""
    choices = (Choice(each, _mapping({**known, field: each})) for each in headings)
    return Offer(say("Which column holds {field}?", field=field), tuple(choices))


def sheet_list(names: Iterable[str], picked: Iterable[str] = ()) -> Offer:
    """The question which sheet to read. Other sheets that are `picked` stay so."""
    names = list(names)
    kept = [each for each in picked if each.casefold() not in map(str.casefold, names)]
    choices = (
        Choice(name, (f"decks.sheet={json.dumps([*kept, name], ensure_ascii=False)}",))
        for name in names
    )
    return Offer(say("Read:"), tuple(choices))


def encoding_list(names: Iterable[str]) -> Offer:
    """The question which encoding a text file has."""
    choices = (Choice(name, (f"decks.encoding={name}",)) for name in names)
    return Offer(say("Encoding:"), tuple(choices))


def _mapping(fields: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(f'columns.{field}="{heading}"' for field, heading in fields.items())


def _in_words(field: str, heading: str) -> str:
    if field == IGNORE:
        return say('leave "{heading}" unread', heading=heading)
    if heading == ANY_HEADING:
        return say("a column for {field}", field=field)
    if not heading:
        return say("no column holds {field}", field=field)
    return say('"{heading}" holds {field}', heading=heading, field=field)


def _for_shell(pair: str) -> str:
    if re.fullmatch(r"[\w=.-]+", pair):
        return f"--column {pair}"
    return f"--column {shlex.quote(pair)}" if re.search(r'["$`\\!]', pair) else f'--column "{pair}"'
