"""Judges a deck's rewards: ranks its cards at each table size, and looks for odd prices."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product
from statistics import median
from typing import get_args

import numpy as np

from balance.arrays import Mask
from balance.defaults import TABLE_SIZES
from balance.errors import TooBigError
from balance.games.zocken.card import USUAL, Basis, SolvedCard, TaskCard, solve_card
from balance.games.zocken.rewards.ranking import (
    Entry,
    Lineup,
    allowed_chips,
    decimal,
    group_lineups,
    price_card,
    rank_cards,
    winnable,
)
from balance.games.zocken.rewards.verdicts import (
    GROUP_OF,
    AcrossGroups,
    AtTable,
    Band,
    CardReward,
    DefaultBands,
    Flat,
    Group,
    Impossible,
    Outlier,
    Price,
    RewardNote,
    Rewards,
    RewardWarning,
    TooBigAt,
    VerdictChanges,
    WideBand,
    worst_flagged,
)
from balance.games.zocken.rules import RewardSettings
from balance.sim.statistics import Estimate, rate_per_test

GROUPS: tuple[Group, ...] = get_args(Group)
_FEWEST_FOR_A_MEDIAN = 4
_FEWEST_FOR_A_TREND = 4
NEIGHBOURS_A_SIDE = 2


def reward_bands(entries: Sequence[Entry], settings: RewardSettings) -> tuple[Band, ...]:
    """The odds that each reward covers, by group and then by reward."""
    paying: dict[tuple[int, int], list[Entry]] = {}
    for entry in sorted(
        entries, key=lambda entry: (float(entry.chance), entry.chance, entry.pace, entry.id)
    ):
        if entry.chips is not None and not entry.score and not entry.impossible:
            paying.setdefault((GROUPS.index(entry.group), int(entry.chips)), []).append(entry)
    widest = decimal(settings.band_points) / 100
    bands = []
    for (group, chips), cards in sorted(paying.items()):
        hard, easy = cards[0], cards[-1]
        wide = (easy.chance - easy.margin) - (hard.chance + hard.margin) > widest
        ids = tuple(card.id for card in cards)
        bands.append(Band(GROUPS[group], chips, float(hard.chance), float(easy.chance), ids, wide))
    return tuple(bands)


def _wide_band(band: Band, cards: Sequence[CardReward], settings: RewardSettings) -> WideBand:
    members = [card for card in cards if card.price.id in band.cards]
    flagged = tuple(card.price.id for card in worst_flagged(members))
    staying = [card.solved.odds.p for card in members if not card.price.flagged]
    narrow = not staying or 100 * (max(staying) - min(staying)) <= settings.band_points
    return WideBand(band, flagged, excused=bool(flagged) and narrow)


def flat_rewards(
    entries: Sequence[Entry], prices: Sequence[Price], settings: RewardSettings
) -> tuple[Flat, ...]:
    """Where a harder card is worth no more: all pay alike, or most that are a band apart do."""
    entries = winnable(entries)
    priced = [entry for entry in entries if entry.chips is not None]
    if len({entry.chips for entry in priced}) == 1 and len(priced) > len(entries) / 2:
        deck = Lineup(priced, settings)
        return tuple(_flat(deck, deck.reach[:, None] < deck.rank))
    flagged = {price.id for price in prices if price.flagged}
    lineups = group_lineups(priced, settings)
    found: list[Flat] = []
    for lineup in lineups:
        if len(lineups) > 1 and len(lineup) < _FEWEST_FOR_A_TREND:
            continue
        apart = 100 * (lineup.p - lineup.p[:, None]) > settings.band_points + 1e-9
        apart &= lineup.reach[:, None] < lineup.rank
        sound = np.array([id not in flagged for id in lineup.ids])
        # A flag already says that a reward is wrong, so the rest must be flat too.
        if any(_flat(lineup, apart & sound & sound[:, None])):
            found += _flat(lineup, apart)
    return tuple(found)


def _flat(lineup: Lineup, pairs: Mask) -> Iterator[Flat]:
    """`pairs` marks the cards to compare, with the harder one as the row."""
    level = pairs & (lineup.chips[:, None] <= lineup.chips)
    if level.sum() > pairs.sum() / 2:
        gaps = np.where(level, lineup.p - lineup.p[:, None], -1)
        harder, easier = divmod(int(gaps.argmax()), len(lineup))
        yield Flat(int(pairs.sum()), int(level.sum()), lineup.ids[harder], lineup.ids[easier])


def outliers(cards: Sequence[CardReward], settings: RewardSettings) -> Iterator[Outlier]:
    """Cards that earn many times more or less per attempt than is usual in their group."""
    earning = [
        (card, card.expected_chips)
        for card in cards
        if card.expected_chips is not None and card.solved.reward and card.solved.odds.p
    ]
    if len(earning) < _FEWEST_FOR_A_MEDIAN:
        return
    ratio = settings.outlier_ratio * (1 + 1e-12)  # exactly the ratio is not yet far
    for group in GROUPS:
        members = [(card, chips) for card, chips in earning if card.group == group]
        peers = members if len(members) >= _FEWEST_FOR_A_MEDIAN else earning
        usual = median(chips for _, chips in peers)
        # Penalties can bring the median near 0, where a ratio means nothing.
        loss = median(card.solved.mean_penalty for card, _ in peers)
        low, high = (usual + loss) / ratio - loss, (usual + loss) * ratio - loss
        for card, chips in sorted(members, key=lambda member: member[0].price.id):
            # A flag already says that the reward is wrong, and no reward mends a certain card.
            certain = card.solved.odds.p == 1 and not card.solved.card.is_score
            if not (card.price.flagged or certain) and low < high and not low <= chips <= high:
                yield Outlier(card.price.id, chips, usual)


def across_groups(entries: Sequence[Entry], settings: RewardSettings) -> Iterator[AcrossGroups]:
    """One note for each pair of groups with conflicts between them."""
    groups = [group for group in GROUPS if any(entry.group == group for entry in entries)]
    if len(groups) < 2:
        return
    lineup = Lineup(entries, settings)
    member = {group: np.array([e.group == group for e in lineup.entries]) for group in groups}
    for hard, easy in product(groups, repeat=2):
        if hard == easy:
            continue
        pairs, worst = 0, []
        for card in np.flatnonzero(member[hard]).tolist():
            rivals = np.flatnonzero(lineup.easier_paying_more(card) & member[easy])[::-1]
            if len(rivals):
                pairs += len(rivals)
                rival = rivals[lineup.chips[rivals].argmax()]
                apart = lineup.chips[rival] - lineup.chips[card], lineup.p[rival] - lineup.p[card]
                worst.append((apart, lineup.ids[card], lineup.ids[rival]))
        if pairs:
            yield AcrossGroups(hard, easy, pairs, *max(worst)[1:])


def default_bands(settings: RewardSettings) -> DefaultBands:
    """The least odds that pay each reward, in a deck without prices."""
    floors = (*settings.default_bands[: settings.max_chips - settings.min_chips], 0.0)
    return DefaultBands(tuple(enumerate(floors, settings.min_chips)))


def judge_rewards(
    cards: Sequence[TaskCard],
    players: int,
    settings: RewardSettings,
    basis: Basis = USUAL,
    *,
    other_tables: bool = True,
) -> Rewards:
    """Judge the reward of every card that has a copy, and odds at a table of this size.

    Without `other_tables` it is quicker, and has no verdicts at the other sizes.
    """
    cards = [card for card in cards if card.copies]
    solved = [solve_card(card, players, basis) for card in cards if card.has_odds_at(players)]
    entries = entries_of(solved, settings)
    prices = rank_cards(entries, settings)
    tables, too_big = _by_table_size(
        cards if other_tables else (), prices, players, settings, basis
    )
    judged = tuple(
        _card_reward(each, price, tables[price.id], settings)
        for each, price in zip(solved, prices, strict=True)
    )
    bands = reward_bands(entries, settings)
    warnings: list[RewardWarning] = [
        *(Impossible(id) for id in sorted(e.id for e in entries if e.impossible)),
        *_verdict_changes(tables, cards),
        *(_wide_band(band, judged, settings) for band in bands if band.wide),
        *outliers(judged, settings),
    ]
    notes: list[RewardNote] = [*too_big, *across_groups(entries, settings)]
    ranked = winnable(entries)
    if all(e.chips is None for e in ranked) and not all(e.score for e in ranked):
        notes.append(default_bands(settings))
    allowed = allowed_chips(entries, settings)
    flat = flat_rewards(entries, prices, settings)
    return Rewards(judged, players, settings, allowed, bands, tuple(warnings), tuple(notes), flat)


def entries_of(solved: Sequence[SolvedCard], settings: RewardSettings) -> list[Entry]:
    """Solved cards as `rank_cards` and `price_card` take them."""
    rate = rate_per_test(len(solved) * len(TABLE_SIZES))
    return [
        Entry(
            each.card.id,
            group_of(each.card, settings),
            _chance(each),
            each.reward,
            _margin(each, rate),
            each.card.is_score,
            _pace(each.rolls_to_win or 1),
        )
        for each in solved
    ]


@lru_cache(maxsize=1024)
def _pace(rolls: float) -> Fraction:
    return 1 / Fraction(rolls).limit_denominator(1_000_000)


def group_of(card: TaskCard, settings: RewardSettings) -> Group:
    """The cards among which this one is ranked."""
    return "deck" if settings.across_groups else GROUP_OF[str(card.players)]


def _chance(solved: SolvedCard) -> Fraction:
    card, odds = solved.card, solved.odds
    if card.task is None and (given := card.given_at(len(odds.seats))) is not None:
        return given
    if solved.rolls_to_win:
        return Fraction(1)
    if odds.exact is not None:
        return odds.exact
    # A float has lost the fraction that was solved for, and 0.52 - 0.5 exceeds 2 points.
    simple = Fraction(odds.p).limit_denominator(1_000_000)
    return simple if math.isclose(simple, odds.p, rel_tol=1e-12) else Fraction(odds.p)


def _margin(solved: SolvedCard, rate: float) -> Fraction:
    trials = solved.sample.trials if solved.sample else 0
    return Fraction(Estimate.of(solved.odds.p, trials).margin(rate))


def _by_table_size(
    cards: Sequence[TaskCard],
    prices: Sequence[Price],
    players: int,
    settings: RewardSettings,
    basis: Basis,
) -> tuple[dict[str, tuple[AtTable, ...]], list[TooBigAt]]:
    """Each card's verdict at every table size where it has odds, and the cards that rule one out.

    `prices` are the verdicts at the run's own size, `players`.
    """
    tables: dict[str, tuple[AtTable, ...]] = {price.id: () for price in prices}
    if all(card.players != "all" for card in cards):
        return tables, []
    too_big: dict[str, tuple[int, ...]] = {}
    for size in TABLE_SIZES:
        ranked, there = [card for card in cards if card.has_odds_at(size)], []
        for card in ranked:
            try:
                there.append(solve_card(card, size, basis))
            except TooBigError:
                too_big[card.id] = (*too_big.get(card.id, ()), size)
        if len(there) < len(ranked):  # each verdict hangs on the other cards' odds
            continue
        verdicts = prices
        if size != players:
            verdicts = rank_cards(entries_of(there, settings), settings, explain=False)
        for each, price in zip(there, verdicts, strict=True):
            if price.id in tables:
                tables[price.id] += (AtTable(size, each.odds.p, price.verdict, price.suggested),)
    return tables, [TooBigAt(id, sizes) for id, sizes in sorted(too_big.items())]


def _verdict_changes(
    tables: dict[str, tuple[AtTable, ...]], cards: Sequence[TaskCard]
) -> Iterator[VerdictChanges]:
    """Only sizes that rank the same cards are compared: a missing figure changes verdicts too."""
    alike: dict[tuple[bool, ...], list[int]] = {}
    for size in TABLE_SIZES:
        alike.setdefault(tuple(card.has_odds_at(size) for card in cards), []).append(size)
    for id in sorted(tables):
        for sizes in alike.values():
            compared = tuple(table for table in tables[id] if table.players in sizes)
            if len({table.verdict for table in compared}) > 1:
                yield VerdictChanges(id, compared)
                break


def _card_reward(
    solved: SolvedCard, price: Price, tables: tuple[AtTable, ...], settings: RewardSettings
) -> CardReward:
    card, p = solved.card, solved.odds.p
    return CardReward(
        solved,
        group_of(card, settings),
        price,
        expected_chips=None if solved.reward is None else p * solved.reward - solved.mean_penalty,
        mean_attempts=1 / p if p > 0 else None,
        tables=tables if card.players == "all" else (),
    )


@dataclass(frozen=True)
class Placing:
    """Where a new card would stand in a deck."""

    price: Price
    neighbours: tuple[SolvedCard, ...]  # of its group, next in odds on either side; hardest first


def place_card(new: SolvedCard, deck: Sequence[SolvedCard], settings: RewardSettings) -> Placing:
    """The verdict on a new card, were it added to the deck, and its neighbours there."""
    deck = [each for each in deck if each.card.copies]
    entry, *others = entries_of([new, *deck], settings)
    by_id = {each.card.id: each for each in deck}
    peers = sorted(
        (e for e in winnable(others) if e.group == entry.group),
        key=lambda e: (e.chance, e.pace, e.id),
    )
    at = sum((peer.chance, peer.pace) < (entry.chance, entry.pace) for peer in peers)
    near = peers[max(0, at - NEIGHBOURS_A_SIDE) : at + NEIGHBOURS_A_SIDE]
    return Placing(price_card(entry, others, settings), tuple(by_id[peer.id] for peer in near))
