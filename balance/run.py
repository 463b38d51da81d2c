"""What one run was asked to do: its table, bots, seed and settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from balance.defaults import MOST_GAMES, MOST_TRIALS, TABLE_SIZES, Progress
from balance.errors import BalanceError
from balance.odds.induction import Play, check_play
from balance.settings import Settings
from balance.sim.statistics import DEFAULT_SEED
from balance.text.language import say
from balance.text.numbers import counted, whole

Bot: TypeAlias = Callable[[Any], object]  # a bot of the user's own
Bots: TypeAlias = "str | Bot | Sequence[str | Bot]"
Track = Callable[[str], Progress | None]  # names a step, and gives what to tell as it goes
Named = TypeVar("Named")


@dataclass(frozen=True)
class Run:
    """What one run is asked to do. `plan` makes it, and checks the numbers."""

    players: int
    trials: int | None  # None leaves it to each kind of deck
    seed: int
    settings: Settings
    track: Track | None = None
    play: Play = "best"
    games: int | None = None  # None leaves these two to each kind of deck
    bots: "Bots | None" = None

    def step(self, name: str) -> Progress | None:
        return self.track(name) if self.track else None


def plan(
    players: int,
    trials: int | None = 0,
    seed: int | None = None,
    settings: Settings | None = None,
    track: Track | None = None,
    play: Play = "best",
    *,
    games: int | None = None,
    bots: "Bots | None" = None,
) -> Run:
    """A run with these choices, or an error that names the one that is out of range."""
    check_play(play)
    if not isinstance(players, int) or players not in TABLE_SIZES:
        raise BalanceError(
            say(
                "players must be from {least} to {most}, not {given}",
                least=TABLE_SIZES[0],
                most=TABLE_SIZES[-1],
                given=repr(players),
            )
        )
    if trials is not None and (not isinstance(trials, int) or not 0 <= trials <= MOST_TRIALS):
        raise BalanceError(
            say(
                "trials must be a whole number from 0 to {most}, not {given}",
                most=whole(MOST_TRIALS),
                given=repr(trials),
            )
        )
    if games is not None and (not isinstance(games, int) or not 0 <= games <= MOST_GAMES):
        raise BalanceError(
            say(
                "games must be a whole number from 1 to {most}, not {given}",
                most=whole(MOST_GAMES),
                given=repr(games),
            )
        )
    seed = DEFAULT_SEED if seed is None else seed
    return Run(players, trials, seed, settings or Settings(), track, play, games, bots)


def listed_bots(run: Run) -> tuple[str | Bot, ...]:
    """The bots that the run names, whether as one text, a list or a function."""
    given = () if run.bots is None else run.bots
    if isinstance(given, str):
        given = [name.strip().lower() for name in given.split(",")]
    return tuple(given) if isinstance(given, Sequence) else (given,)


def one_a_seat(bots: tuple[Named, ...], run: Run) -> tuple[Named, ...]:
    """A bot for each seat, from one for all or one for each."""
    if len(bots) not in (1, run.players):
        raise BalanceError(
            say(
                "{bots} for {players} players; name one bot for all "
                "seats or one for each, or change the number of players",
                bots=counted(len(bots), "bot", "bots"),
                players=run.players,
            )
        )
    return bots * (run.players // len(bots))
