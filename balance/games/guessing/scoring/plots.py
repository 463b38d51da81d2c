"""When each clue card is solved, and who gets its points."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance.games.guessing.scoring.rows import ScoredCard
from balance.games.guessing.scoring.verdicts import FAULTY, UNKNOWN
from balance.games.guessing.wording import UNRATED_LEFT_OUT
from balance.results import plots as style
from balance.results.page import Plot
from balance.results.table import Table
from balance.text.language import say
from balance.text.numbers import counted, percent

SOLVED = LinearSegmentedColormap.from_list("", ["#f5f7f9", style.SKY, style.BLUE, "#06243b"])
UNSOLVED = LinearSegmentedColormap.from_list("", ["#f5f7f9", style.ORANGE, "#7a2e00"])
PANELS = 3
MOST_NAMED = 600  # in a bigger deck every card is drawn, but only some are named
ROW_HEIGHT, HEAD, FOOT = 0.125, 0.95, 0.5  # inches
NAME_WIDTH = 0.48  # of a panel
MOST_ROWS = 50  # with more cards, the bars show only the ends, and the heat map has panels
BAR_HEIGHT = 0.21  # inches
SEAT_COLOURS = (style.ORANGE, style.BLUE, style.SKY, style.GREEN, style.PINK, style.GREY)


def clue_plots(clues: Table[ScoredCard]) -> tuple[Plot, Plot]:
    """A heat map of when each card is solved, and bars of who gets its points."""
    every = clues.frame().sort_values("slots_used", kind="stable")
    rated = every["verdict"] != "unrated"
    cards = every[rated] if rated.any() else every
    simulated, unknown = cards["method"] != "exact", cards["verdict"].isin(UNKNOWN)
    marks = np.char.add(np.where(unknown, " ?", ""), np.where(simulated, " *", ""))
    names = cards["answer"].map(style.short)
    cards.index = pd.Index(names + marks)
    count = counted(len(cards), "clue card", "clue cards")
    aside = (" " + say("* Simulated; the table gives the margins.")) if simulated.any() else ""
    if unknown.any():
        aside += " " + say('Cards marked "?" have no verdict yet.')
    if len(cards) < len(every):
        aside += " " + say(UNRATED_LEFT_OUT)
    ends, cut = cards, ""
    if many := len(cards) > MOST_ROWS:
        half = MOST_ROWS // 2
        ends = pd.concat([cards.head(half), cards.tail(half)])
        cut = " " + say("Only the {half} quickest and {half} slowest are drawn.", half=half)
    quick, slow = cards.index[0], cards.index[-1]
    first, last = (percent(cards["reader_share"].iloc[at]) for at in (0, -1))
    darker = say("The darker a cell, the likelier the round ends there. Quickest cards first.")
    positions = Plot(
        "solve-position",
        say("When each card is solved"),
        darker + cut + aside,
        say(
            "Heat map of the slot at which {count} are solved. {quick} is the quickest, and "
            "{slow} the slowest.",
            count=count,
            quick=quick,
            slow=slow,
        ),
        lambda: _positions(ends),
    )
    if many:
        positions = replace(
            positions,
            caption=darker + aside,
            draw=lambda: _deck_heat_map(cards),
            brief=positions,
            table=clues.name,
        )
    return (
        positions,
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
    figure = style.new_figure(1.4 + BAR_HEIGHT * len(cards))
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
    key = figure.colorbar(cells, ax=solved, location="top", shrink=0.45, aspect=35)
    key.locator, key.formatter = MaxNLocator(5, steps=[1, 2, 5, 10]), style.PERCENT
    bars = never.barh(range(len(cards)), cards["unsolved"], 0.7, color=style.GREY)
    never.bar_label(bars, list(map(percent, cards["unsolved"])), padding=3, fontsize=8)
    never.set(
        xlim=(0, 2 * cards["unsolved"].max() or 1), ylim=solved.get_ylim(), title=say("Unsolved")
    )
    never.set_axis_off()
    return figure


def _shares(cards: pd.DataFrame) -> Figure:
    figure = style.new_figure(1.1 + BAR_HEIGHT * len(cards))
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


def _deck_heat_map(cards: pd.DataFrame) -> Figure:
    """One row for each card, in the frame's order and named by its index."""
    chances = cards.filter(regex=r"^solved_at_\d").to_numpy(float)
    unsolved, slots = cards[["unsolved"]].to_numpy(float), chances.shape[1]
    # A few cards that are solved at once must not wash out all the others.
    top = float(np.quantile(np.nanmax(chances, axis=1), 0.9)) or 1
    solved = ScalarMappable(Normalize(0, top), SOLVED)
    never = ScalarMappable(Normalize(0, max(0.25, unsolved.max())), UNSOLVED)
    gap = np.ones((len(cards), 1, 4))
    colours = np.hstack([solved.to_rgba(chances), gap, *[never.to_rgba(unsolved)] * 2])

    rows, step = math.ceil(len(cards) / PANELS), math.ceil(len(cards) / MOST_NAMED)
    body = ROW_HEIGHT * rows / step
    height = HEAD + body + FOOT
    figure = style.new_figure(height)
    figure.set_layout_engine("none")  # placed by hand: measuring hundreds of names is slow
    style.settle(figure)
    ticks = [1, *range(5 * math.ceil(slots / 20), slots + 1, 5 * math.ceil(slots / 20))]
    for panel in range(PANELS):
        part = slice(panel * rows, (panel + 1) * rows)
        left, width = (panel + NAME_WIDTH) / PANELS, (0.97 - NAME_WIDTH) / PANELS
        axes = figure.add_axes((left, FOOT / height, width, body / height))
        extent = (0.5, slots + 3.5, len(colours[part]) - 0.5, -0.5)
        axes.imshow(colours[part], aspect="auto", interpolation="none", extent=extent)
        axes.set(ylim=(rows - 0.5, -0.5), xticks=ticks, yticks=[], xlabel=say("Slots used"))
        axes.tick_params(top=True, labeltop=True, labelsize=8)
        axes.spines[:].set_visible(False)
        axes.grid(False)
        names = list(zip(cards.index[part], cards["verdict"].iloc[part], strict=True))
        for row, (name, verdict) in list(enumerate(names))[::step]:
            colour, weight = (style.RED, "bold") if verdict in FAULTY else (style.INK, "normal")
            marks = name[len(name.rstrip(" ?*")) :]
            label = name if len(name) <= 22 else f"{name[: 21 - len(marks)]}…{marks}"
            axes.text(0, row, label, size=7, ha="right", va="center", color=colour, weight=weight)

    for panel, (scale, title) in enumerate(
        ((solved, say("Solved at this slot")), (never, say("Unsolved")))
    ):
        box = ((panel + 0.25) / PANELS, 1 - 0.4 / height, 0.7 / PANELS, 0.1 / height)
        key = figure.add_axes(box, title=title)
        extend = "max" if scale is solved else "neither"
        figure.colorbar(scale, key, orientation="horizontal", format=style.PERCENT, extend=extend)
    note = say("Bold names: too easy, too hard or swingy")
    figure.text(0.7, 1 - 0.4 / height, note, color=style.RED, weight="bold", size=8)
    return figure
