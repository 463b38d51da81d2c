"""The ways to keep dice from one real throw."""

from collections import Counter
from itertools import product
from math import prod

from balance.dice.pool import Pool
from balance.dice.shown import Shown

MOST_KEEPS = 1000


def keeps(pool: Pool, throw: Shown, locked: Shown | None) -> list[Shown]:
    """Each leaves a die to roll. Past `MOST_KEEPS`, one stands for all that play alike."""
    alike = prod(n + 1 for sides in throw for n in Counter(sides).values()) > MOST_KEEPS
    kinds = []
    for ladder, sides, fixed in zip(pool.ladders, throw, locked or [()] * len(throw), strict=True):
        found: dict[object, tuple[int, ...]] = {None: fixed}
        for side in sorted((Counter(sides) - Counter(fixed)).elements(), reverse=True):
            for kept in list(found.values()):
                grown = tuple(sorted((*kept, side)))
                found.setdefault(ladder.step(grown) if alike else grown, grown)
        kinds.append(found.values())
    return [kept for kept in product(*kinds) if kept != throw]
