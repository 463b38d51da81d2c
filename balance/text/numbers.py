"""How every number is written for people. Rounding never turns "nearly" into "always"."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from balance.text.language import N_, digits, say, say_for

LONGEST_FRACTION = 21  # characters; the data formats always hold the whole fraction
MOST_PLACES = 6
METHODS = {
    "exact": N_("exact"),
    "numeric": N_("numeric"),
    "sampled": N_("sampled"),
    "simulated": N_("simulated"),
    "fitted": N_("fitted"),
    "given": N_("given"),
    "assumed": N_("assumed"),
}


@dataclass(frozen=True)
class Marked:
    """A figure that says how it was found, so that an estimate never passes for exact."""

    value: float | Fraction
    method: str = "exact"
    interval: tuple[float, float] | None = None

    def label(self, text: str, write_span: Callable[[float, float], str]) -> str:
        method = say(METHODS[self.method])
        if self.interval:
            return f"{text} ({method}, {write_span(*self.interval)})"
        return text if self.method == "exact" else f"{text} ({method})"


def percent(chance: float | Fraction, places: int = 1) -> str:
    """A chance, with more places near either end: only 0 gives 0%, and only 1 gives 100%."""
    if chance <= 0 or chance >= 1:
        return "0%" if chance <= 0 else "100%"
    gap = float(min(chance, 1 - chance)) * 100
    if gap < 10**-MOST_PLACES:
        return digits("<0.000001%" if chance < 0.5 else ">99.999999%")
    return digits(f"{float(chance) * 100:.{max(places, _places_needed(chance))}f}%")


def _places_needed(chance: float | Fraction) -> int:
    """To show two digits of what parts a chance from 0% or 100%, if that is under a point."""
    gap = float(min(chance, 1 - chance)) * 100
    needed = 1 - math.floor(math.log10(gap)) if 10**-MOST_PLACES <= gap < 1 else 0
    return min(MOST_PLACES, needed)


def rough_percent(chance: float) -> str:
    """For an estimate that cannot tell 99.99% from 99.9999%."""
    if 0.001 <= chance <= 0.999 or chance in (0, 1):
        return digits(f"{chance:.1%}")
    return digits("<0.1%" if chance < 0.5 else ">99.9%")


def tick_percent(chance: float) -> str:
    """A round chance, as on an axis or in a setting: no trailing zeros."""
    return digits(f"{chance * 100:.12f}".rstrip("0").rstrip(".")) + "%"


def span(low: float | Fraction, high: float | Fraction) -> str:
    """A range of chances, as in "24.4-25.6%"."""
    # An end near 0% or 100% takes the places that it needs, but lends the other no more than two.
    places = min(2, max(1, _places_needed(low), _places_needed(high)))
    if high < 0.01 or low > 0.99:
        places = max(_places_needed(low), _places_needed(high))
    ends = percent(low, places), percent(high, places)
    return ends[0] if low == high else f"{ends[0].removesuffix('%')}-{ends[1]}"


def estimate(chance: float, low: float, high: float) -> str:
    """A chance with its interval in brackets."""
    return f"{percent(chance)} ({span(low, high)})"


def points(gap: float) -> str:
    """A difference of two chances, in percentage points."""
    return f"{'+' if gap > 0 else '-'}{percent(abs(gap)).removesuffix('%')}" if gap else "0"


def one_in(chance: float | Fraction) -> str:
    """A chance as "1 in 36"."""
    if chance <= 0 or chance >= 1:
        return say("never") if chance <= 0 else say("always")
    if chance < 1e-12:
        return say("1 in over a trillion")
    tries = float(1 / chance)
    if tries < 1.005:
        return say("nearly always")
    return say("1 in {tries}", tries=digits(f"{tries:.3g}" if tries < 100 else f"{tries:,.0f}"))


def decimal(number: float, places: int = 2) -> str:
    """A mean or an amount. What is small but not nothing keeps a digit that says so."""
    if math.isinf(number):
        return say("never")
    if number and abs(number) < 10**-MOST_PLACES:
        return digits("<0.000001" if number > 0 else ">-0.000001")
    if abs(number) >= 1e12:
        return digits(f"{number:.1e}")
    if number:
        places = max(places, -math.floor(math.log10(abs(number))))
    return digits(f"{number:,.{places}f}")


def decimal_span(low: float, high: float) -> str:
    """A range of means or amounts."""
    return f"{decimal(low)}-{decimal(high)}"


def fraction(text: str) -> str:
    """A fraction, or if it is too long to read, the size of its denominator."""
    if len(text) <= LONGEST_FRACTION:
        return text
    return say("({count} digits)", count=whole(len(text.partition("/")[2])))


def whole(number: int) -> str:
    """A whole number, with its thousands set off."""
    return digits(f"{number:,}")


def whole_span(low: int, high: int) -> str:
    """A range of whole numbers, or one number if both ends are the same."""
    return whole(low) if low == high else f"{whole(low)}-{whole(high)}"


def counted(number: int, one: str, many: str) -> str:
    """A number with its noun, as in "1 card" or "3 cards"."""
    return f"{whole(number)} {say_for(number, one, many)}"


def listed(
    items: Iterable[object], joint: Literal["and", "or"] = "and", most: int | None = 4
) -> str:
    """Items as a phrase, cut short past `most` unless that is None: "a, b, c and 9 more"."""
    words = list(map(str, items))
    if most is not None and len(words) > most:
        words[most - 1 :] = [say("{count} more", count=whole(len(words) - most + 1))]
    last = say("or") if joint == "or" else say("and")
    comma = "; " if any(", " in word for word in words) else ", "
    return f"{comma.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)
