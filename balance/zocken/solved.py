"""Cards with their odds, and the Monte Carlo check of those odds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from balance.errors import TaskError
from balance.odds.result import Odds, trials_for
from balance.odds.sample import Sample
from balance.odds.solve import given_odds, solve_task
from balance.odds.task import seats_for
from balance.sampling import DEFAULT_SEED, FALSE_ALARM_RATE, binomial_test
from balance.zocken.card import TaskCard


@dataclass(frozen=True)
class SolvedCard:
    card: TaskCard
    odds: Odds


@dataclass(frozen=True)
class SampledCard:
    card: TaskCard
    odds: Odds
    sample: Sample | None = None  # None for given odds, no trials, or endlessly long attempts
    p_value: float | None = None  # None when there are no solved odds to test against
    alarm: bool = False  # the two methods disagree by more than chance allows


def solve_card(card: TaskCard, players: int) -> SolvedCard:
    """The card's odds at a table of this size."""
    seats = seats_for(card.players, players)
    if card.task is not None:
        return SolvedCard(card, solve_task(card.task, seats))
    if card.given is None:
        raise TaskError(f'card "{card.id}" needs a goal, or else its odds')
    return SolvedCard(card, given_odds(card.given, seats))


def sample_cards(
    solved: Sequence[SolvedCard],
    trials: int,
    seed: int = DEFAULT_SEED,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[SampledCard, ...]:
    """Play every card `trials` times and test the wins against its solved odds."""
    sampled = []
    for done, each in enumerate(solved, 1):
        sampled.append(_sample(each, trials, seed, FALSE_ALARM_RATE / len(solved)))
        if progress:
            progress(done, len(solved))
    return tuple(sampled)


def _sample(solved: SolvedCard, trials: int, seed: int, alarm_rate: float) -> SampledCard:
    card, odds = solved.card, solved.odds
    trials = trials_for(odds, trials)
    if trials == 0:
        return SampledCard(card, odds)
    sample = odds.sample(trials, seed=seed, name=card.id)
    if odds.method == "sampled":
        return SampledCard(card, odds, sample)
    p_value = binomial_test(sample.hits, sample.trials, odds.p)
    return SampledCard(card, odds, sample, p_value, p_value < alarm_rate)
