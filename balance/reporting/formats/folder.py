"""A report's folder. It lists what it holds, so that only our own files are ever replaced."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from balance.errors import BalanceError
from balance.files import write_file

LISTING = ".balance-files.json"


def fill_folder(
    folder: Path, files: Mapping[str, str | bytes], inputs: Sequence[Path]
) -> tuple[Path, ...]:
    """Write the files, and clear away tables of an earlier report that would pass for current."""
    data = {
        name: content.encode(errors="backslashreplace") if isinstance(content, str) else content
        for name, content in files.items()
    }
    wanted = {name: hashlib.sha256(content).hexdigest() for name, content in data.items()}
    ours = _listing(folder)
    for name in data:
        path = folder / name
        if not os.path.exists(path):
            continue
        if _among(path, inputs) or (name not in ours and _digest(path) != wanted[name]):
            raise BalanceError(
                f"{path} is not from an earlier report, and would be overwritten. "
                "Move it, or choose another folder with --out."
            )
    rewritten = {Path(name).suffix for name in data}
    for name in [name for name in ours if name not in data and Path(name).suffix in rewritten]:
        # A file that someone has edited since is theirs now.
        if ours.pop(name) == _digest(folder / name) and not _among(folder / name, inputs):
            _remove(folder / name)
    # The listing goes first: an interrupted run must not leave files that it disowns.
    write_file(folder / LISTING, json.dumps(ours | wanted, indent=2, sort_keys=True) + "\n")
    for name, content in data.items():
        write_file(folder / name, content)
    return tuple(folder / name for name in data)


def _listing(folder: Path) -> dict[str, str]:
    try:
        listing = json.loads((folder / LISTING).read_bytes())
        return {name: str(listing[name]) for name in os.listdir(folder) if name in listing}
    except (OSError, ValueError, TypeError):
        return {}


def _digest(path: Path) -> str | None:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return None


def _among(path: Path, inputs: Sequence[Path]) -> bool:
    return any(os.path.exists(each) and path.samefile(each) for each in inputs)


def _remove(path: Path) -> None:
    try:
        path.unlink()
    except OSError as error:
        raise BalanceError(
            f"cannot remove {path}, which is out of date: {error.strerror}. Close or delete it."
        ) from error
