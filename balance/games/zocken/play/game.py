"""Zocken as a `Game`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from balance.defaults import Progress
from balance.game import Standing, Table
from balance.games.zocken.play.setup import BOTS, Setup
from balance.games.zocken.rules import ZockenRules
from balance.sim.play import Lineup

if TYPE_CHECKING:
    from balance.games.zocken.play.state import Batch


@dataclass(frozen=True)
class Zocken:
    """The game with the cards of `setup`, which are solved for its table size."""

    setup: Setup

    @property
    def lineup(self) -> Lineup:
        """This game with the rules and bots of its setup."""
        return Lineup("Zocken", self, self.setup.rules, self.setup.bots)

    @property
    def settings(self) -> ZockenRules:
        """The `[zocken]` table."""
        return self.setup.rules

    @property
    def bots(self) -> dict[str, str]:
        """The game's loop knows them by their names."""
        return {bot: bot for bot in BOTS}

    def play(self, table: Table) -> Iterator[list[Standing]]:
        """One game, uncompiled. A standing is chips, or else fewest cards with chips for ties."""
        from balance.games.zocken.play.batches import trace

        setup = replace(self.setup, rules=table.settings, bots=table.bots)
        events = trace(setup, table.seed, table.number)
        last, event = {event.round: event for event in events}, events[0]
        for round in range(events[-1].round + 1):
            event = last.get(round, event)  # nothing happens once the cards have run out
            if round and setup.rules.won_by_chips:
                yield list(event.chips)
            elif round:
                seats = zip(event.hands, event.chips, strict=True)
                yield [(-len(hand), chips) for hand, chips in seats]
        if events[-1].kind == "unfinished":  # it would go on, and is stopped here
            yield [0] * table.players

    def batches(
        self, lineup: Lineup, games: int, seed: int, progress: Progress | None = None
    ) -> Iterator["Batch"]:
        """The fast path: the same games, compiled."""
        from balance.games.zocken.play.batches import play

        setup = replace(self.setup, rules=lineup.settings, bots=lineup.bots)
        return play(setup, games, seed, progress=progress)
