"""A row as text that a spreadsheet pastes into cells, without harm to those that do not change."""

import io
import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple
from zipfile import ZipFile

from balance.errors import BalanceError
from balance.sheets.read.workbook import TABLE, sheet_parts, stream, times
from balance.sheets.sheet import Row, Sheet
from balance.sheets.write.delimited import cell_text
from balance.text.language import say

_WHOLE = re.compile(r"-?(0|[1-9]\d{0,14})")
# What some spreadsheet, in some language, reads as a number, a truth value or a mark for text.
_CONVERTED = re.compile(r"[\W\d]*\d[\W\d]*|true|false|wahr|falsch|'.*|\d+-\d+-\d+T.*", re.I | re.S)


class Piece(NamedTuple):
    """Neighbouring cells, to be pasted at the first."""

    first: str
    last: str
    text: str
    whole: bool = False  # the whole row
    inside: bool = False  # to be pasted while the cell is being edited


def pieces(
    row: Row, width: int, changes: Mapping[int, str], spared: Collection[int]
) -> list[Piece]:
    """The whole row, if its other cells would come back the same. Otherwise only the changes."""

    def piece(first: int, last: int, whole: bool = False) -> Piece:
        cells = [changes.get(at, row.cell(at)) for at in range(first, last + 1)]
        if row.cell(last) and not cells[-1]:
            cells[-1] = " "  # Calc leaves a cell alone if the text ends before it
        if first == last and cells[0].startswith('"'):
            cells[0] = f" {cells[0]}"  # Calc takes the quotes off only among several cells
        return Piece(row.address(first), row.address(last), as_pasted(cells), whole)

    # Pasted as cells, several lines open Calc's import dialog, which may split at commas too.
    lines = {at: cell for at, cell in changes.items() if "\n" in cell}

    def may_paste(at: int) -> bool:
        return at not in lines if at in changes else at not in spared and _survives(row.cell(at))

    columns = range(max([width, *(at + 1 for at in changes)]))
    if all(map(may_paste, columns)):
        return [piece(0, columns[-1], whole=True)]
    runs = ([at for at in run if at in changes] for may, run in groupby(columns, may_paste) if may)
    return [piece(run[0], run[-1]) for run in runs if run] + [
        Piece(row.address(at), row.address(at), _safe(cell), inside=True)
        for at, cell in sorted(lines.items())
    ]


def _survives(cell: str) -> bool:
    """Dates and formatted numbers are subclasses of str."""
    plain = type(cell) is str and cell == cell.strip() and not cell.startswith("=")
    return plain and as_pasted([cell]) == cell


def as_pasted(cells: Iterable[str]) -> str:
    """Whole numbers stay numbers, and no text becomes a formula, a number or a date."""
    return "\t".join(_quoted(cell if _WHOLE.fullmatch(cell) else _safe(cell)) for cell in cells)


def _safe(cell: str) -> str:
    if _CONVERTED.fullmatch(cell) and not re.search('["\r\n]', cell):
        return f'="{cell}"'
    return cell_text(cell, comma=False)


def _quoted(cell: str) -> str:
    if cell.startswith('"') or re.search("[\t\r\n]", cell):
        return '"{}"'.format(cell.replace('"', '""'))
    return cell


def merged_columns(sheet: Sheet, row: int) -> set[int]:
    """Where this row has merged cells."""
    return {at for merge in sheet.merges if row in merge.rows for at in merge.columns}


def formula_columns(sheet: Sheet, row: int) -> set[int]:
    """Where this row has formulas, of which a workbook's `sheet` holds only the values."""
    if sheet.format not in ("xlsx", "ods"):
        cells = sheet.rows[row - 1].cells if row <= len(sheet.rows) else ()
        return {at for at, cell in enumerate(cells) if re.match(r'=(?!"[^"]*"$)', cell)}
    return {at for number, at in _formulas(sheet) if number == row}


@lru_cache(maxsize=2)
def _formulas(sheet: Sheet) -> set[tuple[int, int]]:
    data = sheet.path.read_bytes() if sheet.path.is_file() else b""
    if sha256(data).hexdigest() != sheet.sha256:
        raise BalanceError(say("{path} has just changed. Save it again.", path=sheet.path))
    archive = ZipFile(io.BytesIO(data))
    return (_ods_formulas if sheet.format == "ods" else _xlsx_formulas)(archive, sheet)


def _xlsx_formulas(archive: ZipFile, sheet: Sheet) -> set[tuple[int, int]]:
    from openpyxl.utils.cell import coordinate_to_tuple

    found, number = set(), 0
    for row in stream(archive, sheet_parts(archive)[sheet.name or ""], "{*}row"):
        number, at = int(row.get("r", number + 1)), -1
        for cell in row:
            at = coordinate_to_tuple(address)[1] - 1 if (address := cell.get("r")) else at + 1
            if (formula := cell.find("{*}f")) is not None:
                found.add((number, at))
                if formula.get("t") == "array":
                    bottom, right = coordinate_to_tuple(formula.get("ref", "A1").rpartition(":")[2])
                    found |= _block(sheet, number, at, bottom - number + 1, right - at)
    return found


def _ods_formulas(archive: ZipFile, sheet: Sheet) -> set[tuple[int, int]]:
    found, number = set(), 1
    for row in stream(archive, "content.xml", f"{TABLE}table-row"):
        if next(row.iterancestors(f"{TABLE}table")).get(f"{TABLE}name") != sheet.name:
            continue
        at, rows = 0, times(row, "rows-repeated")
        for cell in row.iterchildren("{*}*"):
            columns = times(cell, "columns-repeated")
            if cell.get(f"{TABLE}formula"):
                high = max(rows, times(cell, "matrix-rows-spanned"))
                wide = max(columns, times(cell, "matrix-columns-spanned"))
                found |= _block(sheet, number, at, high, wide)
            at += columns
        number += rows
    return found


def _block(sheet: Sheet, top: int, left: int, high: int, wide: int) -> set[tuple[int, int]]:
    rows = range(top, min(top + high, len(sheet.rows) + 2))
    return {(n, at) for n in rows for at in range(left, min(left + wide, len(sheet.rows[0].cells)))}
