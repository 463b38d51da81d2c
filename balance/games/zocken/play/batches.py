"""Many games in batches, or one move by move, with users' bots seated too."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import partial
from numbers import Integral
from typing import Any, Literal

import numpy as np

from balance.defaults import Progress, game_numbers
from balance.errors import BalanceError
from balance.games.zocken.play.actions import (
    ACTIONS,
    ATTEMPT,
    CODES,
    EXTRA_ROLL,
    PASS,
    Attempt,
    Card,
    Choice,
    can_target,
)
from balance.games.zocken.play.setup import Bot, Setup, View
from balance.games.zocken.play.state import Batch, Event, State, lay_out
from balance.games.zocken.play.table import BUY, EVENTS, NONE, TRY
from balance.games.zocken.play.turn import play_games
from balance.sim.compiled import Stop, compile_loop, cores, in_batches, plain, uniform
from balance.sim.play import bot_names
from balance.sim.standings import blank_tension
from balance.text.language import say
from balance.text.numbers import listed

BATCH = 10_000
UNCOMPILED_BATCH = 500
_RESULTS: tuple[Literal["won", "lost", "failed"] | None, ...] = (None, "won", "lost", "failed")
_BUYS = {action.move: name for name, action in ACTIONS.items() if action.effect}


def uncompiled(setup: Setup, records: State) -> State:
    """The state as Python objects, with the users' bots in their seats."""
    state = State(*map(plain, records))
    state.table.watch = None
    deck = tuple(
        Card(card.id, card.players, solved.reward or 0, each.p, each.p_extra, card.penalty)
        for each in state.cards
        for solved in [setup.cards[each.row]]
        for card in [solved.card]
    )
    for seat, bot in enumerate(setup.bots):
        if not isinstance(bot, str):
            state.players[seat].ask = partial(_ask, bot, setup, state, deck, seat)
    return state


def _ask(bot: Bot, setup: Setup, state: State, deck: tuple[Card, ...], seat: int) -> Choice:
    table, me = state.table, state.players[seat]
    cards = tuple(deck[card] for card in me.hand[: table.hand_sizes[seat]])
    view = View(
        seat=seat,
        round=table.round,
        hand=() if table.market else cards,
        market=cards if table.market else (),
        result=_RESULTS[table.result],
        attempted=deck[table.attempted] if table.result else None,
        can_buy=frozenset(name for name, code in CODES.items() if table.can_buy >> code & 1),
        chips=tuple(table.chips[: table.players]),
        hand_sizes=(0,) * table.players
        if table.market
        else tuple(table.hand_sizes[: table.players]),
        bank=0 if table.won_by_chips else table.bank,
        draw_pile=table.draw_pile,
        discards=tuple(deck[card] for card in state.piles.discards[: table.discards]),
        rules=setup.rules,
        deck=deck,
        random=partial(uniform, me.choices),
    )
    move = bot(view)
    try:
        return _choice(move, view, partial(can_target, table))
    except _Illegal as why:
        name = bot_names(setup.bots)[seat]
        raise BalanceError(
            say(
                'the bot "{name}" in seat {seat} answered {move} in round {round}, but {why}',
                name=name,
                seat=seat,
                move=repr(move),
                round=view.round,
                why=why,
            )
        ) from None


class _Illegal(Exception):
    pass


def _choice(move: object, view: View, fit: Callable[[int, int], bool]) -> Choice:
    if move is None:
        if view.result is None:
            raise _Illegal(
                say("it has yet to roll; return Attempt(card) with a card from view.playable")
            )
        return PASS, 0, 0
    if isinstance(move, Attempt):
        if view.result is not None:
            raise _Illegal(
                say("this turn's attempt is over; return a chip action, or None to end it")
            )
        extra_roll = move.extra_roll and "extra_roll" in view.can_buy
        opponent = view.opponents[0] if move.opponent is None else _seat(move.opponent, view)
        return EXTRA_ROLL if extra_roll else ATTEMPT, _place(move.card, view), opponent
    if type(move) not in _BUYS:
        moves = [f"{each.__name__}({'…' if fields(each) else ''})" for each in _BUYS]
        moves = ["Attempt(card)", *moves]
        raise _Illegal(say("a move is {moves}", moves=listed(moves, "or", most=len(moves))))
    name = _BUYS[type(move)]
    code = CODES[name]
    if name not in view.rules.open_actions:
        raise _Illegal(say('this game has no "{action}"; see view.can_buy', action=name))
    if name not in view.can_buy:
        raise _Illegal(
            say(
                '"{action}" is not in view.can_buy; it needs {cost} chips (the bot has {chips}), '
                "{needs}, and no other action this turn",
                action=name,
                cost=view.rules.costs[code],
                chips=view.chips[view.seat],
                needs=say(ACTIONS[name].needs),
            )
        )
    opponent = _seat(move.opponent, view) if hasattr(move, "opponent") else view.opponents[0]
    if not fit(code, opponent):
        if view.hand_sizes[opponent]:
            raise _Illegal(say("it cannot be aimed at seat {seat}; pick another", seat=opponent))
        raise _Illegal(
            say("seat {seat} has no cards, so the rules protect it; pick another", seat=opponent)
        )
    return code, _place(move.card, view) if hasattr(move, "card") else 0, opponent


def _place(card: Card, view: View) -> int:
    if view.market and card not in view.market:
        raise _Illegal(say("that card is not in the market; pass one of the cards in view.market"))
    if card not in view.playable:
        raise _Illegal(say("that card is not in its hand; pass one of the cards in view.hand"))
    return view.playable.index(card)


def _seat(opponent: object, view: View) -> int:
    if not isinstance(opponent, Integral) or int(opponent) not in view.opponents:
        raise _Illegal(say("an opponent is one of the seats {seats}", seats=view.opponents))
    return int(opponent)


def play(
    setup: Setup,
    games: int,
    seed: int,
    first_game: int = 0,
    progress: Progress | None = None,
    *,
    threads: int | None = None,
    compiled: bool = True,
) -> Iterator[Batch]:
    """Games `first_game` and on. Each depends only on the setup, the seed and its own number.

    A user's bot is always played uncompiled, in the caller's thread.
    """
    numbers = game_numbers(games, first_game)
    records = lay_out(setup, seed)
    loop = play_games
    if compiled and all(isinstance(bot, str) for bot in setup.bots):
        loop = compile_loop(play_games, *records, 0, blank(setup, 1), np.zeros(1, np.bool_))
    state = uncompiled(setup, records) if loop is play_games else None

    def work(first: int, count: int, stop: Stop) -> Batch:
        out = blank(setup, count)
        loop(*(state or records.fresh()), first, out, stop)
        return Batch(*out)

    if state:
        return in_batches(work, numbers, UNCOMPILED_BATCH, 0, progress)
    return in_batches(work, numbers, BATCH, threads or cores(), progress)


def blank(setup: Setup, games: int) -> tuple[Any, ...]:
    """The arrays of a `Batch`, in its order."""
    seats = (games, setup.players)
    slots = (*seats, setup.hand_size)
    return (
        np.zeros(seats),
        *(np.zeros(games, kind) for kind in [np.int32] * 2 + [np.bool_] * 4),
        *(np.zeros(slots, kind) for kind in (np.int32, np.int32, np.bool_)),
        np.zeros((*seats, len(ACTIONS)), np.int32),
        np.zeros(seats, np.int32),
        np.zeros(games, np.int64),
        np.zeros(games),
        *blank_tension(games),
        *(np.zeros((int(setup.rules.won_by_chips), len(setup.cards)), np.int64) for _ in range(2)),
    )


def trace(setup: Setup, seed: int, game: int = 0) -> tuple[Event, ...]:
    """The very game that `play` plays under this seed and number."""
    table, cards, players, piles, *_ = state = uncompiled(setup, lay_out(setup, seed))
    events = []

    def rows(pile: list[int], size: int) -> tuple[int, ...]:
        return tuple(cards[card].row for card in pile[:size])

    def watch(kind: int, seat: int, card: int, other: int, amount: int) -> None:
        chance = None
        if kind == TRY:  # the loop's amount says whether the extra roll is to hand
            chance, amount = cards[card].p_extra if amount else cards[card].p, 0
        hands = tuple(rows(each.hand, table.hand_sizes[each.seat]) for each in players)
        event = Event(
            kind=list(ACTIONS)[table.action] if kind == BUY else EVENTS[kind],
            round=table.round,
            seat=seat,
            card=None if card == NONE else cards[card].row,
            other=None if other == NONE else other,
            amount=amount,
            chance=chance,
            hands=((),) * table.players if table.market else hands,
            market=hands[table.market_holder] if table.market else (),
            chips=tuple(table.chips[: table.players]),
            bank=0 if table.won_by_chips else table.bank,
            draw_pile=tuple(sorted(rows(piles.draw, table.draw_pile))),
            discards=rows(piles.discards, table.discards),
        )
        events.append(event)

    table.watch = watch
    play_games(*state, game, blank(setup, 1), np.zeros(1, np.bool_))
    return tuple(events)
