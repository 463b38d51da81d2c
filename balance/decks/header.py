"""Finds the header of a sheet, and with it the kind of deck and the place of each column."""

from dataclasses import dataclass

from balance.decks.columns import LAYOUTS, LOG, Layout, plain
from balance.decks.faults import Fault, listed
from balance.decks.reading import PLAIN, Reading
from balance.decks.remarks import remark
from balance.decks.sheet import HEADER_WITHIN, Row, Sheet
from balance.language import later


@dataclass(frozen=True)
class Header:
    sheet: Sheet
    row: Row
    layout: Layout
    columns: dict[str, int]

    @property
    def complete(self) -> bool:
        named = {column.partition(" ")[0] for column in self.columns}
        return any(set(needed) <= named for needed in self.layout.needs)

    @property
    def slots(self) -> list[int]:
        """The numbers of the columns "clue 1", "clue 2" and so on, if a row is a whole card."""
        numbers = sorted(int(name[5:]) for name in self.columns if name.startswith("clue "))
        return numbers if len(numbers) > ("clue" in self.columns) else []

    @property
    def unknown(self) -> list[str]:
        """The headings that stand for no column."""
        headings = (" ".join(cell.split()) for cell in self.row.cells)
        return [heading for heading in headings if heading and not self.layout.column(heading)]


def count_headings(row: Row, reading: Reading = PLAIN) -> int:
    return max(len(_columns(row, layout)) for layout in LAYOUTS)


def find_header(sheet: Sheet) -> Header | None:
    """The row that names most columns; the first, if several do."""
    headers = [
        Header(sheet, row, layout, _columns(row, layout))
        for row in sheet.filled(across=False)[: 1 if sheet.is_list else HEADER_WITHIN]
        for layout in LAYOUTS
    ]
    named = [header for header in headers if len(header.columns) > 1]
    return max(named, key=_fit, default=None)


def _fit(header: Header) -> tuple[bool, int]:
    """A log may carry any of a deck's columns, but no deck has a log's."""
    log = header.layout is LOG and {"guessers", "solved"} <= header.columns.keys()
    return log, len(header.columns) + header.complete


def _columns(row: Row, layout: Layout) -> dict[str, int]:
    return {column: min(found)[1] for column, found in _claims(row, layout).items()}


def _claims(row: Row, layout: Layout) -> dict[str, list[tuple[int, int]]]:
    """Each column's headings as (rank, index): its own name, then a variant, then a synonym."""
    claims: dict[str, list[tuple[int, int]]] = {}
    for index, heading in enumerate(row.cells):
        if column := layout.column(heading):
            rank = (heading.strip().casefold() != column) + (plain(heading) != column)
            claims.setdefault(column, []).append((rank, index))
    return claims


def check_header(header: Header) -> tuple[list[Fault], list[Fault]]:
    """The errors and the warnings. A heading that is passed over must not change odds unseen."""
    layout, row = header.layout, header.row
    errors, warnings, missed = list(header.sheet.faults), [], set()
    for column, found in _claims(row, layout).items():
        if len(found) > 1 and column not in layout.labels:
            (best, used), (second, other) = sorted(found)[:2]
            both = remark(
                later('"{used}" and "{other}" both mean {column}'),
                used=row.cells[used].strip(),
                other=row.cells[other].strip(),
                column=column,
            )
            if best == second:
                errors.append(Fault(f"{both}; rename or delete one", row.number))
            else:
                first = remark(later("{both}; the first of these is used"), both=both)
                warnings.append(Fault(first, row.number))
    for heading in header.unknown:
        slip = layout.near_miss(heading)
        meant = slip or layout.mentioned(heading)
        if meant is None or meant in header.columns or f"{meant} 1" in header.columns:
            continue
        missed.add(meant)
        message = remark(
            later('unknown column "{heading}"; did you mean "{meant}"?'),
            heading=heading,
            meant=meant,
        )
        if slip and meant not in layout.labels:
            fix = f"If not, rename it or add a {meant} column"
            errors.append(Fault(f"{message} {fix}", row.number))
        else:
            unread = remark(later("{question} It is not read"), question=message)
            warnings.append(Fault(unread, row.number))
    absent = [column for column in layout.needs[0] if column not in header.columns]
    if not header.complete and not (errors and missed.issuperset(absent)):
        lack = f"no {listed(absent)} column; a {layout.noun} has a header like {layout.example}"
        errors.append(Fault(lack, row.number))
    return errors, warnings
