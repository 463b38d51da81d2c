"""Backward induction over a decision graph: the one solver behind every card.

A state is a position (the dice as they lie) at a node, and an action is to stop, or to keep a
hand and call. Values are whole numbers over one denominator a layer, so nothing is rounded.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Literal, TypeAlias

import numpy as np

from balance.arrays import WIDE, Array, ranks, repeated_rows, whole_dtype
from balance.errors import BalanceError
from balance.odds.attempt.play import HELD
from balance.odds.attempt.referee import BUST
from balance.odds.graph import NO_STOP, WON, DecisionGraph, Layer
from balance.odds.limits import check_work, progress
from balance.odds.listing import NEVER
from balance.odds.moves import Moves
from balance.odds.ruled_moves import RuledMoves
from balance.text.language import say

Play: TypeAlias = Literal["best", "casual"]


def check_play(play: str) -> None:
    """Refuses a way of playing that does not exist."""
    if play not in ("best", "casual"):
        raise BalanceError(say('"{play}" is not a way of playing; use best or casual', play=play))


@dataclass(frozen=True)
class Objective:
    """A lexicographic objective. Its criteria, in order: for a casual player the next roll alone;
    the payoff; with `fewest_rolls`, minus the mean rolls; and with `saves_chip` the last two
    again, for what a spent chip brings."""

    payoff: Array  # of each result, as a whole number out of `denominator`
    denominator: int = 1
    fewest_rolls: bool = False
    saves_chip: bool = False  # plays as if there were no extra roll
    play: Play = "best"
    opponent_calls: bool = False

    @property
    def casual(self) -> bool:
        """Whether the player looks only one roll ahead."""
        return self.play == "casual"

    @cached_property
    def chances(self) -> list[int]:
        """The criteria that hold the payoff."""
        return [
            self.casual + phase * (1 + self.fewest_rolls) for phase in range(1 + self.saves_chip)
        ]

    @property
    def criteria(self) -> int:
        """How many criteria it has."""
        return self.chances[-1] + 1 + self.fewest_rolls

    def phase(self, chip: Array) -> Array:
        """[node, criterion of `chances`]: whether it counts what happens at the node."""
        spent = (chip != HELD) & self.saves_chip
        counts: Array = spent[:, None] == np.arange(len(self.chances))
        return counts


def better(one: Array, other: Array) -> Array:
    """Where `one` is strictly better; criteria are the last axis."""
    found: Array = one[..., -1] > other[..., -1]
    for criterion in range(one.shape[-1] - 2, -1, -1):
        a, b = one[..., criterion], other[..., criterion]
        found = np.where(a == b, found, a > b)
    return found


def first_best(values: Array) -> tuple[Array, Array]:
    """The best values along the last axis but one, and the first place that has them."""
    best, place = values[..., 0, :], np.zeros(values.shape[:-2], np.uint8)
    for option in range(1, values.shape[-2]):
        gain = better(values[..., option, :], best)
        best = np.where(gain[..., None], values[..., option, :], best)
        place[gain] = option
    return best, place


def called(values: Array, objective: Objective) -> tuple[Array, Array]:
    """The best values and calls, as `first_best` gives them, for whoever makes the calls."""
    if not objective.opponent_calls:
        return first_best(values)
    place = first_best(-values[..., objective.chances])[1]
    return np.take_along_axis(values, place[..., None, None], axis=-2)[..., 0, :], place


@dataclass(frozen=True)
class Choices:
    """Best play within one layer."""

    call: Array  # [hand, node]
    then: Array  # [position, node, call]: next node × hands + hand, or -1 - result for a stop


@dataclass(frozen=True)
class Solution:
    """What backward induction finds."""

    starts: Array  # [situation] -> the node to start from
    values: list[int]  # [situation] -> the mean payoff, out of `denominator`
    denominator: int
    choices: list[Choices]
    rolls: int  # with `fewest_rolls`, their mean in the first situation, out of `denominator`


def stop_values(layer: Layer, objective: Objective, unit: int, dtype: type) -> Array:
    """[class, node, call, criterion] of stopping. Where that is not allowed, it is worst."""
    payoffs: Array = np.array([*(payoff * unit for payoff in objective.payoff.tolist()), -1], dtype)
    payoff = payoffs.take(layer.stop)[..., None]
    if objective.criteria == 1:
        return payoff
    q_values: Array = np.zeros((*layer.stop.shape, objective.criteria), dtype)
    q_values[..., objective.chances] = payoff * objective.phase(layer.chip)[:, None]
    if objective.casual:
        q_values[..., :1] = payoff
    q_values[layer.stop == NO_STOP] = -1
    return q_values


def _in_order(values: Array) -> Array:
    """Small numbers that order the hands as [hand, node, criterion] does, if they are cheap."""
    if values.dtype != object or values[0].size < WIDE:
        return values
    rows = values.reshape(len(values), -1)
    first, which = repeated_rows(rows)
    order: Array = ranks(rows[first].T).T[which].reshape(values.shape)
    return order


def _best_keeps(moves: Moves, values: Array) -> Array:
    """[position, node] -> the hand to keep for a roll from that node."""
    if moves.hands == 1:
        return np.zeros((moves.positions, values.shape[1]), np.intp)
    # All criteria, and last the preference, are packed into one number that orders the hands.
    hands, most = len(moves.preference), 2**62 // len(moves.preference)
    values = _in_order(values)[moves.preference]
    key, room = np.zeros(values.shape[:2], np.int64), 1
    for criterion in np.moveaxis(values, 2, 0):
        if room * hands > most:
            key, room = ranks(key.T).T, hands
        span = (
            int(criterion.max()) - int(criterion.min()) + 1
            if criterion.dtype == np.int64
            else most + 1
        )
        if room * span > most:
            key, room = key * hands + ranks(criterion.T).T, room * hands
        else:
            key, room = key * span + (criterion - criterion.min()), room * span
    keys = np.zeros((moves.hands, values.shape[1]), np.int64)
    keys[moves.preference] = key * hands + np.arange(hands)[:, None]
    keeps: Array = moves.preference[moves.best(keys) % hands]
    return keeps


def after_roll(moves: Moves, layer: Layer, stop: Array, ahead: Array | None) -> tuple[Array, Array]:
    """The values of each position, and the choice that earns them. Ties go to stopping."""
    stop, then = stop[moves.throw_class], -1 - layer.stop[moves.throw_class]
    if ahead is None:
        return stop, then
    onward = layer.onward[moves.throw_class]
    hand = _best_keeps(moves, ahead)[np.arange(moves.positions)[:, None, None], onward]
    hand[layer.afresh[moves.throw_class]] = 0
    go = ahead[hand, onward]
    goes = better(go, stop) & (onward >= 0)
    return np.where(goes[..., None], go, stop), np.where(goes, onward * moves.hands + hand, then)


def _order(values: Array) -> Array:
    """[hand, node]: how many different values at the node are worse."""
    order = ranks(values[..., 0].T)
    for criterion in range(1, values.shape[-1]):
        order = ranks(order * len(values) + ranks(values[..., criterion].T))
    return order.T


def after_ruled_roll(
    moves: RuledMoves,
    layer: Layer,
    objective: Objective,
    unit: int,
    dtype: type,
    ahead: Array | None,
) -> tuple[Array, Array]:
    """As `after_roll`, under rules or lines, where a move may leave no die to roll."""

    def worth(results: Array) -> Array:
        return stop_values(replace(layer, stop=results), objective, unit, dtype)

    position, actions = np.arange(moves.positions)[:, None, None], layer.actions[moves.throw_class]
    wins = (moves.wins[position, actions] > 0) & (actions != BUST)
    results = np.where(wins, WON, layer.stop[moves.throw_class])
    stop = worth(results)
    if ahead is None:
        return stop, -1 - results
    order = _order(ahead)
    keeper_ranks = moves.hands - _order(ahead[..., objective.chances]) if moves.opponent else order
    hands, places, backs = moves.choose(order, keeper_ranks, greedy=objective.casual)
    onward = np.where(wins, -1, layer.onward[moves.throw_class])
    hand, place = hands[position, actions, onward], places[position, actions, onward]
    go, forced = ahead[hand, onward], (onward < 0) | (hand < 0)

    last = np.where(onward < 0, results, layer.last[moves.throw_class])
    end, ending = stop if np.array_equal(last, results) else worth(last), -1 - last
    if (layer.back >= 0).any():
        node = layer.back[moves.throw_class]
        kept = backs[position, node]
        again = ahead[kept, node]
        bought = (node >= 0) & (kept >= 0) & better(again, end)
        ending = np.where(bought, node * moves.hands + kept, ending)
        end = np.where(bought[..., None], again, end)
    ends, end_place = forced.copy(), moves.ends[position, actions]
    at = ~forced & (end_place != NEVER)
    ends[at] = np.where(
        end_place[at] < place[at], ~better(go[at], end[at]), better(end[at], go[at])
    )
    values = np.where(ends[..., None], end, go)
    then = np.where(ends, ending, onward * moves.hands + hand)
    goes = forced | better(values, stop)
    return np.where(goes[..., None], values, stop), np.where(goes, then, -1 - results)


def value_after_roll(moves: Moves, layer: Layer, stop: Array, ahead: Array | None) -> Array:
    """As `after_roll` for a single criterion, and quicker because it names no choice."""
    values = stop.take(moves.throw_class, axis=0)
    if ahead is None:
        return values
    if ahead.dtype == object and ahead.shape[1] >= WIDE:
        best = ahead[_best_keeps(moves, ahead), np.arange(ahead.shape[1]), 0]
    else:
        best = moves.best(ahead[..., 0])
    onward = layer.onward.take(moves.throw_class, axis=0)
    if best.shape[1] == 1:
        go = best[..., None]
    else:
        go = best[np.arange(moves.positions)[:, None, None], onward]
    if np.count_nonzero(layer.afresh):
        go = np.where(layer.afresh[moves.throw_class], ahead[0, onward, 0], go)
    np.maximum(values[..., 0], go, out=values[..., 0], where=onward >= 0)
    return values


def before_roll(
    moves: Moves, layer: Layer, objective: Objective, values: Array, unit: int, afresh: bool = False
) -> Array:
    """The expected values of rolling, [hand, node, call, criterion].

    `values` are those of the positions, where 1 is `unit`. With `afresh`, no dice are held.
    """
    if objective.casual and isinstance(moves, RuledMoves) and moves.lines:
        actions = layer.actions[moves.throw_class]
        lines = moves.most_lines[np.arange(moves.positions)[:, None, None], actions] * (
            actions != BUST
        )
        values[..., 0] = lines.astype(values.dtype) * unit
    elif objective.casual:
        values[..., 0] = (objective.payoff.astype(values.dtype) * unit)[
            layer.next_roll_only[moves.throw_class]
        ]
    values = moves.expect_afresh(values) if afresh else moves.expect(values)
    if not objective.fewest_rolls:
        return values
    which: Array | slice = slice(None)
    if values.dtype == object and values[0].size >= WIDE:
        first, which = repeated_rows(values)
        values = values[first]
    for chance, counts in zip(objective.chances, objective.phase(layer.chip).T, strict=True):
        # No roll counts once winning is impossible.
        live = (values[..., chance] > 0) & counts[:, None]
        values[..., chance + 1] = (values[..., chance + 1] - unit * moves.outcomes) * live
    return values[which]


def _backward(
    moves: Moves, graph: DecisionGraph, objective: Objective, choose: bool
) -> Iterator[tuple[Array, int, Choices | None]]:
    """For each layer from the last: `before_roll`, what it is out of, and the choices."""
    largest = objective.denominator * moves.outcomes ** len(graph.layers)
    entries = moves.steps * objective.criteria
    check_work(sum(graph.widths) * entries, largest, max(graph.widths) * entries)
    headroom = objective.denominator * (len(graph.layers) if objective.fewest_rolls else 1)
    headroom *= max(1, moves.lines) if isinstance(moves, RuledMoves) else 1
    ahead, unit = None, 1
    for number in reversed(range(len(graph.layers))):
        layer = graph.layers[number]
        progress(len(graph.layers) - 1 - number, len(graph.layers))
        dtype = whole_dtype(headroom * unit * moves.outcomes)
        ahead = None if ahead is None else ahead.astype(dtype, copy=False)
        if isinstance(moves, RuledMoves):
            values, then = after_ruled_roll(moves, layer, objective, unit, dtype, ahead)
        elif choose or objective.criteria > 1:
            stop = stop_values(layer, objective, unit, dtype)
            values, then = after_roll(moves, layer, stop, ahead)
        else:
            stop = stop_values(layer, objective, unit, dtype)
            values = value_after_roll(moves, layer, stop, ahead)
        q_values = before_roll(moves, layer, objective, values, unit, afresh=number == 0)
        ahead, call = called(q_values, objective)
        unit *= moves.outcomes
        choices = Choices(call, then.astype(np.int32)) if choose else None
        yield q_values, objective.denominator * unit, choices


def q_values_at(
    moves: Moves, graph: DecisionGraph, objective: Objective, layer: int
) -> tuple[Array, int]:
    """[hand, node, call, criterion] before the roll of one layer, and what they are out of."""
    later = len(graph.layers) - 1 - layer
    return next(islice(_backward(moves, graph, objective, choose=False), later, None))[:2]


def induct(moves: Moves, graph: DecisionGraph, objective: Objective, choose: bool) -> Solution:
    """Finds best play from the last roll back, with its choices if `choose` asks for them."""
    choices = []
    for q_values, denominator, chosen in _backward(moves, graph, objective, choose):  # noqa: B007
        choices += [chosen] if chosen else []
    best, call = called(called(q_values[0], objective)[0].take(graph.starts, axis=0), objective)
    starts = graph.starts[np.arange(len(call)), call]
    values = [sum(row[criterion] for criterion in objective.chances) for row in best.tolist()]
    rolls = -int(best[0, objective.chances[0] + 1]) if objective.fewest_rolls else 0
    return Solution(starts, values, denominator, choices[::-1], rolls * objective.denominator)
