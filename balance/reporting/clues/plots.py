"""When each clue card is solved, and who gets its points."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance.language import say
from balance.reporting import plot_style as style
from balance.reporting.clues.heat_map import SOLVED, deck_heat_map
from balance.reporting.numbers import counted, percent
from balance.reporting.page import Plot
from balance.reporting.table import Table

MOST_ROWS = 50
ROW_HEIGHT = 0.21  # inches
SEAT_COLOURS = (style.ORANGE, style.BLUE, style.SKY, style.GREEN, style.PINK, style.GREY)


def clue_plots(clues: Table) -> tuple[Plot, Plot]:
    cards = clues.frame().sort_values("slots_used", kind="stable")
    simulated = cards["method"] != "exact"
    cards.index = pd.Index(cards["answer"].map(style.short) + np.where(simulated, " *", ""))
    count = counted(len(cards), "clue card")
    aside = (" " + say("* Simulated; the table gives the margins.")) if simulated.any() else ""
    ends, cut = cards, ""
    if many := len(cards) > MOST_ROWS:
        half = MOST_ROWS // 2
        ends = pd.concat([cards.head(half), cards.tail(half)])
        cut = " " + say("Only the {half} quickest and {half} slowest are drawn.", half=half)
    quick, slow = cards.index[0], cards.index[-1]
    first, last = (percent(cards["reader_share"].iloc[at]) for at in (0, -1))
    return (
        Plot(
            "solve-position",
            say("When each card is solved"),
            (
                say("The darker a cell, the likelier the round ends there. Quickest cards first.")
                + aside
            ),
            say(
                "Heat map of the slot at which {count} are solved. {quick} is the quickest, and "
                "{slow} the slowest.",
                count=count,
                quick=quick,
                slow=slow,
            ),
            lambda: deck_heat_map(cards) if many else _positions(cards),
        ),
        Plot(
            "shares",
            say("Who gets the points"),
            (say("Each card's points, split between the reader and the guessers.") + cut + aside),
            say(
                "Stacked bars of the reader's and the guessers' shares for {count}. The "
                "reader's runs from {first} on {quick} to {last} on {slow}.",
                count=count,
                first=first,
                quick=quick,
                last=last,
                slow=slow,
            ),
            lambda: _shares(ends),
        ),
    )


def _positions(cards: pd.DataFrame) -> Figure:
    figure = style.new_figure(1.4 + ROW_HEIGHT * len(cards))
    solved, never = figure.subplots(1, 2, width_ratios=[7, 1])
    chances = cards.filter(regex=r"^solved_at_\d").astype(float)
    cells = solved.pcolormesh(
        np.arange(chances.shape[1] + 1) + 0.5,
        np.arange(len(cards) + 1) - 0.5,
        chances.to_numpy(),
        cmap=SOLVED,
        vmin=0,
        vmax=chances.max().max() or 1,
        edgecolors="white",
        lw=0.5,
    )
    _card_axis(solved, cards)
    solved.xaxis.set_major_locator(MaxNLocator(21, integer=True, min_n_ticks=1))
    solved.set_xlabel(say("Slots used when the card is solved"))
    figure.colorbar(cells, ax=solved, location="top", format=style.PERCENT, shrink=0.45, aspect=35)
    bars = never.barh(range(len(cards)), cards["unsolved"], 0.7, color=style.GREY)
    never.bar_label(bars, list(map(percent, cards["unsolved"])), padding=3, fontsize=8)
    never.set(
        xlim=(0, 2 * cards["unsolved"].max() or 1), ylim=solved.get_ylim(), title=say("Unsolved")
    )
    never.set_axis_off()
    return figure


def _shares(cards: pd.DataFrame) -> Figure:
    figure = style.new_figure(1.1 + ROW_HEIGHT * len(cards))
    axes = figure.subplots()
    points = cards.filter(regex=r"^(reader_points|guesser_points_\d)$")
    shares = points.div(points.sum(axis=1), axis=0).fillna(0)
    starts = shares.cumsum(axis=1) - shares
    for seat, column in enumerate(shares):
        axes.barh(
            range(len(cards)),
            shares[column],
            0.8,
            starts[column],
            color=SEAT_COLOURS[seat],
            edgecolor="white",
            hatch=style.HATCHES[seat],
            label=say("Guesser {seat}", seat=seat) if seat else say("Reader"),
        )
    _card_axis(axes, cards)
    axes.set(xlim=(0, 1), xlabel=say("Share of the card's points"))
    axes.xaxis.set_major_formatter(style.PERCENT)
    figure.legend(loc="outside upper right", ncols=shares.shape[1], handleheight=1.2)
    return figure


def _card_axis(axes: Axes, cards: pd.DataFrame) -> None:
    axes.set_yticks(range(len(cards)), list(cards.index))
    axes.set_ylim(len(cards) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(False)
