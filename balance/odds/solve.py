"""Solves a task, and holds its answer as `Odds`. Answers are cached."""

from collections import OrderedDict
from collections.abc import Container
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from balance.defaults import PLAYERS, TABLE_SIZES
from balance.dice.dice import parse_dice
from balance.errors import BalanceError, TaskError, TooBigError
from balance.goals.parse import parse_goal
from balance.goals.syntax import Form
from balance.odds.attempt.referee import most_rolls
from balance.odds.choice import choice_matters
from balance.odds.contest import Contest
from balance.odds.graph import WON
from balance.odds.hot_potato import HotPotato
from balance.odds.induction import Play, check_play
from balance.odds.knockout import Knockout
from balance.odds.limits import working_on
from balance.odds.luck import Luck
from balance.odds.match import Chance, Match, Relay, Solo
from balance.odds.placings import Placing
from balance.odds.race import DiceRace
from balance.odds.sample import (
    DEFAULT_TRIALS,
    Sample,
    SampledOdds,
    affordable_trials,
    needs_no_decisions,
    sample,
)
from balance.odds.score import Scores, Scoring
from balance.odds.task import Task, parse_keeping, parse_players, parse_rolls, seats_for
from balance.odds.versus import Versus
from balance.odds.whole_throws import MOST_MEAN_THROWS
from balance.sim.statistics import DEFAULT_SEED, Estimate
from balance.text.language import say
from balance.text.numbers import percent

Method: TypeAlias = Literal["exact", "numeric", "given", "sampled"]


def fraction_text(fraction: Fraction) -> str:
    """Like "244/495". `str` refuses numbers of more than 4,300 digits; `Decimal` does not."""
    top, bottom = (f"{Decimal(part):f}" for part in fraction.as_integer_ratio())
    return top if bottom == "1" else f"{top}/{bottom}"


def as_float(chance: Chance) -> float:
    """The nearest float, except that only a certain chance is 1 and only an impossible one 0."""
    if isinstance(chance, Fraction) and 0 < chance < 1:
        return min(max(float(chance), 5e-324), 1 - 2**-53)
    return min(max(float(chance), 0.0), 1.0)


class Score(NamedTuple):
    """A score, and the chance of ending with it."""

    score: int
    p: float


@dataclass(frozen=True, repr=False)
class Odds:
    """The chance that the active player, seat 0, wins a card.

    `method` is "exact", "numeric" (within 1e-9), "given" by the designer, or "sampled"
    because the card is too big to solve. Only sampled odds have an `interval`.
    For a `score` card, to win is to end with a score.
    """

    method: Method
    _chances: tuple[Chance, ...]
    _match: Match | SampledOdds | None = field(default=None, compare=False)
    interval: Estimate | None = None
    _scores: Scores | None = None
    _take_back: bool = True
    extra_roll: bool = True  # whether the game has one; without, its figures are the plain ones

    @cached_property
    def p(self) -> float:
        """The chance that seat 0 wins."""
        return as_float(self._chances[0])

    @property
    def seats(self) -> tuple[float, ...]:
        """Each seat's chance to win."""
        return tuple(map(as_float, self._chances))

    @property
    def exact_seats(self) -> tuple[Fraction, ...] | None:
        """`seats` as fractions, if the odds are exact."""
        return tuple(Fraction(c) for c in self._chances) if self.method == "exact" else None

    @cached_property
    def exact(self) -> Fraction | None:
        """`p` as a fraction, if the odds are exact."""
        return Fraction(self._chances[0]) if self.method == "exact" else None

    @property
    def expected_rolls(self) -> float | None:
        """The mean number of rolls, if they are unlimited."""
        rolls = self._match.mean_rolls if isinstance(self._match, Match) else None
        return None if rolls is None else float(rolls)

    @property
    def exact_rolls(self) -> Fraction | None:
        """`expected_rolls` as a fraction, if it is exact."""
        rolls = self._match.mean_rolls if isinstance(self._match, Match) else None
        return rolls if isinstance(rolls, Fraction) and not self._is_cut_off else None

    @property
    def scores(self) -> tuple[Score, ...] | None:
        """The scores that a `score` card can end with, lowest first, whose chances sum to `p`.

        Where there is no highest score, the list leaves out less than 1e-9 of that.
        """
        return None if self._scores is None else _in_floats(self._scores)

    @property
    def exact_mean(self) -> Fraction | None:
        """`mean` as a fraction, if it is exact."""
        mean = _mean(self._match)
        return mean if isinstance(mean, Fraction) else None

    @property
    def mean(self) -> float | None:
        """The mean score, where no score counts as 0."""
        mean = _mean(self._match)
        return None if mean is None else float(mean)

    @property
    def mean_when_won(self) -> float | None:
        """The mean score of the attempts that end with one."""
        mean, chance = _mean(self._match), self._chances[0]
        return float(mean / chance) if mean is not None and chance else None

    @property
    def spread(self) -> float | None:
        """The standard deviation about `mean`."""
        return self._match.spread if isinstance(self._match, Scoring) else None

    @property
    def exact_mean_extra_roll(self) -> Fraction | None:
        """`mean_extra_roll` as a fraction, if it is exact."""
        mean = None if self._scores is None else _mean(self._with_chip)
        return mean if isinstance(mean, Fraction) else None

    @property
    def mean_extra_roll(self) -> float | None:
        """The mean score with a chip for the extra roll to hand."""
        mean = None if self._scores is None else _mean(self._with_chip)
        return None if mean is None else float(mean)

    @cached_property
    def has_choice(self) -> bool | None:
        """Whether any choice changes the odds or the mean score. None for given odds."""
        if (match := self._match) is None:
            return None
        if not isinstance(match, Match) or needs_no_decisions(match.task):
            return False
        if match.play != "best":
            return solve_task(match.task, match.seats).has_choice
        with working_on(match.task, say("the odds with the worst play")), match.in_use():
            return choice_matters(match)

    def under(self, take_back: bool, extra_roll: bool = True) -> "Odds":
        """The same odds in a game with or without the extra roll, which may take a throw back."""
        rules = take_back or not isinstance(self._match, Match), extra_roll
        if rules == (self._take_back, self.extra_roll):
            return self
        if rules not in self._other_rules:
            self._other_rules[rules] = replace(self, _take_back=rules[0], extra_roll=extra_roll)
        return self._other_rules[rules]

    @cached_property
    def _other_rules(self) -> dict[tuple[bool, bool], "Odds"]:
        return {}

    @cached_property
    def _with_chip(self) -> Match | None:
        """None where the extra roll takes the card past the limits, or into a division by zero."""
        if not isinstance(self._match, Match):
            return None
        task = self._match.task
        if not (self.extra_roll and task.has_extra_roll(self._take_back)):
            return self._match
        try:
            match = self._match.with_extra_roll(self._take_back)
            with working_on(match.task, say("the odds with the extra roll")), match.in_use():
                _check_explosions(match)
                return match if match.chances else None
        except TaskError:
            return None

    @property
    def p_extra_roll(self) -> float | None:
        """The chance with a chip for the extra roll to hand.

        On a score card it can be below `p`, where the chip makes bolder play pay.
        """
        if self.method == "given":
            return self.p
        if not self._with_chip:
            return None
        chance = as_float(self._with_chip.chances[0])
        # Numeric odds could otherwise come out a rounding error below `p`.
        return chance if self._scores is not None else max(self.p, chance)

    @property
    def exact_extra_roll(self) -> Fraction | None:
        """`p_extra_roll` as a fraction, if it is exact."""
        chance = self._with_chip.chances[0] if self._with_chip else None
        return chance if isinstance(chance, Fraction) and not self._is_cut_off else None

    @property
    def p_chip_spent(self) -> float | None:
        """The chance that the extra roll is bought. None where that is not solved."""
        return as_float(sum(self._with_chip.joint[1])) if self._with_chip else None

    @property
    def p_bought_wins(self) -> float | None:
        """The chance to win once the extra roll is bought. None also if it never is."""
        bought = self._with_chip.joint[1].tolist() if self._with_chip else []
        return as_float(bought[0] / sum(bought)) if any(bought) else None

    @property
    def _is_cut_off(self) -> bool:
        """Explosions are counted only so far, so even a fraction is not exact."""
        return self._match is not None and self._match.task.dice.explodes

    def sample(
        self,
        trials: int = DEFAULT_TRIALS,
        seed: int = DEFAULT_SEED,
        name: str = "",
        extra_roll: bool = False,
    ) -> Sample:
        """Plays the card with real dice. The random stream depends on `seed` and `name` alone."""
        match = self._with_chip if extra_roll else self._match
        if match is None:
            why = (
                say("these odds were given")
                if self.method == "given"
                else say("it has no solution")
            )
            raise BalanceError(say("the card cannot be played with dice: {why}", why=why))
        tables = match.in_use() if isinstance(match, Match) else nullcontext()
        with working_on(match.task, say("the trials with real dice")), tables:
            return sample(match, trials, seed, name)

    def __repr__(self) -> str:
        known = f"p={self.p!r}, method={self.method!r}"
        if self.mean is not None:
            known += f", mean={self.mean!r}"
        if self.interval:
            known += f", low={self.interval.low:.6g}, high={self.interval.high:.6g}"
        return f"Odds({known})"

    def _repr_html_(self) -> str:
        """For notebooks. It shows only what is already solved."""
        rows = {"Odds": percent(self.p, 4), "Method": self.method}
        if self.interval:
            rows["95% interval"] = (
                f"{percent(self.interval.low, 4)} to {percent(self.interval.high, 4)}"
            )
        elif len(self.seats) > 1:
            rows["By seat"] = ", ".join(percent(p, 4) for p in self.seats)
        if self.exact is not None and self.exact.denominator < 10**30:
            rows["Fraction"] = fraction_text(self.exact)
        if self.mean is not None:
            rows["Mean score"], rows["Spread"] = f"{self.mean:.6g}", f"{self.spread:.6g}"
        if self.expected_rolls is not None:
            rows["Mean rolls"] = f"{self.expected_rolls:.6g}"
        cells = (f"<tr><th>{name}</th><td>{text}</td></tr>" for name, text in rows.items())
        return f"<table>{''.join(cells)}</table>"


def _in_floats(scores: Scores) -> tuple[Score, ...]:
    return tuple(Score(score, as_float(chance)) for score, chance in scores)


def _mean(match: Match | SampledOdds | None) -> Chance | None:
    return match.mean if isinstance(match, Scoring) else None


def score_chances(odds: Odds, extra_roll: bool) -> list[tuple[Score, ...]]:
    """[chip spent]: the scores, whose chances add up to those of `outcome_chances`."""
    if extra_roll and isinstance(odds._with_chip, Scoring):
        return [_in_floats(odds._with_chip.scores(spent)) for spent in (False, True)]
    return [odds.scores or (), ()]


def trials_for(odds: Odds, trials: int) -> int:
    """How many of the trials asked for a run over a whole deck should give this card."""
    return affordable_trials(odds._match, trials) if odds._match else 0


def outcome_chances(odds: Odds, extra_roll: bool) -> list[list[float]]:
    """[chip spent][winning seat], nobody last. An extra roll that is not solved is not bought."""
    if extra_roll and odds._with_chip:
        return [[as_float(chance) for chance in row] for row in odds._with_chip.joint]
    held = [*odds.seats, as_float(1 - sum(odds._chances))]
    return [held, [0.0] * len(held)]


def solve(
    goal: str,
    dice: int | str,
    rolls: int | str | None = 1,
    keep: str | bool = "no",
    players: int | str = 1,
    *,
    table: int = PLAYERS,
    play: Play = "best",
) -> Odds:
    """The odds of one card.

    `rolls` may be "unlimited", and `keep` may have rules, as in "yes, stuck(1)".
    `players` is how many seats roll, or "all" for the whole `table`.
    """
    task = Task(parse_goal(goal), parse_dice(dice), parse_rolls(rolls), *parse_keeping(keep))
    if isinstance(players, int) and players in TABLE_SIZES:
        return solve_task(task, players, play)
    return solve_task(task, seats_for(parse_players(players), table), play)


_NOTHING_TO_DECIDE: dict[Form, type[Match]] = {
    "relay": Relay,
    "potato": HotPotato,
    "knockout": Knockout,
    "unique": Placing,
    "second": Placing,
}


def match_for(task: Task, seats: int, play: Play) -> Match:
    """The match that suits the card's form and number of seats. It solves nothing yet."""
    check_play(play)
    task.check_seats(seats)
    if task.form == "score":
        return (Scoring if most_rolls(task) else Luck)(task, seats, play)
    if task.form in _NOTHING_TO_DECIDE:
        return _NOTHING_TO_DECIDE[task.form](task, seats, "best")
    if task.form == "contest":
        return Contest(task, seats, play)
    if task.goal.versus:
        return Versus(task, seats, play)
    return (Solo if seats == 1 else DiceRace)(task, seats, play)


def _check_explosions(match: Match) -> None:
    """Without a last roll, the explosions that are not counted may be what decides a card.

    They are not, if attempts are short and end only by a win or an `unless`: an attempt that is
    given up as hopeless might be won by one, and a caller might wait for one.
    """
    task = match.task
    if not task.dice.explodes or task.rolls is not None:
        return
    layer = match.player.graph.layers[0]
    hopeful = (layer.stop == WON).any(axis=(0, 2))
    while not hopeful.all():
        more = hopeful | (hopeful[layer.onward] & (layer.onward >= 0)).any(axis=(0, 2))
        if more.sum() == hopeful.sum():
            break
        hopeful = more
    if (
        not hopeful.all()
        or (task.goal.call and task.goal.unless)
        or match.throws > MOST_MEAN_THROWS
    ):
        raise TaskError(
            say(
                "with unlimited rolls, very long explosions could decide this card; set rolls to "
                "a limit"
            ),
            "rolls",
        )


MOST_ANSWERS = 4096
_answers: OrderedDict[tuple[Task, int, Play], Odds] = OrderedDict()  # the latest used is last


def solve_task(task: Task, seats: int, play: Play = "best") -> Odds:
    """The odds of a task for so many seats. It is solved once a run, however often asked."""
    key = (task, seats, play)
    odds = _answers[key] = _answers.pop(key) if key in _answers else _solved(*key)
    if len(_answers) > MOST_ANSWERS:
        _answers.popitem(last=False)
    return odds


def _solved(task: Task, seats: int, play: Play) -> Odds:
    match = match_for(task, seats, play)
    step = say("the odds with best play") if play == "best" else say("the odds with casual play")
    with working_on(task, step):
        try:
            with match.in_use():
                _check_explosions(match)
                chances, _ = match.chances, match.mean_rolls
                scores = match.scores() if isinstance(match, Scoring) else None
        except TooBigError:
            if not needs_no_decisions(task):
                raise
            rolled = SampledOdds(task, seats)
            found = sample(rolled, affordable_trials(rolled, DEFAULT_TRIALS), DEFAULT_SEED, "")
            return Odds("sampled", tuple(s.value for s in found.seats), rolled, found.seats[0])
    exact = not task.dice.explodes and all(isinstance(chance, Fraction) for chance in chances)
    return Odds("exact" if exact else "numeric", chances, match, _scores=scores)


def forget_answers(but: Container[Task] = (), latest: int = 0) -> None:
    """Frees the solved cards, except those of these tasks and the `latest` others."""
    others = [key for key in reversed(_answers) if key[0] not in but]
    for key in others[latest:]:
        del _answers[key]


def given_odds(chance: Fraction, seats: int) -> Odds:
    """A designer's own figure. The other seats share the rest equally."""
    return Odds("given", (chance, *((1 - chance) / (seats - 1) for _ in range(seats - 1))))
