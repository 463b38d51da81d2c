"""Writes a deck back with some cells changed, in any format that is read."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from balance.decks.annotations import annotated_cells, annotation_columns, without_annotations
from balance.decks.columns import (
    CARD_NOTES,
    JOINT_NOTES,
    SLOT_NOTES,
    WORDS,
    counts_rerolls,
    is_annotation,
)
from balance.decks.deck import ClueDeck, Deck, TaskDeck
from balance.decks.read.files import load_sheets, read_bytes
from balance.decks.read.values import as_typed, tidy
from balance.decks.sheet import Cells, Merge, Row, Sheet, Value, in_words, quoted, unformatted
from balance.decks.write.atomic import same_file, write_file
from balance.decks.write.delimited import edit_delimited, new_delimited
from balance.decks.write.ranges import Widening, Written
from balance.errors import BalanceError
from balance.games.guessing.fitting.results import FittedCard, FittedClue
from balance.games.zocken.card import TaskCard
from balance.text.language import N_, language, say

if TYPE_CHECKING:
    from balance.decks.read.workbook import Edited

Edits = Mapping[tuple[int, str], Value]  # by row number and column name

_FORMATS = {".csv": "csv", ".tsv": "csv", ".txt": "csv"} | {
    f".{format}": format for format in ("xlsx", "ods", "json", "toml")
}
_LISTS = (".json", ".toml")
_OF_SLOT = ("strength", *SLOT_NOTES)
_OF_CARD = ("familiarity", *CARD_NOTES, *JOINT_NOTES)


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
        from balance.decks.write.document import edit_document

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
    dropped = sorted({each.row for each in deck.skipped} - _card_rows(deck))
    if dropped and out.suffix.lower() in _LISTS:
        yield say(
            "{name} leaves out row(s) {rows}, which hold no card.",
            name=out.name,
            rows=in_words(dropped),
        )


def _header_of(deck: Deck, row: int) -> int:
    """The header row of the table that this row stands in."""
    return max((top for top in deck.lower_tables if top <= row), default=deck.header_row)


def columns_at(deck: Deck, row: int) -> Mapping[str, int]:
    return deck.lower_tables.get(_header_of(deck, row), deck.columns)


def _edited_workbook(deck: Deck, data: bytes, out: Path, changed: Cells) -> "Edited":
    from balance.decks.write.ods import edit_ods
    from balance.decks.write.xlsx import edit_xlsx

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
            read = frozenset(columns_at(deck, top).values())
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
        from balance.decks.write.document import new_document

        return new_document(grid, _FORMATS[suffix])
    from balance.decks.write.ods import new_ods
    from balance.decks.write.xlsx import new_xlsx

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
        rows, known = deck.sheet.rows[top - 1 : numbers.stop - 1], columns_at(deck, top)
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
            columns_at(deck, number), at, deck.sheet.rows[m.rows.start - 1].cell(m.columns.start)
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
        below = raw.number > _header_of(deck, raw.number)
        texts, columns = full.cells if below else down.cells, columns_at(deck, raw.number)
        if below and (banner := sheet.banner(raw)):
            texts = (banner if banner.startswith("#") else f"# {banner}",)
        grid.append([_value(columns, at, text) for at, text in enumerate(texts)])
    for (number, at), value in cells.items():
        row = grid[number - 1]
        row.extend([""] * (at + 1 - len(row)))
        row[at] = value
    width = max(map(len, grid))
    return [[*row, *[""] * (width - len(row))] for row in grid]


def _card_rows(deck: Deck) -> set[int]:
    """Ideas included."""
    numbers = {*deck.rows.values(), *(each.row for each in deck.skipped if each.idea)}
    if isinstance(deck, ClueDeck):
        numbers.update(*(place.rows for place in deck.places.values()))
    return numbers


def _cards_only(deck: Deck, grid: list[list[Value]]) -> list[list[Value]]:
    """The cards of all tables under one header: a list has no place for titles and remarks."""
    wanted, entries = _card_rows(deck), []
    for top, numbers in _tables(deck).items():
        names = {at: _heading(deck, column) for column, at in columns_at(deck, top).items()}
        keys: list[str] = []
        for at, cell in enumerate(grid[top - 1]):
            key = names.get(at, str(cell))
            taken = key in keys or (at not in names and key in names.values())
            keys.append(key if key and not taken else f"column {at + 1}")
        entries += [dict(zip(keys, grid[n - 1], strict=True)) for n in numbers if n in wanted]
    header = list(dict.fromkeys(key for entry in entries for key in entry))
    return [[*header], *([entry.get(key, "") for key in header] for entry in entries)]


def _value(columns: Mapping[str, int], at: int, text: str) -> Value:
    """A number only where it would be written the same again, so 007 and 1.50 stay text."""
    if re.fullmatch(r'="[^"]*"', text):
        return as_typed(text)
    field = next((name.split()[0] for name, index in columns.items() if index == at), None)
    if field in WORDS:
        return str(text)
    if field and re.fullmatch(r"0[.,][0-9]*[1-9]0+", text):  # a chance, whose zeros say nothing
        text = text.rstrip("0")
    text = unformatted(text)
    if re.fullmatch(r"0|-?[1-9][0-9]{0,14}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]+\.[0-9]+", text) and f"{float(text):.15g}" == text:
        return float(text)
    return text


def tuned_cells(deck: TaskDeck, tuned: Sequence[TaskCard]) -> Edits:
    """`tuned` holds cards with other chips, dice or rolls; those of other files are passed over."""
    rows = deck.sheet.filled(across=True)
    edits: dict[tuple[int, str], Value] = {}
    versions = {card.id: card for card in tuned}
    widened = set()  # the header of each table that gets a rolls column
    for old in deck.cards:
        new, row = versions.get(old.id, old), rows[deck.rows[old.id] - 1]
        columns = columns_at(deck, row.number)
        if new.chips != old.chips and new.chips is not None:
            edits[row.number, "chips"] = new.chips
        if not (old.task and new.task):
            continue
        if new.task.dice != old.task.dice:
            typed, count = tidy(unformatted(row.cell(columns["dice"]))), new.task.dice.count
            sides = typed.lstrip("0123456789")  # as the designer spells them: "W6", "d{1,1,2}"
            spelt = str(new.task.dice) if "+" in sides else f"{count}{sides}"
            edits[row.number, "dice"] = spelt if sides else count
        if new.task.rolls != old.task.rolls and new.task.rolls:
            header = rows[_header_of(deck, row.number) - 1]
            first = "rolls" in columns and counts_rerolls(header.cell(columns["rolls"]))
            edits[row.number, "rolls"] = new.task.rolls - first
            if "rolls" not in columns:
                widened.add(_header_of(deck, row.number))
            # With one roll, `keep` could be blank.
            if "keep" in columns and not tidy(row.cell(columns["keep"])):
                edits[row.number, "keep"] = "no"
    rolled = (deck.rows[card.id] for card in deck.cards if card.task)
    return {(row, "rolls"): 1 for row in rolled if _header_of(deck, row) in widened} | edits


def write_fitted(
    deck: ClueDeck | None, cards: Sequence[FittedCard], out: Path, force: bool = False
) -> tuple[str, ...]:
    """Write the deck in its own layout with these cards' estimates. Returns what to warn of.

    Its other cards stay as they are. With no deck, a new one gets placeholder clues.
    """
    if deck is not None:
        return write_deck(deck, out, _edits(deck, cards), force)
    write_grid(_new_deck(cards), out, force)
    return ()


def _edits(deck: ClueDeck, cards: Sequence[FittedCard]) -> Edits:
    rows = deck.sheet.filled(across=True)
    printed = {card.id: card.slots for card in deck.cards}
    of_slots: dict[tuple[int, str], Value] = {}
    of_cards: dict[tuple[int, str], Value] = {}
    for fitted in cards:
        place = deck.places[fitted.card.id]
        clues = {clue.number: clue for clue in fitted.clues}
        for slot, (row, ending) in zip(printed[fitted.card.id], place.slots, strict=True):
            if slot.kind == "clue" and slot.number in clues:
                for column, value in zip(_OF_SLOT, _slot_values(clues[slot.number]), strict=True):
                    of_slots[row, column + ending] = value
        for column, value in zip(_OF_CARD, _card_values(fitted), strict=True):
            # A value that is repeated on the card's other rows must not contradict the new one.
            places = ((row, columns_at(deck, row).get(column)) for row in place.rows)
            repeats = [r for r, at in places if at is not None and rows[r - 1].cell(at).strip()]
            of_cards |= {(row, column): value for row in (place.rows[0], *repeats)}
    return dict(sorted(of_slots.items(), key=lambda edit: _column_order(edit[0][1]))) | of_cards


def _column_order(column: str) -> tuple[int, int]:
    """New columns come in the order of their first edit."""
    name, _, number = column.partition(" ")
    return _OF_SLOT.index(name), int(number or 0)


def _new_deck(cards: Sequence[FittedCard]) -> list[list[Value]]:
    grid: list[list[Value]] = [["card", "number", "clue", *_OF_SLOT, *_OF_CARD]]
    blank: list[Value] = [""] * len(_OF_SLOT)
    for fitted in cards:
        clues = {clue.number: _slot_values(clue) for clue in fitted.clues}
        own = _card_values(fitted)
        for slot in fitted.card.printed:
            placeholder = f"(text of slot {slot.number})"
            text = slot.text or {"question": "?", "action": "!"}.get(slot.kind, placeholder)
            grid.append([fitted.card.id, slot.number, text, *clues.get(slot.number, blank), *own])
            own = [""] * len(_OF_CARD)
    return grid


def _slot_values(clue: FittedClue) -> list[Value]:
    return [*astuple(clue.strength), int(clue.rounds)]


def _card_values(card: FittedCard) -> list[Value]:
    return [*astuple(card.familiarity), int(card.rounds), *astuple(card.joint)]
