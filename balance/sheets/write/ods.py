"""Changes cells of an ODS workbook in place."""

import io
from collections.abc import Sequence
from copy import deepcopy
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lxml import etree
from openpyxl.utils.cell import get_column_letter

from balance.errors import BalanceError
from balance.sheets.read.workbook import (
    OFFICE,
    SPACES,
    TABLE,
    TEXT,
    URN,
    Archive,
    Edited,
    Element,
    detach,
    shared_array,
    times,
    xml_text,
)
from balance.sheets.sheet import Cells, Merge, Value
from balance.sheets.write.ranges import Block, Widening

_MIME = "application/vnd.oasis.opendocument.spreadsheet"
_MANIFEST = (
    f'<manifest:manifest xmlns:manifest="{URN}:manifest:1.0" manifest:version="1.2">'
    f'<manifest:file-entry manifest:full-path="/" manifest:media-type="{_MIME}"/>'
    '<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>'
    "</manifest:manifest>"
)
_CELL, _COVERED = f"{TABLE}table-cell", f"{TABLE}covered-table-cell"


def new_ods(grid: Sequence[Sequence[Value]]) -> bytes:
    """A new ODS workbook with these rows."""
    root = etree.Element(f"{OFFICE}document-content", {f"{OFFICE}version": "1.2"}, SPACES)
    book = etree.SubElement(etree.SubElement(root, f"{OFFICE}body"), f"{OFFICE}spreadsheet")
    table = etree.SubElement(book, f"{TABLE}table", {f"{TABLE}name": "Deck"})
    width = {f"{TABLE}number-columns-repeated": str(max([1, *map(len, grid)]))}
    etree.SubElement(table, f"{TABLE}table-column", width)
    for values in grid:
        row = etree.SubElement(table, f"{TABLE}table-row")
        for value in values or [""]:
            _fill(etree.SubElement(row, _CELL), value)
    content = etree.tostring(root, xml_declaration=True, encoding="UTF-8")
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        archive.writestr(ZipInfo("mimetype"), _MIME)
        archive.writestr(ZipInfo("META-INF/manifest.xml"), _MANIFEST, ZIP_DEFLATED)
        archive.writestr(ZipInfo("content.xml"), content, ZIP_DEFLATED)
    return buffer.getvalue()


def edit_ods(
    data: bytes, title: str, cells: Cells, split: Sequence[Merge], widening: Widening
) -> Edited:
    """The ODS workbook with new values in these cells of one sheet, and all else as it was."""
    archive = Archive(data)
    tables = list(archive.part("content.xml").iter(f"{TABLE}table"))
    table = next(each for each in tables if each.get(f"{TABLE}name") == title)
    _refuse_arrays(table, title, cells)
    _widen_ranges(archive.part("content.xml"), title, widening)
    replaced = 0
    corners = [(merge.rows.start, merge.columns.start) for merge in split]
    rows = _rows(table, {number for number, _ in (*corners, *cells)})
    for number, at in corners:
        _forget(_cell(rows[number], at), "number-rows-spanned", "number-columns-spanned")
    for (number, at), value in cells.items():
        cell = _cell(rows[number], at)
        replaced += f"{TABLE}formula" in cell.attrib
        cell.tag = _CELL
        _fill(cell, value)
    with_formulas = tuple(
        each.get(f"{TABLE}name", "")
        for each in tables
        if any(f"{TABLE}formula" in cell.attrib for cell in each.iter(_CELL))
    )
    return Edited(archive.saved(), replaced, with_formulas)


def _widen_ranges(content: Element, title: str, widening: Widening) -> None:
    """ODS keeps its tables and AutoFilters as database ranges."""
    target, quoted = f"{TABLE}target-range-address", title.replace("'", "''")
    ranges = [
        each
        for each in content.iter(f"{TABLE}database-range")
        if each.get(target, "").removeprefix("$").startswith((f"{title}.", f"'{quoted}'."))
    ]
    blocks = [Block.at(each.get(target, "")) for each in ranges if not _is_last_sort(each)]
    for each in ranges:
        try:
            each.set(target, widening.widened(each.get(target, ""), blocks))
        except BalanceError:
            if not _is_last_sort(each):
                raise


def _is_last_sort(database: Element) -> bool:
    """Whether the range only remembers what was sorted last."""
    unnamed = database.get(f"{TABLE}name", "").startswith("__Anonymous_Sheet_DB__")
    return unnamed and database.get(f"{TABLE}display-filter-buttons") != "true"


def _refuse_arrays(table: Element, title: str, cells: Cells) -> None:
    """Only its first cell knows of an array formula, which would undo a change to any other."""
    top = 1
    for row in table.iter(f"{TABLE}table-row"):
        left = 0
        for cell in row.iterchildren(_CELL, _COVERED):
            high, wide = times(cell, "matrix-rows-spanned"), times(cell, "matrix-columns-spanned")
            if high * wide > 1 and any(
                top <= number < top + high and left <= at < left + wide for number, at in cells
            ):
                first, last = get_column_letter(left + 1), get_column_letter(left + wide)
                raise shared_array(title, f"{first}{top}:{last}{top + high - 1}")
            left += times(cell, "columns-repeated")
        top += times(row, "rows-repeated")


def _rows(table: Element, numbers: set[int]) -> dict[int, Element]:
    """These rows, in one pass: a fit changes every row of a long deck."""
    rows, first, wanted = {}, 1, sorted(numbers, reverse=True)
    for run in list(table.iter(f"{TABLE}table-row")):
        end = first + times(run, "rows-repeated")
        while wanted and wanted[-1] < end:
            number = wanted.pop()
            rows[number] = _single([run], number - first, "rows")
            first = number + 1
            if first < end:
                run = next(run.itersiblings())
        first = end
    return rows


def _cell(row: Element, at: int) -> Element:
    repeats = f"{TABLE}number-columns-repeated"
    if (short := at + 1 - sum(times(cell, "columns-repeated") for cell in row)) > 0:
        etree.SubElement(row, _CELL, {repeats: str(short)})
    return _single(list(row.iterchildren(_CELL, _COVERED)), at, "columns")


def _single(runs: list[Element], index: int, what: str) -> Element:
    """The row or cell at this index, cut out of the run of like ones that it is stored in."""
    repeats = f"{TABLE}number-{what}-repeated"
    for run in runs:
        if index < (count := times(run, f"{what}-repeated")):
            break
        index -= count
    for size, add in ((index, run.addprevious), (count - index - 1, run.addnext)):
        if size:
            rest = deepcopy(run)
            rest.set(repeats, str(size))
            add(rest)
    _forget(run, "-repeated")
    return run


def _forget(element: Element, *endings: str) -> None:
    for name in map(str, list(element.attrib)):
        if name.endswith(endings):
            del element.attrib[name]


def _fill(cell: Element, value: Value) -> None:
    percent = cell.get(f"{OFFICE}value-type") == "percentage"
    _forget(cell, "value", "value-type", "formula", "currency")
    _forget(cell, "matrix-rows-spanned", "matrix-columns-spanned")
    for paragraph in cell.findall(f"{TEXT}p"):
        detach(paragraph)
    if value == "":
        return
    if isinstance(value, str):
        cell.set(f"{OFFICE}value-type", "string")
    else:
        cell.set(f"{OFFICE}value-type", "percentage" if percent else "float")
        cell.set(f"{OFFICE}value", repr(value))
    for line in xml_text(str(value)).split("\n"):
        etree.SubElement(cell, f"{TEXT}p").text = line
