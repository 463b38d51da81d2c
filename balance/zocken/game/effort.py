"""What the smart bot works out from the deck before it sits down. Effort is counted in turns."""

from typing import Any

import numpy as np

from balance.zocken.game.rules import MOST_HAND, ZockenRules

CHIP = 0.4  # turns that a chip is taken to save
REWARD = 0.1  # and a chip that is yet to be won
HOPELESS = 40.0


def efforts(cards: Any, rules: ZockenRules) -> Any:
    """The turns it takes to win each card, with chips spent and won counted as turns."""
    plain = 1 / np.maximum(cards["p"], 1 / HOPELESS)
    spent = CHIP * rules.extra_roll_cost * cards["p_spent"]
    extra = (1 + spent) / np.maximum(cards["p_extra"], 1 / HOPELESS)
    turns = np.minimum(plain, extra)
    return np.maximum(turns - REWARD * np.minimum(cards["chips"], max(rules.costs)), turns / 2)


def typical_hands(effort: Any, hand_size: int) -> Any:
    """The effort in an unseen hand of each size: easy cards go first, so the hardest are left."""
    ordered = np.sort(effort)[::-1]
    share = (np.arange(len(ordered)) + 0.5) / len(ordered)
    by_rank = np.full(MOST_HAND, effort.mean())
    for rank in range(hand_size):
        weight = share**rank * (1 - share) ** (hand_size - 1 - rank)
        # Halfway to the deck's mean, because draws and swaps mix hands up.
        by_rank[rank] = (np.average(ordered, weights=weight) + effort.mean()) / 2
    return np.concatenate([[0.0], by_rank.cumsum()])
