"""The figures of one dice card, as `odds` and `try` give them."""

from dataclasses import dataclass, replace
from typing import TypeVar

from balance.explain.captions import caption
from balance.explain.examples import Examples, examples
from balance.explain.readback import read_back
from balance.games.zocken.card import SampledCard, Skill
from balance.games.zocken.wording import chance, may_be_rare, with_extra_roll
from balance.odds.induction import Play
from balance.odds.solve import fraction_text
from balance.odds.task import Task
from balance.results.data import BySeat, ForPeople, Span
from balance.sim.statistics import Estimate
from balance.text.numbers import Marked


@dataclass(frozen=True)
class Rolled:
    """The Monte Carlo check of a chance, with its 95% interval."""

    p: float
    low: float
    high: float
    trials: int


@dataclass(frozen=True)
class ScoreChance:
    """How often a score card ends with one score."""

    score: int
    p: float

    def __str__(self) -> str:
        return f"{self.score}={self.p}"


@dataclass(frozen=True)
class Meaning:
    """A goal said back in words, with attempts that win it and attempts that lose it."""

    read_back: str
    winning: tuple[str, ...]
    losing: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class CardOdds:
    """A card's row. A figure is None where it does not apply, or could not be worked out."""

    id: str
    name: str
    label: ForPeople[str]  # its name, with its id when two cards share one
    players: str
    copies: int
    chips: int | str | None
    penalty: int = 0
    p: float | None = None
    exact: str | None = None
    method: str | None = None
    interval: Span | None = None
    mc: Rolled | None = None
    alarm: bool | None = None
    p_extra_roll: float | None = None
    p_chip_spent: float | None = None
    p_bought_wins: float | None = None
    expected_rolls: float | None = None
    play: Play | None = None
    p_best: float | None = None
    p_casual: float | None = None
    skill: float | None = None
    has_choice: bool | None = None
    seats: BySeat[float | None] | None = None
    seats_low: BySeat[float] | None = None
    seats_high: BySeat[float] | None = None
    # Of a score card.
    mean: float | None = None
    exact_mean: str | None = None
    spread: float | None = None
    mc_mean: Estimate | None = None
    mean_extra_roll: float | None = None
    mean_best: float | None = None
    mean_casual: float | None = None
    scores: tuple[ScoreChance, ...] | None = None
    # The chances again, each with its method, so that no estimate is shown as exact.
    odds: ForPeople[Marked | None] = None
    odds_extra_roll: ForPeople[Marked | None] = None
    odds_best: ForPeople[Marked | None] = None
    odds_casual: ForPeople[Marked | None] = None
    odds_by_seat: ForPeople[tuple[Marked, ...]] = ()
    extra_roll: ForPeople[bool] = True  # whether the game has one
    may_be_rare: ForPeople[bool] = False  # odds of 0 that are no proof


Row = TypeVar("Row", bound=CardOdds)


def with_figures(row: Row, card: SampledCard, skill: Skill, play: Play) -> Row:
    """The row of a card, with the figures of its solving and rolling filled in."""
    odds, sample, best, casual = card.odds, card.sample, skill.best, skill.casual
    rolled = sample.seats if sample and odds.method == "sampled" else ()
    row = replace(
        row,
        p=odds.p,
        exact=None if odds.exact is None else fraction_text(odds.exact),
        method=odds.method,
        interval=chance(odds).interval,
        mc=Rolled(sample.p, sample.low, sample.high, sample.trials) if sample else None,
        alarm=card.alarm,
        p_extra_roll=odds.p_extra_roll,
        p_chip_spent=odds.p_chip_spent,
        p_bought_wins=odds.p_bought_wins,
        expected_rolls=odds.expected_rolls,
        play=play,
        p_best=best.p if best else None,
        p_casual=casual.p if casual else None,
        skill=skill.gap,
        has_choice=skill.has_choice,
        seats=odds.seats,
        seats_low=tuple(seat.low for seat in rolled) or None,
        seats_high=tuple(seat.high for seat in rolled) or None,
        odds=chance(odds),
        odds_extra_roll=with_extra_roll(odds),
        odds_best=chance(best) if best else None,
        odds_casual=chance(casual) if casual else None,
        odds_by_seat=tuple(Marked(seat.value, "sampled", (seat.low, seat.high)) for seat in rolled)
        or tuple(Marked(p, odds.method) for p in odds.seats),
        extra_roll=odds.extra_roll,
        may_be_rare=may_be_rare(card),
    )
    if odds.scores is None:
        return row
    return replace(
        row,
        mean=odds.mean,
        exact_mean=None if odds.exact_mean is None else fraction_text(odds.exact_mean),
        spread=odds.spread,
        mc_mean=sample.mean if sample else None,
        mean_extra_roll=odds.mean_extra_roll,
        mean_best=best.mean if best else None,
        mean_casual=casual.mean if casual else None,
        scores=tuple(ScoreChance(*each) for each in odds.scores),
    )


def meaning_of(task: Task, seats: int, found: Examples | None = None) -> Meaning:
    """Says the task back. `found` are its examples, if they were already looked for."""
    found = found or examples(task, seats)
    return Meaning(
        read_back(task.goal, task.dice, task.rolls, task.keep, seats, task.rules),
        tuple(caption(task, example, won=True) for example in found.wins),
        tuple(caption(task, example, won=False) for example in found.losses),
    )
