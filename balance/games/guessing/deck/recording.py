"""Adds rounds to a play-test log and takes them back, in the file's own layout.

The file is replaced in one step, so a crash leaves no half row. A round's id makes it safe to
ask twice.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from balance.errors import BalanceError
from balance.games.guessing.deck.lock import locked
from balance.games.guessing.deck.log import log_rows, unstarted
from balance.games.guessing.fit.records import Round
from balance.sheets.fields import Reading
from balance.sheets.read.delimited import read_delimited
from balance.sheets.read.files import load_sheets
from balance.sheets.read.table import Rows
from balance.sheets.read.text import read_bytes
from balance.sheets.sheet import Cells, Row
from balance.sheets.write.atomic import write_file
from balance.sheets.write.delimited import edit_delimited, new_delimited, with_rows
from balance.text.language import language, say

COLUMNS = ("card", "guessers", "clues", "solved", "solver", "stolen", "heard", "round_id")
LogRow = dict[str, str]  # a row: the text under each column's name


def check_log(path: Path, reading: Reading) -> None:
    """Refuse a file that cannot take rounds, before one is played."""
    _opened(path, reading)


def add_round(
    path: Path, played: Round, id: str, reading: Reading, deck_separator: str | None = None
) -> None:
    """Adds a round to the log, unless its id is there already.

    A new log has semicolons in German, and also if the deck has them.
    """
    cells = (
        played.card,
        str(played.guessers),
        " ".join(map(str, played.clues)),  # dashes, dots or commas would make a date
        "yes" if played.solved else "no",
        str(played.solver or ""),
        "yes" if played.stolen else "no",
        " ".join(played.heard),
        id,
    )
    add_rows(path, [dict(zip(COLUMNS, cells, strict=True))], reading, deck_separator)


def add_rows(
    path: Path, rows: Iterable[LogRow], reading: Reading, deck_separator: str | None = None
) -> int:
    """Adds those rows whose `round_id` the log lacks, with any new columns, and counts them."""
    with locked(path):
        data, table = _opened(path, reading, deck_separator)
        known = _by_id(table)
        new = {row["round_id"]: row for row in rows if row["round_id"] not in known}
        if not new:
            return 0
        names = dict.fromkeys(name for row in new.values() for name in row)
        header = table.tables[-1][0]
        if missing := [name for name in names if name not in header.columns]:
            below = header.sheet.rows[header.row.number - 1 :]
            width = max(at for row in below for at, cell in enumerate(row.cells, 1) if cell.strip())
            cells: Cells = {(header.row.number, at): name for at, name in enumerate(missing, width)}
            lower = [each.row.number for each, _ in table.tables[1:]]
            data, _ = edit_delimited(header.sheet, data, cells, lower)
            header = _table(path, data, reading).tables[-1][0]
        named = {at: name for name, at in header.columns.items()}
        order = [named.get(at, "") for at in range(len(header.row.cells))]
        added = [[row.get(name, "") for name in order] for row in new.values()]
        data = with_rows(header.sheet, data, added=added)
        if not _reads_back(_table(path, data, reading), new):
            raise BalanceError(
                say(
                    "{path}: a round added at its end would not be read; clear what stands below "
                    "the last round, or name another file as decks.log",
                    path=path,
                )
            )
        write_file(path, data)
        return len(new)


def rows_in(path: Path, reading: Reading) -> list[LogRow]:
    """The rows of another log, as `add_rows` takes them."""
    table = log_rows(path, load_sheets(path, None, reading))
    names = dict.fromkeys([*COLUMNS, *table.header.columns])
    return [{name: table.typed(row, name) for name in names} for row in table.rows()]


def remove_round(path: Path, id: str, reading: Reading) -> None:
    """Takes the round with this id out of the log, if it is there."""
    with locked(path):
        data, table = _opened(path, reading)
        if row := _by_id(table).get(id):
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


def _by_id(table: Rows) -> dict[str, Row]:
    return {table.typed(row, "round_id"): row for row in table.rows()}


def _reads_back(table: Rows, added: dict[str, LogRow]) -> bool:
    rows = _by_id(table)
    return all(
        id in rows and table.typed(rows[id], name) == text
        for id, cells in added.items()
        for name, text in cells.items()
    )
