"""The log-likelihood of a log, with its gradient and Hessian.

A *point* has a row for each card: the log hazard of each slot in printed order, padded to the
longest card, and last the log odds of its familiarity. Each round's chance is a sum of `terms`,
whose logarithms are linear in the hazards, so sparse matrices evaluate many rounds at once.
"""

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
from balance.games.guessing.fit.terms import Expansion, Terms
from balance.games.guessing.rules import GuessingRules

BATCH_TERMS = 40_000  # few enough to stay in the processor's cache
_REACH = 30.0  # keeps a wild step of the sampler finite


class _Alike(NamedTuple):
    """Rounds that have the same terms."""

    terms: Terms
    guessers: int
    rounds: list[int]
    cells: Ints  # a row a round: where in the point its clues are, and last its familiarity


class Likelihood:
    """The chance of a log's rounds, as a function of the strengths and familiarities.

    `impossible` and `out_of_turn` list, by index, the rounds that the rules cannot produce and
    those whose solver was not the one to guess.
    """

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
        self._guessers = np.zeros(len(cards))  # of each card, over all its rounds
        for batch in self._batches:
            np.add.at(self._guessers, batch.card, batch.guessers)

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
        return self._guessers > 0

    def by_round(self, point: Floats) -> Floats:
        """Each round's log-likelihood; minus infinity for one that is impossible."""
        logs, (values, unknown) = np.full(self.count, -np.inf), _natural(point)
        for batch in self._batches:
            logs[batch.rounds] = batch.shares(values, unknown)[0]
        return logs

    def by_card(self, point: Floats) -> tuple[Floats, Floats]:
        """Each card's log-likelihood, and the gradient."""
        values, unknown = _natural(point)
        total, slope = np.zeros(len(point)), np.zeros(point.size)
        for batch in self._batches:
            logs, shares = batch.shares(values, unknown)
            total += np.bincount(batch.card, logs, len(total))
            slope += np.asarray(batch.running_back @ (batch.picks_back @ shares))
        gradient = (slope * values).reshape(self.shape)
        gradient[:, -1] = slope.reshape(self.shape)[:, -1] - self._guessers * expit(point[:, -1])
        return total, gradient

    def derivatives(self, point: Floats) -> tuple[Floats, Floats]:
        """The gradient, and minus the Hessian: a square matrix for each card."""
        values, unknown = _natural(point)
        cards, width = self.shape
        spread = np.zeros(cards * width * width)
        for batch in self._batches:
            found = batch.spread(batch.shares(values, unknown)[1])
            at = found.row.astype(np.int64) * width + found.col % width
            spread += np.bincount(at, found.data, len(spread))
        scale = values.reshape(self.shape).copy()
        scale[:, -1] = 1
        gradient = self.by_card(point)[1]
        diagonal = gradient.copy()
        known = expit(point[:, -1])
        diagonal[:, -1] = -self._guessers * known * (1 - known)
        second = spread.reshape(cards, width, width) * scale[:, :, None] * scale[:, None, :]
        return gradient, np.asarray(-second - diagonal[:, :, None] * np.eye(width))


def _natural(point: Floats) -> tuple[Floats, Floats]:
    """The values in which a term's logarithm is linear, and log(1 - familiarity) by card."""
    point = np.minimum(np.maximum(point, -_REACH), _REACH)
    values = -np.exp(point)
    values[:, -1] = point[:, -1]
    return values.ravel(), log_expit(-point[:, -1])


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
        self.card = np.concatenate([group.cells[:, -1] for group in groups]) // shape[1]

    def shares(self, values: Floats, unknown: Floats) -> tuple[Floats, Floats]:
        """Each round's log-likelihood, and each term's signed share of its round's chance."""
        powers = np.asarray(self.picks @ (self.running @ values))
        top = np.maximum.reduceat(powers, self.starts)
        terms = self.weight * np.exp(powers - top.repeat(self.sizes))
        chances = np.maximum(np.add.reduceat(terms, self.starts), 1e-100)
        logs = np.log(chances) + top + self.guessers * unknown[self.card]
        return logs, terms / chances.repeat(self.sizes)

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
