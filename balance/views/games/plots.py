"""Plots of whole games: who wins, what a card does, and where the points come from."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance.analysis.games import GameAnalysis, RaceAnalysis
from balance.games.verdicts import surely
from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.results import ActionWorth, TableSize
from balance.results import plots as style
from balance.run import name_bots
from balance.text.language import N_, say
from balance.text.numbers import counted, listed
from balance.text.seats import seat_tick
from balance.views.page import Plot

NAMED = 3  # cards at either end
MARKS = {
    1: (N_("Solo"), "o", style.BLUE),
    2: (N_("Duel"), "s", style.ORANGE),
    "all": (N_("All players"), "^", style.GREEN),
}
SOURCES = (
    (N_("Reading"), style.ORANGE),
    (N_("Guessing"), style.GREEN),
    (N_("Stealing"), style.PINK),
)


def game_plots(analysis: GameAnalysis) -> Iterator[Plot]:
    found, bots = analysis.found, name_bots(analysis.bots)
    if found.outcome.unfinished.value == 1:
        return
    if measured := sum(card.effect is not None for card in found.outcome.cards):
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
            lambda: _effects(analysis),
        )
    sizes = listed([str(size.players) for size in found.tables], most=5)
    yield Plot(
        "wins-by-seat",
        say("Wins by seat and table size"),
        (
            say("The dashed line is an equal share of the finished games.")
            + " "
            + say(style.WHISKERS)
        ),
        say("Bar chart of each seat's share of wins at tables of {sizes} players.", sizes=sizes),
        lambda: _seats(found.tables),
    )
    if any(action.loss for action in found.actions):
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
            lambda: _actions(found.actions),
        )


def _effects(analysis: GameAnalysis) -> Figure:
    odds = [each.odds for each in analysis.setup.cards]
    views = {say("Odds of winning the card"): [each.p for each in odds]}
    # A card that cannot use an extra roll keeps its odds.
    helped = [each.p if each.p_extra_roll is None else each.p_extra_roll for each in odds]
    if helped not in views.values():
        views[say("Odds with an extra roll, where one can be used")] = helped
    figure = style.new_figure(4.6 if len(views) == 1 else 7.4)
    panels = figure.subplots(len(views), squeeze=False)[:, 0]
    names = [
        _scatter(axes, analysis, *view) for axes, view in zip(panels, views.items(), strict=True)
    ]
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
    style.settle(figure)
    for axes, (named, points) in zip(panels, names, strict=True):
        style.name_points(axes, named, points)
    return figure


def _scatter(
    axes: Axes, analysis: GameAnalysis, title: str, chances: Sequence[float]
) -> tuple[list[tuple[str, float, float]], list[tuple[float, float]]]:
    """Returns the points to name, and all points."""
    floor = style.chance_axis(axes, chances)
    played = analysis.found.outcome.cards
    cards = [
        (each.card, max(floor, p), found.effect)
        for each, p, found in zip(analysis.setup.cards, chances, played, strict=True)
        if found.effect
    ]
    axes.axhline(0, color=style.INK, lw=0.8)
    for players, (label, marker, colour) in MARKS.items():
        if group := [(p, effect) for card, p, effect in cards if card.players == players]:
            odds, effects = zip(*group, strict=True)
            values, whiskers = (
                [100 * each.value for each in effects],
                style.whisker_lengths(effects, 100),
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
    points = [(analysis.cards.names[card.id], p, 100 * effect.value) for card, p, effect in cards]
    points.sort(key=lambda point: point[2])
    clear = {analysis.cards.names[card.id] for card, _, effect in cards if surely(effect)}
    ends = dict.fromkeys(points[:NAMED] + points[::-1][:NAMED])
    named = [point for point in ends if point[0] in clear]
    return named, [point[1:] for point in points]


def _seats(sizes: Sequence[TableSize]) -> Figure:
    figure = style.new_figure(3.4)
    axes = figure.subplots()
    places: list[int] = []
    middles = []
    for size in sizes:
        start = places[-1] + 2 if places else 0
        own = range(start, start + size.players)
        wins = [seat.value for seat in size.seats]
        axes.bar(
            own, wins, yerr=style.whisker_lengths(size.seats), color=style.SKY, ecolor=style.INK
        )
        even = (1 - size.unfinished.value) / size.players
        axes.plot([start - 0.6, own[-1] + 0.6], [even, even], "--", color=style.INK, lw=0.9)
        places += own
        middles.append((start + own[-1]) / 2)
    ticks = [seat_tick(seat, size.players) for size in sizes for seat in range(size.players)]
    axes.set_xticks(places, ticks, fontsize="small")
    for middle, size in zip(middles, sizes, strict=True):
        bots = size.bots[0] if len(set(size.bots)) == 1 else say("mixed")
        label = say("{count} {name} bots", count=size.players, name=style.short(bots))
        axes.text(middle, 1.02, label, ha="center", transform=axes.get_xaxis_transform())
    axes.yaxis.set_major_formatter(style.PERCENT)
    axes.xaxis.grid(False)
    axes.set(xlabel=say("Player, in turn order"), ylabel=say("Wins"))
    return figure


def _actions(actions: Sequence[ActionWorth]) -> Figure:
    figure = style.new_figure(2.6)
    axes = figure.subplots()
    rows, losses = zip(*((at, a.loss) for at, a in enumerate(actions) if a.loss), strict=True)
    values = [100 * loss.value for loss in losses]
    axes.barh(
        rows,
        values,
        0.6,
        xerr=style.whisker_lengths(losses, 100),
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


def race_plots(analysis: RaceAnalysis) -> Iterator[Plot]:
    if analysis.found.outcome.unfinished.value < 1:
        yield Plot(
            "race-by-seat",
            say("Wins and points by seat"),
            (say("The dashed line is an equal share of the wins.") + " " + say(style.WHISKERS)),
            say(
                "Bar charts of each seat's share of wins, and of its points from reading, "
                "guessing and stealing. The table of wins has the figures."
            ),
            lambda: _by_seat(analysis),
        )


def _by_seat(analysis: RaceAnalysis) -> Figure:
    outcome, steals = analysis.found.outcome, analysis.found.steals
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
        axes.set_xticks(seats, [seat_tick(seat, len(seats)) for seat in range(len(seats))])
        axes.set(xlabel=say("Player, in turn order"), ylabel=label)
        axes.xaxis.grid(False)
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0.2)
    left.axhline((1 - outcome.unfinished.value) / len(seats), ls="--", color=style.INK, lw=0.9)
    left.yaxis.set_major_formatter(style.PERCENT)
    return figure
