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
from balance.project.naming import dismissing_by_id
from balance.project.project import Project
from balance.run import Run
from balance.sheets.choices import Undecided, offers_in
from balance.studio.wording import beside_buttons, in_studio
from balance.text.language import language, say

if TYPE_CHECKING:
    from balance.games.zocken.deck.deck import TaskDeck
    from balance.project.load import AnyDeck

DRAFTS = 64  # solved cards that a worker keeps beside those of its decks
Result = TypeVar("Result")
_in_decks: list[set[Task]] = [set()]


@dataclass(frozen=True)
class Judged:
    """What every page and download works from, so that they agree."""

    deck: "AnyDeck"
    project: Project
    run: Run
    fault: str = ""  # why the log is left out


@dataclass(frozen=True)
class Source:
    """The decks, logs and settings as of one save."""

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
    def log_files(self) -> tuple[Path, ...]:
        """The files and folders where play-test logs are, or may appear, without reading a deck."""
        beside = (path.parent / f"{path.stem}-log.csv" for path in self.deck_files)
        starters = Path("clues-log.csv")
        return tuple(map(Path, self.project.settings.decks.logs)) or (*beside, starters)

    @property
    def run(self) -> Run:
        """The table size, seed and settings that every page works with."""
        return self.project.plan(self.players, seed=self.seed)

    @property
    def decks(self) -> "tuple[AnyDeck, ...]":
        """The decks as they are written, less their faulty rows."""
        return _decks(self, language())

    def judged(self, at: int) -> Judged:
        """One of the `decks`, as its play tests judge it."""
        return _judged(self, at, language())

    @property
    def task_decks(self) -> "dict[int, TaskDeck]":
        """The task decks by their place among the `decks`, which addresses give as `deck=`."""
        from balance.games.zocken.deck.deck import TaskDeck

        return {at: deck for at, deck in enumerate(self.decks) if isinstance(deck, TaskDeck)}


@lru_cache(maxsize=1)
def _project(source: Source) -> Project:
    project = Project.load(source.config, source.overrides, source.sheet)
    return dismissing_by_id(project, source.paths)[0]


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


@lru_cache(maxsize=4)
def _judged(source: Source, at: int, lang: str) -> Judged:
    from balance.games.guessing.deck.deck import ClueDeck

    deck, fault = source.decks[at], ""
    if isinstance(deck, ClueDeck):
        try:
            deck = source.project.judged(deck)
        except BalanceError as error:  # a faulty row need not stop the table
            fault = str(error)
    project = source.project.for_deck(deck)
    return Judged(deck, project, project.plan(source.players, seed=source.seed), fault)


def tidily(job: Callable[..., Result], source: Source, *args: object) -> Result:
    """Does the job in the studio's words, then frees old drafts, whose tables would pile up."""
    try:
        with in_studio():
            try:
                return job(source, *args)
            except BalanceError as error:
                raise Undecided(beside_buttons(str(error)), offers_in(str(error))) from None
    finally:
        forget_answers(_in_decks[0], latest=DRAFTS)
