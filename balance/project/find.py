"""Finds the decks in a file, and tells which game's each is."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from balance.errors import BalanceError
from balance.games.guessing.deck.languages import by_language
from balance.games.guessing.deck.layout import CLUES, LOG
from balance.games.zocken.deck.layout import TASKS
from balance.settings import Settings, reading_of
from balance.sheets.choices import offer, sheet_list
from balance.sheets.fields import Layout
from balance.sheets.read.advice import header_advice
from balance.sheets.read.annotations import without_annotations
from balance.sheets.read.files import load_sheets
from balance.sheets.read.guess import guess_header, holds_cards, turned
from balance.sheets.read.header import Header, find_header
from balance.sheets.sheet import Sheet, quoted
from balance.text.language import say

DeckPath = str | PathLike[str]


def find_decks(
    path: DeckPath, sheet: str | None, settings: Settings, wanted: Layout | None = None
) -> list[Header]:
    """The header of each deck in a file; there is at least one. `wanted` only steers the advice."""
    reading = reading_of(settings)
    sheets = [without_annotations(each) for each in load_sheets(Path(path), sheet, reading)]
    sheets = _picked(sheets)
    found = list(map(find_header, sheets))
    # Beside a deck, a sheet of translations is no second one.
    alone = not any(each and each.complete and each.layout is not LOG for each in found)
    alone = alone and not any(map(guess_header, sheets))
    found = [
        (by_language(each, own) if alone or (own and own.complete) else None) or own
        for each, own in zip(sheets, found, strict=True)
    ]
    headers = [header for header in found if header]
    if not any(each.complete for each in headers):
        if cause := next(filter(None, map(turned, sheets)), None):
            raise BalanceError(cause)
        tasks = [
            each.sheet for each in headers if each.layout is not CLUES and len(each.columns) > 3
        ]
        guessed = (guess_header(each) for each in sheets if each not in tasks)
        headers = list(filter(None, guessed)) or headers
    if not headers:
        empty = all(row.blank for each in sheets for row in each.rows)
        help = next(filter(None, (header_advice(each, None, wanted) for each in sheets)), "")
        place = sheets[0].place() if len(sheets) == 1 else path
        cause = say("it is empty") if empty else say("no row names the columns")
        raise _no_deck(place, cause, help)
    logs = [each for each in headers if each.layout is LOG]
    headers = [each for each in headers if each.layout is not LOG]
    if logs and not any(each.complete for each in headers):
        raise BalanceError(
            say(
                "{place}: this is a play-test log; name a deck "
                "here, and give the log to balance fit",
                place=logs[0].sheet.place(),
            )
        )
    # A sheet of notes may name a column or two; a deck with a misspelt heading names more.
    decks = [each for each in headers if each.complete or len(each.columns) > 3] or headers[:1]
    read = {each.sheet.name for each in (*decks, *logs)}
    unread = tuple(s.name for s in sheets if s.name and s.name not in read and holds_cards(s))
    return [replace(_completed(each), unread_sheets=unread) for each in decks]


def _picked(sheets: list[Sheet]) -> list[Sheet]:
    """The sheets less those of the same kind as one that the settings name."""
    named = [(each, find_header(each)) for each in sheets if each.reading.picks(each.name)]
    kinds = {header.layout for _, header in named if header and header.complete}
    if not kinds:  # read alone, a sheet of cards tells why it is no deck
        return [each for each, _ in named if holds_cards(each)] or sheets
    return [
        each
        for each, header in zip(sheets, map(find_header, sheets), strict=True)
        if each.reading.picks(each.name) or not (header and header.layout in kinds)
    ]


def _no_deck(place: object, cause: str, help: str = "") -> BalanceError:
    message = say(
        "{place}: {cause}; a task deck has a header like {tasks} and a clue deck one like {clues}",
        place=place,
        cause=cause,
        tasks=TASKS.example,
        clues=CLUES.example,
    )
    return BalanceError(f"{message}. {help}" if help else message)


def _only_describes(header: Header) -> bool:
    """Whether a table has a name and a text for each thing, as the cards of any game might."""
    own, reading = header.columns.values(), header.sheet.reading
    if not all(TASKS.field(reading.column(TASKS, header.row.cell(at))).label for at in own):
        return False
    at = header.columns.get("card", min(own))
    names = [row.cell(at) for row in header.sheet.rows[header.row.number :] if not row.blank]
    return all(names) and len(set(names)) == len(names) and not reading.mapped(CLUES).get("clue")


def _completed(header: Header) -> Header:
    if header.complete or header.layout is TASKS:
        return header
    return guess_header(header.sheet) or header


def _is_other_kind(found: Header, wanted: Header) -> bool:
    """Both kinds of deck have an id, a name and a text, so those alone tell nothing."""
    return len(found.columns) > len(wanted.columns) and (found.complete or len(found.columns) > 3)


def only_deck(headers: list[Header], layout: Layout | None = None) -> Header:
    """The one deck among `headers`, or the one of this layout."""
    first = headers[0]
    fitting = [header for header in headers if layout in (None, header.layout)]
    if layout and not fitting:
        alike = [Header.of(each.sheet, each.row, layout) for each in headers]
        if not any(map(_is_other_kind, headers, alike)):
            return alike[0]  # whose missing columns will be named
        raise BalanceError(
            say(
                "{place}: this is a {found}; name a {wanted} here, with a header like {example}",
                place=first.sheet.place(),
                found=first.layout.noun,
                wanted=layout.noun,
                example=layout.example,
            )
        )
    if len(fitting) > 1:
        fitting = [each for each in fitting if not _only_describes(each)]
    if not fitting:
        raise _no_deck(first.sheet.path, say("none of its tables has dice and goals, or clues"))
    if len(fitting) > 1:
        names, path = quoted(header.sheet.name for header in fitting), first.sheet.path
        message = (
            say("{path}: lists {names} hold decks; pick one with --sheet", path=path, names=names)
            if first.sheet.is_list
            else say(
                "{path}: sheets {names} hold decks; pick one with --sheet", path=path, names=names
            )
        )
        sheets = sheet_list((each.sheet.name or "" for each in fitting), first.sheet.reading.sheets)
        raise BalanceError(offer(message, sheets))
    return fitting[0]
