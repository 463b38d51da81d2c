"""Which card to vary next, going by the curve."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from balance.arrays import Floats
from balance.zocken.solved import SolvedCard
from balance.zocken.tuning.curve import Curve
from balance.zocken.tuning.nearby import Nearby

HARD_BELOW, EASY_FROM = 0.25, 0.6
TAIL = 10  # one card in so many stays hard, and one easy
STEP_COST = 0.1  # each die or roll must earn this share of a change's gain
LEAST_MOVE = 0.015  # of the odds, for each die or roll: less is not worth a rewrite
LEAST_GAIN = 0.02  # of the variance of effects


def tails(p: Floats) -> tuple[int, int]:
    """How many cards are hard, and how many easy."""
    return int((p < HARD_BELOW).sum()), int((p >= EASY_FROM).sum())


def odds_of(cards: Sequence[SolvedCard]) -> Floats:
    return np.array([each.odds.p for each in cards])


def next_change(
    deck: Sequence[SolvedCard],
    chosen: Mapping[int, Nearby],
    open_cards: Collection[int],
    variants: Callable[[int], Sequence[Nearby]],
    curve: Curve,
) -> tuple[int, Nearby, float] | None:
    """The card, its variant and the share of the variance left; None if nothing is worth it."""
    size, first = len(deck), odds_of(deck)
    p = odds_of([chosen[at].solved if at in chosen else each for at, each in enumerate(deck)])
    effects = curve(p)
    variance = float(effects.var())
    if variance < 1e-12:
        return None
    needed = np.minimum(tails(first), math.ceil(size / TAIL))
    # No variant gains more than one that lands on the mean, so most cards need no solving.
    most = (effects - effects.mean()) ** 2 / (size - 1) / variance
    best, best_score = None, min(LEAST_GAIN, 0.75 / size)
    for at in sorted(open_cards, key=lambda at: (-most[at], at)):
        if most[at] <= best_score:
            break
        for variant in variants(at):
            if abs(variant.solved.odds.p - first[at]) < LEAST_MOVE * variant.steps:
                continue
            tried = p.copy()
            tried[at] = variant.solved.odds.p
            left = float(curve(tried).var()) / variance
            score = (1 - left) / (1 + STEP_COST * variant.steps)
            if score > best_score and (needed <= tails(tried)).all():
                best, best_score = (at, variant, left), score
    return best
