"""Writing files so that a crash or a full disk never leaves half of one."""

import os
from contextlib import suppress
from pathlib import Path

from balance.errors import BalanceError


def write_file(path: Path, content: str | bytes) -> None:
    """Write or replace a file in one step, making its folder. Text is UTF-8, newlines as given."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(data)
        draft.replace(path)
    except OSError as error:
        raise BalanceError(f"cannot write {path}: {_advice(error)}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _advice(error: OSError) -> str:
    if isinstance(error, FileExistsError | NotADirectoryError):
        return "part of that path is a file, not a folder. Choose another place."
    if isinstance(error, PermissionError):
        return "permission denied. Close it if another program has it open, or write elsewhere."
    return f"{(error.strerror or str(error)).lower()}. Choose another place."
