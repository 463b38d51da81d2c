"""A card that is being written: its fields as typed, and its row in the deck."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from balance.errors import BalanceError, TaskError
from balance.games.zocken.card import TaskCard
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.deck.layout import TASKS
from balance.games.zocken.deck.values import counts_rerolls, read_players, read_rerolls, with_sides
from balance.odds.task import Task
from balance.sheets.cells import as_typed, tidy, unformatted
from balance.sheets.sheet import Row

_TASK = ("goal", "dice", "rolls", "keep", "players", "chips")  # the fields that are parsed


@dataclass(frozen=True)
class Draft:
    """A card as it is typed in the studio.

    Each field is named like its column. `id` is that of the deck's card that it began as.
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
        for field in filter(self.cell, _TASK):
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
        return TaskCard(self.id, self.name, self.text, self.read("players"), task=self.task())


@dataclass(frozen=True)
class DeckRow:
    """A card's row under its table's header, or a blank one below the deck's last table."""

    header: Row
    columns: Mapping[str, int]
    row: Row | None
    draft: Draft

    @property
    def rerolls(self) -> bool:
        """Whether its table counts re-rolls rather than rolls."""
        return "rolls" in self.columns and counts_rerolls(self.header.cell(self.columns["rolls"]))


def _blank_row(deck: TaskDeck, number: int | None) -> DeckRow:
    top = deck.header_above(number or len(deck.sheet.rows))
    return DeckRow(deck.sheet.rows[top - 1], deck.columns_at(top), None, Draft())


def _faulty_row(deck: TaskDeck, id: str) -> int | None:
    """Such a card is left out of the deck, but can be mended here."""
    for number in (fault.row for fault in deck.faults if fault.row and id in deck.lost):
        columns = deck.columns_at(number)
        at = columns.get("id", columns.get("name"))
        own = "" if at is None else as_typed(deck.sheet.rows[number - 1].cell(at))
        if id == (own or f"row-{number}"):
            return number
    return None


def row_of(deck: TaskDeck, id: str) -> DeckRow:
    """The row of the card with this id, even a faulty one, or else a blank row for a new card."""
    home = next((part for part in deck.files if id in part.lost), deck.home(id))
    number = home.rows.get(id) or _faulty_row(home, id)
    found = _blank_row(home, number)
    if number is None:
        return found
    row = home.sheet.filled(across=False)[number - 1]
    cells = {
        field: as_typed(cell if field in ("name", "text") else unformatted(cell))
        for field in (*_TASK, "name", "text")
        if field in found.columns
        for cell in [row.cell(found.columns[field])]
    }
    if found.rerolls and cells["rolls"]:
        with suppress(BalanceError):
            cells["rolls"] = str(read_rerolls(tidy(cells["rolls"])) or "unlimited")
    if "sides" in found.columns and cells.get("dice"):
        with suppress(BalanceError):
            sides = tidy(unformatted(row.cell(found.columns["sides"])))
            cells["dice"] = with_sides(tidy(cells["dice"]), sides)
    with suppress(BalanceError):
        cells["players"] = str(read_players(tidy(cells.get("players") or "1")))
    return replace(found, row=row, draft=Draft(**cells, id=id))
