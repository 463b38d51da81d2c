"""Which deck a command works on: its argument, else the settings', else a starter deck.

The expansions that `--with` names are shuffled into it.
"""

from collections.abc import Sequence
from typing import cast

from balance.decks.columns import CLUES, TASKS, Layout
from balance.decks.deck import ClueDeck, Deck, TaskDeck, shuffled
from balance.decks.load import DeckPath, build_deck, find_decks, only
from balance.decks.settings import Settings, check_slashes
from balance.decks.starter import starter_path
from balance.errors import BalanceError

_KEYS = {TASKS: "tasks", CLUES: "clues"}


def task_deck(path: DeckPath | None, settings: Settings, sheet: str | None = None) -> TaskDeck:
    return cast(TaskDeck, _deck(path, TASKS, settings, sheet))


def clue_deck(path: DeckPath | None, settings: Settings, sheet: str | None = None) -> ClueDeck:
    return cast(ClueDeck, _deck(path, CLUES, settings, sheet))


def decks(
    paths: Sequence[DeckPath] | None, settings: Settings, sheet: str | None = None
) -> tuple[Deck, ...]:
    """The decks in `paths`; a workbook may hold one of each kind. An error covers them all."""
    wanted: list[tuple[Sequence[DeckPath], Layout | None]] = [([p], None) for p in paths or ()]
    wanted = wanted or [(files, layout) for layout, files in _defaults(settings).items()]
    found, errors = [], []
    for files, layout in wanted:
        try:
            if layout:
                check_slashes(_KEYS[layout], map(str, files))
            headers = find_decks(files[0], sheet, settings)
            for kind in [layout] if layout else dict.fromkeys(each.layout for each in headers):
                base = build_deck(only(headers, kind), settings)
                found.append(_expanded([base], files[1:], settings, sheet)[0])
        except BalanceError as error:
            errors.append(str(error))
    if errors:
        raise BalanceError("\n".join(errors))
    return _expanded(found, settings.decks.expansions, settings, sheet)


def _deck(path: DeckPath | None, layout: Layout, settings: Settings, sheet: str | None) -> Deck:
    files = [path] if path else _defaults(settings).get(layout)
    if not files:
        fix = f"give its file, or set {_KEYS[layout]} under [decks]"
        raise BalanceError(f"the settings name no {layout.noun}; {fix}")
    if not path:
        check_slashes(_KEYS[layout], map(str, files))
    base = build_deck(only(find_decks(files[0], sheet, settings), layout), settings)
    return _expanded([base], [*files[1:], *settings.decks.expansions], settings, sheet)[0]


def _expanded(
    bases: Sequence[Deck], paths: Sequence[DeckPath], settings: Settings, sheet: str | None
) -> tuple[Deck, ...]:
    """Each of `bases`, with the decks of its kind from `paths` shuffled in."""
    kinds = [TASKS if isinstance(base, TaskDeck) else CLUES for base in bases]
    more: dict[Layout, list[Deck]] = {kind: [] for kind in kinds}
    errors = []
    for path in paths:
        try:
            headers = find_decks(path, None, settings)
            # `--sheet` is the base deck's, but an expansion's workbook may be laid out alike.
            if sheet and len(headers) > 1:
                headers = [h for h in headers if h.sheet.name == sheet] or headers
            held = [kind for kind in more if any(each.layout is kind for each in headers)]
            for kind in held or kinds[:1]:
                more[kind].append(build_deck(only(headers, kind), settings))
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
