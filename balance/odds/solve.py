"""From a task to its odds."""

from fractions import Fraction
from functools import lru_cache

from balance.dice.dice import parse_dice
from balance.errors import TooBigError
from balance.goals.parse import parse_goal
from balance.language import say
from balance.odds.aim import Play, check_play
from balance.odds.contest import Contest
from balance.odds.match import Match
from balance.odds.patience import working_on
from balance.odds.race import Race
from balance.odds.result import Odds
from balance.odds.rolled import Rolled, needs_no_decisions
from balance.odds.sample import DEFAULT_TRIALS, affordable_trials, sample
from balance.odds.solo import Relay, Solo
from balance.odds.task import (
    Task,
    parse_keep,
    parse_players,
    parse_rolls,
    seats_for,
)
from balance.playing import TABLE_SIZES, USUAL_TABLE
from balance.sampling import DEFAULT_SEED


def solve(
    goal: str,
    dice: int | str,
    rolls: int | str | None = 1,
    keep: str | bool = "no",
    players: int | str = 1,
    *,
    table: int = USUAL_TABLE,
    play: Play = "best",
) -> Odds:
    """The odds of one card.

    `rolls` may be "unlimited". `players` is how many seats roll, or "all" for the whole `table`.
    """
    task = Task(parse_goal(goal), parse_dice(dice), parse_rolls(rolls), parse_keep(keep))
    if isinstance(players, int) and players in TABLE_SIZES:
        return solve_task(task, players, play)
    return solve_task(task, seats_for(parse_players(players), table), play)


def match_for(task: Task, seats: int, play: Play) -> Match:
    check_play(play)
    if task.form == "contest":
        return Contest(task, seats, play)
    if task.form == "relay":
        return Relay(task, seats, "best")  # there is nothing to decide
    return (Solo if seats == 1 else Race)(task, seats, play)


def solve_task(task: Task, seats: int, play: Play = "best") -> Odds:
    """A card is solved once a run, however often it is asked for."""
    return _solved(task, seats, play)


@lru_cache(maxsize=4096)
def _solved(task: Task, seats: int, play: Play) -> Odds:
    match = match_for(task, seats, play)
    step = say("the odds with best play") if play == "best" else say("the odds with casual play")
    with working_on(task, step):
        try:
            with match.in_use():
                chances, _ = match.chances, match.mean_rolls
        except TooBigError:
            if not needs_no_decisions(task):
                raise
            rolled = Rolled(task, seats)
            found = sample(rolled, affordable_trials(rolled, DEFAULT_TRIALS), DEFAULT_SEED, "")
            return Odds("sampled", tuple(s.value for s in found.seats), rolled, found.seats[0])
    exact = all(isinstance(chance, Fraction) for chance in chances)
    return Odds("exact" if exact else "numeric", chances, match)


def forget_answers() -> None:
    """For benchmarks and tests, which must see a card solved afresh."""
    _solved.cache_clear()


def given_odds(chance: Fraction, seats: int) -> Odds:
    """A designer's own figure. The other seats share the rest equally."""
    return Odds("given", (chance, *((1 - chance) / (seats - 1) for _ in range(seats - 1))))
