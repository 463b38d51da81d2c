"""The plot of whole races: who wins, and where the points come from."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance.games.guessing.race.result import RaceResult
from balance.results import plots as style
from balance.results.page import Plot
from balance.sim.plots import whisker_lengths
from balance.text.language import say
from balance.text.seats import seat_tick


def race_plots(result: RaceResult) -> Iterator[Plot]:
    """The plots of a report. There are none if no race was finished."""
    if result.unfinished < 1:
        yield Plot(
            "race-by-seat",
            say("Wins and points by seat"),
            (say("The dashed line is an equal share of the wins.") + " " + say(style.WHISKERS)),
            say(
                "Bar charts of each seat's share of wins, and of its points from reading, "
                "guessing and stealing. The table of wins has the figures."
            ),
            lambda: _by_seat(result),
        )


def _by_seat(result: RaceResult) -> Figure:
    figure = style.new_figure(3.2)
    figure.set_layout_engine(None)  # fixed margins, which cost far less than a layout
    left, right = figure.subplots(1, 2)
    figure.subplots_adjust(0.07, 0.15, 0.99, 0.88, wspace=0.18)
    wins = [seat.wins for seat in result.seats]
    without = [row.base for row in result.steal_effects[: result.players] if row.base]
    runs = [(say("With steals") if without else say("Wins"), style.BLUE, wins)]
    points = [
        (say("Reading"), style.ORANGE, [seat.reading_points for seat in result.seats]),
        (say("Guessing"), style.GREEN, [seat.guessing_points for seat in result.seats]),
    ]
    if without:
        runs.append((say("Without steals"), style.SKY, without))
        points.append(
            (say("Stealing"), style.PINK, [seat.stealing_points for seat in result.seats])
        )
    seats = np.arange(result.players)
    for axes, bars, label in ((left, runs, say("Wins")), (right, points, say("Points a race"))):
        width = 0.8 / len(bars)
        for at, (name, colour, found) in enumerate(bars):
            places, values = seats - 0.4 + (at + 0.5) * width, [each.value for each in found]
            axes.bar(
                places,
                values,
                width,
                yerr=whisker_lengths(found),
                color=colour,
                edgecolor="white",
                hatch=style.HATCHES[at],
                label=name,
            )
        axes.set_xticks(seats, [seat_tick(seat, len(seats)) for seat in range(len(seats))])
        axes.set(xlabel=say("Player, in turn order"), ylabel=label)
        axes.xaxis.grid(False)
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0.2)
    left.axhline((1 - result.unfinished) / len(seats), ls="--", color=style.INK, lw=0.9)
    left.yaxis.set_major_formatter(style.PERCENT)
    return figure
