"""What a game's standings say about its tension: comebacks, lead changes and the margin.

A loop keeps `STANDINGS` among the fields of one of its records. After each round it fills in
`standings` and calls `after_round`, and at the end `after_game`. A set of seats is a number with
one bit for each seat.
"""

from typing import Any

import numpy as np

from balance.defaults import TABLE_SIZES
from balance.sim.compiled import jitable

MOST_ROUNDS = 10_000
STAGES = 10  # a game is looked at after each such part of its rounds
STANDINGS = (
    ("standings", np.int64, (max(TABLE_SIZES),)),
    ("last_leader", np.int64),  # a set of one seat, or of none
    ("lead_changes", np.int64),
    ("highest", np.uint8, (MOST_ROUNDS + 1,)),  # by round: the seats with the highest standing
)


def blank_tension(games: int) -> tuple[Any, ...]:
    """The arrays that `after_game` fills: `comeback`, `lead_changes`, `margin` and `ahead`."""
    return (
        np.full(games, np.nan),
        np.zeros(games, np.int32),
        np.zeros(games),
        np.zeros((games, STAGES), np.uint8),
    )


@jitable
def after_round(record: Any, players: int, round: int) -> Any:
    """Notes who is ahead after this round, and returns the highest standing. Rounds go from 1."""
    if round == 1:
        record.last_leader = record.lead_changes = 0
    best, seats = record.standings[0], 0
    for seat in range(1, players):
        best = max(best, record.standings[seat])
    for seat in range(players):
        seats |= (record.standings[seat] == best) << seat
    record.highest[round] = seats
    # Without branches, as who leads is too random for the processor to foresee.
    new = (seats & (seats - 1) == 0) & (seats != record.last_leader)
    record.lead_changes += new & (record.last_leader != 0)
    record.last_leader += new * (seats - record.last_leader)
    return best


@jitable
def after_game(record: Any, players: int, rounds: int, winners: int, game: int, out: Any) -> None:
    """Fills this game's row of `out`, from `blank_tension`. Only a finished game has `winners`.

    `comeback` is the share of the win that goes to seats which were behind at half time. It stays
    NaN for a game that is unfinished or has one round. `ahead[game, stage]` is the seats with the
    highest standing after round ⌊rounds × (stage + 1) ÷ STAGES⌋, and none if that is round 0.
    """
    comeback, lead_changes, margin, ahead = out
    best, second = record.standings[0], record.standings[1]
    best, second = max(best, second), min(best, second)
    for seat in range(2, players):
        second = max(second, min(best, record.standings[seat]))
        best = max(best, record.standings[seat])
    lead_changes[game], margin[game] = record.lead_changes, best - second
    for stage in range(STAGES):
        ahead[game, stage] = record.highest[rounds * (stage + 1) // STAGES]
    if winners and rounds > 1:
        behind, came_back, shares = winners & ~int(record.highest[rounds // 2]), 0, 0
        for seat in range(players):
            came_back += behind >> seat & 1
            shares += winners >> seat & 1
        comeback[game] = came_back / shares
