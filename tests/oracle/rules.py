"""A card, and what a player may do after each throw. No state is merged: history is kept whole."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, groupby, product
from typing import NamedTuple

from tests.oracle.terms import Term, Throw


def d(sides):
    return tuple(range(1, sides + 1))


@dataclass(frozen=True, repr=False)
class Card:
    dice: tuple  # the faces of each die
    rolls: int
    keep: str
    stages: tuple = ()  # one condition, or several for `then`; in a contest, its `if` or nothing
    form: str = ""  # "", "every", "finally" or "relay"
    contest: str = ""  # "", "most" or "least"
    score: Term | None = None
    unless: Term | None = None
    calls: tuple | range = (None,)
    call_each: bool = False
    players: int = 1

    @property
    def goal(self):
        body = " then ".join(stage.text for stage in self.stages)
        if self.contest:
            body = f"{self.contest} {self.score}" + (f" if {body}" if body else "")
        text = f"{self.form} {body}".strip() + (f" unless {self.unless}" if self.unless else "")
        if self.calls == (None,):
            return text
        if isinstance(self.calls, range):
            calls = f"{self.calls[0]}..{self.calls[-1]}"
        else:
            calls = f"({', '.join(map(str, self.calls))})"
        return f"call {'each ' if self.call_each else ''}x in {calls}: {text}"

    @property
    def fields(self):
        """The card's other columns, as a designer would type them."""
        parts = []
        for faces, alike in groupby(self.dice):
            sides = len(faces) if faces == d(len(faces)) else "{" + ",".join(map(str, faces)) + "}"
            parts.append(f"{len(list(alike))}d{sides}")
        dice = "+".join(parts)
        return {"dice": dice, "rolls": self.rolls, "keep": self.keep, "players": self.players}

    def __repr__(self):
        return f"Card({self.goal!r}, {self.fields})"


class Die(NamedTuple):
    """A die on the table. Dice with the same sides are told apart by nothing but their face."""

    sides: tuple
    face: int | str


class Move(NamedTuple):
    """A player about to roll."""

    history: tuple
    stage: int
    kept: tuple
    call: int | str | None


class Landing(NamedTuple):
    """How things stand after a throw."""

    won: bool = False
    may_stop: bool = False  # in a contest
    score: int | None = None  # of a seat that stops here; more is better, even for `least`
    onward: tuple = ()  # the free moves, in the fixed order
    bought: tuple = ()  # the moves that the extra roll allows


def rank(die):
    return (isinstance(die.face, int), die.face)  # names rank below numbers


def tidy(dice):
    return tuple(sorted(dice, key=lambda die: (rank(die), str(die.sides)), reverse=True))


def without(items, some):
    return list((Counter(items) - Counter(some)).elements())


@cache
def throws(dice, kept):
    """Each way the dice can lie after those not kept are rolled, with its chance."""
    rolled = without(dice, [die.sides for die in kept])
    ways = Counter(tidy([*kept, *map(Die, rolled, faces)]) for faces in product(*rolled))
    return [(lying, Fraction(n, ways.total())) for lying, n in ways.items()]


@cache
def keeps(keep, lying, kept_before):
    """Each set of dice that may be kept: the most dice first, then the highest faces."""
    if keep == "no":
        return [()]
    locked = kept_before if keep == "lock" else ()
    free = without(lying, locked)
    choices = [tidy([*locked, *more]) for n in range(len(free)) for more in combinations(free, n)]
    return sorted(dict.fromkeys(choices), key=lambda k: (len(k), [*map(rank, k)]), reverse=True)


def openings(card):
    return [Move((), 0, (), call) for call in card.calls]


def landings(card, move):
    return [(land(card, move, lying), chance) for lying, chance in throws(card.dice, move.kept)]


def land(card, move, lying):
    history = (*move.history, Throw(tuple(die.face for die in lying), move.call))
    used_up = len(history) >= card.rolls
    calls = card.calls if card.call_each else [move.call]

    def moves(history, stage, choices):
        return tuple(Move(history, stage, kept, call) for kept in choices for call in calls)

    choices = keeps(card.keep, lying, move.kept)
    take_back = moves(move.history, move.stage, choices)
    onward = moves(history, move.stage, choices)

    if card.unless and card.unless.on(history):
        return Landing(may_stop=True, bought=take_back)

    if card.contest:
        if card.form == "finally" and not used_up:
            return Landing(onward=onward)
        score = card.score.on(history) if all(c.on(history) for c in card.stages) else None
        if score is not None and card.contest == "least":
            score = -score
        if used_up:
            return Landing(may_stop=True, score=score, bought=take_back)
        return Landing(may_stop=True, score=score, onward=onward)

    condition = card.stages[move.stage]
    if card.form == "every":
        if condition.on(history) is False:
            return Landing(bought=take_back)
        return Landing(won=True) if used_up else Landing(onward=onward)

    if card.form == "finally":
        if not used_up:
            return Landing(onward=onward)
        return Landing(won=True) if condition.on(history) else Landing(bought=take_back)

    if condition.on(history):
        if move.stage == len(card.stages) - 1:
            return Landing(won=True)
        onward = moves(history, move.stage + 1, [()])
    return Landing(bought=onward) if used_up else Landing(onward=onward)
