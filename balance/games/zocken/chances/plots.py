"""Plots of a deck's odds: exact against sampled, and each score card's scores."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance.games.zocken.chances.columns import card_bars, score_summary
from balance.games.zocken.chances.figures import CardOdds
from balance.games.zocken.chances.result import OddsResult
from balance.results import plots as style
from balance.results.page import Plot
from balance.text.language import say
from balance.text.numbers import counted

MOST_CHARTS = 12


def exact_against_sampled(odds: OddsResult) -> tuple[Plot, ...]:
    """The Monte Carlo check of each solved card. No plot if none was rolled."""
    cards = odds.table().frame()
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
        cards=counted(len(cards), "card", "cards"),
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


def score_bars(odds: OddsResult) -> tuple[Plot, ...]:
    """A bar chart for each score card. No plot if there is none."""
    cards = [card for card in odds.cards if card.scores is not None]
    if not cards:
        return ()
    caption = say("The dashed line is the mean. A hatched bar is no score, which counts as 0.")
    if any(bar.or_more for card in cards[:MOST_CHARTS] for bar in card_bars(card)):
        caption += " " + say("With unlimited rolls, the last bar also holds all higher scores.")
    if len(cards) > MOST_CHARTS:
        caption += " " + say(
            "The first {count} cards are drawn; the table has them all.", count=MOST_CHARTS
        )
    drawn = cards[:MOST_CHARTS]
    means = "; ".join(f"{card.label}: {score_summary(card)}" for card in drawn)
    alt = say("Bar charts of each card's scores. {means}.", means=means)
    title = say("How often each score comes up")
    return (Plot("score-bars", title, caption, alt, lambda: _scores(drawn)),)


def _scores(cards: Sequence[CardOdds]) -> Figure:
    across = 2 if len(cards) == 4 else min(3, len(cards))
    down = -(-len(cards) // across)
    figure = style.new_figure(2.7 * down)
    for at, card in enumerate(cards, 1):
        axes, found = figure.add_subplot(down, across, at), card_bars(card)
        middles = [(bar.low + bar.high) / 2 for bar in found]
        widths = [0.8 * (bar.high - bar.low + 1) for bar in found]
        # The edge keeps a bar in sight when the scores lie far apart.
        axes.bar(middles, [bar.p for bar in found], widths, color=style.BLUE, ec=style.BLUE, lw=0.6)
        if card.p is not None and card.p < 1:
            zero = sum(bar.p for bar in found if bar.low <= 0 <= bar.high)
            width = max(widths, default=0.8)
            axes.bar(0, 1 - card.p, width, zero, color="white", ec=style.GREY, hatch="////")
        axes.axvline(card.mean or 0, color=style.INK, ls="--", lw=1)
        axes.set(title=f"{style.short(card.label)}\n{score_summary(card)}", xlabel=say("Score"))
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
        axes.xaxis.grid(False)
        axes.yaxis.set_major_formatter(style.PERCENT)
    return figure
