"""Putting a report into its folder, where a deck, log or baseline stays even with `force`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from balance.defaults import PROGRAM
from balance.errors import BalanceError
from balance.sheets.write.atomic import same_file
from balance.sheets.write.outputs import (
    LISTING,
    check_outputs,
    is_replaceable,
    read_listing,
    write_folder,
)
from balance.text.language import say

_ALWAYS_WRITTEN = {
    "html": "index.html",
    "md": "report.md",
    "csv": "about.csv",
    "json": "report.json",
    "xlsx": "report.xlsx",
}


def check_folder(folder: Path, formats: Iterable[str], force: bool) -> None:
    """Refuse before the long work if the main file of a format was edited.

    The other names depend on the results, and an unlisted file may turn out to be the same.
    """
    listing = read_listing(folder)
    names = [_ALWAYS_WRITTEN[format] for format in formats if format in _ALWAYS_WRITTEN]
    check_outputs([folder / name for name in names if name in listing], force)


def fill_folder(
    folder: Path,
    files: Mapping[str, str | bytes],
    inputs: Sequence[Path],
    kind_of: Callable[[Path], object] = lambda path: None,
    force: bool = False,
) -> tuple[Path, ...]:
    """Write the files, and clear away tables of an earlier report that would pass for current.

    The `inputs` are never replaced, nor is a file that `kind_of` takes for a part of a project.
    """
    for path in (folder / name for name in (*files, LISTING)):
        if any(same_file(path, each) for each in inputs) or _taken_over(path, kind_of):
            raise BalanceError(
                say(
                    "{path} is not from an earlier report, and would be overwritten. Move it, "
                    "or choose another folder with --out.",
                    path=path,
                )
            )
    write_folder(folder, files, force, spare=inputs)
    return tuple(folder / name for name in files)


def _taken_over(path: Path, kind_of: Callable[[Path], object]) -> bool:
    """Whether a deck or the like now has the name. Our own tables can pass for decks."""
    return not is_replaceable(path) and bool(kind_of(path)) and not _is_stamped(path)


def _is_stamped(path: Path) -> bool:
    with suppress(BadZipFile, KeyError), ZipFile(path) as book:
        return f">{PROGRAM}<".encode() in book.read("docProps/core.xml")
    return b"provenance" in path.read_bytes()
