"""The example on a task card: the throws that win it, and a heading that is true of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from balance.dice.dice import Dice
from balance.explain.captions import Lying, lying, outcome
from balance.explain.example import Example, ExampleDie
from balance.explain.examples import examples
from balance.odds.task import Task
from balance.text.language import say

MOST_DICE = 30  # in a pool; no card has room for more, and the search would be slow


@dataclass(frozen=True)
class ExtraDie(ExampleDie):
    """A die that an exploding one has added."""


class WinningThrows(NamedTuple):
    """Every throw of one attempt, or of the whole table."""

    heading: str
    throws: list[Lying]


def winning_throws(task: Task, seats: int) -> Iterator[list[WinningThrows]]:
    """Groups of examples that teach as much as each other, the best first. Nothing is solved."""
    if task.dice.count <= MOST_DICE:
        teaches = partial(_teaches, task)
        wins = sorted(examples(task, seats).wins, key=teaches, reverse=True)
        for _, alike in groupby(wins, teaches):
            yield [shown for example in alike for shown in _shown(task, example, seats)]


def _shown(task: Task, example: Example, seats: int) -> Iterator[WinningThrows]:
    throws = lying(task, example)
    if task.form == "potato":
        yield from _knock_outs(example, task.dice)
    elif len(throws) == len(example.dice) and all(throw.dice for throw in throws):  # none cut
        shown = [_with_extras(each, task.dice) for each in _labelled(task, example, throws)]
        yield WinningThrows(_heading(task, example, seats), shown)


def _knock_outs(example: Example, pool: Dice) -> Iterator[WinningThrows]:
    """A hot potato is won by not being out, so these are its rounds, the shortest first."""
    ends = [at + 1 for at, throw in enumerate(example.table) if throw.out]
    rounds = [example.dice[start:end] for start, end in pairwise([0, *ends])]
    for dice in sorted(rounds, key=lambda each: (len(each) == 1, len(each))):
        heading = say("Example: rolled in turn, the last throw is out")
        yield WinningThrows(heading, _numbered([_with_extras(Lying("", t), pool) for t in dice]))


def _teaches(task: Task, example: Example) -> tuple[bool, ...]:
    """Whether it shows a power, an explosion, a rule at work, and a later roll."""
    dice = [die for throw in example.dice for die in throw]
    return (
        any(die.read_as is not None for die in dice),
        any(len(throw) > task.dice.count for throw in example.dice),
        any(die.fate for die in dice),
        len(example.dice) > 1,
    )


def _with_extras(throw: Lying, pool: Dice) -> Lying:
    """Marks the dice that explosions added, or counts them where their faces cannot tell."""
    if (extra := len(throw.dice) - pool.count) <= 0:
        return throw
    if len({term.colour for term in pool.terms}) < len(pool.terms):
        note = say("extra dice: {count}", count=extra)
        return throw._replace(note=", ".join(filter(None, (throw.note, note))))
    dice: list[ExampleDie] = []
    for term in pool.terms:
        # A run of explosions starts on the highest face, and ends on another.
        own = [die for die in throw.dice if die.colour == term.colour]
        own.sort(key=lambda die: die.face != term.die[-1])
        dice += own[: term.number] + [ExtraDie(**vars(die)) for die in own[term.number :]]
    return throw._replace(dice=dice)


def _heading(task: Task, example: Example, seats: int) -> str:
    if example.table or task.goal.score:
        return say("Example: {outcome}", outcome=outcome(task, example, True))
    if task.form == "relay" and len(example.dice) > 1:
        return say("Example: rolled in turn, the last throw wins")
    if seats > 1 and not example.against:
        return say("Example: this wins if you are first")
    return say("Example: this wins")


def _labelled(task: Task, example: Example, throws: list[Lying]) -> list[Lying]:
    # A throw that wins as the first may not win as a later one.
    order_matters = task.rolls != 1 and any(root.remembers for root in task.goal.roots)
    if (len(throws) > 1 or order_matters) and not example.table:
        throws = _numbered(throws)
    if example.against:
        own = _with_label(say("You"), throws[0])
        return [Lying(say("Opponent"), example.against), own, *throws[1:]]
    return throws


def _numbered(throws: list[Lying]) -> list[Lying]:
    return [_with_label(say("Roll {number}", number=n), each) for n, each in enumerate(throws, 1)]


def _with_label(label: str, throw: Lying) -> Lying:
    return throw._replace(label=", ".join(filter(None, (label, throw.label))))
