"""The `smart` bot in a game won by chips: the move after which it is likeliest to finish ahead.

Every turn still to come is taken to bring the deck's usual gain, with its usual variance. So early
on the bot goes by mean gain, and near the end it gambles when behind and plays safe when ahead.
"""

import math

import numpy as np

from balance.games.zocken.play.actions import (
    ATTEMPT,
    DISCARD,
    EXTRA_ROLL,
    EXTRA_TURN,
    PASS,
    Choice,
    can_buy,
)
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.play.table import NOT_YET, Cards, Player, Table, clockwise
from balance.sim.compiled import jitable, not_inlined

SLOPE = 1.7  # at which the logistic curve is closest to the normal one
DOUBT = 0.02  # the variance of a lead when no turn is left; equal chips then count half
MARGIN = 1.001  # an extra turn must raise the chance by more, so a sure winner stops buying
SLIVER = 1e-9  # of a chance: more than rounding, and less than any real difference
LEAST_GAIN = 0.05  # chips a turn, by which to count the rounds to a target in a barren deck


def usual_turn(setup: Setup, cards: Cards) -> tuple[float, float]:
    """The mean and variance of the chips that one turn brings.

    Cards count by the turns they take to win, and the worst are left lying in the hand or market.
    """
    rules, p, gain = setup.rules, cards["p"], cards["gain"]
    rounds = rules.rounds if rules.win == "rounds" else rules.target / max(gain.mean(), LEAST_GAIN)
    turns = max(rounds * (setup.players if rules.market else 1), 1)
    offered = rules.market or setup.hand_size
    seen = min(offered + turns * p.mean() / 2, len(cards))
    played = gain >= np.quantile(gain, (offered - 1) / seen, method="lower")
    weights = played / np.maximum(p, 1 / turns)
    squares = p * (cards["chips"] ** 2 + cards["spread"] ** 2) + (1 - p) * cards["penalty"] ** 2.0
    mean = np.average(gain, weights=weights)
    return mean, max(np.average(squares, weights=weights) - mean**2, 0.0)


@jitable
def _rounds_left(table: Table, seat: int, chips: float, other: int, gift: float) -> float:
    """After this one, if the turn ends as for `_chance`. With a target, it is an estimate."""
    if table.rounds:
        return float(table.rounds - table.round)
    pace, nearest = max(table.usual_gain, LEAST_GAIN), 0.0
    for each in range(table.players):
        held = chips if each == seat else table.chips[each] + gift * (each == other)
        if held >= table.target:
            return 0.0
        nearest = max(nearest, held + pace * (each > seat))
    left = max((table.target - nearest) / pace + 0.5, 1.0 if seat == table.players - 1 else 0.25)
    return float(min(left, table.round_limit - table.round))


@not_inlined
def _chance(table: Table, seat: int, chips: float, other: int, gift: float) -> float:
    """Of winning, if `seat` ends its turn with `chips` and `other` gets `gift`."""
    left, chance = _rounds_left(table, seat, chips, other, gift), 1.0
    for each in range(table.players):
        if each != seat:
            waiting = each > seat  # for its turn in this round
            lead = chips - table.chips[each] - gift * (each == other) - waiting * table.usual_gain
            doubt = math.sqrt((2 * left + waiting) * table.usual_variance + DOUBT)
            chance /= 1 + math.exp(min(-SLOPE * lead / doubt, 100.0))
    return chance


@jitable
def _stuck(table: Table, cards: Cards, me: Player) -> float:
    """The chips that a hand of poor cards loses until the first of them is won and replaced."""
    left = _rounds_left(table, me.seat, float(table.chips[me.seat]), me.seat, 0.0)
    least = math.inf
    for place in range(table.hand_sizes[me.seat]):
        card = cards[me.hand[place]]
        least = min(least, (table.usual_gain - card.gain) * left / (1 + card.p * left))
    return least


@jitable
def _laggard(table: Table, seat: int) -> int:
    """The opponent whose winning a duel would matter least."""
    laggard, least = seat, math.inf
    for step in range(1, table.players):
        other = clockwise(table, seat, step)
        held = table.chips[other] + table.usual_gain * (other > seat)
        if held < least:
            laggard, least = other, held
    return laggard


@not_inlined
def _endings(
    table: Table, cards: Cards, me: Player, place: int, chips: int, pays: float
) -> tuple[float, float, float]:
    """The chance of winning the game if this card is won, lost to another, or failed by all."""
    seat, card = me.seat, cards[me.hand[place]]
    # A score stands in as its mean, one standard deviation up or down.
    won = _chance(table, seat, chips + pays + card.spread, seat, 0.0)
    if card.spread:
        won = (won + _chance(table, seat, chips + pays - card.spread, seat, 0.0)) / 2
    kept, lost = float(max(chips - card.penalty, 0)), 0.0
    if card.duel:
        lost = _chance(table, seat, kept, _laggard(table, seat), card.chips)
    elif card.p_lost:
        for step in range(1, table.players):
            other = clockwise(table, seat, step)
            lost += _chance(table, seat, kept, other, card.chips) / (table.players - 1)
    return won, lost, _chance(table, seat, kept, seat, 0.0)


@not_inlined
def _best_attempt(
    table: Table, cards: Cards, me: Player, chips: int, may_roll: bool
) -> tuple[int, int, float]:
    """How to roll, for which card, and the chance of winning the game that this leaves."""
    price, move, best, top = table.cost[EXTRA_ROLL], ATTEMPT, 0, -1.0
    for place in range(table.hand_sizes[me.seat]):
        how, card = ATTEMPT, cards[me.hand[place]]
        won, lost, failed = _endings(table, cards, me, place, chips, card.chips)
        chance = card.p * won + card.p_lost * lost + (1 - card.p - card.p_lost) * failed
        if may_roll and card.p_spent and card.p_extra:
            # The roll may raise a score, so the reward is worked back from the mean gain.
            paid = card.gain_extra + card.p_spent * price + (1 - card.p_extra) * card.penalty
            pays, kept = paid / card.p_extra, card.p_extra - card.p_bought
            if card.spread:
                won = _endings(table, cards, me, place, chips, pays)[0]
            rolled = kept * won + card.p_lost_kept * lost
            rolled += max(1 - card.p_spent - kept - card.p_lost_kept, 0.0) * failed
            won, lost, failed = _endings(table, cards, me, place, chips - price, pays)
            rolled += card.p_bought * won + card.p_lost_spent * lost
            rolled += max(card.p_spent - card.p_bought - card.p_lost_spent, 0.0) * failed
            if rolled > chance * (1 + SLIVER):
                how, chance = EXTRA_ROLL, rolled
        chance *= 1 + SLIVER * math.atan(card.gain)  # when the game is decided anyway
        if chance > top:
            move, best, top = how, place, chance
    return move, best, top


@not_inlined
def chip_move(table: Table, cards: Cards, me: Player) -> Choice:
    """It never swaps, which it cannot value, nor forces a draw, which widens a rival's choice."""
    seat, chips = me.seat, table.chips[me.seat]
    if table.result == NOT_YET:
        if table.hand_sizes[seat] == 0:
            return PASS, 0, 0
        move, place, _ = _best_attempt(table, cards, me, chips, can_buy(table, EXTRA_ROLL))
        return move, place, _laggard(table, seat)
    move = PASS
    # In a market, the next player would be the first to gain by a discard.
    may_discard = can_buy(table, DISCARD) and not table.market
    if may_discard and _stuck(table, cards, me) > table.cost[DISCARD]:
        move = DISCARD
    if can_buy(table, EXTRA_TURN):
        left = chips - table.cost[EXTRA_TURN]
        may_roll = table.bought_turn_action != 0 and me.may_buy >> EXTRA_ROLL & 1 != 0
        may_roll &= left >= table.cost[EXTRA_ROLL]
        again = _best_attempt(table, cards, me, left, may_roll)[2]
        if again > MARGIN * _chance(table, seat, float(chips), seat, 0.0):
            move = EXTRA_TURN
    return move, 0, clockwise(table, seat, 1)
