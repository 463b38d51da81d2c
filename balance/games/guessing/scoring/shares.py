"""The reader's share of a deck's points, at each table size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import numpy as np

from balance.defaults import TABLE_SIZES
from balance.games.guessing.card import ClueCard
from balance.games.guessing.rules import GuessingRules, scoring_table
from balance.games.guessing.scoring.sample import simulate_mixed_rounds
from balance.games.guessing.scoring.score import CardScore, score_cards
from balance.sim.statistics import DEFAULT_SEED, Z95, stream

ROUNDS = 40_000  # for each simulated table size, shared equally among the cards
MOST_EXACT_CARDS = 30
MOST_EXACT_PLAYERS = 4  # past this, "?" and action slots make a random order slow to solve


@dataclass(frozen=True)
class ReaderShare:
    """The reader's part of all points paid. `low` and `high` equal it when it is exact."""

    players: int
    reader_share: float
    method: Literal["exact", "simulated"]
    low: float
    high: float

    @property
    def interval(self) -> tuple[float, float] | None:
        """Its 95% interval, if it is simulated."""
        return None if self.method == "exact" else (self.low, self.high)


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
        if players == scores[0].players:
            known = scores
        elif quick and solvable:
            known = score_cards(cards, players, rules, 0, seed)
        if not known or any(score.method != "exact" for score in known):
            return _simulated(cards, players, rules, seed)
        return exact_share(known)

    return tuple(map(at, TABLE_SIZES))


def exact_share(scores: Sequence[CardScore]) -> ReaderShare:
    """The share at the table size of these scores, which must be exact."""
    share = pooled_share(scores)
    return ReaderShare(scores[0].players, share, "exact", share, share)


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
    return ReaderShare(players, share, "simulated", max(0.0, share - half), min(1.0, share + half))
