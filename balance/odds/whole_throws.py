"""Rolls of all the dice at once, counted face by face: huge pools and exploding dice.

The dice are dealt to the faces in order. After each face, throws that the goal can no longer tell
apart become one, so 20d20 needs a few hundred rows where a table of hands has billions.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import count as count_up
from math import comb, prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from balance.arrays import Array, distinct_rows, whole_dtype
from balance.defaults import TABLE_SIZES
from balance.dice.dice import Dice, Face, Shown
from balance.dice.ladder import MOST_WAYS, Draw
from balance.dice.pool import counts_of, is_small, pool_size
from balance.errors import TooBigError
from balance.goals.arguments import Use, spared
from balance.goals.machine import Machine
from balance.goals.relevant_faces import relevant_faces
from balance.goals.syntax import Goal, Node
from balance.goals.words import WORDS
from balance.odds.limits import check_size
from balance.odds.moves import Moves, NoKeeping
from balance.odds.task import Task
from balance.text.language import say

_MOST_CELLS = 12_000_000  # numbers held after one face
_MOST_WORK = 60_000_000  # the same, over all faces
_MOST_EXPLOSIONS = 2000
_FEW_SIDES = 30  # up to here real dice are counted side by side, and past it die by die
_FEW_HANDS = 2000  # up to here tables of hands are quicker
MOST_MEAN_THROWS = 10**8  # of all seats in a mean attempt, with exploding dice and unlimited rolls
_ORDERED = {"min", "max", "lowest", "highest", "die"}
# The words that need less than the count of every face.
_TALLIED = _ORDERED | {"sum", "kind", "distinct", "pairs", "straight", "groups", "count", "has"}

Step: TypeAlias = Callable[[list[Any], Face, Array], list[Any]]


class _Tally(NamedTuple):
    """What one word must remember of the faces so far: `width` numbers, which start at 0."""

    kinds: frozenset[int]  # the dice that it reads
    width: int
    step: Step  # from those numbers, the next face and how many dice show it
    enough: int | None = None  # it reads only so many dice, and its first number counts them


def _number(face: Face) -> int:
    return face if isinstance(face, int) else 0


def _between(start: int, end: int) -> Step:
    """The sum of the dice at these places in the order of dealing."""

    def step(had: list[Any], face: Face, n: Array) -> list[Any]:
        seen = np.minimum(had[0] + n, end)
        within = np.maximum(seen, start) - np.maximum(had[0], start)
        return [seen, had[1] + _number(face) * within]

    return step


def _runs(faces: tuple[Face, ...], way: int) -> Step:
    def step(had: list[Any], face: Face, n: Array) -> list[Any]:
        run = (had[0] + 1) * (n > 0)
        return [run * (_number(face) + way in faces), np.maximum(had[1], run)]

    return step


def _counting(caps: list[tuple[frozenset[Face], int]]) -> Step:
    return lambda had, face, n: [
        np.minimum(so_far + n, cap) if face in faces else so_far
        for so_far, (faces, cap) in zip(had, caps, strict=True)
    ]


def _tally(use: Use, kinds: frozenset[int], way: int, most: int) -> _Tally:
    """`way` is 1 if the lowest face comes first, or -1. No throw has over `most` dice."""
    word, dice = use.node.word, use.dice
    size = sum(dice.kinds[kind][1] for kind in kinds)
    fixed_size = not any(dice.terms[kind].explodes for kind in kinds)
    if word in _ORDERED:
        k = max(1, use.numbers[0]) if use.node.parts else 1
        start, end = k - 1 if word == "die" else 0, k
        if (way > 0) != (word in ("min", "lowest", "die")):
            start, end = max(0, size - end), max(1, size - start)
            if not fixed_size:
                return _every_face(dice, kinds, most)
        return _Tally(kinds, 2, _between(start, end), end)
    match word:
        case "sum":
            return _Tally(kinds, 1, lambda had, face, n: [had[0] + _number(face) * n])
        case "kind":
            return _Tally(kinds, 1, lambda had, face, n: [np.maximum(had[0], n)])
        case "distinct":
            return _Tally(kinds, 1, lambda had, face, n: [had[0] + (n > 0)])
        case "pairs":
            return _Tally(kinds, 1, lambda had, face, n: [had[0] + n // 2])
        case "straight":
            return _Tally(kinds, 2, _runs(dice.faces, way))
        case "seen":
            return _every_face(dice, kinds, 1)
        case "groups":
            wanted = list(enumerate(sorted(use.numbers, reverse=True), start=1))
            return _Tally(
                kinds,
                len(wanted),
                lambda had, face, n: [
                    np.minimum(so_far + (n >= group), k)
                    for so_far, (k, group) in zip(had, wanted, strict=True)
                ],
            )
        case "count" if not dice.several_symbols:
            return _Tally(kinds, 1, _counting([(frozenset().union(*use.faces), most)]))
    if tallies := WORDS[word].tallies:
        caps = list(tallies(use).items())
        return _Tally(kinds, len(caps), _counting(caps))
    return _every_face(dice, kinds, most)


def _every_face(dice: Dice, kinds: frozenset[int], cap: int) -> _Tally:
    return _Tally(kinds, len(dice.faces), _counting([(frozenset([f]), cap) for f in dice.faces]))


def _reads(goal: Goal, dice: Dice) -> Iterator[tuple[Node, frozenset[int]]]:
    """Each word that reads dice, and the kinds that it reads."""
    for node in dict.fromkeys(goal.nodes):
        if node.kind in ("measure", "seen"):
            terms = enumerate(dice.terms)
            yield node, frozenset(at for at, term in terms if node.colour in ("", term.colour))


def _explosions(sides: int, top: int, count: int, tail: Fraction) -> list[int]:
    """The weight of each number of explosions. The last also stands for all higher numbers."""
    weights: list[int] = []
    left = sides**count
    for k in count_up():
        if k and left * tail.denominator <= sides ** (count + k):
            break
        _check(k, _MOST_EXPLOSIONS)
        weights.append(comb(count + k - 1, k) * top**k * (sides - top) ** count)
        left = (left - weights[-1]) * sides
    depth = len(weights)
    return [*(weight * sides ** (depth - k) for k, weight in enumerate(weights)), left]


@lru_cache(maxsize=64)
def _choose(count: int, sides: int, dtype: Any) -> Array:
    """[dice left, n]: the ways for n of them to show a face that is on so many sides."""
    ways = [[comb(left, n) * sides**n for n in range(count + 1)] for left in range(count + 1)]
    return np.array(ways, dtype)


class _Deal:
    """The throws of some kinds of dice that no word reads together with the others."""

    def __init__(self, goal: Goal, dice: Dice, kinds: list[int], tail: Fraction) -> None:
        self.dice, self.kinds = dice, kinds
        self.dies = {kind: dice.kinds[kind][0] for kind in kinds}
        self.explosions = {
            kind: _explosions(len(die), die.count(die[-1]), dice.kinds[kind][1], tail)
            for kind, die in self.dies.items()
            if dice.terms[kind].explodes
        }
        # An exploding die ends on another face, however often it showed its highest before.
        for kind in self.explosions:
            die = self.dies[kind]
            self.dies[kind] = die[: die.index(die[-1])]
        self.outcomes = prod(len(self.dies[kind]) ** dice.kinds[kind][1] for kind in kinds)
        self.outcomes *= prod(map(sum, self.explosions.values()))
        reads = [(node, own) for node, own in _reads(goal, dice) if own & set(kinds)]
        unread = {call: spared(goal, call) for call in goal.calls}
        uses = [
            (Use(goal, dice, node, call), own)
            for node, own in reads
            for calls in [[call for call in goal.calls if node not in unread[call]]]
            for call in (calls if _is_called(node) else calls[:1])
        ]
        most = dice.count + sum(map(len, self.explosions.values()))
        by_way = {way: [_tally(use, own, way, most) for use, own in uses] for way in (-1, 1)}
        way = min(by_way, key=lambda w: sum(t.width * 1000 + (t.enough or 0) for t in by_way[w]))
        self.tallies, self.order = by_way[way], list(enumerate(dice.faces))[::way]
        alone = len(kinds) == 1 and not self.explosions
        # With one kind of dice and words that read only the first few, the rest need no dealing.
        ends = [tally.enough or 0 for tally in self.tallies]
        self._read = max(ends) if alone and ends and all(ends) else None
        if alone and len(uses) == 1 and _is_one_die(uses[0][0].node, dice):
            self._place_one_die()
        else:
            self._deal()

    def _place_one_die(self) -> None:
        """The k-th die shows this face or an earlier one unless fewer than k dice do."""
        (kind,), k = self.kinds, self.tallies[0].enough or 1
        (die, count), dealt = self.dice.kinds[kind], 0
        own = [(at, face) for at, face in self.order if face in die]
        later = [self.outcomes]
        for _, face in own:
            dealt += die.count(face)
            rest = len(die) - dealt
            later.append(sum(comb(count, n) * dealt**n * rest ** (count - n) for n in range(k)))
        self.weights = -np.diff(np.array(later, whole_dtype(self.outcomes)))
        self._memories = np.array([(k, face) for _, face in own])
        self.counts = np.zeros((len(own), len(self.dice.kinds), len(self.dice.faces)), np.int16)
        self.counts[np.arange(len(own)), kind, [at for at, _ in own]] = count

    def _after(self, memory: list[Array], face: Face, shown: dict[int, Array]) -> list[Array]:
        after: list[Array] = []
        for tally in self.tallies:
            n = sum((shown[kind] for kind in tally.kinds if kind in shown), 0 * memory[0])
            after += tally.step(memory[len(after) : len(after) + tally.width], face, n)
        return after

    def _deal(self) -> None:
        dice, dtype = self.dice, whole_dtype(self.outcomes)
        width = sum(tally.width for tally in self.tallies)
        # [column, row]: the dice left of each kind, then what the tallies remember.
        table = np.array([[dice.kinds[kind][1]] for kind in self.kinds] + [[0]] * width)
        weights, work = np.ones(1, dtype), 0
        undealt = {kind: len(die) for kind, die in self.dies.items()}  # sides
        trail: list[tuple[int, Array, dict[int, Array]]] = []
        for at, face in self.order:
            row, shown = np.arange(len(weights)), dict[int, Array]()
            for place, kind in enumerate(self.kinds):
                sides = self.dies[kind].count(face)
                undealt[kind] -= sides
                left = table[place]
                if sides:
                    # The last face takes all the dice that are left.
                    options = self._most(left) + 1 if undealt[kind] else np.ones_like(left)
                elif kind in self.explosions and face == dice.kinds[kind][0][-1]:
                    options = np.full_like(left, len(self.explosions[kind]))
                else:
                    continue
                ends = options.cumsum()
                work += (cells := int(ends[-1]) * (len(table) + (8 if dtype is object else 1)))
                _check(cells, _MOST_CELLS)
                _check(work, _MOST_WORK)
                parent = np.arange(len(left)).repeat(options)
                n = np.arange(len(parent)) - (ends - options)[parent]
                table, row = table.take(parent, axis=1), row[parent]
                if sides:
                    n = n if undealt[kind] else left.copy()
                    ways = self._ways(kind, table[place], n, sides, undealt[kind], dtype)
                else:
                    ways = np.array(self.explosions[kind], dtype)[n]
                weights = weights[parent] * ways
                shown = {other: some[parent] for other, some in shown.items()} | {kind: n}
            if width:
                table[-width:] = self._after(list(table[-width:]), face, shown)
            first, which = distinct_rows(table.T)
            summed = np.zeros(len(first), dtype)
            np.add.at(summed, which, weights)
            table, weights = table.take(first, axis=1), summed
            trail.append((at, row[first], {kind: n[first] for kind, n in shown.items()}))
        self.weights, self._memories = weights, table[len(self.kinds) :].T
        self.counts = self._examples(trail)

    def _most(self, left: Array) -> Array:
        """The most dice that are worth dealing to one face."""
        if self._read is None:
            return left
        unread = max(0, self.dice.kinds[self.kinds[0]][1] - self._read)
        most: Array = np.maximum(left - unread, 0)
        return most

    def _ways(self, kind: int, left: Array, n: Array, sides: int, later: int, dtype: Any) -> Array:
        """The ways for `n` of the dice `left` to show a face, which takes them from `left`."""
        count = self.dice.kinds[kind][1]
        ways = _choose(count, sides, dtype)
        if self._read is None or not later:
            found: Array = ways[left, n]
            left -= n
            return found
        # The last die that is read stands for all the ways in which the unread ones can fall.
        last, rest = n == self._most(left), np.ones(count + 1, dtype)
        for wanted in range(1, min(self._read, count) + 1):
            some = max(0, count - self._read) + wanted
            fewer = sum(int(ways[some, m]) * later ** (some - m) for m in range(wanted))
            rest[some] = (sides + later) ** some - fewer
        found = np.where(last, rest[left], ways[left, n])
        left[:] = np.where(last, 0, left - n)
        return found

    def _examples(self, trail: list[tuple[int, Array, dict[int, Array]]]) -> Array:
        """[row, kind, face]: one throw for each row."""
        dice, row = self.dice, np.arange(len(self.weights))
        _check(len(row) * len(dice.kinds) * len(dice.faces), _MOST_CELLS)
        counts = np.zeros((len(row), len(dice.kinds), len(dice.faces)), np.int16)
        for at, parent, shown in reversed(trail):
            for kind, n in shown.items():
                counts[:, kind, at] = n[row]
            row = parent[row]
        for kind, die in self.dies.items():  # the unread dice show the face dealt last
            own = [at for at, face in self.order if face in die]
            counts[:, kind, own[-1]] += dice.kinds[kind][1] - counts[:, kind, own].sum(axis=1)
        return counts

    def rows_of(self, counts: Array) -> Array:
        """The row of each real throw."""
        if not self.tallies:
            return np.zeros(len(counts), np.intp)
        memory = [np.zeros(len(counts), np.int64)] * self._memories.shape[1]
        for at, face in self.order:
            shown = {kind: counts[:, kind, at] for kind in self.kinds}
            for kind, explosions in self.explosions.items():
                if face == self.dice.kinds[kind][0][-1]:
                    shown[kind] = np.minimum(shown[kind], len(explosions) - 1)
            memory = self._after(memory, face, shown)
        first, which = distinct_rows(np.vstack([self._memories, np.column_stack(memory)]))
        rows: Array = first[which[len(self._memories) :]]
        return rows


def _is_one_die(node: Node, dice: Dice) -> bool:
    if node.word == "die":
        (k,) = node.parts
        return k.kind == "number" and 1 <= k.number <= dice.of(node.colour).count
    return node.word in ("min", "max")


def _is_called(node: Node) -> bool:
    return any(part.kind == "called" for part in node.walk())


def _check(size: int, limit: int) -> None:
    if size > limit:
        check_size(size, limit, say("steps or more"), say("use fewer dice or sides"))


def _read_together(goal: Goal, dice: Dice) -> list[list[int]]:
    groups = [{kind} for kind in range(len(dice.kinds))]
    for _, own in _reads(goal, dice):
        joined = set(own).union(*(group for group in groups if group & own))
        groups = [*(group for group in groups if not group & own), joined]
    return list(map(sorted, groups))


def roll_all(dice: Dice, trials: int, draw: Draw) -> Array:
    """[throw, kind, face] counts of real dice."""
    # A face's counts lie together, which is how they are filled and read.
    counts = np.zeros((len(dice.kinds), len(dice.faces), trials), np.int16)
    for own, (die, count, _, explodes) in zip(counts, dice.terms, strict=True):
        place = np.array([dice.faces.index(face) for face in die])
        if not explodes and len(die) <= _FEW_SIDES:
            shown = draw(len(die), count * trials).astype(np.uint8).reshape(count, trials)
            for side, at in enumerate(place):
                own[at] += (shown == side).view(np.uint8).sum(axis=0, dtype=np.uint8)
            continue
        for _ in range(count):
            rolling = np.arange(trials)
            while len(rolling):
                faces = place.take(draw(len(die), len(rolling)))
                own.reshape(-1)[faces * trials + rolling] += 1
                rolling = rolling[faces == place[-1]] if explodes else rolling[:0]
    return counts.transpose(2, 0, 1)


class WholeThrows(NoKeeping):
    """The moves of a card without keeping, counted face by face. A position is a class."""

    def __init__(self, goal: Goal, dice: Dice, tail: Fraction) -> None:
        self._dice = dice
        self._deals = [_Deal(goal, dice, kinds, tail) for kinds in _read_together(goal, dice)]
        self.outcomes = prod(deal.outcomes for deal in self._deals)
        self._shape = [len(deal.weights) for deal in self._deals]
        _check(prod(self._shape) * len(dice.kinds) * len(dice.faces), _MOST_CELLS)
        dtype = whole_dtype(self.outcomes)
        counts, weights = self._deals[0].counts, self._deals[0].weights.astype(dtype)
        for deal in self._deals[1:]:
            counts = (counts[:, None] + deal.counts).reshape(-1, *counts.shape[1:])
            weights = (weights[:, None] * deal.weights.astype(dtype)).ravel()
        self.machine = Machine(goal, dice, counts)
        self.hands = 1
        self.positions = self.steps = self.machine.classes
        self.throw_class = np.arange(self.positions)
        self.weights = np.zeros(self.positions, dtype)
        np.add.at(self.weights, self.machine.throw_class, weights)

    def class_of(self, throw: Shown) -> int:
        return int(self._classes(counts_of(throw, self._dice)[None])[0])

    def offsets(self, hands: Array) -> list[Array]:
        return [hands]

    def roll(self, offsets: list[Array], draw: Draw) -> Array:
        dice, trials = self._dice, len(offsets[0])
        batch = 1 + _MOST_CELLS // (len(dice.kinds) * len(dice.faces))
        sizes = (min(batch, trials - done) for done in range(0, trials, batch))
        return np.concatenate([self._classes(roll_all(dice, size, draw)) for size in sizes])

    def _classes(self, counts: Array) -> Array:
        rows = [deal.rows_of(counts) for deal in self._deals]
        classes: Array = self.machine.throw_class[np.ravel_multi_index(rows, self._shape)]
        return classes


def _tail(task: Task) -> Fraction:
    """The chance that one kind of dice explodes further than is counted, in one throw.

    A game differs from the counted one only if that happens in some throw of some seat, so these
    chances added up bound the error.
    """
    throws = MOST_MEAN_THROWS if task.rolls is None else max(TABLE_SIZES) * (task.rolls + 1)
    return Fraction(1, 10**10 * throws * len(task.dice.kinds))


def _beats_tables(goal: Goal, dice: Dice) -> bool:
    """Tables of hands grow die by die, which suits sums, counts and both ends of a throw."""
    reads = list(_reads(goal, dice))
    words = {node.word for node, _ in reads}
    if dice.outcomes <= MOST_WAYS or is_small(dice) or goal.powers or words - _TALLIED:
        return False
    kinds = [kind for _, own in reads for kind in own]
    if len(reads) == len(kinds) == len(set(kinds)) and all(_is_one_die(n, dice) for n, _ in reads):
        return True
    merge = relevant_faces(goal, dice, keeping=False, alone=False)
    try:
        size = pool_size(dice, merge, "no")
    except TooBigError:
        return True
    suits = merge and (merge.sum or (merge.highest and merge.lowest) or words <= {"count", "has"})
    return size > _FEW_HANDS and not suits


def whole_throws(task: Task) -> tuple[Machine, Moves] | None:
    """The machine and moves of a card without keeping. None where a pool does better."""
    if not task.dice.explodes and not _beats_tables(task.goal, task.dice):
        return None
    try:
        moves = WholeThrows(task.goal, task.dice, _tail(task))
    except TooBigError:
        if task.dice.explodes:
            raise
        return None
    return moves.machine, moves
