"""The dice a card names, such as `2d6+1d8`, and real ones as a player types them."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import prod
from typing import TypeAlias

from balance.errors import BalanceError, TaskError, did_you_mean
from balance.text.language import say
from balance.text.numbers import whole

MAX_DICE = 200
MAX_SIDES = 200
MAX_KINDS = 12
MAX_FACE = 100_000

Face: TypeAlias = int | str
Die: TypeAlias = tuple[Face, ...]  # one entry a side, lowest first
Shown: TypeAlias = tuple[tuple[int, ...], ...]  # for each kind of die, the sides that show

# A "+" joins kinds of dice, except within braces, where it is a face's sign.
_PLUS = re.compile(r"\+(?![^{]*\})")
_KIND = re.compile(
    r"(?P<plain>\d{1,9})(?:[.,]0+)?"
    r"|(?P<count>\d{0,9})\s*[dw]\s*(?:(?P<sides>\d{1,9})|\{(?P<faces>[^{}]*)\})"
)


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
        raise TaskError(say("the dice take over 2,000 characters; use fewer faces"), "dice")
    kinds: Counter[Die] = Counter()
    for part in _PLUS.split(typed.lower().replace("−", "-")):
        found = _KIND.fullmatch(part.strip())
        if not found:
            raise TaskError(
                say(
                    'cannot read "{typed}" as dice; write dice like 5, 5d6, 2d6+1d8 or '
                    "3d{{1,1,2,4}}",
                    typed=typed,
                ),
                "dice",
            )
        if found["plain"] and part.strip() != typed:
            raise TaskError(
                say(
                    '"{typed}" could mean more dice or a bonus; give every die its sides '
                    "(2d6+1d6), and put a bonus in the goal (sum + 1 >= 8)",
                    typed=typed,
                ),
                "dice",
            )
        count = int(found["plain"] or found["count"] or 1)
        if count == 0:
            raise TaskError(say('"{typed}" rolls no dice; use at least 1', typed=typed), "dice")
        kinds[_die(found["sides"], found["faces"])] += count
    dice = Dice(tuple(kinds.items()))
    _at_most(dice.count, MAX_DICE, say("dice"))
    _at_most(len(kinds), MAX_KINDS, say("kinds of dice"))
    _at_most(len(dice.faces), MAX_SIDES, say("different faces"))
    return dice


def _die(sides: str | None, faces: str | None) -> Die:
    if faces is not None:
        listed = re.split("[,;]", faces)
        _at_most(len(listed), MAX_SIDES, say("sides"))
        return tuple(sorted(map(parse_face, listed), key=face_order))
    size = int(sides or 6)
    if size == 0:
        raise TaskError(say("a die needs at least one side"), "dice")
    _at_most(size, MAX_SIDES, say("sides"))
    return tuple(range(1, size + 1))


def parse_face(text: str) -> Face:
    face = text.strip().strip("\"'“”„‘’").lower()
    if re.fullmatch(r"[+-]?\d{1,9}", face) and abs(int(face)) <= MAX_FACE:
        return int(face)
    if re.fullmatch(r"[^\W\d]\w*", face):
        return face
    raise TaskError(
        say(
            '"{face}" cannot be a face; use a whole number up to {most}, or one word such'
            " as sword or blank",
            face=face,
            most=whole(MAX_FACE),
        ),
        "dice",
    )


def _at_most(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise TaskError(
            say(
                "{size} {what} are past the limit of {limit}; use fewer",
                size=whole(size),
                what=what,
                limit=limit,
            ),
            "dice",
        )


def parse_throw(text: str, dice: Dice) -> Shown:
    """Faces between commas or spaces. Mixed dice are listed in the order of their kinds."""
    faces = [parse_face(word) for word in re.split(r"[\s,;]+", text) if word]
    if len(faces) != dice.count:
        raise BalanceError(
            say(
                'the throw "{text}" lists {listed} of {count} dice; list them all, kept dice '
                "too, with commas between them",
                text=text,
                listed=len(faces),
                count=dice.count,
            )
        )
    shown = []
    for die, count in dice.kinds:
        own, faces = faces[:count], faces[count:]
        for face in own:
            if face not in die:
                fix = did_you_mean(str(face), dice.names) or say("the dice are {dice}", dice=dice)
                if face in dice.faces:
                    fix = say("list the dice in the order {dice}", dice=dice)
                raise BalanceError(
                    say(
                        'in the throw "{text}", a die cannot show {face}; {fix}',
                        text=text,
                        face=face,
                        fix=fix,
                    )
                )
        shown.append(tuple(sorted(map(die.index, own))))
    return tuple(shown)


def parse_part(text: str, throw: Shown, dice: Dice) -> Shown:
    """Some dice of a throw, or "none". Of two dice that show a face, the earlier kind is meant."""
    left = [list(sides) for sides in throw]
    part: list[list[int]] = [[] for _ in throw]
    for word in re.split(r"[\s,;]+", text):
        if not word or (word.lower() == "none" and "none" not in dice.faces):
            continue
        face = parse_face(word)
        for (die, _), sides, taken in zip(dice.kinds, left, part, strict=True):
            if face in die and die.index(face) in sides:
                taken.append(sides.pop(sides.index(die.index(face))))
                break
        else:
            raise BalanceError(say('the last throw does not hold all of "{text}"', text=text))
    return tuple(tuple(sorted(sides)) for sides in part)


def faces_of(shown: Shown, dice: Dice) -> tuple[Face, ...]:
    """Lowest first."""
    kinds = zip(dice.kinds, shown, strict=True)
    return tuple(sorted((die[s] for (die, _), sides in kinds for s in sides), key=face_order))


def shown_text(shown: Shown, dice: Dice) -> str:
    """Like "3 5", or with mixed dice "3 (d6) 5 (d8)"."""
    words = []
    for (die, _), sides in zip(dice.kinds, shown, strict=True):
        words += [str(die[side]) for side in sides]
        if sides and len(dice.kinds) > 1:
            words.append(f"({str(Dice(((die, 1),)))[1:]})")
    return " ".join(words)
