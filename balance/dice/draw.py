"""Random numbers for rolling dice."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from balance.arrays import Array

MOST_WAYS = 8191  # so that most draws of 16 bits can be used
_STOCK = 200_000
_NONE: Array = np.zeros(0, np.uint16)

Draw: TypeAlias = Callable[[int, int], Array]  # of how many ways, and how many draws


def draw(rng: np.random.Generator, ways: int, size: int) -> Array:
    """As `rng.integers(ways, size=size)`, but quicker: it takes just 16 random bits each."""
    if size < 1000:
        return rng.integers(ways, size=size, dtype=np.uint16)
    bits = rng.bit_generator.random_raw(size // 4 + 1).astype("<u8", copy=False).view("<u2")
    drawn: Array = bits[:size] // np.uint16((2**16 - 1) // ways)
    surplus = np.flatnonzero(drawn >= ways)  # drawn again, or the low numbers would be likelier
    drawn[surplus] = rng.integers(ways, size=len(surplus), dtype=np.uint16)
    return drawn


def stocked(rng: np.random.Generator) -> Draw:
    """Draws far ahead, for very many small requests."""
    stocks: dict[int, Array] = {}

    def take(ways: int, size: int) -> Array:
        if len(stock := stocks.get(ways, _NONE)) < size:
            stock = draw(rng, ways, max(size, _STOCK))
        stocks[ways] = stock[size:]
        return stock[:size]

    return take
