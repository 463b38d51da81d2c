"""What tuning is asked to do, and the deck before and after it."""

import re
from dataclasses import dataclass, field

from balance.games.zocken.card import USUAL, Basis, SolvedCard, TaskCard
from balance.games.zocken.card_text import contradictions
from balance.games.zocken.play.setup import Bot
from balance.games.zocken.rewards.verdicts import Flat
from balance.games.zocken.rules import RewardSettings, ZockenRules
from balance.games.zocken.simulate.outcome import Outcome
from balance.games.zocken.tune.repair import Conflict, Repair
from balance.sim.statistics import Estimate
from balance.text.phrase import Text

JUDGE = "expert"  # the bot that must agree to other dice or rolls
_SPEAKS_OF_CHIPS = re.compile(r"\b(chips?|rewards?|pays?|belohnung)\b", re.IGNORECASE)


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
    """The deck before or after tuning, with what its games showed."""

    cards: tuple[SolvedCard, ...]
    conflicts: tuple[Conflict, ...]
    outcome: Outcome | None  # None if no games were played
    flat: tuple[Flat, ...] = ()
    judged: Outcome | None = None  # by `JUDGE`; None if no variants needed checking

    def effect(self, at: int) -> Estimate | None:
        """Of the card at this place, if the games tell."""
        return self.outcome.cards[at].effect if self.outcome else None

    @property
    def runs(self) -> list[Outcome]:
        """The games of each kind of bot that played."""
        return [run for run in (self.outcome, self.judged) if run]

    @property
    def unpriced(self) -> list[str]:
        """The ids of the cards without chips."""
        return [each.card.id for each in self.cards if each.reward is None]


@dataclass(frozen=True)
class Proposal:
    """The tuned deck beside the old one. Both hold the same cards in the same order."""

    before: Version
    after: Version
    changed: tuple[int, ...]  # places in the deck: varied cards, then repriced; the best first
    repair: Repair
    lock_cost: int  # how many more cards are repriced than would be without the locks
    dealable: bool  # the deck has enough cards for a game
    in_doubt: tuple[str, ...]  # cards that were not varied, since their goal may be a slip
    untrained: Text = ""  # what this game has that `JUDGE` never learned; then nothing is varied

    def cards(self, at: int) -> tuple[TaskCard, TaskCard]:
        """A card before and after."""
        return self.before.cards[at].card, self.after.cards[at].card

    def needs_rewriting(self, at: int) -> bool:
        """Whether its text states the dice, rolls or chips that were changed."""
        old, new = self.cards(at)
        if old.chips != new.chips and _SPEAKS_OF_CHIPS.search(f"{old.text} {old.text_de}"):
            return True
        was, now = ({str(found.message) for found in contradictions(c)} for c in (old, new))
        return bool(now - was)

    @property
    def in_order(self) -> bool:
        """Whether every card now has chips, and no harder one pays less."""
        return not (self.after.conflicts or self.after.unpriced)

    @property
    def costly_locks(self) -> list[str]:
        """The locked cards that others must move for."""
        disputed = {id for pair in self.before.conflicts for id in pair} - {*self.repair.clashing}
        return [
            c.card.id
            for c in self.after.cards
            if "chips" in c.card.locked and c.card.id in disputed
        ]

    @property
    def varied(self) -> bool:
        """Whether any card's dice or rolls were changed."""
        return any(old.task != new.task for old, new in map(self.cards, self.changed))
