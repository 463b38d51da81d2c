"""Example attempts as one line of text each."""

from collections.abc import Sequence
from itertools import groupby

from balance.explain.example import Example, ExampleDie
from balance.odds.task import Task
from balance.text.language import N_, say
from balance.text.seats import ordinal

_MOST_DICE = 12  # shown one by one
_MOST_THROWS = 12
# In the order in which it happens.
FATES = {
    "stuck": N_("stuck: {dice}"),
    "dropped": N_("dropped: {dice}"),
    "lost": N_("given up: {dice}"),
    "kept": N_("kept: {dice}"),
}


def caption(task: Task, example: Example, won: bool) -> str:
    """An example as one line: its throws, and how it ends."""
    throws = [_throw(throw) for throw in example.dice]
    if call := task.goal.call:
        for number, called in enumerate(example.calls if call.each else example.calls[:1]):
            throws[number] = say("call {called}: {throw}", called=called, throw=throws[number])
    if len(throws) > _MOST_THROWS:
        throws[4:-4] = [say("({count} more throws)", count=len(throws) - 8)]
    remark = outcome(task, example, won)
    return " > ".join(throws) + (f" ({remark})" if remark else "")


def _faces(dice: Sequence[ExampleDie]) -> str:
    words = []
    for colour, own in groupby(dice, lambda die: die.colour):
        faces = [str(d.face) if d.read_as is None else f"{d.face}→{d.read_as}" for d in own]
        if len(dice) > _MOST_DICE:
            groups = [(face, len(list(alike))) for face, alike in groupby(faces)]
            faces = [f"{face}(×{count})" if count > 1 else face for face, count in groups]
        words.append(" ".join([colour, *faces]).strip())
    return ", ".join(words)


def _throw(dice: Sequence[ExampleDie]) -> str:
    notes = [
        say("line {line}: {dice}", line=line, dice=_faces([d for d in dice if d.line == line]))
        for line in sorted({die.line for die in dice if die.line})
    ]
    for fate, note in FATES.items():
        if own := [ExampleDie(die.face, die.colour) for die in dice if die.fate == fate]:
            notes.append(say(note, dice=_faces(own)))
    return _faces(dice) + (f" [{'; '.join(notes)}]" if notes else "")


def outcome(task: Task, example: Example, won: bool) -> str:
    """How an example ends, where its dice do not say. Otherwise empty."""
    if task.goal.score:
        if example.score is None:
            return say("no score")
        if example.rival is None:
            return say("scores {score}", score=example.score)
        if won:
            return say("scores {score}, beats {rival}", score=example.score, rival=example.rival)
        return say("scores {score}, loses to {rival}", score=example.score, rival=example.rival)
    if example.seat and example.ending == "met":
        return say("the {seat} player wins", seat=ordinal(example.seat))
    if example.ending == "bust" and task.goal.unless and task.form != "every":
        return say("nobody wins") if task.form == "relay" else say("lost at once")
    if example.ending == "missed" and task.rules and len(example.dice) != task.rolls:
        return say("no roll is left")
    return ""
