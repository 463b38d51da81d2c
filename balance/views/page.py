"""What a report says, apart from any format: sections of prose, findings, plots and tables."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from balance.text.language import N_, say
from balance.text.numbers import counted, listed
from balance.views.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Level = Literal["alarm", "fix", "warning", "note", "fine"]
LEVELS: tuple[Level, ...] = ("alarm", "fix", "warning", "note", "fine")  # worst first
_LEVEL_NAMES = (N_("Alarm"), N_("Fix"), N_("Warning"), N_("Note"), N_("Fine"))
MOST_URGENT = 5


@dataclass(frozen=True)
class Finding:
    level: Level
    message: str
    detail: str = ""
    card: str | None = None
    deck: str = ""
    weight: float = 0  # within a level, the heaviest comes first
    cards: int = 1  # how many it stands for, when several are folded into one
    doubts_goal: bool = False  # if so, whatever else is said of its card may be wrong
    unjudged: int = 0  # how many cards it says are still without a verdict

    @property
    def text(self) -> str:
        return f"{self.message} {self.detail}".strip()


@dataclass(frozen=True)
class Findings:
    items: tuple[Finding, ...]
    name_decks: bool = False


@dataclass(frozen=True)
class Prose:
    text: str


@dataclass(frozen=True)
class Points:
    title: str
    items: tuple[str, ...]


@dataclass(frozen=True)
class Plot:
    """`draw` is called only by a format that shows pictures."""

    name: str
    title: str
    caption: str
    alt: str
    draw: Callable[[], "Figure"]


Block = Findings | Prose | Points | Plot | Table


@dataclass(frozen=True)
class Fact:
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
    heading: str
    blocks: tuple[Block, ...]
    deck: str = ""
    cards: tuple[Profile, ...] = ()  # HTML shows these in place of the section's tables
    folded: bool = False


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    notices: tuple[str, ...]
    sections: tuple[Section, ...]
    glossary: Mapping[str, str] = field(default_factory=dict)


def level_name(level: Level) -> str:
    return say(_LEVEL_NAMES[LEVELS.index(level)])


def worst_first(findings: list[Finding]) -> tuple[Finding, ...]:
    """A doubt about a card's goal moves up to stand just above the worst finding on that card."""
    ranked = sorted(findings, key=lambda found: (LEVELS.index(found.level), -found.weight))
    first: dict[tuple[str, str | None], int] = {}
    places = []
    for at, found in enumerate(ranked):
        worst = at if found.level == "alarm" else first.setdefault((found.deck, found.card), at)
        places.append((worst, 0, at) if found.doubts_goal else (at, 1, at))
    return tuple(ranked[at] for *_, at in sorted(places))


def most_urgent(findings: Sequence[Finding]) -> list[Finding]:
    """The first few things to do, and a word on each deck that has none among them."""
    urgent = [found for found in findings if found.level not in ("note", "fine")][:MOST_URGENT]
    urgent += [found for found in findings if found.unjudged]
    for found in findings:
        if found.level != "note" and all(found.deck != each.deck for each in urgent):
            urgent.append(found)
    return urgent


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


def headline(findings: Sequence[Finding]) -> Prose:
    levels = [found.level for found in findings]
    cards = sum({(f.deck, f.card or f): f.cards for f in findings if f.level == "fix"}.values())
    parts = [counted(levels.count("alarm"), "alarm", "alarms")] if "alarm" in levels else []
    parts.append(
        say("{cards} to fix", cards=counted(cards, "card", "cards"))
        if cards
        else say("no cards to fix")
    )
    if unjudged := sum(found.unjudged for found in findings):
        parts.append(say("{cards} without a verdict", cards=counted(unjudged, "card", "cards")))
    parts.append(
        counted(levels.count("warning"), "warning", "warnings")
        if "warning" in levels
        else say("no warnings")
    )
    sentence = listed(parts)
    return Prose(f"{sentence[0].upper()}{sentence[1:]}.")
