"""Tables as one formatted workbook. Text is never a formula, and no clock time is kept."""

import io
import re
import textwrap
import zipfile
from collections.abc import Iterable, Sequence

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from balance.decks.write_xlsx import saved
from balance.reporting.defaults import PROGRAM
from balance.reporting.formats.cells import Cell, sheet_columns
from balance.reporting.formats.terminal import printable
from balance.reporting.table import Table

HEADER_ROW = 3
WIDEST = 60  # letters; longer text wraps
_TITLE, _HEADING = (
    Font(name="Calibri", size=14, bold=True),
    Font(name="Calibri", size=11, bold=True),
)
_SHADE = PatternFill("solid", fgColor="DCE9F2")
_RULE = Border(bottom=Side("thin", color="D0D5DA"))
_ALIGNED = {
    numeric: Alignment("right" if numeric else "left", "top", wrap_text=True, indent=1)
    for numeric in (False, True)
}
_TIMES = re.compile(rb"<dcterms:(created|modified)\b.*?</dcterms:\1>")


def as_xlsx(title: str, sheets: Iterable[tuple[str, Table]], paper: str) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.title, book.properties.creator = title, PROGRAM
    for name, table in sheets:
        # Excel allows 31 letters, and a repeat gets a number.
        sheet = book.create_sheet(name if len(name) <= 29 else f"{name[:9]}…{name[-19:]}")
        _fill(sheet, table)
        sheet.page_setup.paperSize = 9 if paper == "a4" else 1
        sheet.page_setup.orientation = "landscape"
        sheet.page_setup.fitToHeight = 0
        sheet.sheet_properties.pageSetUpPr.fitToPage = True
        sheet.print_title_rows = f"{HEADER_ROW}:{HEADER_ROW}"
        sheet.sheet_view.showGridLines = False
    return _timeless(io.BytesIO(saved(book)))


def _fill(sheet: Worksheet, table: Table) -> None:
    _put(sheet, 1, 1, table.title)
    sheet["A1"].font = _TITLE
    columns = list(sheet_columns(table))
    widths = [_width(heading, cells) for heading, cells in columns]
    for at, (heading, cells) in enumerate(columns, 1):
        aligned = _ALIGNED[any(isinstance(cell.value, int | float) for cell in cells)]
        for row, cell in enumerate([Cell(heading), *cells], HEADER_ROW):
            _put(sheet, row, at, cell.value)
            placed = sheet.cell(row, at)
            placed.alignment, placed.border, placed.number_format = aligned, _RULE, cell.format
        top = sheet.cell(HEADER_ROW, at)
        top.font, top.fill = _HEADING, _SHADE
        sheet.column_dimensions[get_column_letter(at)].width = widths[at - 1]
    # Not every spreadsheet makes a row as tall as its wrapped text.
    texts = ([heading, *(cell.shown for cell in cells)] for heading, cells in columns)
    for row, across in enumerate(zip(*texts, strict=True), HEADER_ROW):
        sheet.row_dimensions[row].height = max(map(_height, across, widths))
    last = HEADER_ROW + len(table.rows)
    sheet.freeze_panes = f"B{HEADER_ROW + 1}"
    sheet.auto_filter.ref = f"A{HEADER_ROW}:{get_column_letter(max(len(columns), 1))}{last}"
    for row, note in enumerate(table.notes, last + 2):
        _put(sheet, row, 1, note)
        sheet.cell(row, 1).alignment = _ALIGNED[False]
        sheet.merge_cells(None, row, 1, row, max(len(columns), 1))
        sheet.row_dimensions[row].height = _height(note, max(sum(widths), 10))


def _put(sheet: Worksheet, row: int, column: int, value: str | float | None) -> None:
    if isinstance(value, str):
        # Excel would read _x0041_ as an escaped letter.
        text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", printable(value))
        cell = sheet.cell(row, column, text)
        cell.data_type = "s"
        if text.startswith(("=", "+", "-", "@")):
            cell.quotePrefix = True  # so that it stays text when it is edited
    elif value is not None:
        sheet.cell(row, column, value)


def _width(heading: str, cells: Sequence[Cell]) -> int:
    lengths = [*(len(cell.shown) for cell in cells), *map(len, heading.split()), len(heading) // 2]
    return min(max(lengths), WIDEST) + 5


def _height(text: str, width: int) -> int:
    letters = min(width - 4, width * 7 // 8) if width > WIDEST else width - 4
    lines = sum(len(textwrap.wrap(line, letters)) or 1 for line in text.split("\n"))
    return min(15 * lines + 2, 409)  # points; Excel allows no more


def _timeless(file: io.BytesIO) -> bytes:
    """openpyxl stamps the archive and the properties with the time of saving."""
    again = io.BytesIO()
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(again, "w") as new:
        for name in old.namelist():
            data = (
                _TIMES.sub(b"", old.read(name)) if name == "docProps/core.xml" else old.read(name)
            )
            new.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return again.getvalue()
