"""Reads sums, counts and patterns off throws, given as rows of face counts."""

from functools import cache, cached_property
from itertools import combinations_with_replacement, pairwise
from math import comb
from typing import Any

import numpy as np

from balance.arrays import Array, whole_dtype
from balance.dice.dice import Dice, Face
from balance.errors import TooBigError
from balance.goals.evaluate import Values, evaluate
from balance.goals.syntax import Goal, Node, fault

_MAX_SEARCH = 300_000  # steps of the search for `sets`
_MAX_BITS = 2**31  # held at once for `can_sum`


def fixed_number(goal: Goal, node: Node, call: Face) -> int:
    value = evaluate(node, lambda part: Values(call) if part.kind == "called" else None)
    if np.any(value.by_zero):
        raise fault(goal.text, node.span, "this divides by zero", "change the divisor")
    return int(value.number)


def named_faces(goal: Goal, dice: Dice, node: Node, call: Face) -> frozenset[Face]:
    """The faces of the dice that one argument of `count` or `has` stands for."""
    numbers = [face for face in dice.faces if isinstance(face, int)]
    if node.kind == "range":
        low, high = (fixed_number(goal, end, call) for end in node.parts)
        return frozenset(face for face in numbers if low <= face <= high)
    named: Face
    if node.kind in ("face", "called"):
        named = node.word if node.kind == "face" else call
    else:
        named = fixed_number(goal, node, call)
    if named in dice.faces:
        return frozenset([named])
    return frozenset(face for face in numbers if named == ("odd" if face % 2 else "even"))


class Throws:
    def __init__(self, goal: Goal, dice: Dice, counts: Array) -> None:
        self._goal, self._dice, self.count = goal, dice, len(counts)
        # Faces first: sums over a short last axis are slow.
        self._counts = np.ascontiguousarray(counts.T)
        self._numbers = [face if isinstance(face, int) else 0 for face in dice.faces]
        self._measured: dict[Node, Any] = {}  # what is the same for every call

    def value(self, node: Node, call: Face) -> Values:
        """A node that needs no memory, on every throw."""

        def look_up(part: Node) -> Values | None:
            if part.kind == "measure":
                if not self._goal.call or any(inner.kind == "called" for inner in part.walk()):
                    return Values(self._measure(part, call))
                if part not in self._measured:
                    self._measured[part] = self._measure(part, call)
                return Values(self._measured[part])
            return Values(call) if part.kind == "called" else None

        return evaluate(node, look_up)

    def _measure(self, node: Node, call: Face) -> Any:
        counts, dice = self._counts, self._dice
        if node.word in ("count", "has"):
            listed = [named_faces(self._goal, dice, part, call) for part in node.parts]
            if node.word == "count":
                return self._count(frozenset().union(*listed))
            return np.all([self._count(face) >= listed.count(face) for face in set(listed)], axis=0)
        given = [fixed_number(self._goal, part, call) for part in node.parts]
        if node.word in ("highest", "lowest", "die") or (len(given) == 2 and node.word != "groups"):
            self._check_size(node, given[-1])
        match node.word:
            case "sum":
                return np.array(self._numbers) @ counts
            case "product":
                largest = max(map(abs, self._numbers)) ** dice.count
                return self._ordered.astype(whole_dtype(4 * largest)).prod(axis=0)
            case "min" | "max" | "die":
                return self._ordered[given[0] - 1 if given else 0 if node.word == "min" else -1]
            case "highest":
                return self._ordered[-given[0] :].sum(axis=0)
            case "lowest":
                return self._ordered[: given[0]].sum(axis=0)
            case "distinct":
                return (counts > 0).sum(axis=0)
            case "kind":
                return counts.max(axis=0).astype(np.int64)
            case "pairs":
                return (counts // 2).sum(axis=0, dtype=np.int64)
            case "straight":
                return self._straight()
            case "groups":
                # The k-th largest group wanted needs k faces that show at least that often.
                wanted = enumerate(sorted(given, reverse=True), start=1)
                return np.all([(counts >= size).sum(axis=0) >= k for k, size in wanted], axis=0)
            case "can_sum":
                return self._can_sum(*given)
            case _:
                return self._sets(*given)

    def _check_size(self, node: Node, size: int) -> None:
        most = self._dice.count
        # Too few dice for a set is no set, but a die that is not there has no value.
        if size < 1 or (size > most and node.word not in ("sets", "can_sum")):
            cause = f'"{node.word}" asks for {size} of {most} {"die" if most == 1 else "dice"}'
            raise fault(self._goal.text, node.parts[-1].span, cause, f"use 1 to {most}")

    def _count(self, faces: frozenset[Face]) -> Any:
        rows = [i for i, face in enumerate(self._dice.faces) if face in faces]
        return self._counts[rows].sum(axis=0, dtype=np.int64)

    @cached_property
    def _ordered(self) -> Array:
        """[die, throw]: the numbers shown, lowest first."""
        faces = np.tile(self._numbers, self.count)
        return np.repeat(faces, self._counts.T.ravel()).reshape(-1, self._dice.count).T

    def _straight(self) -> Array:
        runs = (self._counts > 0).astype(np.int64)
        for at, (below, number) in enumerate(pairwise(self._numbers), start=1):
            if number == below + 1:
                runs[at] *= runs[at - 1] + 1
        longest: Array = runs.max(axis=0)
        return longest

    def _can_sum(self, target: int, size: int | None = None) -> Any:
        """Keeps, for each number of dice, the sums they can make as the bits of an integer."""
        lowest, count = min(self._numbers), self._dice.count
        most = min(size or count, count)
        bits = most * (max(self._numbers) - lowest) + 1
        if bits * most * self.count > _MAX_BITS:
            raise TooBigError('"can_sum" has too many sums to try; use fewer or smaller dice')
        # Higher bits than the target's are never read, and may fall off the end.
        highest = min(bits - 1, max(target - lowest, target - most * lowest))
        dtype: Any = np.uint64 if highest < 64 else object
        sums = np.zeros((most + 1, self.count), dtype)
        sums[0] = 1
        for die in self._ordered:
            sums[1:] |= sums[:-1] << (die - lowest).astype(dtype)
        found = np.zeros(sums.shape[1], bool)
        for used in range(1, most + 1):
            if size in (None, used) and 0 <= (bit := target - used * lowest) < bits:
                found |= (sums[used] >> bit) & 1 == 1
        return found

    def _sets(self, target: int, size: int) -> Any:
        numbers, counts = self._numbers, self._counts.T
        too_big = TooBigError('"sets" has too many sets to try; use fewer dice or smaller sets')
        if size > self._dice.count:
            return np.zeros(len(counts), np.int64)
        if comb(len(numbers) + size - 1, size) > _MAX_SEARCH:
            raise too_big
        sets = [
            tuple(map(faces.count, numbers))
            for faces in combinations_with_replacement(numbers, size)
            if sum(faces) == target
        ]
        most = np.zeros(len(counts), np.int64)
        if all(sum(map(bool, uses)) <= 1 for uses in zip(*sets, strict=True)):
            for needs in map(np.array, sets):  # no two sets compete for a face
                most += (counts[:, needs > 0] // needs[needs > 0]).min(axis=1)
            return most

        @cache
        def best(left: tuple[int, ...]) -> int:
            if best.cache_info().currsize * len(sets) > 3 * _MAX_SEARCH:
                raise too_big
            rests = (tuple(map(int.__sub__, left, needs)) for needs in sets)
            return max((1 + best(rest) for rest in rests if min(rest) >= 0), default=0)

        return np.array([best(tuple(throw)) for throw in counts.tolist()])
