"""Finds the cards in a JSON or TOML document: in a list, within packs, or under their names."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from balance.decks.columns import CLUES, LAYOUTS, PLAIN, TASKS, Reading, plain

_Entry = dict[str, Any]
_CONTAINERS = ("cards", "karten", "deck", "items", "data")  # keys that are no card's name


class Keyed(Sequence[_Entry]):
    """The cards of an object whose keys are their names: {"Owl": ["I hoot."]}."""

    def __init__(self, cards: dict[str, Any]) -> None:
        self._cards, self._names = cards, list(cards)

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, index: Any) -> Any:
        """A card to edit. A bare list of clues becomes an object, so that it can take fields."""
        name = self._names[index]
        if isinstance(self._cards[name], list):
            self._cards[name] = {"clues": self._cards[name]}
        return self._cards[name]

    def named(self, reading: Reading) -> list[Any]:
        """The cards to read, each with its key as a field."""
        cards = []
        for name, value in self._cards.items():
            card = {"clues": value} if isinstance(value, list) else value
            if isinstance(card, dict):
                own = {reading.column(CLUES, key) for key in card}
                is_task = TASKS.is_met(filter(None, (reading.column(TASKS, key) for key in card)))
                card = {"id" if is_task or "answer" in own else "answer": name} | card
            cards.append(card)
        return cards


def all_lists(document: Any) -> dict[str, Sequence[_Entry]]:
    """Everything that might be a deck, by the keys that lead to it."""
    found: dict[str, Sequence[_Entry]] = dict(_keyed(document))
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
        for key, keyed in _keyed(document):
            if not _is_in(key, packs) and _surely_cards(cards := keyed.named(reading), reading):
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
    return any(
        layout.is_met(filter(None, (reading.column(layout, key) for key in keys)))
        for layout in LAYOUTS
    )


def _surely_cards(entries: Sequence[Any], reading: Reading) -> bool:
    """An id or a name with a text could as well be a pack, or one clue."""
    return _is_deck(entries, reading, but="text") or any(
        isinstance(value, list) and reading.column(CLUES, key) == "clue"
        for key, value in _fields(entries)
    )


def _keyed(value: Any, key: str = "") -> Iterator[tuple[str, Keyed]]:
    """Each object whose keys might be the names of cards, from the outside in."""
    if not isinstance(value, dict):
        return
    cards = sum(isinstance(each, dict) or _is_clues(each) for each in value.values())
    fields = any(plain(name) in _CONTAINERS or _is_clue_key(name) for name in value)
    if 2 * cards > len(value) and not fields and not _is_deck([value], PLAIN):
        yield key, Keyed(value)
    for name, inner in value.items():
        yield from _keyed(inner, _below(key, name))


def _is_clue_key(key: str) -> bool:
    return CLUES.column(key) == "clue"


def _is_clues(value: Any) -> bool:
    if not isinstance(value, list):
        return False
    texts = all(isinstance(each, str | dict) for each in value)
    return texts and all(CLUES.column(key) in CLUES.per_slot for key, _ in _fields(value))
