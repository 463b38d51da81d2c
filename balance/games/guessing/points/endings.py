"""How a deck's rounds end, whatever they pay: at which position, and with whose guess."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Literal, NamedTuple

import numpy as np

from balance.arrays import Floats
from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.rules import GuessingRules, scoring_table
from balance.games.guessing.scoring.draws import Draws, draw
from balance.games.guessing.scoring.sample import simulate_mixed_rounds
from balance.games.guessing.scoring.score import ROUNDING, CardScore, score_cards
from balance.games.guessing.scoring.uncertainty import has_intervals
from balance.sim.statistics import stream

ROUNDS = 40_000  # for each simulated table size, shared equally among the cards
DRAWN_DECKS = 16  # that show how far a figure of fitted cards may be out
MOST_QUICK_CARDS = 30
MOST_QUICK_PLAYERS = 4  # past this, "?" and action slots make a random order slow to solve

Method = Literal["exact", "simulated"]


class Part(NamedTuple):
    """The rounds of one length, as chances among all the deck's rounds."""

    solved: Floats  # [position, guesser]
    unsolved: float


@dataclass(frozen=True)
class Endings:
    """One round of a card drawn at random. `trials` is 0 if the chances are exact."""

    parts: Mapping[int, Part]  # by the length of the round
    trials: int
    # The `chances` of other decks that this one may really be. They are slow, so found on demand.
    drawn: Callable[[], Sequence[Floats]] = field(default=tuple, compare=False)

    @property
    def players(self) -> int:
        """The size of the table, with the reader."""
        return int(self.parts[self.length].solved.shape[1]) + 1

    @property
    def length(self) -> int:
        """That of the longest round."""
        return max(self.parts)

    @property
    def method(self) -> Method:
        """How the chances were found."""
        return "simulated" if self.trials else "exact"

    @property
    def unsolved(self) -> float:
        """The chance that nobody solves the card."""
        return sum(part.unsolved for part in self.parts.values())

    @cached_property
    def chances(self) -> Floats:
        """The chance of each ending, in the order of `points`."""
        return np.concatenate([np.append(*part) for part in self.parts.values()])

    def points(self, rules: GuessingRules) -> Floats:
        """What each ending (rows) pays each seat (columns), the reader's first."""
        rows, guessers = [], self.players - 1
        for length in self.parts:
            reader, solver, stumped = scoring_table(rules, length)
            solvers = np.kron(solver[:, None], np.eye(guessers))
            rows += [np.column_stack([reader.repeat(guessers), solvers])]
            rows += [np.array([[stumped, *[0] * guessers]])]
        return np.vstack(rows)

    def reader_share(self, rules: GuessingRules) -> float:
        """The reader's part of all the points paid; 0 if there are none."""
        means = self.chances @ self.points(rules)
        return float(means[0] / (means.sum() or 1))

    def error(self, values: Floats) -> float:
        """The standard error of the mean of a value that each ending has."""
        variance = self.chances @ (values - self.chances @ values) ** 2
        return math.sqrt(variance / self.trials) if self.trials else 0.0


def scored_endings(scores: Sequence[CardScore]) -> Endings:
    """The mean of the cards' own figures."""
    parts = {}
    for length in sorted({score.length for score in scores}):
        alike = [score for score in scores if score.length == length]
        solved = np.sum([score.solved_by for score in alike], axis=0) / len(scores)
        parts[length] = Part(solved, sum(score.unsolved for score in alike) / len(scores))
    fewest = min((score.rests_on for score in scores if score.rests_on), default=0)
    return Endings(parts, fewest * len(scores))


def is_quick(cards: Sequence[ClueCard], players: int, rules: GuessingRules) -> bool:
    """Whether exact figures at this table size take only a moment."""
    plain = rules.order == "printed" or all(c.count("clue") == len(c.slots) for c in cards)
    return len(cards) <= MOST_QUICK_CARDS and (plain or players <= MOST_QUICK_PLAYERS)


def solved_endings(
    cards: Sequence[ClueCard], players: int, rules: GuessingRules, seed: int
) -> Endings:
    """Exact wherever the round is, however long that takes."""
    if rules.order == "random" and len(set(rules.guesser_skills(players))) > 1:
        return simulated_endings(cards, players, rules, seed)
    return scored_endings(score_cards(cards, players, rules, 0, seed))


def simulated_endings(
    cards: Sequence[ClueCard], players: int, rules: GuessingRules, seed: int
) -> Endings:
    """From `ROUNDS` rounds."""
    each, rng = math.ceil(ROUNDS / len(cards)), stream(seed, "reader's share", players)
    parts: dict[int, Part] = {}
    for size in sorted({len(card.slots) for card in cards}):
        alike = sorted((card for card in cards if len(card.slots) == size), key=lambda c: c.id)
        solved = simulate_mixed_rounds(alike, players, rules, each, rng) / (each * len(cards))
        unsolved = len(alike) / len(cards) - float(solved.sum())
        before = parts.get(len(solved), Part(0 * solved, 0.0))
        parts[len(solved)] = Part(
            before.solved + solved, before.unsolved + (unsolved if unsolved > ROUNDING else 0)
        )
    return Endings(parts, each * len(cards))


def with_doubt(
    ends: Endings, cards: Sequence[ClueCard], rules: GuessingRules, seed: int
) -> Endings:
    """The endings of these cards, with those of some draws of the fitted ones."""

    def one(card: ClueCard, draws: Draws, at: int) -> ClueCard:
        row = 1 + at * (len(draws.familiarity) - 1) // DRAWN_DECKS
        figures = enumerate(zip(draws.kinds, draws.strengths[row].tolist(), strict=True), 1)
        slots = tuple(Slot(kind, "", strength, number) for number, (kind, strength) in figures)
        return ClueCard(card.id, "", "", slots, float(draws.familiarity[row]))

    @cache
    def drawn() -> list[Floats]:
        fitted = {card.id: draw(card, rules) for card in cards if has_intervals(card)}
        decks = (
            [one(card, fitted[card.id], at) if card.id in fitted else card for card in cards]
            for at in range(DRAWN_DECKS if fitted else 0)
        )
        return [simulated_endings(deck, ends.players, rules, seed).chances for deck in decks]

    return replace(ends, drawn=drawn)
