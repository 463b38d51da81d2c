"""An attempt as a player types it, such as `red:6* red:2 white:5@1`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from balance.dice.dice import (
    Dice,
    Face,
    Shown,
    parse_face,
    parse_part,
    parse_throw,
    plain_name,
    split_faces,
)
from balance.errors import BalanceError
from balance.explain.calls import call_name
from balance.goals.syntax import Goal
from balance.odds.match import Player
from balance.odds.task import Task
from balance.text.language import LANGUAGES, say, speaking

_DIE = re.compile(r"(?:(?P<tag>[^:]+):)?(?P<face>.+?)(?P<held>\*)?(?:@(?P<line>\d{1,4}))?(\*)?")


@dataclass(frozen=True)
class AttemptSoFar:
    """What has happened so far. None is for what was not said, and may follow from the rest."""

    throws: tuple[Shown, ...]
    calls: tuple[int, ...]  # places in the goal's list
    held: tuple[Shown | None, ...]  # for each throw, the dice that it did not roll
    filled: tuple[frozenset[int], ...] | None = None  # for each throw, its lines, from 0
    rival: Shown | None = None  # the throw that a `versus` card is played against
    marks_stuck: bool = False  # `held` has all stuck dice too, which nobody need type


def read_attempt(
    task: Task,
    throws: Sequence[str],
    calls: Sequence[str],
    locked: str | None,
    rival: str | None = None,
) -> AttemptSoFar:
    """Reads the throws, calls and other dice typed for `advise`, or says what is amiss."""
    against = None if rival is None else _read_rival(rival, task)
    read = [_read_throw(text, task, first=not at) for at, text in enumerate(throws)]
    shown, called = tuple(throw for throw, _, _ in read), _read_calls(task, len(read), calls)
    marked = any(any(held) for _, held, _ in read)
    held: list[Shown | None] = [dice if marked else None for _, dice, _ in read]
    if read and any(read[0][1]):
        raise BalanceError(say("the first throw rolls all the dice; leave out its *"))
    ruled = bool(task.rules) or task.form == "fill" or task.reads_new
    if locked is not None:
        if task.keep not in ("lock", "yes" if ruled else "") or len(shown) < 2:
            raise BalanceError(
                say("--locked is for cards whose keep is lock, from the second throw on")
            )
        held[-1] = parse_part(locked, shown[-1], task.dice)
        if not marked and not any(held[-1] or ()):
            held = [held[-1]] * len(held)
    elif task.keep == "lock" and len(shown) > 1 and not (marked or ruled):
        raise BalanceError(
            say("say which dice were locked before the last throw: --locked 6,6 or none")
        )
    if held and held[-1] == shown[-1]:
        raise BalanceError(
            say("a roll throws at least one die, so they cannot all have been locked")
        )
    if read and read[-1][2]:
        raise BalanceError(
            say("the advice says what to place from the last throw; leave out its @")
        )
    filled = tuple(frozenset(line - 1 for line in lines if line) for _, _, lines in read)
    placed = any(lines for _, _, lines in read)
    return AttemptSoFar(shown, called, tuple(held), filled if placed else None, against)


def _read_rival(text: str, task: Task) -> Shown:
    if not task.goal.versus:
        raise BalanceError(say('--rival is for cards whose goal starts with "versus"'))
    throw, held, _ = _read_throw(text, task, first=True)
    if any(held):
        raise BalanceError(say("the opponent throws all the dice once; leave out the * in --rival"))
    return throw


def _read_throw(text: str, task: Task, first: bool) -> tuple[Shown, Shown, set[int]]:
    """The dice, those marked as not rolled, and the lines marked."""
    dice, words = task.dice, split_faces(re.sub(r"\s*:\s*", ":", text), task.dice)
    typed = [found for word in words if (found := _DIE.fullmatch(word))]
    lines = {int(die["line"]) for die in typed if die["line"]}
    if lines and max(lines) > len(task.goal.stages) * (task.form == "fill"):
        raise BalanceError(say("the card has no line {line}", line=max(lines)))
    dwindles = not first and (task.rules.remove_dice or task.form == "fill")
    whole = len(typed) == dice.count
    miscounted = not (whole or dice.explodes or (dwindles and 0 < len(typed) < dice.count))
    if miscounted or (whole and not any(die["tag"] for die in typed)):
        parse_throw(",".join(die["face"] for die in typed), dice)  # refuses what does not fit
        kinds = [kind for kind, term in enumerate(dice.terms) for _ in range(term.number)]
    else:
        kinds = _kinds(text, typed, dice, whole and not dice.explodes)
    throw: list[list[int]] = [[] for _ in dice.terms]
    held: list[list[int]] = [[] for _ in dice.terms]
    for die, kind in zip(typed, kinds, strict=True):
        throw[kind].append(dice.terms[kind].die.index(parse_face(die["face"])))
        held[kind] += throw[kind][-1:] if die["held"] or die[5] else []
    for term, sides in zip(dice.terms, throw, strict=True):
        count = term.number + term.explodes * sum(term.die[s] == term.die[-1] for s in sides)
        if len(sides) > count or (len(sides) < count and not dwindles):
            cause = say(
                'the throw "{text}" lists {listed} dice for {term}, but needs {count}',
                text=text,
                listed=len(sides),
                term=term,
                count=count,
            )
            if term.explodes:
                cause = say(
                    "{cause}: each {face} explodes, so list one more die for each, and no others",
                    cause=cause,
                    face=term.die[-1],
                )
            raise BalanceError(cause)
    return tuple(tuple(sorted(s)) for s in throw), tuple(tuple(sorted(s)) for s in held), lines


def _kinds(text: str, typed: list[re.Match[str]], dice: Dice, whole: bool) -> list[int]:
    """A tag is a colour, a die such as d8, or the number of a term. With all the dice there,
    those that could be of several terms are taken in the order of the terms."""
    tags = [
        [term.colour, f"d{len(term.die)}", str(number)]
        for number, term in enumerate(dice.terms, start=1)
    ]
    options = []
    for die in typed:
        tag, face = die["tag"] and plain_name(die["tag"].lower()), parse_face(die["face"])
        fit = [k for k, t in enumerate(dice.terms) if face in t.die and (not tag or tag in tags[k])]
        if not fit:
            raise BalanceError(
                say(
                    'in the throw "{text}", a die cannot show {face}; {fix}',
                    text=text,
                    face=die[0],
                    fix=say("the dice are {dice}", dice=dice),
                )
            )
        if len(fit) > 1 and not whole:
            unique = (next(t for t in tags[k] if t and sum(t in o for o in tags) == 1) for k in fit)
            raise BalanceError(
                say(
                    'in the throw "{text}", say which die shows {face}: {ways}',
                    text=text,
                    face=face,
                    ways=", ".join(f"{name}:{face}" for name in unique),
                )
            )
        options.append(fit)
    room, kinds = [term.number for term in dice.terms], [0] * len(typed)
    for at in sorted(range(len(typed)), key=lambda at: len(options[at])):
        kinds[at] = next((kind for kind in options[at] if room[kind] > 0), options[at][0])
        room[kinds[at]] -= 1
    return kinds


def _read_calls(task: Task, throws: int, calls: Sequence[str]) -> tuple[int, ...]:
    call = task.goal.call
    wanted = 0 if not call else throws if call.each else min(1, throws)
    if call and call.each and len(calls) == wanted - 1 and _first_call_is_idle(task):
        calls = [str(call.values[0]), *calls]
    listed = ", ".join(str(call_name(task.goal, each)) for each in task.goal.calls)
    if len(calls) != wanted:
        if not call:
            raise BalanceError(say("this card has no call to make"))
        need = (
            say("one --call for each --throw")
            if call.each
            else say("one --call along with --throw")
        )
        raise BalanceError(
            say("this card needs {need}; the calls are {listed}", need=need, listed=listed)
        )
    places = []
    for text in calls:
        called = _read_call(task.goal, text)
        if called not in task.goal.calls:
            raise BalanceError(
                say('"{text}" cannot be called; the calls are {listed}', text=text, listed=listed)
            )
        places.append(task.goal.calls.index(called))
    return tuple(places)


def _read_call(goal: Goal, text: str) -> Face:
    """As the goal writes it, or by its name in any language."""
    face = parse_face(text)
    for language in LANGUAGES:
        with speaking(language):
            for call in goal.calls:
                if face == parse_face(str(call_name(goal, call))):
                    return call
    return face


def _first_call_is_idle(task: Task) -> bool:
    """As in higher-or-lower, where the first roll has nothing to be called against."""
    layer = Player(task, 1, extra_roll=False).graph.layers[0]
    return all((table[:, 0] == table[:, 0, :1]).all() for table in layer.tables)
