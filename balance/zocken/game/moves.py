"""What a bot of your own sees, and the moves it answers with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from balance.odds.task import Players
from balance.zocken.game.rules import ZockenRules


@dataclass(frozen=True)
class Card:
    """A card as a player sees it. Copies of a card are equal."""

    id: str
    players: Players
    chips: int
    p: float  # the chance of winning it
    p_extra_roll: float  # and with chips to hand for the extra roll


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


@dataclass(frozen=True)
class View:
    """All that the player in `seat` can see. `chips` and `hand_sizes` go by seat."""

    seat: int
    round: int
    hand: tuple[Card, ...]
    result: Literal["won", "lost", "failed"] | None  # None until this turn's attempt is made
    attempted: Card | None
    can_buy: frozenset[str]  # the actions that are allowed and affordable right now
    chips: tuple[int, ...]
    hand_sizes: tuple[int, ...]
    bank: int
    draw_pile: int
    discards: tuple[Card, ...]
    rules: ZockenRules = field(repr=False)
    deck: tuple[Card, ...] = field(repr=False)  # every card in the box, in the deck file's order
    random: Callable[[], float] = field(repr=False, compare=False)  # seeded, from 0 up to 1

    @property
    def opponents(self) -> tuple[int, ...]:
        """The other seats, clockwise from the player on the left."""
        players = len(self.chips)
        return tuple((self.seat + step) % players for step in range(1, players))


# Asked until it makes its attempt, and once more after it if there is something to buy.
Bot: TypeAlias = Callable[[View], Move | None]
