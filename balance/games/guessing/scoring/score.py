"""What one round of each card pays: exact where that can be done, and checked by simulation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from balance.arrays import Floats, Ints
from balance.defaults import Progress
from balance.errors import BalanceError
from balance.games.guessing.card import ClueCard
from balance.games.guessing.rules import GuessingRules, ScoringTable, scoring_table
from balance.games.guessing.scoring.exact import solve_printed_order, solve_random_order
from balance.games.guessing.scoring.sample import simulate_rounds
from balance.results.data import ByPosition
from balance.sim.statistics import (
    DEFAULT_SEED,
    Estimate,
    mean_of,
    rate_per_test,
    stream,
    surprising,
    wilson,
)
from balance.text.language import say


@dataclass(frozen=True)
class RoundSample:
    """Simulated rounds: the figures of `CardScore`, each with its 95% interval."""

    trials: int
    solved_at: ByPosition[Estimate]
    unsolved: Estimate
    reader_points: Estimate
    guesser_points: ByPosition[Estimate]


@dataclass(frozen=True)
class CardScore:
    """One round of a card, without steals. Guessers count from the reader's left.

    `solved_by[k][g]` is the chance that guesser `g` solves it after `k + 1` slots; the other
    figures follow from it. A simulated card's intervals are in `sample`. For an exact card
    `sample` is the check, if one was run, and `alarm` says that the two disagree.
    """

    card: ClueCard
    method: Literal["exact", "simulated"]
    solved_by: tuple[tuple[float, ...], ...]
    solved_at: tuple[float, ...]
    unsolved: float
    reader_points: float
    guesser_points: tuple[float, ...]
    sample: RoundSample | None = None
    alarm: bool = False

    @property
    def players(self) -> int:
        """The size of the table, with the reader."""
        return len(self.guesser_points) + 1

    @property
    def length(self) -> int:
        """The most slots that a round uses: all the card's, unless `guessing.slots` is fewer."""
        return len(self.solved_at)

    @property
    def pace(self) -> float:
        """The share of those slots that a round uses, on average."""
        return self.slots_used / self.length

    @property
    def reader_share(self) -> float:
        """The reader's part of all the points that the card pays; 0 if it pays none."""
        paid = self.reader_points + sum(self.guesser_points)
        return self.reader_points / paid if paid else 0.0

    @property
    def slots_used(self) -> float:
        """Slots used, on average, in all rounds. An unsolved one uses them all."""
        solved = sum(used * chance for used, chance in enumerate(self.solved_at, 1))
        return solved + self.unsolved * len(self.solved_at)

    @property
    def slots_spread(self) -> float:
        """The standard deviation of the slots that one round uses."""
        mean, at = self.slots_used, self.solved_at
        squares = sum(chance * (used - mean) ** 2 for used, chance in enumerate(at, 1))
        return math.sqrt(squares + self.unsolved * (len(at) - mean) ** 2)

    @property
    def rests_on(self) -> int:
        """How many simulated rounds the figures come from: 0 if they are exact."""
        return self.sample.trials if self.sample and self.method != "exact" else 0

    @property
    def mean_position(self) -> float | None:
        """Slots used, on average, in the rounds that are solved; None if none is."""
        solved = sum(self.solved_at)
        if not solved:
            return None
        return sum(used * chance for used, chance in enumerate(self.solved_at, 1)) / solved


def pooled_share(scores: Sequence[CardScore]) -> float:
    """The reader's part of the points from one round of each card; 0 if there are none."""
    reader = sum(score.reader_points for score in scores)
    return reader and reader / (reader + sum(sum(score.guesser_points) for score in scores))


DEFAULT_TRIALS = 10_000
# A big deck shares out the rounds that check its exact figures.
DECK_TRIALS, FEWEST_TRIALS = 400_000, 1_000
# For a card with no exact figures. Any mean of a 20-slot card is then within 0.1 points.
UNAIDED_TRIALS = 40_000
ROUNDING = 1e-14  # what is left of a chance of 0 after subtracting floats


def score_cards(
    cards: Sequence[ClueCard],
    players: int = 4,
    rules: GuessingRules | None = None,
    trials: int | None = None,
    seed: int = DEFAULT_SEED,
    progress: Progress | None = None,
) -> tuple[CardScore, ...]:
    """Score each card exactly where that can be done, and by simulation elsewhere.

    `trials` rounds a card are simulated, as a check on exact figures or in their place.
    With 0 there is no check. With 0 or None, a card that needs simulation gets `UNAIDED_TRIALS`.
    """
    rules = rules or GuessingRules()
    rules.check()
    if trials is not None and trials < 0:
        raise BalanceError(say("trials must be 0 or more, not {trials}", trials=trials))
    scores: dict[int, CardScore] = {}
    for at in solving_order(cards):
        scores[at] = _score(cards[at], players, rules, trials, seed, len(cards))
        if progress:
            progress(len(scores), len(cards))
    return tuple(scores[at] for at in range(len(cards)))


def solving_order(cards: Sequence[ClueCard]) -> list[int]:
    """Cards with the same kinds of slot share cached work, so they go together."""
    return sorted(range(len(cards)), key=lambda at: sorted(s.kind for s in cards[at].slots))


def _score(
    card: ClueCard, players: int, rules: GuessingRules, trials: int | None, seed: int, cards: int
) -> CardScore:
    rate = rate_per_test(cards)
    solve = solve_printed_order if rules.order == "printed" else solve_random_order
    exact = solve(card, players, rules)
    if exact is None:
        trials = trials or UNAIDED_TRIALS
    elif trials is None:
        trials = min(DEFAULT_TRIALS, max(FEWEST_TRIALS, DECK_TRIALS // cards))
    counts = simulate_rounds(card, players, rules, trials, stream(seed, "clues", card.id))

    solved = counts / trials if exact is None else _without_rounding(exact)
    solved_at = np.minimum(solved.sum(axis=1), 1)
    unsolved = float(_without_rounding(1 - solved_at.sum()))
    reader, solver, stumped = table = scoring_table(rules, len(card.slots))
    return CardScore(
        card=card,
        method="simulated" if exact is None else "exact",
        solved_by=tuple(map(tuple, solved.tolist())),
        solved_at=tuple(solved_at.tolist()),
        unsolved=unsolved,
        reader_points=float(reader @ solved_at + stumped * unsolved),
        guesser_points=tuple((solver @ solved).tolist()),
        sample=_sample(counts, trials, table) if trials else None,
        alarm=exact is not None and trials > 0 and disagree(solved, counts, trials, rate),
    )


def _without_rounding(chances: Floats) -> Floats:
    return np.where(chances < ROUNDING, 0.0, np.minimum(chances, 1))


def _sample(counts: Ints, trials: int, table: ScoringTable) -> RoundSample:
    reader, solver, stumped = table
    solved_at = counts.sum(axis=1)
    unsolved = trials - int(solved_at.sum())
    return RoundSample(
        trials=trials,
        solved_at=tuple(wilson(hits, trials) for hits in solved_at.tolist()),
        unsolved=wilson(unsolved, trials),
        reader_points=mean_of(
            float(reader @ solved_at + stumped * unsolved),
            float(reader**2 @ solved_at + stumped**2 * unsolved),
            trials,
        ),
        guesser_points=tuple(
            mean_of(float(solver @ wins), float(solver**2 @ wins), trials) for wins in counts.T
        ),
    )


def disagree(exact: Floats, counts: Ints, trials: int, rate: float) -> bool:
    """Whether simulated counts refute exact chances, with false alarms rarer than `rate`."""
    chances, hits = np.clip(_events(exact), 0, 1), _events(counts)
    # Counts within four standard deviations cannot fail the test.
    far = np.abs(hits - trials * chances) > 4 * np.sqrt(trials * chances * (1 - chances))
    return any(
        surprising(int(hit), trials, float(chance), rate / len(chances))
        for hit, chance in zip(hits[far], chances[far], strict=True)
    )


def _events(solved: Floats | Ints) -> Floats:
    """What is tested: each position and solver, each solver, and being solved by each position."""
    parts = solved.ravel(), solved.sum(axis=0), solved.sum(axis=1).cumsum()
    return np.concatenate(parts, dtype=np.float64)
