"""Reads the sheets of an XLSX or ODS workbook."""

import datetime
import io
import zipfile
import zlib
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from balance.decks.sheet import DateText, Row, Sheet
from balance.decks.workbook_xml import Unseen, unseen_in_ods, unseen_in_xlsx
from balance.errors import BalanceError


def read_workbook(path: Path, data: bytes, name: str | None) -> list[Sheet]:
    """The sheet called `name`, or else all that are not hidden."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        format: Literal["xlsx", "ods"] = "ods" if "content.xml" in archive.namelist() else "xlsx"
        look_up = unseen_in_ods if format == "ods" else unseen_in_xlsx
        sheets = []
        for title in _titles(path, book, name):
            unseen = look_up(archive, title)
            values = book.get_sheet_by_name(title).to_python(skip_empty_area=False)
            rows = _rows([[_text(value) for value in row] for row in values], unseen)
            sheets.append(Sheet(path, format, rows, name=title, merges=tuple(unseen.merges)))
    except (CalamineError, zipfile.BadZipFile, zlib.error, KeyError, ParseError) as error:
        raise BalanceError(
            f"{path}: not a readable workbook ({error}); save it again as XLSX, ODS or CSV"
        ) from error
    return sheets


def _titles(path: Path, book: CalamineWorkbook, name: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if name is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    for sheet in sheets:
        if sheet.name.strip().casefold() == name.strip().casefold():
            return [sheet.name]
    titles = ", ".join(f'"{sheet.name}"' for sheet in sheets)
    raise BalanceError(f'{path}: no sheet is called "{name}"; give --sheet one of {titles}')


def _rows(grid: list[list[str]], unseen: Unseen) -> tuple[Row, ...]:
    for (number, column), text in unseen.failed.items():
        grid.extend([] for _ in range(number - len(grid)))
        cells = grid[number - 1]
        cells.extend([""] * (column + 1 - len(cells)))
        cells[column] = text
    return tuple(Row(number, tuple(cells)) for number, cells in enumerate(grid, 1))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits a spreadsheet shows: 3, not 3.0000000000000004
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateText(value)
    return str(value)
