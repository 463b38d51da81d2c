"""Draws throws as dice, as large as the room allows. No meaning rests on colour alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Protocol

from reportlab.lib import colors
from reportlab.pdfgen.canvas import Canvas

from balance.dice.dice import Dice
from balance.explain.captions import Lying
from balance.explain.example import ExampleDie, has_pips
from balance.games.zocken.players.rolling import colour_name
from balance.games.zocken.printing.example import ExtraDie, WinningThrows
from balance.render.cutouts import GREY, Row, text_width, wrapped
from balance.render.typeset import BOLD, PLAIN, SLANTED, missing_letters
from balance.text.language import N_, say

# In points.
SIDES = (30, 26, 23, 20, 17, 15, 13)
TYPE, HEADING_TYPE = 6, 7
BETWEEN_DICE, BETWEEN_THROWS, BETWEEN_LINES = 2.5, 11, 4
LEAST_UNBROKEN = 17  # dice shrink this far to keep each throw on one line

_FATES = {
    "kept": N_("kept"),
    "stuck": N_("stuck"),
    "placed": N_("placed"),
    "dropped": N_("dropped"),
    "lost": N_("given up"),
}
# Pale, so that black pips stay clear in shades of grey.
_TINTS = {
    name: colors.HexColor(code)
    for names, code in {
        "red rot": "#f59b8f",
        "blue blau": "#9cc3f2",
        "green grün": "#9ad9a8",
        "yellow gelb": "#fbe672",
        "orange": "#fbc07a",
        "purple lila": "#cdb0ec",
        "black schwarz": "#000000",
        "white weiß weiss": "#ffffff",
    }.items()
    for name in names.split()
}
_OTHER_TINTS = (colors.white, colors.HexColor("#d0d0d0"))
_PIPS = ((4,), (2, 6), (2, 4, 6), (0, 2, 6, 8), (0, 2, 4, 6, 8), (0, 2, 3, 5, 6, 8))  # of 3 × 3


class _Box(Protocol):
    @property
    def width(self) -> float: ...
    @property
    def height(self) -> float: ...
    def draw(self, canvas: Canvas, middle: float, top: float) -> None: ...


class _Words(NamedTuple):
    text: str
    font: str = PLAIN
    size: float = TYPE

    @property
    def width(self) -> float:
        return text_width(self.text, self.font) * self.size

    @property
    def height(self) -> float:
        return self.size * 1.25

    def draw(self, canvas: Canvas, middle: float, top: float) -> None:
        canvas.setFillColor(GREY)
        canvas.setFont(self.font, self.size)
        canvas.drawCentredString(middle, top - self.size, self.text)


@dataclass(frozen=True)
class _Die:
    """A face with words is as wide as they need, and has a line for each symbol."""

    pips: int
    words: Sequence[str]
    size: float  # of their type
    tint: colors.Color
    width: float
    height: float

    def draw(self, canvas: Canvas, middle: float, top: float) -> None:
        side, centre = self.height, top - self.height / 2
        canvas.setLineWidth(0.8)
        canvas.setStrokeGray(0)
        canvas.setFillColor(self.tint)
        canvas.roundRect(middle - self.width / 2, top - side, self.width, side, side / 6, fill=1)
        canvas.setFillGray(self.tint == colors.black)
        for at in _PIPS[self.pips - 1] if self.pips else ():
            x, y = middle + (at % 3 - 1) * side / 4, centre - (at // 3 - 1) * side / 4
            canvas.circle(x, y, side * 0.09, stroke=0, fill=1)
        for at, word in enumerate(self.words):
            canvas.setFont(BOLD, self.size)
            base = centre + ((len(self.words) - 1) / 2 - at) * self.size * 1.15 - self.size * 0.35
            canvas.drawCentredString(middle, base, word)


def _die(die: ExampleDie, dice: Dice, side: float) -> _Die:
    other = _OTHER_TINTS[dice.palette.index(die.colour) % 2] if die.colour else colors.white
    tint = _TINTS.get(die.colour, other)
    if has_pips(die, dice):
        return _Die(int(die.face), (), 0, tint, side, side)
    words = die.face.split("+") if isinstance(die.face, str) else [str(die.face).replace("-", "−")]
    widest = max(text_width(word, BOLD) for word in words)
    size = max(TYPE, min(side * 0.55 / len(words), (side - 4) / widest))
    tall = max(side, len(words) * size * 1.15 + 3)
    return _Die(0, words, size, tint, max(side, widest * size + 4), tall)


class _Beside:
    """Boxes side by side."""

    def __init__(self, parts: Sequence[_Box], gap: float) -> None:
        self.parts, self.gap = parts, gap
        self.width = sum(part.width + gap for part in parts) - gap
        self.height = max(part.height for part in parts)

    def draw(self, canvas: Canvas, middle: float, top: float) -> None:
        left = middle - self.width / 2
        for part in self.parts:
            part.draw(canvas, left + part.width / 2, top)
            left += part.width + self.gap


class Stack:
    """Boxes one below the other, centred."""

    def __init__(self, parts: Sequence[_Box], gap: float) -> None:
        self.parts, self.gap = parts, gap
        self.width = max(part.width for part in parts)
        self.height = sum(part.height + gap for part in parts) - gap

    def draw(self, canvas: Canvas, middle: float, top: float) -> None:
        """Draws them down from `top`."""
        for part in self.parts:
            part.draw(canvas, middle, top)
            top -= part.height + self.gap


class _Brace(NamedTuple):
    """Ties some dice to the words below them."""

    width: float
    height: float = 1.5

    def draw(self, canvas: Canvas, middle: float, top: float) -> None:
        left, right, low = middle - self.width / 2, middle + self.width / 2, top - self.height
        canvas.setLineWidth(0.4)
        canvas.lines([(left, top, left, low), (left, low, right, low), (right, low, right, top)])


def _flow(boxes: Sequence[_Box], width: float, gap: float) -> Stack:
    """Boxes in lines of about equal length."""

    def lines(room: float) -> list[list[_Box]]:
        made: list[list[_Box]] = []
        for box in boxes:
            if not made or _Beside([*made[-1], box], gap).width > room:
                made.append([])
            made[-1].append(box)
        return made

    fewest = len(lines(width))
    even = next(made for n in range(5, 11) if len(made := lines(width * n / 10)) == fewest)
    return Stack([_Beside(line, gap) for line in even], BETWEEN_LINES)


def _said_of(die: ExampleDie) -> list[str]:
    said = [colour_name(die.colour)] if die.colour else []
    said += [say("extra")] if isinstance(die, ExtraDie) else []
    said += [say("as {face}", face=die.read_as)] if die.read_as is not None else []
    return said + ([say(_FATES[die.fate])] if die.fate else [])


def _throw(throw: Lying, dice: Dice, side: float, width: float) -> tuple[Stack, bool]:
    """Dice of which the same is said lie together. Also says whether they fit one line."""

    def order(die: ExampleDie) -> tuple[int, bool, str, int]:
        colour = dice.palette.index(die.colour) if die.colour else -1
        return colour, not die.fate, die.fate or "", die.line or 0

    boxes: list[_Box] = []
    lie = sorted(throw.dice, key=order)
    for (said, _), alike in groupby(lie, lambda die: (_said_of(die), die.line)):
        own = [_die(die, dice, side) for die in alike]
        if said:
            block = _flow(own, width, BETWEEN_DICE)
            boxes.append(Stack([block, _Brace(block.width), *map(_Words, said)], 0.7))
        else:
            boxes += own
    block = _flow(boxes, width, BETWEEN_DICE)
    label, note = (_lines(text, PLAIN, TYPE, width) for text in (throw.label, throw.note))
    return Stack([*label, block, *note], 1.5), len(block.parts) == 1 and len(lie) * side < width


def _lines(text: str, font: str, size: float, width: float) -> list[_Words]:
    return [_Words(row.text, font, size) for row in wrapped(Row(text, font, size), width)]


def fitted_throws(shown: WinningThrows, dice: Dice, width: float, height: float) -> Stack | None:
    """The throws under their heading. None if they do not fit, or the font lacks a symbol."""
    written = [text for each in shown.throws for text in (each.label, each.note)]
    lie = [die for each in shown.throws for die in each.dice]
    written += [text for die in lie for text in (str(die.face), *_said_of(die))]
    if missing_letters(written, BOLD) or missing_letters(written):
        return None
    heading = Stack(_lines(shown.heading, SLANTED, HEADING_TYPE, width), 0)
    broken = None
    for side in SIDES:
        throws, unbroken = zip(*(_throw(t, dice, side, width) for t in shown.throws), strict=True)
        picture = Stack([heading, _flow(throws, width, BETWEEN_THROWS)], BETWEEN_LINES)
        if picture.width <= width and picture.height <= height:
            if all(unbroken):
                return picture
            broken = broken or picture
            if side <= LEAST_UNBROKEN:
                break
    return broken
