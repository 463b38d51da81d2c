"""The one rule for outputs: without `force`, replace only an empty file or our own unedited output.

A checksum tells our own output, and it travels with the files, so a copy or a fresh clone is
known too. A single file carries it as a seal, in a comment that no reader shows. CSV and JSON have
no comments, so a report's folder has a listing of its files' checksums instead.
"""

import hashlib
import json
import os
import re
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from balance.errors import BalanceError
from balance.sheets.write.atomic import append_file, as_bytes, same_file, write_files
from balance.text.language import say_for
from balance.text.numbers import listed

LISTING = ".balance-files.json"
_MOST_NAMED = 5
_SEAL = re.compile(rb"balance sha256:([0-9a-f]{64})")


def check_outputs(paths: Iterable[Path], force: bool = False) -> None:
    """Refuse if writing these files would lose anything. Call it before long work."""
    if force:
        return
    if kept := [path for path in paths if not (_is_step_summary(path) or is_replaceable(path))]:
        raise BalanceError(
            say_for(
                len(kept),
                "{paths} would be lost: balance did not write it, or it was edited since. Write "
                "elsewhere, or add --force to replace it. Output of an earlier version may need "
                "--force once.",
                "{paths} would be lost: balance did not write them, or they were edited since. "
                "Write elsewhere, or add --force to replace them. Output of an earlier version may "
                "need --force once.",
                paths=listed(list(map(str, kept)), most=_MOST_NAMED),
            )
        )


def write_outputs(files: Mapping[Path, str | bytes], force: bool = False) -> None:
    """Seal and write PDF, PNG, SVG, HTML, XML or Markdown files: all of them, or none.

    The file that GITHUB_STEP_SUMMARY names is appended to, since other commands write there too.
    """
    check_outputs(files, force)
    whole = [path for path in files if not _is_step_summary(path)]
    write_files({path: _sealed(as_bytes(files[path])) for path in whole})
    for path in files.keys() - whole:
        append_file(path, files[path])


def write_folder(
    folder: Path, files: Mapping[str, str | bytes], force: bool = False, spare: Iterable[Path] = ()
) -> None:
    """Write the files and their listing: all of them, or none.

    Unedited files of the same formats that are no longer written would pass for current, so they
    are removed, except those in `spare`.
    """
    data = {name: as_bytes(content) for name, content in files.items()}
    wanted = {name: _checksum(content) for name, content in data.items()}
    changed = [name for name in data if not _has_checksum(folder / name, wanted[name])]
    check_outputs([folder / name for name in changed], force)
    listing, formats = read_listing(folder), {Path(name).suffix for name in data}
    changes: dict[str, str | bytes | None] = dict(data)
    spare = list(spare)
    for name in [name for name in listing if name not in data and Path(name).suffix in formats]:
        unedited = _has_checksum(folder / name, listing.pop(name))
        if unedited and not any(same_file(folder / name, each) for each in spare):
            changes[name] = None
    # The listing goes last: after a kill, a file is as listed, or as the same run would write it.
    changes[LISTING] = json.dumps(listing | wanted, indent=2, sort_keys=True) + "\n"
    write_files({folder / name: content for name, content in changes.items()})


def is_replaceable(path: Path) -> bool:
    """Whether the file is absent, empty, or our own output as we wrote it."""
    if not os.path.isfile(path) or not path.stat().st_size:
        return True  # a folder or a device is refused by the write, even with `force`
    checksum = read_listing(path.parent).get(path.name, "")
    return _has_checksum(path, checksum) or any(map(_has_seal, _as_written(path)))


def read_listing(folder: Path) -> dict[str, str]:
    """The checksums, by name, of the files that reports wrote into a folder and that are there."""
    with suppress(OSError, ValueError, TypeError, RecursionError):
        listing = json.loads(_read(folder / LISTING))
        return {name: str(listing[name]) for name in os.listdir(folder) if name in listing}
    return {}


def _is_step_summary(path: Path) -> bool:
    named = os.environ.get("GITHUB_STEP_SUMMARY")
    return same_file(path, Path(named)) if named else False


def _has_checksum(path: Path, checksum: str) -> bool:
    return checksum in map(_checksum, _as_written(path))


def _as_written(path: Path) -> set[bytes]:
    """The file's bytes, and those before git on Windows changed its line endings."""
    data = _read(path)
    return {data, data.replace(b"\r\n", b"\n")}


def _read(path: Path) -> bytes:
    with suppress(OSError):
        if os.path.isfile(path):  # reading a pipe may wait for ever
            return path.read_bytes()
    return b""


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _sealed(data: bytes) -> bytes:
    at, seal = _seal(data, _checksum(data))
    return data[:at] + seal + data[at:]


def _has_seal(data: bytes) -> bool:
    if not (found := _SEAL.findall(data)):
        return False
    _, seal = _seal(data, found[-1].decode())
    return _sealed(data.replace(seal, b"")) == data


def _seal(data: bytes, checksum: str) -> tuple[int, bytes]:
    """Where the file's format allows a comment near its end, and the checksum as that comment."""
    text = f"balance sha256:{checksum}".encode()
    if data.startswith(b"%PDF"):
        return data.rfind(b"startxref"), b"%" + text + b"\n"
    if data.startswith(b"\x89PNG"):
        chunk = b"tEXtComment\0" + text
        size, check = len(chunk) - len(b"tEXt"), zlib.crc32(chunk)
        return data.rfind(b"\0\0\0\0IEND"), size.to_bytes(4) + chunk + check.to_bytes(4)
    return len(data), b"\n<!-- " + text + b" -->\n"
