"""Dice as other tools spell them, such as `4d6kh3`, put as dice and a goal that say the same."""

import re
from string import ascii_lowercase
from typing import NamedTuple

_NUMBER = r"\d{1,3}"
# Rewritten to the short spelling, in this order.
_LONG_WAYS = (
    (r"^(?:output|/?r(?:oll)?) ", ""),
    (r"\[?(h|l)(?:ighest|owest) (\d+) of (\d+d\d+)\]?", r"\3k\1\2"),
    (r",? ?(k|d)(?:eep|rop) (?:the )?(h|l)(?:ighest|owest) ?", r"\1\2"),
    (r"\b1?(d\d+) (?:with )?adv(?:antage)?\b", r"2\1kh1"),
    (r"\b1?(d\d+) (?:with )?dis(?:advantage)?\b", r"2\1kl1"),
    (r"(?<=\d)-(l|h)\b", r"d\1"),
    (r"versus|vs\.?|gegen", "vs"),
    (r"(?<=\d) (?=\d)", "?"),
    (" ", ""),
    ("≥", ">="),
    ("≤", "<="),
    ("[×x]", "*"),
)
_TERM = re.compile(
    rf"(?P<sign>[+-])(?:(?P<count>{_NUMBER})?[dw](?P<sides>{_NUMBER}|%|f)(?P<explodes>!)?"
    rf"(?:(?P<pick>k[hl]?|d[hl]?)(?P<k>{_NUMBER})?|r(?P<again>{_NUMBER})"
    rf"|cs(?P<hit>>=?)(?P<target>{_NUMBER}))?"
    rf"(?:\*(?P<times>{_NUMBER}))?|(?P<bonus>\d{{1,6}}))(?=[+-]|$)"
)
_COMPARISON = re.compile(r"(?<!cs)(?<![<>])(vs|[<>=]=?)")


class Translation(NamedTuple):
    """Our dice and goal for what another tool spells as one expression."""

    dice: str
    goal: str


class _Part(NamedTuple):
    dice: str  # "" for a bonus
    value: str
    mean: float  # roughly, for a target that can be met and missed


def translate(typed: str) -> Translation | None:
    """The dice and goal that say the same as `typed`. None if it is no known spelling."""
    text = typed.lower().replace("−", "-")
    for pattern, short in _LONG_WAYS:
        text = re.sub(pattern, short, text)
    left, *rest = _COMPARISON.split(text)
    sides = [_terms(side) for side in (left, *rest[1:])]
    rolled = [term for side in sides for term in side if not term["bonus"]]
    if len(sides) > 2 or not all(sides) or not 0 < len(rolled) <= len(ascii_lowercase):
        return None
    just_added = all(t in sides[0] and t["sign"] == "+" and t.lastgroup == "sides" for t in rolled)
    colours = iter(ascii_lowercase if len(rolled) > 1 and not just_added else "")
    dice: list[str] = []
    values, mean = [], 0.0
    for side in sides:
        value = ""
        for term in side:
            part = _part(term, "" if term["bonus"] else next(colours, ""))
            if part is None:
                return None
            if not (just_added and part.dice and dice):
                value += f" {term['sign']} {part.value}"
            dice += [part.dice] if part.dice else []
            mean += part.mean if term["sign"] == "+" else -part.mean
        values.append(value.removeprefix(" + ").strip())
    if not rest:
        return Translation(" + ".join(dice), f"{values[0]} >= {round(mean)}")
    sign = {"vs": ">", "=": "=="}.get(rest[0], rest[0])
    return Translation(" + ".join(dice), f"{values[0]} {sign} {values[1]}")


def _terms(side: str) -> list[re.Match[str]]:
    """None at all unless they make up the whole side."""
    signed = side if side.startswith("-") else f"+{side}"
    terms = list(_TERM.finditer(signed))
    return terms if "".join(term[0] for term in terms) == signed else []


def _part(term: re.Match[str], colour: str) -> _Part | None:
    if term["bonus"]:
        return _Part("", term["bonus"], int(term["bonus"]))
    count, sides = int(term["count"] or 1), term["sides"]
    faces = [-1, 0, 1] if sides == "f" else list(range(1, int(sides.replace("%", "100")) + 1))
    if term["again"]:  # rolled until it shows another face
        faces = [face for face in faces if face != int(term["again"])]
        sides = "{" + ",".join(map(str, faces)) + "}"
    if not count or not faces:
        return None
    value, mean = "sum", count * sum(faces) / len(faces)
    if pick := term["pick"]:
        keeps, k = pick[0] == "k", int(term["k"] or 1)
        high = pick in ("k", "kh", "d", "dl")
        k = k if keeps else count - k
        # How many exploding dice are left after dropping some is not fixed.
        if not 0 < k <= count or (term["explodes"] and not keeps):
            return None
        value = f"{'highest' if high else 'lowest'}({k})" if k > 1 else "max" if high else "min"
        mean *= k / count
    elif term["hit"]:
        hits = [face for face in faces if face >= int(term["target"]) + (term["hit"] == ">")]
        if not hits:
            return None
        value, mean = f"count({hits[0]}..{hits[-1]})", max(1, count * len(hits) / len(faces))
    value += f" of {colour}" if colour else ""
    if term["times"]:
        value, mean = f"{term['times']} * {value}", mean * int(term["times"])
    return _Part(f"{count}d{sides}{term['explodes'] or ''} {colour}".strip(), value, mean)
