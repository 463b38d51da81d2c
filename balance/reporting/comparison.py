"""A rule change beside the base game, for either game."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from balance.language import say
from balance.reporting import estimates as e
from balance.reporting import table as t
from balance.reporting.estimates import record
from balance.reporting.game_verdicts import surely
from balance.reporting.numbers import listed
from balance.reporting.page import Block, Finding, Findings
from balance.reporting.table import Column, Table, tabulate
from balance.sampling import Estimate

Write = Callable[[Estimate], str]
SHARE, MEAN = (e.share, e.points), (e.mean, e.change)
POINTS = (lambda found: e.between(found, 100), e.points)
_UNITS: dict[tuple[Write, Write], str] = {SHARE: " percentage points", MEAN: "", POINTS: " points"}


@dataclass(frozen=True)
class Row:
    key: str
    label: str
    base: Estimate | None
    variant: Estimate | None
    change: Estimate | None
    writers: tuple[Write, Write]  # of the figure, and of its change

    def text(self, found: Estimate | None, change: bool = False) -> str | None:
        return self.writers[change](found) if found else None


@dataclass(frozen=True)
class Compared:
    findings: tuple[Finding, ...]
    table: Table
    document: dict[str, object]


def win_rows(*runs: Sequence[Estimate]) -> Iterator[Row]:
    """From each seat's wins in the base game and the variant, and their changes."""
    for seat, (old, new, change) in enumerate(zip(*runs, strict=True)):
        yield Row(f"win_{seat}", say("Seat {seat}'s win rate", seat=seat), old, new, change, SHARE)


def change_table(
    name: str,
    title: str,
    label: str,
    rows: Sequence[Row],
    note: str,
    headings: tuple[str, str] = ("Base", "Changed"),
) -> Table:
    columns: list[Column[Row]] = [
        Column("setting", None, t.TEXT, lambda r: label),
        Column("figure", None, t.TEXT, lambda r: r.key),
        Column(None, say("Figure"), t.TEXT, lambda r: r.label),
        Column(None, headings[0], t.FIGURES, lambda r: r.text(r.base)),
        Column(None, headings[1], t.FIGURES, lambda r: r.text(r.variant)),
        Column(None, say("Change"), t.FIGURES, lambda r: r.text(r.change, change=True)),
        Column("base", None, e.MEAN, lambda r: record(r.base)),
        Column("variant", None, e.MEAN, lambda r: record(r.variant)),
        Column("change", None, e.MEAN, lambda r: record(r.change)),
    ]
    return tabulate(name, title, columns, rows, [note])


def change_records(table: Table) -> list[dict[str, object]]:
    return table.only(lambda column: column.key != "setting").records()


def side_by_side(
    comparisons: Sequence[Compared], findings: Sequence[Finding]
) -> tuple[Table, tuple[Block, ...]]:
    """All comparisons as one table for a spreadsheet, and as blocks for people."""
    rows = tuple(row for each in comparisons for row in each.table.rows)
    blocks: tuple[Block, ...] = (Findings(tuple(findings)), *(each.table for each in comparisons))
    return replace(comparisons[0].table, rows=rows), blocks


def difference(label: str, rows: Sequence[Row]) -> Finding:
    changes = [(row, row.change) for row in rows if row.change]
    moved = [
        f"{row.label.lower()} {row.text(change, change=True)}{_UNITS[row.writers]}"
        for row, change in changes
        if surely(change)
    ]
    if moved:
        return Finding("note", f"{label} makes a clear difference: {listed(moved, most=8)}.")
    if not any(change.value for _, change in changes):
        return Finding("note", f"{label} changed none of these figures.")
    return Finding("note", f"{label} changes nothing by clearly more than luck would.")
