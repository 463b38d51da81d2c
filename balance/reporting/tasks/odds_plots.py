"""Exact against sampled odds, and odds by table size."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from balance.language import say
from balance.playing import TABLE_SIZES
from balance.reporting import plot_style as style
from balance.reporting.numbers import METHODS, counted, percent
from balance.reporting.page import Plot
from balance.reporting.table import Table

MOST_LINES = 20


def exact_against_sampled(odds: Table) -> tuple[Plot, ...]:
    cards = odds.frame()
    cards = cards[cards["mc_p"].notna() & (cards["method"] != "sampled")]
    if cards.empty:
        return ()
    cards = cards.astype(dict.fromkeys(["mc_p", "mc_low", "mc_high"], float))
    cards["missed"] = ~cards["p"].between(cards["mc_low"], cards["mc_high"])
    verdict = say("failed; see the findings") if cards["alarm"].any() else say("passed")
    caption = say(
        "Each card was also played with random dice, and this check {verdict}. The 95% "
        "interval holds the solved odds for {held} of {cards}; luck alone makes about 1 "
        "in 20 miss.",
        verdict=verdict,
        held=(~cards["missed"]).sum(),
        cards=counted(len(cards), "card"),
    )
    alt = say(
        "Sampled odds against exact odds, and the gap between them for each card. {caption}",
        caption=caption,
    )
    title = say("Exact against sampled")
    return (Plot("exact-against-sampled", title, caption, alt, lambda: _agreement(cards)),)


def _agreement(cards: pd.DataFrame) -> Figure:
    figure = style.new_figure(3.5)
    both, gaps = figure.subplots(1, 2, width_ratios=[2, 3])
    floor = style.chance_axis(both, list(cards["p"]))
    both.set_yscale(both.get_xscale())
    if floor:
        both.set_xticks(both.get_xticks()[::3])
        both.set_yticks(both.get_xticks())
        both.minorticks_off()
        both.set_xlim(floor / 1.4, min(1.1, cards["p"].max() * 1.4))
    ends = both.get_xlim()
    both.set(ylim=ends, xlabel=say("Exact odds"), ylabel=say("Sampled odds"))
    both.yaxis.set_major_formatter(style.PERCENT)
    both.plot(ends, ends, color=style.GREY, lw=0.8)
    both.scatter(
        cards["p"].clip(lower=floor), cards["mc_p"].clip(lower=floor), 18, style.BLUE, zorder=3
    )

    cards = cards.sort_values("p", kind="stable", ignore_index=True)
    gap = cards[["mc_p", "mc_low", "mc_high"]].sub(cards["p"], axis=0) * 100
    gaps.axhline(0, color=style.INK, lw=0.8)
    for missed, label, marker, colour in (
        (False, say("Interval holds the exact odds"), "o", style.BLUE),
        (True, say("Interval misses"), "s", style.RED),
    ):
        these = gap[cards["missed"] == missed]
        if not these.empty:
            gaps.vlines(these.index, these["mc_low"], these["mc_high"], colour, lw=1)
            gaps.scatter(these.index, these["mc_p"], 12, colour, marker=marker, label=label)
    gaps.set(
        xticks=[], xlabel=say("Cards, hardest to easiest"), ylabel=say("Sampled − exact (points)")
    )
    figure.legend(loc="outside upper right", ncols=2)
    return figure


def odds_by_table_size(table_sizes: Table) -> tuple[Plot, ...]:
    cards = table_sizes.frame()
    cards = cards[cards["method"] != "given"]  # one figure makes no line
    if cards.empty:
        return ()
    marks = cards["method"].map(
        lambda method: "" if method == "exact" else f" ({say(METHODS[method])})"
    )
    odds = cards[[f"p_{players}" for players in TABLE_SIZES]].astype(float)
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
        cards=counted(len(odds), "all-player card"),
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
