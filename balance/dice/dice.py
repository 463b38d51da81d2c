"""The dice a card names, such as `2d6+1d8` or `4d{sword,shield,coin}`."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import prod
from typing import TypeAlias

from balance.errors import TaskError

MAX_DICE = 200
MAX_SIDES = 200
MAX_KINDS = 12
MAX_FACE = 100_000

Face: TypeAlias = int | str
Die: TypeAlias = tuple[Face, ...]  # one entry a side, lowest first

# A "+" joins kinds of dice, except within braces, where it is a face's sign.
_PLUS = re.compile(r"\+(?![^{]*\})")
_KIND = re.compile(
    r"(?P<plain>\d{1,9})(?:[.,]0+)?"
    r"|(?P<count>\d{0,9})\s*[dw]\s*(?:(?P<sides>\d{1,9})|\{(?P<faces>[^{}]*)\})"
)
_EXAMPLES = "write dice like 5, 5d6, 2d6+1d8 or 3d{1,1,2,4}"


def face_order(face: Face) -> tuple[bool, Face]:
    """Named faces rank below numbers, and alphabetically among themselves."""
    return isinstance(face, int), face


@dataclass(frozen=True)
class Dice:
    """Each kind of die, and how many of it one player rolls."""

    kinds: tuple[tuple[Die, int], ...]

    @cached_property
    def count(self) -> int:
        return sum(count for _, count in self.kinds)

    @cached_property
    def faces(self) -> tuple[Face, ...]:
        """Every face on any die, lowest first. Throws are counts of these."""
        return tuple(sorted({face for die, _ in self.kinds for face in die}, key=face_order))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(face for face in self.faces if isinstance(face, str))

    @cached_property
    def outcomes(self) -> int:
        """How many equally likely ways a roll of all the dice can fall."""
        return prod(int(len(die) ** count) for die, count in self.kinds)

    def __str__(self) -> str:
        return "+".join(f"{count}d{_sides_text(die)}" for die, count in self.kinds)


def _sides_text(die: Die) -> str:
    if die == tuple(range(1, len(die) + 1)):
        return str(len(die))
    return "{" + ",".join(map(str, die)) + "}"


@lru_cache(maxsize=256)
def parse_dice(text: str | int) -> Dice:
    typed = " ".join(str(text).split())
    if len(typed) > 2000:
        raise TaskError("the dice take over 2,000 characters; use fewer faces", "dice")
    kinds: Counter[Die] = Counter()
    for part in _PLUS.split(typed.lower().replace("−", "-")):
        found = _KIND.fullmatch(part.strip())
        if not found:
            raise TaskError(f'cannot read "{typed}" as dice; {_EXAMPLES}', "dice")
        if found["plain"] and part.strip() != typed:
            raise TaskError(
                f'"{typed}" could mean more dice or a bonus; give every die its sides '
                "(2d6+1d6), and put a bonus in the goal (sum + 1 >= 8)",
                "dice",
            )
        count = int(found["plain"] or found["count"] or 1)
        if count == 0:
            raise TaskError(f'"{typed}" rolls no dice; use at least 1', "dice")
        kinds[_die(found["sides"], found["faces"])] += count
    dice = Dice(tuple(kinds.items()))
    _at_most(dice.count, MAX_DICE, "dice")
    _at_most(len(kinds), MAX_KINDS, "kinds of dice")
    _at_most(len(dice.faces), MAX_SIDES, "different faces")
    return dice


def _die(sides: str | None, faces: str | None) -> Die:
    if faces is not None:
        listed = re.split("[,;]", faces)
        _at_most(len(listed), MAX_SIDES, "sides")
        return tuple(sorted(map(parse_face, listed), key=face_order))
    size = int(sides or 6)
    if size == 0:
        raise TaskError("a die needs at least one side", "dice")
    _at_most(size, MAX_SIDES, "sides")
    return tuple(range(1, size + 1))


def parse_face(text: str) -> Face:
    face = text.strip().strip("\"'“”„‘’").lower()
    if re.fullmatch(r"[+-]?\d{1,9}", face) and abs(int(face)) <= MAX_FACE:
        return int(face)
    if re.fullmatch(r"[^\W\d]\w*", face):
        return face
    raise TaskError(
        f'"{face}" cannot be a face; use a whole number up to {MAX_FACE:,}, '
        "or one word such as sword or blank",
        "dice",
    )


def _at_most(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise TaskError(f"{size:,} {what} are past the limit of {limit}; use fewer", "dice")
