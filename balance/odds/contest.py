"""`most` and `least`: seats roll in turn, each knowing the score to beat.

The seats are solved from the last to the first. The *bar* is the result to beat, 0 for none.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from balance.arrays import Array
from balance.odds.graph import CHIP_STATES, HELD, DecisionGraph
from balance.odds.induction import Objective, Play, induct
from balance.odds.limits import MAX_VERDICTS, check_size, check_work, now_at
from balance.odds.match import NOBODY, WIN_OR_LOSE, Match, Player, shares
from balance.odds.strategy import Strategy
from balance.text.language import say


@dataclass(frozen=True)
class Challenger:
    """A seat after the first. Its situations are the bars."""

    player: Player
    course: DecisionGraph
    aim: Objective
    later: "Challenger | None"

    @property
    def last(self) -> bool:
        return self.later is None

    @cached_property
    def strategy(self) -> Strategy:
        return self.player.strategy(self.aim, self.course)

    @cached_property
    def raises(self) -> tuple[Array, int]:
        """[bar, new bar] weights, with 0 for failing to beat it, and the weight of one attempt.
        The last seat's score does not matter, so all its new bars are 1."""
        if self.last:
            solution = induct(self.player.moves, self.course, self.aim, choose=False)
            beats = np.array(solution.values, object)
            return np.column_stack([solution.whole - beats, beats]), solution.whole
        ends, _, whole = self.strategy.follow()
        bars = len(self.course.starts)
        raises = np.zeros((bars, bars), object)
        raises.flat[: ends.shape[1]] = ends[:, :, HELD].sum(axis=0)
        raises[:, 0] = whole - raises[:, 1:].sum(axis=1)
        return raises, whole

    @cached_property
    def holds(self) -> tuple[Array, int]:
        """For each bar, the weight that neither this seat nor a later one beats it."""
        raises, whole = self.raises
        later = self.later.holds[0] if self.later else 1
        return raises[:, 0] * later, whole * self.aim.whole


def challenger(player: Player, play: Play, later: Challenger | None) -> Challenger:
    bars = np.arange(player.course.results)
    beats = bars > bars[:, None]
    if later is None:
        aim = Objective(WIN_OR_LOSE, play=play)
        return Challenger(player, player.course.facing(beats.astype(int)), aim, None)
    holds, whole = later.holds
    # A result is bar × bars + new bar, so that one pass tells the bars' weights apart.
    payoff = np.tile(np.append(0, holds[1:]), len(bars))
    course = player.course.facing(beats * (bars[:, None] * len(bars) + bars))
    return Challenger(player, course, Objective(payoff, whole, play=play), later)


class Contest(Match):
    @cached_property
    def challengers(self) -> list[Challenger]:
        if self.extra_roll:
            return self.plain.challengers
        player, course = self.player, self.player.course
        copies = course.results * (self.seats > 1)
        pairs = copies * (CHIP_STATES * len(course.layers) if self.seats > 2 else 1)
        cases = copies * (course.nodes * player.machine.readings + pairs)
        fix = f"use fewer dice or rolls, or fewer than its {course.results - 1:,} different scores"
        check_size(cases, MAX_VERDICTS, "cases", fix, "goal")
        if self.seats > 2:
            largest = player.moves.outcomes ** (len(course.layers) * (self.seats - 1))
            entries = copies * player.moves.steps * (1 + (self.play == "casual"))
            all_seats = (self.seats - 2) * course.nodes * entries
            check_work(all_seats, largest, max(course.widths) * entries)
        seats: list[Challenger] = []
        for seat in reversed(range(1, self.seats)):
            now_at(say("the play of seat {seat}", seat=seat))
            seats.insert(0, challenger(player, self.play, seats[0] if seats else None))
            _ = seats[0].holds
        now_at(say("the play of seat {seat}", seat=0))
        return seats

    @cached_property
    def aim(self) -> Objective:
        holds, whole = np.ones(self.player.course.results, object), 1
        if self.challengers:
            holds, whole = self.challengers[0].holds
        return Objective(np.append(0, holds[1:]), whole, play=self.play)

    def _joint(self) -> Array:
        aim = self.aim
        ends, _, whole = self.strategy.follow()
        ends = ends.sum(axis=0)
        bar = np.array([ends[:, HELD], ends[:, HELD + 1 :].sum(axis=1)])  # [chip spent, bar]
        joint = [shares(bar @ aim.payoff, whole * aim.whole)]
        for seat in self.challengers:
            raises, attempt = seat.raises
            raised, whole = bar @ raises, whole * attempt
            raised[:, 0] = 0
            joint.append(
                shares(raised @ seat.aim.payoff[: raised.shape[1]], whole * seat.aim.whole)
            )
            bar = bar * raises[:, 0] + (0 if seat.last else raised)
        return np.column_stack([*joint, shares(bar[:, 0], whole)])

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        bar, _, _ = self.strategy.play(np.zeros(trials, np.intp), rng)
        winners = np.where(bar > 0, 0, NOBODY)
        for seat, challenger in enumerate(self.challengers, start=1):
            result, _, _ = challenger.strategy.play(bar, rng)
            winners = np.maximum(winners, (result > 0) * (seat + 1) + NOBODY)
            bar = np.maximum(bar, result - bar * self.player.course.results)
        return winners
