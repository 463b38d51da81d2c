"""Writes a deck back with some cells changed, or a new table, in any format that is read."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from balance.decks.columns import WORDS
from balance.decks.deck import ClueDeck, Deck
from balance.decks.files import read_bytes, read_sheets
from balance.decks.header import count_headings
from balance.decks.sheet import Cells, Merge, Sheet, Value, unformatted
from balance.decks.values import as_typed
from balance.decks.write_delimited import edit_delimited, new_delimited
from balance.errors import BalanceError
from balance.files import write_file

Edits = Mapping[tuple[int, str], Value]  # by row number and column name

_FORMATS = {".csv": "csv", ".tsv": "csv", ".txt": "csv"} | {
    f".{format}": format for format in ("xlsx", "ods", "json", "toml")
}
_LISTS = (".json", ".toml")


def check_target(out: Path, force: bool = False, source: Path | None = None) -> None:
    """Refuse a file that may not be written; worth asking before a long calculation."""
    suffix = out.suffix.lower()
    if out.is_dir():
        raise BalanceError(f"{out}: a folder; name a file to write, such as {out / 'tuned.csv'}")
    if suffix not in _FORMATS and (source is None or suffix != source.suffix.lower()):
        endings = ".csv, .tsv, .xlsx, .ods, .json or .toml"
        raise BalanceError(f"{out}: unknown format; end the name in {endings}")
    if out.exists() and not force:
        same = source is not None and source.exists() and out.samefile(source)
        cause = "this is the deck itself" if same else "the file exists"
        raise BalanceError(f"{out}: {cause}; choose another name, or add --force to replace it")


def write_deck(deck: Deck, out: Path, edits: Edits, force: bool = False) -> tuple[str, ...]:
    """Write the deck with these edits, adding any column it lacks. Returns what to warn of."""
    sheet = deck.sheet
    check_target(out, force, deck.path)
    if sheet not in read_sheets(sheet.path, sheet.name, count_headings):
        raise BalanceError(f"{sheet.path}: it has changed since it was read; try again")
    cells = _placed(deck, edits)
    suffix = out.suffix.lower()
    if suffix != sheet.path.suffix.lower() and not _suits(sheet, suffix):
        grid = _grid(deck, cells)
        write_grid(_cards_only(deck, grid) if suffix in _LISTS else grid, out, force)
        lost = "nesting or comments" if sheet.is_list else "formatting, formulas or other sheets"
        note = f"{out.name} holds the deck's values only: no {lost}."
        return () if sheet.format == "csv" else (note,)
    data = read_bytes(sheet.path)
    if sheet.is_list:
        from balance.decks.write_document import edit_document

        write_file(out, edit_document(sheet, data, edits))
        return ()
    if sheet.format == "csv":
        data, change = edit_delimited(sheet, data, cells)
        write_file(out, data)
        cause = "Excel garbles UTF-8 below a sep= line"
        return (f"{out.name} {change}, because {cause}.",) if change else ()
    from balance.decks.write_ods import edit_ods
    from balance.decks.write_xlsx import edit_xlsx

    split = [m for m in sheet.merges if any((r, c) in cells for r in m.rows for c in m.columns)]
    edit = edit_xlsx if sheet.format == "xlsx" else edit_ods
    data, replaced, left = edit(data, sheet.name or "", _unmerged(deck, split) | cells, split)
    write_file(out, data)
    warnings = []
    if replaced:
        warnings.append(f"In {out.name}, a new value replaces the formula in {replaced} cell(s).")
    if left and cells:
        warnings.append(
            f"The formulas in {out.name} show their old results until a spreadsheet recalculates "
            "them. If any of the deck's own columns depends on a changed cell, check it again."
        )
    return tuple(warnings)


def write_grid(grid: Sequence[Sequence[Value]], out: Path, force: bool = False) -> None:
    """Write a new table in the format of the suffix. Text stays text, and numbers are numbers."""
    check_target(out, force)
    suffix = out.suffix.lower()
    if _FORMATS[suffix] == "csv":
        write_file(out, new_delimited(grid, "\t" if suffix == ".tsv" else ","))
        return
    if suffix in _LISTS:
        from balance.decks.write_document import new_document

        write_file(out, new_document(grid, _FORMATS[suffix]))
        return
    from balance.decks.write_ods import new_ods
    from balance.decks.write_xlsx import new_xlsx

    write_file(out, new_xlsx(grid) if suffix == ".xlsx" else new_ods(grid))


def _suits(sheet: Sheet, suffix: str) -> bool:
    if sheet.format == "csv" and suffix in (".csv", ".tsv"):
        return (sheet.separator == "\t") == (suffix == ".tsv")
    return _FORMATS[suffix] == sheet.format


def _placed(deck: Deck, edits: Edits) -> Cells:
    rows, columns = deck.sheet.rows, dict(deck.columns)
    top = rows[deck.header_row - 1]
    # A header that is repeated further down is only known for one while it stays the same.
    headers = [row.number for row in rows[top.number - 1 :] if row.repeats(top, columns.values())]
    width = max(len(row.cells) for row in rows)
    cells: Cells = {}
    for (number, column), value in edits.items():
        if column not in columns:
            columns[column] = width + len(columns) - len(deck.columns)
            cells |= {(header, columns[column]): column for header in headers}
        cells[number, columns[column]] = value
    return cells


def _unmerged(deck: Deck, merges: Iterable[Merge]) -> Cells:
    """Each cell of a block that is split gets the value that it shared."""
    return {
        (number, at): _value(deck, at, deck.sheet.rows[m.rows.start - 1].cell(m.columns.start))
        for m in merges
        for number in m.rows
        for at in m.columns
        if (number, at) != (m.rows.start, m.columns.start)
    }


def _grid(deck: Deck, cells: Cells) -> list[list[Value]]:
    """The sheet as plain values, which must read the same without its merged cells."""
    sheet = deck.sheet
    grid: list[list[Value]] = []
    for raw, down, full in zip(sheet.rows, sheet.filled(False), sheet.filled(True), strict=True):
        texts = full.cells if raw.number > deck.header_row else down.cells
        if raw.number > deck.header_row and (banner := sheet.banner(raw)):
            texts = (banner if banner.startswith("#") else f"# {banner}",)
        grid.append([_value(deck, at, text) for at, text in enumerate(texts)])
    for (number, at), value in cells.items():
        row = grid[number - 1]
        row.extend([""] * (at + 1 - len(row)))
        row[at] = value
    width = max(map(len, grid))
    return [[*row, *[""] * (width - len(row))] for row in grid]


def _cards_only(deck: Deck, grid: list[list[Value]]) -> list[list[Value]]:
    """The header and the cards' rows: a list has no place for titles and remarks."""
    numbers = set(deck.rows.values())
    if isinstance(deck, ClueDeck):
        numbers.update(*(place.rows for place in deck.places.values()))
    names = {at: column for column, at in deck.columns.items()}
    header = [names.get(at, cell) for at, cell in enumerate(grid[deck.header_row - 1])]
    return [header, *(grid[number - 1] for number in sorted(numbers))]


def _value(deck: Deck, at: int, text: str) -> Value:
    """A number only where it would be written the same again, so 007 and 1.50 stay text."""
    if re.fullmatch(r'="[^"]*"', text):
        return as_typed(text)
    if any(at == index and name.split()[0] in WORDS for name, index in deck.columns.items()):
        return str(text)
    text = unformatted(text)
    if re.fullmatch(r"0|-?[1-9][0-9]{0,14}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]+\.[0-9]+", text) and f"{float(text):.15g}" == text:
        return float(text)
    return text
