"""Monte Carlo: attempts with real dice, by the solved strategy or where none is needed."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from balance.arrays import Array
from balance.defaults import MOST_TRIALS
from balance.dice.ladder import draw
from balance.errors import BalanceError
from balance.goals.evaluate import LARGEST
from balance.goals.machine import Judge
from balance.odds.attempt.play import throws_allowed
from balance.odds.knockout import last_seat_left
from balance.odds.limits import progress
from balance.odds.match import NOBODY, Match
from balance.odds.placings import placed_seat
from balance.odds.score import Scoring
from balance.odds.task import Task
from balance.odds.whole_throws import roll_all
from balance.sim.statistics import Estimate, mean_of, stream, wilson
from balance.text.language import digits, say
from balance.text.numbers import whole

DEFAULT_TRIALS = 100_000
# An attempt at a long shot with unlimited rolls can take millions of throws.
_THROWS_A_TRIAL = 200
_FEWEST_THROWS = 50_000_000
_LONGEST_ATTEMPT = 20_000
_BATCH = 25_000  # small enough for the processor's cache
_AT_ONCE = 4_000_000  # face counts, or dice, held at a time


def needs_no_decisions(task: Task) -> bool:
    """Whether the player has nothing to choose, so that the card can be rolled unsolved."""
    if task.rolls is None or task.goal.call or task.form in ("fill", "score"):
        return False
    if task.rules and task.rolls > 1:
        return False
    if task.rolls == 1 or task.form == "relay":
        return True
    return task.keep == "no" and (task.form != "contest" or task.goal.all_rolls)


class SampledOdds:
    """Rolls many attempts at once, for a card that is too big to solve and has no choices."""

    def __init__(self, task: Task, seats: int) -> None:
        self.task, self.seats = task, seats
        self._judge = Judge(task.goal, task.dice)
        self._rolls = throws_allowed(task, task.rolls, seats) or 1
        # Each die is handled singly.
        self.throws = float(seats * (task.rolls or 1) * task.dice.count)

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """The winning seat of each attempt, or `NOBODY`."""
        dice = self.task.dice
        batch = _AT_ONCE // max(len(dice.faces) * max(1, len(dice.colours)), dice.count)
        sizes = (min(batch, trials - done) for done in range(0, trials, batch))
        return np.concatenate([self._winners(size, rng) for size in sizes])

    def _winners(self, trials: int, rng: np.random.Generator) -> Array:
        if self.task.goal.versus:
            return np.where(self._attempt(trials, rng, self._throw(trials, rng))[0], 0, 1)
        if self.task.form == "relay":
            won, rank = self._attempt(trials, rng)
            return np.where(won, (-rank - 1) % self.seats, NOBODY)
        if self.task.form == "knockout":

            def values(count: int) -> Array:
                return np.hstack([self._attempt(trials, rng)[1] for _ in range(count // trials)])

            return last_seat_left(self.seats, trials, values)
        seats = [self._attempt(trials, rng) for _ in range(self.seats)]
        ranks = np.array([np.where(won, rank, -LARGEST - 1) for won, rank in seats])
        if self.task.form in ("unique", "second"):
            return placed_seat(self.task.form, ranks, ranks >= -LARGEST)
        return np.where(ranks.max(axis=0) >= -LARGEST, ranks.argmax(axis=0), NOBODY)

    def _attempt(
        self, trials: int, rng: np.random.Generator, rival: Array | None = None
    ) -> tuple[Array, Array]:
        """Who has won or scored, and how well: the score, or minus the roll they finished on."""
        goal, rolls = self.task.goal, self._rolls
        won, rank = np.zeros(trials, bool), np.zeros(trials, np.int64)
        playing = np.arange(trials)
        memory = [np.full(trials, value) for value in self._judge.starts[0]]
        for roll in range(1, rolls + 1):
            facing = None if rival is None else rival[playing]
            judgement = self._judge.rolled(memory, self._throw(len(playing), rng), rival=facing)
            if goal.is_judged(roll == rolls):
                self._judge.refuse_by_zero(judgement.by_zero)
            wins = np.broadcast_to(judgement.done & goal.may_finish(roll == rolls), playing.shape)
            won[playing] = wins
            rank[playing] = -roll if judgement.score is None else judgement.score
            on = ~np.broadcast_to(judgement.over, playing.shape)
            playing = playing[on]
            memory = [np.broadcast_to(column, on.shape)[on] for column in judgement.memory]
            if not len(playing):
                break
        return won, rank

    def _throw(self, trials: int, rng: np.random.Generator) -> Array:
        """The face counts of so many throws of all the dice."""
        dice = self.task.dice
        if dice.colours or dice.explodes or self.task.goal.powers:
            return roll_all(dice, trials, partial(draw, rng))
        rows = np.arange(trials)[:, None] * len(dice.faces)
        shown = [
            rows + rng.choice([dice.faces.index(face) for face in die], (trials, count))
            for die, count in dice.kinds
        ]
        counts = np.bincount(np.hstack(shown).ravel(), minlength=rows.size * len(dice.faces))
        return counts.reshape(trials, -1)


@dataclass(frozen=True)
class Sample:
    """The active player's share of `trials` attempts, with its 95% Wilson interval."""

    p: float
    low: float
    high: float
    trials: int
    hits: int
    seats: tuple[Estimate, ...]
    mean: Estimate | None = None  # of a `score` card


def affordable_trials(match: Match | SampledOdds, trials: int) -> int:
    """Fewer trials where attempts are very long, and none where one alone takes too long."""
    if isinstance(match, Match) and match.throws > _LONGEST_ATTEMPT:
        return 0
    return min(trials, int(max(trials * _THROWS_A_TRIAL, _FEWEST_THROWS) / match.throws))


def sample(match: Match | SampledOdds, trials: int, seed: int, name: str) -> Sample:
    """Plays so many `trials` with real dice, on the random stream of `seed` and `name`."""
    if not 1 <= trials <= MOST_TRIALS or trials != int(trials):
        raise BalanceError(
            say(
                "trials must be from 1 to {most}, not {trials}",
                most=whole(MOST_TRIALS),
                trials=digits(format(trials, ",")),
            )
        )
    trials = int(trials)  # people write 1e6
    if not affordable_trials(match, trials):
        raise BalanceError(
            say(
                "an attempt takes about {throws} throws: too many to sample",
                throws=whole(round(match.throws)),
            )
        )
    rng, wins = stream(seed, name), [0] * match.seats
    total = squares = 0.0
    for done in range(0, trials, _BATCH):
        progress(done, trials)
        size = min(_BATCH, trials - done)
        if isinstance(match, Scoring):
            winners, scores = match.scored(size, rng)
            total, squares = total + float(scores.sum()), squares + float(scores @ scores)
        else:
            winners = match.attempts(size, rng)
        for seat in range(match.seats):
            wins[seat] += int(np.count_nonzero(winners == seat))
    seats = tuple(wilson(hits, trials) for hits in wins)
    mean = mean_of(total, squares, trials) if isinstance(match, Scoring) else None
    return Sample(seats[0].value, seats[0].low, seats[0].high, trials, wins[0], seats, mean)
