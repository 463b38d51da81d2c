"""The result of `simulate` for a clue deck, and the tables in which people read it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from balance.results import table as t
from balance.results.data import ForPeople
from balance.results.page import Plot
from balance.results.table import Column, Table
from balance.sheets.result import DeckResult
from balance.sim import wording as w
from balance.sim.changes import MEAN, SHARE, Change, change_table
from balance.sim.result import GamesResult, Seat, Wins
from balance.sim.statistics import Estimate
from balance.text.language import N_, digits, say
from balance.text.phrase import joined, phrase
from balance.text.seats import seat_name

FIGURES = {
    "rounds": (N_("Rounds a race"), MEAN),
    "unfinished": (N_("Unfinished races"), SHARE),
    "slots": (N_("Slots a round"), MEAN),
    "unsolved": (N_("Unsolved rounds"), SHARE),
    "reading_points": (N_("Reading points"), MEAN),
    "guessing_points": (N_("Guessing points"), MEAN),
    "stealing_points": (N_("Stealing points"), MEAN),
    "reader_share": (N_("Reader's share"), SHARE),
    "steals": (N_("Steals a race"), MEAN),
    "stolen": (N_("Stolen rounds"), SHARE),
    "with_steal": (N_("Races with a steal"), SHARE),
}
POINTS_NOTE = phrase("Points are the whole table's in one race, as awarded, even past the finish.")
PAIRED_NOTE = joined(
    phrase(
        "Both play the same cards with the same luck, so a change is measured race by race. A "
        "change of a percentage is in percentage points."
    ),
    POINTS_NOTE,
)


def skill_text(skill: float) -> str:
    """A skill, with no more digits than it has."""
    return digits(f"{skill:g}")


@dataclass(frozen=True, kw_only=True)
class RaceSeat(Seat):
    """A seat's wins, and its points a race."""

    skill: float
    reading_points: Estimate
    guessing_points: Estimate
    stealing_points: Estimate


@dataclass(frozen=True, kw_only=True)
class SkillWins(Wins):
    """How often a more skilled player wins. `seat` is None if they tried each in turn."""

    skill: float
    seat: int | None
    games: int


@dataclass(frozen=True, kw_only=True)
class RacedCard:
    """Means over the rounds in which a card was read. None: too few rounds to tell."""

    id: str
    answer: str
    category: str | None
    rounds: int
    slots: Estimate | None
    reader_points: Estimate | None
    solver_points: Estimate | None
    reader_share: Estimate | None
    unsolved: Estimate | None
    stolen: Estimate | None
    deck: str
    label: ForPeople[str]


@dataclass(frozen=True, kw_only=True)
class RaceResult(GamesResult, DeckResult):
    """What whole races show. `FIGURES` names the single figures."""

    seats: tuple[RaceSeat, ...]
    slots: Estimate | None
    unsolved: Estimate | None
    reading_points: Estimate | None
    guessing_points: Estimate | None
    stealing_points: Estimate | None
    reader_share: Estimate | None
    steals: Estimate | None
    stolen: Estimate | None
    with_steal: Estimate | None
    steal_effects: tuple[Change, ...]  # against the same races without; empty if nobody steals
    skill: tuple[SkillWins, ...]
    cards: tuple[RacedCard, ...]

    def tables(self) -> dict[str, Table[Any]]:
        """Every table, by its field of `Simulation`."""
        more: list[Column[RaceSeat]] = [
            Column(say("Skill"), t.Kind(skill_text), lambda seat: seat.skill),
            Column(say("Reading"), w.MEAN, lambda seat: seat.reading_points, spare=1),
            Column(say("Guessing"), w.MEAN, lambda seat: seat.guessing_points, spare=1),
            Column(say("Stealing"), w.MEAN, lambda seat: seat.stealing_points, spare=1),
        ]
        note = say("Reading, guessing and stealing are the seat's points a race.")
        title, headings = say("What steals change"), (say("Without"), say("With steals"))
        return {
            "seats": self.seats_table("race-seats", note, more),
            "figures": self.figures_table(
                "race-figures", say("How the races go"), str(POINTS_NOTE)
            ),
            "steals": change_table("race-steals", title, self.steal_effects, PAIRED_NOTE, headings),
            "skill": self._skill_table(),
            "cards": self._cards_table(),
        }

    def plots(self) -> Iterator[Plot]:
        """The pictures for a report."""
        from balance.games.guessing.race.plots import race_plots

        return race_plots(self)

    def _skill_table(self) -> Table[SkillWins]:
        def seat(row: SkillWins) -> str:
            return say("each in turn") if row.seat is None else seat_name(row.seat, self.players)

        columns: list[Column[SkillWins]] = [
            Column(say("Skill"), t.Kind(skill_text), lambda row: row.skill),
            Column(say("Seat"), t.TEXT, seat),
            Column(say("Wins"), w.SHARE, lambda row: row.wins),
            Column(say("Races"), t.WHOLE, lambda row: row.games),
        ]
        notes = [say("A skill of 2 is like having two tries at each clue.")]
        title = say("How often a more skilled player wins")
        fields = ("skill", "seat", "win", "low", "high", "games")
        return Table("race-skill", title, columns, self.skill, notes, SkillWins, fields)

    def _cards_table(self) -> Table[RacedCard]:
        several = len({card.deck for card in self.cards}) > 1
        columns: list[Column[RacedCard]] = [
            Column(say("Card"), t.TEXT, lambda card: card.label),
            Column(say("Rounds"), t.WHOLE, lambda card: card.rounds, spare=3),
            Column(say("Slots used"), w.MEAN, lambda card: card.slots, spare=2),
            Column(say("Reader"), w.MEAN, lambda card: card.reader_points),
            Column(say("Solver"), w.MEAN, lambda card: card.solver_points),
            Column(say("Unsolved"), w.SHARE, lambda card: card.unsolved, spare=1),
            Column(say("Stolen"), w.SHARE, lambda card: card.stolen),
            Column(say("File"), t.TEXT, lambda card: card.deck if several else None),
        ]
        note = say(
            "Means over the rounds in which the card was read, with steals and missed rounds. A "
            "stealer counts as the solver. Blank: too few rounds to tell."
        )
        title = say("Each card in the race")
        return Table("race-cards", title, columns, self.cards, [note], RacedCard)
