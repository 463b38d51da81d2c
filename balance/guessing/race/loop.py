"""Whole races: the reader passes right, and the pieces move until one reaches the finish."""

from typing import Any

from balance.compiled import Stop, below, jitable, start_stream
from balance.guessing.race import event
from balance.guessing.race.batch import (
    GUESSING,
    READER_POINTS,
    READING,
    ROUNDS,
    SLOTS,
    SOLVER_POINTS,
    SPENT,
    STEALING,
    STOLEN,
    UNSOLVED,
)
from balance.guessing.race.round import note, play_round
from balance.guessing.race.state import NONE, Players, Slots, Table


@jitable
def _move(table: Table, players: Players, suns: Any, seat: int, points: int) -> bool:
    """Whether the piece reaches the finish."""
    me = players[seat]
    start = me.field
    me.field = min(table.track, start + points)
    note(table, event.MOVE, seat, points)
    if me.field == table.track:
        return True
    if table.chips and table.chip_returns and not me.chip and suns[me.field] > suns[start]:
        me.chip = 1
        note(table, event.CHIP, seat, 0)
    return False


def play_races(
    table: Table,
    players: Players,
    cards: Any,
    slots: Slots,
    suns: Any,
    first: int,
    out: Any,
    stop: Stop,
) -> None:
    """Play one race for each row of `out`, the arrays of a `Batch`."""
    winners, rounds, steals, points, counts = out
    for game in range(len(winners)):
        if stop[0]:
            return
        for seat in range(table.players):
            me = players[seat]
            me.field, me.sits_out, me.chip = 0, 0, table.chips
        group = (first + game) % len(counts)
        table.round, table.reader, winner = 0, 0, NONE
        while winner == NONE and table.round < table.round_limit:
            table.round += 1
            # A stream a round, so that other rules still meet the same cards and the same minds.
            start_stream(table.luck, table.key, first + game, table.round)
            row = table.card = below(table.luck, len(cards))
            card, reader = cards[row], table.reader
            solver = play_round(table, players, card, slots)

            stolen, reached = table.stolen_from != NONE, slots[card.first + table.used - 1]
            if solver == NONE:
                for_reader, for_solver = card.unsolved, 0
            else:
                for_reader = 0 if stolen else reached.reader
                for_solver = table.steal_points if stolen else reached.solver
                points[game, solver, STEALING if stolen else GUESSING] += for_solver
            points[game, reader, READING] += for_reader
            steals[game] += stolen
            counts[group, row, ROUNDS] += 1
            counts[group, row, SLOTS] += table.used
            counts[group, row, UNSOLVED] += solver == NONE
            counts[group, row, STOLEN] += stolen
            counts[group, row, SPENT] += table.attempts
            counts[group, row, READER_POINTS] += for_reader
            counts[group, row, SOLVER_POINTS] += for_solver

            for turn in range(2):
                reads = turn != table.reader_first  # the solver has turn 0, unless that is set
                seat, ahead = (reader, for_reader) if reads else (solver, for_solver)
                if winner == NONE and ahead and _move(table, players, suns, seat, ahead):
                    winner = seat
            for seat in range(table.players):
                players[seat].sits_out = seat == table.stolen_from
            table.reader = reader - 1 if reader else table.players - 1
        winners[game], rounds[game] = winner, table.round
        note(table, event.UNFINISHED if winner == NONE else event.WIN, max(0, winner), 0)
