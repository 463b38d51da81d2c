"""The files that a designer's project starts with, and writing them all or none."""

import codecs
import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from balance.decks.settings import CONFIG_NAME
from balance.decks.starter import starter_path
from balance.errors import BalanceError


def starter_files() -> dict[str, bytes]:
    """Contents by path within the project."""
    # Without the mark, Excel reads UTF-8 as the local code page and garbles the umlauts.
    decks = {
        f"cards/{name}": codecs.BOM_UTF8
        + starter_path(name).read_bytes().removeprefix(codecs.BOM_UTF8)
        for name in ("zocken.csv", "clues.csv")
    }
    return {
        CONFIG_NAME: starter_path("new-project.toml").read_bytes(),
        **decks,
        "reports/.gitignore": b"/latest/\n",  # here, since the top folder often has its own
    }


def require_room(folder: Path, names: Iterable[str]) -> None:
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        raise BalanceError(
            f"{folder}: already holds {', '.join(taken)}; nothing was written. "
            "Choose another folder, or move what is in the way."
        )


def create_all(folder: Path, files: Mapping[str, bytes]) -> None:
    """Create every file, replacing none. After a failure, what was made is taken away again."""
    require_room(folder, files)
    with ExitStack() as undo:
        for name, content in files.items():
            path = folder / name
            try:
                for parent in reversed(path.parents):
                    if not parent.is_dir():
                        parent.mkdir()
                        undo.callback(_remove, parent)
                with path.open("xb") as file:
                    undo.callback(_remove, path)
                    file.write(content)
            except OSError as error:
                blocked = isinstance(error, FileExistsError)
                cause = f"{error.filename} is in the way" if blocked else error.strerror
                raise BalanceError(
                    f"cannot write {path}: {cause}; nothing was written. Choose another folder."
                ) from error
        undo.pop_all()


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.rmdir() if path.is_dir() else path.unlink()
