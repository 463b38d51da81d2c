"""Lays out the plot of chips against odds, which the page draws as SVG.

The report's plot needs matplotlib, which is too slow to follow each save.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import median

from balance.games.zocken.rewards.result import RewardRow
from balance.games.zocken.rewards.wording import MARKED, PANELS, VERDICT
from balance.games.zocken.wording import CHIPS, ODDS
from balance.text.language import say
from balance.text.numbers import tick_percent, whole

MOST_NAMED = 6  # in one panel
_FLAGGED = ("overpaid", "underpaid")

# Where a value lies from 0 to 1, the ticks, and the title.
Axis = tuple[Callable[[float], float], tuple[tuple[float, str], ...], str]


@dataclass(frozen=True)
class Dot:
    """A card's mark. Places run from 0 to 1, from the left and from the bottom."""

    id: str
    label: str
    verdict: str
    x: float
    y: float
    due: float  # where its suggested reward lies
    exact: bool
    tier: int  # above 0 if it must step aside for a neighbour
    name: str = ""  # if there is room to write it


@dataclass(frozen=True)
class Panel:
    """The cards of one group, which are ranked against each other."""

    title: str
    x_title: str
    y_title: str
    x_ticks: tuple[tuple[float, str], ...]
    y_ticks: tuple[tuple[float, str], ...]
    dots: tuple[Dot, ...]  # hardest first


def panels(cards: Sequence[RewardRow]) -> tuple[Panel, ...]:
    """A panel for each group that has a ranked card. They share the axis of chips."""
    ranked = [card for card in cards if card.verdict in MARKED and _paid(card) is not None]
    if not ranked:
        return ()
    up, y_ticks, y_title = _chips_axis([f(card) or 0 for card in ranked for f in (_paid, _due)])
    found: list[Panel] = []
    for group, title in PANELS.items():
        own = sorted((card for card in ranked if card.group == group), key=lambda c: c.p or 0)
        if not own:
            continue
        across, x_ticks, x_title = _chance_axis([card.p or 0 for card in own])
        dots: list[Dot] = []
        taken: dict[float, list[float]] = {}  # by height: the last place in each tier
        gap = 0.035 if found else 0.016  # a mark's width; the later panels are narrower
        for card in own:
            x, y, due = across(card.p or 0), up(_paid(card) or 0), up(_due(card))
            tiers = taken.setdefault(y, [])
            tier = next((at for at, last in enumerate(tiers) if x - last >= gap), len(tiers))
            tiers[tier : tier + 1] = [x]
            exact = card.method == "exact"
            dots.append(Dot(card.id, _label(card), card.verdict, x, y, due, exact, tier))
        found.append(Panel(say(title), x_title, y_title, x_ticks, y_ticks, _named(dots, own)))
    return tuple(found)


def _label(card: RewardRow) -> str:
    return say(
        "{card}: {odds}, chips: {chips}, {verdict}",
        card=card.label,
        odds=ODDS.text(card.odds),
        chips=CHIPS.text(card.chips) or "–",
        verdict=VERDICT.text(card.verdict),
    )


def _paid(card: RewardRow) -> float | None:
    """A score card stands at its mean, and an unpriced card at its suggested reward."""
    pays = card.chips if isinstance(card.chips, int) else card.mean_reward
    return card.suggested if pays is None else pays


def _due(card: RewardRow) -> float:
    """No reward is suggested for a score card, so its own is moved to the nearest that fits."""
    paid = _paid(card) or 0
    if card.verdict not in _FLAGGED or not card.range:
        return paid
    low, high = card.range
    return min(max(paid, low), high) if card.suggested is None else card.suggested


def _named(dots: Sequence[Dot], cards: Sequence[RewardRow]) -> tuple[Dot, ...]:
    """The worst cards get their names, unless two would collide."""
    by_id, named = {dot.id: dot for dot in dots}, list[Dot]()
    flagged = (card for card in cards if card.verdict in _FLAGGED)
    for card in sorted(flagged, key=lambda card: -abs(_due(card) - (_paid(card) or 0))):
        dot, name = by_id[card.id], card.label
        clear = all(abs(dot.x - other.x) > 0.25 or abs(dot.y - other.y) > 0.2 for other in named)
        if clear and len(named) < MOST_NAMED:
            named.append(dot)
            by_id[dot.id] = replace(dot, name=name if len(name) <= 22 else f"{name[:20]}…")
    return tuple(by_id.values())


def _chance_axis(chances: Sequence[float]) -> Axis:
    """Logarithmic if most are small, as in the report."""
    possible = [chance for chance in chances if chance > 0]
    if not (possible and median(possible) < 0.15 and max(possible) > 30 * min(possible)):
        ticks = tuple((fifth / 5, tick_percent(fifth / 5)) for fifth in range(6))
        return float, ticks, say("Odds of winning")
    powers = min(10, math.ceil(-math.log10(min(possible))))

    def place(chance: float) -> float:
        return 1 + math.log10(max(chance, 10.0**-powers)) / powers

    marks = [10.0**-power for power in range(0, powers + 1, math.ceil(powers / 5))]
    ticks = tuple((place(mark), tick_percent(mark)) for mark in marks)
    return place, ticks, say("Odds of winning (log scale)")


def _chips_axis(chips: Sequence[float]) -> Axis:
    least, most = math.floor(min(chips)), math.ceil(max(chips))
    log = most > 12 * max(least, 1)
    scale: Callable[[float], float] = math.log1p if log else float
    low, high = scale(least) - 0.5, scale(most) + 0.5

    def place(paid: float) -> float:
        return (scale(max(paid, least)) - low) / (high - low)

    marks: Sequence[int] = range(least, most + 1, max(1, math.ceil((most - least) / 7)))
    if log:
        steps = (1, 3) if most < 10**4 else (1,)
        marks = [n for power in range(10) for s in steps if least <= (n := s * 10**power) <= most]
    ticks = tuple((place(mark), whole(mark)) for mark in marks)
    return place, ticks, say("Chips (log scale)") if log else say("Chips")
