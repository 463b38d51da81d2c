"""A rule change beside the base game."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from balance.reporting import estimates as e
from balance.reporting import table as t
from balance.reporting.estimates import record
from balance.reporting.game_findings import surely, unfinished
from balance.reporting.game_study import ACTION_NAMES, GameStudy
from balance.reporting.numbers import listed
from balance.reporting.page import Finding
from balance.reporting.table import Column, Table, tabulate
from balance.sampling import Estimate
from balance.zocken.game.setup import Setup
from balance.zocken.study.results import Comparison

Write = Callable[[Estimate], str]
SHARE, MEAN = (e.share, e.points), (e.mean, e.change)
POINTS = (lambda found: e.between(found, 100), e.points)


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


def compared(study: GameStudy, label: str, variant: Setup) -> Compared:
    both = study.compare(variant)
    rows = list(_rows(both))
    columns: list[Column[Row]] = [
        Column("setting", None, t.TEXT, lambda r: label),
        Column("figure", None, t.TEXT, lambda r: r.key),
        Column("base", None, e.MEAN, lambda r: record(r.base)),
        Column("variant", None, e.MEAN, lambda r: record(r.variant)),
        Column("change", None, e.MEAN, lambda r: record(r.change)),
        Column(None, "Figure", t.TEXT, lambda r: r.label),
        Column(None, "Base", t.FIGURES, lambda r: r.text(r.base)),
        Column(None, "Changed", t.FIGURES, lambda r: r.text(r.variant)),
        Column(None, "Change", t.FIGURES, lambda r: r.text(r.change, change=True)),
    ]
    note = (
        "Both play the same deals and dice, so a change is measured game by game. A change of a "
        f"percentage is in points. Luck is 0 if the deal tells nothing, and 100 if the easiest "
        f"hand always wins. Actions are counted a game. {e.INTERVALS}"
    )
    table = tabulate("game-compare", f"{label}, in {study.setting}", columns, rows, [note])
    document: dict[str, object] = {
        "setting": label,
        "figures": table.only(lambda column: column.key != "setting").records(),
        "cards": [
            {"id": old.id, "base": record(old.effect), "variant": record(new.effect)}
            | {"change": record(change)}
            for old, new, change in zip(
                both.base.cards, both.variant.cards, both.effects, strict=True
            )
        ],
    }
    stopped = unfinished(both.variant, variant.rules.round_limit, f" with {label}")
    return Compared((_finding(label, rows), *stopped), table, document)


def _rows(both: Comparison) -> Iterator[Row]:
    old, new = both.base, both.variant
    for seat, wins in enumerate(zip(old.seats, new.seats, both.seats, strict=True)):
        yield Row(f"win_{seat}", f"Seat {seat} wins", *wins, SHARE)
    for key, label, writers in (
        ("rounds", "Rounds", MEAN),
        ("attempts", "Attempts", MEAN),
        ("unfinished", "Unfinished games", SHARE),
        ("tie_breaks", "Tie-breaks", SHARE),
        ("ties", "Shared wins", SHARE),
        ("bank_dry", "Dry banks", SHARE),
        ("effect_spread", "Card effect spread", POINTS),
    ):
        yield Row(key, label, getattr(old, key), getattr(new, key), getattr(both, key), writers)
    was, now = (each.luck.share if each.luck else None for each in (old, new))
    yield Row("luck", "Luck, of 100", was, now, both.luck, POINTS)
    bought = zip(ACTION_NAMES.items(), old.purchases, new.purchases, both.purchases, strict=True)
    for (action, name), before, after, change in bought:
        yield Row(f"bought_{action}", f"{name}s", before, after, change, MEAN)


def _finding(label: str, rows: list[Row]) -> Finding:
    changes = [(row, row.change) for row in rows if row.change]
    moved = [
        f"{row.label.lower()} {row.text(change, change=True)}"
        + ("" if row.writers is MEAN else " points")
        for row, change in changes
        if surely(change)
    ]
    if moved:
        return Finding("note", f"{label} makes a clear difference: {listed(moved, most=8)}.")
    if not any(change.value for _, change in changes):
        return Finding("note", f"{label} changed none of these figures.")
    return Finding("note", f"{label} changes nothing by clearly more than luck would.")
