"""Exact odds against a memoised recursion, the model checker Storm, and icepool."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from importlib.util import find_spec

import icepool

from balance.dice import pool
from balance.odds.solve import forget_answers, solve
from scripts.benchmarks import recursion
from scripts.benchmarks.goals import Goal, goals_for
from scripts.benchmarks.measure import Result, Skipped, agree, timed

POOLS = (5, 8)
ROLLS = 3
_EVALUATORS = [
    value
    for value in vars(icepool.evaluator).values()
    if isinstance(value, icepool.MultisetEvaluator)
]

Work = Callable[[], Fraction | None]
Times = dict[int, float]  # by the number of dice: the seconds for all goals


def ours(goal: Goal, dice: int, rolls: int = ROLLS, tables: bool = False) -> Work:
    def work() -> Fraction | None:
        forget_answers()
        if tables:
            pool.forget_pools()
        return solve(goal.text, dice, rolls, "yes").exact

    return work


def recursive(goal: Goal, dice: int, tables: bool = False) -> Work:
    def work() -> Fraction:
        if tables:
            recursion.forget_tables()
        return recursion.best_play(goal.met, dice)((), ROLLS)

    return work


def forget_icepools_answers() -> None:
    for evaluator in _EVALUATORS:
        vars(evaluator).pop("_cache", None)


def single_roll(goal: Goal, dice: int) -> Work:
    """By icepool's own evaluators."""

    def work() -> Fraction:
        forget_icepools_answers()
        thrown = icepool.d6.pool(dice)
        match goal.text.split():
            case ["kind", _, size]:
                return thrown.largest_count().probability(">=", int(size))
            case ["straight", _, length]:
                return thrown.largest_straight().probability(">=", int(length))
            case ["sum", _, total]:
                return thrown.sum().probability(">=", int(total))
        sizes = thrown.all_counts()
        return sizes.map(lambda s: len(s) > 1 and s[0] >= 3 and s[1] >= 2).probability(True)

    return work


def times(side: Callable[[Goal, int], Work], repeats: int, rolls: int = ROLLS) -> Times:
    seconds = dict.fromkeys(POOLS, 0.0)
    for dice in POOLS:
        for goal in goals_for(dice):
            expected = ours(goal, dice, rolls)()
            taken, answer = timed(side(goal, dice), repeats)
            agree(f"{goal.text} on {dice} dice", expected, answer)
            seconds[dice] += taken
    return seconds


def ratios(what: str, theirs: Times, own: Times, at_least: float | None) -> Iterator[Result]:
    together = sum(theirs.values()) / sum(own.values())
    yield Result(f"{what}, 5 and 8 dice", together, "x as fast", at_least=at_least)
    for dice in POOLS:
        spent = f"{own[dice] * 1000:.2f} ms against {theirs[dice] * 1000:.1f}"
        yield Result(
            f"  {dice} dice: {spent}", theirs[dice] / own[dice], "x as fast", None, at_least
        )


def run() -> Iterator[Result | Skipped]:
    own = times(ours, 31)
    yield from ratios("best play against the recursion", times(recursive, 3), own, 150)
    if find_spec("stormpy"):
        from scripts.benchmarks.storm import checker

        yield from ratios(
            "best play against Storm", times(partial(checker, rolls=ROLLS), 3), own, 40
        )
    else:
        yield Skipped("best play against Storm", ".venv/bin/pip install -e '.[bench]'")
    cold = times(partial(recursive, tables=True), 1), times(partial(ours, tables=True), 9)
    yield from ratios("tables included, against the recursion", *cold, 10)
    icepools = times(single_roll, 15, rolls=1)
    once = times(partial(ours, rolls=1), 15, rolls=1)
    yield from ratios("one roll against icepool", icepools, once, 1)
    once = times(partial(ours, rolls=1, tables=True), 9, rolls=1)
    yield from ratios("one roll, tables included, against icepool", icepools, once, None)
