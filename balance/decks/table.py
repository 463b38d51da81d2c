"""The rows below a header, read cell by cell with every fault noted."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from balance.decks.faults import DeckError, Fault, describe, listed
from balance.decks.header import Header, check_header
from balance.decks.remarks import remark
from balance.decks.sheet import DateText, Row, unformatted
from balance.decks.values import as_typed, spreadsheet_damage, tidy, turned_into_date
from balance.errors import BalanceError
from balance.language import later

T = TypeVar("T")
D = TypeVar("D")


class Table:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.errors, self.warnings = check_header(header)
        if not header.complete:
            raise DeckError(header.sheet, self.errors)

    def has(self, column: str) -> bool:
        return column in self.header.columns

    def rows(self) -> Iterator[Row]:
        """The rows that hold data: no blank rows, remarks, banners or repeats of the header."""
        sheet, top, columns = self.header.sheet, self.header.row, self.header.columns
        for raw, row in list(zip(sheet.rows, sheet.filled(across=True), strict=True))[top.number :]:
            if sheet.is_list:
                yield row
                continue
            if sheet.banner(raw) or row.repeats(top, columns.values()):
                continue
            if self._spills(row):
                self.error(row, None, self._spill_message(row))
            elif not all(self.blank(row, column) for column in columns):
                yield row

    def blank(self, row: Row, column: str) -> bool:
        return not self.typed(row, column)

    def typed(self, row: Row, column: str) -> str:
        return as_typed(self._cell(row, column))

    def text(self, row: Row, column: str) -> str:
        """As `typed`, with a warning if the spreadsheet made a date of it."""
        cell = self._cell(row, column)
        if isinstance(cell, DateText):
            self.warn(row, column, turned_into_date(cell))
        return as_typed(cell)

    def value(self, row: Row, column: str, parse: Callable[[str], T], default: D) -> T | D:
        """The parsed cell, or `default` if it is blank or wrong; a wrong one is noted."""
        cell = self._cell(row, column)
        if isinstance(cell, DateText):
            self.error(row, column, turned_into_date(cell))
        elif not self.blank(row, column):
            text = tidy(unformatted(cell))
            try:
                return parse(text)
            except BalanceError as error:
                self.error(row, column, spreadsheet_damage(text) or str(error))
        return default

    def require(self, row: Row, column: str, fix: str) -> None:
        """A column may be left out, but in one that is there a blank is likelier a slip."""
        if self.has(column) and self.blank(row, column):
            self.error(row, column, f"the cell is blank; {fix}")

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
            numbers = listed([row.number - in_list for row in rows])
            form = (
                later("{fault} (cards {numbers})") if in_list else later("{fault} (rows {numbers})")
            )
            self.warnings.append(Fault(remark(form, fault=message, numbers=numbers), column=column))

    def finish(self, count: int, empty: str = "the deck has no cards") -> tuple[str, ...]:
        """The warnings, unless there are errors to raise."""
        if not count and not self.errors:
            self.error(self.header.row, None, f"{empty}; add them below this header")
        if self.errors:
            raise DeckError(self.header.sheet, self.errors)
        return describe(self.header.sheet, self.warnings)

    def _cell(self, row: Row, column: str) -> str:
        return row.cell(self.header.columns[column]) if self.has(column) else ""

    def _spills(self, row: Row) -> bool:
        """Whether an unquoted separator split a cell, and pushed the others to the right."""
        extra = row.cells[len(self.header.row.cells) :]
        if not extra or self.header.sheet.separator is None:
            return False
        # Blank cells past the end are mostly stray separators, but may have been pushed there.
        return any(cell.strip() for cell in extra) or self._split_cell(row) is not None

    def _split_cell(self, row: Row) -> str | None:
        """The cell that was split, if an open bracket or a decimal comma gives it away."""
        separator, columns = self.header.sheet.separator or "", self.header.columns
        for start in (columns[name] for name in ("dice", "goal") if name in columns):
            for end in range(start + 1, len(row.cells) + 1):
                text = separator.join(row.cells[start:end])
                if sum(map(text.count, "({")) == sum(map(text.count, ")}")):
                    if end > start + 1:
                        return text
                    break
        for at in (
            columns[name] for name in ("odds", "strength", "familiarity") if name in columns
        ):
            if separator == "," and row.cell(at) == "0" and row.cell(at + 1).isdigit():
                return f"0,{row.cell(at + 1)}"
        return None

    def _spill_message(self, row: Row) -> str:
        separator = self.header.sheet.separator
        mark = {",": "comma", ";": "semicolon", "\t": "tab"}.get(separator or "", separator)
        cell = self._split_cell(row)
        return (
            f"{len(row.cells)} cells, but the header has {len(self.header.row.cells)}; "
            f"a cell with a {mark} in it needs quotes" + (f': "{cell}"' if cell else " around it")
        )
