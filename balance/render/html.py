"""A page as one HTML file that needs no network. Its script only adds comforts, like sorting."""

import base64
import hashlib
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from balance.results.finding import Finding, level_name, most_urgent
from balance.results.page import Block, Page, Plot, Points, Profile, Prose, named_in
from balance.results.table import FRACTION, ONE_IN, Kind, Shown, Table
from balance.text.charset import without_controls
from balance.text.language import digits, language, say
from balance.text.numbers import Marked

LONG_TEXT = 40  # characters; a column with more is prose, and a phone stacks its table
LONG_WORD = re.compile(r"[^\s-]{25}")  # only such a word may be broken to fit on paper
Size = tuple[float | Fraction, ...]


@dataclass(frozen=True)
class HtmlCell:
    """A cell's text, and what the page sorts and colours it by."""

    text: str
    rank: int | None  # a rank, since a browser's floats cannot tell close fractions apart
    whole: str  # a fraction too long for `text`
    verdict: str

    @property
    def breakable(self) -> bool:
        """Whether it has a word that may be broken to fit on paper."""
        return bool(LONG_WORD.search(self.text))


@dataclass(frozen=True)
class HtmlColumn:
    """A column as table.html takes it."""

    heading: str
    kind: Kind
    prose: bool
    cells: tuple[HtmlCell, ...]


def shown_columns(table: Table[Any]) -> list[HtmlColumn]:
    """The columns that hold anything, with each figure's rank for sorting."""
    return list(map(_column, table.shown))


def _column(shown: Shown) -> HtmlColumn:
    kind, values, texts = shown.column.kind, shown.values, shown.texts
    sizes = [_size(kind, value) if kind.numeric else () for value in values]
    ranks = {size: rank for rank, size in enumerate(sorted(set(filter(None, sizes))))}
    cells = tuple(
        HtmlCell(
            text,
            ranks.get(size),
            whole=value if kind is FRACTION and value and value != text else "",
            verdict=str(value) if kind.role == "verdict" else "",
        )
        for value, text, size in zip(values, texts, sizes, strict=True)
    )
    prose = not kind.numeric and any(len(text) > LONG_TEXT for text in texts)
    return HtmlColumn(shown.column.heading, kind, prose, cells)


def _size(kind: Kind, value: object) -> Size:
    """What a figure sorts by; nothing if it has no size, as with "unclear"."""
    if isinstance(value, Marked):
        return _size(kind, value.value)
    if hasattr(value, "low"):  # an estimate, which starts with its value
        return _size(kind, list(vars(value).values()))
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
        self._findings: dict[int, str] = {}
        for number, section in enumerate(page.sections, 1):
            cards = {card.id: card for card in section.cards}
            for at, card in enumerate(section.cards, 1):
                self._decks[section.deck] = self._decks[card.file] = cards
                self._anchors[id(card)] = f"card-{number}-{at}" if card.shown else ""

    def anchor(self, card: Profile) -> str:
        """The id of the card's profile, or nothing if the page has no room for it."""
        return self._anchors[id(card)]

    def finding(self, found: Finding) -> str:
        """The id of a finding in the page's list."""
        return self._findings.setdefault(id(found), f"finding-{len(self._findings) + 1}")

    def rows(self, table: Table[Any], deck: str) -> list[tuple[Profile, str] | None]:
        """For each row, the card that it is about and its anchor."""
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
            headings = (each.column.heading for each in block.shown)
            bots = (text for c in block.shown if c.column.kind.role == "bot" for text in c.texts)
            return [block.title, *headings, *bots, *block.legend()]
    return []


def terms_in(texts: Iterable[str], glossary: Mapping[str, str]) -> dict[str, str]:
    """The glossary's entries for the names of bots and settings that the texts use.

    A setting in brackets follows the sentence that explains it, and is passed over.
    """
    text = re.sub(r"\(\w+\.\w+\)", "", "\n".join(texts))
    hyphenated = [re.escape(term) for term in glossary if "-" in term]
    words = re.findall("|".join([*hyphenated, r"\w+(?:\.\w+)?"]), text)
    return {word: glossary[word] for word in words if word in glossary}


def as_html(page: Page) -> str:
    """The whole file, with its style, script and plots inside."""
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
        policy=content_policy(style, script),
    )
    return without_controls(html)


def _words() -> dict[str, str]:
    """The template's own words. The script fills in the fields that are left open."""
    return {
        "notes": say("Notes"),
        "more": say("More findings"),
        "see": say("see “What to do”"),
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


def content_policy(style: str, script: str) -> str:
    """The browser may load nothing, and run no style or script but these two."""

    def checksum(text: str) -> str:
        return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"

    return (
        f"default-src 'none'; img-src data:; style-src {checksum(style)}; "
        f"script-src {checksum(script)}; base-uri 'none'; form-action 'none'"
    )


def _image(plot: Plot) -> str:
    """The plot as an address for <img>, where nothing in an SVG can run or clash."""
    from balance.results.plots import drawing

    with drawing():
        return "data:image/svg+xml;base64," + base64.b64encode(plot.svg).decode()
