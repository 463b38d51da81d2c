"""Gathers what is wrong with a deck, so that one run lists it all."""

from collections.abc import Iterable, Sequence

from balance.decks.sheet import Fault as Fault
from balance.decks.sheet import Sheet
from balance.errors import BalanceError

_LIST_WORDS = {
    "the cell is blank": "it is missing or empty",
    "a blank cell": "an empty field",
    "unknown column": "unknown field",
    " column;": " field;",
    "an id column": "an id",
    "a header like": "fields like",
    "want of a column": "want of a field",
}


class DeckError(BalanceError):
    """All the faults of one deck, from the top row down."""

    def __init__(self, sheet: Sheet, faults: Iterable[Fault]) -> None:
        self.faults = tuple(sorted(faults, key=lambda fault: fault.row or 0))
        super().__init__("\n".join(describe(sheet, self.faults)))


def describe(sheet: Sheet, faults: Iterable[Fault]) -> tuple[str, ...]:
    return tuple(
        f"{sheet.place(fault.row, fault.column)}: {_worded(sheet, fault.message)}"
        for fault in faults
    )


def _worded(sheet: Sheet, message: str) -> str:
    for in_table, in_list in _LIST_WORDS.items() if sheet.is_list else ():
        message = message.replace(in_table, in_list)
    return message


def listed(items: Sequence[object], most: int = 8) -> str:
    """Items in words: "2, 3 and 5", or "2, 3 and 40 more"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
