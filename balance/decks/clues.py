"""From the rows of a clue deck to its cards."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

from balance.decks.clue_rows import CardCells, SlotCells, card_cells, warn_strengths
from balance.decks.deck import CardPlace, ClueDeck
from balance.decks.faults import Fault, listed
from balance.decks.guess import unread_answer
from balance.decks.header import flag
from balance.decks.remarks import both, remark
from balance.decks.sheet import Row
from balance.decks.table import Table
from balance.decks.values import parse_chance
from balance.guessing.card import ClueCard, Slot
from balance.guessing.rules import GuessingRules
from balance.language import later

T = TypeVar("T")
_CARDS_NAMED = 3  # in warnings about numbering; the lint lists them all


def build_clue_deck(table: Table, rules: GuessingRules) -> ClueDeck:
    found = card_cells(table)
    strength = cache(partial(_parse_strength, rules=rules))
    cards = tuple(_card(table, cells, strength) for cells in found)
    _warn_unrated(table, found, cards, rules)
    _warn_numbering(table, found)
    _warn_numbers_as_answers(table)
    return ClueDeck(
        cards=cards,
        sheet=table.header.sheet,
        header_row=table.header.row.number,
        columns=table.header.columns,
        rows={cells.id: cells.rows[0].number for cells in found},
        places={
            cells.id: CardPlace(
                tuple(row.number for row in cells.rows),
                tuple((slot.row.number, slot.ending) for slot in cells.slots),
            )
            for cells in found
        },
        lower_tables=table.lower_tables,
        skipped=table.left_out(),
        warnings=table.finish(len(cards)),
    )


def _card(table: Table, cells: CardCells, strength: Callable[[str], float]) -> ClueCard:
    rows = cells.rows
    answer = _own(table, rows, "answer", lambda row: table.text(row, "answer"))
    category = _own(table, rows, "category", lambda row: table.text(row, "category"))
    familiarity = _own(
        table, rows, "familiarity", lambda row: table.value(row, "familiarity", parse_chance, None)
    )
    return ClueCard(
        id=cells.id,
        answer=answer or cells.name,
        category=category or "",
        slots=tuple(_slot(table, slot, strength) for slot in cells.slots),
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
            cause = f"differs from {table.header.sheet.row_name(first.number)} of the same card"
            table.error(row, column, f"{cause}; a card has one {column}, so give it once")
            break
    return value


def _slot(table: Table, cells: SlotCells, parse: Callable[[str], float]) -> Slot:
    row, clue, rated = cells.row, f"clue{cells.ending}", f"strength{cells.ending}"
    text = table.text(row, clue)
    if not text:
        table.require(row, clue, 'write the clue, "?" for a question slot, or delete the row')
    strength = table.value(row, rated, parse, None)
    if text.strip('"“”„') not in ("", "?", "？") and not text.startswith("!"):
        return Slot("clue", text, strength, cells.number)
    if strength:
        table.warn(row, rated, remark(later('not used, because a "?" or "!" slot holds no clue')))
    return Slot("action" if text.startswith("!") else "question", text, None, cells.number)


def _parse_strength(text: str, rules: GuessingRules) -> float:
    return rules.strength_of(text) if text[:1].isalpha() else float(parse_chance(text))


def _warn_unrated(
    table: Table, found: list[CardCells], cards: tuple[ClueCard, ...], rules: GuessingRules
) -> None:
    clues = [
        (at, slot.strength)
        for cells, card in zip(found, cards, strict=True)
        for at, slot in zip(cells.slots, card.slots, strict=True)
        if slot.kind == "clue"
    ]
    figure = f"{rules.default_strength:g}"
    default = both(figure, figure.replace(".", ","))
    if clues and all(strength is None for _, strength in clues):
        message = later(
            "no clue has a strength, so all figures rest on the default, {default}; "
            "rate the clues, or estimate them from play tests with balance fit"
        )
        table.warnings.append(Fault(remark(message, default=default)))
    else:
        unrated = [at for at, strength in clues if strength is None]
        message = later("a clue without a strength gets the default, {default}")
        warn_strengths(table, unrated, remark(message, default=default))


def _warn_numbers_as_answers(table: Table) -> None:
    for header, rows in () if table.header.sheet.reading.first else table.tables:
        if heading := unread_answer(header, rows):
            form = later(
                'the answers are the cards\' numbers; if they are in "{heading}", add {flag}'
            )
            table.warn(
                header.row, None, remark(form, heading=heading, flag=flag("answer", heading))
            )


def _warn_numbering(table: Table, found: list[CardCells]) -> None:
    odd = []
    for cells in found:
        counts = Counter(slot.number for slot in cells.slots)
        gaps = [number for number in range(1, len(counts) + 1) if number not in counts]
        twice = [number for number, count in counts.items() if count > 1]
        faults = [remark(later("no slot {numbers}"), numbers=listed(gaps))] if gaps else []
        faults += (
            [remark(later("slot {numbers} more than once"), numbers=listed(twice))] if twice else []
        )
        if faults:
            form = later('"{card}" has {faults}; it is scored with the {count} it has')
            text = remark(form, card=cells.id, faults=listed(faults), count=len(cells.slots))
            odd.append((cells.rows[0], text))
    column = None if table.header.slots else "number"
    for row, message in odd[:_CARDS_NAMED]:
        table.warn(row, column, message)
    rest = [row for row, _ in odd[_CARDS_NAMED:]]
    table.warn_rows(rest, column, remark(later("slot numbers are missing or repeated here too")))
