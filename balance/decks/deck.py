"""The two kinds of deck."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from balance.decks.faults import DeckError, Fault
from balance.decks.sheet import Sheet
from balance.errors import TaskError
from balance.guessing.card import ClueCard
from balance.zocken.card import TaskCard
from balance.zocken.solved import USUAL, Basis, SolvedCard, solve_card


@dataclass(frozen=True, kw_only=True)
class _Deck:
    sheet: Sheet = field(repr=False)
    header_row: int
    columns: Mapping[str, int] = field(repr=False)  # each known column's index in the sheet
    rows: Mapping[str, int] = field(repr=False)  # each card's first row, by id
    warnings: tuple[str, ...] = ()
    starter: bool = False  # one of the made-up decks that come with the package

    @property
    def path(self) -> Path:
        return self.sheet.path


@dataclass(frozen=True, kw_only=True)
class TaskDeck(_Deck):
    """Dice tasks, one row a card."""

    cards: tuple[TaskCard, ...]

    def solve(
        self, players: int, progress: Callable[[int, int], None] | None = None, basis: Basis = USUAL
    ) -> tuple[SolvedCard, ...]:
        """Every card's odds at a table of `players`, or an error that lists each failing cell."""
        solved, faults = [], []
        for done, card in enumerate(self.cards, 1):
            try:
                solved.append(solve_card(card, players, basis))
            except TaskError as error:
                faults.append(Fault(str(error), self.rows[card.id], error.field))
            if progress:
                progress(done, len(self.cards))
        if faults:
            raise DeckError(self.sheet, faults)
        return tuple(solved)


@dataclass(frozen=True)
class CardPlace:
    """Where a clue card stands in its sheet."""

    rows: tuple[int, ...]
    slots: tuple[tuple[int, str], ...]  # each slot's row, and its columns' ending: "" or " 7"


@dataclass(frozen=True, kw_only=True)
class ClueDeck(_Deck):
    """Guessing cards, one row a slot or one row a card."""

    cards: tuple[ClueCard, ...]
    places: Mapping[str, CardPlace] = field(default_factory=dict, repr=False)


Deck = TaskDeck | ClueDeck
