"""Whole games of a deck, each part played once and only when asked. No Numba until then."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from balance.analysis.clues import ClueAnalysis
from balance.analysis.run import Run, bot_name, listed_bots, name_bots, one_a_seat, seat_bots
from balance.analysis.tasks import TaskAnalysis
from balance.decks.deck import ClueDeck, TaskDeck, shuffled
from balance.decks.read.load import load_deck
from balance.decks.settings import Settings
from balance.decks.sheet import DeckError, Fault
from balance.errors import BalanceError
from balance.games.guessing.race.setup import RaceEvent, RaceSetup
from balance.games.guessing.rules import STRENGTH_WORDS
from balance.games.zocken.card import TaskCard
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.rules import ZockenRules
from balance.text.language import N_, say
from balance.text.numbers import counted, listed

if TYPE_CHECKING:
    from balance.games.guessing.race.setup import RaceComparison, RaceResults
    from balance.games.zocken.play.state import Event
    from balance.games.zocken.results import Comparison, GameResults

MOST_LISTED = 10
ACTION_NAMES = {
    "extra_roll": N_("Extra roll"),
    "discard": N_("Discard"),
    "swap": N_("Swap"),
    "force_draw": N_("Forced draw"),
    "extra_turn": N_("Extra turn"),
}


@dataclass(frozen=True)
class GameAnalysis:
    tasks: TaskAnalysis
    games: int

    @property
    def run(self) -> Run:
        return self.tasks.run

    @cached_property
    def setup(self) -> Setup:
        """Raises DeckError for a deck that cannot be played."""
        deck, bots = self.tasks.deck, seat_bots(self.run)
        if unpriced := _unpriced(deck):
            fix = "fill in the chips, or let `balance tune` price the deck"
            home = deck.home(unpriced[0].id)  # an error names one file
            column = "chips" if "chips" in home.columns else None
            own = _unpriced(home)
            faults = [
                Fault(f'"{card.name}" has no chips; {fix}', home.rows[card.id], column)
                for card in own[:MOST_LISTED]
            ]
            needs = f"whole games need every card priced, and it has {len(own)} unpriced"
            if others := [part.name for part in deck.files if part is not home and _unpriced(part)]:
                needs += f"; there are more in {listed(others)}"
            raise DeckError(home.sheet, [Fault(needs), *faults])
        cards = tuple(self.tasks.solved.values())
        try:
            return Setup(cards, self.run.players, self.run.settings.zocken, bots)
        except BalanceError as error:
            raise DeckError(deck.sheet, [Fault(str(error))]) from None

    @property
    def bots(self) -> list[str]:
        return list(map(bot_name, self.setup.bots))

    @property
    def setting(self) -> str:
        return say(
            "{games} with {bots}",
            games=counted(self.games, "game", "games"),
            bots=name_bots(self.bots),
        )

    @cached_property
    def found(self) -> "GameResults":
        setup, run = self._ready(), self.run
        from balance.games.zocken.experiments import study

        progress, rewards = run.step("Playing games"), run.settings.rewards
        return study(setup, self.games, run.seed, progress, rewards=rewards, basis=run.basis)

    def attempts_a_game(self, games: int) -> float:
        setup = self._ready()
        from balance.games.zocken.experiments import outcome

        return outcome(setup, games, self.run.seed).attempts.value

    def variant(self, label: str, rules: ZockenRules) -> Setup:
        setup = self.setup
        try:
            return replace(setup, rules=rules)
        except BalanceError as error:
            raise BalanceError(f"--compare {label}: {error}") from None

    def compare(self, variant: Setup) -> "Comparison":
        setup, run = self._ready(), self.run
        from balance.games.zocken.experiments import compare

        return compare(setup, variant, self.games, run.seed, run.step("Comparing rules"))

    def trace(self) -> tuple["Event", ...]:
        setup = self._ready()
        from balance.games.zocken.play.batches import trace

        return trace(setup, self.run.seed)

    def _ready(self) -> Setup:
        """Bad input fails here, before the wait for Numba."""
        setup = self.setup
        self.run.step("Loading the game")
        return setup


def _unpriced(deck: TaskDeck) -> list[TaskCard]:
    return [card for card in deck.cards if card.copies and card.chips is None]


@dataclass(frozen=True)
class RaceAnalysis:
    deck: ClueDeck
    run: Run
    games: int

    @cached_property
    def race(self) -> RaceSetup:
        run, bots = self.run, listed_bots(self.run)
        if any(map(callable, bots)):
            raise BalanceError("a race takes no bot of your own; use always, never or smart")
        policies = () if run.bots is None else one_a_seat(tuple(map(str, bots)), run)
        return RaceSetup(self.deck.cards, run.players, run.settings.guessing, policies)

    @cached_property
    def names(self) -> dict[str, str]:
        return ClueAnalysis(self.deck, self.run).names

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
        return say(
            "{races} of {table}", races=counted(self.games, "race", "races"), table=self.table
        )

    @cached_property
    def found(self) -> "RaceResults":
        race = self._ready()
        from balance.games.guessing.race.experiments import results as study

        return study(race, self.games, self.run.seed, self.run.step("Playing races"))

    def variant(self, label: str, settings: Settings) -> RaceSetup:
        old, new = self.race.rules, settings.guessing
        race = replace(self.race, rules=new)
        if label.partition("=")[0].strip() == "guessing.steal_policy":
            race = replace(race, bots=())
        if any(old.strength_of(word) != new.strength_of(word) for word in STRENGTH_WORDS):
            # The words became numbers when the deck was read.
            deck = shuffled([load_deck(f.path, f.sheet.name, settings) for f in self.deck.files])
            race = replace(race, cards=deck.cards) if isinstance(deck, ClueDeck) else race
        return race

    def compare(self, variant: RaceSetup) -> "RaceComparison":
        race, run = self._ready(), self.run
        from balance.games.guessing.race.experiments import compare

        return compare(race, variant, self.games, run.seed, run.step("Comparing rules"))

    def rounds_a_race(self) -> float:
        race = self._ready()
        from balance.games.guessing.race.play import play

        return float(next(play(race, self.games, self.run.seed)).rounds.mean())

    def trace(self) -> tuple[RaceEvent, ...]:
        race = self._ready()
        from balance.games.guessing.race.play import trace

        return trace(race, self.run.seed)

    def _ready(self) -> RaceSetup:
        """Bad input fails here, before the wait for Numba."""
        race = self.race
        self.run.step("Loading the game")
        return race
