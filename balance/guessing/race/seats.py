"""Whose turn is next, and who knows the answer."""

from balance.compiled import jitable
from balance.guessing.race.state import NONE, Players, Table


@jitable
def next_guesser(table: Table, players: Players, seat: int) -> int:
    """Clockwise, past the reader and whoever misses the round. A lone guesser follows themself."""
    for _ in range(table.players):
        seat = seat + 1 if seat + 1 < table.players else 0
        if seat != table.reader and not players[seat].sits_out:
            return seat
    return NONE


@jitable
def knows(table: Table, players: Players, seat: int) -> bool:
    return bool(table.heard > players[seat].bar)
