"""What the results of `try`, `invent` and `advise` share: they need no deck, but may have one."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from balance.games.zocken.wording import WHO
from balance.results import table as t
from balance.results.result import Result
from balance.results.table import Column, Kind
from balance.text.language import say

if TYPE_CHECKING:
    from balance.games.zocken.deck.deck import TaskDeck
    from balance.sheets.result import SkippedRow

_ROLLS = Kind(lambda rolls: say("unlimited") if rolls == "unlimited" else str(rolls))


@dataclass(frozen=True, kw_only=True)
class OptionalDeckResult(Result):
    """Has the fields of a `DeckResult`, which stay blank without a deck."""

    deck: str | None = None
    starter: bool = False
    players: int
    skipped: tuple["SkippedRow", ...] = ()

    def with_deck(self, deck: "TaskDeck") -> Self:
        """The same result, with the deck's name, skipped rows and notices."""
        from balance.sheets.result import about

        return replace(self, **about(deck, self.players, self.warnings, self.notices))


@dataclass(frozen=True, kw_only=True)
class TaskRow:
    """A card's task, written as a deck's cells would hold it."""

    id: str
    goal: str
    dice: str
    rolls: int | str
    keep: str
    players: str


def task_columns(rolls: bool = True) -> list[Column[Any]]:
    """The dice, rolls, keeping and players of a `TaskRow`."""
    return [
        Column(say("Dice"), t.TEXT, lambda row: row.dice),
        Column(say("Rolls"), _ROLLS, lambda row: row.rolls if rolls else None),
        Column(say("Keep"), t.TEXT, lambda row: row.keep),
        Column(say("For"), WHO, lambda row: row.players),
    ]
