"""Best play as a designer who programs would write it: a memoised recursion over icepool."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import product

import icepool

from scripts.benchmarks.goals import Throw


@cache
def outcomes(dice: int) -> list[tuple[Throw, int]]:
    """Each sorted throw, and the number of ways to roll it."""
    return [(tuple(throw), ways) for throw, ways in icepool.d6.pool(dice).expand().items()]


@cache
def keeps(throw: Throw) -> list[Throw]:
    """Each different hand that leaves a die to roll."""
    choices = [[(face,) * n for n in range(count + 1)] for face, count in Counter(throw).items()]
    return [sum(parts, ()) for parts in product(*choices)][:-1]


def forget_tables() -> None:
    outcomes.cache_clear()
    keeps.cache_clear()


def best_play(met: Callable[[Throw], bool], dice: int) -> Callable[[Throw, int], Fraction]:
    """The chance to win, given the dice kept and the rolls left."""

    @cache
    def before_roll(kept: Throw, rolls: int) -> Fraction:
        free = dice - len(kept)
        total = sum(
            ways * after_roll(tuple(sorted(kept + rolled)), rolls - 1)
            for rolled, ways in outcomes(free)
        )
        return Fraction(total, 6**free)

    @cache
    def after_roll(throw: Throw, rolls: int) -> Fraction | int:
        if met(throw):
            return 1
        return max(before_roll(kept, rolls) for kept in keeps(throw)) if rolls else 0

    return before_roll
