"""The hands of one kind of die, linked by adding a die at a time.

Rung k holds the hands of k dice, and the top rung the throws. Going down the ladder averages
over one more die; going up finds the best dice to keep. Neither lists the keeps of a throw.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property, reduce
from itertools import accumulate, pairwise
from typing import TypeAlias

import numpy as np

from balance.arrays import WIDE, Array, alike, distinct_rows, whole_dtype
from balance.dice.dice import Die, Face
from balance.dice.face_merge import FaceMerge

MOST_WAYS = 8191  # so that most draws of 16 bits can be used
_STOCK = 200_000
_NONE: Array = np.zeros(0, np.uint16)

Draw: TypeAlias = Callable[[int, int], Array]  # of how many ways, and how many draws


def draw(rng: np.random.Generator, ways: int, size: int) -> Array:
    """Random numbers below `ways`, as `rng.integers` gives, but from just 16 bits each."""
    if size < 1000:
        return rng.integers(ways, size=size, dtype=np.uint16)
    bits = rng.bit_generator.random_raw(size // 4 + 1).astype("<u8", copy=False).view("<u2")
    drawn: Array = bits[:size]
    drawn //= np.uint16((2**16 - 1) // ways)
    surplus = (drawn >= ways).nonzero()[0]  # drawn again, or the low numbers would be likelier
    drawn[surplus] = rng.integers(ways, size=len(surplus), dtype=np.uint16)
    return drawn


def stocked(rng: np.random.Generator) -> Draw:
    """A `Draw` that draws far ahead, for very many small requests."""
    stocks: dict[int, Array] = {}

    def take(ways: int, size: int) -> Array:
        if len(stock := stocks.get(ways, _NONE)) < size:
            stock = draw(rng, ways, max(size, _STOCK))
        stocks[ways] = stock[size:]
        return stock[:size]

    return take


_AT_ONCE = 30_000  # entries handled in one go; past this, face by face needs less memory
_HANDFUL_TABLE = 300_000  # entries, so that the table stays in the processor's cache


class Ladder:
    """The index tables for `count` dice of one kind. A *step* is a hand on its rung.

    With `lock`, a step is a pair: the dice locked so far, and all the dice that lie there.
    """

    def __init__(
        self, die: Die, count: int, faces: tuple[Face, ...], merge: FaceMerge, lock: bool
    ) -> None:
        self.sides, self.count = len(die), count
        stand_ins = merge.stand_ins(die)
        sides_of = Counter(stand_ins)
        self._weights = list(sides_of.values())
        self._shows = [list(sides_of).index(face) for face in stand_ins]
        one_die = np.eye(len(faces), dtype=np.uint8)[[faces.index(f) for f in sides_of]]
        rungs = [np.zeros((1, len(faces)), np.uint8)]
        self._add: list[Array] = []  # [face, step on a rung] -> step on the next rung
        self._made: list[tuple[Array, Array]] = []  # a face and a smaller hand for each hand
        for _ in range(count):
            grown = (one_die[:, None] + rungs[-1]).reshape(-1, len(faces))
            first, which = distinct_rows(merge.view(grown, faces))
            self._add.append(which.reshape(len(one_die), -1))
            self._made.append(np.divmod(first, len(rungs[-1])))
            rungs.append(grown[first])
        self.hands: Array = np.concatenate(rungs)  # [hand, face] counts
        self._sizes = [len(rung) for rung in rungs]
        self.throws: Array = rungs[-1]  # [position, face] counts
        self._lock, self._plain_add = lock, list(self._add)
        self._entry = self._hand = np.arange(len(self.hands))
        starts = list(accumulate(self._sizes, initial=0))
        if lock:
            starts = self._pair_up(starts)
        self._rungs = [slice(*ends) for ends in pairwise(starts)]
        self.steps = starts[-1]
        self._down = list(zip(self._add, self._rungs, strict=False))[::-1]
        self._even = max(self._weights) == 1

    def _pair_up(self, starts: list[int]) -> list[int]:
        locked = hand = np.zeros(1, np.intp)
        hands, entries, ends = [hand], [hand], [0, 1]
        for rung, add in enumerate(self._add):
            grown = np.stack([np.tile(locked, len(add)), add[:, hand].ravel()], axis=1)
            first, which = distinct_rows(grown)
            self._add[rung] = which.reshape(len(add), -1)
            fresh = np.arange(self._sizes[rung + 1])  # all dice so far are locked ones
            locked = np.concatenate([grown[first, 0], starts[rung + 1] + fresh])
            hand = np.concatenate([grown[first, 1], fresh])
            hands.append(starts[rung + 1] + hand)
            entries.append(ends[-1] + len(first) + fresh)
            ends.append(ends[-1] + len(hand))
        self._hand, self._entry = np.concatenate(hands), np.concatenate(entries)
        self.throws = self.hands[hands[-1]]
        return ends

    @cached_property
    def _up(self) -> list[tuple[Array, slice]]:
        """For each rung, [way, step] -> the step itself, then those with one die fewer."""
        tables = []
        for add, (lower, rung) in zip(self._add, pairwise(self._rungs), strict=True):
            above = add.ravel()
            order = np.argsort(above, kind="stable")
            below, ways = order % add.shape[1], np.bincount(above)
            way = np.minimum(np.arange(ways.max())[:, None], ways - 1)
            own = np.arange(rung.start, rung.start + len(ways))
            fewer = below[ways.cumsum() - ways + way] + lower.start  # short lists repeat an entry
            tables.append((np.vstack([own, fewer]), slice(rung.start, rung.start + len(ways))))
        return tables

    @cached_property
    def _scale(self) -> Array:
        """Brings every hand's weights to the denominator of a roll of all the dice."""
        powers = [self.sides**kept for kept in range(self.count + 1)]
        return np.repeat(np.array(powers, whole_dtype(powers[-1])), self._sizes)[:, None]

    def _scaled(self, values: Array) -> Array:
        scaled: Array = values * self._scale.astype(values.dtype, copy=False)
        return scaled

    def expect(self, values: Array) -> Array:
        """[position, n] -> [hand, n]: the sum over the ways the other dice can fall."""
        if values.dtype == object and values.shape[1] >= WIDE:
            return self._expect_long(values)
        steps = np.empty((self.steps, values.shape[1]), values.dtype)
        steps[self._rungs[-1]] = values
        at_once = self._even and steps.size <= _AT_ONCE
        for add, rung in self._down:
            above, values = values, steps[rung]
            if at_once:
                np.add.reduce(above.take(add, 0), out=values)
                continue
            values[:] = 0
            for grown, weight in zip(add, self._weights, strict=True):
                part = above.take(grown, axis=0)
                values += part if weight == 1 else part * weight
        return self._scaled(steps[self._entry] if self._lock else steps)

    def _expect_long(self, values: Array) -> Array:
        """Long integers are slow to add, so steps that lead to the same rows share one sum."""
        first, row = alike(map(tuple, values.tolist()))
        values = values[first]
        sums, rows = [values * self.sides**self.count], [row]
        for held, add in reversed(list(enumerate(self._add))):
            parts = np.sort(row[add], axis=0) if self._even else row[add]
            first, row = distinct_rows(parts.T)
            above = (values[part] for part in parts[:, first])
            weighed = zip(above, self._weights, strict=True)
            values = reduce(np.add, (part if n == 1 else part * n for part, n in weighed))
            rows.append(row + sum(map(len, sums)))
            sums.append(values * self.sides**held)
        expected: Array = np.concatenate(sums)[np.concatenate(rows[::-1])[self._entry]]
        return expected

    def best(self, values: Array) -> Array:
        """[hand, n] -> [position, n]: the greatest value of a hand that can be kept from it.

        This may overwrite `values`.
        """
        steps = values[self._hand] if self._lock else values
        for ways, rung in self._up:
            if steps.size <= _AT_ONCE:
                np.maximum.reduce(steps.take(ways, 0), out=steps[rung])
            else:
                for fewer in ways[1:]:
                    np.maximum(steps[rung], steps.take(fewer, 0), out=steps[rung])
        return steps[self._rungs[-1]]

    def spread(self, mass: Array) -> Array:
        """[hand, n] -> [position, n]: where rolling the other dice takes this weight."""
        width = mass.shape[1]
        steps = np.zeros((self.steps, width), mass.dtype)
        steps[self._entry] = self._scaled(mass)
        for add, (rung, above) in zip(self._add, pairwise(self._rungs), strict=True):
            step, column = np.nonzero(steps[rung])
            moving = steps[rung][step, column]
            weights = np.array(self._weights, mass.dtype)[:, None]
            cells = add[:, step] * width + column
            np.add.at(steps[above].reshape(-1), cells.ravel(), (weights * moving).ravel())
        return steps[self._rungs[-1]]

    @cached_property
    def held(self) -> Array:
        """How many dice each hand holds."""
        return np.arange(self.count + 1).repeat(self._sizes)

    @cached_property
    def outcome_weights(self) -> list[Array]:
        """For each number of dice held, the weight of each outcome of the others."""
        dtype = whole_dtype(self.sides**self.count)
        ways, faces = [np.ones(1, dtype)], np.array(self._weights, dtype)[:, None]
        for add, size in zip(self._plain_add, self._sizes[1:], strict=True):
            ways.append(np.zeros(size, dtype))
            np.add.at(ways[-1], add.ravel(), (faces * ways[-2]).ravel())
        return [each * self.sides**held for held, each in enumerate(reversed(ways))]

    def reach(self, hands: Array) -> Array:
        """[hand, outcome] -> position, for hands that hold equally many dice."""
        held = self.held[hands[0]]
        steps: Array = self._entry[hands, None] - self._rungs[held].start
        for add, (face, fewer) in zip(self._add[held:], self._made, strict=False):
            steps = add[face, steps[:, fewer]]
        return steps

    @cached_property
    def _one_die(self) -> Array:
        """[step, side] -> step. A full hand ignores further dice."""
        top = self._rungs[-1]
        rungs = zip(self._add, self._rungs[1:], strict=True)
        tables = [add[self._shows].T + above.start for add, above in rungs]
        tables.append(np.repeat(np.arange(top.start, top.stop)[:, None], self.sides, axis=1))
        return np.concatenate(tables).astype(np.int32)

    @cached_property
    def _handfuls(self) -> tuple[int, Array, list[Array]]:
        """Tables that add several dice at one look-up, their entries ready as the next offset."""
        most, most_ways = 1, min(_HANDFUL_TABLE // self.steps, MOST_WAYS)
        while most < self.count and self.sides ** (most + 1) <= most_ways:
            most += 1
        handfuls = -(-self.count // most)
        table = self._one_die
        for _ in range(-(-self.count // handfuls) - 1):
            table = self._one_die[table].reshape(self.steps, -1)
        ways = table.shape[1]
        tables = [table.ravel() * ways] * (handfuls - 1) + [table.ravel() - self._rungs[-1].start]
        return ways, (self._entry * ways).astype(np.int32), tables

    def step(self, sides: Iterable[int], start: int = 0) -> int:
        """The step reached by adding dice that show these sides."""
        for side in sides:
            start = int(self._one_die[start, side])
        return start

    def hand(self, sides: Iterable[int]) -> int:
        """The number of the hand whose dice show these sides."""
        return int(self._hand[self.step(sides)])

    def position(self, sides: Iterable[int]) -> int:
        """The number of the throw that shows these sides, with no dice locked."""
        return self.step(sides) - int(self._rungs[-1].start)

    @cached_property
    def ways(self) -> Array:
        """For each hand, in how many ways the other dice can fall."""
        ways: Array = self.sides**self.count // self._scale[:, 0]
        return ways

    def successors(self, hand: int) -> Array:
        """The position for each way in which the dice not in this hand can fall."""
        steps, top = self._entry[[hand]], self._rungs[-1].start
        while steps[0] < top:
            steps = self._one_die[steps].ravel()
        positions: Array = steps - top
        return positions

    def offset(self, hands: Array) -> Array:
        """Where each hand's entries start in the tables that `roll` reads."""
        offsets: Array = self._handfuls[1][hands]
        return offsets

    def roll(self, offsets: Array, draw: Draw) -> Array:
        """The positions after rolling every die that is not kept. Each side is equally likely."""
        ways, _, tables = self._handfuls
        for table in tables:
            offsets = table.take(offsets + draw(ways, len(offsets)))
        return offsets
