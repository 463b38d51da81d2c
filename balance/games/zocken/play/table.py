"""Moving cards about the table, and telling a trace: what turns and chip actions are made of."""

from typing import Any, TypeAlias

from balance.sim.compiled import below, compiled_as, jitable

# NumPy records, laid out in state.py.
Table: TypeAlias = Any
Player: TypeAlias = Any
Cards: TypeAlias = Any
Piles: TypeAlias = Any
Rewards: TypeAlias = Any

NONE = -1  # no card, or no seat
EVENTS = (
    "deal",  # `seat` has been dealt its hand, and holds `amount` chips
    "won",  # `seat` wins and discards `card`, and is paid `amount`
    "lost",  # `seat` keeps `card`, because `other` wins it and is paid `amount`
    "failed",  # `seat` keeps `card`, which nobody wins
    "turn",  # `seat` begins a turn; `amount` is 1 if the turn was bought
    "attempt",  # `seat` rolls for `card` at `chance`, in a duel against `other`
    "buy",  # `seat` pays `amount` for a chip action, whose name becomes the event's kind
    "draw",  # `seat` draws `card` from the pile, into its hand or the market
    "take",  # `seat` draws `card` blind from the hand of `other`
    "reshuffle",  # the `amount` discards become the draw pile, for `seat` to draw from
    "out",  # `seat` has no cards left
    "win",  # `seat` wins the game with `amount` chips; one event for each who shares the win
    "unfinished",  # the round limit is reached; `seat` is the last seat
    "penalty",  # `seat` returns `amount` chips, for not winning `card`
    "market",  # the market has been laid out; `seat` is the first seat
)
DEAL, WON, LOST, FAILED, TURN, TRY, BUY, DRAW, TAKE, RESHUFFLE, OUT, WIN = range(12)
UNFINISHED, PENALTY, MARKET = range(12, len(EVENTS))
NOT_YET = 0  # `table.result` until the turn's attempt is WON, LOST or FAILED


@compiled_as(lambda table, kind, seat, card, other, amount: None)
def note(table: Table, kind: int, seat: int, card: int, other: int, amount: int) -> None:
    """Tell a trace, if there is one. Compiled, this is nothing."""
    if table.watch:
        table.watch(kind, seat, card, other, amount)


@jitable
def note_purchase(table: Table, me: Player, card: int, other: int) -> None:
    """Tells a trace of the chip action that was just bought."""
    note(table, BUY, me.seat, card, other, table.cost[table.action])


@jitable
def clockwise(table: Table, seat: int, steps: int) -> int:
    """The seat so many steps to the left, for less than one lap."""
    seat += steps
    return int(seat - table.players if seat >= table.players else seat)


@jitable
def can_draw(table: Table) -> bool:
    """Whether there is a card to draw, if need be after a reshuffle."""
    return bool(table.draw_pile > 0 or (table.reshuffle and table.discards > 0))


@jitable
def add_card(table: Table, player: Player, card: int) -> None:
    """Puts a card into this player's hand."""
    player.hand[table.hand_sizes[player.seat]] = card
    table.hand_sizes[player.seat] += 1


@jitable
def remove_card(table: Table, player: Player, place: int) -> int:
    """Takes the card in this place out of the hand, whose last card fills the gap."""
    card: int = player.hand[place]
    table.hand_sizes[player.seat] -= 1
    player.hand[place] = player.hand[table.hand_sizes[player.seat]]
    return card


@jitable
def take_market(table: Table, players: Any, me: Player) -> None:
    """The market is the hand of whoever is on turn, so that rules and bots serve for both."""
    holder = players[table.market_holder]
    size = table.hand_sizes[holder.seat]
    for place in range(size):
        me.hand[place] = holder.hand[place]
    table.hand_sizes[holder.seat] = 0
    table.hand_sizes[me.seat], table.market_holder = size, me.seat


@jitable
def mark_gone(piles: Piles, player: Player, card: int) -> None:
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
    add_card(table, player, card)
    return card


@jitable
def discard(table: Table, piles: Piles, me: Player, place: int) -> None:
    """Moves the card in this place from the hand to the discards."""
    card = remove_card(table, me, place)
    mark_gone(piles, me, card)
    piles.discards[table.discards] = card
    table.discards += 1
