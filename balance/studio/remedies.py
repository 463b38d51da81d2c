"""Edits as text to copy, each with the place where it is to be pasted."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from balance.results.finding import Edit
from balance.studio.setting_fields import paste_for
from balance.text.language import language, say

if TYPE_CHECKING:  # only the workers load what reads decks
    from balance.sheets.deck import Deck


@dataclass(frozen=True)
class Paste:
    """A cell's value or lines of settings. Without `text`, there is only something to clear."""

    where: str
    shown: str
    text: str  # for the clipboard


def pastes(edits: Iterable[Edit], deck: "Deck", config: Path | None) -> list[Paste]:
    """The cells in their order, and then the settings."""
    edits = list(edits)
    settings = {edit.field: edit.value for edit in edits if edit.card is None}
    cells = (paste for edit in edits if edit.card for paste in _cells(edit, edit.card, deck))
    return [*cells, *setting_pastes(settings, config)]


def setting_pastes(settings: Mapping[str, object], config: Path | None) -> list[Paste]:
    """The lines for values by "table.key", and those of the file that must give way to them."""
    tables: dict[str, dict[str, object]] = {}
    for key, value in sorted(settings.items()):
        table, name = key.split(".", 1)
        tables.setdefault(table, {})[name] = value
    blocks: dict[str, str] = {}
    old: list[Paste] = []
    for table, values in tables.items():
        found = paste_for(config, table, values)
        where = found.where.removesuffix(":")
        blocks[where] = blocks.get(where, "") + found.lines
        old += [Paste(say("Delete this old line"), line, "") for line in found.old]
    return [*old, *(Paste(where, lines.strip(), lines) for where, lines in blocks.items())]


def _cells(edit: Edit, id: str, deck: "Deck") -> Iterator[Paste]:
    from balance.sheets.write.clipboard import as_pasted

    part = deck.home(id)
    card = next(card for card in part.cards if card.id == id)
    names = [card.shown_answer if hasattr(card, "slots") else card.shown_name or id]
    if (number := edit.field.partition(" ")[2]) and not part.sheet.is_list:
        names.append(say("clue {number}", number=number))
    if deck.parts:
        names.append(part.name)
    if part.sheet.name and not part.sheet.is_list:
        names.append(say("sheet {name}", name=part.sheet.name))
    for row, column in _places(part, id, edit.field):
        at, cells = part.columns_at(row).get(column), part.sheet.rows[row - 1]
        heading, value = part.heading_at(row, column).strip(), _typed(part, row, column, edit.value)
        if not (value or (at is not None and cells.cell(at).strip())):
            continue
        if part.sheet.is_list:
            place = part.sheet.place(row, column).removeprefix(f"{part.path}, ")
        elif at is None:
            place = say("row {row}, in a new column {column}", row=row, column=column)
        else:
            place = say("cell {cell} ({heading})", cell=cells.address(at), heading=heading)
        where = ", ".join((*names, place))
        yield Paste(where, value, value if part.sheet.is_list else value and as_pasted([value]))


def _places(part: "Deck", id: str, field: str) -> list[tuple[int, str]]:
    """The row and column of each cell that holds the field, as a card's rows may repeat it."""
    from balance.games.guessing.deck.deck import ClueDeck

    column, _, number = field.partition(" ")
    if number and isinstance(part, ClueDeck):
        slots = next(card.slots for card in part.cards if card.id == id)
        places = zip(slots, part.places[id].slots, strict=True)
        return [(row, column + end) for slot, (row, end) in places if str(slot.number) == number]
    rows = part.rows_of(id)
    cells = ((row, part.columns_at(row).get(field)) for row in rows)
    filled = [r for r, at in cells if at is not None and part.sheet.rows[r - 1].cell(at).strip()]
    return [(row, field) for row in filled or rows[:1]]


def _typed(part: "Deck", row: int, column: str, value: object) -> str:
    """The value as this column takes it."""
    from balance.games.zocken.deck.values import counts_rerolls
    from balance.sheets.write.delimited import cell_text, decimal_comma

    if isinstance(value, float):
        sheet = part.sheet
        # A workbook holds numbers, and does not tell how its program shows them.
        comma = decimal_comma(sheet) if sheet.format == "csv" else language() == "de"
        return cell_text(value, comma and not sheet.is_list)
    if isinstance(value, int) and column == "rolls":
        value -= counts_rerolls(part.heading_at(row, column))
    return "" if value is None else str(value)
