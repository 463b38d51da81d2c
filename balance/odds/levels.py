"""The best way to push your luck, for every amount in the bank. See `running_total.py`.

A *level* is one amount in the bank, and a *state* is a hand at a node. The bank never falls, so
each level depends only on itself and those above. There are infinitely many, but none is cut off:

1. Every way of playing is shown to end with chance 1. There are finitely many states, so the
   number of rolls has a geometric tail, and the Bellman equation has just one solution that grows
   no faster than the bank.
2. A way of playing that ignores the bank is worth `mean + slope × bank`. Policy iteration finds
   the one that is best for a very large bank: the greatest slope, and then the usual aims.
3. Against those worths, each move's loss is linear in the bank too. So if no other move is
   preferred at some level, the *top*, none is at any higher one. The worths then solve the
   Bellman equation from the top upwards, and are the true ones. In Pig this proves that
   stopping is best from a total of 20 on.
4. The levels below are solved one by one, downwards.

In fractions, this is a proof. A card too big for them is solved in floats, where only rounding
is left: worths that agree to 13 digits count as a tie, and a card is refused if its worths times
its mean rolls pass 1e6, which keeps the rounding that adds up over an attempt near 1e-10.
"""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import Self

import numpy as np

from balance.arrays import Array, distinct_rows, ranks
from balance.errors import TaskError, TooBigError
from balance.odds.graph import LOST, NO_STOP, Layer, side_by_side
from balance.odds.induction import (
    Objective,
    after_roll,
    after_ruled_roll,
    stop_values,
)
from balance.odds.limits import check_levels, progress
from balance.odds.match import Player
from balance.odds.ruled_moves import RuledMoves
from balance.odds.running_total import RunningTotal
from balance.odds.unlimited import Chain, expected, tied, too_long
from balance.text.language import say

# The figures of a worth. Higher is better, so the rolls are negative.
SLOPE, MEAN, CHANCE, ROLLS = range(4)

_A_LEVEL = 20_000  # entries; a smaller level takes about as long
_MAX_EXACT_WORK = 150_000
_MAX_ROUNDS = 200
_MAX_SUMMED = 1e6
_SAME = 1e-13


class Game:
    """A score card's graph, with what each move banks and each result pays.

    Rolling on leads to a *column*: a node, and the steps banked on the way. The first columns are
    the nodes with nothing banked. A choice is coded as in `Choices.then`, with columns for nodes.

    Many small levels are slow, so `block` of them can be made one, with a copy of the nodes each.
    """

    def __init__(self, player: Player, block: int = 1) -> None:
        self.moves, graph, self.block = player.moves, player.graph, block
        layer, self.starts, self.hands = graph.layers[0], graph.starts[0], player.moves.hands
        width, self.calls = layer.stop.shape[1:]
        self.nodes, self.states = block * width, block * width * self.hands
        assert graph.memories is not None
        score, slope, gain = RunningTotal(player.machine).tables(graph.memories)
        unit = int(np.gcd.reduce(gain, axis=None))
        self.gain = gain // max(unit, 1)  # [class, node, call]
        within = np.arange(block).repeat(width)[:, None]
        score, slope, gain = (np.tile(t, (block, 1)) for t in (score, slope * unit, self.gain))
        score, (gain, onto) = score + slope * within, np.divmod(within + gain, block)
        layer = side_by_side([layer.shifted(copy * width) for copy in range(block)])
        pays = np.column_stack([(slope * block).ravel(), score.ravel()])
        first, result = distinct_rows(pays)
        self.results = np.zeros((1 + len(first), 4), np.int64)  # their worth with an empty bank
        self.results[1:, :CHANCE], self.results[1:, CHANCE] = pays[first], 1
        result = 1 + result.reshape(score.shape)

        goes = layer.onward >= 0
        onward = np.where(goes, onto * width + layer.onward % width, -1)
        leads, column = np.unique(
            np.append(np.arange(self.nodes), (gain * self.nodes + onward)[goes]),
            return_inverse=True,
        )
        self.banks, self.node = np.divmod(leads, self.nodes)  # of each column
        onward[goes] = column[self.nodes :]
        self.layer = replace(
            layer,
            stop=np.where(layer.stop > LOST, result, layer.stop),
            next_roll_only=result * (layer.next_roll_only > LOST),
            onward=onward,
        )
        self._list_outcomes()
        self.live = ~self._may_go_on_for_ever()  # [hand, node]; play reaches no other state

    def _list_outcomes(self) -> None:
        """Each hand's outcomes, in order of the hand: the hand, the position and the weight."""
        batches, listed = [], self.hands * len(self.node)
        for hands, positions, weights in self.moves.transitions(np.arange(self.hands)):
            listed += positions.size * self.nodes * self.calls
            self.size = listed * self.results.shape[1]
            check_levels(0, self.size)
            batch = np.broadcast_arrays(hands[:, None], positions, weights)
            batches.append([table.ravel() for table in batch])
        hand, position, weight = map(np.concatenate, zip(*batches, strict=True))
        order = hand.argsort(kind="stable")
        self.hand, self.position, self.weight = hand[order], position[order], weight[order]
        self.first = np.searchsorted(self.hand, np.arange(self.hands))

    def choose(self, layer: Layer, results: Array, ahead: Array) -> Array:
        """[position, node, call]: the best choice, by the ranks of results and [hand, column]."""
        moves, aim, ahead = self.moves, Objective(results), ahead[..., None]
        if isinstance(moves, RuledMoves):
            return after_ruled_roll(moves, layer, aim, 1, np.int64, ahead)[1]
        return after_roll(moves, layer, stop_values(layer, aim, 1, np.int64), ahead)[1]

    def _may_go_on_for_ever(self) -> Array:
        """[hand, node]: whether some way of playing might never end. Refuses it at the start."""
        ends = np.zeros(len(self.results), np.int64)

        def leads_to(states: Array, throws: np.ufunc) -> Array:
            ahead = states[:, self.node].astype(np.int64)
            there = by_choice(ends, ahead)[self.choose(self.layer, ends, ahead)] > 0
            return np.asarray(throws.reduceat(there[self.position], self.first).any(axis=2))

        endless = np.ones((self.hands, self.nodes), bool)
        while not np.array_equal(endless, fewer := leads_to(endless, np.logical_and)):
            endless = fewer
        while not endless[0, self.starts].any():
            if np.array_equal(endless, more := leads_to(endless, np.logical_or)):
                return endless
            endless = more
        raise TaskError(
            say(
                "with unlimited rolls, a player could roll on for ever at no risk; set rolls to a "
                'limit, add an "unless" that any roll can meet, or "drop" a face of every die'
            ),
            "rolls",
        )

    def followed(self, level: "Level") -> tuple[Array, Array]:
        """[outcome, node]: the state that it is rolled from, and the choice that it leads to."""
        nodes = np.arange(self.nodes)
        then = level.then[self.position[:, None], nodes, level.call[self.hand]]
        return nodes * self.hands + self.hand[:, None], np.where(self.live[self.hand], then, ~LOST)

    def without_obvious_moves(self, always_scores: bool) -> list[Layer]:
        """The layer of each level, where nobody stops with the worst result or rolls on from the
        best. The last serves all higher levels."""
        layer, (slope, score, chance, _) = self.layer, self.results.T
        first = np.full(len(score), np.inf)  # the lowest level that has each result
        np.minimum.at(first, layer.next_roll_only, self._first_levels()[:, None])
        first[LOST] = np.inf if always_scores else 0
        possible = np.isfinite(first)
        first = np.where(possible, first, 0).astype(np.int64)
        at_first = score + slope * first
        # The extremes are where the bank is least, unless the score runs off that way.
        most = (2 * at_first + chance)[possible].max() if slope.max() <= 0 else np.inf
        least = at_first[possible].min() if slope.min() >= 0 else -np.inf
        extreme = possible & (slope != 0) & ((2 * at_first + chance == most) | (at_first == least))
        levels = int(first[extreme].max(initial=-1)) + 1
        check_levels(levels, self.size)
        layers = []
        for bank in range(levels + 1):
            now, counts = score + slope * bank, (slope == 0) | (bank < levels)
            # The last entry is for NO_STOP.
            best = np.append(counts & (2 * now + chance >= most), False)
            worst = np.append(counts & (now <= least), False)
            onward = np.where(best[layer.stop], -1, layer.onward)
            stop = np.where(worst[layer.stop] & (onward >= 0), NO_STOP, layer.stop)
            layers.append(replace(layer, stop=stop, onward=onward))
        return layers

    def _first_levels(self) -> Array:
        """[node]: the lowest level at which it is reached."""
        goes = self.layer.onward >= 0
        source, column = np.nonzero(goes)[1], self.layer.onward[goes]
        first, before = np.full(self.nodes, np.inf), np.zeros(0)
        first[self.starts] = 0
        while not np.array_equal(first, before):
            before = first.copy()
            np.minimum.at(first, self.node[column], first[source] + self.banks[column])
        return first


def check_rounding(summed: float) -> None:
    """Refuses figures whose terms add up to so much that floats could be out by 1e-9."""
    if summed > _MAX_SUMMED:
        raise TooBigError(
            say(
                "the scores grow too large to work out closely enough; set rolls to a limit, or "
                "use smaller numbers"
            ),
            "rolls",
        )


def by_choice(results: Array, ahead: Array) -> Array:
    """What is known of the results and of [hand, column], as one table that choices index."""
    return np.concatenate([ahead.swapaxes(0, 1).reshape(-1, *ahead.shape[2:]), results[::-1]])


def _with_bank(worth: Array, bank: Array | int) -> Array:
    worth = worth.copy()
    worth[..., MEAN] += worth[..., SLOPE] * bank
    return worth


@dataclass(frozen=True)
class Level:
    """How one level is played, and what that is worth."""

    then: Array  # [position, node, call]
    call: Array  # [hand, node]
    worth: Array  # [hand, node, figure]

    def plays_like(self, other: "Level") -> bool:
        """Whether both make the same choices."""
        return np.array_equal(self.then, other.then) and np.array_equal(self.call, other.call)


class _NotExactError(Exception):
    """The fractions grew too long."""


class Levels:
    """A game solved for every level. With the `worst` layers, for the lowest mean and chance."""

    def __init__(self, game: Game, casual: bool, exact: bool, worst: Sequence[Layer] = ()) -> None:
        self.game, self._casual, self.exact = game, casual, exact
        self._layers, number = worst or [game.layer], object if exact else float
        self._results = game.results.astype(number) * (-1 if worst else 1)
        one = Fraction(1) if exact else 1.0
        self._chances: Array = game.weight.astype(number) * one / game.moves.outcomes
        nothing = np.zeros((game.hands, game.nodes, 4), number)
        start = Level(np.zeros(0), np.zeros(0), nothing)
        self.top, self._below = 0, dict[int, Level]()
        self._far = self._solved(self._improved(start, None), None)
        self.top = self._find_top()
        self.rolling = lru_cache(2)(self._rolling_at)  # advice asks for one hand after another
        self.longest = 0.0  # the most rolls that are expected from any state

    def descend(self) -> Self:
        """Solves the levels below the top."""
        for bank in reversed(range(self.top)):
            progress(self.top - bank, self.top)
            level = self.at(bank + 1)
            if bank < len(self._layers) - 1:  # its choices may not be allowed here
                level = self._improved(level, bank)
            self._below[bank] = self._solved(level, bank)
        worths = np.abs([self.at(bank).worth for bank in range(self.top + 1)]).astype(float)
        self.longest = float(worths[..., ROLLS].max())
        if not self.exact:
            check_rounding(worths[..., MEAN].max() * self.longest)
        return self

    @staticmethod
    def of(player: Player, casual: bool) -> "Levels":
        """Solved in fractions if that is quick, and otherwise in floats."""
        rough = Levels(game := Game(player), casual, exact=False)
        length = 1 + rough.top // 100  # fractions grow with each level
        if (rough.top + 20) * (game.size + 100) * length <= _MAX_EXACT_WORK:
            with suppress(_NotExactError):
                return Levels(game, casual, exact=True).descend()
        if (block := min(_A_LEVEL // game.size, rough.top // 20)) > 1:
            rough = Levels(Game(player, block), casual, exact=False)
        return rough.descend()

    def at(self, bank: int) -> Level:
        """The level with so many steps in the bank."""
        if bank < self.top:
            return self._below[bank]
        return replace(self._far, worth=_with_bank(self._far.worth, bank))

    def stopping(self, bank: int) -> Array:
        """[result, figure]: the worth of ending with each result."""
        return _with_bank(self._results, bank)

    def _rolling_at(self, bank: int) -> Array:
        """[hand, node, call, figure]: the worth of each roll, with play as solved after it."""
        return self._rolling(self.at(bank), bank)

    @property
    def start(self) -> int:
        """The node of the first roll, which makes the call for the whole attempt."""
        starts, level = self.game.starts, self.at(0)
        keys = self._keys(level.worth, 0, level.call)[0, starts]
        return int(starts[self._ranked(keys).argmax()])

    @property
    def worth(self) -> Array:
        """[figure] of the whole attempt."""
        worth: Array = self.at(0).worth[0, self.start]
        return worth

    # Below, a `bank` of None is a very large one. Its worths are given as for an empty bank.

    def _ahead(self, worth: Array, bank: int | None) -> Array:
        """[hand, column, figure], if the states of this level are worth so much."""
        game = self.game
        if bank is None or bank >= self.top:
            return _with_bank(worth[:, game.node], game.banks)
        ahead = _with_bank(self._far.worth[:, game.node], bank + game.banks)
        ahead[:, : game.nodes] = worth
        gains, edges = np.unique(game.banks, return_index=True)
        for gain, first, end in zip(gains, edges, [*edges[1:], None], strict=True):
            if gain and bank + gain < self.top:
                ahead[:, first:end] = self._below[bank + gain].worth[:, game.node[first:end]]
        return ahead

    def _expect(self, after: Array) -> Array:
        """[outcome, ...] -> [hand, ...]."""
        chances = self._chances.reshape(-1, *[1] * (after.ndim - 1))
        return np.add.reduceat(after * chances, self.game.first)

    def _rolling(self, level: Level, bank: int | None) -> Array:
        game, ahead = self.game, self._ahead(level.worth, bank)
        worth = self._expect(by_choice(self.stopping(bank or 0), ahead)[level.then[game.position]])
        worth[..., ROLLS] -= (worth[..., CHANCE] != 0).astype(int)
        return worth

    def _next_roll(self, bank: int | None) -> Array:
        """[hand, node, call, figure] for one who looks no further than the next roll."""
        game = self.game
        results = game.layer.next_roll_only[game.moves.throw_class[game.position]]
        worth = self._expect(self._results[results])
        return _with_bank(worth, bank or 0)

    def _keys(self, worth: Array, bank: int | None, call: Array | None = None) -> Array:
        """What rolls are compared on, in order. `worth` is for one `call`, or for each."""
        aims = slice(SLOPE if bank is None else MEAN, None)
        if not self._casual:
            return worth[..., aims]
        near = self._next_roll(bank)
        if call is not None:
            near = np.take_along_axis(near, call[..., None, None], axis=2)[:, :, 0]
        return np.concatenate([near[..., aims], worth[..., aims]], axis=-1)

    def _ranked(self, keys: Array) -> Array:
        """[..., key] -> [...]: whole numbers in the same order."""
        order = np.zeros((1, keys[..., 0].size), np.int64)
        for key in keys.reshape(-1, keys.shape[-1]).T:
            order = ranks(
                order * order.size + ranks((key if self.exact else tied(key, _SAME))[None])
            )
        return order.reshape(keys.shape[:-1])

    def _improved(self, level: Level, bank: int | None) -> Level:
        """The choices that are best if the level's states are worth what it says."""
        game, aims = self.game, slice(SLOPE if bank is None else MEAN, None)
        results = self.stopping(bank or 0)[:, aims]
        ahead = self._ahead(level.worth, bank)[..., aims]
        if self._casual:
            near = _with_bank(self._next_roll(bank)[:, game.node], game.banks[:, None])[..., aims]
            near = np.take_along_axis(near, self._ranked(near).argmax(2)[..., None, None], axis=2)
            results, ahead = np.tile(results, 2), np.concatenate([near[:, :, 0], ahead], axis=-1)
        order = self._ranked(np.concatenate([results, ahead.reshape(-1, results.shape[1])]))
        ends, onward = np.split(order, [len(results)])
        layer = self._layers[-1 if bank is None else min(bank, len(self._layers) - 1)]
        level = replace(level, then=game.choose(layer, ends, onward.reshape(game.hands, -1)))
        call = np.zeros((game.hands, game.nodes), np.intp)
        if game.calls > 1:
            call = self._ranked(self._keys(self._rolling(level, bank), bank)).argmax(axis=2)
        return replace(level, call=call)

    def _solved(self, level: Level, bank: int | None) -> Level:
        """Policy iteration, from the choices of this level."""
        for _ in range(_MAX_ROUNDS):
            level = replace(level, worth=self._worth(level, bank))
            if (improved := self._improved(level, bank)).plays_like(level):
                return level
            level = improved
        raise too_long()

    def _worth(self, level: Level, bank: int | None) -> Array:
        """[hand, node, figure] of playing so."""
        game, results = self.game, self.stopping(bank or 0)
        source, then = game.followed(level)
        column, hand = np.divmod(then, game.hands)
        stays = (then >= 0) & ((column < game.nodes) | (bank is None))
        worth = 0 * level.worth
        hopeful = np.ones((game.hands, game.nodes), int)

        def next_step() -> Array:
            step = self._expect(by_choice(results, self._ahead(worth, bank))[then])
            step[..., ROLLS] -= hopeful
            return step

        if not stays.any():
            worth = next_step()
            worth[..., ROLLS] *= (worth[..., CHANCE] != 0).astype(int)
            return worth
        to = game.node[column[stays]] * game.hands + hand[stays]
        weight = np.broadcast_to(game.weight[:, None], stays.shape)[stays]
        chain = Chain.of(game.states, source[stays], to, weight, game.moves.outcomes)
        worth = self._summed(chain, next_step())
        # What is banked pays by the slope, and no roll counts once a score is out of reach.
        hopeful = (worth[..., CHANCE] != 0).astype(int)
        if bank is None or not hopeful[game.live].all():
            worth[..., MEAN:] = 0
            slope, worth = worth[..., SLOPE], self._summed(chain, next_step())
            worth[..., SLOPE] = slope
        return worth

    def _summed(self, chain: Chain, gains: Array) -> Array:
        """[hand, node, figure]: the mean sum of the gains, until the chain is left."""
        gains, unit = gains.swapaxes(0, 1).reshape(chain.size, -1) * chain.denominator, 1
        if self.exact:
            unit = lcm(*(gain.denominator for gain in gains.flat))
            gains = np.frompyfunc(int, 1, 1)(gains * unit)
        summed = expected(chain, gains, self.exact)
        if self.exact and summed.dtype != object:
            raise _NotExactError
        return (summed / unit).reshape(self.game.nodes, self.game.hands, -1).swapaxes(0, 1)

    def _find_top(self) -> int:
        def is_top(bank: int) -> bool:
            return self._improved(self.at(bank), bank).plays_like(self._far)

        high = least = len(self._layers) - 1
        while not is_top(high):
            check_levels(high, self.game.size)
            high = 2 * high + 1
        top = bisect_left(range(high), True, max(least, high // 2), key=is_top)
        check_levels(top, self.game.size)
        return top
