"""Lets one run at a time write a play-test log, or the notes beside it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from balance.errors import BalanceError
from balance.sheets.write.atomic import advice
from balance.text.language import say

LOCK_WAIT = 30  # seconds


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The lock is a file of its own, since the log gets replaced."""
    from filelock import FileLock, Timeout

    log = Path(os.path.realpath(path))
    try:
        with FileLock(log.with_name(f".{log.name}.lock"), timeout=LOCK_WAIT):
            yield
    except Timeout:
        raise BalanceError(
            say("{path}: another studio is writing to it; try again in a moment", path=path)
        ) from None
    except OSError as error:
        raise BalanceError(
            say("cannot write {path}: {advice}", path=path, advice=advice(error))
        ) from error
