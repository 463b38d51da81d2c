"""Changes cells of an XLSX workbook in place.

Loading and saving with openpyxl would drop charts and the stored result of every formula.
"""

import io
import re
from collections.abc import Sequence
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from openpyxl import Workbook
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.formula.translate import Translator
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.writer.excel import ExcelWriter

from balance.errors import BalanceError
from balance.sheets.read.workbook import (
    Archive,
    Edited,
    Element,
    detach,
    links,
    links_part,
    main_part,
    shared_array,
    sheet_parts,
    xml_text,
)
from balance.sheets.sheet import Cells, Merge, Value
from balance.sheets.write.ranges import Widening
from balance.sheets.write.xlsx_ranges import widen_ranges
from balance.text.language import say

_BEFORE_CALC = ("sheets", "functionGroups", "externalReferences", "definedNames")
_PLAIN_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_TYPES = "[Content_Types].xml"
_FORMULA = re.compile(rb"<(\w+:)?f[ />](?<!<xm:f>)")  # xm:f is a rule's range, not a cell's


def saved(book: Workbook) -> bytes:
    """A workbook without charts. openpyxl's own way needs room on the disk for scratch files."""
    buffer = io.BytesIO()
    archive = ZipFile(buffer, "w", ZIP_DEFLATED)

    class InMemory(ExcelWriter):
        def write_worksheet(self, ws: Any) -> None:
            writer: Any = WorksheetWriter(ws, io.BytesIO())
            writer.write()
            ws._drawing, ws._rels = SpreadsheetDrawing(), writer._rels
            archive.writestr(ws.path[1:], writer.read())
            self.manifest.append(ws)

    InMemory(book, archive).save()
    return buffer.getvalue()


def new_xlsx(grid: Sequence[Sequence[Value]]) -> bytes:
    """A new XLSX workbook with these rows."""
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Deck"
    for number, row in enumerate(grid, 1):
        for column, value in enumerate(row, 1):
            if not isinstance(value, str):
                sheet.cell(number, column, value)
            elif value:
                cell = sheet.cell(number, column, xml_text(value))
                cell.data_type, cell.number_format = "s", "@"
    return saved(book)


def edit_xlsx(
    data: bytes, title: str, cells: Cells, split: Sequence[Merge], widening: Widening, plain: bool
) -> Edited:
    """A `plain` workbook is one to be named .xlsx, which Excel opens only if it has no macros."""
    archive = Archive(data)
    parts = sheet_parts(archive.zip)
    root = archive.part(parts[title])
    rows = _rows(root)
    cells = cells | widen_ranges(archive, parts[title], widening)
    _refuse_arrays(root, title, cells)
    replaced = 0
    for (number, at), value in sorted(cells.items()):
        cell = _cell(root, rows, number, at)
        if (formula := cell.find("{*}f")) is not None:
            replaced += 1
            _unshare(root, cell, formula)
        _fill(cell, value)
    for merge in split:
        corner = f"{get_column_letter(merge.columns.start + 1)}{merge.rows.start}:"
        for block in root.findall("{*}mergeCells/{*}mergeCell"):
            if block.get("ref", "").startswith(corner):
                detach(block)
    for blocks in root.findall("{*}mergeCells"):
        blocks.set("count", str(len(blocks)))
        if not len(blocks):
            detach(blocks)
    for size in root.findall("{*}dimension") if cells else ():
        old = CellRange(size.get("ref", "A1"))
        width = max(old.max_col, *(at + 1 for _, at in cells))
        size.set("ref", f"A1:{get_column_letter(width)}{max(old.max_row, *rows)}")
    if cells:
        _recalculate(archive)
    lost_macros = plain and _make_plain(archive)
    names = archive.zip.namelist()
    with_formulas = tuple(
        name
        for name, part in parts.items()
        if part in names
        and _FORMULA.search(etree.tostring(root) if name == title else archive.zip.read(part))
    )
    return Edited(archive.saved(), replaced, with_formulas, lost_macros)


def _named(like: Element, name: str) -> str:
    return etree.QName(etree.QName(like).namespace, name).text


def _rows(root: Element) -> dict[int, Element]:
    """The rows by number. A file may leave out the addresses, so all get theirs."""
    rows, number = {}, 0
    for row in root.findall("{*}sheetData/{*}row"):
        number, column = int(row.get("r", number + 1)), 0
        row.set("r", str(number))
        rows[number] = row
        for cell in row.findall("{*}c"):
            column = _column(cell) if cell.get("r") else column + 1
            cell.set("r", f"{get_column_letter(column)}{number}")
    return rows


def _column(cell: Element) -> int:
    return coordinate_to_tuple(cell.get("r", ""))[1]


def _cell(root: Element, rows: dict[int, Element], number: int, at: int) -> Element:
    if number not in rows:
        rows[number] = root.makeelement(_named(root, "row"), {"r": str(number)})
        root.findall("{*}sheetData")[0].insert(sorted(rows).index(number), rows[number])
    row = rows[number]
    before = [cell for cell in row.findall("{*}c") if _column(cell) <= at + 1]
    if before and _column(before[-1]) == at + 1:
        return before[-1]
    cell = row.makeelement(_named(row, "c"), {"r": f"{get_column_letter(at + 1)}{number}"})
    row.insert(len(before), cell)
    if "spans" in row.attrib:
        del row.attrib["spans"]
    return cell


def _fill(cell: Element, value: Value) -> None:
    address, style = cell.get("r", ""), cell.get("s")
    cell.clear()
    cell.set("r", address)
    if style:
        cell.set("s", style)
    if not isinstance(value, str):
        etree.SubElement(cell, _named(cell, "v")).text = repr(value)
    elif value:
        cell.set("t", "inlineStr")
        text = etree.SubElement(etree.SubElement(cell, _named(cell, "is")), _named(cell, "t"))
        text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        text.text = xml_text(value)


def _refuse_arrays(root: Element, title: str, cells: Cells) -> None:
    for formula in root.findall(".//{*}f[@t='array']"):
        block = CellRange(formula.get("ref", "A1"))
        covered = {(row, column - 1) for row, column in block.cells}
        if len(covered) > 1 and covered & cells.keys():
            raise shared_array(title, block.coord)


def _unshare(root: Element, cell: Element, formula: Element) -> None:
    """A formula that was filled down is stored once; the other cells now need their own."""
    if formula.get("t") != "shared" or not formula.text:
        return
    source = Translator(f"={formula.text}", cell.get("r", ""))
    for other in root.findall(".//{*}c"):
        shared = other.find("{*}f[@t='shared']")
        if shared is not None and other is not cell and shared.get("si") == formula.get("si"):
            shared.clear()
            shared.text = source.translate_formula(other.get("r"))[1:]


def _recalculate(archive: Archive) -> None:
    """Have Excel work out the formulas on opening, and rebuild its list of them."""
    book = archive.part(main_part(archive.zip))
    if (calc := book.find("{*}calcPr")) is None:
        calc = book.makeelement(_named(book, "calcPr"))
        [each for name in _BEFORE_CALC for each in book.findall(f"{{*}}{name}")][-1].addnext(calc)
    calc.set("fullCalcOnLoad", "1")
    _drop(archive, "calcChain")


def _make_plain(archive: Archive) -> bool:
    """Says whether there were macros to take out."""
    main = main_part(archive.zip)
    if any(link.kind.endswith("Macrosheet") for link in links(archive.zip, main).values()):
        raise BalanceError(
            say("an .xlsx file cannot hold this workbook's macro sheets; write an .xlsm")
        )
    had_macros = _drop(archive, "vbaProject")
    for entry in list(archive.part(_TYPES)):
        kind = entry.get("ContentType", "")
        if kind.endswith(".main+xml"):
            entry.set("ContentType", _PLAIN_WORKBOOK)
        elif "vbaProject" in kind:
            detach(entry)
    return had_macros


def _drop(archive: Archive, kind: str) -> bool:
    """Take out the workbook's parts of this kind, with their own, and every mention of them."""
    main = main_part(archive.zip)
    found = {id: link.part for id, link in links(archive.zip, main).items() if link.kind == kind}
    for part in found.values():
        own = (link.part for link in links(archive.zip, part).values())
        archive.dropped |= {part, links_part(part), *own}
    for entry in list(archive.part(links_part(main))):
        if entry.get("Id") in found:
            detach(entry)
    for entry in list(archive.part(_TYPES)):
        if entry.get("PartName", "").lstrip("/") in archive.dropped:
            detach(entry)
    return bool(found)
