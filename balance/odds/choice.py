"""Whether any choice changes a card's odds: the best legal play against the worst.

Two moves count as no choice: giving up, and rolling on from the best result that the card has.
An opponent who keeps or calls makes choices too. Rivals in a race or contest play as they did.
"""

from copy import copy
from dataclasses import replace
from math import gcd

import numpy as np

from balance.arrays import Array, whole_dtype
from balance.odds.graph import LOST, NO_STOP, Layer
from balance.odds.induction import Objective, after_ruled_roll, stop_values, value_after_roll
from balance.odds.luck import Luck
from balance.odds.match import WIN_OR_LOSE, Match
from balance.odds.moves import Moves
from balance.odds.race import DiceRace
from balance.odds.ruled_moves import RuledMoves
from balance.odds.score import Scoring
from balance.odds.versus import Versus


def choice_matters(match: Match) -> bool:
    """Whether two legal ways of playing give other odds, or another mean score."""
    if isinstance(match, Versus):
        return any(map(choice_matters, match.solos))
    if isinstance(match, Luck):
        return match.has_choice()
    moves, graph = match.player.moves, match.player.graph
    if isinstance(moves, RuledMoves):
        moves = copy(moves)
        moves.opponent = False  # one player makes all the choices, for better or worse
    elif moves.hands == 1 and not (match.task.goal.call or match.task.goal.score):
        return False
    layers = _without_obvious_moves(match)
    if graph.cyclic:
        return _matters_without_end(match, moves, layers[0])
    payoffs = [match.objective.payoff.astype(object)] * len(layers)
    if isinstance(match, DiceRace):  # a finish pays the chance that no rival finished earlier
        waiting = match.unfinished()[: len(layers)]
        waiting = (waiting // gcd(*waiting)) ** (match.seats - 1)
        payoffs = [WIN_OR_LOSE.astype(object) * weight for weight in waiting]
    top = max(1, *payoffs[0])

    def most(payoffs: list[Array]) -> int:
        ahead, unit = None, 1
        for number in reversed(range(len(layers))):
            dtype = whole_dtype(top * unit * moves.outcomes)
            ahead = None if ahead is None else ahead.astype(dtype, copy=False)
            values = _best(moves, layers[number], payoffs[number] * unit, ahead, dtype)
            expect = moves.expect if number else moves.expect_afresh
            ahead, unit = expect(values).max(axis=2), unit * moves.outcomes
        assert ahead is not None
        return int(ahead[0, graph.starts[0]].max())

    # The worst play is the best play for the opposite aim.
    whole = top * moves.outcomes ** len(layers)
    return bool(most(payoffs) + most([top - payoff for payoff in payoffs]) != whole)


def _without_obvious_moves(match: Match) -> list[Layer]:
    """The layers, where nobody stops with the worst result or rolls on from the best."""
    payoff = match.objective.payoff
    points = np.array(match.points, object) if isinstance(match, Scoring) else payoff
    possible = slice(LOST + match.task.always_scores, None)
    # The last entry is for NO_STOP.
    best = np.append(payoff >= max(payoff[possible], default=0), False)
    worst = np.append(points <= min(points[possible], default=0), False)
    layers = []
    for layer in match.player.graph.layers:
        onward = np.where(best[layer.stop], -1, layer.onward)
        stop = np.where(worst[layer.stop] & (onward >= 0), NO_STOP, layer.stop)
        layers.append(replace(layer, stop=stop, onward=onward))
    return layers


def _best(moves: Moves, layer: Layer, payoff: Array, ahead: Array | None, dtype: type) -> Array:
    """[position, node, call]: the most that a move brings. `ahead` runs over [hand, node]."""
    aim, ahead = Objective(payoff), None if ahead is None else ahead[..., None]
    if isinstance(moves, RuledMoves):
        return after_ruled_roll(moves, layer, aim, 1, dtype, ahead)[0][..., 0]
    return value_after_roll(moves, layer, stop_values(layer, aim, 1, dtype), ahead)[..., 0]


def _matters_without_end(match: Match, moves: Moves, layer: Layer) -> bool:
    """With unlimited rolls: can play reach unequal moves, or put off a possible win for ever?"""
    solved, starts = match.infinite_horizon, match.player.graph.starts[0]
    dtype, chances = whole_dtype(moves.outcomes), solved.q_values[..., match.objective.chances[0]]

    def may_follow(positions: Array) -> Array:
        """[hand, node, call]: whether the roll can give one of these positions."""
        return moves.expect((positions > 0).astype(dtype)) > 0

    def reaches(states: Array, payoff: Array) -> Array:
        return _best(moves, layer, payoff, states.astype(np.int64), np.int64)

    figures = [(chances, (0, solved.denominator))]  # each with its value on a loss and on a win
    if match.seats > 1:  # speed counts in a race
        figures.append((solved.q_values[..., match.objective.chances[0] + 1], (0, 0)))
    unequal = np.zeros(chances.shape[:2], bool)
    for values, ends in figures:
        ranks = np.unique(np.append(values, np.array(ends, values.dtype)), return_inverse=True)[1]
        calls, payoff, top = ranks[:-2].reshape(values.shape), ranks[-2:], ranks.max()
        ahead = calls.max(axis=2)
        if ahead[0, starts].min() < ahead[0, starts].max():
            return True
        differs = reaches(ahead, payoff) + reaches(top - ahead, top - payoff) > top
        unequal |= may_follow(differs).any(axis=2) | (calls.min(axis=2) < ahead)

    avoids = np.ones_like(unequal)  # some way of playing never wins from here
    while True:
        must_risk = may_follow(reaches(avoids, 1 - WIN_OR_LOSE) < 1).all(axis=2)
        if not (avoids & must_risk).any():
            break
        avoids &= ~must_risk
    unequal |= avoids & (chances.max(axis=2) > 0)
    while not unequal[0, starts].any():
        leads = may_follow(reaches(unequal, 0 * WIN_OR_LOSE)).any(axis=2)
        if not (leads & ~unequal).any():
            return False
        unequal |= leads
    return True
