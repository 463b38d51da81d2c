"""Many rounds of one card, played side by side."""

import numpy as np
from numpy.typing import NDArray

from balance.guessing.card import ClueCard
from balance.guessing.rules import GuessingRules

CHUNK_SLOTS = 400_000  # rounds times slots held at once


def simulate_rounds(
    card: ClueCard, players: int, rules: GuessingRules, trials: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """How many rounds were solved at each position (rows) by each guesser (columns)."""
    solved = np.zeros((len(card.slots), players - 1), np.int64)
    chunk = max(1, CHUNK_SLOTS // len(card.slots))
    for done in range(0, trials, chunk):
        solved += _play(card, players, rules, min(chunk, trials - done), rng)
    return solved


def _play(
    card: ClueCard, players: int, rules: GuessingRules, rounds: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    slots, guessers = card.printed, players - 1
    size = len(slots)
    miss = np.array([1 - rules.slot_strength(slot) for slot in slots])
    is_clue = np.array([slot.kind == "clue" for slot in slots])
    is_question = np.array([slot.kind == "question" for slot in slots])

    # One draw a guesser stands for one a clue: they have recognised the answer as soon as
    # the chance of missing all that was said falls below their bar. It never falls below 0.
    bar = rng.random((guessers, rounds))
    for row, skill in zip(bar, rules.guesser_skills(players), strict=True):
        row **= 1 / skill
    if card.familiarity < 1:
        bar *= rng.random(bar.shape) < card.familiarity
    bars = bar.ravel()

    tray = np.repeat(np.arange(size, dtype=np.min_scalar_type(size)), rounds).reshape(size, rounds)
    left = (np.arange(guessers) + 1) % guessers
    solved = np.zeros((size, guessers), np.int64)
    # These three hold only the rounds that are still going.
    live, turn, missed = np.arange(rounds), np.zeros(rounds, np.intp), np.ones(rounds)

    for position in range(size):
        if rules.order == "random":
            # A Fisher-Yates shuffle, taken only as far as each round needs it.
            picked = rng.integers(position, size, len(live)) * rounds + live
            slot = tray.take(picked).astype(np.intp)
            tray.ravel()[picked] = tray[position].take(live)
        else:
            slot = np.full(len(live), position)
        missed *= miss[slot]
        right = is_clue[slot] & (missed < bars[turn * rounds + live])

        rolling = np.flatnonzero(is_question[slot])
        while len(rolling):
            asking = rolling[rng.random(len(rolling)) < rules.question_chance]
            missed[asking] *= 1 - rules.question_strength
            knows = missed[asking] < bars[turn[asking] * rounds + live[asking]]
            right[asking] = knows
            rolling = asking[~knows]
            turn[rolling] = left[turn[rolling]]

        solved[position] = np.bincount(turn[np.flatnonzero(right)], minlength=guessers)
        going = np.flatnonzero(~right)
        if not len(going):
            break
        live, turn, missed = live[going], left[turn[going]], missed[going]
    return solved
