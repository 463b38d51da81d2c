"""The `[guessing]` settings, and the scoring table that they give."""

from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from balance.defaults import check_table_size
from balance.errors import BalanceError, did_you_mean
from balance.games.guessing.card import Slot
from balance.text.language import say
from balance.text.phrase import phrase

STRENGTH_WORDS = ("faint", "weak", "fair", "strong", "giveaway")
# Printed clues build up to a strong finish, so a sound card is solved late.
HARD_ABOVE = {"random": 0.65, "printed": 0.90}

POINTS_SETTINGS = ("reader_points", "solver_points", "unsolved_points")
MOST_POINTS = 1000

Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]
Points = Annotated[int, msgspec.Meta(ge=0, le=MOST_POINTS)]
Field = Annotated[int, msgspec.Meta(ge=1, le=10_000)]


class GuessingRules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The rules of the game, and the model's figures for what the rulebook leaves open.

    A setting's phrase is its meaning, as the studio shows it.
    """

    order: Annotated[Literal["random", "printed"], phrase("The order in which clues are read")] = (
        "random"
    )
    slots: Annotated[
        Annotated[int, msgspec.Meta(ge=1, le=1000)] | None,
        phrase("Slots after which a round ends. Blank: the whole card"),
    ] = None
    skill: Annotated[
        tuple[Annotated[float, msgspec.Meta(gt=0, le=100)], ...],
        phrase("Each seat's skill, from the reader on. Blank: 1 for all"),
    ] = ()
    # The die needs a blank face, or a table that is stumped would roll for ever.
    question_chance: Annotated[
        float, msgspec.Meta(ge=0, le=0.95), phrase("The chance that the die allows a question")
    ] = 0.5
    question_strength: Annotated[Chance, phrase("The strength of a question's answer")] = 0.15
    default_strength: Annotated[Chance, phrase("The strength of an unrated clue")] = 0.10
    faint: Annotated[Chance, phrase("The strength of a faint clue")] = 0.01
    weak: Annotated[Chance, phrase("The strength of a weak clue")] = 0.04
    fair: Annotated[Chance, phrase("The strength of a fair clue")] = 0.10
    strong: Annotated[Chance, phrase("The strength of a strong clue")] = 0.25
    giveaway: Annotated[Chance, phrase("The strength of a giveaway")] = 0.60

    # The scoring table, by position; see `scoring_table`.
    reader_points: Annotated[
        tuple[Points, ...], phrase("The reader's points at each slot. Blank: the slots used")
    ] = ()
    solver_points: Annotated[
        tuple[Points, ...], phrase("The solver's points at each slot. Blank: the slots left")
    ] = ()
    unsolved_points: Annotated[
        Points | None, phrase("The reader's points if nobody solves. Blank: as at the last slot")
    ] = None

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
    track: Annotated[Field, phrase("The length of the track")] = 69
    steals: Annotated[bool, phrase("Players may steal.")] = True
    steal_policy: Annotated[Literal["smart", "always", "never"], phrase("When the bots steal")] = (
        "smart"
    )
    steal_points: Annotated[Points, phrase("The points for a steal")] = 10
    steal_error: Annotated[Chance, phrase("How often a steal is wrong")] = 0.0
    sun_fields: Annotated[tuple[Field, ...], phrase("The sun fields of the track")] = (17, 34, 51)
    chip_returns: Annotated[bool, phrase("A sun field gives a spent chip back.")] = True
    moves_first: Annotated[
        Literal["solver", "reader"], phrase("Who moves first, and so wins if both reach the finish")
    ] = "solver"
    round_limit: Annotated[
        int, msgspec.Meta(ge=1, le=100_000), phrase("Rounds after which a game is given up")
    ] = 1000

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
