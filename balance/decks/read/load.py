"""From files to decks: those named, else the settings', else the starter decks."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import resources
from os import PathLike
from pathlib import Path
from typing import cast

from balance.decks.annotations import without_annotations
from balance.decks.columns import CLUES, IGNORE, LOG, TASKS, Layout, Reading, spelling
from balance.decks.deck import ClueDeck, Deck, TaskDeck, shuffled
from balance.decks.read.advice import advice
from balance.decks.read.clues import build_clue_deck
from balance.decks.read.files import load_sheets
from balance.decks.read.guess import guess_clue_header, holds_cards, turned
from balance.decks.read.header import Header, find_header
from balance.decks.read.languages import by_language
from balance.decks.read.table import Rows
from balance.decks.read.tasks import build_task_deck
from balance.decks.settings import Settings, check_slashes, encoding_fault, field_fault
from balance.decks.sheet import DeckError, quoted
from balance.errors import BalanceError
from balance.sheets.settings import as_tuple
from balance.text.language import say

DeckPath = str | PathLike[str]
_KEYS = {TASKS: "tasks", CLUES: "clues"}  # under [decks]


def starter_path(name: str) -> Path:
    return Path(str(resources.files("balance.starter") / name))


def _is_starter(path: Path) -> bool:
    ours = starter_path(path.name)
    return ours.is_file() and ours.samefile(path)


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
        raise BalanceError(say("the list of decks is empty; name at least one file"))
    return shuffled([_build_deck(_only(find_decks(p, sheet, settings)), settings) for p in paths])


def _layout(deck: Deck) -> Layout:
    return TASKS if isinstance(deck, TaskDeck) else CLUES


def reading_of(settings: Settings) -> Reading:
    encoding = settings.decks.encoding or None
    # Settings that were made in Python have not been checked.
    for fault in (*map(field_fault, settings.columns), encoding and encoding_fault(encoding)):
        if fault:
            raise BalanceError(fault)
    columns = dict(settings.columns)
    ignored = as_tuple(columns.pop(IGNORE, None))
    mapped = tuple((field, str(heading).strip()) for field, heading in columns.items())
    return Reading(mapped, encoding, frozenset(map(spelling, ignored)))


def find_decks(
    path: DeckPath, sheet: str | None, settings: Settings, wanted: Layout | None = None
) -> list[Header]:
    """The header of each deck in a file; there is at least one. `wanted` only steers the advice."""
    reading = reading_of(settings)
    sheets = [without_annotations(each) for each in load_sheets(Path(path), sheet, reading)]
    found = list(map(find_header, sheets))
    # Beside a deck, a sheet of translations is no second one.
    alone = not any(each and each.complete and each.layout is not LOG for each in found)
    alone = alone and not any(map(guess_clue_header, sheets))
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
        guessed = (guess_clue_header(each) for each in sheets if each not in tasks)
        headers = list(filter(None, guessed)) or headers
    if not headers:
        empty = all(row.blank for each in sheets for row in each.rows)
        help = next(filter(None, (advice(each, None, wanted) for each in sheets)), "")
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
    if not all(reading.column(TASKS, header.row.cell(at)) in TASKS.labels for at in own):
        return False
    at = header.columns.get("card", min(own))
    names = [row.cell(at) for row in header.sheet.rows[header.row.number :] if not row.blank]
    return all(names) and len(set(names)) == len(names) and not reading.mapped(CLUES).get("clue")


def _completed(header: Header) -> Header:
    if header.complete or header.layout is TASKS:
        return header
    return guess_clue_header(header.sheet) or header


def _is_other_kind(found: Header, wanted: Header) -> bool:
    """Both kinds of deck have an id, a name and a text, so those alone tell nothing."""
    return len(found.columns) > len(wanted.columns) and (found.complete or len(found.columns) > 3)


def _only(headers: list[Header], layout: Layout | None = None) -> Header:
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
        raise BalanceError(
            say("{path}: lists {names} hold decks; pick one with --sheet", path=path, names=names)
            if first.sheet.is_list
            else say(
                "{path}: sheets {names} hold decks; pick one with --sheet", path=path, names=names
            )
        )
    return fitting[0]


def _build_deck(
    header: Header, settings: Settings, in_part: bool = False, wanted: Layout | None = None
) -> Deck:
    try:
        table = Rows(header, in_part, wanted)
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
    return replace(deck, starter=_is_starter(deck.path))


def task_deck(path: DeckPath | None, settings: Settings, sheet: str | None = None) -> TaskDeck:
    return cast(TaskDeck, _deck(path, TASKS, settings, sheet))


def clue_deck(path: DeckPath | None, settings: Settings, sheet: str | None = None) -> ClueDeck:
    return cast(ClueDeck, _deck(path, CLUES, settings, sheet))


def decks(
    paths: Sequence[DeckPath] | None,
    settings: Settings,
    sheet: str | None = None,
    in_part: bool = False,
) -> tuple[Deck, ...]:
    """The decks in `paths`; a workbook may hold one of each kind. An error covers them all.

    `in_part` leaves out the cards with a faulty row instead, and keeps the `faults` on each file.
    """
    wanted: list[tuple[Sequence[DeckPath], Layout | None]] = [([p], None) for p in paths or ()]
    wanted = wanted or [(files, layout) for layout, files in _defaults(settings).items()]
    found, errors = [], []
    for files, layout in wanted:
        try:
            if layout:
                check_slashes(_KEYS[layout], map(str, files))
            headers = find_decks(files[0], sheet, settings, layout)
            for kind in [layout] if layout else dict.fromkeys(each.layout for each in headers):
                base = _build_deck(_only(headers, kind), settings, in_part, layout)
                found.append(_expanded([base], files[1:], settings, sheet, in_part)[0])
        except BalanceError as error:
            errors.append(str(error))
    if errors:
        raise BalanceError("\n".join(errors))
    return _expanded(found, settings.decks.expansions, settings, sheet, in_part)


def _deck(path: DeckPath | None, layout: Layout, settings: Settings, sheet: str | None) -> Deck:
    files = [path] if path else _defaults(settings).get(layout)
    if not files:
        raise BalanceError(
            say(
                "the settings name no {noun}; give its file, or set {key} under [decks]",
                noun=layout.noun,
                key=_KEYS[layout],
            )
        )
    if not path:
        check_slashes(_KEYS[layout], map(str, files))
    headers = find_decks(files[0], sheet, settings, layout)
    base = _build_deck(_only(headers, layout), settings, wanted=layout)
    return _expanded([base], [*files[1:], *settings.decks.expansions], settings, sheet)[0]


def _expanded(
    bases: Sequence[Deck],
    paths: Sequence[DeckPath],
    settings: Settings,
    sheet: str | None,
    in_part: bool = False,
) -> tuple[Deck, ...]:
    """Each of `bases`, with the decks of its kind from `paths` shuffled in."""
    kinds = list(map(_layout, bases))
    more: dict[Layout, list[Deck]] = {kind: [] for kind in kinds}
    errors = []
    for path in paths:
        try:
            headers = find_decks(path, None, settings, kinds[0] if len(more) == 1 else None)
            # `--sheet` is the base deck's, but an expansion's workbook may be laid out alike.
            if sheet and len(headers) > 1:
                headers = [h for h in headers if h.sheet.name == sheet] or headers
            held = [kind for kind in more if any(each.layout is kind for each in headers)]
            for kind in held or kinds[:1]:
                more[kind].append(_build_deck(_only(headers, kind), settings, in_part, kind))
        except BalanceError as error:
            errors.append(str(error))
    if errors:
        raise BalanceError("\n".join(errors))
    return tuple(
        shuffled([base, *more[kind]]) if more[kind] else base
        for base, kind in zip(bases, kinds, strict=True)
    )


def _defaults(settings: Settings) -> dict[Layout, Sequence[DeckPath]]:
    """A project that names a deck of its own never gets a starter deck mixed in."""
    named = {TASKS: settings.decks.task_files, CLUES: settings.decks.clue_files}
    own: dict[Layout, Sequence[DeckPath]] = {kind: files for kind, files in named.items() if files}
    return own or {TASKS: [starter_path("zocken.csv")], CLUES: [starter_path("clues.csv")]}
