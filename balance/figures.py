"""A figure, exact or sampled, and when a difference is more than luck."""

import math
from dataclasses import dataclass

from balance.sampling import Z95, wilson


@dataclass(frozen=True)
class Figure:
    """Exact without `trials`. A mean has the `spread` of one trial; a chance has None."""

    value: float
    trials: int = 0
    spread: float | None = None

    def above(self, limit: float, rate: float) -> bool:
        return self.value > limit and self._refutes(limit, rate)

    def below(self, limit: float, rate: float) -> bool:
        return self.value < limit and self._refutes(limit, rate)

    def differs(self, other: "Figure", rate: float) -> bool:
        if not other.trials:
            return self.value != other.value and self._refutes(other.value, rate)
        if not self.trials:
            return other.differs(self, rate)
        if self.spread is not None:
            variance = self._variance + other._variance
            return (self.value - other.value) ** 2 / (2 * variance) > _enough(rate)
        both = self.trials + other.trials
        pooled = (self.value * self.trials + other.value * other.trials) / both
        return self._surprise(pooled) + other._surprise(pooled) > _enough(rate)

    def margin(self, rate: float) -> float:
        """How far a sampled chance may be from the truth."""
        if not self.trials:
            return 0.0
        pull = 2 * _enough(rate) / self.trials
        return math.sqrt(pull * self.value * (1 - self.value)) + pull

    @property
    def interval(self) -> tuple[float, float]:
        """At 95%; for sampled figures only."""
        if self.spread is None:
            share = wilson(self.value * self.trials, self.trials)
            return share.low, share.high
        half = Z95 * math.sqrt(self._variance)
        return max(0.0, self.value - half), self.value + half

    def _refutes(self, truth: float, rate: float) -> bool:
        return not self.trials or self._surprise(truth) > _enough(rate)

    def _surprise(self, truth: float) -> float:
        """Chernoff's exponent, which holds for rare events and for shared wins too."""
        if self.spread is not None:
            return (self.value - truth) ** 2 / (2 * self._variance)
        sides = (self.value, truth), (1 - self.value, 1 - truth)
        return self.trials * sum(
            seen * math.log(seen / due) if due > 0 else math.inf for seen, due in sides if seen > 0
        )

    @property
    def _variance(self) -> float:
        """Of the mean. A run whose trials all came out alike is still not exact."""
        return ((self.spread or 0.0) ** 2 + 50 / self.trials) / self.trials


def _enough(rate: float) -> float:
    return math.log(2 / rate)
