"""The smart bot. It counts everything in turns, and buys what saves more than its chips would.

A turn that an opponent loses counts by that opponent's share of the threat.
"""

from balance.compiled import jitable
from balance.zocken.game.legal import can_buy, can_target, clockwise
from balance.zocken.game.state import (
    ATTEMPT,
    DISCARD,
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

CHIP_WORTH = 0.5
PLENTY = 2.0
INCOME = 0.3
URGENCY = 1.0
RESERVE = 0.5
LATER = 0.5
SPITE = 1.0
HORIZON = 1.0
WEALTH = 0.1
BEHIND = 1.5
LOST_CAUSE = 100.0  # turns: more than any purchase could otherwise save


@jitable
def _leader(table: Table, seat: int) -> tuple[int, float, float, int]:
    """The most dangerous opponent, their share of the threat and effort left; and the least."""
    leader, laggard, most, least, total, nearest = 0, 0, -1.0, 0.0, 0.0, 0.0
    for step in range(1, table.players):
        opponent = clockwise(table, seat, step)
        size = min(table.hand_sizes[opponent], len(table.hand_effort) - 1)
        effort = table.hand_effort[size]
        threat = (1 + WEALTH * table.chips[opponent]) / (1 + effort * effort * effort)
        if opponent > seat:  # they go out unanswered
            threat *= BEHIND
        total += threat
        if threat > most and can_target(table, FORCE_DRAW, opponent):
            leader, most, nearest = opponent, threat, effort
        if step == 1 or threat < least:
            laggard, least = opponent, threat
    return leader, most / total, nearest, laggard


@jitable
def _force_gain(table: Table, seat: int, leader: int, share: float) -> float:
    """The turns that a forced draw on the leader is worth."""
    theirs = table.hand_sizes[leader]
    if table.hand_sizes[seat] == 0:  # only the tie-break is left to lose
        ahead = table.chips[seat] - table.chips[leader]
        if theirs == 0:
            return LOST_CAUSE if ahead <= 0 else 0.0
        return LOST_CAUSE if theirs == 1 and leader > seat and ahead <= 5 else 0.0
    if theirs == 0:
        return LOST_CAUSE
    gain: float = SPITE * share * table.fresh_effort
    if leader < seat and table.last_round_draw:
        return gain * LATER  # there is time to stop them once they are out
    return gain * (1 + URGENCY) if theirs == 1 else gain


@jitable
def smart_move(table: Table, cards: Cards, me: Player) -> Choice:
    seat = me.seat
    size, chips = table.hand_sizes[seat], table.chips[seat]
    leader, share, theirs, laggard = _leader(table, seat)
    mine, worst, hardest, ending, reactive = 0.0, 0, 0.0, False, False
    for place in range(size):
        effort = cards[me.hand[place]].effort
        mine += effort
        if effort > hardest:
            worst, hardest = place, effort
    for opponent in range(table.players):
        if opponent != seat:
            ending |= table.hand_sizes[opponent] == 0
            reactive |= opponent < seat and table.hand_sizes[opponent] == 1

    # A chip is worth less the more there are for the turns that are left.
    left = min(mine, HORIZON * theirs + 1)
    worth = CHIP_WORTH * left / (left + chips / PLENTY + 0.01)
    spare = chips  # what can go without losing the means to stop a player who goes out
    if reactive and table.last_round_draw and not ending and chips >= table.cost[FORCE_DRAW]:
        spare -= table.cost[FORCE_DRAW]

    move, profit = PASS, 0.0
    for action in range(DISCARD, EXTRA_TURN + 1):
        if not can_buy(table, action):
            continue
        if action == DISCARD:
            gain = cards[table.attempted].effort - table.fresh_effort
        elif action == EXTRA_TURN:
            gain = LOST_CAUSE / 2 if ending else 1.0
        elif share < 0:
            continue
        elif action == FORCE_DRAW:
            gain = _force_gain(table, seat, leader, share)
        elif table.hand_sizes[leader] == 0:
            gain = 2 * LOST_CAUSE if table.swap_empty_hand else 0.0
        else:
            held = table.hand_sizes[leader]
            gain = (hardest - theirs / held) * (1 + share) * held / (held + table.swap_back)
        gain -= worth * table.cost[action] + (RESERVE if table.cost[action] > spare else 0.0)
        if gain > profit:
            move, profit = action, gain
    if table.result != NOT_YET:
        return move, worst, leader
    if move == SWAP and size == 1:
        return move, worst, leader

    # Each card, with the best use of the turn's action: the extra roll, a discard, or what is above.
    cost = table.cost[EXTRA_ROLL]
    price = worth * cost + (RESERVE if cost > spare else 0.0)
    discard = table.cost[DISCARD] <= spare and me.may_buy >> DISCARD & 1 and not ending
    best, attempt, top = 0, ATTEMPT, -LOST_CAUSE
    for place in range(size):
        card = cards[me.hand[place]]
        gain, how = 0.0, ATTEMPT
        if discard:
            fails = 1 - card.p - (0.0 if table.discard_lost_card else card.p_lost)
            gain = fails * (card.effort - table.fresh_effort - worth * table.cost[DISCARD])
        gain = max(gain, profit)
        p = card.p
        if can_buy(table, EXTRA_ROLL):
            stake = LOST_CAUSE / 2 if ending else card.effort + worth * card.chips
            rolled = (card.p_extra - p) * stake + card.p_spent * (-price - profit) + profit
            if rolled > gain:
                gain, how, p = rolled, EXTRA_ROLL, card.p_extra
        score = gain + INCOME * p * card.chips * worth + EASE * p
        if ending:
            enough = chips + card.chips * table.spend_winnings >= table.cost[FORCE_DRAW]
            score = p + enough
        if score > top:
            best, attempt, top = place, how, score
    return attempt, best, laggard


EASE = 1.0
