"""Writing to stdout and stderr, whatever their encoding and whatever is at the other end."""

import errno
import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from balance.errors import BalanceError
from balance.files import advice
from balance.lettering import STAND_INS, limited_to


def prepare() -> None:
    """A card's name must not crash a terminal that cannot show it."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the shell
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=STAND_INS)


def for_a_file() -> None:
    """Formats that end up in files must not depend on the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


@contextmanager
def fitted_to(stream: TextIO) -> Iterator[int]:
    """Gives the width to lay text out for, in the signs that the stream has."""
    with limited_to(stream.encoding or "utf-8"):
        yield shutil.get_terminal_size().columns


def write(stream: TextIO, text: str) -> None:
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        settle(stream)
        if stream is sys.stdout and not is_closed_pipe(error):
            raise BalanceError(f"cannot write the output: {advice(error)}") from error


def is_closed_pipe(error: OSError) -> bool:
    """The reader has seen enough, as `head` does. Windows reports that as EINVAL."""
    return isinstance(error, BrokenPipeError) or (error.errno, error.filename) == (
        errno.EINVAL,
        None,
    )


def settle(stream: TextIO) -> None:
    """Drop what cannot be written, or Python would try again on exit, and complain."""
    try:
        stream.flush()
    except OSError:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
