"""The chance to win a race from the middle of it, given where every racer stands.

Racers play as if alone, so their rolls are independent. Seat 0 wins by finishing on a roll before
which no rival has finished.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from balance.arrays import Array
from balance.errors import TooBigError
from balance.explain.choices import Choice
from balance.explain.standing import Standing
from balance.explain.typed import AttemptSoFar
from balance.odds.graph import CHIP_STATES, WON
from balance.odds.induction import induct
from balance.odds.match import Chance
from balance.odds.moves import NoKeeping
from balance.odds.ruled_moves import RuledMoves
from balance.odds.solve import match_for
from balance.odds.task import Task
from balance.text.language import say

_NEGLIGIBLE = 1e-13
_MOST_WORK = 300_000_000  # table entries
_A_ROLL = 10_000  # the entries that take as long as a roll with the smallest tables
_LOST, _WON = -2, -1


class _Roll(NamedTuple):
    """One roll of best play. A *row* is a node with a call, and a *place* a hand with a row."""

    calls: int
    then: Array  # [position, row] -> the place before the next roll, `_LOST` or `_WON`


class Race:
    """One card's racers, followed from any place that their choices lead to."""

    def __init__(self, task: Task, seats: int) -> None:
        self._match = match_for(task, seats, "best")
        self._moves, self._graph = self._match.player.moves, self._match.player.graph
        self._rolls = [self._endless()] if self._graph.cyclic else list(self._limited())

    def chances(
        self,
        attempt: AttemptSoFar,
        choices: Sequence[Choice],
        rivals: Sequence[tuple[AttemptSoFar, Choice]],
    ) -> list[Chance]:
        """Seat 0's chance to win with each of its `choices`.

        The `rivals` are those who roll on, each with the choice that they make. None has finished.
        """
        made = len(attempt.throws)
        unbeaten = self._unbeaten(made, [self._places(a, [c])[0] for a, c in rivals])
        if unbeaten[-1] == 1:
            return [choice.p for choice in choices]
        # Any finish wins if the rivals never finish. An early one wins more often than that.
        early = np.zeros(self._size(made + len(unbeaten)))
        for ahead in reversed(range(len(unbeaten))):
            after = np.append(early, [0, unbeaten[ahead] - unbeaten[-1]])
            then = self._roll(made + ahead).then
            early = self._moves.expect(after[then]).ravel() / float(self._moves.outcomes)
        rolling = [choice for choice in choices if choice.action == "roll"]
        places = iter(self._places(attempt, rolling))
        return [
            # Rounding errors must not make a sure win look unsure.
            float(f"{float(choice.p) * unbeaten[-1] + early[next(places)]:.11g}")
            if choice.action == "roll"
            else choice.p
            for choice in choices
        ]

    def _unbeaten(self, made: int, places: list[int]) -> list[float]:
        """For each roll to come, the chance that no rival finishes before it, until it settles."""
        moves, work, unbeaten = self._moves, 0, [1.0]
        masses = [np.eye(1, self._size(made), place)[0] for place in places]
        out = np.zeros(len(places))
        for number in count(made):
            if sum(mass.sum() for mass in masses) * unbeaten[-1] < _NEGLIGIBLE:
                break
            then, size = self._roll(number).then, self._size(number + 1)
            work += (len(places) + 1) * (moves.steps * then.shape[1] + _A_ROLL)
            if work > _MOST_WORK:
                raise TooBigError(say("the race is too long to follow"))
            for at, mass in enumerate(masses):
                landed = moves.spread(mass.reshape(moves.hands, -1)) / float(moves.outcomes)
                sums = np.bincount(then.ravel() % (size + 2), landed.ravel(), size + 2)
                masses[at], out[at] = sums[:size], out[at] + sums[_LOST]
            unbeaten.append(float(np.prod(out + [mass.sum() for mass in masses])))
        return unbeaten

    def _roll(self, made: int) -> _Roll:
        """The one that follows so many others. After the last, there is nothing left to move."""
        return self._rolls[min(made, len(self._rolls) - 1)]

    def _size(self, made: int) -> int:
        return int(self._moves.hands * self._roll(made).then.shape[1])

    def _places(self, attempt: AttemptSoFar, choices: Sequence[Choice]) -> list[int]:
        nodes, roll = Standing(self._match, attempt).nodes, self._roll(len(attempt.throws))
        moves, goal, places = self._moves, self._match.task.goal, []
        for choice in choices:
            hand = 0
            if isinstance(moves, RuledMoves):
                hand = moves.number_of(choice.roll) if choice.roll else 0
            elif not isinstance(moves, NoKeeping):
                hand = moves.pool.hand(choice.keep)
            call = 0 if choice.call is None else goal.calls.index(choice.call)
            each = goal.call and goal.call.each
            row = nodes[0] * roll.calls + call if each else nodes[call] * roll.calls
            places.append(hand * roll.then.shape[1] + row)
        return places

    def _limited(self) -> Iterator[_Roll]:
        moves = self._moves
        layers = induct(moves, self._graph, self._match.objective, choose=True).choices
        for chosen, later in zip(layers, [*layers[1:], layers[-1]], strict=True):
            then, (_, nodes, calls) = chosen.then.reshape(moves.positions, -1), later.then.shape
            node, hand = np.divmod(np.maximum(then, 0).astype(np.intp), moves.hands)
            place = (hand * nodes + node) * calls + later.call[hand, node]
            ending = np.where(~then == WON, _WON, _LOST)
            yield _Roll(chosen.then.shape[2], np.where(then >= 0, place, ending))

    def _endless(self) -> _Roll:
        (stage,) = self._match.strategy.stages
        then, places = stage.then.T, stage.hand * len(stage.then) + stage.row
        ending = np.where(~then // CHIP_STATES == WON, _WON, _LOST)
        calls = self._graph.layers[0].stop.shape[2]
        return _Roll(calls, np.where(then >= 0, places[np.maximum(then, 0)], ending))


race_for = lru_cache(maxsize=1)(Race)  # Roll it asks again after every throw
