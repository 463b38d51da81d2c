"""Chooses other dice or rolls, so that being dealt any card helps or hurts about equally.

A card's effect is the change in its holder's chance of winning. Games are too slow to try every
variant, so a curve of effect against odds is fitted to one run and stands in for them. Variants are
picked greedily on that curve; the new deck is then played, and the curve fitted again.
A card is open to change only if every kind of bot that plays finds that it hurts, or that it helps.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from balance.arrays import Floats
from balance.games.zocken.card import SolvedCard
from balance.games.zocken.simulate.outcome import Outcome
from balance.games.zocken.tune.nearby import Nearby, nearby
from balance.games.zocken.tune.proposal import Brief
from balance.sim.statistics import Estimate

HARD_BELOW, EASY_FROM = 0.25, 0.6
TAIL = 10  # one card in so many stays a hard solo card, and one easy
STEP_COST = 0.1  # each die or roll must earn this share of a change's gain
LEAST_MOVE = 0.015  # of the odds, for each die or roll: less is not worth a rewrite
LEAST_GAIN = 0.02  # of the variance of effects
TARGET = 0.6  # of the first spread of effects; going further would cost the deck its variety
MOST_ROUNDS = 4
MOST_REFUSALS = 50  # in a round, of variants that would cost the deck its rewards
_HALFWAYS = np.geomspace(0.02, 20, 60)

Varied = Mapping[int, Nearby]  # by place in the deck, the first chosen first


@dataclass(frozen=True)
class EffectCurve:
    """A card's effect by its odds: `slope * p / (p + halfway)`, up to a constant.

    It flattens out because a card costs about 1/p turns.
    """

    slope: float
    halfway: float

    def __call__(self, p: Floats) -> Floats:
        return self.slope * p / (p + self.halfway)


def fit_curve(p: Floats, effects: Floats) -> EffectCurve:
    """The least-squares curve. It is flat unless the odds explain most of the effects' spread."""
    shapes = p / (p + _HALFWAYS[:, None])
    shapes -= shapes.mean(axis=1, keepdims=True)
    centred = effects - effects.mean()
    products = shapes @ centred
    slopes = products / np.maximum((shapes**2).sum(axis=1), 1e-18)
    best = int((slopes * products).argmax())
    explains = slopes[best] * products[best] > (centred**2).sum() / 2
    return EffectCurve(float(slopes[best]) if explains else 0.0, float(_HALFWAYS[best]))


def tails(cards: Sequence[SolvedCard]) -> tuple[int, int]:
    """How many solo cards are hard but can be won, and how many solo and duel cards are easy."""
    hard = sum(each.card.players == 1 and 0 < each.odds.p < HARD_BELOW for each in cards)
    return hard, sum(each.card.players != "all" and each.odds.p >= EASY_FROM for each in cards)


def odds_of(cards: Sequence[SolvedCard]) -> Floats:
    """Each card's chance, as an array."""
    return np.array([each.odds.p for each in cards])


def _ease(card: SolvedCard) -> float:
    """Midway between its odds with and without the extra roll, which players often buy."""
    return (card.odds.p + (card.odds.p_extra_roll or card.odds.p)) / 2


def _eases(deck: Sequence[SolvedCard], chosen: Varied) -> Floats:
    return np.array([_ease(each) for each in with_variants(deck, chosen)])


def with_variants(deck: Sequence[SolvedCard], chosen: Varied) -> list[SolvedCard]:
    """The deck with the chosen variants in their cards' places."""
    return [chosen[at].solved if at in chosen else each for at, each in enumerate(deck)]


def agreed_way(effects: Sequence[Estimate | None]) -> int:
    """1 if all these effects of a card call for better odds, -1 if all for worse, or else 0."""
    hurts = all(effect and effect.high < 0 for effect in effects)
    return hurts - all(effect and effect.low > 0 for effect in effects)


def helps(old: SolvedCard, variant: Nearby, way: int, players: int) -> bool:
    """Whether the odds move far enough that `way`, and an all-player card's towards even."""
    was, now = old.odds.p, variant.solved.odds.p
    if old.card.players == "all" and abs(now - 1 / players) >= abs(was - 1 / players):
        return False
    return (now - was) * way >= LEAST_MOVE * variant.steps


def next_change(
    deck: Sequence[SolvedCard],
    chosen: Varied,
    open_cards: Collection[int],
    variants: Callable[[int], Sequence[Nearby]],
    curve: EffectCurve,
    refused: Collection[tuple[int, Nearby]] = (),
) -> tuple[int, Nearby, float] | None:
    """The card, its variant and the share of the variance left; None if nothing is worth it."""
    size, cards, p = len(deck), with_variants(deck, chosen), _eases(deck, chosen)
    effects = curve(p)
    variance = float(effects.var())
    if variance < 1e-12:
        return None
    needed = np.minimum(tails(deck), math.ceil(size / TAIL))
    # No variant gains more than one that lands on the mean, so most cards need no solving.
    most = (effects - effects.mean()) ** 2 / (size - 1) / variance
    best, best_score = None, min(LEAST_GAIN, 0.75 / size)
    for at in sorted(open_cards, key=lambda at: (-most[at], at)):
        if most[at] <= best_score:
            break
        for variant in variants(at):
            tried = p.copy()
            tried[at] = _ease(variant.solved)
            left = float(curve(tried).var()) / variance
            score = (1 - left) / (1 + STEP_COST * variant.steps)
            if (
                score > best_score
                and (needed <= tails([*cards[:at], variant.solved, *cards[at + 1 :]])).all()
                and (at, variant) not in refused
            ):
                best, best_score = (at, variant, left), score
    return best


def even_out(
    deck: Sequence[SolvedCard],
    brief: Brief,
    play: Callable[[Varied, int], Sequence[Outcome]],
    allowed: Callable[[Collection[int]], bool],
    payable: Callable[[Varied], bool],
) -> Varied:
    """The variants of the most even deck that was played. `play` gives each kind of bot's games.

    `allowed` says whether these cards may all be changed, `payable` whether the rewards survive.
    """
    chosen: dict[int, Nearby] = {}
    played = play(chosen, 0)
    ways = [agreed_way([run.cards[at].effect for run in played]) for at in range(len(deck))]

    @cache
    def variants(at: int) -> list[Nearby]:
        near = nearby(deck[at], brief.vary, brief.players, brief.basis, brief.rules.dice_in_box)
        return [each for each in near if helps(deck[at], each, ways[at], brief.players)]

    if not all(run.effect_spread and run.effect_spread.low for run in played):
        return chosen
    spreads = _spreads(played)
    target = TARGET * spreads[0]
    # Changing some cards moves the effects of all, so the curve holds only near its own deck.
    for turn in range(1, MOST_ROUNDS + 1):
        curve, tried, expected = _curve(deck, chosen, played[0]), dict(chosen), spreads[0]
        refused: list[tuple[int, Nearby]] = []
        while expected > target and len(refused) < MOST_REFUSALS:
            open_cards = [at for at, way in enumerate(ways) if way and allowed({*tried, at})]
            if not (change := next_change(deck, tried, open_cards, variants, curve, refused)):
                break
            at, variant, left = change
            if not payable({**tried, at: variant}):
                refused.append((at, variant))
                continue
            tried[at] = variant
            expected *= left**0.5
        if tried == chosen:
            break
        played = play(tried, turn)
        if not (_spreads(played) < spreads).all():
            break
        chosen, spreads = tried, _spreads(played)
    return chosen


def _spreads(played: Sequence[Outcome]) -> Floats:
    return np.array([run.effect_spread.value if run.effect_spread else np.inf for run in played])


def _curve(deck: Sequence[SolvedCard], chosen: Varied, played: Outcome) -> EffectCurve:
    p = _eases(deck, chosen)
    effects = np.array([card.effect.value if card.effect else np.nan for card in played.cards])
    known = ~np.isnan(effects)
    return fit_curve(p[known], effects[known]) if known.any() else EffectCurve(0, 1)
