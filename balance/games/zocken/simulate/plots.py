"""Plots of whole games of Zocken: what a card does, who wins, and what the actions are worth."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.simulate.outcome import ActionWorth
from balance.games.zocken.simulate.result import ZockenResult
from balance.results import plots as style
from balance.results.page import Plot
from balance.sim.plots import whisker_lengths, wins_plot
from balance.sim.verdicts import surely
from balance.sim.wording import name_bots
from balance.text.language import N_, say
from balance.text.numbers import counted

NAMED = 3  # cards at either end
MARKS = {
    "1": (N_("Solo"), "o", style.BLUE),
    "2": (N_("Duel"), "s", style.ORANGE),
    "all": (N_("All players"), "^", style.GREEN),
}


def game_plots(result: ZockenResult) -> Iterator[Plot]:
    """The plots of a report. There are none if no game was finished."""
    bots = name_bots(result.bots)
    if result.unfinished == 1:
        return
    if measured := sum(card.effect is not None for card in result.cards):
        yield Plot(
            "effect-against-odds",
            say("Card effect against odds"),
            (
                say(
                    "If rewards made up for hard cards, every card would lie on the line at 0. "
                    "Played by {bots}.",
                    bots=bots,
                )
                + " "
                + say(style.WHISKERS)
            ),
            say(
                "Scatter plot of the change in winning chance against the odds, for {cards}. "
                "The table of cards has the figures.",
                cards=counted(measured, "card", "cards"),
            ),
            lambda: _effects(result),
        )
    sizes = [list(seats) for _, seats in groupby(result.table_sizes, lambda seat: seat.players)]
    title = say("Wins by seat and table size")
    yield wins_plot(title, [(seats, seats[0].unfinished.value) for seats in sizes])
    if any(action.loss for action in result.actions):
        yield Plot(
            "action-worth",
            say("What each action is worth"),
            (
                say(
                    "What a player loses when they alone may not buy it. Played by {bots}.",
                    bots=bots,
                )
                + " "
                + say(style.WHISKERS)
            ),
            say("Bar chart of the winning chance lost without each chip action."),
            lambda: _actions(result.actions),
        )


def _effects(result: ZockenResult) -> Figure:
    odds = result.cards
    views = {say("Odds of winning the card"): [each.p for each in odds]}
    # A card that cannot use an extra roll keeps its odds.
    helped = [each.p if each.p_extra_roll is None else each.p_extra_roll for each in odds]
    if helped not in views.values():
        views[say("Odds with an extra roll, where one can be used")] = helped
    figure = style.new_figure(4.6 if len(views) == 1 else 7.4)
    panels = figure.subplots(len(views), squeeze=False)[:, 0]
    names = [
        _scatter(axes, result, *view) for axes, view in zip(panels, views.items(), strict=True)
    ]
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
    style.settle(figure)
    for axes, (named, points) in zip(panels, names, strict=True):
        style.name_points(axes, named, points)
    return figure


def _scatter(
    axes: Axes, result: ZockenResult, title: str, chances: Sequence[float]
) -> tuple[list[tuple[str, float, float]], list[tuple[float, float]]]:
    """Returns the points to name, and all points."""
    floor = style.chance_axis(axes, chances)
    cards = [
        (card, max(floor, p), card.effect)
        for card, p in zip(result.cards, chances, strict=True)
        if card.effect
    ]
    axes.axhline(0, color=style.INK, lw=0.8)
    for players, (label, marker, colour) in MARKS.items():
        if group := [(p, effect) for card, p, effect in cards if card.players == players]:
            odds, effects = zip(*group, strict=True)
            values, whiskers = (
                [100 * each.value for each in effects],
                whisker_lengths(effects, 100),
            )
            axes.errorbar(
                odds,
                values,
                whiskers,
                fmt=marker,
                color=colour,
                ms=5,
                lw=0.8,
                ecolor=colour + "55",
                label=say(label),
            )
    scale = (" " + say("(log scale)")) if axes.get_xscale() == "log" else ""
    axes.set(
        xlabel=title + scale,
        ylabel=say("Change in winning chance (points)"),
    )
    axes.margins(y=0.1)
    points = [(card.label, p, 100 * effect.value) for card, p, effect in cards]
    points.sort(key=lambda point: point[2])
    clear = {card.label for card, _, effect in cards if surely(effect)}
    ends = dict.fromkeys(points[:NAMED] + points[::-1][:NAMED])
    named = [point for point in ends if point[0] in clear]
    return named, [point[1:] for point in points]


def _actions(actions: Sequence[ActionWorth]) -> Figure:
    figure = style.new_figure(2.6)
    axes = figure.subplots()
    rows, losses = zip(*((at, a.loss) for at, a in enumerate(actions) if a.loss), strict=True)
    values = [100 * loss.value for loss in losses]
    axes.barh(
        rows,
        values,
        0.6,
        xerr=whisker_lengths(losses, 100),
        color=style.SKY,
        ecolor=style.INK,
    )
    for at, action in enumerate(actions):
        if not action.bought.value:
            axes.text(0, at, ("  " + say("never bought")), va="center", color=style.GREY)
    names = [
        f"{say(ACTIONS[a.action].label)} ({counted(a.cost, 'chip', 'chips')})" for a in actions
    ]
    axes.set_yticks(range(len(actions)), names)
    axes.axvline(0, color=style.INK, lw=0.8)
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    axes.yaxis.grid(False)
    axes.set(ylim=(len(actions) - 0.4, -0.6), xlabel=say("Winning chance lost without it (points)"))
    return figure
