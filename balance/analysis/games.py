"""Whole games of a deck, each part played once and only when asked. No Numba until then."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from balance import defaults
from balance.analysis.clues import ClueAnalysis
from balance.decks.deck import ClueDeck, TaskDeck, shuffled
from balance.decks.read.load import load_deck
from balance.decks.settings import Settings
from balance.decks.sheet import DeckError, Fault
from balance.errors import BalanceError
from balance.games.game import C, E, Game, R
from balance.games.guessing.race.game import Race, RaceVerdicts, judge_races
from balance.games.guessing.race.setup import RaceComparison, RaceEvent, RaceResults, RaceSetup
from balance.games.guessing.rules import STRENGTH_WORDS
from balance.games.verdicts import (
    SEAT_RATE,
    SLIGHT,
    Firmness,
    SeatVerdict,
    UnfinishedVerdict,
    firmness,
    judge_seats,
    judge_unfinished,
)
from balance.games.zocken.analysis import TaskAnalysis, basis_of
from balance.games.zocken.card import TaskCard
from balance.games.zocken.game import Opinion, Zocken, ZockenVerdicts, checking_games, judge_games
from balance.games.zocken.play.setup import Setup, unpaid_score
from balance.games.zocken.results import Comparison, GameResults
from balance.games.zocken.seating import seat_bots
from balance.run import Run, listed_bots, one_a_seat
from balance.text.language import N_, say
from balance.text.numbers import listed

if TYPE_CHECKING:
    from balance.games.zocken.play.state import Event  # noqa: F401

MOST_LISTED = 10
PILOT_GAMES = 200

Cards = TypeVar("Cards", bound=TaskAnalysis | ClueAnalysis)


@dataclass(frozen=True)
class WholeGames(ABC, Generic[Cards, R, C, E]):
    """What is worked out alike for every `Game`. A subclass sets its game up from a deck."""

    cards: Cards
    games: int

    playing = N_("Playing games")

    @cached_property
    @abstractmethod
    def game(self) -> Game[R, C, E]: ...

    @abstractmethod
    def variant(self, label: str, settings: Settings) -> Game[R, C, E]:
        """The game under the settings of one --compare, whose "KEY=VALUE" is `label`."""

    @property
    def run(self) -> Run:
        return self.cards.run

    @property
    def bots(self) -> list[str]:
        return list(self.game.lineup.bot_names)

    @cached_property
    def found(self) -> R:
        return self._ready().results(self.games, self.run.seed, self.run.step(say(self.playing)))

    @cached_property
    def seats(self) -> SeatVerdict:
        outcome = self.found.outcome
        return judge_seats(outcome.seats, SLIGHT, SEAT_RATE, outcome.unfinished.value)

    @cached_property
    def unfinished(self) -> UnfinishedVerdict:
        return judge_unfinished(self.found.outcome, self.game.round_limit)

    def trace(self) -> tuple[E, ...]:
        return self._ready().trace(self.run.seed)

    def affordable(self) -> Self:
        """With fewer games where they are long, as with a pay table, to keep a report quick."""
        most = int(round(self._ready().affordable(PILOT_GAMES, self.run.seed), -2))
        return replace(self, games=max(PILOT_GAMES, min(defaults.GAMES, most)))

    def _ready(self) -> Game[R, C, E]:
        """Bad input fails here, before the wait for Numba."""
        game = self.game
        self.run.step(say("Loading the game"))
        return game


class GameAnalysis(WholeGames[TaskAnalysis, GameResults, Comparison, "Event"]):
    @property
    def tasks(self) -> TaskAnalysis:
        return self.cards

    @cached_property
    def setup(self) -> Setup:
        """Raises DeckError for a deck that cannot be played."""
        deck, bots = self.cards.deck, seat_bots(self.run)
        deck.require_odds(self.run.players)
        _check_priced(deck)
        cards = tuple(self.cards.solved.values())
        try:
            return Setup(cards, self.run.players, self.run.settings.zocken, bots)
        except BalanceError as error:
            raise DeckError(deck.sheet, [Fault(str(error))]) from None

    @cached_property
    def game(self) -> Zocken:
        return Zocken(self.setup, self.run.settings.rewards, basis_of(self.run))

    @cached_property
    def verdicts(self) -> ZockenVerdicts:
        return judge_games(self.setup, self.found, self.seats)

    @cached_property
    def opinions(self) -> tuple[Opinion, ...]:
        """The run's own, and then that of the bots that check it."""
        game, outcome, actions = self.game, self.found.outcome, self.found.actions
        own = Opinion(game.lineup.bot_names, outcome, actions, game.readings(outcome, actions))
        self.run.step(say("Checking the verdicts with other bots"))
        second = game.second_opinion(outcome, self.run.seed)
        return (own, second) if second else (own,)

    def firmness(self, key: str) -> Firmness | None:
        """Of one of the run's verdicts. None if no other bots check it."""
        if len(self.opinions) == 1:
            return None
        own, other = (each.readings.get(key) for each in self.opinions)
        return firmness(own, other) if own and other else "unclear"

    def games_to_tell(self, key: str) -> int | None:
        """The --games that should settle an unclear verdict, if any up to the most allowed."""
        from balance.games.zocken.experiments import side_cap

        own, other = self.opinions
        if not (key in own.readings and key in other.readings):
            return max(defaults.GAMES, 4 * self.games)
        for asked in (step * int(10**power) for power in range(3, 9) for step in (1, 2, 5)):
            games = asked // 2  # the figures will move, so ask for twice what these need
            if games < self.games or asked > defaults.MOST_GAMES:
                continue
            side = min(games, side_cap(self.setup, games, own.outcome.rounds.value))
            check = checking_games(games, own.outcome.attempts.value)
            ours, theirs = self.game.foreseen(own, games, side), self.game.foreseen(other, *check)
            if firmness(ours[key], theirs[key]) != "unclear":
                return asked
        return None

    def variant(self, label: str, settings: Settings) -> Zocken:
        game = self.game
        try:
            return replace(game, setup=replace(game.setup, rules=settings.zocken))
        except BalanceError as error:
            raise BalanceError(f"--compare {label}: {error}") from None


class RaceAnalysis(WholeGames[ClueAnalysis, RaceResults, RaceComparison, RaceEvent]):
    playing = N_("Playing races")

    @property
    def deck(self) -> ClueDeck:
        return self.cards.deck

    @property
    def names(self) -> dict[str, str]:
        return self.cards.names

    @cached_property
    def race(self) -> RaceSetup:
        run, bots = self.run, listed_bots(self.run)
        if any(map(callable, bots)):
            raise BalanceError(say("a race takes no bot of your own; use always, never or smart"))
        policies = () if run.bots is None else one_a_seat(tuple(map(str, bots)), run)
        return RaceSetup(self.deck.cards, run.players, run.settings.guessing, policies)

    @cached_property
    def game(self) -> Race:
        return Race(self.race)

    @cached_property
    def verdicts(self) -> RaceVerdicts:
        return judge_races(self.found)

    def variant(self, label: str, settings: Settings) -> Race:
        old, new = self.race.rules, settings.guessing
        race = replace(self.race, rules=new)
        if "guessing.steal_policy" in label:
            race = replace(race, bots=())
        if any(old.strength_of(word) != new.strength_of(word) for word in STRENGTH_WORDS):
            # The words became numbers when the deck was read.
            deck = shuffled([load_deck(f.path, f.sheet.name, settings) for f in self.deck.files])
            race = replace(race, cards=deck.cards) if isinstance(deck, ClueDeck) else race
        return Race(race)


def _check_priced(deck: TaskDeck) -> None:
    if not (unpriced := _unpriced(deck)):
        return
    home = deck.home(unpriced[0].id)  # an error names one file
    own, column = _unpriced(home), "chips" if "chips" in home.columns else None
    lacks = N_('"{name}" has no chips; fill in the chips, or let `balance tune` price the deck')
    faults = [
        Fault(
            unpaid_score(card) if card.is_score else say(lacks, name=card.name),
            home.rows[card.id],
            column,
        )
        for card in own[:MOST_LISTED]
    ]
    needs = say("whole games need every card priced, and it has {count} unpriced", count=len(own))
    if others := [part.name for part in deck.files if part is not home and _unpriced(part)]:
        needs += "; " + say("there are more in {files}", files=listed(others))
    raise DeckError(home.sheet, [Fault(needs), *faults])


def _unpriced(deck: TaskDeck) -> list[TaskCard]:
    return [card for card in deck.cards if card.copies and card.chips_cell is None]
