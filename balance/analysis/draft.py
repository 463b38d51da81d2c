"""A card that is being written: its fields as typed, its row in the deck, and its likely reward."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from balance.decks.columns import TASK_DEFAULTS, counts_rerolls
from balance.decks.deck import TaskDeck
from balance.decks.read.values import (
    as_typed,
    read_chips,
    read_keep,
    read_players,
    read_rerolls,
    read_rolls,
    tidy,
    with_sides,
)
from balance.decks.sheet import Row, unformatted
from balance.dice.dice import parse_dice
from balance.errors import BalanceError, TaskError
from balance.games.zocken.analysis import basis_of
from balance.games.zocken.card import SolvedCard, TaskCard, solve_card
from balance.games.zocken.rewards import Placing, place_card
from balance.games.zocken.sameness import same_task
from balance.goals.parse import parse_goal
from balance.odds.task import Task
from balance.run import Run
from balance.text.language import say

_READERS: dict[str, Callable[[str], Any]] = {
    "goal": parse_goal,
    "dice": parse_dice,
    "rolls": read_rolls,
    "keep": read_keep,
    "players": read_players,
    "chips": read_chips,
}


@dataclass(frozen=True)
class Draft:
    """Each field is named like its column. `id` is that of the deck's card that it began as."""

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
        return str(getattr(self, field)).strip() or TASK_DEFAULTS.get(field, "")

    def read(self, field: str) -> Any:
        try:
            return _READERS[field](tidy(self.cell(field)))
        except BalanceError as error:
            raise TaskError(str(error), field) from None

    def faults(self) -> list[TaskError]:
        """Those of each filled field on its own."""
        found = []
        for field in filter(self.cell, _READERS):
            try:
                self.read(field)
            except TaskError as error:
                found.append(error)
        return found

    def task(self) -> Task:
        return Task(self.read("goal"), self.read("dice"), self.read("rolls"), *self.read("keep"))

    def card(self) -> TaskCard:
        """Unpriced, as chips change no odds."""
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
        return "rolls" in self.columns and counts_rerolls(self.header.cell(self.columns["rolls"]))


def _blank_row(deck: TaskDeck, number: int | None) -> DeckRow:
    tables = {deck.header_row: deck.columns, **deck.lower_tables}
    top = max((at for at in tables if number is None or at < number), default=deck.header_row)
    return DeckRow(deck.sheet.rows[top - 1], tables[top], None, Draft())


def _faulty_row(deck: TaskDeck, id: str) -> int | None:
    """Such a card is left out of the deck, but can be mended here."""
    for number in (fault.row for fault in deck.faults if fault.row and id in deck.lost):
        columns = _blank_row(deck, number).columns
        at = columns.get("id", columns.get("name"))
        own = "" if at is None else as_typed(deck.sheet.rows[number - 1].cell(at))
        if id == (own or f"row-{number}"):
            return number
    return None


def row_of(deck: TaskDeck, id: str) -> DeckRow:
    home = next((part for part in deck.files if id in part.lost), deck.home(id))
    number = home.rows.get(id) or _faulty_row(home, id)
    found = _blank_row(home, number)
    if number is None:
        return found
    row = home.sheet.filled(across=False)[number - 1]
    cells = {
        field: as_typed(cell if field in ("name", "text") else unformatted(cell))
        for field in (*_READERS, "name", "text")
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


@dataclass(frozen=True)
class DraftAnalysis:
    draft: Draft
    run: Run
    deck: TaskDeck | None = None

    @cached_property
    def solved(self) -> SolvedCard:
        return solve_card(self.draft.card(), self.run.players, basis_of(self.run))

    @property
    def task(self) -> Task:
        assert self.solved.card.task
        return self.solved.card.task

    @cached_property
    def nearby(self) -> dict[tuple[str, int | None], SolvedCard | None]:
        """With a die of the first kind, or a roll, more or fewer. None cannot be solved."""
        task, (first, *rest) = self.task, self.task.dice.terms
        rolls = [None] if task.rolls is None else range(max(1, task.rolls - 1), task.rolls + 2)
        found: dict[tuple[str, int | None], SolvedCard | None] = {}
        for count in range(max(1, first.number - 1), first.number + 2):
            dice = " + ".join(map(str, (first._replace(number=count), *rest)))
            dice = str(count) if tidy(self.draft.dice).isdigit() else dice
            for number in rolls:
                draft = replace(self.draft, dice=dice, rolls=str(number or "unlimited"))
                try:
                    found[dice, number] = DraftAnalysis(draft, self.run).solved
                except TaskError:
                    found[dice, number] = None
        return found

    @property
    def can_pay(self) -> bool:
        lowest = min((each.score for each in self.solved.odds.scores or ()), default=0)
        return not (self.task.form == "score" and (self.task.goal.least or lowest < 0))

    @cached_property
    def _others(self) -> list[SolvedCard]:
        """A card is not compared with its old self."""
        cards, run = self.deck.cards if self.deck else (), self.run
        others = (c for c in cards if c.id != self.draft.id and c.has_odds_at(run.players))
        return [solve_card(card, run.players, basis_of(run)) for card in others]

    @cached_property
    def place(self) -> Placing | None:
        if self.deck is None or not self.can_pay:
            return None
        return place_card(self.solved, self._others, self.run.settings.rewards)

    @property
    def twins(self) -> list[TaskCard]:
        return [other.card for other in self._others if same_task(self.solved, other)]

    def cells(self, found: DeckRow) -> tuple[list[str], list[str]]:
        """The row to paste, and the columns that it needs but the deck lacks."""
        draft, old, columns = self.draft, found.draft, found.columns
        fields = (*_READERS, "name", "text")
        new = {f: draft.cell(f) for f in fields if not found.row or draft.cell(f) != old.cell(f)}
        if found.row:
            new |= {f: draft.cell(f) for f in ("rolls", "keep") if not getattr(old, f) and new}
        else:
            new |= self._labels(by_name="id" not in columns) | {"copies": "1"}
        if self.task.form == "score":
            new["chips"] = "score" if self.can_pay and (old.chips or not found.row) else ""
        elif draft.cell("chips").lower() in ("", "score") and self.place:
            new["chips"] = str(self.place.price.suggested)
        if "dice" in new:
            new["sides"] = ""  # the dice now name their own
        if not old.goal:
            new["odds"] = ""  # given odds yield to a goal
        lacking = [
            field
            for field in ("goal", "dice", "rolls", "keep", "players")
            if field not in columns
            if field not in TASK_DEFAULTS or draft.read(field) != Draft().read(field)
        ]
        if found.rerolls and "rolls" in new and self.task.rolls:
            new["rolls"] = str(self.task.rolls - 1)
        width = max(at + 1 for at, cell in enumerate(found.header.cells) if cell.strip())
        cells = list(found.row.cells) if found.row else []
        cells += [""] * (max(width, max(columns.values()) + 1) - len(cells))
        for field in new.keys() & columns.keys():
            cells[columns[field]] = new[field]
        return cells, lacking

    def _labels(self, by_name: bool) -> dict[str, str]:
        """An id and a name that keep a new card apart from the deck's."""
        taken = {
            id for part in (self.deck.files if self.deck else ()) for id in (*part.rows, *part.lost)
        }
        name = self.draft.cell("name") or say("New card")
        stem = name if by_name else "-".join(re.findall(r"\w+", name.lower())) or "card"
        id, number = stem, 1
        while id in taken:
            number += 1
            id = f"{stem}{' ' if by_name else '-'}{number}"
        return {"id": id, "name": id if by_name else name}
