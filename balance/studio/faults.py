"""Reads a deck that is being edited: its sound cards go on, and its faulty cells are named."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike

from balance import defaults
from balance.errors import TaskError
from balance.games.zocken.analysis import basis_of
from balance.games.zocken.card import Basis, TaskCard, solve_card
from balance.games.zocken.deck.deck import TaskDeck, without
from balance.project.load import AnyDeck, decks
from balance.project.project import Project
from balance.results.finding import Finding
from balance.sheets.deck import Deck
from balance.text.language import language


@dataclass(frozen=True)
class FaultyCell:
    """A fault as the page shows it, with what the designer typed there."""

    row: str  # with its file
    place: str
    card: str
    typed: str
    message: str


def sound_decks(
    project: Project, sources: Sequence[str | PathLike[str]] | None, players: int = defaults.PLAYERS
) -> tuple[AnyDeck, ...]:
    """The decks less the cards that cannot be read or solved. Each file keeps its `faults`."""
    basis = basis_of(project.plan(players))

    def solvable(deck: TaskDeck) -> TaskDeck:
        tried = ((card.id, _fault(card, players, basis, language())) for card in deck.cards)
        faults = {id: fault for id, fault in tried if fault}
        if len(faults) == len(deck.cards):
            raise deck.error((id, str(fault), fault.field) for id, fault in faults.items())
        return without(deck, faults) if faults else deck

    found = decks(sources, project.settings, project.sheet, in_part=True)
    return tuple(solvable(deck) if isinstance(deck, TaskDeck) else deck for deck in found)


@lru_cache(maxsize=4096)
def _fault(card: TaskCard, players: int, basis: Basis, lang: str) -> TaskError | None:
    """Remembered, since finding that a card is too big can take as long as solving one."""
    try:
        if card.has_odds_at(players):
            solve_card(card, players, basis)
    except TaskError as error:
        return TaskError(str(error), error.field)  # the traceback would keep the solver's tables
    return None


def faulty_cells(deck: Deck) -> tuple[FaultyCell, ...]:
    """The faults of a deck that was read in part, file by file and from the top row down."""
    return tuple(
        _faulty(part, fault, bool(deck.parts))
        for part in deck.files
        for fault in sorted(part.faults, key=lambda fault: fault.row or 0)
    )


def _faulty(deck: Deck, fault: Finding, name_file: bool) -> FaultyCell:
    sheet, number = deck.sheet, fault.row or deck.header_row
    row, columns = sheet.rows[number - 1], deck.columns_at(number)

    def cell(column: str) -> str:
        return row.cell(columns[column]).strip() if column in columns else ""

    place = sheet.place(number, fault.column).removeprefix(f"{sheet.path}, ")
    if fault.column and fault.column in columns and not sheet.is_list:
        place += f" ({row.address(columns[fault.column])})"
    message = str(fault.message)
    return FaultyCell(
        sheet.place(number),
        f"{deck.name}, {place}" if name_file else place[0].upper() + place[1:],
        next(filter(None, map(cell, ("name", "answer", "card", "id"))), ""),
        cell(fault.column or ""),
        message[0].upper() + message[1:],
    )
