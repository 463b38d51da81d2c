"""The `[zocken]` and `[rewards]` settings: the rules' numbers and open points."""

import math
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec

from balance.defaults import TABLE_SIZES
from balance.errors import BalanceError
from balance.games.zocken.play.actions import ACTIONS
from balance.text.language import N_, say
from balance.text.numbers import whole
from balance.text.phrase import phrase

MOST = 1_000_000
MOST_CARDS = 2_000
MOST_HAND = 50
MOST_EXTRA = 10  # cards for one seat
MOST_IN_BOX = 1_000  # dice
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


# A setting's phrase is its meaning, as the studio shows it. A list by seat repeats its last entry.
class _Box(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    bank: Annotated[int, phrase("All the chips in the box, the starting chips among them")] = 36
    start_chips: Annotated[
        int | tuple[int, ...], phrase("Starting chips: one number, or one for each seat")
    ] = 1
    hand_sizes: Annotated[
        tuple[int, ...], phrase("Cards in a hand: one number, or five for 2 to 6 players")
    ] = (6, 6, 5, 4, 4)
    extra_cards: Annotated[
        int | tuple[int, ...], phrase("Cards dealt on top of the hand, by seat")
    ] = 0
    win: Annotated[
        Literal["out", "target", "rounds"],
        phrase("Who wins: the first out of cards, or most chips at a target or after some rounds"),
    ] = "out"
    target: Annotated[int, phrase("The chips that end a game played to a target")] = 40
    rounds: Annotated[int, phrase("The length of a game played for some rounds")] = 8
    market: Annotated[int, phrase("Cards that lie face up, in place of hands")] = 0
    actions: Annotated[tuple[str, ...], phrase("What chips can buy")] = tuple(ACTIONS)
    dice_in_box: int = 8


_COSTS = {f"{name}_cost": action for name, action in ACTIONS.items()}
if TYPE_CHECKING:
    _Priced = _Box
else:
    _Priced = msgspec.defstruct(
        "_Priced",
        [
            (
                key,
                Annotated[int, phrase("{action}: its price in chips", action=phrase(each.label))],
                each.cost,
            )
            for key, each in _COSTS.items()
        ],
        bases=(_Box,),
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
    round_limit: Annotated[int, phrase("Rounds after which a game is given up")] = 200
    take_back: bool = True  # the extra roll may replace a throw that ended the attempt
    seconds_per_roll: Annotated[float, phrase("Seconds that a roll takes")] = 5.0
    seconds_per_turn: Annotated[float, phrase("Seconds that a turn takes besides its rolls")] = 15.0

    def __post_init__(self) -> None:
        if not 1 <= len(start := _listed(self.start_chips)) <= max(TABLE_SIZES):
            raise BalanceError(
                say("start_chips must be one number, or up to six by seat, as in [1, 1, 2]")
            )
        amounts = [(name, getattr(self, name)) for name in ("bank", *_COSTS)]
        for name, chips in (*amounts, *(("start_chips", each) for each in start)):
            if not 0 <= chips <= MOST:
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
        extra = _listed(self.extra_cards)
        if not 1 <= len(extra) <= max(TABLE_SIZES) or not all(0 <= n <= MOST_EXTRA for n in extra):
            raise BalanceError(
                say(
                    "extra_cards must be a list of up to six numbers from 0 to {most}, by seat, "
                    "as in [1, 1, 0]",
                    most=MOST_EXTRA,
                )
            )
        self._check_game()

    def _check_game(self) -> None:
        for name, least, most in (
            ("target", 1, MOST),
            ("rounds", 1, 10_000),
            ("market", 0, MOST_CARDS),
            ("dice_in_box", 1, MOST_IN_BOX),
        ):
            if not least <= getattr(self, name) <= most:
                raise BalanceError(
                    say(
                        "{name} must be a whole number from {least} to {most}",
                        name=name,
                        least=least,
                        most=whole(most),
                    )
                )
        if self.win not in ("out", "target", "rounds"):
            raise BalanceError(say('win must be "out", "target" or "rounds"'))
        if self.win == "rounds" and self.rounds > self.round_limit:
            raise BalanceError(
                say(
                    "rounds is {rounds}, but round_limit stops a game after {limit}; "
                    "lower rounds or raise round_limit",
                    rounds=self.rounds,
                    limit=self.round_limit,
                )
            )
        if self.market and not self.won_by_chips:
            raise BalanceError(
                say(
                    "with a market there are no hands to be rid of; "
                    'set win to "target" or "rounds", or market to 0'
                )
            )
        for action in self.actions:
            if action not in ACTIONS:
                raise BalanceError(
                    say(
                        'unknown action "{action}"; the actions are {actions}',
                        action=action,
                        actions=", ".join(ACTIONS),
                    )
                )

    @property
    def won_by_chips(self) -> bool:
        """Whether most chips win, and not the first empty hand."""
        return self.win != "out"

    @property
    def has_hands(self) -> bool:
        """False where the cards lie in a market."""
        return not self.market

    @property
    def has_bank(self) -> bool:
        """Whether `bank` and `bank_limit` apply."""
        return not self.won_by_chips

    @property
    def open_actions(self) -> tuple[str, ...]:
        """The chip actions that can be bought in this game, in the order of `ACTIONS`."""
        return tuple(
            name
            for name, action in ACTIONS.items()
            if name in self.actions and (self.has_hands or not action.needs_hands)
        )

    @property
    def open_points(self) -> tuple[str, ...]:
        """Those of `OPEN_POINTS` that can come up in this game."""
        actions = self.open_actions
        arises = {
            "bank_limit": self.has_bank,
            "spent_chips_return": self.has_bank and actions,
            "reshuffle": not self.won_by_chips and {"discard", "force_draw"} & {*actions},
            "last_round_draw": not self.won_by_chips and "force_draw" in actions,
            "bought_turn_action": "extra_turn" in actions,
            "discard_lost_card": "discard" in actions,
            "swap_back": "swap" in actions,
            "swap_empty_hand": not self.won_by_chips and "swap" in actions,
            "spend_winnings": {"swap", "force_draw", "extra_turn"} & {*actions},
            "take_back": "extra_roll" in actions,
        }
        return tuple(point for point in OPEN_POINTS if arises[point])

    @property
    def unused(self) -> dict[str, str]:
        """The settings that take no part in playing this game, each with why, marked with `N_`."""
        closed = N_("It is about a chip action that this game does not have (zocken.actions).")
        why = dict.fromkeys(OPEN_POINTS.keys() - self.open_points, closed)
        why |= {f"{name}_cost": closed for name in ACTIONS if name not in self.open_actions}
        why |= dict.fromkeys(PACE, N_("It only turns a game's length into minutes."))
        why["dice_in_box"] = N_("Only the warnings, `tune` and `invent` count the dice in the box.")
        if self.win != "target":
            why["target"] = N_('A target ends a game only with zocken.win = "target".')
        if self.win != "rounds":
            why["rounds"] = N_('The number of rounds is fixed only with zocken.win = "rounds".')
        if self.won_by_chips:
            bank = N_("A game won by chips has no bank that could run short.")
            why |= dict.fromkeys(("bank", "bank_limit", "spent_chips_return"), bank)
            cards = N_("In a game won by chips the discards come back, so cards never run out.")
            why |= dict.fromkeys(("reshuffle", "last_round_draw", "swap_empty_hand"), cards)
        if self.market:
            hands = N_("With a market, nobody has a hand.")
            costs = (f"{name}_cost" for name, action in ACTIONS.items() if action.needs_hands)
            why |= dict.fromkeys(("hand_sizes", "extra_cards", "swap_back", *costs), hands)
        return why

    def starting_chips(self, players: int) -> tuple[int, ...]:
        """What each seat starts with at a table of this size."""
        return _by_seat(self.start_chips, players)

    def extra_hand(self, players: int) -> tuple[int, ...]:
        """How many cards each seat is dealt on top of its hand: none with a market."""
        return _by_seat(self.extra_cards if self.has_hands else 0, players)

    def hand_size(self, players: int) -> int:
        """How many cards each player is dealt at a table of this size: none with a market."""
        if self.market:
            return 0
        return self.hand_sizes[0 if len(self.hand_sizes) == 1 else TABLE_SIZES.index(players)]

    def cards_needed(self, players: int) -> int:
        """The smallest deck that fills the hands, or the market."""
        return self.market or players * self.hand_size(players) + sum(self.extra_hand(players))

    @property
    def costs(self) -> tuple[int, ...]:
        """In the order of `ACTIONS`."""
        return tuple(getattr(self, key) for key in _COSTS)


def _listed(given: int | tuple[int, ...]) -> tuple[int, ...]:
    return (given,) if isinstance(given, int) else tuple(given)


def _by_seat(given: int | tuple[int, ...], players: int) -> tuple[int, ...]:
    each = _listed(given)
    return (each + each[-1:] * players)[:players]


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
