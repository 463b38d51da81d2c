"""Reads what a designer aims at: odds or a mean score, as one figure or a range."""

import re
from dataclasses import dataclass
from fractions import Fraction

from balance.errors import BalanceError
from balance.games.zocken.variants import Span
from balance.odds.solve import Odds
from balance.text.language import say

_BETWEEN = re.compile(r"(?<=[\d%])\s*(?:\.{2,3}|…|[-–—]|to|bis)\s*(?=-?[\d.,])")
_PLAIN = re.compile(r"-?\d{1,15}(\.\d{1,20})?")
_ABOUT = Fraction(2, 100)


@dataclass(frozen=True)
class Target:
    """The range that `try --target` aims at, ends included."""

    low: Fraction
    high: Fraction
    is_mean: bool = False  # of a score, and not a chance

    def miss(self, odds: Odds) -> Fraction:
        """How far a card with these odds lies outside the range."""
        if self.is_mean:
            figure = odds.exact_mean or Fraction(odds.mean or 0)
        else:
            figure = odds.exact or Fraction(odds.p)
        return max(self.low - figure, figure - self.high, Fraction())


def parse_target(typed: str | float, scored: bool) -> Target:
    """A plain number is a mean if the goal is `scored`. Anything else is a chance."""
    ends = [end.replace(",", ".") for end in _ends(typed)]
    if scored and all(map(_PLAIN.fullmatch, ends)):
        return Target(*_in_order(typed, list(map(Fraction, ends))), is_mean=True)
    try:
        return Target(*parse_odds_range(typed))
    except BalanceError as error:
        raise BalanceError(say("target: {error}", error=error)) from None


def wanted_odds(typed: str) -> Span:
    """Reads `invent --odds`. One figure allows 2 points either way, or a fifth if that is less."""
    try:
        low, high = parse_odds_range(typed)
    except BalanceError as error:
        raise BalanceError(f"--odds: {error}") from None
    about = min(_ABOUT, low / 5, (1 - low) / 5) if low == high else 0
    return low - about, high + about


def _ends(typed: object) -> list[str]:
    """One figure or two, as typed. In 20..30%, the sign holds for both."""
    ends = _BETWEEN.split(str(typed).strip(), maxsplit=1)
    if ends[-1].endswith("%") and re.fullmatch(r"[\d.,]+", ends[0]):
        ends[0] += "%"
    return ends


def _in_order(typed: object, ends: list[Fraction]) -> Span:
    if ends[0] > ends[-1]:
        high, low = _ends(typed)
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
    """Reads odds such as 20..30%, 20-30%, 0.2..0.3 or 1/6..1/4. One figure is both ends."""
    from balance.sheets.cells import parse_chance

    ends = _ends(typed)
    if len(ends) == 2 and all(re.fullmatch(r"\d{1,3}", end) for end in ends) and int(ends[1]) > 1:
        ends = [f"{end}%" for end in ends]  # 20..30 can mean nothing else
    return _in_order(typed, [parse_chance(end) for end in ends])
