"""What has been typed, laid over the card as the sheet has it now.

All of it stands in the page's address: `id`, each touched field, and as `was_` each field as the
sheet had it. A name, text or tip stands under its language, as `text_en` or `text_de`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.deck.draft import PARSED, WORDED, DeckRow, Draft, new_row, row_of
from balance.games.zocken.deck.layout import TASKS
from balance.sheets.cells import as_typed, parses
from balance.text.language import language

Cells = dict[str, str]  # by column
KEYS = {c: c for c in PARSED} | {c: f"{c}_en" for c in WORDED}
KEYS |= {f"{c}_de": f"{c}_de" for c in WORDED}


@dataclass(frozen=True)
class Editing:
    """A card of the deck with its edits, or a new card."""

    id: str
    home: DeckRow | None  # None without a deck
    sheet: Cells  # of a card that is gone, as last seen
    edits: Cells
    conflicts: Cells  # what the sheet had, where it has changed under an edit
    choice: str  # "new" or "same", once the designer has chosen

    @property
    def saved(self) -> DeckRow | None:
        """The row of the card that it began as, if that is still there."""
        return self.home if self.home and self.home.row else None

    @property
    def is_new(self) -> bool:
        """Unless told otherwise, a card under another name is a variant."""
        renamed = any(self.sheet[c] and self.edits.get(c) for c in ("name", "name_de"))
        return not self.saved or self.choice == "new" or (renamed and self.choice != "same")

    @property
    def cells(self) -> Cells:
        """Untouched fields follow the sheet."""
        return self.sheet | self.edits

    @property
    def shown(self) -> dict[str, str]:
        """The column behind each field of the form."""
        return _shown(self.home)

    @property
    def draft(self) -> Draft:
        """The form's fields."""
        fields = {field: self.cells[column] for field, column in self.shown.items()}
        return Draft(**fields, id="" if self.is_new else self.id)

    @property
    def address(self) -> dict[str, str]:
        """The query that gives this again."""
        was = self.sheet | self.conflicts if self.id else {}
        own = {key: value for key, value in (("id", self.id), ("as", self.choice)) if value}
        own |= {KEYS[column]: cell for column, cell in self.edits.items()}
        return own | {f"was_{KEYS[column]}": cell for column, cell in was.items()}


def editing(deck: TaskDeck | None, query: Mapping[str, str]) -> Editing:
    """Reads an address. `becomes` is the id that the copied row has, once it is pasted."""
    id, choice = query.get("id", ""), query.get("as", "")
    was = {c: query[f"was_{key}"] for c, key in KEYS.items() if f"was_{key}" in query}
    edits = {column: query[key] for column, key in KEYS.items() if key in query}
    home = None
    if deck:
        if home := row_of(deck, query.get("becomes", "")):
            id, choice, was = query["becomes"], "", {}
        elif was and re.search(r"(^|:)row-\d+$", id):
            id, home = _moved(deck, id, was, edits)
        else:
            home = row_of(deck, id)
        files = {str(at): file for at, file in enumerate(deck.files)}
        home = home or new_row(files.get(query.get("file", ""), deck.files[0]))
    edits |= {column: query[field] for field, column in _shown(home).items() if field in query}
    if not (home and home.row):
        return Editing(id, home, dict.fromkeys(KEYS, "") | was, edits, {}, choice)
    sheet = home.fields()
    if query.get("becomes") == id and sheet["name"].startswith(edits.get("name", "").strip()):
        edits.pop("name", None)  # it may have been given a number, to tell it from another card
    edits = {c: cell for c, cell in edits.items() if not _same(c, cell, sheet[c])}
    conflicts = {c: was[c] for c in edits if c in was and not _same(c, was[c], sheet[c])}
    return Editing(id, home, sheet, edits, conflicts, choice)


def _shown(home: DeckRow | None) -> dict[str, str]:
    german = home.columns if home and language() == "de" else ()
    return {f: f"{f}_de" if f"{f}_de" in german else f for f in (*PARSED, *WORDED)}


def _same(column: str, one: str, other: str) -> bool:
    """The form spells dice, rolls, keeping and players its own way, which is no change."""
    read = partial(TASKS.read, column)
    if column in ("dice", "rolls", "keep", "players") and parses(read, one) and parses(read, other):
        return bool(read(one) == read(other))
    return as_typed(one).splitlines() == as_typed(other).splitlines()


def _moved(deck: TaskDeck, id: str, was: Cells, edits: Cells) -> tuple[str, DeckRow | None]:
    """A card without a name is known by its row, which another card may have taken."""
    file = deck.home(id)
    for other in (id, *file.rows):
        if (row := row_of(deck, other)) and row.fields() in (was, was | edits):
            return other, row
    row = row_of(deck, id)
    marks = (c for c in ("goal", "text", "text_de") if row and row.cell(c))
    known = row and any(row.cell(c) in (was.get(c), edits.get(c)) for c in marks)
    return id, row if known else None
