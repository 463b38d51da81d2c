"""From the text of a cell to its value."""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from typing import Literal

from balance.dice.dice import parse_dice
from balance.errors import BalanceError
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
from balance.text.language import remark, say

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))
_TYPESET = str.maketrans("−–⁄", "--/") | {
    code: code - 0xFEE0  # the full-width forms of ASCII
    for code in range(0xFF01, 0xFF5F)
}
_QUOTES = "\"'“”„‘’‚«»"
_DECIMAL = r"(?:\d{1,20}(?:[.,]\d{0,40})?|[.,]\d{1,40})(?:e[-+]?\d{1,2})?"
_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"\d+[-./]\d+[-./]\d+([ T].*)?|\d+[-. /]+{_MONTH}([-. /]+\d+)?|{_MONTH}[-. /]+\d+",
    re.IGNORECASE,
)
_YES = ("yes", "y", "x", "true", "1", "locked", "lock", "ja", "j", "wahr", "✓", "✔")
_NO = ("no", "n", "false", "0", "-", "unlocked", "nein", "falsch")
_TICKS = dict.fromkeys("✓✔☑✅", "yes") | dict.fromkeys("✗✘☐❌", "no")
_TIMES = re.compile(r"(?<=\d)[ -]?(x|×|mal|times?)$", re.IGNORECASE)
_SIDES = re.compile(r"(?i)[dw]? ?((?:\d+|%|f|\{[^{}]*\})!?)(?:[- ]?(?:side[ds]|seitig|seiten))?")
_FAILED_FORMULA = re.compile(r"#(N/A|NV|[A-ZÜ/0]+[!?])|Err:\d+")


def as_typed(cell: str) -> str:
    """Text such as an id: "007", "NA" and "1e3" stay what they are."""
    if cell.isascii() and "=" not in cell:
        return cell.strip()
    text = unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).replace("\xa0", " ").strip()
    # ="007" is how exports stop a spreadsheet from dropping the zeros.
    return text[2:-1] if re.fullmatch(r'="[^"]*"', text) else text


def tidy(cell: str) -> str:
    """A cell that is to be parsed, without what typing aids and number formats added."""
    text = " ".join(as_typed(cell).translate(_TYPESET).strip(_QUOTES).split())
    whole = re.fullmatch(r"(\d+)[.,](0{1,2}|0{4,})", text)  # 1.000 may be a thousand
    return whole[1] if whole else text


def is_figure(cell: str) -> bool:
    """Whether the cell holds a number of any kind, or a formula's failure to give one."""
    text = cell.strip()
    return bool(re.fullmatch(r"[-+Øø~]? ?\d[\d.,/ ]*%?", text) or _FAILED_FORMULA.fullmatch(text))


def is_goal(cell: str) -> bool:
    """Whether the cell holds a goal that could be nothing else, such as a name."""
    return bool(re.search(r"[<>=(]", cell)) and parses(parse_goal, tidy(cell))


def parses(parse: Callable[[str], object], text: str) -> bool:
    try:
        parse(text)
    except BalanceError:
        return False
    return True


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
    """Also in the rulebook's words: "Zwei Spieler"."""
    found = re.fullmatch(r"(1|2|ein|zwei|alle?) (spieler|players?)", text.casefold())
    return parse_players({"ein": "1", "zwei": "2"}.get(found[1], found[1]) if found else text)


def read_keep(text: str) -> tuple[Keep, Rules]:
    """Also in the rulebook's words, "grüner Punkt", and as a tick or a cross."""
    text = _TICKS.get(text.rstrip("\ufe0f"), text)
    return parse_keeping(re.sub(r"(?i)^(grün|rot)er punkt(?=,|$)", r"\1", text))


def read_rolls(text: str) -> int | None:
    """Also as "3x"."""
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


def spreadsheet_damage(text: str) -> str | None:
    """Why a cell that could not be parsed is not what its author typed, if that shows."""
    if _DATE.fullmatch(text):
        return turned_into_date(text)
    if _FAILED_FORMULA.fullmatch(text):
        return say("the cell's formula failed with {text}; mend it in the spreadsheet", text=text)
    if text.startswith("="):
        return say(
            '"{text}" is a spreadsheet formula with no stored value; open the file in'
            ' a spreadsheet and save it, or type the value without "="',
            text=text,
        )
    return None


def turned_into_date(text: str) -> str:
    return remark(
        "the spreadsheet turned this cell into a date or time ({text}); "
        "format the column as text and type it again",
        text=text,
    )


def parse_whole(text: str, least: int) -> int:
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        raise BalanceError(
            say('"{text}" could be thousands or decimals; write the digits alone', text=text)
        )
    number = _decimal(text.removeprefix("+"))
    if number is None or number.denominator != 1 or number < least:
        raise BalanceError(
            say(
                '"{text}" is not a whole number of {least} or more; write one, like 3',
                text=text,
                least=least,
            )
        )
    if number > 10**9:
        raise BalanceError(
            say('"{text}" is too large; write at most {most}', text=text, most=10**9)
        )
    return int(number)


def read_chips(text: str) -> int | Literal["score"]:
    return "score" if text.casefold() == "score" else parse_whole(text, least=0)


def parse_locked(text: str) -> bool:
    if text.casefold() not in _YES + _NO:
        raise BalanceError(
            say('"{text}" is neither yes nor no; write yes or x, or leave it blank', text=text)
        )
    return text.casefold() in _YES


def parse_solved(text: str) -> bool:
    word = {"solved": "yes", "unsolved": "no"}.get(text.casefold(), text.casefold())
    if word not in _YES + _NO or "lock" in word:
        raise BalanceError(say('"{text}" is neither yes nor no; write one of them', text=text))
    return word in _YES


def parse_chance(text: str) -> Fraction:
    """A chance as 0.35, 0,35, 35 %, 7/20 or 7 in 20."""
    if ratio := re.fullmatch(r"(\d{1,200}) ?(?:/|in) ?(0*[1-9]\d{0,200})", text):
        chance = Fraction(int(ratio[1]), int(ratio[2]))
    elif (number := _decimal(text.removesuffix("%").strip())) is not None:
        chance = number / 100 if text.endswith("%") else number
    else:
        raise BalanceError(
            say('"{text}" is not a chance; write it like 0.35, 35% or 7/20', text=text)
        )
    if chance > 1:
        percent = chance <= 100 and _decimal(text) is not None
        fix = (
            say('did you mean "{text}%"?', text=text)
            if percent
            else say("a chance lies between 0 and 1")
        )
        raise BalanceError(say('"{text}" is more than certain; {fix}', text=text, fix=fix))
    return chance


def _decimal(text: str) -> Fraction | None:
    if not re.fullmatch(_DECIMAL, text, re.IGNORECASE):
        return None
    return Fraction(text.replace(",", "."))
