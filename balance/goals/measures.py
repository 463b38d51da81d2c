"""How the values that take more than a line are worked out, on many throws at once."""

from collections import Counter
from functools import cache, reduce
from itertools import combinations_with_replacement, pairwise
from math import comb
from typing import TYPE_CHECKING, Any

import numpy as np

from balance.arrays import Array, whole_dtype
from balance.dice.dice import Face
from balance.errors import TooBigError
from balance.goals.arguments import Faces, Use
from balance.text.language import say

if TYPE_CHECKING:  # it reads the table of words, which is built on this module
    from balance.goals.throws import Throws


_MAX_SEARCH = 300_000  # steps of the search for `sets`
_MAX_BITS = 2**31  # held at once for `can_sum`


def product_of(throws: "Throws", use: Use) -> Any:
    """All dice multiplied."""
    largest = max(map(abs, throws.numbers)) ** throws.size
    return throws.ordered.astype(whole_dtype(4 * largest)).prod(axis=0)


def by_worth(worths: dict[Face, int]) -> dict[int, Faces]:
    """The faces, grouped by how many symbols each is worth."""
    return {n: frozenset(f for f in worths if worths[f] == n) for n in set(worths.values()) or [1]}


def _named(use: Use) -> list[tuple[Face | None, dict[Face, int]]]:
    """Each argument's symbol, or None if it stands for numbers, and its worth on each face."""
    names = (
        p.word if p.kind == "face" else use.call if p.kind == "called" else None
        for p in use.node.parts
    )
    return [
        (name if name in use.dice.symbols else None, worths)
        for name, worths in zip(names, use.worths, strict=True)
    ]


def any_of(use: Use) -> dict[Face, int]:
    """What each face adds to `count`. A number or a symbol that is listed twice counts once."""
    named = _named(use)
    numbers = {face: 1 for name, worths in named if name is None for face in worths}
    symbols = {name: Counter(worths) for name, worths in named if name is not None}
    return sum(symbols.values(), Counter(numbers))


def each_of(use: Use) -> list[tuple[dict[Face, int], int]]:
    """Each thing that `has` asks for, as its worth on each face, and how many of it."""
    wanted = Counter((name, tuple(worths.items())) for name, worths in _named(use))
    return [(dict(worths), n) for (_, worths), n in wanted.items()]


def has_faces(throws: "Throws", use: Use) -> Any:
    """Whether all that is asked for shows."""
    return np.all([throws.symbols(worths) >= n for worths, n in each_of(use)], axis=0)


def has_groups(throws: "Throws", use: Use) -> Any:
    """Whether each group shows, on a face of its own."""
    # The k-th largest group wanted needs k faces that show at least that often.
    wanted = enumerate(sorted(use.numbers, reverse=True), start=1)
    found = ((throws.counts >= size).sum(axis=0, dtype=np.uint8) >= k for k, size in wanted)
    return reduce(np.logical_and, found)


def longest_run(throws: "Throws", use: Use) -> Array:
    """The length of the longest run of numbers."""
    runs = (throws.counts > 0).view(np.uint8)  # no die has more sides than a byte can count
    for at, (below, number) in enumerate(pairwise(throws.dice.faces), start=1):
        if isinstance(below, int) and number == below + 1:
            row = runs[at]
            row += row * runs[at - 1]
    longest: Array = runs.max(axis=0).astype(np.int64)
    return longest


def poker_rank(throws: "Throws", use: Use) -> Array:
    """The highest rank that applies, from 0 to 7."""
    kind, two_faces = throws.counts.max(axis=0), (throws.counts >= 2).sum(axis=0) >= 2
    straight = longest_run(throws, use) >= 5
    ranks = (
        kind >= 2,
        two_faces,
        kind >= 3,
        straight,
        two_faces & (kind >= 3),
        kind >= 4,
        kind >= 5,
    )
    return np.select(ranks[::-1], range(len(ranks), 0, -1)).astype(np.int64)


def matching_dice(throws: "Throws", use: Use) -> Any:
    """How many dice can each be paired with an equal die of the rival."""
    return np.minimum(throws.counts, throws.rival.counts).sum(axis=0, dtype=np.int64)


def pairs_won(one: "Throws", other: "Throws") -> Any:
    """In how many pairs, from the highest down, the die of `one` is the higher."""
    ours, theirs = (t.counts[::-1].cumsum(axis=0, dtype=np.int64) for t in (one, other))
    # The other's dice of one face take the places from `above` to `theirs`; ours that are higher
    # take the first `higher` places.
    higher, above = ours[:-1], theirs[:-1]
    return (np.minimum(higher, theirs[1:]) - above).clip(0).sum(axis=0)


def can_sum(throws: "Throws", use: Use) -> Any:
    """Keeps, for each number of dice, the sums they can make as the bits of an integer."""
    target, size = use.numbers[0], use.numbers[1] if use.numbers[1:] else None
    lowest, count = min(throws.numbers), throws.size
    most = min(size or count, count)
    bits = most * (max(throws.numbers) - lowest) + 1
    if bits * most * throws.count > _MAX_BITS:
        raise TooBigError(say('"can_sum" has too many sums to try; use fewer or smaller dice'))
    # Higher bits than the target's are never read, and may fall off the end.
    highest = min(bits - 1, max(target - lowest, target - most * lowest))
    dtype: Any = np.uint64 if highest < 64 else object
    sums = np.zeros((most + 1, throws.count), dtype)
    sums[0] = 1
    for die in throws.ordered:
        sums[1:] |= sums[:-1] << (die - lowest).astype(dtype)
    found = np.zeros(sums.shape[1], bool)
    for used in range(1, most + 1):
        if size in (None, used) and 0 <= (bit := target - used * lowest) < bits:
            found |= (sums[used] >> bit) & 1 == 1
    return found


def most_sets(throws: "Throws", use: Use) -> Any:
    """The most separate sets of one size and sum."""
    target, size = use.numbers
    numbers, counts = throws.numbers, throws.counts.T
    too_big = TooBigError(say('"sets" has too many sets to try; use fewer dice or smaller sets'))
    if size > throws.size:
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
