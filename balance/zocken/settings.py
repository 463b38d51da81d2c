"""The `[rewards]` table of balance.toml."""

import math
from itertools import pairwise

import msgspec

from balance.errors import BalanceError

MOST_CHIPS = 10**15  # floats, in which trends are fitted, hold whole numbers only this far


class RewardSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Thresholds for judging rewards. Points are percentage points."""

    harder_points: float = 2.0
    harder_ratio: float = 1.25
    across_groups: bool = False  # rank solo, duel and all-player cards together
    min_chips: int = 1
    max_chips: int = 5
    band_points: float = 25.0
    outlier_ratio: float = 4.0
    # The least odds that pay min_chips, one chip more, and so on, when no card is priced.
    default_bands: tuple[float, ...] = (0.6, 0.4, 0.25, 0.1)

    def __post_init__(self) -> None:
        for name in ("harder_points", "band_points"):
            if not 0 <= getattr(self, name) <= 100:
                raise BalanceError(f"{name} must be from 0 to 100 percentage points")
        for name in ("harder_ratio", "outlier_ratio"):
            if not 1 <= getattr(self, name) < math.inf:
                raise BalanceError(f"{name} must be a number of at least 1")
        if self.max_chips > MOST_CHIPS:
            raise BalanceError(f"max_chips must be at most {MOST_CHIPS:,}")
        if not 0 <= self.min_chips <= self.max_chips:
            raise BalanceError("min_chips must be at least 0 and no more than max_chips")
        if not all(a > b for a, b in pairwise((math.nextafter(1, 2), *self.default_bands, 0))):
            raise BalanceError(
                "default_bands must be falling chances between 1 and 0, like [0.6, 0.4, 0.25, 0.1]"
            )
