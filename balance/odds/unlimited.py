"""Unlimited rolls, by policy iteration: evaluate a policy as a Markov chain, improve it, repeat.

Every roll counts against the player, so no improvement ever rolls for ever. Only a casual player
who plays for lines might, and is made to give up.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import gcd, lcm
from typing import Any, TypeAlias

import numpy as np

from balance.arrays import Array, distinct_rows, whole_dtype
from balance.errors import TooBigError
from balance.odds.attempt.play import HELD
from balance.odds.graph import CHIP_STATES, LOST, WON, DecisionGraph, Layer
from balance.odds.induction import (
    Choices,
    Objective,
    after_roll,
    after_ruled_roll,
    before_roll,
    first_best,
    stop_values,
)
from balance.odds.limits import check_work, progress
from balance.odds.moves import Moves
from balance.odds.ruled_moves import RuledMoves
from balance.odds.strategy import Strategy, ending
from balance.text.language import say

Rows: TypeAlias = list[dict[int, Fraction]]  # for each state, the chance of each next state

MAX_EXACT_STATES = 3000
_MAX_EXACT_WORK = 400_000  # operations on fractions, weighted by their length
_SMALL_LOOP = 300  # states that can all lead to each other
_MAX_FLOAT_ROLLS = 1e6  # in a longer attempt, rounding errors could add up past 1e-9


@dataclass(frozen=True)
class Chain:
    """A Markov chain, with each move once, in order of `source`. A negative `to` is an ending."""

    size: int
    source: Array
    to: Array
    weight: Array  # out of `denominator`
    denominator: int

    @staticmethod
    def of(size: int, source: Array, to: Array, weight: Array, denominator: int) -> "Chain":
        """The chain of some moves in any order, some of them listed several times."""
        first, which = distinct_rows(np.stack([to, source]).T)
        summed = np.zeros(len(first), whole_dtype(denominator))
        np.add.at(summed, which, weight.astype(summed.dtype, copy=False))
        return Chain(size, source[first], to[first], summed, denominator)

    @staticmethod
    def from_rows(rows: Rows) -> "Chain":
        """The chain with these chances of each next state."""
        denominator = lcm(*{p.denominator for row in rows for p in row.values()})
        moves = [
            (at, to, int(p * denominator)) for at, row in enumerate(rows) for to, p in row.items()
        ]
        source, to, weight = np.array(moves, object).T
        return Chain.of(len(rows), source.astype(int), to.astype(int), weight, denominator)

    @cached_property
    def starts(self) -> Array:
        """Where each state's moves start, and where the last one's end."""
        return np.searchsorted(self.source, np.arange(self.size + 1))

    @cached_property
    def rows(self) -> Rows:
        """For each state, the chance of each next state."""
        to, chances = (
            self.to.tolist(),
            [Fraction(w, self.denominator) for w in self.weight.tolist()],
        )
        return [dict(zip(to[a:b], chances[a:b], strict=True)) for a, b in pairwise(self.starts)]

    def moves_of(self, states: Array) -> tuple[Array, Array]:
        """All moves of these states, each after the place of its state in `states`."""
        counts = np.diff(self.starts)[states]
        place = np.arange(len(states)).repeat(counts)
        return place, np.arange(len(place)) + (self.starts[states + 1] - counts.cumsum())[place]

    def ends(self, count: int) -> Array:
        """[state, ending]: the weight of going straight to -1, -2 and so on."""
        ends, at = np.zeros((self.size, count), self.weight.dtype), self.to < 0
        ends[self.source[at], ~self.to[at]] = self.weight[at]
        return ends

    def as_floats(self, weights: Array) -> Array:
        """Weights out of `denominator`, as chances."""
        floats: Array = (weights / self.denominator).astype(float)
        return floats


def _fewest_rolls(chain: Chain) -> Array:
    """[state]: the fewest moves to an ending, or 0 if none can be reached."""
    fewest, to = np.zeros(chain.size + 1, np.intp), np.maximum(chain.to, -1)
    fewest[-1] = rolls = 1  # the last entry is for the endings
    while len(nearest := chain.source[(fewest[to] == rolls) & (fewest[chain.source] == 0)]):
        fewest[nearest] = rolls = rolls + 1
    return np.maximum(fewest[:-1] - 1, 0)


def lump(chain: Chain, labels: Iterable[Hashable]) -> tuple[Chain, Array, Array]:
    """Merges states that act alike, such as three 2s kept and three 5s kept.

    Gives the smaller chain, one old state for each new one, and the new state of each old one.
    """
    names: dict[Hashable, int] = {}
    # Each round looks one roll further, so a long chain would need a round for every roll.
    known = zip(labels, _fewest_rolls(chain).tolist(), strict=True)
    block = np.array([names.setdefault(label, len(names)) for label in known])
    count = 0
    while count < len(names):
        count, names = len(names), {}
        to = np.where(chain.to < 0, chain.to, block[np.maximum(chain.to, 0)])
        merged = Chain.of(chain.size, chain.source, to, chain.weight, chain.denominator)
        pairs = np.column_stack([merged.to, merged.weight])
        rows = (pairs[a:b] for a, b in pairwise(merged.starts.tolist()))
        keys = (tuple(row.flat) if row.dtype == object else row.tobytes() for row in rows)
        olds = zip(block.tolist(), keys, strict=True)
        block = np.array([names.setdefault(key, len(names)) for key in olds])
    one_of = np.unique(block, return_index=True)[1]
    source, moves = merged.moves_of(one_of)
    return (
        Chain(count, source, merged.to[moves], merged.weight[moves], chain.denominator),
        one_of,
        block,
    )


def expected(chain: Chain, gains: Array, exact: bool = True) -> Array:
    """[state, n]: the mean sum of `gains` until the end: fractions if possible, or floats.

    `gains` are out of the chain's `denominator`.
    """
    if exact and chain.size <= MAX_EXACT_STATES:
        smaller, one_of, block = lump(chain, map(tuple, gains.tolist()))
        within_reach = _least_work(smaller) <= _MAX_EXACT_WORK
        if within_reach and (solved := _eliminate(smaller, gains[one_of])) is not None:
            return solved[block]
    return _in_floats(chain, chain.as_floats(gains))


def _least_work(chain: Chain) -> int:
    """What `_eliminate` would take if all fractions were short, found without any."""
    links, inner = np.zeros((chain.size, chain.size), bool), chain.to >= 0
    links[chain.source[inner], chain.to[inner]] = True
    work = 0
    for state in reversed(range(chain.size)):
        sources, row = np.flatnonzero(links[:state, state]), links[state, :state]
        links[sources, :state] |= row
        work += len(sources) * (int(np.count_nonzero(row)) + 2)
        if work > _MAX_EXACT_WORK:
            break
    return work


class _Equation:
    """`denominator` × a state's value = its `gains` + the weighted values of other states."""

    def __init__(self, weights: dict[int, int], gains: list[int], denominator: int) -> None:
        self.weights, self.gains, self.denominator = weights, gains, denominator

    def substitute(self, weight: int, other: "_Equation") -> None:
        common = gcd(weight, other.denominator)
        own, share = other.denominator // common, weight // common
        weights = {to: w * own for to, w in self.weights.items()} if own > 1 else self.weights
        for to, w in other.weights.items():
            weights[to] = weights.get(to, 0) + share * w
        gains = [a * own + b * share for a, b in zip(self.gains, other.gains, strict=True)]
        common = gcd(self.denominator * own, *gains, *weights.values())
        self.weights = {to: w // common for to, w in weights.items()} if common > 1 else weights
        self.gains, self.denominator = (
            [gain // common for gain in gains],
            self.denominator * own // common,
        )


def _eliminate(chain: Chain, gains: Array) -> Array | None:
    """Takes the states out one by one, the last first, which keeps most chains sparse."""
    rows = [_Equation({}, own, chain.denominator) for own in gains.tolist()]
    sources: list[set[int]] = [set() for _ in rows]
    moves = zip(chain.source.tolist(), chain.to.tolist(), chain.weight.tolist(), strict=True)
    for state, to, weight in moves:
        if to >= 0:
            rows[state].weights[to] = weight
            sources[to].add(state)
    work = 0
    for state, row in reversed(list(enumerate(rows))):
        progress(len(rows) - 1 - state, len(rows))
        row.denominator -= row.weights.pop(state, 0)
        earlier = [source for source in sources[state] if source < state]
        for other in (rows[source] for source in earlier):
            weight = other.weights.pop(state)
            length = (other.denominator // gcd(weight, other.denominator)).bit_length()
            work += (len(row.weights) + 2) * (1 + length // 500)
            other.substitute(weight, row)
        for to in row.weights:
            sources[to].update(earlier)
        if work > _MAX_EXACT_WORK:
            return None
    # The values that are still needed share one denominator, which grows as more are found.
    values, units, unit = np.zeros(gains.shape, object), np.ones((len(rows), 1), object), 1
    needed_until = np.array([max(own, default=0) for own in sources])
    for state, row in enumerate(rows):
        summed = np.array(row.gains, object) * unit
        summed += np.array(list(row.weights.values()), object) @ values[list(row.weights)]
        common = gcd(row.denominator, *summed)
        if row.denominator > common:
            needed = np.flatnonzero(needed_until[:state] > state)
            values[needed] *= row.denominator // common
            units[needed] = unit = unit * (row.denominator // common)
        values[state], units[state] = summed // common, unit
    return np.asarray(np.frompyfunc(Fraction, 2, 1)(values, units))


def transitions(chain: Chain) -> Any:
    """The chances between states as a sparse matrix of floats."""
    from scipy.sparse import csr_array

    inner = chain.to >= 0
    places = chain.source[inner], chain.to[inner]
    return csr_array((chain.as_floats(chain.weight[inner]), places), shape=(chain.size,) * 2)


def _in_floats(chain: Chain, gains: Array) -> Array:
    from scipy.sparse import eye_array
    from scipy.sparse.csgraph import connected_components
    from scipy.sparse.linalg import splu

    moves = transitions(chain)
    _, loop = connected_components(moves, connection="strong")
    # Loops are numbered from the last to be reached. Small ones are best solved in that order.
    small = np.bincount(loop).max() <= _SMALL_LOOP
    order = np.argsort(loop, kind="stable") if small else np.arange(chain.size)
    system = (eye_array(chain.size) - moves[order][:, order]).tocsc()
    try:
        solver = splu(system, "NATURAL", diag_pivot_thresh=0) if small else splu(system)
        rolls = solver.solve(np.ones(chain.size))
    except RuntimeError:  # singular, as far as floats can tell
        raise too_long() from None
    if not np.all((rolls > 0) & (rolls < _MAX_FLOAT_ROLLS)):
        raise too_long()
    solved: Array = solver.solve(gains[order])[np.argsort(order)]
    return solved


def too_long() -> TooBigError:
    """The refusal of an attempt that lasts too long for the odds to be trusted."""
    return TooBigError(
        say("an attempt can last too long to work out; set rolls to a limit"), "rolls"
    )


_MAX_ROUNDS = 200
_ROUNDS_EXPECTED = 8
_SAME = 1e-12  # floats this close, relatively, are a tie


@dataclass(frozen=True)
class InfiniteHorizon:
    """Best play with unlimited rolls, with its Markov chain and mean number of rolls."""

    strategy: Strategy
    chain: Chain  # over the strategy's states
    rolls: Fraction | float
    q_values: Array  # [hand, node, call, criterion], out of `denominator`
    denominator: int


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
    onward = layer.onward[moves.throw_class]
    # Positions that a roll of all the dice never gives hold locked dice, which must stay.
    free = (moves.weights > 0)[:, None, None] | layer.afresh[moves.throw_class]
    goes = free & (distance[onward] < far)
    then = np.where(goes, onward * moves.hands, -1 - layer.stop[moves.throw_class])
    return Choices(np.tile(by_call.argmin(axis=1), (moves.hands, 1)), then)


def _first_ruled_choices(moves: RuledMoves, layer: Layer) -> Choices:
    """Each state takes a move that brings a win nearer; it gives up if none does."""
    objective = Objective(np.array([0, 1]))
    ahead = np.zeros((moves.hands, len(layer.chip), 1))
    call = np.zeros(ahead.shape[:2], np.uint8)
    values, then = after_ruled_roll(moves, layer, objective, 1, float, ahead)
    while True:
        best, place = first_best(moves.expect(values) / moves.outcomes)
        new = (best[..., 0] > 0) & (ahead[..., 0] == 0)
        if not new.any():
            return Choices(call, then)
        # The floor keeps a long way to a win from rounding to none.
        ahead[new], call[new] = np.maximum(best[new], 1e-100), place[new]
        hopeless = values[..., 0] == 0
        values, found = after_ruled_roll(moves, layer, objective, 1, float, ahead)
        then = np.where(hopeless, found, then)


def _chain(strategy: Strategy) -> Chain:
    moves, stage = strategy.moves, strategy.stages[0]
    size, parts = len(stage.hand), []
    for states, positions, weights in moves.transitions(stage.hand):
        to = stage.then[stage.row[states, None], positions]
        source, weights = states.repeat(len(weights)), np.tile(weights, len(states))
        part = Chain.of(size, source, to.ravel(), weights, moves.outcomes)
        parts.append((part.source, part.to, part.weight))
    source, to, weights = map(np.concatenate, zip(*parts, strict=True))
    order = source.argsort(kind="stable")
    return Chain(size, source[order], to[order], weights[order], moves.outcomes)


def _giving_up(strategy: Strategy, layer: Layer) -> Strategy:
    """The attempt is lost as soon as this way of playing can no longer win it."""
    chain, stage = _chain(strategy), strategy.stages[0]
    hopeful = np.zeros(chain.size, bool)
    leads = (chain.to < 0) & (~chain.to // CHIP_STATES == WON)
    while not hopeful[chain.source[leads]].all():
        hopeful[chain.source[leads]] = True
        leads = (chain.to >= 0) & hopeful[np.maximum(chain.to, 0)]
    chip = layer.chip.repeat(layer.stop.shape[2])[:, None]
    hopeless = (stage.then >= 0) & ~hopeful[np.maximum(stage.then, 0)]
    then = np.where(hopeless, ~ending(np.array(LOST), chip), stage.then).astype(np.int32)
    return replace(strategy, stages=(replace(stage, then=then),))


def _gains(strategy: Strategy, chain: Chain, objective: Objective) -> Array:
    """[state, criterion]: what the next roll itself brings."""
    gains = np.zeros((chain.size, objective.criteria), chain.weight.dtype)
    states, chip = np.arange(chain.size), strategy.stages[0].chip
    criterion = np.where(chip == HELD, objective.chances[0], objective.chances[-1])
    gains[states, criterion] = chain.ends(2 * CHIP_STATES)[states, WON * CHIP_STATES + chip]
    gains[states, criterion + 1] = -chain.denominator
    return gains


def tied(values: Array, same: float = _SAME) -> Array:
    """Makes floats that differ only by rounding equal."""
    distinct, which = np.unique(values, return_inverse=True)
    apart = np.diff(distinct, prepend=-np.inf) > same * np.abs(distinct)
    equal: Array = distinct[apart][apart.cumsum() - 1][which].reshape(values.shape)
    return equal


def solve_infinite_horizon(
    moves: Moves, graph: DecisionGraph, objective: Objective
) -> InfiniteHorizon:
    """Improves a first policy until no choice changes."""
    layer = graph.layers[0]
    entries = graph.nodes * moves.steps * objective.criteria
    check_work(_ROUNDS_EXPECTED * entries, 2**64 * moves.outcomes)
    if isinstance(moves, RuledMoves):
        choices, exact = _first_ruled_choices(moves, layer), True
    else:
        choices, exact = _first_choices(moves, layer), True
    for done in range(_MAX_ROUNDS):
        progress(done, max(done + 1, _ROUNDS_EXPECTED))
        strategy = Strategy.of(moves, graph, graph.starts[0], [choices])
        if objective.casual and isinstance(moves, RuledMoves) and moves.lines:
            strategy = _giving_up(strategy, layer)
        chain = _chain(strategy)
        worth = expected(chain, _gains(strategy, chain, objective), exact)
        exact, unit = worth.dtype == object, 1
        if exact:
            unit = lcm(*(value.denominator for value in worth.flat))
            check_work(entries, unit, entries)
            worth = np.frompyfunc(lambda v, by: v.numerator * (by // v.denominator), 2, 1)(
                worth, np.array(unit, object)
            )
        dtype = object if exact else float
        if layer.ruled:  # whether a throw fills the last line depends on more than its class
            stop = stop_values(
                replace(layer, stop=~np.minimum(choices.then, -1)), objective, unit, dtype
            )
        else:
            stop = stop_values(layer, objective, unit, dtype)[moves.throw_class]
        then = strategy.stages[0].then.T.reshape(choices.then.shape)
        values = np.where(then[..., None] >= 0, worth[np.maximum(then, 0)], stop)
        q_values = before_roll(moves, layer, objective, values, unit)
        if not exact:
            q_values = tied(q_values / moves.outcomes)
        denominator = unit * moves.outcomes if exact else 1
        ahead, call = first_best(q_values)
        if isinstance(moves, RuledMoves):
            _, then = after_ruled_roll(moves, layer, objective, denominator, dtype, ahead)
        else:
            stop = stop_values(layer, objective, denominator, dtype)
            _, then = after_roll(moves, layer, stop, ahead)
        improved = Choices(call, then)
        if np.array_equal(call, choices.call) and np.array_equal(improved.then, choices.then):
            best, start = first_best(ahead[0][graph.starts])
            rolls = -best[0, objective.chances[0] + 1]
            strategy = Strategy(moves, strategy.stages, strategy.starts[start], graph.results)
            rolls = Fraction(rolls, denominator) if exact else abs(float(rolls))
            return InfiniteHorizon(strategy, chain, rolls, q_values, denominator)
        choices = improved
    raise too_long()
