"""The gate on a user's own game: its settings, and the seats, length and tension of whole games."""

from collections.abc import Callable
from pathlib import Path

from balance.gate.snapshot import REVISION, Snapshot, stored
from balance.gate.source import Source
from balance.gate.subject import Measured, Scheme, Subject
from balance.gate.whole_games import game_figures
from balance.sim.play import Lineup, batches

SCHEME = Scheme()


def game_subject(
    path: Path, seated: Callable[[int, str | None], Lineup], players: int, games: int, seed: int
) -> Subject:
    """`seated` gives the game with so many players of one bot, or with None of its first bot."""

    def measure(players: int, bots: str | None, rate: float | None) -> Measured:
        lineup = seated(players, bots)
        snapshot = Snapshot(
            kind=SCHEME.kind,
            name=path.name,
            revision=REVISION,
            players=players,
            bots=lineup.bot_names[0],
            rules=stored(lineup.rules),
            games=game_figures(batches(lineup, games, seed)) if games else {},
        )
        return Measured(snapshot)

    table = players, seated(players, None).bot_names[0]
    return Subject(SCHEME, Source(path.name, (path,)), table, measure)
