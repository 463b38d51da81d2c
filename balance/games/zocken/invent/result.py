"""The result of `invent`: the new cards, as the rows of a deck."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from balance.games.zocken.idea.shared import OptionalDeckResult, TaskRow, task_columns
from balance.games.zocken.wording import CHIPS, method_notes
from balance.results import table as t
from balance.results.data import ForPeople, Span
from balance.results.page import Block, Points, Prose
from balance.results.table import Column, Table
from balance.text.language import say
from balance.text.numbers import Marked, tick_percent
from balance.text.phrase import Text


@dataclass(frozen=True, kw_only=True)
class InventedCard(TaskRow):
    """A new card. A CSV file of these is a deck."""

    p: float
    chips: int | str | None
    text: str
    text_de: str
    kind: str
    method: str
    gap: Span | None  # the deck's gap in which it lies
    odds: ForPeople[Marked]
    read_back: ForPeople[Text]


@dataclass(frozen=True, kw_only=True)
class InventResult(OptionalDeckResult):
    """The cards that a search found."""

    seed: int
    odds: Span | None  # None if the deck's gaps were to be filled
    tried: int
    cards: tuple[InventedCard, ...]
    nearest: tuple[InventedCard, ...]  # only if no card fits
    notes: tuple[Text, ...]

    def blocks(self) -> Iterator[Block]:
        if shown := self.cards or self.nearest:
            yield self.table() if self.cards else _table(say("The nearest that were found"), shown)
            texts = (f"#{at}: {card.text}" for at, card in enumerate(shown, 1))
            yield Points(say("Their texts"), tuple(texts))
        yield Prose(" ".join(map(str, self.notes)))

    def table(self) -> Table[InventedCard]:
        if not self.odds:
            return _table(say("New cards for the gaps of {deck}", deck=self.deck), self.cards)
        low, high = map(tick_percent, self.odds)
        title = say("New cards with odds from {low} to {high}", low=low, high=high)
        return _table(title, self.cards)


def _table(title: str, cards: Sequence[InventedCard]) -> Table[InventedCard]:
    columns: list[Column[InventedCard]] = [
        Column("#", t.WHOLE, lambda card: cards.index(card) + 1),
        Column(say("Goal"), t.CODE, lambda card: card.goal),
        *task_columns(),
        Column(say("Odds"), t.CHANCE, lambda card: card.odds),
        Column(say("Chips"), CHIPS, lambda card: card.chips),
        Column(say("Fills the gap"), t.CHANCE_SPAN, lambda card: card.gap, spare=1),
    ]
    notes = method_notes(card.method for card in cards)
    return Table("cards", title, columns, cards, notes, InventedCard)
