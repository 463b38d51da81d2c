"""Finds the columns that `annotate` added to a sheet, and hides them from the readers."""

from collections.abc import Iterator
from dataclasses import replace

from balance.sheets.headings import is_annotation, spelling
from balance.sheets.read.header import Header
from balance.sheets.sheet import Row, Sheet

_MOST_SPILT = 2  # cells that unquoted commas push past the end of a row typed by hand


def annotation_columns(sheet: Sheet, header: Row) -> dict[int, str]:
    """By their index. One that the project maps to a field is the designer's."""
    found = {
        at: cell.strip().lower() for at, cell in enumerate(header.cells) if is_annotation(cell)
    }
    mapped = {spelling(heading) for _, heading in sheet.reading.columns} if found else ()
    return {at: name for at, name in found.items() if spelling(name) not in mapped}


def annotated_cells(sheet: Sheet) -> dict[tuple[int, int], str]:
    """The column of each annotation that is not blank, by row number and column index."""
    return {
        (row.number, at): name
        for row, header, columns in _annotated_rows(sheet)
        for at, name in columns.items()
        if row is not header and row.cell(at)
    }


def without_annotations(sheet: Sheet) -> Sheet:
    """The sheet as its designer wrote it, with every cell in its place."""
    own = {}
    for row, header, columns in _annotated_rows(sheet):
        cells = tuple("" if at in columns else cell for at, cell in enumerate(row.cells))
        if sheet.separator:  # here a row that is longer than its header has a split cell
            width = end = len(header.cells)
            while width - 1 in columns:
                width -= 1
            short = len(cells) < end and len(cells) <= width + _MOST_SPILT
            cells = cells[:width] + row.cells[width if short else end :]
        own[row.number] = Row(row.number, cells)
    rows = tuple(own.get(row.number, row) for row in sheet.rows)
    return replace(sheet, rows=rows) if own else sheet


def _annotated_rows(sheet: Sheet) -> Iterator[tuple[Row, Row, dict[int, str]]]:
    """Each row with its header and columns. A column ends where a lower table heads it anew."""
    header, columns = Row(0, ()), dict[int, str]()
    for row in sheet.rows:
        may_head = row.number == 1 or not sheet.is_list
        marked = may_head and "balance_" in "".join(row.cells).lower()
        if marked and (found := annotation_columns(sheet, row)):
            header, columns = row, found
        elif columns and may_head and _is_header(sheet, row, columns):
            columns = {at: name for at, name in columns.items() if not row.cell(at).strip()}
        if columns:
            yield row, header, columns


def _is_header(sheet: Sheet, row: Row, columns: dict[int, str]) -> bool:
    own = (cell.strip().casefold() for at, cell in enumerate(row.cells) if at not in columns)
    # Looking up every cell of a long deck as a heading would be slow.
    after_gap = len(sheet.rows[row.number - 2].texts) < 2
    if not after_gap and sheet.reading.headings.isdisjoint(own):
        return False
    return any(Header.of(sheet, row, layout).is_heading_row for layout in sheet.reading.layouts)
