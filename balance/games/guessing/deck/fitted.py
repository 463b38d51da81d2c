"""Exports the estimates of a fit as a clue deck."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from pathlib import Path

from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.deck.fields import CARD_NOTES, JOINT_NOTES, ORIGIN_NOTES, SLOT_NOTES
from balance.games.guessing.deck.origin import Origin
from balance.games.guessing.fit.records import FittedCard, FittedClue, Round
from balance.sheets.sheet import Value
from balance.sheets.write.edit import Edits, write_deck, write_grid

_OF_SLOT = ("strength", *SLOT_NOTES)
_OF_CARD = ("familiarity", *CARD_NOTES, *JOINT_NOTES, *ORIGIN_NOTES)


def write_fitted(
    deck: ClueDeck | None,
    cards: Sequence[FittedCard],
    out: Path,
    force: bool = False,
    *,
    rounds: Sequence[Round] = (),
    printed: bool = False,
) -> tuple[str, ...]:
    """Write the deck in its own layout with these cards' estimates. Returns what to warn of.

    Its other cards stay as they are. With no deck, a new one gets placeholder clues. `rounds`
    are those that were fitted, and `printed` says that they were read in printed order.
    """
    played, origins = defaultdict(list), deck.origins if deck else {}
    for each in rounds:
        played[each.card].append(each)
    own = {}
    for fitted in cards:
        id = fitted.card.id
        origin = Origin.of(fitted.card, played[id], origins.get(id))
        own[id] = [*_card_values(fitted), "printed" if printed else "random", str(origin)]
    if deck is not None:
        return write_deck(deck, out, _edits(deck, cards, own), force)
    write_grid(_new_deck(cards, own), out, force)
    return ()


def _edits(deck: ClueDeck, cards: Sequence[FittedCard], own: Mapping[str, list[Value]]) -> Edits:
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
        for column, value in zip(_OF_CARD, own[fitted.card.id], strict=True):
            # A value that is repeated on the card's other rows must not contradict the new one.
            places = ((row, deck.columns_at(row).get(column)) for row in place.rows)
            repeats = [r for r, at in places if at is not None and rows[r - 1].cell(at).strip()]
            of_cards |= {(row, column): value for row in (place.rows[0], *repeats)}
    return dict(sorted(of_slots.items(), key=lambda edit: _column_order(edit[0][1]))) | of_cards


def _column_order(column: str) -> tuple[int, int]:
    """New columns come in the order of their first edit."""
    name, _, number = column.partition(" ")
    return _OF_SLOT.index(name), int(number or 0)


def _new_deck(
    cards: Sequence[FittedCard], of_cards: Mapping[str, list[Value]]
) -> list[list[Value]]:
    grid: list[list[Value]] = [["card", "number", "clue", *_OF_SLOT, *_OF_CARD]]
    blank: list[Value] = [""] * len(_OF_SLOT)
    for fitted in cards:
        clues = {clue.number: _slot_values(clue) for clue in fitted.clues}
        own = of_cards[fitted.card.id]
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
