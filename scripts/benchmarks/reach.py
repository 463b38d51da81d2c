"""Big cards, each as a whole process: its time, its peak memory, and a check of its answer."""

import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from scripts.benchmarks import known
from scripts.benchmarks.measure import Process, Result, agree, balance, in_imports

TEN_ALIKE_ROLLS = 15.2944


@dataclass(frozen=True)
class Card:
    goal: str
    dice: str
    rolls: str = "3"
    keep: str = "yes"
    seats: int = 1
    odds: Callable[[], Fraction] | None = None  # without this, real dice check the answer
    mean_rolls: float | None = None

    def __str__(self) -> str:
        return f"{self.goal}, {self.dice}" + (f", {self.seats} seats" if self.seats > 1 else "")

    def tried(self, status: int = 0) -> Process:
        card = ["--dice", self.dice, "--rolls", self.rolls, "--keep", self.keep]
        who = ["--for", "all", "--players", str(self.seats)] if self.seats > 1 else []
        return balance("try", self.goal, *card, *who, "--format", "json", repeats=1, status=status)


CARDS = (
    Card("count(6) >= 20", "40d6", odds=partial(known.sixes, 40, 3, 20)),
    Card("has(1,2,3,4,5,6)", "40d6", odds=partial(known.every_face, 40, 3)),
    Card("sum >= 120", "30d6", "1", "no", odds=partial(known.highest, 30, 6, 30, 120)),
    Card("sum > prev(sum) + 10", "8d6"),
    Card("total(sum) >= 100", "8d6"),
    Card("most sum", "8d6", seats=2),
    Card("most total(sum)", "8d6", seats=2),
    Card("kind >= 10", "10d6", "unlimited", odds=lambda: Fraction(1), mean_rolls=TEN_ALIKE_ROLLS),
    Card("most sum", "5d6", seats=6),
    Card("highest(3) >= 55", "10d20", "1", "no", odds=partial(known.highest, 10, 20, 3, 55)),
)
TOO_BIG = Card("straight >= 15", "40d20")


def check(card: Card, process: Process) -> None:
    from balance import solve
    from balance.sim.statistics import FALSE_ALARM_RATE, binomial_test

    (answer,) = json.loads(process.output)["cards"]
    agree(f"{card}, method", answer["method"], "exact")
    if answer["p_extra_roll"] is None:
        sys.exit(f"{card}: the extra roll was not solved")
    if card.mean_rolls:
        agree(f"{card}, mean rolls", round(answer["expected_rolls"], 4), card.mean_rolls)
    if card.odds:
        agree(str(card), Fraction(answer["exact"]), card.odds())
        return
    played = solve(card.goal, card.dice, card.rolls, card.keep, card.seats).sample()
    if binomial_test(played.hits, played.trials, answer["p"]) < FALSE_ALARM_RATE:
        sys.exit(f"{card}: real dice win {played.p} of the time, not {answer['p']}")


def costs(what: str, process: Process, at_most: float) -> Iterator[Result]:
    yield in_imports(what, process, at_most)
    yield Result("  peak memory", process.megabytes, "MB", at_most=1000)


def run() -> Iterator[Result]:
    # All processes come before any check: a child's peak memory is never below its parent's.
    processes, refusal = [card.tried() for card in CARDS], TOO_BIG.tried(status=2)
    for card, process in zip(CARDS, processes, strict=True):
        check(card, process)
        yield from costs(str(card), process, at_most=10)
    yield from costs(f"refusing {TOO_BIG}", refusal, at_most=1)
