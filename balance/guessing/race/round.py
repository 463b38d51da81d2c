"""One card, from its first slot to the right guess or the empty tray."""

import math

from balance.compiled import below, compiled_as, jitable, uniform
from balance.guessing.race import event
from balance.guessing.race.seats import knows, next_guesser
from balance.guessing.race.state import CLUE, NONE, QUESTION, Card, Players, Slots, Table
from balance.guessing.race.steals import thief


@compiled_as(lambda table, kind, seat, detail: None)
def note(table: Table, kind: int, seat: int, detail: int) -> None:
    """Tell a trace, if there is one. Compiled, this is nothing."""
    if table.watch:
        table.watch(kind, seat, detail)


@jitable
def play_round(table: Table, players: Players, card: Card, slots: Slots) -> int:
    """The solver, or NONE. The table is left with the slots used and who was stolen from."""
    _prepare(table, players, card, slots)
    seat = next_guesser(table, players, table.reader)
    while seat != NONE and table.used < card.size:
        picked = _pick(table, card, slots)
        slot = slots[card.first + picked]
        if slot.kind == CLUE:
            note(table, event.HEAR, seat, picked)
            table.heard += slot.hint
            stealer = thief(table, players, card, slots, seat) if table.chips else NONE
            if stealer != NONE and _steal(table, players, stealer, seat):
                return stealer
            if _guess(table, players, seat):
                return seat
        elif slot.kind == QUESTION:
            note(table, event.QUESTION_SLOT, seat, picked)
            while uniform(table.luck) < table.question_chance:
                note(table, event.ASK, seat, 0)
                table.heard += table.question_hint
                if _guess(table, players, seat):
                    return seat
                seat = next_guesser(table, players, seat)
            note(table, event.BLANK, seat, 0)
        else:
            note(table, event.ACTION_SLOT, seat, picked)
        seat = next_guesser(table, players, seat)
    table.used = card.size  # even if nobody was left to guess
    note(table, event.UNSOLVED, table.reader, 0)
    return NONE


@jitable
def _prepare(table: Table, players: Players, card: Card, slots: Slots) -> None:
    table.used, table.attempts, table.heard, table.stolen_from = 0, 0, 0.0, NONE
    note(table, event.READ, table.reader, 0)
    for seat in range(table.players):
        me = players[seat]
        me.bar, me.cleared = math.inf, 0.0
        if seat != table.reader:
            # Drawn for those who sit out too, so that paired races keep the same luck.
            luck = uniform(table.luck)
            if luck < card.familiarity:
                me.bar = -math.log(1 - luck / card.familiarity) / me.skill
            if me.sits_out:
                note(table, event.SITS_OUT, seat, 0)
    for at in range(card.size):
        slots[card.first + at].picked = at


@jitable
def _pick(table: Table, card: Card, slots: Slots) -> int:
    """A Fisher-Yates shuffle, taken only as far as the round needs it."""
    ahead = below(table.luck, card.size - table.used) if table.shuffled else 0
    front, chosen = slots[card.first + table.used], slots[card.first + table.used + ahead]
    picked: int = chosen.picked
    chosen.picked = front.picked
    table.used += 1
    return picked


@jitable
def _guess(table: Table, players: Players, seat: int) -> bool:
    right = knows(table, players, seat)
    players[seat].cleared = table.heard
    note(table, event.RIGHT if right else event.WRONG, seat, 0)
    return right


@jitable
def _steal(table: Table, players: Players, seat: int, guesser: int) -> bool:
    players[seat].chip = 0
    table.attempts += 1
    if table.steal_error and uniform(table.luck) < table.steal_error:
        note(table, event.WRONG_STEAL, seat, guesser)
        return False
    table.stolen_from = guesser
    note(table, event.STEAL, seat, guesser)
    return True
