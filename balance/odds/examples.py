"""A few attempts that win a task and a few that only just lose it. Always the same ones."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import Literal, TypeAlias

import numpy as np

from balance.arrays import Array
from balance.dice.dice import Face
from balance.errors import TaskError
from balance.odds.candidates import quick_candidates, thorough_candidates
from balance.odds.paths import Paths, Step
from balance.odds.task import Task

Attempt: TypeAlias = tuple[tuple[Face, ...], ...]
Ending: TypeAlias = Literal["met", "bust", "missed"]

_QUICK_CASES = 200_000
_MOST_CASES = 6_000_000


@dataclass(frozen=True)
class Example:
    """A goal that one throw can show gets one throw, which may be any of the attempt."""

    throws: Attempt
    calls: tuple[Face, ...]  # one for each throw, if the goal has a call
    ending: Ending
    score: int | None = None  # in a contest
    rival: int | None = None  # the score that it beats, or loses to
    seat: int = 0  # in a relay, who made the last throw


@dataclass(frozen=True)
class Examples:
    """Either side is empty if there is no such attempt, or on a huge pool if none was found."""

    wins: tuple[Example, ...] = ()
    losses: tuple[Example, ...] = ()

    @property
    def winning(self) -> tuple[Attempt, ...]:
        return tuple(example.throws for example in self.wins)

    @property
    def losing(self) -> tuple[Attempt, ...]:
        return tuple(example.throws for example in self.losses)


@lru_cache(maxsize=1024)
def examples(task: Task, seats: int) -> Examples:
    found = Examples()
    try:
        paths = Paths(task, seats, quick_candidates(task.dice), _QUICK_CASES)
        found = _Chooser(paths).examples(seats)
        if not paths.complete and not (found.wins and (found.losses or task.rolls is None)):
            paths = Paths(task, seats, thorough_candidates(task.goal, task.dice), _MOST_CASES)
            more = _Chooser(paths).examples(seats)
            found = Examples(found.wins or more.wins, found.losses or more.losses)
    except TaskError:
        pass  # solving the task tells what is wrong with it
    return found


class _Chooser:
    def __init__(self, paths: Paths) -> None:
        self._paths, self._rng = paths, Random(0)
        self._wanted = 3 if paths.single else 2
        self._rungs = paths.throws.counts.cumsum(axis=1, dtype=np.int16)
        self._fresh = np.ones(len(self._rungs), bool)  # throws that no example has ended on

    def examples(self, seats: int) -> Examples:
        wins, losses = self._contest(seats) if self._paths.goal.score else self._pairs()
        return Examples(tuple(dict.fromkeys(wins)), tuple(dict.fromkeys(losses)))

    def _where(self, table: Callable[[Step], Array]) -> list[int]:
        return [number for number, step in enumerate(self._paths.steps) if table(step).any()]

    def _pairs(self) -> tuple[list[Example], list[Example]]:
        turns, met = self._paths.turns, self._where(lambda step: step.met)
        own = [number for number in met if number % turns == 0][:4]
        # Of the soonest wins, a short and a longer one.
        numbers = own * self._wanted if len(own) == 1 else own[:1] + own[1:][-2:][:1]
        wins = [self._example(n, "met", close=not i) for i, n in enumerate(numbers)]
        others = [number for number in met if number % turns]
        losses: list[tuple[int, Ending]] = []
        losses += [(n, "met") for n in others if n > min(own, default=0)][:1] or [
            (n, "met") for n in others[-1:]
        ]
        missed, busts = self._where(lambda s: s.missed)[:1], self._where(lambda s: s.bust)[:4]
        losses += [(n, "missed") for n in missed] + [(n, "bust") for n in busts[-1:]]
        spare: list[tuple[int, Ending]] = [(n, "bust") for n in busts[:1]]
        losses += (losses[:1] if missed or not spare else spare) * (self._wanted - len(losses))
        return wins, [self._example(number, ending, close=True) for number, ending in losses]

    def _contest(self, seats: int) -> tuple[list[Example], list[Example]]:
        steps = self._paths.steps
        wins, losses = [], []
        if scored := self._where(lambda step: step.met):
            number = scored[min(2, len(scored) - 1)]
            step = steps[number]
            scores, which = np.unique(step.score[step.met], return_inverse=True)
            share = np.bincount(which, step.mass[step.met]).cumsum()
            good = min(max(int(share.searchsorted(0.75 * share[-1])), 1), len(scores) - 1)
            wins = [self._example(number, "met", only=step.score == scores[good])]
            if good and seats > 1:
                beaten = self._example(number, "met", only=step.score == scores[good - 1])
                losses = [replace(beaten, rival=wins[0].score)]
                wins = [replace(wins[0], rival=beaten.score)]
        losses += [self._example(n, "missed", True) for n in self._where(lambda s: s.missed)]
        busts = self._where(lambda step: step.bust)[:2]
        return wins, losses + [self._example(number, "bust", True) for number in busts[-1:]]

    def _example(
        self, number: int, ending: Ending, close: bool = False, only: Array | None = None
    ) -> Example:
        """An attempt that ends so on step `number`; if `close`, a pip or so from the opposite."""
        paths, rng = self._paths, self._rng
        step, reading = paths.steps[number], paths.machine.reading
        ends = getattr(step, ending) if only is None else step.met & only
        opposite = ~step.met if ending == "met" else step.met
        if paths.goal.form == "every" and ending == "bust":
            opposite = ~step.bust
        if close and (tense := ends & opposite.any(axis=0)).any():
            ends = tense
        read, memory, call = paths.cell(step, ends, rng)
        allowed = ends[reading, memory, call]
        if (allowed & self._fresh).any():
            allowed = allowed & self._fresh
        last = self._nearest(paths.throw_for(read, rng), allowed)
        if close and (across := opposite[reading, memory, call]).any():
            last = self._nearest(self._nearest(last, across), allowed)
        self._fresh[last] = False
        made = paths.lead_up(number, memory, rng)
        if paths.machine.calls == 1:
            call = made[0][1] if made else memory
        goal, score = paths.goal, None
        if goal.score and ending == "met":
            score = int(step.score[reading[last], memory, call % paths.machine.calls])
            score = -score if goal.least else score
        return self._written([*made, (last, call)], ending, score, number % paths.turns)

    def _nearest(self, throw: int, allowed: Array) -> int:
        """The allowed throw that the fewest turns of a die to its next face lead to."""
        options = np.flatnonzero(allowed)
        turns = np.abs(self._rungs[options] - self._rungs[throw]).sum(axis=1)
        options = options[turns == turns.min()]
        return int(options[self._paths.throws.weights[options].argmax()])

    def _written(
        self, made: Iterable[tuple[int, int]], ending: Ending, score: int | None, seat: int
    ) -> Example:
        goal, faces = self._paths.goal, self._paths.machine.dice.faces
        throws, calls = [], []
        for throw, call in made:
            counts = zip(faces, self._paths.throws.counts[throw].tolist(), strict=True)
            throws.append(tuple(face for face, count in counts for _ in range(count)))
            calls.append(goal.calls[call])
        return Example(tuple(throws), tuple(calls) if goal.call else (), ending, score, seat=seat)
