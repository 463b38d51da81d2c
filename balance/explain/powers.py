"""Shows how the powers of a card make some dice serve, as in "joker→4"."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from balance.arrays import Array
from balance.dice.dice import Face
from balance.dice.readings import Budget
from balance.goals.arguments import powers_of
from balance.goals.syntax import Node
from balance.goals.words import WORDS
from balance.odds.task import Task

_MOST_READINGS = 20_000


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
    # Of dice that look the same, the first are the kept ones.
    thrown = [dice[:at].count(die) >= kept.count(die) for at, die in enumerate(dice)]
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
