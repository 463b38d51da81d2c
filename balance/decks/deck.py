"""The two kinds of deck."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Self

from balance.decks.faults import DeckError, Fault
from balance.decks.sheet import Sheet
from balance.errors import TaskError
from balance.guessing.card import ClueCard
from balance.playing import Progress
from balance.zocken.card import TaskCard
from balance.zocken.solved import USUAL, Basis, SolvedCard, solve_card

MOST_SHOWN = 60  # cards, in a notebook


@dataclass(frozen=True)
class Skipped:
    """A row, or the part of one beside the table, that is no card."""

    row: int
    reason: str  # a remark
    idea: str | None = None  # the id that it would have as a card, if it only lacks its task


@dataclass(frozen=True, kw_only=True, repr=False)
class _Deck:
    """With expansions, all but `cards`, `warnings` and `parts` is the first file's alone."""

    sheet: Sheet
    header_row: int
    columns: Mapping[str, int]  # each known column's index in the sheet
    rows: Mapping[str, int]  # each card's first row, by id
    warnings: tuple[str, ...] = ()
    starter: bool = False  # one of the made-up decks that come with the package
    # The columns of each further table on the sheet, by the row of its header.
    lower_tables: Mapping[int, Mapping[str, int]] = field(default_factory=dict)
    skipped: tuple[Skipped, ...] = ()
    # By column that the deck lacks: the heading of an unread one whose cells look like it.
    unread: Mapping[str, str] = field(default_factory=dict)
    parts: tuple[Self, ...] = ()  # each file as a deck of its own, if there are several

    @property
    def files(self) -> tuple[Self, ...]:
        return self.parts or (self,)

    def home(self, id: str) -> Self:
        """The one file that holds this card."""
        return next((part for part in self.parts if id in part.rows), self)

    @property
    def path(self) -> Path:
        return self.sheet.path

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._title()}>"

    def _title(self) -> str:
        return f"{self.path.name}: {len(self.rows):,} card{'' if len(self.rows) == 1 else 's'}"

    def _html(self, headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
        def line(tag: str, cells: Sequence[object]) -> str:
            texts = ("" if cell is None else escape(str(cell)) for cell in cells)
            return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

        body = "".join(line("td", row) for row in rows[:MOST_SHOWN])
        cut = f"; the first {MOST_SHOWN} are shown" if len(rows) > MOST_SHOWN else ""
        warnings = "".join(f"<p>Warning: {escape(text)}</p>" for text in self.warnings)
        table = f"<table>{line('th', headings)}{body}</table>"
        return f"<p>{escape(self._title())}{cut}</p>{table}{warnings}"


@dataclass(frozen=True, kw_only=True, repr=False)
class TaskDeck(_Deck):
    """Dice tasks, one row a card."""

    cards: tuple[TaskCard, ...]

    def _repr_html_(self) -> str:
        rows = [
            (card.id, card.name, card.players, card.chips)
            + ((t.dice, t.rolls or "unlimited", t.keep, t.goal.text) if (t := card.task) else ())
            for card in self.cards
        ]
        return self._html(("id", "name", "players", "chips", "dice", "rolls", "keep", "goal"), rows)

    def solve(
        self, players: int, progress: Progress | None = None, basis: Basis = USUAL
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


@dataclass(frozen=True, kw_only=True, repr=False)
class ClueDeck(_Deck):
    """Guessing cards, one row a slot or one row a card."""

    cards: tuple[ClueCard, ...]
    places: Mapping[str, CardPlace] = field(default_factory=dict)

    def _repr_html_(self) -> str:
        rows = [(card.id, card.category, len(card.slots), card.familiarity) for card in self.cards]
        return self._html(("card", "category", "slots", "familiarity"), rows)


Deck = TaskDeck | ClueDeck
