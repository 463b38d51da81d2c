"""Scoring by clue position: what one round of each card pays, and the reader's share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from balance.arrays import Floats, Ints
from balance.defaults import TABLE_SIZES, Progress
from balance.errors import BalanceError
from balance.games.guessing.card import ClueCard
from balance.games.guessing.exact import solve_printed_order, solve_random_order
from balance.games.guessing.rules import GuessingRules, ScoringTable, scoring_table
from balance.statistics import (
    DEFAULT_SEED,
    Z95,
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
    solved_at: tuple[Estimate, ...]
    unsolved: Estimate
    reader_points: Estimate
    guesser_points: tuple[Estimate, ...]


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


CHUNK_SLOTS = 400_000  # rounds times slots held at once


def simulate_rounds(
    card: ClueCard, players: int, rules: GuessingRules, trials: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """How many rounds were solved at each position (rows) by each guesser (columns)."""
    return simulate_mixed_rounds([card], players, rules, trials, rng)


def simulate_mixed_rounds(
    cards: Sequence[ClueCard],
    players: int,
    rules: GuessingRules,
    each: int,
    rng: np.random.Generator,
) -> NDArray[np.int64]:
    """The same counts, summed over `each` rounds of several cards of one length."""
    size = len(cards[0].slots)
    solved = np.zeros((size, players - 1), np.int64)
    chunk = max(1, CHUNK_SLOTS // size)
    together = max(1, chunk // max(1, each))
    for first in range(0, len(cards), together):
        some = cards[first : first + together]
        for done in range(0, each, chunk):
            solved += _play(some, players, rules, min(chunk, each - done), rng)
    return solved


def _play(
    cards: Sequence[ClueCard],
    players: int,
    rules: GuessingRules,
    each: int,
    rng: np.random.Generator,
) -> NDArray[np.int64]:
    slots = [slot for card in cards for slot in card.printed]
    size, guessers, rounds = len(cards[0].slots), players - 1, each * len(cards)
    miss = np.array([1 - rules.slot_strength(slot) for slot in slots])
    is_clue = np.array([slot.kind == "clue" for slot in slots])
    is_question = np.array([slot.kind == "question" for slot in slots])

    # One draw a guesser stands for one a clue: they have recognised the answer as soon as
    # the chance of missing all that was said falls below their bar. It never falls below 0.
    bar = rng.random((guessers, rounds))
    for row, skill in zip(bar, rules.guesser_skills(players), strict=True):
        row **= 1 / skill
    if any(card.familiarity < 1 for card in cards):
        bar *= rng.random(bar.shape) < np.repeat([card.familiarity for card in cards], each)
    bars = bar.ravel()

    numbers = np.arange(len(slots), dtype=np.min_scalar_type(len(slots))).reshape(-1, size)
    tray = np.ascontiguousarray(np.repeat(numbers.T, each, axis=1))
    left = (np.arange(guessers) + 1) % guessers
    solved = np.zeros((size, guessers), np.int64)
    # These three hold only the rounds that are still going.
    live, turn, missed = np.arange(rounds), np.zeros(rounds, np.intp), np.ones(rounds)

    for position in range(size):
        if rules.order == "random":
            # A Fisher-Yates shuffle, taken only as far as each round needs it.
            picked = rng.integers(position, size, len(live)) * rounds + live
            slot = tray.take(picked).astype(np.intp)
            tray.ravel()[picked] = tray[position].take(live)
        else:
            slot = tray[position].take(live).astype(np.intp)
        missed *= miss[slot]
        right = is_clue[slot] & (missed < bars[turn * rounds + live])

        rolling = np.flatnonzero(is_question[slot])
        while len(rolling):
            asking = rolling[rng.random(len(rolling)) < rules.question_chance]
            missed[asking] *= 1 - rules.question_strength
            knows = missed[asking] < bars[turn[asking] * rounds + live[asking]]
            right[asking] = knows
            rolling = asking[~knows]
            turn[rolling] = left[turn[rolling]]

        solved[position] = np.bincount(turn[np.flatnonzero(right)], minlength=guessers)
        going = np.flatnonzero(~right)
        if not len(going):
            break
        live, turn, missed = live[going], left[turn[going]], missed[going]
    return solved


__all__ = ["DEFAULT_TRIALS", "CardScore", "RoundSample", "score_cards", "solving_order"]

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


ROUNDS = 40_000  # for each simulated table size, shared equally among the cards
MOST_EXACT_CARDS = 30
MOST_EXACT_PLAYERS = 4  # past this, "?" and action slots make a random order slow to solve


@dataclass(frozen=True)
class ReaderShare:
    """The reader's part of all points paid. `low` and `high` equal it when it is exact."""

    players: int
    method: Literal["exact", "simulated"]
    share: float
    low: float
    high: float


def reader_shares(
    scores: Sequence[CardScore], rules: GuessingRules, seed: int = DEFAULT_SEED
) -> tuple[ReaderShare, ...]:
    """The share at 2 to 6 players: exact at the scores' own table size, and where it is quick."""
    cards = [score.card for score in scores]
    plain = rules.order == "printed" or all(c.count("clue") == len(c.slots) for c in cards)

    def at(players: int) -> ReaderShare:
        known: Sequence[CardScore] = ()
        quick = len(cards) <= MOST_EXACT_CARDS and (plain or players <= MOST_EXACT_PLAYERS)
        solvable = rules.order == "printed" or len(set(rules.guesser_skills(players))) == 1
        if players == len(scores[0].guesser_points) + 1:
            known = scores
        elif quick and solvable:
            known = score_cards(cards, players, rules, 0, seed)
        if not known or any(score.method != "exact" for score in known):
            return _simulated(cards, players, rules, seed)
        share = pooled_share(known)
        return ReaderShare(players, "exact", share, share, share)

    return tuple(map(at, TABLE_SIZES))


def pooled_share(scores: Sequence[CardScore]) -> float:
    """The reader's part of the points from one round of each card; 0 if there are none."""
    reader = sum(score.reader_points for score in scores)
    return reader and reader / (reader + sum(sum(score.guesser_points) for score in scores))


def _simulated(
    cards: Sequence[ClueCard], players: int, rules: GuessingRules, seed: int
) -> ReaderShare:
    each, rng = math.ceil(ROUNDS / len(cards)), stream(seed, "reader's share", players)
    outcomes: list[tuple[int, int, int]] = []
    ordered = sorted(cards, key=lambda card: (len(card.slots), card.id))
    for slots, group in groupby(ordered, key=lambda card: len(card.slots)):
        alike, table = list(group), scoring_table(rules, slots)
        solved = simulate_mixed_rounds(alike, players, rules, each, rng).sum(axis=1)
        outcomes += zip(solved, table.reader, table.reader + table.solver, strict=True)
        outcomes += [(each * len(alike) - solved.sum(), table.unsolved, table.unsolved)]
    rounds, reader, paid = np.array(outcomes, np.float64).T
    total = float(rounds @ paid) or 1.0
    share = float(rounds @ reader) / total
    # The delta method, for a ratio of two means.
    half = Z95 * math.sqrt(rounds @ (reader - share * paid) ** 2) / total
    return ReaderShare(players, "simulated", share, max(0.0, share - half), min(1.0, share + half))
