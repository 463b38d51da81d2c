"""What to do in the middle of an attempt, with the odds of every choice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from balance.dice.dice import Face, Shown, face_order, faces_of, parse_face, parse_part, parse_throw
from balance.dice.pool import keeps
from balance.errors import BalanceError, TaskError
from balance.odds.contest import Contest
from balance.odds.graph import NO_STOP, WON, DecisionGraph
from balance.odds.induction import Objective, q_values_at
from balance.odds.match import Chance, Match, Player
from balance.odds.moves import NoKeeping
from balance.odds.solve import match_for
from balance.odds.task import Task
from balance.text.language import say


@dataclass(frozen=True)
class Choice:
    action: Literal["roll", "stop"]
    keep: Shown
    call: Face | None
    p: Chance
    p_extra_roll: Chance | None = None
    rolls_left: Chance | None = None  # their mean, if they are unlimited


@dataclass(frozen=True)
class Advice:
    """In a race the chances are those of finishing at all, since racers play as if alone."""

    state: Literal["playing", "won", "lost", "finished"]  # a contestant can only finish
    seat: int
    score: int | None  # in a contest, on stopping now
    choices: tuple[Choice, ...]  # best first
    bought: tuple[Choice, ...]  # the ways to use an extra roll bought now, best first


@dataclass(frozen=True)
class AttemptSoFar:
    """What has happened so far."""

    throws: tuple[Shown, ...]
    calls: tuple[int, ...]  # places in the goal's list
    locked: Shown | None


def read_attempt(
    task: Task, throws: Sequence[str], calls: Sequence[str], locked: str | None
) -> AttemptSoFar:
    shown, call = tuple(parse_throw(text, task.dice) for text in throws), task.goal.call
    wanted = 0 if not call else len(shown) if call.each else min(1, len(shown))
    if call and call.each and len(calls) == wanted - 1 and _first_call_is_idle(task):
        calls = [str(call.values[0]), *calls]
    listed = ", ".join(map(str, task.goal.calls))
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
    for text in calls:
        if parse_face(text) not in task.goal.calls:
            raise BalanceError(
                say('"{text}" cannot be called; the calls are {listed}', text=text, listed=listed)
            )
    if locked is None and task.keep == "lock" and len(shown) > 1:
        raise BalanceError(
            say("say which dice were locked before the last throw: --locked 6,6 or none")
        )
    if locked is not None and (task.keep != "lock" or len(shown) < 2):
        raise BalanceError(
            say("--locked is for cards whose keep is lock, from the second throw on")
        )
    fixed = None if locked is None else parse_part(locked, shown[-1], task.dice)
    if fixed and fixed == shown[-1]:
        raise BalanceError(
            say("a roll throws at least one die, so they cannot all have been locked")
        )
    return AttemptSoFar(
        shown, tuple(task.goal.calls.index(parse_face(text)) for text in calls), fixed
    )


def _first_call_is_idle(task: Task) -> bool:
    """As in higher-or-lower, where the first roll has nothing to be called against."""
    layer = Player(task, 1, extra_roll=False).graph.layers[0]
    return all((table[:, 0] == table[:, 0, :1]).all() for table in layer.tables)


def advise(
    task: Task, seats: int, attempt: AttemptSoFar, beat: int | None = None, seat: int | None = None
) -> Advice:
    """With a score to `beat`, the advice is for the last seat unless another is named."""
    if task.form == "relay":
        raise BalanceError(say("a relay leaves nothing to choose: just roll"))
    if task.form != "contest" and (beat is not None or seat):
        raise BalanceError(say("--beat and --seat are for contests, whose goal has most or least"))
    seat = seat if seat is not None else 0 if beat is None else seats - 1
    if not 0 <= seat < seats or (seat == 0 and beat is not None):
        raise BalanceError(
            say("the seats are 0 to {last}, and seat 0 has no score to beat", last=seats - 1)
        )
    match = match_for(task, seats, "best")
    scores = match.player.scores * (-1 if task.goal.least else 1)
    own = _View(match, match.player.graph, match.objective, 0, attempt)
    view = own
    if seat and isinstance(match, Contest):
        bar = 0 if beat is None else (scores >= beat if task.goal.least else scores <= beat).sum()
        challenger = match.challengers[seat - 1]
        view = _View(match, challenger.graph, challenger.objective, int(bar), attempt)
    choices = view.choices()
    bought: list[Choice] = []
    if seat == 0 and (with_chip := _with_chip(match, attempt)) is not None:
        if view.nodes:
            chances = {(c.action, c.keep, c.call): c.p for c in with_chip}
            choices = [replace(c, p_extra_roll=chances[c.action, c.keep, c.call]) for c in choices]
        else:
            bought = [c for c in with_chip if c.action == "roll" and c.p > choices[0].p]
            choices = [replace(choices[0], p_extra_roll=with_chip[0].p)]
    state: Any = "playing" if view.nodes else "won" if view.stop == WON else "lost"
    score = None
    if task.form == "contest":
        score = int(scores[own.stop - 1]) if own.stop > 0 else None
        state = "playing" if view.nodes else "finished"
    return Advice(state, seat, score, tuple(choices), tuple(bought))


def _with_chip(match: Match, attempt: AttemptSoFar) -> list[Choice] | None:
    try:
        chip = match.with_extra_roll()
        return _View(chip, chip.player.graph, chip.objective, 0, attempt).choices()
    except TaskError:  # the extra roll takes the card past the limits
        return None


class _View:
    """The place in a graph that an attempt has reached."""

    def __init__(
        self,
        match: Match,
        graph: DecisionGraph,
        objective: Objective,
        situation: int,
        attempt: AttemptSoFar,
    ) -> None:
        self._match, self._graph, self._objective, self._attempt = match, graph, objective, attempt
        call = match.task.goal.call
        self._each = bool(call and call.each)
        self.nodes: list[int] = graph.starts[situation].tolist()  # to roll from next
        if attempt.calls and not self._each:
            self.nodes = [self.nodes[attempt.calls[0]]]
        self.stop, self._afresh = NO_STOP, True
        for number, throw in enumerate(attempt.throws):
            if not self.nodes:
                raise BalanceError(
                    say(
                        "the attempt is over after throw {number}; leave out the rest",
                        number=number,
                    )
                )
            layer = graph.layers[0 if graph.endless else number]
            called = attempt.calls[number] if self._each else 0
            at = match.player.moves.reading_of(throw), self.nodes[0], called
            self.stop, self._afresh = int(layer.stop[at]), bool(layer.afresh[at])
            self.nodes = [int(layer.onward[at])] if layer.onward[at] >= 0 else []

    def choices(self) -> list[Choice]:
        """Best first, with ties in the solver's own order."""
        objective, task = self._objective, self._match.task
        ranked = self._rolls() if self.nodes else []
        if self.stop != NO_STOP and (task.form == "contest" or not self.nodes):
            p = Fraction(int(objective.payoff[self.stop]), objective.denominator)
            stop = Choice("stop", self._attempt.throws[-1], None, p)
            ranked.append(((p, np.inf), stop))
        return [choice for _, choice in sorted(ranked, key=lambda each: each[0], reverse=True)]

    def _rolls(self) -> list[tuple[tuple[Any, ...], Choice]]:
        match, objective, attempt = self._match, self._objective, self._attempt
        moves, task = match.player.moves, match.task
        if self._graph.endless:
            q_values, denominator = match.endless.q_values, match.endless.denominator
        else:
            q_values, denominator = q_values_at(moves, self._graph, objective, len(attempt.throws))
        options: list[Shown] = [((),) * len(task.dice.kinds)]
        if not self._afresh and not isinstance(moves, NoKeeping):
            options = keeps(moves.pool, attempt.throws[-1], attempt.locked)
        by_call = q_values[:, self.nodes].reshape(len(q_values), -1, objective.criteria)
        calls = task.goal.calls if task.goal.call and (self._each or not attempt.throws) else [None]
        ranked = []
        for kept in options:
            faces = [face_order(face) for face in faces_of(kept, task.dice)[::-1]]
            for call, values in zip(calls, by_call[moves.pool.hand(kept)].tolist(), strict=True):
                values = [Fraction(v, denominator) if isinstance(v, int) else v for v in values]
                p = sum(values[criterion] for criterion in objective.chances)
                rolls = abs(values[1]) if self._graph.endless else None
                choice = Choice("roll", kept, call, p, rolls_left=rolls)
                ranked.append(((p, *values[1:], len(faces), faces), choice))
        return ranked
