"""Reads a clue deck whose headings name their language, or that is only in its German columns."""

import re
from collections.abc import Iterable
from dataclasses import replace

from balance.games.guessing.deck.fields import GERMAN_CLUE
from balance.sheets.fields import Reading
from balance.sheets.headings import spelling, unnumbered
from balance.sheets.read.header import Header, check_header, find_header
from balance.sheets.sheet import HEADER_WITHIN, Row, Sheet

_MARKS = {"_de": r"\b(de|ger|deutsch|german)\b", "": r"\b(en|eng|englisch|english)\b"}


def by_language(sheet: Sheet, header: Header | None) -> Header | None:
    """Another header, if the sheet has no clues as `header` reads it, or two of each."""
    if sheet.is_list or (header and _serves(header)):
        return None
    for row in sheet.rows[:HEADER_WITHIN]:
        named = (at for at, cell in enumerate(row.cells) if _field(sheet.reading, cell))
        filled = [row.cell(at) for at in named if _is_filled(sheet, row, at)]
        if reading := with_languages(sheet.reading, filled):
            found = find_header(replace(sheet, reading=reading))
            return found if found and found.complete and found.layout.slot else None
    return None


def with_languages(reading: Reading, headings: Iterable[str]) -> Reading | None:
    """The reading that maps these headings by their languages, if they name any."""
    given = dict(reading.columns)
    taken = set(map(spelling, given.values()))
    fields: dict[str, str] = {}
    for heading in headings:
        if (field := _field(reading, heading)) and _stem(heading) not in taken:
            fields.setdefault(field, _stem(heading))
    for german in GERMAN_CLUE:  # with nothing to translate, they are the deck's own
        if german in fields and (own := german.removesuffix("_de")) not in fields:
            fields[own] = fields.pop(german)
    marked = any(re.search(mark, stem) for mark in _MARKS.values() for stem in fields.values())
    if "clue" in given or "clue" not in fields or not marked:
        return None
    return replace(reading, columns=tuple((fields | given).items()))


def _serves(header: Header) -> bool:
    if not header.layout.slot:
        return header.complete or len(header.columns) > 3
    clues = [at for name, at in header.columns.items() if name.partition(" ")[0] == "clue"]
    written = any(_is_filled(header.sheet, header.row, at) for at in clues)
    return header.complete and written and not check_header(header)[0]


def _is_filled(sheet: Sheet, row: Row, at: int) -> bool:
    return any(below.cell(at).strip() for below in sheet.rows[row.number :])


def _stem(heading: str) -> str:
    """Without a slot's number."""
    return (unnumbered(spelling(heading)) or (spelling(heading),))[0]


def _field(reading: Reading, heading: str) -> str | None:
    stem = _stem(heading)
    ending = next((end for end, mark in _MARKS.items() if re.search(mark, stem)), "")
    field = reading.slotted.column(re.sub(_MARKS[ending], "", stem))
    return field + ending if field in ("answer", "clue") else None
