"""One round of a play-test log."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Round:
    """`clues` are slot numbers in the order read; `solver` counts from 1 at the reader's left."""

    card: str
    guessers: int
    clues: tuple[int, ...]
    solved: bool
    solver: int | None = None
