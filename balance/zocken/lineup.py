"""Which card is harder than which."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from balance.arrays import Floats, Ints, Mask
from balance.errors import BalanceError
from balance.zocken.settings import MOST_CHIPS, RewardSettings


@dataclass(frozen=True)
class Entry:
    """All that ranking needs to know of a card. Ids are unique."""

    id: str
    group: str
    chance: Fraction
    chips: int | None = None
    margin: Fraction = Fraction(0)  # how far a sampled chance may be from the truth

    def __post_init__(self) -> None:
        if self.chips is not None and not 0 <= self.chips <= MOST_CHIPS:
            raise BalanceError(f'card "{self.id}": chips must be from 0 to {MOST_CHIPS:,}')


def decimal(setting: float) -> Fraction:
    """A setting as it was typed: 1.1 is eleven tenths, not the float nearest to that."""
    return Fraction(str(setting))


class Lineup:
    """Cards from hardest to easiest, with exact comparisons reduced to whole numbers.

    A card has a `rank` and a `reach`: the last rank that is not clearly easier.
    """

    def __init__(self, entries: Iterable[Entry], settings: RewardSettings) -> None:
        self.entries = sorted(entries, key=lambda entry: (_quick(entry.chance), entry.id))
        gap, ratio = decimal(settings.harder_points) / 100, decimal(settings.harder_ratio)
        lows = [_quick(entry.chance - entry.margin) for entry in self.entries]
        highs = [entry.chance + entry.margin for entry in self.entries]
        limits = [_quick(min(high + gap, high * ratio)) for high in highs]
        ranks = sorted(lows)
        self.rank: Ints = np.array([bisect_right(ranks, low) - 1 for low in lows], np.int64)
        self.reach: Ints = np.array([bisect_right(ranks, top) - 1 for top in limits], np.int64)
        self.ids = np.array([entry.id for entry in self.entries], object)
        self.p: Floats = np.array([float(entry.chance) for entry in self.entries])
        self.priced: Mask = np.array([entry.chips is not None for entry in self.entries], bool)
        self.chips: Ints = np.array([entry.chips or 0 for entry in self.entries], np.int64)

    def __len__(self) -> int:
        return len(self.entries)

    def easier_paying_more(self, card: int) -> Mask:
        easier = self.rank > self.reach[card]
        found: Mask = easier & (self.chips > self.chips[card]) & self.priced[card]
        return found

    def harder_paying_less(self, card: int) -> Mask:
        harder = self.reach < self.rank[card]
        found: Mask = harder & (self.chips < self.chips[card]) & self.priced
        return found

    def room(self, chips: Ints, fixed: Mask, allowed: tuple[int, int]) -> tuple[Ints, Ints]:
        """The least and most that each card may pay, if the `fixed` cards pay these chips."""
        least = np.full(len(self) + 1, allowed[0])
        np.maximum.at(least, self.rank[fixed], chips[fixed])
        most = np.full(len(self) + 1, allowed[1])
        np.minimum.at(most, self.reach[fixed] + 1, chips[fixed])
        least = np.maximum.accumulate(least[::-1])[::-1]
        return least[self.reach + 1], np.minimum.accumulate(most)[self.rank]

    def undisputed(self, allowed: tuple[int, int]) -> Mask:
        """The priced cards that conflict with no other."""
        least, most = self.room(self.chips, self.priced, allowed)
        return self.priced & (least <= self.chips) & (self.chips <= most)


def _quick(chance: Fraction) -> tuple[float, Fraction]:
    """A sort key that compares the slow fractions only where their floats are equal."""
    return float(chance), chance
