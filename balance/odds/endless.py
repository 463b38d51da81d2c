"""Unlimited rolls, by policy iteration: value a way of playing, improve it, until nothing changes.

Every roll counts against the player, so no improvement ever rolls for ever.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import lcm

import numpy as np

from balance.arrays import Array
from balance.odds.aim import Aim, first_best
from balance.odds.chain import Chain, expected, too_long
from balance.odds.course import CHIP_STATES, HELD, WON, Course, Layer
from balance.odds.induction import Choices, after_roll, before_roll, stop_merits
from balance.odds.limits import check_work
from balance.odds.moves import Moves
from balance.odds.patience import progress
from balance.odds.strategy import Strategy

_MAX_ROUNDS = 200
_ROUNDS_EXPECTED = 8
_SAME = 1e-12  # floats this close, relatively, are a tie


@dataclass(frozen=True)
class Endless:
    strategy: Strategy
    chain: Chain  # over the strategy's states
    rolls: Fraction | float
    merits: Array  # [hand, node, call, merit], out of `whole`
    whole: int


def _first_choices(moves: Moves, layer: Layer) -> Choices:
    """Roll all the dice, with the call that is fewest rolls from a win; give up if none is."""
    far = len(layer.chip) + 1
    distance = np.full(far, far)  # the last entry is for "no node"
    while True:
        by_call = np.where(layer.stop == WON, 0, distance[layer.onward]).min(axis=0)
        nearer = np.minimum(by_call.min(axis=1) + 1, far)
        if np.array_equal(nearer, distance[:-1]):
            break
        distance[:-1] = nearer
    onward = layer.onward[moves.reading]
    # Positions that a roll of all the dice never gives hold locked dice, which must stay.
    free = (moves.weights > 0)[:, None, None] | layer.afresh[moves.reading]
    goes = free & (distance[onward] < far)
    then = np.where(goes, onward * moves.hands, -1 - layer.stop[moves.reading])
    return Choices(np.tile(by_call.argmin(axis=1), (moves.hands, 1)), then)


def _chain(strategy: Strategy) -> Chain:
    moves, stage = strategy.moves, strategy.stages[0]
    size, parts = len(stage.hand), []
    for states, positions, weights in moves.falls(stage.hand):
        to = stage.then[stage.row[states, None], positions]
        source, weights = states.repeat(len(weights)), np.tile(weights, len(states))
        part = Chain.of(size, source, to.ravel(), weights, moves.outcomes)
        parts.append((part.source, part.to, part.weight))
    source, to, weights = map(np.concatenate, zip(*parts, strict=True))
    order = source.argsort(kind="stable")
    return Chain(size, source[order], to[order], weights[order], moves.outcomes)


def _gains(strategy: Strategy, chain: Chain, aim: Aim) -> Array:
    """[state, merit]: what the next roll itself brings."""
    gains = np.zeros((chain.size, aim.merits), chain.weight.dtype)
    states, chip = np.arange(chain.size), strategy.stages[0].chip
    merit = np.where(chip == HELD, aim.chances[0], aim.chances[-1])
    gains[states, merit] = chain.ends(2 * CHIP_STATES)[states, WON * CHIP_STATES + chip]
    gains[states, merit + 1] = -chain.whole
    return gains


def _tied(values: Array) -> Array:
    """Makes floats that differ only by rounding equal."""
    distinct, which = np.unique(values, return_inverse=True)
    apart = np.diff(distinct, prepend=-np.inf) > _SAME * np.abs(distinct)
    tied: Array = distinct[apart][apart.cumsum() - 1][which].reshape(values.shape)
    return tied


def solve_endless(moves: Moves, course: Course, aim: Aim) -> Endless:
    layer = course.layers[0]
    entries = course.nodes * moves.steps * aim.merits
    check_work(_ROUNDS_EXPECTED * entries, 2**64 * moves.outcomes)
    choices, exact = _first_choices(moves, layer), True
    for done in range(_MAX_ROUNDS):
        progress(done, max(done + 1, _ROUNDS_EXPECTED))
        strategy = Strategy.of(moves, course, course.starts[0], [choices])
        chain = _chain(strategy)
        worth = expected(chain, _gains(strategy, chain, aim), exact)
        exact, unit = worth.dtype == object, 1
        if exact:
            unit = lcm(*(value.denominator for value in worth.flat))
            check_work(entries, unit, entries)
            worth = np.frompyfunc(lambda v, by: v.numerator * (by // v.denominator), 2, 1)(
                worth, np.array(unit, object)
            )
        stop = stop_merits(layer, aim, unit, object if exact else float)
        then = strategy.stages[0].then.T.reshape(choices.then.shape)
        values = np.where(then[..., None] >= 0, worth[np.maximum(then, 0)], stop[moves.reading])
        merits = before_roll(moves, layer, aim, values, unit)
        if not exact:
            merits = _tied(merits / moves.outcomes)
        whole = unit * moves.outcomes if exact else 1
        ahead, call = first_best(merits)
        stop = stop_merits(layer, aim, whole, object if exact else float)
        improved = Choices(call, after_roll(moves, layer, stop, ahead)[1])
        if np.array_equal(call, choices.call) and np.array_equal(improved.then, choices.then):
            best, start = first_best(ahead[0][course.starts])
            rolls = -best[0, aim.chances[0] + 1]
            strategy = Strategy(moves, strategy.stages, strategy.starts[start], course.results)
            rolls = Fraction(rolls, whole) if exact else abs(float(rolls))
            return Endless(strategy, chain, rolls, merits, whole)
        choices = improved
    raise too_long()
