"""An example attempt as data: its throws, and what happens to each die."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from balance.dice.dice import Dice, Face, Shown
from balance.explain.scores import Score
from balance.odds.attempt.play import Move
from balance.odds.task import Task

Throws: TypeAlias = tuple[tuple[Face, ...], ...]
Ending: TypeAlias = Literal["met", "bust", "missed"]
Fate: TypeAlias = Literal["kept", "stuck", "placed", "dropped", "lost"]


@dataclass(frozen=True)
class ExampleDie:
    """One die as it is shown."""

    face: Face
    colour: str = ""
    read_as: Face | None = None  # by a power
    fate: Fate | None = None  # after this throw
    line: int | None = None  # where it is placed, from 1


@dataclass(frozen=True)
class Seated:
    """Who made a throw, and what came of it."""

    seat: int
    score: Score | None = None
    out: bool = False  # knocked out, or cancelled by an equal score


@dataclass(frozen=True)
class Example:
    """One attempt. A goal that one throw can show gets one throw, which may be any of them."""

    dice: tuple[tuple[ExampleDie, ...], ...]  # each throw, by colour and then lowest first
    calls: tuple[Face, ...]  # one for each throw, if the goal has a call
    ending: Ending
    score: Score | None = None
    rival: Score | None = None  # the score that it beats, or loses to
    seat: int = 0  # where the dice go round, the one that wins
    against: tuple[ExampleDie, ...] = ()  # the rival's throw on a `versus` card
    table: tuple[Seated, ...] = ()  # for each throw, if the whole table is shown
    duel: bool = False  # seat 1 is the opponent

    @property
    def throws(self) -> Throws:
        """Just the faces."""
        return tuple(tuple(die.face for die in throw) for throw in self.dice)


def has_pips(die: ExampleDie, dice: Dice) -> bool:
    """Whether to draw the die with pips. They would make a d20 look like a common one."""
    own = (term.die for term in dice.terms if term.colour == die.colour and die.face in term.die)
    return isinstance(die.face, int) and all(
        1 <= face <= 6 for faces in own for face in faces if isinstance(face, int)
    )


def bag(*parts: Shown) -> Counter[tuple[int, int]]:
    """Counts dice by kind and side."""
    return Counter((k, side) for part in parts for k, sides in enumerate(part) for side in sides)


def with_fates(task: Task, shown: Shown, move: Move | None = None) -> list[ExampleDie]:
    """The dice of a throw, by kind and then lowest first, each with what the move does to it."""
    fates: list[tuple[Counter[tuple[int, int]], Fate, int | None]] = []
    if move:
        fates += [(bag(dice), "placed", line + 1) for line, dice in move.placed]
        fates += [(bag(move.dropped), "dropped", None), (bag(move.lost), "lost", None)]
        fates += [(bag(move.keep), "kept", None)]
    dice = []
    for kind, (term, sides) in enumerate(zip(task.dice.terms, shown, strict=True)):
        for side in sides:
            die = ExampleDie(term.die[side], term.colour)
            for left, fate, line in fates:
                if left[kind, side]:
                    left[kind, side] -= 1
                    stuck = fate == "kept" and die.face in task.rules_by_face.stuck
                    die = replace(die, fate="stuck" if stuck else fate, line=line)
                    break
            dice.append(die)
    return dice
