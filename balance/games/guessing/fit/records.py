"""The rounds of a play-test log, and what a fit finds in them."""

import hashlib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from balance.games.guessing.card import ClueCard, Evidence, Joint, Record, Slot
from balance.sim.statistics import Estimate


@dataclass(frozen=True)
class Round:
    """`clues` are slot numbers in the order read; `solver` counts from 1 at the reader's left.

    A `stolen` round is `solved` too, on its last clue, and its `solver` is the thief.
    `heard` is empty, or has the `digest` of each slot's text as it was read.
    """

    card: str
    guessers: int
    clues: tuple[int, ...]
    solved: bool
    solver: int | None = None
    stolen: bool = False
    heard: tuple[str, ...] = ()
    player: str = ""
    guesses: tuple[str, ...] = ()  # the wrong ones
    knew: bool | None = None  # whether the player knew the subject, if they said
    id: str = field(default="", compare=False)  # of a recorded round


def digest(text: str) -> str:
    """Five letters that change with a clue's words, but not with its case or spacing.

    Consonants only, so that no spreadsheet takes them for a number or a date.
    """
    words = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return "".join(
        "bcdfghjklmnpqrst"[byte % 16] for byte in hashlib.sha256(words.encode()).digest()[:5]
    )


# "setting" and "log" both mean printed order, and say how that is known.
Order = Literal["random", "setting", "log"]


@dataclass(frozen=True)
class FittedClue:
    """`rounds` counts those in which the clue was read."""

    number: int
    strength: Estimate
    rounds: int


@dataclass(frozen=True)
class FittedCard:
    """`card` is as it was before the fit; `clues` leaves out its "?" and action slots.

    Without a deck, `card` has a slot with no text for each number up to the highest read.
    """

    card: ClueCard
    familiarity: Estimate
    clues: tuple[FittedClue, ...]
    rounds: int
    solved: int
    doubt: float  # half the 95% interval of the mean number of slots that a round uses
    joint: Joint
    record: Record | None = None  # None if it was not played, or only in other words
    # As in `Evidence`: for each of `clues`, and last for the familiarity.
    draws: tuple[bytes, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Scales:
    """How much cards, slot numbers, clues and familiarity vary: the prior's standard deviations."""

    card: float
    slot: float
    clue: float
    familiarity: float


@dataclass(frozen=True)
class Fit:
    """All that a fit finds, with the rounds and earlier figures that it did not use."""

    cards: tuple[FittedCard, ...]
    order: Order
    scales: Scales
    log_likelihood: float
    converged: bool
    impossible: tuple[int, ...]  # indexes of the rounds that the rules cannot produce; left out
    out_of_turn: tuple[int, ...] = ()  # indexes of the rounds whose solver was not the one to guess
    rewritten: tuple[tuple[str, int], ...] = ()  # card and slot of each clue heard in other words
    refitted: tuple[str, ...] = ()  # the cards whose figures from an earlier fit were set aside


def with_intervals(fitted: FittedCard) -> ClueCard:
    """The card with its fitted figures, and the evidence for each."""
    clues = {clue.number: clue for clue in fitted.clues}
    *of_clues, of_card = fitted.draws or [b""]
    draws = dict(zip(clues, of_clues, strict=False))

    def rated(slot: Slot) -> Slot:
        if slot.kind != "clue" or not (clue := clues.get(slot.number)):
            return slot
        found = clue.strength
        evidence = Evidence(found.low, found.high, clue.rounds, draws.get(slot.number, b""))
        return replace(slot, strength=found.value, evidence=evidence, damaged=False)

    known = fitted.familiarity
    return replace(
        fitted.card,
        slots=tuple(map(rated, fitted.card.slots)),
        familiarity=known.value,
        evidence=Evidence(known.low, known.high, fitted.rounds, of_card),
        joint=fitted.joint,
        damaged=False,
    )


def with_fit(cards: Sequence[ClueCard], fit: Fit) -> tuple[ClueCard, ...]:
    """The cards as the fit judges them, with their records. An unplayed one stays as written."""
    played = {each.card.id: each for each in fit.cards if each.record}
    return tuple(
        replace(with_intervals(replace(found, card=card)), record=found.record)
        if (found := played.get(card.id))
        else card
        for card in cards
    )
