"""The race as a `Game`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from balance.defaults import Progress
from balance.game import Table
from balance.games.guessing.race.setup import (
    POLICIES,
    RaceBatch,
    RaceSetup,
)
from balance.games.guessing.rules import GuessingRules
from balance.sim.play import Lineup


@dataclass(frozen=True)
class Race:
    """The race with the cards of `setup`."""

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
