"""Races with a clue deck, each part played once and only when asked. No Numba until then."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from balance.decks.deck import ClueDeck, shuffled
from balance.decks.load import load_deck
from balance.decks.settings import Settings
from balance.errors import BalanceError
from balance.guessing.race.event import Event
from balance.guessing.race.setup import Race
from balance.guessing.rules import STRENGTH_WORDS
from balance.language import say
from balance.reporting.clues.study import ClueStudy
from balance.reporting.numbers import counted, listed
from balance.reporting.run import Run
from balance.reporting.seating import listed_bots, one_a_seat

if TYPE_CHECKING:
    from balance.guessing.race.results import Comparison, Study


@dataclass(frozen=True)
class RaceStudy:
    deck: ClueDeck
    run: Run
    games: int

    @cached_property
    def race(self) -> Race:
        run, bots = self.run, listed_bots(self.run)
        if any(map(callable, bots)):
            raise BalanceError("a race takes no bot of your own; use always, never or smart")
        policies = () if run.bots is None else one_a_seat(tuple(map(str, bots)), run)
        return Race(self.deck.cards, run.players, run.settings.guessing, policies)

    @cached_property
    def names(self) -> dict[str, str]:
        return ClueStudy(self.deck, self.run).names

    @property
    def table(self) -> str:
        race, policies = self.race, self.race.policies
        if not race.has_chips:
            return say("{players} players, without steals", players=race.players)
        if len(set(policies)) == 1:
            return say(
                "{players} players, steal policy {policy}", players=race.players, policy=policies[0]
            )
        return say(
            "{players} players, steal policies {policies} from seat 0",
            players=race.players,
            policies=listed(policies, most=6),
        )

    @property
    def setting(self) -> str:
        return say("{races} of {table}", races=counted(self.games, "race"), table=self.table)

    @cached_property
    def found(self) -> "Study":
        race = self._ready()
        from balance.guessing.race.study import study

        return study(race, self.games, self.run.seed, self.run.step("Playing races"))

    def variant(self, label: str, settings: Settings) -> Race:
        old, new = self.race.rules, settings.guessing
        race = replace(self.race, rules=new)
        if label.partition("=")[0].strip() == "guessing.steal_policy":
            race = replace(race, bots=())
        if any(old.strength_of(word) != new.strength_of(word) for word in STRENGTH_WORDS):
            # The words became numbers when the deck was read.
            deck = shuffled([load_deck(f.path, f.sheet.name, settings) for f in self.deck.files])
            race = replace(race, cards=deck.cards) if isinstance(deck, ClueDeck) else race
        return race

    def compare(self, variant: Race) -> "Comparison":
        race, run = self._ready(), self.run
        from balance.guessing.race.study import compare

        return compare(race, variant, self.games, run.seed, run.step("Comparing rules"))

    def rounds_a_race(self) -> float:
        race = self._ready()
        from balance.guessing.race.play import play

        return float(next(play(race, self.games, self.run.seed)).rounds.mean())

    def trace(self) -> tuple[Event, ...]:
        race = self._ready()
        from balance.guessing.race.play import trace

        return trace(race, self.run.seed)

    def _ready(self) -> Race:
        """Bad input fails here, before the wait for Numba."""
        race = self.race
        self.run.step("Loading the game")
        return race
