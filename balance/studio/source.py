"""The files behind the studio: what a worker reads, and the watch that is kept on them."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from balance.analysis.run import Run
from balance.commands.project import Project
from balance.decks.settings import CONFIG_NAME
from balance.errors import BalanceError
from balance.odds.solve import forget_answers
from balance.odds.task import Task
from balance.text.language import language, say

if TYPE_CHECKING:
    from balance.decks.deck import Deck, TaskDeck

QUIET_MS = 25  # files that have not changed for this long are read
RECHECK_MS = 1000  # network drives and replaced folders send no events
PATIENCE = 1.5  # seconds that a missing or half-written file is given to become whole
DRAFTS = 64  # solved cards that a worker keeps beside those of its decks
Result = TypeVar("Result")
_in_decks: list[set[Task]] = [set()]
Stamps = dict[Path, tuple[int, ...] | None]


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
        return _project(self)

    @property
    def deck_files(self) -> tuple[Path, ...]:
        named = self.project.settings.decks
        return (*self.paths, *map(Path, named.expansions if self.paths else named.files))

    @property
    def run(self) -> Run:
        return self.project.plan(self.players, seed=self.seed)

    @property
    def decks(self) -> "tuple[Deck, ...]":
        """Less their faulty rows."""
        return _decks(self, language())

    @property
    def task_deck(self) -> "TaskDeck | None":
        from balance.decks.deck import TaskDeck

        return next((deck for deck in self.decks if isinstance(deck, TaskDeck)), None)


@lru_cache(maxsize=1)
def _project(source: Source) -> Project:
    return Project.load(source.config, source.overrides, source.sheet)


@lru_cache(maxsize=1)
def _decks(source: Source, lang: str) -> "tuple[Deck, ...]":
    from balance.commands.watch import sound_decks
    from balance.decks.deck import TaskDeck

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


class Watch:
    """Tells of each save to the decks, their expansions and the settings.

    Spreadsheets write a temporary file and rename it, so it watches folders, and takes an event
    only as a reason to look at its own files again.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.files = {source.config or Path(CONFIG_NAME), *source.paths}
        self._follow_settings()
        self.seen = self._stamps()

    def _follow_settings(self) -> None:
        _project.cache_clear()
        with suppress(BalanceError):  # the page shows it; the decks are then those known so far
            self.files = {self.source.config or Path(CONFIG_NAME), *self.source.deck_files}

    def _stamps(self) -> Stamps:
        return {path: _stamp(path) for path in self.files}

    def _folders(self) -> set[str]:
        """A link may be replaced, and so may the file that it leads to."""
        ways = (way(path) for path in self.files for way in (os.path.abspath, os.path.realpath))
        return set(filter(os.path.isdir, map(os.path.dirname, ways)))

    async def saves(self, stop: asyncio.Event) -> AsyncIterator[None]:
        async for _ in self._hints(stop):
            if self._stamps() != self.seen:
                self._follow_settings()
                before, self.seen = self.seen, await self._settled()
                if self.seen != before:
                    self._follow_settings()
                    yield

    async def _hints(self, stop: asyncio.Event) -> AsyncIterator[None]:
        from watchfiles import awatch

        while not stop.is_set():
            folders = self._folders()
            with suppress(OSError, RuntimeError):  # a folder has gone, or no watches are left
                async for _ in awatch(
                    *folders,
                    watch_filter=None,
                    recursive=False,
                    step=QUIET_MS,
                    debounce=10 * QUIET_MS,
                    rust_timeout=RECHECK_MS,
                    yield_on_timeout=True,
                    stop_event=stop,
                ):
                    yield
                    if self._folders() != folders:
                        break
                continue
            await asyncio.sleep(RECHECK_MS / 1000)
            yield

    async def _settled(self) -> Stamps:
        """Waits out a save that is under way, so that it does not flash up as a fault."""
        clock = asyncio.get_running_loop().time
        stamps, since = self._stamps(), clock()
        while clock() < since + PATIENCE and any(
            _unfinished(path, self.seen.get(path), now) for path, now in stamps.items()
        ):
            await asyncio.sleep(QUIET_MS / 1000)
            if (later := self._stamps()) != stamps:
                stamps, since = later, clock()
        return stamps


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino


def _unfinished(path: Path, before: object, now: tuple[int, ...] | None) -> bool:
    from zipfile import is_zipfile

    if now == before:
        return False
    if now is None or not now[0]:
        return True
    try:
        with path.open("rb") as file:
            # A workbook is a zip archive, whose directory is written last.
            return file.read(2) == b"PK" and not is_zipfile(file)
    except OSError:  # Windows locks a file while it is written
        return True
