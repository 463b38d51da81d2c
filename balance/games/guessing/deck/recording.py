"""Adds rounds to a play-test log and takes them back, in the file's own layout.

The file is replaced in one step, so a crash leaves no half row. A round's id makes it safe to
ask twice.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from balance.errors import BalanceError
from balance.games.guessing.deck.log import log_rows, unstarted
from balance.games.guessing.fit.records import Round
from balance.sheets.fields import Reading
from balance.sheets.read.delimited import read_delimited
from balance.sheets.read.files import load_sheets
from balance.sheets.read.table import Rows
from balance.sheets.read.text import read_bytes
from balance.sheets.sheet import Cells, Row
from balance.sheets.write.atomic import advice, write_file
from balance.sheets.write.delimited import edit_delimited, new_delimited, with_rows
from balance.text.language import language, say

COLUMNS = ("card", "guessers", "clues", "solved", "solver", "stolen", "heard", "round_id")
LOCK_WAIT = 30  # seconds


def check_log(path: Path, reading: Reading) -> None:
    """Refuse a file that cannot take rounds, before one is played."""
    _opened(path, reading)


def add_round(
    path: Path, played: Round, id: str, reading: Reading, deck_separator: str | None = None
) -> None:
    """Adds a round to the log, unless its id is there already.

    A new log has semicolons in German, and also if the deck has them.
    """
    with _locked(path):
        data, table = _opened(path, reading, deck_separator)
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
        if None in placed or _read_back(_table(path, data, reading), id) != values:
            raise BalanceError(
                say(
                    "{path}: a round added at its end would not be read; clear what stands below "
                    "the last round, or name another file as decks.log",
                    path=path,
                )
            )
        write_file(path, data)


def remove_round(path: Path, id: str, reading: Reading) -> None:
    """Takes the round with this id out of the log, if it is there."""
    with _locked(path):
        data, table = _opened(path, reading)
        if row := _row_of(table, id):
            write_file(path, with_rows(table.header.sheet, data, dropped=[row.number]))


def _opened(path: Path, reading: Reading, deck_separator: str | None = None) -> tuple[bytes, Rows]:
    suffix = path.suffix.lower()
    if unstarted(path):
        text = suffix in (".csv", ".tsv", ".txt")
        mapped = dict(reading.columns)
        headings = [mapped.get(name) or name for name in COLUMNS]
        data = new_delimited([headings], suffix, german=language() == "de" or deck_separator == ";")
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


def _read_back(table: Rows, id: str) -> tuple[str, ...]:
    row = _row_of(table, id)
    return tuple(table.typed(row, name) for name in COLUMNS) if row else ()


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Against a second studio. The lock is a file of its own, since the log gets replaced."""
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
