"""Clue cards to cut out, and the paper form for a play test."""

from dataclasses import dataclass
from itertools import accumulate

from reportlab.lib.pagesizes import landscape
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

EDGE, LINE = 12 * mm, 8 * mm  # of the form
EVENING = 60  # rounds that the form has room for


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
    """Pages to fill in by hand. Their headings are a log's, so they are typed in as they stand."""
    shares = {
        say("Card"): 0.14,
        say("Guessers"): 0.065,
        say("Clues read"): 0.235,
        say("Solved"): 0.05,
        say("Solved by"): 0.07,
        say("Stolen"): 0.11,
        say("Player"): 0.085,
        say("Wrong guesses"): 0.185,
        say("Knew it"): 0.06,
    }
    page = landscape(page)
    width = page[0] - 2 * EDGE
    size = min(9, width / 86)
    how = say(
        "One line a round, solved or not. Guessers: how many, without the reader. Clues read: the "
        "numbers in the order called, like 7 12 3. Solved and stolen: yes or no. Solved by: 1 at "
        "the reader's left, then 2, and so on. The last three are optional: who played, their "
        "wrong guesses with ; between them, and whether any guesser knew the subject (yes or no). "
        "Type it into a spreadsheet with these headings, and format the cells as text first."
    )
    lefts = list(accumulate((share * width for share in shares.values()), initial=EDGE))
    canvas.setPageSize(page)
    rounds = 0
    while rounds < EVENING:
        top = page[1] - EDGE
        opening = ((say("Play test"), style(1.6 * size, BOLD)), (how, style(size)))
        for text, looks in () if rounds else opening:
            block = paragraph(text, looks)
            top -= block.wrap(width, top)[1]
            block.drawOn(canvas, EDGE, top)
            top -= size
        canvas.setFillGray(0)
        canvas.setFont(BOLD, 0.9 * size)
        for heading, left in zip(shares, lefts, strict=False):
            canvas.drawString(left + size / 3, top - 0.6 * LINE, heading)
        lines = int((top - EDGE) / LINE)
        canvas.setLineWidth(0.4)
        canvas.grid(lefts, [top - at * LINE for at in range(lines + 1)])
        canvas.showPage()
        rounds += lines - 1
