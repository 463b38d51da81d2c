"""What to do in the middle of an attempt, with the odds of every choice.

The typed throws are followed through the solver's graph, whose values price each choice. On a card
with keeping rules, lines or `of new` they are also replayed on an `Attempt`, whose moves are the
choices. On any other card, the choices are the keeps of its pool.
"""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, Literal, TypeAlias

import numpy as np

from balance.arrays import Array
from balance.dice.dice import Face, Shown, face_order, faces_of
from balance.dice.pool import keeps
from balance.errors import BalanceError, TaskError
from balance.explain.example import bag
from balance.explain.scores import Score, rank, unpacked
from balance.explain.typed import AttemptSoFar
from balance.odds.attempt.play import TAKEN_BACK, Attempt, Move, Roll, State
from balance.odds.contest import Challenger, Contest
from balance.odds.graph import LOST, NO_STOP, WON, Layer
from balance.odds.induction import Objective, q_values_at
from balance.odds.luck import Luck, Worth
from balance.odds.match import Chance, Match
from balance.odds.moves import NoKeeping
from balance.odds.ruled_moves import RuledMoves
from balance.odds.score import Scoring
from balance.odds.solve import match_for
from balance.odds.task import Task
from balance.odds.versus import Versus
from balance.text.language import N_, say

NOTHING_TO_CHOOSE = {
    "relay": N_("a relay leaves nothing to choose: just roll"),
    "knockout": N_("a knock-out leaves nothing to choose: just roll"),
    "potato": N_("a hot potato leaves nothing to choose: just roll"),
    **dict.fromkeys(("unique", "second"), N_("a placing leaves nothing to choose: just roll")),
}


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


@dataclass(frozen=True)
class Advice:
    """How an attempt stands, and the choices that it leaves.

    In a race the chances are those of finishing at all, since racers play as if alone.
    """

    state: Literal["playing", "won", "lost", "finished"]  # with a score to make, one only finishes
    seat: int
    score: Score | None  # on stopping now
    choices: tuple[Choice, ...]  # best first, for whoever makes each part of the choice
    bought: tuple[Choice, ...]  # the ways to use an extra roll bought now, best first
    filled: tuple[int, ...] = ()  # the lines filled before the last throw, from 0


_Ranked: TypeAlias = list[tuple[tuple[Any, ...], Choice]]  # each with what orders it


def advise(
    task: Task,
    seats: int,
    attempt: AttemptSoFar,
    beat: Score | None = None,
    seat: int | None = None,
    take_back: bool = True,
    extra_roll: bool = True,
) -> Advice:
    """Ranks the choices after the throws of `attempt`, at a table of so many `seats`.

    With a score to `beat`, the advice is for the last seat unless another `seat` is named. With
    `extra_roll` it also prices the chip, which may take a throw back if `take_back` allows.
    """
    if task.form in NOTHING_TO_CHOOSE:
        raise BalanceError(say(NOTHING_TO_CHOOSE[task.form]))
    if task.form != "contest" and (beat is not None or seat):
        raise BalanceError(say("--beat and --seat are for contests, whose goal has most or least"))
    seat = seat if seat is not None else 0 if beat is None else seats - 1
    if not 0 <= seat < seats or (seat == 0 and beat is not None):
        raise BalanceError(
            say("the seats are 0 to {last}, and seat 0 has no score to beat", last=seats - 1)
        )
    match = _match(task, seats, attempt.rival)
    view = own = _View(match, attempt)
    if seat and isinstance(match, Contest):
        view = _View(match, attempt, match.challengers[seat - 1], _bar(match, beat))
    choices = view.choices()
    bought: list[Choice] = []
    has_chip = not (seat or task.has_opponent)
    if extra_roll and has_chip and (with_chip := _with_chip(match, attempt, take_back)) is not None:
        if view.nodes:
            choices = _side_by_side(choices, with_chip)
        else:
            bought = [c for c in with_chip if c.action == "roll" and c.worth > choices[0].worth]
            choices = [choices[0].with_chip((bought or choices)[0])]
    state: Any = "playing" if view.nodes else "won" if view.stop == WON else "lost"
    score = None
    if task.goal.score:
        score = own.score
        state = "playing" if view.nodes else "finished"
    filled = view.states[0].roll.filled if view.states else ()
    return Advice(state, seat, score, tuple(choices), tuple(bought), filled)


@lru_cache(maxsize=1)  # Roll it asks again after every throw
def _match(task: Task, seats: int, rival: Shown | None) -> Match:
    match = match_for(task, seats, "best")
    if not isinstance(match, Versus):
        return match
    if rival is None:
        dice = [die[at % len(die)] for die, count in task.dice.kinds for at in range(count)]
        raise BalanceError(
            say(
                "the opponent throws first on this card; say what their dice show, as in "
                "--rival {throw}",
                throw=",".join(map(str, dice)),
            )
        )
    return match.facing(rival)


def _bar(match: Contest, beat: Score | None) -> int:
    """How many of the card's scores do not beat this one."""
    if beat is None:
        return 0
    goal, player = match.task.goal, match.player
    return bisect_right(
        player.scores, rank(goal, beat), key=lambda own: rank(goal, unpacked(player.machine, own))
    )


def _side_by_side(choices: list[Choice], with_chip: list[Choice]) -> list[Choice]:
    """Each choice, with what it is worth to a player who has a chip."""
    helped = {choice.move: choice for choice in with_chip}
    listed = []
    for choice in choices:
        listed.append(choice.with_chip(helped.pop(choice.move, None)))
    # Giving up the last free die is the same as stopping, unless the throw is then taken back.
    at = next((at for at, choice in enumerate(choices) if choice.action == "stop"), None)
    if at is not None:
        listed[at + 1 : at + 1] = [
            replace(ending, p=choices[at].p, mean=choices[at].mean).with_chip(ending)
            for ending in helped.values()
            if ending.action == "stop"
        ]
    return listed


def _with_chip(match: Match, attempt: AttemptSoFar, take_back: bool) -> list[Choice] | None:
    try:
        view = _View(match.with_extra_roll(take_back), attempt)
        return view.choices() if len(view.take_backs()) <= 1 else None
    except TaskError:  # the extra roll takes the card past the limits
        return None


class _View:
    """The place in a graph that an attempt has reached. A `later` seat faces a `bar`."""

    def __init__(
        self, match: Match, attempt: AttemptSoFar, later: Challenger | None = None, bar: int = 0
    ) -> None:
        self._match, self._attempt, self._later, self._bar = match, attempt, later, bar
        self._graph = graph = later.graph if later else match.player.graph
        self._task, moves = match.task, match.player.moves
        call = match.task.goal.call
        self._each = bool(call and call.each)
        self.nodes: list[int] = graph.starts[bar].tolist()  # to roll from next
        if attempt.calls and not self._each:
            self.nodes = [self.nodes[attempt.calls[0]]]
        self.stop, self._afresh = NO_STOP, True
        # On a card with rules or lines: all that fits what was typed, and the moves from there.
        self.states: list[State] = []
        self._options: list[list[Move]] = []
        self.back, self._last = -1, NO_STOP
        # With unlimited rolls, a score's total is not in the graph but in a bank: see `Luck`.
        self._at, self._bank, self._bank_before = (0, 0, 0), 0, 0
        for number, throw in enumerate(attempt.throws):
            if not self.nodes:
                raise BalanceError(
                    say(
                        "the attempt is over after throw {number}; leave out the rest",
                        number=number,
                    )
                )
            if isinstance(moves, RuledMoves):
                self.states = self._reached(number)
                classes = {moves.class_of(throw, state.roll) for state in self.states}
            else:
                classes = {moves.class_of(throw)}
            layer = graph.layers[0 if graph.cyclic else number]
            called = attempt.calls[number] if self._each else 0
            places = [(each, self.nodes[0], called) for each in classes]
            if len({self._sequel(layer, at) for at in places}) > 1:
                raise self._which_were_kept()
            self._at = at = places[0]
            if isinstance(match, Luck):
                self._bank_before, self._bank = self._bank, self._bank + match.gain(at)
            self.stop, self._afresh = int(layer.stop[at]), bool(layer.afresh[at])
            self.nodes = [int(layer.onward[at])] if layer.onward[at] >= 0 else []
            if isinstance(moves, RuledMoves):
                self.back, self._last = int(layer.back[at]), int(layer.last[at])
                self._list_options()
        self._refuse_doubt()

    def _sequel(self, layer: Layer, at: tuple[int, int, int]) -> tuple[object, ...]:
        """All that follows from a throw. With `of new`, it can depend on the dice kept for it."""
        match = self._match
        luck = (match.gain(at), match.stopping(at, self._bank)) if isinstance(match, Luck) else ()
        return *(int(table[at]) for table in layer.tables), *luck

    @property
    def score(self) -> Score | None:
        """On stopping now, for the first seat."""
        match = self._match
        if self.stop <= LOST:
            return None
        if isinstance(match, Luck):
            return round(match.stopping(self._at, self._bank_before).mean)
        return unpacked(match.player.machine, match.player.scores[self.stop - 1])

    @property
    def _objective(self) -> Objective:
        return (self._later or self._match).objective

    @cached_property
    def _tables(self) -> RuledMoves:
        moves = self._match.player.moves
        assert isinstance(moves, RuledMoves)
        return moves

    @cached_property
    def _rules(self) -> Attempt:
        match, referee, rival = self._match, self._tables.referee, self._attempt.rival
        return Attempt(self._task, 1, match.extra_roll, match.take_back, referee, rival)

    def _list_options(self) -> None:
        self._options = [list(self._rules.moves(state)) for state in self.states]
        if self.nodes and not any(move.roll for options in self._options for move in options):
            self.nodes, self.stop = [], self._last
        if all(any(move.wins for move in options) for options in self._options):
            self.nodes, self.stop = [], WON

    def _reached(self, number: int) -> list[State]:
        """The states that the rules allow for this throw, after those of the throw before."""
        attempt, task = self._attempt, self._task
        throw, held = attempt.throws[number], attempt.held[number]
        call = task.goal.calls[attempt.calls[number * self._each]] if attempt.calls else None
        if not number:
            return [self._rules.thrown(self._rules.opening, throw, call)]

        def loose(dice: Shown) -> list[tuple[int, int]]:
            """Stuck dice need no mark."""
            sides, stuck = sorted(bag(dice).elements()), task.rules_by_face.stuck
            return [(k, s) for k, s in sides if task.dice.kinds[k][0][s] not in stuck]

        def fits(move: Move, roll: Roll) -> bool:
            lines = {line for line, _ in move.placed}
            kinds = zip(throw, roll.keep, roll.rolled, strict=True)
            return (
                all(len(sides) == len(kept) + rolled for sides, kept, rolled in kinds)
                and bag(roll.keep) <= bag(throw)
                and (held is None or loose(held) == loose(roll.keep))
                and (attempt.filled is None or attempt.filled[number - 1] == lines)
            )

        moves = (move for options in self._options for move in options)
        found = dict.fromkeys(move.roll for move in moves if move.roll and fits(move, move.roll))
        if not found:
            raise BalanceError(
                say(
                    "the card's rules do not lead from throw {before} to throw {number}; list the "
                    "dice that are still in the attempt, and check any * and @",
                    before=number,
                    number=number + 1,
                )
            )
        if task.reads_new:
            return [self._rules.thrown(roll, throw, call) for roll in found]
        # The goal judges the throw alike, whichever dice were kept for it.
        state = self._rules.thrown(next(iter(found)), throw, call)
        return [replace(state, roll=roll) for roll in found]

    def _refuse_doubt(self) -> None:
        if len({state.roll.filled for state in self.states}) > 1:
            raise BalanceError(
                say(
                    "say which lines are filled: in earlier throws, write a die placed on line 2 "
                    "as 6@2, or add @0 to any die if none was placed"
                )
            )
        locks = self._task.keep == "lock"
        if len({(s.roll.tally, s.roll.keep if locks else None) for s in self.states}) > 1:
            raise self._which_were_kept()

    def _which_were_kept(self) -> BalanceError:
        if not self._could_roll_all():
            return BalanceError(
                say(
                    "say which dice were kept: in each throw, write a die that was not rolled as 6*"
                )
            )
        return BalanceError(
            say(
                "say which dice were kept: in each throw, write a die that was not rolled as "
                "6*, or add --locked none if all were always rolled"
            )
        )

    def _could_roll_all(self) -> bool:
        held = self._attempt.held
        if any(dice is not None for dice in held):
            return False
        nothing: Shown = ((),) * len(self._task.dice.kinds)
        attempt = replace(self._attempt, held=(nothing,) * len(held))
        try:
            _View(self._match, attempt, self._later, self._bar)
        except BalanceError:
            return False
        return True

    def take_backs(self) -> set[tuple[Move, ...]]:
        """The ways to take the throw back: several lists, if it is in doubt which dice stuck."""
        return {tuple(self._rules.take_backs(state)) for state in self.states}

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
