"""One game, move by move."""

import numpy as np

from balance.zocken.game.event import Event, Kind
from balance.zocken.game.loop import play_games
from balance.zocken.game.play import blank
from balance.zocken.game.setup import Setup
from balance.zocken.game.state import lay_out
from balance.zocken.game.turn import NONE
from balance.zocken.game.user import uncompiled

__all__ = ["Event", "trace"]


def trace(setup: Setup, seed: int, game: int = 0) -> tuple[Event, ...]:
    """The very game that `play` plays under this seed and number."""
    table, cards, players, piles = state = uncompiled(setup, lay_out(setup, seed))
    events = []

    def rows(pile: list[int], size: int) -> tuple[int, ...]:
        return tuple(cards[card].row for card in pile[:size])

    def watch(kind: Kind, seat: int, card: int, other: int, amount: int) -> None:
        chance = None
        if kind == "attempt":  # the loop's amount says whether the extra roll is to hand
            chance, amount = cards[card].p_extra if amount else cards[card].p, 0
        event = Event(
            kind=kind,
            round=table.round,
            seat=seat,
            card=None if card == NONE else cards[card].row,
            other=None if other == NONE else other,
            amount=amount,
            chance=chance,
            hands=tuple(rows(each.hand, table.hand_sizes[each.seat]) for each in players),
            chips=tuple(table.chips[: table.players]),
            bank=table.bank,
            draw_pile=tuple(sorted(rows(piles.draw, table.draw_pile))),
            discards=rows(piles.discards, table.discards),
        )
        events.append(event)

    table.watch = watch
    play_games(*state, game, blank(setup, 1), np.zeros(1, np.bool_))
    return tuple(events)
