"""The race as a `Game`, and the verdicts on what whole races show."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from balance.defaults import Progress
from balance.games.game import Totals
from balance.games.guessing.race.setup import (
    RaceComparison,
    RaceEvent,
    RaceResults,
    RaceSetup,
    SkilledWins,
)
from balance.games.guessing.rules import GuessingRules
from balance.games.verdicts import judge_changes
from balance.statistics import Estimate

MOST_ROUNDS = 750_000  # in a report's main run


@dataclass(frozen=True)
class Race:
    setup: RaceSetup

    @property
    def rules(self) -> GuessingRules:
        return self.setup.rules

    @property
    def round_limit(self) -> int:
        return self.rules.round_limit

    @property
    def bots(self) -> tuple[str, ...]:
        return self.setup.policies

    @property
    def players_alike(self) -> bool:
        race = self.setup
        return len(set(race.skills)) == 1 and (not race.has_chips or len(set(self.bots)) == 1)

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
