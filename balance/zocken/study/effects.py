"""What being dealt each card does to a player."""

import math

import numpy as np

from balance.arrays import Floats
from balance.sampling import Estimate, wilson
from balance.tallies import GROUPS, Jackknife, groups_of
from balance.zocken.card import TaskCard
from balance.zocken.game.batch import Batch
from balance.zocken.study.results import CardOutcome

FEWEST = 30  # games, and deals of a card, below which a normal interval is not to be trusted
CHUNK = 2048  # games whose hands fit in the processor's cache


class CardTally:
    """Sums over the cards of starting hands, by group of games and row of the deck."""

    def __init__(self, cards: list[TaskCard], hand: int) -> None:
        size = sum(card.copies for card in cards)
        # A hand with another card in one place may still hold this one in the next.
        self._undilute = (size - 1) / (size - hand)
        self.cards = cards
        self.games = 0
        self._sums = np.zeros((4, GROUPS, len(cards)))  # dealt, won, held, stuck

    def add(self, batch: Batch) -> None:
        games, _, hand = batch.dealt.shape
        offsets = groups_of(self.games, games) * len(self.cards)
        sums = self._sums.reshape(4, -1)
        step = max(CHUNK, sums.shape[1] // 8)
        for start in range(0, games, step):
            part = slice(start, start + step)
            cells = (batch.dealt[part] + offsets[part, None, None]).ravel()
            won = np.repeat(batch.win[part].ravel(), hand)
            weights = (None, won, batch.held[part].ravel(), batch.stuck[part].ravel())
            for row, weight in zip(sums, weights, strict=True):
                row += np.bincount(cells, weight, len(row))
        self.games += games

    def effects(self) -> Jackknife:
        """Wins gained for each copy in the hand: for a single card, wins with it less without.

        The deal is random, so seats, bots and the rest of the hand are alike on both sides.
        """
        dealt, won, _, _ = self._sums[:, : self.games]
        total = dealt.sum(axis=0)
        known = (np.minimum(total, total.sum() - total) >= FEWEST) & (self.games >= FEWEST)

        def effect(dealt: Floats, won: Floats) -> Floats:
            others = (won.sum(-1, keepdims=True) - won) / (dealt.sum(-1, keepdims=True) - dealt)
            return np.where(known, (won / dealt - others) * self._undilute, np.nan)

        return Jackknife.of(effect, dealt, won)

    def mean_square(self) -> Jackknife:
        """The mean squared effect over the deck's copies, less what noise adds to a square."""
        effects = self.effects()
        copies = np.array([[card.copies] for card in self.cards], dtype=np.float64)
        weights = copies / copies.sum()
        noise = effects.variance()
        return Jackknife(
            (effects.value**2 - noise) @ weights, (effects.left_out**2 - noise) @ weights
        )

    def spread(self) -> Estimate | None:
        (square,) = self.mean_square().estimates()
        if square is None:
            return None
        # A square that came out below 0 says 0, but no more surely than one at 0 would.
        high = square.high - min(0.0, square.value)
        return Estimate(*(math.sqrt(max(0.0, end)) for end in (square.value, square.low, high)))

    def outcomes(self) -> tuple[CardOutcome, ...]:
        dealt, won, held, stuck = self._sums[:, : self.games]
        counts = [int(count) for count in dealt.sum(axis=0)]
        effects = [
            self._widened(effect, float(wins), count)
            for effect, wins, count in zip(
                self.effects().estimates(-1, 1), won.sum(axis=0), counts, strict=True
            )
        ]
        turns = Jackknife.of(np.divide, held, dealt).estimates(0)
        shares = Jackknife.of(np.divide, stuck, dealt).estimates(0, 1)
        return tuple(
            CardOutcome(card.id, count, effect, turn, _at_least_wilson(share, count))
            if min(count, self.games) >= FEWEST
            else CardOutcome(card.id, count, None, None, None)
            for card, count, effect, turn, share in zip(
                self.cards, counts, effects, turns, shares, strict=True
            )
        )

    def _widened(self, effect: Estimate | None, wins: float, dealt: int) -> Estimate | None:
        """Holders who hardly ever won, or lost, show less scatter than there is."""
        if effect is None or min(wins, dealt - wins) >= FEWEST:
            return effect
        share = wilson(min(wins, dealt), dealt)
        ends = (share.low, share.high)
        low, high = (effect.value + (end - share.value) * self._undilute for end in ends)
        return Estimate(effect.value, max(-1, min(effect.low, low)), min(1, max(effect.high, high)))


def _at_least_wilson(share: Estimate | None, count: int) -> Estimate | None:
    """A share that was always 0 or 1 has no scatter, yet is not known exactly."""
    if share is None or 0 < share.value < 1:
        return share
    return wilson(share.value * count, count)
