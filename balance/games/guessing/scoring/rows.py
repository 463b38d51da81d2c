"""The rows of the result of `clues`. Their fields are the keys of JSON and the columns of CSV."""

from dataclasses import dataclass

from balance.games.guessing.card import Record
from balance.games.guessing.scoring.score import RoundSample
from balance.games.guessing.scoring.verdicts import Verdict
from balance.results.data import ByPosition, ForPeople, Span
from balance.text.phrase import Text


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    """A new strength for one clue, and the mean slot at which the card would then be solved."""

    number: int
    clue: str
    strength: float
    new_strength: float
    mean_position: float | None
    shift: float | None  # of `mean_position`
    margin: float  # half the 95% interval of `shift`


@dataclass(frozen=True, kw_only=True)
class ScoredCard:
    """One round of a card, and its verdict. `CardScore` and `CardVerdict` explain the figures."""

    id: str
    answer: str
    category: str
    slots: int
    familiarity: float
    record: Record | None  # of its logged rounds
    method: str  # how the figures follow from the strengths, fitted or not
    verdict: Verdict
    faulty: float | None
    slots_used: float
    mean_position: float | None
    unsolved: float
    reader_points: float
    reader_share: float
    guesser_points: ByPosition[float]
    solved_at: ByPosition[float]
    rewrite: Suggestion | None
    alarm: bool
    mc: RoundSample | None
    fitted: bool
    unsolved_interval: Span | None  # 95%, if the card is fitted or simulated
    deck: str
    label: ForPeople[str]

    @property
    def simulated(self) -> bool:
        """Whether its figures come from simulated rounds."""
        return self.method != "exact"


@dataclass(frozen=True, kw_only=True)
class Category:
    """The cards of one category: how many have each verdict, and the figures of the rated ones."""

    category: str
    cards: int
    ok: int
    too_easy: int
    too_hard: int
    swingy: int
    uncertain: int
    unrated: int
    method: str
    mean_position: float | None
    unsolved: float | None
    reader_share: float | None


@dataclass(frozen=True, kw_only=True)
class PointsTable:
    """What a card of this many slots pays, by the position at which it is solved."""

    slots: int
    reader_points: ByPosition[int]
    solver_points: ByPosition[int]
    unsolved_points: int
    reader_ahead_from: int | None


@dataclass(frozen=True, kw_only=True)
class OtherVerdict:
    """A card's verdict at a table size where it differs from that at the run's."""

    id: str
    players: int
    verdict: Verdict
    label: ForPeople[str]


@dataclass(frozen=True, kw_only=True)
class TextFault:
    """Where a fault in the text or numbering stands. `rule` is the kind of its finding."""

    card: str
    deck: str
    row: int | None
    number: int | None
    rule: str
    message: Text
    label: ForPeople[str]


@dataclass(frozen=True, kw_only=True)
class CardToTest:
    """A card without a verdict, which about `rounds` more would settle."""

    id: str
    verdict: Verdict
    faulty: float | None
    leans: Verdict | None
    played: int | None
    record: ForPeople[Record | None]
    rounds: int
    label: ForPeople[str]


@dataclass(frozen=True, kw_only=True)
class ClueToRewrite:
    """A `Suggestion` with its card and its row in the sheet."""

    id: str
    verdict: Verdict
    deck: str
    row: int | None
    number: int
    clue: str
    strength: float
    new_strength: float
    shift: float | None
    margin: ForPeople[float]
    then: ForPeople[Verdict | None]  # the verdict after the rewrite
    label: ForPeople[str]
