"""The verdicts on what whole games of Zocken show. They are made here, and worded elsewhere."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from balance.games.zocken.card import TaskCard
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.simulate.outcome import (
    CardOutcome,
    ChipWorth,
    GameResults,
    NeutralRewards,
    Outcome,
)
from balance.sim.statistics import Estimate
from balance.sim.verdicts import SLIGHT, SeatVerdict, surely

LOPSIDED = 1.5  # times an equal share of the wins

MakesUp = Literal["about", "nearly", "too_little", "too_much", "unclear"]
Named = tuple[str, Estimate]  # a card's id or an action, and its figure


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


@dataclass(frozen=True)
class ChipVerdict:
    """Whether one more starting chip helps."""

    worth: ChipWorth
    sign: Literal["helps", "hurts", "unclear"]
    idle: bool  # the bots bought nothing


@dataclass(frozen=True)
class ZockenVerdicts:
    """None stands for what the games do not show."""

    equally_hard: bool
    hard_cards: HardCardVerdict | None
    worst_card: Named | None
    best_card: Named | None
    neutral: NeutralVerdict | None
    chip: ChipVerdict
    best_action: Named | None  # by the loss without it, for each chip of its price
    never_bought: tuple[str, ...]  # empty if nothing at all was bought
    late_draws: bool  # forced draws in the last round may be why a later seat wins most


def judge_games(setup: Setup, found: GameResults, seats: SeatVerdict) -> ZockenVerdicts:
    """Every verdict on a run and its experiments."""
    odds, outcome, chip = [each.odds.p for each in setup.cards], found.outcome, found.chip
    effects = [(card.id, card.effect) for card in outcome.cards if card.effect]
    effects.sort(key=lambda each: each[1].value)
    losses = [(a.action, loss) for a in found.actions if (loss := a.loss_per_chip) and loss.low > 0]
    bought = {each.action for each in found.actions if each.bought.value}
    return ZockenVerdicts(
        equally_hard=min(odds) == max(odds),
        hard_cards=judge_hard_cards(odds, outcome),
        worst_card=effects[0] if effects and surely(effects[0][1]) else None,
        best_card=effects[-1] if effects and surely(effects[-1][1]) else None,
        neutral=_neutral(setup, found.neutral, outcome.effect_spread),
        chip=ChipVerdict(
            chip,
            "helps" if chip.win.low > 0 else "hurts" if chip.win.high < 0 else "unclear",
            not bought,
        ),
        best_action=max(losses, key=lambda each: each[1].value, default=None),
        never_bought=tuple(a.action for a in found.actions if bought and a.action not in bought),
        late_draws=(
            seats.best > seats.worst and "force_draw" in bought and setup.rules.last_round_draw
        ),
    )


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


def _neutral(
    setup: Setup, neutral: NeutralRewards, spread: Estimate | None
) -> NeutralVerdict | None:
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
