"""Monte Carlo: counts the winners of many attempts, a batch at a time."""

from dataclasses import dataclass

import numpy as np

from balance.errors import BalanceError
from balance.odds.match import Match
from balance.odds.patience import progress
from balance.odds.rolled import Rolled
from balance.playing import MOST_TRIALS
from balance.sampling import Estimate, stream, wilson

DEFAULT_TRIALS = 100_000
# An attempt at a long shot with unlimited rolls can take millions of throws.
_THROWS_A_TRIAL = 200
_FEWEST_THROWS = 50_000_000
_LONGEST_ATTEMPT = 20_000
_BATCH = 25_000  # small enough for the processor's cache


@dataclass(frozen=True)
class Sample:
    """The active player's share of `trials` attempts, with its 95% Wilson interval."""

    p: float
    low: float
    high: float
    trials: int
    hits: int
    seats: tuple[Estimate, ...]


def affordable_trials(match: Match | Rolled, trials: int) -> int:
    """Fewer trials where attempts are very long, and none where one alone takes too long."""
    if isinstance(match, Match) and match.throws > _LONGEST_ATTEMPT:
        return 0
    return min(trials, int(max(trials * _THROWS_A_TRIAL, _FEWEST_THROWS) / match.throws))


def sample(match: Match | Rolled, trials: int, seed: int, name: str) -> Sample:
    if not 1 <= trials <= MOST_TRIALS or trials != int(trials):
        raise BalanceError(f"trials must be from 1 to {MOST_TRIALS:,}, not {trials:,}")
    trials = int(trials)  # people write 1e6
    if not affordable_trials(match, trials):
        raise BalanceError(f"an attempt takes about {match.throws:,.0f} throws: too many to sample")
    rng, wins = stream(seed, name), [0] * match.seats
    for done in range(0, trials, _BATCH):
        progress(done, trials)
        winners = match.attempts(min(_BATCH, trials - done), rng)
        for seat in range(match.seats):
            wins[seat] += int(np.count_nonzero(winners == seat))
    seats = tuple(wilson(hits, trials) for hits in wins)
    return Sample(seats[0].value, seats[0].low, seats[0].high, trials, wins[0], seats)
