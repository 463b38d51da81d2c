"""Tries other rewards for the cards that are hardly ever worth picking, or always picked."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from balance.arrays import Floats
from balance.games.zocken.card import SolvedCard
from balance.games.zocken.picks.offers import Offers, Picks
from balance.games.zocken.rewards.judge import entries_of
from balance.games.zocken.rewards.ranking import allowed_chips, group_lineups, rank_cards
from balance.games.zocken.rules import RewardSettings

NEAR = 3  # rewards tried on either side of the one that gives the typical gain
KNOCK_ON = 5  # other cards that one remedy may have to mend as well

Rewards = Mapping[int, int]  # new chips, by the card's place in the deck


class Market:
    """Priced cards, of which players see `size` at a time. A card is known by its place.

    The cards with `held` ids keep their chips.
    """

    def __init__(
        self,
        cards: Sequence[SolvedCard],
        size: int,
        settings: RewardSettings,
        held: Collection[str] = (),
    ) -> None:
        self.cards, self._settings, self._held = cards, settings, held
        self._offers = Offers(np.array([each.card.copies for each in cards]), size)
        self._p = np.array([each.odds.p for each in cards])
        self._chips = np.array([each.reward for each in cards], float)
        self._loss = (1 - self._p) * [each.card.penalty for each in cards]
        self.gains = self._p * self._chips - self._loss
        self.picks = self._picks({})

        entries = entries_of(cards, settings)
        places = {entry.id: at for at, entry in enumerate(entries)}
        self.allowed = allowed_chips(entries, settings)
        self._groups = {
            at: (lineup, members)
            for lineup in group_lineups(entries, settings)
            for members in [[places[id] for id in lineup.ids]]
            for at in members
        }
        # A reward that is already out of order must not hold another card back.
        self._repairs = {
            places[price.id]: price.suggested
            for price in rank_cards(entries, settings, explain=False)
            if price.flagged and price.suggested is not None
        }

    def typical_reward(self, card: int) -> float:
        """The reward at which this card would gain as much as the typical one."""
        return float((self.picks.typical + self._loss[card]) / self._p[card])

    def mend(self, faulty: Collection[int]) -> dict[int, Rewards]:
        """For each card that can be mended, the rewards that do it, alone or with all the others.

        The hardest cards are raised first and the easiest lowered first, to make room for the next.
        """
        plan: dict[int, int] = {}
        mended: dict[int, Rewards] = {}
        rarely = self.picks.rarely
        for card in sorted(faulty, key=lambda at: self._p[at] * (1 if rarely[at] else -1)):
            if not self._picks(plan).faulty[card]:
                continue
            for chips in self._candidates(card, plan):
                if own := self._with_knock_on(card, chips, plan, mended):
                    mended = dict.fromkeys(own, own) | mended
                    plan |= own
                    break
        left = self._picks(plan).faulty
        return {card: mended.get(card, plan) for card in faulty if not left[card]}

    def _rewards(self, changed: Rewards) -> Floats:
        chips = self._chips.copy()
        chips[list(changed)] = list(changed.values())
        return chips

    def _picks(self, changed: Rewards) -> Picks:
        return self._offers.picks(self._p * self._rewards(changed) - self._loss)

    def _with_knock_on(
        self, card: int, chips: int, plan: dict[int, int], mended: Mapping[int, Rewards]
    ) -> Rewards:
        """This reward, and those that the other cards then need. Empty if there are no such."""
        own: dict[int, int] = {}
        for _ in range(1 + KNOCK_ON):
            own[card] = chips
            for other in self._in_the_way(card, chips, plan):
                own |= mended[other]
            if not (spoilt := self._spoilt(own) or self._spoilt(plan | own)):
                return own
            card = spoilt[0]
            rewards = [plan[card]] if card in plan else self._candidates(card, plan | own)
            helps = (n for n in rewards if not self._picks(own | {card: n}).faulty[card])
            if card in own or (chips := next(helps, -1)) < 0:
                break
            own |= mended.get(card, {})
        return {}

    def _spoilt(self, changed: Rewards) -> list[int]:
        """The changed cards that are still faulty, and then those that were sound before."""
        faulty = self._picks(changed).faulty
        new: list[int] = np.flatnonzero(faulty & ~self.picks.faulty).tolist()
        return [card for card in changed if faulty[card]] + new

    def _candidates(self, card: int, plan: Rewards) -> list[int]:
        """The rewards that keep harder cards paying more, the most promising first."""
        held = self.cards[card].card
        if held.is_score or "chips" in held.locked or held.id in self._held or not self._p[card]:
            return []
        lineup, members = self._groups[card]
        chips, place = self._rewards({**self._repairs, **plan})[members], members.index(card)
        others = np.array(members) != card
        low, high = (ends[place] for ends in lineup.room(chips, others, self.allowed))
        aim = self.typical_reward(card)
        start = round(min(max(aim, low), high))

        def promise(reward: int) -> tuple[bool, bool, float]:
            band = lineup.p[(chips == reward) | ~others]
            wide = bool(100 * np.ptp(band) > self._settings.band_points)
            return reward != self._repairs.get(card), wide, abs(reward - aim)

        near = range(start - NEAR, start + NEAR + 1)
        return sorted((reward for reward in near if low <= reward <= high), key=promise)

    def _in_the_way(self, card: int, chips: int, plan: Rewards) -> list[int]:
        """The planned cards whose old rewards would be out of order with this new one."""
        lineup, members = self._groups[card]
        place, old = members.index(card), self._chips[members]
        harder = (lineup.reach < lineup.rank[place]) & (old < chips)
        easier = (lineup.rank > lineup.reach[place]) & (old > chips)
        return [members[at] for at in np.flatnonzero(harder | easier) if members[at] in plan]
