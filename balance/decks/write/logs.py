"""Adds rounds to a play-test log and takes them back, in the file's own layout.

The file is replaced in one step, so a crash leaves no half row. A round's id makes it safe to
ask twice.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from balance.decks.columns import Reading
from balance.decks.read.delimited import read_delimited
from balance.decks.read.files import load_sheets, read_bytes
from balance.decks.read.logs import log_rows, unstarted
from balance.decks.read.table import Rows
from balance.decks.sheet import Cells, Row
from balance.decks.write.atomic import write_file
from balance.decks.write.delimited import edit_delimited, new_delimited, with_rows
from balance.errors import BalanceError
from balance.games.guessing.fitting.results import Round
from balance.text.language import say

COLUMNS = ("card", "guessers", "clues", "solved", "solver", "stolen", "heard", "round_id")


def check_log(path: Path, reading: Reading) -> None:
    """Refuse a file that cannot take rounds, before one is played."""
    _opened(path, reading)


def add_round(path: Path, played: Round, id: str, reading: Reading) -> None:
    with _locked(path):
        data, table = _opened(path, reading)
        if _row_of(table, id):
            return
        header = table.tables[-1][0]
        if missing := [name for name in COLUMNS if name not in header.columns]:
            rows = header.sheet.rows[header.row.number - 1 :]
            width = max(at for row in rows for at, cell in enumerate(row.cells, 1) if cell.strip())
            cells: Cells = {(header.row.number, at): name for at, name in enumerate(missing, width)}
            lower = [each.row.number for each, _ in table.tables[1:]]
            data, _ = edit_delimited(header.sheet, data, cells, lower)
            header = _table(path, data, reading).tables[-1][0]
        values = (
            played.card,
            str(played.guessers),
            " ".join(map(str, played.clues)),  # dashes, dots or commas would make a date
            "yes" if played.solved else "no",
            str(played.solver or ""),
            "yes" if played.stolen else "no",
            " ".join(played.heard),
            id,
        )
        placed = {header.columns.get(n): v for n, v in zip(COLUMNS, values, strict=True)}
        row = [placed.get(at, "") for at in range(len(header.row.cells))]
        data = with_rows(header.sheet, data, added=[row])
        if None in placed or not _row_of(_table(path, data, reading), id):
            raise BalanceError(
                say(
                    "{path}: a round added at its end would not be read; clear what stands below "
                    "the last round, or name another file as decks.log",
                    path=path,
                )
            )
        write_file(path, data)


def remove_round(path: Path, id: str, reading: Reading) -> None:
    with _locked(path):
        data, table = _opened(path, reading)
        if row := _row_of(table, id):
            write_file(path, with_rows(table.header.sheet, data, dropped=[row.number]))


def _opened(path: Path, reading: Reading) -> tuple[bytes, Rows]:
    suffix = path.suffix.lower()
    if unstarted(path):
        text = suffix in (".csv", ".tsv", ".txt")
        mapped = dict(reading.columns)
        headings = [mapped.get(name) or name for name in COLUMNS]
        data = new_delimited([headings], "\t" if suffix == ".tsv" else ",")
    else:
        text = all(sheet.format == "csv" for sheet in load_sheets(path, None, reading))
        data = read_bytes(path)
    if not text:
        raise BalanceError(
            say(
                "{path}: rounds can only be added to a CSV file; save the log as CSV, and name "
                "that as decks.log",
                path=path,
            )
        )
    return data, _table(path, data, reading)


def _table(path: Path, data: bytes, reading: Reading) -> Rows:
    return log_rows(path, [replace(read_delimited(path, data, reading), reading=reading)])


def _row_of(table: Rows, id: str) -> Row | None:
    return next((row for row in table.rows() if table.typed(row, "round_id") == id), None)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Against a second studio. The folder is locked, since the file gets replaced."""
    with ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # some shared drives have no locks
                folder = Path(os.path.realpath(path)).parent
                folder.mkdir(parents=True, exist_ok=True)
                handle = os.open(folder, os.O_RDONLY)
                held.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX)
        yield
