"""Prints a deck's cards, or those that an older deck lacks, and says what was printed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from balance.errors import BalanceError
from balance.render.cutouts import Face, Form, Size, press_for
from balance.render.settings import PublishSettings
from balance.results.data import ForPeople
from balance.results.dismissal import WarningSettings
from balance.results.finding import Finding
from balance.results.page import Block, Prose
from balance.results.table import Table
from balance.sheets.deck import Deck
from balance.sheets.result import DeckResult, about
from balance.text.language import say, say_for
from balance.text.numbers import counted, listed, whole
from balance.text.phrase import phrase

MOST_CARDS = 20_000
OneFace = TypeVar("OneFace", bound=Face)


@dataclass(frozen=True)
class PrintJob:
    """What a game hands over to have a deck printed."""

    deck: Deck
    faces: Sequence[Face]  # of the cards that have a copy
    before: Sequence[Face]  # those of the older deck, which need not be printed again
    warnings: Sequence[Finding]
    form: Form | None = None  # for play tests, on a page after the cards


@dataclass(frozen=True)
class PrintedCard:
    """A row of `print`."""

    id: str
    name: str
    copies: int
    type_size: float  # in points
    fits: bool  # on one card
    deck: str


@dataclass(frozen=True)
class RetiredCard:
    """Copies of a card that the older deck has and the new one has not."""

    id: str
    name: ForPeople[str]
    copies: int


@dataclass(frozen=True, kw_only=True)
class Printed(DeckResult):
    """The result of `print`."""

    out: Path | None  # None if no card had to be printed
    pages: int
    card_mm: Size
    cards: tuple[PrintedCard, ...]
    take_out: tuple[RetiredCard, ...]
    target: ForPeople[Path | None]  # the file that was asked for
    content: ForPeople[bytes]  # the PDF
    pieces: ForPeople[int]  # the cards to cut out
    has_form: ForPeople[bool]

    def table(self) -> Table[PrintedCard]:
        """How each card was set."""
        fields = ("id", "name", "copies", "type_size", "fits")
        return Table("print", "", (), self.cards, (), PrintedCard, fields)

    def blocks(self) -> Iterator[Block]:
        """What was written, and which old cards to take out."""
        yield Prose(self._wrote())
        if self.has_form:
            yield Prose(say("The last pages are a form for an evening of play tests."))
        if names := [f"{c.copies} × {c.name}" if c.copies > 1 else c.name for c in self.take_out]:
            yield Prose(say("Take out of the old deck: {cards}.", cards=listed(names, most=None)))

    def _wrote(self) -> str:
        if not self.cards:
            return say("No card is new or changed, so {path} was not written.", path=self.target)
        return say_for(
            self.pages,
            "Wrote {path}: {cards} of {width} × {height} mm on one page. Print it at actual size.",
            "Wrote {path}: {cards} of {width} × {height} mm on {pages} pages. Print it at actual "
            "size.",
            path=self.out,
            cards=counted(self.pieces, "card", "cards"),
            width=self.card_mm[0],
            height=self.card_mm[1],
            pages=whole(self.pages),
        )


def expansion_of(deck: Deck, id: str) -> str:
    """What a card's foot calls its expansion, if it is from one."""
    home = deck.home(id)
    return "" if home is deck.files[0] else home.path.stem


def lacking(faces: Iterable[OneFace], others: Iterable[Face]) -> Iterator[tuple[OneFace, int]]:
    """Each face with as many of its copies as `others` have no equal for."""
    stock: Counter[Face] = Counter()
    for face in others:
        stock[face] += face.copies
    for face in faces:
        there = min(stock[face], face.copies)
        stock[face] -= there
        if there < face.copies:
            yield face, face.copies - there


def print_job(
    job: PrintJob,
    publish: PublishSettings,
    players: int,
    target: Path | None,
    dismissals: WarningSettings,
) -> Printed:
    """Sets the cards as a PDF, which the caller writes to `target`.

    A download has no target, and no terminal to warn on, so its warnings are its last page.
    """
    deck, wanted = job.deck, list(lacking(job.faces, job.before))
    _check_count(job, sum(copies for _, copies in wanted))
    press = press_for(job.faces, publish)
    press.require_room()
    cards = [(press.set(face), copies) for face, copies in wanted]
    warnings = [*job.warnings, *press.warnings([each for each, _ in cards])]
    if job.before and press_for(job.before, publish).card != press.card:
        message = phrase("The older deck's cards have another size, so the two will not mix.")
        remedy = phrase("Print the whole deck again.")
        warnings.append(Finding("card_size", "warning", message, remedy=remedy))
    notes = [] if target else [found.text for found in dismissals.sift(warnings)[0]]
    content, pages = press.pdf(cards, deck.path.stem, notes, job.form) if cards else (b"", 0)
    return Printed(
        **about(deck, players, warnings),
        out=target if cards else None,
        pages=pages,
        card_mm=press.card,
        cards=tuple(
            PrintedCard(
                each.face.id,
                each.face.called,
                copies,
                each.size,
                len(each.pieces) == 1,
                deck.home(each.face.id).name,
            )
            for each, copies in cards
        ),
        take_out=tuple(RetiredCard(f.id, f.called, n) for f, n in lacking(job.before, job.faces)),
        target=target,
        content=content,
        pieces=sum(copies * len(each.pieces) for each, copies in cards),
        has_form=job.form is not None,
    )


def _check_count(job: PrintJob, count: int) -> None:
    if not job.faces:
        raise BalanceError(say("No card has a copy."))
    if count > MOST_CARDS:
        raise BalanceError(
            say(
                "{deck}: {count} cards are too many to print; the limit is {most}. Lower the "
                "copies, or split the deck.",
                deck=job.deck.name,
                count=whole(count),
                most=whole(MOST_CARDS),
            )
        )
