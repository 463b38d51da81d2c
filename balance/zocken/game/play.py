"""Many games, in batches."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from balance.compiled import Stop, compile_loop, cores, in_batches
from balance.playing import Progress, game_numbers
from balance.zocken.game.batch import Batch
from balance.zocken.game.loop import play_games
from balance.zocken.game.rules import ACTIONS
from balance.zocken.game.setup import Setup
from balance.zocken.game.state import lay_out
from balance.zocken.game.user import uncompiled

BATCH = 10_000
UNCOMPILED_BATCH = 500


def play(
    setup: Setup,
    games: int,
    seed: int,
    first_game: int = 0,
    progress: Progress | None = None,
    *,
    threads: int | None = None,
    compiled: bool = True,
) -> Iterator[Batch]:
    """Games `first_game` and on. Each depends only on the setup, the seed and its own number.

    A user's bot is always played uncompiled, in the caller's thread.
    """
    numbers = game_numbers(games, first_game)
    records = lay_out(setup, seed)
    loop = play_games
    if compiled and all(isinstance(bot, str) for bot in setup.bots):
        loop = compile_loop(play_games, *records, 0, blank(setup, 1), np.zeros(1, np.bool_))
    state = uncompiled(setup, records) if loop is play_games else None

    def work(first: int, count: int, stop: Stop) -> Batch:
        out = blank(setup, count)
        loop(*(state or records.fresh()), first, out, stop)
        return Batch(*out)

    if state:
        return in_batches(work, numbers, UNCOMPILED_BATCH, 0, progress)
    return in_batches(work, numbers, BATCH, threads or cores(), progress)


def blank(setup: Setup, games: int) -> tuple[Any, ...]:
    """The arrays of a `Batch`, in its order."""
    seats = (games, setup.players)
    slots = (*seats, setup.hand_size)
    return (
        np.zeros(seats),
        *(np.zeros(games, kind) for kind in [np.int32] * 2 + [np.bool_] * 4),
        *(np.zeros(slots, kind) for kind in (np.int32, np.int32, np.bool_)),
        np.zeros((*seats, len(ACTIONS)), np.int32),
        np.zeros(seats, np.int32),
    )
