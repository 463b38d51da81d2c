"""Who plays, with which cards and rules, and what a bot of your own sees."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from balance.defaults import check_table_size
from balance.errors import BalanceError, did_you_mean
from balance.games.zocken.card import SolvedCard, TaskCard
from balance.games.zocken.play.actions import ACTIONS, Card, Move
from balance.games.zocken.rules import MOST, MOST_CARDS, ZockenRules
from balance.odds.task import seats_for
from balance.text.language import say
from balance.text.numbers import whole

BOTS = ("simple", "random", "smart", "extra-roll", "expert")


@dataclass(frozen=True)
class View:
    """All that the player in `seat` can see. `chips` and `hand_sizes` go by seat."""

    seat: int
    round: int
    hand: tuple[Card, ...]
    market: tuple[Card, ...]  # the face-up cards, in a game that has no hands
    result: Literal["won", "lost", "failed"] | None  # None until this turn's attempt is made
    attempted: Card | None
    can_buy: frozenset[str]  # the actions that are allowed and affordable right now
    chips: tuple[int, ...]
    hand_sizes: tuple[int, ...]
    bank: int  # 0 in a game won by chips, which has none
    draw_pile: int
    discards: tuple[Card, ...]
    rules: ZockenRules = field(repr=False)
    deck: tuple[Card, ...] = field(repr=False)  # every card in the box, in the deck file's order
    random: Callable[[], float] = field(repr=False, compare=False)  # seeded, from 0 up to 1

    @property
    def playable(self) -> tuple[Card, ...]:
        """The cards to pick from: the hand, or the market."""
        return self.hand or self.market

    @property
    def opponents(self) -> tuple[int, ...]:
        """The other seats, clockwise from the player on the left."""
        players = len(self.chips)
        return tuple((self.seat + step) % players for step in range(1, players))


# Asked until it makes its attempt, and once more after it if there is something to buy.
Bot: TypeAlias = Callable[[View], Move | None]


@dataclass(frozen=True)
class Setup:
    """`cards` are solved for this table size; those without a copy are dropped.

    The later fields hold one entry a seat, or none.
    """

    cards: tuple[SolvedCard, ...]
    players: int
    rules: ZockenRules = field(default_factory=ZockenRules)
    bots: tuple[str | Bot, ...] = ()  # `simple` everywhere if left out
    bonus_chips: tuple[int, ...] = ()  # extra starting chips, which do not come out of the bank
    head_start: tuple[int, ...] = ()  # free turns before the first round
    forbidden: tuple[Collection[str], ...] = ()  # the actions that a seat may not buy

    def __post_init__(self) -> None:
        check_table_size(self.players)
        cards = (each.under(self.rules.take_back) for each in self.cards if each.card.copies)
        object.__setattr__(self, "cards", tuple(cards))
        if not self.bots:
            object.__setattr__(self, "bots", ("simple",) * self.players)
        self._check_seats()
        self._check_cards()
        rules, needed = self.rules, sum(self.rules.starting_chips(self.players))
        if rules.has_bank and rules.bank_limit and needed > rules.bank:
            raise BalanceError(
                say(
                    "a bank of {bank} chips cannot give {players} players the {needed} that they "
                    "start with; raise zocken.bank or lower zocken.start_chips",
                    bank=rules.bank,
                    players=self.players,
                    needed=needed,
                )
            )

    @property
    def hand_size(self) -> int:
        """How many cards each player is dealt."""
        return self.rules.hand_size(self.players)

    def _check_seats(self) -> None:
        for name in ("bots", "bonus_chips", "head_start", "forbidden"):
            if (given := len(getattr(self, name))) not in (0, self.players):
                raise BalanceError(
                    say(
                        "{name}: {given} given for {players} players; give one each",
                        name=name,
                        given=given,
                        players=self.players,
                    )
                )
        for bot in self.bots:
            if not callable(bot) and bot not in BOTS:
                hint = did_you_mean(str(bot), BOTS) or say(
                    "the bots are {bots}", bots=", ".join(BOTS)
                )
                raise BalanceError(say('unknown bot "{bot}"; {hint}', bot=bot, hint=hint))
        if not all(0 <= count <= MOST for count in (*self.bonus_chips, *self.head_start)):
            raise BalanceError(
                say("bonus_chips and head_start must be from 0 to {most}", most=whole(MOST))
            )
        if unknown := {action for seat in self.forbidden for action in seat} - set(ACTIONS):
            raise BalanceError(
                say(
                    'unknown action "{action}"; the actions are {actions}',
                    action=min(unknown),
                    actions=", ".join(ACTIONS),
                )
            )

    def _check_cards(self) -> None:
        for each in self.cards:
            if each.card.is_score and each.reward is None:
                raise BalanceError(unpaid_score(each.card))
        if unpriced := [f'"{each.card.id}"' for each in self.cards if each.reward is None]:
            named = ", ".join(unpriced[:5])
            if len(unpriced) > 5:
                named = say("{cards} and {count} more", cards=named, count=len(unpriced) - 5)
            raise BalanceError(
                say(
                    "a game needs every card's chips, and there are none for {cards}; "
                    "fill in the chips column, or let `balance tune` price them",
                    cards=named,
                )
            )
        cards = sum(each.card.copies for each in self.cards)
        if cards < self.rules.market:
            raise BalanceError(
                say(
                    "the deck is too small for a market of {market} cards, as it has {cards}; "
                    "add cards or copies, or lower zocken.market",
                    market=self.rules.market,
                    cards=cards,
                )
            )
        needed = self.rules.cards_needed(self.players)
        if self.players * self.hand_size <= cards < needed:
            raise BalanceError(
                say(
                    "the deck is too small to deal: with zocken.extra_cards the hands need "
                    "{needed} cards, and it has {cards}; add cards or copies, or deal fewer",
                    needed=needed,
                    cards=cards,
                )
            )
        if cards < (needed := self.players * self.hand_size):
            raise BalanceError(
                say(
                    "the deck is too small to deal: {players} hands of {hand} need {needed} cards, "
                    "and it has {cards}; add cards or copies, seat fewer players, "
                    "or lower zocken.hand_sizes",
                    players=self.players,
                    hand=self.hand_size,
                    needed=needed,
                    cards=cards,
                )
            )
        if cards > MOST_CARDS:
            raise BalanceError(
                say(
                    "the deck has {cards} cards with its copies; a game takes at most {most}",
                    cards=whole(cards),
                    most=whole(MOST_CARDS),
                )
            )
        for each in self.cards:
            if len(each.odds.seats) != seats_for(each.card.players, self.players):
                raise BalanceError(
                    say(
                        'card "{card}" was not solved for {players} players',
                        card=each.card.id,
                        players=self.players,
                    )
                )


def unpaid_score(card: TaskCard) -> str:
    """Says why a score card with blank chips cannot be played, and what to do."""
    return say(
        '"{name}" only gets its figures, as its chips are blank; write score there to have it '
        "pay, or give it 0 copies to play without it",
        name=card.shown_name,
    )
