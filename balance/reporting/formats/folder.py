"""A report's folder. It lists what it holds, so that only our own files are ever replaced."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from balance.errors import BalanceError
from balance.files import as_bytes, write_files

LISTING = ".balance-files.json"


def fill_folder(
    folder: Path, files: Mapping[str, str | bytes], inputs: Sequence[Path]
) -> tuple[Path, ...]:
    """Write the files, and clear away tables of an earlier report that would pass for current."""
    data = {name: as_bytes(content) for name, content in files.items()}
    wanted = {name: hashlib.sha256(content).hexdigest() for name, content in data.items()}
    ours = _listing(folder)
    for name in data:
        path = folder / name
        if not os.path.lexists(path):
            continue
        if _among(path, inputs) or (name not in ours and _digest(path) != wanted[name]):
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
    return path.exists() and any(os.path.exists(each) and path.samefile(each) for each in inputs)
