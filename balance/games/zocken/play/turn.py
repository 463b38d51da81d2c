"""The rules of play, from one turn to a whole game. They run both compiled and uncompiled."""

from typing import Any, get_args

from balance.games.compiled import Stop, below, compiled_as, jitable, start_stream, uniform
from balance.games.zocken.play.actions import clockwise, open_actions
from balance.games.zocken.play.bots import random_move, simple_move, smart_move, user_move
from balance.games.zocken.play.state import (
    ATTEMPT,
    DISCARD,
    EXTRA_ROLL,
    EXTRA_TURN,
    FAILED,
    FORCE_DRAW,
    LOST,
    NOBODY,
    NOT_YET,
    PASS,
    RANDOM,
    SMART,
    SWAP,
    USER,
    WON,
    Cards,
    Kind,
    Piles,
    Player,
    Table,
)

KINDS: tuple[Kind, ...] = get_args(Kind)
DEAL, TURN, TRY, BUY, DRAW, TAKE, RESHUFFLE, OUT, WIN, UNFINISHED = map(
    KINDS.index,
    (
        "deal",
        "turn",
        "attempt",
        "extra_roll",
        "draw",
        "take",
        "reshuffle",
        "out",
        "win",
        "unfinished",
    ),
)
RESULT = KINDS.index("won") - WON  # as BUY + an action is its event, so is RESULT + a result
NONE = -1


@compiled_as(lambda table, kind, seat, card, other, amount: None)
def note(table: Table, kind: int, seat: int, card: int, other: int, amount: int) -> None:
    """Tell a trace, if there is one. Compiled, this is nothing."""
    if table.watch:
        table.watch(KINDS[kind], seat, card, other, amount)


@jitable
def _add(table: Table, player: Player, card: int) -> None:
    player.hand[table.hand_sizes[player.seat]] = card
    table.hand_sizes[player.seat] += 1


@jitable
def _remove(table: Table, player: Player, place: int) -> int:
    card: int = player.hand[place]
    table.hand_sizes[player.seat] -= 1
    player.hand[place] = player.hand[table.hand_sizes[player.seat]]
    return card


@jitable
def _gone(piles: Piles, player: Player, card: int) -> None:
    """A card leaves the hand it was dealt to only once."""
    if piles.held[card] == NONE:
        piles.held[card] = player.turns


@jitable
def draw(table: Table, piles: Piles, player: Player) -> int:
    """Drawing a random card is the same as shuffling first, and quicker."""
    if table.draw_pile == 0:
        for place in range(table.discards):
            piles.draw[place] = piles.discards[place]
        table.draw_pile, table.discards = table.discards, 0
        note(table, RESHUFFLE, player.seat, NONE, NONE, table.draw_pile)
    place = below(piles.shuffle, table.draw_pile)
    card: int = piles.draw[place]
    table.draw_pile -= 1
    piles.draw[place] = piles.draw[table.draw_pile]
    _add(table, player, card)
    return card


@jitable
def _discard(table: Table, piles: Piles, me: Player, place: int) -> None:
    card = _remove(table, me, place)
    _gone(piles, me, card)
    piles.discards[table.discards] = card
    table.discards += 1


@jitable
def _pay(table: Table, me: Player, action: int) -> None:
    table.chips[me.seat] -= table.cost[action]
    if table.spent_chips_return:
        table.bank += table.cost[action]
    me.bought[action] += 1


@jitable
def _swap(table: Table, piles: Piles, me: Player, other: Player, place: int) -> None:
    theirs = table.hand_sizes[other.seat]
    given = _remove(table, me, place)
    _add(table, other, given)
    note(table, BUY + SWAP, me.seat, given, other.seat, table.cost[SWAP])
    if theirs:
        taken = _remove(table, other, below(piles.blind, theirs + table.swap_back))
        _add(table, me, taken)
        note(table, TAKE, me.seat, taken, other.seat, 0)
        if taken == given:
            return
        _gone(piles, other, taken)
    _gone(piles, me, given)


@jitable
def _attempt(
    table: Table, cards: Cards, piles: Piles, me: Player, move: int, place: int, opponent: int
) -> bool:
    """Roll for the card in this place. Returns whether the extra roll was bought."""
    seat, held = me.seat, me.hand[place]
    card = cards[held]
    table.attempts += 1
    note(table, TRY, seat, held, opponent if card.duel else NONE, int(move == EXTRA_ROLL))
    luck, outcome = uniform(piles.dice[seat]), 0
    chances = card.extra if move == EXTRA_ROLL else card.plain
    for each in range(len(chances)):
        outcome += luck >= chances[each]
    steps, spent = outcome >> 1, outcome & 1
    if spent:
        _pay(table, me, EXTRA_ROLL)
        note(table, BUY + EXTRA_ROLL, seat, held, NONE, table.cost[EXTRA_ROLL])
    table.attempted, table.result, winner, paid = held, FAILED, NONE, 0
    if steps != NOBODY:
        winner = opponent if steps and card.duel else clockwise(table, seat, steps)
        table.bank_dry |= card.chips > table.bank
        paid = min(card.chips, table.bank) if table.bank_limit else card.chips
        table.bank -= paid
        table.chips[winner] += paid
        table.result = LOST if steps else WON
        if not steps:
            _discard(table, piles, me, place)
    note(table, RESULT + table.result, seat, held, winner if steps else NONE, paid)
    return bool(spent)


@jitable
def play_turn(
    table: Table, cards: Cards, players: Any, piles: Piles, me: Player, bought: bool
) -> int:
    """Returns the chip action that was bought, or PASS."""
    seat = me.seat
    me.turns += 1
    note(table, TURN, seat, NONE, NONE, int(bought))
    table.result, action, played = NOT_YET, PASS, 0
    before = table.chips[seat]
    may_act = me.may_buy != 0 and (table.bought_turn_action != 0 or not bought)
    while True:
        purse = table.chips[seat] if table.spend_winnings else before
        table.can_buy = open_actions(table, me, purse) if may_act and action == PASS else 0
        if table.can_buy == 0 and (table.result != NOT_YET or table.hand_sizes[seat] == 0):
            return action
        if me.bot == SMART:
            move, place, opponent = smart_move(table, cards, me)
        elif me.bot == RANDOM:
            move, place, opponent = random_move(table, me)
        elif me.bot == USER:
            move, place, opponent = user_move(me)
        else:
            move, place, opponent = simple_move(table, cards, me)
        if move == PASS:
            return action
        if move == ATTEMPT or move == EXTRA_ROLL:  # noqa: SIM109 (Numba would build a tuple)
            played = place
            if _attempt(table, cards, piles, me, move, place, opponent):
                action = EXTRA_ROLL
        else:
            action = move
            _pay(table, me, action)
            if action == SWAP:
                _swap(table, piles, me, players[opponent], place)
            elif action == EXTRA_TURN:
                note(table, BUY + action, seat, NONE, NONE, table.cost[action])
            else:
                if action == DISCARD:
                    _discard(table, piles, me, played)
                    note(table, BUY + action, seat, table.attempted, NONE, table.cost[action])
                else:
                    note(table, BUY + action, seat, NONE, opponent, table.cost[action])
                drawer = opponent if action == FORCE_DRAW else seat
                note(table, DRAW, drawer, draw(table, piles, players[drawer]), NONE, 0)
                continue
        if table.hand_sizes[seat] == 0:
            note(table, OUT, seat, NONE, NONE, 0)


@jitable
def _deal(table: Table, players: Any, piles: Piles, game: int) -> None:
    start_stream(piles.shuffle, piles.key, game, 0)
    start_stream(piles.blind, piles.key, game, 1)
    for card in range(table.deck_size):
        piles.draw[card], piles.held[card] = card, NONE
    table.draw_pile, table.discards = table.deck_size, 0
    table.round, table.attempts, table.bank, table.bank_dry = 0, 0, table.box, 0
    for seat in range(table.players):
        player = players[seat]
        start_stream(piles.dice[seat], piles.key, game, 2 + 2 * seat)
        start_stream(player.whim, piles.key, game, 3 + 2 * seat)
        table.hand_sizes[seat] = player.turns = 0
        for action in range(len(player.bought)):
            player.bought[action] = 0
        table.chips[seat] = table.start_chips + player.bonus
        table.bank -= table.start_chips
        for slot in range(table.hand_size):
            piles.dealt[seat * table.hand_size + slot] = draw(table, piles, player)
        note(table, DEAL, seat, NONE, NONE, table.chips[seat])


def play_games(
    table: Table, cards: Cards, players: Any, piles: Piles, first: int, out: Any, stop: Stop
) -> None:
    """Play one game for each row of `out`, the arrays of a `Batch`."""
    win, rounds, attempts, unfinished, tied, tie_break, dry, dealt, held, stuck, bought, turns = out
    for game in range(len(rounds)):
        if stop[0]:
            return
        _deal(table, players, piles, first + game)
        finished = 0
        while True:  # round 0 is the head start
            for seat in range(table.players):
                me = players[seat]
                due, extra = 1 if table.round else me.head_start, False
                while due and table.hand_sizes[seat]:
                    extra = play_turn(table, cards, players, piles, me, extra) == EXTRA_TURN
                    due -= 0 if extra else 1
            if table.round:
                for seat in range(table.players):
                    finished += table.hand_sizes[seat] == 0
                if finished or table.round == table.round_limit:
                    break
            table.round += 1

        most, winners = -1, 0
        for seat in range(table.players):
            if table.hand_sizes[seat] == 0 and table.chips[seat] >= most:
                winners = winners + 1 if table.chips[seat] == most else 1
                most = table.chips[seat]
        rounds[game], attempts[game], dry[game] = table.round, table.attempts, table.bank_dry != 0
        unfinished[game], tied[game], tie_break[game] = finished == 0, winners > 1, finished > 1
        if not finished:
            note(table, UNFINISHED, table.players - 1, NONE, NONE, 0)
        for seat in range(table.players):
            me = players[seat]
            if table.hand_sizes[seat] == 0 and table.chips[seat] == most:
                win[game, seat] = 1 / winners
                note(table, WIN, seat, NONE, NONE, most)
            turns[game, seat] = me.turns
            for action in range(len(me.bought)):
                bought[game, seat, action] = me.bought[action]
            for slot in range(table.hand_size):
                card = piles.dealt[seat * table.hand_size + slot]
                dealt[game, seat, slot] = cards[card].row
                stuck[game, seat, slot] = kept = piles.held[card] == NONE
                held[game, seat, slot] = me.turns if kept else piles.held[card]
