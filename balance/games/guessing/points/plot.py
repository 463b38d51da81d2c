"""The picture of a deck's points by position."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance.games.guessing.points.figures import Position, Unsolved
from balance.results import plots as style
from balance.text.language import say

MOST_TICKS = 25


def draw_points(positions: Sequence[Position], unsolved: Unsolved) -> Figure:
    """Two panels over the same slots, with unsolved rounds set apart at the right."""
    figure = style.new_figure(5.2)
    ends, pays = figure.subplots(2, 1, sharex=True)
    slots = [row.position for row in positions]
    apart = len(slots) + max(1.2, len(slots) / 11)

    ends.bar(slots, [row.solved for row in positions], 0.8, color=style.SKY)
    ends.bar([apart], [unsolved.chance], 0.8, color=style.GREY)
    ends.set_ylabel(say("Rounds that end here"))
    ends.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ends.yaxis.set_major_formatter(style.PERCENT)

    solver, reader = [row.solver for row in positions], [row.reader for row in positions]
    pays.plot(slots, solver, "s-", color=style.BLUE, label=say("Solver gets"), clip_on=False)
    pays.plot(slots, reader, "o-", color=style.ORANGE, label=say("Reader gets"), clip_on=False)
    pays.plot([apart], [unsolved.reader], "o", color=style.ORANGE, clip_on=False)
    pays.set(xlabel=say("Slots used when the card is solved"), ylabel=say("Points"))
    pays.set_ylim(0, 1.08 * max(*solver, *reader, unsolved.reader, 1))
    pays.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))
    pays.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)

    ticks = slots[:: -(-len(slots) // MOST_TICKS)]
    pays.set_xticks([*ticks, apart], [*map(str, ticks), say("Unsolved")])
    ends.tick_params(labelbottom=True)
    for axes in ends, pays:
        axes.grid(False, axis="x")
    return figure
