"""The `[guessing]` settings, and the scoring table that they give."""

from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from balance.defaults import check_table_size
from balance.errors import BalanceError, did_you_mean
from balance.games.guessing.card import Slot
from balance.text.language import say

STRENGTH_WORDS = ("faint", "weak", "fair", "strong", "giveaway")
# Printed clues build up to a strong finish, so a sound card is solved late.
HARD_ABOVE = {"random": 0.65, "printed": 0.90}

POINTS_SETTINGS = ("reader_points", "solver_points", "unsolved_points")
MOST_POINTS = 1000

Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]
Points = Annotated[int, msgspec.Meta(ge=0, le=MOST_POINTS)]
Field = Annotated[int, msgspec.Meta(ge=1, le=10_000)]


class GuessingRules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The rules of the game, and the model's figures for what the rulebook leaves open."""

    order: Literal["random", "printed"] = "random"
    # A round ends after so many slots, and is worth so many points. Unset: the whole card.
    slots: Annotated[int, msgspec.Meta(ge=1, le=1000)] | None = None
    # By seat, from seat 0, which reads. Seats left out have skill 1.
    skill: tuple[Annotated[float, msgspec.Meta(gt=0, le=100)], ...] = ()
    # The die needs a blank face, or a table that is stumped would roll for ever.
    question_chance: Annotated[float, msgspec.Meta(ge=0, le=0.95)] = 0.5
    question_strength: Chance = 0.15
    default_strength: Chance = 0.10
    faint: Chance = 0.01
    weak: Chance = 0.04
    fair: Chance = 0.10
    strong: Chance = 0.25
    giveaway: Chance = 0.60

    # The scoring table, by position; see `scoring_table`. Empty: the rulebook's.
    reader_points: tuple[Points, ...] = ()
    solver_points: tuple[Points, ...] = ()
    unsolved_points: Points | None = None

    # Verdicts. The first two say how far through a card a round gets: 0 is its first slot.
    easy_below: Chance = 0.10
    hard_above: Chance | None = None  # unset: by the order
    unsolved_above: Chance = 0.25
    swingy_lead: Chance = 0.50
    swingy_shift: Chance = 0.05
    # Verdicts on the scoring rule: the reader's share, and one seat's lead over the other guessers.
    reader_above: Chance = 0.60
    seat_lead: Annotated[float, msgspec.Meta(ge=0, le=100)] = 0.25

    # The race.
    track: Field = 69
    steals: bool = True
    steal_policy: Literal["smart", "always", "never"] = "smart"
    steal_points: Points = 10
    steal_error: Chance = 0.0  # how often a steal is wrong
    sun_fields: tuple[Field, ...] = (17, 34, 51)
    chip_returns: bool = True
    moves_first: Literal["solver", "reader"] = "solver"  # and so wins, if both reach the finish
    round_limit: Annotated[int, msgspec.Meta(ge=1, le=100_000)] = 1000

    def __post_init__(self) -> None:
        if self.easy_below > self.hard_limit:
            raise BalanceError(
                say("easy_below is more than hard_above; lower it, or raise hard_above")
            )

    @property
    def hard_limit(self) -> float:
        """`hard_above`, or if that is unset, the usual one for the order."""
        return HARD_ABOVE[self.order] if self.hard_above is None else self.hard_above

    def check(self) -> None:
        """Apply the ranges above to rules built in Python; msgspec only does when it decodes."""
        try:
            msgspec.convert(msgspec.structs.asdict(self), GuessingRules)
        except msgspec.ValidationError as error:
            raise BalanceError(say("guessing settings: {error}", error=error)) from None

    def round_length(self, slots: int) -> int:
        """The most slots that a round uses, on a card with this many."""
        return min(slots, self.slots or slots)

    def strength_of(self, word: str) -> float:
        """The chance that a strength word stands for."""
        name = word.strip().lower()
        if name not in STRENGTH_WORDS:
            fix = did_you_mean(name, STRENGTH_WORDS) or say(
                "use one of {words}", words=", ".join(STRENGTH_WORDS)
            )
            raise BalanceError(say('unknown strength "{word}"; {fix}', word=word, fix=fix))
        return float(getattr(self, name))

    def slot_strength(self, slot: Slot) -> float:
        """The strength of what is printed in a slot: 0 unless it is a clue."""
        if slot.kind != "clue":
            return 0.0
        return self.default_strength if slot.strength is None else slot.strength

    def guesser_skills(self, players: int) -> tuple[float, ...]:
        """Each guesser's skill, from the reader's left."""
        check_table_size(players)
        return (*self.skill, *[1.0] * players)[1:players]


class ScoringTable(NamedTuple):
    """Points in whole numbers. Index 0 is a card solved at its first slot."""

    reader: NDArray[np.int64]
    solver: NDArray[np.int64]
    unsolved: int  # for the reader

    @property
    def turning_point(self) -> int | None:
        """The first position, from 1, at which the reader gains more than the solver."""
        ahead = np.flatnonzero(self.reader > self.solver)
        return int(ahead[0]) + 1 if len(ahead) else None


def scoring_table(rules: GuessingRules, slots: int) -> ScoringTable:
    """The table for a card with this many slots.

    By the rulebook the reader gets the slots used and the solver the rest. A list in the settings
    is cut to the round's length, or its last entry repeats. An unsolved card pays the reader as
    its last slot does, unless that is set too.
    """
    slots = rules.round_length(slots)
    used = np.arange(1, slots + 1, dtype=np.int64)
    reader = _fitted(rules.reader_points, slots) if rules.reader_points else used
    solver = _fitted(rules.solver_points, slots) if rules.solver_points else slots - used
    unsolved = int(reader[-1]) if rules.unsolved_points is None else rules.unsolved_points
    return ScoringTable(reader, solver, unsolved)


def _fitted(points: tuple[int, ...], slots: int) -> NDArray[np.int64]:
    return np.array(points, np.int64).take(np.arange(slots), mode="clip")
