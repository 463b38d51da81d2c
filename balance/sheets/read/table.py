"""The one reader of rows: each cell becomes a value by its field, and every fault is noted."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from balance.errors import BalanceError
from balance.results.finding import Finding
from balance.sheets.cells import (
    DateText,
    as_typed,
    spreadsheet_damage,
    tidy,
    turned_into_date,
    unformatted,
)
from balance.sheets.choices import encoding_list, offer, offers_in, sheet_list
from balance.sheets.deck import Skipped
from balance.sheets.fields import Layout
from balance.sheets.read.advice import header_advice
from balance.sheets.read.encodings import CODE_PAGES, code_page_name
from balance.sheets.read.header import Header, check_header, is_commented
from balance.sheets.read.rows import split_sheet
from balance.sheets.sheet import DeckError, Row, describe, error_at, in_words, warning_at
from balance.text.language import N_, say
from balance.text.phrase import Text, phrase

_SEPARATORS = {",": N_("comma"), ";": N_("semicolon"), "\t": N_("tab")}


def _advised(header: Header, errors: list[Finding], wanted: Layout | None) -> list[Finding]:
    """The errors of a header that lacks a column, with the flags that would mend it."""
    help = header_advice(header.sheet, header, wanted)
    if not help or any("--column" in error.text or offers_in(error.text) for error in errors):
        return errors
    return [*errors[:-1], replace(errors[-1], message=f"{errors[-1].message}. {help}")]


class Rows:
    """All the tables of one kind on a sheet. `header` is the top one's.

    If it is read `in_part`, a fault in a row costs only that row's card.
    """

    def __init__(self, header: Header, in_part: bool = False, wanted: Layout | None = None) -> None:
        sheet, self.in_part = header.sheet, in_part
        if not header.complete:
            raise DeckError(
                sheet, _advised(header, [*sheet.faults, *check_header(header)[0]], wanted)
            )
        parts = split_sheet(header)
        self.layout, self.skipped = header.layout, parts.skipped
        self.tables = [(self.layout.with_more_columns(*each), each[1]) for each in parts.tables]
        self.header = self.tables[0][0]
        self._starts = [each.row.number for each, _ in self.tables]
        self.errors, self.warnings = list(sheet.faults), list[Finding]()
        for each, rows in self.tables:
            unread = self.layout.refusals(each, rows)
            errors, warnings = check_header(each, unread)
            self.errors += (
                [*errors, *(error_at(text, each.row.number) for text in unread.values())]
                if each.complete
                else _advised(each, errors, each.layout)
            )
            self.warnings += warnings
        if not all(each.complete for each, _ in self.tables):
            raise DeckError(sheet, self.errors)
        self._name_code_page()
        self._warn_unread(header.unread_sheets)
        marked = [row for _, rows in self.tables for row in rows if is_commented(row)]
        message = phrase('read in spite of the "#", as it looks like no remark')
        self.warn_rows([] if sheet.is_list else marked, None, message)

    def deck_fields(self, count: int) -> dict[str, Any]:
        """What any kind of deck keeps of its sheet, unless there are errors to raise."""
        return {
            "sheet": self.header.sheet,
            "header_row": self.header.row.number,
            "columns": self.header.columns,
            "lower_tables": {header.row.number: header.columns for header, _ in self.tables[1:]},
            "skipped": self.left_out(),
            "layout": self.layout,
            "doubts": self.finish(count),
            "faults": tuple(self.errors),
        }

    def faulty(self) -> list[Row]:
        """The rows that have an error."""
        numbers = {fault.row for fault in self.errors}
        return [row for _, rows in self.tables for row in rows if row.number in numbers]

    def header_of(self, row: Row) -> Header:
        """The header of the table that the row stands in."""
        if len(self._starts) == 1:
            return self.header
        return self.tables[bisect_right(self._starts, row.number) - 1][0]

    def has(self, row: Row, column: str) -> bool:
        """Whether the row's table has the column."""
        return column in self.header_of(row).columns

    def rows(self) -> Iterator[Row]:
        """The rows that hold data: no blank rows, remarks, totals or headers."""
        for header, rows in self.tables:
            for row in rows:
                if header.sheet.is_list:
                    yield row
                elif self._spills(row):
                    self.error(row, None, self._spill_message(row))
                elif not all(self.blank(row, column) for column in header.columns):
                    yield row

    def skip_idea(self, row: Row, id: str, name: str, lack: str) -> None:
        """Lists the row as a card that is only an idea so far. `lack` is an English constant."""
        self.skipped.append(Skipped(row.number, phrase(lack, name=name), id))

    def left_out(self) -> tuple[Skipped, ...]:
        """The skipped rows, from the top down."""
        return tuple(sorted(self.skipped, key=lambda each: each.row))

    def blank(self, row: Row, column: str) -> bool:
        """Whether the cell is blank, or its column missing."""
        return not self.typed(row, column)

    def typed(self, row: Row, column: str) -> str:
        """The cell's text."""
        return as_typed(self.cell(row, column))

    def text(self, row: Row, column: str) -> str:
        """As `typed`, with a warning if the spreadsheet made a date of it."""
        cell = self.cell(row, column)
        if isinstance(cell, DateText):
            self.warn(row, column, turned_into_date(cell))
        return as_typed(cell)

    def read(self, row: Row, column: str, parse: Callable[[str], Any] | None = None) -> Any:
        """The cell's value by its field, or by `parse` where that depends on more than the cell.

        A blank or wrong cell gives the field's default, or None. A wrong one is noted.
        """
        field = self.layout.field(column)
        if not (parse := parse or field.parse):
            return self.text(row, column)
        cell = self.cell(row, column)
        if isinstance(cell, DateText):
            self.error(row, column, turned_into_date(cell))
        elif not self.blank(row, column):
            text = tidy(unformatted(cell))
            try:
                return parse(text)
            except BalanceError as error:
                self.error(row, column, spreadsheet_damage(text) or str(error))
        return field.default_value

    def states(self, row: Row, column: str) -> bool:
        """Whether the card has the column, rather than its default."""
        return self.has(row, column) and (row.number, column) not in self.header.sheet.defaulted

    def require(self, row: Row, *columns: str) -> None:
        """Refuses blank cells. A column may be left out, but a blank in it is likelier a slip."""
        for column in columns:
            if self.has(row, column) and self.blank(row, column):
                self.lacks(row, column, self.layout.field(column).fix)

    def lacks(self, row: Row, column: str, fix: str) -> None:
        """Notes that a cell must not be blank. `fix` is an English constant."""
        self.error(
            row,
            column,
            say("it is missing or empty; {fix}", fix=say(fix))
            if self.header.sheet.is_list
            else say("the cell is blank; {fix}", fix=say(fix)),
        )

    def error(self, row: Row, column: str | None, message: Text) -> None:
        """Notes an error in a cell, or with no column in a row."""
        self.errors.append(error_at(message, row.number, column))

    def warn(self, row: Row, column: str | None, message: Text) -> None:
        """Notes a warning on a cell, or with no column on a row."""
        self.warnings.append(warning_at(message, row.number, column))

    def warn_rows(self, rows: list[Row], column: str | None, message: Text) -> None:
        """One warning for a fault that may run down a whole column."""
        if len(rows) == 1:
            self.warn(rows[0], column, message)
        elif rows:
            in_list = self.header.sheet.is_list
            numbers = in_words([row.number - in_list for row in rows])
            form = N_("{fault} (cards {numbers})") if in_list else N_("{fault} (rows {numbers})")
            self.warnings.append(
                warning_at(phrase(form, fault=message, numbers=numbers), column=column)
            )

    def finish(self, count: int, empty: str = N_("the deck has no cards")) -> tuple[Text, ...]:
        """The warnings, unless there are errors to raise."""
        if not count and not self.errors:
            message = say("{lack}; add them below this header", lack=say(empty))
            if reasons := [
                say("row {row}: {reason}", row=each.row, reason=each.reason)
                for each in self.left_out()[-3:]
            ]:
                message = say(
                    "{message} (skipped: {reasons})", message=message, reasons="; ".join(reasons)
                )
            self.error(self.header.row, None, message)
        in_rows = all(fault.row and fault.row not in self._starts for fault in self.errors)
        if self.errors and not (self.in_part and count and in_rows):
            raise DeckError(self.header.sheet, self.errors)
        return describe(self.header.sheet, self.warnings)

    def cell(self, row: Row, column: str) -> str:
        """The cell as the file holds it, or "" if its column is missing."""
        at = self.header_of(row).columns.get(column)
        return "" if at is None else row.cell(at)

    def _warn_unread(self, unread_sheets: tuple[str, ...]) -> None:
        for name in unread_sheets:
            message = phrase(
                'the sheet "{name}" seems to hold cards, and is not read; '
                'see why with --sheet "{name}"',
                name=name,
            )
            offer(str(message), sheet_list([name]))
            self.warnings.append(warning_at(message))

    def _name_code_page(self) -> None:
        sheet = self.header.sheet
        if not sheet.reading.encoding and (page := code_page_name(sheet.encoding)):
            message = phrase(
                "read as {page}; if letters look wrong, save the file as UTF-8, "
                "or name its code page with --encoding",
                page=page,
            )
            offer(str(message), encoding_list(dict.fromkeys([page, *CODE_PAGES.values()])))
            self.warnings.append(warning_at(message))

    def _spills(self, row: Row) -> bool:
        """Whether an unquoted separator split a cell, and pushed the others to the right."""
        extra = row.cells[len(self.header_of(row).row.cells) :]
        if not extra or self.header.sheet.separator is None:
            return False
        if self._has_side_cells(row, extra):
            return False
        # Blank cells past the end are mostly stray separators, but may have been pushed there.
        return any(cell.strip() for cell in extra) or self._split_cell(row) is not None

    def _has_side_cells(self, row: Row, extra: tuple[str, ...]) -> bool:
        """Whether a whole card is followed by a gap and more, as beside a table of counts."""
        if extra[0].strip() or not any(map(str.strip, extra)):
            return False
        last = max(self.header_of(row).columns.items(), key=lambda column: column[1])[0]
        return self.layout.marks_card(self.typed(row, last))

    def _split_cell(self, row: Row) -> str | None:
        """The cell that was split, if an open bracket or a decimal comma gives it away."""
        separator, columns = self.header.sheet.separator or "", self.header_of(row).columns
        for start in (at for name, at in columns.items() if self.layout.field(name).brackets):
            for end in range(start + 1, len(row.cells) + 1):
                text = separator.join(row.cells[start:end])
                if sum(map(text.count, "({")) == sum(map(text.count, ")}")):
                    if end > start + 1:
                        return text
                    break
        for at in (at for name, at in columns.items() if self.layout.field(name).decimal):
            if separator == "," and row.cell(at) == "0" and row.cell(at + 1).isdigit():
                return f"0,{row.cell(at + 1)}"
        return None

    def _spill_message(self, row: Row) -> str:
        separator = self.header.sheet.separator or ""
        mark = say(_SEPARATORS[separator]) if separator in _SEPARATORS else separator
        count, width = len(row.cells), len(self.header_of(row).row.cells)
        if cell := self._split_cell(row):
            return say(
                "{count} cells, but the header has {width}; a cell with"
                ' a {mark} in it needs quotes: "{cell}"',
                count=count,
                width=width,
                mark=mark,
                cell=cell,
            )
        return say(
            "{count} cells, but the header has {width}; a cell with"
            " a {mark} in it needs quotes around it",
            count=count,
            width=width,
            mark=mark,
        )
