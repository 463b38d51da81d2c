"""What people read, apart from any format: prose, findings, plots and tables, and pages of them."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from balance.results.finding import Finding
from balance.results.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Findings:
    """A list of findings, each opened by its level."""

    items: tuple[Finding, ...]
    name_decks: bool = False


@dataclass(frozen=True)
class Prose:
    """A paragraph."""

    text: str


@dataclass(frozen=True)
class Points:
    """A titled list."""

    title: str
    items: tuple[str, ...]


@dataclass(frozen=True)
class Plot:
    """A picture. `draw` is called only by a format that shows pictures."""

    name: str
    title: str
    caption: str
    alt: str
    draw: Callable[[], "Figure"]


Block = Findings | Prose | Points | Plot | Table[Any]


@dataclass(frozen=True)
class Fact:
    """A labelled line of a card's profile."""

    label: str
    text: str
    code: bool = False


@dataclass(frozen=True)
class Profile:
    """A card in one place, where findings and tables link to."""

    id: str
    file: str
    name: str
    kind: str
    verdict: str
    flagged: bool
    figures: tuple[Fact, ...]
    lines: tuple[Fact, ...]
    findings: tuple[Finding, ...] = ()
    shown: bool = True  # a page has room for only so many


@dataclass(frozen=True)
class Section:
    """Blocks under one heading of a page."""

    heading: str
    blocks: tuple[Block, ...]
    deck: str = ""
    cards: tuple[Profile, ...] = ()  # HTML shows these in place of the section's tables
    folded: bool = False


@dataclass(frozen=True)
class Page:
    """A whole report, or the players' page."""

    title: str
    subtitle: str
    notices: tuple[str, ...]
    sections: tuple[Section, ...]
    glossary: Mapping[str, str] = field(default_factory=dict)


def named_in(text: str, cards: Iterable[Profile]) -> list[tuple[int, Profile]]:
    """Where cards' names stand in a sentence. A name like "A" or "12" would be found anywhere."""
    found: dict[int, Profile] = {}
    named = (card for card in cards if card.name in text and re.search(r"[^\W\d]{3}", card.name))
    for card in sorted(named, key=lambda card: -len(card.name)):
        for match in re.finditer(rf"(?<!\w){re.escape(card.name)}(?!\w)", text):
            if all(
                match.end() <= at or at + len(c.name) <= match.start() for at, c in found.items()
            ):
                found[match.start()] = card
    return sorted(found.items())


@dataclass(frozen=True)
class Chapter:
    """What one deck, or one game, adds to a report."""

    name: str
    size: str  # such as "54 cards"
    warnings: tuple[Finding, ...]  # about the input or the sums
    findings: tuple[Finding, ...]  # about the balance
    sections: tuple[Section, ...]
    assumptions: tuple[str, ...]
    results: Mapping[str, object]  # each command's result, by its name, for report.json
    notices: tuple[str, ...] = ()
    appendices: tuple[Section, ...] = ()  # for looking up, so after every deck's sections
    players: tuple[Table[Any], ...] = ()  # for the players' page
    players_assumptions: tuple[str, ...] = ()
