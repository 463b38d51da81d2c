"""The view of whole games, whichever the game: its findings, answer and report section."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

import msgspec

from balance import defaults
from balance.analysis.games import WholeGames
from balance.decks.settings import Settings
from balance.decks.sheet import DeckError
from balance.games.game import Game
from balance.games.verdicts import UnfinishedVerdict, judge_changes, judge_unfinished
from balance.statistics import Estimate
from balance.text.language import N_, language, say
from balance.text.numbers import counted, listed, whole
from balance.text.seats import ordinal, place, seat_name
from balance.views import table as t
from balance.views.answer import Answer, finding_records
from balance.views.page import Block, Finding, Findings, Plot, Points, Prose
from balance.views.table import Column, Table, record, tabulate

Analysis = TypeVar("Analysis", bound=WholeGames[Any, Any, Any, Any])
Write = Callable[[Estimate], str]
FigureRow = tuple[str, str, Estimate | None, Write]  # key, label, value
Writers = tuple[Write, Write, str]  # of a figure and of its change, and the change in a sentence

SEAT = t.Kind(seat_name)  # of a `place`, by which it sorts
SHARE: Writers = (t.share, t.points, N_("{figure} {change} percentage points"))
MEAN: Writers = (t.mean, t.change, N_("{figure} {change}"))
POINTS: Writers = (lambda found: t.between(found, 100), t.points, N_("{figure} {change} points"))

_STOPPED = N_("{count} of {games} did not finish within {rounds}: {share}.")
_STOPPED_AS_THEY_ARE = N_("{count} of {games} as they are did not finish within {rounds}: {share}.")
_STOPPED_WITH = N_("{count} of {games} with {change} did not finish within {rounds}: {share}.")


@dataclass(frozen=True)
class GameSection:
    blocks: tuple[Block, ...] = ()
    findings: tuple[Finding, ...] = ()  # those that belong at the top of the page too
    assumptions: tuple[str, ...] = ()
    documents: Mapping[str, Mapping[str, object]] = field(default_factory=dict)


@dataclass(frozen=True)
class ChangeRow:
    key: str
    label: str
    base: Estimate | None
    variant: Estimate | None
    change: Estimate | None
    writers: Writers


@dataclass(frozen=True)
class Compared:
    """One variant against the base game."""

    label: str
    game: Game[Any, Any, Any]
    both: Any  # the game's own comparison
    rows: tuple[ChangeRow, ...]
    difference: Finding
    unfinished: tuple[Finding, ...]
    table: Table
    record: dict[str, object]

    @property
    def identical(self) -> bool:
        return judge_changes({row.key: row.change for row in self.rows}).identical


@dataclass(frozen=True)
class Wording:
    """The sentences that differ by game, each marked with `N_`."""

    seats_unfair: str
    seats_fair: str
    seats_spread: str  # of {best}, {best_bot}, {most}, {worst}, {worst_bot} and {least}
    players_differ: str
    unfinished_fix: str
    fewer_games: str
    findings_title: str


@dataclass(frozen=True)
class GameView(ABC, Generic[Analysis]):
    """A subclass gives what is its game's own. Verdicts are only worded here, never made."""

    analysis: Analysis

    key: ClassVar[str]  # opens the names of its tables
    wording: ClassVar[Wording]

    @abstractmethod
    def played(self) -> str:
        """How many games, and by whom."""

    @abstractmethod
    def own_findings(self) -> Iterable[Finding]:
        """With `seat_finding` in its place among them."""

    @abstractmethod
    def own_tables(self) -> dict[str, Table]:
        """By their fields of `Simulation`. "cards" is the one for a spreadsheet."""

    @abstractmethod
    def own_document(self) -> dict[str, object]: ...

    @abstractmethod
    def changes(self, comparison: Any) -> tuple[list[ChangeRow], str, dict[str, object]]:
        """A comparison's rows, the note below them, and any more fields for its document."""

    @abstractmethod
    def plots(self) -> Iterable[Plot]: ...

    @abstractmethod
    def assumptions(self, in_report: bool = False) -> tuple[str, ...]: ...

    @abstractmethod
    def about_deck(self) -> tuple[dict[str, object], tuple[str, ...], tuple[Finding, ...]]:
        """The fields that open a document, the notices and the warnings."""

    def report_tables(self) -> Iterable[Table]:
        return self.tables.values()

    @cached_property
    def tables(self) -> dict[str, Table]:
        return self.own_tables()

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        unfinished = self.analysis.unfinished
        found = list(self._unfinished(unfinished, _STOPPED))
        if unfinished.count < unfinished.games:
            found += self.own_findings()
        return tuple(replace(each, deck=self.analysis.cards.deck.name) for each in found)

    def seat_finding(self, cause: str = "") -> Finding:
        """`cause` is added if the seats are unfair."""
        seats, bots, words = self.analysis.seats, self.analysis.bots, self.wording
        spread = say(
            words.seats_spread,
            best=ordinal(seats.best, len(bots)),
            best_bot=bots[seats.best],
            most=t.share(seats.wins[seats.best]),
            worst=ordinal(seats.worst, len(bots)),
            worst_bot=bots[seats.worst],
            least=t.share(seats.wins[seats.worst]),
        )
        if not self.analysis.game.players_alike:
            return Finding("note", spread, say(words.players_differ))
        if seats.unfair:
            return Finding("warning", say(words.seats_unfair), f"{spread} {cause}".strip())
        if seats.fair:
            return Finding("fine", say(words.seats_fair), spread)
        return Finding("note", spread)

    def seats_table(self, note: str, *more: Column[int]) -> Table:
        wins, bots = self.analysis.seats.wins, self.analysis.bots
        columns: list[Column[int]] = [
            Column("seat", None, t.WHOLE, lambda seat: seat),
            Column(None, say("Seat"), SEAT, lambda seat: place(seat, len(wins))),
            Column("bot", say("Bot"), t.TEXT, lambda seat: bots[seat]),
            *t.win_columns(lambda seat: wins[seat]),
            *more,
        ]
        title = say("Wins in {setting}", setting=self.played())
        return tabulate(f"{self.key}-seats", title, columns, range(len(wins)), [note])

    def figures_table(self, title: str, rows: Sequence[FigureRow], note: str) -> Table:
        columns: list[Column[FigureRow]] = [
            Column("figure", None, t.TEXT, lambda r: r[0]),
            Column(None, say("Figure"), t.TEXT, lambda r: r[1]),
            Column(None, say("Value"), t.FIGURES, lambda r: r[3](r[2]) if r[2] else say("unclear")),
            Column("value", None, t.DECIMAL, lambda r: r[2] and r[2].value),
            Column("low", None, t.DECIMAL, lambda r: r[2] and r[2].low),
            Column("high", None, t.DECIMAL, lambda r: r[2] and r[2].high),
        ]
        return tabulate(f"{self.key}-figures", title, columns, rows, [f"{note} {say(t.INTERVALS)}"])

    def answer(self) -> Answer:
        analysis = self.analysis
        findings, table, assumed = self.findings, self.tables["cards"], self.assumptions()
        about, notices, warnings = self.about_deck()
        document = about | {
            "games": analysis.games,
            "seed": analysis.run.seed,
            "bots": analysis.bots,
            "rules": msgspec.to_builtins(analysis.game.rules),
            "seats": self.tables["seats"].records(),
            **self.own_document(),
            "cards": table.records(),
            "comparisons": [],
            "assumptions": assumed,
            "findings": finding_records(findings),
            "warnings": finding_records(warnings),
        }
        blocks: tuple[Block, ...] = (
            Prose(f"{analysis.cards.deck.name}: {self.played()}."),
            *(each for each in self.tables.values() if each.rows),
            Points(say("Assumptions"), assumed),
            Findings(findings),
        )
        return Answer(notices, table, document, blocks, warnings)

    @classmethod
    def section(cls, analysis: Analysis) -> GameSection:
        """For a report. Unless the run names a number of games, as many as there is time for."""
        asked, deck = analysis.run.games, analysis.cards.deck
        if asked == 0:
            return GameSection()
        try:
            view = cls(analysis if asked else analysis.affordable())
            findings = view.findings
        except DeckError as error:
            why = say("Whole games are left out: {message}.", message=error.faults[0].message)
            return GameSection((Prose(why),), (Finding("note", why, deck=deck.name),))
        opening = say("These figures come from {setting}.", setting=view.played())
        if not asked and view.analysis.games < defaults.GAMES:
            opening += " " + say(cls.wording.fewer_games)
        blocks: tuple[Block, ...] = (
            Prose(opening),
            Points(say(cls.wording.findings_title), tuple(found.text for found in findings)),
            *view.plots(),
            *(table for table in view.report_tables() if table.rows),
        )
        return GameSection(
            blocks,
            tuple(found for found in findings if found.level != "note" or found.weight),
            view.assumptions(in_report=True),
            {"simulate": view.answer().document},
        )

    def compare(self, changes: Mapping[str, Settings]) -> dict[str, Compared]:
        analysis, run = self.analysis, self.analysis.run
        # A change that cannot be played fails before any game is.
        variants = {label: analysis.variant(label, each) for label, each in changes.items()}
        compared = {}
        for at, (label, variant) in enumerate(variants.items(), 1):
            step = run.step(say("Comparing rules, {at} of {count}", at=at, count=len(variants)))
            both = analysis.game.compare(variant, analysis.games, run.seed, step)
            compared[label] = self._compared(label, variant, both)
        return compared

    def base_unfinished(self) -> Iterator[Finding]:
        return self._unfinished(self.analysis.unfinished, _STOPPED_AS_THEY_ARE)

    def _compared(self, label: str, variant: Game[Any, Any, Any], both: Any) -> Compared:
        rows, note, more = self.changes(both)
        title = say("{change}, in {setting}", change=label, setting=self.played())
        headings = say("Base"), say("Changed")
        table = change_table(f"{self.key}-compare", title, rows, note, headings, label)
        unfinished = judge_unfinished(both.variant, variant.round_limit)
        figures = table.only(lambda column: column.key != "setting").records()
        return Compared(
            label,
            variant,
            both,
            tuple(rows),
            _difference(label, rows),
            tuple(self._unfinished(unfinished, _STOPPED_WITH, label)),
            table,
            {"setting": label, "figures": figures, **more},
        )

    def _unfinished(
        self, verdict: UnfinishedVerdict, sentence: str, change: str = ""
    ) -> Iterator[Finding]:
        if verdict.count:
            message = say(
                sentence,
                count=whole(verdict.count),
                games=counted(verdict.games, "game", "games"),
                change=change,
                rounds=counted(verdict.round_limit, "round", "rounds"),
                share=t.share(verdict.share),
            )
            so = say(
                "Nobody wins those, so wins add up to less than 100% and lengths are cut short."
            )
            detail = f"{so} {say(self.wording.unfinished_fix)}"
            yield Finding("warning" if verdict.often else "note", message, detail, weight=1)


def in_a_sentence(name: str) -> str:
    """German nouns keep their capitals."""
    return name if language() == "de" else name.lower()


def win_rows(*runs: Sequence[Estimate]) -> Iterator[ChangeRow]:
    """From each seat's wins in the base game and the variant, and their changes."""
    for seat, (old, new, change) in enumerate(zip(*runs, strict=True)):
        label = say("Win rate of the {seat} player", seat=ordinal(seat, len(runs[0])))
        yield ChangeRow(f"win_{seat}", label, old, new, change, SHARE)


def change_table(
    name: str,
    title: str,
    rows: Sequence[ChangeRow],
    note: str,
    headings: tuple[str, str],
    setting: str = "",
) -> Table:
    columns: list[Column[ChangeRow]] = [
        Column("setting", None, t.TEXT, lambda r: setting),
        Column("figure", None, t.TEXT, lambda r: r.key),
        Column(None, say("Figure"), t.TEXT, lambda r: r.label),
        Column(None, headings[0], t.FIGURES, lambda r: r.base and r.writers[0](r.base)),
        Column(None, headings[1], t.FIGURES, lambda r: r.variant and r.writers[0](r.variant)),
        Column(None, say("Change"), t.FIGURES, lambda r: r.change and r.writers[1](r.change)),
        Column("base", None, t.MEAN, lambda r: record(r.base)),
        Column("variant", None, t.MEAN, lambda r: record(r.variant)),
        Column("change", None, t.MEAN, lambda r: record(r.change)),
    ]
    return tabulate(name, title, columns if setting else columns[1:], rows, [note])


def _difference(label: str, rows: Sequence[ChangeRow]) -> Finding:
    verdict = judge_changes({row.key: row.change for row in rows})
    moved = [
        say(row.writers[2], figure=in_a_sentence(row.label), change=row.writers[1](change))
        for row in rows
        if (change := verdict.clear.get(row.key))
    ]
    if moved:
        sentence = N_("{change} makes a clear difference: {figures}.")
    elif verdict.identical:
        sentence = N_("{change} changed none of these figures.")
    else:
        sentence = N_("{change} changes nothing by clearly more than luck would.")
    return Finding("note", say(sentence, change=label, figures=listed(moved, most=8)))
