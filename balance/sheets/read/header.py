"""Finds the header of a sheet, and with it the kind of deck and the place of each column."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

from balance.results.finding import Finding
from balance.sheets.cells import as_typed, is_figure
from balance.sheets.choices import flag
from balance.sheets.fields import MAPPED, PATTERN, Layout, Reading, stem
from balance.sheets.headings import spelling, unnumbered
from balance.sheets.sheet import HEADER_WITHIN, Row, Sheet, error_at, in_words, warning_at
from balance.text.language import N_, say
from balance.text.phrase import Text, phrase


@dataclass(frozen=True)
class Header:
    """A row of headings, and the place of each column that it names."""

    sheet: Sheet
    row: Row
    layout: Layout
    columns: dict[str, int]
    guesses: tuple[Text, ...] = ()  # warnings on the columns that no heading names
    doubts: tuple[str, ...] = ()  # refusals of columns that could be read in two ways
    beside: frozenset[int] = frozenset()  # the columns of a table beside this one
    unread_sheets: tuple[str, ...] = ()  # the workbook's others that seem to hold cards

    @classmethod
    def of(cls, sheet: Sheet, row: Row, layout: Layout) -> "Header":
        """The row, read as the header of this kind of table."""
        return cls(sheet, row, layout, _columns(row, layout, _reading(sheet)))

    @property
    def complete(self) -> bool:
        """Whether it has the columns that its kind of table needs."""
        return self.layout.is_met(self.columns)

    @property
    def slots(self) -> list[int]:
        """The numbers of the slots that have columns of their own, if a row is a whole card."""
        slot = self.layout.slot
        numbers = sorted(int(c.partition(" ")[2]) for c in self.columns if c.startswith(f"{slot} "))
        return numbers if len(numbers) > (slot in self.columns) else []

    def has(self, column: str) -> bool:
        """Whether the column is there, once or for each slot."""
        return column in self.columns or f"{column} 1" in self.columns

    def heading(self, column: str) -> str:
        """The column's heading as it was typed, or "" if it is missing."""
        return self.row.cell(self.columns[column]) if column in self.columns else ""

    def typed(self, row: Row, column: str) -> str:
        """The text in this column of a row, or "" if the column is missing."""
        return as_typed(row.cell(self.columns[column])) if column in self.columns else ""

    def named(self, columns: Mapping[str, int]) -> dict[str, str]:
        """The heading of each of these columns, as `--column` takes it."""
        return {column: self.row.heading(at) for column, at in columns.items()}

    def adding(self, columns: Mapping[str, int]) -> "Header":
        """This header with further columns."""
        return replace(self, columns={**self.columns, **columns})

    @property
    def deciding(self) -> list[int]:
        """The columns that can make a row a card's, which a translation cannot."""
        named = self.columns.items()
        return [at for name, at in named if not self.layout.field(name).translation]

    @property
    def free(self) -> dict[int, str]:
        """The headings that stand for no column, by their index."""
        reading, used = _reading(self.sheet), set(self.columns.values())
        return {
            at: " ".join(cell.split())
            for at, cell in enumerate(self.row.cells)
            if cell.strip()
            and at not in used
            and not reading.ignores(cell)
            and (
                not (column := reading.column(self.layout, cell))
                or self.layout.field(column).translation
            )
        }

    @property
    def unknown(self) -> list[str]:
        """The headings that stand for no column."""
        return list(self.free.values())

    @property
    def is_heading_row(self) -> bool:
        """Whether this is no card, though a card called Chance that keeps "no" names two."""
        cells = self.row.texts
        return (
            len(self.columns) >= max(2, min(3, len(cells) / 2))
            and not any(map(is_figure, self.unknown))
            and not is_commented(self.row)
        )


def is_commented(row: Row) -> bool:
    """Whether the row starts with "#", unless as in "#", "#7", "# of dice" or "#REF!"."""
    first = next(iter(row.texts), "")
    return first[:1] == "#" and not re.fullmatch(r"#\s*(\d+\w?|of \w+)?|#[A-Z/0]+[!?]|#N/A", first)


def count_headings(row: Row, reading: Reading) -> int:
    """How many columns the row names, for the kind of table that it fits best."""
    return max(len(_columns(row, layout, reading)) for layout in reading.layouts)


def find_header(sheet: Sheet) -> Header | None:
    """The row that names most columns; the first, if several do."""
    headers = [
        Header.of(sheet, row, layout)
        for row in sheet.filled(across=False)[: 1 if sheet.is_list else HEADER_WITHIN]
        for layout in sheet.reading.layouts
    ]
    named = [header for header in headers if len(header.columns) > 1]
    best = max(named, key=fit, default=None)
    if best and not (best.complete and best.is_heading_row):
        sure = [header for header in named if header.complete and header.is_heading_row]
        if best.complete or len(best.columns) < 4 or is_commented(best.row):
            return max(sure, key=fit, default=best)
    return best


def fit(header: Header) -> tuple[bool, int]:
    """How well a row serves as the header of its kind of table; the greatest is the best."""
    return header.layout.is_certain(header.columns), len(header.columns) + header.complete


def _reading(sheet: Sheet) -> Reading:
    """A list's keys were mapped when it was laid out."""
    if not sheet.is_list or not sheet.reading.columns:
        return sheet.reading
    return replace(sheet.reading, columns=tuple(p for p in sheet.reading.columns if not p[1]))


def _columns(row: Row, layout: Layout, reading: Reading) -> dict[str, int]:
    return {column: min(found)[1] for column, found in _claims(row, layout, reading).items()}


def _claims(row: Row, layout: Layout, reading: Reading) -> dict[str, list[tuple[int, int]]]:
    """Each column's headings as (rank, index). A mapped one leaves no room for others."""
    found = [
        (*claim, index)
        for index in range(len(row.cells))
        if (
            claim := reading.claim(
                layout, row.heading(index) if reading.columns else row.cells[index]
            )
        )
    ]
    mapped = {stem(column) for column, rank, _ in found if rank == MAPPED}
    if not any(stem(column) == layout.slot for column, *_ in found):
        # With nothing to translate, the translations may be the deck's own.
        found = [each for each in found if not layout.field(each[0]).translation]
    claims: dict[str, list[tuple[int, int]]] = {}
    for column, rank, index in found:
        if rank == MAPPED or stem(column) not in mapped:
            claims.setdefault(column, []).append((rank, index))
    return claims


def check_header(header: Header, told: Collection[str] = ()) -> tuple[list[Finding], list[Finding]]:
    """The errors and the warnings. A heading that is passed over must not change odds unseen.

    The headings in `told` are reported in another way.
    """
    layout, row, reading = header.layout, header.row, _reading(header.sheet)
    errors, missed = [error_at(doubt, row.number) for doubt in header.doubts], set()
    warnings = [warning_at(guess, row.number) for guess in header.guesses]
    claims = _claims(row, layout, reading)
    twice = [column for column, found in claims.items() if len(found) > 1]
    for column, found in claims.items():
        if len(found) > 1 and not layout.field(column).label:
            (best, used), (second, other) = sorted(found)[:2]
            both = phrase(
                '"{used}" and "{other}" both mean {column}',
                used=row.cells[used].strip(),
                other=row.cells[other].strip(),
                column=column,
            )
            if best == second != PATTERN:
                if layout.is_met(twice) and len(twice) > 1:
                    beside = say(
                        "two tables stand side by side, each with {columns}; move the "
                        "second below the first, or to a sheet of its own",
                        columns=in_words(twice),
                    )
                    return [error_at(beside, row.number)], []
                errors.append(error_at(say("{both}; rename or delete one", both=both), row.number))
            elif warning := layout.second_heading(column, row.cells[other], twice, both):
                warnings.append(warning_at(warning, row.number))
    for heading in header.unknown:
        slip = layout.near_miss(heading)
        meant = slip or layout.mentioned(heading)
        if meant is None or header.has(meant) or reading.dismisses(meant) or heading in told:
            continue
        missed.add(meant)
        message = phrase(
            N_('unknown field "{heading}"; did you mean "{meant}"?')
            if header.sheet.is_list
            else N_('unknown column "{heading}"; did you mean "{meant}"?'),
            heading=heading,
            meant=meant,
        )
        if slip and not layout.field(meant).label:
            fix = say(
                "If so, rename it or add {yes}; if not, add {no}",
                yes=flag(meant, heading),
                no=flag(meant, ""),
            )
            errors.append(error_at(f"{message} {fix}", row.number))
        else:
            unread = phrase("{question} It is not read", question=message)
            warnings.append(warning_at(unread, row.number))
    for field, heading in header.sheet.reading.mapped(layout).items():
        # Another of the project's files may be the one that is meant.
        if heading and not header.has(field):
            message = phrase(
                'no column is headed "{heading}", which is to hold {field}',
                heading=heading,
                field=field,
            )
            if near := _near(heading, header.unknown):
                errors.append(
                    error_at(
                        say(
                            "{message}; did you mean {flag}?",
                            message=message,
                            flag=flag(field, near),
                        ),
                        row.number,
                    )
                )
            elif header.complete:
                warnings.append(warning_at(message, row.number))
            else:
                errors.append(error_at(message, row.number))
    absent = layout.absent(header.columns)
    if not header.complete and not (errors and missed.issuperset(absent)):
        lack = (
            say(
                "no {absent} field; a {noun} has fields like {example}",
                absent=in_words(absent),
                noun=layout.noun,
                example=layout.example,
            )
            if header.sheet.is_list
            else say(
                "no {absent} column; a {noun} has a header like {example}",
                absent=in_words(absent),
                noun=layout.noun,
                example=layout.example,
            )
        )
        errors.append(error_at(lack, row.number))
    return errors, warnings


def _near(heading: str, headings: list[str]) -> str | None:
    stems = {(unnumbered(spelling(each)) or (spelling(each),))[0]: each for each in headings}
    near = get_close_matches(spelling(heading), stems, 1, 0.8)
    return None if not near else stems[near[0]] if near[0] == spelling(stems[near[0]]) else near[0]
