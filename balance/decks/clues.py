"""From the rows of a clue deck to its cards."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from balance.decks.deck import ClueDeck
from balance.decks.faults import listed
from balance.decks.sheet import Row
from balance.decks.table import Table
from balance.decks.values import parse_chance, parse_whole
from balance.guessing.card import ClueCard, Slot
from balance.guessing.rules import GuessingRules

T = TypeVar("T")


def build_clue_deck(table: Table, rules: GuessingRules) -> ClueDeck:
    groups = _rows_by_card(table)
    cards = tuple(_card(table, id, rows, rules) for id, rows in groups.items())
    unrated = [
        row
        for rows in groups.values()
        for row in rows
        if table.blank(row, "strength") and _is_clue(table, row)
    ]
    message = f"a clue without a strength gets the default, {rules.default_strength:g}"
    table.warn_rows(unrated, "strength", message)
    return ClueDeck(
        cards=cards,
        sheet=table.header.sheet,
        header_row=table.header.row.number,
        columns=table.header.columns,
        rows={id: rows[0].number for id, rows in groups.items()},
        warnings=table.finish(len(cards)),
    )


def _rows_by_card(table: Table) -> dict[str, list[Row]]:
    """A row that names no card belongs to the card above it."""
    column = "card" if table.has("card") else "answer"
    groups: dict[str, list[Row]] = {}
    spellings: dict[str, str] = {}
    id = ""
    for row in table.rows():
        id = table.text(row, column) or id
        if not id:
            table.error(row, column, "the cell is blank; name the card that this clue is on")
            continue
        other = spellings.setdefault(id.casefold(), id)
        if other != id and id not in groups:
            table.warn(row, column, f'"{id}" and "{other}" are read as two cards')
        groups.setdefault(id, []).append(row)
    if len(groups) > 2 and all(len(rows) == 1 for rows in groups.values()):
        message = "every card has one slot; the rows of a card must agree in this column"
        table.warn(table.header.row, column, message)
    return groups


def _card(table: Table, id: str, rows: list[Row], rules: GuessingRules) -> ClueCard:
    answer = _own(table, rows, "answer", lambda row: table.text(row, "answer"))
    category = _own(table, rows, "category", lambda row: table.text(row, "category"))
    familiarity = _own(
        table, rows, "familiarity", lambda row: table.value(row, "familiarity", parse_chance, None)
    )
    # The first row may be a heading that holds only the card's own fields.
    if len(rows) > 1 and all(table.blank(rows[0], name) for name in ("number", "clue", "strength")):
        rows = rows[1:]
    slots = [_slot(table, row, number, rules) for row, number in _numbered(table, id, rows)]
    return ClueCard(
        id=id,
        answer=answer or id,
        category=category or "",
        slots=tuple(sorted(slots, key=lambda slot: slot.number)),
        familiarity=1.0 if familiarity is None else float(familiarity),
    )


def _own(table: Table, rows: list[Row], column: str, read: Callable[[Row], T]) -> T | None:
    """A field of the whole card. It may be repeated on its rows, but not contradicted."""
    read_rows = ((row, read(row)) for row in rows if not table.blank(row, column))
    given = [(row, value) for row, value in read_rows if value is not None]
    if not given:
        return None
    first, value = given[0]
    for row, other in given:
        if str(other).casefold() != str(value).casefold():
            cause = f"differs from row {first.number} of the same card"
            table.error(row, column, f"{cause}; a card has one {column}, so give it once")
            break
    return value


def _numbered(table: Table, id: str, rows: list[Row]) -> list[tuple[Row, int]]:
    if all(table.blank(row, "number") for row in rows):
        return [(row, number) for number, row in enumerate(rows, 1)]
    numbered, taken = [], dict[int, int]()
    for row in rows:
        table.require(row, "number", "number all of a card's slots, or none")
        number = table.value(row, "number", partial(parse_whole, least=1), 0)
        if number and taken.setdefault(number, row.number) != row.number:
            cause = f'"{id}" already has slot {number}, in row {taken[number]}'
            table.error(row, "number", f"{cause}; renumber one, or name the other card")
        numbered.append((row, number))
    if gaps := [number for number in range(1, len(rows) + 1) if number not in taken]:
        message = f'"{id}" has no slot {listed(gaps)}; it is scored with the {len(rows)} it has'
        table.warn(rows[0], "number", message)
    return numbered


def _slot(table: Table, row: Row, number: int, rules: GuessingRules) -> Slot:
    table.require(row, "clue", 'write the clue, "?" for a question slot, or delete the row')
    text = table.text(row, "clue")
    strength = table.value(row, "strength", partial(_parse_strength, rules=rules), None)
    if _is_clue(table, row):
        return Slot("clue", text, strength, number)
    if strength:
        table.warn(row, "strength", 'not used, because a "?" or "!" slot holds no clue')
    return Slot("action" if text.startswith("!") else "question", text, None, number)


def _is_clue(table: Table, row: Row) -> bool:
    text = table.typed(row, "clue")
    return text.strip('"“”„') not in ("", "?", "？") and not text.startswith("!")


def _parse_strength(text: str, rules: GuessingRules) -> float:
    return rules.strength_of(text) if text[:1].isalpha() else float(parse_chance(text))
