"""Reads the sheets of an XLSX or ODS workbook."""

import datetime
import io
import zlib
from collections.abc import Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml.etree import XMLSyntaxError
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from balance.decks.limits import MAX_CELLS, MAX_UNPACKED, at_most, check_bytes
from balance.decks.sheet import DateText, Row, Sheet
from balance.decks.survey import Survey, stream
from balance.decks.survey_ods import survey_ods
from balance.decks.survey_xlsx import XlsxSurveyor, main_part
from balance.errors import BalanceError

_DAMAGE = (
    *(CalamineError, BadZipFile, zlib.error, XMLSyntaxError, EOFError, OSError),
    *(LookupError, ValueError, OverflowError, RuntimeError),
)


def read_workbook(path: Path, data: bytes, name: str | None) -> list[Sheet]:
    """The sheet called `name`, or else all that are not hidden."""
    try:
        return _sheets(path, data, name)
    except BalanceError:
        raise
    except BaseException as error:
        # A panic in calamine is no Exception, and its class cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise BalanceError(
            f"{path}: not a readable workbook ({error}); save it again as XLSX, ODS or CSV"
        ) from error


def _sheets(path: Path, data: bytes, name: str | None) -> list[Sheet]:
    archive = _archive(path, data)
    ods = not {"content.xml", "encrypted-package"}.isdisjoint(archive.namelist())
    if ods and _is_locked(archive):
        raise BalanceError(f"{path}: an ODS workbook with a password; save a copy without one")
    if not ods and main_part(archive).lower().endswith(".bin"):
        raise BalanceError(f"{path}: a binary XLSB workbook; save it as XLSX, ODS or CSV")
    surveys, xlsx = survey_ods(archive, path) if ods else {}, XlsxSurveyor(archive)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets, cells = [], 0
    for title in _titles(path, book, name):
        survey = surveys[title] if ods else xlsx.survey(title, f"{path}, sheet {title}")
        cells += survey.height * survey.width
        at_most(path, cells, MAX_CELLS, "cells (rows times columns)", "pick a sheet with --sheet")
        rows = _rows(book.get_sheet_by_name(title).to_python(skip_empty_area=False), survey)
        merges = survey.merges_in_use()
        sheets.append(Sheet(path, "ods" if ods else "xlsx", rows, name=title, merges=merges))
    return sheets


def _archive(path: Path, data: bytes) -> ZipFile:
    archive = ZipFile(io.BytesIO(data))
    parts = archive.infolist()
    check_bytes(path, sum(part.file_size for part in parts), MAX_UNPACKED, "a workbook, unpacked")
    if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
        raise BadZipFile("it is packed in an unusual way")
    if damaged := archive.testzip():  # which also shows that the stated sizes are true
        raise BadZipFile(f"{damaged} is damaged")
    return archive


def _is_locked(archive: ZipFile) -> bool:
    """Older ODS files encrypt each part, and newer ones the whole package; both list that."""
    names, manifest = archive.namelist(), "META-INF/manifest.xml"
    return "encrypted-package" in names or (
        manifest in names and any(True for _ in stream(archive, manifest, "{*}encryption-data"))
    )


def _titles(path: Path, book: CalamineWorkbook, name: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if name is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    for sheet in sheets:
        if sheet.name.strip().casefold() == name.strip().casefold():
            return [sheet.name]
    titles = ", ".join(f'"{sheet.name}"' for sheet in sheets)
    raise BalanceError(f'{path}: no sheet is called "{name}"; give --sheet one of {titles}')


def _rows(values: Sequence[Sequence[object]], survey: Survey) -> tuple[Row, ...]:
    grid = [[_text(value) for value in row] for row in values]
    grid.extend([] for _ in range(survey.height - len(grid)))
    for cells in grid:
        cells.extend([""] * (survey.width - len(cells)))
    for (number, column), text in survey.texts.items():
        grid[number - 1][column] = text
    return tuple(Row(number, tuple(cells)) for number, cells in enumerate(grid, 1))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits a spreadsheet shows: 3, not 3.0000000000000004
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateText(value)
    return str(value)
