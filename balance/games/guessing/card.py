"""A clue card."""

from dataclasses import dataclass, field
from typing import Literal

from balance.errors import BalanceError
from balance.text.language import language, say

SlotKind = Literal["clue", "question", "action"]
DRAWN = "<f2"  # three digits of a chance are enough, and keep the fit of a box small


@dataclass(frozen=True)
class Evidence:
    """The 95% interval that a fit wrote beside a chance, and the rounds behind it, if known.

    Straight from a log, it also has the fit's `draws` of the chance, packed as `DRAWN`. Those of
    one card belong together, draw by draw. A stored deck has none.
    """

    low: float
    high: float
    rounds: int | None = None
    draws: bytes = field(default=b"", repr=False)


@dataclass(frozen=True)
class Joint:
    """What a fit knows of a card's chances together, which their intervals do not say.

    Play soon shows how often a card is solved, but not whether that is its subject or its clues.
    """

    strength_correlation: float  # between two of its clues
    lone_solve: float  # the chance that one guesser alone solves it, and its 95% interval
    lone_solve_low: float
    lone_solve_high: float


@dataclass(frozen=True)
class Record:
    """A plain tally of a card's logged rounds, but for those that heard a clue that is gone."""

    rounds: int
    solved: int
    mean_position: float | None  # slots used in the solved rounds; None if there is none


@dataclass(frozen=True)
class Slot:
    """One numbered line of a card. A clue whose `strength` is None gets the default."""

    kind: SlotKind
    text: str
    strength: float | None
    number: int
    evidence: Evidence | None = None  # for its strength
    text_de: str = ""
    damaged: bool = False  # its strength was fitted, but the interval cannot be read

    def __post_init__(self) -> None:
        if self.strength is not None and not 0 <= self.strength <= 1:
            raise BalanceError(
                say(
                    "clue {number}: a strength is a chance from 0 to 1, not {value}",
                    number=self.number,
                    value=self.strength,
                )
            )

    @property
    def shown_text(self) -> str:
        """The text in the current language, if the deck has it."""
        return (language() == "de" and self.text_de) or self.text


@dataclass(frozen=True)
class ClueCard:
    """A card of numbered slots. `familiarity` is the chance that a guesser knows its subject."""

    id: str
    answer: str
    category: str
    slots: tuple[Slot, ...]
    familiarity: float = 1.0
    deck: str = ""  # its file's name, if several files are shuffled together
    evidence: Evidence | None = None  # for its familiarity
    answer_de: str = ""
    joint: Joint | None = None
    damaged: bool = False  # likewise for its familiarity
    record: Record | None = None  # if it is judged by a log in which it was played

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

    @property
    def shown_answer(self) -> str:
        """The answer in the current language, if the deck has it."""
        return (language() == "de" and self.answer_de) or self.answer

    def count(self, kind: SlotKind) -> int:
        """How many of its slots are of this kind."""
        return sum(slot.kind == kind for slot in self.slots)

    @property
    def printed(self) -> tuple[Slot, ...]:
        """The slots by number, whatever the order of their rows."""
        return tuple(sorted(self.slots, key=lambda slot: slot.number))
