"""The `[zocken]` and `[rewards]` settings: the rules' numbers and open points."""

import math
from itertools import pairwise
from typing import TYPE_CHECKING

import msgspec

from balance.defaults import TABLE_SIZES
from balance.errors import BalanceError
from balance.games.zocken.play.actions import ACTIONS
from balance.text.language import N_, say
from balance.text.numbers import whole

MOST = 1_000_000
MOST_CARDS = 2_000
MOST_HAND = 50
PACE = ("seconds_per_roll", "seconds_per_turn")  # they turn games into minutes, and change no play
MOST_CHIPS = 10**15  # floats, in which trends are fitted, hold whole numbers only this far


class RewardSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Thresholds for judging rewards. Points are percentage points."""

    harder_points: float = 2.0
    harder_ratio: float = 1.25
    across_groups: bool = False  # rank solo, duel and all-player cards together
    min_chips: int = 1
    max_chips: int = 5
    band_points: float = 25.0
    outlier_ratio: float = 4.0
    # The least odds that pay min_chips, one chip more, and so on, when no card is priced.
    default_bands: tuple[float, ...] = (0.6, 0.4, 0.25, 0.1)

    def __post_init__(self) -> None:
        for name in ("harder_points", "band_points"):
            if not 0 <= getattr(self, name) <= 100:
                raise BalanceError(say("{name} must be from 0 to 100 percentage points", name=name))
        for name in ("harder_ratio", "outlier_ratio"):
            if not 1 <= getattr(self, name) < math.inf:
                raise BalanceError(say("{name} must be a number of at least 1", name=name))
        if self.max_chips > MOST_CHIPS:
            raise BalanceError(say("max_chips must be at most {most}", most=whole(MOST_CHIPS)))
        if not 0 <= self.min_chips <= self.max_chips:
            raise BalanceError(say("min_chips must be at least 0 and no more than max_chips"))
        if not all(a > b for a, b in pairwise((math.nextafter(1, 2), *self.default_bands, 0))):
            raise BalanceError(
                say(
                    "default_bands must be falling chances between 1 and 0, "
                    "like [0.6, 0.4, 0.25, 0.1]"
                )
            )


class _Box(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    bank: int = 36  # all the chips in the box, the starting chips among them
    start_chips: int = 1
    hand_sizes: tuple[int, ...] = (6, 6, 5, 4, 4)  # for 2 to 6 players


_COSTS = {f"{name}_cost": action.cost for name, action in ACTIONS.items()}
if TYPE_CHECKING:
    _Priced = _Box
else:
    _Priced = msgspec.defstruct(
        "_Priced", [(key, int, cost) for key, cost in _COSTS.items()], bases=(_Box,)
    )


class ZockenRules(_Priced, frozen=True, forbid_unknown_fields=True):
    """The defaults are the rulebook's, and from `bank_limit` on, what we assume it means."""

    bank_limit: bool = True  # a bank that runs short pays what it has
    spent_chips_return: bool = True
    reshuffle: bool = True
    last_round_draw: bool = False  # a player without cards may be made to draw
    bought_turn_action: bool = True
    discard_lost_card: bool = False  # after a duel or all-player card that another player won
    swap_back: bool = True  # the card just given may be drawn back
    swap_empty_hand: bool = False  # a card may be handed to a player who has none to give
    spend_winnings: bool = True  # in the turn they were won
    round_limit: int = 200
    take_back: bool = True  # the extra roll may replace a throw that ended the attempt
    seconds_per_roll: float = 5.0
    seconds_per_turn: float = 15.0  # besides its rolls: choosing a card, reading it out, paying

    def __post_init__(self) -> None:
        for name in ("bank", "start_chips", *_COSTS):
            if not 0 <= getattr(self, name) <= MOST:
                raise BalanceError(
                    say("{name} must be from 0 to {most} chips", name=name, most=whole(MOST))
                )
        if not 1 <= self.round_limit <= 10_000:
            raise BalanceError(say("round_limit must be from 1 to 10,000 rounds"))
        for name in PACE:
            if not 0 <= getattr(self, name) <= 3600:
                raise BalanceError(say("{name} must be from 0 to 3,600 seconds", name=name))
        sizes = self.hand_sizes
        if len(sizes) not in (1, len(TABLE_SIZES)) or not all(
            1 <= size <= MOST_HAND for size in sizes
        ):
            raise BalanceError(
                say(
                    "hand_sizes must be one number from 1 to {most}, or five of them "
                    "for 2 to 6 players, as in [6, 6, 5, 4, 4]",
                    most=MOST_HAND,
                )
            )

    def hand_size(self, players: int) -> int:
        """How many cards each player is dealt at a table of this size."""
        return self.hand_sizes[0 if len(self.hand_sizes) == 1 else TABLE_SIZES.index(players)]

    @property
    def costs(self) -> tuple[int, ...]:
        """In the order of `ACTIONS`."""
        return tuple(getattr(self, key) for key in _COSTS)


# Each open point of the rulebook, in words: (when its switch is on, when it is off).
OPEN_POINTS = {
    "bank_limit": (
        N_("A bank that runs short pays what it has."),
        N_("The bank never runs short."),
    ),
    "spent_chips_return": (
        N_("Spent chips return to the bank."),
        N_("Spent chips leave the game."),
    ),
    "reshuffle": (
        N_("When the draw pile is empty, the discards are shuffled."),
        N_("When the draw pile is empty, nobody can draw."),
    ),
    "last_round_draw": (
        N_("A player without cards may be made to draw in the last round; play then goes on."),
        N_("A player without cards cannot be made to draw."),
    ),
    "bought_turn_action": (
        N_("A bought turn may have its own chip action."),
        N_("A bought turn has no chip action."),
    ),
    "discard_lost_card": (
        N_("A card that another player won may be discarded for chips."),
        N_("A card that another player won cannot be discarded for chips."),
    ),
    "swap_back": (
        N_("In a swap, the card just given may come back."),
        N_("In a swap, the card just given cannot come back."),
    ),
    "swap_empty_hand": (
        N_("A swap with a player without cards hands the card over, for nothing in return."),
        N_("Nobody can swap with a player without cards."),
    ),
    "spend_winnings": (
        N_("Chips may be spent in the turn they were won."),
        N_("Chips cannot be spent in the turn they were won."),
    ),
    "take_back": (
        N_("The extra roll may take back a throw that ended the attempt."),
        N_("The extra roll takes no throw back: it only adds a roll at the end."),
    ),
}
