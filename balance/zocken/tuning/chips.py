"""The fewest changes of chips that put a deck's rewards in order, around its locked cards."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from balance.zocken.lineup import Entry, Lineup
from balance.zocken.ranking import group_lineups, rank_cards
from balance.zocken.settings import RewardSettings

Conflict = tuple[str, str]  # a harder card, and an easier one that pays more


@dataclass(frozen=True)
class Repair:
    chips: dict[str, int]  # the new rewards, the most valuable change first
    waiting: tuple[str, ...]  # changes that the limit left out
    clashing: tuple[str, ...]  # locked cards that conflict with each other


def conflicts(entries: Sequence[Entry], settings: RewardSettings) -> list[Conflict]:
    return [
        (lineup.ids[card], easier)
        for lineup in group_lineups(entries, settings)
        for card in range(len(lineup))
        for easier in lineup.ids[lineup.easier_paying_more(card)]
    ]


def repair(
    entries: Sequence[Entry],
    settings: RewardSettings,
    locked: Collection[str] = (),
    limit: int | None = None,
    free: Collection[str] = (),
) -> Repair:
    """New chips for at most `limit` cards, and for the `free` ones, whose old chips are void.

    No order can hold locked cards that conflict with each other, so the rest are put in order
    without them.
    """
    pairs = conflicts([entry for entry in entries if entry.id in locked], settings)
    clashing = dict.fromkeys(id for pair in pairs for id in pair)
    entries = [replace(entry, chips=None) if entry.id in free else entry for entry in entries]
    ranked = [entry for entry in entries if entry.id not in clashing]
    wanted = {
        price.id: price.suggested
        for price in rank_cards(ranked, settings, explain=False, locked=locked)
        if price.verdict != "ok" and price.id not in locked
    }
    # A card without chips cannot be played at all, so pricing it comes before any conflict.
    unpriced = [entry.id for entry in ranked if entry.chips is None and entry.id in wanted]
    priced = [replace(e, chips=wanted[e.id]) if e.id in unpriced else e for e in ranked]
    order = [id for id in unpriced if id not in free]
    order += _most_valuable(Lineup(priced, settings), wanted, settings.across_groups)
    taken = order[:limit]
    chips = {id: wanted[id] for id in (*free, *taken)}
    return Repair(chips, tuple(order[len(taken) :]), tuple(clashing))


def _most_valuable(lineup: Lineup, wanted: dict[str, int], across_groups: bool) -> list[str]:
    """The repricings in turn, each the one that then ends most conflicts; ties by chips moved."""
    old = lineup.chips
    new = np.array([wanted.get(e.id, e.chips or 0) for e in lineup.entries], np.int64)
    cards = np.flatnonzero(new != old)
    groups = np.array([entry.group for entry in lineup.entries])
    rivals = lineup.priced & ((groups[cards, None] == groups) | across_groups)
    easier = rivals & (lineup.rank > lineup.reach[cards, None])
    harder = rivals & (lineup.reach < lineup.rank[cards, None])

    def ended(others: slice, pay: np.ndarray) -> np.ndarray:
        """How many conflicts with these others, at this pay, each repricing would end."""
        before, after = (
            (easier[:, others] & (pay[others] > own)) | (harder[:, others] & (pay[others] < own))
            for own in (old[cards, None], new[cards, None])
        )
        return np.asarray(before.sum(axis=1) - after.sum(axis=1))

    gains, moves = ended(slice(None), old), np.abs(new - old)[cards]
    waiting, order = list(range(len(cards))), []
    while waiting:
        best = max(waiting, key=lambda at: (gains[at], moves[at]))
        waiting.remove(best)
        order.append(lineup.ids[cards[best]])
        changed = slice(cards[best], cards[best] + 1)
        gains += ended(changed, new) - ended(changed, old)
    return order
