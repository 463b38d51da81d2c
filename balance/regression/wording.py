"""Figures in the gate's messages. Two that differ never look alike, and "nearly" stays nearly."""

from collections.abc import Sequence

from balance.figures import Figure

MOST_PLACES = 12


def shown(figure: Figure, more_places: int = 0) -> str:
    text = _number(figure, figure.value, more_places)
    if not figure.trials:
        return text
    low, high = (_number(figure, end, more_places) for end in figure.interval)
    return f"{text} (sampled, {low.removesuffix('%')}-{high})"


def moved(old: Figure, new: Figure) -> str:
    for more in range(MOST_PLACES):
        if _number(old, old.value, more) != _number(new, new.value, more):
            return f"{shown(old, more)} → {shown(new, more)}"
    return f"{shown(old)} → {shown(new)}, by less than can be shown"


def percent(chance: float, more_places: int = 0) -> str:
    if chance in (0, 1):
        return f"{chance:.0%}"
    for places in range(1 + more_places, MOST_PLACES):
        if 0 < round(chance * 100, places) < 100:
            return f"{chance:.{places}%}"
    return "nearly 0%" if chance < 0.5 else "nearly 100%"


def few(words: Sequence[str], most: int = 3) -> str:
    more = f" and {len(words) - most} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more


def label(id: str, name: str) -> str:
    """As in "z12 (Full House)". A name that only repeats the id is left out."""
    return id if name.casefold() in ("", id.casefold()) else f"{id} ({name})"


def chips(count: int | None) -> str:
    return "no reward set" if count is None else f"{count} chip{'' if count == 1 else 's'}"


def _number(figure: Figure, value: float, more_places: int) -> str:
    if figure.spread is None:
        return percent(value, more_places)
    return f"{value:.{2 + more_places}f}"
