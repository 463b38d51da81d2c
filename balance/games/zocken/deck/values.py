"""From the cells of a task card to their values, also as rulebooks and designers spell them."""

import re
from collections.abc import Callable
from typing import Literal

from balance.dice.dice import parse_dice
from balance.errors import BalanceError
from balance.games.zocken.card import TUNABLE
from balance.goals.parse import parse_goal
from balance.odds.task import (
    MAX_ROLLS,
    Keep,
    Players,
    Rules,
    parse_keeping,
    parse_players,
    parse_rolls,
)
from balance.sheets.cells import NO, YES, parse_whole, parses, tidy
from balance.sheets.headings import plain
from balance.text.language import say

REROLLS = (
    r"\b(re ?(roll|throw)s?|retries|(extra|additional) (roll|throw)s"
    r"|(nach|neu|zusatz|extra) ?wue?rfe?(ln)?|wiederholung(en|swue?rfe))\b"
)
DASHES = ("-", "–", "—")
_TICKS = dict.fromkeys("✓✔☑✅", "yes") | dict.fromkeys("✗✘☐❌", "no")
_LOCKABLE = {
    **dict.fromkeys(("chips", "chip", "reward", "belohnung"), "chips"),
    **dict.fromkeys(("dice", "die", "wurfel", "wuerfel"), "dice"),
    **dict.fromkeys(("rolls", "roll", "throws", "wurfe", "wuerfe", "wurf"), "rolls"),
}
_TIMES = re.compile(r"(?<=\d)[ -]?(x|×|mal|times?)$", re.IGNORECASE)
_SIDES = re.compile(r"(?i)[dw]? ?((?:\d+|%|f|\{[^{}]*\})!?)(?:[- ]?(?:side[ds]|seitig|seiten))?")


def is_goal(cell: str) -> bool:
    """Whether the cell holds a goal that could be nothing else, such as a name."""
    return bool(re.search(r"[<>=(]", cell)) and parses(parse_goal, tidy(cell))


def is_dice(text: str) -> bool:
    """Whether the text is dice that could be nothing else, as "3 rolls" and "5 maybe" could."""
    if not parses(parse_dice, text):
        return False
    return not parse_dice(text).palette or bool(re.search(r"(?i)\+|^\d*[dw][\d{]", text))


def with_sides(dice: str, sides: str) -> str:
    """The dice that the cells of `dice` and `sides` give together: "2" and "10" are "2d10"."""
    if not sides:
        return dice
    kind = _SIDES.fullmatch(sides)
    if not kind:
        raise BalanceError(
            say('"{text}" is not a number of sides; write it like 6, 10 or d20', text=sides)
        )
    die = f"d{kind[1]}"
    faces = parse_dice(die).terms[0].die
    if dice.isdigit():
        return dice + die
    if any(term.die != faces for term in parse_dice(dice).terms):
        raise BalanceError(
            say(
                'the dice "{dice}" do not all have these sides; '
                "write only their number under dice, or leave this cell blank",
                dice=dice,
            )
        )
    return dice


def read_players(text: str) -> Players:
    """Who rolls, also in the rulebook's words: "Zwei Spieler"."""
    found = re.fullmatch(r"(1|2|ein|zwei|alle?) (spieler|players?)", text.casefold())
    return parse_players({"ein": "1", "zwei": "2"}.get(found[1], found[1]) if found else text)


def read_keep(text: str) -> tuple[Keep, Rules]:
    """What may be kept, also as the rulebook's "grüner Punkt" or a tick."""
    text = _TICKS.get(text.rstrip("\ufe0f"), text)
    return parse_keeping(re.sub(r"(?i)^(grün|rot)er punkt(?=,|$)", r"\1", text))


def read_rolls(text: str) -> int | None:
    """The number of rolls, also as "3x". None is unlimited."""
    return parse_rolls(_TIMES.sub("", text))


def read_rerolls(text: str) -> int | None:
    """The number of rolls, with the first."""
    count = _TIMES.sub("", text)
    if count in ("0", "-") or count.casefold() in ("none", "keine"):
        return 1
    if parses(parse_rolls, count) and (rerolls := parse_rolls(count)) != MAX_ROLLS:
        return rerolls and rerolls + 1
    fix = say("write 0 to {most}, or unlimited", most=MAX_ROLLS - 1)
    raise BalanceError(say('"{text}" is not a number of re-rolls; {fix}', text=text, fix=fix))


def read_chips(text: str) -> int | Literal["score"]:
    """A number of chips, or "score"."""
    return "score" if text.casefold() == "score" else parse_whole(text, least=0)


def read_penalty(text: str) -> int:
    """A number of chips, or a dash for none."""
    return 0 if text in DASHES else parse_whole(text, least=0)


def parse_locked(text: str) -> frozenset[str]:
    """The fields that tuning must leave alone: those named, or all of them for a yes."""
    if text.casefold() in YES + NO:
        return frozenset(TUNABLE if text.casefold() in YES else ())
    words = [word for word in plain(text).split() if word not in ("and", "und")]
    if not words or not all(word in _LOCKABLE for word in words):
        raise BalanceError(
            say(
                '"{text}" is nothing to lock; write yes or x for the whole card, or any of chips, '
                "dice and rolls, or leave it blank",
                text=text,
            )
        )
    return frozenset(_LOCKABLE[word] for word in words)


def counts_rerolls(heading: str) -> bool:
    """Whether a heading for rolls leaves the first one out; "rolls with rerolls" does not."""
    rest, found = re.subn(REROLLS, "", plain(heading))
    return bool(found) and not re.search(r"\b(rolls|throws|wue?rfe|incl|inkl)", rest)


def rolls_reader(heading: str) -> Callable[[str], int | None]:
    """What reads the number of rolls from the cells under this heading."""
    return read_rerolls if counts_rerolls(heading) else read_rolls
