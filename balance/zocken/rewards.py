"""Are the chips right? Harder tasks must not pay less."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from balance.errors import TooBigError
from balance.figures import Figure
from balance.playing import TABLE_SIZES
from balance.sampling import rate_per_test
from balance.zocken import notices
from balance.zocken.card import TaskCard
from balance.zocken.lineup import Entry
from balance.zocken.ranking import allowed_chips, rank_cards
from balance.zocken.settings import RewardSettings
from balance.zocken.solved import USUAL, Basis, SolvedCard, solve_card, solved_for
from balance.zocken.verdicts import (
    GROUP_OF,
    AtTable,
    CardReward,
    Group,
    Impossible,
    Price,
    RewardNote,
    Rewards,
    RewardWarning,
    TooBigAt,
    VerdictChanges,
    WideBand,
)

__all__ = ["RewardSettings", "Rewards", "entries_of", "judge_rewards"]


def judge_rewards(
    cards: Sequence[TaskCard], players: int, settings: RewardSettings, basis: Basis = USUAL
) -> Rewards:
    """Judge the reward of every card that has a copy, at a table of this size."""
    solved = [solve_card(card, players, basis) for card in cards if card.copies]
    entries = entries_of(solved, settings)
    prices = rank_cards(entries, settings)
    tables, too_big = _by_table_size(solved, prices, players, settings, basis)
    judged = tuple(
        _card_reward(each, price, _with_own(tables[price.id], each, price, players), settings)
        for each, price in zip(solved, prices, strict=True)
    )
    bands = notices.reward_bands(entries, settings)
    warnings: list[RewardWarning] = [
        *(Impossible(id) for id in sorted(e.id for e in entries if not e.chance and not e.margin)),
        *_verdict_changes(tables, prices, players),
        *(WideBand(band) for band in bands if band.wide),
        *notices.outliers(judged, settings),
    ]
    notes: list[RewardNote] = [*too_big, *notices.across_groups(entries, settings)]
    if entries and not bands:
        notes.append(notices.default_bands(settings))
    allowed = allowed_chips(entries, settings)
    return Rewards(judged, players, settings, allowed, bands, tuple(warnings), tuple(notes))


def entries_of(solved: Sequence[SolvedCard], settings: RewardSettings) -> list[Entry]:
    """Solved cards as `rank_cards` and `price_card` take them."""
    rate = rate_per_test(len(solved) * len(TABLE_SIZES))
    return [
        Entry(
            each.card.id,
            _group(each.card, settings),
            _chance(each),
            each.card.chips,
            _margin(each, rate),
        )
        for each in solved
    ]


def _group(card: TaskCard, settings: RewardSettings) -> Group:
    return "deck" if settings.across_groups else GROUP_OF[str(card.players)]


def _chance(solved: SolvedCard) -> Fraction:
    card, odds = solved.card, solved.odds
    if card.task is None and card.given is not None:
        return card.given
    if odds.exact is not None:
        return odds.exact
    # A float has lost the fraction that was solved for, and 0.52 - 0.5 exceeds 2 points.
    simple = Fraction(odds.p).limit_denominator(1_000_000)
    return simple if math.isclose(simple, odds.p, rel_tol=1e-12) else Fraction(odds.p)


def _margin(solved: SolvedCard, rate: float) -> Fraction:
    trials = solved.sample.trials if solved.sample else 0
    return Fraction(Figure(solved.odds.p, trials).margin(rate))


def _by_table_size(
    solved: Sequence[SolvedCard],
    prices: Sequence[Price],
    players: int,
    settings: RewardSettings,
    basis: Basis,
) -> tuple[dict[str, tuple[AtTable, ...]], list[TooBigAt]]:
    """Each card's verdict at every table size, and the cards that rule a size out.

    So that the sizes can be compared, a card with odds for only one is left out of them all.
    """
    tables: dict[str, tuple[AtTable, ...]] = {price.id: () for price in prices}
    solved = [each for each in solved if not each.card.one_table_size]
    if all(each.card.players != "all" for each in solved):
        return tables, []
    too_big: dict[str, tuple[int, ...]] = {}
    for size in TABLE_SIZES:
        there = []
        for each in solved:
            try:
                there.append(solved_for(each, size, basis))
            except TooBigError:
                too_big[each.card.id] = (*too_big.get(each.card.id, ()), size)
        if len(there) < len(solved):  # each verdict hangs on the other cards' odds
            continue
        verdicts = prices
        if size != players or len(there) < len(prices):
            verdicts = rank_cards(entries_of(there, settings), settings, explain=False)
        for each, price in zip(there, verdicts, strict=True):
            tables[price.id] += (AtTable(size, each.odds.p, price.verdict, price.suggested),)
    return tables, [TooBigAt(id, sizes) for id, sizes in sorted(too_big.items())]


def _with_own(
    tables: tuple[AtTable, ...], solved: SolvedCard, price: Price, players: int
) -> tuple[AtTable, ...]:
    """At the run's own table size, the verdict is the one among all the cards."""
    own = AtTable(players, solved.odds.p, price.verdict, price.suggested)
    others = (table for table in tables if table.players != players)
    return tuple(sorted([own, *others], key=lambda table: table.players))


def _verdict_changes(
    tables: dict[str, tuple[AtTable, ...]], prices: Sequence[Price], players: int
) -> Iterator[VerdictChanges]:
    for price in sorted(prices, key=lambda price: price.id):
        # A verdict that hangs on given odds says nothing about the table size.
        sizes = [t for t in tables[price.id] if t.players != players or t.verdict == price.verdict]
        if len({size.verdict for size in sizes}) > 1:
            yield VerdictChanges(price.id, tuple(sizes))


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
