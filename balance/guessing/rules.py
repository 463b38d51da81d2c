"""The `[guessing]` settings."""

from typing import Annotated, Literal

import msgspec

from balance.errors import BalanceError, did_you_mean
from balance.guessing.card import Slot

STRENGTH_WORDS = ("faint", "weak", "fair", "strong", "giveaway")
TABLE_SIZES = range(2, 7)

Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]


class GuessingRules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The rules of a round, and the model's figures for what the rulebook leaves open."""

    order: Literal["random", "printed"] = "random"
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

    def check(self) -> None:
        """Apply the ranges above to rules built in Python; msgspec only does when it decodes."""
        try:
            msgspec.convert(msgspec.structs.asdict(self), GuessingRules)
        except msgspec.ValidationError as error:
            raise BalanceError(f"guessing settings: {error}") from None

    def strength_of(self, word: str) -> float:
        """The chance that a strength word stands for."""
        name = word.strip().lower()
        if name not in STRENGTH_WORDS:
            fix = did_you_mean(name, STRENGTH_WORDS) or f"use one of {', '.join(STRENGTH_WORDS)}"
            raise BalanceError(f'unknown strength "{word}"; {fix}')
        return float(getattr(self, name))

    def slot_strength(self, slot: Slot) -> float:
        """The strength of what is printed in a slot: 0 unless it is a clue."""
        if slot.kind != "clue":
            return 0.0
        return self.default_strength if slot.strength is None else slot.strength

    def guesser_skills(self, players: int) -> tuple[float, ...]:
        """Each guesser's skill, from the reader's left."""
        if players not in TABLE_SIZES:
            raise BalanceError(f"the guessing game takes 2 to 6 players, not {players}")
        return (*self.skill, *[1.0] * players)[1:players]
