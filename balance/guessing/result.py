"""What a round of one card comes to."""

import math
from dataclasses import dataclass
from typing import Literal

from balance.guessing.card import ClueCard
from balance.sampling import Estimate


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
