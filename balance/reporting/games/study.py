"""Whole games of a task deck, each part played once and only when asked. No Numba until then."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from balance.decks.deck import TaskDeck
from balance.decks.faults import DeckError, Fault
from balance.errors import BalanceError
from balance.language import later, say
from balance.reporting.numbers import counted, listed
from balance.reporting.run import Run
from balance.reporting.seating import bot_name, name_bots, seat_bots
from balance.reporting.tasks.study import TaskStudy
from balance.zocken.card import TaskCard
from balance.zocken.game.rules import ZockenRules
from balance.zocken.game.setup import Setup

if TYPE_CHECKING:
    from balance.zocken.game.event import Event
    from balance.zocken.study.results import Comparison, Study

MOST_LISTED = 10
ACTION_NAMES = {
    "extra_roll": later("Extra roll"),
    "discard": later("Discard"),
    "swap": later("Swap"),
    "force_draw": later("Forced draw"),
    "extra_turn": later("Extra turn"),
}


@dataclass(frozen=True)
class GameStudy:
    tasks: TaskStudy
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
            "{games} with {bots}", games=counted(self.games, "game"), bots=name_bots(self.bots)
        )

    @cached_property
    def found(self) -> "Study":
        setup, run = self._ready(), self.run
        from balance.zocken.study.study import study

        progress, rewards = run.step("Playing games"), run.settings.rewards
        return study(setup, self.games, run.seed, progress, rewards=rewards, basis=run.basis)

    def attempts_a_game(self, games: int) -> float:
        setup = self._ready()
        from balance.zocken.study.outcome import outcome

        return outcome(setup, games, self.run.seed).attempts.value

    def variant(self, label: str, rules: ZockenRules) -> Setup:
        setup = self.setup
        try:
            return replace(setup, rules=rules)
        except BalanceError as error:
            raise BalanceError(f"--compare {label}: {error}") from None

    def compare(self, variant: Setup) -> "Comparison":
        setup, run = self._ready(), self.run
        from balance.zocken.study.compare import compare

        return compare(setup, variant, self.games, run.seed, run.step("Comparing rules"))

    def trace(self) -> tuple["Event", ...]:
        setup = self._ready()
        from balance.zocken.game.trace import trace

        return trace(setup, self.run.seed)

    def _ready(self) -> Setup:
        """Bad input fails here, before the wait for Numba."""
        setup = self.setup
        self.run.step("Loading the game")
        return setup


def _unpriced(deck: TaskDeck) -> list[TaskCard]:
    return [card for card in deck.cards if card.copies and card.chips is None]
