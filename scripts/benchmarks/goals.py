"""The goals that are timed, each as every side writes it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

Throw = tuple[int, ...]
FACES = range(1, 7)


@dataclass(frozen=True)
class Goal:
    text: str
    met: Callable[[Throw], bool]  # on a sorted throw
    prism: str  # over the face counts c1 to c6


def _alike(throw: Throw) -> bool:
    return max(Counter(throw).values()) >= 5


def _straight(throw: Throw) -> bool:
    return {2, 3, 4, 5} <= set(throw) and (1 in throw or 6 in throw)


def _full_house(throw: Throw) -> bool:
    sizes = sorted(Counter(throw).values(), reverse=True)
    return len(sizes) > 1 and sizes[0] >= 3 and sizes[1] >= 2


STRAIGHT = Goal("straight >= 5", _straight, "c2>0 & c3>0 & c4>0 & c5>0 & (c1>0 | c6>0)")


def goals_for(dice: int) -> tuple[Goal, ...]:
    high = 5 * dice
    return (
        Goal("kind >= 5", _alike, "max(c1,c2,c3,c4,c5,c6) >= 5"),
        STRAIGHT,
        Goal(
            "groups(3, 2)",
            _full_house,
            " | ".join(f"(c{three}>=3 & c{two}>=2)" for three, two in permutations(FACES, 2)),
        ),
        Goal(
            f"sum >= {high}",
            lambda throw: sum(throw) >= high,
            f"c1+2*c2+3*c3+4*c4+5*c5+6*c6 >= {high}",
        ),
    )
