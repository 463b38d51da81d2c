"""A page as one HTML file that needs no network. Its script only adds comforts, like sorting."""

import base64
import hashlib
import io
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from balance.text.charset import without_controls
from balance.text.language import digits, language, say
from balance.text.numbers import Marked
from balance.views.glossary import terms_in
from balance.views.page import (
    Block,
    Finding,
    Page,
    Plot,
    Points,
    Profile,
    Prose,
    level_name,
    most_urgent,
    named_in,
)
from balance.views.table import FRACTION, ONE_IN, Column, Kind, Table

LONG_TEXT = 40  # characters; a column with more is prose, and a phone stacks its table
LONG_WORD = re.compile(r"[^\s-]{25}")  # only such a word may be broken to fit on paper
Size = tuple[float | Fraction, ...]


@dataclass(frozen=True)
class HtmlCell:
    text: str
    rank: int | None  # a rank, since a browser's floats cannot tell close fractions apart
    whole: str  # a fraction too long for `text`
    verdict: str

    @property
    def breakable(self) -> bool:
        return bool(LONG_WORD.search(self.text))


@dataclass(frozen=True)
class Shown:
    heading: str
    kind: Kind
    prose: bool
    cells: tuple[HtmlCell, ...]


def shown_columns(table: Table) -> list[Shown]:
    """The headed columns that hold anything."""
    columns = (
        _shown(column, [row[at] for row in table.rows])
        for at, column in enumerate(table.columns)
        if column.heading
    )
    return [column for column in columns if any(cell.text for cell in column.cells)]


def _shown(column: Column[Any], values: list[Any]) -> Shown:
    kind = column.kind
    texts = [kind.text(value) for value in values]
    sizes = [_size(kind, value) if kind.numeric else () for value in values]
    ranks = {size: rank for rank, size in enumerate(sorted(set(filter(None, sizes))))}
    cells = tuple(
        HtmlCell(
            text,
            ranks.get(size),
            whole=value if kind is FRACTION and value and value != text else "",
            verdict=str(value) if column.key == "verdict" else "",
        )
        for value, text, size in zip(values, texts, sizes, strict=True)
    )
    prose = not kind.numeric and any(len(text) > LONG_TEXT for text in texts)
    return Shown(str(column.heading), kind, prose, cells)


def _size(kind: Kind, value: object) -> Size:
    """What a figure sorts by; nothing if it has no size, as with "unclear"."""
    if isinstance(value, Marked):
        return _size(kind, value.value)
    if isinstance(value, dict):
        return _size(kind, [value.get(part) for part in kind.parts])
    if isinstance(value, tuple | list):
        return tuple(number for part in value for number in _size(kind, part))
    if isinstance(value, str):
        return _fraction(value) if kind is FRACTION else _first_number(value)
    if isinstance(value, int | Fraction) or (isinstance(value, float) and not math.isnan(value)):
        return (-value if kind is ONE_IN else value,)  # N grows as the chance shrinks
    return () if value is None else _first_number(kind.text(value))


def _fraction(text: str) -> Size:
    # By way of Decimal, because int() refuses thousands of digits.
    above, _, below = text.partition("/")
    return (Fraction(Decimal(above)) / Fraction(Decimal(below or 1)),)


def _first_number(text: str) -> Size:
    """For a figure that reaches the table already in words. `digits` undoes itself."""
    english = digits(text).replace(",", "").replace("−", "-")
    found = re.search(r"-?\d+(\.\d+)?(e[-+]?\d+)?", english)
    return (float(found[0]),) if found else ()


class Links:
    """Where a page's cards are. A card is known by its deck or its file, and its id."""

    def __init__(self, page: Page) -> None:
        self._decks: dict[str, dict[str, Profile]] = {}
        self._anchors: dict[int, str] = {}
        for number, section in enumerate(page.sections, 1):
            cards = {card.id: card for card in section.cards}
            for at, card in enumerate(section.cards, 1):
                self._decks[section.deck] = self._decks[card.file] = cards
                self._anchors[id(card)] = f"card-{number}-{at}" if card.shown else ""

    def anchor(self, card: Profile) -> str:
        return self._anchors[id(card)]

    def rows(self, table: Table, deck: str) -> list[tuple[Profile, str] | None]:
        cards = map(self._decks.get(deck, {}).get, table.card_ids())
        return [(card, self.anchor(card)) if card else None for card in cards]

    def pieces(self, text: str, deck: str, about: str | None = None) -> list[tuple[str, str]]:
        """The text in pieces, each with the anchor that it links to, if any."""
        cards = self._decks.get(deck, {})
        own = cards.get(about or "")
        named = named_in(text, cards.values())
        if own and all(card is not own for _, card in named):
            if not text.startswith(own.name) or (named and named[0][0] < len(own.name)):
                return [*self.pieces(f"{text} ", deck), (f"→ {own.name}", self.anchor(own))]
            named.insert(0, (0, own))
        pieces, done = [], 0
        for at, card in named:
            pieces += [(text[done:at], ""), (card.name, self.anchor(card))]
            done = at + len(card.name)
        return [*pieces, (text[done:], "")]


def _texts(block: Block | Finding) -> Iterable[str]:
    """Where a name for programs may stand."""
    match block:
        case Prose() | Finding():
            return [block.text]
        case Points():
            return block.items
        case Plot():
            return [block.title, block.caption]
        case Table():
            bots = block.only(lambda column: column.key in ("bot", "policy"))
            headings = (column.heading or "" for column in block.columns)
            cells = (str(cell) for row in bots.rows for cell in row)
            return [block.title, *headings, *cells, *block.notes]
    return []


def as_html(page: Page) -> str:
    templates = Environment(
        loader=PackageLoader("balance.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["image"] = _image
    templates.filters["kind"] = lambda block: type(block).__name__
    templates.filters["level_name"] = level_name
    templates.filters["columns"] = shown_columns
    templates.filters["most_urgent"] = most_urgent
    templates.filters["terms"] = lambda block: terms_in(_texts(block), page.glossary)
    style, script = (
        without_controls(templates.get_template(name).render()) for name in ("page.css", "page.js")
    )
    html = templates.get_template("page.html").render(
        page=page,
        links=Links(page),
        language=language(),
        words=_words(),
        style=style,
        script=script,
        policy=_policy(style, script),
    )
    return without_controls(html)


def _words() -> dict[str, str]:
    """The template's own words. The script fills in the fields that are left open."""
    return {
        "notes": say("Notes"),
        "more": say("More findings"),
        "kind": say("Kind of card"),
        "verdict": say("Verdict"),
        "any": say("all"),
        "sideways": say("Scroll sideways for more columns."),
        "count": say("Shown: {shown} of {all}", shown="{shown}", all="{all}"),
        "sections": say("Sections"),
        "filter": say("Filter rows"),
        "matches": say(
            "Rows with “{words}”: {shown} of {all}", words="{words}", shown="{shown}", all="{all}"
        ),
    }


def _policy(style: str, script: str) -> str:
    """The browser may load nothing, and run no style or script but these two."""

    def checksum(text: str) -> str:
        return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"

    return (
        f"default-src 'none'; img-src data:; style-src {checksum(style)}; "
        f"script-src {checksum(script)}; base-uri 'none'; form-action 'none'"
    )


def _image(plot: Plot) -> str:
    """The plot as an address for <img>, where nothing in an SVG can run or clash."""
    from balance.results.plots import drawing, settle

    svg = io.BytesIO()
    with drawing():
        figure = plot.draw()
        settle(figure)
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
