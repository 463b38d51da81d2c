"""The paper form for a play test: a log's columns, to fill in by hand."""

from itertools import accumulate

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from balance.render.typeset import BOLD, paragraph, style
from balance.text.language import say

EDGE, LINE = 12 * mm, 10 * mm


def draw_form(canvas: Canvas, page: tuple[float, float]) -> None:
    """Each heading is one that a log may have, so the form is typed in as it stands."""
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
