"""Who races and by which rules, and the records of what happened."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.defaults import check_table_size
from balance.errors import BalanceError, did_you_mean
from balance.games.guessing.card import ClueCard
from balance.games.guessing.rules import GuessingRules
from balance.sim.outcome import Outcome
from balance.sim.standings import blank_tension
from balance.sim.statistics import Estimate
from balance.text.language import say

POLICIES = ("never", "always", "smart")


@dataclass(frozen=True)
class RaceSetup:
    """Who races, with which cards and rules."""

    cards: tuple[ClueCard, ...]
    players: int
    rules: GuessingRules
    bots: tuple[str, ...] = ()  # a steal policy a seat; if empty, that of the rules for all
    edge: tuple[int, float] = (0, 1.0)  # a seat, and what its skill is multiplied by

    def __post_init__(self) -> None:
        self.rules.check()
        check_table_size(self.players)
        if not self.cards:
            raise BalanceError(say("a race needs at least one card"))
        for bot in self.bots:
            if bot not in POLICIES:
                hint = did_you_mean(bot, POLICIES) or say("use always, never or smart")
                raise BalanceError(
                    say(
                        '"{bot}" is not a steal policy, as a clue deck needs; {hint}',
                        bot=bot,
                        hint=hint,
                    )
                )
        if len(self.bots) not in (0, self.players):
            raise BalanceError(
                say("{count} players need {count} steal policies", count=self.players)
            )

    @property
    def policies(self) -> tuple[str, ...]:
        """Each seat's steal policy."""
        return self.bots or (self.rules.steal_policy,) * self.players

    @property
    def skills(self) -> tuple[float, ...]:
        """By seat, whoever reads."""
        skills = [*self.rules.skill, *[1.0] * self.players][: self.players]
        skills[self.edge[0]] *= self.edge[1]
        return tuple(skills)

    @property
    def has_chips(self) -> bool:
        """Whether the rules allow steals at this table."""
        return self.rules.steals and self.players > 2

    @property
    def has_steals(self) -> bool:
        """Whether anybody would steal."""
        return self.has_chips and set(self.policies) != {"never"}


KINDS = (
    "read", "sits_out", "clue", "question", "action", "blank", "ask", "wrong", "right",
    "steal", "wrong_steal", "unsolved", "move", "chip", "win", "unfinished",
)  # fmt: skip
(
    READ, SITS_OUT, HEAR, QUESTION_SLOT, ACTION_SLOT, BLANK, ASK, WRONG, RIGHT,
    STEAL, WRONG_STEAL, UNSOLVED, MOVE, CHIP, WIN, UNFINISHED,
) = range(len(KINDS))  # fmt: skip


@dataclass(frozen=True)
class RaceEvent:
    """`fields` and `chips` are by seat, just after it."""

    kind: str
    round: int
    seat: int
    card: int  # its place in the deck
    position: int  # slots used so far
    slot: int | None  # the one just picked, by its place on the printed card
    other: int | None  # the guesser whom a steal interrupts
    amount: int  # fields moved
    fields: tuple[int, ...]
    chips: tuple[int, ...]


GROUPS = 64  # of games, for the jackknife; few, because each has a row for every card
READING, GUESSING, STEALING = SOURCES = range(3)
ROUNDS, SLOTS, UNSOLVED_ROUNDS, STOLEN, SPENT, READER_POINTS, SOLVER_POINTS = COUNTS = range(7)


class RaceBatch(NamedTuple):
    """Points are counted as awarded, even those past the finish."""

    winners: NDArray[np.int64]  # by game; -1 if unfinished
    rounds: NDArray[np.int64]
    steals: NDArray[np.int64]
    points: NDArray[np.int64]  # [game, seat, source]
    by_card: NDArray[np.int64]  # [group of games, card, count]
    comeback: NDArray[np.float64]  # these four as `after_game` fills them
    lead_changes: NDArray[np.int32]
    margin: NDArray[np.float64]
    ahead: NDArray[np.uint8]

    @property
    def win(self) -> NDArray[np.float64]:
        """[game, seat]: 1 for the winner."""
        return np.equal.outer(self.winners, np.arange(self.points.shape[1])).astype(np.float64)


def blank(race: RaceSetup, games: int) -> RaceBatch:
    """Room for the records of so many races."""
    points, counts = (games, race.players, len(SOURCES)), (GROUPS, len(race.cards), len(COUNTS))
    shapes = (games,), (games,), (games,), points, counts
    return RaceBatch._make(
        [*(np.zeros(shape, np.int64) for shape in shapes), *blank_tension(games)]
    )


@dataclass(frozen=True)
class PairedChange:
    """From one run to another, race by race."""

    seats: tuple[Estimate, ...]  # wins
    overall: Mapping[str, Estimate | None]


@dataclass(frozen=True)
class CardPlay:
    """Means over the rounds in which a card was read."""

    rounds: int
    figures: Mapping[str, Estimate | None]


@dataclass(frozen=True)
class RaceOutcome(Outcome):
    """The figures of one run."""

    overall: Mapping[str, Estimate | None]
    points: tuple[tuple[Estimate, ...], ...]  # a game, by seat: reading, guessing, stealing
    cards: tuple[CardPlay, ...]


@dataclass(frozen=True)
class RaceComparison:
    """Two runs on the same luck."""

    base: RaceOutcome
    variant: RaceOutcome
    change: PairedChange


@dataclass(frozen=True)
class SkilledWins:
    """`seat` is None where the skilled player tried every seat, against the others as they are."""

    skill: float
    seat: int | None
    win: Estimate
    games: int


@dataclass(frozen=True)
class RaceResults:
    """A run, and the experiments beside it."""

    outcome: RaceOutcome
    steals: RaceComparison | None  # from the same races without steals to these
    skilled: tuple[SkilledWins, ...]
