"""The symbols of a task card: who rolls, chips, penalty, dice, rolls, and whether dice are kept."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from reportlab.lib import colors
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Paragraph

from balance.games.zocken.card import TaskCard
from balance.games.zocken.players.rolling import dice_label, keeps_dice
from balance.render.typeset import PLAIN, line, paragraph, style
from balance.text.language import say
from balance.text.numbers import whole

GREEN, RED, GOLD = (colors.HexColor(code) for code in ("#009e73", "#d52b00", "#f0c642"))

Shape = Literal["players", "chips", "penalty", "dice", "rolls", "keep", "reroll"]


class Symbol(NamedTuple):
    """A shape, and what stands beside it."""

    shape: Shape
    label: str = ""


def symbols_of(card: TaskCard) -> list[Symbol]:
    """A card's symbols, in the rulebook's order. What the deck does not say has none."""
    rolling = card.rolling
    found = [Symbol("players", say("all") if card.players == "all" else str(card.players))]
    if card.chips_cell is not None:
        found.append(Symbol("chips", say("score") if card.chips is None else whole(card.chips)))
    if card.penalty:
        found.append(Symbol("penalty", f"−{whole(card.penalty)}"))
    if rolling.dice:
        found.append(Symbol("dice", dice_label(rolling.dice)))
    if rolling.rolls:
        found.append(Symbol("rolls", "∞" if rolling.rolls == "unlimited" else str(rolling.rolls)))
    if keeps_dice(card):
        found.append(Symbol("keep"))
    elif rolling.keep and not rolling.rules.opponent:
        found.append(Symbol("reroll"))
    return found


def legend(penalty: bool) -> list[Symbol]:
    """Every symbol, labelled with its meaning. That of a `penalty` only for a deck with one."""
    return [
        Symbol("players", say("who rolls")),
        Symbol("chips", say("chips to win")),
        *[Symbol("penalty", say("penalty for a miss"))] * penalty,
        Symbol("dice", say("dice")),
        Symbol("rolls", say("rolls at most")),
        Symbol("keep", say("you may keep dice")),
        Symbol("reroll", say("roll all dice each time")),
    ]


class Symbols(Flowable):
    """A row of symbols with their labels, which goes on below if it is too wide."""

    def __init__(self, symbols: Sequence[Symbol], size: float, font: str = PLAIN) -> None:
        super().__init__()
        self.symbols, self.size, self.looks = symbols, size, style(size, font, leading=size * 1.3)
        self._placed: list[tuple[Shape, Paragraph, float, float]] = []

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        size, x, top = self.size, 0.0, 0.0
        self._placed, self.width, self.height = [], 0, 0
        for shape, text in self.symbols:
            label = paragraph(text, self.looks)
            long = pdfmetrics.stringWidth(line(text), self.looks.fontName, size)
            wide = min(width, size * 1.35 + long + 0.1 if text else size * 1.1)
            if x and x + wide > width:
                x, top = 0, self.height
            tall = label.wrap(wide - size * 1.35, height)[1] if text else self.looks.leading
            self._placed.append((shape, label, x, top))
            self.width, self.height = max(self.width, x + wide), max(self.height, top + tall)
            x += wide + size * 0.7
        return self.width, self.height

    def draw(self) -> None:
        size = self.size
        for shape, label, x, top in self._placed:
            draw_shape(self.canv, shape, x, self.height - top - size * 1.18, size * 1.1)
            if label.text:
                label.drawOn(self.canv, x + size * 1.35, self.height - top - label.height)


def draw_shape(canvas: Canvas, shape: Shape, x: float, y: float, size: float) -> None:
    """Fills the square above and right of the point. The dots differ without their colour, too."""
    canvas.saveState()
    canvas.translate(x, y)
    canvas.scale(size / 10, size / 10)
    canvas.setLineWidth(0.9)
    canvas.setLineCap(1)
    canvas.setLineJoin(1)
    canvas.setStrokeColor(colors.black)
    canvas.setFillColor(colors.black)
    if shape == "players":
        canvas.circle(5, 7.6, 2.2, stroke=0, fill=1)
        canvas.wedge(0.8, -4.4, 9.2, 4.9, 0, 180, stroke=0, fill=1)
    elif shape == "chips":
        canvas.setFillColor(GOLD)
        canvas.circle(5, 5, 4.5, fill=1)
        canvas.setLineWidth(0.6)
        canvas.circle(5, 5, 2.5)
    elif shape == "penalty":
        canvas.setFillColor(colors.white)
        canvas.circle(5, 5, 4.5, fill=1)
        canvas.setLineWidth(1.4)
        canvas.line(2.8, 5, 7.2, 5)
    elif shape == "dice":
        canvas.roundRect(0.5, 0.5, 9, 9, 1.8)
        for pip in (2.9, 5, 7.1):
            canvas.circle(pip, pip, 0.95, stroke=0, fill=1)
    elif shape == "rolls":
        canvas.setLineWidth(1.2)
        canvas.arc(1.2, 0.8, 8.8, 8.4, 90, 290)
        head = canvas.beginPath()
        head.moveTo(4.6, 10.4)
        head.lineTo(8, 8.3)
        head.lineTo(4.6, 6.2)
        canvas.drawPath(head, stroke=0, fill=1)
    else:
        canvas.setFillColor(GREEN if shape == "keep" else RED)
        canvas.circle(5, 5, 5, stroke=0, fill=1)
        canvas.setStrokeColor(colors.white)
        canvas.setLineWidth(1.4)
        tick = [(2.6, 4.9, 4.3, 3.1), (4.3, 3.1, 7.4, 6.9)]
        canvas.lines(tick if shape == "keep" else [(3, 3, 7, 7), (3, 7, 7, 3)])
    canvas.restoreState()
