"""Which deck a command works on: its argument, else the settings', else a starter deck."""

from collections.abc import Sequence
from typing import cast

from balance.decks.columns import CLUES, TASKS, Layout
from balance.decks.deck import ClueDeck, Deck, TaskDeck
from balance.decks.load import DeckPath, build_deck, find_decks, only
from balance.decks.settings import Settings
from balance.decks.starter import starter_path
from balance.errors import BalanceError


def task_deck(path: DeckPath | None, settings: Settings, sheet: str | None = None) -> TaskDeck:
    return cast(TaskDeck, _deck(path, TASKS, settings, sheet))


def clue_deck(path: DeckPath | None, settings: Settings, sheet: str | None = None) -> ClueDeck:
    return cast(ClueDeck, _deck(path, CLUES, settings, sheet))


def decks(
    paths: Sequence[DeckPath] | None, settings: Settings, sheet: str | None = None
) -> tuple[Deck, ...]:
    """The decks in `paths`; a workbook may hold one of each kind. An error covers them all."""
    wanted: list[tuple[DeckPath, Layout | None]] = [(path, None) for path in paths or ()]
    wanted = wanted or [(path, layout) for layout, path in _defaults(settings).items()]
    found, errors = [], []
    for path, layout in wanted:
        try:
            headers = find_decks(path, sheet, settings)
            for kind in [layout] if layout else dict.fromkeys(each.layout for each in headers):
                found.append(build_deck(only(headers, kind), settings))
        except BalanceError as error:
            errors.append(str(error))
    if errors:
        raise BalanceError("\n".join(errors))
    return tuple(found)


def _deck(path: DeckPath | None, layout: Layout, settings: Settings, sheet: str | None) -> Deck:
    path = path or _defaults(settings).get(layout)
    if path is None:
        key = "tasks" if layout is TASKS else "clues"
        raise BalanceError(
            f"the settings name no {layout.noun}; give its file, or set {key} under [decks]"
        )
    return build_deck(only(find_decks(path, sheet, settings), layout), settings)


def _defaults(settings: Settings) -> dict[Layout, DeckPath]:
    """A project that names a deck of its own never gets a starter deck mixed in."""
    named = {TASKS: settings.decks.tasks, CLUES: settings.decks.clues}
    own: dict[Layout, DeckPath] = {layout: path for layout, path in named.items() if path}
    return own or {TASKS: starter_path("zocken.csv"), CLUES: starter_path("clues.csv")}
