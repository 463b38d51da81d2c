"""The `expert` bot: expectimax over one turn, with the value network judging how the turn ends."""

import math

from balance.errors import BalanceError
from balance.games.zocken.play.actions import (
    ACTIONS,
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
from balance.games.zocken.play.network import (
    CARD,
    FRESH,
    NOTHING,
    OWN,
    RIVAL,
    SEAT,
    TAKEN,
    UNITS,
    Terms,
    counts_row,
    tie_row,
)
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.play.table import NONE, NOT_YET, Cards, Player, Table, clockwise
from balance.sim.compiled import jitable, not_inlined
from balance.text.language import say

LARGEST_HAND = 8  # that it was trained with
MARGIN = 1.002  # a purchase must gain more than the network's noise
BURDEN = 0.6  # the part of a given card's extra effort that its new owner is taken to bear
GIFT = 3  # chips, by which to judge what a lost card's reward does for an opponent


def untrained_for(setup: Setup) -> str | None:
    """What this game has that the expert was never trained for, in words, if anything."""
    if setup.rules.won_by_chips:
        return say("a game won by chips")
    if any(each.card.penalty for each in setup.cards):
        return say("cards with a penalty")
    if len(setup.rules.open_actions) < len(ACTIONS):
        return say("a game with fewer chip actions than Zocken")
    if setup.hand_size > LARGEST_HAND:
        return say("hands of more than {most} cards", most=LARGEST_HAND)
    return None


def check_trained(setup: Setup) -> None:
    """Refuses to seat the expert in a game that it has not learned."""
    if unknown := untrained_for(setup):
        raise BalanceError(
            say('the bot "expert" was not trained for {game}; use "smart" instead', game=unknown)
        )


@jitable
def _chance(
    table: Table,
    terms: Terms,
    me: Player,
    own: tuple[int, int, bool, int],
    trade: tuple[int, int, float],
    rival: tuple[int, int, float],
) -> float:
    """The chance of winning the game, if the turn ends with these changes to `me.sums`.

    `own` is the cards and chips held, whether a turn is bought, and the row of the card won.
    `trade` is the rows of a card given and one got, and the chance that they do change hands.
    `rival` is an opponent, the chips that they gain, and how much of a card.
    """
    size, chips, again, won = own
    given, got, traded = trade
    other, gift, burden = rival
    later, theirs, purse = other > me.seat, table.hand_sizes[other], table.chips[other]
    before = counts_row(table, RIVAL, later, theirs, purse)
    after = counts_row(table, RIVAL, later, theirs + (gift == 0), purse + gift)
    mine = counts_row(table, OWN, again, size, chips)
    for unit in range(UNITS):
        me.units[unit] = (
            me.sums[unit]
            + terms[mine][unit]
            - terms[won][unit]
            + traded * (terms[got][unit] - terms[given][unit])
            + burden * (terms[after][unit] - terms[before][unit])
        )
    if size == 0:
        for seat in range(table.players):
            if seat != me.seat:
                held = table.hand_sizes[seat] + (seat == other and gift == 0 and burden == 1)
                row = tie_row(table, seat > me.seat, held, chips - table.chips[seat])
                for unit in range(UNITS):
                    me.units[unit] += terms[row][unit]
    elif me.last_turn and not again:
        return 0.0
    odds = me.units[0] - max(me.units[UNITS // 2], 0.0)
    for unit in range(1, UNITS // 2):
        odds += max(me.units[unit], 0.0) - max(me.units[UNITS // 2 + unit], 0.0)
    return 1 / (1 + math.exp(min(-odds, 50.0)))


@jitable
def _look(table: Table, terms: Terms, me: Player) -> None:
    """Add up the terms of the seat, the opponents and the hand."""
    for unit in range(UNITS):
        me.sums[unit] = terms[SEAT + me.seat][unit]
    me.last_turn = 0
    for each in range(table.players + table.hand_sizes[me.seat]):
        if each >= table.players:
            row = CARD + me.hand[each - table.players]
        elif each != me.seat:
            size = table.hand_sizes[each]
            row = counts_row(table, RIVAL, each > me.seat, size, table.chips[each])
            me.last_turn |= size == 0 and table.last_round_draw + table.swap_empty_hand == 0
        else:
            continue
        for unit in range(UNITS):
            me.sums[unit] += terms[row][unit]


@not_inlined
def _ending(
    table: Table,
    cards: Cards,
    terms: Terms,
    me: Player,
    action: int,
    chips: int,
    won: int,
    place: int,
    other: int,
) -> float:
    """The chance after this action or PASS, having won the card in place `won`, or NONE.

    The action is done with the card in `place`, and to `other`. It is not checked or paid for.
    """
    size, gone = table.hand_sizes[me.seat], NOTHING
    if won != NONE:
        size, gone = size - 1, CARD + me.hand[won]
    given, got, traded, gift, burden = NOTHING, NOTHING, 0.0, 0, 0.0
    if action == DISCARD:
        given, got, traded = CARD + me.hand[place], FRESH, 1.0
    elif action == FORCE_DRAW:
        burden = 1.0
    elif action == ATTEMPT:  # that `other` wins
        gift, burden = GIFT * table.chip_unit, 1.0
    elif action == SWAP:
        given, theirs = CARD + me.hand[place], table.hand_sizes[other]
        if theirs:
            got, traded = TAKEN, theirs / (theirs + table.swap_back)
            harder = cards[me.hand[place]].effort * theirs / table.hand_effort[min(theirs, 9)] - 1
            burden = traded * min(BURDEN * harder, 0.9)
        else:
            size, traded, burden = size - 1, 1.0, 1.0
    own = size, chips, action == EXTRA_TURN, gone
    return _chance(table, terms, me, own, (given, got, traded), (other, gift, burden))


@jitable
def _hardest(table: Table, cards: Cards, me: Player, but: int) -> int:
    worst, most = NONE, 0.0
    for place in range(table.hand_sizes[me.seat]):
        if place != but and cards[me.hand[place]].effort > most:
            worst, most = place, cards[me.hand[place]].effort
    return worst


@not_inlined
def expert_move(table: Table, cards: Cards, terms: Terms, me: Player) -> Choice:
    """The best move by expectimax over this turn, with the network valuing each ending."""
    seat, size, chips = me.seat, table.hand_sizes[me.seat], table.chips[me.seat]
    rolled = table.result != NOT_YET
    _look(table, terms, me)
    plain = _ending(table, cards, terms, me, PASS, chips, NONE, 0, seat)

    # Whom a card would hurt most, and whose chips would matter least.
    shared = False
    for place in range(0 if rolled else size):
        shared |= cards[me.hand[place]].p_lost > 0
    leader = laggard = clockwise(table, seat, 1)
    most, least, harm = -1.0, 1.0, 0.0
    for step in range(1, table.players):
        other = clockwise(table, seat, step)
        for action in (FORCE_DRAW, ATTEMPT):
            if action == ATTEMPT:
                if not shared:
                    continue
            elif table.hand_sizes[other] + table.last_round_draw + table.swap_empty_hand == 0:
                continue
            chance = _ending(table, cards, terms, me, action, chips, NONE, 0, other)
            if action == ATTEMPT:
                loss = (plain - chance) / (GIFT * table.chip_unit)
                harm += loss / (table.players - 1)
                if loss < least:
                    laggard, least = other, loss
            elif chance > most:
                leader, most = other, chance

    # The best end to a turn in which no card is won, then to one in which each card is.
    may_act = table.action == PASS and (table.bought_turn_action or not me.bought_turn)
    best, top = (ATTEMPT, 0, laggard), -1.0
    failed = spent_in_vain = swapped = 0.0
    for won in range(NONE, 0 if rolled else size):
        card = cards[me.hand[max(won, 0)]]
        paid = 0 if won == NONE else int(card.chips + 0.5)
        held = chips + (min(paid, table.bank) if table.bank_limit else paid)
        purse = held if table.spend_winnings else chips
        worst = _hardest(table, cards, me, won)
        move, value, extra, discarded = PASS, 0.0, NONE * 1.0, 0.0
        for action in (PASS, EXTRA_ROLL, DISCARD, SWAP, FORCE_DRAW, EXTRA_TURN):
            price, after, place = 0, won, worst
            if action != PASS:
                price = table.cost[action]
                if rolled or action == EXTRA_ROLL:
                    if not can_buy(table, action):
                        continue
                elif not (may_act and me.may_buy >> action & 1) or price > purse:
                    continue
                if action == DISCARD:  # follows a failure, so it is paid from the chips of now
                    if not rolled and (won == NONE or price > chips):
                        continue
                    after, place = NONE, table.attempted_place if rolled else won
                    price += held - chips
                elif action == EXTRA_ROLL:  # paid before the bank pays
                    if won != NONE and card.p_spent == 0:
                        continue
                elif (worst == NONE and action != FORCE_DRAW) or not can_target(
                    table, action, leader
                ):
                    continue
            chance = _ending(table, cards, terms, me, action, held - price, after, place, leader)
            if action == EXTRA_ROLL:
                extra = chance
            elif action == DISCARD and not rolled:
                discarded = chance
            elif action == PASS or chance > value * MARGIN:
                move, value = action, chance
            if action == SWAP and won == NONE:
                swapped = chance
        if rolled:
            return move, max(worst, 0), leader
        if won == NONE:
            failed, spent_in_vain = value, extra
            continue

        missed = max(failed, discarded)
        lost = missed if table.discard_lost_card else failed
        lost -= card.chips * (least if card.duel else harm) if card.p_lost > 0 else 0.0
        how = ATTEMPT
        chance = card.p * value + card.p_lost * lost + (1 - card.p - card.p_lost) * missed
        if extra >= 0:
            kept = card.p_extra - card.p_bought  # won with the chip still in hand
            beaten = max(1 - card.p_spent - kept - card.p_lost_kept, 0.0)
            with_roll = kept * value + card.p_bought * extra + beaten * missed
            with_roll += (card.p_spent - card.p_bought) * spent_in_vain + card.p_lost_kept * lost
            with_roll += card.p_lost_spent * (lost - failed) * (not table.discard_lost_card)
            if with_roll > chance:
                how, chance = EXTRA_ROLL, with_roll
        chance += 1e-9 * card.p  # when the game is lost anyway
        if chance > top:
            best, top = (how, won, laggard), chance
        # Buying can wait for the roll, except to be rid of the only card there is to roll for.
        if size == 1 and can_buy(table, SWAP) and can_target(table, SWAP, leader):
            theirs = table.hand_sizes[leader]
            if theirs:
                p = min(theirs / table.hand_effort[min(theirs, 9)], 1.0)
                p += (card.p - p) * table.swap_back / (theirs + 1)
                left = held - table.cost[SWAP]
                out = _ending(table, cards, terms, me, PASS, left, won, 0, leader)
                swapped += p * (out - swapped)
            if swapped > top * MARGIN:
                return SWAP, 0, leader
    return best
