"""The result of `simulate` for any game: seats, length and tension. Our games add their own."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from balance.results import table as t
from balance.results.data import ForPeople, Span
from balance.results.finding import Finding, headline, worst_first
from balance.results.page import Block, Findings, Plot, Points, Prose, Screen
from balance.results.result import Result
from balance.results.table import Column, Table
from balance.sim import wording as w
from balance.sim.changes import Compared, tension_unit
from balance.sim.statistics import Estimate
from balance.sim.tension import TENSION, Stage, Tension
from balance.text.language import say
from balance.text.numbers import counted
from balance.text.phrase import Text, later, phrase
from balance.text.seats import place, seat_name

SEAT = t.Kind(seat_name)  # of a `place`, by which it sorts


@dataclass(frozen=True, kw_only=True)
class Wins:
    """A share of the wins, with its interval."""

    win: float
    low: float
    high: float

    @classmethod
    def of(cls, wins: Estimate, **more: Any) -> Self:
        """From the estimate, and the fields that a subclass adds."""
        return cls(win=wins.value, low=wins.low, high=wins.high, **more)

    @property
    def wins(self) -> Estimate:
        """The three figures as one."""
        return Estimate(self.win, self.low, self.high)


@dataclass(frozen=True, kw_only=True)
class _Seated:
    seat: int  # from 0
    bot: str


@dataclass(frozen=True, kw_only=True)
class Seat(Wins, _Seated):
    """How often one seat wins."""


@dataclass(frozen=True)
class Average:
    """A mean a game, with its interval."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Percentiles:
    """What a tenth, half and nine tenths of the games stay within."""

    p10: float
    p10_interval: Span
    p50: float
    p50_interval: Span
    p90: float
    p90_interval: Span


@dataclass(frozen=True, kw_only=True)
class Rounds(Percentiles, Average):
    """How long games take."""


@dataclass(frozen=True)
class Figure:
    """One named figure of a run. It is None if the games cannot tell."""

    figure: str
    value: float | None
    low: float | None
    high: float | None
    label: ForPeople[Text]
    text: ForPeople[Text]

    @classmethod
    def of(
        cls, key: str, label: str, found: Estimate | None, write: Callable[[Estimate], str]
    ) -> Self:
        """`label` is marked with `N_`, and `write` words the figure."""
        if found is None:
            return cls(key, None, None, None, phrase(label), phrase("unclear"))
        return cls(key, found.value, found.low, found.high, phrase(label), later(write, found))


@dataclass(frozen=True, kw_only=True)
class GamesResult(Result):
    """What many games at one table show."""

    players: int
    games: int
    seed: int
    bots: tuple[str, ...]
    rules: Mapping[str, object]
    seats: tuple[Seat, ...]
    rounds: Rounds
    unfinished: float
    unfinished_interval: Span
    tension: Tension
    leader_wins: tuple[Stage, ...]
    comparisons: tuple[Compared, ...] = ()
    assumptions: tuple[str, ...]
    findings: tuple[Finding, ...]
    name: ForPeople[str]  # of the deck, or the game's file
    played: ForPeople[Text]  # how many games, and by whom
    figures: ForPeople[tuple[Figure, ...]]
    caveats: ForPeople[tuple[Text, ...]] = ()  # the notices that Python's findings open with

    def table(self) -> Table[Any]:
        """A row for each card, or in a game without cards for each seat."""
        tables = self.tables()
        return tables.get("cards") or tables["seats"]

    def blocks(self) -> Iterator[Block]:
        """The findings, and then the tables behind them."""
        yield Prose(f"{self.name}: {self.played}.")
        yield Findings(worst_first(self.findings))
        yield from (table for table in self.tables().values() if table.rows)
        yield Points(say("Assumptions"), self.assumptions)

    def tables(self) -> dict[str, Table[Any]]:
        """Every table, by its field of `Simulation`."""
        return {
            "seats": self.seats_table("game-seats", say("A shared win is split.")),
            "figures": self.figures_table("game-figures", say("How the games go")),
        }

    def report_tables(self) -> Iterable[Table[Any]]:
        """The same, in a report's order."""
        return self.tables().values()

    def plots(self) -> Iterator[Plot]:
        """The pictures for a report."""
        from balance.sim.plots import wins_plot

        if self.unfinished < 1:
            yield wins_plot(say("Wins by seat"), [(self.seats, self.unfinished)])

    def leader_plots(self) -> Iterator[Plot]:
        """The picture of the leader's chances, unless games are over after one round."""
        from balance.sim.plots import leader_plot

        if self.tension.comeback and any(stage.win for stage in self.leader_wins[:-1]):
            yield leader_plot(self.leader_wins, self.players)

    def seats_table(self, name: str, note: str, more: Sequence[Column[Any]] = ()) -> Table[Seat]:
        """Each seat's wins, and `more` of the game's own."""
        columns: list[Column[Seat]] = [
            Column(say("Seat"), SEAT, lambda row: place(row.seat, self.players)),
            Column(say("Bot"), t.BOT, lambda row: row.bot),
            Column(say("Wins"), w.SHARE, lambda row: row.wins),
            *more,
        ]
        return Table(name, say("Wins by seat"), columns, self.seats, [note], type(self.seats[0]))

    def figures_table(self, name: str, title: str, note: str = "") -> Table[Figure]:
        """The figures that are about no seat or card."""
        columns: list[Column[Figure]] = [
            Column(say("Figure"), t.TEXT, lambda row: str(row.label)),
            Column(say("Value"), t.FIGURES, lambda row: str(row.text)),
        ]
        tension = (
            Figure.of(key, label, getattr(self.tension, key), tension_unit(key).figure)
            for key, label in TENSION.items()
        )
        legend = say(
            "A comeback is a win by a player who was behind at half time. The margin is the gap "
            "between the best two players."
        )
        notes = [f"{note} {legend} {say(w.INTERVALS)}".strip()]
        return Table(name, title, columns, (*self.figures, *tension), notes, Figure)


@dataclass(frozen=True, kw_only=True)
class OwnGameResult(GamesResult):
    """The result for a user's own game."""

    game: str  # the name of its file


@dataclass(frozen=True, kw_only=True)
class Glance(GamesResult):
    """What fits on one screen, which needs none of the experiments beside the main run."""

    seats_checked: ForPeople[Mapping[str, tuple[Estimate, ...]]]  # by the bot that checked them

    def screen(self) -> Screen:
        """The warnings, the notes on seats, cards and length, and each seat's wins."""
        checked = [
            Column[Seat](f"{say('Wins')}, {bot}", w.SHARE, _by_seat(wins))
            for bot, wins in self.seats_checked.items()
        ]
        title = say("Wins by seat, with 95% intervals")
        seats = replace(self.seats_table("seats", "", checked), title=title, notes=())
        return games_screen((*self.warnings, *self.findings), self.played, [seats], self.name)


def _by_seat(wins: Sequence[Estimate]) -> Callable[[Seat], Estimate]:
    return lambda row: wins[row.seat]


def games_screen(
    findings: Sequence[Finding], played: Text, tables: Iterable[Block], name: str = ""
) -> Screen:
    """A count of the warnings, each of them, the notes in brief, and the tables."""
    levels = [each.level for each in findings]
    if {"alarm", "fix"} & set(levels):
        verdict = f"{headline(findings)} {played}."
    elif count := levels.count("warning"):
        warnings = counted(count, "warning", "warnings")
        verdict = say("{warnings} from {setting}.", warnings=warnings, setting=played)
    else:
        verdict = say("No warnings from {setting}.", setting=played)
    notes = tuple(each.brief for each in findings if each.level in ("note", "fine"))
    points = [Points(say("What the games show"), notes)] if notes else []
    verdict = f"{name}: {verdict}" if name else verdict
    return Screen(verdict, worst_first(findings), (*points, *tables))
