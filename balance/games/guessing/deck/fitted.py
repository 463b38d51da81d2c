"""Writes the estimates of a fit into a clue deck."""

from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path

from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.deck.fields import CARD_NOTES, JOINT_NOTES, SLOT_NOTES
from balance.games.guessing.fit.records import FittedCard, FittedClue
from balance.sheets.sheet import Value
from balance.sheets.write.edit import Edits, write_deck, write_grid

_OF_SLOT = ("strength", *SLOT_NOTES)
_OF_CARD = ("familiarity", *CARD_NOTES, *JOINT_NOTES)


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
            places = ((row, deck.columns_at(row).get(column)) for row in place.rows)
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
