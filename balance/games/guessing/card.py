"""A clue card."""

from dataclasses import dataclass
from typing import Literal

from balance.errors import BalanceError
from balance.text.language import say

SlotKind = Literal["clue", "question", "action"]


@dataclass(frozen=True)
class Slot:
    """One numbered line of a card. A clue whose `strength` is None gets the default."""

    kind: SlotKind
    text: str
    strength: float | None
    number: int

    def __post_init__(self) -> None:
        if self.strength is not None and not 0 <= self.strength <= 1:
            raise BalanceError(
                say(
                    "clue {number}: a strength is a chance from 0 to 1, not {value}",
                    number=self.number,
                    value=self.strength,
                )
            )


@dataclass(frozen=True)
class ClueCard:
    """`familiarity` is the chance that a guesser knows the subject at all."""

    id: str
    answer: str
    category: str
    slots: tuple[Slot, ...]
    familiarity: float = 1.0
    deck: str = ""  # its file's name, if several files are shuffled together

    def __post_init__(self) -> None:
        if not self.slots:
            raise BalanceError(
                say('card "{id}" has no slots; give it at least one clue', id=self.id)
            )
        if not 0 <= self.familiarity <= 1:
            raise BalanceError(
                say(
                    'card "{id}": familiarity is a chance from 0 to 1, not {value}',
                    id=self.id,
                    value=self.familiarity,
                )
            )

    def count(self, kind: SlotKind) -> int:
        return sum(slot.kind == kind for slot in self.slots)

    @property
    def printed(self) -> tuple[Slot, ...]:
        """The slots by number, whatever the order of their rows."""
        return tuple(sorted(self.slots, key=lambda slot: slot.number))
