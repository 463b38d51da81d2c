"""The result of `clues`, and the tables in which people read it."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from balance.defaults import TABLE_SIZES
from balance.games.guessing.points.compare import (
    Comparison,
    comparison,
    comparison_rows,
    comparison_table,
)
from balance.games.guessing.points.figures import Position, ReaderShare, Unsolved
from balance.games.guessing.points.proposal import Proposal
from balance.games.guessing.points.result import SEATS, DeckPoints
from balance.games.guessing.scoring import rows
from balance.games.guessing.scoring.advice import marked_shift
from balance.games.guessing.scoring.uncertainty import ROUNDS
from balance.games.guessing.scoring.verdicts import UNKNOWN
from balance.games.guessing.wording import (
    CATEGORY,
    MORE_ROUNDS,
    SHIFT,
    UNRATED_LEFT_OUT,
    VERDICT,
    category_name,
    fault_chance,
    record_text,
    verdict_name,
)
from balance.results import table as t
from balance.results.data import ForPeople
from balance.results.finding import Finding, headline, worst_first
from balance.results.page import Block, Findings, Plot, Points, Prose, Screen
from balance.results.table import Column, Kind, Table
from balance.sheets.result import DeckResult
from balance.sim.wording import reach
from balance.text.language import say
from balance.text.numbers import Marked, decimal, percent
from balance.text.phrase import Text

_IN_TABLES = ("reader_share", "extremes", "uncertain", "verdict_changes")  # kinds of finding
MOST_BESIDE_POINTS = 4  # findings of any level; more leave no room on the screen for that table


@dataclass(frozen=True, kw_only=True)
class CluesResult(DeckResult):
    """Every clue card's figures and verdict at one table size, and the deck's."""

    seed: int
    order: str
    cards: tuple[rows.ScoredCard, ...]
    categories: tuple[rows.Category, ...]
    positions: tuple[Position, ...]
    unsolved: Unsolved
    reader_shares: tuple[ReaderShare, ...]
    comparisons: tuple[Comparison, ...]
    proposal: Proposal | None
    other_verdicts: tuple[rows.OtherVerdict, ...]
    scoring: tuple[rows.PointsTable, ...]
    lint: tuple[rows.TextFault, ...]
    test_next: tuple[rows.CardToTest, ...]
    findings: tuple[Finding, ...]
    unfolded: ForPeople[tuple[Finding, ...]]  # `findings`, with each fault on its own
    points: ForPeople[DeckPoints]
    rating: ForPeople[tuple[Text, ...]]  # the remedy for unrated cards, line by line
    rewrites: ForPeople[tuple[rows.ClueToRewrite, ...]]  # JSON has them in `cards`

    def screen(self) -> Screen:
        """What to fix, and then the notes on the whole deck."""
        found = worst_first((*self.unfolded, *self.warnings))
        notes = [each for each in found if each.level in ("note", "fine")]
        if any(each.kind == "reader_favoured" for each in found):  # which gives the share
            notes = [each for each in notes if each.kind != "reader_share"]
        figures: list[Block] = [block for each in notes for block in self._note(each)]
        if self.comparisons or self.proposal:  # the answer takes the place of the notes
            answer = [Prose(each.brief) for each in notes if each.kind == "proposal"]
            figures = [*answer, *self._compared()]
        elif len(found) <= MOST_BESIDE_POINTS and self.points.basis != "assumed":
            figures.append(self.points.brief_table())
        return Screen(headline(found), found, tuple(figures))

    def _note(self, note: Finding) -> Iterator[Block]:
        if note.kind != "unrated":
            yield Prose(note.brief)
            return
        if self.points.basis != "assumed":  # else a notice says so
            yield Prose(str(note.message))
        opening, *words = map(str, self.rating)
        yield Points(opening.removesuffix(":"), tuple(words))

    def blocks(self) -> Iterator[Block]:
        """The tables, and then the findings that no table repeats."""
        yield self.cards_table()
        if self.test_next:
            yield self._tests_table()
        yield self.categories_table()
        yield from self.other_verdicts_tables()
        yield from (self.points.table(), self.points.shares_table())
        yield from self._compared()
        if self.proposal:
            yield self.points.proposal_table(self.proposal)
        if found := tuple(each for each in self.unfolded if each.kind not in _IN_TABLES):
            yield Findings(found)

    def table(self) -> Table[Any]:
        """The answer to `--compare` or `--reader-share`, or else a row for each card."""
        if self.comparisons:
            return comparison_rows([comparison("", self.points), *self.comparisons])
        return self.points.proposal_table(self.proposal) if self.proposal else self.cards_table()

    def plot(self) -> Plot:
        """What `--plot` draws."""
        return self.points.plot()

    def _compared(self) -> Iterator[Table[Comparison]]:
        if self.comparisons:
            every = comparison(say("As they are"), self.points), *self.comparisons
            yield comparison_table(every, self.players, self.points.basis)

    def cards_table(self) -> Table[rows.ScoredCard]:
        """A row for each card."""
        record, position, unsolved, reader, margin = figure_columns()
        columns: list[Column[rows.ScoredCard]] = [
            Column(say("Card"), t.TEXT, lambda card: card.label + " *" * card.simulated),
            Column(say("Category"), CATEGORY, lambda card: card.category, spare=4),
            record,
            Column(say("Verdict"), VERDICT, lambda card: card.verdict),
            *(position, unsolved, reader),
            Column(
                say("Guessers"),
                SEATS,
                lambda card: card.guesser_points,
                spare=2,
                note=say("Guessers: their mean points, from the reader's left."),
            ),
            margin,
            Column(say("Reader's share"), t.CHANCE, lambda card: card.reader_share, spare=3),
            self._file_column(),
        ]
        title = say("Clue cards at a table of {players}", players=self.players)
        notes = []
        if any(card.verdict == "unrated" for card in self.cards):
            notes.append(say("An unrated card's figures rest on the default strength alone."))
        return Table("clue-scores", title, columns, self.cards, notes, rows.ScoredCard)

    def to_do_tables(self) -> list[Table[Any]]:
        """The clues to rewrite, the cards to test and the faults in the text, if there are any."""
        tables: list[Table[Any]] = [self._rewrites_table(), self._tests_table(), self._lint_table()]
        return [table for table in tables if table.rows]

    def _rewrites_table(self) -> Table[rows.ClueToRewrite]:
        columns: list[Column[rows.ClueToRewrite]] = [
            Column(say("Card"), t.TEXT, lambda clue: clue.label),
            Column(say("Verdict"), VERDICT, lambda clue: clue.verdict),
            self._file_column(),
            Column(say("Row"), t.WHOLE, lambda clue: clue.row, spare=3),
            Column(say("Clue"), t.WHOLE, lambda clue: clue.number),
            Column(say("Text"), t.TEXT, lambda clue: clue.clue, spare=2),
            Column(say("Strength"), t.CHANCE, lambda clue: clue.strength, spare=1),
            Column(say("Aim for"), t.CHANCE, lambda clue: clue.new_strength),
            Column(say("Mean slot moves"), SHIFT, lambda c: marked_shift(c.shift, c.margin)),
            Column(say("Then"), VERDICT, lambda clue: clue.then),
        ]
        doubted = any(clue.verdict in UNKNOWN for clue in self.rewrites)
        notes = [say("Test an uncertain card further before you rewrite it.")] if doubted else []
        title = say("Clues to rewrite")
        return Table("clue-rewrites", title, columns, self.rewrites, notes, rows.ClueToRewrite)

    def _tests_table(self) -> Table[rows.CardToTest]:
        columns: list[Column[rows.CardToTest]] = [
            Column(say("Card"), t.TEXT, lambda card: card.label),
            _record_column(),
            Column(say("Verdict"), VERDICT, lambda card: card.verdict),
            Column(say("Chance of a fault"), Kind(fault_chance), lambda card: card.faulty),
            Column(say("Likeliest fault"), VERDICT, lambda card: card.leans, spare=1),
            Column(say("Played"), t.WHOLE, lambda c: None if c.record else c.played, spare=2),
            Column(say("More rounds"), t.WHOLE, lambda card: card.rounds),
        ]
        title, notes = say("Cards to test next"), [say(MORE_ROUNDS, most=ROUNDS[-1])]
        return Table("clue-tests", title, columns, self.test_next, notes, rows.CardToTest)

    def _lint_table(self) -> Table[rows.TextFault]:
        columns: list[Column[rows.TextFault]] = [
            Column(say("Card"), t.TEXT, lambda fault: fault.label),
            self._file_column(),
            Column(say("Row"), t.WHOLE, lambda fault: fault.row),
            Column(say("Fault"), t.TEXT, lambda fault: str(fault.message)),
        ]
        return Table("clue-lint", say("Faults in the text"), columns, self.lint, (), rows.TextFault)

    def categories_table(self) -> Table[rows.Category]:
        """How many cards of each category have each verdict, and their mean figures."""

        def name(row: rows.Category) -> str:
            return (category_name(row.category) or say("(none)")) + " *" * (row.method != "exact")

        def count(verdict: str) -> Column[rows.Category]:
            return Column(verdict_name(verdict).capitalize(), t.WHOLE, attrgetter(verdict))

        unknown = [each for each in UNKNOWN if any(card.verdict == each for card in self.cards)]
        columns: list[Column[rows.Category]] = [
            Column(say("Category"), t.TEXT, name),
            Column(say("Cards"), t.WHOLE, lambda row: row.cards),
            *map(count, ("ok", "too_easy", "too_hard", "swingy", *unknown)),
            Column(say("Mean slot"), t.DECIMAL, lambda row: row.mean_position),
            Column(say("Unsolved"), t.CHANCE, lambda row: row.unsolved, spare=1),
            Column(say("Reader's share"), t.CHANCE, lambda row: row.reader_share, spare=2),
        ]
        notes = self._left_out()
        if any(card.simulated for card in self.cards):
            notes.insert(
                0, say("* Includes simulated cards; the table of cards gives their margins.")
            )
        title = say("Clue cards by category")
        return Table("clue-categories", title, columns, self.categories, notes, rows.Category)

    def other_verdicts_tables(self) -> Iterator[Table[rows.ScoredCard]]:
        """The cards whose verdict depends on the table size, if there are any."""
        others = {(each.id, each.players): each.verdict for each in self.other_verdicts}

        def at(size: int) -> Column[rows.ScoredCard]:
            def verdict(card: rows.ScoredCard) -> str | None:
                return card.verdict if size == self.players else others.get((card.id, size))

            return Column(say("{count} players", count=size), VERDICT, verdict)

        ids = {id for id, _ in others}
        if cards := [card for card in self.cards if card.id in ids]:
            name: Column[rows.ScoredCard] = Column(say("Card"), t.TEXT, lambda card: card.label)
            title = say("Verdicts that depend on the table size")
            note = say(
                "A blank means the same verdict as with {players}, or none.", players=self.players
            )
            yield Table("clue-table-sizes", title, [name, *map(at, TABLE_SIZES)], cards, [note])

    def _left_out(self) -> list[str]:
        some = {card.verdict == "unrated" for card in self.cards} == {True, False}
        return [say(UNRATED_LEFT_OUT)] if some else []

    def _file_column(self) -> Column[Any]:
        several = len({card.deck for card in self.cards}) > 1
        return Column(say("File"), t.TEXT, lambda row: row.deck if several else None)


def figure_columns() -> list[Column[rows.ScoredCard]]:
    """A card's chief figures: its record, mean slot, unsolved share, reader's points and margin."""
    slot = say("Mean slot: how many slots a solved round uses; unsolved rounds are left out.")
    reader = say("Reader: the reader's mean points in a round without steals.")
    margin = say("* Simulated. Margin: how far the points, and the unsolved share, may be out.")
    return [
        _record_column(),
        Column(say("Mean slot"), t.DECIMAL, lambda card: card.mean_position, spare=1, note=slot),
        Column(say("Unsolved"), t.CHANCE, _unsolved),
        Column(say("Reader"), t.DECIMAL, lambda card: card.reader_points, note=reader),
        Column(say("Margin (95%)"), t.FIGURES, _margin, note=margin),
    ]


def _record_column() -> Column[Any]:
    return Column(say("In play"), Kind(record_text, numeric=False), lambda card: card.record)


def _unsolved(card: rows.ScoredCard) -> Marked | float:
    return Marked(card.unsolved, "fitted", card.unsolved_interval) if card.fitted else card.unsolved


def _margin(card: rows.ScoredCard) -> str | None:
    if not (card.simulated and card.mc):
        return None
    points = max(map(reach, (card.mc.reader_points, *card.mc.guesser_points)))
    unsolved = percent(reach(card.mc.unsolved))
    return say("{points}, {unsolved}", points=decimal(points), unsolved=unsolved)
