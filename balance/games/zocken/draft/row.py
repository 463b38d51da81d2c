"""Writes a draft as a row to paste into the deck, under the deck's own columns."""

import re
from typing import NamedTuple

from balance.games.zocken.deck.draft import DeckRow, Draft
from balance.games.zocken.deck.layout import TASKS
from balance.games.zocken.draft.analysis import DraftAnalysis
from balance.games.zocken.idea.placement import can_pay
from balance.sheets.write.clipboard import as_pasted
from balance.text.language import say
from balance.text.numbers import listed

_TASK_FIELDS = ("goal", "dice", "rolls", "keep", "players")


class PastedRow(NamedTuple):
    """The text for the clipboard, and a warning if the deck lacks a column that it needs."""

    text: str
    warning: str = ""


def pasted_row(idea: DraftAnalysis, found: DeckRow) -> PastedRow:
    """The row `found`, with the draft's changes. Its other cells stay as they are."""
    new, columns = _new_cells(idea, found), found.columns
    width = max(at + 1 for at, cell in enumerate(found.header.cells) if cell.strip())
    cells = list(found.row.cells) if found.row else []
    cells += [""] * (max(width, max(columns.values()) + 1) - len(cells))
    for field in new.keys() & columns.keys():
        cells[columns[field]] = new[field]
    lacking = [
        field
        for field in _TASK_FIELDS
        if field not in columns
        if field not in TASKS.defaults or idea.draft.read(field) != Draft().read(field)
    ]
    warning = say(
        "The deck has no column for {columns}. Add it before you paste, or the card will have "
        "other odds.",
        columns=listed(lacking),
    )
    return PastedRow(as_pasted(cells), warning if lacking else "")


def _new_cells(idea: DraftAnalysis, found: DeckRow) -> dict[str, str]:
    draft, old = idea.draft, found.draft
    fields = (*_TASK_FIELDS, "chips", "name", "text")
    new = {f: draft.cell(f) for f in fields if not found.row or draft.cell(f) != old.cell(f)}
    if found.row:
        new |= {f: draft.cell(f) for f in ("rolls", "keep") if not getattr(old, f) and new}
    else:
        new |= _labels(idea, by_name="id" not in found.columns) | {"copies": "1"}
    if idea.task.form == "score":
        new["chips"] = "score" if can_pay(idea.solved) and (old.chips or not found.row) else ""
    elif draft.cell("chips").lower() in ("", "score") and idea.place:
        new["chips"] = str(idea.place.suggested)
    if "dice" in new:
        new["sides"] = ""  # the dice now name their own
    if not old.goal:
        new["odds"] = ""  # given odds yield to a goal
    if found.rerolls and "rolls" in new and idea.task.rolls:
        new["rolls"] = str(idea.task.rolls - 1)
    return new


def _labels(idea: DraftAnalysis, by_name: bool) -> dict[str, str]:
    """An id and a name that keep a new card apart from the deck's."""
    taken = {
        id for part in (idea.deck.files if idea.deck else ()) for id in (*part.rows, *part.lost)
    }
    name = idea.draft.cell("name") or say("New card")
    stem = name if by_name else "-".join(re.findall(r"\w+", name.lower())) or "card"
    id, number = stem, 1
    while id in taken:
        number += 1
        id = f"{stem}{' ' if by_name else '-'}{number}"
    return {"id": id, "name": id if by_name else name}
