"""What `annotate` writes beside each card: a figure for programs, and its form for print."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TypedDict

from balance.results.finding import Finding
from balance.results.page import Block, Prose
from balance.results.table import CHANCE, Table
from balance.sheets.result import DeckResult
from balance.text.language import say
from balance.text.numbers import Marked, counted, listed, percent, span
from balance.text.phrase import Text, later, phrase


@dataclass(frozen=True, kw_only=True)
class AnnotatedCard:
    """Each `balance_` field becomes a column of the sheet. A game's subclass adds its own."""

    id: str
    deck: str  # the name of the card's file
    balance_odds: float
    balance_odds_text: Text
    balance_method: str
    balance_odds_low: float | None
    balance_odds_high: float | None

    @classmethod
    def columns(cls) -> list[str]:
        """The columns that are written, in order."""
        return [field.name for field in fields(cls) if field.name.startswith("balance_")]


class OddsCells(TypedDict):
    """The fields of an `AnnotatedCard` that give its chance."""

    balance_odds: float
    balance_odds_text: Text
    balance_method: str
    balance_odds_low: float | None
    balance_odds_high: float | None


def odds_cells(odds: Marked) -> OddsCells:
    """A chance as a number and as text, which says so if it is not exact."""
    low, high = odds.interval or (None, None)
    text = later(CHANCE.text, odds)
    if odds.method == "fitted" and odds.interval:
        text = phrase(
            "{chance} (fitted, {interval})",
            chance=later(percent, odds.value),
            interval=later(span, *odds.interval),
        )
    return OddsCells(
        balance_odds=float(odds.value),
        balance_odds_text=text,
        balance_method=odds.method,
        balance_odds_low=low,
        balance_odds_high=high,
    )


@dataclass(frozen=True)
class Annotations:
    """What a game has to say of every card of a deck, which has at least one."""

    cards: Sequence[AnnotatedCard]
    notices: Sequence[Text]  # apart from the deck's own, which `about` adds
    warnings: Sequence[Finding]


@dataclass(frozen=True, kw_only=True)
class Annotated(DeckResult):
    """The result of `annotate`: the cards of the one file that was annotated."""

    out: Path | None
    cards: tuple[AnnotatedCard, ...]

    def table(self) -> Table[AnnotatedCard]:
        """Each card's id and its new columns."""
        card = type(self.cards[0]) if self.cards else AnnotatedCard
        return Table("annotations", "", (), self.cards, (), card, ("id", *card.columns()))

    def blocks(self) -> Iterator[Block]:
        """What was written, and where."""
        yield Prose(
            say(
                "Wrote {path}: {cards}, with the columns {columns}.",
                path=self.out,
                cards=counted(len(self.cards), "card", "cards"),
                columns=listed(self.table().fields[1:], most=None),
            )
        )
