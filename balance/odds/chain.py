"""Markov chains that end: what is expected from each state, in fractions where that is quick."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from balance.arrays import Array
from balance.errors import TooBigError

# For each state, the chance of each next state. Negative ones are endings.
Chain: TypeAlias = list[dict[int, Fraction]]

MAX_EXACT_STATES = 3000
_MAX_EXACT_WORK = 400_000  # operations on fractions, weighted by their length
_MAX_FLOAT_ROLLS = 1e6  # in a longer attempt, rounding errors could add up past 1e-9


def lump(chain: Chain, labels: Sequence[Hashable]) -> tuple[Chain, list[int], list[int]]:
    """Merges states that act alike, such as three 2s kept and three 5s kept.

    Gives the smaller chain, one old state for each new one, and the new state of each old one.
    """
    names: dict[Hashable, int] = {}
    block = [names.setdefault(label, len(names)) for label in labels]
    whole = np.lcm.reduce([p.denominator for row in chain for p in row.values()], dtype=object)
    weights = [[(to, p.numerator * whole // p.denominator) for to, p in r.items()] for r in chain]
    count = 0
    while count < len(names):
        count, names, rows = len(names), {}, []
        for row in weights:
            summed: dict[int, int] = defaultdict(int)
            for to, weight in row:
                summed[block[to] if to >= 0 else to] += weight
            rows.append(summed)
        keys = ((old, frozenset(row.items())) for old, row in zip(block, rows, strict=True))
        block = [names.setdefault(key, len(names)) for key in keys]
    one_of = list({new: old for old, new in enumerate(block)}.values())
    smaller = [{to: Fraction(w, whole) for to, w in rows[old].items()} for old in one_of]
    return smaller, one_of, block


def expected(chain: Chain, gains: Array, exact: bool = True) -> Array:
    """[state, n]: the mean sum of `gains` until the end: fractions if possible, or floats."""
    if exact and len(chain) <= MAX_EXACT_STATES:
        smaller, one_of, block = lump(chain, list(map(tuple, gains)))
        if (solved := _eliminate(smaller, gains[one_of])) is not None:
            return solved[block]
    return _in_floats(chain, gains.astype(float))


def _eliminate(chain: Chain, gains: Array) -> Array | None:
    """Takes the states out one by one, the last first, which keeps most chains sparse."""
    rows = [{to: p for to, p in row.items() if to >= 0} for row in chain]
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

    moves = [(float(p), at, to) for at, row in enumerate(chain) for to, p in row.items() if to >= 0]
    chances, rows, columns = zip(*moves, strict=True) if moves else ((), (), ())
    return csr_array(
        (np.array(chances), (np.array(rows, int), np.array(columns, int))), shape=(len(chain),) * 2
    )


def _in_floats(chain: Chain, gains: Array) -> Array:
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    try:
        solver = splu((eye_array(len(chain)) - transitions(chain)).tocsc())
        rolls = solver.solve(np.ones(len(chain)))
    except RuntimeError:  # singular, as far as floats can tell
        raise too_long() from None
    if not np.all((rolls > 0) & (rolls < _MAX_FLOAT_ROLLS)):
        raise too_long()
    solved: Array = solver.solve(gains)
    return solved


def too_long() -> TooBigError:
    return TooBigError("an attempt can last too long to work out; set rolls to a limit", "rolls")
