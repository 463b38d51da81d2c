"""From the text of a cell to its value."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from balance.errors import BalanceError
from balance.text.language import say
from balance.text.phrase import Text, phrase

if TYPE_CHECKING:
    from balance.sheets.sheet import Row

MOST = 0.7  # of a column's cells; a slip or a "?" among them does not change what it is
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
YES = ("yes", "y", "x", "true", "1", "locked", "lock", "ja", "j", "wahr", "✓", "✔")
NO = ("no", "n", "false", "0", "-", "unlocked", "nein", "falsch")
_FAILED_FORMULA = re.compile(r"#(N/A|NV|[A-ZÜ/0]+[!?])|Err:\d+")


class DateText(str):
    """A cell that the spreadsheet holds as a date or a time, which is rarely what was typed."""


class ShownNumber(str):
    """A whole number as its format shows it, such as 007 or T-07: an id, or else just `number`."""

    number: str

    @classmethod
    def of(cls, shown: str, number: str) -> "ShownNumber":
        """The cell that shows `number` as `shown`."""
        cell = cls(shown)
        cell.number = number
        return cell


def unformatted(cell: str) -> str:
    """The cell without its number format."""
    return cell.number if isinstance(cell, ShownNumber) else cell


def as_typed(cell: str) -> str:
    """A cell as text, without invisible characters. "007", "NA" and "1e3" stay what they are."""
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


def parses(parse: Callable[[str], object], text: str) -> bool:
    """Whether `parse` accepts the text."""
    try:
        parse(text)
    except BalanceError:
        return False
    return True


def spreadsheet_damage(text: str) -> str | None:
    """Why a cell that could not be parsed is not what its author typed, if that shows."""
    if _DATE.fullmatch(text):
        return str(turned_into_date(text))
    if _FAILED_FORMULA.fullmatch(text):
        return say("the cell's formula failed with {text}; mend it in the spreadsheet", text=text)
    if text.startswith("="):
        return say(
            '"{text}" is a spreadsheet formula with no stored value; open the file in'
            ' a spreadsheet and save it, or type the value without "="',
            text=text,
        )
    return None


def turned_into_date(text: str) -> Text:
    """Says that the spreadsheet made a date of a cell."""
    return phrase(
        "the spreadsheet turned this cell into a date or time ({text}); "
        "format the column as text and type it again",
        text=text,
    )


def parse_whole(text: str, least: int) -> int:
    """A whole number of at least `least`. One such as 1.000 is refused as ambiguous."""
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


def column_cells(rows: Sequence["Row"], at: int) -> list[str]:
    """The tidied cells of a column that are not blank."""
    return [text for row in rows if (text := tidy(unformatted(row.cell(at))))]


def mostly(test: Callable[[str], bool], cells: list[str]) -> bool:
    """Whether most of the cells pass the test."""
    return bool(cells) and sum(map(test, cells)) >= MOST * len(cells)


def is_text(cells: list[str]) -> bool:
    """Whether the cells are mostly words: not numbers, nor the nested objects of a JSON field."""
    other = (is_figure(cell) or cell.startswith(('[{"', '{"')) for cell in cells)
    return bool(cells) and 2 * sum(other) <= len(cells)
