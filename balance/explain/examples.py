"""A few attempts that win a task and a few that only just lose it. Always the same ones.

Where an attempt is just a series of throws, the goal's machine is followed over all throws at once,
which finds even the longest shots. Other cards are played move by move, in `playout`, or
by the whole table, in `table`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from math import comb, prod
from random import Random
from typing import Any

import numpy as np

from balance.arrays import Array, distinct_rows
from balance.dice.dice import Dice
from balance.dice.pool import pool_for
from balance.errors import TaskError, TooBigError
from balance.explain.example import Ending, Example, ExampleDie, Throws
from balance.explain.loaded import LONG_SHOT, loaded_throws
from balance.explain.playout import Playouts, is_one_throw
from balance.explain.scores import Score, unpacked
from balance.explain.table import table_examples
from balance.goals.machine import Machine
from balance.goals.relevant_faces import relevant_faces
from balance.goals.syntax import Goal
from balance.odds.attempt.play import Attempt, throws_allowed
from balance.odds.task import MAX_ROLLS, Task

_QUICK_CASES = 200_000
_MOST_CASES = 6_000_000
_ENOUGH_ROLLS = 8  # with unlimited rolls, a search that has found a win ends here
_ALL_UP_TO = 2000  # throws


@dataclass(frozen=True)
class _Candidates:
    counts: Array  # [throw, face]
    weights: Array  # roughly how likely each is
    complete: bool  # no throw is missing that the goal could tell from these


@lru_cache(maxsize=64)
def _quick_candidates(dice: Dice) -> _Candidates:
    if prod(comb(count + len(set(die)) - 1, count) for die, count in dice.kinds) > _ALL_UP_TO:
        return _drawn(dice, 200)
    pool = pool_for(dice, None, "no")
    return _Candidates(pool.throws, _shares(pool.weights, dice), complete=True)


def _thorough_candidates(goal: Goal, dice: Dice) -> _Candidates:
    """A throw of every sort that the goal tells apart; failing that, many more draws."""
    if (quick := _quick_candidates(dice)).complete:
        return quick
    try:
        pool = pool_for(dice, relevant_faces(goal, dice, keeping=False, alone=True), "no")
    except TooBigError:
        return _drawn(dice, 3000)
    return _Candidates(pool.throws, _shares(pool.weights, dice), complete=True)


def _shares(weights: Array, dice: Dice) -> Array:
    shares: Array = np.maximum((weights / dice.outcomes).astype(float), 1e-100)
    return shares


def _drawn(dice: Dice, draws: int) -> _Candidates:
    """Fair throws first, then the lopsided ones that long shots need."""
    rolled = np.tile([count for _, count in dice.kinds], (4 * draws, 1))
    counts = loaded_throws(dice, rolled, np.random.default_rng(0)).sum(axis=1)
    first, _ = distinct_rows(counts)
    return _Candidates(counts[first], np.where(first < draws, 1, LONG_SHOT), complete=False)


@dataclass(frozen=True)
class _Step:
    """One throw. The tables run over [class, memory, call]."""

    memories: Array
    mass: Array  # how often play gets here, in proportion
    met: Array  # the attempt may end here with a win, or a score
    bust: Array
    missed: Array  # neither, and the rolls are used up or can change nothing
    score: Array
    onward: Array  # memory of the next step, or -1


def _pick(weights: Array, rng: Random) -> int:
    """A place in the flattened weights, drawn by weight."""
    sums = weights.cumsum()
    return int(sums.searchsorted(rng.random() * sums[-1], side="right"))


class _Paths:
    """Follows a goal's machine over some throws, and traces attempts back from where they end.

    Rolling all the dice is always allowed, so any series of throws is a legal attempt.
    At most `budget` cases are judged; `complete` says whether that left any out.
    """

    def __init__(self, task: Task, seats: int, throws: _Candidates, budget: int) -> None:
        goal = task.goal
        self.goal, self.throws, self.complete = goal, throws, throws.complete
        self.machine = Machine(goal, task.dice, throws.counts)
        self._weights = np.bincount(self.machine.throw_class, throws.weights)[:, None, None]
        self.single = is_one_throw(task, self.machine)
        self.turns = seats if goal.form == "relay" and not self.single else 1
        rolls = 1 if self.single else throws_allowed(task, task.rolls, seats)
        self.steps: list[_Step] = []
        self._follow(rolls, budget)

    def _follow(self, rolls: int | None, budget: int) -> None:
        memories = self.machine.starts
        mass: Array = np.ones(len(memories))
        cases = self.machine.classes * self.machine.calls * max(1, memories.shape[1] // 6)
        won, steady = False, 0
        for number in range(1, (rolls or MAX_ROLLS) + 1):
            budget -= cases * len(memories)
            left = (rolls or number + _ENOUGH_ROLLS) - number
            room = max(4, budget // (cases * min(max(left, 1), 20)))
            step, after = self._step(memories, mass, number == rolls, room)
            if rolls is None and self.steps and self.complete:
                self._give_up(step, after)
            self.steps.append(step)
            won = won or ((number - 1) % self.turns == 0 and bool(step.met.any()))
            steady = steady + 1 if np.array_equal(after, memories) else 0
            ended = rolls is None and (steady > self.turns or (won and number >= _ENOUGH_ROLLS))
            if ended or not len(after):
                return
            mass = np.bincount(step.onward.ravel() + 1, step.mass.ravel())[1:]
            memories, mass = after, np.maximum(mass / mass.max(), 1e-100)

    def _give_up(self, step: _Step, after: Array) -> None:
        """Ends the attempts that had come to a memory which no throw changes."""
        if len(after):
            same = (step.onward >= 0) & (after[step.onward] == step.memories[:, None]).all(axis=3)
            stuck, before = np.append(same.all(axis=(0, 2)), False), self.steps[-1]
            before.missed[stuck[before.onward]] = True

    def _step(self, memories: Array, mass: Array, last: bool, room: int) -> tuple[_Step, Array]:
        goal, judgement = self.goal, self.machine.step(memories)
        shape = (self.machine.classes, len(memories), self.machine.calls)

        def full(values: Any, dtype: type = bool) -> Array:
            table: Array = np.empty(shape, dtype)
            table[...] = values
            return table

        valid = full(~judgement.by_zero if goal.is_judged(last) else True)
        met, bust = valid & judgement.done & goal.may_finish(last), full(judgement.bust)
        going = valid & ~full(judgement.over)
        onward, after = full(-1, np.intp), memories[:0]
        if not last and going.any():
            after = np.stack([full(column, np.int64)[going] for column in judgement.memory]).T
            first, which = distinct_rows(after)
            if len(first) > room:  # an even spread keeps the extremes, where long shots are
                kept = np.linspace(0, len(first) - 1, room).astype(int)
                renamed = np.full(len(first), -1)
                renamed[kept] = np.arange(room)
                first, which, self.complete = first[kept], renamed[which], False
            onward[going], after = which, after[first]
        score = full(0 if judgement.score is None else judgement.score, np.int64)
        weight = full(self._weights * mass[:, None], float)
        return _Step(memories, weight, met, bust, going & ~met & last, score, onward), after

    def throw_for(self, throw_class: int, rng: Random) -> int:
        return _pick(self.throws.weights * (self.machine.throw_class == throw_class), rng)

    def lead_up(self, number: int, memory: int, rng: Random) -> list[tuple[int, int]]:
        """Throws, each with its call, that bring about this memory before step `number`."""
        made = []
        for step in reversed(self.steps[:number]):
            throw_class, memory, call = self.cell(step, step.onward == memory, rng)
            made.append((self.throw_for(throw_class, rng), call))
        # A call for the whole attempt is the memory that the attempt starts from.
        return [(throw, call + memory) for throw, call in reversed(made)]

    @staticmethod
    def cell(step: _Step, allowed: Array, rng: Random) -> tuple[int, int, int]:
        """A likely class, memory and call among those allowed."""
        _, memories, calls = step.mass.shape
        throw_class, rest = divmod(_pick(step.mass * allowed, rng), memories * calls)
        return throw_class, rest // calls, rest % calls


@dataclass(frozen=True)
class Examples:
    """Attempts that win and attempts that lose. A side is empty if the search found none."""

    wins: tuple[Example, ...] = ()
    losses: tuple[Example, ...] = ()

    @property
    def winning(self) -> tuple[Throws, ...]:
        """The faces of each winning attempt."""
        return tuple(example.throws for example in self.wins)

    @property
    def losing(self) -> tuple[Throws, ...]:
        """The faces of each losing attempt."""
        return tuple(example.throws for example in self.losses)


def _needs_each_die(task: Task) -> bool:
    """Whether an attempt is more than any series of face counts."""
    dice, goal = task.dice, task.goal
    each_die = task.rules or dice.colours or dice.explodes or goal.powers or task.reads_new
    return bool(each_die or goal.versus or goal.form in ("fill", "score"))


@lru_cache(maxsize=1024)
def examples(task: Task, seats: int) -> Examples:
    """Searches for examples of a card played by so many seats. It solves nothing."""
    found = _search(task, seats)
    both = found.wins, found.losses
    return Examples(*(tuple(replace(each, duel=seats == 2) for each in kind) for kind in both))


def _search(task: Task, seats: int) -> Examples:
    found = Examples()
    try:
        if task.form in ("unique", "second", "potato"):
            return Examples(*map(tuple, table_examples(Attempt(task, seats), seats)))
        if _needs_each_die(task):
            wins, losses = Playouts(task, seats).examples()
            return Examples(tuple(dict.fromkeys(wins)), tuple(dict.fromkeys(losses)))
        paths = _Paths(task, seats, _quick_candidates(task.dice), _QUICK_CASES)
        found = _Chooser(paths).examples(seats)
        if not paths.complete and not (found.wins and (found.losses or task.rolls is None)):
            paths = _Paths(task, seats, _thorough_candidates(task.goal, task.dice), _MOST_CASES)
            more = _Chooser(paths).examples(seats)
            found = Examples(found.wins or more.wins, found.losses or more.losses)
    except TaskError:
        pass  # solving the task tells what is wrong with it
    return found


class _Chooser:
    def __init__(self, paths: _Paths) -> None:
        self._paths, self._rng = paths, Random(0)
        self._wanted = 3 if paths.single else 2
        self._rungs = paths.throws.counts.cumsum(axis=1, dtype=np.int16)
        self._fresh = np.ones(len(self._rungs), bool)  # throws that no example has ended on

    def examples(self, seats: int) -> Examples:
        wins, losses = self._contest(seats) if self._paths.goal.score else self._pairs()
        return Examples(tuple(dict.fromkeys(wins)), tuple(dict.fromkeys(losses)))

    def _where(self, table: Callable[[_Step], Array]) -> list[int]:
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
        step, throw_class = paths.steps[number], paths.machine.throw_class
        ends = getattr(step, ending) if only is None else step.met & only
        opposite = ~step.met if ending == "met" else step.met
        if paths.goal.form == "every" and ending == "bust":
            opposite = ~step.bust
        if close and (tense := ends & opposite.any(axis=0)).any():
            ends = tense
        read, memory, call = paths.cell(step, ends, rng)
        allowed = ends[throw_class, memory, call]
        if (allowed & self._fresh).any():
            allowed = allowed & self._fresh
        last = self._nearest(paths.throw_for(read, rng), allowed)
        if close and (across := opposite[throw_class, memory, call]).any():
            last = self._nearest(self._nearest(last, across), allowed)
        self._fresh[last] = False
        made = paths.lead_up(number, memory, rng)
        if paths.machine.calls == 1:
            call = made[0][1] if made else memory
        goal, score = paths.goal, None
        if goal.score and ending == "met":
            packed = step.score[throw_class[last], memory, call % paths.machine.calls]
            score = unpacked(paths.machine, packed)
        return self._written([*made, (last, call)], ending, score, number % paths.turns)

    def _nearest(self, throw: int, allowed: Array) -> int:
        """The allowed throw that the fewest turns of a die to its next face lead to."""
        options = np.flatnonzero(allowed)
        turns = np.abs(self._rungs[options] - self._rungs[throw]).sum(axis=1)
        options = options[turns == turns.min()]
        return int(options[self._paths.throws.weights[options].argmax()])

    def _written(
        self, made: Iterable[tuple[int, int]], ending: Ending, score: Score | None, seat: int
    ) -> Example:
        goal, faces = self._paths.goal, self._paths.machine.dice.faces
        throws, calls = [], []
        for throw, call in made:
            counts = zip(faces, self._paths.throws.counts[throw].tolist(), strict=True)
            throws.append(tuple(ExampleDie(face) for face, count in counts for _ in range(count)))
            calls.append(goal.calls[call])
        return Example(tuple(throws), tuple(calls) if goal.call else (), ending, score, seat=seat)
