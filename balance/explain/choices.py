"""The choices that an attempt leaves, each priced by the values of the solver's graph.

On a card with keeping rules, lines or `of new`, they are the moves of an `Attempt`. On any other
card, they are the keeps of its pool.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np

from balance.arrays import Array
from balance.dice.dice import Face, Shown, face_order, faces_of
from balance.dice.pool import keeps
from balance.explain.standing import Standing
from balance.odds.attempt.play import TAKEN_BACK, Move, Roll
from balance.odds.graph import NO_STOP
from balance.odds.induction import Objective, q_values_at
from balance.odds.luck import Luck, Worth
from balance.odds.match import Chance
from balance.odds.moves import NoKeeping
from balance.odds.score import Scoring
from balance.odds.task import Task


@dataclass(frozen=True)
class Choice:
    """One thing to do, with its odds. Dice are placed, dropped, lost and kept in that order."""

    action: Literal["roll", "stop"]
    keep: Shown  # stuck and locked dice too
    call: Face | None
    p: Chance  # on a score card, of ending with a score
    p_extra_roll: Chance | None = None
    rolls_left: Chance | None = None  # their mean, if they are unlimited
    mean: Chance | None = None  # on a score card
    mean_extra_roll: Chance | None = None
    placed: tuple[tuple[int, Shown], ...] = ()  # each line, from 0, with its dice
    dropped: Shown = ()
    lost: Shown = ()
    roll: Roll | None = field(default=None, compare=False)  # on a card with rules or lines

    @property
    def move(self) -> tuple[object, ...]:
        """What tells it from the other choices, without the figures."""
        return self.action, self.keep, self.call, self.placed, self.lost

    @property
    def worth(self) -> tuple[Chance, ...]:
        """Compares choices for the extra roll, which never comes up on `score least`."""
        return self.mean or 0, self.p

    def with_chip(self, helped: "Choice | None") -> "Choice":
        """With the figures of the same move by a player who has a chip for the extra roll."""
        if helped is None:
            return self
        return replace(self, p_extra_roll=helped.p, mean_extra_roll=helped.mean)


_Ranked: TypeAlias = list[tuple[tuple[Any, ...], Choice]]  # each with what orders it


class Crossroads(Standing):
    """A standing with the odds of each way on."""

    @property
    def _objective(self) -> Objective:
        return (self._later or self._match).objective

    def choices(self) -> list[Choice]:
        """Best first, with ties in the solver's own order."""
        task = self._task
        ranked: _Ranked = []
        if self.stop != NO_STOP and (task.goal.score or not self.nodes):
            wins = (move for options in self._options[:1] for move in options if move.wins)
            placed = next((move.placed for move in wins), ())
            order, stop = self._stopped(self.stop)
            ranked.append((order, replace(stop, placed=placed)))
        backs: _Ranked = []
        for move in next(iter(self.take_backs()), ()):
            backs += self._made(move.roll, [self.back]) if move.roll else []
        if not self.nodes:
            ranked += backs
        elif self.states:
            for move in self._options[0]:
                ranked += self._after(move, backs)
        else:
            ranked += self._keeps()
        choices = [choice for _, choice in sorted(ranked, key=lambda each: each[0], reverse=True)]
        return _against_opponent(choices, task) if task.has_opponent else choices

    def _keeps(self) -> _Ranked:
        moves, dice, attempt = self._match.player.moves, self._task.dice, self._attempt
        if self._afresh or isinstance(moves, NoKeeping):
            return self._rolls(((),) * len(dice.kinds), 0, self.nodes)

        def preference(kept: Shown) -> tuple[Any, ...]:
            faces = [face_order(face) for face in faces_of(kept, dice)[::-1]]
            return len(faces), faces

        locked = attempt.held[-1] if self._task.keep == "lock" else None
        options = sorted(
            keeps(moves.pool, attempt.throws[-1], locked), key=preference, reverse=True
        )
        return [r for kept in options for r in self._rolls(kept, moves.pool.hand(kept), self.nodes)]

    def _made(self, roll: Roll, nodes: list[int]) -> _Ranked:
        back = roll.chip == TAKEN_BACK
        ranked = self._rolls(roll.keep, self._tables.number_of(roll), nodes, back)
        return [(order, replace(choice, roll=roll)) for order, choice in ranked]

    def _after(self, move: Move, backs: _Ranked) -> _Ranked:
        if move.roll:
            ranked = self._made(move.roll, self.nodes)
        else:
            order, stop = self._stopped(self._last)
            order, best = max([(order, stop), *backs], key=lambda each: each[0][0])
            if best is stop and self._task.goal.score and self.stop != NO_STOP:
                return []  # it comes to the same as stopping
            ranked = [((order[0], 0), replace(stop, keep=move.keep, p=best.p, mean=best.mean))]
        gone: dict[str, Any] = {"placed": move.placed, "dropped": move.dropped, "lost": move.lost}
        return [(order, replace(choice, **gone)) for order, choice in ranked]

    def _stopped(self, result: int) -> tuple[tuple[Any, ...], Choice]:
        if isinstance(self._match, Luck):
            worth = self._match.stopping(self._at, self._bank_before)
            aims, stop = self._lucky(Choice("stop", self._attempt.throws[-1], None, 0.0), worth)
            return (aims, np.inf), stop
        value = Fraction(int(self._objective.payoff[result]), self._objective.denominator)
        stop = self._valued(Choice("stop", self._attempt.throws[-1], None, value))
        return (value, np.inf), replace(stop, p=Fraction(0)) if not result else stop

    def _lucky(self, choice: Choice, worth: Worth) -> tuple[tuple[Chance, Chance], Choice]:
        """A choice on a score card with unlimited rolls: the aims that order it, and its worth."""
        mean, p = _rounded(worth.mean), _rounded(worth.p)
        rolls = worth.rolls if choice.action == "roll" else None
        aims = -mean if self._task.goal.least else mean, p
        return aims, replace(choice, p=p, mean=worth.mean, rolls_left=rolls)

    def _valued(self, choice: Choice) -> Choice:
        """Turns the objective's value, given as `p`, into the figures that people know."""
        match, value = self._match, choice.p
        if isinstance(match, Scoring):
            value = Fraction(value)
            return replace(choice, p=match.chance_of(value), mean=match.mean_of(value))
        return replace(choice, p=float(value)) if self._task.dice.explodes else choice

    @cached_property
    def _q_values(self) -> tuple[Array, int]:
        match = self._match
        if self._graph.cyclic:
            return match.infinite_horizon.q_values, match.infinite_horizon.denominator
        layer = len(self._attempt.throws)
        return q_values_at(match.player.moves, self._graph, self._objective, layer)

    def _rolls(self, kept: Shown, hand: int, nodes: list[int], back: bool = False) -> _Ranked:
        """One for each call that is still to be made. A throw taken `back` has banked nothing."""
        goal = self._task.goal
        calls = goal.calls if goal.call and (self._each or not self._attempt.throws) else [None]
        ranked: _Ranked = []
        if isinstance(self._match, Luck):
            bank = self._bank_before if back else self._bank
            worths = (worth for node in nodes for worth in self._match.rolling(hand, node, bank))
            for call, worth in zip(calls, worths, strict=True):
                aims, choice = self._lucky(Choice("roll", kept, call, 0.0), worth)
                ranked.append(((aims, -worth.rolls), choice))
            return ranked
        objective, (q_values, denominator) = self._objective, self._q_values
        by_call = q_values[hand, nodes].reshape(-1, objective.criteria).tolist()
        for call, values in zip(calls, by_call, strict=True):
            values = [Fraction(v, denominator) if isinstance(v, int) else v for v in values]
            p, rolls = sum(values[criterion] for criterion in objective.chances), None
            if self._task.rolls is None and objective.fewest_rolls:
                rolls = abs(values[1]) * objective.denominator
            choice = self._valued(Choice("roll", kept, call, p, rolls_left=rolls))
            ranked.append(((p, *values[1:]), choice))
        return ranked


def _rounded(figure: Chance) -> Chance:
    """Rounding errors must not settle a tie, or make a sure score look unsure."""
    return float(f"{figure:.12g}") if isinstance(figure, float) else figure


def _against_opponent(choices: list[Choice], task: Task) -> list[Choice]:
    """Dice are lost, then kept, then the call is made: each best first for whoever decides it."""
    steps: list[tuple[Callable[[Choice], object], bool]] = [
        (lambda choice: choice.lost, False),
        (lambda choice: choice.keep, task.rules.opponent),
        (lambda choice: choice.call, bool(task.goal.call and task.goal.call.opponent)),
    ]

    def ordered(among: list[Choice], step: int) -> list[Choice]:
        if step == len(steps):
            return among
        part, hostile = steps[step]
        groups: dict[object, list[Choice]] = {}
        for choice in among:
            groups.setdefault(part(choice), []).append(choice)
        ways = [ordered(group, step + 1) for group in groups.values()]
        ways.sort(key=lambda way: way[0].p, reverse=not hostile)
        return [choice for way in ways for choice in way]

    return ordered(choices, 0)
