"""From a file to a deck."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from balance.decks.clues import build_clue_deck
from balance.decks.columns import CLUES, LOG, TASKS, Layout
from balance.decks.deck import Deck, TaskDeck, shuffled
from balance.decks.faults import DeckError, listed
from balance.decks.files import read_sheets
from balance.decks.guess import advice, guess_clue_header, holds_cards, turned
from balance.decks.header import Header, count_headings, find_header
from balance.decks.reading import Reading
from balance.decks.settings import Settings, encoding_fault, field_fault
from balance.decks.starter import is_starter
from balance.decks.table import Table
from balance.decks.tasks import build_task_deck
from balance.errors import BalanceError

DeckPath = str | PathLike[str]


def load_deck(
    path: DeckPath | Sequence[DeckPath], sheet: str | None = None, settings: Settings | None = None
) -> Deck:
    """The task deck or clue deck in a CSV, TSV, XLSX, ODS, JSON or TOML file.

    The decks in a list of files are shuffled together. `sheet` is needed only if a workbook holds
    several decks. `settings` give headings, the encoding and the values of strengths such as
    "faint". A BalanceError lists all the faults of the file at once.
    """
    settings = settings or Settings()
    paths = [path] if isinstance(path, str | PathLike) else path
    if not paths:
        raise BalanceError("the list of decks is empty; name at least one file")
    return shuffled([build_deck(only(find_decks(p, sheet, settings)), settings) for p in paths])


def first_read(path: DeckPath, sheet: str | None, settings: Settings) -> tuple[Deck, ...]:
    """The decks, one of each kind at most, that the first release could read in a file."""
    found = (_first_read(path, sheet, layout, settings) for layout in (TASKS, CLUES))
    return tuple(deck for deck in found if deck)


def as_first_read(deck: Deck, settings: Settings) -> Deck | None:
    """The deck's own file as the first release read it, or None if that refused it."""
    layout = TASKS if isinstance(deck, TaskDeck) else CLUES
    return _first_read(deck.path, deck.sheet.name, layout, settings)


def _first_read(
    path: DeckPath, sheet: str | None, layout: Layout, settings: Settings
) -> Deck | None:
    try:
        return build_deck(only(_headers(path, sheet, Reading(first=True)), layout), settings)
    except BalanceError:
        return None


def find_decks(path: DeckPath, sheet: str | None, settings: Settings) -> list[Header]:
    """The header of each deck in a file; there is at least one."""
    return _headers(path, sheet, reading_of(settings))


def reading_of(settings: Settings) -> Reading:
    encoding = settings.decks.encoding or None
    # Settings that were made in Python have not been checked.
    for fault in (*map(field_fault, settings.columns), encoding and encoding_fault(encoding)):
        if fault:
            raise BalanceError(fault)
    return Reading(tuple((f, name.strip()) for f, name in settings.columns.items()), encoding)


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
    if reading.first:
        return decks
    read = {each.sheet.name for each in (*decks, *logs)}
    unread = tuple(s.name for s in sheets if s.name and s.name not in read and holds_cards(s))
    return [replace(_completed(each), unread_sheets=unread) for each in decks]


def _completed(header: Header) -> Header:
    if header.complete or header.layout is TASKS:
        return header
    return guess_clue_header(header.sheet) or header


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
