"""Many throws at once, and the value of a node on each of them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from balance.arrays import Array
from balance.dice.dice import Dice, Face
from balance.goals.arguments import Faces, Use, fixed_number, spared
from balance.goals.evaluate import UNDECIDED, Values, evaluate, stacked
from balance.goals.measures import by_worth
from balance.goals.syntax import Goal, Node, fault
from balance.goals.words import WORDS
from balance.text.language import say, say_for


def kinds_of(dice: Dice, colour: str) -> list[int]:
    """The places of the kinds that have this colour; with none, of all kinds."""
    return [kind for kind, term in enumerate(dice.terms) if colour in ("", term.colour)]


def counts_of_colour(dice: Dice, counts: Array, colour: str) -> Array:
    """[throw, face], from counts with or without an axis for the kinds."""
    if counts.ndim == 2:
        assert not colour or len(kinds_of(dice, colour)) == len(dice.kinds)
        return counts
    first, *others = (counts[:, kind] for kind in kinds_of(dice, colour))
    total: Array = sum(others, first)
    return total


def rival_rows(rival: Array, counts: Array) -> Array:
    """The rival's throws with the axes of `counts`; a single one may come without the first."""
    return rival.reshape(1, *counts.shape[1:]) if rival.ndim < counts.ndim else rival


def leaves_of(node: Node) -> Iterator[Node]:
    """The largest parts that need no memory."""
    if node.remembers or node.kind == "range":
        for part in node.parts:
            yield from leaves_of(part)
    elif node.kind != "number":
        yield node


class Throws:
    """Many throws, as [throw, face] or [throw, kind, face] counts. Dice may be missing.

    `new` counts the dice that were just thrown, and is all of them by default. `rival` is the
    opponent's throw, one for all or one for each. Both have the axes of `counts`.
    """

    def __init__(
        self,
        goal: Goal,
        dice: Dice,
        counts: Array,
        new: Array | None = None,
        rival: Array | None = None,
    ) -> None:
        self._goal, self.dice, self.count, self._given = goal, dice, len(counts), counts
        self._new, self._rival = new, rival
        # [face, throw]: sums over a short last axis are slow.
        self.counts: Array = np.ascontiguousarray(counts_of_colour(dice, counts, "").T)
        self.numbers: list[int] = [face if isinstance(face, int) else 0 for face in dice.faces]
        self._measured: dict[Node, Values] = {}  # what is the same for every call
        self._spared: dict[Face, set[Node]] = {}  # by call
        self._views: dict[tuple[str, bool], Throws] = {}

    def value(self, node: Node, call: Face, roll: int | None = None) -> Values:
        """Works out a node that needs no memory but for `roll`, on every throw."""

        if call not in self._spared:
            self._spared[call] = spared(self._goal, call)

        def look_up(part: Node) -> Values | None:
            if part.kind == "measure":
                if self._spared[call] and part in self._spared[call]:
                    return Values(np.zeros(self.count, np.int64))
                if not self._goal.call or any(inner.kind == "called" for inner in part.walk()):
                    return self._read(part, call)
                if part not in self._measured:
                    self._measured[part] = self._read(part, call)
                return self._measured[part]
            if part.kind == "roll":
                return Values(roll)
            return Values(call) if part.kind == "called" else None

        return evaluate(node, look_up)

    def by_call(self, node: Node) -> Values:
        """A node's values as [call, throw], with one row where the call makes no difference."""
        calls = self._goal.calls
        varies = len(calls) > 1 and any(part.kind == "called" for part in node.walk())
        return stacked([self.value(node, c) for c in (calls if varies else calls[:1])], self.count)

    @cached_property
    def rival(self) -> "Throws":
        """The opponent's throws."""
        if self._rival is None:
            raise ValueError(f"{self._goal.text} cannot be judged without the rival's throw")
        return Throws(self._goal, self.dice, rival_rows(self._rival, self._given))

    @cached_property
    def _just_thrown(self) -> "Throws":
        return self if self._new is None else Throws(self._goal, self.dice, self._new)

    def _read(self, node: Node, call: Face) -> Values:
        if node.throw == "rival":
            value = self.rival._judged_by(node)._measure(node, call)
            number, gap = (a if a is None else np.broadcast_to(a, self.count) for a in value)
            return Values(number, gap)
        throws = self._just_thrown if node.throw else self
        return throws._judged_by(node)._measure(node, call)

    def _judged_by(self, node: Node) -> "Throws":
        """The dice of its colour; if it needs numbers, without the names that wild dice shed."""
        key = colour, numbered = (
            node.colour,
            bool(self.dice.names) and WORDS[node.word].needs_numbers,
        )
        if not colour and not numbered:
            return self
        if key not in self._views:
            dice = self.dice.of(colour)
            if numbered:
                kinds = ((tuple(f for f in d if isinstance(f, int)), n) for d, n in dice.kinds)
                dice = replace(dice, kinds=tuple(kinds))
            columns = [self.dice.faces.index(face) for face in dice.faces]
            counts = counts_of_colour(self.dice, self._given, colour)[:, columns]
            self._views[key] = Throws(self._goal, dice, counts)
        return self._views[key]

    @cached_property
    def size(self) -> int:
        """How many dice lie there. A word that needs numbers is given throws of one size."""
        return int(self.counts[:, :1].sum())

    @cached_property
    def _by_size(self) -> list[tuple[Array, "Throws"]]:
        """Empty if all throws have the same size."""
        sizes = self.counts.sum(axis=0, dtype=np.int16)
        if not (sizes != self.size).any():
            return []
        groups = (np.flatnonzero(sizes == size) for size in np.unique(sizes))
        return [(at, Throws(self._goal, self.dice, self.counts[:, at].T)) for at in groups]

    def _measure(self, node: Node, call: Face) -> Values:
        word, most = WORDS[node.word], self.dice.count
        for argument, part in zip(word.arguments, node.parts, strict=False):
            if argument not in ("k", "dice", "some_dice"):
                continue
            # Too few dice for a set is no set, but a die that is not there has no value.
            size = fixed_number(self._goal, part, call)
            if size < 1 or (size > most and argument == "k" and not self.dice.explodes):
                cause = say_for(
                    most,
                    '"{word}" asks for {size} of {most} die',
                    '"{word}" asks for {size} of {most} dice',
                    word=word.name,
                    size=size,
                    most=most,
                )
                raise fault(self._goal.text, part.span, cause, say("use 1 to {most}", most=most))
        assert word.measure
        use = Use(self._goal, self.dice, node, call)
        if not word.needs_numbers or word.any_size:
            return Values(word.measure(self, use))
        fewest = word.fewest_dice(use)
        if not self._by_size and self.size >= fewest:
            return Values(word.measure(self, use))
        number, gap = np.zeros(self.count, np.int64), np.zeros(self.count, np.int64)
        for at, alike in self._by_size or [(np.arange(self.count), self)]:
            if alike.size < fewest:
                gap[at] = UNDECIDED
            else:
                found = word.measure(alike, use)
                number = number.astype(np.result_type(number, found), copy=False)
                number[at] = found
        return Values(number, gap if fewest else None)

    def showing(self, faces: Faces) -> Any:
        """How many dice show any of these faces."""
        rows = [i for i, face in enumerate(self.dice.faces) if face in faces]
        return self.counts[rows].sum(axis=0, dtype=np.int64)

    def symbols(self, worths: dict[Face, int]) -> Any:
        """How many symbols show, where each of these faces has so many."""
        first, *others = [
            self.showing(faces) if worth == 1 else worth * self.showing(faces)
            for worth, faces in by_worth(worths).items()
        ]
        return sum(others, first)

    @cached_property
    def ordered(self) -> Array:
        """[die, throw]: the numbers shown, lowest first."""
        faces = np.tile(self.numbers, self.count)
        return np.repeat(faces, self.counts.T.ravel()).reshape(self.count, self.size).T
