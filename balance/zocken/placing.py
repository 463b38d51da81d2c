"""Where a new card would stand in a deck."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.zocken.ranking import price_card
from balance.zocken.rewards import entries_of
from balance.zocken.settings import RewardSettings
from balance.zocken.solved import SolvedCard
from balance.zocken.verdicts import Price

NEIGHBOURS_A_SIDE = 2


@dataclass(frozen=True)
class Place:
    price: Price
    neighbours: tuple[SolvedCard, ...]  # of its group, next in odds on either side; hardest first


def place_card(new: SolvedCard, deck: Sequence[SolvedCard], settings: RewardSettings) -> Place:
    deck = [each for each in deck if each.card.copies]
    entry, *others = entries_of([new, *deck], settings)
    by_id = {each.card.id: each for each in deck}
    peers = sorted((e for e in others if e.group == entry.group), key=lambda e: (e.chance, e.id))
    at = sum(peer.chance < entry.chance for peer in peers)
    near = peers[max(0, at - NEIGHBOURS_A_SIDE) : at + NEIGHBOURS_A_SIDE]
    return Place(price_card(entry, others, settings), tuple(by_id[peer.id] for peer in near))
