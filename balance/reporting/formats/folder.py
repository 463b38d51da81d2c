"""A report's folder. It lists what it holds, so that only our own files are ever replaced."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from balance.decks.files import read_bytes
from balance.decks.project import kind_of, used_files
from balance.decks.settings import Settings
from balance.errors import BalanceError
from balance.files import as_bytes, same_file, write_files
from balance.reporting.defaults import PROGRAM

LISTING = ".balance-files.json"


def fill_folder(
    folder: Path,
    files: Mapping[str, str | bytes],
    inputs: Sequence[Path],
    settings: Settings | None = None,
) -> tuple[Path, ...]:
    """Write the files, and clear away tables of an earlier report that would pass for current."""
    data = {name: as_bytes(content) for name, content in files.items()}
    wanted = {name: hashlib.sha256(content).hexdigest() for name, content in data.items()}
    ours = _listing(folder)
    settings = settings or Settings()
    inputs = [*inputs, *used_files(settings)]
    for name in (*data, LISTING):
        path = folder / name
        if not path.exists():
            continue
        changed = _digest(path) not in (ours.get(name), wanted.get(name))
        foreign = changed and (name not in (*ours, LISTING) or _taken_over(path, settings))
        if foreign or _among(path, inputs):
            raise BalanceError(
                f"{path} is not from an earlier report, and would be overwritten. "
                "Move it, or choose another folder with --out."
            )
    rewritten = {Path(name).suffix for name in data}
    changes: dict[str, str | bytes | None] = {}
    for name in [name for name in ours if name not in data and Path(name).suffix in rewritten]:
        # A file that someone has edited since is theirs now.
        if ours.pop(name) == _digest(folder / name) and not _among(folder / name, inputs):
            changes[name] = None
    # The listing goes before the files: a killed run must not leave any that it disowns.
    changes[LISTING] = json.dumps(ours | wanted, indent=2, sort_keys=True) + "\n"
    write_files({folder / name: content for name, content in {**changes, **data}.items()})
    return tuple(folder / name for name in data)


def _taken_over(path: Path, settings: Settings) -> bool:
    """Whether a deck or the like now has the name. Our own tables can pass for decks."""
    return kind_of(path, settings) is not None and not _is_stamped(path)


def _is_stamped(path: Path) -> bool:
    with suppress(BadZipFile, KeyError), ZipFile(path) as book:
        return f">{PROGRAM}<".encode() in book.read("docProps/core.xml")
    return b"provenance" in path.read_bytes()


def _listing(folder: Path) -> dict[str, str]:
    try:
        listing = json.loads(read_bytes(folder / LISTING))
        return {name: str(listing[name]) for name in os.listdir(folder) if name in listing}
    except (OSError, ValueError, TypeError):
        return {}


def _digest(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():  # reading a pipe may wait for ever
            return hashlib.sha256(path.read_bytes()).hexdigest()
    return ""


def _among(path: Path, inputs: Sequence[Path]) -> bool:
    return any(same_file(path, each) for each in inputs)
