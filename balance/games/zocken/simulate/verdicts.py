"""The verdicts on what whole games of Zocken show. They are made here, and worded elsewhere."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from balance.games.zocken.card import TaskCard
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.simulate.outcome import CardOutcome, NeutralRewards, Outcome
from balance.sim.statistics import Estimate
from balance.sim.verdicts import SLIGHT, surely

LOPSIDED = 1.5  # times an equal share of the wins

MakesUp = Literal["about", "nearly", "too_little", "too_much", "unclear"]


@dataclass(frozen=True)
class HardCardVerdict:
    """Whether its reward makes up for being dealt a card of the hardest third."""

    makes_up: MakesUp
    hard: int  # how many cards, and the best odds and mean effect among them
    odds: float
    hard_effect: Estimate
    easy: int
    easy_effect: Estimate
    lopsided: bool  # one seat wins so often that any card matters less


@dataclass(frozen=True)
class NeutralVerdict:
    """How many cards have each verdict of `NeutralReward`."""

    in_range: int
    too_weak: int
    too_strong: int
    unclear: int
    beyond: tuple[TaskCard, ...]  # those too weak or too strong


def judge_hard_cards(odds: Sequence[float], outcome: Outcome) -> HardCardVerdict | None:
    """Sets the hardest third of the cards against the easiest. None if the games cannot tell."""
    ranked, third = sorted(odds), max(1, len(odds) // 3)
    hard = [at for at, p in enumerate(odds) if p <= ranked[third - 1] and p < ranked[-1]]
    easy = [at for at, p in enumerate(odds) if p >= ranked[-third] and at not in hard]
    hurt, helped = (_mean_effect([outcome.cards[at] for at in rows]) for rows in (hard, easy))
    if hurt is None or helped is None:
        return None
    makes_up: MakesUp = "unclear"
    if all(abs(end) < SLIGHT for end in (hurt.low, hurt.high, helped.value)):
        makes_up = "nearly" if hurt.high < 0 else "about"
    elif surely(hurt):
        makes_up = "too_little" if hurt.value < 0 else "too_much"
    lopsided = max(seat.low for seat in outcome.seats) > LOPSIDED / len(outcome.seats)
    most = max(odds[at] for at in hard)
    return HardCardVerdict(makes_up, len(hard), most, hurt, len(easy), helped, lopsided)


def _mean_effect(cards: Sequence[CardOutcome]) -> Estimate | None:
    """Errors are added as if independent. Cards compete for one win, so that errs wide."""
    effects = [card.effect for card in cards if card.effect]
    if not cards or len(effects) < len(cards):
        return None
    value = sum(each.value for each in effects) / len(cards)
    margin = math.hypot(*((each.high - each.low) / 2 for each in effects)) / len(cards)
    return Estimate(value, value - margin, value + margin)


def judge_neutral(
    setup: Setup, neutral: NeutralRewards, spread: Estimate | None
) -> NeutralVerdict | None:
    """Counts the cards that a reward could make neutral. None if the games cannot tell."""
    verdicts = [card.verdict for card in neutral.cards]
    # Among many cards a few verdicts come by luck, so the deck must first be shown to be uneven.
    if not (spread and spread.low) or set(verdicts) == {"unclear"}:
        return None
    cards = zip(setup.cards, verdicts, strict=True)
    return NeutralVerdict(
        in_range=verdicts.count("in_range"),
        too_weak=verdicts.count("too_weak"),
        too_strong=verdicts.count("too_strong"),
        unclear=verdicts.count("unclear"),
        beyond=tuple(each.card for each, verdict in cards if verdict in ("too_weak", "too_strong")),
    )
