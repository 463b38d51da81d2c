"""Real dice on the table, as a player types them."""

import re
from typing import TypeAlias

from balance.dice.dice import Dice, Face, face_order, parse_face
from balance.errors import BalanceError, did_you_mean

Shown: TypeAlias = tuple[tuple[int, ...], ...]  # for each kind of die, the sides that show


def parse_throw(text: str, dice: Dice) -> Shown:
    """Faces between commas or spaces. Mixed dice are listed in the order of their kinds."""
    faces = [parse_face(word) for word in re.split(r"[\s,;]+", text) if word]
    if len(faces) != dice.count:
        raise BalanceError(
            f'the throw "{text}" lists {len(faces)} of {dice.count} dice; '
            "list them all, kept dice too, with commas between them"
        )
    shown = []
    for die, count in dice.kinds:
        own, faces = faces[:count], faces[count:]
        for face in own:
            if face not in die:
                fix = did_you_mean(str(face), dice.names) or f"the dice are {dice}"
                if face in dice.faces:
                    fix = f"list the dice in the order {dice}"
                raise BalanceError(f'in the throw "{text}", a die cannot show {face}; {fix}')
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
            raise BalanceError(f'the last throw does not hold all of "{text}"')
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
