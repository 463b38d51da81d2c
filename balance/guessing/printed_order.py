"""An exact round in printed order: a Markov chain on whose turn it is and what each knows."""

from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from balance.arrays import Floats
from balance.guessing.card import ClueCard
from balance.guessing.rules import GuessingRules

UNFAMILIAR, THINKING, KNOWS = range(3)


def solve_printed_order(card: ClueCard, players: int, rules: GuessingRules) -> Floats:
    """The chance of being solved at each position (rows) by each guesser (columns)."""
    skills = rules.guesser_skills(players)
    guessers = len(skills)
    # Rows: whose turn it is. Columns: the guessers' minds, one base-3 digit each.
    state = np.zeros((guessers, 3**guessers))
    mind = np.array([1 - card.familiarity, card.familiarity, 0.0])
    state[0] = reduce(np.multiply.outer, [mind] * guessers).ravel()
    solved = np.zeros((len(card.slots), guessers))

    for position, slot in enumerate(card.printed):
        if slot.kind == "clue":
            solved[position], state = _guess(_hear(state, rules.slot_strength(slot), skills))
        elif slot.kind == "question":
            chance, strength = rules.question_chance, rules.question_strength
            rolls = (state.ravel() @ _die_rolls(chance, strength, skills)).reshape(state.shape)
            solved[position], _ = _guess(_hear(chance * rolls, strength, skills))
            state = (1 - chance) * rolls
        state = np.roll(state, 1, axis=0)
    return solved


def _hear(state: Floats, strength: float, skills: tuple[float, ...]) -> Floats:
    heard = state.copy()
    for later, skill in enumerate(reversed(skills)):
        miss = (1 - strength) ** skill
        minds = heard.reshape(-1, 3, 3**later)
        minds[:, KNOWS] += (1 - miss) * minds[:, THINKING]
        minds[:, THINKING] *= miss
    return heard


def _guess(state: Floats) -> tuple[Floats, Floats]:
    """Each guesser's chance of answering rightly now, and what is left."""
    right = state * _knows(state.shape[-2])
    return right.sum(axis=-1), state - right


@lru_cache
def _knows(guessers: int) -> NDArray[np.bool_]:
    return np.asarray(np.indices((3,) * guessers).reshape(guessers, -1) == KNOWS)


@lru_cache(maxsize=4)
def _die_rolls(chance: float, strength: float, skills: tuple[float, ...]) -> Floats:
    """From each state at the start of a "?" slot, the mean number of rolls in each state."""
    guessers = len(skills)
    size = guessers * 3**guessers
    starts = np.eye(size).reshape(size, guessers, -1)
    _, wrong = _guess(_hear(chance * starts, strength, skills))
    again = np.roll(wrong, 1, axis=1).reshape(size, size)
    return np.asarray(np.linalg.inv(np.eye(size) - again), np.float64)
