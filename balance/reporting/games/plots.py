"""Plots of whole games: who wins, what a card does, and what the actions are worth."""

from collections.abc import Iterator, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance.language import later, say
from balance.reporting import plot_style as style
from balance.reporting.game_verdicts import surely
from balance.reporting.games.study import ACTION_NAMES, GameStudy
from balance.reporting.numbers import counted, listed
from balance.reporting.page import Plot
from balance.reporting.seating import name_bots
from balance.zocken.study.results import ActionWorth, TableSize

NAMED = 3  # cards at either end
MARKS = {
    1: (later("Solo"), "o", style.BLUE),
    2: (later("Duel"), "s", style.ORANGE),
    "all": (later("All players"), "^", style.GREEN),
}


def game_plots(study: GameStudy) -> Iterator[Plot]:
    found, bots = study.found, name_bots(study.bots)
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
                cards=counted(measured, "card"),
            ),
            lambda: _effects(study),
        )
    sizes = listed([str(size.players) for size in found.tables], most=5)
    yield Plot(
        "wins-by-seat",
        say("Wins by seat and table size"),
        (
            say("Seat 0 starts. The dashed line is an equal share of the finished games.")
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
            say("Bar chart of the winning chance lost without each of the five chip actions."),
            lambda: _actions(found.actions),
        )


def _effects(study: GameStudy) -> Figure:
    figure = style.new_figure(4.6)
    axes = figure.subplots()
    floor = style.chance_axis(axes, [each.odds.p for each in study.setup.cards])
    cards = [
        (each.card, max(floor, each.odds.p), played.effect)
        for each, played in zip(study.setup.cards, study.found.outcome.cards, strict=True)
        if played.effect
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
        xlabel=(say("Odds of winning the card") + scale),
        ylabel=say("Change in winning chance (points)"),
    )
    axes.margins(y=0.1)
    figure.legend(loc="outside upper right", ncols=3)
    style.settle(figure)
    points = [(study.tasks.names[card.id], p, 100 * effect.value) for card, p, effect in cards]
    points.sort(key=lambda point: point[2])
    clear = {study.tasks.names[card.id] for card, _, effect in cards if surely(effect)}
    ends = dict.fromkeys(points[:NAMED] + points[::-1][:NAMED])
    named = [point for point in ends if point[0] in clear]
    style.name_points(axes, named, [point[1:] for point in points])
    return figure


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
    axes.set_xticks(places, [str(seat) for size in sizes for seat in range(size.players)])
    for middle, size in zip(middles, sizes, strict=True):
        bots = size.bots[0] if len(set(size.bots)) == 1 else say("mixed")
        label = say("{count} {name} bots", count=size.players, name=style.short(bots))
        axes.text(middle, 1.02, label, ha="center", transform=axes.get_xaxis_transform())
    axes.yaxis.set_major_formatter(style.PERCENT)
    axes.xaxis.grid(False)
    axes.set(xlabel=say("Seat"), ylabel=say("Wins"))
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
    names = [f"{say(ACTION_NAMES[a.action])} ({counted(a.cost, 'chip')})" for a in actions]
    axes.set_yticks(range(len(actions)), names)
    axes.axvline(0, color=style.INK, lw=0.8)
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    axes.yaxis.grid(False)
    axes.set(ylim=(len(actions) - 0.4, -0.6), xlabel=say("Winning chance lost without it (points)"))
    return figure
