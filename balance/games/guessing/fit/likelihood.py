"""The log-likelihood of a log, with its first and second derivatives."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit, log_expit

from balance.arrays import Floats, Ints
from balance.games.guessing.card import ClueCard, SlotKind
from balance.games.guessing.fit.records import Round
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.exact import Memory, Turns

# The chance of one logged round, as a sum of terms that holds for any strengths.
#
# A clue's **hazard** is -log(1 - strength), so hazards add. A familiar guesser's guesses are all
# wrong with chance exp(-the hazards heard by their last guess). Summed over who is familiar and
# over the die, a round's chance is the sum of
#
#     weight * f^familiar * (1 - f)^(guessers - familiar) * exp(-the hazards heard, by each guesser)
#
# The terms come from the backward walk of `turns`, and rounds that end alike share its steps.
#
# A log does not say who held a chip. So in each round each guesser is **eager** with one chance,
# and then steals at the first clue at which they know: as if they guessed at every clue.

MOST_SLOTS = 250
MOST_GUESSERS = 5
_BASE = 256  # a term's last guesses are packed as the digits of one number
_DIGITS = _BASE ** np.arange(MOST_GUESSERS)
_PACKED = _BASE**MOST_GUESSERS


class Terms(NamedTuple):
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
        """No terms at all when the rules cannot produce the round."""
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


# The log-likelihood of a log, with its first and second derivatives.
#
# A **point** has a row for each card: the log hazard of each slot in printed order, padded to the
# longest card, and last the log odds of its familiarity.

BATCH_TERMS = 40_000  # few enough to stay in the processor's cache
_REACH = 30.0  # keeps a wild step of the sampler finite


class _Alike(NamedTuple):
    """Rounds that have the same terms."""

    terms: Terms
    guessers: int
    rounds: list[int]
    cells: Ints  # a row a round: where in the point its clues are, and last its familiarity


class Likelihood:
    def __init__(
        self,
        rounds: Sequence[Round],
        cards: Sequence[ClueCard],
        rules: GuessingRules,
        eager: float = 0.0,
    ) -> None:
        self._eager = eager
        self.shape = len(cards), max(len(card.slots) for card in cards) + 1
        self.impossible: list[int] = []
        self.out_of_turn: list[int] = []
        self.count = len(rounds)
        self._batches: list[_Batch] = []
        waiting: list[_Alike] = []
        held = 0
        for terms, guessers, members, cells in self._group(rounds, cards, rules):
            step = max(1, BATCH_TERMS // len(terms.weight))
            for at in range(0, len(members), step):
                part = slice(at, at + step)
                waiting.append(_Alike(terms, guessers, members[part], cells[part]))
                held += len(terms.weight) * len(members[part])
                if held >= BATCH_TERMS:
                    self._batches.append(_Batch(waiting, self.shape))
                    waiting, held = [], 0
        if waiting:
            self._batches.append(_Batch(waiting, self.shape))

    def _group(
        self, rounds: Sequence[Round], cards: Sequence[ClueCard], rules: GuessingRules
    ) -> list[_Alike]:
        width = self.shape[1]
        kind = {card.id: {slot.number: slot.kind for slot in card.slots} for card in cards}
        cell = {
            card.id: {slot.number: row * width + at for at, slot in enumerate(card.printed)}
            for row, card in enumerate(cards)
        }
        last = {card.id: (row + 1) * width - 1 for row, card in enumerate(cards)}
        shapes: dict[tuple[int, tuple[SlotKind, ...], bool, bool, int | None], list[int]]
        shapes = defaultdict(list)
        for at, each in enumerate(rounds):
            kinds = tuple(kind[each.card][number] for number in each.clues)
            solver = each.solver if each.solved and not each.stolen else None
            if solver and "question" not in kinds:
                if (len(kinds) - solver) % each.guessers:
                    self.out_of_turn.append(at)
                solver = None
            shapes[each.guessers, kinds, each.solved, each.stolen, solver].append(at)

        tables = {
            size: Expansion(size, rules, self._eager) for size in {each.guessers for each in rounds}
        }
        groups = []
        for (guessers, kinds, solved, stolen, solver), members in shapes.items():
            table = tables[guessers]
            terms = table.stolen(kinds) if stolen else table.terms(kinds, solved, solver)
            if not len(terms.weight):
                self.impossible += members
                continue
            clues = [at for at, each in enumerate(kinds) if each == "clue"]
            cells = [
                [*(cell[each.card][each.clues[at]] for at in clues), last[each.card]]
                for each in map(rounds.__getitem__, members)
            ]
            groups.append(_Alike(terms, guessers, members, np.array(cells)))
        self.impossible.sort()
        return groups

    @property
    def played(self) -> NDArray[np.bool_]:
        """Whether each card has a round."""
        cells = [cell for batch in self._batches for cell in batch.cell]
        return np.isin(np.arange(self.shape[0]), np.array(cells) // self.shape[1])

    def by_round(self, point: Floats) -> Floats:
        """Each round's log-likelihood; minus infinity for one that is impossible."""
        logs, (values, unknown) = np.full(self.count, -np.inf), _natural(point)
        for batch in self._batches:
            logs[batch.rounds] = batch.shares(values, unknown)[0]
        return logs

    def by_card(self, point: Floats) -> tuple[Floats, Floats]:
        """Each card's log-likelihood, and the gradient."""
        values, unknown = _natural(point)
        total, slope, guessers = np.zeros(len(point)), np.zeros(point.size), np.zeros(point.size)
        for batch in self._batches:
            logs, shares = batch.shares(values, unknown)
            total += np.bincount(batch.cell // self.shape[1], logs, len(total))
            slope += np.asarray(batch.running_back @ (batch.picks_back @ shares))
            guessers += batch.guessers_by_cell
        gradient = slope.reshape(self.shape) * values.reshape(self.shape)
        familiar, seated = (each.reshape(self.shape)[:, -1] for each in (slope, guessers))
        gradient[:, -1] = familiar - seated * expit(point[:, -1])
        return total, gradient

    def derivatives(self, point: Floats) -> tuple[Floats, Floats]:
        """The gradient, and minus the second derivatives: a square for each card."""
        values, unknown = _natural(point)
        cards, width = self.shape
        spread, guessers = np.zeros(cards * width * width), np.zeros(point.size)
        for batch in self._batches:
            found = batch.spread(batch.shares(values, unknown)[1])
            at = found.row.astype(np.int64) * width + found.col % width
            spread += np.bincount(at, found.data, len(spread))
            guessers += batch.guessers_by_cell
        scale = values.reshape(self.shape).copy()
        scale[:, -1] = 1
        gradient = self.by_card(point)[1]
        bend = gradient.copy()
        known = expit(point[:, -1])
        bend[:, -1] = -guessers.reshape(self.shape)[:, -1] * known * (1 - known)
        second = spread.reshape(cards, width, width) * scale[:, :, None] * scale[:, None, :]
        return gradient, np.asarray(-second - bend[:, :, None] * np.eye(width))


def _natural(point: Floats) -> tuple[Floats, Floats]:
    """The values in which a term's logarithm is linear, and log(1 - familiarity) by cell."""
    point = np.clip(point, -_REACH, _REACH)
    values = -np.exp(point)
    values[:, -1] = point[:, -1]
    return values.ravel(), np.repeat(log_expit(-point[:, -1]), point.shape[1])


class _Batch:
    """`running` turns a point into each round's running totals; `picks` adds up a term's."""

    def __init__(self, groups: Sequence[_Alike], shape: tuple[int, int]) -> None:
        picked, factors, summed, lengths, start = [], [], [], [], 0
        for terms, _, members, cells in groups:
            count, size = cells.shape
            places = np.column_stack([terms.heard - 1, np.full(len(terms.weight), size - 1)])
            factor = np.column_stack([terms.heard > 0, terms.familiar]).astype(np.float64)
            firsts = start + size * np.arange(count)
            picked.append((firsts[:, None, None] + places.clip(0)).reshape(-1, places.shape[1]))
            factors.append(np.tile(factor, (count, 1)))
            within = np.tri(size, dtype=bool)
            within[-1, :-1] = False
            summed.append(cells[:, within.nonzero()[1]].ravel())
            lengths.append(np.tile(within.sum(axis=1), len(members)))
            start += cells.size
        factor = np.concatenate(factors)
        self.picks = _rows(
            factor[factor > 0], np.concatenate(picked)[factor > 0], (factor > 0).sum(axis=1), start
        )
        columns, size = np.concatenate(summed), shape[0] * shape[1]
        self.running = _rows(np.ones(len(columns)), columns, np.concatenate(lengths), size)
        self.picks_back, self.running_back = self.picks.T.tocsr(), self.running.T.tocsr()

        counts = [len(group.rounds) for group in groups]
        self.rounds = np.concatenate([group.rounds for group in groups])
        self.weight = np.concatenate([np.tile(g.terms.weight, len(g.rounds)) for g in groups])
        self.sizes = np.repeat([len(group.terms.weight) for group in groups], counts)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.totals = np.repeat([group.cells.shape[1] for group in groups], counts)
        self.guessers = np.repeat([group.guessers for group in groups], counts)
        self.cell = np.concatenate([group.cells[:, -1] for group in groups])
        self.guessers_by_cell = np.bincount(self.cell, self.guessers, size)

    def shares(self, values: Floats, unknown: Floats) -> tuple[Floats, Floats]:
        """Each round's log-likelihood, and each term's signed share of its round's chance."""
        powers = np.asarray(self.picks @ (self.running @ values))
        top = np.maximum.reduceat(powers, self.starts)
        terms = self.weight * np.exp(powers - np.repeat(top, self.sizes))
        chances = np.add.reduceat(terms, self.starts).clip(1e-100)
        logs = np.log(chances) + top + self.guessers * unknown[self.cell]
        return logs, terms / np.repeat(chances, self.sizes)

    def spread(self, shares: Floats) -> "sparse.coo_array[np.float64]":
        """The covariance of the terms' slopes within each round, summed over the rounds."""
        weighted = self.picks_back.copy()
        weighted.data *= shares[weighted.indices]
        mean = np.asarray(self.picks_back @ shares)
        means = _rows(mean, np.arange(len(mean)), self.totals, len(mean)) @ self.running
        squares = self.running_back @ (weighted @ self.picks) @ self.running
        return sparse.coo_array(squares - means.T.tocsr() @ means)


def _rows(data: Floats, columns: Ints, lengths: Ints, width: int) -> "sparse.csr_array[np.float64]":
    ends = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    return sparse.csr_array((data, columns.astype(np.int32), ends), shape=(len(lengths), width))
