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
from balance.goals.machine import Machine, needs_kinds
from balance.goals.relevant_faces import relevant_faces
from balance.odds.attempt.lines import just_unless
from balance.odds.attempt.play import HELD, throws_allowed
from balance.odds.attempt.referee import faces_that_matter, most_rolls
from balance.odds.graph import CHIP_STATES, LOST, WON, DecisionGraph, Ruled, build_graph
from balance.odds.induction import Objective, Play, Solution, induct
from balance.odds.limits import MAX_MEASURED, WORTH_KEEPING, check_size, will_take_long
from balance.odds.listing import listing_for
from balance.odds.memoryless import memoryless_chance
from balance.odds.moves import Moves, NoKeeping
from balance.odds.ruled_moves import RuledMoves
from balance.odds.strategy import Strategy
from balance.odds.task import Task
from balance.odds.unlimited import Chain, InfiniteHorizon, expected, solve_infinite_horizon
from balance.odds.whole_throws import whole_throws
from balance.text.language import say

Chance: TypeAlias = Fraction | float
NOBODY = -1
_latest: list["Match"] = []  # at most one
WIN_OR_LOSE = np.array([0, 1])  # the payoff of each result, outside a contest


def _check_measured(task: Task, throws: int) -> None:
    values = task.dice.count + len(task.goal.calls) * len(task.goal.roots)
    if throws * values > MAX_MEASURED:  # wording costs more than the check
        check_size(throws * values, MAX_MEASURED, say("values"), say("use fewer dice or calls"))


class Player:
    """One seat's attempt as the solver sees it: the goal's machine, the moves and the graph.

    A `versus` card needs the `rival`'s throw, as [kind, face] counts.
    """

    def __init__(
        self,
        task: Task,
        seats: int,
        extra_roll: bool,
        scores: Array | None = None,
        take_back: bool = True,
        rival: Array | None = None,
    ) -> None:
        self.machine: Machine
        self.moves: Moves
        self._task, self._seats, rolls = task, seats, most_rolls(task)
        self._one_throw, ruled = rolls == 1 and not extra_roll, None
        if task.form == "fill" or ((task.rules or task.reads_new) and not self._one_throw):
            ruled, steps = self._by_rules(rolls, extra_roll, take_back, rival), 0
        else:
            steps = self._by_pool(rival)
        self.graph, self.scores = build_graph(
            self.machine, throws_allowed(task, rolls, seats), extra_roll, ruled, scores, take_back
        )
        self.size = steps + self.moves.steps * self.graph.nodes

    def _by_rules(
        self, rolls: int | None, extra_roll: bool, take_back: bool, rival: Array | None
    ) -> Ruled:
        task, goal, dice = self._task, self._task.goal, self._task.dice
        # Merged faces of several kinds would settle ties in another order, which rivals feel.
        merge = faces_that_matter(task) if self._seats == 1 or len(dice.kinds) == 1 else None
        takes_back = extra_roll and take_back and bool(goal.unless or not goal.ends_when_met)
        seats = 1 if extra_roll else self._seats  # that play by this listing
        listing = listing_for(task, merge, rolls and rolls + extra_roll, takes_back, seats)
        _check_measured(task, len(listing.counts))
        if task.form == "fill":  # the moves judge the lines, which leaves just the `unless`
            goal = just_unless(goal)
        rival = None if rival is None else rival[None]
        self.machine = Machine(goal, dice, listing.counts, new=listing.new, rival=rival)
        self.moves = moves = RuledMoves(listing, self.machine.throw_class)
        return Ruled(moves.may_end(self.machine.classes), moves.by_call)

    def _by_pool(self, rival: Array | None) -> int:
        """Gives the size of the pool's tables."""
        task, goal, dice, alone = self._task, self._task.goal, self._task.dice, self._seats == 1
        keep = "no" if task.form == "relay" or self._one_throw or dice.count == 1 else task.keep
        if keep == "no" and not goal.versus and (found := whole_throws(task)):
            self.machine, self.moves = found
            return self.moves.steps
        merge = None if is_small(dice) else relevant_faces(goal, dice, keep != "no", alone)
        # Merged colours would settle ties in another order, which rivals feel.
        colours = goal.colours if alone or keep == "no" else None
        if is_huge(dice, merge, keep, colours):
            will_take_long()
        pool = pool_for(dice, merge, keep, colours)
        _check_measured(task, len(pool.throws))
        counts = pool.throws_by_kind if needs_kinds(goal, pool.dice) else pool.throws
        if rival is not None:  # its kinds make no difference, so all its dice go in the first
            faces, rival = rival.sum(axis=0), np.zeros(counts[:1].shape, rival.dtype)
            rival.flat[: len(faces)] = faces
        self.machine = Machine(goal, pool.dice, counts, rival=rival)
        if keep == "no":
            self.moves = NoKeeping(pool, self.machine.throw_class, self.machine.classes)
        else:
            self.moves = Moves(pool, self.machine.throw_class)
        return pool.steps

    def strategy(self, objective: Objective, graph: DecisionGraph | None = None) -> Strategy:
        """The best way to play for an objective, on its own graph or another."""
        graph = graph or self.graph
        solution = induct(self.moves, graph, objective, choose=True)
        return Strategy.of(self.moves, graph, solution.starts, solution.choices)


class Match(ABC):
    """A card played by so many seats. With `extra_roll`, seat 0 holds a chip for one."""

    def __init__(self, task: Task, seats: int, play: Play, extra_roll: bool = False) -> None:
        self.task, self.seats, self.play, self.extra_roll = task, seats, play, extra_roll
        self.rolls = most_rolls(task)  # None if an attempt can go on for ever
        self.take_back = True
        self._plain: Self | None = None

    @property
    def plain(self) -> Self:
        """The match without the extra roll, which is how the other seats play."""
        return self._plain or self

    @cached_property
    def player(self) -> Player:
        """The tables of seat 0."""
        return Player(self.task, self.seats, self.extra_roll, take_back=self.take_back)

    @cached_property
    def objective(self) -> Objective:
        """What seat 0 plays for."""
        call = self.task.goal.call
        return Objective(
            WIN_OR_LOSE,
            fewest_rolls=self.task.rolls is None,
            play=self.play,
            opponent_calls=bool(call and call.opponent),
        )

    @cached_property
    def infinite_horizon(self) -> InfiniteHorizon:
        """Best play where an attempt can go on for ever."""
        return solve_infinite_horizon(self.player.moves, self.player.graph, self.objective)

    @cached_property
    def strategy(self) -> Strategy:
        """How seat 0 plays."""
        return (
            self.infinite_horizon.strategy
            if self.rolls is None
            else self.player.strategy(self.objective)
        )

    @cached_property
    def joint(self) -> Array:
        """The chance of each [chip spent, winner]. The last winner is nobody."""
        return self._joint()

    @cached_property
    def chances(self) -> tuple[Chance, ...]:
        """Each seat's chance to win."""
        return tuple(self.joint.sum(axis=0)[:NOBODY].tolist())

    @cached_property
    def mean_rolls(self) -> Chance | None:
        """The mean number of rolls, if they are unlimited."""
        if self.task.rolls is not None:
            return None
        if self.rolls is None:
            return self.infinite_horizon.rolls
        return Fraction(self._solution.rolls, self._solution.denominator)

    @cached_property
    def _solution(self) -> Solution:
        return induct(self.player.moves, self.player.graph, self.objective, choose=False)

    @property
    def throws(self) -> float:
        """About how many throws `attempts` makes for each attempt."""
        return self.seats * float(self.mean_rolls or self.rolls or 1)

    def with_extra_roll(self, take_back: bool = True) -> Self:
        """The same match with a chip for seat 0; itself, if none can be spent."""
        if not self.task.has_extra_roll(take_back):
            return self
        match = type(self)(self.task, self.seats, self.play, extra_roll=True)
        match._plain, match.take_back = self, take_back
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
        for table in ("player", "objective", "infinite_horizon", "strategy", "challengers"):
            vars(self).pop(table, None)

    @abstractmethod
    def _joint(self) -> Array: ...

    @abstractmethod
    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """Plays with real dice. Gives the winning seat of each attempt, or `NOBODY`."""


def shares(weights: Array, denominator: int) -> Array:
    """Whole-number weights as fractions."""
    fractions = [Fraction(int(weight), denominator) for weight in weights.flat]
    return np.array(fractions, object).reshape(weights.shape)


def endings(chain: Chain, start: int, count: int, exact: bool) -> Array:
    """The chance of each of the chain's endings, which are -1, -2 and so on."""
    chances: Array = expected(chain, chain.ends(count), exact)[start]
    return chances


class Solo(Match):
    """One player alone."""

    @cached_property
    def chances(self) -> tuple[Chance, ...]:
        """The chance to win, straight from the induction where the strategy is not needed."""
        if self.rolls is None or self.extra_roll:
            return super().chances
        if self.play == "best" and (chance := memoryless_chance(self.task)) is not None:
            return (chance,)
        return (Fraction(self._solution.values[0], self._solution.denominator),)

    def _joint(self) -> Array:
        if self.rolls is None:
            start, exact = self.strategy.starts[0], isinstance(self.mean_rolls, Fraction)
            ends = endings(self.infinite_horizon.chain, start, 2 * CHIP_STATES, exact).reshape(
                2, -1
            )
        else:
            by_throw, _, denominator = self.strategy.follow()
            ends = shares(by_throw.sum(axis=0), denominator)
        return np.array([ends[:, HELD], ends[:, HELD + 1 :].sum(axis=1)])[:, [WON, LOST]]

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """Follows the strategy with real dice."""
        result, _, _ = self.strategy.play(np.zeros(trials, np.intp), rng)
        winners: Array = result + NOBODY
        return winners


class Relay(Match):
    """One attempt in which the dice go round, and whoever meets the goal wins."""

    @property
    def throws(self) -> float:
        """The throws of all seats together."""
        return super().throws / (self.seats if self.task.rolls is None else 1)

    def _joint(self) -> Array:
        seats = self.seats
        if self.task.rolls is not None:
            by_throw, _, denominator = self.strategy.follow()
            won = [by_throw[seat::seats, WON].sum() for seat in range(seats)]
            chances = shares(np.array([*won, by_throw[:, LOST].sum()], object), denominator)
        else:
            one, seat = self.infinite_horizon.chain, np.arange(seats)[:, None]
            ends = np.where(~one.to // CHIP_STATES == WON, ~seat, ~seats)
            to = np.where(one.to < 0, ends, one.to * seats + (seat + 1) % seats).ravel()
            source, weight = (one.source * seats + seat).ravel(), np.tile(one.weight, seats)
            chain = Chain.of(one.size * seats, source, to, weight, one.denominator)
            exact = isinstance(self.mean_rolls, Fraction)
            chances = endings(chain, self.strategy.starts[0] * seats, seats + 1, exact)
        return np.array([chances, 0 * chances])

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """Plays one attempt, whose number of throws says who made the last."""
        result, _, throws = self.strategy.play(np.zeros(trials, np.intp), rng)
        return np.where(result == WON, (throws - 1) % self.seats, NOBODY)
