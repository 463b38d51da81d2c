"""Every course that a round in random order can take, merged by what its chance depends on.

That is its **tally**: how many clues carry each power (see `turns`). Strengths play no part
here, so all cards with the same numbers of clue, "?" and action slots share the work.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from balance.arrays import Floats, Ints
from balance.guessing.card import SlotKind
from balance.guessing.turns import Memory, Turns

KINDS: tuple[SlotKind, ...] = ("clue", "question", "action")
MAX_WALKS = 1_200_000  # over all positions; past this a simulation is the quicker way


@dataclass(frozen=True)
class Patterns:
    """The terms of the chances of position and solver, one for each entry of the first four."""

    cell: Ints  # position * guessers + solver
    familiar: Ints  # how many guessers are familiar
    tally: Ints  # a column of `counts`
    weight: Floats
    counts: Ints  # [power - 1, tally]: clues with that power; tallies are sorted by their sum
    fewer: Ints  # [power - 1, tally]: the tally with one such clue less


@lru_cache(maxsize=32)
def patterns(turns: Turns, clues: int, questions: int, actions: int) -> Patterns | None:
    """The terms for cards with these slots, or None if there are too many."""
    guessers, size = turns.guessers, clues + questions + actions
    memories = _memories(guessers)
    index = {memory: at for at, memory in enumerate(memories)}
    powers = np.array([memory.power for memory in memories])
    familiar = np.array([memory.familiar for memory in memories])
    # A tally is one number, with a digit for each power. A walk is one number too, for merging.
    tallies = (clues + 1) ** guessers
    walk_shape = (tallies, questions + 1, actions + 1, len(memories), guessers)
    term_shape = (tallies, guessers + 1, guessers)
    if math.prod(walk_shape) >= 2**63:
        return None
    digits = np.array([0, *((clues + 1) ** power for power in range(guessers))])

    # A walk's last field counts turns from the solver's, so at the first slot it is their seat.
    ends = [(0, 0, 0, index[memory], guessers - 1) for memory, _ in turns.endings()]
    walks = _pack(tuple(np.array(ends).T), walk_shape)
    weights = np.array([sign for _, sign in turns.endings()])
    terms, work = [], 0
    for position in range(size):
        tally, asked, acted, memory, seat = np.unravel_index(walks, walk_shape)
        unused = (clues - (position - asked - acted), questions - asked, actions - acted)
        grown = []
        for kind, left in zip(KINDS, unused, strict=True):
            to, taken, chance = _steps(turns, kind, solving=position == 0)
            row, way = np.nonzero((chance > 0)[memory] & (left > 0)[:, None])
            step = memory[row], way
            fields = (
                tally[row] + (digits[powers[to[step]]] if kind == "clue" else 0),
                asked[row] + (kind == "question"),
                acted[row] + (kind == "action"),
                to[step],
                (seat[row] + taken[step]) % guessers,
            )
            drawn = left[row] / (size - position)
            grown.append((_pack(fields, walk_shape), weights[row] * drawn * chance[step]))
        walks, weights = _merge(*map(np.concatenate, zip(*grown, strict=True)))
        work += len(walks)
        if work > MAX_WALKS:
            return None

        # Any of these walks is a whole round, if the slot just crossed was the first.
        tally, _, _, memory, seat = np.unravel_index(walks, walk_shape)
        keys, weight = _merge(_pack((tally, familiar[memory], seat), term_shape), weights)
        tally, known, seat = np.unravel_index(keys, term_shape)
        terms.append((position * guessers + seat, known, tally, weight))

    cell, known, tally, weight = map(np.concatenate, zip(*terms, strict=True))
    places, counts, fewer = _index_tallies(tally, digits[1:, None], clues + 1)
    return Patterns(cell, known, places, weight, counts, fewer)


def _index_tallies(used: Ints, digits: Ints, base: int) -> tuple[Ints, Ints, Ints]:
    """List the tallies used and all below them, which their means are built from."""
    codes = np.union1d(used, [0])
    for digit in digits.ravel():
        count = codes // digit % base
        below = [codes[count >= less] - less * digit for less in range(count.max() + 1)]
        codes = np.unique(np.concatenate(below))
    counts = codes // digits % base
    order = np.argsort(counts.sum(axis=0), kind="stable")
    place = np.argsort(order)
    fewer = place[np.searchsorted(codes, codes - digits * (counts > 0))]
    return place[np.searchsorted(codes, used)], counts[:, order], fewer[:, order]


def _memories(guessers: int) -> list[Memory]:
    every = product(range(guessers + 1), range(1 << guessers), (False, True))
    return [memory for memory in map(Memory._make, every) if memory.familiar <= guessers]


@lru_cache
def _steps(turns: Turns, kind: SlotKind, solving: bool) -> tuple[Ints, Ints, Floats]:
    """`Turns.steps` as arrays of memory, turns and weight, each indexed by [memory, way]."""
    index = {memory: at for at, memory in enumerate(_memories(turns.guessers))}
    ways = [turns.steps(memory, kind, solving) for memory in index]
    return (
        np.array([[index[step.memory] for step in way] for way in ways], np.int64),
        np.array([[step.turns for step in way] for way in ways], np.int64),
        np.array([[step.weight for step in way] for way in ways], np.float64),
    )


def _pack(fields: tuple[Ints, ...], shape: tuple[int, ...]) -> Ints:
    return np.asarray(np.ravel_multi_index(fields, shape), np.int64)


def _merge(keys: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """Add up the weights of equal keys, and drop those that cancel."""
    unique, group = np.unique(keys, return_inverse=True)
    sums = np.bincount(group, weights, len(unique)).astype(np.float64)
    return unique[sums != 0], sums[sums != 0]
