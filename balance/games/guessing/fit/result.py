"""The result of `fit`: a table of cards for people, and one of clues for spreadsheets."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from balance.games.guessing.fit.records import FittedClue
from balance.games.guessing.scoring.uncertainty import ROUNDS
from balance.games.guessing.wording import MORE_ROUNDS, with_interval
from balance.results import table as t
from balance.results.data import ForPeople
from balance.results.finding import Finding
from balance.results.page import Block, Findings, Prose, Screen
from balance.results.result import Result
from balance.results.table import Column, Table
from balance.sheets.result import SkippedRow
from balance.sim.statistics import Estimate
from balance.text.language import say

ON_SCREEN = 8  # cards


@dataclass(frozen=True, kw_only=True)
class CardEstimate:
    """What the log says of one card. `FittedCard` explains the figures."""

    id: str
    rounds: int
    solved: int
    doubt: float
    familiarity: Estimate
    clues: tuple[FittedClue, ...]
    deck: str | None
    label: ForPeople[str]
    more_rounds: ForPeople[int]  # about so many would settle its verdict


@dataclass(frozen=True)
class ClueEstimate:
    """One clue with the figures of its card, named like the columns of a fitted deck."""

    card: str
    number: int
    strength: float
    strength_low: float
    strength_high: float
    strength_rounds: int
    familiarity: float
    familiarity_low: float
    familiarity_high: float
    rounds: int
    doubt: float


@dataclass(frozen=True, kw_only=True)
class FitResult(Result):
    """Every strength and familiarity that a log gives, each with its 95% interval."""

    log: str
    deck: str | None
    out: Path | None
    seed: int
    rounds: int
    order: str
    order_from: str
    converged: bool
    log_likelihood: float
    widths: Mapping[str, float | None]  # the model's `Scales`
    cards: tuple[CardEstimate, ...]
    test_next: tuple[str, ...]  # ids: the cards without a verdict, then the least known
    by_need: ForPeople[tuple[str, ...]]  # all ids, in that order
    findings: tuple[Finding, ...]
    skipped: tuple[SkippedRow, ...]

    def table(self) -> Table[ClueEstimate]:
        """A row for each clue."""
        rows = [
            ClueEstimate(
                card.id,
                clue.number,
                clue.strength.value,
                clue.strength.low,
                clue.strength.high,
                clue.rounds,
                card.familiarity.value,
                card.familiarity.low,
                card.familiarity.high,
                card.rounds,
                card.doubt,
            )
            for card in self.cards
            for clue in card.clues
        ]
        return Table("fitted-clues", say("Fitted clues"), (), rows, (), ClueEstimate)

    def screen(self) -> Screen:
        """What was fitted, what is doubtful, and the cards that most need testing."""
        summary, *notes = self.findings
        said = (Prose(each.brief) for each in notes if each.kind != "unread_clues")
        table = self._cards_table(ON_SCREEN)
        return Screen(str(summary.message), self.warnings, (table, *said))

    def blocks(self) -> Iterator[Block]:
        """Every card, first those that most need testing, and then the findings."""
        yield self._cards_table(len(self.cards))
        yield Findings(self.findings)

    def _cards_table(self, most: int) -> Table[CardEstimate]:
        columns: list[Column[CardEstimate]] = [
            Column(say("Card"), t.TEXT, lambda card: card.label),
            Column(say("Rounds"), t.WHOLE, lambda card: card.rounds),
            Column(say("Solved"), t.WHOLE, lambda card: card.solved, spare=2),
            Column(say("Familiarity"), t.FIGURES, lambda card: with_interval(card.familiarity)),
            Column(say("Strongest clue"), t.FIGURES, _strongest, spare=1),
            Column(say("More rounds"), t.WHOLE, lambda card: card.more_rounds),
        ]
        notes = [say("Estimates, with 95% intervals."), say(MORE_ROUNDS, most=ROUNDS[-1])]
        cards = {card.id: card for card in self.cards}
        rows = [cards[id] for id in self.by_need[:most]]
        title = say("Fitted cards, those that most need testing first")
        return Table("fitted-cards", title, columns, rows, notes)


def _strongest(card: CardEstimate) -> str | None:
    read = (each for each in card.clues if each.rounds)
    clue = max(read, key=lambda each: each.strength.value, default=None)
    return f"{clue.number}: {with_interval(clue.strength)}" if clue else None
