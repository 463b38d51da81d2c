"""The race as a `Game`, and the verdicts on what whole races show."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from balance.defaults import Progress
from balance.game import Table
from balance.games.game import Totals
from balance.games.guessing.race.setup import (
    POLICIES,
    RaceBatch,
    RaceComparison,
    RaceEvent,
    RaceResults,
    RaceSetup,
    SkilledWins,
)
from balance.games.guessing.rules import GuessingRules
from balance.games.verdicts import judge_changes
from balance.sim.play import Lineup
from balance.statistics import Estimate

MOST_ROUNDS = 750_000  # in a report's main run


@dataclass(frozen=True)
class Race:
    setup: RaceSetup

    @property
    def lineup(self) -> Lineup:
        """This game with the rules and steal policies of its setup."""
        return Lineup("race", self, self.setup.rules, self.setup.policies)

    @property
    def settings(self) -> GuessingRules:
        """The `[guessing]` table."""
        return self.setup.rules

    @property
    def bots(self) -> dict[str, str]:
        """The steal policies, which the race's loop knows by their names."""
        return {policy: policy for policy in POLICIES}

    def play(self, table: Table) -> Iterator[tuple[int, ...]]:
        """One race, uncompiled. A seat's standing is its field."""
        from balance.games.guessing.race.play import trace

        setup = replace(self.setup, rules=table.settings, bots=table.bots)
        events = trace(setup, table.seed, table.number)
        yield from {event.round: event.fields for event in events}.values()
        if events[-1].kind == "unfinished":  # it would go on, and is stopped here
            yield events[-1].fields

    def batches(
        self, lineup: Lineup, games: int, seed: int, progress: Progress | None = None
    ) -> Iterator[RaceBatch]:
        """The fast path: the same races, compiled."""
        from balance.games.guessing.race.play import play

        setup = replace(self.setup, rules=lineup.settings, bots=lineup.bots)
        return play(setup, games, seed, progress=progress)

    @property
    def rules(self) -> GuessingRules:
        return self.setup.rules

    @property
    def round_limit(self) -> int:
        return self.rules.round_limit

    @property
    def players_alike(self) -> bool:
        race = self.setup
        return len(set(race.skills)) == 1 and (not race.has_chips or len(set(race.policies)) == 1)

    def results(self, games: int, seed: int, progress: Progress | None) -> RaceResults:
        from balance.games.guessing.race.experiments import results

        return results(self.setup, games, seed, progress)

    def compare(
        self, variant: Self, games: int, seed: int, progress: Progress | None
    ) -> RaceComparison:
        from balance.games.guessing.race.experiments import compare

        return compare(self.setup, variant.setup, games, seed, progress)

    def totals(self, games: int, seed: int) -> Iterator[Totals]:
        from balance.games.guessing.race.play import play

        for each in play(self.setup, games, seed):
            yield np.bincount(each.winners + 1, minlength=self.setup.players + 1)[1:], each.rounds

    def trace(self, seed: int) -> tuple[RaceEvent, ...]:
        from balance.games.guessing.race.play import trace

        return trace(self.setup, seed)

    def affordable(self, pilot: int, seed: int) -> float:
        _, rounds = next(self.totals(pilot, seed))
        return MOST_ROUNDS / float(rounds.mean())


@dataclass(frozen=True)
class StealVerdict:
    """What steals change is None unless it is more than luck."""

    count: Estimate | None  # a race; None if no steal won a round
    stolen: Estimate | None  # the share of rounds that they end
    rounds: Estimate | None
    reader_share: Estimate | None
    seat: int  # the one whose wins change most
    wins: Estimate | None


@dataclass(frozen=True)
class RaceVerdicts:
    steals: StealVerdict | None  # None if nobody can steal
    most_skilled: SkilledWins


def judge_races(found: RaceResults) -> RaceVerdicts:
    return RaceVerdicts(_steals(found.steals) if found.steals else None, found.skilled[-1])


def _steals(both: RaceComparison) -> StealVerdict:
    count, stolen = both.variant.overall["steals"], both.variant.overall["stolen"]
    seat, wins = max(enumerate(both.change.seats), key=lambda each: abs(each[1].value))
    clear = judge_changes({**both.change.overall, "wins": wins}).clear
    return StealVerdict(
        count=count if count and count.value else None,
        stolen=stolen,
        rounds=clear.get("rounds"),
        reader_share=clear.get("reader_share"),
        seat=seat,
        wins=clear.get("wins"),
    )
