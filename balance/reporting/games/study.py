"""Whole games of a task deck, each part played once and only when asked. No Numba until then."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from balance.decks.faults import DeckError, Fault
from balance.errors import BalanceError, did_you_mean
from balance.language import later, say
from balance.reporting import defaults
from balance.reporting.numbers import counted, listed
from balance.reporting.run import Run
from balance.reporting.tasks.study import TaskStudy
from balance.zocken.game.moves import Bot
from balance.zocken.game.rules import ZockenRules
from balance.zocken.game.setup import BOTS, Setup

if TYPE_CHECKING:
    from balance.zocken.game.event import Event
    from balance.zocken.study.results import Comparison, Study

Named = TypeVar("Named")

MOST_LISTED = 10
ACTION_NAMES = {
    "extra_roll": later("Extra roll"),
    "discard": later("Discard"),
    "swap": later("Swap"),
    "force_draw": later("Forced draw"),
    "extra_turn": later("Extra turn"),
}


def seat_bots(run: Run) -> tuple[str | Bot, ...]:
    """One bot a seat, from one for all or a list of them."""
    bots = listed_bots(run) if run.bots is not None else (defaults.BOTS,)
    for bot in bots:
        if not callable(bot) and bot not in BOTS:
            hint = did_you_mean(str(bot), BOTS) or f"the bots are {listed(BOTS)}"
            raise BalanceError(f'unknown bot "{bot}"; {hint}')
    return one_a_seat(bots, run)


def listed_bots(run: Run) -> tuple[str | Bot, ...]:
    given = () if run.bots is None else run.bots
    if isinstance(given, str):
        given = [name.strip().lower() for name in given.split(",")]
    return tuple(given) if isinstance(given, Sequence) else (given,)


def one_a_seat(bots: tuple[Named, ...], run: Run) -> tuple[Named, ...]:
    if len(bots) not in (1, run.players):
        raise BalanceError(
            f"{counted(len(bots), 'bot')} for {run.players} players; name one bot for all seats "
            "or one for each, or change the number of players"
        )
    return bots * (run.players // len(bots))


def name_bots(names: Sequence[str]) -> str:
    if len(set(names)) == 1:
        return say("{count} {name} bots", count=len(names), name=names[0])
    return say("the bots {names}, from seat 0", names=listed(names, most=len(names)))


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
        if unpriced := [card for card in deck.cards if card.chips is None]:
            fix = "fill in the chips, or let `balance tune` price the deck"
            column = "chips" if "chips" in deck.columns else None
            faults = [
                Fault(f'"{card.name}" has no chips; {fix}', deck.rows[card.id], column)
                for card in unpriced[:MOST_LISTED]
            ]
            needs = f"whole games need every card priced, and it has {len(unpriced)} unpriced"
            raise DeckError(deck.sheet, [Fault(needs), *faults])
        cards = tuple(self.tasks.solved.values())
        try:
            return Setup(cards, self.run.players, self.run.settings.zocken, bots)
        except BalanceError as error:
            raise DeckError(deck.sheet, [Fault(str(error))]) from None

    @property
    def bots(self) -> list[str]:
        return [
            bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)
            for bot in self.setup.bots
        ]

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
