"""The bots. Each is given the table, the cards in the box and its own player, and no more."""

import math

from balance.games.zocken.play.actions import (
    ATTEMPT,
    DISCARD,
    EXTRA_ROLL,
    EXTRA_TURN,
    FORCE_DRAW,
    PASS,
    SWAP,
    Choice,
    can_buy,
    can_target,
)
from balance.games.zocken.play.chip_bot import chip_move
from balance.games.zocken.play.expert import LARGEST_HAND, expert_move
from balance.games.zocken.play.network import Terms
from balance.games.zocken.play.state import EXPERT, RANDOM, ROLLER, SIMPLE, SMART, USER
from balance.games.zocken.play.table import NOT_YET, Cards, Player, Table, clockwise
from balance.games.zocken.rules import MOST_HAND
from balance.sim.compiled import below, compiled_as, jitable

# The smart bot's weights, from a search over decks and table sizes, against itself and others.
CHIP_WORTH = 0.5  # turns, while chips are scarce
PLENTY = 2.0  # chips for each turn left, at which that worth is halved
HORIZON = 0.35  # the part of the leader's effort for which the game is trusted to last
INCOME = 1.5  # chips won early can still be used
BEHIND = 4.0  # a later seat goes out unanswered
SPITE = 0.35  # what a forced draw is worth, of the effort it adds
LATER = 0.3  # and of that, if there is still time once they are out
THE_GAME = 100.0  # turns: more than a purchase could otherwise save


@jitable
def choose_move(table: Table, cards: Cards, terms: Terms, me: Player) -> Choice:
    """Asks this player's bot for its next move."""
    if me.bot == EXPERT and table.hand_sizes[me.seat] <= LARGEST_HAND:
        return expert_move(table, cards, terms, me)
    if me.bot == SMART or me.bot == EXPERT:
        if table.won_by_chips:
            return chip_move(table, cards, me)
        return _smart_move(table, cards, me)
    if me.bot == SIMPLE or me.bot == ROLLER:
        if table.won_by_chips:
            return _greedy_move(table, cards, me)
        return _simple_move(table, cards, me)
    if me.bot == RANDOM:
        return _random_move(table, me)
    if me.bot == USER:
        return _user_move(me)
    raise ValueError("no such bot")


@jitable
def _simple_move(table: Table, cards: Cards, me: Player) -> Choice:
    """The likeliest card, against the player on the left. Only `extra-roll` may buy the roll."""
    best, chance = 0, -1.0
    for place in range(table.hand_sizes[me.seat]):
        p = cards[me.hand[place]].p
        if p > chance:
            best, chance = place, p
    return EXTRA_ROLL if can_buy(table, EXTRA_ROLL) else ATTEMPT, best, clockwise(table, me.seat, 1)


@jitable
def _greedy_move(table: Table, cards: Cards, me: Player) -> Choice:
    """The card with the greatest mean gain; of equals, the first in the deck.

    Only `extra-roll` may buy the roll, and does where that adds more than it costs.
    """
    move, best, top = ATTEMPT, 0, 0.0
    for place in range(table.hand_sizes[me.seat]):
        card = cards[me.hand[place]]
        buys = can_buy(table, EXTRA_ROLL) and card.gain_extra > card.gain
        gain = card.gain_extra if buys else card.gain
        if place == 0 or gain > top or (gain == top and me.hand[place] < me.hand[best]):
            move, best, top = EXTRA_ROLL if buys else ATTEMPT, place, gain
    return move, best, clockwise(table, me.seat, 1)


@jitable
def _random_move(table: Table, me: Player) -> Choice:
    """Any open action or none, all equally likely, with any card and any fit opponent."""
    move = below(me.choices, ATTEMPT + 1)
    while move != ATTEMPT and not can_buy(table, move):
        move = below(me.choices, ATTEMPT + 1)
    if move == ATTEMPT and table.result != NOT_YET:
        move = PASS
    while True:
        opponent = clockwise(table, me.seat, 1 + below(me.choices, table.players - 1))
        if move >= ATTEMPT or can_target(table, move, opponent):
            return move, below(me.choices, table.hand_sizes[me.seat]), opponent


@compiled_as(lambda me: (PASS, 0, 0))
def _user_move(me: Player) -> Choice:
    """Games with a user's bot are never compiled."""
    choice: Choice = me.ask()
    return choice


@jitable
def _rivals(table: Table, seat: int) -> tuple[int, float, float, int]:
    """The leader, their share of the threat (below 0 if all are safe) and effort; the laggard."""
    leader, laggard, most, least, total, theirs = 0, 0, -1.0, 0.0, 0.0, 0.0
    for step in range(1, table.players):
        opponent = clockwise(table, seat, step)
        size = min(table.hand_sizes[opponent], MOST_HAND)
        # Chips add no threat: else a spare chip draws every attack, and seems to do harm.
        threat = table.hand_threat[size]
        if opponent > seat:
            threat *= BEHIND
        total += threat
        if threat > most and can_target(table, FORCE_DRAW, opponent):
            leader, most, theirs = opponent, threat, table.hand_effort[size]
        if step == 1 or threat < least:
            laggard, least = opponent, threat
    return leader, most / total, theirs, laggard


@jitable
def _force_gain(table: Table, seat: int, leader: int, share: float) -> float:
    held = table.hand_sizes[leader]
    if table.hand_sizes[seat] == 0:  # only the tie-break is left to lose
        ahead = table.chips[seat] - table.chips[leader]
        if held == 0:
            return THE_GAME if ahead <= 0 else 0.0
        return THE_GAME if held == 1 and leader > seat and ahead <= table.top_reward else 0.0
    if held == 0:
        return THE_GAME
    gain: float = SPITE * share * table.fresh_effort
    if leader < seat and table.last_round_draw:
        return gain * LATER
    return gain * 2 if held == 1 else gain


@jitable
def _pick(
    table: Table, cards: Cards, me: Player, worth: float, profit: float, ending: bool
) -> tuple[int, int]:
    """How to roll, and for which card. `profit` is what the turn's action could earn otherwise."""
    chips = table.chips[me.seat]
    discard = table.cost[DISCARD] <= chips and me.may_buy >> DISCARD & 1 and not ending
    best, attempt, top = 0, ATTEMPT, -math.inf
    for place in range(table.hand_sizes[me.seat]):
        card = cards[me.hand[place]]
        risk = worth * min(card.penalty, chips)
        gain, how, p = profit, ATTEMPT, card.p
        if discard:
            fails = 1 - p - (0.0 if table.discard_lost_card else card.p_lost)
            saved = card.effort - table.fresh_effort - worth * table.cost[DISCARD]
            gain = max(gain, fails * saved)
        if can_buy(table, EXTRA_ROLL):
            stake = THE_GAME / 2 if ending else card.effort + worth * card.chips + risk
            price = worth * table.cost[EXTRA_ROLL] + profit
            rolled = profit + (card.p_extra - p) * stake - card.p_spent * price
            if rolled > gain:
                gain, how, p = rolled, EXTRA_ROLL, card.p_extra
        score = gain + p * (INCOME * card.chips * worth + 0.1) - (1 - p) * risk
        if ending:  # a card that pays for a forced draw keeps the game going
            purse = chips + card.chips * table.spend_winnings
            score = p + (1 if table.last_round_draw and purse >= table.cost[FORCE_DRAW] else 0)
        if score > top:
            best, attempt, top = place, how, score
    return attempt, best


@jitable
def _smart_move(table: Table, cards: Cards, me: Player) -> Choice:
    """Counts everything in turns, and buys what saves more than its chips would.

    A turn that an opponent loses counts by that opponent's share of the threat.
    """
    seat = me.seat
    leader, share, theirs, laggard = _rivals(table, seat)
    mine, worst, hardest, ending = 0.0, 0, 0.0, False
    for place in range(table.hand_sizes[seat]):
        effort = cards[me.hand[place]].effort
        mine += effort
        if effort > hardest:
            worst, hardest = place, effort
    for each in range(table.players):
        ending |= table.hand_sizes[each] == 0
    left = min(mine, HORIZON * theirs + 1)
    worth = CHIP_WORTH * left / (left + table.chips[seat] / PLENTY + 0.01)

    move, profit, held = PASS, 0.0, table.hand_sizes[leader]
    for action in range(EXTRA_ROLL + 1, ATTEMPT):
        if not can_buy(table, action):
            continue
        if action == DISCARD:
            gain = cards[table.attempted].effort - table.fresh_effort
        elif action == EXTRA_TURN:
            gain = THE_GAME / 2 if ending else 1.0
        elif action == FORCE_DRAW and share >= 0:
            gain = _force_gain(table, seat, leader, share)
        elif action == SWAP and share >= 0 and held == 0:
            gain = 2 * THE_GAME if table.swap_empty_hand else 0.0
        elif action == SWAP and share >= 0:
            gain = (hardest - theirs / held) * (1 + share) * held / (held + table.swap_back)
        else:  # it never buys what it cannot value
            continue
        gain -= worth * table.cost[action]
        if gain > profit:
            move, profit = action, gain
    # Buying can wait for the roll, except to be rid of the only card there is to roll for.
    if table.result != NOT_YET or (move == SWAP and table.hand_sizes[seat] == 1):
        return move, worst, leader
    attempt, place = _pick(table, cards, me, worth, profit, ending)
    return attempt, place, laggard
