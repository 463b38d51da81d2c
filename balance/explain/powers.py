"""Shows how the powers of a card make some dice serve, as in "joker→4"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, TypeAlias

import numpy as np

from balance.arrays import Array
from balance.dice.dice import Face, Shown
from balance.dice.pool import counts_of
from balance.dice.readings import Budget
from balance.explain.example import ExampleDie
from balance.explain.scores import packed_score
from balance.goals.arguments import powers_of
from balance.goals.machine import STAGE, Judge
from balance.goals.powers import Lines
from balance.goals.syntax import Node
from balance.goals.throws import Throws
from balance.goals.words import WORDS
from balance.odds.attempt.play import Attempt, Move, State
from balance.odds.task import Task

_MOST_READINGS = 20_000

Placed: TypeAlias = tuple[tuple[int, Shown], ...]  # each line, from 0, with its dice


def with_readings(
    dice: Sequence[ExampleDie], rules: Attempt, state: State, placed: Placed
) -> list[ExampleDie]:
    """The dice of a throw, as `with_fates` gives them, with what the powers read them as."""
    marked = list(dice)
    for line, faces in readings(rules, state, placed).items():
        own = [at for at, die in enumerate(dice) if line is None or die.line == line + 1]
        for at, face in zip(own, faces, strict=True):
            if face != dice[at].face:
                marked[at] = replace(dice[at], read_as=face)
    return marked


@lru_cache(maxsize=256)
def readings(rules: Attempt, state: State, placed: Placed) -> dict[int | None, Sequence[Face]]:
    """The faces that the powers make of the dice on each line, or under None, of all the dice.

    A throw that misses is read so that it comes closest, unless it meets the `unless`.
    """
    task, call, roll = rules.task, state.call, state.roll
    plain = replace(task.goal, powers=(), unless=None)
    rival = counts_of(rules.rival, task.dice)[None] if rules.rival else None
    if not task.goal.powers or (state.bust and task.form != "every"):
        return {}

    def fills(line: Node, counts: Array, _: Array) -> Array:
        return Lines(plain, task.dice, counts).meets(line, call, roll.number)

    if task.form == "fill":
        shares = rules.powers_used(state, Move((), None, placed)) if placed else []
        return {
            line: read_with_powers(
                task, _faces(task, dice), call, [node], share, partial(fills, node)
            )
            for (line, dice), share in zip(placed, shares, strict=True)
            for node in [plain.stages[line]]
        }
    roots = plain.roots if plain.score else [plain.stages[roll.memory[STAGE]]]

    def serves(counts: Array, new: Array) -> Any:
        thrown = new if task.reads_new else None
        if state.score is not None:
            memory = [np.full(len(counts), each) for each in roll.memory]
            read = Judge(plain, task.dice).rolled(memory, counts, call, thrown, rival)
            return read.met & (read.score == packed_score(plain, state))
        throws = Throws(plain, task.dice, counts, thrown, rival)
        return _closest(roots[0], partial(throws.value, call=call, roll=roll.number), len(counts))

    kept = _faces(task, roll.keep) if task.reads_new else []
    return {None: read_with_powers(task, _faces(task, state.dice), call, roots, None, serves, kept)}


def _closest(condition: Node, value: Callable[[Node], Any], readings: int) -> Any:
    """The readings that meet a condition, or else leave it undecided, or else miss it by least."""
    holds = value(condition)
    for good in (holds.true, ~np.asarray(holds.false)):
        if np.any(good):
            return np.broadcast_to(good, readings)
    gap = np.zeros(readings, np.int64)
    if condition.kind == "compare" and len(condition.parts) == 2:
        gap += abs(value(condition.parts[0]).known - value(condition.parts[1]).known)
    return gap == gap.min()


def counted(
    task: Task, shown: Shown, kept: Shown, read: Sequence[Face] | None
) -> tuple[Array, Array | None]:
    """One throw as `Throws` takes it, with its new dice, where the dice are `read` as these."""
    dice, named = _faces(task, shown), task.dice.faces
    counts = np.zeros((2, 1, len(task.dice.kinds), len(named)), np.int64)
    faces = read or [face for _, face in dice]
    for (kind, _), face, new in zip(dice, faces, _new(dice, _faces(task, kept)), strict=True):
        counts[int(new), 0, kind, named.index(face)] += 1
    return counts.sum(axis=0), counts[1] if task.reads_new else None


def _faces(task: Task, shown: Shown) -> list[tuple[int, Face]]:
    return [(k, task.dice.terms[k].die[side]) for k, sides in enumerate(shown) for side in sides]


def _new(dice: Sequence[tuple[int, Face]], kept: Sequence[tuple[int, Face]]) -> list[bool]:
    """Of dice that look the same, the first are the kept ones."""
    return [dice[:at].count(die) >= kept.count(die) for at, die in enumerate(dice)]


def read_with_powers(
    task: Task,
    dice: Sequence[tuple[int, Face]],
    call: Face,
    roots: Sequence[Node],
    share: Budget | None,
    serves: Callable[[Array, Array], Any],
    kept: Sequence[tuple[int, Face]] = (),
) -> Sequence[Face]:
    """The face that each die is read as, with as few dice changed as can be.

    `dice` are kinds and faces, and `roots` what is judged on them. They may use a `share` of the
    powers, or all for None. `serves` says which of some counts [reading, kind, face] will do,
    given those of all the dice and those of the new ones, which are all but the `kept`.
    """
    named, kinds = task.dice.faces, np.array([kind for kind, _ in dice])
    thrown = _new(dice, kept)
    wild, whole = powers_of(task.goal, task.dice, call)
    nodes = (node for root in roots for node in root.walk() if node.kind == "measure")
    nodes = (node for node in nodes if node.throw != "rival")
    numbered = {node.colour for node in nodes if WORDS[node.word].needs_numbers}
    found: list[tuple[int, Budget, tuple[Face, ...]]] = [(0, share or whole, ())]
    for kind, face in dice:
        term = task.dice.terms[kind]
        any_face = [f for f in term.die if isinstance(f, int) or not numbered & {"", term.colour}]
        grown: dict[object, tuple[int, Budget, tuple[Face, ...]]] = {}
        for changed, left, read in found:
            for new, rest in _readings(face, any_face, face in wild, left):
                faces = zip(kinds.tolist(), thrown, map(named.index, (*read, new)), strict=False)
                key, way = (rest, *sorted(faces)), (changed + (new != face), rest, (*read, new))
                grown[key] = min(grown.get(key, way), way, key=lambda each: each[0])
        found = sorted(grown.values(), key=lambda each: each[0])[:_MOST_READINGS]
    counts = np.zeros((2, len(found), len(task.dice.kinds), len(named)), np.int64)
    places = np.array([[named.index(face) for face in read] for _, _, read in found])
    np.add.at(counts, (np.array(thrown, int), np.arange(len(found))[:, None], kinds, places), 1)
    good = serves(counts.sum(axis=0), counts[1])
    return found[int(np.argmax(good))][2] if np.any(good) else [face for _, face in dice]


def _readings(
    face: Face, any_face: list[Face], wild: bool, left: Budget
) -> Iterator[tuple[Face, Budget]]:
    """What one die may be read as, and the powers that are then left."""
    for new in dict.fromkeys(any_face):
        if wild or new == face:
            yield new, left
            continue
        if left.change:
            yield new, left._replace(change=left.change - 1)
        if isinstance(face, int) and isinstance(new, int):
            numbers = [side for side in any_face if isinstance(side, int)]
            if left.flip and face + new == numbers[0] + numbers[-1]:
                yield new, left._replace(flip=left.flip - 1)
            if abs(new - face) <= left.nudge:
                yield new, left._replace(nudge=left.nudge - abs(new - face))
