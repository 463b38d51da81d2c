"""Figures against a setting that runs through a range: as bars of text, and as charts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from balance.results import table as t
from balance.results.finding import Finding
from balance.results.table import Column, Table
from balance.sim import wording as w
from balance.sim.changes import CLEAR, POINTS, SHARE, UNCLEAR, Change, Compared
from balance.sim.statistics import Estimate
from balance.text.language import say
from balance.text.numbers import listed
from balance.text.phrase import Text, later, phrase
from balance.text.seats import seat_name

BAR = 24  # cells
MOST_FIGURES = 4  # beside the seats' wins


@dataclass(frozen=True)
class Panel:
    """One chart of a picture."""

    title: str
    setting: str
    lines: Mapping[str, Mapping[int, Estimate | None]]  # by name, then by the setting's value
    percent: bool
    now: int | None = None
    band: tuple[float, float] | None = None
    base: Sequence[Estimate | None] = ()  # for each line, if no value is the base game


@dataclass(frozen=True)
class Sweep:
    """One --compare with a range."""

    label: str
    key: str
    steps: Mapping[int, Compared]
    now: int | None  # the value that changes no rule

    @property
    def rows(self) -> dict[str, dict[int, Change]]:
        """By figure, then by value."""
        rows: dict[str, dict[int, Change]] = {}
        for value, step in self.steps.items():
            for row in step.figures:
                rows.setdefault(row.figure, {})[value] = row
        return rows

    @property
    def moved(self) -> list[str]:
        """The figures that some value changes beyond luck, the clearest first."""
        clearest: dict[str, float] = {}
        for step in self.steps.values():
            for key, change in step.verdict.clear.items():
                size = abs(change.value) / (w.reach(change) or 1e-12)
                clearest[key] = max(size, clearest.get(key, 0))
        return sorted(clearest, key=lambda key: -clearest[key])

    @property
    def shown(self) -> list[str]:
        """The figures that get a chart of their own."""
        others = (key for key in self.moved if not key.startswith("win_") and key != "rounds")
        return ["rounds", *others][:MOST_FIGURES]

    @property
    def seats(self) -> list[str]:
        """The figures that are wins."""
        return [key for key in self.rows if key.startswith("win_")]

    def first(self, figure: str) -> Change:
        """A figure at the first value, which has its label, unit and base."""
        return next(iter(self.rows[figure].values()))

    def finding(self) -> Finding:
        """Names the figures that some value changes beyond luck."""
        moved = tuple(later(w.in_a_sentence, self.first(key).label) for key in self.moved)
        figures = later(listed, moved, most=8)
        message = phrase(CLEAR if moved else UNCLEAR, change=self.label, figures=figures)
        return Finding("difference" if moved else "no_difference", "note", message)

    def tables(self, played: Text) -> list[Table[int | None]]:
        """The wins at each value, and bars for the other figures. The row None is the base game."""
        rows = self.rows

        values: list[int | None] = [*([None] if self.now is None else []), *self.steps]

        def figure(key: str, value: int | None) -> Estimate | None:
            return self.first(key).base if value is None else rows[key][value].variant

        def step(value: int | None) -> str:
            if value is None:
                return say("Base")
            return say("{value} (now)", value=value) if value == self.now else str(value)

        setting = Column(say("Value"), t.TEXT, step)

        def wins(seat: int, key: str) -> Column[int | None]:
            heading = seat_name(seat, len(self.seats))
            return Column(heading, w.SIZE, lambda at: figure(key, at))

        def bars(key: str) -> Table[int | None]:
            found = {value: figure(key, value) for value in values}
            most = max((each.value for each in found.values() if each), default=0)
            first = self.first(key)

            def bar(value: int | None) -> str:
                each = found[value]
                return "█" * round(BAR * each.value / most) if each and most > 0 else ""

            def cell(value: int | None) -> str:
                unit = first.unit if value is None else rows[key][value].unit
                return unit.figure(each) if (each := found[value]) else say("unclear")

            columns = [
                setting,
                Column(str(first.label), t.FIGURES, cell),
                Column(say("From 0"), t.TEXT, bar),
            ]
            title = say("{figure}, by {key}", figure=first.label, key=self.key)
            return Table("sweep", title, columns, values)

        title = say("Wins in % with {change}, in {setting}", change=self.label, setting=played)
        columns = [setting, *(wins(*each) for each in enumerate(self.seats))]
        note = say("--format csv gives every figure, and --plot FILE a picture.")
        seats = Table("sweep", title, columns, values, [f"{say(w.INTERVALS)} {note}"])
        return [seats, *map(bars, self.shown)]

    def panels(self) -> list[Panel]:
        """The same figures for a picture."""
        rows = self.rows

        def line(key: str) -> dict[int, Estimate | None]:
            return {value: row.variant for value, row in rows[key].items()}

        def base(*keys: str) -> list[Estimate | None]:
            return [self.first(key).base for key in keys] if self.now is None else []

        seats = {seat_name(seat, len(self.seats)): line(key) for seat, key in enumerate(self.seats)}
        panels = [Panel(say("Wins"), self.key, seats, True, self.now, base=base(*self.seats))]
        for key in self.shown:
            first = self.first(key)
            percent = first.unit in (SHARE, POINTS)
            lines = {"": line(key)}
            panels.append(
                Panel(str(first.label), self.key, lines, percent, self.now, base=base(key))
            )
        return panels
