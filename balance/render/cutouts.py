"""Cards to cut out: each is set in the largest type that fits, and laid out between crop marks."""

import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from reportlab.lib import colors
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from balance.defaults import PROGRAM
from balance.errors import BalanceError
from balance.render.settings import PublishSettings, page_size
from balance.render.typeset import BOLD, PLAIN, line, load_fonts, missing_letters, read_logo
from balance.results.finding import Finding
from balance.text.language import language, say
from balance.text.numbers import decimal, whole
from balance.text.phrase import later, phrase

Size = tuple[int, int]  # millimetres; all other lengths are points
Form = Callable[[Canvas, tuple[float, float]], None]  # draws a page of this size
TYPE_SIZES = (11, 10, 9, 8.5, 8, 7.5, 7, 6.5, 6)
READS_WELL = 8
MARGIN, PADDING = 7 * mm, 4 * mm  # of a page; of a card
LOGO = 20 * mm, 6 * mm
MOST_FOOT_LINES = 3
GREY = colors.HexColor("#555555")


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


def _wrapped(row: Row, width: float) -> list[Row]:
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


class _Piece(NamedTuple):
    top: Sequence[Row]
    bottom: Sequence[Row] = ()


@dataclass(frozen=True)
class Fitted:
    """A face as it was set. It takes several cards if it fits none."""

    face: Face
    size: float  # of its type
    pieces: Sequence[_Piece]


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
        self.page = page_size(self.publish.page)
        self.width, self.height = (side * mm - 2 * PADDING for side in self.card)
        self.logo = read_logo(self.publish.logo) if self.publish.logo else None
        self.logo_size = 0.0, 0.0
        if self.logo:
            wide, tall = self.logo.getSize()
            scale = min(LOGO[0] / wide, LOGO[1] / tall)
            self.logo_size = wide * scale, tall * scale
        upright, turned = self._grid(*self.card), self._grid(*self.card[::-1])
        self.turned = turned[0] * turned[1] > upright[0] * upright[1]
        self.across, self.down = turned if self.turned else upright

    def _grid(self, wide: int, tall: int) -> tuple[int, int]:
        width, height = (side - 2 * MARGIN + 0.01 for side in self.page)
        return int(width // (wide * mm)), int(height // (tall * mm))

    @property
    def per_page(self) -> int:
        """How many cards a page holds, upright or turned."""
        return self.across * self.down

    def require_room(self) -> None:
        """Refuses a page that holds no card."""
        if not self.per_page:
            wide, tall = (round(side + 2 * MARGIN / mm) for side in self.card)
            raise BalanceError(
                say(
                    'publish.page: "{page}" has no room for a card and its crop marks; '
                    "give {least} or more",
                    page=self.publish.page,
                    least=f"{wide}x{tall}mm",
                )
            )

    def _foot(self, face: Face) -> list[Row]:
        if face.expansion not in self._feet:
            size = face.foot_type
            indent = self.logo_size[0] + 4 if self.logo else 0
            names = [self.publish.title, self.publish.subtitle]
            for count in (2, 1, 0):
                text = " · ".join(filter(None, (*names[:count], face.expansion)))
                rows = _wrapped(Row(text, PLAIN, size, 0, indent), self.width)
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

    def _fitted(self, face: Face) -> Fitted:
        """What fits no card even in the least size runs on to further cards."""
        room = self.height - self._foot_height(face) - face.strip
        for size in TYPE_SIZES:
            parts = face.rows(size)
            top, bottom = ([r for row in part for r in _wrapped(row, self.width)] for part in parts)
            if _height((*top, *bottom)) <= room:
                return Fitted(face, size, [_Piece(top, bottom)])
        runs = _runs((*top, *bottom), room - 3 * size)
        pieces = [
            _Piece([first._replace(gap=size), *rest], [Row(f"{at} / {len(runs)}", BOLD, size)])
            for at, (first, *rest) in enumerate(runs, 1)
        ]
        return Fitted(face, size, pieces)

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

    def pdf(
        self,
        cards: Sequence[tuple[Fitted, int]],
        name: str,
        notes: Sequence[str] = (),
        form: Form | None = None,
    ) -> tuple[bytes, int]:
        """The file, and its pages of cards. A `form` and `notes` get pages after them."""
        file = io.BytesIO()
        font: Any = PLAIN  # the stubs take its name for a number
        canvas = Canvas(file, self.page, invariant=True, initialFontName=font, lang=language())
        canvas.setTitle(line(self.publish.title or name))
        canvas.setSubject(line(self.publish.subtitle or ""))
        canvas.setAuthor("")
        canvas.setCreator(PROGRAM)
        canvas.setViewerPreference("PrintScaling", "None")
        if self.logo:
            canvas.beginForm("logo", 0, 0, *self.logo_size)
            canvas.drawImage(self.logo, 0, 0, *self.logo_size, mask="auto")
            canvas.endForm()
        pile = [(s.face, piece) for s, copies in cards for _ in range(copies) for piece in s.pieces]
        pages = [pile[at : at + self.per_page] for at in range(0, len(pile), self.per_page)]
        for number, page in enumerate(pages, 1):
            note = say("Page {number} of {pages}", number=whole(number), pages=whole(len(pages)))
            self._draw_page(canvas, page, note)
            canvas.showPage()
        if form:
            form(canvas, self.page)
        if notes:
            self._draw_notes(canvas, notes)
        canvas.save()
        return file.getvalue(), len(pages)

    def _draw_notes(self, canvas: Canvas, notes: Sequence[str]) -> None:
        edge = 2 * MARGIN
        width, height = (side - 2 * edge for side in self.page)
        rows = [Row(say("Before you cut"), BOLD, 12, 0, 0)]
        rows += (row for note in notes for row in _wrapped(Row(note, PLAIN, 9, 6, 0), width))
        for run in _runs(rows, height):
            canvas.translate(edge, edge)
            self._draw_rows(canvas, run, height)
            canvas.showPage()

    def _draw_page(self, canvas: Canvas, cards: Sequence[tuple[Face, _Piece]], note: str) -> None:
        """The cards touch, so that one cut serves two."""
        wide, tall = (side * mm for side in (self.card[::-1] if self.turned else self.card))
        left = (self.page[0] - self.across * wide) / 2
        top = (self.page[1] + self.down * tall) / 2
        xs = [left + at * wide for at in range(self.across + 1)]
        ys = [top - at * tall for at in range(self.down + 1)]
        for at, (face, piece) in enumerate(cards):
            canvas.saveState()
            canvas.translate(xs[at % self.across], ys[at // self.across + 1])
            canvas.setStrokeGray(0.8)  # a guide for scissors, once the marks are cut away
            canvas.setLineWidth(0.25)
            canvas.rect(0, 0, wide, tall)
            if self.turned:
                canvas.translate(wide, 0)
                canvas.rotate(90)
            canvas.translate(PADDING, PADDING)
            self._draw_card(canvas, face, piece)
            canvas.restoreState()
        canvas.setLineWidth(0.4)
        near, far = 1 * mm, 6 * mm
        for edge, out in ((0, 1), (-1, -1)):
            canvas.lines([(x, ys[edge] + out * near, x, ys[edge] + out * far) for x in xs])
            canvas.lines([(xs[edge] - out * near, y, xs[edge] - out * far, y) for y in ys])
        canvas.setFont(PLAIN, READS_WELL)
        canvas.setFillColor(GREY)
        canvas.drawCentredString(left + wide / 2, ys[-1] - 9, note)

    def _draw_card(self, canvas: Canvas, face: Face, piece: _Piece) -> None:
        face.draw_strip(canvas, self.width, self.height)
        self._draw_rows(canvas, piece.top, self.height - face.strip)
        self._draw_rows(canvas, piece.bottom, self._foot_height(face) + _height(piece.bottom))
        foot = self._foot(face)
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
        if each.per_page and any(press.set(face).size < READS_WELL for face in faces):
            press = each
    return press
