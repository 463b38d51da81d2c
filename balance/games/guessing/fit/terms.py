"""The chance of one logged round, as a sum of terms that holds for any strengths.

A clue's *hazard* is -log(1 - strength), so hazards add. A familiar guesser's guesses are all wrong
with chance exp(-the hazards heard by their last guess). Summed over who is familiar and over the
die, a round's chance is the sum of

    weight * f^familiar * (1 - f)^(guessers - familiar) * exp(-the hazards heard, by each guesser)

The terms come from the backward walk of `scoring.exact.Turns`. Rounds that end alike share its
steps.

A log does not say who held a chip. So in each round each guesser is *eager* with one chance, and
then steals at the first clue at which they know: as if they guessed at every clue.
"""

from typing import NamedTuple

import numpy as np

from balance.arrays import Floats, Ints
from balance.games.guessing.card import SlotKind
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.exact import Memory, Turns

MOST_SLOTS = 250
MOST_GUESSERS = 5
_BASE = 256  # a term's last guesses are packed as the digits of one number
_DIGITS = _BASE ** np.arange(MOST_GUESSERS)
_PACKED = _BASE**MOST_GUESSERS


class Terms(NamedTuple):
    """The terms of one round's chance, with an entry for each in every field."""

    weight: Floats
    familiar: Ints
    heard: Ints  # a row a term: how many clues each familiar guesser had heard, padded with 0


class _Walk(NamedTuple):
    state: Ints  # a memory and the turns so far, as an index
    guesses: Ints  # a digit for each last guess met: one more than the clues read after it
    weight: Floats


class Expansion:
    """The terms of every round at a table of one size."""

    def __init__(self, guessers: int, rules: GuessingRules, eager: float) -> None:
        self._guessers, self._eager = guessers, eager
        self._turns = Turns(guessers, rules.question_chance, 1 - rules.question_strength)
        self._memories = [
            Memory(power, waiting, excused)
            for waiting in range(1 << guessers)
            for power in range(guessers - waiting.bit_count() + 1)
            for excused in (False, True)
        ]
        self._index = {memory: at for at, memory in enumerate(self._memories)}
        self._power = np.repeat([memory.power for memory in self._memories], guessers)
        self._familiar = np.repeat([memory.familiar for memory in self._memories], guessers)
        self._waiting = np.repeat([memory.waiting for memory in self._memories], guessers)
        # By bit: the state once that guesser's last guess is met, if they are waiting.
        self._met = np.array(
            [
                [
                    self._index[
                        Memory(power + (waiting >> bit & 1), waiting & ~(1 << bit), excused)
                    ]
                    for bit in range(guessers)
                ]
                for power, waiting, excused in self._memories
            ]
        )
        self._moves: dict[tuple[SlotKind, bool], tuple[Ints, Floats]] = {}
        self._walks: dict[tuple[tuple[SlotKind, ...], bool], _Walk] = {}

    def terms(self, kinds: tuple[SlotKind, ...], solved: bool, solver: int | None) -> Terms:
        """The terms of a round that read these kinds of slot: none if it cannot happen."""
        state, guesses, weight = self._walk(kinds, solved)
        if solver is not None:
            weight = weight * (state % self._guessers == solver % self._guessers)
        familiar, guesses, weight = _merged(_Walk(self._familiar[state], guesses, weight))
        digits = guesses[:, None] // _DIGITS % _BASE
        return Terms(weight, familiar, np.where(digits, kinds.count("clue") + 1 - digits, 0))

    def stolen(self, kinds: tuple[SlotKind, ...]) -> Terms:
        """What is left when the last slot is reached, but neither passed nor solved in turn."""
        ways = [(kinds[:-1], False), (kinds, False), (kinds, True)]
        reached, *others = (self.terms(*way, None) for way in ways)
        weight = np.concatenate([reached.weight, *(-each.weight for each in others)])
        familiar = np.concatenate([each.familiar for each in (reached, *others)])
        heard = np.concatenate([each.heard for each in (reached, *others)])
        familiar, packed, weight = _merged(_Walk(familiar, np.sort(heard) @ _DIGITS, weight))
        return Terms(weight, familiar, packed[:, None] // _DIGITS % _BASE)

    def _walk(self, kinds: tuple[SlotKind, ...], solved: bool) -> _Walk:
        if (kinds, solved) not in self._walks:
            self._walks[kinds, solved] = self._step(kinds, solved) if kinds else self._end(solved)
        return self._walks[kinds, solved]

    def _end(self, solved: bool) -> _Walk:
        unsolved = [(Memory(0, waiting), 1.0) for waiting in range(1 << self._guessers)]
        memories, signs = zip(*(self._turns.endings() if solved else unsolved), strict=True)
        state = np.array([self._index[memory] * self._guessers for memory in memories])
        return _Walk(state, np.zeros_like(state), np.array(signs))

    def _step(self, kinds: tuple[SlotKind, ...], solved: bool) -> _Walk:
        state, guesses, weight = self._walk(kinds[1:], solved)
        if self._eager and kinds[0] == "clue":
            state, guesses, weight = self._no_steal(_Walk(state, guesses, weight), kinds, solved)
        targets, chances = self._move(kinds[0], solved and len(kinds) == 1)
        to = targets[state]
        shift = _BASE ** (self._power[to] - self._power[state, None])
        digit = kinds[1:].count("clue") + 1
        guesses = guesses[:, None] * shift + digit * ((shift - 1) // (_BASE - 1))
        walk = _Walk(to.ravel(), guesses.ravel(), (weight[:, None] * chances[state]).ravel())
        return _merged(walk) if kinds[0] == "question" or self._eager else walk

    def _no_steal(self, walk: _Walk, kinds: tuple[SlotKind, ...], solved: bool) -> _Walk:
        """The eager did not know at the last clue; one who solved on it, at the clue before."""
        seats, later = self._guessers, kinds[1:].count("clue")
        on_clue = solved and kinds[-1] == "clue"
        if later > on_clue:
            return walk
        for seat in [0] if later else range(on_clue, seats):
            state, guesses, weight = walk
            bit = (seat - state) % seats  # seats count back from the last turn
            waits = (self._waiting[state] >> bit & 1).astype(bool)
            met = self._met[state // seats, bit] * seats + state % seats
            walk = _Walk(
                np.append(state, met[waits]),
                np.append(guesses, guesses[waits] * _BASE + later + 1),
                np.append(weight * (1 - self._eager * waits), weight[waits] * self._eager),
            )
        return walk

    def _move(self, kind: SlotKind, solving: bool) -> tuple[Ints, Floats]:
        if (kind, solving) not in self._moves:
            seats = self._guessers
            steps = [self._turns.steps(memory, kind, solving) for memory in self._memories]
            memory = np.array(
                [[self._index[way.memory] for way in ways] for ways in steps], np.int64
            )
            turns = np.array([[way.turns for way in ways] for ways in steps], np.int64)
            to = memory[:, None] * seats + (turns[:, None] + np.arange(seats)[:, None]) % seats
            chances = np.repeat([[way.weight for way in ways] for ways in steps], seats, axis=0)
            self._moves[kind, solving] = to.reshape(chances.shape), chances
        return self._moves[kind, solving]


def _merged(walk: _Walk) -> _Walk:
    keys, where = np.unique(walk.state * _PACKED + walk.guesses, return_inverse=True)
    weight = np.bincount(where, walk.weight, len(keys)).astype(np.float64)
    # What is left of two weights that cancel is rounding, not evidence.
    kept = np.abs(weight) > 1e-13 * np.bincount(where, np.abs(walk.weight), len(keys))
    return _Walk(keys[kept] // _PACKED, keys[kept] % _PACKED, weight[kept])
