"""What judging a deck's rewards finds: figures only, which `findings.py` puts into words."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from balance.games.zocken.rules import RewardSettings

if TYPE_CHECKING:  # ranking needs no solver
    from balance.games.zocken.card import SolvedCard

Verdict = Literal["ok", "overpaid", "underpaid", "unpriced", "impossible"]
Group = Literal["solo", "duel", "all", "deck"]  # "deck" when the three are ranked together
GROUP_OF: dict[str, Group] = {"1": "solo", "2": "duel", "all": "all"}  # by a card's players


@dataclass(frozen=True)
class Repricing:
    """A change to another card."""

    id: str
    direction: Literal["raise", "lower"]
    suggested: int


@dataclass(frozen=True)
class Price:
    """The verdict on one card. Lists of cards run from hardest to easiest."""

    id: str
    verdict: Verdict
    suggested: int | None  # an ok card's own chips; None for a score card, whatever its verdict
    # The rewards that fit once the other flagged cards are repriced: whole, but for a score card.
    range: tuple[float, float]
    easier_paying_more: tuple[str, ...] = ()
    harder_paying_less: tuple[str, ...] = ()
    # An equally short repair leaves this card alone and makes all of these changes.
    instead: tuple[Repricing, ...] = ()

    @property
    def flagged(self) -> bool:
        """Whether it is overpaid or underpaid."""
        return self.verdict in ("overpaid", "underpaid")

    @property
    def conflicts(self) -> tuple[str, ...]:
        """The cards of its group that it conflicts with, as the deck stands."""
        return self.harder_paying_less + self.easier_paying_more


@dataclass(frozen=True)
class AtTable:
    """A card at one table size."""

    players: int
    p: float
    verdict: Verdict
    suggested: int | None


@dataclass(frozen=True)
class CardReward:
    """A solved card with the verdict on its chips."""

    solved: "SolvedCard"
    group: Group
    price: Price
    expected_chips: float | None  # per attempt, less its penalty; None when unpriced
    mean_attempts: float | None  # None when the card cannot be won
    tables: tuple[AtTable, ...] = ()  # all-player cards only

    @property
    def move(self) -> float:
        """How many chips its reward is off by."""
        price, pays = self.price, self.solved.reward or 0
        dues = price.range if price.suggested is None else (price.suggested,)
        return min(abs(due - pays) for due in dues) if price.flagged else 0


@dataclass(frozen=True)
class Band:
    """The odds that one reward covers in one group, as the deck stands."""

    group: Group
    chips: int
    low: float
    high: float
    cards: tuple[str, ...]  # hardest first
    wide: bool


@dataclass(frozen=True)
class WideBand:
    """One reward covers more than `band_points` of odds."""

    band: Band
    flagged: tuple[str, ...] = ()  # its cards that are to be repriced, worst first
    excused: bool = False  # without those it would be narrow enough
    kind: Literal["wide_band"] = field(default="wide_band", init=False)


@dataclass(frozen=True)
class Outlier:
    """A card, not flagged, whose expected chips per attempt are far from the median."""

    id: str
    expected_chips: float
    median: float
    kind: Literal["outlier"] = field(default="outlier", init=False)


@dataclass(frozen=True)
class Impossible:
    """A card with odds 0."""

    id: str
    kind: Literal["impossible"] = field(default="impossible", init=False)


@dataclass(frozen=True)
class VerdictChanges:
    """A card whose verdict depends on the table size."""

    id: str
    tables: tuple[AtTable, ...]
    kind: Literal["verdict_changes"] = field(default="verdict_changes", init=False)


@dataclass(frozen=True)
class Flat:
    """Rewards that do not rise with difficulty, in one group or in the whole deck."""

    pairs: int  # of cards whose odds call for different rewards
    level: int  # those in which the harder card pays no more
    harder: str  # with `easier`, the level pair that is furthest apart in odds
    easier: str


@dataclass(frozen=True)
class AcrossGroups:
    """Cards of one group are harder than cards of another, yet pay less."""

    harder_group: Group
    easier_group: Group
    pairs: int
    harder: str  # with `easier`, the pair furthest apart in chips, then in odds
    easier: str
    kind: Literal["across_groups"] = field(default="across_groups", init=False)


@dataclass(frozen=True)
class DefaultBands:
    """No card is priced, so the suggestions come from the settings."""

    bands: tuple[tuple[int, float], ...]  # (chips, the least odds that pay them)
    kind: Literal["default_bands"] = field(default="default_bands", init=False)


@dataclass(frozen=True)
class TooBigAt:
    """An all-player card cannot be solved for these table sizes, so no card is judged at them."""

    id: str
    sizes: tuple[int, ...]
    kind: Literal["too_big_at"] = field(default="too_big_at", init=False)


RewardWarning = WideBand | Outlier | Impossible | VerdictChanges
RewardNote = TooBigAt | AcrossGroups | DefaultBands


@dataclass(frozen=True)
class Rewards:
    """All that judging a deck finds."""

    cards: tuple[CardReward, ...]  # in the deck's order, but for those without a copy
    players: int
    settings: RewardSettings
    allowed: tuple[int, int]  # the settings' range of chips, widened to what the deck uses
    bands: tuple[Band, ...]
    warnings: tuple[RewardWarning, ...]
    notes: tuple[RewardNote, ...]
    flat: tuple[Flat, ...] = ()  # with any, the rewards are not fine, though none is flagged

    @property
    def flagged(self) -> tuple[CardReward, ...]:
        """The overpaid and underpaid cards, worst first."""
        return worst_flagged(self.cards)

    @property
    def certain(self) -> list[str]:
        """The cards that cannot be lost. Trials cannot show that."""
        odds = {
            card.price.id: card.solved.odds
            for card in self.cards
            if card.solved.reward is not None or not card.solved.card.is_score
        }
        return [id for id, each in odds.items() if each.p == 1 and each.method != "sampled"]


def worst_flagged(cards: Iterable[CardReward]) -> tuple[CardReward, ...]:
    """Overpaid and underpaid cards, worst first: by chips to move, then by conflicts."""

    def mildness(reward: CardReward) -> tuple[float, int, str]:
        return -reward.move, -len(reward.price.conflicts), reward.price.id

    return tuple(sorted((card for card in cards if card.price.flagged), key=mildness))
