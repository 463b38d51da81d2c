"""Throws with loaded dice, among which a search finds the long shots that fair dice would miss."""

import numpy as np

from balance.arrays import Array
from balance.dice.dice import Dice, Die

LONG_SHOT = 1e-4  # the weight of a throw made with loaded dice


def loaded_throws(dice: Dice, rolled: Array, rng: np.random.Generator) -> Array:
    """Rolls [throw, kind] dice, and gives the counts [throw, kind, face].

    The first quarter of the throws are fair. The second leans high or low, the third favours a few
    sides, and the last shows runs. An exploding die adds only a few dice, the last of them plain.
    """
    draws = len(rolled) // 4
    counts = np.zeros((*rolled.shape, len(dice.faces)), np.int64)
    lean = rng.normal(size=(draws, 1)) * 4 ** rng.uniform(0, 3, (draws, 1))
    start = rng.integers(len(dice.faces), size=(draws, 1))
    for kind, (die, count, _, explodes) in enumerate(dice.terms):
        chances, loaded, in_runs = _loads(die, lean, rng), *np.split(rolled[:, kind], [3 * draws])
        sides = np.vstack([rng.multinomial(loaded, chances), _runs(die, in_runs, start)])
        if explodes:
            chances = np.vstack([chances, chances[:draws]])
            sides += _added(die, sides, chances, max(3, 12 // dice.count), rng)
        counts[:, kind] = sides @ np.array([[side == f for f in dice.faces] for side in die], int)
        start = start + count
    return counts


def _loads(die: Die, lean: Array, rng: np.random.Generator) -> Array:
    """[draw, side] chances: fair, leaning high or low, and favouring a few sides."""
    slope = lean * np.linspace(0, 1, len(die))
    few = rng.normal(size=slope.shape) * lean
    logs = np.vstack([0 * slope, slope, few])
    chances: Array = np.exp(logs - logs.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


def _runs(die: Die, counts: Array, start: Array) -> Array:
    """[draw, side] counts of dice that show one side after another, singly or in groups."""
    draws, places = np.arange(len(start))[:, None], np.arange(counts.max())
    group = 1 + draws % np.clip(counts[:, None], 1, 4)
    runs = np.zeros((len(start), len(die)), np.int64)
    np.add.at(runs, (draws, (start + places // group) % len(die)), places < counts[:, None])
    return runs


def _added(die: Die, sides: Array, chances: Array, depth: int, rng: np.random.Generator) -> Array:
    """[draw, side] counts of the dice that explosions add to these."""
    highest, added = np.array([side == die[-1] for side in die]), 0 * sides
    plain = ~highest / np.count_nonzero(~highest)
    for left in reversed(range(depth)):
        sides = rng.multinomial(sides @ highest, chances if left else plain)
        added += sides
    return added
