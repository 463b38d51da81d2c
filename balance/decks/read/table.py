"""The rows below a header, read cell by cell with every fault noted."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from balance.decks.columns import ODDS, TASKS, Layout
from balance.decks.deck import Skipped
from balance.decks.read.advice import advice
from balance.decks.read.encodings import code_page_name
from balance.decks.read.guess import unread_clues, with_counts
from balance.decks.read.header import Header, check_header, is_commented
from balance.decks.read.rows import split_sheet
from balance.decks.read.unread import unread_faults
from balance.decks.read.values import as_typed, is_goal, spreadsheet_damage, tidy, turned_into_date
from balance.decks.sheet import (
    DateText,
    DeckError,
    Fault,
    Row,
    describe,
    in_words,
    unformatted,
)
from balance.errors import BalanceError
from balance.text.language import N_, remark, say

T = TypeVar("T")
D = TypeVar("D")
_SEPARATORS = {",": N_("comma"), ";": N_("semicolon"), "\t": N_("tab")}


def _advised(header: Header, errors: list[Fault], wanted: Layout | None) -> list[Fault]:
    """The errors of a header that lacks a column, with the flags that would mend it."""
    help = advice(header.sheet, header, wanted)
    if not help or any("--column" in error.message for error in errors):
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
        self.tables, self.skipped = parts.tables, parts.skipped
        if header.layout is TASKS:
            self.tables = [(with_counts(each, rows), rows) for each, rows in self.tables]
        self.header = self.tables[0][0]
        self._starts = [each.row.number for each, _ in self.tables]
        self.errors, self.warnings = list(sheet.faults), list[Fault]()
        for each, rows in self.tables:
            tasks = each.layout is TASKS
            cards = [row for row in rows if tasks and not self.blank(row, "goal")]
            unread = unread_faults(each, cards) if cards else {}
            errors, warnings = check_header(each, unread)
            self.errors += (
                [*errors, *unread.values()]
                if each.complete
                else _advised(each, errors, each.layout)
            )
            self.warnings += warnings
        if not all(each.complete for each, _ in self.tables):
            raise DeckError(sheet, self.errors)
        self._name_code_page()
        self._warn_headings(header.unread_sheets)
        marked = [row for _, rows in self.tables for row in rows if is_commented(row)]
        message = remark('read in spite of the "#", as it looks like no remark')
        self.warn_rows([] if sheet.is_list else marked, None, message)

    def deck_fields(self, count: int) -> dict[str, Any]:
        """What either kind of deck keeps of its sheet, unless there are errors to raise."""
        return {
            "sheet": self.header.sheet,
            "header_row": self.header.row.number,
            "columns": self.header.columns,
            "lower_tables": {header.row.number: header.columns for header, _ in self.tables[1:]},
            "skipped": self.left_out(),
            "warnings": self.finish(count),
            "faults": tuple(self.errors),
        }

    def faulty(self) -> list[Row]:
        numbers = {fault.row for fault in self.errors}
        return [row for _, rows in self.tables for row in rows if row.number in numbers]

    def header_of(self, row: Row) -> Header:
        if len(self._starts) == 1:
            return self.header
        return self.tables[bisect_right(self._starts, row.number) - 1][0]

    def has(self, row: Row, column: str) -> bool:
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
        self.skipped.append(Skipped(row.number, remark(lack, name=name), id))

    def left_out(self) -> tuple[Skipped, ...]:
        return tuple(sorted(self.skipped, key=lambda each: each.row))

    def blank(self, row: Row, column: str) -> bool:
        return not self.typed(row, column)

    def typed(self, row: Row, column: str) -> str:
        return as_typed(self.cell(row, column))

    def text(self, row: Row, column: str) -> str:
        """As `typed`, with a warning if the spreadsheet made a date of it."""
        cell = self.cell(row, column)
        if isinstance(cell, DateText):
            self.warn(row, column, turned_into_date(cell))
        return as_typed(cell)

    def value(self, row: Row, column: str, parse: Callable[[str], T], default: D) -> T | D:
        """The parsed cell, or `default` if it is blank or wrong; a wrong one is noted."""
        cell = self.cell(row, column)
        if isinstance(cell, DateText):
            self.error(row, column, turned_into_date(cell))
        elif not self.blank(row, column):
            text = tidy(unformatted(cell))
            try:
                return parse(text)
            except BalanceError as error:
                self.error(row, column, spreadsheet_damage(text) or str(error))
        return default

    def states(self, row: Row, column: str) -> bool:
        """Whether the card has the column, rather than its default."""
        return self.has(row, column) and (row.number, column) not in self.header.sheet.defaulted

    def require(self, row: Row, column: str, fix: str) -> None:
        """A column may be left out, but in one that is there a blank is likelier a slip."""
        if self.has(row, column) and self.blank(row, column):
            self.lacks(row, column, fix)

    def lacks(self, row: Row, column: str, fix: str) -> None:
        """`fix` is an English constant."""
        self.error(
            row,
            column,
            say("it is missing or empty; {fix}", fix=say(fix))
            if self.header.sheet.is_list
            else say("the cell is blank; {fix}", fix=say(fix)),
        )

    def error(self, row: Row, column: str | None, message: str) -> None:
        self.errors.append(Fault(message, row.number, column))

    def warn(self, row: Row, column: str | None, message: str) -> None:
        self.warnings.append(Fault(message, row.number, column))

    def warn_rows(self, rows: list[Row], column: str | None, message: str) -> None:
        """One warning for a fault that may run down a whole column."""
        if len(rows) == 1:
            self.warn(rows[0], column, message)
        elif rows:
            in_list = self.header.sheet.is_list
            numbers = in_words([row.number - in_list for row in rows])
            form = N_("{fault} (cards {numbers})") if in_list else N_("{fault} (rows {numbers})")
            self.warnings.append(Fault(remark(form, fault=message, numbers=numbers), column=column))

    def finish(self, count: int, empty: str = N_("the deck has no cards")) -> tuple[str, ...]:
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
        at = self.header_of(row).columns.get(column)
        return "" if at is None else row.cell(at)

    def _warn_headings(self, unread_sheets: tuple[str, ...]) -> None:
        for name in unread_sheets:
            self.warnings.append(
                Fault(
                    remark(
                        'the sheet "{name}" seems to hold cards, and is not read; '
                        "see why with {flag}",
                        name=name,
                        flag=f'--sheet "{name}"',
                    )
                )
            )
        for header, rows in self.tables:
            if header.rerolls:
                heading = header.row.heading(header.columns["rolls"])
                self.warn(
                    header.row,
                    None,
                    remark(
                        '"{heading}" counts re-rolls, so each card has one roll more than that',
                        heading=heading,
                    ),
                )
            for more, heading in enumerate(unread_clues(header, rows), 1):
                number = header.slots[-1] + more
                self.warn(
                    header.row,
                    None,
                    remark(
                        '"{heading}" is not read; if it holds clues, head it "clue {number}"',
                        heading=heading,
                        number=number,
                    ),
                )

    def _name_code_page(self) -> None:
        sheet = self.header.sheet
        if not sheet.reading.encoding and (page := code_page_name(sheet.encoding)):
            message = remark(
                "read as {page}; if letters look wrong, save the file as UTF-8, "
                "or name its code page with --encoding",
                page=page,
            )
            self.warnings.append(Fault(message))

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
        return last == "goal" and is_goal(self.typed(row, "goal"))

    def _split_cell(self, row: Row) -> str | None:
        """The cell that was split, if an open bracket or a decimal comma gives it away."""
        separator, columns = self.header.sheet.separator or "", self.header_of(row).columns
        for start in (columns[name] for name in ("dice", "goal") if name in columns):
            for end in range(start + 1, len(row.cells) + 1):
                text = separator.join(row.cells[start:end])
                if sum(map(text.count, "({")) == sum(map(text.count, ")}")):
                    if end > start + 1:
                        return text
                    break
        for at in (columns[name] for name in (*ODDS, "strength", "familiarity") if name in columns):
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
