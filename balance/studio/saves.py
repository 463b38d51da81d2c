"""Notices when the designer saves a deck or the settings, or a log changes."""

import asyncio
import hashlib
import os
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from balance.errors import BalanceError
from balance.settings import CONFIG_NAME
from balance.studio.source import Source

QUIET_MS = 25  # files that have not changed for this long are read
RECHECK_MS = 1000  # network drives, replaced folders and lifted locks send no events
PATIENCE = 1.5  # seconds that a missing or half-written file is given to become whole


@dataclass(frozen=True)
class Stamp:
    """What can be told of a file without reading it."""

    size: int
    modified: int
    inode: int
    locked: bool  # as Excel may keep a synced workbook for as long as it is open


Stamps = dict[Path, Stamp | None]


class Watch:
    """Tells of each save to the decks, their expansions, their logs and the settings.

    Spreadsheets write a temporary file and rename it, so it watches folders, and takes an event
    only as a reason to look at its own files again. Programs that sync a folder touch a file's
    times and attributes, so only new content is a save, or the end of a lock.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.files = {source.config or Path(CONFIG_NAME), *source.paths}
        self.logs: tuple[Path, ...] = ()
        self._follow_settings()
        self.seen = self._stamps()
        self.digests = {path: _digest(path) for path in self.seen}
        self.looking = asyncio.Lock()

    def _follow_settings(self) -> None:
        self.source.read_settings_again()
        with suppress(BalanceError):  # the page shows it; the decks are then those known so far
            self.files = {self.source.config or Path(CONFIG_NAME), *self.source.deck_files}
            self.logs = self.source.log_files

    def _stamps(self) -> Stamps:
        return {path: _stamp(path) for path in self._watched()}

    def _watched(self) -> set[Path]:
        held = (path.glob("[!.~]*") if os.path.isdir(path) else [path] for path in self.logs)
        return self.files.union(*held)

    def _folders(self) -> set[str]:
        """A link may be replaced, and so may the file that it leads to."""
        ways = (
            way(path) for path in self._watched() for way in (os.path.abspath, os.path.realpath)
        )
        return set(filter(os.path.isdir, map(os.path.dirname, ways)))

    async def saves(self, stop: asyncio.Event) -> AsyncIterator[None]:
        """Yields once for each finished save, until `stop` is set."""
        async for _ in self._hints(stop):
            if await self.finds_save():
                yield

    async def finds_save(self) -> bool:
        """Looks at the files now. Each save is found once."""
        async with self.looking:
            if self._stamps() == self.seen:
                return False
            self._follow_settings()
            before, self.seen = self.seen, await self._settled()
            known, self.digests = self.digests, {path: _digest(path) for path in self.seen}
            saved = bool(known.keys() - self.seen.keys()) or any(
                _is_save(before.get(path), now, known.get(path) != self.digests[path])
                for path, now in self.seen.items()
            )
            if saved:
                self._follow_settings()
            return saved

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


def _stamp(path: Path) -> Stamp | None:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return Stamp(found.st_size, found.st_mtime_ns, found.st_ino, not _opens(path))


def _opens(path: Path) -> bool:
    with suppress(OSError):
        if os.path.isfile(path):  # opening a pipe may wait for ever
            path.open("rb").close()
            return True
    return False


def _digest(path: Path) -> bytes | None:
    with suppress(OSError):
        if os.path.isfile(path):
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").digest()
    return None


def _is_save(before: Stamp | None, now: Stamp | None, reads_differently: bool) -> bool:
    if now and now.locked:  # if it was only opened, the page's figures still hold
        return not before or (before.size, before.modified) != (now.size, now.modified)
    # A page may have failed to read it during the lock, even if nothing was saved.
    return reads_differently or bool(before and before.locked)


def _unfinished(path: Path, before: Stamp | None, now: Stamp | None) -> bool:
    from zipfile import is_zipfile

    if now == before:
        return False
    if now is None or now.locked or not now.size:
        return True
    try:
        with path.open("rb") as file:
            # A workbook is a zip archive, whose directory is written last.
            return file.read(2) == b"PK" and not is_zipfile(file)
    except OSError:  # Windows locks a file while it is written
        return True
