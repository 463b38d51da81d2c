"""Writes a deck back with some cells changed, in any format that is read."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from balance.errors import BalanceError
from balance.sheets.cells import as_typed, unformatted
from balance.sheets.deck import Deck
from balance.sheets.headings import is_annotation
from balance.sheets.read.annotations import annotated_cells, annotation_columns, without_annotations
from balance.sheets.read.files import load_sheets
from balance.sheets.read.text import read_bytes
from balance.sheets.sheet import Cells, Merge, Row, Sheet, Value, in_words, quoted
from balance.sheets.write.atomic import same_file, write_file
from balance.sheets.write.delimited import edit_delimited, new_delimited
from balance.sheets.write.ranges import Widening, Written
from balance.text.language import N_, language, say

if TYPE_CHECKING:
    from balance.sheets.read.workbook import Edited

Edits = Mapping[tuple[int, str], Value]  # by row number and column name

_FORMATS = {".csv": "csv", ".tsv": "csv", ".txt": "csv"} | {
    f".{format}": format for format in ("xlsx", "ods", "json", "toml")
}
_LISTS = (".json", ".toml")


def check_target(out: Path, force: bool = False, source: Path | None = None) -> None:
    """Refuse a file that may not be written; worth asking before a long calculation."""
    suffix = out.suffix.lower()
    if out.is_dir():
        raise BalanceError(
            say(
                "{out}: a folder; name a file to write, such as {example}",
                out=out,
                example=out / "tuned.csv",
            )
        )
    if suffix not in _FORMATS and (source is None or suffix != source.suffix.lower()):
        raise BalanceError(
            say(
                "{out}: unknown format; end the name in .csv, .tsv, .xlsx, .ods, .json or .toml",
                out=out,
            )
        )
    if out.exists() and not force:
        same = source is not None and source.exists() and out.samefile(source)
        cause = say("this is the deck itself") if same else say("the file exists")
        raise BalanceError(
            say(
                "{out}: {cause}; choose another name, or add --force to replace it",
                out=out,
                cause=cause,
            )
        )


def write_deck(deck: Deck, out: Path, edits: Edits, force: bool = False) -> tuple[str, ...]:
    """Write the deck with these edits, adding any column it lacks. Returns what to warn of."""
    check_target(out, force, deck.path)
    data, warnings = edited_deck(deck, out, edits)
    write_file(out, data)
    return warnings


def edited_deck(deck: Deck, out: Path, edits: Edits) -> tuple[bytes, tuple[str, ...]]:
    """What `write_deck` would write and warn of. Any edit outdates all earlier annotations."""
    deck = replace(deck, sheet=_whole_sheet(deck.sheet))
    outdated = annotated_cells(deck.sheet) if edits else {}
    cells: Cells = dict.fromkeys(outdated, "")
    cells |= _placed(deck, edits)
    cleared: dict[tuple[int, str], Value] = {(row, name): "" for (row, _), name in outdated.items()}
    data, warnings = _in_format(deck, out, cells, {**cleared, **edits})
    warnings += (
        say(
            "{name} has a new {field} column, which --column {field}= would "
            "keep from being read. Leave that out from now on.",
            name=out.name,
            field=field,
        )
        for field, heading in deck.sheet.reading.columns
        if not heading and any(column.split()[0] == field for _, column in edits)
    )
    if outdated and not any(is_annotation(column) for _, column in edits):
        warnings.append(
            say(
                "The balance_… columns are left blank in {name}, as their figures no longer "
                "hold. Fill them again with balance annotate.",
                name=out.name,
            )
        )
    return data, tuple(warnings)


def _whole_sheet(read: Sheet) -> Sheet:
    """With the annotations, which the readers do not see."""
    for sheet in load_sheets(read.path, read.name, read.reading):
        if read in (sheet, without_annotations(sheet)):
            return sheet
    raise BalanceError(say("{path}: it has changed since it was read; try again", path=read.path))


def _in_format(deck: Deck, out: Path, cells: Cells, edits: Edits) -> tuple[bytes, list[str]]:
    sheet, suffix = deck.sheet, out.suffix.lower()
    other_format = suffix != sheet.path.suffix.lower() and not _suits(sheet, suffix)
    if other_format or _needs_semicolons(sheet, out, edits):
        grid = _grid(deck, cells)
        data = _new_table(_cards_only(deck, grid) if suffix in _LISTS else grid, suffix)
        return data, list(_lost_in_conversion(deck, out))
    data = read_bytes(sheet.path)
    if sheet.is_list:
        from balance.sheets.write.document import edit_document

        return edit_document(sheet, data, edits), []
    if sheet.format != "csv":
        edited = _edited_workbook(deck, data, out, cells)
        return edited.data, list(_workbook_warnings(edited, sheet, out, cells))
    data, change = edit_delimited(sheet, data, cells, sorted(deck.lower_tables))
    garbles = N_("{name} {change}, because Excel garbles UTF-8 below a sep= line.")
    return data, [say(garbles, name=out.name, change=change)] if change else []


def _needs_semicolons(sheet: Sheet, out: Path, edits: Edits) -> bool:
    """An annotated copy in German is for German Excel. The deck itself keeps its commas."""
    commas = sheet.format == "csv" and sheet.separator == "," and out.suffix.lower() == ".csv"
    annotated = any(is_annotation(column) for _, column in edits)
    return commas and annotated and language() == "de" and not same_file(out, sheet.path)


def _lost_in_conversion(deck: Deck, out: Path) -> Iterator[str]:
    if deck.sheet.is_list:
        yield say("{name} holds the deck's values only: no nesting or comments.", name=out.name)
    elif deck.sheet.format != "csv":
        yield say(
            "{name} holds the deck's values only: no formatting, formulas or other sheets.",
            name=out.name,
        )
    dropped = sorted({each.row for each in deck.skipped} - deck.card_rows)
    if dropped and out.suffix.lower() in _LISTS:
        yield say(
            "{name} leaves out row(s) {rows}, which hold no card.",
            name=out.name,
            rows=in_words(dropped),
        )


def _edited_workbook(deck: Deck, data: bytes, out: Path, changed: Cells) -> "Edited":
    from balance.sheets.write.ods import edit_ods
    from balance.sheets.write.xlsx import edit_xlsx

    sheet, title = deck.sheet, deck.sheet.name or ""
    split = [m for m in sheet.merges if any((r, c) in changed for r in m.rows for c in m.columns)]
    cells = _unmerged(deck, split) | changed
    widening = Widening(sheet, cells, tuple(_written(deck, changed)))
    if sheet.format == "xlsx":
        return edit_xlsx(data, title, cells, split, widening, plain=out.suffix.lower() == ".xlsx")
    return edit_ods(data, title, cells, split, widening)


def _written(deck: Deck, cells: Cells) -> Iterator[Written]:
    for top, numbers in _tables(deck).items():
        if own := [(number, at) for number, at in cells if number in numbers]:
            rows = range(top, max(number for number, _ in own) + 1)
            read = frozenset(deck.columns_at(top).values())
            yield Written(rows, read, max(at for _, at in own) + 1)


def _workbook_warnings(edited: "Edited", sheet: Sheet, out: Path, cells: Cells) -> Iterator[str]:
    if edited.replaced:
        yield say(
            "In {name}, a new value replaces the formula in {count} cell(s).",
            name=out.name,
            count=edited.replaced,
        )
    if edited.with_formulas and cells:
        names = quoted(edited.with_formulas)
        own = say("If any of the deck's own columns depends on a changed cell, check it again.")
        yield (
            say(
                "The formulas in {name}, on sheet(s) {names}, may be stale: they show "
                "their old results until a spreadsheet recalculates them.",
                name=out.name,
                names=names,
            )
            + (f" {own}" if sheet.name in edited.with_formulas else "")
        )
    if edited.lost_macros:
        yield say(
            "{name} has none of the macros; to keep them, end the name in .xlsm.", name=out.name
        )


def write_grid(grid: Sequence[Sequence[Value]], out: Path, force: bool = False) -> None:
    """Write a new table in the format of the suffix. Text stays text, and numbers are numbers."""
    check_target(out, force)
    write_file(out, _new_table(grid, out.suffix.lower()))


def _new_table(grid: Sequence[Sequence[Value]], suffix: str) -> bytes:
    if _FORMATS[suffix] == "csv":
        return new_delimited(grid, suffix, german=language() == "de")
    if suffix in _LISTS:
        from balance.sheets.write.document import new_document

        return new_document(grid, _FORMATS[suffix])
    from balance.sheets.write.ods import new_ods
    from balance.sheets.write.xlsx import new_xlsx

    return new_xlsx(grid) if suffix == ".xlsx" else new_ods(grid)


def _suits(sheet: Sheet, suffix: str) -> bool:
    if sheet.format == "csv" and suffix in (".csv", ".tsv"):
        return (sheet.separator == "\t") == (suffix == ".tsv")
    return _FORMATS[suffix] == sheet.format


def _tables(deck: Deck) -> dict[int, range]:
    """The rows of each table, by its header's."""
    tops = [deck.header_row, *sorted(deck.lower_tables), len(deck.sheet.rows) + 1]
    return {top: range(top, end) for top, end in pairwise(tops)}


def _placed(deck: Deck, edits: Edits) -> Cells:
    """A column that a table lacks is added on that table's right."""
    cells: Cells = {}
    for top, numbers in _tables(deck).items():
        rows, known = deck.sheet.rows[top - 1 : numbers.stop - 1], deck.columns_at(top)
        # A header that is repeated further down is only known for one while it stays the same.
        headers = [row.number for row in rows if row.repeats(rows[0], known.values())]
        added = {name: at for at, name in annotation_columns(deck.sheet, rows[0]).items()}
        columns, width = {**known, **added}, _width(deck.sheet, rows)
        for (number, column), value in edits.items():
            if number not in numbers:
                continue
            if column not in columns:
                columns[column], width = width, width + 1
                cells |= {(header, columns[column]): _heading(deck, column) for header in headers}
            cells[number, columns[column]] = value
    return cells


def _width(sheet: Sheet, rows: Sequence[Row]) -> int:
    numbers = range(rows[0].number, rows[-1].number + 1)
    merged = (merge.columns.stop for merge in sheet.merges if merge.rows.start in numbers)
    used = (at for row in rows for at, cell in enumerate(row.cells, 1) if cell)
    return max([*used, *merged])


def _heading(deck: Deck, column: str) -> str:
    """As the project calls the column, so that the new file reads with the same settings."""
    field, space, number = column.partition(" ")
    return (dict(deck.sheet.reading.columns).get(field) or field) + space + number


def _unmerged(deck: Deck, merges: Iterable[Merge]) -> Cells:
    """Each cell of a block that is split gets the value that it shared."""
    return {
        (number, at): _value(
            deck,
            deck.columns_at(number),
            at,
            deck.sheet.rows[m.rows.start - 1].cell(m.columns.start),
        )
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
        below = raw.number > deck.header_above(raw.number)
        texts, columns = full.cells if below else down.cells, deck.columns_at(raw.number)
        if below and (banner := sheet.banner(raw)):
            texts = (banner if banner.startswith("#") else f"# {banner}",)
        grid.append([_value(deck, columns, at, text) for at, text in enumerate(texts)])
    for (number, at), value in cells.items():
        row = grid[number - 1]
        row.extend([""] * (at + 1 - len(row)))
        row[at] = value
    width = max(map(len, grid))
    return [[*row, *[""] * (width - len(row))] for row in grid]


def _cards_only(deck: Deck, grid: list[list[Value]]) -> list[list[Value]]:
    """The cards of all tables under one header: a list has no place for titles and remarks."""
    wanted, entries = deck.card_rows, []
    for top, numbers in _tables(deck).items():
        names = {at: _heading(deck, column) for column, at in deck.columns_at(top).items()}
        keys: list[str] = []
        for at, cell in enumerate(grid[top - 1]):
            key = names.get(at, str(cell))
            taken = key in keys or (at not in names and key in names.values())
            keys.append(key if key and not taken else f"column {at + 1}")
        entries += [dict(zip(keys, grid[n - 1], strict=True)) for n in numbers if n in wanted]
    header = list(dict.fromkeys(key for entry in entries for key in entry))
    return [[*header], *([entry.get(key, "") for key in header] for entry in entries)]


def _value(deck: Deck, columns: Mapping[str, int], at: int, text: str) -> Value:
    """A number only where it would be written the same again, so 007 and 1.50 stay text."""
    if re.fullmatch(r'="[^"]*"', text):
        return as_typed(text)
    field = next((name.split()[0] for name, index in columns.items() if index == at), None)
    if deck.layout.field(field).words:
        return str(text)
    if field and re.fullmatch(r"0[.,][0-9]*[1-9]0+", text):  # a chance, whose zeros say nothing
        text = text.rstrip("0")
    text = unformatted(text)
    if re.fullmatch(r"0|-?[1-9][0-9]{0,14}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]+\.[0-9]+", text) and f"{float(text):.15g}" == text:
        return float(text)
    return text
