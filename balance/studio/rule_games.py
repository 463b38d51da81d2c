"""The games behind Rules, played as `simulate` plays them."""

from dataclasses import dataclass, replace
from typing import Any

from msgspec import Struct, structs

from balance.errors import BalanceError
from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.points.compare import comparison, comparison_table
from balance.games.guessing.points.measure import compare_points
from balance.games.guessing.points.result import DeckPoints
from balance.games.guessing.race.simulator import RaceSimulator
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.fair_start.result import propose_start
from balance.games.zocken.fair_start.tables import lost_tables, with_playable_start
from balance.games.zocken.rules import ZockenRules
from balance.games.zocken.simulate.simulator import ZockenSimulator
from balance.project.load import AnyDeck
from balance.project.project import Project
from balance.results.finding import Finding, worst_first
from balance.results.table import Table
from balance.sheets.sheet import DeckError
from balance.sim.changes import Change, Compared
from balance.sim.compare import WhatIf, comparisons
from balance.studio.faults import sound_decks
from balance.studio.source import Source
from balance.text.language import say
from balance.text.phrase import Text

Games = ZockenSimulator | RaceSimulator


class Unplayable(BalanceError):
    """No game can be played with this deck and these rules."""

    by_change = False  # it can with the present rules


@dataclass(frozen=True)
class Sides:
    """The present rules beside the tried ones."""

    played: Text
    now: tuple[Finding, ...]
    tried: tuple[Finding, ...]
    compared: Compared | None = None  # None if the present rules cannot be played
    note: Text = ""
    points: Table[Any] | None = None

    @property
    def main(self) -> list[Change]:
        """The wins and the length, which are shown first."""
        rows = self.compared.figures if self.compared else ()
        return [row for row in rows if row.figure.startswith("win_") or row.figure == "rounds"]


@dataclass(frozen=True)
class Trial:
    """One of the studio's decks, with `tried` in place of that `table` of the settings."""

    source: Source
    at: int
    table: str
    tried: Struct
    players: int
    games: int

    def _present(self) -> Games:
        now = self.source.judged(self.at)
        return self._games(now.project, now.deck)

    def _changed(self) -> tuple[Project, Games]:
        """What is played once the settings file holds the tried rules."""
        now = self.source.judged(self.at)
        project = replace(
            now.project, settings=structs.replace(now.project.settings, **{self.table: self.tried})
        )
        deck = now.deck
        if not isinstance(deck, TaskDeck):  # its strengths and its fit follow from the settings
            deck = project.judged(sound_decks(project, self.source.paths, self.players)[self.at])
        try:
            return project, self._games(project, deck)
        except Unplayable as error:
            error.by_change = not isinstance(self._present_or_why(), str)
            raise

    def _games(self, project: Project, deck: AnyDeck) -> Games:
        run = project.plan(self.players, 0, self.source.seed, games=self.games)
        try:
            if isinstance(deck, TaskDeck):
                return ZockenSimulator(TaskAnalysis(deck, run))
            return RaceSimulator(deck, run)
        except BalanceError as error:
            why = error.faults[0].message if isinstance(error, DeckError) else error
            raise Unplayable(say("No game can be played: {why}.", why=why)) from None

    def _present_or_why(self) -> Games | str:
        try:
            return self._present()
        except Unplayable as error:
            return str(error)

    def fair_start(self) -> tuple[tuple[Finding, ...], dict[str, object]]:
        """What the search for fair starting chips says, and the settings that it proposes."""
        assert isinstance(self.tried, ZockenRules)
        project, games = with_playable_start(
            lambda rules: replace(self, tried=rules)._changed(), self.tried, self.players
        )
        assert isinstance(games, ZockenSimulator)
        found, _ = project.settings.warnings.sift(propose_start(games, self.tried).findings)
        start = {edit.field.partition(".")[2]: edit.value for f in found for edit in f.edits}
        return tuple(replace(f, remedy="") if f.edits else f for f in found), start

    def lost_tables(self) -> tuple[Finding, ...]:
        """Warnings of the table sizes that could no longer play with the tried rules."""
        now = self.source.judged(self.at)
        if not (isinstance(self.tried, ZockenRules) and isinstance(now.deck, TaskDeck)):
            return ()
        cards = sum(card.copies for card in now.deck.cards)
        return tuple(lost_tables(now.project.settings.zocken, self.tried, cards))

    def sides(self) -> Sides:
        """Plays both with the same luck, and then each for its own findings."""
        (project, changed), present = self._changed(), self._present_or_why()

        def standing(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
            return worst_first(project.settings.warnings.sift(findings)[0])

        if isinstance(present, str):
            why = Finding("not_played", "warning", present)
            return Sides(changed.played, (why,), standing(changed.glance().findings))
        label = say("Your change")
        reply = comparisons(present, [WhatIf(label, {label: ()})], {label: changed.lineup})
        now, tried, points = present.glance().findings, changed.glance().findings, None
        if isinstance(present, RaceSimulator) and isinstance(changed, RaceSimulator):
            old = self._points(self.source.judged(self.at).project, present.deck)
            new = self._points(project, changed.deck)
            rows = comparison(say("Now"), old), comparison(say("Tried"), new)
            points = comparison_table(rows, self.players, old.basis)
            now, tried = (*now, *old.findings), (*tried, *new.findings)
        (compared,) = reply.comparisons
        return Sides(reply.played, standing(now), standing(tried), compared, reply.note, points)

    def _points(self, project: Project, deck: ClueDeck) -> DeckPoints:
        """What a round pays, as `clues` compares it."""
        run = project.plan(self.players, None, self.source.seed)
        return compare_points(ClueAnalysis(deck, run), {})[0]
