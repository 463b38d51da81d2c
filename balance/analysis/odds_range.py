"""The odds that a designer aims at: one figure, or a range."""

import re
from fractions import Fraction

from balance.decks.read.values import parse_chance
from balance.errors import BalanceError
from balance.games.zocken.variants import Span
from balance.text.language import say

_BETWEEN = re.compile(r"(?<=[\d%])\s*(?:\.{2,3}|…|[-–—]|to|bis)\s*(?=-?[\d.,])")


def range_ends(typed: object) -> list[str]:
    """One figure or two, as typed. In 20..30%, the sign holds for both."""
    ends = _BETWEEN.split(str(typed).strip(), maxsplit=1)
    if ends[-1].endswith("%") and re.fullmatch(r"[\d.,]+", ends[0]):
        ends[0] += "%"
    return ends


def in_order(typed: object, ends: list[Fraction]) -> Span:
    if ends[0] > ends[-1]:
        high, low = range_ends(typed)
        raise BalanceError(
            say(
                'the range "{text}" runs backwards; write {high}..{low}',
                text=typed,
                high=low,
                low=high,
            )
        )
    return ends[0], ends[-1]


def parse_odds_range(typed: object) -> Span:
    """Such as 20..30%, 20-30%, 0.2..0.3 or 1/6..1/4. One figure is both ends."""
    ends = range_ends(typed)
    if len(ends) == 2 and all(re.fullmatch(r"\d{1,3}", end) for end in ends) and int(ends[1]) > 1:
        ends = [f"{end}%" for end in ends]  # 20..30 can mean nothing else
    return in_order(typed, [parse_chance(end) for end in ends])
