"""Prints a deck's cards, or those that an older deck lacks, and says what was printed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from reportlab.lib.units import mm

from balance.errors import BalanceError
from balance.render.card_sheets import CardSheet, card_sheets, cell_size, sheet_file
from balance.render.cutouts import Face, Form, Piece, Press, press_for
from balance.render.paper import MOST_BLEED, Paper, Size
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
    overviews: Sequence[Face] = ()  # they lie beside the deck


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
    overview_cards: int
    sheets: tuple[CardSheet, ...]  # for an online table; `out` is then the first
    back: Path | None  # the picture that goes with the sheets
    target: ForPeople[Path | None]  # the file that was asked for
    files: ForPeople[Mapping[Path, bytes]]  # the PDF, or the sheets and their back
    pieces: ForPeople[int]  # the deck's cards to cut out
    has_backs: ForPeople[bool]
    has_form: ForPeople[bool]

    @property
    def content(self) -> bytes:
        """The PDF."""
        return next(iter(self.files.values()), b"")

    def table(self) -> Table[PrintedCard]:
        """How each card was set."""
        fields = ("id", "name", "copies", "type_size", "fits")
        return Table("print", "", (), self.cards, (), PrintedCard, fields)

    def blocks(self) -> Iterator[Block]:
        """What was written, and which old cards to take out."""
        yield from map(Prose, self.about_sheets() if self.sheets else [self._wrote()])
        if self.overview_cards and not self.sheets:
            count = self.overview_cards
            yield Prose(
                say("After them come {count} overview cards of the chip actions.", count=count)
            )
        if self.has_backs:
            yield Prose(
                say(
                    "Each page of cards is followed by its backs. Print on both sides, flipping "
                    "on the long edge."
                )
            )
        if self.has_form:
            yield Prose(say("The last pages are a form for an evening of play tests."))
        if names := [f"{c.copies} × {c.name}" if c.copies > 1 else c.name for c in self.take_out]:
            yield Prose(say("Take out of the old deck: {cards}.", cards=listed(names, most=None)))

    def about_sheets(self) -> Iterator[str]:
        """What each picture holds, with the figures that an online table asks for."""
        for sheet in self.sheets:
            wrote = say(
                "{path}: {columns} columns, {rows} rows, {cards}.",
                path=sheet.file,
                columns=sheet.columns,
                rows=sheet.rows,
                cards=counted(sheet.count, "card", "cards"),
            )
            aside = say("They lie beside the deck; do not shuffle them in.")
            yield wrote if sheet.shuffled else f"{wrote} {aside}"
        yield say("{path}: the back of every card.", path=self.back)
        yield say(
            "Tabletop Simulator calls these figures Width, Height and Number; Screentop asks for "
            "the columns and rows. A sheet's last cell is the hidden face, and is not counted."
        )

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
    backs: bool = False,
    bleed: float = 0,
) -> Printed:
    """Sets the cards as files for the caller to write: sheets for a PNG `target`, else a PDF.

    A download has no target, and no terminal to warn on, so its warnings are its last page.
    """
    deck, wanted = job.deck, list(lacking(job.faces, job.before))
    _check_count(job, sum(copies for _, copies in wanted))
    press = press_for(job.faces, publish)
    paper = Paper(publish.page, press.card, _checked(bleed) * mm)
    online = is_for_online_table(target)
    if not online:
        paper.require_room()
    cards = [(press.illustrated(face), copies) for face, copies in wanted]
    warnings = [*job.warnings, *press.warnings([each for each, _ in cards])]
    if job.before and press_for(job.before, publish).card != press.card:
        message = phrase("The older deck's cards have another size, so the two will not mix.")
        remedy = phrase("Print the whole deck again.")
        warnings.append(Finding("card_size", "warning", message, remedy=remedy))
    notes = [] if target else [found.text for found in dismissals.sift(warnings)[0]]
    overviews = [(press.set(face), face.copies) for face in job.overviews]
    made = [(each.pieces, copies) for each, copies in (*cards, *overviews)]
    pages, files, sheets = 0, dict[Path, bytes](), tuple[CardSheet, ...]()
    if cards and target and online:
        sheets, files = _sheets(press, made, len(cards), target)
    elif cards:
        pile = [piece for pieces, copies in made for _ in range(copies) for piece in pieces]
        content, pages = press.pdf(pile, paper, deck.path.stem, backs, notes, job.form)
        files = {target or Path(f"{deck.path.stem}.pdf"): content}
    return Printed(
        **about(deck, players, warnings),
        out=next(iter(files), None) if target else None,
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
        overview_cards=sum(copies for _, copies in overviews),
        sheets=sheets,
        back=sheet_file(target, "back") if target and sheets else None,
        target=target,
        files=files,
        pieces=sum(copies * len(each.pieces) for each, copies in cards),
        has_backs=backs and bool(pages),
        has_form=job.form is not None and bool(pages),
    )


def is_for_online_table(target: Path | None) -> bool:
    """Whether the name asks for sheets of cards as pictures."""
    return target is not None and target.suffix.lower() == ".png"


def _sheets(
    press: Press, made: Sequence[tuple[Sequence[Piece], int]], in_deck: int, target: Path
) -> tuple[tuple[CardSheet, ...], dict[Path, bytes]]:
    """The first `in_deck` faces are shuffled, but not the further cards that one runs on to."""
    singles: list[Piece] = []
    deck: list[int] = []
    aside: list[int] = []
    for at, (pieces, copies) in enumerate(made):
        for further, piece in enumerate(pieces):
            (aside if further or at >= in_deck else deck).extend([len(singles)] * copies)
            singles.append(piece)
    pdf = press.singles(singles, cell_size(press.card))
    return card_sheets(pdf, press.card, deck, aside, target)


def _checked(bleed: float) -> float:
    if not 0 <= bleed <= MOST_BLEED:
        raise BalanceError(
            say("the bleed must be from 0 to {most} mm; 3 is usual", most=MOST_BLEED)
        )
    return bleed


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
