"""Backward induction over a decision graph: the one solver behind every card."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal, TypeAlias

import numpy as np

from balance.arrays import Array, ranks, whole_dtype
from balance.errors import BalanceError
from balance.odds.graph import HELD, NO_STOP, DecisionGraph, Layer
from balance.odds.limits import check_work, progress
from balance.odds.moves import Moves

Play: TypeAlias = Literal["best", "casual"]


def check_play(play: str) -> None:
    if play not in ("best", "casual"):
        raise BalanceError(f'"{play}" is not a way of playing; use best or casual')


@dataclass(frozen=True)
class Objective:
    """The merits are: for a casual player the next roll alone; then the payoff; in a `hurry`
    the fewest rolls; and for a `thrifty` player both again, for what a spent chip brings."""

    payoff: Array  # of each result, as a whole number out of `whole`
    whole: int = 1
    hurry: bool = False
    thrifty: bool = False  # plays as if there were no extra roll
    play: Play = "best"

    @property
    def casual(self) -> bool:
        return self.play == "casual"

    @cached_property
    def chances(self) -> list[int]:
        """The merits that hold the payoff. In a hurry, minus the mean rolls follows each."""
        return [self.casual + phase * (1 + self.hurry) for phase in range(1 + self.thrifty)]

    @property
    def merits(self) -> int:
        return self.chances[-1] + 1 + self.hurry

    def phase(self, chip: Array) -> Array:
        """[node, merit of `chances`]: whether that merit counts what happens at the node."""
        spent = (chip != HELD) & self.thrifty
        counts: Array = spent[:, None] == np.arange(len(self.chances))
        return counts


def better(one: Array, other: Array) -> Array:
    """Where `one` is strictly better; merits are the last axis."""
    found: Array = one[..., -1] > other[..., -1]
    for merit in range(one.shape[-1] - 2, -1, -1):
        a, b = one[..., merit], other[..., merit]
        found = np.where(a == b, found, a > b)
    return found


def first_best(values: Array) -> tuple[Array, Array]:
    """The best merits along the last axis but one, and the first place that has them."""
    best, place = values[..., 0, :], np.zeros(values.shape[:-2], np.uint8)
    for option in range(1, values.shape[-2]):
        gain = better(values[..., option, :], best)
        best = np.where(gain[..., None], values[..., option, :], best)
        place[gain] = option
    return best, place


# Backward induction over a course: the one solver behind every card.
#
# Values are whole numbers over one denominator a layer, so nothing is rounded.


@dataclass(frozen=True)
class Choices:
    """Best play within one layer."""

    call: Array  # [hand, node]
    then: Array  # [position, node, call]: next node × hands + hand, or -1 - result for a stop


@dataclass(frozen=True)
class Solution:
    starts: Array  # [situation] -> the node to start from
    values: list[int]  # [situation] -> the mean payoff, out of `whole`
    whole: int
    choices: list[Choices]


def stop_merits(layer: Layer, aim: Objective, unit: int, dtype: type) -> Array:
    """[reading, node, call, merit] of stopping. Where that is not allowed, it is worst."""
    payoffs: Array = np.array([*(payoff * unit for payoff in aim.payoff.tolist()), -1], dtype)
    payoff = payoffs.take(layer.stop)[..., None]
    if aim.merits == 1:
        return payoff
    merits: Array = np.zeros((*layer.stop.shape, aim.merits), dtype)
    merits[..., aim.chances] = payoff * aim.phase(layer.chip)[:, None]
    if aim.casual:
        merits[..., :1] = payoff
    merits[layer.stop == NO_STOP] = -1
    return merits


def _best_keeps(moves: Moves, values: Array) -> Array:
    """[position, node] -> the hand to keep for a roll from that node."""
    if moves.hands == 1:
        return np.zeros((moves.positions, values.shape[1]), np.intp)
    # All merits, and last the preference, are packed into one number that orders the hands.
    hands, most = len(moves.preference), 2**62 // len(moves.preference)
    values = values[moves.preference]
    key, room = np.zeros(values.shape[:2], np.int64), 1
    for merit in np.moveaxis(values, 2, 0):
        if room * hands > most:
            key, room = ranks(key.T).T, hands
        span = int(merit.max()) - int(merit.min()) + 1 if merit.dtype == np.int64 else most + 1
        if room * span > most:
            key, room = key * hands + ranks(merit.T).T, room * hands
        else:
            key, room = key * span + (merit - merit.min()), room * span
    keys = np.zeros((moves.hands, values.shape[1]), np.int64)
    keys[moves.preference] = key * hands + np.arange(hands)[:, None]
    keeps: Array = moves.preference[moves.best(keys) % hands]
    return keeps


def after_roll(moves: Moves, layer: Layer, stop: Array, ahead: Array | None) -> tuple[Array, Array]:
    """The merits of each position, and the choice that earns them. Ties go to stopping."""
    stop, then = stop[moves.reading], -1 - layer.stop[moves.reading]
    if ahead is None:
        return stop, then
    onward = layer.onward[moves.reading]
    hand = _best_keeps(moves, ahead)[np.arange(moves.positions)[:, None, None], onward]
    hand[layer.afresh[moves.reading]] = 0
    go = ahead[hand, onward]
    goes = better(go, stop) & (onward >= 0)
    return np.where(goes[..., None], go, stop), np.where(goes, onward * moves.hands + hand, then)


def _value_after_roll(moves: Moves, layer: Layer, stop: Array, ahead: Array | None) -> Array:
    """As `after_roll` for a single merit, and quicker because it names no choice."""
    values = stop.take(moves.reading, axis=0)
    if ahead is None:
        return values
    best, onward = moves.best(ahead[..., 0]), layer.onward.take(moves.reading, axis=0)
    if best.shape[1] == 1:
        go = best[..., None]
    else:
        go = best[np.arange(moves.positions)[:, None, None], onward]
    if layer.afresh.any():
        go = np.where(layer.afresh[moves.reading], ahead[0, onward, 0], go)
    np.maximum(values[..., 0], go, out=values[..., 0], where=onward >= 0)
    return values


def before_roll(
    moves: Moves, layer: Layer, aim: Objective, values: Array, unit: int, afresh: bool = False
) -> Array:
    """[hand, node, call, merit], from the merits of the positions, where 1 is `unit`."""
    if aim.casual:
        values[..., 0] = (aim.payoff.astype(values.dtype) * unit)[layer.glance[moves.reading]]
    values = moves.expect_afresh(values) if afresh else moves.expect(values)
    if aim.hurry:
        for chance, counts in zip(aim.chances, aim.phase(layer.chip).T, strict=True):
            # No roll counts once winning is impossible.
            live = (values[..., chance] > 0) & counts[:, None]
            values[..., chance + 1] = (values[..., chance + 1] - unit * moves.outcomes) * live
    return values


def _backward(
    moves: Moves, course: DecisionGraph, aim: Objective, choose: bool
) -> Iterator[tuple[Array, int, Choices | None]]:
    """For each layer from the last: `before_roll`, what it is out of, and the choices."""
    largest = aim.whole * moves.outcomes ** len(course.layers)
    entries = moves.steps * aim.merits
    check_work(sum(course.widths) * entries, largest, max(course.widths) * entries)
    headroom = aim.whole * (len(course.layers) if aim.hurry else 1)
    ahead, unit = None, 1
    for number in reversed(range(len(course.layers))):
        layer = course.layers[number]
        progress(len(course.layers) - 1 - number, len(course.layers))
        dtype = whole_dtype(headroom * unit * moves.outcomes)
        ahead = None if ahead is None else ahead.astype(dtype, copy=False)
        stop = stop_merits(layer, aim, unit, dtype)
        if choose or aim.merits > 1:
            values, then = after_roll(moves, layer, stop, ahead)
        else:
            values = _value_after_roll(moves, layer, stop, ahead)
        merits = before_roll(moves, layer, aim, values, unit, afresh=number == 0)
        ahead, call = first_best(merits)
        unit *= moves.outcomes
        choices = Choices(call, then.astype(np.int32)) if choose else None
        yield merits, aim.whole * unit, choices


def merits_at(moves: Moves, course: DecisionGraph, aim: Objective, layer: int) -> tuple[Array, int]:
    """[hand, node, call, merit] before the roll of one layer, and what they are out of."""
    later = len(course.layers) - 1 - layer
    return next(islice(_backward(moves, course, aim, choose=False), later, None))[:2]


def induct(moves: Moves, course: DecisionGraph, aim: Objective, choose: bool) -> Solution:
    """Best play, with its choices if `choose` asks for them."""
    choices = []
    for merits, whole, chosen in _backward(moves, course, aim, choose):  # noqa: B007
        choices += [chosen] if chosen else []
    best, call = first_best(first_best(merits[0])[0].take(course.starts, axis=0))
    starts = course.starts[np.arange(len(call)), call]
    values = [sum(row[merit] for merit in aim.chances) for row in best.tolist()]
    return Solution(starts, values, whole, choices[::-1])
