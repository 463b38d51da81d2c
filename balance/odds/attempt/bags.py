"""Some dice as one integer, a *bag*, so that dice add and subtract as numbers do.

A bag has one byte for each face of each kind of die, which counts the dice that show it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, combinations_with_replacement
from math import comb, factorial, prod
from random import Random
from typing import TypeAlias

import numpy as np

from balance.arrays import Array
from balance.dice.dice import Dice, Face, Shown, face_order
from balance.dice.face_merge import FaceMerge

Bag: TypeAlias = int
Counts: TypeAlias = tuple[int, ...]  # of the dice of each kind

_MOST_PARTS = 256


def size(bag: Bag) -> int:
    """How many dice a bag holds."""
    return bag % 255  # the sum of its bytes, as there are fewer dice than that


class Bags:
    """Makes and reads the bags of one card's dice.

    Faces that `merge` cannot tell apart are rolled as one of them, their stand-in.
    """

    def __init__(self, dice: Dice, merge: FaceMerge | None) -> None:
        self.dice, merge = dice, merge or FaceMerge.clear(dice)
        places = {(kind, face) for kind, (die, _) in enumerate(dice.kinds) for face in die}
        # Of two bags with equal faces, the greater has the dice of the terms listed first.
        self._places = sorted(places, key=lambda place: (face_order(place[1]), -place[0]))
        one = {place: 1 << 8 * byte for byte, place in enumerate(self._places)}
        kinds = list(enumerate(die for die, _ in dice.kinds))
        self._real = [[one[kind, face] for face in die] for kind, die in kinds]
        self.sides = [[one[kind, face] for face in merge.stand_ins(die)] for kind, die in kinds]
        self._kinds = [255 * sum(set(sides)) for sides in self._real]
        # Where each byte stands in a table of counts [kind, face].
        self._cells = np.array([(k, dice.faces.index(f)) for k, f in self._places]).T
        self._merges = self.sides != self._real
        self.parts, self.faces = cache(self._parts), cache(self._faces)
        self.per_kind, self.outcomes = cache(self._per_kind), cache(self._outcomes)
        self.shown, self.height = cache(self._shown), cache(self._height)
        self._order = cache(lambda part: (size(part), self.faces(part), part))

    def showing(self, faces: tuple[Face, ...]) -> int:
        """A mask: `bag & mask` is the dice that show one of the faces."""
        return sum(255 << 8 * byte for byte, (_, f) in enumerate(self._places) if f in faces)

    def _bytes(self, bag: Bag) -> bytes:
        return bag.to_bytes(len(self._places), "little")

    def _per_kind(self, bag: Bag) -> Counts:
        return tuple(size(bag & mask) for mask in self._kinds)

    def _faces(self, bag: Bag) -> tuple[tuple[bool, Face], ...]:
        """The faces of its dice as sort keys, lowest first."""
        counted = zip(self._places, self._bytes(bag), strict=True)
        return tuple(face_order(face) for (_, face), count in counted for _ in range(count))

    def _height(self, bag: Bag) -> tuple[int, int]:
        """Sorts bags by their size, then by their highest faces, whatever their kinds."""
        counted = zip(self._cells[1].tolist(), self._bytes(bag), strict=True)
        return size(bag), sum(count << 8 * face for face, count in counted)

    def _parts(self, bag: Bag, most: int) -> list[Bag]:
        """The parts with up to `most` dice, `in_order`."""
        parts = [0]
        for byte, count in enumerate(self._bytes(bag)):
            if count:
                steps = [(n, n << 8 * byte) for n in range(count + 1)]
                parts = [p + step for p in parts for n, step in steps if p % 255 + n <= most]
        return self.in_order(parts)

    def in_order(self, parts: Iterable[Bag]) -> list[Bag]:
        """The smallest first, then the lowest faces."""
        return sorted(parts, key=self._order)

    def common(self, one: Bag, other: Bag) -> Bag:
        """The dice that both bags hold."""
        return int.from_bytes(bytes(map(min, self._bytes(one), self._bytes(other))), "little")

    def blank(self, bag: Bag) -> Bag:
        """As many dice of each kind, for when their faces no longer matter."""
        return sum(n * sides[0] for n, sides in zip(self.per_kind(bag), self.sides, strict=True))

    def throws(self, kind: int, count: int) -> Iterator[tuple[Bag, int]]:
        """Each throw of so many dice of one kind, and in how many ways it comes."""
        sides = Counter(self.sides[kind])
        for shown in combinations_with_replacement(sides, count):
            orders = factorial(count) // prod(map(factorial, Counter(shown).values()))
            yield sum(shown), orders * prod(sides[side] for side in shown)

    def _outcomes(self, rolled: Counts) -> tuple[list[Bag], list[int]]:
        """How these dice can fall, with weights out of the ways that all the card's dice can."""
        found = [(0, 1)]
        for kind, (die, count) in enumerate(self.dice.kinds):
            own, rest = list(self.throws(kind, rolled[kind])), len(die) ** (count - rolled[kind])
            found = [(bag + more, ways * n * rest) for bag, ways in found for more, n in own]
        return [bag for bag, _ in found], [ways for _, ways in found]

    def every(self) -> list[Bag]:
        """Every throw of any of the dice."""
        bags = [0]
        for kind, (_, count) in enumerate(self.dice.kinds):
            own = [bag for n in range(count + 1) for bag, _ in self.throws(kind, n)]
            bags = [bag + more for bag in bags for more in own]
        return bags

    @property
    def every_count(self) -> int:
        """How many bags `every` lists."""
        kinds = zip(self.sides, self.dice.kinds, strict=True)
        return prod(comb(count + len(set(sides)), count) for sides, (_, count) in kinds)

    def counts(self, bags: list[Bag]) -> Array:
        """The bags as an array of counts, [bag, kind, face]."""
        dice = self.dice
        counts = np.zeros((len(bags), len(dice.kinds), len(dice.faces)), np.uint8)
        packed = np.frombuffer(b"".join(map(self._bytes, bags)), np.uint8)
        counts[:, *self._cells] = packed.reshape(len(bags), -1)
        return counts

    def from_counts(self, counts: Array) -> list[Bag]:
        """The inverse of `counts`."""
        packed, width = counts[:, *self._cells].astype(np.uint8).tobytes(), len(self._places)
        starts = range(0, len(packed), width)
        return [int.from_bytes(packed[at : at + width], "little") for at in starts]

    def of(self, shown: Shown) -> Bag:
        """The bag of some real dice."""
        return sum(self._real[kind][side] for kind, sides in enumerate(shown) for side in sides)

    def _shown(self, bag: Bag) -> Shown:
        sides: list[list[int]] = [[] for _ in self.dice.kinds]
        for (kind, face), count in zip(self._places, self._bytes(bag), strict=True):
            sides[kind] += [self.dice.kinds[kind][0].index(face)] * count
        return tuple(map(tuple, sides))

    def merged(self, bag: Bag) -> Bag:
        """Real dice as their stand-ins."""
        if not self._merges:
            return bag
        return sum(self.sides[k][side] for k, sides in enumerate(self.shown(bag)) for side in sides)


class SampledBags(Bags):
    """Lists only a random sample of a bag's parts where they are many, with some of each size.

    A referee with these bags offers legal moves at any pool size, but perhaps not all of them.
    """

    def _parts(self, bag: Bag, most: int) -> list[Bag]:
        if prod(count + 1 for count in self._bytes(bag)) <= _MOST_PARTS:
            return super()._parts(bag, most)
        dice = [1 << 8 * byte for byte, count in enumerate(self._bytes(bag)) for _ in range(count)]
        rng, parts = Random(bag), {0}
        for _ in range(1 + _MOST_PARTS // len(dice)):
            parts.update(accumulate(rng.sample(dice, min(most, len(dice)))))
        return self.in_order(parts)
