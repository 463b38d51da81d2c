"""Playing a task: what every form offers, and the forms with one attempt, solo and relay."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np

from balance.arrays import Array
from balance.dice.pool import is_huge, is_small, pool_for
from balance.goals.machine import Machine
from balance.goals.relevant_faces import relevant_faces
from balance.odds.graph import CHIP_STATES, HELD, LOST, WON, DecisionGraph, build_graph
from balance.odds.induction import Objective, Play, induct
from balance.odds.limits import MAX_READINGS, WORTH_KEEPING, check_size, will_take_long
from balance.odds.moves import Moves, NoKeeping
from balance.odds.strategy import Strategy
from balance.odds.task import Task
from balance.odds.unlimited import Chain, Endless, expected, solve_endless
from balance.text.language import say

Chance: TypeAlias = Fraction | float
NOBODY = -1
_latest: list["Match"] = []  # at most one
WIN_OR_LOSE = np.array([0, 1])  # the payoff of each result, outside a contest


class Player:
    def __init__(self, task: Task, seats: int, extra_roll: bool) -> None:
        goal, dice, relay = task.goal, task.dice, task.form == "relay"
        one_throw = task.rolls == 1 and not extra_roll
        keep = "no" if relay or one_throw or dice.count == 1 else task.keep
        merge = None if is_small(dice) else relevant_faces(goal, dice, keep != "no", seats == 1)
        if is_huge(dice, merge, keep):
            will_take_long()
        pool = pool_for(dice, merge, keep)
        values = dice.count + len(goal.calls) * len(goal.roots)
        check_size(
            len(pool.throws) * values, MAX_READINGS, say("values"), say("use fewer dice or calls")
        )
        self.machine = Machine(goal, dice, pool.throws)
        self.moves: Moves
        if keep == "no":
            self.moves = NoKeeping(pool, self.machine.reading, self.machine.readings)
        else:
            self.moves = Moves(pool, self.machine.reading)
        # A relay is one attempt, with the dice passed round.
        rolls = task.rolls and task.rolls * (seats if relay else 1)
        self.graph, self.scores = build_graph(self.machine, rolls, extra_roll)
        self.size = pool.steps + self.moves.steps * self.graph.nodes

    def strategy(self, objective: Objective, graph: DecisionGraph | None = None) -> Strategy:
        graph = graph or self.graph
        solution = induct(self.moves, graph, objective, choose=True)
        return Strategy.of(self.moves, graph, solution.starts, solution.choices)


class Match(ABC):
    """With `extra_roll`, seat 0 holds a chip for one."""

    def __init__(self, task: Task, seats: int, play: Play, extra_roll: bool = False) -> None:
        self.task, self.seats, self.play, self.extra_roll = task, seats, play, extra_roll
        self._plain: Self | None = None

    @property
    def plain(self) -> Self:
        """Without the extra roll, which is how the other seats play."""
        return self._plain or self

    @cached_property
    def player(self) -> Player:
        """Seat 0."""
        return Player(self.task, self.seats, self.extra_roll)

    @cached_property
    def objective(self) -> Objective:
        return Objective(WIN_OR_LOSE, fewest_rolls=self.task.rolls is None, play=self.play)

    @cached_property
    def endless(self) -> Endless:
        return solve_endless(self.player.moves, self.player.graph, self.objective)

    @cached_property
    def strategy(self) -> Strategy:
        return (
            self.endless.strategy
            if self.task.rolls is None
            else self.player.strategy(self.objective)
        )

    @cached_property
    def joint(self) -> Array:
        """[chip spent, winner]: the last winner is nobody."""
        return self._joint()

    @cached_property
    def chances(self) -> tuple[Chance, ...]:
        """Each seat's chance to win."""
        return tuple(self.joint.sum(axis=0)[:NOBODY].tolist())

    @cached_property
    def mean_rolls(self) -> Chance | None:
        return self.endless.rolls if self.task.rolls is None else None

    @property
    def throws(self) -> float:
        """About how many throws `attempts` makes for each attempt."""
        return self.seats * float(self.mean_rolls or self.task.rolls or 1)

    def with_extra_roll(self) -> Self:
        match = type(self)(self.task, self.seats, self.play, extra_roll=True)
        match._plain = self
        return match

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Only the latest big card keeps its tables, so a deck needs room for no more than one.

        They are needed again for the extra roll, real dice and warnings.
        """
        if _latest and _latest[0].task != self.task:
            _latest.pop()._let_go()
        try:
            yield
        finally:
            plain = self.plain
            if self is not plain and self._is_big():
                self._let_go()
            if plain._is_big() and plain not in _latest:
                if _latest and _latest[0].seats == plain.seats:
                    plain._let_go()  # the other way of playing, solved just to compare
                else:
                    for earlier in _latest:
                        earlier._let_go()
                    _latest[:] = [plain]

    def _is_big(self) -> bool:
        player = vars(self).get("player")
        return player is not None and player.size * self.seats > WORTH_KEEPING

    def _let_go(self) -> None:
        for table in ("player", "objective", "endless", "strategy", "challengers"):
            vars(self).pop(table, None)

    @abstractmethod
    def _joint(self) -> Array: ...

    @abstractmethod
    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """The winning seat of each attempt, or `NOBODY`."""


def shares(weights: Array, denominator: int) -> Array:
    """Whole-number weights as fractions."""
    fractions = [Fraction(int(weight), denominator) for weight in weights.flat]
    return np.array(fractions, object).reshape(weights.shape)


def endings(chain: Chain, start: int, count: int, exact: bool) -> Array:
    """The chance of each of the chain's endings, which are -1, -2 and so on."""
    chances: Array = expected(chain, chain.ends(count), exact)[start]
    return chances


class Solo(Match):
    @cached_property
    def chances(self) -> tuple[Chance, ...]:
        if self.task.rolls is None or self.extra_roll:
            return super().chances
        solution = induct(self.player.moves, self.player.graph, self.objective, choose=False)
        return (Fraction(solution.values[0], solution.denominator),)

    def _joint(self) -> Array:
        if self.task.rolls is None:
            start, exact = self.strategy.starts[0], isinstance(self.mean_rolls, Fraction)
            ends = endings(self.endless.chain, start, 2 * CHIP_STATES, exact).reshape(2, -1)
        else:
            by_throw, _, denominator = self.strategy.follow()
            ends = shares(by_throw.sum(axis=0), denominator)
        return np.array([ends[:, HELD], ends[:, HELD + 1 :].sum(axis=1)])[:, [WON, LOST]]

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        result, _, _ = self.strategy.play(np.zeros(trials, np.intp), rng)
        winners: Array = result + NOBODY
        return winners


class Relay(Match):
    def with_extra_roll(self) -> Self:
        return self  # a relay has none

    @property
    def throws(self) -> float:
        return super().throws / (self.seats if self.task.rolls is None else 1)

    def _joint(self) -> Array:
        seats = self.seats
        if self.task.rolls is not None:
            by_throw, _, denominator = self.strategy.follow()
            won = [by_throw[seat::seats, WON].sum() for seat in range(seats)]
            chances = shares(np.array([*won, by_throw[:, LOST].sum()], object), denominator)
        else:
            one, seat = self.endless.chain, np.arange(seats)[:, None]
            ends = np.where(~one.to // CHIP_STATES == WON, ~seat, ~seats)
            to = np.where(one.to < 0, ends, one.to * seats + (seat + 1) % seats).ravel()
            source, weight = (one.source * seats + seat).ravel(), np.tile(one.weight, seats)
            chain = Chain.of(one.size * seats, source, to, weight, one.denominator)
            exact = isinstance(self.mean_rolls, Fraction)
            chances = endings(chain, self.strategy.starts[0] * seats, seats + 1, exact)
        return np.array([chances, 0 * chances])

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        result, _, throws = self.strategy.play(np.zeros(trials, np.intp), rng)
        return np.where(result == WON, (throws - 1) % self.seats, NOBODY)
