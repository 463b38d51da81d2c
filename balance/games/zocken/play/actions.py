"""Which chip actions are open to a player. It all follows from what everybody sees."""

from balance.games.compiled import jitable
from balance.games.zocken.play.state import (
    DISCARD,
    EXTRA_ROLL,
    EXTRA_TURN,
    FAILED,
    FORCE_DRAW,
    LOST,
    NOT_YET,
    SWAP,
    Player,
    Table,
)
from balance.games.zocken.rules import MOST_BOUGHT_TURNS


@jitable
def can_target(table: Table, action: int, opponent: int) -> bool:
    """Whether a swap or a forced draw may be aimed at this opponent."""
    empty_too = table.swap_empty_hand if action == SWAP else table.last_round_draw
    return bool(empty_too or table.hand_sizes[opponent] > 0)


@jitable
def open_actions(table: Table, me: Player, purse: int) -> int:
    """One bit for each action that the player can buy now with `purse` chips."""
    holding = table.hand_sizes[me.seat] > 0
    can_draw = table.draw_pile > 0 or (table.reshuffle and table.discards > 0)
    actions = 0
    if table.result == NOT_YET:
        actions |= 1 << EXTRA_ROLL
    elif holding and me.bought[EXTRA_TURN] < MOST_BOUGHT_TURNS:
        actions |= 1 << EXTRA_TURN
    if can_draw and (table.result == FAILED or (table.result == LOST and table.discard_lost_card)):
        actions |= 1 << DISCARD
    opponent = clockwise(table, me.seat, 1)
    for step in range(2, table.players):  # one with cards is a target for either action
        if table.hand_sizes[opponent]:
            break
        opponent = clockwise(table, me.seat, step)
    if holding and can_target(table, SWAP, opponent):
        actions |= 1 << SWAP
    if can_draw and can_target(table, FORCE_DRAW, opponent):
        actions |= 1 << FORCE_DRAW
    for action in range(EXTRA_TURN + 1):
        actions &= ~(int(table.cost[action] > purse) << action)
    return int(actions & me.may_buy)


@jitable
def can_buy(table: Table, action: int) -> bool:
    return bool(table.can_buy >> action & 1)


@jitable
def clockwise(table: Table, seat: int, steps: int) -> int:
    seat += steps
    return int(seat - table.players if seat >= table.players else seat)
