"""Chips against odds: a deck in order is a staircase that falls to the right."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from balance.language import digits, later, say
from balance.reporting import plot_style as style
from balance.reporting.numbers import counted, listed
from balance.reporting.page import Plot
from balance.reporting.table import Table

MOST_NAMED = 25
PANELS = {
    "solo": later("Solo cards"),
    "duel": later("Duels"),
    "all": later("All-player cards"),
    "deck": later("All cards"),
}
MARKS = {
    "ok": (later("In order"), "o", style.BLUE),
    "underpaid": (later("Underpaid"), "^", style.RED),
    "overpaid": (later("Overpaid"), "v", style.ORANGE),
    "unpriced": (later("Unpriced, at its suggested reward"), "D", style.GREY),
}


def chips_against_odds(rewards: Table) -> Plot:
    cards = rewards.frame()
    cards["paid"] = cards["chips"].astype(float).fillna(cards["suggested"])
    flagged = list(_flagged(cards)["name"])
    caption = say(
        "In a deck in order, the cards step down from left to right; equal cards share a mark."
    )
    if flagged:
        caption += " " + say("Each arrow points to the suggested reward.")
    if (cards["method"] != "exact").any():
        caption += " " + say("Hollow marks have odds that are given, numeric or sampled.")
    verdict = (
        say("Flagged: {cards}.", cards=listed(flagged, most=12))
        if flagged
        else say("None is flagged.")
    )
    alt = say(
        "Scatter plot of chips against odds for {cards}. {verdict}",
        cards=counted(len(cards), "card"),
        verdict=verdict,
    )
    return Plot("chips-against-odds", say("Chips against odds"), caption, alt, lambda: _draw(cards))


def _flagged(cards: pd.DataFrame) -> pd.DataFrame:
    """Worst first, so that those are named when room runs out."""
    flagged = cards[cards["verdict"].isin(["overpaid", "underpaid"])]
    move = (flagged["suggested"] - flagged["paid"]).abs()
    return flagged.loc[move.sort_values(ascending=False, kind="stable").index]


def _draw(cards: pd.DataFrame) -> Figure:
    groups = [group for group in PANELS if (cards["group"] == group).any()]
    if not groups:
        figure = style.new_figure(1.0)
        axes = figure.subplots()
        axes.set_axis_off()
        axes.text(0.5, 0.5, say("No card has a copy."), ha="center", va="center")
        return figure
    main, minor = groups[0], groups[1:]
    figure = style.new_figure(5.6 if minor else 4.4)
    grid = figure.add_gridspec(
        1 + bool(minor), len(minor) or 1, height_ratios=[3, 2][: len(groups)]
    )
    panels = {main: figure.add_subplot(grid[0, :])}
    panels |= {group: figure.add_subplot(grid[1, at]) for at, group in enumerate(minor)}
    shown = {}
    for group, axes in panels.items():
        axes.set_title(say(PANELS[group]))
        shown[group] = _panel(axes, cards[cards["group"] == group], cards)
    marks = {
        label: mark
        for axes in panels.values()
        for mark, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    order = [say(label) for label, _, _ in MARKS.values() if say(label) in marks]
    figure.legend([marks[label] for label in order], order, loc="outside upper right", ncols=4)
    style.settle(figure)
    for group, axes in panels.items():
        points = shown[group]
        unpriced = points[points["verdict"] == "unpriced"]
        named = pd.concat([_flagged(points), unpriced]).head(MOST_NAMED)
        labels = list(zip(named["name"], named["p"], named["paid"], strict=True))
        style.name_points(axes, labels, list(zip(points["p"], points["paid"], strict=True)))
    return figure


def _panel(axes: Axes, cards: pd.DataFrame, deck: pd.DataFrame) -> pd.DataFrame:
    """Draw one group, and return its cards where they were drawn."""
    cards = cards.assign(p=cards["p"].clip(lower=style.chance_axis(axes, list(cards["p"]))))
    log = axes.get_xscale() == "log"
    axes.set_xlabel(say("Odds of winning (log scale)") if log else say("Odds of winning"))
    _chips_axis(
        axes, deck[["paid", "suggested"]].min().min(), deck[["paid", "suggested"]].max().max()
    )
    for verdict, (label, marker, colour) in MARKS.items():
        these = cards[cards["verdict"] == verdict]
        if these.empty:
            continue
        size = 38 if verdict in ("ok", "unpriced") else 70
        axes.scatter([], [], size, colour, marker=marker, label=say(label))
        fills = [colour if method == "exact" else "white" for method in these["method"]]
        axes.scatter(
            these["p"],
            these["paid"],
            size,
            fills,
            marker=marker,
            edgecolors=colour,
            alpha=0.85,
            zorder=3,
        )
    flagged = _flagged(cards).head(MOST_NAMED)
    for p, paid, suggested, verdict in flagged[["p", "paid", "suggested", "verdict"]].to_numpy():
        arrow = {"arrowstyle": "->", "color": MARKS[verdict][2], "lw": 1, "shrinkA": 5}
        axes.annotate("", (p, suggested), (p, paid), arrowprops=arrow, zorder=2)
    return cards


def _chips_axis(axes: Axes, least: float, most: float) -> None:
    if most > 12 * max(least, 1):
        axes.set_yscale("symlog", linthresh=1, linscale=0.3)
        steps = (1, 2, 5) if most < 1e4 else (1,)
        ticks = [step * 10**power for power in range(len(str(int(most)))) for step in steps]
        axes.set_yticks([0, *ticks])
        axes.yaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_major_formatter(FuncFormatter(lambda chips, _: digits(f"{chips:,.0f}")))
        axes.set(ylim=(least * 0.8 - 0.4, most * 1.6), ylabel=say("Chips (log scale)"))
    else:
        margin = max(0.6, (most - least) / 10)
        axes.yaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        axes.set(ylim=(least - margin, most + margin), ylabel=say("Chips"))
