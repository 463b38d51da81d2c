"""Whole games: the deal, the rounds, the winner, and what is kept of them."""

from typing import Any

from balance.compiled import Stop, jitable, start_stream
from balance.zocken.game.state import EXTRA_TURN, Cards, Piles, Table
from balance.zocken.game.turn import DEAL, NONE, UNFINISHED, WIN, draw, note, play_turn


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
