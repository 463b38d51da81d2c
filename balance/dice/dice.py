"""The dice a card names, such as `2d6+1d8`, and real ones as a player types them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from math import prod
from typing import NamedTuple, TypeAlias

from balance.dice.other_tools import translate
from balance.errors import BalanceError, TaskError, did_you_mean
from balance.text.language import say
from balance.text.numbers import whole

MAX_DICE = 200
MAX_SIDES = 200
MAX_KINDS = 12
MAX_FACE = 100_000
MAX_SYMBOLS = 99  # of one name on a face

Face: TypeAlias = int | str
Die: TypeAlias = tuple[Face, ...]  # one entry a side, lowest first
Shown: TypeAlias = tuple[tuple[int, ...], ...]  # for each kind of die, the sides that show

# The goal language's own words, which cannot be colours. Those of the second list may be faces.
RESERVED = (
    *("call", "each", "in", "unless", "then", "every", "finally", "relay"),
    *("most", "least", "if", "and", "or", "not"),
)
KEYWORDS = (*RESERVED, "of", "with", "fill", "several", "score", "knockout", "opponent")

_PICTURE = (
    "\xa9\xae\u203c\u2049\u2122\u2190-\u21ff\u2300-\u23ff\u24dc\u25a0-\u27bf\u2934\u2935"
    "\u2b00-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff"
)
_JOINERS = "\u200d\ufe0e\ufe0f\U000e0020-\U000e007f"
# A word, an emoji or a keycap.
NAME = f"(?:[{_PICTURE}][{_PICTURE}{_JOINERS}]*|[0-9#*]\ufe0f?\u20e3|[^\\W\\d]\\w*\ufe0f?)"

# Some of one symbol: sword, 2 sword, 2x sword or 2×sword.
_SYMBOLS = re.compile(rf"(?:(?P<number>\d{{1,9}})\s*(?:[×*]\s*|x\s+)?)??(?P<name>{NAME})")

# A "+" joins kinds of dice, except within braces, where it is part of a face.
_PLUS = re.compile(r"\+(?![^{]*\})")
_KIND = re.compile(
    r"(?:(?P<count>\d{0,9})\s*[dw]\s*(?:(?P<sides>\d{1,9}|%|(?<! )f)|\{(?P<faces>[^{}]*)\})"
    r"|(?P<plain>\d{1,9})(?:[.,]0+)?)"
    rf"\s*(?P<explodes>!)?(?:(?:\s+|(?<=\}}))(?P<colour>{NAME}))?"
)
# A die, or what other tools put after one to keep, drop or reroll some.
_NO_COLOUR = re.compile(r"[dw](\d+|f)|(k|kh|kl|dh|dl|r|ro)\d+|kh|kl|dh|dl")


def plain_name(name: str) -> str:
    """Keyboards differ in whether they add the unseen sign that draws an emoji in colour."""
    return name.replace("\ufe0f", "").replace("\ufe0e", "")


def face_order(face: Face) -> tuple[bool, Face]:
    """Named faces rank below numbers, and alphabetically among themselves."""
    return isinstance(face, int), face


def symbols_of(face: Face) -> Counter[str]:
    """How often a face shows each name. A number shows none."""
    parts = [part.rpartition("×") for part in face.split("+")] if isinstance(face, str) else []
    return Counter({name: int(number or 1) for number, _, name in parts})


class Term(NamedTuple):
    """Some dice of one kind, such as `2d6 red`."""

    die: Die
    number: int  # of such dice
    colour: str = ""
    explodes: bool = False

    def __str__(self) -> str:
        return f"{self.number}d{_sides_text(self.die)}{'!' * self.explodes} {self.colour}".strip()


@dataclass(frozen=True)
class Dice:
    """Each kind of die, and how many of it one player rolls."""

    kinds: tuple[tuple[Die, int], ...]
    # One for each kind, or empty if no kind has any. The same die in two colours is two kinds.
    colours: tuple[str, ...] = ()
    exploding: tuple[bool, ...] = ()
    # Whether equal dice without a colour were typed apart, as in 1d6+1d6.
    typed_apart: bool = field(default=False, compare=False)

    @classmethod
    def from_terms(cls, terms: Iterable[Term]) -> "Dice":
        """The dice that these terms make together."""
        dice, counts, colours, exploding = zip(*terms, strict=True)
        kinds = tuple(zip(dice, counts, strict=True))
        return cls(kinds, colours if any(colours) else (), exploding if any(exploding) else ())

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """Each kind of die, with its number, colour and whether it explodes."""
        colours = self.colours or ("",) * len(self.kinds)
        exploding = self.exploding or (False,) * len(self.kinds)
        kinds = zip(self.kinds, colours, exploding, strict=True)
        return tuple(Term(*kind, colour, explodes) for kind, colour, explodes in kinds)

    @property
    def palette(self) -> tuple[str, ...]:
        """Each colour once."""
        return tuple(dict.fromkeys(filter(None, self.colours)))

    @property
    def explodes(self) -> bool:
        """Whether any kind explodes."""
        return any(self.exploding)

    def of(self, colour: str) -> "Dice":
        """The dice of one colour; all of them for ""."""
        return Dice.from_terms(t for t in self.terms if t.colour == colour) if colour else self

    @cached_property
    def count(self) -> int:
        """How many dice there are."""
        return sum(count for _, count in self.kinds)

    @cached_property
    def faces(self) -> tuple[Face, ...]:
        """Every face on any die, lowest first. Throws are counts of these."""
        return tuple(sorted({face for die, _ in self.kinds for face in die}, key=face_order))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The faces that are words, not numbers."""
        return tuple(face for face in self.faces if isinstance(face, str))

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """Every name that a face shows, alone or beside others."""
        return tuple(sorted({name for face in self.names for name in symbols_of(face)}))

    @cached_property
    def several_symbols(self) -> bool:
        """Whether any face shows more than one symbol."""
        return any(symbols_of(face).total() > 1 for face in self.names)

    def showing(self, face: Face) -> tuple[Face, ...]:
        """The faces that are this one, or show it among their symbols."""
        return tuple(own for own in self.faces if own == face or face in symbols_of(own))

    @cached_property
    def outcomes(self) -> int:
        """How many equally likely ways a roll of all the dice can fall."""
        return prod(int(len(die) ** count) for die, count in self.kinds)

    def __str__(self) -> str:
        return (" + " if self.colours else "+").join(map(str, self.terms))


def _sides_text(die: Die) -> str:
    if die == tuple(range(1, len(die) + 1)):
        return str(len(die))
    # Faces with several symbols are long, and a line should break only between them.
    comma = ", " if any(symbols_of(face).total() > 1 for face in die) else ","
    return "{" + comma.join(map(str, die)) + "}"


@lru_cache(maxsize=256)
def parse_dice(text: str | int) -> Dice:
    """Reads a card's `dice` field, or raises a `TaskError` that says how to write it."""
    typed = " ".join(str(text).split())
    if len(typed) > 2000:
        raise TaskError(say("the dice take over 2,000 characters; use fewer faces"), "dice")
    parts = [_KIND.fullmatch(part.strip()) for part in _PLUS.split(typed.lower().replace("−", "-"))]
    read = [part for part in parts if part and not _NO_COLOUR.fullmatch(part["colour"] or "")]
    if len(read) < len(parts):
        fix = spelt_here(typed) or say("write dice like 5, 5d6, 2d6+1d8 or 3d{{1,1,2,4}}")
        raise TaskError(say('cannot read "{typed}" as dice; {fix}', typed=typed, fix=fix), "dice")
    if len({part["plain"] is None for part in read}) > 1:
        raise TaskError(
            say(
                '"{typed}" could mean more dice or a bonus; for dice, give each its sides '
                "(2d6+1d8); for a bonus, {fix}",
                typed=typed,
                fix=spelt_here(typed) or say("put it in the goal (sum + 1 >= 8)"),
            ),
            "dice",
        )
    kinds: Counter[tuple[Die, str, bool]] = Counter()
    for part in read:
        die, count, colour, explodes = _term(part, typed)
        kinds[die, colour, explodes] += count
    dice = Dice.from_terms(Term(kind[0], count, *kind[1:]) for kind, count in kinds.items())
    _at_most(dice.count, MAX_DICE, say("dice"))
    _at_most(len(kinds), MAX_KINDS, say("kinds of dice"))
    _at_most(len(dice.faces), MAX_SIDES, say("different faces"))
    _refuse_plurals(typed.lower(), dice)
    apart = sum(not part["colour"] for part in read) > sum(not t.colour for t in dice.terms)
    return replace(dice, typed_apart=True) if apart else dice


def _refuse_plurals(typed: str, dice: Dice) -> None:
    """Beside `sword`, the face `2 swords` would show another symbol, and never be counted."""
    for number, word in re.findall(r"[{,;+]\W*(\d+) ?(?:[×*] ?|x )?([^\W\d]\w*)", typed):
        for name in dice.symbols:
            if re.fullmatch(rf"{re.escape(name)}(e?s|e?n|er?)", word):
                raise TaskError(
                    say(
                        '"{word}" and "{name}" would be two different symbols; write '
                        '"{number} {name}", or give one of them another name',
                        word=word,
                        name=name,
                        number=number,
                    ),
                    "dice",
                )


def spelt_here(typed: str) -> str:
    """How to say what another tool's dice do, or "" if these are none."""
    same = translate(typed)
    if not same:
        return ""
    fix = say('write the dice "{dice}" and a goal such as "{goal}"', dice=same.dice, goal=same.goal)
    if re.search(r"[dw]\d+!?[<>]", typed.lower()):  # which some tools take to count hits
        return say("{fix}, or count hits like count(5..6) >= 2", fix=fix)
    return fix


def _term(found: re.Match[str], typed: str) -> Term:
    count = int(found["plain"] or found["count"] or 1)
    if count == 0:
        raise TaskError(say('"{typed}" rolls no dice; use at least 1', typed=typed), "dice")
    die, colour = _die(found["sides"], found["faces"]), plain_name(found["colour"] or "")
    if colour in KEYWORDS:
        raise TaskError(
            say('"{word}" is a word of goals, not a colour; use one such as red', word=colour),
            "dice",
        )
    if found["explodes"] and len({face for face in die if isinstance(face, int)}) < 2:
        raise TaskError(
            say('an exploding die needs two or more different numbers; leave out the "!"'), "dice"
        )
    return Term(die, count, colour, bool(found["explodes"]))


def _die(sides: str | None, faces: str | None) -> Die:
    if sides == "f":
        return -1, 0, 1
    if faces is not None:
        listed = re.split("[,;]", faces)
        _at_most(len(listed), MAX_SIDES, say("sides"))
        return tuple(sorted(map(parse_face, listed), key=face_order))
    size = 100 if sides == "%" else int(sides or 6)
    if size == 0:
        raise TaskError(say("a die needs at least one side"), "dice")
    _at_most(size, MAX_SIDES, say("sides"))
    return tuple(range(1, size + 1))


def parse_face(text: str) -> Face:
    """Reads one face: a whole number, a name, or several symbols.

    Symbols get one spelling, without spaces and in alphabetical order: `shield+2×sword`.
    """
    face = text.strip().strip("\"'“”„‘’").lower()
    if re.fullmatch(r"[+-]?\d{1,9}", face) and abs(int(face)) <= MAX_FACE:
        return int(face)
    symbols: Counter[str] = Counter()
    for part in face.split("+"):
        found = _SYMBOLS.fullmatch(part.strip())
        if not found or not int(found["number"] or 1):
            break
        symbols[plain_name(found["name"])] += int(found["number"] or 1)
    else:
        _at_most(max(symbols.values()), MAX_SYMBOLS, say("symbols on a face"))
        return "+".join(f"{n}×{name}" if n > 1 else name for name, n in sorted(symbols.items()))
    raise TaskError(
        say(
            '"{face}" cannot be a face; use a whole number up to {most}, one word such as '
            "sword or blank, or several symbols such as 2 sword or sword+shield",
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


def split_faces(text: str, dice: Dice) -> list[str]:
    """Splits typed faces at commas and spaces, but leaves `2 sword` and `sword + shield` whole.

    Where 2 is a face too, `2 sword` is one face only in a list with commas.
    """
    if dice.several_symbols:
        text = re.sub(r"\s*\+\s*(?!\d+\s*(?:[,;]|$))", "+", re.sub(r"\s*×\s*", "×", text))
        commas = re.search("[,;]", text)
        text = re.sub(
            rf"(?<![\w@-])(\d{{1,9}})\s*(?:[x*]\s+|\s)(?={NAME})",
            lambda found: (
                found[0] if int(found[1]) in dice.faces and not commas else f"{found[1]}×"
            ),
            text,
        )
    return re.findall(r"[^\s,;]+", text)


def parse_throw(text: str, dice: Dice) -> Shown:
    """Reads a throw typed as faces between commas or spaces, in the order of the kinds."""
    faces = [parse_face(word) for word in split_faces(text, dice)]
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
    """Reads some dice of a throw, or "none". Of two with a face, the earlier kind is meant."""
    left = [list(sides) for sides in throw]
    part: list[list[int]] = [[] for _ in throw]
    for word in split_faces(text, dice):
        if word.lower() == "none" and "none" not in dice.faces:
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
    """The faces that some dice show, lowest first."""
    kinds = zip(dice.kinds, shown, strict=True)
    return tuple(sorted((die[s] for (die, _), sides in kinds for s in sides), key=face_order))


def shown_text(shown: Shown, dice: Dice) -> str:
    """Like "3 5", with mixed dice "3 (d6) 5 (d8)", and with colours "3 (red) 5 (white)"."""
    words = []
    for term, sides in zip(dice.terms, shown, strict=True):
        words += [str(term.die[side]) for side in sides]
        if sides and len(dice.kinds) > 1:
            by_colour = dice.colours.count(term.colour) == 1 and term.colour
            words.append(f"({by_colour or str(term._replace(number=1))[1:]})")
    return " ".join(words)
