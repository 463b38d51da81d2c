"""The heaviest set of cards without a conflict. The rest are the fewest to reprice.

Go through the rewards from lowest to highest. All that the cheaper cards ask of the dearer ones
is a cap: none may stand above the least reach among the cheaper cards kept. So a set without
conflicts is a falling sequence of caps, and dynamic programming finds the best one exactly.
When the cap falls from `old` to `new`, that reward keeps its cards with rank <= old and
reach >= new, whose weight is `under[old] - short[new]`.
"""

import numpy as np

from balance.arrays import Ints, Mask
from balance.zocken.lineup import Lineup


class Keeper:
    """Chooses which of a lineup's priced cards keep their chips."""

    def __init__(self, lineup: Lineup) -> None:
        self._lineup = lineup
        self._rewards = [
            np.flatnonzero(lineup.priced & (lineup.chips == chips))
            for chips in sorted(set(lineup.chips[lineup.priced].tolist()))
        ]

    def heaviest(self, weights: Ints) -> Mask:
        """The set without conflicts that has the greatest total of these positive weights."""
        lineup = self._lineup
        steps, best = self._climb(weights)
        kept = np.zeros(len(lineup), bool)
        new = int(best.argmax())
        for cards, by_old in zip(self._rewards[::-1], steps[::-1], strict=True):
            old = new + int(by_old[new:].argmax())
            kept[cards] = (lineup.rank[cards] <= old) & (lineup.reach[cards] >= new)
            new = old
        return kept

    def around(self, locked: Mask, weights: Ints) -> Mask:
        """The heaviest set that holds all the locked cards, which must not conflict themselves.

        Without the cards that conflict with them, they conflict with nothing, so they are kept.
        """
        lineup = self._lineup
        least, most = lineup.room(lineup.chips, locked, (0, int(lineup.chips.max())))
        fitting = (least <= lineup.chips) & (lineup.chips <= most)
        kept: Mask = self.heaviest(weights * fitting) & fitting
        return kept

    def sparable(self, among: Mask) -> Mask:
        """Which of these cards some shortest repair leaves alone."""
        lineup = self._lineup
        ones = np.ones(len(lineup), np.int64)
        steps, best = self._climb(ones)
        sparable = np.zeros(len(lineup), bool)
        ahead = np.zeros(len(lineup), np.int64)  # what the dearer rewards can keep, by cap
        for cards, by_old in zip(self._rewards[::-1], steps[::-1], strict=True):
            under, short = self._totals(cards, ones)
            by_new = np.maximum.accumulate(ahead - short)
            for card in cards[among[cards]]:
                with_card = by_old + np.minimum(by_new, by_new[lineup.reach[card]])
                sparable[card] = with_card[lineup.rank[card] :].max() == best.max()
            ahead = under + by_new
        return sparable

    def sparing(self, card: int, kept: Mask) -> Mask:
        """The largest set that keeps this card, and otherwise differs least from `kept`."""
        size = len(self._lineup)
        weights = kept.astype(np.int64) + size + 1
        weights[card] = weights.sum()
        return self.heaviest(weights)

    def _climb(self, weights: Ints) -> tuple[list[Ints], Ints]:
        """Each reward's best weight so far by its old cap, and the best in all by the last cap."""
        steps = []
        best = np.zeros(len(self._lineup), np.int64)
        for cards in self._rewards:
            under, short = self._totals(cards, weights)
            steps.append(best + under)
            best = np.maximum.accumulate(steps[-1][::-1])[::-1] - short
        return steps, best

    def _totals(self, cards: Ints, weights: Ints) -> tuple[Ints, Ints]:
        """By cap: the weight of the cards standing at or under it, and of those short of it."""
        totals = np.zeros((2, len(self._lineup) + 1), np.int64)
        np.add.at(totals[0], self._lineup.rank[cards], weights[cards])
        np.add.at(totals[1], self._lineup.reach[cards] + 1, weights[cards])
        under, short = totals.cumsum(axis=1)[:, :-1]
        return under, short
