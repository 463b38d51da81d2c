"""Tells what a sheet holds when no row is a whole header."""

from balance.sheets.read.header import Header
from balance.sheets.sheet import HEADER_WITHIN, Row, Sheet, quoted
from balance.text.language import say


def holds_cards(sheet: Sheet) -> bool:
    """Whether a sheet with no whole header seems to have cards all the same."""
    cells = (cell for row in sheet.rows[:HEADER_WITHIN] for cell in row.cells)
    marked = (layout.marks_card(cell) for cell in cells for layout in sheet.reading.layouts)
    return any(marked) or bool(guess_header(sheet))


def guess_header(sheet: Sheet) -> Header | None:
    """The first row that some kind of table takes for its header, by the cells below it."""
    rows = sheet.filled(across=False)
    top = rows[: 1 if sheet.is_list else HEADER_WITHIN]
    guesses = (each.guess_header(sheet, row, rows) for row in top for each in sheet.reading.layouts)
    return next(filter(None, guesses), None)


def turned(sheet: Sheet) -> str | None:
    """Why the sheet cannot be read, if its headings run down a column."""
    rows = [row for row in sheet.rows[:HEADER_WITHIN] if len(row.texts) > 1]
    at = min((next(i for i, c in enumerate(row.cells) if c.strip()) for row in rows), default=0)
    down = Row(0, tuple(row.cell(at) for row in rows))
    for layout in () if sheet.is_list else sheet.reading.layouts:
        header = Header.of(sheet, down, layout)
        numbered = layout.is_turned(header, rows, at)
        if numbered or (header.complete and 2 * len(header.columns) >= max(len(rows), 3)):
            names = quoted(map(down.heading, header.columns.values()), 4)
            return say(
                "{place}: the table is turned, with its headings ({names})"
                " down a column; give each card a row: copy the table, and"
                " use Paste Special with Transpose",
                place=sheet.place(),
                names=names,
            )
    return None
