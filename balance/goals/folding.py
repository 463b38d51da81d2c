"""Finds how much of `roll` and of each `total` a goal must remember.

`total(sum) > 21` cannot tell 22 from 200, and `roll % 2` cannot tell 1 from 3. Folding such
values together is what gives unlimited rolls a finite solution.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import inf, isinf, lcm
from typing import NamedTuple

import numpy as np

from balance.arrays import Array
from balance.goals.syntax import Goal, Node
from balance.goals.words import Bounds

_HIGHEST_CAP = 2**24


class Fold(NamedTuple):
    """From `start` on (everywhere, if None), values `period` apart act alike."""

    start: int | None
    period: int

    def apply(self, number: Array) -> Array:
        """The least number that acts like each of these."""
        if self.start is None:
            return number % self.period
        folded: Array = np.minimum(number, self.start + (number - self.start) % self.period)
        return folded


def is_counter(node: Node) -> bool:
    """Whether the node is `roll` or a `total`, which add up from throw to throw."""
    return node.kind == "roll" or (node.kind, node.word) == ("history", "total")


def find_folds(goal: Goal, known: Mapping[Node, Bounds]) -> dict[Node, Fold | None]:
    """The fold of each counter, or None where it has none. A fold suits every use of it.

    `known` bounds the parts that need no memory.
    """
    folds: dict[Node, Fold | None] = {}
    for root in goal.roots:
        for counter, path in _counters(root, ()):
            fold, other = _fold(counter, path, known), folds.get(counter, Fold(None, 1))
            if fold and other:
                starts = [start for start in (fold.start, other.start) if start is not None]
                fold = Fold(max(starts, default=None), lcm(fold.period, other.period))
                folds[counter] = fold if fold.period <= _HIGHEST_CAP else None
            else:
                folds[counter] = None
    return folds


def _counters(node: Node, path: tuple[Node, ...]) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """Each counter with the nodes around it, innermost first."""
    if is_counter(node):
        yield node, path
    for part in node.parts:
        if part.remembers:
            yield from _counters(part, (node, *path))


def _fold(counter: Node, path: tuple[Node, ...], known: Mapping[Node, Bounds]) -> Fold | None:
    if path and (path[0].kind, path[0].word) == ("extreme", "min"):
        cap = min(bounds_of(part, known)[1] for part in path[0].parts)
        if cap <= _HIGHEST_CAP and bounds_of(counter, known)[0] >= 0:
            return Fold(max(int(cap), 0), 1)
    inner = counter
    for outer in path:
        if outer.word == "%" and outer.parts[0] is inner and outer.parts[1].kind == "number":
            period = abs(outer.parts[1].number)
            return Fold(None, period) if 0 < period <= _HIGHEST_CAP else None
        if outer.kind != "if" and outer.word not in ("+", "-", "*", "prev", "first", "total"):
            break
        inner = outer
    test = next((node for node in path if node.kind in ("compare", "in")), None)
    if test is None or bounds_of(counter, known)[0] < 0:
        return None
    if test.kind == "in":
        ends = (item.parts if item.kind == "range" else (item,) for item in test.parts[1:])
        pairs = [(test.parts[0], end) for both in ends for end in both]
    else:
        pairs = list(pairwise(test.parts))
    around = {id(node) for node in (counter, *path)}
    pairs = [pair for pair in pairs if around & set(map(id, pair))]

    def settled(start: int) -> bool:
        sides = ([bounds_of(side, known, counter, start) for side in pair] for pair in pairs)
        return all(left[0] > right[1] or left[1] < right[0] for left, right in sides)

    high = 16
    while not settled(high):
        if (high := high * 16) > _HIGHEST_CAP:
            return None
    return Fold(bisect_left(range(high), True, key=settled), 1)


def bounds_of(
    node: Node, known: Mapping[Node, Bounds], counter: Node | None = None, start: int = 0
) -> Bounds:
    """What the node can be once this use of `counter` has reached `start`."""
    if node is counter:
        return start, inf
    if node.kind == "number":
        return (node.number, node.number) if node.number.bit_length() < 53 else (-inf, inf)
    if node.is_condition:
        return 0, 1
    if node in known:
        return known[node]
    if node.kind == "extreme":
        lows, highs = zip(*(bounds_of(p, known, counter, start) for p in node.parts), strict=True)
        return (max(lows), max(highs)) if node.word == "max" else (min(lows), min(highs))
    if node.kind == "if":
        # The counter makes a difference only where its branch is chosen.
        own = [p for p in node.parts[1:] if any(inner is counter for inner in p.walk())]
        if own:
            return bounds_of(own[0], known, counter, start)
        lows, highs = zip(
            *(bounds_of(p, known, counter, start) for p in node.parts[1:]), strict=True
        )
        return min(lows), max(highs)
    low, high = bounds_of(node.parts[0], known, counter, start)
    if node.word == "total":
        rising = bounds_of(node.parts[0], known)[0] >= 0
        # Folding can only have changed this total through a term that reached the bound.
        sure = any(part is counter for part in node.walk())
        return (low if sure else 0, inf) if rising else (-inf, inf)
    if node.kind == "history":
        return low, high
    if node.kind == "unary":
        return (-high, -low) if node.word == "-" else (max(low, -high, 0), max(high, -low))
    least, most = bounds_of(node.parts[1], known, counter, start)
    if node.word not in ("+", "-", "*", "%", "//"):
        raise NotImplementedError(f"no bounds for {node.word}")
    if node.word in "+-":
        ends = [low + least, high + most] if node.word == "+" else [low - most, high - least]
    elif node.word == "*":
        ends = [a * b if a and b else 0 for a in (low, high) for b in (least, most)]
    elif least <= 0 <= most:
        ends = [-inf, inf]
    elif node.word == "%":
        ends = [min(least + 1, 0), max(most - 1, 0)]
    else:
        ends = [end for a in (low, high) for b in (least, most) for end in _quotients(a, b)]
    lowest, highest = min(ends), max(ends)
    # Huge bounds are given up before they can overflow a float.
    return (
        -inf if lowest < -(2**53) else min(lowest, 2**53),
        inf if highest > 2**53 else max(highest, -(2**53)),
    )


def _quotients(a: float, b: float) -> list[float]:
    if isinf(a):
        return [a if b > 0 else -a]
    return [-1, 0] if isinf(b) else [a // b]
