"""From files to decks: those named, else the settings', else the starter decks."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import resources
from os import PathLike
from pathlib import Path
from typing import cast

from balance.errors import BalanceError
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.deck.layout import CLUES
from balance.games.guessing.deck.reader import build_clue_deck
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.deck.layout import TASKS
from balance.games.zocken.deck.reader import build_task_deck
from balance.project.find import DeckPath, find_decks, only_deck
from balance.settings import Settings, reading_of
from balance.sheets.deck import shuffled
from balance.sheets.fields import Layout
from balance.sheets.read.guess import turned
from balance.sheets.read.header import Header
from balance.sheets.read.table import Rows
from balance.sheets.settings import check_slashes
from balance.sheets.sheet import DeckError
from balance.text.language import say

AnyDeck = TaskDeck | ClueDeck
PLAIN = reading_of(Settings())  # with no headings of the project's own
_KEYS = {TASKS: "tasks", CLUES: "clues"}  # under [decks]


def starter_path(name: str) -> Path:
    """Where a file of the starter project is installed."""
    return Path(str(resources.files("balance.starter") / name))


def _is_starter(path: Path) -> bool:
    ours = starter_path(path.name)
    return ours.is_file() and ours.samefile(path)


def load_deck(
    path: DeckPath | Sequence[DeckPath], sheet: str | None = None, settings: Settings | None = None
) -> AnyDeck:
    """The task deck or clue deck in a CSV, TSV, XLSX, ODS, JSON or TOML file.

    The decks in a list of files are shuffled together. `sheet` is needed only if a workbook holds
    several decks. `settings` give headings, the encoding and the values of strengths such as
    "faint". A BalanceError lists all the faults of the file at once.
    """
    settings = settings or Settings()
    paths = [path] if isinstance(path, str | PathLike) else path
    if not paths:
        raise BalanceError(say("the list of decks is empty; name at least one file"))
    return shuffled(
        [_build_deck(only_deck(find_decks(p, sheet, settings)), settings) for p in paths]
    )


def _build_deck(
    header: Header, settings: Settings, in_part: bool = False, wanted: Layout | None = None
) -> AnyDeck:
    try:
        table = Rows(header, in_part, wanted)
        deck: AnyDeck = (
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
    """The task deck in `path`, or else the project's, with its expansions."""
    return cast(TaskDeck, _deck(path, TASKS, settings, sheet))


def clue_deck(path: DeckPath | None, settings: Settings, sheet: str | None = None) -> ClueDeck:
    """The clue deck in `path`, or else the project's, with its expansions."""
    return cast(ClueDeck, _deck(path, CLUES, settings, sheet))


def decks(
    paths: Sequence[DeckPath] | None,
    settings: Settings,
    sheet: str | None = None,
    in_part: bool = False,
) -> tuple[AnyDeck, ...]:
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
                base = _build_deck(only_deck(headers, kind), settings, in_part, layout)
                found.append(_expanded([base], files[1:], settings, sheet, in_part)[0])
        except BalanceError as error:
            errors.append(str(error))
    if errors:
        raise BalanceError("\n".join(errors))
    return _expanded(found, settings.decks.expansions, settings, sheet, in_part)


def _deck(path: DeckPath | None, layout: Layout, settings: Settings, sheet: str | None) -> AnyDeck:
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
    base = _build_deck(only_deck(headers, layout), settings, wanted=layout)
    return _expanded([base], [*files[1:], *settings.decks.expansions], settings, sheet)[0]


def _expanded(
    bases: Sequence[AnyDeck],
    paths: Sequence[DeckPath],
    settings: Settings,
    sheet: str | None,
    in_part: bool = False,
) -> tuple[AnyDeck, ...]:
    """Each of `bases`, with the decks of its kind from `paths` shuffled in."""
    kinds = [base.layout for base in bases]
    more: dict[Layout, list[AnyDeck]] = {kind: [] for kind in kinds}
    errors = []
    for path in paths:
        try:
            headers = find_decks(path, None, settings, kinds[0] if len(more) == 1 else None)
            # `--sheet` is the base deck's, but an expansion's workbook may be laid out alike.
            if sheet and len(headers) > 1:
                headers = [h for h in headers if h.sheet.name == sheet] or headers
            held = [kind for kind in more if any(each.layout is kind for each in headers)]
            for kind in held or kinds[:1]:
                more[kind].append(_build_deck(only_deck(headers, kind), settings, in_part, kind))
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
