"""A player's dice as tables: the hands they can hold, and the positions a roll leads to."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import product
from math import comb, prod
from typing import TypeAlias

import numpy as np

from balance.arrays import Array, distinct_rows, whole_dtype
from balance.dice.dice import Dice, Shown, Term
from balance.dice.face_merge import FaceMerge
from balance.dice.ladder import Draw, Ladder
from balance.errors import TooBigError
from balance.text.language import say
from balance.text.numbers import whole

PLAIN_HANDS = 1000  # up to here all goals share one set of tables, which tells all hands apart
MAX_HANDS = 1_000_000  # twice that without keeping, where the tables are read only once
MOST_KEEPS = 1000
_AT_ONCE = 1_000_000  # outcomes of a roll
_SMALL_POOL = 50_000
_COUNTS_A_HAND = 100  # face counts handled while building; only many-sided dice take more

Colours: TypeAlias = tuple[str, ...] | None  # those to tell apart; None for all


class Pool:
    """The ladders of a card's dice, joined into one set of tables.

    Mixed dice have a ladder for each kind, and an axis of every table for each ladder.
    """

    def __init__(self, dice: Dice, merge: FaceMerge | None, lock: bool, colours: Colours) -> None:
        dice, self.into = _merged(dice, colours)
        self.dice, merge = dice, merge or FaceMerge.clear(dice)
        self.ladders = [Ladder(die, count, dice.faces, merge, lock) for die, count in dice.kinds]
        self._hand_shape = tuple(len(ladder.hands) for ladder in self.ladders)
        self._position_shape = tuple(len(ladder.throws) for ladder in self.ladders)
        self.hand_count = prod(self._hand_shape)  # hand 0 holds no dice
        self._successors: dict[int, Array] = {}
        self.steps = prod(ladder.steps for ladder in self.ladders)
        self.throws = _combine([ladder.throws for ladder in self.ladders], np.add)

    @cached_property
    def hands(self) -> Array:
        """The face counts of every hand, [hand, face]."""
        return _combine([ladder.hands for ladder in self.ladders], np.add)

    @cached_property
    def throws_by_kind(self) -> Array:
        """The face counts of every position, [position, kind, face]."""
        return _by_kind([ladder.throws for ladder in self.ladders])

    @cached_property
    def hands_by_kind(self) -> Array:
        """The face counts of every hand, [hand, kind, face]."""
        return _by_kind([ladder.hands for ladder in self.ladders])

    @cached_property
    def full(self) -> Array:
        """The hands that leave no die to roll."""
        return np.flatnonzero(self.hands.sum(axis=1) == self.dice.count)

    @cached_property
    def preference(self) -> Array:
        """The hands that leave a die to roll, the worst first.

        Fewer dice are worse, then lower faces, then dice of the kinds listed later.
        """
        free = np.delete(np.arange(self.hand_count), self.full)
        hands = self.hands[free]
        keys = [*hands.T, hands.sum(axis=1)]
        if len(self.ladders) > 1:
            keys[:0] = self.hands_by_kind[free, ::-1].T.reshape(-1, len(free))
        return free[np.lexsort(keys)]

    @cached_property
    def weights(self) -> Array:
        """In how many ways a roll of all the dice gives each position."""
        weights = np.zeros(len(self.throws), whole_dtype(self.dice.outcomes))
        for _, positions, ways in self.transitions(np.zeros(1, np.intp)):
            weights[positions[0]] = ways
        return weights

    def transitions(self, hands: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Where rolling the other dice leads from these hands, in batches.

        A batch is the places in `hands`, [place, outcome] -> position, and the outcomes' weights.
        """
        parts = list(zip(self.ladders, np.unravel_index(hands, self._hand_shape), strict=True))
        held = np.column_stack([ladder.held[part] for ladder, part in parts])
        first, group = distinct_rows(held)
        dtype = whole_dtype(self.dice.outcomes)
        for number, counts in enumerate(held[first].tolist()):
            ways = (
                ladder.outcome_weights[n] for ladder, n in zip(self.ladders, counts, strict=True)
            )
            weights = _combine([each.astype(dtype)[:, None] for each in ways], np.multiply).ravel()
            alike, batch = np.flatnonzero(group == number), 1 + _AT_ONCE // len(weights)
            for places in np.split(alike, range(batch, len(alike), batch)):
                positions = np.zeros((len(places), 1), np.intp)
                for ladder, part in parts:
                    own = ladder.reach(part[places])[:, None]
                    positions = (positions[..., None] * len(ladder.throws) + own).reshape(
                        len(places), -1
                    )
                yield places, positions, weights

    def expect(self, values: Array) -> Array:
        """[position] -> [hand]: the weighted sum over the ways the other dice can fall."""
        return self._along(Ladder.expect, values, self._position_shape)

    def best(self, values: Array) -> Array:
        """[hand] -> [position]: the greatest value of a hand that can be kept from it."""
        return self._along(Ladder.best, values, self._hand_shape)

    def spread(self, mass: Array) -> Array:
        """[hand] -> [position]: where rolling the other dice takes this weight."""
        return self._along(Ladder.spread, mass, self._hand_shape)

    def _along(
        self, move: Callable[[Ladder, Array], Array], table: Array, shape: tuple[int, ...]
    ) -> Array:
        rest = table.shape[1:]
        if len(shape) == 1:
            return move(self.ladders[0], table.reshape(len(table), -1)).reshape(-1, *rest)
        table = table.reshape(*shape, -1)
        for axis, ladder in enumerate(self.ladders):
            table = np.moveaxis(table, axis, 0)
            moved = move(ladder, table.reshape(len(table), -1))
            table = np.moveaxis(moved.reshape(-1, *table.shape[1:]), 0, axis)
        return table.reshape(-1, *rest)

    def _on_ladders(self, shown: Shown) -> Iterator[tuple[Ladder, list[int]]]:
        sides: list[list[int]] = [[] for _ in self.ladders]
        for ladder, own in zip(self.into, shown, strict=True):
            sides[ladder] += own
        return zip(self.ladders, sides, strict=True)

    def hand(self, shown: Shown) -> int:
        """The number of the hand of these real dice."""
        parts = [ladder.hand(sides) for ladder, sides in self._on_ladders(shown)]
        return int(np.ravel_multi_index(parts, self._hand_shape))

    def position(self, shown: Shown) -> int:
        """The number of the position of these real dice, with none locked."""
        parts = [ladder.position(sides) for ladder, sides in self._on_ladders(shown)]
        return int(np.ravel_multi_index(parts, self._position_shape))

    @cached_property
    def ways(self) -> Array:
        """For each hand, in how many ways the other dice can fall."""
        return _combine([ladder.ways[:, None] for ladder in self.ladders], np.multiply).ravel()

    def successors(self, hand: int) -> Array:
        """The position for each way in which the dice not in this hand can fall."""
        if hand not in self._successors:
            parts = zip(self.ladders, np.unravel_index(hand, self._hand_shape), strict=True)
            axes = np.ix_(*(ladder.successors(int(part)) for ladder, part in parts))
            self._successors[hand] = np.ravel(np.ravel_multi_index(axes, self._position_shape))
        return self._successors[hand]

    def offsets(self, hands: Array) -> list[Array]:
        """Where each hand's entries start in the tables that `roll` reads, for each kind."""
        parts = np.unravel_index(hands, self._hand_shape)
        return [ladder.offset(part) for ladder, part in zip(self.ladders, parts, strict=True)]

    def roll(self, offsets: list[Array], draw: Draw) -> Array:
        """Rolls the dice that each hand leaves, and gives the positions."""
        positions = self.ladders[0].roll(offsets[0], draw)
        for ladder, offset in zip(self.ladders[1:], offsets[1:], strict=True):
            positions = positions * len(ladder.throws) + ladder.roll(offset, draw)
        return positions


def _combine(tables: list[Array], join: np.ufunc) -> Array:
    combined = tables[0]
    for table in tables[1:]:
        combined = join(combined[:, None], table).reshape(-1, table.shape[1])
    return combined


def _by_kind(tables: list[Array]) -> Array:
    """Each choice of one row from every table, with the tables as the second axis."""
    rows = np.indices([len(table) for table in tables]).reshape(len(tables), -1)
    return np.stack([table[row] for table, row in zip(tables, rows, strict=True)], axis=1)


def counts_of(shown: Shown, dice: Dice) -> Array:
    """The [kind, face] counts of real dice."""
    counts = np.zeros((len(dice.kinds), len(dice.faces)), np.int16)
    for row, (die, _), sides in zip(counts, dice.kinds, shown, strict=True):
        for side in sides:
            row[dice.faces.index(die[side])] += 1
    return counts


def shown_of(counts: Array, dice: Dice) -> Shown:
    """The real dice with these [kind, face] counts."""
    return tuple(
        tuple(die.index(face) for face, n in zip(dice.faces, row, strict=True) for _ in range(n))
        for (die, _), row in zip(dice.kinds, counts.tolist(), strict=True)
    )


@lru_cache(maxsize=1024)
def _merged(dice: Dice, colours: Colours) -> tuple[Dice, tuple[int, ...]]:
    """The dice with only these colours told apart, and the kind that each kind has joined."""
    looks = [
        term._replace(number=0, colour=term.colour * (colours is None or term.colour in colours))
        for term in dice.terms
    ]
    merged: Counter[Term] = Counter()
    for look, term in zip(looks, dice.terms, strict=True):
        merged[look] += term.number
    if len(merged) < len(looks):
        dice = Dice.from_terms(look._replace(number=count) for look, count in merged.items())
    return dice, tuple(map(list(merged).index, looks))


@lru_cache(maxsize=1024)
def _plain_hands(dice: Dice) -> int:
    return prod(comb(count + len(set(die)), count) for die, count in dice.kinds)


def is_small(dice: Dice) -> bool:
    """Whether the dice are so few that all goals share tables which merge no faces."""
    return _plain_hands(dice) <= PLAIN_HANDS


def pool_for(dice: Dice, merge: FaceMerge | None, keep: str, colours: Colours = None) -> Pool:
    """The pool under `merge` (None tells all hands apart), or a refusal if too big."""
    size = pool_size(_merged(dice, colours)[0], merge, keep)
    cache = _small_pools if size <= _SMALL_POOL else _big_pool
    return cache(dice, merge, keep == "lock", colours if dice.colours else None)


def is_huge(dice: Dice, merge: FaceMerge | None, keep: str, colours: Colours = None) -> bool:
    """Whether building the pool's tables alone takes seconds."""
    return pool_size(_merged(dice, colours)[0], merge, keep) > MAX_HANDS // 2


def forget_pools() -> None:
    """Frees the cached tables."""
    for cache in (pool_size, _small_pools, _big_pool):
        cache.cache_clear()


@lru_cache(maxsize=1024)
def pool_size(dice: Dice, merge: FaceMerge | None, keep: str) -> int:
    """About how many hands the tables need. Raises `TooBigError` past the limit."""
    merge = merge or FaceMerge.clear(dice)
    steps, throws, counts = [], 1, 0
    for die, count in dice.kinds:
        rungs = [merge.most_throws(die, size) for size in range(count + 1)]
        faces = len(set(merge.stand_ins(die)))
        steps.append(merge.most_locked(die, count) if keep == "lock" else sum(rungs))
        throws *= rungs[-1]
        counts += sum(rungs[:-1]) * faces * len(dice.faces)
    hands = max(throws, *steps) if keep == "no" else prod(steps)
    size = max(hands, max(counts, 4 * hands * len(dice.faces)) // _COUNTS_A_HAND)
    limit = MAX_HANDS * (2 if keep == "no" else 1)
    if size > limit:
        fix = (
            say("use fewer dice or sides")
            if keep == "no"
            else say("use fewer dice or sides, or no keeping")
        )
        raise TooBigError(
            say(
                "{dice} needs tables of about {size} hands for this goal, and the limit is "
                "{limit}; {fix}",
                dice=dice,
                size=rough(size),
                limit=whole(limit),
                fix=fix,
            ),
            "dice",
        )
    return size


_small_pools = lru_cache(maxsize=64)(Pool)
_big_pool = lru_cache(maxsize=1)(Pool)


def rough(size: int) -> str:
    """A size to two digits, however large it is."""
    digits = len(str(size))
    return whole(round(size, 2 - digits)) if digits <= 15 else f"10^{digits - 1}"


def keeps(pool: Pool, throw: Shown, locked: Shown | None) -> list[Shown]:
    """The ways to keep dice from a throw on a card without rules, each leaving a die to roll.

    Past `MOST_KEEPS`, one stands for all that play alike.
    """
    alike = prod(n + 1 for sides in throw for n in Counter(sides).values()) > MOST_KEEPS
    kinds = []
    ladders = [pool.ladders[kind] for kind in pool.into]
    for ladder, sides, fixed in zip(ladders, throw, locked or [()] * len(throw), strict=True):
        found: dict[object, tuple[int, ...]] = {None: fixed}
        for side in sorted((Counter(sides) - Counter(fixed)).elements(), reverse=True):
            for kept in list(found.values()):
                grown = tuple(sorted((*kept, side)))
                found.setdefault(ladder.step(grown) if alike else grown, grown)
        kinds.append(found.values())
    return [kept for kept in product(*kinds) if kept != throw]
