"""One round worked out exactly, in random or printed order, without listing the orders.

Printed order is a Markov chain. For random order, the turns of a round are read backwards from the
guess that solves it.

A guess is wrong if its guesser is unfamiliar or has missed everything so far. So the chance that
all guesses are wrong is a product over what was said, where each miss chance is raised to a
**power**: the number of familiar guessers who guess at or after it. Read backwards, the power
only grows, by one at each familiar guesser's last guess.

The chance that a guess solves the card is the chance that all before it are wrong, less the
chance that it is wrong as well. Both are walked at once, the second with a minus sign.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.arrays import Floats, Ints
from balance.games.guessing.card import ClueCard, SlotKind
from balance.games.guessing.rules import GuessingRules


class Memory(NamedTuple):
    """What the backward walk must remember."""

    power: int
    # Bit i: the guesser i turns back is familiar, and the walk has not met a guess of theirs.
    waiting: int
    # The next guess met is the solving one, and may be right or wrong.
    excused: bool = False

    @property
    def familiar(self) -> int:
        """How many guessers know the subject."""
        return self.power + self.waiting.bit_count()


class Turn(NamedTuple):
    """One way back across a slot."""

    memory: Memory
    turns: int
    weight: float


@dataclass(frozen=True)
class Turns:
    """The rules of turn-taking, for guessers of equal skill."""

    guessers: int
    question_chance: float
    question_miss: float

    def endings(self) -> Iterator[tuple[Memory, float]]:
        """Where walks start, with their signs: each set of familiar guessers with the solver."""
        for waiting in range(1, 1 << self.guessers, 2):
            yield Memory(0, waiting, excused=True), 1.0
            yield Memory(0, waiting), -1.0

    def steps(self, memory: Memory, kind: SlotKind, solving: bool) -> list[Turn]:
        """The ways back across a slot. A clue's own miss chance is left to the caller."""
        if kind == "clue":
            return [Turn(self._back(self._guess(memory)), 1, 1.0)]
        if kind == "action":
            return [] if solving else [Turn(self._back(memory), 1, 1.0)]
        if solving:
            return list(self._questions(Turn(memory, 0, 1.0)))
        blank = Turn(self._back(memory), 1, 1 - self.question_chance)
        return [blank, *self._questions(blank)]

    def _questions(self, after: Turn) -> Iterator[Turn]:
        """Runs of one or more question marks on the die."""
        memory, turns, weight = after
        for asked in range(1, 2 * self.guessers + 1):
            memory = self._back(self._guess(memory))
            each = self.question_chance * self.question_miss**memory.power
            weight *= each
            # After a lap nobody is waiting, so all further laps form a geometric series.
            laps = 1 / (1 - each**self.guessers) if asked > self.guessers else 1.0
            yield Turn(memory, turns + asked, weight * laps)

    def _guess(self, memory: Memory) -> Memory:
        if memory.excused:
            return Memory(memory.power, memory.waiting)
        return Memory(memory.power + (memory.waiting & 1), memory.waiting & ~1)

    def _back(self, memory: Memory) -> Memory:
        waiting = memory.waiting >> 1 | (memory.waiting & 1) << (self.guessers - 1)
        return memory._replace(waiting=waiting)


# Every course that a round in random order can take, merged by what its chance depends on.
#
# That is its **tally**: how many clues carry each power (see `turns`). Strengths play no part
# here, so all cards with the same numbers of clue, "?" and action slots share the work.

KINDS: tuple[SlotKind, ...] = ("clue", "question", "action")
MAX_WALKS = 1_200_000  # over all positions; past this a simulation is the quicker way


@dataclass(frozen=True)
class Patterns:
    """The terms of the chances of position and solver, one for each entry of the first four."""

    cell: Ints  # position * guessers + solver
    familiar: Ints  # how many guessers are familiar
    tally: Ints  # a column of `counts`
    weight: Floats
    counts: Ints  # [power - 1, tally]: clues with that power; tallies are sorted by their sum
    fewer: Ints  # [power - 1, tally]: the tally with one such clue less


@lru_cache(maxsize=32)
def patterns(
    turns: Turns, clues: int, questions: int, actions: int, length: int
) -> Patterns | None:
    """The terms for rounds of this length with these slots, or None if there are too many."""
    guessers, size = turns.guessers, clues + questions + actions
    memories = _memories(guessers)
    index = {memory: at for at, memory in enumerate(memories)}
    powers = np.array([memory.power for memory in memories])
    familiar = np.array([memory.familiar for memory in memories])
    # A tally is one number, with a digit for each power. A walk is one number too, for merging.
    tallies = (clues + 1) ** guessers
    walk_shape = (tallies, questions + 1, actions + 1, len(memories), guessers)
    term_shape = (tallies, guessers + 1, guessers)
    if math.prod(walk_shape) >= 2**63:
        return None
    digits = np.array([0, *((clues + 1) ** power for power in range(guessers))])

    # A walk's last field counts turns from the solver's, so at the first slot it is their seat.
    ends = [(0, 0, 0, index[memory], guessers - 1) for memory, _ in turns.endings()]
    walks = _pack(tuple(np.array(ends).T), walk_shape)
    weights = np.array([sign for _, sign in turns.endings()])
    terms, work = [], 0
    for position in range(length):
        tally, asked, acted, memory, seat = np.unravel_index(walks, walk_shape)
        unused = (clues - (position - asked - acted), questions - asked, actions - acted)
        grown = []
        for kind, left in zip(KINDS, unused, strict=True):
            to, taken, chance = _steps(turns, kind, solving=position == 0)
            row, way = np.nonzero((chance > 0)[memory] & (left > 0)[:, None])
            step = memory[row], way
            fields = (
                tally[row] + (digits[powers[to[step]]] if kind == "clue" else 0),
                asked[row] + (kind == "question"),
                acted[row] + (kind == "action"),
                to[step],
                (seat[row] + taken[step]) % guessers,
            )
            drawn = left[row] / (size - position)
            grown.append((_pack(fields, walk_shape), weights[row] * drawn * chance[step]))
        walks, weights = _merge(*map(np.concatenate, zip(*grown, strict=True)))
        work += len(walks)
        if work > MAX_WALKS:
            return None

        # Any of these walks is a whole round, if the slot just crossed was the first.
        tally, _, _, memory, seat = np.unravel_index(walks, walk_shape)
        keys, weight = _merge(_pack((tally, familiar[memory], seat), term_shape), weights)
        tally, known, seat = np.unravel_index(keys, term_shape)
        terms.append((position * guessers + seat, known, tally, weight))

    cell, known, tally, weight = map(np.concatenate, zip(*terms, strict=True))
    places, counts, fewer = _index_tallies(tally, digits[1:, None], clues + 1)
    return Patterns(cell, known, places, weight, counts, fewer)


def _index_tallies(used: Ints, digits: Ints, base: int) -> tuple[Ints, Ints, Ints]:
    """List the tallies used and all below them, which their means are built from."""
    codes = np.union1d(used, [0])
    for digit in digits.ravel():
        count = codes // digit % base
        below = [codes[count >= less] - less * digit for less in range(count.max() + 1)]
        codes = np.unique(np.concatenate(below))
    counts = codes // digits % base
    order = np.argsort(counts.sum(axis=0), kind="stable")
    place = np.argsort(order)
    fewer = place[np.searchsorted(codes, codes - digits * (counts > 0))]
    return place[np.searchsorted(codes, used)], counts[:, order], fewer[:, order]


def _memories(guessers: int) -> list[Memory]:
    every = product(range(guessers + 1), range(1 << guessers), (False, True))
    return [memory for memory in map(Memory._make, every) if memory.familiar <= guessers]


@lru_cache
def _steps(turns: Turns, kind: SlotKind, solving: bool) -> tuple[Ints, Ints, Floats]:
    """`Turns.steps` as arrays of memory, turns and weight, each indexed by [memory, way]."""
    index = {memory: at for at, memory in enumerate(_memories(turns.guessers))}
    ways = [turns.steps(memory, kind, solving) for memory in index]
    return (
        np.array([[index[step.memory] for step in way] for way in ways], np.int64),
        np.array([[step.turns for step in way] for way in ways], np.int64),
        np.array([[step.weight for step in way] for way in ways], np.float64),
    )


def _pack(fields: tuple[Ints, ...], shape: tuple[int, ...]) -> Ints:
    return np.asarray(np.ravel_multi_index(fields, shape), np.int64)


def _merge(keys: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """Add up the weights of equal keys, and drop those that cancel."""
    unique, group = np.unique(keys, return_inverse=True)
    sums = np.bincount(group, weights, len(unique)).astype(np.float64)
    return unique[sums != 0], sums[sums != 0]


def solve_random_order(card: ClueCard, players: int, rules: GuessingRules) -> Floats | None:
    """The chance of being solved at each position (rows) by each guesser (columns).

    None if the guessers' skills differ or the card is past the size limit.
    """
    skill, *others = rules.guesser_skills(players)
    if any(other != skill for other in others):
        return None
    guessers = players - 1
    turns = Turns(guessers, rules.question_chance, (1 - rules.question_strength) ** skill)
    length = rules.round_length(len(card.slots))
    terms = patterns(turns, *map(card.count, KINDS), length)
    if terms is None:
        return None

    strengths = [rules.slot_strength(slot) for slot in card.printed if slot.kind == "clue"]
    all_missed = _mean_products(terms, (1 - np.array(strengths)) ** skill)
    familiar = np.arange(guessers + 1)
    one_set = card.familiarity**familiar * (1 - card.familiarity) ** (guessers - familiar)
    chances = terms.weight * one_set[terms.familiar] * all_missed[terms.tally]
    solved = np.bincount(terms.cell, chances, length * guessers)
    return solved.astype(np.float64).reshape(-1, guessers)


def _mean_products(terms: Patterns, misses: Floats) -> Floats:
    """For each tally, the mean over all orders of the product of miss chances to their powers.

    Clues join one at a time: the newest of `seen` clues carries a power with chance
    count / seen, or else none. Each step is a weighted mean, so errors do not grow.
    """
    sizes = terms.counts.sum(axis=0)
    powers = np.arange(1, len(terms.counts) + 1)
    means = np.ones(len(sizes))
    for seen, miss in enumerate(misses, 1):
        fit = slice(np.searchsorted(sizes, seen, side="right"))
        carried = miss**powers @ (terms.counts[:, fit] * means[terms.fewer[:, fit]])
        means[fit] = (carried + (seen - sizes[fit]) * means[fit]) / seen
    return means


UNFAMILIAR, THINKING, KNOWS = range(3)


def solve_printed_order(card: ClueCard, players: int, rules: GuessingRules) -> Floats:
    """The chance of being solved at each position (rows) by each guesser (columns)."""
    skills = rules.guesser_skills(players)
    guessers = len(skills)
    # Rows: whose turn it is. Columns: the guessers' minds, one base-3 digit each.
    state = np.zeros((guessers, 3**guessers))
    mind = np.array([1 - card.familiarity, card.familiarity, 0.0])
    state[0] = reduce(np.multiply.outer, [mind] * guessers).ravel()
    read = card.printed[: rules.slots]
    solved = np.zeros((len(read), guessers))

    for position, slot in enumerate(read):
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
