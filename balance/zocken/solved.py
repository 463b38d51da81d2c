"""Cards with their odds, and the Monte Carlo check of those odds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from balance.errors import TaskError
from balance.odds.aim import Play
from balance.odds.result import Odds, trials_for
from balance.odds.rolled import needs_no_decisions
from balance.odds.sample import DEFAULT_TRIALS, Sample
from balance.odds.solve import given_odds, solve_task
from balance.odds.task import Task, seats_for
from balance.playing import Progress
from balance.sampling import DEFAULT_SEED, rate_per_test, surprising
from balance.zocken.card import TaskCard


@dataclass(frozen=True)
class Basis:
    """How the cards are played, and how one that is too big to solve is rolled instead."""

    play: Play = "best"
    trials: int = DEFAULT_TRIALS
    seed: int = DEFAULT_SEED


USUAL = Basis()


@dataclass(frozen=True)
class SolvedCard:
    card: TaskCard
    odds: Odds
    sample: Sample | None = None  # the trials behind odds that are only sampled


@dataclass(frozen=True)
class SampledCard:
    card: TaskCard
    odds: Odds
    sample: Sample | None = None  # None for given odds, no trials, or endlessly long attempts
    alarm: bool = False  # the two methods disagree by more than chance allows


def solve_card(card: TaskCard, players: int, basis: Basis = USUAL) -> SolvedCard:
    """The card's odds at a table of this size."""
    seats = seats_for(card.players, players)
    if card.task is None:
        if card.given is None:
            raise TaskError(f'card "{card.id}" needs a goal, or else its odds')
        return SolvedCard(card, given_odds(card.given, seats))
    odds = solve_task(card.task, seats, "best" if needs_no_decisions(card.task) else basis.play)
    if odds.method != "sampled":
        return SolvedCard(card, odds)
    return SolvedCard(card, *_rolled(card.task, seats, card.id, basis.trials, basis.seed))


def solved_for(solved: SolvedCard, players: int, basis: Basis = USUAL) -> SolvedCard:
    """The same card at another table. Only an all-player card's odds change."""
    return solve_card(solved.card, players, basis) if solved.card.players == "all" else solved


@lru_cache(maxsize=4096)
def _rolled(task: Task, seats: int, id: str, trials: int, seed: int) -> tuple[Odds, Sample]:
    odds = solve_task(task, seats)
    sample = odds.sample(trials_for(odds, trials), seed=seed, name=id)
    shares = tuple(seat.value for seat in sample.seats)
    return replace(odds, _chances=shares, interval=sample.seats[0]), sample


def sample_cards(
    solved: Sequence[SolvedCard],
    trials: int,
    seed: int = DEFAULT_SEED,
    progress: Progress | None = None,
) -> tuple[SampledCard, ...]:
    """Play every card `trials` times and test the wins against its solved odds."""
    sampled = []
    for done, each in enumerate(solved, 1):
        sampled.append(sample_card(each, trials, seed, rate_per_test(len(solved))))
        if progress:
            progress(done, len(solved))
    return tuple(sampled)


def sample_card(solved: SolvedCard, trials: int, seed: int, alarm_rate: float) -> SampledCard:
    card, odds = solved.card, solved.odds
    if solved.sample or not (trials := trials_for(odds, trials)):
        return SampledCard(card, odds, solved.sample)
    sample = odds.sample(trials, seed, card.id)
    return SampledCard(card, odds, sample, surprising(sample.hits, trials, odds.p, alarm_rate))
