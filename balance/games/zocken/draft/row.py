"""Writes a draft as cells to paste into the deck, and says what pasting leaves undone."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from balance.errors import BalanceError
from balance.games.zocken.deck.draft import TASK, WORDED, DeckRow, Draft, new_row
from balance.games.zocken.deck.fields import ODDS
from balance.games.zocken.deck.layout import TASKS
from balance.games.zocken.deck.values import parse_locked
from balance.games.zocken.draft.analysis import DraftAnalysis
from balance.games.zocken.draft.editing import Cells, Editing
from balance.games.zocken.idea.placement import can_pay
from balance.sheets.sheet import Row
from balance.sheets.write.clipboard import Piece, formula_columns, merged_columns, pieces
from balance.text.language import say
from balance.text.numbers import listed


@dataclass(frozen=True)
class Paste:
    """What to copy and where it goes. Without `pieces`, `where` says why there are none."""

    where: str
    pieces: list[Piece] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    becomes: str = ""  # the card's id after pasting, if that is another


def paste(idea: DraftAnalysis, edit: Editing) -> Paste:
    """The edits for the card's row, whose other cells stay as they are, or else a new row."""
    assert edit.home
    home, sheet = edit.home, edit.home.file.sheet
    if sheet.is_list:
        return Paste(say("{file} is no spreadsheet, so there is no row to copy.", file=sheet.path))
    if edit.conflicts and not edit.is_new:
        return Paste(say("Choose which to keep before you copy."))
    if edit.is_new and home.row:
        home = new_row(home.file, home.number)
    new, id = _new_cells(idea, edit, home), ""
    if edit.is_new:
        id = _add_labels(idea, new, home)
    elif "id" not in home.columns and "name" in new and (id := new["name"]) in _taken(idea):
        return Paste(say('Another card is called "{name}". Choose another name.', name=id))
    changes = {home.columns[column]: cell for column, cell in new.items() if column in home.columns}
    width = max(at + 1 for at, cell in enumerate(home.header.cells) if cell.strip())
    row = home.row or Row(home.number, ())
    formulas, merged = formula_columns(sheet, row.number), merged_columns(sheet, row.number)
    warnings = _lacking(new, home) + _left_behind(edit, new, home)
    place = {"file": sheet.place(), "row": row.number}
    if not home.row:
        there = sheet.rows[row.number - 1 : row.number]
        if formulas or merged or not all(each.blank for each in there):
            where = say("In {file}, first insert an empty row above row {row}.", **place)
        else:
            where = say("In {file}, row {row} is free.", **place)
        return Paste(where, pieces(row, width, changes, set()), warnings, id)
    if shared := [row.address(at) for at in sorted(merged & changes.keys())]:
        return Paste(
            say("Split the merged cells at {cells} and save first.", cells=listed(shared)),
        )
    warnings += [
        say("Pasting replaces the formula in {cell}.", cell=row.address(at))
        for at in sorted(formulas & changes.keys())
    ]
    where = say("The card is in {file}, row {row}.", **place)
    # The columns that `annotate` added are read as blank, headings included.
    unread = {at for at in range(width) if not home.header.cell(at).strip()}
    found = pieces(row, width, changes, formulas | merged | unread)
    if not found:
        where += " " + say("Nothing is changed yet.")
    return Paste(where, found, warnings + _overruled(new, home), id)


def _new_cells(idea: DraftAnalysis, edit: Editing, home: DeckRow) -> Cells:
    draft, old = idea.draft, home.fields()
    if home.row:
        new = {column: cell.strip() for column, cell in edit.edits.items()}
    else:  # a variant does not take along words that the designer has not seen
        seen = {*edit.shown.values(), *edit.edits} if edit.saved else edit.cells
        new = {column: edit.cells[column].strip() for column in seen} | {"copies": "1"}
    if not new.keys().isdisjoint(TASK):  # a task's cells may not be blank
        new |= {f: draft.cell(f) for f in TASK if not new.get(f, old[f])}
    chips = draft.cell("chips").lower()
    if idea.task.form == "score":
        if not (pays := can_pay(idea.solved)) or chips or not home.row:
            new["chips"] = "score" * pays
    elif chips == "score" or not (chips or home.row):
        new["chips"] = str(idea.place.suggested) if idea.place else ""
    if "dice" in new and home.cell("sides"):
        new["sides"] = ""  # the dice now name their own
    new = {c: cell for c, cell in new.items() if cell != old.get(c, home.cell(c))}
    if home.rerolls and "rolls" in new and idea.task.rolls:
        new["rolls"] = str(idea.task.rolls - 1)
    return new


def _taken(idea: DraftAnalysis) -> set[str]:
    files = idea.deck.files if idea.deck else ()
    ideas = {each.idea for file in files for each in file.skipped if each.idea}
    return ideas.union(*(file.rows for file in files), *(file.lost for file in files))


def _add_labels(idea: DraftAnalysis, new: Cells, home: DeckRow) -> str:
    """Gives a new card an id and a name that keep it apart from the deck's, and returns the id."""
    by_name, taken = "id" not in home.columns, _taken(idea)
    if by_name and "name" not in home.columns:
        return ""
    name = new.get("name") or new.get("name_de") or say("New card")
    stem = name if by_name else "-".join(re.findall(r"\w+", name.lower())) or "card"
    id, number = stem, 1
    while id in taken:
        number += 1
        id = f"{stem}{' ' if by_name else '-'}{number}"
    new["id"] = id
    if "name" in home.columns:
        new["name"] = id if by_name else name
    return id


def _lacking(new: Cells, home: DeckRow) -> list[str]:
    def is_default(column: str) -> bool:
        return column in TASKS.defaults and TASKS.read(column, new[column]) == Draft().read(column)

    columns = (*TASK, "chips", "penalty", *(c + end for c in WORDED for end in ("", "_de")))
    lacking = [c for c in columns if new.get(c) and c not in home.columns and not is_default(c)]
    warning = say(
        "The deck has no column for {columns}. Add it and save before you copy, or that is lost.",
        columns=listed(lacking),
    )
    return [warning] if lacking else []


def _left_behind(edit: Editing, new: Cells, home: DeckRow) -> list[str]:
    """The texts and tips that were written for another task, or in only one language."""
    found, row = [], home.row or Row(home.number, ())
    retasked = edit.id and not edit.edits.keys().isdisjoint(TASK)
    for pair in (("text", "text_de"), ("tip", "tip_de"), ("name", "name_de")):
        for column, other in (pair, pair[::-1]):
            if column not in home.columns or column in edit.edits:
                continue
            words = new.get(column, home.cell(column))
            at = home.columns[column]
            cell = f"{home.header.heading(at)} ({row.address(at)})"
            if words and (other in edit.edits or (retasked and "name" not in pair)):
                if home.row or "name" not in pair:
                    found.append(say('{cell} still says: "{words}"', cell=cell, words=words))
            elif not words and not home.row and new.get(other):
                found.append(say("{cell} stays empty.", cell=cell))
    return found


def _overruled(new: Cells, home: DeckRow) -> list[str]:
    found = []
    with suppress(BalanceError):  # a faulty row can be opened too
        if locked := sorted(parse_locked(home.cell("locked") or "no") & new.keys()):
            found.append(say("You are changing what is locked: {fields}.", fields=listed(locked)))
    if "goal" in new and any(map(home.cell, ODDS)):
        found.append(
            say("The given odds stay in the row, but a card with a goal does not use them.")
        )
    return found
