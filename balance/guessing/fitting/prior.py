"""What is believed before the log is read, and how cards borrow from each other.

    log hazard  = the deck's own + the deck's level + the slot number's + the card's + the clue's
    familiarity = the deck's own + the deck's level + the card's, as log odds

Each addition is normal around 0. The deck's levels and the slot numbers' are **shared**.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from balance.arrays import Floats
from balance.guessing.card import ClueCard
from balance.guessing.fitting.result import Widths
from balance.guessing.rules import GuessingRules

USUAL_WIDTHS = Widths(card=0.5, slot=0.5, clue=0.9, familiarity=1.0)
# A chance of 0 or 1 as a centre could never be moved by evidence.
STRENGTHS = (0.002, 0.98)
FAMILIARITIES = (0.02, 0.98)
UNSTATED_FAMILIARITY = 0.9


@dataclass(frozen=True)
class Prior:
    centre: Floats
    printed: bool
    level: float  # the width of the deck's level of strength
    familiarity_level: float

    def shared(self, widths: Widths) -> Floats:
        """What one standard deviation of each shared figure adds to a card's row."""
        slots = self.centre.shape[1] - 1
        effect = np.zeros((slots + 1, 2 + slots * self.printed))
        effect[:-1, 0], effect[-1, 1] = self.level, self.familiarity_level
        if self.printed:
            effect[:-1, 2:] = widths.slot * np.eye(slots)
        return effect

    def patterns(self) -> dict[str, Floats]:
        """The covariance that each width adds to a card's row, when it is 1."""
        last = np.eye(self.centre.shape[1])[-1]
        return {
            "card": np.outer(1 - last, 1 - last),
            "clue": np.diag(1 - last),
            "familiarity": np.diag(last),
        }

    def own(self, widths: Widths) -> Floats:
        """The covariance of a card's row, given the shared figures."""
        parts = [getattr(widths, name) ** 2 * each for name, each in self.patterns().items()]
        return np.asarray(sum(parts))


def prior_for(cards: Sequence[ClueCard], rules: GuessingRules, printed: bool) -> Prior:
    strengths = np.full((len(cards), max(len(card.slots) for card in cards)), 0.5)
    for row, card in zip(strengths, cards, strict=True):
        row[: len(card.slots)] = [rules.slot_strength(slot) for slot in card.printed]
    rated = any(slot.strength is not None for card in cards for slot in card.slots)
    stated = any(card.familiarity < 1 for card in cards)
    known = [card.familiarity if stated else UNSTATED_FAMILIARITY for card in cards]
    centre = np.column_stack(
        [np.log(-np.log1p(-strengths.clip(*STRENGTHS))), logit(np.clip(known, *FAMILIARITIES))]
    )
    return Prior(centre, printed, 0.5 if rated else 1.0, 1.0 if stated else 1.5)
