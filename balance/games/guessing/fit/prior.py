"""The fit's hierarchical prior: what is believed of each card before the log is read.

    strength    = the deck's own + the deck's level + the slot number's + the card's + the clue's
    familiarity = the deck's own + the deck's level + the card's

Strengths add as probits and familiarity as log odds. Each addition is normal around 0, and its
standard deviation is its *scale*. The deck's levels and the slot numbers' are *shared* by all
cards, which is how a card with few rounds borrows from the others.

A few cards of any deck are far from the rest, further than a normal curve allows. So each card is
also of one of the `KINDS`, which shifts its strengths or its familiarity as a whole.

Probits leave room for useless clues. Log hazards spread as widely would make giveaways too common.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import logit, ndtri

from balance.arrays import Floats
from balance.games.guessing.card import ClueCard
from balance.games.guessing.fit.records import Scales
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.uncertainty import was_fitted

USUAL_SCALES = Scales(card=0.27, slot=0.27, clue=0.6, familiarity=1.8)
# Each usual scale counts as this many figures measured exactly. A short log cannot tell a spread of
# familiarity from one of whole cards' strength, so the second widens only on good evidence.
USUAL_WEIGHTS = Scales(card=20, slot=3, clue=10, familiarity=3)
NARROWEST, WIDEST = 0.05, 3.0
# A chance of 0 or 1 as a centre could never be moved by evidence.
STRENGTHS = (0.002, 0.98)
FAMILIARITIES = (0.02, 0.98)
UNSTATED_FAMILIARITY = 0.75


class Kind(NamedTuple):
    """A share of the cards, and what it adds to their strengths and to their familiarity."""

    share: float
    strength: float
    familiarity: float


KINDS = (
    Kind(0.92, 0.0, 0.0),  # the usual card comes first
    Kind(0.04, 1.7, 0.0),  # very easy: fair clues become giveaways
    Kind(0.04, 0.0, -5.0),  # very obscure: known to one in ten, not to nearly all
)


@dataclass(frozen=True)
class Prior:
    """`centre` has a row for each card: its slots' strengths as probits, then its familiarity."""

    centre: Floats
    printed: bool
    level: float  # the scale of the deck's level of strength
    familiarity_level: float


def prior_for(
    cards: Sequence[ClueCard], rules: GuessingRules, printed: bool, refitted: Container[str] = ()
) -> Prior:
    """Centres the prior on the deck's own figures, but for what a fit wrote on `refitted` cards."""
    cards = [_unfitted(card) if card.id in refitted else card for card in cards]
    strengths = np.full((len(cards), max(len(card.slots) for card in cards)), 0.5)
    for row, card in zip(strengths, cards, strict=True):
        row[: len(card.slots)] = [rules.slot_strength(slot) for slot in card.printed]
    rated = any(slot.strength is not None for card in cards for slot in card.slots)
    stated = any(card.familiarity < 1 for card in cards)
    known = [
        card.familiarity
        if stated and not (was_fitted(card) and card.id in refitted)
        else UNSTATED_FAMILIARITY
        for card in cards
    ]
    centre = np.column_stack(
        [ndtri(strengths.clip(*STRENGTHS)), logit(np.clip(known, *FAMILIARITIES))]
    )
    return Prior(centre, printed, 0.3 if rated else 0.6, 1.0 if stated else 1.25)


def _unfitted(card: ClueCard) -> ClueCard:
    slots = tuple(replace(slot, strength=None) if was_fitted(slot) else slot for slot in card.slots)
    return replace(card, slots=slots, familiarity=1.0 if was_fitted(card) else card.familiarity)
