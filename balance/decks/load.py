"""From a file to a deck."""

from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from balance.decks.clues import build_clue_deck
from balance.decks.columns import CLUES, LOG, TASKS, Layout
from balance.decks.deck import Deck, TaskDeck
from balance.decks.faults import DeckError, listed
from balance.decks.files import read_sheets
from balance.decks.guess import advice, guess_clue_header, turned
from balance.decks.header import Header, count_headings, find_header
from balance.decks.reading import Reading
from balance.decks.settings import Settings
from balance.decks.starter import is_starter
from balance.decks.table import Table
from balance.decks.tasks import build_task_deck
from balance.errors import BalanceError

DeckPath = str | PathLike[str]


def load_deck(path: DeckPath, sheet: str | None = None, settings: Settings | None = None) -> Deck:
    """The task deck or clue deck in a CSV, TSV, XLSX, ODS, JSON or TOML file.

    `sheet` is needed only if a workbook holds several decks. `settings` give the values of
    strengths such as "faint". A BalanceError lists all the faults of the file at once.
    """
    settings = settings or Settings()
    return build_deck(only(find_decks(path, sheet, settings)), settings)


def as_first_read(deck: Deck, settings: Settings) -> Deck | None:
    """The deck's own file as the first release read it, or None if that refused it."""
    layout = TASKS if isinstance(deck, TaskDeck) else CLUES
    try:
        headers = _headers(deck.path, deck.sheet.name, Reading(first=True))
        return build_deck(only(headers, layout), settings)
    except BalanceError:
        return None


def find_decks(path: DeckPath, sheet: str | None, settings: Settings) -> list[Header]:
    """The header of each deck in a file; there is at least one."""
    return _headers(path, sheet, reading_of(settings))


def reading_of(settings: Settings) -> Reading:
    columns = ((field.strip().lower(), name.strip()) for field, name in settings.columns.items())
    return Reading(tuple(columns), settings.decks.encoding or None)


def _headers(path: DeckPath, sheet: str | None, reading: Reading) -> list[Header]:
    sheets = read_sheets(Path(path), sheet, partial(count_headings, reading=reading), reading)
    headers = [header for header in map(find_header, sheets) if header]
    if not reading.first and not any(each.complete for each in headers):
        if cause := next(filter(None, map(turned, sheets)), None):
            raise BalanceError(cause)
        tasks = [
            each.sheet for each in headers if each.layout is not CLUES and len(each.columns) > 3
        ]
        guessed = (guess_clue_header(each) for each in sheets if each not in tasks)
        headers = list(filter(None, guessed)) or headers
    if not headers:
        empty = all(row.blank for each in sheets for row in each.rows)
        help = next(filter(None, map(advice, sheets)), "")
        raise BalanceError(
            f"{sheets[0].place() if len(sheets) == 1 else path}: "
            f"{'it is empty' if empty else 'no row names the columns'}; a task deck has a header "
            f"like {TASKS.example} and a clue deck one like {CLUES.example}"
            + (f". {help}" if help else "")
        )
    logs = [each for each in headers if each.layout is LOG]
    headers = [each for each in headers if each.layout is not LOG]
    if logs and not any(each.complete for each in headers):
        raise BalanceError(
            f"{logs[0].sheet.place()}: this is a play-test log; name a deck here, "
            "and give the log to balance fit"
        )
    # A sheet of notes may name a column or two; a deck with a misspelt heading names more.
    decks = [each for each in headers if each.complete or len(each.columns) > 3] or headers[:1]
    return [
        each
        if each.complete or each.layout is TASKS or reading.first
        else guess_clue_header(each.sheet) or each
        for each in decks
    ]


def only(headers: list[Header], layout: Layout | None = None) -> Header:
    """The one deck among `headers`, or the one of this layout."""
    first = headers[0]
    fitting = [header for header in headers if layout in (None, header.layout)]
    if layout and not fitting:
        raise BalanceError(
            f"{first.sheet.place()}: this is a {first.layout.noun}; name a {layout.noun} here, "
            f"with a header like {layout.example}"
        )
    if len(fitting) > 1:
        names = listed([f'"{header.sheet.name}"' for header in fitting])
        parts = "lists" if first.sheet.is_list else "sheets"
        raise BalanceError(f"{first.sheet.path}: {parts} {names} hold decks; pick one with --sheet")
    return fitting[0]


def build_deck(header: Header, settings: Settings) -> Deck:
    try:
        table = Table(header)
        deck: Deck = (
            build_task_deck(table)
            if header.layout is TASKS
            else build_clue_deck(table, settings.guessing)
        )
    except DeckError:
        # The names across a turned table can pass for a header.
        if len(header.columns) < 4 and (cause := turned(header.sheet)):
            raise BalanceError(cause) from None
        raise
    return replace(deck, starter=is_starter(deck.path))
