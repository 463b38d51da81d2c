"""A solved way of playing, which can be followed with exact weights or with real dice."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from balance.arrays import Array, whole_dtype
from balance.odds.course import CHIP_STATES, Course
from balance.odds.induction import Choices
from balance.odds.moves import Moves


@dataclass(frozen=True)
class Stage:
    """The *states* before one throw: each is a hand and a row of `then`."""

    hand: Array
    row: Array
    chip: Array
    then: Array  # [row, position] -> state of the next stage, or -1 - ending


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
    def _tables(self) -> list[tuple[list[Array], Array, Array]]:
        return [
            (
                self.moves.grips(s.hand),
                (s.row * self.moves.positions).astype(np.int32),
                s.then.ravel(),
            )
            for s in self.stages
        ]

    def play(self, situations: Array, rng: np.random.Generator) -> tuple[Array, Array, Array]:
        """One attempt with real dice for each situation: its result, chip and number of throws."""
        state = self.starts.astype(np.int32).take(situations)
        ends, throws = np.empty(len(state), np.int32), np.empty(len(state), np.int32)
        playing: slice | Array = slice(None)
        number = 0
        while len(state):
            grips, rows, then = self._tables[min(number, len(self.stages) - 1)]
            number += 1
            position = self.moves.roll([grip.take(state) for grip in grips], rng)
            state = then.take(
                position + rows.take(state) if len(then) > self.moves.positions else position
            )
            # Those who play on are written again later; that is quicker than picking out the rest.
            ends[playing], throws[playing] = state, number
            on = np.flatnonzero(state >= 0)
            if len(on) < len(state):
                state, playing = (
                    state.take(on),
                    on if isinstance(playing, slice) else playing.take(on),
                )
        ends = ~ends
        result = ends // CHIP_STATES
        return result, ends - result * CHIP_STATES, throws
