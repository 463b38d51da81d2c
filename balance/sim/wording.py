"""How a sampled figure is written for people: always with its interval."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from balance.results.table import Kind
from balance.sim.quantiles import Quantiles
from balance.sim.statistics import Estimate
from balance.text import numbers
from balance.text.language import N_, digits, language, say
from balance.text.numbers import counted, listed, whole

INTERVALS = N_("Brackets and ± give 95% intervals.")


def share(found: Estimate) -> str:
    """A chance with its interval, as in 25.0% (24.4-25.6%)."""
    return numbers.estimate(found.value, found.low, found.high)


def mean(found: Estimate) -> str:
    """A mean with its margin, as in 9.4 ±0.1."""
    return _give_or_take(found, 1, "")


def at_least(found: Estimate) -> str:
    """A mean over games of which many were stopped before their end."""
    return say("at least {least}", least=whole(math.floor(found.low)))


def about(found: Estimate) -> str:
    """A mean for a sentence, with no more places than its interval supports."""
    return digits(f"{found.value:,.{int(reach(found) < 0.5)}f}")


def usually(found: Quantiles) -> str:
    """The range of all but a tenth of the games at either end, to close a sentence."""
    low, high = (whole(round(found.at(end).value)) for end in (0.1, 0.9))
    return "" if low == high else say(", usually {low} to {high}", low=low, high=high)


def share_range(shares: Sequence[Estimate]) -> str:
    """What several tables of bots make of a share, as in "28% to 32%", or else "about 28%"."""
    low, high = (numbers.percent(pick(each.value for each in shares), 0) for pick in (min, max))
    if len(shares) == 1 and reach(shares[0]) > 0.05:  # too rough to go without its interval
        return share(shares[0])
    if low == high:
        return say("about {share}", share=low)
    return say("{low} to {high}", low=low, high=high)


def unvaried(found: Estimate) -> str:
    """A count that was the same in every game."""
    return whole(round(found.value))


def unvaried_change(found: Estimate) -> str:
    """The change of such a count."""
    return f"{found.value:+.0f}" if found.value else "0"


def change(found: Estimate) -> str:
    """A change of a mean, with its sign."""
    return _give_or_take(found, 1, "+")


def points(found: Estimate) -> str:
    """A change of a chance, in percentage points."""
    return _give_or_take(found, 100, "+")


def size(found: Estimate) -> str:
    """Percentage points, where the sentence gives the direction."""
    return _give_or_take(found, 100, "")


def between(found: Estimate, scale: float = 1, places: int = 1) -> str:
    """For an interval that may be lopsided."""
    value, low, high = (digits(f"{end * scale:z,.{places}f}") for end in asdict(found).values())
    return say("{value} ({low} to {high})", value=value, low=low, high=high)


def hundredths(found: Estimate) -> str:
    """A figure from 0 to 1 on a scale of 100, where its interval may be lopsided."""
    return between(found, 100)


def quantile(found: Estimate) -> str:
    """A whole number, whose interval is rounded outwards."""
    low = whole(math.floor(found.low))
    value = whole(round(found.value))
    if math.isinf(found.high):
        return say("{value} (at least {low})", value=value, low=low)
    return say("{value} ({low} to {high})", value=value, low=low, high=whole(math.ceil(found.high)))


def each(write: Callable[[Any], str], items: Sequence[object], joint: str = "; ") -> str:
    """Several figures in a row."""
    return joint.join(map(write, items))


def name_bots(names: Sequence[str]) -> str:
    """A table of bots, as in "4 smart bots"."""
    if len(set(names)) == 1:
        return say("{count} {name} bots", count=len(names), name=names[0])
    return say("the bots {names}, in turn order", names=listed(names, most=len(names)))


def games_with(games: int, bots: Sequence[str]) -> str:
    """A run, as in "20,000 games with 4 smart bots"."""
    return say("{games} with {bots}", games=counted(games, "game", "games"), bots=name_bots(bots))


def in_a_sentence(name: object) -> str:
    """A label in lower case, though German nouns keep their capitals."""
    return str(name) if language() == "de" else str(name).lower()


def reach(found: Estimate) -> float:
    """The longer side of its interval."""
    return max(found.high - found.value, found.value - found.low)


def _give_or_take(found: Estimate, scale: float, sign: str) -> str:
    margin = scale * reach(found)
    if not (margin or found.value):
        return "0"
    if scale == 1 and not margin and found.value == round(found.value):  # a count that a rule fixes
        return digits(f"{found.value:{sign},.0f}")
    places = 1 if margin >= 0.095 or not margin else 2
    # A margin is never rounded down to nothing, or the figure would pass for exact.
    margin = max(margin, 0.01) if margin else 0
    return digits(f"{found.value * scale:{sign}z,.{places}f} ±{margin:,.{places}f}")


# For columns whose values are an `Estimate`.
SHARE, MEAN, POINTS, SIZE, BETWEEN = map(Kind, (share, mean, points, size, between))
