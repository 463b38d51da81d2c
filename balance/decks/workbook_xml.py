"""What calamine reads as blank though it is not: merged cells and formulas without a value.

A blank `chips` cell is a valid one, so these would pass unnoticed.
"""

import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from balance.decks.sheet import Merge

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Unseen:
    merges: list[Merge] = field(default_factory=list)
    # By row number and column index: an error such as "#REF!", or the formula itself.
    failed: dict[tuple[int, int], str] = field(default_factory=dict)


def xlsx_part(archive: ZipFile, title: str) -> str:
    """Where the archive keeps this sheet."""
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    link = {sheet.get("name"): _attribute(sheet, "id") for sheet in sheets}[title]
    target = {each.get("Id"): each.get("Target", "") for each in links}[link]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def unseen_in_xlsx(archive: ZipFile, title: str) -> Unseen:
    root = fromstring(archive.read(xlsx_part(archive, title)))
    unseen = Unseen()
    for merge in root.iterfind(".//{*}mergeCell"):
        corners = merge.attrib["ref"].split(":")
        (top, left), (bottom, right) = _position(corners[0]), _position(corners[-1])
        unseen.merges.append(Merge(range(top, bottom + 1), range(left, right + 1)))
    for cell in root.iterfind(".//{*}c[@r]"):
        value, formula = cell.findtext("{*}v"), cell.findtext("{*}f")
        if cell.get("t") == "e":
            unseen.failed[_position(cell.attrib["r"])] = value or "#N/A"
        elif formula is not None and not value and cell.get("t") not in ("str", "inlineStr"):
            unseen.failed[_position(cell.attrib["r"])] = f"={formula}"
    return unseen


def unseen_in_ods(archive: ZipFile, title: str) -> Unseen:
    tables = fromstring(archive.read("content.xml")).iter(f"{_TABLE}table")
    table = {table.get(f"{_TABLE}name"): table for table in tables}[title]
    unseen, number = Unseen(), 1
    for row in table.iter(f"{_TABLE}table-row"):
        column = 0
        for cell in row:
            high, wide = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if high * wide > 1:
                block = Merge(range(number, number + high), range(column, column + wide))
                unseen.merges.append(block)
            if formula := cell.get(f"{_TABLE}formula"):
                shown = "".join(cell.itertext()).strip()
                if "error" in cell.attrib.values():
                    unseen.failed[number, column] = shown or "#N/A"
                elif len(cell) == 0 and not _attribute(cell, "value-type"):
                    unseen.failed[number, column] = formula.removeprefix("of:")
            column += _count(cell, "columns-repeated")
        number += _count(row, "rows-repeated")
    return unseen


def _attribute(element: Element, name: str) -> str | None:
    """An attribute in any namespace."""
    return next((value for key, value in element.items() if key.endswith("}" + name)), None)


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _position(reference: str) -> tuple[int, int]:
    """The row number and column index of a cell such as "AB12"."""
    column = 0
    for letter in re.findall("[A-Z]", reference):
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(re.sub(r"\D", "", reference) or 1), column - 1
