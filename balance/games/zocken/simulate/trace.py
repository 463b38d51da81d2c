"""One game of Zocken move by move."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.play.batches import trace
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.play.state import Event
from balance.odds.induction import Play
from balance.results.data import BySeat
from balance.sheets.result import DeckResult
from balance.sim.trace import Step, Trace
from balance.text.language import N_, say
from balance.text.numbers import counted, listed, percent
from balance.text.seats import ordinal

# The kinds of event that begin a paragraph, and the sentence for each kind.
_OPENERS = ("deal", "market", "turn", "win", "unfinished")
_SENTENCES = {
    "deal": N_("The {seat} player is dealt {hand}, and has {chips}."),
    "turn": N_("The {seat} player starts a turn with {cards} and {purse}."),
    "bought_turn": N_("The {seat} player starts a bought turn with {cards} and {purse}."),
    "attempt": N_("The {seat} player rolls for {card}, with odds of {odds}."),
    "duel": N_(
        "The {seat} player rolls for {card} against the {other} player, with odds of {odds}."
    ),
    "won": N_("The {seat} player wins, discards {card} and takes {chips}."),
    "lost": N_("The {seat} player loses and keeps {card}; the {other} player takes {chips}."),
    "failed": N_("The {seat} player fails and keeps {card}."),
    "penalty": N_("The {seat} player returns {chips} as the penalty of {card}."),
    "market": N_("The market is laid out: {market}."),
    "draw": N_("The {seat} player draws {card}."),
    "take": N_("The {seat} player draws {card} blind from the {other} player."),
    "reshuffle": N_("The draw pile is empty, so the discards are shuffled."),
    "out": N_("The {seat} player has no cards left."),
    "win": N_("The {seat} player wins the game, with {chips}."),
    "unfinished": N_("The round limit is reached. The game is unfinished, and nobody wins."),
} | {name: action.sentence for name, action in ACTIONS.items()}
_WITH_MARKET = _SENTENCES | {
    "deal": N_("The {seat} player starts with {chips}."),
    "turn": N_("The {seat} player starts a turn with {purse}."),
    "bought_turn": N_("The {seat} player starts a bought turn with {purse}."),
    "lost": N_("The {seat} player loses, and {card} stays; the {other} player takes {chips}."),
    "failed": N_("The {seat} player fails, and {card} stays."),
    "draw": N_("{card} is added to the market."),
}


@dataclass(frozen=True, kw_only=True)
class ZockenStep(Step):
    """An event, and the table just after it. Cards go by their ids."""

    card: str | None
    other: int | None
    amount: int
    p: float | None
    chips: BySeat[int]
    bank: int | None  # None if the game has none
    hands: BySeat[tuple[str, ...]]
    market: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class ZockenTrace(Trace, DeckResult):
    """The result of `--trace` for a task deck."""

    play: Play


def zocken_steps(setup: Setup, seed: int, names: Mapping[str, str]) -> Iterator[ZockenStep]:
    """Plays the seed's first game. `names` says what to call each card, by its id."""
    ids = [each.card.id for each in setup.cards]
    for event in trace(setup, seed):
        yield ZockenStep(
            round=event.round,
            seat=event.seat,
            kind=event.kind,
            text=_sentence(setup, names, event),
            opens=event.kind in _OPENERS,
            standing=_standing(setup, names, event),
            card=None if event.card is None else ids[event.card],
            other=event.other,
            amount=event.amount,
            p=event.chance,
            chips=event.chips,
            bank=event.bank if setup.rules.has_bank else None,
            hands=tuple(tuple(ids[row] for row in hand) for hand in event.hands),
            market=tuple(ids[row] for row in event.market),
        )


def _named(setup: Setup, names: Mapping[str, str], rows: Sequence[int]) -> str:
    return listed([names[setup.cards[row].card.id] for row in rows], most=None)


def _standing(setup: Setup, names: Mapping[str, str], event: Event) -> str:
    cards, chips = (", ".join(map(str, by)) for by in (map(len, event.hands), event.chips))
    if setup.rules.won_by_chips:
        standing = say("Chips in turn order: {chips}.", chips=chips)
        if event.market and event.round:
            standing += " " + say("Market: {cards}.", cards=_named(setup, names, event.market))
        return standing
    return say(
        "Cards in turn order: {cards}. Chips: {chips}. Bank: {bank}.",
        cards=cards,
        chips=chips,
        bank=event.bank,
    )


def _sentence(setup: Setup, names: Mapping[str, str], event: Event) -> str:
    cards = setup.cards
    card = None if event.card is None else cards[event.card].card
    hand = event.hands[event.seat]
    due = (card and card.chips) or 0
    plain = None if event.card is None else cards[event.card].odds.p
    odds, chips = percent(event.chance or 0), counted(event.amount, "chip", "chips")
    if plain is not None and (event.chance or 0) > plain + 1e-9:
        odds = say("{odds} counting the extra roll", odds=odds)
    kind = event.kind
    if kind in ("won", "lost") and event.amount < due:
        chips = say("{chips} of the {due} due, as the bank is short", chips=chips, due=due)
    elif kind == "turn" and event.amount:
        kind = "bought_turn"
    elif kind == "attempt" and event.other is not None:
        kind = "duel"
    return say(
        (_SENTENCES if setup.rules.has_hands else _WITH_MARKET)[kind],
        seat=ordinal(event.seat, setup.players),
        other=ordinal(event.other or 0, setup.players),
        card=card and names[card.id],
        hand=_named(setup, names, hand),
        market=_named(setup, names, event.market),
        cards=counted(len(hand), "card", "cards"),
        purse=counted(event.chips[event.seat], "chip", "chips"),
        chips=chips,
        odds=odds,
    )
