"""What people read, apart from any format: prose, findings, plots and tables, and pages of them."""

import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from balance.results.finding import Finding
from balance.results.table import Table
from balance.text.language import say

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


def dismissed_points(dismissed: Sequence[Finding]) -> list[Points]:
    """The list of dismissed warnings with their reasons, if there are any."""
    items = tuple(
        say("{warning} Reason: {reason}", warning=found.message, reason=found.reason)
        for found in dismissed
    )
    return [Points(say("Dismissed warnings"), items)] if items else []


@dataclass(frozen=True)
class Plot:
    """A picture. `draw` is called only by a format that shows pictures."""

    name: str
    title: str
    caption: str
    alt: str
    draw: Callable[[], "Figure"]
    brief: "Plot | None" = None  # shown in its place where a page has too many cards for it
    table: str = ""  # the name of the table that holds what `brief` leaves out

    @cached_property
    def svg(self) -> bytes:
        """The picture alone, drawn once. Ask for it inside `drawing`, which sets the style."""
        from balance.results.plots import settle

        figure, svg = self.draw(), io.BytesIO()
        settle(figure)
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
        return svg.getvalue()


Block = Findings | Prose | Points | Plot | Table[Any]


@dataclass(frozen=True)
class Screen:
    """A result on one screen: the verdict, what to fix, and the few figures that matter."""

    verdict: str  # one line
    findings: tuple[Finding, ...] = ()  # the warnings too, worst first; a terminal shows what fits
    figures: tuple[Block, ...] = ()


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
    metadata: tuple[str, ...] = ()  # lines that the file holds but does not show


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
class Input:
    """A file that a report was made from."""

    file: str  # its name, without the folder
    sheet: str | None  # of a workbook
    sha256: str


@dataclass(frozen=True)
class PlayersPart:
    """What a deck adds to the players' page."""

    size: str  # such as "52 cards": those that are printed
    tables: tuple[Table[Any], ...]
    assumptions: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Chapter:
    """What one deck, or one game, adds to a report. `deck_chapter` builds a deck's."""

    name: str
    is_deck: bool = False
    size: str = ""  # such as "54 cards"
    inputs: tuple[Input, ...]
    warnings: tuple[Finding, ...] = ()  # about the input or the sums
    findings: tuple[Finding, ...]  # about the balance
    dismissed: tuple[Finding, ...] = ()
    sections: tuple[Section, ...]
    assumptions: tuple[str, ...]
    results: Mapping[str, object]  # each command's result, by its name, for report.json
    notices: tuple[str, ...] = ()  # for every page
    caveats: tuple[str, ...] = ()  # those notices that change figures, and so go with the CSVs
    skipped: tuple[object, ...] = ()  # the rows of the inputs that are no cards
    skipped_notices: tuple[str, ...] = ()  # which players are not told
    appendices: tuple[Section, ...] = ()  # for looking up, so after every deck's sections
    players: PlayersPart | None = None
    glossary: Mapping[str, str] = field(default_factory=dict)  # names of bots and settings
    settings: Mapping[str, object] = field(default_factory=dict)  # all that shaped it, by name
    defaults: Mapping[str, object] = field(default_factory=dict)  # of those settings

    @property
    def profiles(self) -> list[Profile]:
        """Its cards, if it has any."""
        return [card for part in self.appendices for card in part.cards]

    @property
    def tables(self) -> list[Table[Any]]:
        """Those with any rows, the players' too."""
        blocks = [block for part in self.sections + self.appendices for block in part.blocks]
        blocks += self.players.tables if self.players else ()
        return [block for block in blocks if isinstance(block, Table) and block.rows]

    @property
    def plots(self) -> list[Plot]:
        """In the order of the page."""
        return [each for part in self.sections for each in part.blocks if isinstance(each, Plot)]
