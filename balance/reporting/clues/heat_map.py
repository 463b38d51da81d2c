"""A heat map of a whole big deck, set in columns like a newspaper."""

import math

import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure

from balance.language import say
from balance.reporting import plot_style as style

SOLVED = LinearSegmentedColormap.from_list("", ["#f5f7f9", style.SKY, style.BLUE, "#06243b"])
UNSOLVED = LinearSegmentedColormap.from_list("", ["#f5f7f9", style.ORANGE, "#7a2e00"])
PANELS = 3
MOST_NAMED = 600  # in a bigger deck every card is drawn, but only some are named
ROW_HEIGHT, HEAD, FOOT = 0.125, 0.95, 0.5  # inches
NAME_WIDTH = 0.48  # of a panel


def deck_heat_map(cards: pd.DataFrame) -> Figure:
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
            colour, weight = (style.INK, "normal") if verdict == "ok" else (style.RED, "bold")
            label = name if len(name) <= 22 else f"{name[:19]}…{' *' * name.endswith(' *')}"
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
