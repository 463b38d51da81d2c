"""What a goal can see of a hand. Hands that look alike to it share a table row."""

from dataclasses import dataclass
from math import comb, prod

import numpy as np

from balance.arrays import Array
from balance.dice.dice import MAX_DICE, Dice, Die, Face


@dataclass(frozen=True)
class FaceMerge:
    """The tallies and sums of a hand that a goal needs. Hands that agree in them look alike.

    Whatever looks alike must still look alike after one more die is added.
    """

    tallies: tuple[tuple[frozenset[Face], int], ...]  # dice showing these faces, up to a cap
    sum: bool = False
    highest: int = 0  # the faces of this many highest dice
    lowest: int = 0

    @staticmethod
    def clear(dice: Dice) -> "FaceMerge":
        """Tells all hands apart."""
        return FaceMerge(tuple((frozenset([face]), dice.count) for face in dice.faces))

    def stand_ins(self, die: Die) -> list[Face]:
        """For each side of the die, its highest face that looks the same."""
        if self.sum or self.highest or self.lowest:
            return list(die)
        looks = {face: tuple(face in faces for faces, _ in self.tallies) for face in die}
        highest = {look: face for face, look in looks.items()}
        return [highest[looks[face]] for face in die]

    def view(self, counts: Array, faces: tuple[Face, ...]) -> Array:
        """One row for each row of face counts; equal rows look alike."""
        seen = []
        for tallied, cap in self.tallies:
            columns = [i for i, face in enumerate(faces) if face in tallied]
            tally = counts[:, columns].sum(axis=1, dtype=counts.dtype, keepdims=True)
            seen.append(np.minimum(tally, min(cap, MAX_DICE)))
        if self.sum:
            seen.append(counts @ np.array([[f if isinstance(f, int) else 0] for f in faces]))
        for size, ordered in ((self.highest, counts[:, ::-1]), (self.lowest, counts)):
            if size:
                seen.append(np.minimum(ordered.cumsum(axis=1, dtype=np.int16), size))
        return np.hstack(seen) if seen else counts[:, :0]

    def most_throws(self, die: Die, count: int) -> int:
        """An upper bound on how many throws of `count` such dice look different."""
        faces = len(set(self.stand_ins(die)))
        looks = prod(min(cap, count) + 1 for tallied, cap in self.tallies if tallied & set(die))
        if self.sum:
            numbers = [face if isinstance(face, int) else 0 for face in die]
            looks *= count * (max(numbers) - min(numbers)) + 1
        for size in (self.highest, self.lowest):
            looks *= comb(size + faces - 1, size)
        return min(looks, comb(count + faces - 1, count))

    def most_locked(self, die: Die, count: int) -> int:
        """An upper bound on the pairs of a hand and the dice locked in it."""
        faces = len(set(self.stand_ins(die)))
        looks = prod(comb(cap + 2, 2) for tallied, cap in self.tallies if tallied & set(die))
        return min(looks * comb(count + 2, 2), comb(count + 2 * faces, count))
