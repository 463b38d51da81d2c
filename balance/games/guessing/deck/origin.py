"""What a card of a fitted deck came from: its wordings, the writer's ratings and its rounds.

All three stand in its cell under `fitted_from`, as in "familiarity=0.8 bcdfg=0.05 rounds=kqbth".
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.fit.heard import wording_mark, wordings
from balance.games.guessing.fit.records import Round, digest
from balance.games.guessing.scoring.uncertainty import has_intervals, was_fitted


def round_mark(played: Round) -> str:
    """The same for a round in whichever file it stands."""
    return digest(f"{played.guessers} {played.clues} {played.solved}")


@dataclass(frozen=True)
class Origin:
    """A rating is None if the writer gave none, or if an older fit has replaced it."""

    familiarity: float | None
    strengths: Mapping[str, float | None]  # by each clue's `wording_mark`
    rounds: frozenset[str]  # the `round_mark` of each

    @classmethod
    def of(cls, card: ClueCard, rounds: Iterable[Round], earlier: "Origin | None") -> "Origin":
        """For a card that is fitted to these rounds, perhaps on top of an `earlier` fit."""
        marks = set(map(round_mark, rounds))
        if earlier and has_intervals(card):
            card, marks = earlier.restored(card), marks | earlier.rounds
        strengths = {
            wording_mark(slot): None if was_fitted(slot) else slot.strength
            for slot in card.printed
            if slot.kind == "clue" and slot.text
        }
        return cls(None if was_fitted(card) else card.familiarity, strengths, frozenset(marks))

    @classmethod
    def parse(cls, cell: str) -> "Origin":
        """Raises ValueError if the cell is damaged."""
        parts = dict(word.split("=") for word in cell.split())
        rounds = frozenset(parts.pop("rounds", "").split("/"))
        chances = {key: float(value) if value else None for key, value in parts.items()}
        if not all(0 <= (each or 0) <= 1 for each in chances.values()):
            raise ValueError(cell)
        return cls(chances.pop("familiarity", None), chances, rounds)

    def __str__(self) -> str:
        chances = {"familiarity": self.familiarity, **self.strengths}
        words = (f"{key}={'' if value is None else value}" for key, value in chances.items())
        return " ".join([*words, f"rounds={'/'.join(sorted(self.rounds))}"])

    def is_reworded(self, slot: Slot) -> bool:
        """Whether the slot holds a strength that was fitted to other words."""
        return bool(self.strengths) and was_fitted(slot) and self._mark(slot) is None

    def restored(self, card: ClueCard) -> ClueCard:
        """The card with the writer's own ratings in place of the fitted ones."""
        slots = tuple(
            unfitted(slot, self.strengths.get(self._mark(slot) or "")) if was_fitted(slot) else slot
            for slot in card.slots
        )
        card = replace(card, slots=slots, joint=None)
        if not was_fitted(card) or self.familiarity is None:
            return card
        return replace(card, familiarity=self.familiarity, evidence=None, damaged=False)

    def _mark(self, slot: Slot) -> str | None:
        present = wordings(slot)
        return next((mark for mark in self.strengths if present >= {*mark.split("/")}), None)


def unfitted(slot: Slot, strength: float | None = None) -> Slot:
    """The slot without what a fit wrote."""
    return replace(slot, strength=strength, evidence=None, damaged=False)
