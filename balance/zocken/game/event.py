"""One step of a traced game."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal[
    "deal",  # `seat` has been dealt its hand, and holds `amount` chips
    "turn",  # `seat` begins a turn; `amount` is 1 if the turn was bought
    "attempt",  # `seat` rolls for `card` at `chance`, in a duel against `other`
    "extra_roll",  # `seat` pays `amount` for it; the four below are paid for likewise
    "discard",  # `seat` discards `card`; a "draw" follows
    "swap",  # `seat` gives `card` to `other`; a "take" follows, unless `other` had no cards
    "force_draw",  # `seat` picks `other`, whose "draw" follows
    "extra_turn",
    "won",  # `seat` wins and discards `card`, and is paid `amount`
    "lost",  # `seat` keeps `card`, because `other` wins it and is paid `amount`
    "failed",  # `seat` keeps `card`, which nobody wins
    "draw",  # `seat` draws `card` from the pile
    "take",  # `seat` draws `card` blind from the hand of `other`
    "reshuffle",  # the `amount` discards become the draw pile, for `seat` to draw from
    "out",  # `seat` has no cards left
    "win",  # `seat` wins the game with `amount` chips; one event for each who shares the win
    "unfinished",  # the round limit is reached; `seat` is the last seat
]


@dataclass(frozen=True)
class Event:
    """What happened, and the table just after it. Cards are rows of `Setup.cards`."""

    kind: Kind
    round: int  # from 1; 0 for the deal and a head start
    seat: int
    card: int | None
    other: int | None
    amount: int
    chance: float | None
    hands: tuple[tuple[int, ...], ...]
    chips: tuple[int, ...]
    bank: int  # below 0 only without `bank_limit`
    draw_pile: tuple[int, ...]
    discards: tuple[int, ...]
