"""The plot of the race: who wins, with steals and without, and where the points come from."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance.language import later, say
from balance.reporting import plot_style as style
from balance.reporting.page import Plot
from balance.reporting.race.study import RaceStudy

SOURCES = (
    (later("Reading"), style.ORANGE),
    (later("Guessing"), style.GREEN),
    (later("Stealing"), style.PINK),
)


def race_plots(study: RaceStudy) -> Iterator[Plot]:
    if study.found.outcome.unfinished.value < 1:
        yield Plot(
            "race-by-seat",
            say("Wins and points by seat"),
            (
                say("Seat 0 reads first. The dashed line is an equal share of the wins.")
                + " "
                + say(style.WHISKERS)
            ),
            say(
                "Bar charts of each seat's share of wins, and of its points from reading, "
                "guessing and stealing. The table of wins has the figures."
            ),
            lambda: _by_seat(study),
        )


def _by_seat(study: RaceStudy) -> Figure:
    outcome, steals = study.found.outcome, study.found.steals
    figure = style.new_figure(3.2)
    figure.set_layout_engine(None)  # fixed margins, which cost far less than a layout
    left, right = figure.subplots(1, 2)
    figure.subplots_adjust(0.07, 0.15, 0.99, 0.88, wspace=0.18)
    runs = [(say("With steals") if steals else say("Wins"), style.BLUE, outcome.seats)]
    if steals:
        runs.append((say("Without steals"), style.SKY, steals.base.seats))
    points = [
        (say(name), colour, tuple(seat[source] for seat in outcome.points))
        for source, (name, colour) in enumerate(SOURCES if steals else SOURCES[:2])
    ]
    seats = np.arange(len(outcome.seats))
    for axes, bars, label in ((left, runs, say("Wins")), (right, points, say("Points a race"))):
        width = 0.8 / len(bars)
        for at, (name, colour, found) in enumerate(bars):
            places, values = seats - 0.4 + (at + 0.5) * width, [each.value for each in found]
            axes.bar(
                places,
                values,
                width,
                yerr=style.whisker_lengths(found),
                color=colour,
                edgecolor="white",
                hatch=style.HATCHES[at],
                label=name,
            )
        axes.set(xticks=seats, xlabel=say("Seat"), ylabel=label)
        axes.xaxis.grid(False)
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0.2)
    left.axhline((1 - outcome.unfinished.value) / len(seats), ls="--", color=style.INK, lw=0.9)
    left.yaxis.set_major_formatter(style.PERCENT)
    return figure
