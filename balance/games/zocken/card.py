"""A task card, its odds, their Monte Carlo check, and how much of them is skill."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from balance.defaults import Progress
from balance.dice.dice import Dice
from balance.errors import TaskError
from balance.odds.induction import Play
from balance.odds.sample import DEFAULT_TRIALS, Sample, needs_no_decisions
from balance.odds.solve import Odds, Score, given_odds, solve_task, trials_for
from balance.odds.task import Keep, Players, Rules, Task, seats_for
from balance.sim.statistics import DEFAULT_SEED, rate_per_test, surprising
from balance.text.language import language, say
from balance.text.numbers import whole

MOST_SCORE = 10**9  # as in a chips cell
PLAIN_ODDS_TABLE = 4  # the table size that an all-player card's column `odds` is for
NUMERIC_NOISE = 2e-9  # between two figures that are each solved to within one in a billion


TUNABLE = ("chips", "dice", "rolls")  # the fields that tuning can change


@dataclass(frozen=True)
class Rolling:
    """How a card is rolled. None is what the deck does not say."""

    dice: Dice | None = None
    rolls: int | Literal["unlimited"] | None = None
    keep: Keep | None = None
    rules: Rules = field(default_factory=Rules)
    # The cells dice, rolls and keep as they were typed, even where they are not understood.
    typed: tuple[str, ...] = field(default=("", "", ""), compare=False)

    @property
    def keep_text(self) -> str:
        """The keeping with its rules, as in "yes, stuck(1)"."""
        return self.rules.after(self.keep) if self.keep else ""


@dataclass(frozen=True)
class TaskCard:
    """A card has either a `task` to solve or given odds.

    An all-player card's odds depend on the table: `given` is for a table of 4, and
    `odds_by_table` holds the columns `odds_2` to `odds_6`.
    """

    id: str
    name: str
    text: str = ""
    players: Players = 1
    chips: int | None = None
    copies: int = 1
    task: Task | None = None
    given: Fraction | None = None
    locked: frozenset[str] = frozenset()  # those of `TUNABLE` that tuning must leave alone
    tip: str = ""  # advice for the players' table
    name_de: str = ""
    text_de: str = ""
    tip_de: str = ""
    deck: str = ""  # its file's name, if several files are shuffled together
    printed: Rolling = Rolling()  # beside given odds, which do not follow from it
    pays_score: bool = False  # its chips cell reads "score"; `chips` is then None
    odds_by_table: tuple[tuple[int, Fraction], ...] = ()  # (table size, chance)
    penalty: int = 0  # the chips that the active player returns when they do not win it

    @property
    def is_score(self) -> bool:
        """Its reward depends on the throw, so no number of chips is ever suggested for it."""
        return self.task is not None and self.task.form == "score"

    @property
    def is_contest(self) -> bool:
        """The best score wins it."""
        return self.task is not None and self.task.form == "contest"

    @property
    def chips_cell(self) -> int | Literal["score"] | None:
        """None for an unpriced card."""
        return "score" if self.pays_score else self.chips

    @property
    def rolling(self) -> Rolling:
        """How it is rolled: by its task, or as printed beside given odds."""
        if task := self.task:
            return Rolling(task.dice, task.rolls or "unlimited", task.keep, task.rules)
        return self.printed

    @property
    def shown_name(self) -> str:
        """Its name in the current language."""
        return _translated(self.name, self.name_de)

    @property
    def shown_text(self) -> str:
        """Its text in the current language."""
        return _translated(self.text, self.text_de)

    @property
    def shown_tip(self) -> str:
        """Its tip in the current language."""
        return _translated(self.tip, self.tip_de)

    def given_at(self, players: int) -> Fraction | None:
        """The designer's own figure for a table of this size, if there is one."""
        if self.players != "all":
            return self.given
        plain = self.given if players == PLAIN_ODDS_TABLE else None
        return dict(self.odds_by_table).get(players, plain)

    def has_odds_at(self, players: int) -> bool:
        """False for an all-player card whose odds are given only for other table sizes."""
        return self.task is not None or self.players != "all" or self.given_at(players) is not None


@dataclass(frozen=True)
class Basis:
    """How the cards are played, and how one that is too big to solve is rolled instead."""

    play: Play = "best"
    trials: int = DEFAULT_TRIALS
    seed: int = DEFAULT_SEED
    take_back: bool = True
    extra_roll: bool = True  # whether the game has one


USUAL = Basis()


@dataclass(frozen=True)
class SolvedCard:
    """A card with its odds at one table size."""

    card: TaskCard
    odds: Odds
    sample: Sample | None = None  # the trials behind odds that are only sampled

    @property
    def reward(self) -> float | None:
        """Its chips, or its mean score when won. None for an unpriced card."""
        return (self.odds.mean_when_won or 0.0) if self.card.pays_score else self.card.chips

    @property
    def mean_penalty(self) -> float:
        """The chips that a try costs on average, for a player who can pay them."""
        return (1 - self.odds.p) * self.card.penalty

    @property
    def rolls_to_win(self) -> float | None:
        """The mean rolls of a solo card that is won in the end, as its rolls are unlimited."""
        odds, task = self.odds, self.card.task
        if not task or task.rolls or task.goal.score or len(odds.seats) > 1:
            return None
        certain = odds.p >= 1 - NUMERIC_NOISE * (odds.method == "numeric")
        return odds.expected_rolls if certain else None

    def under(self, take_back: bool) -> "SolvedCard":
        """With the extra roll as `zocken.take_back` has it."""
        odds = self.odds.under(take_back)
        return self if odds is self.odds else replace(self, odds=odds)


@dataclass(frozen=True)
class SampledCard:
    """A solved card with its Monte Carlo check."""

    card: TaskCard
    odds: Odds
    sample: Sample | None = None  # None for given odds, no trials, or endlessly long attempts
    alarm: bool = False  # the two methods disagree by more than chance allows


def solve_card(card: TaskCard, players: int, basis: Basis = USUAL) -> SolvedCard:
    """The card's odds at a table of this size."""
    seats = seats_for(card.players, players)
    if card.task is None:
        if not card.has_odds_at(players):
            raise TaskError(no_odds_at(card, players), f"odds_{players}")
        if (given := card.given_at(players)) is None:
            raise TaskError(say('card "{id}" needs a goal, or else its odds', id=card.id))
        return SolvedCard(card, given_odds(given, seats).under(basis.take_back, basis.extra_roll))
    odds = solve_task(card.task, seats, "best" if needs_no_decisions(card.task) else basis.play)
    if card.pays_score:
        check_payable(card, odds.scores or ())
    sample = None
    if odds.method == "sampled":
        odds, sample = _rolled(card.task, seats, card.id, basis.trials, basis.seed)
    return SolvedCard(card, odds.under(basis.take_back, basis.extra_roll), sample)


def no_odds_at(card: TaskCard, players: int) -> str:
    """Says which column an all-player card lacks."""
    return say(
        '"{name}" has no odds for a table of {players}; put them in a column odds_{players}, or '
        "give the card a goal",
        name=card.shown_name,
        players=players,
    )


def check_payable(card: TaskCard, scores: Iterable[Score]) -> None:
    """Refuses a card that pays its score, if a score is no number of chips."""
    for score, _ in scores:
        if not 0 <= score <= MOST_SCORE:
            raise TaskError(
                say(
                    '"{name}" can score {score}, and a card pays from 0 to {most} chips; change '
                    "its goal, or leave its chips blank to get only its figures",
                    name=card.shown_name,
                    score=score,
                    most=whole(MOST_SCORE),
                ),
                "chips",
            )


def solved_for(solved: SolvedCard, players: int, basis: Basis = USUAL) -> SolvedCard:
    """The same card at another table. Only an all-player card's odds change."""
    return solve_card(solved.card, players, basis) if solved.card.players == "all" else solved


@lru_cache(maxsize=4096)
def _rolled(task: Task, seats: int, id: str, trials: int, seed: int) -> tuple[Odds, Sample]:
    odds = solve_task(task, seats)
    sample = odds.sample(trials_for(odds, trials), seed=seed, name=id)
    shares = tuple(seat.value for seat in sample.seats)
    return replace(odds, _chances=shares, interval=sample.seats[0]), sample


def sample_cards(
    solved: Sequence[SolvedCard],
    trials: int,
    seed: int = DEFAULT_SEED,
    progress: Progress | None = None,
) -> tuple[SampledCard, ...]:
    """Play every card `trials` times and test the wins against its solved odds."""
    sampled = []
    for done, each in enumerate(solved, 1):
        sampled.append(sample_card(each, trials, seed, rate_per_test(len(solved))))
        if progress:
            progress(done, len(solved))
    return tuple(sampled)


def sample_card(solved: SolvedCard, trials: int, seed: int, alarm_rate: float) -> SampledCard:
    """Checks one card. `alarm_rate` is how often luck alone may raise its alarm."""
    card, odds = solved.card, solved.odds
    if solved.sample or not (trials := trials_for(odds, trials)):
        return SampledCard(card, odds, solved.sample)
    sample = odds.sample(trials, seed, card.id)
    return SampledCard(card, odds, sample, surprising(sample.hits, trials, odds.p, alarm_rate))


@dataclass(frozen=True)
class Skill:
    """Odds are None where they were given, or where that way of playing cannot be solved."""

    best: Odds | None = None
    casual: Odds | None = None

    @property
    def gap(self) -> float | None:
        """Best less casual. Below 0 where the other seats lose more by casual play than seat 0."""
        if self.best is None or self.casual is None:
            return None
        if self.best.exact is not None and self.casual.exact is not None:
            return float(self.best.exact - self.casual.exact)
        gap = self.best.p - self.casual.p
        return gap if abs(gap) > NUMERIC_NOISE else 0.0

    @property
    def has_choice(self) -> bool | None:
        """As `Odds.has_choice`, which need not be worked out where casual play shows a choice."""
        if self.best is None:
            return None
        differs = self.casual and self.best.exact_mean != self.casual.exact_mean
        return bool(self.gap or differs) or self.best.has_choice


def skill_of(card: TaskCard, players: int, basis: Basis) -> Skill:
    """Solves the card for best play and for casual play."""

    def odds(play: Play) -> Odds | None:
        try:
            return solve_card(card, players, replace(basis, play=play)).odds
        except TaskError:
            return None

    return Skill(odds("best"), odds("casual")) if card.task else Skill()


def _translated(english: str, german: str) -> str:
    return (language() == "de" and german) or english
