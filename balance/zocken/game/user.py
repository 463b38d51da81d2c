"""Seats a user's bot: shows it its view, and checks its move."""

from collections.abc import Callable
from functools import partial
from numbers import Integral
from typing import Literal

from balance.compiled import plain, uniform
from balance.errors import BalanceError
from balance.zocken.game.legal import can_target
from balance.zocken.game.moves import Attempt, Bot, Card, Discard, ExtraTurn, ForceDraw, Swap, View
from balance.zocken.game.rules import ACTIONS
from balance.zocken.game.setup import Setup
from balance.zocken.game.state import (
    ATTEMPT,
    DISCARD,
    EXTRA_ROLL,
    EXTRA_TURN,
    FORCE_DRAW,
    PASS,
    SWAP,
    Choice,
    State,
)

_RESULTS: tuple[Literal["won", "lost", "failed"] | None, ...] = (None, "won", "lost", "failed")
_BUYS = {Discard: DISCARD, Swap: SWAP, ForceDraw: FORCE_DRAW, ExtraTurn: EXTRA_TURN}
_NEEDS = {
    DISCARD: "a failed attempt and a card to draw",
    SWAP: "a card in both hands",
    FORCE_DRAW: "a card to draw and an opponent who may be made to",
    EXTRA_TURN: "this turn's attempt to be over and a card to play",
}


def uncompiled(setup: Setup, records: State) -> State:
    """The state as Python objects, with the users' bots in their seats."""
    state = State(*map(plain, records))
    state.table.watch = None
    deck = tuple(
        Card(card.id, card.players, each.chips, each.p, each.p_extra)
        for each in state.cards
        for card in [setup.cards[each.row].card]
    )
    for seat, bot in enumerate(setup.bots):
        if not isinstance(bot, str):
            state.players[seat].ask = partial(_ask, bot, setup, state, deck, seat)
    return state


def _ask(bot: Bot, setup: Setup, state: State, deck: tuple[Card, ...], seat: int) -> Choice:
    table, me = state.table, state.players[seat]
    view = View(
        seat=seat,
        round=table.round,
        hand=tuple(deck[card] for card in me.hand[: table.hand_sizes[seat]]),
        result=_RESULTS[table.result],
        attempted=deck[table.attempted] if table.result else None,
        can_buy=frozenset(name for bit, name in enumerate(ACTIONS) if table.can_buy >> bit & 1),
        chips=tuple(table.chips[: table.players]),
        hand_sizes=tuple(table.hand_sizes[: table.players]),
        bank=table.bank,
        draw_pile=table.draw_pile,
        discards=tuple(deck[card] for card in state.piles.discards[: table.discards]),
        rules=setup.rules,
        deck=deck,
        random=partial(uniform, me.whim),
    )
    move = bot(view)
    try:
        return _choice(move, view, partial(can_target, table))
    except _Illegal as why:
        name = getattr(bot, "__name__", type(bot).__name__)
        raise BalanceError(
            f'the bot "{name}" in seat {seat} answered {move!r} in round {view.round}, but {why}'
        ) from None


class _Illegal(Exception):
    pass


def _choice(move: object, view: View, fit: Callable[[int, int], bool]) -> Choice:
    if move is None:
        if view.result is None:
            raise _Illegal("it has yet to roll; return Attempt(card) with a card from view.hand")
        return PASS, 0, 0
    if isinstance(move, Attempt):
        if view.result is not None:
            raise _Illegal("this turn's attempt is over; return a chip action, or None to end it")
        extra_roll = move.extra_roll and "extra_roll" in view.can_buy
        opponent = view.opponents[0] if move.opponent is None else _seat(move.opponent, view)
        return EXTRA_ROLL if extra_roll else ATTEMPT, _place(move.card, view), opponent
    if type(move) not in _BUYS:
        raise _Illegal("a move is Attempt(card), Discard(), Swap(…), ForceDraw(…) or ExtraTurn()")
    action = _BUYS[type(move)]
    if ACTIONS[action] not in view.can_buy:
        raise _Illegal(
            f'"{ACTIONS[action]}" is not in view.can_buy; it needs {view.rules.costs[action]} '
            f"chips (the bot has {view.chips[view.seat]}), {_NEEDS[action]}, "
            "and no other action this turn"
        )
    if not isinstance(move, Swap | ForceDraw):
        return action, 0, 0
    opponent = _seat(move.opponent, view)
    if not fit(action, opponent):
        raise _Illegal(f"seat {opponent} has no cards, so the rules protect it; pick another")
    return action, _place(move.card, view) if isinstance(move, Swap) else 0, opponent


def _place(card: Card, view: View) -> int:
    if card not in view.hand:
        raise _Illegal("that card is not in its hand; pass one of the cards in view.hand")
    return view.hand.index(card)


def _seat(opponent: object, view: View) -> int:
    if not isinstance(opponent, Integral) or int(opponent) not in view.opponents:
        raise _Illegal(f"an opponent is one of the seats {view.opponents}")
    return int(opponent)
