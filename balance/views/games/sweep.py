"""Figures against a setting that runs through a range: as bars of text, and as a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance.games.verdicts import judge_changes
from balance.results import plots as style
from balance.statistics import Estimate
from balance.text.language import say
from balance.text.numbers import listed
from balance.text.seats import seat_name
from balance.views import table as t
from balance.views.games.simulation import POINTS, SHARE, ChangeRow, Compared, in_a_sentence
from balance.views.page import Finding, Plot
from balance.views.table import Column, Table, record, tabulate

BAR = 24  # cells
MOST_FIGURES = 4  # beside the seats' wins
ACROSS = 3
COLOURS = (style.BLUE, style.ORANGE, style.GREEN, style.PINK, style.SKY, style.RED)


@dataclass(frozen=True)
class Panel:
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
    def rows(self) -> dict[str, dict[int, ChangeRow]]:
        """By figure, then by value."""
        rows: dict[str, dict[int, ChangeRow]] = {}
        for value, step in self.steps.items():
            for row in step.rows:
                rows.setdefault(row.key, {})[value] = row
        return rows

    @property
    def moved(self) -> list[str]:
        """The figures that some value changes beyond luck, the clearest first."""
        clearest: dict[str, float] = {}
        for step in self.steps.values():
            for key, change in judge_changes({r.key: r.change for r in step.rows}).clear.items():
                size = abs(change.value) / (t.reach(change) or 1e-12)
                clearest[key] = max(size, clearest.get(key, 0))
        return sorted(clearest, key=lambda key: -clearest[key])

    @property
    def shown(self) -> list[str]:
        others = (key for key in self.moved if not key.startswith("win_") and key != "rounds")
        return ["rounds", *others][:MOST_FIGURES]

    @property
    def seats(self) -> list[str]:
        return [key for key in self.rows if key.startswith("win_")]

    def first(self, figure: str) -> ChangeRow:
        return next(iter(self.rows[figure].values()))

    def finding(self) -> Finding:
        if not self.moved:
            return Finding(
                "note",
                say("{change} changes nothing by clearly more than luck would.", change=self.label),
            )
        figures = listed((in_a_sentence(self.first(key).label) for key in self.moved), most=8)
        return Finding(
            "note",
            say(
                "{change} makes a clear difference: {figures}.", change=self.label, figures=figures
            ),
        )

    def tables(self, played: str) -> list[Table]:
        rows = self.rows

        values: list[int | None] = [*([None] if self.now is None else []), *self.steps]

        def figure(key: str, value: int | None) -> Estimate | None:
            return self.first(key).base if value is None else rows[key][value].variant

        def step(value: int | None) -> str:
            if value is None:
                return say("Base")
            return say("{value} (now)", value=value) if value == self.now else str(value)

        setting = Column(None, say("Value"), t.TEXT, step)

        def wins(seat: int, key: str) -> Column[int | None]:
            heading = seat_name(seat, len(self.seats))
            short = t.Kind(lambda cell: t.size(Estimate(**cell)))
            return Column(None, heading, short, lambda at: record(figure(key, at)))

        def bars(key: str) -> Table:
            found = {value: figure(key, value) for value in values}
            most = max((each.value for each in found.values() if each), default=0)
            first = self.first(key)

            def bar(value: int | None) -> str:
                each = found[value]
                return "█" * round(BAR * each.value / most) if each and most > 0 else ""

            def cell(value: int | None) -> str:
                return first.writers[0](each) if (each := found[value]) else say("unclear")

            columns = [
                setting,
                Column(None, first.label, t.FIGURES, cell),
                Column(None, say("From 0"), t.TEXT, bar),
            ]
            title = say("{figure}, by {key}", figure=first.label, key=self.key)
            return tabulate("sweep", title, columns, values)

        title = say("Wins in % with {change}, in {setting}", change=self.label, setting=played)
        columns = [setting, *(wins(*each) for each in enumerate(self.seats))]
        note = say("--format csv gives every figure, and --plot FILE a picture.")
        seats = tabulate("sweep", title, columns, values, [f"{say(t.INTERVALS)} {note}"])
        return [seats, *map(bars, self.shown)]

    def panels(self) -> list[Panel]:
        rows = self.rows

        def line(key: str) -> dict[int, Estimate | None]:
            return {value: row.variant for value, row in rows[key].items()}

        def base(*keys: str) -> list[Estimate | None]:
            return [self.first(key).base for key in keys] if self.now is None else []

        seats = {seat_name(seat, len(self.seats)): line(key) for seat, key in enumerate(self.seats)}
        panels = [Panel(say("Wins"), self.key, seats, True, self.now, base=base(*self.seats))]
        for key in self.shown:
            first = self.first(key)
            percent = first.writers in (SHARE, POINTS)
            lines = {"": line(key)}
            panels.append(Panel(first.label, self.key, lines, percent, self.now, base=base(key)))
        return panels


def sweep_plot(title: str, caption: str, panels: Sequence[Panel]) -> Plot:
    if any(panel.now is not None for panel in panels):
        caption += " " + say("The dashed line is today's setting.")
    alt = say("Line plots of {figures}.", figures=listed(panel.title for panel in panels))
    return Plot("sweep", title, f"{caption} {say(style.WHISKERS)}", alt, lambda: _draw(panels))


def _draw(panels: Sequence[Panel]) -> Figure:
    across = 2 if len(panels) in (2, 4) else ACROSS
    down = -(-len(panels) // across)
    figure = style.new_figure(3.2 * down)
    for place, panel in enumerate(panels, 1):
        axes = figure.add_subplot(down, across, place)
        for (name, line), colour, mark in zip(panel.lines.items(), COLOURS, "os^Dv*", strict=False):
            known = {value: found for value, found in line.items() if found}
            heights = [found.value for found in known.values()]
            whiskers = style.whisker_lengths(list(known.values()))
            axes.errorbar(
                list(known), heights, whiskers, color=colour, marker=mark, ms=4, lw=1.2, label=name
            )
        values = list(next(iter(panel.lines.values())))
        aside = values[0] - max(1, len(values) / 4)  # where the base game stands
        for found, colour, mark in zip(panel.base, COLOURS, "os^Dv*", strict=False):
            if found:
                whiskers = style.whisker_lengths([found])
                axes.errorbar([aside], [found.value], whiskers, color=colour, marker=mark, ms=4)
                axes.axhline(found.value, color=colour, ls=":", lw=0.8)
        if panel.now is not None:
            axes.axvline(panel.now, color=style.GREY, ls="--", lw=1)
        if panel.band:
            axes.axhspan(*panel.band, color=style.GREEN, alpha=0.1, lw=0)
        if panel.percent:
            axes.yaxis.set_major_formatter(style.PERCENT)
        if panel.band:
            axes.set_ylim(0, 1)
            if place == 1:
                axes.legend(fontsize=8)
        elif len(panel.lines) > 1:
            axes.margins(y=0.3)
            axes.legend(ncols=2, fontsize=8)
        if axes.get_ylim()[0] < 0:
            lows = (found.low for each in panel.lines.values() for found in each.values() if found)
            axes.set_ylim(bottom=min([0, *lows]))
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        if panel.base:
            ticks = values[:: -(-len(values) // 5)]
            axes.set_xticks([aside, *ticks], [say("Base"), *map(str, ticks)])
        axes.set(title=panel.title, xlabel=panel.setting)
    return figure
