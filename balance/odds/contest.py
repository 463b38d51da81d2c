"""`most` and `least`: seats roll in turn, each knowing the score to beat.

The seats are solved from the last to the first. The *bar* is the result to beat, 0 for none.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from balance.arrays import Array
from balance.odds.attempt.play import HELD
from balance.odds.graph import CHIP_STATES, DecisionGraph
from balance.odds.induction import Objective, induct
from balance.odds.limits import MAX_JUDGEMENTS, check_size, check_work, now_at
from balance.odds.match import NOBODY, WIN_OR_LOSE, Match, Player, shares
from balance.odds.strategy import Strategy
from balance.text.language import say
from balance.text.numbers import whole


@dataclass(frozen=True)
class Challenger:
    """A seat after the first. It starts from one node of its graph for each bar."""

    player: Player
    graph: DecisionGraph
    objective: Objective
    later: "Challenger | None"

    @property
    def last(self) -> bool:
        """Whether no seat comes after it."""
        return self.later is None

    @cached_property
    def strategy(self) -> Strategy:
        """Its way of playing against every bar."""
        return self.player.strategy(self.objective, self.graph)

    @cached_property
    def raises(self) -> tuple[Array, int]:
        """[bar, new bar] weights, with 0 for failing to beat it, and the weight of one attempt.
        The last seat's score does not matter, so all its new bars are 1."""
        if self.last:
            solution = induct(self.player.moves, self.graph, self.objective, choose=False)
            beats = np.array(solution.values, object)
            return np.column_stack([solution.denominator - beats, beats]), solution.denominator
        ends, _, denominator = self.strategy.follow()
        bars = len(self.graph.starts)
        raises = np.zeros((bars, bars), object)
        raises.flat[: ends.shape[1]] = ends[:, :, HELD].sum(axis=0)
        raises[:, 0] = denominator - raises[:, 1:].sum(axis=1)
        return raises, denominator

    @cached_property
    def holds(self) -> tuple[Array, int]:
        """For each bar, the weight that neither this seat nor a later one beats it."""
        raises, denominator = self.raises
        later = self.later.holds[0] if self.later else 1
        return raises[:, 0] * later, denominator * self.objective.denominator


class Contest(Match):
    """Seat 0 plays for the chance that no later seat beats its score."""

    @property
    def _to_win(self) -> Objective:
        return Objective(WIN_OR_LOSE, fewest_rolls=self.task.rolls is None, play=self.play)

    @cached_property
    def challengers(self) -> list[Challenger]:
        """The seats after the first, solved from the last one back."""
        player = self.player
        if self.extra_roll:
            if np.array_equal(player.scores, self.plain.player.scores):
                return self.plain.challengers
            player = Player(self.task, self.seats, False, player.scores)
        graph = player.graph
        copies = graph.results * (self.seats > 1)
        pairs = copies * (CHIP_STATES * len(graph.layers) if self.seats > 2 else 1)
        cases = copies * (graph.nodes * player.machine.classes + pairs)
        fix = say(
            "use fewer dice or rolls, or fewer than its {count} different scores",
            count=whole(graph.results - 1),
        )
        check_size(cases, MAX_JUDGEMENTS, say("cases"), fix, "goal")
        if self.seats > 2:
            largest = player.moves.outcomes ** (len(graph.layers) * (self.seats - 1))
            entries = copies * player.moves.steps * (1 + (self.play == "casual"))
            all_seats = (self.seats - 2) * graph.nodes * entries
            check_work(all_seats, largest, max(graph.widths) * entries)
            # A refusal of the last seat but one should not wait for the last to be solved.
            between = graph.against_every_bar(last=False)
            entries = player.moves.steps * self._to_win.criteria
            largest = player.moves.outcomes ** (2 * len(graph.layers))
            check_work(between.nodes * entries, largest, max(between.widths) * entries)
        seats: list[Challenger] = []
        for seat in reversed(range(1, self.seats)):
            now_at(say("the play of seat {seat}", seat=seat))
            if seats:
                holds, denominator = seats[0].holds
                payoff = np.tile(np.append(0, holds[1:]), graph.results)
                objective = replace(self._to_win, payoff=payoff, denominator=denominator)
                seats.insert(0, Challenger(player, between, objective, seats[0]))
            else:
                last = graph.against_every_bar(last=True)
                seats.append(Challenger(player, last, self._to_win, None))
            _ = seats[0].holds
        now_at(say("the play of seat {seat}", seat=0))
        return seats

    @cached_property
    def objective(self) -> Objective:
        """Each score pays the chance that it holds."""
        holds, denominator = np.ones(self.player.graph.results, object), 1
        if self.challengers:
            holds, denominator = self.challengers[0].holds
        return replace(self._to_win, payoff=np.append(0, holds[1:]), denominator=denominator)

    def _joint(self) -> Array:
        objective = self.objective
        ends, _, denominator = self.strategy.follow()
        ends = ends.sum(axis=0)
        bar = np.array([ends[:, HELD], ends[:, HELD + 1 :].sum(axis=1)])  # [chip spent, bar]
        joint = [shares(bar @ objective.payoff, denominator * objective.denominator)]
        for seat in self.challengers:
            raises, attempt = seat.raises
            raised, denominator = bar @ raises, denominator * attempt
            raised[:, 0] = 0
            joint.append(
                shares(
                    raised @ seat.objective.payoff[: raised.shape[1]],
                    denominator * seat.objective.denominator,
                )
            )
            bar = bar * raises[:, 0] + (0 if seat.last else raised)
        return np.column_stack([*joint, shares(bar[:, 0], denominator)])

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """Plays the seats in turn, each against the best score so far."""
        bar, _, _ = self.strategy.play(np.zeros(trials, np.intp), rng)
        winners = np.where(bar > 0, 0, NOBODY)
        for seat, challenger in enumerate(self.challengers, start=1):
            result, _, _ = challenger.strategy.play(bar, rng)
            winners = np.maximum(winners, (result > 0) * (seat + 1) + NOBODY)
            bar = np.maximum(bar, result - bar * self.player.graph.results)
        return winners
