"""Example attempts played move by move, for cards on which it matters which die is which.

Before each throw, it draws many legal moves with a throw for each, and takes one that suits the
ending that is wanted. What is legal, and how the attempt ends, is for `Attempt` to say.
"""

from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from balance.arrays import Array
from balance.dice.dice import Face, face_order
from balance.dice.pool import counts_of, shown_of
from balance.explain.example import Ending, Example, ExampleDie, with_fates
from balance.explain.loaded import LONG_SHOT, loaded_throws
from balance.explain.powers import with_readings
from balance.explain.scores import rank, score_of
from balance.goals.machine import Judge, Judgement
from balance.odds.attempt.bags import SampledBags
from balance.odds.attempt.play import Attempt, Move, Roll, State
from balance.odds.attempt.referee import Referee, faces_that_matter
from balance.odds.task import Task

_TRIES = 12  # for each example
_MOST_THROWS = 40  # in one attempt
_LONG = 5  # throws
_ALL_THROWS = 400  # in the whole search


def is_one_throw(task: Task, judge: Judge) -> bool:
    """Whether a single throw tells the whole story of an attempt."""
    goal = task.goal
    story = judge.slots or task.rules or len(goal.stages) > 1 or task.form == "fill"
    return not (story or task.reads_new) and goal.may_finish(last=False)


class Playouts:
    """Searches one card for attempts with each ending that it can have."""

    def __init__(self, task: Task, seats: int) -> None:
        self.task, self.rng, self._throws = task, np.random.default_rng(0), 0
        merge = faces_that_matter(task) if task.form == "fill" else None  # for judging lines
        self.bags = SampledBags(task.dice, merge)
        self._referee = Referee(task, self.bags)
        self.attempt = Attempt(task, seats, referee=self._referee)
        self.single = is_one_throw(task, self.attempt.judge)
        self.seats, self.turns = seats, seats if task.form == "relay" and not self.single else 1
        self.rolls = 1 if self.single else self.attempt.rolls

    def examples(self) -> tuple[list[Example], list[Example]]:
        """The attempts found that win, and those that lose."""
        task, goal = self.task, self.task.goal
        delays = (0, 0, 0) if self.rolls == 1 else (0, 1)
        if goal.score:
            found = [self._find("met", 2, share) for share in (0.8, 0.5, 0.2)]
            scored = {rank(goal, e.score): e for e in found if e and e.score is not None}
            wins, losses = [scored[s] for s in sorted(scored, reverse=True)[:2]], []
            if len(wins) > 1 and self.seats > 1:
                losses = [replace(wins[1], rival=wins[0].score)]
                wins = [replace(wins[0], rival=wins[1].score)]
        else:
            wins, losses = [each for d in delays if (each := self._find("met", d))], []
        endings: list[Ending] = []
        may_miss = goal.stages or not goal.score or task.rules
        may_end = self.rolls or task.rules.must_end or task.rules.remove_dice
        if goal.form != "every" and may_miss and may_end:
            endings += ["missed"] * (1 + (self.single and not goal.score))
        if goal.unless or goal.form == "every":
            endings.insert(0, "bust")
        return wins, losses + [each for end in endings if (each := self._find(end, 1))]

    def facing(self, tried: int) -> Attempt:
        """The rules for one try. Later tries face lopsided throws, which a win may need."""
        if not self.task.goal.versus:
            return self.attempt
        dice = self.task.dice
        throws = loaded_throws(dice, np.tile(self.attempt.opening.rolled, (4, 1)), self.rng)
        rival = shown_of(throws[tried % 4 if tried > 3 else 0], dice)
        return Attempt(self.task, self.seats, referee=self._referee, rival=rival)

    def _find(self, ending: Ending, delay: int, share: float = 0.5) -> Example | None:
        for tried in range(_TRIES):
            if self._throws > _ALL_THROWS:
                break
            play = _Playout(self, ending, delay * (tried < _TRIES // 2), share, tried)
            example = play.example()
            self._throws += play.number
            if example and (ending != "met" or not example.seat):
                return example
        return None


class _Playout:
    """One attempt. It holds back for `delay` throws, and aims to outscore a `share` of throws."""

    def __init__(self, card: Playouts, aim: Ending, delay: int, share: float, tried: int) -> None:
        self.card, self.aim, self.delay, self.share, self.tried = card, aim, delay, share, tried
        self.task, self.goal, self.rng = card.task, card.task.goal, card.rng
        self.attempt, self.number = card.facing(tried), 0
        rival = self.attempt.rival
        self._rival = None if rival is None else counts_of(rival, self.task.dice)[None]

    def example(self) -> Example | None:
        """None if the attempt goes on too long, or ends otherwise than it aims to."""
        goal, opening = self.goal, self.attempt.opening
        states: list[State] = []
        made: list[Move] = []  # the move that leads to each state
        moves = [Move(opening.keep, opening)]
        while self.number < _MOST_THROWS:
            self.number += 1
            if not states or (goal.call and goal.call.each):
                call = goal.calls[self.rng.integers(len(goal.calls))]
            move, state = self._throw(moves, call)
            states.append(state)
            made.append(move)
            moves = [] if self._stops(state) else self._moves(state)
            if not moves or not moves[0].roll:
                last = moves[0] if moves else Move((), None)
                ending: Ending = "bust" if state.bust else "missed"
                ending = "met" if state.done or last.wins else ending
                if ending != self.aim:
                    return None
                return self._written(states, [*made[1:], self._closing(state, last)], ending)
        return None

    def _stops(self, state: State) -> bool:
        late = self.aim == "met" and self.number > self.delay
        return self.card.single or (late and state.done and self.attempt.may_stop(state))

    def _moves(self, state: State) -> list[Move]:
        """The moves to draw from, which fill the most lines and remove the same dice.

        They end the attempt only if they win it, or if no move rolls on.
        """
        first: list[Move] = []
        for _, alike in groupby(self.attempt.moves(state), lambda move: move.placed):
            moves = list(alike)
            first = first or moves[:1]
            if moves[0].wins or state.roll.number == self.attempt.rolls:
                break
            if rolling := [move for move in moves if move.roll]:
                lost = rolling[self.rng.integers(len(rolling)) if self.tried else 0].lost
                return [move for move in rolling if move.lost == lost]
        return first

    def _closing(self, state: State, last: Move) -> Move:
        """What to show of the last move. Dice leave only where that is why the attempt ends."""
        cut_short = self.goal.ends_when_met and not last.wins and self.number != self.card.rolls
        return replace(last, keep=()) if cut_short else Move((), None, last.placed)

    def _throw(self, moves: list[Move], call: Face) -> tuple[Move, State]:
        """Draws many of the moves with a throw for each, and makes the one that suits best."""
        dice, goal, rng = self.task.dice, self.goal, self.rng
        rolls = [move.roll for move in moves if move.roll]
        draws = (12 if self.goal.form == "fill" else 60) * (1 + self.tried)
        rolled = np.array([roll.rolled for roll in rolls])
        sizes = rolled.sum(axis=1)
        chances = 1 / np.bincount(sizes)[sizes]  # each number of dice is as likely
        drawn = rng.choice(len(rolls), 4 * draws, p=chances / chances.sum())
        kept = self.card.bags.counts([self.card.bags.of(roll.keep) for roll in rolls])
        new = loaded_throws(dice, rolled[drawn], rng)
        if self._rival is not None and self.tried > 3 and sizes[drawn[-1]] == dice.count:
            new[-1] = self._rival[0]  # many dice would never copy it by chance
        counts = kept[drawn] + new
        judged = self._judged(self.attempt.judge, rolls[0], counts, new, call)
        bust, met, done, by_zero = (
            np.broadcast_to(table, len(counts))
            for table in (judged.bust, judged.met, judged.done, judged.by_zero)
        )
        if self.goal.form == "fill":
            met, done = self._fills(rolls[0], counts, call, bust)
        weights = np.where(np.arange(4 * draws) < draws, 1.0, 1.0 if self.tried > 3 else LONG_SHOT)
        scores = None if judged.score is None else np.broadcast_to(judged.score, len(counts))
        if self.task.form == "score" and goal.all_rolls and not self.card.rolls:
            # Only dice that drop end it, so they must not be avoided for long.
            drops = [face in self.task.rules_by_face.drop for face in dice.faces]
            dropping = counts[..., drops].any(axis=(1, 2)) & (self.number > _LONG)
            weights, scores = weights * np.where(dropping, 1 / LONG_SHOT, 1), None
        way = self._choose(counts, weights * np.where(by_zero, 1e-99, 1), bust, met, done, scores)
        shown = shown_of(counts[way], dice)
        return moves[drawn[way]], self.attempt.thrown(rolls[drawn[way]], shown, call)

    def _judged(self, judge: Judge, roll: Roll, counts: Array, new: Array, call: Face) -> Judgement:
        """As `Attempt.judged`, for throws that need not have kept the same dice."""
        memory = [np.full(len(counts), each) for each in roll.memory]
        return judge.rolled(memory, counts, call, new if self.task.reads_new else None, self._rival)

    def _fills(self, roll: Roll, counts: Array, call: Face, bust: Array) -> tuple[Array, Array]:
        """Which of these throws fill a line, and which look like filling the last."""
        goal, lines = self.goal, self.attempt.fillable(roll, counts, call)
        met = (lines > 0) & ~bust
        return met, met & (len(goal.stages) - len(roll.filled) == (lines if goal.several else 1))

    def _choose(
        self, counts: Array, weights: Array, bust: Array, met: Array, done: Array, scores: Any
    ) -> int:
        """The throw that best serves the aim, with the likelier ones preferred."""
        goal, card = self.goal, self.card
        early = self.number <= self.delay and self.number != card.rolls
        others_turn = (self.number - 1) % card.turns > 0
        missed, near = ~met & ~bust, None
        if self.aim == "bust" and not early:
            wishes, near = [bust, missed], ~bust
        elif self.aim != "met" or others_turn or (early and goal.ends_when_met):
            wishes, near = [met & ~done & (self.aim != "met"), missed], met
        else:
            wishes = [met]
        allowed = next(wish for wish in (*wishes, ~bust, bust) if wish.any())
        if scores is not None and (allowed & met).any():
            order = np.flatnonzero(allowed & met)
            order = order[scores[order].argsort(kind="stable")]
            below = weights[order].cumsum()
            return int(order[below.searchsorted(below[-1] * self.share / (1 + early))])
        if near is not None and (near & ~allowed).any() and self.tried < 2:
            # Of a few likely throws, the one that is fewest pips from going the other way.
            rungs = counts.cumsum(axis=2).reshape(len(counts), -1)
            own, other = np.flatnonzero(allowed)[:30], np.flatnonzero(near & ~allowed)[:60]
            gaps = np.abs(rungs[own, None] - rungs[other]).sum(axis=2).min(axis=1)
            return int(own[gaps.argmin()])
        return int(self.rng.choice(len(counts), p=weights * allowed / (weights * allowed).sum()))

    def _written(self, states: list[State], moves: list[Move], ending: Ending) -> Example:
        colours = self.task.dice.colours or ("",)

        def order(die: ExampleDie) -> tuple[Any, ...]:
            return colours.index(die.colour), face_order(die.face)

        throws = tuple(
            tuple(sorted(self._marked(state, move), key=order))
            for state, move in zip(states, moves, strict=True)
        )
        calls = tuple(state.call for state in states) if self.goal.call else ()
        seat = (self.number - 1) % self.card.turns
        score, rival = score_of(self.attempt.judge, states[-1]), self.attempt.rival
        against = tuple(sorted(with_fates(self.task, rival), key=order)) if rival else ()
        return Example(throws, calls, ending, score, seat=seat, against=against)

    def _marked(self, state: State, move: Move) -> list[ExampleDie]:
        """The dice of a throw, with their fates and what the powers read them as."""
        dice = with_fates(self.task, state.dice, move)
        for at, die in enumerate(dice):
            if not die.fate and die.face in self.task.rules_by_face.stuck:
                dice[at] = replace(die, fate="stuck")
        if state.met or move.placed:
            return with_readings(dice, self.attempt, state, move.placed)
        return dice
