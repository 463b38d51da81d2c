"""Monte Carlo for one round of a card: many rounds are played at once, a slot at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from balance.games.guessing.card import ClueCard
from balance.games.guessing.rules import GuessingRules

CHUNK_SLOTS = 400_000  # rounds times slots held at once


def simulate_rounds(
    card: ClueCard, players: int, rules: GuessingRules, trials: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """How many rounds were solved at each position (rows) by each guesser (columns)."""
    return simulate_mixed_rounds([card], players, rules, trials, rng)


def simulate_mixed_rounds(
    cards: Sequence[ClueCard],
    players: int,
    rules: GuessingRules,
    each: int,
    rng: np.random.Generator,
) -> NDArray[np.int64]:
    """The same counts, summed over `each` rounds of several cards of one length."""
    size = len(cards[0].slots)
    solved = np.zeros((rules.round_length(size), players - 1), np.int64)
    chunk = max(1, CHUNK_SLOTS // size)
    together = max(1, chunk // max(1, each))
    for first in range(0, len(cards), together):
        some = cards[first : first + together]
        for done in range(0, each, chunk):
            solved += _play(some, players, rules, min(chunk, each - done), rng)
    return solved


def _play(
    cards: Sequence[ClueCard],
    players: int,
    rules: GuessingRules,
    each: int,
    rng: np.random.Generator,
) -> NDArray[np.int64]:
    slots = [slot for card in cards for slot in card.printed]
    size, guessers, rounds = len(cards[0].slots), players - 1, each * len(cards)
    miss = np.array([1 - rules.slot_strength(slot) for slot in slots])
    is_clue = np.array([slot.kind == "clue" for slot in slots])
    is_question = np.array([slot.kind == "question" for slot in slots])

    # One draw a guesser stands for one a clue: they have recognised the answer as soon as
    # the chance of missing all that was said falls below their bar. It never falls below 0.
    bar = rng.random((guessers, rounds))
    for row, skill in zip(bar, rules.guesser_skills(players), strict=True):
        row **= 1 / skill
    if any(card.familiarity < 1 for card in cards):
        bar *= rng.random(bar.shape) < np.repeat([card.familiarity for card in cards], each)
    bars = bar.ravel()

    numbers = np.arange(len(slots), dtype=np.min_scalar_type(len(slots))).reshape(-1, size)
    tray = np.ascontiguousarray(np.repeat(numbers.T, each, axis=1))
    left = (np.arange(guessers) + 1) % guessers
    solved = np.zeros((rules.round_length(size), guessers), np.int64)
    # These three hold only the rounds that are still going.
    live, turn, missed = np.arange(rounds), np.zeros(rounds, np.intp), np.ones(rounds)

    for position in range(len(solved)):
        if rules.order == "random":
            # A Fisher-Yates shuffle, taken only as far as each round needs it.
            picked = rng.integers(position, size, len(live)) * rounds + live
            slot = tray.take(picked).astype(np.intp)
            tray.ravel()[picked] = tray[position].take(live)
        else:
            slot = tray[position].take(live).astype(np.intp)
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
