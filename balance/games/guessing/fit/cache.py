"""Keeps fits in the user's cache folder. A cache that fails costs only the time to fit again."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from platformdirs import user_cache_path

from balance.errors import BalanceError
from balance.games.guessing.fit.records import Fit
from balance.sheets.write.atomic import write_file

MOST_KEPT = 20  # fits


def cached(inputs: object, fit: Callable[[], Fit]) -> Fit:
    """The result of `fit`, which must depend on nothing but `inputs`."""
    key = hashlib.sha256(_source_digest() + _encode(inputs)).hexdigest()
    with suppress(OSError, RuntimeError, ValueError):
        check, _, data = (_folder() / f"{key}.fit").read_bytes().partition(b"\n")
        if check == _checksum(data):
            return msgspec.json.decode(data, type=Fit)
    data = _encode(found := fit())
    with suppress(OSError, RuntimeError, BalanceError):  # RuntimeError: there is no home folder
        write_file(_folder() / f"{key}.fit", _checksum(data) + b"\n" + data)
        for old in sorted(_folder().glob("*.fit"), key=os.path.getmtime)[:-MOST_KEPT]:
            old.unlink()
    return found


def _folder() -> Path:
    return user_cache_path("balance", appauthor=False) / "fits"


def _encode(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=np.generic.item)


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


@cache
def _source_digest() -> bytes:
    """So that no fit outlives the code that made it."""
    game = Path(__file__).parents[1]
    files = [*sorted(game.rglob("*.py")), game.parents[1] / "sim" / "statistics.py"]
    return _checksum(b"".join([np.__version__.encode(), *(each.read_bytes() for each in files)]))
