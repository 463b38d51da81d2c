"""Changes the chips of as few cards as it can, until no harder card pays less than an easier one.

The ranking says which cards to reprice. This orders those changes greedily by the conflicts that
each ends, so that a limit keeps the most useful ones.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from balance.games.zocken.rewards.ranking import (
    Entry,
    Lineup,
    allowed_chips,
    group_lineups,
    rank_cards,
)
from balance.games.zocken.rules import RewardSettings

Conflict = tuple[str, str]  # a harder card, and an easier one that pays more
LEEWAY = 5  # the number of cards at a reward may move by one in so many, or by one card


@dataclass(frozen=True)
class Repair:
    """The new chips, and what could not be put in order."""

    chips: dict[str, int]  # the new rewards, the most valuable change first
    waiting: tuple[str, ...]  # changes that the limit left out
    clashing: tuple[str, ...]  # locked cards that conflict with each other
    misfits: tuple[str, ...] = ()  # score cards that only another goal can put in order
    restored: tuple[str, ...] = ()  # repriced to keep the number of cards at each reward


def conflicts(entries: Sequence[Entry], settings: RewardSettings) -> list[Conflict]:
    """Every pair of cards in which the harder one pays less."""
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
    locked = {*locked, *_anchors(entries, settings, locked)}
    entries = [replace(entry, chips=None) if entry.id in free else entry for entry in entries]
    ranked = [entry for entry in entries if entry.id not in clashing]
    prices = rank_cards(ranked, settings, explain=False, locked=locked)
    misfits = tuple(price.id for price in prices if price.flagged and price.suggested is None)
    wanted = {
        price.id: price.suggested
        for price in prices
        if price.verdict != "ok" and price.id not in locked and price.suggested is not None
    }
    # A card without chips cannot be played at all, so pricing it comes before any conflict.
    unpriced = [entry.id for entry in ranked if entry.chips is None and entry.id in wanted]
    priced = [replace(e, chips=wanted[e.id]) if e.id in unpriced else e for e in ranked]
    order = [id for id in unpriced if id not in free]
    order += _most_valuable(Lineup(priced, settings), wanted, settings.across_groups)
    taken = order[:limit]
    chips = {id: wanted[id] for id in (*free, *taken)}
    return Repair(chips, tuple(order[len(taken) :]), tuple(clashing), misfits)


def _anchors(
    entries: Sequence[Entry], settings: RewardSettings, locked: Collection[str]
) -> set[str]:
    """The score cards that the rest must make room for. One that pays out of range is at fault."""
    least, most = allowed_chips([entry for entry in entries if not entry.score], settings)
    ids = {e.id for e in entries if e.score and e.chips is not None and least <= e.chips <= most}
    fixed = [entry for entry in entries if entry.id in ids or entry.id in locked]
    return ids.difference(*conflicts(fixed, settings)) if ids else ids


def _most_valuable(lineup: Lineup, wanted: dict[str, int], across_groups: bool) -> list[str]:
    """The repricings in turn, each the one that then ends most conflicts; ties by chips moved."""
    old = lineup.chips
    new = np.array([wanted.get(e.id, e.chips or 0) for e in lineup.entries], float)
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


def restore_rewards(
    entries: Sequence[Entry],
    settings: RewardSettings,
    wanted: Mapping[int, int],
    movable: Collection[str],
    changed: Collection[str] = (),
    held: str | None = None,
) -> dict[str, int] | None:
    """New chips that leave about the `wanted` number of `movable` cards at each reward.

    No reward is lost or added, and no conflict made. None if the other cards are in the way.
    The `held` card is counted, but keeps its chips.
    """
    lineups = group_lineups(entries, settings)
    free = [np.array([id in movable and id != held for id in each.ids]) for each in lineups]
    paid = Counter(int(entry.chips or 0) for entry in entries if entry.id in movable)
    rewards = np.array(sorted({*wanted, *paid}))
    due, have = (np.array([count.get(each, 0) for each in rewards]) for count in (wanted, paid))
    leeway = np.maximum(due // LEEWAY, 1) * (due > 0)
    moves: dict[str, int] = {}

    def move(old: int, new: int) -> bool:
        """Raise the hardest card that can be, or lower the easiest."""
        best = []
        for lineup, may in zip(lineups, free, strict=True):
            least, most = lineup.room(lineup.chips, lineup.priced, (0, int(rewards[-1])))
            fits = most >= rewards[new] if new > old else least <= rewards[new]
            cards = np.flatnonzero(may & fits & (lineup.chips == rewards[old])).tolist()
            if cards := cards if new > old else cards[::-1]:
                # Their odds are much the same, so take one that is to be reprinted anyway.
                card = next((card for card in cards if lineup.ids[card] in changed), cards[0])
                best.append((lineup.p[cards[0]] * (new - old), card, lineup))
        if not best:
            return False
        _, card, lineup = min(best, key=lambda each: each[0])
        lineup.chips[card] = moves[lineup.ids[card]] = int(rewards[new])
        have[old] -= 1
        have[new] += 1
        return True

    # A card crosses from one reward to the next only from the side that has too many, so this ends.
    while (off := have - have.clip(np.maximum(due - leeway, due > 0), due + leeway)).any():
        surplus = (have - due).cumsum()[:-1]
        steps = [(at, at + 1) if surplus[at] > 0 else (at + 1, at) for at in surplus.nonzero()[0]]
        steps.sort(key=lambda step: off[step[1]] - off[step[0]])
        if not any(move(*step) for step in steps):
            return None
    return moves
