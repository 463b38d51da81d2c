"""Example attempts as one line of text each."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from balance.explain.calls import call_name
from balance.explain.example import Example, ExampleDie, Seated
from balance.explain.scores import Score, score_words, value_words, values_of
from balance.goals.syntax import Goal
from balance.odds.task import Task
from balance.text.language import N_, say
from balance.text.seats import LAST, ordinal, seat_name

_MOST_DICE = 12  # shown one by one
_MOST_THROWS = 12
# In the order in which it happens.
FATES = {
    "stuck": N_("stuck: {dice}"),
    "dropped": N_("dropped: {dice}"),
    "lost": N_("given up: {dice}"),
    "kept": N_("kept: {dice}"),
}


class Lying(NamedTuple):
    """One throw on the table, with what is said before and after it."""

    label: str
    dice: Sequence[ExampleDie]
    note: str = ""


def player_name(seat: int, seats: int = LAST + 1, *, duel: bool) -> str:
    """Who rolls for a card, as a heading or a label."""
    return say("Opponent") if duel and seat else seat_name(seat, seats)


def caption(task: Task, example: Example, won: bool) -> str:
    """An example as one line: its throws, and how it ends."""
    throws = [": ".join(filter(None, (each.label, _throw(each)))) for each in lying(task, example)]
    line = (" / " if example.table else " > ").join(throws)
    if example.against:
        line = say("against {rival}: {throws}", rival=_faces(example.against), throws=line)
    remark = outcome(task, example, won)
    return line + (f" ({remark})" if remark else "")


def lying(task: Task, example: Example) -> list[Lying]:
    """The throws of an example, without the rival's. Of a long one, the middle is left out."""
    if not example.table:
        calls = example.calls if task.goal.call and task.goal.call.each else example.calls[:1]
        names = [call_name(task.goal, call) for call in calls]
        throws = [
            Lying(say("call {call}", call=names[at]) if at < len(names) else "", dice)
            for at, dice in enumerate(example.dice)
        ]
        return _shortened(throws, 4) if len(throws) > _MOST_THROWS else throws
    throws, start = [], 0
    for dice, each in zip(example.dice, example.table, strict=True):
        throws.append(
            Lying(player_name(each.seat, duel=example.duel), dice, table_note(task, each))
        )
        if task.form == "potato" and each.out:
            if len(example.table) > _MOST_THROWS and len(throws) - start > 5:
                throws[start:] = _shortened(throws[start:], 2)
            start = len(throws)
    return throws


def _shortened(throws: list[Lying], ends: int) -> list[Lying]:
    more = Lying(say("({count} more throws)", count=len(throws) - 2 * ends), ())
    return [*throws[:ends], more, *throws[-ends:]]


def table_note(task: Task, throw: Seated) -> str:
    """What came of one seat's throw, where the whole table is shown."""
    notes = [_scores(task.goal, throw.score)] if task.goal.score else []
    if throw.out:
        notes.append(say("cancelled") if task.form == "unique" else say("knocked out"))
    return ", ".join(notes)


def _scores(goal: Goal, score: Score | None) -> str:
    if score is None:
        return say("no score")
    return say("scores {score}", score=score_words(goal, score))


def _faces(dice: Sequence[ExampleDie]) -> str:
    words = []
    for colour, own in groupby(dice, lambda die: die.colour):
        faces = [str(d.face) if d.read_as is None else f"{d.face}→{d.read_as}" for d in own]
        if len(dice) > _MOST_DICE:
            groups = [(face, len(list(alike))) for face, alike in groupby(faces)]
            faces = [f"{face}(×{count})" if count > 1 else face for face, count in groups]
        words.append(" ".join([colour, *faces]).strip())
    return ", ".join(words)


def _throw(throw: Lying) -> str:
    dice, notes = throw.dice, [throw.note] if throw.note else []
    notes += [
        say("line {line}: {dice}", line=line, dice=_faces([d for d in dice if d.line == line]))
        for line in sorted({die.line for die in dice if die.line})
    ]
    for fate, note in FATES.items():
        if own := [ExampleDie(die.face, die.colour) for die in dice if die.fate == fate]:
            notes.append(say(note, dice=_faces(own)))
    return _faces(dice) + (f" [{'; '.join(notes)}]" if notes else "")


def outcome(task: Task, example: Example, won: bool) -> str:
    """How an example ends, where its dice do not say. Otherwise empty."""
    if example.table:
        if example.ending != "met":
            return say("nobody wins")
        return _winner(example)
    if task.goal.score:
        if example.score is None or example.rival is None:
            return _scores(task.goal, example.score)
        return _compared(task.goal, example.score, example.rival, won)
    if example.seat and example.ending == "met":
        return _winner(example)
    if example.ending == "bust" and task.goal.unless and task.form != "every":
        return say("nobody wins") if task.form == "relay" else say("lost at once")
    if example.ending == "missed" and task.rules and len(example.dice) != task.rolls:
        return say("no roll is left")
    return ""


def _winner(example: Example) -> str:
    if example.duel and example.seat:
        return say("the opponent wins")
    return say("the {seat} player wins", seat=ordinal(example.seat))


def _compared(goal: Goal, own: Score, other: Score, won: bool) -> str:
    """Names only the value that decides."""
    pairs = list(zip(values_of(own), values_of(other), strict=True))
    at = next((at for at, (one, two) in enumerate(pairs) if one != two), 0)
    score, rival = (value_words(goal.rankings[at].value, value) for value in pairs[at])
    if not at:
        said = (
            N_("scores {score}, beats {rival}") if won else N_("scores {score}, loses to {rival}")
        )
        return say(said, score=score, rival=rival)
    which = say("the tie-breaker")
    if len(pairs) > 2:
        which = say("the {nth} tie-breaker", nth=ordinal(at - 1))
    said = (
        N_("both score {level}; wins on {which}, {score} against {rival}")
        if won
        else N_("both score {level}; loses on {which}, {score} against {rival}")
    )
    level = value_words(goal.rankings[0].value, pairs[0][0])
    return say(said, level=level, which=which, score=score, rival=rival)
