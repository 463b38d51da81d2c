"""The players' page for print: rows stay whole, and every page has its header and number."""

import io
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import matplotlib
from reportlab import platypus
from reportlab.lib import colors
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Paragraph

from balance.decks.settings import page_size
from balance.defaults import PROGRAM
from balance.text.charset import printable
from balance.text.language import language, say
from balance.views.page import Page, Points, Prose
from balance.views.table import Table

MARGIN, PADDING, WIDEST_COLUMN, TALLEST_ROW = 42, 5, 76, 500  # points
PLAIN, BOLD, SLANTED = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique"
# Too long for columns of their own.
BELOW_NAME = {"rolling": PLAIN, "text": PLAIN, "tip": SLANTED}


def _style(size: float, font: str = PLAIN, **more: Any) -> ParagraphStyle:
    return ParagraphStyle("", fontName=font, fontSize=size, leading=size * 1.3, **more)


TITLE, SUBTITLE = _style(18, BOLD), _style(9.5, spaceAfter=2)
HEADING = _style(11, BOLD, spaceBefore=12, spaceAfter=5)
SMALL_HEADING = _style(7.5, BOLD, spaceBefore=6, keepWithNext=True)
SMALL = _style(7.5, spaceBefore=2)
INDENT = 60  # keeps a card's text clear of the right edge, where the eye follows the figures
SHADES = colors.white, colors.HexColor("#eef1f4")
ALERT = colors.HexColor("#b04a00")
_LOOKS: tuple[Any, ...] = (
    ("FONTNAME", (0, 0), (-1, -1), PLAIN),
    ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
    ("VALIGN", (0, 1), (-1, -1), "TOP"),
    ("LEFTPADDING", (0, 0), (-1, -1), PADDING),
    ("RIGHTPADDING", (0, 0), (-1, -1), PADDING),
    ("LINEBELOW", (0, 0), (-1, 0), 0.8, colors.black),
)


def as_pdf(page: Page, paper: str, draft: bool = False) -> bytes:
    _fonts()
    width, height = size = page_size(paper)
    title, footer = _line(page.title), _line(f"{page.title}: {page.subtitle}")

    def foot(canvas: Canvas, _: object) -> None:
        canvas.setFont(PLAIN, 7.5)
        canvas.drawString(MARGIN, 24, footer if len(footer) < 100 else footer[:99] + "…")
        number = say("Page {number}", number=canvas.getPageNumber())
        canvas.drawRightString(width - MARGIN, 24, number)
        if draft:
            canvas.setFont(BOLD, 11)
            canvas.setFillColor(ALERT)
            canvas.drawCentredString(width / 2, height - 30, say("DRAFT: not for publication"))

    file = io.BytesIO()
    inset = MARGIN - 6  # the frame pads itself
    document = platypus.SimpleDocTemplate(
        file, pagesize=size, leftMargin=inset, rightMargin=inset, topMargin=inset,
        bottomMargin=inset, title=title, subject=_line(page.subtitle), author="", creator=PROGRAM,
        lang=language(), invariant=True, initialFontName=PLAIN,
    )  # fmt: skip
    document.build(list(_story(page, width - 2 * MARGIN)), onFirstPage=foot, onLaterPages=foot)
    return file.getvalue()


def missing_letters(page: Page) -> str:
    """The letters of the tables that the font lacks, and that would print as boxes."""
    tables = (b for section in page.sections for b in section.blocks if isinstance(b, Table))
    text = "".join(cell for table in tables for row in table.for_people().rows for cell in row)
    return "".join(sorted({c for c in _line(text) if ord(c) not in _fonts()}))


@cache
def _fonts() -> frozenset[int]:
    """Registers the fonts that come with matplotlib, and gives the letters of the plain one."""
    folder = Path(matplotlib.get_data_path(), "fonts", "ttf")
    fonts = [TTFont(name, str(folder / f"{name}.ttf")) for name in (PLAIN, BOLD, SLANTED)]
    for font in fonts:
        pdfmetrics.registerFont(font)
    return frozenset(fonts[0].face.charToGlyph)


def _story(page: Page, width: float) -> Iterator[Flowable]:
    yield _paragraph(page.title, TITLE)
    yield _paragraph(page.subtitle, SUBTITLE)
    yield from (_paragraph(notice, SMALL) for notice in page.notices)
    several = len({section.deck for section in page.sections if section.deck}) > 1
    for section in page.sections:
        for block in section.blocks:
            if isinstance(block, Table) and block.rows:
                yield platypus.CondPageBreak(120)  # no title without its first rows
                deck = f" ({section.deck})" if several else ""
                yield _paragraph(block.title + deck, HEADING)
                yield _table(block.for_people(), width)
                yield from (_paragraph(note, SMALL) for note in block.notes)
            elif isinstance(block, Points):
                assumed = block is not section.blocks[-1]
                title = f"{section.heading}: {block.title}" if assumed else block.title
                yield _paragraph(title, SMALL_HEADING)
                yield from (_paragraph(item, SMALL) for item in block.items)
            elif isinstance(block, Prose):
                yield _paragraph(block.text, SMALL)


def _table(table: Table, width: float) -> Flowable:
    keys = [column.key for column in table.columns]
    below = [(at, _style(8, BELOW_NAME[key])) for at, key in enumerate(keys) if key in BELOW_NAME]
    beside = [at for at, key in enumerate(keys) if at and key not in BELOW_NAME]
    headings = [str(column.heading) for column in table.columns]
    sides = [2 if column.kind.numeric else 0 for column in table.columns]
    styles, name = [_style(8, alignment=side) for side in sides], _style(8.5, BOLD)
    rows: list[list[Any]] = [
        [_paragraph(headings[at], _style(7.5, BOLD, alignment=sides[at])) for at in (0, *beside)]
    ]
    looks = list(_LOOKS)
    tallest = 0.0
    for number, row in enumerate(table.rows):
        first = len(rows)
        rows.append([_paragraph(row[0], name), *(_paragraph(row[at], styles[at]) for at in beside)])
        words = [
            _paragraph(f"{headings[at]}: {row[at]}" if keys[at] == "tip" else row[at], style)
            for at, style in below
            if row[at]
        ]
        if words:
            rows.append([words, *[""] * len(beside)])
            under = (0, first + 1), (-1, first + 1)
            looks += [("SPAN", *under), ("TOPPADDING", *under, 0), ("RIGHTPADDING", *under, INDENT)]
            looks.append(("BOTTOMPADDING", (0, first), (-1, first), 1))
            tallest = max(tallest, sum(part.wrap(width - 2 * INDENT, 0)[1] for part in words))
        card = (0, first), (-1, len(rows) - 1)
        looks += [("NOSPLIT", *card), ("BACKGROUND", *card, SHADES[number % 2])]
    widths = [_width(headings[at], [row[at] for row in table.rows]) for at in beside]
    widths.insert(0, width - sum(widths))
    # A card is broken across pages only in a deck with one that fits no page.
    if (
        cut := max(tallest, *(row[0].wrap(widths[0], 0)[1] for row in rows if row[1] != ""))
        > TALLEST_ROW
    ):
        looks = [look for look in looks if look[0] != "NOSPLIT"]
    return platypus.LongTable(rows, widths, style=looks, repeatRows=1, splitInRow=int(cut))


def _width(heading: str, cells: list[str]) -> float:
    """Room for the longest word, and for the longest cell if that is not too much."""
    words = [pdfmetrics.stringWidth(word, BOLD, 7.5) for word in heading.split()]
    words += [pdfmetrics.stringWidth(word, PLAIN, 8) for cell in cells for word in cell.split()]
    whole = max(pdfmetrics.stringWidth(cell.partition(" (")[0], PLAIN, 8) for cell in cells)
    titled = pdfmetrics.stringWidth(heading, BOLD, 7.5) if len(heading) < 12 else 0
    return float(max(*words, titled, min(whole, WIDEST_COLUMN))) + 2 * PADDING + 1


def _paragraph(text: str, style: ParagraphStyle) -> Paragraph:
    return Paragraph(escape(_line(text)), style)


def _line(text: str) -> str:
    return " ".join(printable(text).split())
