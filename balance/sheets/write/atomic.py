"""Writing files so that a crash or a full disk never leaves half of one, or half of a set."""

import errno
import os
import re
import shutil
import stat
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from balance.errors import BalanceError
from balance.text.language import say

_DRAFT = re.compile(r"\.balance-[0-9a-f]{16}\.tmp")
_ABANDONED = 60  # seconds; a younger draft may belong to a run that is still writing


def write_file(path: Path, content: str | bytes) -> None:
    """Write or replace a file in one step, making its folder."""
    write_files({path: content})


def write_files(files: Mapping[Path, str | bytes | None]) -> None:
    """Write all the files or none; None removes one.

    All are on the disk before the first is renamed into place, in the order given. Only a kill
    between two renames can leave some old and some new, and even then each is whole.
    A link is written through; a pipe or a device is refused.
    """
    with ExitStack() as tidy, ExitStack() as undo:
        try:
            drafts: dict[Path, Path | None] = {}
            for path, content in files.items():
                target = path if content is None else _target(path)
                if any(os.path.abspath(target) == os.path.abspath(each) for each in drafts):
                    raise OSError(say("a link makes it the same as another file to be written"))
                data = None if content is None else as_bytes(content)
                drafts[target] = None if data is None else _draft(target, data, tidy)
            for path, draft in drafts.items():
                if len(drafts) > 1:
                    undo.callback(_restore, path, _backup(path, tidy))
                if draft:
                    draft.replace(path)
                else:
                    path.unlink(missing_ok=True)
        except OSError as error:
            raise _refusal(path, error) from error
        undo.pop_all()
    for folder in {path.parent for path in drafts}:
        _sweep(folder)


def append_file(path: Path, content: str | bytes) -> None:
    """Add to the end of a file that others write to as well, after an empty line."""
    try:
        with _target(path).open("ab") as file:
            file.write((b"\n\n" if file.tell() else b"") + as_bytes(content))
    except OSError as error:
        raise _refusal(path, error) from error


def as_bytes(content: str | bytes) -> bytes:
    """Text is UTF-8, with its newlines as given."""
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


def same_file(one: Path, other: Path) -> bool:
    """Through links of either kind, and for files that are yet to be made."""
    with suppress(ValueError):  # a name that no file can have
        with suppress(OSError):
            return one.samefile(other)
        return os.path.realpath(one) == os.path.realpath(other)
    return False


def advice(error: OSError) -> str:
    """Why a write failed, and what to do."""
    if isinstance(error, FileExistsError | NotADirectoryError):
        return say("part of that path is a file, not a folder. Choose another place.")
    if isinstance(error, PermissionError):
        return say(
            "permission denied. Close it if another program has it open, or write elsewhere."
        )
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    fix = say("Make room, or choose another place.") if full else say("Choose another place.")
    return f"{error.strerror.lower() if error.strerror else error}. {fix}"


def _refusal(path: Path, error: OSError) -> BalanceError:
    return BalanceError(say("cannot write {path}: {advice}", path=path, advice=advice(error)))


def _target(path: Path) -> Path:
    """The ordinary file that `path` leads to: a rename would replace even a link or a device."""
    with suppress(FileNotFoundError, NotADirectoryError):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise OSError(
                say("it is a directory") if path.is_dir() else say("it is not an ordinary file")
            )
        if path.is_symlink() and _is_printed_to(status):
            raise OSError(say("it leads to this command's own output"))
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def _is_printed_to(status: os.stat_result) -> bool:
    with suppress(OSError):
        return any(os.path.samestat(status, os.fstat(stream)) for stream in (1, 2))
    return False


def _draft(path: Path, data: bytes, tidy: ExitStack) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _beside(path, tidy)
    with draft.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())  # some disks only now say that they are full
    with suppress(OSError):
        shutil.copymode(path, draft)
    return draft


def _backup(path: Path, tidy: ExitStack) -> Path | None:
    if not os.path.lexists(path):
        return None
    backup = _beside(path, tidy)
    try:
        backup.hardlink_to(path)
    except OSError:  # memory sticks and some shared drives have no links
        shutil.copy2(path, backup)
    return backup


def _restore(path: Path, backup: Path | None) -> None:
    with suppress(OSError):
        if backup:
            backup.replace(path)
        else:
            path.unlink()


def _beside(path: Path, tidy: ExitStack) -> Path:
    draft = path.with_name(f".balance-{os.urandom(8).hex()}.tmp")
    tidy.callback(_restore, draft, None)
    return draft


def _sweep(folder: Path) -> None:
    """Remove the drafts of runs that were killed."""
    with suppress(OSError):
        for path in folder.iterdir():
            if _DRAFT.fullmatch(path.name) and time.time() - path.lstat().st_ctime >= _ABANDONED:
                path.unlink()
