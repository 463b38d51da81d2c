"""How often each card is worth picking from a freshly dealt hand or market. It is exact."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance.arrays import Floats, Ints, Mask
from balance.games.zocken.card import SolvedCard
from balance.games.zocken.rules import MOST_CARDS
from balance.run import Run

CLEARLY = 1.25  # times another card's mean gain; closer than that, either is worth picking
RARELY = 0.1  # of the offers with a choice
ALWAYS = 0.8
KINDS = frozenset({"rarely_picked", "always_picked"})
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Picks:
    """By card. The shares are of the offers that hold the card and some other card."""

    worth: Floats  # no other card gains clearly more
    best: Floats  # it gains clearly more than every other
    typical: float  # the median gain in the deck
    rarely: Mask
    always: Mask

    @property
    def faulty(self) -> Mask:
        """The cards that leave players no real choice."""
        return self.rarely | self.always


class Offers:
    """All offers of `size` cards from a deck with so many `copies` of at least two cards."""

    def __init__(self, copies: Ints, size: int) -> None:
        self._copies, self._rest = copies, int(copies.sum()) - 1
        every = math.comb(self._rest, size - 1)
        # The chance that the rest of an offer all comes from so many given cards.
        self._within = np.array([math.comb(n, size - 1) / every for n in range(self._rest + 1)])

    def picks(self, gains: Floats) -> Picks:
        """With these mean gains."""
        deck = np.sort(gains.repeat(self._copies))
        no_better = np.searchsorted(deck, _bar(gains), "right") - 1
        worse = np.searchsorted(_bar(deck), gains, "left")
        worth, best = self._share(no_better), self._share(worse + self._copies - 1)
        typical = np.median(deck)
        # In a large hand even a middling card is seldom the best, which is no fault of its own.
        rarely = (worth <= RARELY) & (_bar(gains) < typical)
        always = (best >= ALWAYS) & (gains > _bar(typical))
        return Picks(worth, best, float(typical), rarely, always)

    def _share(self, among: Ints) -> Floats:
        no_choice = self._within[self._copies - 1]
        share: Floats = (self._within[among] - no_choice) / (1 - no_choice)
        return share


def offer_size(cards: Sequence[SolvedCard], run: Run) -> int:
    """How many cards a player picks from.

    It is 0 unless chips win the game, players have a choice, and every card is priced.
    """
    rules = run.settings.zocken
    if not rules.won_by_chips or len(cards) < 2 or any(each.reward is None for each in cards):
        return 0
    size = rules.market or rules.hand_size(run.players)
    return size if 2 <= size <= sum(each.card.copies for each in cards) <= MOST_CARDS else 0


def gain(card: SolvedCard) -> float:
    """The chips that one attempt brings on average."""
    return card.odds.p * (card.reward or 0) - card.mean_penalty


def pick_faults(cards: Sequence[SolvedCard], run: Run) -> dict[str, str]:
    """The kind of each card that leaves no choice, by id. Impossible cards have their own."""
    if not (size := offer_size(cards, run)):
        return {}
    offers = Offers(np.array([each.card.copies for each in cards]), size)
    picks = offers.picks(np.array([gain(each) for each in cards]))
    return {
        cards[at].card.id: "rarely_picked" if picks.rarely[at] else "always_picked"
        for at in np.flatnonzero(picks.faulty).tolist()
        if cards[at].odds.p
    }


def _bar(gains: Floats | np.floating) -> Floats:
    """What another card must top, to gain clearly more. A penalty can make a gain negative."""
    return np.maximum(gains * CLEARLY, gains / CLEARLY) + _ROUNDING
