"""A better-balanced deck, with the evidence for it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from balance.errors import BalanceError
from balance.playing import Progress
from balance.sampling import stream
from balance.zocken.game.rules import ZockenRules
from balance.zocken.game.setup import Bot, Setup
from balance.zocken.ranking import rank_cards
from balance.zocken.rewards import entries_of
from balance.zocken.settings import RewardSettings
from balance.zocken.solved import USUAL, Basis, SolvedCard
from balance.zocken.study.results import Outcome
from balance.zocken.tuning.chips import Conflict, Repair, conflicts, repair
from balance.zocken.tuning.even import Varied, even_out


@dataclass(frozen=True)
class Brief:
    """What may change, and how the deck is to be played."""

    players: int
    games: int  # for each deck that is played
    vary: frozenset[str] = frozenset()  # "dice", "rolls"
    limit: int | None = None  # changed cards
    bots: tuple[str | Bot, ...] = ()
    rewards: RewardSettings = field(default_factory=RewardSettings)
    rules: ZockenRules = field(default_factory=ZockenRules)
    basis: Basis = USUAL


@dataclass(frozen=True)
class Version:
    cards: tuple[SolvedCard, ...]
    conflicts: tuple[Conflict, ...]
    outcome: Outcome | None  # None if no games were played


@dataclass(frozen=True)
class Proposal:
    before: Version
    after: Version
    changed: tuple[int, ...]  # places in the deck: varied cards, then repriced; the best first
    repair: Repair
    lock_cost: int  # how many more cards are repriced than would be without the locks
    dealable: bool


def propose(
    deck: Sequence[SolvedCard],
    brief: Brief,
    track: Callable[[str], Progress | None] = lambda step: None,
) -> Proposal:
    cards = [each.card for each in deck]
    dealable = sum(c.copies for c in cards) >= brief.players * brief.rules.hand_size(brief.players)
    locked = {card.id for card in cards if card.locked}
    unpriced = {at for at, card in enumerate(cards) if card.chips is None and not card.locked}

    def repaired(
        varied: Varied, locks: Collection[str] = locked
    ) -> tuple[list[SolvedCard], Repair]:
        new = [varied[at].solved if at in varied else each for at, each in enumerate(deck)]
        limit = None if brief.limit is None else brief.limit - len(varied)
        free = [cards[at].id for at in varied]
        found = repair(entries_of(new, brief.rewards), brief.rewards, locks, limit, free)
        return _priced(new, found.chips), found

    def allowed(varied: Collection[int]) -> bool:
        return brief.limit is None or len({*varied, *unpriced}) <= brief.limit

    def trial(varied: Varied, turn: int) -> Outcome:
        return _play(repaired(varied)[0], brief, f"trial {turn}", track("Trying changes"))

    varied: Varied = {}
    if brief.vary and not brief.games:
        raise BalanceError("varying dice or rolls needs games to go by; give --games 1 or more")
    if brief.vary and dealable:
        varied = even_out(deck, brief.vary, brief.players, brief.basis, trial, allowed)
    tuned, found = repaired(varied)
    before = after = None
    if brief.games and dealable:
        # The trial games chose the changes, so they would flatter them.
        before = after = _play(deck, brief, "confirm", track("Playing the old deck"))
        if found.chips:
            after = _play(tuned, brief, "confirm", track("Playing the new deck"))
    unlocked = repaired(varied, ())[1] if locked else found
    places = {card.id: at for at, card in enumerate(cards)}
    return Proposal(
        _version(deck, brief, before),
        _version(tuned, brief, after),
        tuple(places[id] for id in found.chips),
        found,
        max(0, _size(found) - _size(unlocked)),
        dealable,
    )


def _size(found: Repair) -> int:
    return len(found.chips) + len(found.waiting)


def _version(deck: Sequence[SolvedCard], brief: Brief, played: Outcome | None) -> Version:
    pairs = conflicts(entries_of(deck, brief.rewards), brief.rewards)
    return Version(tuple(deck), tuple(pairs), played)


def _priced(deck: Sequence[SolvedCard], chips: dict[str, int]) -> list[SolvedCard]:
    return [
        replace(each, card=replace(each.card, chips=chips.get(each.card.id, each.card.chips)))
        for each in deck
    ]


def _play(deck: Sequence[SolvedCard], brief: Brief, name: str, tell: Progress | None) -> Outcome:
    """Unpriced cards play at their suggested reward."""
    from balance.zocken.study.outcome import outcome

    prices = rank_cards(entries_of(deck, brief.rewards), brief.rewards, explain=False)
    playable = _priced(deck, {p.id: p.suggested for p in prices if p.verdict == "unpriced"})
    setup = Setup(tuple(playable), brief.players, brief.rules, brief.bots)
    seed = int(stream(brief.basis.seed, "tune", name).integers(2**31))
    return outcome(setup, brief.games, seed, tell)
