"""Plays any `Game`, once or many times, and holds it to the protocol as it goes."""

import math
import reprlib
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from types import SimpleNamespace
from typing import Any, NamedTuple, Protocol

import msgspec
import numpy as np
from numpy.typing import NDArray

from balance.defaults import Progress, game_numbers
from balance.game import Game, Standing, Table
from balance.sim.script import MistakeError, file_of, global_random_line, mistakes_in, watchdog
from balance.sim.standings import after_game, after_round, blank_tension
from balance.text.language import say
from balance.text.numbers import whole

ROUND_LIMIT = 1000  # unless the game has a setting `round_limit`
BATCH = 500
REPLAYED = 10  # games that are played twice, to see that their luck alone decides them
HOPELESS = 50  # if none of so many games ends, the game has no end
FARTHEST = 1e100  # a standing beyond this is cut, so that sums of squared margins stay finite

Standings = tuple[Standing, ...]  # by seat


def bot_names(bots: Sequence[object]) -> tuple[str, ...]:
    """What to call these bots, each of which is a name or a function."""
    return tuple(
        bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)
        for bot in bots
    )


@dataclass(frozen=True)
class Lineup:
    """A game as it is to be played: with these settings, and one of its bots in each seat."""

    name: str
    game: Game
    settings: Any
    bots: tuple[Any, ...]  # each the name of one of the game's, or a function

    @property
    def players(self) -> int:
        """The size of the table."""
        return len(self.bots)

    @property
    def bot_names(self) -> tuple[str, ...]:
        """What to call each seat's bot."""
        return bot_names(self.bots)

    @property
    def rules(self) -> dict[str, Any]:
        """The settings as JSON holds them."""
        return dict(msgspec.to_builtins(self.settings, enc_hook=repr))

    @property
    def round_limit(self) -> int:
        """After so many rounds a game is stopped, and counts as unfinished."""
        return int(getattr(self.settings, "round_limit", ROUND_LIMIT))


class Batch(Protocol):
    """Some games, with a row for each."""

    @property
    def win(self) -> NDArray[Any]:
        """[game, seat]: a shared win is split, and nobody wins an unfinished game."""

    @property
    def rounds(self) -> NDArray[Any]:
        """How long each game took."""

    @property
    def comeback(self) -> NDArray[Any]:
        """The share of the win that went to seats which were behind at half time, or NaN."""

    @property
    def lead_changes(self) -> NDArray[Any]:
        """How often the lead went to another seat."""

    @property
    def margin(self) -> NDArray[Any]:
        """The gap between the two highest standings at the end."""

    @property
    def ahead(self) -> NDArray[Any]:
        """[game, stage]: the seats with the highest standing, as `after_game` gives them."""


class _Batch(NamedTuple):
    win: NDArray[Any]
    rounds: NDArray[Any]
    comeback: NDArray[Any]
    lead_changes: NDArray[Any]
    margin: NDArray[Any]
    ahead: NDArray[Any]


@dataclass(frozen=True)
class Played:
    """One game."""

    standings: list[Standings]  # after each round
    stopped_at: int | None = None  # the line of `play` at which it was stopped unfinished

    @property
    def win(self) -> list[float]:
        """Each seat's share of the win."""
        last = self.standings[-1]
        best = max(last)
        share = 0 if self.stopped_at else 1 / last.count(best)
        return [share if standing == best else 0 for standing in last]


def batches(
    lineup: Lineup, games: int, seed: int, progress: Progress | None = None
) -> Iterator[Batch]:
    """Plays many games. Each depends only on the lineup, the seed and its own number.

    A game may have a fast path: a method `batches` with these parameters, which plays the very
    games that its `play` would.
    """
    # Looked up on the class, so that a user's file is free to have a `batches` of its own.
    fast = getattr(type(lineup.game), "batches", None)
    if fast:
        yield from fast(lineup.game, lineup, games, seed, progress)
        return
    numbers = game_numbers(games)
    _check_first_games(lineup, seed)
    for first in numbers[::BATCH]:
        played = play(lineup, seed, numbers[first : first + BATCH])
        if progress:
            progress(first + len(played), games)
        yield as_batch(played)


def as_batch(played: Sequence[Played]) -> Batch:
    """The figures of these games. Of a standing that is a tuple, the first number counts."""
    wins, tension = [each.win for each in played], blank_tension(len(played))
    for game, (each, win) in enumerate(zip(played, wins, strict=True)):
        rounds, players = len(each.standings), len(win)
        record = SimpleNamespace(highest=[0] * (rounds + 1))
        for round, standings in enumerate(each.standings, 1):
            record.standings = [s[0] if isinstance(s, tuple) else s for s in standings]
            after_round(record, players, round)
        record.standings = [max(-FARTHEST, min(FARTHEST, s)) for s in record.standings]
        winners = sum(1 << seat for seat, share in enumerate(win) if share)
        after_game(record, players, rounds, winners, game, tension)
    lengths = np.array([len(each.standings) for each in played])
    return _Batch(np.array(wins, np.float64), lengths, *tension)


def play(
    lineup: Lineup,
    seed: int,
    numbers: Sequence[int],
    listener: Callable[[int, str], None] | None = None,
) -> list[Played]:
    """Plays the games of these numbers by `Game.play`. `listener` gets each round's notes."""
    file = file_of(lineup.game)
    bots = [lineup.game.bots[bot] if isinstance(bot, str) else bot for bot in lineup.bots]
    table, played = Table(lineup.settings, bots, seed, -1), []
    note = (lambda text: listener(table.round, text)) if listener else None
    with mistakes_in(file), watchdog(lambda: (table.number, table.round)):
        for number in numbers:
            table = Table(lineup.settings, bots, seed, number, note)
            played.append(_play(lineup, table, file))
    return played


def _play(lineup: Lineup, table: Table, file: str) -> Played:
    def mistake(cause: str) -> MistakeError:
        code = getattr(lineup.game.play, "__code__", None)
        return MistakeError(file, code and code.co_firstlineno, cause)

    try:
        rounds: Any = lineup.game.play(table)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:  # from within, so it has a line
            raise
        raise mistake(f"TypeError: {error}") from error
    if not isinstance(rounds, Generator):
        raise mistake(say("play must yield the standings after each round, not return them"))
    history: list[Standings] = []
    limit, given = lineup.round_limit, None
    while True:
        try:
            given = next(rounds)
        except StopIteration as end:
            returned = end.value
            break
        if (standings := _standings(given, table.players)) is None:
            cause = say(
                "the standings must be a list of {players} numbers, one for each seat, or of as "
                "many tuples of numbers, not {given}",
                players=table.players,
                given=reprlib.repr(given),
            )
            raise MistakeError(file, _line(rounds), cause)
        if history and len(history) >= limit:
            return Played(history, _line(rounds))
        history.append(standings)
        table._next_round()
    if returned is not None:
        raise mistake(say("play must yield the standings after each round, not return them"))
    # The winner would be taken from standings that are out of date.
    if not history or table._streams or _standings(given, table.players) != history[-1]:
        raise mistake(say("play ended in the middle of a round; yield the standings first"))
    return Played(history)


def _line(rounds: Any) -> int:
    return int(rounds.gi_frame.f_lineno)


def _standings(given: object, players: int) -> Standings | None:
    """A copy of what a game yielded, or None if that is not a standing for each seat."""
    if not isinstance(given, list | tuple | np.ndarray) or len(given) != players:
        return None
    if all(map(_is_number, given)):
        return tuple(map(_plain, given))
    if all(isinstance(each, tuple) and each and all(map(_is_number, each)) for each in given):
        return tuple(tuple(map(_plain, each)) for each in given)
    return None


def _is_number(value: Any) -> bool:
    return type(value) is int or (isinstance(value, Real | np.bool_) and not math.isnan(value))


def _plain(number: Any) -> float:
    """NumPy's numbers and fractions as JSON can hold them."""
    return number if type(number) is int else float(number)


def _check_first_games(lineup: Lineup, seed: int) -> None:
    """Refuses a game that has no end, or whose figures could not be repeated or paired."""
    file, numbers = file_of(lineup.game), range(REPLAYED)
    first = play(lineup, seed, numbers)
    if first != play(lineup, seed, numbers[::-1])[::-1]:
        if line := global_random_line(file, lambda: play(lineup, seed, numbers)):
            cause = say(
                "this draws from the module random, so no game can be repeated; draw from "
                'table.random("NAME") instead'
            )
            raise MistakeError(file, line, cause)
        cause = say(
            "the same luck gave two different games; take all chance from table.random(), and "
            "let no game change what the next one starts with"
        )
        raise MistakeError(file, None, cause)
    if hasattr(lineup.settings, "round_limit") or not all(each.stopped_at for each in first):
        return
    if all(each.stopped_at for each in play(lineup, seed, range(REPLAYED, HOPELESS))):
        cause = say(
            "none of {games} games ended within {rounds} rounds; let play return when the game "
            "is over, or give it a setting round_limit",
            games=HOPELESS,
            rounds=whole(ROUND_LIMIT),
        )
        raise MistakeError(file, first[0].stopped_at, cause)
