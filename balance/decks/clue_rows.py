"""Which cells make up each clue card, whether a row is a slot or a whole card."""

from dataclasses import dataclass
from functools import partial

from balance.decks.columns import CLUES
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
    wide = {header.row.number: header.slots for header, _ in table.tables}
    rows = [(row, wide[table.header_of(row).row.number]) for row in table.rows()]
    cards = [
        CardCells(id, id, own, _long_slots(table, own))
        for id, own in _rows_by_card(table, [row for row, slots in rows if not slots]).items()
        if len(own) > 1 or not _is_idea(table, own[0], id)
    ]
    cards += _wide_cards(table, [each for each in rows if each[1]], {card.id for card in cards})
    return sorted(cards, key=lambda card: card.rows[0].number)


def _is_idea(table: Table, row: Row, name: str) -> bool:
    """Lists the row as an idea if it has a name, and nothing of a slot."""
    sheet = table.header.sheet
    per_slot = (c for c in table.header_of(row).columns if c.partition(" ")[0] in CLUES.per_slot)
    if sheet.reading.first or not name or not all(table.blank(row, c) for c in per_slot):
        return False
    if any(fault.row == row.number for fault in sheet.faults):
        return False
    table.skip_idea(row, name, name, later('an idea: "{name}" has no clues yet'))
    return True


def _naming(table: Table, row: Row) -> str:
    return "card" if table.has(row, "card") else "answer"


def warn_strengths(table: Table, slots: list[SlotCells], message: str) -> None:
    """One warning for these slots, which names their column if they share one."""
    rows = {slot.row.number: slot.row for slot in slots}
    columns = {f"strength{slot.ending}" for slot in slots}
    table.warn_rows([*rows.values()], columns.pop() if len(columns) == 1 else None, message)


def _rows_by_card(table: Table, rows: list[Row]) -> dict[str, list[Row]]:
    """A row that names no card belongs to the card above it."""
    groups: dict[str, list[Row]] = {}
    spellings: dict[str, str] = {}
    id = ""
    for row in rows:
        column = _naming(table, row)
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


def _wide_cards(
    table: Table, rows: list[tuple[Row, list[int]]], taken: set[str]
) -> list[CardCells]:
    """A duplicate is kept, for the lint to report, under an id such as "Owl (2)"."""
    named = [
        (row, numbers, table.text(row, _naming(table, row)) or table.text(row, "answer"))
        for row, numbers in rows
    ]
    typed, faulty = {name for *_, name in named}, {fault.row for fault in table.errors}
    cards, repeats, stray = [], [], []
    column = None
    for row, numbers, name in named:
        column = _naming(table, row)
        if _is_idea(table, row, name):
            continue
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
    for header in (header for header, _ in table.tables if header.slots):
        for name in filter(header.columns.__contains__, ("clue", "strength")):
            heading = header.row.cell(header.columns[name]).strip()
            form = later(
                '"{heading}" is not read; a card on one row has "{name} 1", "{name} 2" and so on'
            )
            table.warn(header.row, None, remark(form, heading=heading, name=name))
    return cards
