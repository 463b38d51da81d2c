"""Plots of a deck's rewards: chips against odds, and odds by table size."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from balance.defaults import TABLE_SIZES
from balance.games.zocken.card import NUMERIC_NOISE
from balance.games.zocken.rewards.result import RewardsResult
from balance.games.zocken.rewards.wording import MARKED, PANELS
from balance.results import plots as style
from balance.results.page import Plot
from balance.text.language import digits, say
from balance.text.numbers import METHODS, counted, listed, percent

MOST_LINES = 20
MOST_NAMED = 25
MARKS = {
    "ok": (MARKED["ok"], "o", style.BLUE),
    "doubtful": (MARKED["doubtful"], "s", style.GREY),
    "underpaid": (MARKED["underpaid"], "^", style.RED),
    "overpaid": (MARKED["overpaid"], "v", style.ORANGE),
    "unpriced": (MARKED["unpriced"], "D", style.GREY),
}


def chips_against_odds(rewards: RewardsResult) -> Plot:
    """A mark for each ranked card, with an arrow to the reward that it should have."""
    cards = rewards.table().frame()
    chips = pd.to_numeric(cards["chips"], errors="coerce").astype(float)
    means, suggested = (cards[key].astype(float) for key in ("mean_reward", "suggested"))
    cards["paid"] = chips.fillna(means).fillna(suggested)
    # No reward is suggested for a score card, so its arrow points to the nearest that fits.
    cards["suggested"] = suggested.fillna(means.clip(cards["range_low"], cards["range_high"]))
    verdicts = set(cards["verdict"])
    cards = cards[cards["paid"].notna() & cards["verdict"].isin(MARKS)]
    flagged = list(_flagged(cards)["name"])
    caption = say(
        "In a deck in order, the cards step down from left to right; equal cards share a mark."
    )
    cards["helped"] = (
        cards["p_extra_roll"].astype(float).where(lambda p: p > cards["p"] + NUMERIC_NOISE)
    )
    if cards["helped"].notna().any():
        caption += " " + say(
            "A grey band runs from a card to a tick at its odds with the extra roll."
        )
    if flagged:
        caption += " " + say("Each arrow points to the suggested reward.")
    if "impossible" in verdicts:
        caption += " " + say("Cards that can never be won are left out.")
    if "unranked" in verdicts:
        caption += " " + say("Cards without odds at this table size are left out.")
    if means.notna().any():
        caption += " " + say("A score card stands at its mean reward when won.")
    if (cards["method"] != "exact").any():
        caption += " " + say("Hollow marks have odds that are given, numeric or sampled.")
    verdict = (
        say("Flagged: {cards}.", cards=listed(flagged, most=12))
        if flagged
        else say("None is flagged.")
    )
    alt = say(
        "Scatter plot of chips against odds for {cards}. {verdict}",
        cards=counted(len(cards), "card", "cards"),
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
        axes.text(0.5, 0.5, say("No card is ranked."), ha="center", va="center")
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
    labels = [*(say(label) for label, _, _ in MARKS.values()), say("With extra roll")]
    order = [label for label in labels if label in marks]
    figure.legend(
        [marks[label] for label in order],
        order,
        loc="outside upper right",
        ncols=4 if len(order) < 5 else 3,
    )
    style.settle(figure)
    for group, axes in panels.items():
        points = shown[group]
        unpriced = points[points["verdict"] == "unpriced"]
        named = pd.concat([_flagged(points), unpriced]).head(MOST_NAMED)
        names = list(zip(named["name"], named["p"], named["paid"], strict=True))
        spots = points.melt("paid", ["p", "helped"]).dropna()
        style.name_points(axes, names, list(zip(spots["value"], spots["paid"], strict=True)))
    return figure


def _panel(axes: Axes, cards: pd.DataFrame, deck: pd.DataFrame) -> pd.DataFrame:
    """Draw one group, and return its cards where they were drawn."""
    floor = style.chance_axis(axes, [*cards["p"], *cards["helped"].dropna()])
    cards = cards.assign(p=cards["p"].clip(lower=floor), helped=cards["helped"].clip(lower=floor))
    log = axes.get_xscale() == "log"
    axes.set_xlabel(say("Odds of winning (log scale)") if log else say("Odds of winning"))
    _chips_axis(
        axes, deck[["paid", "suggested"]].min().min(), deck[["paid", "suggested"]].max().max()
    )
    if not (helped := cards[cards["helped"].notna()]).empty:
        ends, paid = helped["helped"], helped["paid"]
        axes.hlines(paid, helped["p"], ends, to_rgba(style.GREY, 0.1), lw=5)
        axes.scatter(ends, paid, 60, style.GREY, marker="|", label=say("With extra roll"))
    for verdict, (label, marker, colour) in MARKS.items():
        these = cards[cards["verdict"] == verdict]
        if these.empty:
            continue
        size = 38 if verdict in ("ok", "doubtful", "unpriced") else 70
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


def odds_by_table_size(rewards: RewardsResult) -> tuple[Plot, ...]:
    """A line for each all-player card. No plot if none has odds at two table sizes."""
    cards, sizes = rewards.sizes_table().frame(), [f"p_{players}" for players in TABLE_SIZES]
    cards = cards[cards[sizes].count(axis=1) > 1]  # one figure makes no line
    if cards.empty:
        return ()
    marks = cards["method"].map(
        lambda method: "" if method == "exact" else f" ({say(METHODS[method])})"
    )
    odds = cards[sizes].astype(float)
    odds.index = pd.Index(cards["name"].map(style.short) + marks)
    caption = say("The dashed line is an even share: one chance in as many as there are players.")
    if len(odds) > MOST_LINES:
        caption += " " + say(
            "The first {count} cards are drawn; the table has them all.", count=MOST_LINES
        )
    means = odds.mean().dropna()
    alt = say(
        "Line plot of the odds of {cards} by table size. On average they go from {first} "
        "at the smallest table to {last} at the largest.",
        cards=counted(len(odds), "all-player card", "all-player cards"),
        first=percent(means.iloc[0]),
        last=percent(means.iloc[-1]),
    )
    title = say("Odds by table size")
    return (Plot("odds-by-table-size", title, caption, alt, lambda: _sizes(odds.head(MOST_LINES))),)


def _sizes(odds: pd.DataFrame) -> Figure:
    figure = style.new_figure(max(3.6, 1 + 0.22 * len(odds)))
    axes = figure.subplots()
    sizes, top = np.array(TABLE_SIZES), max(0.5, odds.max().max()) * 1.06
    axes.plot(sizes, 1 / sizes, "--", color=style.INK, lw=1, zorder=3)
    odds = odds.sort_values(odds.columns[-1], kind="stable")
    colours = cycle([style.BLUE, style.RED, style.GREEN, style.ORANGE, style.PINK, style.SKY])
    gap, below = top * 0.2 / (figure.get_figheight() - 0.7), 0.0
    for at, (name, row) in enumerate(odds.iterrows()):
        colour = next(colours)
        axes.plot(sizes, row, color=colour, marker="os^Dv"[at % 5], ms=4.5, lw=1.3)
        if row.notna().any():
            last = row.dropna().iloc[-1]
            # Each name stands as near its line as the names below and above it allow.
            below = min(max(last, below + gap), top - gap * (len(odds) - at))
            line = {"arrowstyle": "-", "color": colour, "lw": 0.7, "ls": ":", "relpos": (0, 0.5)}
            end = (sizes[row.notna()][-1], last)
            axes.annotate(str(name), end, (sizes[-1] + 0.4, below), va="center", arrowprops=line)
    axes.set(xticks=sizes, xlim=(sizes[0] - 0.1, sizes[-1] + 0.1), ylim=(0, top))
    axes.set(xlabel=say("Players"), ylabel=say("Odds for the player whose turn it is"))
    axes.yaxis.set_major_formatter(style.PERCENT)
    return figure
