"""A task card."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from balance.dice.dice import Dice
from balance.odds.task import Keep, Players, Task


@dataclass(frozen=True)
class Rolling:
    """How a card is rolled. None is what the deck does not say."""

    dice: Dice | None = None
    rolls: int | Literal["unlimited"] | None = None
    keep: Keep | None = None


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
    printed: Rolling = Rolling()  # beside given odds, which do not follow from it

    @property
    def rolling(self) -> Rolling:
        if task := self.task:
            return Rolling(task.dice, task.rolls or "unlimited", task.keep)
        return self.printed

    @property
    def one_table_size(self) -> bool:
        """Given odds of an all-player card hold for the run's table size, and for no other."""
        return self.task is None and self.players == "all"
