"""The plain bots. Each is given the table, the cards in the box and its own player, and no more."""

from balance.compiled import below, compiled_as, jitable
from balance.zocken.game.legal import can_buy, can_target, clockwise
from balance.zocken.game.state import (
    ATTEMPT,
    EXTRA_ROLL,
    EXTRA_TURN,
    FORCE_DRAW,
    NOT_YET,
    PASS,
    SWAP,
    Cards,
    Choice,
    Player,
    Table,
)


@jitable
def simple_move(table: Table, cards: Cards, me: Player) -> Choice:
    """The likeliest card, against the player on the left. Only `extra-roll` may buy the roll."""
    best, chance = 0, -1.0
    for place in range(table.hand_sizes[me.seat]):
        p = cards[me.hand[place]].p
        if p > chance:
            best, chance = place, p
    return EXTRA_ROLL if can_buy(table, EXTRA_ROLL) else ATTEMPT, best, clockwise(table, me.seat, 1)


@jitable
def random_move(table: Table, me: Player) -> Choice:
    """Any open action or none, all equally likely, with any card and any fit opponent."""
    move = below(me.whim, ATTEMPT + 1)
    while move <= EXTRA_TURN and not can_buy(table, move):
        move = below(me.whim, ATTEMPT + 1)
    if move == ATTEMPT and table.result != NOT_YET:
        move = PASS
    while True:
        opponent = clockwise(table, me.seat, 1 + below(me.whim, table.players - 1))
        if not SWAP <= move <= FORCE_DRAW or can_target(table, move, opponent):
            return move, below(me.whim, table.hand_sizes[me.seat]), opponent


@compiled_as(lambda me: (PASS, 0, 0))
def user_move(me: Player) -> Choice:
    """Games with a user's bot are never compiled."""
    choice: Choice = me.ask()
    return choice
