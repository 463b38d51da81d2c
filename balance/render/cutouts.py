"""Cards to cut out: each is set in the largest type that fits, and laid out between crop marks."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from reportlab.lib import colors
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from balance.decks.settings import PublishSettings, page_size
from balance.defaults import PROGRAM
from balance.errors import BalanceError
from balance.render.form import draw_form
from balance.render.typeset import (
    BOLD,
    PLAIN,
    SLANTED,
    Shape,
    draw_shape,
    line,
    load_fonts,
    missing_letters,
    read_logo,
    symbols_of,
)
from balance.text.language import language, say
from balance.text.numbers import whole
from balance.views.page import Finding
from balance.views.printing import ClueFace, Face, Fit, TaskFace
from balance.views.tasks.players import dice_label, special_rules

Size = tuple[int, int]  # millimetres; all other lengths are points
TASK_CARD, CLUE_CARD, LARGE_CLUE_CARD = (63, 88), (88, 126), (126, 176)
TYPE_SIZES = (11, 10, 9, 8.5, 8, 7.5, 7, 6.5, 6)
READS_WELL = 8
MARGIN, PADDING, STRIP = 7 * mm, 4 * mm, 45  # of a page; of a card; a task's row of symbols
LOGO = 20 * mm, 6 * mm
MOST_FOOT_LINES = 3
GREY = colors.HexColor("#555555")


class _Row(NamedTuple):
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
        return self.gap + self.size * 1.16


def _height(rows: Iterable[_Row]) -> float:
    return sum(row.height for row in rows)


@lru_cache(maxsize=1 << 16)
def _width(word: str, font: str) -> float:
    """In type of one point."""
    return stringWidth(word, font, 1)


def _lines(text: str, font: str, room: float) -> Iterator[str]:
    """Not a Paragraph: thousands of cards are tried in several sizes, and may run on."""
    for part in filter(None, map(line, text.splitlines())):
        current, used, blank = "", 0.0, _width(" ", font)
        for word in part.split():
            wide = _width(word, font)
            if current and used + blank + wide <= room:
                current, used = f"{current} {word}", used + blank + wide
                continue
            if current:
                yield current
            current, used = word, wide
            if wide > room:  # only a word that fits no line is broken
                current, used = "", 0
                for letter in word:
                    if used + _width(letter, font) > room:
                        yield current
                        current, used = "", 0
                    current, used = current + letter, used + _width(letter, font)
        yield current


def _wrapped(row: _Row, width: float) -> list[_Row]:
    lines = _lines(row.text, row.font, (width - (row.indent or 0)) / row.size)
    return [
        _Row(text, row.font, row.size, 0, row.indent) if at else row._replace(text=text)
        for at, text in enumerate(lines)
    ]


def _runs(rows: Iterable[_Row], room: float) -> list[list[_Row]]:
    runs: list[list[_Row]] = [[]]
    for row in rows:
        if _height((*runs[-1], row)) > room:
            runs.append([])
        runs[-1].append(row)
    return runs


def _task_rows(face: TaskFace, size: float) -> tuple[list[_Row], list[_Row]]:
    """Those from the top down, and those that stand at the bottom."""
    small = min(size, READS_WELL)
    pool = face.card.rolling.dice
    dice = "" if not pool or str(pool).rstrip("!") == f"{pool.count}d6" else dice_label(pool)
    rules = special_rules(face.card) if face.card.shown_text or not face.card.task else ""
    top = [
        _Row(face.name, BOLD, size * 1.2, size * 0.9),
        _Row(face.text, PLAIN, size, size * 0.7),
        _Row(dice, BOLD, small, size * 0.7),
        _Row(rules and rules[0].upper() + rules[1:] + ".", SLANTED, small, size * 0.7),
    ]
    return top, [_Row(face.odds, PLAIN, small, size * 0.7, ruled=True)]


def _clue_rows(face: ClueFace, size: float) -> tuple[list[_Row], list[_Row]]:
    indent = (max(_width(str(slot[0]), BOLD) for slot in face.slots) + 0.7) * size
    fonts = {"clue": PLAIN, "question": BOLD, "action": SLANTED}
    top = [_Row(face.category, BOLD, size * 1.2)]
    for at, (number, kind, text) in enumerate(face.slots):
        gap = size * (0.16 if at else 0.8)
        ruled = not at and bool(face.category)
        top.append(_Row(line(text) or "?", fonts[kind], size, gap, indent, str(number), ruled))
    return top, [_Row(face.name, BOLD, size * 1.3, size * 0.8, ruled=True)]


class _Piece(NamedTuple):
    top: Sequence[_Row]
    bottom: Sequence[_Row] = ()


@dataclass(frozen=True)
class Setting:
    face: Face
    fit: Fit
    pieces: Sequence[_Piece]


@dataclass
class Press:
    """Sets and prints cards of one size."""

    card: Size
    publish: PublishSettings
    _feet: dict[str, list[_Row]] = field(default_factory=dict)
    _set: dict[tuple[str, Face], Setting] = field(default_factory=dict)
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
        return self.across * self.down

    def require_room(self) -> None:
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

    def _foot(self, face: Face) -> list[_Row]:
        if face.expansion not in self._feet:
            size = 6 if self.card == TASK_CARD else READS_WELL
            indent = self.logo_size[0] + 4 if self.logo else 0
            names = [self.publish.title, self.publish.subtitle]
            for count in (2, 1, 0):
                text = " · ".join(filter(None, (*names[:count], face.expansion)))
                rows = _wrapped(_Row(text, PLAIN, size, 0, indent), self.width)
                if len(rows) <= MOST_FOOT_LINES:
                    break
                self._unsigned |= bool(count)
            self._feet[face.expansion] = rows
        return self._feet[face.expansion]

    def _foot_height(self, face: Face) -> float:
        height = max(_height(self._foot(face)), self.logo_size[1])
        return height and height + 3

    def set(self, face: Face) -> Setting:
        if (key := (face.id, face)) not in self._set:
            self._set[key] = self._fitted(face)
        return self._set[key]

    def _fitted(self, face: Face) -> Setting:
        """What fits no card even in the least size runs on to further cards."""
        room = self.height - self._foot_height(face) - STRIP * isinstance(face, TaskFace)
        for size in TYPE_SIZES:
            if isinstance(face, TaskFace):
                parts = _task_rows(face, size)
            else:
                assert isinstance(face, ClueFace)
                parts = _clue_rows(face, size)
            top, bottom = ([r for row in part for r in _wrapped(row, self.width)] for part in parts)
            if _height((*top, *bottom)) <= room:
                return Setting(face, Fit(size, 1, size < READS_WELL), [_Piece(top, bottom)])
        runs = _runs((*top, *bottom), room - 3 * size)
        pieces = [
            _Piece([first._replace(gap=size), *rest], [_Row(f"{at} / {len(runs)}", BOLD, size)])
            for at, (first, *rest) in enumerate(runs, 1)
        ]
        return Setting(face, Fit(size, len(pieces), True), pieces)

    def warnings(self, settings: Iterable[Setting]) -> Iterator[Finding]:
        fix = say("Reword it, or draw them in by hand.")
        for each in settings:
            if letters := _missing(r for p in each.pieces for r in (*p.top, *p.bottom)):
                message = say(
                    "{card}: the font cannot print {letters}.",
                    card=each.face.called,
                    letters=letters,
                )
                yield Finding("warning", message, fix, each.face.id)
        if letters := _missing(row for rows in self._feet.values() for row in rows):
            message = say("The font cannot print {letters} at the cards' foot.", letters=letters)
            yield Finding("warning", message, fix)
        if self._unsigned:
            message = say("The title or subtitle is too long for the cards' foot, and is left out.")
            yield Finding("warning", message, say("Shorten it under [publish]."))

    def pdf(
        self,
        cards: Sequence[tuple[Setting, int]],
        name: str,
        notes: Sequence[str] = (),
        form: bool = False,
    ) -> tuple[bytes, int]:
        """The file, and its pages of cards. A play-test `form` and `notes` get pages after them."""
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
            draw_form(canvas, self.page)
        if notes:
            self._draw_notes(canvas, notes)
        canvas.save()
        return file.getvalue(), len(pages)

    def _draw_notes(self, canvas: Canvas, notes: Sequence[str]) -> None:
        edge = 2 * MARGIN
        width, height = (side - 2 * edge for side in self.page)
        rows = [_Row(say("Before you cut"), BOLD, 12, 0, 0)]
        rows += (row for note in notes for row in _wrapped(_Row(note, PLAIN, 9, 6, 0), width))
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
        top = self.height
        if isinstance(face, TaskFace):
            self._draw_strip(canvas, face)
            top -= STRIP
        self._draw_rows(canvas, piece.top, top)
        self._draw_rows(canvas, piece.bottom, self._foot_height(face) + _height(piece.bottom))
        foot = self._foot(face)
        canvas.setFillColor(GREY)
        self._draw_rows(canvas, foot, (self._foot_height(face) - 3 + _height(foot)) / 2)
        if self.logo:
            canvas.doForm("logo")

    def _draw_rows(self, canvas: Canvas, rows: Iterable[_Row], y: float) -> None:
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

    def _draw_strip(self, canvas: Canvas, face: TaskFace) -> None:
        """What the deck does not say is left blank, to write in."""
        labels: dict[Shape, str] = {"chips": "", **dict(symbols_of(face.card))}
        if dice := face.card.rolling.dice:
            labels["dice"] = str(dice.count)  # any other kind is spelt out below the text
        cells: list[tuple[Shape, str | None, str]] = [
            ("players", labels.get("players"), say("Players")),
            ("chips", labels.get("chips"), say("Chips")),
            ("dice", labels.get("dice"), say("Dice")),
            ("rolls", labels.get("rolls"), say("Rolls")),
            ("keep", say("yes") if "keep" in labels else None, say("Keep?")),
            ("reroll", say("no") if "reroll" in labels else None, say("Keep?")),
        ]
        cells = [cell for cell in cells if cell[1] is not None]
        wide, top = self.width / len(cells), self.height
        for at, (shape, label, caption) in enumerate(cells):
            middle = (at + 0.5) * wide
            draw_shape(canvas, shape, middle - 9, top - 18, 18)
            for text, font, size, y in ((label, BOLD, 11, top - 31), (caption, PLAIN, 6, top - 40)):
                if text:
                    canvas.setFont(font, min(size, (wide - 2) / _width(text, font)))
                    canvas.drawCentredString(middle, y, text)
        canvas.setLineWidth(0.5)
        canvas.line(0, top - STRIP, self.width, top - STRIP)


def _missing(rows: Iterable[_Row]) -> str:
    texts: dict[str, list[str]] = {}
    for row in rows:
        texts.setdefault(row.font, []).append(row.text)
    return " ".join(sorted({c for font, own in texts.items() for c in missing_letters(own, font)}))


def press_for(faces: Sequence[Face], publish: PublishSettings) -> Press:
    """A deck has one size: the larger if any card's clues need it, and the page allows."""
    if not any(isinstance(face, ClueFace) for face in faces):
        return Press(TASK_CARD, publish)
    usual, large = (Press(size, publish) for size in (CLUE_CARD, LARGE_CLUE_CARD))
    crowded = large.per_page and any(usual.set(face).fit.shrunk for face in faces)
    return large if crowded else usual
