"""What the views of whole games share, whichever the game."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import NormalDist

from balance import defaults
from balance.statistics import Z95, Estimate, rate_per_test
from balance.text.language import say
from balance.text.numbers import counted, listed, whole
from balance.views import table as e
from balance.views import table as t
from balance.views.page import Block, Finding, Findings, Level
from balance.views.table import Column, Table, record, tabulate

SLIGHT = 0.02  # a change in the chance of winning that nobody at the table would notice
OFTEN_UNFINISHED = 0.01
MOST_TESTS = 100  # that one run makes, counted generously
STRICT = NormalDist().inv_cdf(1 - rate_per_test(MOST_TESTS) / 2) / Z95


def surely(found: Estimate, mark: float = 0) -> bool:
    """Whether it differs from `mark` by more than luck would give once in a million runs."""
    margin = found.high - found.value if mark > found.value else found.value - found.low
    return abs(found.value - mark) > STRICT * margin


def seat_level(wins: Sequence[Estimate], unfinished: Estimate) -> Level:
    """A warning if a seat is surely off an equal share, fine if all are near it, else a note."""
    even = (1 - unfinished.value) / len(wins)
    marks = [(win, even + math.copysign(SLIGHT, win.value - even)) for win in wins]
    if any(abs(win.value - even) > SLIGHT and surely(win, mark) for win, mark in marks):
        return "warning"
    near = all(even - SLIGHT < win.low and win.high < even + SLIGHT for win in wins)
    return "fine" if near else "note"


def stopped(share: Estimate, games: int, limit: int, rules: str, fix: str) -> Iterator[Finding]:
    if count := round(share.value * games):
        yield Finding(
            "warning" if share.value >= OFTEN_UNFINISHED else "note",
            say(
                "{count} of {games}{rules} did not finish within {rounds}: {share}.",
                count=whole(count),
                games=counted(games, "game", "games"),
                rules=rules,
                rounds=counted(limit, "round", "rounds"),
                share=e.share(share),
            ),
            (
                say(
                    "Nobody wins those, so wins add up to less than 100% and lengths are cut short."
                )
                + " "
                + fix
            ),
            weight=1,
        )


PILOT_GAMES = 200


@dataclass(frozen=True)
class GameSection:
    blocks: tuple[Block, ...] = ()
    findings: tuple[Finding, ...] = ()  # those that belong at the top of the page too
    assumptions: tuple[str, ...] = ()
    documents: Mapping[str, Mapping[str, object]] = field(default_factory=dict)


def for_the_top(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    return tuple(found for found in findings if found.level != "note" or found.weight)


def affordable(budget: int, cost_a_game: float) -> int:
    """Fewer games where they are long, as with a pay table, to keep the report quick."""
    return max(PILOT_GAMES, min(defaults.GAMES, int(round(budget / cost_a_game, -2))))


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
