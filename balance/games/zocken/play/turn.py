"""The rules of play, from one turn to a whole game. They run both compiled and uncompiled."""

from typing import Any

from balance.games.zocken.play.actions import ATTEMPT, EXTRA_ROLL, PASS, carry_out, open_actions
from balance.games.zocken.play.bots import choose_move
from balance.games.zocken.play.network import Terms
from balance.games.zocken.play.state import NOBODY
from balance.games.zocken.play.table import (
    DEAL,
    DRAW,
    FAILED,
    LOST,
    MARKET,
    NONE,
    NOT_YET,
    OUT,
    PENALTY,
    TRY,
    TURN,
    UNFINISHED,
    WIN,
    WON,
    Cards,
    Piles,
    Player,
    Rewards,
    Table,
    can_draw,
    clockwise,
    discard,
    draw,
    note,
    note_purchase,
    take_market,
)
from balance.sim.compiled import Stop, jitable, start_stream, uniform
from balance.sim.standings import after_game, after_round


@jitable
def _pay(table: Table, me: Player, action: int) -> None:
    _give(table, me.seat, -table.cost[action])
    if table.spent_chips_return:
        table.bank += table.cost[action]
    me.bought[action] += 1
    table.action = action


@jitable
def _give(table: Table, seat: int, chips: int) -> None:
    """Adds to a player's chips, or takes from them."""
    table.chips[seat] += chips
    table.chips_held += chips
    table.most_chips = max(table.most_chips, table.chips_held)


@jitable
def _count_pick(table: Table, cards: Cards, piles: Piles, me: Player, place: int) -> None:
    piles.picks += 1
    piles.picked[cards[me.hand[place]].row] += 1
    for each in range(table.hand_sizes[me.seat]):
        row = cards[me.hand[each]].row
        piles.offered[row] += piles.last_offer[row] != piles.picks
        piles.last_offer[row] = piles.picks


@jitable
def _outcome(chances: Any, luck: float) -> tuple[int, int]:
    """The winner's seat from the active player, and whether the extra roll was bought."""
    if luck < chances[1]:  # the two usual outcomes come first, for speed
        return 0, int(luck >= chances[0])
    if luck >= chances[2 * NOBODY - 1]:
        return NOBODY, int(luck >= chances[2 * NOBODY])
    outcome = 0
    for each in range(len(chances)):
        outcome += luck >= chances[each]
    return outcome >> 1, outcome & 1


@jitable
def _attempt(
    table: Table,
    cards: Cards,
    rewards: Rewards,
    piles: Piles,
    me: Player,
    move: int,
    place: int,
    opponent: int,
) -> None:
    """Roll for the card in this place."""
    seat, held = me.seat, me.hand[place]
    card = cards[held]
    table.attempts += 1
    if table.won_by_chips:
        _count_pick(table, cards, piles, me, place)
    note(table, TRY, seat, held, opponent if card.duel else NONE, int(move == EXTRA_ROLL))
    luck = uniform(piles.dice[seat])
    steps, spent = _outcome(card.extra if move == EXTRA_ROLL else card.plain, luck)
    table.rolls += card.rolls + spent
    if spent:
        _pay(table, me, EXTRA_ROLL)
        note_purchase(table, me, held, NONE)
    table.attempted, table.attempted_place = held, place
    table.result, winner, paid = FAILED, NONE, 0
    if steps != NOBODY:
        winner = opponent if steps and card.duel else clockwise(table, seat, steps)
        at = card.first_extra_reward if move == EXTRA_ROLL else card.first_reward
        while luck >= rewards[at].below:  # the luck that wins a score card also picks its score
            at += 1
        due = rewards[at].chips
        table.bank_dry |= due > table.bank
        paid = min(due, table.bank) if table.bank_limit else due
        table.bank -= paid
        _give(table, winner, paid)
        table.result = LOST if steps else WON
        if not steps:
            discard(table, piles, me, place)
    note(table, table.result, seat, held, winner if steps else NONE, paid)
    if card.penalty and steps and table.chips[seat]:
        returned = min(card.penalty, table.chips[seat])
        _give(table, seat, -returned)
        table.bank += returned
        note(table, PENALTY, seat, held, NONE, returned)
    if table.won_by_chips and not steps and can_draw(table):
        note(table, DRAW, seat, draw(table, piles, me), NONE, 0)


@jitable
def play_turn(
    table: Table,
    cards: Cards,
    rewards: Rewards,
    terms: Terms,
    players: Any,
    piles: Piles,
    me: Player,
    bought: bool,
) -> None:
    """One player's turn: an attempt, and at most one chip action. It may be a `bought` turn."""
    seat = me.seat
    me.turns += 1
    me.bought_turn = int(bought)
    note(table, TURN, seat, NONE, NONE, int(bought))
    table.result, table.action, table.again = NOT_YET, PASS, 0
    before = table.chips[seat]
    may_act = me.may_buy != 0 and (table.bought_turn_action != 0 or not bought)
    while True:
        table.can_buy, held = 0, table.hand_sizes[seat]
        if may_act and table.action == PASS:
            purse = table.chips[seat] if table.spend_winnings else min(before, table.chips[seat])
            table.can_buy = open_actions(table, me, purse) & me.may_buy
        if table.can_buy == 0 and (table.result != NOT_YET or held == 0):
            return
        move, place, opponent = choose_move(table, cards, terms, me)
        if move == PASS:
            return
        if move == ATTEMPT or move == EXTRA_ROLL:  # noqa: SIM109 (Numba would build a tuple)
            _attempt(table, cards, rewards, piles, me, move, place, opponent)
        else:
            _pay(table, me, move)
            carry_out(table, players, piles, me, place, opponent)
        if held and table.hand_sizes[seat] == 0 and not table.won_by_chips:
            note(table, OUT, seat, NONE, NONE, 0)


@jitable
def deal(table: Table, players: Any, piles: Piles, game: int) -> None:
    """Sets the table up for the game of this number: its random streams, hands and chips."""
    start_stream(piles.shuffle, piles.key, game, 0)
    start_stream(piles.blind, piles.key, game, 1)
    for card in range(table.deck_size):
        piles.draw[card], piles.held[card] = card, NONE
    table.draw_pile, table.discards, table.market_holder = table.deck_size, 0, 0
    table.round, table.attempts, table.bank, table.bank_dry = 0, 0, table.box, 0
    table.chips_held, table.most_chips, table.rolls = 0, 0, 0.0
    for seat in range(table.players):
        player = players[seat]
        start_stream(piles.dice[seat], piles.key, game, 2 + 2 * seat)
        start_stream(player.choices, piles.key, game, 3 + 2 * seat)
        table.hand_sizes[seat] = table.chips[seat] = player.turns = 0
        for action in range(len(player.bought)):
            player.bought[action] = 0
        _give(table, seat, table.start_chips[seat] + player.bonus)
        table.bank -= table.start_chips[seat]
        for slot in range(table.hand_size):
            piles.dealt[seat * table.hand_size + slot] = draw(table, piles, player)
    # Extra cards come last, so that the rest of the deal is the same with and without them.
    for seat in range(table.players):
        for _ in range(players[seat].extra_cards + (0 if seat else table.market)):
            draw(table, piles, players[seat])
        note(table, DEAL, seat, NONE, NONE, table.chips[seat])
    if table.market:
        note(table, MARKET, 0, NONE, NONE, 0)


@jitable
def _ends(table: Table, piles: Piles) -> bool:
    """Notes the standings after a round, and says whether the game is over by its rules."""
    for seat in range(table.players):
        piles.standings[seat] = table.chips[seat] if table.won_by_chips else -table.hand_sizes[seat]
    best = after_round(piles, table.players, table.round)
    # A target of 0 is the standing of an empty hand.
    return bool(table.round == table.rounds if table.rounds else best >= table.target)


def play_games(
    table: Table,
    cards: Cards,
    players: Any,
    piles: Piles,
    rewards: Rewards,
    terms: Terms,
    first: int,
    out: Any,
    stop: Stop,
) -> None:
    """Play one game for each row of `out`, the arrays of a `Batch`."""
    win, rounds, attempts, unfinished, tied, tie_break, dry = out[:7]
    dealt, held, stuck, bought, turns, most_chips, rolls = out[7:14]
    tension, (offered, picked) = out[14:18], out[18:]
    for game in range(len(rounds)):
        if stop[0]:
            return
        deal(table, players, piles, first + game)
        finished = False
        while True:  # round 0 is the head start
            for seat in range(table.players):
                me = players[seat]
                if table.market:
                    take_market(table, players, me)
                due, extra = 1 if table.round else me.head_start, False
                while due and table.hand_sizes[seat]:
                    play_turn(table, cards, rewards, terms, players, piles, me, extra)
                    extra = table.again != 0
                    due -= 0 if extra else 1
            if table.round:
                finished = _ends(table, piles)
                if finished or table.round == table.round_limit:
                    break
            table.round += 1

        # Of the seats with the highest standing, those with most chips win.
        ahead = int(piles.highest[table.round]) if finished else 0
        most, winners, shares = -1, 0, 0
        for seat in range(table.players):
            if ahead >> seat & 1 and table.chips[seat] >= most:
                if table.chips[seat] > most:
                    most, winners, shares = table.chips[seat], 0, 0
                winners, shares = winners | 1 << seat, shares + 1
        after_game(piles, table.players, table.round, winners, game, tension)
        rounds[game], attempts[game] = table.round, table.attempts
        unfinished[game], tied[game] = not finished, shares > 1
        if not table.won_by_chips:
            tie_break[game], dry[game] = ahead & (ahead - 1) != 0, table.bank_dry != 0
        most_chips[game], rolls[game] = table.most_chips, table.rolls
        if not finished:
            note(table, UNFINISHED, table.players - 1, NONE, NONE, 0)
        for seat in range(table.players):
            me = players[seat]
            if winners >> seat & 1:
                win[game, seat] = 1 / shares
                note(table, WIN, seat, NONE, NONE, most)
            turns[game, seat] = me.turns
            for action in range(len(me.bought)):
                bought[game, seat, action] = me.bought[action]
            for slot in range(table.hand_size):
                card = piles.dealt[seat * table.hand_size + slot]
                dealt[game, seat, slot] = cards[card].row
                stuck[game, seat, slot] = kept = piles.held[card] == NONE
                held[game, seat, slot] = me.turns if kept else piles.held[card]
    if table.won_by_chips:
        for row in range(offered.shape[1]):
            offered[0, row], picked[0, row] = piles.offered[row], piles.picked[row]
            piles.offered[row] = piles.picked[row] = 0
