"""Sorts the throws that a rival can make into classes, each of which sets one and the same task."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from balance.arrays import Array, distinct_rows
from balance.dice.dice import Face
from balance.dice.pool import pool_for, pool_size
from balance.goals.arguments import powers_of, spared, times_shown
from balance.goals.evaluate import stacked
from balance.goals.relevant_faces import relevant_faces
from balance.goals.syntax import Goal, Node
from balance.goals.throws import Throws
from balance.goals.words import WORDS
from balance.odds.limits import check_size
from balance.odds.task import Task
from balance.text.language import say

_MOST_HANDS = 300_000  # listing more takes seconds
_BLIND_TO_FACES = ("kind", "distinct", "pairs", "groups", "seen", "matches")
_NAMING_FACES = ("count", "has")


class RivalThrows:
    """One throw of each class as face counts, and in how many ways the dice give that class.

    Two throws are of a class if all that the goal reads `of rival` is the same. Where it pairs
    dice off, they must also show the same faces, up to swapping faces that play alike.
    """

    def __init__(self, task: Task) -> None:
        self._task, goal = task, task.goal
        self._values = _read(goal, [value for root in goal.roots for value in _of_rival(root)])
        measures = [node for node in goal.nodes if node.kind == "measure"]
        self._alike, merge = [], None
        self.pairs_off = any(WORDS[node.word].needs_rival for node in measures)
        if self.pairs_off:
            self._alike = _faces_alike(task)
        else:
            read = tuple(replace(node, throw="") for node in measures if node.throw == "rival")
            theirs = replace(goal, stages=read, unless=None, powers=(), versus=False)
            merge = relevant_faces(theirs, task.dice, keeping=False, alone=False)
        size = pool_size(task.dice, merge, "no")
        check_size(size, _MOST_HANDS, say("steps or more"), say("use fewer dice or sides"))
        pool = pool_for(task.dice, merge, "no", colours=())
        first, which = distinct_rows(self._keys(pool.throws))
        self.counts: Array = pool.throws[first].astype(np.int16)
        self.weights = np.zeros(len(first), pool.weights.dtype)
        np.add.at(self.weights, which, pool.weights)

    def _keys(self, counts: Array) -> Array:
        """A row for each throw, equal within a class."""
        throws = Throws(self._task.goal, self._task.dice, counts, rival=counts)
        values = stacked([throws.value(*value) for value in self._values], len(counts))
        columns = [table.T for table in values if table is not None]
        columns += [np.sort(counts[:, faces], axis=1) for faces in self._alike]
        return np.hstack(columns)

    def classes_of(self, counts: Array) -> Array:
        """The class of each real throw, from its face counts."""
        first, which = distinct_rows(self._keys(np.vstack([self.counts, counts])))
        classes: Array = first[which[len(self.counts) :]]
        return classes


def _read(goal: Goal, nodes: list[Node]) -> list[tuple[Node, Face]]:
    """The nodes with each call that reads them; with just one, where it makes no difference."""
    read: dict[tuple[Node, Face], None] = {}
    for call in goal.calls:
        unread = spared(goal, call)
        for node in (node for node in nodes if node not in unread):
            varies = any(part.kind == "called" for part in node.walk())
            read[node, call if varies else goal.calls[0]] = None
    return list(read)


def _of_rival(node: Node) -> Iterator[Node]:
    """The largest parts that the rival's throw and the call decide."""
    read = {part.throw for part in node.walk() if part.kind == "measure"}
    if read == {"rival"} and not node.remembers and node.kind != "range":
        yield node
    elif "rival" in read:
        for part in node.parts:
            yield from _of_rival(part)


def _faces_alike(task: Task) -> list[list[int]]:
    """Groups of faces that the dice, the rules and what the player needs all treat the same."""
    goal, dice = task.goal, task.dice
    own = [n for n in goal.nodes if n.kind in ("measure", "seen") and n.throw != "rival"]
    by_number = any(node.word not in (*_BLIND_TO_FACES, *_NAMING_FACES) for node in own)
    if by_number or goal.power("flip") or goal.power("nudge"):
        return [[at] for at in range(len(dice.faces))]
    naming = _read(goal, [node for node in own if node.word in _NAMING_FACES])
    worths = [times_shown(goal, dice, part, call) for node, call in naming for part in node.parts]
    lists = [
        *(die for die, _ in dice.kinds),
        *task.rules_by_face.face_lists,
        *(tuple(powers_of(goal, dice, call)[0]) for call in goal.calls),
    ]

    def look(face: Face) -> Hashable:
        return *(faces.count(face) for faces in lists), *(worth.get(face) for worth in worths)

    groups: dict[Hashable, list[int]] = {}
    for at, face in enumerate(dice.faces):
        groups.setdefault(look(face), []).append(at)
    return list(groups.values())
