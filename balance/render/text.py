"""Tables as CSV, JSON and Markdown. A card's text stays text in each."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote

from balance.results.data import as_data
from balance.results.finding import level_name
from balance.results.page import Block, Findings, Page, Plot, Points, Prose
from balance.results.table import Table
from balance.text.charset import printable
from balance.text.language import language

SCHEMA = 1  # rises only when a field changes its meaning or goes away
_MARKUP = re.compile(r"[\\`*\[\]<>|$~&#]|(?<![^\W_])_|_(?![^\W_])")


def as_json(result: object) -> str:
    """A result, or a mapping of them, as one JSON document."""
    text = json.dumps({"schema": SCHEMA, **as_data(result)}, indent=2, allow_nan=False)
    # The same JSON to a parser, and no "##[" command to a CI runner that sees it printed.
    return text.replace("##", "#\\u0023") + "\n"


def as_csv(table: Table[Any], provenance: str = "") -> str:
    """`provenance` gets a column, since a comment line would trip most readers."""
    stamps = [None if at else provenance for at in range(len(table.rows))]
    flat = table.flat() | ({"provenance": stamps} if provenance else {})
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if language() == "de" else ",", lineterminator="\n")
    writer.writerow(flat)
    writer.writerows(map(_inert, row) for row in zip(*flat.values(), strict=True))
    return text.getvalue()


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula; an apostrophe stops it."""
    if isinstance(value, float) and language() == "de":
        return str(value).replace(".", ",")
    if not isinstance(value, str):
        return value
    value = printable(value.replace("\r\n", "\n").replace("\r", "\n"))
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value


def as_markdown(blocks: Iterable[Block], pictures: Mapping[Plot, str] | None = None) -> str:
    """A plot is shown only if `pictures` names its file."""
    return "\n\n".join(filter(None, (_block(block, pictures or {}) for block in blocks))) + "\n"


def page_as_markdown(page: Page, pictures: Mapping[Plot, str] | None = None) -> str:
    """A whole page, with a heading for each section."""
    parts = [f"# {_escape(page.title)}\n", as_markdown(map(Prose, (page.subtitle, *page.notices)))]
    for section in page.sections:
        heading = f"{section.heading}: {section.deck}" if section.deck else section.heading
        if (body := as_markdown(section.blocks, pictures)).strip():
            parts += [f"## {_escape(heading)}\n", body]
    if page.metadata:  # `_escape` leaves no "-->" that could end the comment early
        parts.append("\n".join(["<!--", *map(_escape, page.metadata), "-->\n"]))
    return "\n".join(parts)


def _block(block: Block, pictures: Mapping[Plot, str]) -> str:
    match block:
        case Prose():
            return _escape(block.text)
        case Points():
            points = "\n".join(f"- {_escape(item)}" for item in block.items)
            return f"### {_escape(block.title)}\n\n{points}"
        case Findings():
            return "\n".join(
                f"- **{level_name(found.level)}:** {_escape(found.brief)}"
                + (f" ({_escape(found.deck)})" if block.name_decks else "")
                + (f"\n  - {_escape(str(found.detail))}" if found.detail else "")
                for found in block.items
            )
        case Plot() if block in pictures:
            image = f"![{_escape(block.alt)}]({quote(pictures[block])})"
            return f"### {_escape(block.title)}\n\n{image}\n\n{_escape(block.caption)}"
        case Plot():
            return ""
        case Table():
            return _table(block)


def _table(table: Table[Any]) -> str:
    if not table.rows:
        return ""
    lines = [
        [_escape(each.column.heading) for each in table.shown],
        ["--:" if each.column.kind.numeric else ":--" for each in table.shown],
        *zip(*(map(_escape, each.texts) for each in table.shown), strict=True),
    ]
    grid = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    return "\n\n".join([f"### {_escape(table.title)}", grid, *map(_escape, table.legend())])


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))
