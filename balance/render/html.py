"""A page as one HTML file that needs no network. Its script only adds sorting and filtering."""

import base64
import hashlib
import io
import math
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from balance.text.charset import without_controls
from balance.text.language import digits, language, say
from balance.text.numbers import Marked
from balance.views.page import Page, Plot, level_name
from balance.views.table import FRACTION, ONE_IN, Column, Kind, Table

LONG_TEXT = 40  # characters; a column with more is prose, and a phone stacks its table
Size = tuple[float | Fraction, ...]


@dataclass(frozen=True)
class HtmlCell:
    text: str
    rank: int | None  # a rank, since a browser's floats cannot tell close fractions apart
    whole: str  # a fraction too long for `text`
    verdict: str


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
    style, script = (
        without_controls(templates.get_template(name).render()) for name in ("page.css", "page.js")
    )
    html = templates.get_template("page.html").render(
        page=page,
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
    from balance.views.plots import drawing, settle

    svg = io.BytesIO()
    with drawing():
        figure = plot.draw()
        settle(figure)
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
