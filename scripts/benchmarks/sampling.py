"""Monte Carlo against a plain Python loop, and against the random generator alone."""

import random
import sys
from collections.abc import Iterator

import numpy as np

from balance.odds.solve import solve
from balance.sim.statistics import DEFAULT_SEED, FALSE_ALARM_RATE, binomial_test, stream
from scripts.benchmarks import recursion
from scripts.benchmarks.goals import STRAIGHT, Throw
from scripts.benchmarks.measure import Result, agree, timed

DICE, ROLLS = 5, 3
TRIALS, LOOP_TRIALS = 2_000_000, 50_000
BATCH = 25_000

Plan = dict[tuple[Throw, int], Throw]  # (throw, rolls left) -> the dice to keep


def best_plan() -> Plan:
    """Ties are broken as the solver breaks them: the most dice, then the highest faces."""
    chance = recursion.best_play(STRAIGHT.met, DICE)
    return {
        (throw, left): max(
            recursion.keeps(throw), key=lambda kept: (chance(kept, left), len(kept), kept[::-1])
        )
        for throw, _ in recursion.outcomes(DICE)
        for left in range(1, ROLLS)
    }


def plain_loop(plan: Plan, winning: set[Throw]) -> tuple[int, int]:
    """The wins, and the throws made."""
    rng = random.Random(DEFAULT_SEED)
    wins = throws = 0
    for _ in range(LOOP_TRIALS):
        kept: Throw = ()
        for left in reversed(range(ROLLS)):
            throw = tuple(sorted([*kept, *[rng.randint(1, 6) for _ in range(DICE - len(kept))]]))
            throws += 1
            if throw in winning:
                wins += 1
                break
            if left:
                kept = plan[throw, left]
    return wins, throws


def draw_only(throws: int) -> None:
    """The least a simulation can ask of the generator: one number for each throw."""
    rng = stream(DEFAULT_SEED)
    for _ in range(throws // BATCH):
        rng.integers(6**DICE, size=BATCH, dtype=np.int32)


def run() -> Iterator[Result]:
    odds = solve(STRAIGHT.text, DICE, ROLLS, "yes")
    agree(STRAIGHT.text, odds.exact, recursion.best_play(STRAIGHT.met, DICE)((), ROLLS))
    plan = best_plan()
    winning = {throw for throw, _ in recursion.outcomes(DICE) if STRAIGHT.met(throw)}
    odds.sample(1)  # neither side is timed on working out its strategy

    own, sample = timed(lambda: odds.sample(TRIALS), 7)
    theirs, (wins, throws) = timed(lambda: plain_loop(plan, winning), 3)
    for hits, trials in ((sample.hits, TRIALS), (wins, LOOP_TRIALS)):
        if binomial_test(hits, trials, odds.p) < FALSE_ALARM_RATE:
            sys.exit(f"{STRAIGHT.text}: {hits} wins in {trials} do not fit the odds {odds.p}")
    raw, _ = timed(lambda: draw_only(TRIALS * throws // LOOP_TRIALS), 7)

    ratio = theirs / LOOP_TRIALS / (own / TRIALS)
    yield Result("Monte Carlo against a plain loop", ratio, "x as fast", at_least=250)
    yield Result("Monte Carlo, attempts a second", TRIALS / own / 1e6, "million")
    yield Result(
        "Monte Carlo, share of the generator's raw rate", 100 * raw / own, "%", at_least=50
    )
