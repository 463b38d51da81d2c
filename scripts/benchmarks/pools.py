"""One roll of a huge pool against icepool, in processor time and with nothing kept."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import icepool

from balance.dice.pool import forget_pools
from balance.odds.solve import forget_answers, solve
from scripts.benchmarks.exact import forget_icepools_answers
from scripts.benchmarks.measure import Result, agree, timed

Question = Callable[[icepool.Die], icepool.Die]
CARDS: dict[tuple[str, str], Question] = {
    ("highest(5) >= 85", "20d20"): lambda die: die.highest(20, 5) >= 85,
    ("straight >= 5", "12d20"): lambda die: die.pool(12).largest_straight() >= 5,
    ("kind >= 4", "15d20"): lambda die: die.pool(15).largest_count() >= 4,
    ("max of a > max of b", "5d20 a + 5d20 b"): lambda die: die.highest(5) > die.highest(5),
}


def ours(goal: str, dice: str) -> Fraction | None:
    forget_answers()
    forget_pools()
    return solve(goal, dice).exact


def theirs(question: Question) -> Fraction:
    forget_icepools_answers()
    return question(icepool.Die(range(1, 21))).probability(True)


def run() -> Iterator[Result]:
    for (goal, dice), question in CARDS.items():
        own, answer = timed(partial(ours, goal, dice), 15)
        other, expected = timed(partial(theirs, question), 15)
        agree(goal, answer, expected)
        what = f"{goal}: {own * 1000:.2f} ms against {other * 1000:.2f}"
        yield Result(what, other / own, "x as fast", at_least=1)
