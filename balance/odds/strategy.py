"""A solved way of playing, which can be followed with exact weights or with real dice."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate, count

import numpy as np

from balance.arrays import Array, whole_dtype
from balance.dice.ladder import MOST_WAYS, Draw, draw, stocked
from balance.odds.graph import CHIP_STATES, DecisionGraph
from balance.odds.induction import Choices
from balance.odds.limits import progress
from balance.odds.moves import Moves

_WAYS_BITS = MOST_WAYS.bit_length()
_MOST_ENTRIES = 2 ** (31 - _WAYS_BITS)
_LONG_ATTEMPT = 2000  # throws; few attempts last so long, and drawing for a few at a time is slow
_AT_ONCE = 50_000  # throws


@dataclass(frozen=True)
class Stage:
    """The *states* before one throw: each is a hand and a row of `then`."""

    hand: Array
    row: Array
    chip: Array
    then: Array  # [row, position] -> state of the next stage, or -1 - ending

    def landings(self, moves: Moves, mass: Array) -> Iterator[tuple[Array, Array]]:
        """In batches: the entries of `then` that the throw takes the states' `mass` to."""
        if mass.dtype == object and moves.hands > 1 and self._is_sparse(moves):
            for states, positions, ways in moves.transitions(self.hand):
                then = self.then[self.row[states, None], positions]
                yield then.ravel(), (mass[states, None] * ways.astype(object)).ravel()
            return
        held = np.zeros((moves.hands, len(self.then)), mass.dtype)
        held[self.hand, self.row] = mass
        landed = moves.spread(held).T
        reached = landed != 0
        yield self.then[reached], landed[reached]

    def _is_sparse(self, moves: Moves) -> bool:
        """Whether the states have fewer outcomes than the tables have entries."""
        outcomes = np.minimum(moves.ways[self.hand], moves.positions).sum()
        return bool(outcomes <= moves.steps * len(self.then))


class Walk(ABC):
    """Plays many attempts at once by a strategy's tables.

    An attempt's *place* is an int32. One that has ended keeps its place while others roll.
    """

    starts: Array
    first_live: int  # lower places have ended
    cyclic: bool  # every throw is played by the same tables

    @abstractmethod
    def throw(self, place: Array, live: Array, number: int, draw: Draw) -> Array:
        """The places after throw `number`, from 0, of the attempts that are `live`."""

    @abstractmethod
    def endings(self, place: Array) -> Array:
        """The ending that each place stands for."""

    def play(self, situations: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """Each attempt's ending and number of throws."""
        trials = len(situations)
        place = _look_up(self.starts, situations)
        ends, throws = np.empty(trials, np.int32), np.empty(trials, np.int32)
        made, live = np.zeros(trials, np.int32), np.ones(trials, bool)
        playing: slice | Array = slice(None)
        drawn: Draw = partial(draw, rng)
        ahead = 1
        for number in count():
            if number == _LONG_ATTEMPT:
                drawn = stocked(rng)
            if number >= _LONG_ATTEMPT and self.cyclic:
                place, needed, ahead = self._until_moved(place, live, ahead, drawn)
                made += np.where(live, needed, 0)
            else:
                place = self.throw(place, live, number, drawn)
                made += live
            live = place >= self.first_live
            left = np.count_nonzero(live)
            if number >= _LONG_ATTEMPT and number % 100 == 0:
                progress(trials - int(left), trials)
            # Picking out the rest pays only when they are few, or have long to go.
            if left < len(place) * (1 / 3 if number < _LONG_ATTEMPT else 0.9):
                ends[playing], throws[playing] = place, made
                if not left:
                    break
                on = np.flatnonzero(live)
                playing = on if isinstance(playing, slice) else playing.take(on)
                place, made, live = place.take(on), made.take(on), np.ones(left, bool)
        return self.endings(ends), throws

    def _until_moved(
        self, place: Array, live: Array, ahead: int, draw: Draw
    ) -> tuple[Array, Array | int, int]:
        """Makes `ahead` throws from each place, and heeds them up to the first that leaves it.

        One attempt may wait millions of throws for a long shot. Gives the new places, the throws
        heeded, and how many to make next time.
        """
        after = self.throw(place.repeat(ahead), live.repeat(ahead), 0, draw)
        if ahead == 1:
            return after, 1, 2 if 10 * np.count_nonzero(after != place) < len(place) else 1
        after = after.reshape(-1, ahead)
        moved = after != place[:, None]
        moved[:, -1] = True
        last = moved.argmax(axis=1)
        well_used = 2 * (last + 1).sum() > after.size
        ahead = min(2 * ahead, 1 + _AT_ONCE // len(place)) if well_used else ahead // 2
        return after[np.arange(len(place)), last], (last + 1).astype(np.int32), ahead


class _ByHandfuls(Walk):
    """Rolls a few dice at each look-up. A place is a state, or -1 - an ending."""

    first_live = 0

    def __init__(self, moves: Moves, stages: Sequence[Stage], starts: Array) -> None:
        self._moves, self.starts = moves, starts.astype(np.int32)
        self.cyclic = len(stages) == 1
        self._tables = [
            (moves.offsets(stage.hand), stage.row * moves.positions, stage.then.ravel())
            for stage in stages
        ]

    def throw(self, place: Array, live: Array, number: int, draw: Draw) -> Array:
        offsets, rows, then = self._tables[min(number, len(self._tables) - 1)]
        state = (place * live).astype(np.intp)  # ended attempts roll as state 0, unheeded
        position = self._moves.roll([_look_up(offset, state) for offset in offsets], draw)
        moved: Array = place + (then.take(position + _look_up(rows, state)) - place) * live
        return moved

    def endings(self, place: Array) -> Array:
        return ~place


class _ByThrows(Walk):
    """Lists every way the rolled dice can fall from every state: one look-up a throw.

    A place packs where the state's list starts and its length. Endings come first, with length 0.
    """

    def __init__(self, moves: Moves, stages: Sequence[Stage], starts: Array, ends: int) -> None:
        self._outcomes, self.first_live = moves.outcomes, ends << _WAYS_BITS
        self.cyclic = len(stages) == 1
        ways = [moves.ways[stage.hand] for stage in stages]
        offsets = accumulate((each.sum() for each in ways), initial=ends)
        places = [
            (offset + each.cumsum() - each) << _WAYS_BITS | each
            for offset, each in zip(offsets, ways, strict=False)
        ]
        ended = np.arange(ends) << _WAYS_BITS
        lists = [ended]
        for stage, each, onward in zip(stages, ways, [*places[1:], places[-1]], strict=True):
            positions = np.concatenate([moves.successors(hand) for hand in stage.hand.tolist()])
            lists.append(
                np.append(onward, ended[::-1])[stage.then[stage.row.repeat(each), positions]]
            )
        self._then = np.concatenate(lists).astype(np.int32)
        self.starts = places[0][starts].astype(np.int32)

    def throw(self, place: Array, live: Array, number: int, draw: Draw) -> Array:
        # A state's ways divide the ways of all the dice, so this is as fair as the draw.
        way = place & (2**_WAYS_BITS - 1)
        way *= draw(self._outcomes, len(place))
        way //= self._outcomes
        way += place >> _WAYS_BITS
        moved: Array = self._then.take(way, mode="wrap")  # in range anyway; this mode is quickest
        return moved

    def endings(self, place: Array) -> Array:
        return place >> _WAYS_BITS


def walk_for(moves: Moves, stages: Sequence[Stage], starts: Array, ends: int) -> Walk:
    """The quickest walk whose tables fit."""
    if moves.outcomes <= MOST_WAYS:
        entries = ends + sum(moves.ways[stage.hand].sum() for stage in stages)
        if entries < _MOST_ENTRIES:
            return _ByThrows(moves, stages, starts, ends)
    return _ByHandfuls(moves, stages, starts)


def _look_up(table: Array, index: Array) -> Array:
    return table.repeat(len(index)) if len(table) == 1 else table.take(index)


def ending(result: Array, chip: Array) -> Array:
    """A result and a state of the chip, as one number."""
    coded: Array = result * CHIP_STATES + chip
    return coded


@dataclass(frozen=True)
class Strategy:
    """What is done in every state that play reaches, as one stage for each throw.

    With unlimited rolls there is one stage, and it leads back to itself.
    """

    moves: Moves
    stages: tuple[Stage, ...]
    starts: Array  # [situation] -> state of the first stage
    results: int

    @staticmethod
    def of(moves: Moves, graph: DecisionGraph, starts: Array, choices: list[Choices]) -> "Strategy":
        """Keeps those `choices` of an induction that can be reached from the `starts`."""
        stages = []
        states = starts * moves.hands
        if graph.cyclic:
            states = np.append(states, choices[0].then[choices[0].then >= 0])
        states = np.unique(states)
        first = np.searchsorted(states, starts * moves.hands)
        for layer, chosen in zip(graph.layers, choices, strict=True):
            node, hand = np.divmod(states, moves.hands)
            calls = chosen.then.shape[2]
            rows = node * calls + chosen.call[hand, node]
            used = np.arange(len(layer.chip) * calls) if graph.cyclic else np.unique(rows)
            then = np.ascontiguousarray(chosen.then.reshape(moves.positions, -1).T[used])
            goes = then >= 0
            if not graph.cyclic:
                states = np.unique(then[goes])
            ends = -1 - ending(-1 - then, layer.chip[used // calls, None])
            then = np.where(goes, np.searchsorted(states, then), ends).astype(np.int32)
            stages.append(Stage(hand, np.searchsorted(used, rows), layer.chip[node], then))
            if not len(states):
                break
        return Strategy(moves, tuple(stages), first, graph.results)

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
            # Endings are negative, so they are summed from the far end.
            onward = len(self.stages[number + 1].hand) if number + 1 < length else 0
            sums = np.zeros(onward + ends.shape[1], dtype)
            for states, weights in stage.landings(moves, mass.astype(dtype)):
                np.add.at(sums, states, weights)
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
