"""Are the chips right? Harder tasks must not pay less."""

import math
from collections.abc import Sequence
from fractions import Fraction
from statistics import NormalDist

from balance.errors import TooBigError
from balance.odds.task import Players
from balance.playing import TABLE_SIZES
from balance.sampling import FALSE_ALARM_RATE, Z95, Estimate
from balance.zocken import notices
from balance.zocken.card import TaskCard
from balance.zocken.lineup import Entry
from balance.zocken.ranking import allowed_chips, rank_cards
from balance.zocken.settings import RewardSettings
from balance.zocken.solved import USUAL, Basis, SolvedCard, solve_card
from balance.zocken.verdicts import (
    AtTable,
    CardReward,
    Group,
    Impossible,
    Price,
    RewardNote,
    Rewards,
    RewardWarning,
    VerdictChanges,
    WideBand,
)

__all__ = ["RewardSettings", "Rewards", "entries_of", "judge_rewards"]

_GROUP_OF: dict[Players, Group] = {1: "solo", 2: "duel", "all": "all"}


def judge_rewards(
    cards: Sequence[TaskCard], players: int, settings: RewardSettings, basis: Basis = USUAL
) -> Rewards:
    """Judge every card's reward at a table of this size."""
    solved = [solve_card(card, players, basis) for card in cards]
    entries = entries_of(solved, settings)
    prices = rank_cards(entries, settings)
    tables = _by_table_size(solved, prices, players, settings, basis)
    judged = tuple(
        _card_reward(each, price, tables[price.id], settings)
        for each, price in zip(solved, prices, strict=True)
    )
    bands = notices.reward_bands(entries, settings)
    warnings: list[RewardWarning] = [
        *(Impossible(id) for id in sorted(e.id for e in entries if not e.chance and not e.margin)),
        *(
            VerdictChanges(id, sizes)
            for id, sizes in sorted(tables.items())
            if len({size.verdict for size in sizes}) > 1
        ),
        *(WideBand(band) for band in bands if band.wide),
        *notices.outliers(judged, settings),
    ]
    notes: list[RewardNote] = [*notices.across_groups(entries, settings)]
    if entries and not bands:
        notes.append(notices.default_bands(settings))
    allowed = allowed_chips(entries, settings)
    return Rewards(judged, players, settings, allowed, bands, tuple(warnings), tuple(notes))


def entries_of(solved: Sequence[SolvedCard], settings: RewardSettings) -> list[Entry]:
    """Solved cards as `rank_cards` and `price_card` take them."""
    alarm_rate = FALSE_ALARM_RATE / max(1, len(solved) * len(TABLE_SIZES))
    return [
        Entry(
            each.card.id,
            _group(each.card, settings),
            _chance(each),
            each.card.chips,
            _margin(each.odds.interval, alarm_rate),
        )
        for each in solved
    ]


def _group(card: TaskCard, settings: RewardSettings) -> Group:
    return "deck" if settings.across_groups else _GROUP_OF[card.players]


def _chance(solved: SolvedCard) -> Fraction:
    card, odds = solved.card, solved.odds
    if card.task is None and card.given is not None:
        return card.given
    if odds.exact is not None:
        return odds.exact
    # A float has lost the fraction that was solved for, and 0.52 - 0.5 exceeds 2 points.
    simple = Fraction(odds.p).limit_denominator(1_000_000)
    return simple if math.isclose(simple, odds.p, rel_tol=1e-12) else Fraction(odds.p)


def _margin(interval: Estimate | None, alarm_rate: float) -> Fraction:
    """How far sampled odds may be out, at this rate of false alarms."""
    if interval is None:
        return Fraction(0)
    p = interval.value
    end = interval.high if p < 0.5 else interval.low
    per_trial = (end - p) ** 2 / (Z95**2 * end * (1 - end))  # 1 / trials, by Wilson's equation
    z = -NormalDist().inv_cdf(alarm_rate / 2)
    return Fraction(z * math.sqrt(p * (1 - p) * per_trial) + z**2 * per_trial)


def _by_table_size(
    solved: Sequence[SolvedCard],
    prices: Sequence[Price],
    players: int,
    settings: RewardSettings,
    basis: Basis,
) -> dict[str, tuple[AtTable, ...]]:
    """Each card's verdict at every table size; a size too big to work out is left out."""
    tables: dict[str, tuple[AtTable, ...]] = {price.id: () for price in prices}
    if all(each.card.players != "all" for each in solved):
        return tables
    for size in sorted({*TABLE_SIZES, players}):
        try:
            there = [
                solve_card(s.card, size, basis) if s.card.players == "all" else s for s in solved
            ]
        except TooBigError:
            continue
        verdicts = prices
        if size != players:
            verdicts = rank_cards(entries_of(there, settings), settings, explain=False)
        for each, price in zip(there, verdicts, strict=True):
            tables[price.id] += (AtTable(size, each.odds.p, price.verdict, price.suggested),)
    return tables


def _card_reward(
    solved: SolvedCard, price: Price, tables: tuple[AtTable, ...], settings: RewardSettings
) -> CardReward:
    card, p = solved.card, solved.odds.p
    return CardReward(
        solved,
        _group(card, settings),
        price,
        expected_chips=None if card.chips is None else p * card.chips,
        mean_attempts=1 / p if p > 0 else None,
        tables=tables if card.players == "all" else (),
    )
