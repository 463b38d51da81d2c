"""Markov chains that end: what is expected from each state, in fractions where that is quick."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import gcd, lcm
from typing import Any, TypeAlias

import numpy as np

from balance.arrays import Array, distinct_rows, whole_dtype
from balance.errors import TooBigError
from balance.odds.patience import progress

Rows: TypeAlias = list[dict[int, Fraction]]  # for each state, the chance of each next state

MAX_EXACT_STATES = 3000
_MAX_EXACT_WORK = 400_000  # operations on fractions, weighted by their length
_SMALL_LOOP = 300  # states that can all lead to each other
_MAX_FLOAT_ROLLS = 1e6  # in a longer attempt, rounding errors could add up past 1e-9


@dataclass(frozen=True)
class Chain:
    """Each move once, in order of `source`. A negative `to` is an ending."""

    size: int
    source: Array
    to: Array
    weight: Array  # out of `whole`
    whole: int

    @staticmethod
    def of(size: int, source: Array, to: Array, weight: Array, whole: int) -> "Chain":
        """From moves in any order, some of them listed several times."""
        first, which = distinct_rows(np.stack([to, source]).T)
        summed = np.zeros(len(first), whole_dtype(whole))
        np.add.at(summed, which, weight.astype(summed.dtype, copy=False))
        return Chain(size, source[first], to[first], summed, whole)

    @staticmethod
    def from_rows(rows: Rows) -> "Chain":
        whole = lcm(*{p.denominator for row in rows for p in row.values()})
        moves = [(at, to, int(p * whole)) for at, row in enumerate(rows) for to, p in row.items()]
        source, to, weight = np.array(moves, object).T
        return Chain.of(len(rows), source.astype(int), to.astype(int), weight, whole)

    @cached_property
    def starts(self) -> Array:
        """Where each state's moves start, and where the last one's end."""
        return np.searchsorted(self.source, np.arange(self.size + 1))

    @cached_property
    def rows(self) -> Rows:
        to, chances = self.to.tolist(), [Fraction(w, self.whole) for w in self.weight.tolist()]
        return [dict(zip(to[a:b], chances[a:b], strict=True)) for a, b in pairwise(self.starts)]

    def moves_of(self, states: Array) -> tuple[Array, Array]:
        """All moves of these states, each after the place of its state in `states`."""
        counts = np.diff(self.starts)[states]
        place = np.arange(len(states)).repeat(counts)
        return place, np.arange(len(place)) + (self.starts[states + 1] - counts.cumsum())[place]

    def ends(self, count: int) -> Array:
        """[state, ending]: the weight of going straight to -1, -2 and so on."""
        ends, at = np.zeros((self.size, count), self.weight.dtype), self.to < 0
        ends[self.source[at], ~self.to[at]] = self.weight[at]
        return ends

    def as_floats(self, weights: Array) -> Array:
        floats: Array = (weights / self.whole).astype(float)
        return floats


def lump(chain: Chain, labels: Iterable[Hashable]) -> tuple[Chain, Array, Array]:
    """Merges states that act alike, such as three 2s kept and three 5s kept.

    Gives the smaller chain, one old state for each new one, and the new state of each old one.
    """
    names: dict[Hashable, int] = {}
    block = np.array([names.setdefault(label, len(names)) for label in labels])
    count = 0
    while count < len(names):
        count, names = len(names), {}
        to = np.where(chain.to < 0, chain.to, block[np.maximum(chain.to, 0)])
        merged = Chain.of(chain.size, chain.source, to, chain.weight, chain.whole)
        pairs = np.column_stack([merged.to, merged.weight])
        rows = (pairs[a:b] for a, b in pairwise(merged.starts.tolist()))
        keys = (tuple(row.flat) if row.dtype == object else row.tobytes() for row in rows)
        olds = zip(block.tolist(), keys, strict=True)
        block = np.array([names.setdefault(key, len(names)) for key in olds])
    one_of = np.unique(block, return_index=True)[1]
    source, moves = merged.moves_of(one_of)
    return Chain(count, source, merged.to[moves], merged.weight[moves], chain.whole), one_of, block


def expected(chain: Chain, gains: Array, exact: bool = True) -> Array:
    """[state, n]: the mean sum of `gains` until the end: fractions if possible, or floats.

    `gains` are out of the chain's `whole`.
    """
    if exact and chain.size <= MAX_EXACT_STATES:
        smaller, one_of, block = lump(chain, map(tuple, gains.tolist()))
        within_reach = _least_work(smaller) <= _MAX_EXACT_WORK
        if within_reach and (solved := _eliminate(smaller, gains[one_of])) is not None:
            return solved[block]
    return _in_floats(chain, chain.as_floats(gains))


def _least_work(chain: Chain) -> int:
    """What `_eliminate` would take if all fractions were short, found without any."""
    links, inner = np.zeros((chain.size, chain.size), bool), chain.to >= 0
    links[chain.source[inner], chain.to[inner]] = True
    work = 0
    for state in reversed(range(chain.size)):
        sources, row = np.flatnonzero(links[:state, state]), links[state, :state]
        links[sources, :state] |= row
        work += len(sources) * (int(np.count_nonzero(row)) + 2)
        if work > _MAX_EXACT_WORK:
            break
    return work


class _Equation:
    """`whole` × a state's value = its `gains` + the weighted values of other states."""

    def __init__(self, weights: dict[int, int], gains: list[int], whole: int) -> None:
        self.weights, self.gains, self.whole = weights, gains, whole

    def substitute(self, weight: int, other: "_Equation") -> None:
        common = gcd(weight, other.whole)
        own, share = other.whole // common, weight // common
        weights = {to: w * own for to, w in self.weights.items()} if own > 1 else self.weights
        for to, w in other.weights.items():
            weights[to] = weights.get(to, 0) + share * w
        gains = [a * own + b * share for a, b in zip(self.gains, other.gains, strict=True)]
        common = gcd(self.whole * own, *gains, *weights.values())
        self.weights = {to: w // common for to, w in weights.items()} if common > 1 else weights
        self.gains, self.whole = [gain // common for gain in gains], self.whole * own // common


def _eliminate(chain: Chain, gains: Array) -> Array | None:
    """Takes the states out one by one, the last first, which keeps most chains sparse."""
    rows = [_Equation({}, own, chain.whole) for own in gains.tolist()]
    sources: list[set[int]] = [set() for _ in rows]
    moves = zip(chain.source.tolist(), chain.to.tolist(), chain.weight.tolist(), strict=True)
    for state, to, weight in moves:
        if to >= 0:
            rows[state].weights[to] = weight
            sources[to].add(state)
    work = 0
    for state, row in reversed(list(enumerate(rows))):
        progress(len(rows) - 1 - state, len(rows))
        row.whole -= row.weights.pop(state, 0)
        earlier = [source for source in sources[state] if source < state]
        for other in (rows[source] for source in earlier):
            weight = other.weights.pop(state)
            length = (other.whole // gcd(weight, other.whole)).bit_length()
            work += (len(row.weights) + 2) * (1 + length // 500)
            other.substitute(weight, row)
        for to in row.weights:
            sources[to].update(earlier)
        if work > _MAX_EXACT_WORK:
            return None
    # The values share one denominator, which grows as they are found.
    values, unit = np.zeros(gains.shape, object), 1
    for state, row in enumerate(rows):
        summed = np.array(row.gains, object) * unit
        summed += np.array(list(row.weights.values()), object) @ values[list(row.weights)]
        common = gcd(row.whole, *summed)
        if row.whole > common:
            values[:state] *= row.whole // common
            unit *= row.whole // common
        values[state] = summed // common
    solved: Array = values * Fraction(1, unit)
    return solved


def transitions(chain: Chain) -> Any:
    """The chances between states as a sparse matrix of floats."""
    from scipy.sparse import csr_array

    inner = chain.to >= 0
    places = chain.source[inner], chain.to[inner]
    return csr_array((chain.as_floats(chain.weight[inner]), places), shape=(chain.size,) * 2)


def _in_floats(chain: Chain, gains: Array) -> Array:
    from scipy.sparse import eye_array
    from scipy.sparse.csgraph import connected_components
    from scipy.sparse.linalg import splu

    moves = transitions(chain)
    _, loop = connected_components(moves, connection="strong")
    # Loops are numbered from the last to be reached. Small ones are best solved in that order.
    small = np.bincount(loop).max() <= _SMALL_LOOP
    order = np.argsort(loop, kind="stable") if small else np.arange(chain.size)
    system = (eye_array(chain.size) - moves[order][:, order]).tocsc()
    try:
        solver = splu(system, "NATURAL", diag_pivot_thresh=0) if small else splu(system)
        rolls = solver.solve(np.ones(chain.size))
    except RuntimeError:  # singular, as far as floats can tell
        raise too_long() from None
    if not np.all((rolls > 0) & (rolls < _MAX_FLOAT_ROLLS)):
        raise too_long()
    solved: Array = solver.solve(gains[order])[np.argsort(order)]
    return solved


def too_long() -> TooBigError:
    return TooBigError("an attempt can last too long to work out; set rolls to a limit", "rolls")
