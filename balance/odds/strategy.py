"""A solved way of playing, which can be followed with exact weights or with real dice."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from balance.arrays import Array, whole_dtype
from balance.odds.course import CHIP_STATES, Course
from balance.odds.induction import Choices
from balance.odds.moves import Moves
from balance.odds.walk import Stage, Walk, walk_for


def ending(result: Array, chip: Array) -> Array:
    coded: Array = result * CHIP_STATES + chip
    return coded


@dataclass(frozen=True)
class Strategy:
    """With unlimited rolls there is one stage, and it leads back to itself."""

    moves: Moves
    stages: tuple[Stage, ...]
    starts: Array  # [situation] -> state of the first stage
    results: int

    @staticmethod
    def of(moves: Moves, course: Course, starts: Array, choices: list[Choices]) -> "Strategy":
        stages = []
        states = starts * moves.hands
        if course.endless:
            states = np.append(states, choices[0].then[choices[0].then >= 0])
        states = np.unique(states)
        first = np.searchsorted(states, starts * moves.hands)
        for layer, chosen in zip(course.layers, choices, strict=True):
            node, hand = np.divmod(states, moves.hands)
            calls = chosen.then.shape[2]
            rows = node * calls + chosen.call[hand, node]
            used = np.arange(len(layer.chip) * calls) if course.endless else np.unique(rows)
            then = np.ascontiguousarray(chosen.then.reshape(moves.positions, -1).T[used])
            goes = then >= 0
            if not course.endless:
                states = np.unique(then[goes])
            ends = -1 - ending(-1 - then, layer.chip[used // calls, None])
            then = np.where(goes, np.searchsorted(states, then), ends).astype(np.int32)
            stages.append(Stage(hand, np.searchsorted(used, rows), layer.chip[node], then))
            if not len(states):
                break
        return Strategy(moves, tuple(stages), first, course.results)

    def follow(self) -> tuple[Array, Array, int]:
        """The weight that ends on each throw, [throw, result, chip]; the weight that makes each
        throw, [throw, chip]; and the weight of a whole attempt. Every situation starts one."""
        moves, length = self.moves, len(self.stages)
        ends = np.zeros((length, self.results * CHIP_STATES), object)
        makes = np.zeros((length, CHIP_STATES), object)
        mass = np.bincount(self.starts)
        for number, stage in enumerate(self.stages):
            dtype = whole_dtype(len(self.starts) * moves.outcomes ** (number + 1))
            later = moves.outcomes ** (length - number - 1)
            np.add.at(makes[number], stage.chip, mass.astype(object) * moves.outcomes * later)
            held = np.zeros((moves.hands, len(stage.then)), dtype)
            held[stage.hand, stage.row] = mass
            landed = moves.spread(held).T
            # Endings are negative, so they are summed from the far end.
            onward = len(self.stages[number + 1].hand) if number + 1 < length else 0
            sums = np.zeros(onward + ends.shape[1], dtype)
            reached = landed != 0
            np.add.at(sums, stage.then[reached], landed[reached])
            mass, ends[number] = sums[:onward], sums[onward:][::-1].astype(object) * later
        return ends.reshape(length, -1, CHIP_STATES), makes, moves.outcomes**length

    @cached_property
    def _walk(self) -> Walk:
        return walk_for(self.moves, self.stages, self.starts, self.results * CHIP_STATES)

    def play(self, situations: Array, rng: np.random.Generator) -> tuple[Array, Array, Array]:
        """One attempt with real dice for each situation: its result, chip and number of throws."""
        ends, throws = self._walk.play(situations, rng)
        result = ends // CHIP_STATES
        return result, ends - result * CHIP_STATES, throws
