"""Which cells make up each clue card, whether a row is a slot or a whole card."""

from dataclasses import dataclass
from functools import partial

from balance.decks.remarks import remark
from balance.decks.sheet import Row
from balance.decks.table import Table
from balance.decks.values import parse_whole
from balance.language import later


@dataclass(frozen=True)
class SlotCells:
    number: int
    row: Row
    ending: str = ""  # of its columns' names: " 7" for "clue 7" and "strength 7"


@dataclass(frozen=True)
class CardCells:
    id: str
    name: str  # the id as typed, which a duplicate shares
    rows: list[Row]
    slots: list[SlotCells]


def card_cells(table: Table) -> list[CardCells]:
    if table.header.slots:
        return _wide_cards(table)
    groups = _rows_by_card(table).items()
    return [CardCells(id, id, rows, _long_slots(table, rows)) for id, rows in groups]


def warn_strengths(table: Table, slots: list[SlotCells], message: str) -> None:
    """One warning for these slots, which names their column if they share one."""
    rows = {slot.row.number: slot.row for slot in slots}
    columns = {f"strength{slot.ending}" for slot in slots}
    table.warn_rows([*rows.values()], columns.pop() if len(columns) == 1 else None, message)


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
            form = later('"{card}" and "{other}" are read as two cards')
            table.warn(row, column, remark(form, card=id, other=other))
        groups.setdefault(id, []).append(row)
    if len(groups) > 2 and all(len(rows) == 1 for rows in groups.values()):
        message = remark(
            later("every card has one slot; the rows of a card must agree in this column")
        )
        table.warn(table.header.row, column, message)
    return groups


def _long_slots(table: Table, rows: list[Row]) -> list[SlotCells]:
    # The first row may be a heading that holds only the card's own fields.
    if len(rows) > 1 and all(table.blank(rows[0], name) for name in ("number", "clue", "strength")):
        rows = rows[1:]
    return _numbered(table, [SlotCells(number, row) for number, row in enumerate(rows, 1)])


def _numbered(table: Table, slots: list[SlotCells]) -> list[SlotCells]:
    """The slots by their own numbers, if they have any."""
    if all(table.blank(slot.row, f"number{slot.ending}") for slot in slots):
        return slots
    numbered = []
    for slot in slots:
        column = f"number{slot.ending}"
        if table.blank(slot.row, column):
            fix = "number all of a card's slots, or none"
            table.error(slot.row, column, f"the cell is blank; {fix}")
        number = table.value(slot.row, column, partial(parse_whole, least=1), 0)
        numbered.append(SlotCells(number, slot.row, slot.ending))
    return sorted(numbered, key=lambda slot: slot.number)


def _wide_cards(table: Table) -> list[CardCells]:
    """A duplicate is kept, for the lint to report, under an id such as "Owl (2)"."""
    column = "card" if table.has("card") else "answer"
    named = [(row, table.text(row, column) or table.text(row, "answer")) for row in table.rows()]
    typed, taken = {name for _, name in named}, set[str]()
    numbers, faulty = table.header.slots, {fault.row for fault in table.errors}
    cards, repeats, stray = [], [], []
    for row, name in named:
        if not name:
            table.error(row, column, "the cell is blank; give the card its answer")
        id, copy = name, 1
        while id in taken or (copy > 1 and id in typed):
            copy += 1
            id = f"{name} ({copy})"
        taken.add(id)
        if copy > 1:
            repeats.append(row)
        filled = [n for n in numbers if not table.blank(row, f"clue {n}")]
        stray += [
            SlotCells(n, row, f" {n}")
            for n in numbers
            if table.blank(row, f"clue {n}") and not table.blank(row, f"strength {n}")
        ]
        if filled:
            slots = [SlotCells(number, row, f" {number}") for number in filled]
            cards.append(CardCells(id, name, [row], _numbered(table, slots)))
        elif row.number not in faulty:
            table.error(row, f"clue {numbers[0]}", "the card has no clues; write one, or delete it")
    table.warn_rows(
        repeats, column, remark(later('a card that repeats a name is told apart by "(2)" after it'))
    )
    warn_strengths(table, stray, remark(later("a strength beside a blank clue is not used")))
    for name in filter(table.has, ("clue", "strength")):
        heading = table.header.row.cell(table.header.columns[name]).strip()
        form = later(
            '"{heading}" is not read; a card on one row has "{name} 1", "{name} 2" and so on'
        )
        table.warn(table.header.row, None, remark(form, heading=heading, name=name))
    return cards
