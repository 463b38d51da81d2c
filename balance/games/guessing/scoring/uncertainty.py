"""What play has shown of a card, what is still missing, and how many rounds would settle it."""

import math
from dataclasses import replace
from statistics import NormalDist

from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.rules import GuessingRules

DRAWS = 400
SURE = 0.95  # a verdict holds if this share of the draws agrees
LEAST_TO_CONDEMN = 2  # rounds: a sound card too goes unsolved now and then, even at a full table
ROUNDS = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 40, 50, 75, 100)  # "about" allows no finer steps
# Both are set so that half of the cards do settle, in `scripts/prove_testing.py verdicts`.
UNRATED_ROUNDS = 30
LEAST_WORTH = 6  # in rounds, of what is known of a card
# The plan that `scripts/prove_box.py` tries: rounds of every card, and of the most suspect share.
FIRST_LOOK, CLOSE_LOOK, SUSPECT_SHARE = 3, 10, 0.15


def missing(card: ClueCard) -> int:
    """How many of its clues have no strength."""
    return sum(slot.kind == "clue" and slot.strength is None for slot in card.slots)


def is_unrated(card: ClueCard) -> bool:
    """Whether none of its clues has a strength."""
    return 0 < missing(card) == card.count("clue")


def rests_on_default(card: ClueCard) -> bool:
    """Whether most of its clues have no strength of their own."""
    return 2 * missing(card) > card.count("clue")


def has_intervals(card: ClueCard) -> bool:
    """Whether a fit wrote any of its figures."""
    return was_fitted(card) or any(map(was_fitted, card.slots))


def partly_by_hand(card: ClueCard) -> bool:
    """Whether a figure was typed, and so may condemn the card without any play."""
    rated = (slot for slot in card.slots if slot.strength is not None)
    return not all(map(was_fitted, rated)) or (card.familiarity < 1 and not was_fitted(card))


def was_fitted(figure: ClueCard | Slot) -> bool:
    """Whether a fit wrote this card's familiarity, or this slot's strength."""
    return bool(figure.evidence) or figure.damaged


def rounds_played(card: ClueCard) -> int | None:
    """How many rounds a fitted card rests on, if the deck says: 0 once every clue is new."""
    clues = [slot.evidence for slot in card.slots if slot.kind == "clue"]
    if clues and all(each and each.rounds == 0 for each in clues):
        return 0
    found = card.evidence, *(slot.evidence for slot in card.slots)
    return max((each.rounds for each in found if each and each.rounds is not None), default=None)


def plausible(rules: GuessingRules) -> tuple[float, float]:
    """The range of a strength that is missing."""
    return min(rules.weak, rules.default_strength), max(rules.strong, rules.default_strength)


def filled(card: ClueCard, strength: float) -> ClueCard:
    """The card with this strength wherever one is missing."""
    slots = (
        replace(slot, strength=strength) if slot.kind == "clue" and slot.strength is None else slot
        for slot in card.slots
    )
    return replace(card, slots=tuple(slots))


def outlook(faulty: float, worth: float) -> tuple[int, float]:
    """The rounds that would as likely as not settle a card, and the faults to be found a round.

    What is known counts as `worth` rounds. The card's distance from its limit is taken to be
    normal, so further rounds move it by a normal step that grows with their number.
    """
    normal = NormalDist()
    now, sure = normal.inv_cdf(min(max(faulty, 0.5 / DRAWS), 1 - 0.5 / DRAWS)), normal.inv_cdf(SURE)
    settles, finds = [], []
    for rounds in ROUNDS:
        then = NormalDist(now * math.sqrt(1 + rounds / worth), math.sqrt(rounds / worth))
        finds.append((1 - then.cdf(sure)) / rounds)
        if 1 - then.cdf(sure) + then.cdf(-sure) >= 0.5:
            settles.append(rounds)
    return min(settles, default=ROUNDS[-1]), max(finds)
