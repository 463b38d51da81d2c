"""How the gate writes a figure, a figure that moved, and an edit."""

from balance.gate.snapshot import Figure
from balance.text.language import say
from balance.text.numbers import decimal, decimal_span, percent, span

_MOST_PLACES = 12


def shown(figure: Figure, more_places: int = 0) -> str:
    """The figure, with its interval if it is sampled."""
    text, found = _number(figure, more_places), figure.estimate
    if found.exact:
        return text
    if figure.spread == 0 and figure.value == round(figure.value):
        return say("{figure} (in every game)", figure=decimal(figure.value, 0))
    ends = (span if figure.mean is None else decimal_span)(found.low, found.high)
    return say("{figure} (sampled, {span})", figure=text, span=ends)


def moved(old: Figure, new: Figure) -> str:
    """Both figures, with as many places as it takes to tell them apart."""
    for more in range(_MOST_PLACES):
        if _number(old, more) != _number(new, more):
            return f"{shown(old, more)} → {shown(new, more)}"
    return say("{old} → {new}, by less than can be shown", old=shown(old), new=shown(new))


def edit(column: str, old: object, new: object) -> str:
    """As in "rolls 3 → 4"."""
    was, now = (say("none") if each in (None, "") else each for each in (old, new))
    return f"{column} {was} → {now}"


def _number(figure: Figure, more_places: int) -> str:
    if figure.mean is None:
        return percent(figure.value, 1 + more_places)
    return decimal(figure.value, 2 + more_places)
