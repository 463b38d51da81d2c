"""Surveys the sheets of an ODS workbook, in which one row or cell may stand for millions."""

import re
from itertools import product
from pathlib import Path
from zipfile import ZipFile

from balance.decks.archive import Element
from balance.decks.limits import MAX_CELLS, MAX_TEXT_FILE, at_most
from balance.decks.sheet import ShownNumber
from balance.decks.survey import Survey, glance, stream

URN = "urn:oasis:names:tc:opendocument:xmlns"
SPACES = {name: f"{URN}:{name}:1.0" for name in ("office", "table", "text")}
OFFICE, TABLE, TEXT = (f"{{{space}}}" for space in SPACES.values())
_LABEL = re.compile(r"[^\d.,%]*+0*(\d+)[^\d.,%]*")  # 007, or T-07


def survey_ods(archive: ZipFile, path: Path) -> dict[str, Survey]:
    """Every sheet, since calamine lays them all out on opening."""
    glance(archive, "content.xml", path, b"</table:table-row>", b"</text:p>")
    surveys: dict[str, Survey] = {}
    survey, number, cells, characters = None, 1, 0, 0
    for each in stream(archive, "content.xml", f"{TABLE}table-row", f"{TABLE}table"):
        if survey is None:
            table = next(each.iterancestors(f"{TABLE}table"), each)
            title = table.get(f"{TABLE}name", "")
            survey = surveys[title] = Survey(f"{path}, sheet {title}")
        if each.tag == f"{TABLE}table":
            cells += survey.height * survey.width
            characters += survey.characters
            at_most(path, cells, MAX_CELLS, "cells (rows times columns)")
            at_most(path, characters, MAX_TEXT_FILE, "characters")
            survey, number = None, 1
            continue
        rows = range(number, number + times(each, "rows-repeated"))
        column = 0
        for cell in each.iterchildren("{*}*"):
            columns = range(column, column + times(cell, "columns-repeated"))
            _cell(survey, cell, rows, columns)
            column = columns.stop
        number = rows.stop
    return surveys


def times(element: Element, what: str) -> int:
    if (count := int(element.get(f"{TABLE}number-{what}", 1))) < 1:
        raise ValueError(f"{count} {what}")
    return count


def _cell(survey: Survey, cell: Element, rows: range, columns: range) -> None:
    high, wide = times(cell, "rows-spanned"), times(cell, "columns-spanned")
    if high * wide > 1:
        survey.merge(range(rows[0], rows[0] + high), range(columns[0], columns[0] + wide))
    formula, kind = cell.get(f"{TABLE}formula"), cell.get(f"{OFFICE}value-type")
    value = cell.get(f"{OFFICE}value") or cell.get(f"{OFFICE}string-value") or ""
    paragraphs = list(cell.iterchildren(f"{TEXT}p"))
    if not (formula or kind or value or paragraphs):
        return
    shown = "".join(str(text) for each in paragraphs for text in each.itertext()).strip()
    spaces = sum(abs(int(each.get(f"{TEXT}c", 1))) for each in cell.iter(f"{TEXT}s"))
    length = max(len(shown) + spaces, len(value), len(formula or ""))
    survey.count(rows[-1], columns[-1], length, len(rows) * len(columns))
    if formula and "error" in cell.values():
        text = shown or "#N/A"
    elif formula and not (paragraphs or kind):
        text = formula.removeprefix("of:")
    elif value and shown != value and (label := _LABEL.fullmatch(shown)) and label[1] == value:
        text = ShownNumber.of(shown, value)
    else:
        return
    survey.texts.update(dict.fromkeys(product(rows, columns), text))
