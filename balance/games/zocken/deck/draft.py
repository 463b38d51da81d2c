"""A card that is being written: its fields as typed, and its row in the deck."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from balance.errors import BalanceError, TaskError
from balance.games.zocken.card import TaskCard
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.deck.layout import TASKS
from balance.games.zocken.deck.values import counts_rerolls, read_players, read_rerolls, with_sides
from balance.odds.task import Task
from balance.sheets.cells import as_typed, tidy, unformatted
from balance.sheets.sheet import Row

TASK = ("goal", "dice", "rolls", "keep", "players")
PARSED = (*TASK, "chips", "penalty")
WORDED = ("name", "text", "tip")  # each may have a German column beside it


@dataclass(frozen=True)
class Draft:
    """A card as it is typed in the studio.

    Each field is named like its column. `id` is that of the deck's card that it would replace.
    """

    goal: str = ""
    dice: str = ""
    rolls: str = ""
    keep: str = ""
    players: str = ""
    chips: str = ""
    name: str = ""
    text: str = ""
    id: str = ""
    penalty: str = ""
    tip: str = ""

    def cell(self, field: str) -> str:
        """The field as typed, or its default if it is blank."""
        return str(getattr(self, field)).strip() or TASKS.defaults.get(field, "")

    def read(self, field: str) -> Any:
        """The field's value, read as in a deck. A TaskError names the field."""
        try:
            return TASKS.read(field, self.cell(field))
        except BalanceError as error:
            raise TaskError(str(error), field) from None

    def faults(self) -> list[TaskError]:
        """The faults of each filled field on its own."""
        found = []
        for field in filter(self.cell, PARSED):
            try:
                self.read(field)
            except TaskError as error:
                found.append(error)
        return found

    def task(self) -> Task:
        """The task that the fields describe."""
        return Task(self.read("goal"), self.read("dice"), self.read("rolls"), *self.read("keep"))

    def card(self) -> TaskCard:
        """The card, unpriced, as chips change no odds."""
        players, penalty = self.read("players"), self.read("penalty")
        return TaskCard(self.id, self.name, self.text, players, task=self.task(), penalty=penalty)


@dataclass(frozen=True)
class DeckRow:
    """A card's row in its file. Without a `row`, it is the place for a new card."""

    file: TaskDeck
    number: int
    row: Row | None = None

    @property
    def header(self) -> Row:
        """That of its table."""
        return self.file.sheet.rows[self.file.header_above(self._within) - 1]

    @property
    def columns(self) -> Mapping[str, int]:
        """Those of its table."""
        return self.file.columns_at(self._within)

    @property
    def _within(self) -> int:
        return self.number if self.row else self.number - 1  # the next table may begin here

    @property
    def rerolls(self) -> bool:
        """Whether its table counts re-rolls rather than rolls."""
        return "rolls" in self.columns and counts_rerolls(self.header.cell(self.columns["rolls"]))

    def cell(self, column: str) -> str:
        """The cell as typed, which is blank without such a column."""
        cell = self.row.cell(self.columns[column]) if self.row and column in self.columns else ""
        return as_typed(cell if column.startswith(WORDED) else unformatted(cell))

    def fields(self) -> dict[str, str]:
        """Its cells by their columns, as the form shows them."""
        cells = {c: self.cell(c) for c in (*PARSED, *WORDED, *(f"{c}_de" for c in WORDED))}
        if self.rerolls and cells["rolls"]:
            with suppress(BalanceError):
                cells["rolls"] = str(read_rerolls(tidy(cells["rolls"])) or "unlimited")
        if cells["dice"] and (sides := tidy(self.cell("sides"))):
            with suppress(BalanceError):
                cells["dice"] = with_sides(tidy(cells["dice"]), sides)
        with suppress(BalanceError):
            cells["players"] = cells["players"] and str(read_players(tidy(cells["players"])))
        return cells


def new_row(file: TaskDeck, beside: int | None = None) -> DeckRow:
    """The place below the last card of the table that holds row `beside`, or of the last table."""
    top = file.header_above(beside or len(file.sheet.rows))
    used = (*file.card_rows, *(fault.row for fault in file.faults if fault.row))
    return DeckRow(file, max([top, *(n for n in used if file.header_above(n) == top)]) + 1)


def _faulty_row(deck: TaskDeck, id: str) -> int | None:
    """Such a card is left out of the deck, but can be mended here."""
    for number in (fault.row for fault in deck.faults if fault.row and id in deck.lost):
        columns = deck.columns_at(number)
        at = columns.get("id", columns.get("name"))
        own = "" if at is None else as_typed(deck.sheet.rows[number - 1].cell(at))
        if id == (own or f"row-{number}"):
            return number
    return None


def row_of(deck: TaskDeck, id: str) -> DeckRow | None:
    """The row of the card with this id, even a faulty one."""
    file = next((part for part in deck.files if id in part.lost), deck.home(id))
    number = file.rows.get(id) or _faulty_row(file, id)
    return DeckRow(file, number, file.sheet.filled(across=False)[number - 1]) if number else None
