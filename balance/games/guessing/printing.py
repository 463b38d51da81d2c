"""Clue cards to cut out, and the paper form for a play test."""

from dataclasses import dataclass
from itertools import accumulate

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from balance.games.guessing.card import SlotKind
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.wording import category_name
from balance.render.cutouts import Face, Row, text_width
from balance.render.printed import PrintJob, expansion_of
from balance.render.typeset import BOLD, PLAIN, SLANTED, line, paragraph, style
from balance.sheets.result import deck_warnings
from balance.text.language import say

EDGE, LINE = 12 * mm, 10 * mm  # of the form


@dataclass(frozen=True)
class ClueFace(Face):
    """The front of a clue card. Its `name` is the answer."""

    sizes = ((88, 126), (126, 176))

    category: str
    slots: tuple[tuple[int, SlotKind, str], ...]

    def rows(self, size: float) -> tuple[list[Row], list[Row]]:
        """The category and the numbered slots, and at the bottom the answer."""
        indent = (max(text_width(str(slot[0]), BOLD) for slot in self.slots) + 0.7) * size
        fonts = {"clue": PLAIN, "question": BOLD, "action": SLANTED}
        top = [Row(self.category, BOLD, size * 1.2)]
        for at, (number, kind, text) in enumerate(self.slots):
            gap = size * (0.16 if at else 0.8)
            ruled = not at and bool(self.category)
            top.append(Row(line(text) or "?", fonts[kind], size, gap, indent, str(number), ruled))
        return top, [Row(self.name, BOLD, size * 1.3, size * 0.8, ruled=True)]


def clue_print_job(deck: ClueDeck, old: ClueDeck | None) -> PrintJob:
    """A whole deck ends with the form; the cards that an `old` one lacks come without."""
    before, form = (_faces(old), None) if old else ([], draw_form)
    return PrintJob(deck, _faces(deck), before, deck_warnings(deck), form)


def _faces(deck: ClueDeck) -> list[ClueFace]:
    return [
        ClueFace(
            card.id,
            1,
            expansion_of(deck, card.id),
            card.shown_answer,
            category_name(card.category),
            tuple((slot.number, slot.kind, slot.shown_text) for slot in card.printed),
        )
        for card in deck.cards
    ]


def draw_form(canvas: Canvas, page: tuple[float, float]) -> None:
    """A page to fill in by hand. Its headings are a log's, so it is typed in as it stands."""
    shares = {
        say("Card"): 0.2,
        say("Guessers"): 0.1,
        say("Clues read"): 0.33,
        say("Solved"): 0.09,
        say("Solved by"): 0.115,
        say("Stolen"): 0.165,
    }
    width, top = page[0] - 2 * EDGE, page[1] - EDGE
    size = min(9, width / 58)
    how = say(
        "One line a round, solved or not. Guessers: how many, without the reader. Clues read: the "
        "numbers in the order called, like 7 12 3. Solved and stolen: yes or no. Solved by: 1 at "
        "the reader's left, then 2, and so on. For balance fit, type it into a spreadsheet with "
        "these headings, and format the cells as text first."
    )
    for text, looks in ((say("Play test"), style(1.6 * size, BOLD)), (how, style(size))):
        block = paragraph(text, looks)
        top -= block.wrap(width, top)[1]
        block.drawOn(canvas, EDGE, top)
        top -= size
    lefts = list(accumulate((share * width for share in shares.values()), initial=EDGE))
    canvas.setFillGray(0)
    canvas.setFont(BOLD, 0.9 * size)
    for heading, left in zip(shares, lefts, strict=False):
        canvas.drawString(left + size / 3, top - 0.6 * LINE, heading)
    canvas.setLineWidth(0.4)
    canvas.grid(lefts, [top - at * LINE for at in range(int((top - EDGE) / LINE) + 1)])
    canvas.showPage()
