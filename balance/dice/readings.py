"""The ways that powers let a throw be read.

A reading is made one small move at a time, such as one pip on one die. Throws soon meet in the
same half-made readings, so the moves of all throws together are far fewer than their readings.
"""

from typing import NamedTuple

import numpy as np

from balance.arrays import Array, distinct_rows
from balance.dice.dice import Dice, Face
from balance.dice.face_merge import FaceMerge
from balance.errors import TooBigError
from balance.text.language import say

_MOST_COUNTS = 300_000_000  # handled over all moves


class Budget(NamedTuple):
    """How far the powers that can be used up may go."""

    change: int = 0
    flip: int = 0
    nudge: int = 0


class _Step(NamedTuple):
    power: int | None  # its place in a `Budget`
    use: int  # how much of that power comes before it
    starts: Array  # each state's first move; for a power, that is to leave it unused
    onward: Array  # [move] -> the next state


class Readings:
    """Every way in which the powers let some throws be read.

    `counts` is [throw, kind, face]. Dice of the `numbered` kinds are never read as a name.
    """

    def __init__(
        self,
        dice: Dice,
        counts: Array,
        wild: frozenset[Face],
        budget: Budget,
        numbered: frozenset[int],
        merge: FaceMerge | None = None,
    ) -> None:
        places = [(k, face) for k, (die, _) in enumerate(dice.kinds) for face in dict.fromkeys(die)]
        kinds, faces = [k for k, _ in places], [dice.faces.index(face) for _, face in places]
        # A state counts the dice on each place, then those of each kind that are free to be any
        # face, then those that were flipped, and so must not be nudged.
        free, flipped = len(places), len(places) + len(dice.kinds)
        apart = flipped if budget.flip and budget.nudge else 0
        self._states: Array = np.zeros((len(counts), flipped + (free if apart else 0)), np.uint8)
        self._steps: list[_Step] = []
        self._work = 0
        at = {place: column for column, place in enumerate(places)}
        for (kind, face), column in at.items():
            to = free + kind if face in wild else column
            self._states[:, to] += counts[:, kind, faces[column]].astype(np.uint8)

        flips, nudges, pips = [], [], 0
        for kind, (die, count) in enumerate(dice.kinds):
            numbers = sorted({face for face in die if isinstance(face, int)})
            pips += count * len(numbers[1:])
            for number, opposite in zip(numbers, reversed(numbers), strict=True):
                flips.append((at[kind, number], apart + at[kind, opposite]))
                beside = (n for n in (number - 1, number + 1) if (kind, n) in at)
                nudges += [(at[kind, number], at[kind, n]) for n in beside]
        changes = [(column, free + kind) for column, kind in enumerate(kinds)]
        self.budget = Budget(*map(min, budget, (dice.count, dice.count, pips)))
        for power, moves in enumerate((changes, flips, nudges)):
            for use in range(self.budget[power] if moves else 0):
                self._move(moves, power, use)
        if apart:
            self._states[:, :free] += self._states[:, apart:]
            self._states = self._states[:, :apart]
        for kind, (die, _) in enumerate(dice.kinds):
            moves = [
                (free + kind, at[kind, face])
                for face in dict.fromkeys(merge.stand_ins(die) if merge else die)
                if isinstance(face, int) or kind not in numbered
            ]
            for _ in range(int(self._states[:, free + kind].max(initial=0))):
                self._move(moves, None, 0)
        self.counts = np.zeros((len(self._states), *counts.shape[1:]), np.uint8)
        self.counts[:, kinds, faces] = self._states[:, :free]

    def _move(self, moves: list[tuple[int, int]], power: int | None, use: int) -> None:
        """Moves one die between two columns. Only a power may be left unused."""
        source, target = np.array([(0, 0), *moves]).T
        possible = (self._states > 0)[:, source]
        possible[:, 0] = True if power is not None else ~possible[:, 1:].any(axis=1)
        self._work += int(np.count_nonzero(possible)) * max(self._states.shape[1], 32)
        if self._work > _MOST_COUNTS:
            raise TooBigError(
                say(
                    "the powers allow too many readings of these dice; use fewer dice or sides, "
                    "or weaker powers"
                ),
                "dice",
            )
        state, move = np.nonzero(possible)
        moved, rows = self._states[state], np.arange(len(state))
        moved[rows, source[move]] -= 1
        moved[rows, target[move]] += 1
        first, onward = distinct_rows(moved)
        starts = np.searchsorted(state, np.arange(len(possible)))
        self._steps.append(_Step(power, use, starts, onward.astype(np.int32)))
        self._states = moved[first]

    def best(self, values: Array, budget: Budget | None = None) -> Array:
        """[reading, ...] -> [throw, ...]: the greatest value among the readings of each throw."""
        for power, use, starts, onward in reversed(self._steps):
            if budget and power is not None and use >= budget[power]:
                values = values[onward[starts]]
            else:
                values = np.maximum.reduceat(values[onward], starts)
        return values

    def reachable(self, sorts: Array) -> Array:
        """[throw, byte]: a bit for each sort of reading, set if the throw can be read so."""
        columns = []
        for low in range(0, int(sorts.max()) + 1, 8):
            bits = np.where(sorts // 8 == low // 8, 1 << sorts % 8, 0).astype(np.uint8)
            for step in reversed(self._steps):
                bits = np.bitwise_or.reduceat(bits[step.onward], step.starts)
            columns.append(bits)
        return np.column_stack(columns)
