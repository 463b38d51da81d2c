"""Cards to cut out: each is set in the largest type that fits, and drawn into a PDF."""

import io
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import product
from typing import Any, ClassVar, NamedTuple

from reportlab.lib import colors
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from balance.defaults import PROGRAM
from balance.render.paper import MARGIN, Drawing, Paper, Size
from balance.render.settings import PublishSettings
from balance.render.typeset import BOLD, PLAIN, line, load_fonts, missing_letters, read_logo
from balance.results.finding import Finding
from balance.text.language import language, say
from balance.text.numbers import decimal, whole
from balance.text.phrase import later, phrase

Form = Callable[[Canvas, tuple[float, float]], None]  # draws a page of this size
Picture = Callable[[float, float], Drawing | None]  # for a width and height, if it fits them
TYPE_SIZES = (11, 10, 9, 8.5, 8, 7.5, 7, 6.5, 6)
READS_WELL = 8
LEAST_WITH_PICTURE = 9  # text shrinks no further to make room for one
PADDING = 4 * mm  # of a card
LOGO = 20 * mm, 6 * mm
MOST_FOOT_LINES = 3
GREY = colors.HexColor("#555555")
BACK_TINT, BACK_INK = colors.HexColor("#dce6f1"), colors.HexColor("#5f7fa6")
BACK_BORDER, BACK_MESH = 3 * mm, 5 * mm


class Row(NamedTuple):
    """One line of type."""

    text: str
    font: str
    size: float
    gap: float = 0  # above it
    indent: float | None = None  # None centres it
    number: str = ""  # stands in the indent
    ruled: bool = False  # a line runs through the gap

    @property
    def height(self) -> float:
        """With the gap above it."""
        return self.gap + self.size * 1.16


def _height(rows: Iterable[Row]) -> float:
    return sum(row.height for row in rows)


@lru_cache(maxsize=1 << 16)
def text_width(word: str, font: str) -> float:
    """Its width in type of one point."""
    return stringWidth(word, font, 1)


def _lines(text: str, font: str, room: float) -> Iterator[str]:
    """Breaks text into lines. Not by a Paragraph: thousands of cards are tried in each size."""
    for part in filter(None, map(line, text.splitlines())):
        current, used, blank = "", 0.0, text_width(" ", font)
        for word in part.split():
            wide = text_width(word, font)
            if current and used + blank + wide <= room:
                current, used = f"{current} {word}", used + blank + wide
                continue
            if current:
                yield current
            current, used = word, wide
            if wide > room:  # only a word that fits no line is broken
                current, used = "", 0
                for letter in word:
                    if used + text_width(letter, font) > room:
                        yield current
                        current, used = "", 0
                    current, used = current + letter, used + text_width(letter, font)
        yield current


def wrapped(row: Row, width: float) -> list[Row]:
    """The row, broken into rows that fit the width."""
    lines = _lines(row.text, row.font, (width - (row.indent or 0)) / row.size)
    return [
        Row(text, row.font, row.size, 0, row.indent) if at else row._replace(text=text)
        for at, text in enumerate(lines)
    ]


def _runs(rows: Iterable[Row], room: float) -> list[list[Row]]:
    runs: list[list[Row]] = [[]]
    for row in rows:
        if _height((*runs[-1], row)) > room:
            runs.append([])
        runs[-1].append(row)
    return runs


@dataclass(frozen=True)
class Face(ABC):
    """What stands on a card. Equal faces can stand in for each other at the table."""

    sizes: ClassVar[Sequence[Size]]  # that such a card may have, the usual one first
    strip: ClassVar[float] = 0  # the height of what `draw_strip` puts above the text
    foot_type: ClassVar[float] = READS_WELL

    id: str = field(compare=False)
    copies: int = field(compare=False)
    expansion: str = field(compare=False)  # to sort its cards out again
    name: str

    @property
    def called(self) -> str:
        """What a message calls it."""
        return self.name or self.id

    @abstractmethod
    def rows(self, size: float) -> tuple[list[Row], list[Row]]:
        """Its text in type of this size: the rows from the top down, and those at the bottom."""

    def draw_strip(self, canvas: Canvas, width: float, top: float) -> None:  # noqa: B027
        """Draws what is not text, if there is any."""

    def pictures(self) -> Iterable[Picture]:
        """What may fill the room that the text leaves, the best first."""
        return ()


class Piece(NamedTuple):
    """What stands on one card."""

    face: Face
    top: Sequence[Row]
    bottom: Sequence[Row] = ()
    picture: Drawing | None = None  # between the two


@dataclass(frozen=True)
class Fitted:
    """A face as it was set. It takes several cards if it fits none."""

    face: Face
    size: float  # of its type
    pieces: Sequence[Piece]


@dataclass
class Press:
    """Sets and prints cards of one size."""

    card: Size
    publish: PublishSettings
    _feet: dict[str, list[Row]] = field(default_factory=dict)
    _set: dict[tuple[str, Face], Fitted] = field(default_factory=dict)
    _unsigned: bool = False  # the title or subtitle had no room

    def __post_init__(self) -> None:
        load_fonts()
        self.width, self.height = (side * mm - 2 * PADDING for side in self.card)
        self.logo = read_logo(self.publish.logo) if self.publish.logo else None
        self.logo_size = 0.0, 0.0
        if self.logo:
            wide, tall = self.logo.getSize()
            scale = min(LOGO[0] / wide, LOGO[1] / tall)
            self.logo_size = wide * scale, tall * scale

    def _foot(self, face: Face) -> list[Row]:
        if face.expansion not in self._feet:
            size = face.foot_type
            indent = self.logo_size[0] + 4 if self.logo else 0
            names = [self.publish.title, self.publish.subtitle]
            for count in (2, 1, 0):
                text = " · ".join(filter(None, (*names[:count], face.expansion)))
                rows = wrapped(Row(text, PLAIN, size, 0, indent), self.width)
                if len(rows) <= MOST_FOOT_LINES:
                    break
                self._unsigned |= bool(count)
            self._feet[face.expansion] = rows
        return self._feet[face.expansion]

    def _foot_height(self, face: Face) -> float:
        height = max(_height(self._foot(face)), self.logo_size[1])
        return height and height + 3

    def set(self, face: Face) -> Fitted:
        """The face in the largest type that fits."""
        if (key := (face.id, face)) not in self._set:
            self._set[key] = self._fitted(face)
        return self._set[key]

    def _set_in(self, face: Face, size: float) -> tuple[Piece, float]:
        """The face in type of this size, and the height that is left."""
        parts = face.rows(size)
        top, bottom = ([r for row in part for r in wrapped(row, self.width)] for part in parts)
        return Piece(face, top, bottom), self._room(face) - _height((*top, *bottom))

    def _room(self, face: Face) -> float:
        return self.height - self._foot_height(face) - face.strip

    def _fitted(self, face: Face) -> Fitted:
        """What fits no card even in the least size runs on to further cards."""
        for size in TYPE_SIZES:
            piece, left = self._set_in(face, size)
            if left >= 0:
                return Fitted(face, size, [piece])
        runs = _runs((*piece.top, *piece.bottom), self._room(face) - 3 * size)
        pieces = []
        for at, (first, *rest) in enumerate(runs, 1):
            which = Row(f"{line(face.name)[:16]} {at} / {len(runs)}", BOLD, size)
            pieces.append(Piece(face, [first._replace(gap=size), *rest], [which]))
        return Fitted(face, size, pieces)

    def illustrated(self, face: Face) -> Fitted:
        """The face with the best picture that the text can make room for, if any."""
        plain = self.set(face)
        least = min(plain.size, LEAST_WITH_PICTURE)
        sizes = [size for size in TYPE_SIZES if plain.size >= size >= least]
        for picture, size in product(face.pictures(), sizes):
            piece, left = self._set_in(face, size)
            if left > 0 and (drawing := picture(self.width, left)):
                return Fitted(face, size, [piece._replace(picture=drawing)])
        return plain

    def warnings(self, cards: Sequence[Fitted]) -> Iterator[Finding]:
        """Of text that is too long, and of letters that the font lacks."""
        yield from (_too_long(each) for each in cards if each.size < READS_WELL)
        fix = phrase("Reword it, or draw them in by hand.")
        for each in cards:
            if letters := _missing(r for p in each.pieces for r in (*p.top, *p.bottom)):
                message = phrase(
                    "{card}: the font cannot print {letters}.",
                    card=each.face.called,
                    letters=letters,
                )
                yield Finding("missing_letters", "warning", message, remedy=fix, card=each.face.id)
        if letters := _missing(row for rows in self._feet.values() for row in rows):
            message = phrase("The font cannot print {letters} at the cards' foot.", letters=letters)
            yield Finding("missing_letters", "warning", message, remedy=fix)
        if self._unsigned:
            yield Finding(
                "long_title",
                "warning",
                phrase("The title or subtitle is too long for the cards' foot, and is left out."),
                remedy=phrase("Shorten it under [publish]."),
            )

    def _canvas(self, file: io.BytesIO, page: tuple[float, float], bleed: float) -> Canvas:
        """A PDF that has the logo and the back as forms."""
        font: Any = PLAIN  # the stubs take its name for a number
        canvas = Canvas(file, page, invariant=True, initialFontName=font, lang=language())
        if self.logo:
            canvas.beginForm("logo", 0, 0, *self.logo_size)
            canvas.drawImage(self.logo, 0, 0, *self.logo_size, mask="auto")
            canvas.endForm()
        rim = math.ceil(bleed)
        canvas.beginForm("back", -rim, -rim, *(side * mm + rim for side in self.card))
        self._draw_back(canvas, bleed)
        canvas.endForm()
        return canvas

    def pdf(
        self,
        pile: Sequence[Piece],
        paper: Paper,
        name: str,
        backs: bool = False,
        notes: Sequence[str] = (),
        form: Form | None = None,
    ) -> tuple[bytes, int]:
        """The file, and how many pages it has. A `form` and `notes` follow the cards."""
        file = io.BytesIO()
        canvas = self._canvas(file, paper.size, paper.bleed)
        canvas.setTitle(line(self.publish.title or name))
        canvas.setSubject(line(self.publish.subtitle or ""))
        canvas.setAuthor("")
        canvas.setCreator(PROGRAM)
        canvas.setViewerPreference("PrintScaling", "None")
        pages = [pile[at : at + paper.per_page] for at in range(0, len(pile), paper.per_page)]
        for number, page in enumerate(pages, 1):
            note = say("Page {number} of {pages}", number=whole(number), pages=whole(len(pages)))
            paper.draw_fronts(canvas, [partial(self._draw_card, piece) for piece in page], note)
            if backs:
                paper.draw_backs(canvas, lambda canvas: canvas.doForm("back"), len(page))
        if form:
            form(canvas, paper.size)
        if notes:
            self._draw_notes(canvas, notes, paper.size)
        count = canvas.getPageNumber() - 1  # it stands on a page that is not begun
        canvas.save()
        return file.getvalue(), count

    def singles(self, pieces: Iterable[Piece], page: tuple[int, int]) -> bytes:
        """A PDF in which each card fills a `page`, and the back fills the last."""
        file = io.BytesIO()
        canvas = self._canvas(file, page, 0)
        for piece in (*pieces, None):
            canvas.scale(page[0] / (self.card[0] * mm), page[1] / (self.card[1] * mm))
            self._draw_card(piece, canvas) if piece else canvas.doForm("back")
            canvas.showPage()
        canvas.save()
        return file.getvalue()

    def _draw_notes(self, canvas: Canvas, notes: Sequence[str], page: tuple[float, float]) -> None:
        edge = 2 * MARGIN
        canvas.setPageSize(page)
        width, height = (side - 2 * edge for side in page)
        rows = [Row(say("Before you cut"), BOLD, 12, 0, 0)]
        rows += (row for note in notes for row in wrapped(Row(note, PLAIN, 9, 6, 0), width))
        for run in _runs(rows, height):
            canvas.translate(edge, edge)
            self._draw_rows(canvas, run, height)
            canvas.showPage()

    def _draw_back(self, canvas: Canvas, bleed: float) -> None:
        """A mesh with the title and logo. It has nothing of one card or file, which would mark it.

        Without bleed it has a white border, so that a printer's small shift shows on no edge.
        """
        edge = -bleed if bleed else BACK_BORDER
        wide, tall = (side * mm for side in self.card)
        canvas.saveState()
        panel = canvas.beginPath()
        panel.rect(edge, edge, wide - 2 * edge, tall - 2 * edge)
        canvas.setFillColor(BACK_TINT)
        canvas.clipPath(panel, stroke=0, fill=1)
        canvas.setStrokeColor(BACK_INK)
        canvas.setLineWidth(0.6)
        canvas.translate(wide / 2, tall / 2)
        count = int((wide + tall) / BACK_MESH)
        xs = [at * BACK_MESH for at in range(-count, count + 1)]
        canvas.lines([(x - way * tall, -tall, x + way * tall, tall) for x in xs for way in (-1, 1)])
        canvas.restoreState()
        title = wrapped(Row(self.publish.title or "", BOLD, 14), self.width - 3 * PADDING)
        title = title if len(title) <= MOST_FOOT_LINES else []
        logo_wide, logo_tall = (side * 1.5 for side in self.logo_size)
        if high := _height(title) + logo_tall + 4 * bool(title and self.logo):
            low = (tall - high) / 2
            canvas.setFillGray(1)
            canvas.setStrokeColor(BACK_INK)
            canvas.roundRect(2 * PADDING, low - 8, wide - 4 * PADDING, high + 16, 6, fill=1)
            canvas.setFillGray(0)
            canvas.translate(PADDING, low)
            self._draw_rows(canvas, title, _height(title))
            if self.logo:
                canvas.translate((self.width - logo_wide) / 2, high - logo_tall)
                canvas.scale(1.5, 1.5)
                canvas.doForm("logo")

    def _draw_card(self, piece: Piece, canvas: Canvas) -> None:
        face, foot = piece.face, self._foot(piece.face)
        top, bottom = self.height - face.strip, self._foot_height(face) + _height(piece.bottom)
        canvas.translate(PADDING, PADDING)
        canvas.setStrokeGray(0.8)
        canvas.setLineWidth(0.25)
        face.draw_strip(canvas, self.width, self.height)
        self._draw_rows(canvas, piece.top, top)
        if piece.picture:
            canvas.saveState()
            canvas.translate(0, bottom)
            piece.picture(canvas)
            canvas.restoreState()
        self._draw_rows(canvas, piece.bottom, bottom)
        canvas.setFillColor(GREY)
        self._draw_rows(canvas, foot, (self._foot_height(face) - 3 + _height(foot)) / 2)
        if self.logo:
            canvas.doForm("logo")

    def _draw_rows(self, canvas: Canvas, rows: Iterable[Row], y: float) -> None:
        for row in rows:
            if row.ruled:
                canvas.line(0, y - row.gap / 2, self.width, y - row.gap / 2)
            y -= row.height
            base = y + row.size * 0.24
            if row.number and row.indent:
                canvas.setFont(BOLD, row.size)
                canvas.drawRightString(row.indent - row.size * 0.7, base, row.number)
            canvas.setFont(row.font, row.size)
            if row.indent is None:
                canvas.drawCentredString(self.width / 2, base, row.text)
            else:
                canvas.drawString(row.indent, base, row.text)


def _missing(rows: Iterable[Row]) -> str:
    texts: dict[str, list[str]] = {}
    for row in rows:
        texts.setdefault(row.font, []).append(row.text)
    return " ".join(sorted({c for font, own in texts.items() for c in missing_letters(own, font)}))


def _too_long(card: Fitted) -> Finding:
    name, size = card.face.called, later(decimal, card.size, 1)
    message = phrase("{card} fits only at {size} pt.", card=name, size=size)
    if len(card.pieces) > 1:
        message = phrase(
            "{card} does not fit even at {size} pt, the least size, so it runs on over "
            "{count} cards.",
            card=name,
            size=size,
            count=later(whole, len(card.pieces)),
        )
    remedy = phrase("Shorten its text.")
    return Finding("long_text", "warning", message, remedy=remedy, card=card.face.id)


def press_for(faces: Sequence[Face], publish: PublishSettings) -> Press:
    """A deck has one size: a larger one if any card needs it to read well, and the page allows."""
    press, *larger = (Press(size, publish) for size in faces[0].sizes)
    for each in larger:
        fits = Paper(publish.page, each.card).per_page
        if fits and any(press.set(face).size < READS_WELL for face in faces):
            press = each
    return press
