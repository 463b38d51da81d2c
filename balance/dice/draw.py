"""Random numbers for rolling dice."""

import numpy as np

from balance.arrays import Array

MOST_WAYS = 8191  # so that most draws of 16 bits can be used


def draw(rng: np.random.Generator, ways: int, size: int) -> Array:
    """As `rng.integers(ways, size=size)`, but quicker: it takes just 16 random bits each."""
    if size < 1000:
        return rng.integers(ways, size=size, dtype=np.uint16)
    bits = rng.bit_generator.random_raw(size // 4 + 1).astype("<u8", copy=False).view("<u2")
    drawn: Array = bits[:size] // np.uint16((2**16 - 1) // ways)
    surplus = np.flatnonzero(drawn >= ways)  # drawn again, or the low numbers would be likelier
    drawn[surplus] = rng.integers(ways, size=len(surplus), dtype=np.uint16)
    return drawn
