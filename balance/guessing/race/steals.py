"""Who spends a chip to guess out of turn."""

import math

from balance.compiled import jitable
from balance.guessing.race.seats import knows, next_guesser
from balance.guessing.race.state import ALWAYS, NEVER, NONE, Card, Players, Slots, Table


@jitable
def thief(table: Table, players: Players, card: Card, slots: Slots, guesser: int) -> int:
    """The nearest player clockwise who knows the answer, has a chip and wants to steal."""
    seat = next_guesser(table, players, guesser)
    while seat != guesser:
        me = players[seat]
        if me.chip and me.policy != NEVER and knows(table, players, seat):
            now = min(table.steal_points, table.track - me.field)
            if me.policy == ALWAYS or now > waiting(table, players, card, slots, guesser, seat):
                return seat
        seat = next_guesser(table, players, seat)
    return NONE


@jitable
def waiting(
    table: Table, players: Players, card: Card, slots: Slots, guesser: int, seat: int
) -> float:
    """The fields that `seat` expects from waiting for their turn.

    They know the answer, so they can judge the subject and the clues so far, and they heard each
    wrong guess. They see neither the others' minds nor the unread slots, which they take to be
    clues of the deck's mean strength.
    """
    chance, heard, used = 1.0, table.heard, table.used
    known = card.familiarity
    while guesser != seat:
        rival = players[guesser]
        stumped = 1 - known + known * math.exp(-rival.skill * heard)
        chance *= stumped / (1 - known + known * math.exp(-rival.skill * rival.cleared))
        heard += table.usual_hint
        used += 1
        guesser = next_guesser(table, players, guesser)
    if used > card.size:
        return 0.0
    points = min(slots[card.first + used - 1].solver, table.track - players[seat].field)
    return float(chance * points)
