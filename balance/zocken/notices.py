"""What is worth telling about a deck's rewards, short of a flag."""

from collections.abc import Iterator, Sequence
from itertools import product
from statistics import median
from typing import get_args

import numpy as np

from balance.zocken.lineup import Entry, Lineup, decimal
from balance.zocken.settings import RewardSettings
from balance.zocken.verdicts import AcrossGroups, Band, CardReward, DefaultBands, Group, Outlier

GROUPS: tuple[Group, ...] = get_args(Group)
_FEWEST_FOR_A_MEDIAN = 4


def reward_bands(entries: Sequence[Entry], settings: RewardSettings) -> tuple[Band, ...]:
    """The odds that each reward covers, by group and then by reward."""
    paying: dict[tuple[int, int], list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: (float(entry.chance), entry.chance, entry.id)):
        if entry.chips is not None:
            paying.setdefault((GROUPS.index(entry.group), entry.chips), []).append(entry)
    widest = decimal(settings.band_points) / 100
    bands = []
    for (group, chips), cards in sorted(paying.items()):
        hard, easy = cards[0], cards[-1]
        wide = (easy.chance - easy.margin) - (hard.chance + hard.margin) > widest
        ids = tuple(card.id for card in cards)
        bands.append(Band(GROUPS[group], chips, float(hard.chance), float(easy.chance), ids, wide))
    return tuple(bands)


def outliers(cards: Sequence[CardReward], settings: RewardSettings) -> Iterator[Outlier]:
    """Cards that earn many times more or less per attempt than is usual in their group."""
    earning = [(card, card.expected_chips) for card in cards if card.expected_chips]
    if len(earning) < _FEWEST_FOR_A_MEDIAN:
        return
    ratio = settings.outlier_ratio * (1 + 1e-12)  # exactly the ratio is not yet far
    for group in GROUPS:
        members = [(card, chips) for card, chips in earning if card.group == group]
        peers = members if len(members) >= _FEWEST_FOR_A_MEDIAN else earning
        usual = median(chips for _, chips in peers)
        for card, chips in sorted(members, key=lambda member: member[0].price.id):
            # A flag already says that the reward is wrong.
            if not card.price.flagged and not usual / ratio <= chips <= usual * ratio:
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
    floors = (*settings.default_bands[: settings.max_chips - settings.min_chips], 0.0)
    return DefaultBands(tuple(enumerate(floors, settings.min_chips)))
