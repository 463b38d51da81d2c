"""What simulated games show. Chances run from 0 to 1; None means that the games cannot tell."""

from dataclasses import dataclass
from typing import Literal

from balance.results.data import ForPeople
from balance.sim import outcome as any_game
from balance.sim.quantiles import Quantiles
from balance.sim.statistics import Estimate

Verdict = Literal["in_range", "too_weak", "too_strong", "unclear"]


@dataclass(frozen=True)
class CardOutcome:
    """What became of one card of the deck when it was dealt. A market deals none."""

    id: str
    dealt: int  # how often a copy was in a starting hand
    effect: Estimate | None  # change in the chance of winning from it rather than another card
    held: Estimate | None  # the player's own turns until it left the hand or the game ended
    stuck: Estimate | None  # the share still held at the end


@dataclass(frozen=True)
class Luck:
    """How far the deal predicts the winner of a finished game."""

    favourite: Estimate  # wins of the best hand, as `LuckTally` picks it
    even: float  # what that would be if the deal told nothing
    share: Estimate  # the same on a scale from 0 (tells nothing) to 1 (decides the game)


@dataclass(frozen=True)
class Skill:
    """How often the best bot beats a table of random ones, taking each seat in turn."""

    bot: str
    games: int
    wins: Estimate
    cut_short: ForPeople[bool]  # too many of these games were unfinished for `wins` to show skill


@dataclass(frozen=True)
class Spread:
    """How games differ in what they take."""

    rounds: Quantiles
    minutes: Quantiles
    chips: Quantiles  # the most that the players hold at once


@dataclass(frozen=True)
class Outcome(any_game.Outcome):
    """The figures of one run."""

    attempts: Estimate
    ties: Estimate  # the win was shared
    tie_breaks: Estimate  # several players were out of cards, so chips were counted
    bank_dry: Estimate
    cards: tuple[CardOutcome, ...]  # in the deck's order
    effect_spread: Estimate | None  # standard deviation of effects about 0, less sampling noise
    luck: Luck | None
    purchases: tuple[Estimate, ...]  # a game, by the whole table, in the order of ACTIONS
    offered: tuple[int, ...]  # by card: the attempts at which it could be picked, if chips win
    picked: tuple[int, ...]
    spread: Spread


@dataclass(frozen=True)
class TableSize(any_game.Outcome):
    """A run at one size of table."""

    players: int
    bots: tuple[str, ...]
    spread: Spread


@dataclass(frozen=True)
class ChipWorth:
    """What one more starting chip gives a player, averaged over seats."""

    games: int
    win: Estimate
    turn: Estimate  # what a free turn before the first round gives, in chance of winning
    turns: Estimate | None  # the chip in such turns


@dataclass(frozen=True)
class NeutralReward:
    """The reward at which being dealt the card would neither help nor hurt.

    `too_weak`: it hurts at every reward in range. `too_strong`: it helps at every one.
    `unclear`: the games cannot tell whether one in range would do.
    """

    id: str
    chips: float  # the mean when won, for a score card
    verdict: Verdict
    reward: Estimate | None  # always given when in range, and sometimes when unclear
    per_chip: Estimate | None  # what one more chip of reward adds to the card's effect


@dataclass(frozen=True)
class NeutralRewards:
    """Every card's neutral reward, within the range from `least` to `most` chips."""

    games: int  # in each of the runs with changed rewards
    least: int
    most: int
    cards: tuple[NeutralReward, ...]


@dataclass(frozen=True)
class ActionWorth:
    """How often a chip action is bought, and what a player loses without it."""

    action: str
    cost: int
    bought: Estimate  # a game, by the whole table
    games: int  # 0 when no bot ever bought it; there is then no experiment and no loss
    loss: Estimate | None  # chance of winning lost by a player who alone may not buy it
    loss_per_chip: Estimate | None  # of its price; None too when it is free


@dataclass(frozen=True)
class GameResults:
    """A run, and the experiments beside it."""

    outcome: Outcome
    tables: tuple[TableSize, ...]  # each size that the deck can deal
    chip: ChipWorth
    neutral: NeutralRewards
    actions: tuple[ActionWorth, ...]  # those that the game has


@dataclass(frozen=True)
class Comparison:
    """Two runs on common random numbers. The other fields are variant minus base."""

    base: Outcome
    variant: Outcome
    seats: tuple[Estimate, ...]  # empty when the tables differ in size
    rounds: Estimate
    attempts: Estimate
    unfinished: Estimate
    ties: Estimate
    tie_breaks: Estimate
    bank_dry: Estimate
    purchases: tuple[Estimate, ...]
    effects: tuple[Estimate | None, ...]  # empty when the decks hold different cards
    effect_spread: Estimate | None
    luck: Estimate | None  # the change in `Luck.share`
