"""Finds the cards in a JSON or TOML document: in a list, within packs, or under their names."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from balance.sheets.fields import Layout, Reading
from balance.sheets.headings import plain

_Entry = dict[str, Any]
_CONTAINERS = ("cards", "karten", "deck", "items", "data")  # keys that are no card's name


class Keyed(Sequence[_Entry]):
    """The cards of an object whose keys are their names: {"Owl": ["I hoot."]}."""

    def __init__(self, cards: dict[str, Any], reading: Reading) -> None:
        self._cards, self._names, self._reading = cards, list(cards), reading
        self._slots = f"{reading.slotted.slot}s"  # the key that a bare list gets

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, index: Any) -> Any:
        """A card to edit. A bare list of slots becomes an object, so that it can take fields."""
        name = self._names[index]
        if isinstance(self._cards[name], list):
            self._cards[name] = {self._slots: self._cards[name]}
        return self._cards[name]

    def named(self) -> list[Any]:
        """The cards to read, each with its key as a field."""
        cards, reading, slotted = [], self._reading, self._reading.slotted
        for name, value in self._cards.items():
            card = {self._slots: value} if isinstance(value, list) else value
            if isinstance(card, dict):
                met = (each for each in reading.layouts if reading.meets(each, card))
                titled = any(reading.column(slotted, key) == slotted.title for key in card)
                card = {"id" if titled else next(met, slotted).title: name} | card
            cards.append(card)
        return cards


def all_lists(document: Any, reading: Reading) -> dict[str, Sequence[_Entry]]:
    """Everything that might be a deck, by the keys that lead to it."""
    found: dict[str, Sequence[_Entry]] = dict(_keyed(document, reading))
    for key, entries in _lists(document):
        found |= {key: entries} | dict(_within(entries, key))
    return found


def deck_lists(document: Any, reading: Reading) -> dict[str, list[_Entry]]:
    """The lists to read. Packs give way to the cards in them."""
    found: dict[str, list[_Entry]] = {}
    for key, entries in _lists(document):
        found |= dict(_cards(entries, key, reading)) or {key: entries}
    if not any(_is_deck(entries, reading) for entries in found.values()):
        packs: dict[str, list[_Entry]] = {}
        for key, keyed in _keyed(document, reading):
            if not _is_in(key, packs) and _surely_cards(cards := keyed.named(), reading):
                packs[key] = cards
        if packs and all(_is_in(name, packs) for name in found):
            return packs
    return found


def _is_in(name: str, packs: Iterable[str]) -> bool:
    return any(f"{name}.".startswith(f"{key}.") or not key for key in packs)


def _lists(value: Any, key: str = "") -> Iterator[tuple[str, list[_Entry]]]:
    """Each list of objects, with the keys that lead to it: "cards", "game.cards"."""
    if isinstance(value, list) and any(isinstance(each, dict) for each in value):
        yield key, value
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from _lists(inner, _below(key, name))


def _below(key: str, name: str) -> str:
    return f"{key}.{name}" if key else name


def _inner(entries: list[_Entry], key: str) -> dict[str, list[_Entry]]:
    """The lists in these entries. Those under the same key are joined."""
    joined: dict[str, list[_Entry]] = {}
    for entry in (each for each in entries if isinstance(each, dict)):
        for name, inner in _lists(entry, key):
            joined.setdefault(name, []).extend(inner)
    return joined


def _within(entries: list[_Entry], key: str) -> Iterator[tuple[str, list[_Entry]]]:
    for name, inner in _inner(entries, key).items():
        yield name, inner
        yield from _within(inner, name)


def _cards(entries: list[_Entry], key: str, reading: Reading) -> Iterator[tuple[str, list[_Entry]]]:
    """These entries if they are surely cards, or else the cards that they hold."""
    if _surely_cards(entries, reading):
        yield key, entries
        return
    for name, inner in _inner(entries, key).items():
        yield from _cards(inner, name, reading)


def _fields(entries: Sequence[Any]) -> Iterator[tuple[str, Any]]:
    return (pair for entry in entries if isinstance(entry, dict) for pair in entry.items())


def _is_deck(entries: Sequence[Any], reading: Reading, but: str = "") -> bool:
    keys = {key for key, _ in _fields(entries)} - {but}
    return any(reading.meets(layout, keys) for layout in reading.layouts)


def _surely_cards(entries: Sequence[Any], reading: Reading) -> bool:
    """An id or a name with a text could as well be a pack, or one slot."""
    return _is_deck(entries, reading, but="text") or any(
        isinstance(value, list) and reading.holds_slots(key) for key, value in _fields(entries)
    )


def _keyed(value: Any, reading: Reading, key: str = "") -> Iterator[tuple[str, Keyed]]:
    """Each object whose keys might be the names of cards, from the outside in."""
    if not isinstance(value, dict):
        return
    layout, unmapped = reading.slotted, Reading(reading.layouts)
    cards = sum(isinstance(each, dict) or _is_slots(each, layout) for each in value.values())
    fields = any(plain(name) in _CONTAINERS or layout.column(name) == layout.slot for name in value)
    if 2 * cards > len(value) and not fields and not _is_deck([value], unmapped):
        yield key, Keyed(value, reading)
    for name, inner in value.items():
        yield from _keyed(inner, reading, _below(key, name))


def _is_slots(value: Any, layout: Layout) -> bool:
    if not isinstance(value, list):
        return False
    texts = all(isinstance(each, str | dict) for each in value)
    return texts and all(_is_of_slot(layout, layout.column(key)) for key, _ in _fields(value))


def _is_of_slot(layout: Layout, column: str | None) -> bool:
    return column in layout.fields and layout.field(column).per_slot
