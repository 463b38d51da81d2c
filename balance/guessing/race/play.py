"""Many races, in batches, and one race move by move."""

from collections.abc import Iterator

import numpy as np

from balance.compiled import Stop, compile_loop, cores, in_batches, plain
from balance.guessing.race import event
from balance.guessing.race.batch import Batch, blank
from balance.guessing.race.event import Event
from balance.guessing.race.loop import play_races
from balance.guessing.race.setup import Race
from balance.guessing.race.state import State, lay_out
from balance.playing import Progress, game_numbers

BATCH = 5_000


def play(
    race: Race,
    games: int,
    seed: int,
    first_game: int = 0,
    progress: Progress | None = None,
    *,
    threads: int | None = None,
    compiled: bool = True,
) -> Iterator[Batch]:
    """Races `first_game` and on. Each depends only on the setup, the seed and its own number."""
    numbers = game_numbers(games, first_game)
    state, loop = lay_out(race, seed), play_races
    if compiled:
        loop = compile_loop(loop, *state, 0, tuple(blank(race, 1)), np.zeros(1, np.bool_))

    def work(first: int, count: int, stop: Stop) -> Batch:
        out = blank(race, count)
        records = _uncompiled(state) if loop is play_races else state.fresh()
        loop(*records, first, tuple(out), stop)
        return out

    return in_batches(work, numbers, BATCH, threads or cores(), progress)


def trace(race: Race, seed: int, game: int = 0) -> tuple[Event, ...]:
    """The very race that `play` plays under this seed and number."""
    state, events = _uncompiled(lay_out(race, seed)), []
    table, players = state.table, state.players

    def watch(kind: int, seat: int, detail: int) -> None:
        picks = kind in (event.HEAR, event.QUESTION_SLOT, event.ACTION_SLOT)
        happened = Event(
            kind=event.KINDS[kind],
            round=table.round,
            seat=seat,
            card=table.card,
            position=table.used,
            slot=detail if picks else None,
            other=detail if kind in (event.STEAL, event.WRONG_STEAL) else None,
            amount=detail if kind == event.MOVE else 0,
            fields=tuple(player.field for player in players),
            chips=tuple(player.chip for player in players),
        )
        events.append(happened)

    table.watch = watch
    play_races(*state, game, blank(race, 1), np.zeros(1, np.bool_))
    return tuple(events)


def _uncompiled(state: State) -> State:
    table, players, cards, slots = map(plain, state[:4])
    table.watch = None
    return State(table, players, cards, slots, state.suns.tolist())
