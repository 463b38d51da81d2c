"""From the rows of a clue deck, one a slot or one a card, to its cards."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from balance.games.guessing.card import ClueCard, Slot, SlotKind
from balance.games.guessing.deck.actions import reads_as_action
from balance.games.guessing.deck.deck import CardPlace, ClueDeck
from balance.games.guessing.deck.guess import unread_answer, unread_clues
from balance.games.guessing.deck.intervals import Intervals
from balance.games.guessing.deck.origin import Origin, unfitted
from balance.games.guessing.rules import STRENGTH_WORDS, GuessingRules
from balance.sheets.cells import parse_chance
from balance.sheets.choices import flag
from balance.sheets.read.packed import lines_of, listed_slots
from balance.sheets.read.table import Rows
from balance.sheets.sheet import Row, in_words
from balance.text.language import N_, digits, say
from balance.text.phrase import Text, later, phrase

_UNLIKE = N_(
    'the two languages disagree on whether this is a clue, a "?" or a "!" action, '
    "and the clue column decides; make them alike"
)
_UNMARKED = N_('"{text}" is scored as a clue; if it is an action, write "!{text}"')
_GERMAN_STRENGTHS = dict(
    zip(("sehr schwach", "schwach", "mittel", "stark", "sehr stark"), STRENGTH_WORDS, strict=True)
)
_CARDS_NAMED = 3  # in warnings about numbering; the lint lists them all


@dataclass(frozen=True)
class _SlotCells:
    number: int
    row: Row
    ending: str = ""  # of its columns' names: " 7" for "clue 7" and "strength 7"
    packed: tuple[str, str] | None = None  # its text and German text, if one cell has all clues


@dataclass(frozen=True)
class _CardCells:
    id: str
    name: str  # the id as typed, which a duplicate shares
    rows: list[Row]
    slots: list[_SlotCells]


def _card_cells(table: Rows) -> list[_CardCells]:
    wide = {header.row.number: header.slots for header, _ in table.tables}
    rows = [(row, wide[table.header_of(row).row.number]) for row in table.rows()]
    cards = [
        _CardCells(id, id, own, _long_slots(table, own))
        for id, own in _rows_by_card(table, [row for row, slots in rows if not slots]).items()
        if len(own) > 1 or not _is_idea(table, own[0], id)
    ]
    cards += _wide_cards(table, [each for each in rows if each[1]], {card.id for card in cards})
    return sorted(cards, key=lambda card: card.rows[0].number)


def _is_idea(table: Rows, row: Row, name: str) -> bool:
    """Lists the row as an idea if it has a name, and nothing of a slot."""
    sheet = table.header.sheet
    fields = {column: table.layout.field(column) for column in table.header_of(row).columns}
    per_slot = (column for column, own in fields.items() if own.per_slot and not own.translation)
    if not name or not all(table.blank(row, c) for c in per_slot):
        return False
    if any(fault.row == row.number for fault in sheet.faults):
        return False
    table.skip_idea(row, name, name, N_('an idea: "{name}" has no clues yet'))
    return True


def _naming(table: Rows, row: Row) -> str:
    return "card" if table.has(row, "card") else "answer"


def _warn_strengths(table: Rows, slots: list[_SlotCells], message: Text) -> None:
    """One warning for these slots, which names their column if they share one."""
    rows = {slot.row.number: slot.row for slot in slots}
    columns = {f"strength{slot.ending}" for slot in slots}
    table.warn_rows([*rows.values()], columns.pop() if len(columns) == 1 else None, message)


def _rows_by_card(table: Rows, rows: list[Row]) -> dict[str, list[Row]]:
    """A row that names no card belongs to the card above it."""
    groups: dict[str, list[Row]] = {}
    spellings: dict[str, str] = {}
    id = ""
    for row in rows:
        column = _naming(table, row)
        id = table.text(row, column) or id
        if not id:
            table.lacks(row, column, N_("name the card that this clue is on"))
            continue
        other = spellings.setdefault(id.casefold(), id)
        if other != id and id not in groups:
            table.warn(
                row,
                column,
                phrase('"{card}" and "{other}" are read as two cards', card=id, other=other),
            )
        groups.setdefault(id, []).append(row)
    if len(groups) > 2 and len(groups) == len(rows) and _seem_to_be_slots(table, rows):
        message = phrase("every card has one slot; the rows of a card must agree in this column")
        table.warn(table.header.row, column, message)
    return groups


def _seem_to_be_slots(table: Rows, rows: list[Row]) -> bool:
    """Whether rows that each name another card were meant as the slots of fewer cards."""
    if any(_packed(table, row, "clue") for row in rows):
        return False
    numbers = [table.typed(row, "number") for row in rows]
    if 1 < len(set(numbers)) < len(rows):
        return True
    if table.has(rows[0], "answer"):
        return len({table.typed(row, "answer").casefold() for row in rows}) < len(rows)
    return all(table.typed(row, "card")[-1:].isdigit() for row in rows)


def _packed(table: Rows, row: Row, column: str) -> list[str]:
    header = table.header_of(row)
    return listed_slots(table.typed(row, column), header.heading("clue"))


def _packed_slots(table: Rows, row: Row) -> list[_SlotCells]:
    """The slots of a card whose only row has several clues in one cell."""
    clues, german = _packed(table, row, "clue"), _packed(table, row, "clue_de")
    if not clues:
        if len(lines_of(table.typed(row, "clue"))) > 1:
            message = phrase("its lines are read as one clue; if they are several, number them")
            table.warn(row, "clue", message)
        return []
    for column, unused in (("strength", True), ("clue_de", len(german) != len(clues))):
        if unused and not table.blank(row, column):
            message = phrase(
                "not used, as the card has {count} clues in one cell", count=len(clues)
            )
            table.warn(row, column, message)
    german = german if len(german) == len(clues) else [""] * len(clues)
    return [
        _SlotCells(number, row, f" {number}", texts)
        for number, texts in enumerate(zip(clues, german, strict=True), 1)
    ]


def _long_slots(table: Rows, rows: list[Row]) -> list[_SlotCells]:
    if len(rows) == 1 and (packed := _packed_slots(table, rows[0])):
        return packed
    # The first row may be a heading that holds only the card's own fields.
    if len(rows) > 1 and all(table.blank(rows[0], name) for name in ("number", "clue", "strength")):
        rows = rows[1:]
    return _numbered(table, [_SlotCells(number, row) for number, row in enumerate(rows, 1)])


def _numbered(table: Rows, slots: list[_SlotCells]) -> list[_SlotCells]:
    """The slots by their own numbers, if they have any."""
    if all(table.blank(slot.row, f"number{slot.ending}") for slot in slots):
        return slots
    numbered = []
    for slot in slots:
        column = f"number{slot.ending}"
        if table.blank(slot.row, column):
            table.lacks(slot.row, column, table.layout.field(column).fix)
        number = table.read(slot.row, column) or 0
        numbered.append(_SlotCells(number, slot.row, slot.ending))
    return sorted(numbered, key=lambda slot: slot.number)


def _wide_cards(
    table: Rows, rows: list[tuple[Row, list[int]]], taken: set[str]
) -> list[_CardCells]:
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
            table.lacks(row, column, N_("give the card its answer"))
        id, copy = name, 1
        while id in taken or (copy > 1 and id in typed):
            copy += 1
            id = f"{name} ({copy})"
        taken.add(id)
        if copy > 1:
            repeats.append(row)
        filled = [n for n in numbers if not table.blank(row, f"clue {n}")]
        stray += [
            _SlotCells(n, row, f" {n}")
            for n in numbers
            if table.blank(row, f"clue {n}") and not table.blank(row, f"strength {n}")
        ]
        if filled:
            slots = [_SlotCells(number, row, f" {number}") for number in filled]
            cards.append(_CardCells(id, name, [row], _numbered(table, slots)))
        elif row.number not in faulty:
            table.error(
                row, f"clue {numbers[0]}", say("the card has no clues; write one, or delete it")
            )
    table.warn_rows(
        repeats, column, phrase('a card that repeats a name is told apart by "(2)" after it')
    )
    _warn_strengths(table, stray, phrase("a strength beside a blank clue is not used"))
    for header in (header for header, _ in table.tables if header.slots):
        for name in filter(header.columns.__contains__, ("clue", "strength", "clue_de")):
            heading = header.heading(name).strip()
            table.warn(
                header.row,
                None,
                phrase(
                    '"{heading}" is not read; '
                    'a card on one row has "{name} 1", "{name} 2" and so on',
                    heading=heading,
                    name=name,
                ),
            )
    return cards


def build_clue_deck(table: Rows, rules: GuessingRules) -> ClueDeck:
    """The deck in these rows. `rules` give the values of strengths such as "faint"."""
    _warn_unread_clues(table)
    found = _card_cells(table)
    strength = cache(partial(_parse_strength, rules=rules))
    intervals = Intervals(table)
    cards = tuple(_card(table, cells, strength, intervals) for cells in found)
    origins = {cells.id: origin for cells in found if (origin := intervals.origin(cells.rows))}
    cards = tuple(
        _as_worded(table, cells, card, origins[card.id]) if card.id in origins else card
        for cells, card in zip(found, cards, strict=True)
    )
    intervals.warn()
    before = len(table.warnings)
    _warn_unrated(table, found, cards, rules)
    unrated = range(before, len(table.warnings))
    _warn_translations(table, found, cards)
    _warn_numbering(table, found)
    _warn_numbers_as_answers(table)
    lost = _lost(table, found)
    found = [cells for cells in found if cells.id not in lost]
    cards = tuple(card for card in cards if card.id not in lost)
    return ClueDeck(
        cards=cards,
        lost=lost,
        unrated_doubts=unrated,
        origins=origins,
        fitted_in_order=any(
            table.typed(row, "fitted_order") == "printed" for cells in found for row in cells.rows
        ),
        rows={cells.id: cells.rows[0].number for cells in found},
        places={
            cells.id: CardPlace(
                tuple(row.number for row in cells.rows),
                tuple((slot.row.number, slot.ending) for slot in cells.slots),
            )
            for cells in found
        },
        **table.deck_fields(len(cards)),
    )


def _as_worded(table: Rows, cells: _CardCells, card: ClueCard, origin: Origin) -> ClueCard:
    """A card of a fitted deck, less the strengths that were fitted to other words."""
    slots = []
    for at, slot in zip(cells.slots, card.slots, strict=True):
        if reworded := origin.is_reworded(slot):
            message = phrase(
                "not used, as it was fitted to another wording; rate the clue, and clear its "
                "strength_low and strength_high"
            )
            table.warn(at.row, f"strength{at.ending}", message)
        slots.append(unfitted(slot) if reworded else slot)
    return replace(card, slots=tuple(slots))


def _lost(table: Rows, found: list[_CardCells]) -> frozenset[str]:
    """The cards that have a faulty row, or may have: one slot short, the figures would be wrong."""
    owners = {row.number: cells.id for cells in found for row in cells.rows}
    lost = set()
    for row in table.faulty():
        name = table.typed(row, _naming(table, row))
        if row.number in owners or table.header_of(row).slots:
            lost.add(owners.get(row.number, name))
            continue
        lost.add(name or owners.get(max((at for at in owners if at < row.number), default=0), ""))
        # The rows that it heads have fallen to the card above.
        below = min((at for at in owners if at > row.number), default=0)
        if below and table.blank(table.header.sheet.rows[below - 1], _naming(table, row)):
            lost.add(owners[below])
    return frozenset(lost)


def _card(
    table: Rows, cells: _CardCells, strength: Callable[[str], float], intervals: Intervals
) -> ClueCard:
    rows = cells.rows
    answer, category, familiarity = (
        _own(table, rows, name) for name in ("answer", "category", "familiarity")
    )
    known = None if familiarity is None else float(familiarity)
    slots = tuple(_slot(table, slot, strength, intervals) for slot in cells.slots)
    evidence, damaged = intervals.beside(rows, "familiarity", "", known)
    return ClueCard(
        id=cells.id,
        answer=answer or cells.name,
        answer_de=next(filter(None, (table.text(row, "answer_de") for row in rows)), ""),
        category=category or "",
        slots=slots,
        familiarity=1.0 if known is None else known,
        evidence=evidence,
        joint=intervals.joint(rows),
        damaged=damaged,
    )


def _own(table: Rows, rows: list[Row], column: str) -> Any:
    """A field of the whole card. It may be repeated on its rows, but not contradicted."""
    read_rows = ((row, table.read(row, column)) for row in rows if not table.blank(row, column))
    given = [(row, value) for row, value in read_rows if value is not None]
    if not given:
        return None
    first, value = given[0]
    for row, other in given:
        if str(other).casefold() != str(value).casefold():
            place = table.header.sheet.row_name(first.number)
            table.error(
                row,
                column,
                say(
                    "differs from {place} of the same card; a card "
                    "has one {column}, so give it once",
                    place=place,
                    column=column,
                ),
            )
            break
    return value


def _slot(
    table: Rows, cells: _SlotCells, parse: Callable[[str], float], intervals: Intervals
) -> Slot:
    row, clue, rated = cells.row, f"clue{cells.ending}", f"strength{cells.ending}"
    own, other = cells.packed or (table.text(row, clue), table.text(row, f"clue_de{cells.ending}"))
    text = own or other
    if not text:
        table.require(row, clue)
    strength = table.read(row, rated, parse)
    kind = _kind(text)
    german = _translation(table, cells, other, kind)
    if kind == "clue":
        # The clue column decides, so that is where the mark belongs.
        marked = other.startswith("!")
        if marked or reads_as_action(text) or (german and reads_as_action(german)):
            column = clue if own else f"clue_de{cells.ending}"
            table.warn(row, column, phrase(_UNMARKED, text=text))
        evidence, damaged = intervals.beside([row], "strength", cells.ending, strength)
        return Slot(kind, text, strength, cells.number, evidence, german, damaged)
    if strength:
        table.warn(row, rated, phrase('not used, because a "?" or "!" slot holds no clue'))
    return Slot(kind, text, None, cells.number, text_de=german)


def _kind(text: str) -> SlotKind:
    if text.startswith("!"):
        return "action"
    return "question" if text.strip('"“”„') in ("", "?", "？") else "clue"


def _translation(table: Rows, cells: _SlotCells, text: str, kind: SlotKind) -> str:
    """A slot is of one kind in both languages, so that no figure depends on the language."""
    column = f"clue_de{cells.ending}"
    if not text or _kind(text) == kind:
        return text
    if (kind, _kind(text)) == ("action", "clue"):
        return f"!{text}"
    if (kind, _kind(text)) == ("clue", "action"):
        return ""  # `_slot` warns of the missing mark
    table.warn(cells.row, column, phrase(_UNLIKE))
    return ""


def _parse_strength(text: str, rules: GuessingRules) -> float:
    if not text[:1].isalpha():
        return float(parse_chance(text))
    return rules.strength_of(_GERMAN_STRENGTHS.get(text.lower(), text))


def _warn_unrated(
    table: Rows, found: list[_CardCells], cards: tuple[ClueCard, ...], rules: GuessingRules
) -> None:
    clues = [
        (at, slot.strength)
        for cells, card in zip(found, cards, strict=True)
        for at, slot in zip(cells.slots, card.slots, strict=True)
        if slot.kind == "clue"
    ]
    default = later(digits, f"{rules.default_strength:g}")
    if any(strength is not None for _, strength in clues):  # else each result has a notice
        unrated = [at for at, strength in clues if strength is None]
        _warn_strengths(
            table,
            unrated,
            phrase("a clue without a strength gets the default, {default}", default=default),
        )


def _warn_translations(table: Rows, found: list[_CardCells], cards: tuple[ClueCard, ...]) -> None:
    """Where one language would show in the other's deck, or not at all."""
    if not any(name.startswith("clue_de") for each, _ in table.tables for name in each.columns):
        return
    slots = {
        (at.row.number, at.ending): slot
        for cells, card in zip(found, cards, strict=True)
        for at, slot in zip(cells.slots, card.slots, strict=True)
    }
    begun = any(slot.text_de for slot in slots.values())
    top = table.header
    rows = {row.number: row for _, own in table.tables for row in own}
    rows |= {s.row: top.sheet.rows[s.row - 1] for s in table.skipped if s.row > top.row.number}
    no_german, no_english, unread = (dict[int, Row]() for _ in range(3))
    for number, row in sorted(rows.items()):
        for ending in [f" {n}" for n in table.header_of(row).slots] or [""]:
            slot = slots.get((number, ending))
            english, german = (table.typed(row, name + ending) for name in ("clue", "clue_de"))
            if slot and slot.kind == "question":
                continue
            if german and not english:
                (no_english if slot else unread)[number] = row
            elif begun and slot and not german:
                no_german[number] = row
    for some, message in (
        (no_german, N_("clue_de is blank, so German cards show the text of clue; translate it")),
        (no_english, N_("clue is blank, so English cards show the text of clue_de; translate it")),
        (unread, N_("clue_de is not read beside a blank clue; translate it, or copy it there")),
    ):
        table.warn_rows([*some.values()], None, phrase(message))


def _warn_unread_clues(table: Rows) -> None:
    form = N_('"{heading}" is not read; if it holds clues, head it "clue {number}"')
    for header, rows in table.tables:
        for more, heading in enumerate(unread_clues(header, rows), 1):
            number = header.slots[-1] + more
            table.warn(header.row, None, phrase(form, heading=heading, number=number))


def _warn_numbers_as_answers(table: Rows) -> None:
    for header, rows in table.tables:
        if heading := unread_answer(header, rows):
            form = N_('the answers are the cards\' numbers; if they are in "{heading}", add {flag}')
            table.warn(
                header.row, None, phrase(form, heading=heading, flag=flag("answer", heading))
            )


def _warn_numbering(table: Rows, found: list[_CardCells]) -> None:
    odd = []
    for cells in found:
        counts = Counter(slot.number for slot in cells.slots)
        gaps = [number for number in range(1, len(counts) + 1) if number not in counts]
        twice = [number for number, count in counts.items() if count > 1]
        faults = [phrase("no slot {numbers}", numbers=in_words(gaps))] if gaps else []
        faults += (
            [phrase("slot {numbers} more than once", numbers=in_words(twice))] if twice else []
        )
        if faults:
            text = phrase(
                '"{card}" has {faults}; it is scored with the {count} it has',
                card=cells.id,
                faults=in_words(faults),
                count=len(cells.slots),
            )
            odd.append((cells.rows[0], text))
    column = None if table.header.slots else "number"
    for row, message in odd[:_CARDS_NAMED]:
        table.warn(row, column, message)
    rest = [row for row, _ in odd[_CARDS_NAMED:]]
    table.warn_rows(rest, column, phrase("slot numbers are missing or repeated here too"))
