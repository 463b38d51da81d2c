"""Gathers what is wrong with a deck, so that one run lists it all."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from balance.decks.sheet import Sheet
from balance.errors import BalanceError


@dataclass(frozen=True)
class Fault:
    """A cause and its fix, with the cell that it is about."""

    message: str
    row: int | None = None
    column: str | None = None


class DeckError(BalanceError):
    """All the faults of one deck, from the top row down."""

    def __init__(self, sheet: Sheet, faults: Iterable[Fault]) -> None:
        self.faults = tuple(sorted(faults, key=lambda fault: fault.row or 0))
        super().__init__("\n".join(describe(sheet, self.faults)))


def describe(sheet: Sheet, faults: Iterable[Fault]) -> tuple[str, ...]:
    return tuple(f"{sheet.place(fault.row, fault.column)}: {fault.message}" for fault in faults)


def listed(items: Sequence[object], most: int = 8) -> str:
    """Items in words: "2, 3 and 5", or "2, 3 and 40 more"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
