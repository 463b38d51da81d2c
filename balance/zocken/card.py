"""A task card."""

from dataclasses import dataclass
from fractions import Fraction

from balance.odds.task import Players, Task


@dataclass(frozen=True)
class TaskCard:
    """A card has either a `task` to solve or `given` odds. Without `chips` it is unpriced."""

    id: str
    name: str
    text: str = ""
    players: Players = 1
    chips: int | None = None
    copies: int = 1
    task: Task | None = None
    given: Fraction | None = None
    locked: bool = False  # tuning must leave it as it is
    tip: str = ""  # advice for the players' table
    name_de: str = ""
    text_de: str = ""
    tip_de: str = ""
    deck: str = ""  # its file's name, if several files are shuffled together
