"""Markov chains that end: what is expected from each state, in fractions where that is quick."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import lcm
from typing import Any, TypeAlias

import numpy as np

from balance.arrays import Array, distinct_rows, whole_dtype
from balance.errors import TooBigError

Rows: TypeAlias = list[dict[int, Fraction]]  # for each state, the chance of each next state

MAX_EXACT_STATES = 3000
_MAX_EXACT_WORK = 400_000  # operations on fractions, weighted by their length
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
        if _least_work(smaller) <= _MAX_EXACT_WORK:
            shares = gains[one_of].astype(object) * Fraction(1, chain.whole)
            if (solved := _eliminate(smaller, shares)) is not None:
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


def _eliminate(chain: Chain, gains: Array) -> Array | None:
    """Takes the states out one by one, the last first, which keeps most chains sparse."""
    rows = [{to: p for to, p in row.items() if to >= 0} for row in chain.rows]
    sources: list[set[int]] = [set() for _ in rows]
    for state, row in enumerate(rows):
        for to in row:
            sources[to].add(state)
    gains, work = gains.astype(object), 0
    for state in reversed(range(len(rows))):
        if stays := rows[state].pop(state, 0):
            rows[state] = {to: p / (1 - stays) for to, p in rows[state].items()}
            gains[state] /= 1 - stays
        for source in sources[state]:
            if source < state:
                share = rows[source].pop(state)
                gains[source] += gains[state] * share
                for to, p in rows[state].items():
                    rows[source][to] = rows[source].get(to, 0) + share * p
                    sources[to].add(source)
                work += (len(rows[state]) + 2) * (1 + share.denominator.bit_length() // 500)
        if work > _MAX_EXACT_WORK:
            return None
    for state, row in enumerate(rows):
        for to, p in row.items():
            gains[state] += gains[to] * p
    return gains


def transitions(chain: Chain) -> Any:
    """The chances between states as a sparse matrix of floats."""
    from scipy.sparse import csr_array

    inner = chain.to >= 0
    places = chain.source[inner], chain.to[inner]
    return csr_array((chain.as_floats(chain.weight[inner]), places), shape=(chain.size,) * 2)


def _in_floats(chain: Chain, gains: Array) -> Array:
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    try:
        solver = splu((eye_array(chain.size) - transitions(chain)).tocsc())
        rolls = solver.solve(np.ones(chain.size))
    except RuntimeError:  # singular, as far as floats can tell
        raise too_long() from None
    if not np.all((rolls > 0) & (rolls < _MAX_FLOAT_ROLLS)):
        raise too_long()
    solved: Array = solver.solve(gains)
    return solved


def too_long() -> TooBigError:
    return TooBigError("an attempt can last too long to work out; set rolls to a limit", "rolls")
