"""The pictures that any game has: wins by seat, the leader's chances, and figures along a range."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance.results import plots as style
from balance.results.page import Plot
from balance.sim.result import Seat
from balance.sim.statistics import Estimate
from balance.sim.sweep import Panel
from balance.sim.tension import Stage
from balance.text.language import say
from balance.text.numbers import listed
from balance.text.seats import seat_tick

ACROSS = 3
COLOURS = (style.BLUE, style.ORANGE, style.GREEN, style.PINK, style.SKY, style.RED)

Size = tuple[Sequence[Seat], float]  # the seats of one table, and its share of unfinished games


def wins_plot(title: str, sizes: Sequence[Size]) -> Plot:
    """Each seat's wins, at each of these tables."""
    even = say("The dashed line is an equal share of the finished games.")
    players = listed([len(seats) for seats, _ in sizes], most=5)
    alt = say("Bar chart of each seat's share of wins at tables of {sizes} players.", sizes=players)
    return Plot("wins-by-seat", title, f"{even} {say(style.WHISKERS)}", alt, lambda: _seats(sizes))


def _seats(sizes: Sequence[Size]) -> Figure:
    figure = style.new_figure(3.4)
    axes = figure.subplots()
    places: list[int] = []
    for seats, unfinished in sizes:
        start = places[-1] + 2 if places else 0
        own = range(start, start + len(seats))
        whiskers = whisker_lengths([seat.wins for seat in seats])
        axes.bar(
            own, [seat.win for seat in seats], yerr=whiskers, color=style.SKY, ecolor=style.INK
        )
        even = (1 - unfinished) / len(seats)
        axes.plot([start - 0.6, own[-1] + 0.6], [even, even], "--", color=style.INK, lw=0.9)
        places += own
        bots = seats[0].bot if len({seat.bot for seat in seats}) == 1 else say("mixed")
        label = say("{count} {name} bots", count=len(seats), name=style.short(bots))
        middle = (start + own[-1]) / 2
        axes.text(middle, 1.02, label, ha="center", transform=axes.get_xaxis_transform())
    ticks = [seat_tick(seat.seat, len(seats)) for seats, _ in sizes for seat in seats]
    axes.set_xticks(places, ticks, fontsize="small")
    axes.yaxis.set_major_formatter(style.PERCENT)
    axes.xaxis.grid(False)
    axes.set(xlabel=say("Player, in turn order"), ylabel=say("Wins"))
    return figure


def leader_plot(stages: Sequence[Stage], players: int) -> Plot:
    """How often the leader goes on to win, against how far the game has come."""
    caption = say(
        "Each point counts the games in which one player alone is ahead by then. The sooner the "
        "line nears 100%, the sooner the game is decided. The dashed line is an equal share."
    )
    alt = say("Line plot of the leader's share of wins after each tenth of a game's rounds.")
    title, caption = say("How often the leader goes on to win"), f"{caption} {say(style.WHISKERS)}"
    return Plot("leader-wins", title, caption, alt, lambda: _leader(stages, players))


def _leader(stages: Sequence[Stage], players: int) -> Figure:
    figure = style.new_figure(3.2)
    figure.set_layout_engine(None)  # fixed margins, which cost far less than a layout
    axes = figure.subplots()
    figure.subplots_adjust(0.08, 0.15, 0.98, 0.96)
    wins = {stage.progress: stage.win for stage in stages if stage.win}
    heights, whiskers = [win.value for win in wins.values()], whisker_lengths([*wins.values()])
    axes.errorbar(list(wins), heights, whiskers, color=style.BLUE, marker="o", ms=4, lw=1.4)
    axes.axhline(1 / players, ls="--", color=style.INK, lw=0.9)
    axes.set(xlim=(0, 1.02), ylim=(0, 1.04), xticks=[0, *(stage.progress for stage in stages)])
    axes.set(xlabel=say("Share of the game's rounds played"), ylabel=say("The leader's wins"))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(style.PERCENT)
    return figure


def sweep_plot(title: str, caption: str, panels: Sequence[Panel]) -> Plot:
    """A line chart for each panel."""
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
            whiskers = whisker_lengths(list(known.values()))
            axes.errorbar(
                list(known), heights, whiskers, color=colour, marker=mark, ms=4, lw=1.2, label=name
            )
        values = list(next(iter(panel.lines.values())))
        aside = values[0] - max(1, len(values) / 4)  # where the base game stands
        for found, colour, mark in zip(panel.base, COLOURS, "os^Dv*", strict=False):
            if found:
                whiskers = whisker_lengths([found])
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


def whisker_lengths(figures: Sequence[Estimate], scale: float = 1) -> list[list[float]]:
    """How far each interval reaches below and above its value, as `errorbar` takes it."""
    return [
        [scale * max(0, each.value - each.low) for each in figures],
        [scale * max(0, each.high - each.value) for each in figures],
    ]
