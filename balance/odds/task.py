"""A dice task, and the words a designer may type for its fields."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from balance.defaults import check_table_size
from balance.dice.dice import Dice
from balance.errors import TaskError, did_you_mean
from balance.goals.meaning import check_faces
from balance.goals.syntax import Form, Goal
from balance.text.language import say

MAX_ROLLS = 1000

Players: TypeAlias = Literal[1, 2, "all"]
Keep: TypeAlias = Literal["no", "yes", "lock"]

_PLAYERS: dict[Players, tuple[str, ...]] = {
    1: ("1", "solo"),
    2: ("2", "duel", "duell"),
    "all": ("all", "alle", "a", "everyone"),
}
# The dots are green and red; the US edition prints a black one for no keeping.
_KEEP: dict[Keep, tuple[str, ...]] = {
    "yes": ("yes", "y", "ja", "j", "true", "wahr", "1", "green", "grün", "gruen"),
    "no": ("no", "n", "nein", "false", "falsch", "0", "red", "rot", "black", "schwarz"),
    "lock": ("lock", "locked"),
}
_WHOLE = re.compile(r"([0-9]{1,9})(?:[.,]0+)?")
_UNLIMITED = ("unlimited", "u", "∞", "inf", "infinite", "unbegrenzt", "unendlich", "beliebig")


@dataclass(frozen=True)
class Task:
    goal: Goal
    dice: Dice
    rolls: int | None = 1  # None is unlimited
    keep: Keep = "no"

    def __post_init__(self) -> None:
        check_faces(self.goal, self.dice)
        if self.rolls is None and self.form in ("every", "finally", "contest"):
            what = say("a contest") if self.form == "contest" else f'"{self.form}"'
            raise TaskError(
                say("{what} needs a last roll; set rolls to a number", what=what), "rolls"
            )

    @property
    def form(self) -> Form:
        return self.goal.form


def _word(typed: object) -> str:
    """The text in lower case; a spreadsheet's `3.0` or `3,0` is `3`."""
    word = str(typed).strip().lower()
    whole = _WHOLE.fullmatch(word)
    return whole[1] if whole else word


def parse_players(typed: object) -> Players:
    for players, words in _PLAYERS.items():
        if _word(typed) in words:
            return players
    raise TaskError(
        say('"{typed}" is not who plays; write 1, 2 (a duel) or all', typed=typed), "players"
    )


def parse_keep(typed: object) -> Keep:
    for keep, words in _KEEP.items():
        if _word(typed) in words:
            return keep
    near = did_you_mean(_word(typed), (word for words in _KEEP.values() for word in words))
    fix = say("write no, yes or lock") + (f" ({near})" if near else "")
    raise TaskError(say('"{typed}" is not a way of keeping; {fix}', typed=typed, fix=fix), "keep")


def parse_rolls(typed: object) -> int | None:
    word = _word(typed)
    if typed is None or word in _UNLIMITED:
        return None
    if _WHOLE.fullmatch(word) and 1 <= int(word) <= MAX_ROLLS:
        return int(word)
    raise TaskError(
        say(
            '"{typed}" is not a number of rolls; write 1 to {most}, or unlimited',
            typed=typed,
            most=MAX_ROLLS,
        ),
        "rolls",
    )


def seats_for(players: Players, table_size: int) -> int:
    """How many players roll. A duel has two whatever the table size."""
    check_table_size(table_size)
    return table_size if players == "all" else players
