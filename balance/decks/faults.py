"""Gathers what is wrong with a deck, so that one run lists it all."""

from collections.abc import Iterable, Sequence

from balance.decks.remarks import both, in_german, remark
from balance.decks.sheet import Fault as Fault
from balance.decks.sheet import Sheet
from balance.errors import BalanceError
from balance.language import later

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
        both(
            f"{sheet.place(fault.row, fault.column)}: {_worded(sheet, fault.message)}",
            f"{_german_place(sheet, fault)}: {in_german(fault.message)}",
        )
        for fault in faults
    )


def _german_place(sheet: Sheet, fault: Fault) -> str:
    parts = [
        (later("sheet {name}"), sheet.name),
        (later("row {name}"), fault.row),
        (later("column {name}"), fault.column),
    ]
    if sheet.is_list:
        parts = [
            (later("entry {name}"), fault.row and fault.row - 1),
            (later("field {name}"), fault.column),
        ]
    return ", ".join(
        [str(sheet.path), *(remark(part, name=name).german for part, name in parts if name)]
    )


def _worded(sheet: Sheet, message: str) -> str:
    for in_table, in_list in _LIST_WORDS.items() if sheet.is_list else ():
        message = message.replace(in_table, in_list)
    return message


def listed(items: Sequence[object], most: int = 8) -> str:
    """Items in words: "2, 3 and 5", or "2, 3 and 40 more"."""
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [remark(later("{count} more"), count=len(words) - most + 1)]
    english, german = ", ".join(map(str, words[:-1])), ", ".join(map(in_german, words[:-1]))
    if len(words) < 2:
        return both("".join(map(str, words)), "".join(map(in_german, words)))
    return remark(later("{others} and {final}"), others=both(english, german), final=words[-1])
