"""The chip actions: one entry each in `ACTIONS`, which settings, play, bots and reports follow."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from balance.games.zocken.play.table import (
    DRAW,
    FAILED,
    LOST,
    NONE,
    NOT_YET,
    TAKE,
    Piles,
    Player,
    Table,
    add_card,
    can_draw,
    clockwise,
    discard,
    draw,
    mark_gone,
    note,
    note_purchase,
    remove_card,
)
from balance.odds.task import Players
from balance.sim.compiled import below, jitable
from balance.text.language import N_

MOST_BOUGHT_TURNS = 1_000  # by one player in a game, or free turns could go on for ever

# Given the table, all players, the piles, the buyer, and the place in the hand and the opponent
# that the buyer chose. The price is already paid. It calls `note_purchase` once.
Effect: TypeAlias = Callable[[Table, Any, Piles, Player, int, int], None]


class Action(NamedTuple):
    """Its functions are compiled, so they may call only what is `jitable`."""

    label: str
    cost: int  # the default of its setting, `<name>_cost`
    move: type  # a user's bot's answer; its fields are `card`, `opponent`, both or neither
    allowed: Callable[[Table, Player], bool]  # whatever the price
    needs: str  # the same in words, for a bot that asks when it is not
    effect: Effect | None  # None for the extra roll, which is part of the attempt
    sentence: str  # in a trace; it may name {seat}, {chips}, {card} and {other}
    target: Callable[[Table, int], bool] | None = None  # the opponents it may be aimed at
    needs_hands: bool = False  # so it is never open with a market


@dataclass(frozen=True)
class Card:
    """A card as a player sees it. Copies of a card are equal."""

    id: str
    players: Players
    chips: float  # a whole number, but for a score card: its mean reward when won
    p: float  # the chance of winning it
    p_extra_roll: float  # and with chips to hand for the extra roll
    penalty: int = 0  # the chips to return if it is tried and not won


@dataclass(frozen=True)
class Attempt:
    """Roll for a card. A duel is against `opponent`, by default the player on the left.

    With `extra_roll`, the extra roll is bought if it comes to be of use.
    """

    card: Card
    opponent: int | None = None
    extra_roll: bool = False


@dataclass(frozen=True)
class Discard:
    """Discard the card just failed, and draw another."""


@dataclass(frozen=True)
class Swap:
    """Give `card` to `opponent`, and draw one of theirs blind."""

    card: Card
    opponent: int


@dataclass(frozen=True)
class ForceDraw:
    """Make `opponent` draw a card."""

    opponent: int


@dataclass(frozen=True)
class ExtraTurn:
    """Play a whole new turn after this one."""


Move: TypeAlias = Attempt | Discard | Swap | ForceDraw | ExtraTurn


@jitable
def _discard(table: Table, players: Any, piles: Piles, me: Player, place: int, seat: int) -> None:
    discard(table, piles, me, table.attempted_place)
    note_purchase(table, me, table.attempted, NONE)
    note(table, DRAW, me.seat, draw(table, piles, me), NONE, 0)


@jitable
def _swap(table: Table, players: Any, piles: Piles, me: Player, place: int, seat: int) -> None:
    other, theirs = players[seat], table.hand_sizes[seat]
    given = remove_card(table, me, place)
    add_card(table, other, given)
    note_purchase(table, me, given, seat)
    if theirs:
        taken = remove_card(table, other, below(piles.blind, theirs + table.swap_back))
        add_card(table, me, taken)
        note(table, TAKE, me.seat, taken, seat, 0)
        if taken == given:
            return
        mark_gone(piles, other, taken)
    mark_gone(piles, me, given)


@jitable
def _force(table: Table, players: Any, piles: Piles, me: Player, place: int, seat: int) -> None:
    note_purchase(table, me, NONE, seat)
    note(table, DRAW, seat, draw(table, piles, players[seat]), NONE, 0)


@jitable
def _go_again(table: Table, players: Any, piles: Piles, me: Player, place: int, seat: int) -> None:
    table.again = 1
    note_purchase(table, me, NONE, NONE)


ACTIONS: dict[str, Action] = {
    "extra_roll": Action(
        label=N_("Extra roll"),
        cost=1,
        move=Attempt,
        allowed=lambda table, me: table.result == NOT_YET,
        needs=N_("an attempt still to make"),
        effect=None,
        sentence=N_("The {seat} player pays {chips} for an extra roll."),
    ),
    "discard": Action(
        label=N_("Discard"),
        cost=2,
        move=Discard,
        allowed=lambda table, me: (
            can_draw(table)
            and (table.result == FAILED or (table.result == LOST and table.discard_lost_card != 0))
        ),
        needs=N_("a failed attempt and a card to draw"),
        effect=_discard,
        sentence=N_("The {seat} player pays {chips} to discard {card}."),
    ),
    "swap": Action(
        label=N_("Swap"),
        cost=3,
        move=Swap,
        allowed=lambda table, me: table.hand_sizes[me.seat] > 0,
        target=lambda table, seat: table.swap_empty_hand != 0 or table.hand_sizes[seat] > 0,
        needs=N_("a card in both hands"),
        effect=_swap,
        needs_hands=True,
        sentence=N_(
            "The {seat} player pays {chips} to swap, and gives {card} to the {other} player."
        ),
    ),
    "force_draw": Action(
        label=N_("Forced draw"),
        cost=4,
        move=ForceDraw,
        allowed=lambda table, me: can_draw(table),
        target=lambda table, seat: table.last_round_draw != 0 or table.hand_sizes[seat] > 0,
        needs=N_("a card to draw and an opponent who may be made to"),
        effect=_force,
        needs_hands=True,
        sentence=N_("The {seat} player pays {chips} to make the {other} player draw."),
    ),
    "extra_turn": Action(
        label=N_("Extra turn"),
        cost=5,
        move=ExtraTurn,
        allowed=lambda table, me: (
            table.result != NOT_YET
            and table.hand_sizes[me.seat] > 0
            and me.bought[EXTRA_TURN] < MOST_BOUGHT_TURNS
        ),
        needs=N_("this turn's attempt to be over and a card to play"),
        effect=_go_again,
        sentence=N_("The {seat} player pays {chips} for another turn."),
    ),
}

# The loop's move is (a code, a place in the hand, an opponent). EXTRA_ROLL is an attempt with it.
Choice: TypeAlias = tuple[int, int, int]
CODES = {name: code for code, name in enumerate(ACTIONS)}
ATTEMPT, PASS = len(ACTIONS), len(ACTIONS) + 1
EXTRA_ROLL: int = CODES["extra_roll"]
DISCARD: int = CODES["discard"]
SWAP: int = CODES["swap"]
FORCE_DRAW: int = CODES["force_draw"]
EXTRA_TURN: int = CODES["extra_turn"]


class _Dispatch(NamedTuple):
    # One bit for each action that the player can buy now, with a purse of this many chips.
    open_actions: Callable[[Table, Player, int], int]
    can_target: Callable[[Table, int, int], bool]  # given an action's code and a seat
    carry_out: Effect  # of `table.action`


@jitable
def _no_effect(table: Table, players: Any, piles: Piles, me: Player, place: int, seat: int) -> None:
    raise ValueError("no such chip action")


@jitable
def _no_target(table: Table, action: int, seat: int) -> bool:
    if action >= 0:  # always; Numba needs a `return` to learn the type from
        raise ValueError("no such chip action")
    return False


def _anybody(table: Table, seat: int) -> bool:
    return True


def _link(code: int, action: Action, rest: _Dispatch) -> _Dispatch:
    """Put an action in front of the rest. Numba cannot index functions, but inlines a chain."""
    rest_open, rest_target, rest_effect = rest
    allowed, effect = jitable(action.allowed), jitable(action.effect or _no_effect)
    target = jitable(action.target or _anybody)

    @jitable
    def open_actions(table: Table, me: Player, purse: int) -> int:
        others = rest_open(table, me, purse)
        if table.cost[code] <= purse and allowed(table, me):
            for step in range(1, table.players):
                if target(table, clockwise(table, me.seat, step)):
                    return others | 1 << code
        return others

    @jitable
    def can_target(table: Table, chosen: int, seat: int) -> bool:
        return target(table, seat) if chosen == code else rest_target(table, chosen, seat)

    @jitable
    def carry_out(
        table: Table, players: Any, piles: Piles, me: Player, place: int, seat: int
    ) -> None:
        if table.action == code:
            effect(table, players, piles, me, place, seat)
        else:
            rest_effect(table, players, piles, me, place, seat)

    return _Dispatch(open_actions, can_target, carry_out)


def _dispatch() -> _Dispatch:
    chain = _Dispatch(jitable(lambda table, me, purse: 0), _no_target, _no_effect)
    for code, action in enumerate(ACTIONS.values()):
        chain = _link(code, action, chain)
    return chain


open_actions, can_target, carry_out = _dispatch()


@jitable
def can_buy(table: Table, action: int) -> bool:
    """Whether the player whose turn it is may buy this action now."""
    return bool(table.can_buy >> action & 1)
