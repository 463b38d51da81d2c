"""A deck's points by position and by seat, as tables and a plot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from balance.games.guessing.points.figures import Position, ReaderShare, Unsolved
from balance.games.guessing.points.proposal import Proposal
from balance.games.guessing.wording import UNRATED_LEFT_OUT
from balance.results import table as t
from balance.results.finding import Finding
from balance.results.page import Plot
from balance.results.table import Column, Kind, Table
from balance.text.language import N_, say
from balance.text.numbers import METHODS, Marked, decimal, percent, whole

MOST_GROUPS = 5  # of positions, on one screen
_BASES = {
    "fitted": N_("These figures take the strengths fitted from play as true."),
    "assumed": N_("These figures rest on the default strength alone."),
}
POINTS = Kind(lambda points: whole(int(points)) if points == int(points) else decimal(points, 1))
SEATS = Kind(lambda each: " / ".join(map(decimal, each)))


@dataclass(frozen=True)
class DeckPoints:
    """What the scoring rule pays for one round of a card drawn at random, and its faults."""

    players: int
    positions: tuple[Position, ...]
    unsolved: Unsolved
    shares: tuple[ReaderShare, ...]
    findings: tuple[Finding, ...]
    basis: str  # "fitted" or "assumed" if the strengths are, and else blank
    left_out: bool  # whether unrated cards are
    mixed: bool  # whether its rounds differ in length

    def table(self) -> Table[Position]:
        """A row for each position."""
        so_far = [*accumulate(row.solved for row in self.positions)]
        columns: list[Column[Position]] = [
            Column(say("Slot"), t.WHOLE, lambda row: row.position),
            Column(say("Solved here"), t.CHANCE, lambda row: row.solved),
            Column(
                say("95% interval"), t.CHANCE_SPAN, lambda r: None if self.basis else r.interval
            ),
            Column(say("Solved by then"), t.CHANCE, lambda row: so_far[row.position - 1], spare=1),
            Column(say("Reader gets"), POINTS, lambda row: row.reader),
            Column(say("Solver gets"), POINTS, lambda row: row.solver),
        ]
        notes = [self._unsolved(), *self._turning_point(), *self._notes()]
        return Table("clue-positions", self._title(), columns, self.positions, notes, Position)

    def brief_table(self) -> Table[Sequence[Position]]:
        """The same in a few rows. The last, without positions, is for unsolved rounds."""

        def ends(points: list[float]) -> str:
            first, last = POINTS.text(points[0]), POINTS.text(points[-1])
            if len(set(points)) == 1:
                return first
            if points not in (sorted(points), sorted(points, reverse=True)):
                first, last = POINTS.text(min(points)), POINTS.text(max(points))
            return say("{low} to {high}", low=first, high=last)

        def slots(rows: Sequence[Position]) -> str:
            return ends([row.position for row in rows]) if rows else say("Unsolved")

        def chance(rows: Sequence[Position]) -> Marked:
            value = sum(row.solved for row in rows) if rows else self.unsolved.chance
            return Marked(value, self.basis or self.positions[0].method)

        step, stumped = -(-len(self.positions) // MOST_GROUPS), [self.unsolved.reader]
        groups = [self.positions[at : at + step] for at in range(0, len(self.positions), step)]
        columns: list[Column[Sequence[Position]]] = [
            Column(say("Slot"), t.TEXT, slots),
            Column(say("Rounds"), t.CHANCE, chance),
            Column(say("Reader gets"), t.FIGURES, lambda g: ends([r.reader for r in g] or stumped)),
            Column(say("Solver gets"), t.FIGURES, lambda g: ends([r.solver for r in g] or [0])),
        ]
        return Table("clue-positions", self._title(), columns, [*groups, ()])

    def shares_table(self) -> Table[ReaderShare]:
        """A row for each table size. A simulation's interval would understate a doubtful basis."""
        method = Kind(lambda method: say(METHODS[self.basis or method]), numeric=False)
        seats = say("Guessers: their mean points, from the reader's left.")
        columns: list[Column[ReaderShare]] = [
            Column(say("Players"), t.WHOLE, lambda row: row.players),
            Column(say("Reader's share"), t.CHANCE, lambda row: row.reader_share),
            Column(say("An even share"), t.CHANCE, lambda row: 1 / row.players, spare=2),
            Column(say("Reader"), t.DECIMAL, lambda row: row.reader_points, spare=1),
            Column(say("Guessers"), SEATS, lambda row: row.guesser_points, note=seats),
            Column(say("Method"), method, lambda row: row.method),
        ]
        notes = self._left_out()
        if not self.basis and any(row.interval for row in self.shares):
            margins = say(
                "Simulated shares are good to within {share}, and points to within {points} (95%).",
                share=percent(max(row.high - row.low for row in self.shares) / 2),
                points=decimal(max(row.points_margin for row in self.shares)),
            )
            notes.insert(0, margins)
        title = say("What each seat earns in a round")
        return Table("reader-shares", title, columns, self.shares, notes, ReaderShare)

    def proposal_table(self, proposal: Proposal) -> Table[Position]:
        """The proposed points, by position."""
        points = zip(self.positions, proposal.reader_points, proposal.solver_points, strict=True)
        rows = [replace(row, reader=reader, solver=solver) for row, reader, solver in points]
        table = self.table()
        return replace(table, title=say("The proposed points"), rows=rows, notes=self._notes())

    def plot(self) -> Plot:
        """Bars of where rounds end, over lines of what reader and solver then get."""
        from balance.games.guessing.points.plot import draw_points

        top = max(self.positions, key=lambda row: row.solved)
        caption = say("Above, how often a round ends at each slot. Below, what it then pays.")
        alt = say(
            "Bars of where rounds end, over lines of the reader's and the solver's points. A solve "
            "is likeliest at slot {slot}, where the reader gets {reader} and the solver {solver}.",
            slot=top.position,
            reader=POINTS.text(top.reader),
            solver=POINTS.text(top.solver),
        )
        return Plot(
            "points-by-position",
            self._title(),
            " ".join([caption, *self._notes()]),
            alt,
            lambda: draw_points(self.positions, self.unsolved),
        )

    def _title(self) -> str:
        return say("Points by position at a table of {players}", players=self.players)

    def _unsolved(self) -> str:
        return say(
            "Nobody solves the card in {chance} of rounds, and the reader then gets {points}.",
            chance=percent(self.unsolved.chance),
            points=POINTS.text(self.unsolved.reader),
        )

    def _turning_point(self) -> list[str]:
        ahead = [row.position for row in self.positions if row.reader > row.solver]
        return (
            [say("The reader first gets more than the solver at slot {at}.", at=ahead[0])]
            if ahead
            else []
        )

    def _notes(self) -> list[str]:
        notes = basis_note(self.basis)
        if self.positions[0].method != "exact":
            notes.append(say("The chances are simulated."))
        if self.mixed:
            notes.append(say("The cards differ in length, so the points are means."))
        return notes + self._left_out()

    def _left_out(self) -> list[str]:
        return [say(UNRATED_LEFT_OUT)] if self.left_out else []


def basis_note(basis: str) -> list[str]:
    """Says so if the strengths behind some figures are fitted or assumed."""
    return [say(_BASES[basis])] if basis else []
