"""The example on a task card: the throws that win it, and a heading that is true of them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from balance.explain.captions import Lying, lying, outcome
from balance.explain.example import Example
from balance.explain.examples import examples
from balance.odds.task import Task
from balance.text.language import say

MOST_DICE = 30  # in a pool; no card has room for more, and the search would be slow


class WinningThrows(NamedTuple):
    """Every throw of one attempt, or of the whole table."""

    heading: str
    throws: list[Lying]


def winning_throws(task: Task, seats: int) -> Iterator[WinningThrows]:
    """Examples to choose from, first those in which a power is used. Nothing is solved."""
    if task.dice.count > MOST_DICE:
        return
    for example in sorted(examples(task, seats).wins, key=_without_power):
        throws = lying(task, example)
        if task.form == "potato":
            yield from _knock_outs(example)
        elif len(throws) == len(example.dice) and all(throw.dice for throw in throws):  # none cut
            yield WinningThrows(_heading(task, example, seats), _labelled(task, example, throws))


def _knock_outs(example: Example) -> Iterator[WinningThrows]:
    """A hot potato is won by not being out, so these are its rounds, the shortest first."""
    ends = [at + 1 for at, throw in enumerate(example.table) if throw.out]
    rounds = [example.dice[start:end] for start, end in pairwise([0, *ends])]
    for dice in sorted(rounds, key=lambda each: (len(each) == 1, len(each))):
        heading = say("Example: rolled in turn, the last throw is out")
        yield WinningThrows(heading, _numbered([Lying("", each) for each in dice]))


def _without_power(example: Example) -> bool:
    return all(die.read_as is None for throw in example.dice for die in throw)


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
