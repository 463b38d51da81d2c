"""The throws among which examples are sought."""

from dataclasses import dataclass
from functools import lru_cache
from math import comb, prod

import numpy as np

from balance.arrays import Array, distinct_rows
from balance.dice.dice import Dice, Die
from balance.dice.pool import pool_for
from balance.errors import TooBigError
from balance.goals.sight import lens_for
from balance.goals.syntax import Goal

_ALL_UP_TO = 2000  # throws
_LONG_SHOT = 1e-4  # the weight of a throw made with loaded dice


@dataclass(frozen=True)
class Candidates:
    counts: Array  # [throw, face]
    weights: Array  # roughly how likely each is
    complete: bool  # no throw is missing that the goal could tell from these


@lru_cache(maxsize=64)
def quick_candidates(dice: Dice) -> Candidates:
    if prod(comb(count + len(set(die)) - 1, count) for die, count in dice.kinds) > _ALL_UP_TO:
        return _drawn(dice, 200)
    pool = pool_for(dice, None, "no")
    return Candidates(pool.throws, _shares(pool.weights, dice), complete=True)


def thorough_candidates(goal: Goal, dice: Dice) -> Candidates:
    """A throw of every sort that the goal tells apart; failing that, many more draws."""
    if (quick := quick_candidates(dice)).complete:
        return quick
    try:
        pool = pool_for(dice, lens_for(goal, dice, keeping=False, alone=True), "no")
    except TooBigError:
        return _drawn(dice, 3000)
    return Candidates(pool.throws, _shares(pool.weights, dice), complete=True)


def _shares(weights: Array, dice: Dice) -> Array:
    shares: Array = np.maximum((weights / dice.outcomes).astype(float), 1e-100)
    return shares


def _drawn(dice: Dice, draws: int) -> Candidates:
    """Fair throws first, then the lopsided ones that long shots need."""
    rng = np.random.default_rng(0)
    counts = np.zeros((4 * draws, len(dice.faces)), np.int64)
    lean = rng.normal(size=(draws, 1)) * 4 ** rng.uniform(0, 3, (draws, 1))
    start = rng.integers(len(dice.faces), size=(draws, 1))
    for die, count in dice.kinds:
        sides = np.vstack(
            [rng.multinomial(count, _loads(die, lean, rng)), _runs(die, count, start)]
        )
        counts += sides @ np.array([[side == face for face in dice.faces] for side in die], int)
        start = start + count
    first, _ = distinct_rows(counts)
    return Candidates(counts[first], np.where(first < draws, 1, _LONG_SHOT), complete=False)


def _loads(die: Die, lean: Array, rng: np.random.Generator) -> Array:
    """[draw, side] chances: fair, leaning high or low, and favouring a few sides."""
    slope = lean * np.linspace(0, 1, len(die))
    few = rng.normal(size=slope.shape) * lean
    logs = np.vstack([0 * slope, slope, few])
    loads: Array = np.exp(logs - logs.max(axis=1, keepdims=True))
    loads /= loads.sum(axis=1, keepdims=True)
    return loads


def _runs(die: Die, count: int, start: Array) -> Array:
    """[draw, side] counts of dice that show one side after another, singly or in groups."""
    group = 1 + np.arange(len(start))[:, None] % min(count, 4)
    runs = np.zeros((len(start), len(die)), np.int64)
    np.add.at(
        runs, (np.arange(len(start))[:, None], (start + np.arange(count) // group) % len(die)), 1
    )
    return runs
