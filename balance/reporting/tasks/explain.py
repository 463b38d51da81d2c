"""A card said back in words, with example throws as text."""

from dataclasses import dataclass
from itertools import groupby

from balance.dice.dice import Face
from balance.goals.readback import read_back
from balance.language import say
from balance.odds.examples import Example, examples
from balance.odds.task import Task

_MOST_DICE = 12  # shown one by one
_MOST_THROWS = 12


@dataclass(frozen=True)
class Explanation:
    words: str
    winning: tuple[str, ...]
    losing: tuple[str, ...]


def explain(task: Task, seats: int) -> Explanation:
    found = examples(task, seats)
    return Explanation(
        read_back(task.goal, task.dice, task.rolls, task.keep, seats),
        tuple(_attempt(task, example, won=True) for example in found.wins),
        tuple(_attempt(task, example, won=False) for example in found.losses),
    )


def _throw(faces: tuple[Face, ...]) -> str:
    if len(faces) <= _MOST_DICE:
        return " ".join(map(str, faces))
    groups = ((face, len(list(alike))) for face, alike in groupby(faces))
    return " ".join(f"{face}(×{count})" if count > 1 else str(face) for face, count in groups)


def _attempt(task: Task, example: Example, won: bool) -> str:
    throws = [_throw(throw) for throw in example.throws]
    if call := task.goal.call:
        for number, called in enumerate(example.calls if call.each else example.calls[:1]):
            throws[number] = say("call {called}: {throw}", called=called, throw=throws[number])
    if len(throws) > _MOST_THROWS:
        throws[4:-4] = [say("({count} more throws)", count=len(throws) - 8)]
    remark = _remark(task, example, won)
    return " > ".join(throws) + (f" ({remark})" if remark else "")


def _remark(task: Task, example: Example, won: bool) -> str:
    if task.form == "contest":
        if example.score is None:
            return say("no score")
        if example.rival is None:
            return say("scores {score}", score=example.score)
        if won:
            return say("scores {score}, beats {rival}", score=example.score, rival=example.rival)
        return say("scores {score}, loses to {rival}", score=example.score, rival=example.rival)
    if example.seat and example.ending == "met":
        return say("seat {seat} wins", seat=example.seat)
    if example.ending == "bust" and task.goal.unless and task.form != "every":
        return say("nobody wins") if task.form == "relay" else say("lost at once")
    return ""
