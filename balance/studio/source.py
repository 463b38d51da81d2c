"""The files behind the studio: what a worker reads of them, once for each save."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from balance.errors import BalanceError
from balance.odds.solve import forget_answers
from balance.odds.task import Task
from balance.project.project import Project
from balance.run import Run
from balance.text.language import language, say

if TYPE_CHECKING:
    from balance.games.zocken.deck.deck import TaskDeck
    from balance.project.load import AnyDeck

DRAFTS = 64  # solved cards that a worker keeps beside those of its decks
Result = TypeVar("Result")
_in_decks: list[set[Task]] = [set()]


@dataclass(frozen=True)
class Source:
    """The decks and settings as of one save."""

    paths: tuple[Path, ...]
    config: Path | None
    overrides: tuple[str, ...]
    sheet: str | None
    players: int
    seed: int | None
    version: int = 0

    @property
    def project(self) -> Project:
        """The settings, read once for each save."""
        return _project(self)

    def read_settings_again(self) -> None:
        """Forgets the settings, as their file may have changed."""
        _project.cache_clear()

    @property
    def deck_files(self) -> tuple[Path, ...]:
        """The files of the decks and their expansions."""
        named = self.project.settings.decks
        return (*self.paths, *map(Path, named.expansions if self.paths else named.files))

    @property
    def run(self) -> Run:
        """The table size, seed and settings that every page works with."""
        return self.project.plan(self.players, seed=self.seed)

    @property
    def decks(self) -> "tuple[AnyDeck, ...]":
        """The decks, less their faulty rows."""
        return _decks(self, language())

    @property
    def task_deck(self) -> "TaskDeck | None":
        """The first task deck, if there is one."""
        from balance.games.zocken.deck.deck import TaskDeck

        return next((deck for deck in self.decks if isinstance(deck, TaskDeck)), None)


@lru_cache(maxsize=1)
def _project(source: Source) -> Project:
    return Project.load(source.config, source.overrides, source.sheet)


@lru_cache(maxsize=1)
def _decks(source: Source, lang: str) -> "tuple[AnyDeck, ...]":
    from balance.games.zocken.deck.deck import TaskDeck
    from balance.studio.faults import sound_decks

    for path in source.deck_files:
        if source.version and not os.path.exists(path):
            raise BalanceError(
                say(
                    "{path} is missing: was it moved, renamed or deleted? Save it under that "
                    "name, and this page goes on.",
                    path=path,
                )
            )
    decks = sound_decks(source.project, source.paths, source.players)
    cards = (card for deck in decks if isinstance(deck, TaskDeck) for card in deck.cards)
    _in_decks[:] = [{card.task for card in cards if card.task}]
    return decks


def tidily(job: Callable[..., Result], source: Source, *args: object) -> Result:
    """Does the job, then frees old drafts, whose tables would pile up over an evening."""
    try:
        return job(source, *args)
    finally:
        forget_answers(_in_decks[0], latest=DRAFTS)
