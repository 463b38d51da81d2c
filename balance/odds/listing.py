"""Every hand, position and move of a card with keeping rules or lines, as lists of numbers.

Rules make the moves too uneven for a pool's ladders. So a breadth-first search asks the referee
for every hand and position that can be reached, and lists the outcomes of each hand and the
actions of each position.
"""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import chain, islice
from weakref import WeakValueDictionary

import numpy as np

from balance.arrays import Array
from balance.dice.face_merge import FaceMerge
from balance.odds.attempt.bags import Bag, Bags
from balance.odds.attempt.referee import Afterstate, Hand, Kept, Position, Referee, Tally
from balance.odds.foresight import A_POSITION, check_listed, foresee
from balance.odds.limits import MAX_LISTED
from balance.odds.task import Task

NEVER = 2**31  # the place in an action set of a move that is not in it


class Lists:
    """Lists of numbers, end to end. None is empty."""

    def __init__(self, lengths: Array, items: Array) -> None:
        self.lengths, self.items, self.starts = lengths, items, lengths.cumsum() - lengths

    @staticmethod
    def of(lists: list[list[int]]) -> "Lists":
        """From plain lists."""
        return Lists(_numbers(map(len, lists)), _numbers(chain.from_iterable(lists)))

    def entries(self, lists: Array) -> tuple[Array, Array]:
        """All entries of these lists, each after the place of its list in `lists`."""
        lengths = self.lengths[lists]
        place = np.arange(len(lists)).repeat(lengths)
        offsets = self.starts[lists] + lengths - lengths.cumsum()
        return place, np.arange(len(place)) + offsets[place]

    def only(self, lists: Array, names: Array) -> "Lists":
        """Just these lists, with other `names` for their items."""
        return Lists(self.lengths[lists], names[self.items[self.entries(lists)[1]]])

    def alike(self, names: Array) -> Array:
        """Numbers the lists so that those are equal whose items have the same `names`."""
        packed, known = names.astype(np.int32)[self.items].tobytes(), dict[bytes, int]()
        ends = (4 * self.lengths.cumsum()).tolist()
        pairs = zip([0, *ends], ends, strict=False)
        return _numbers(known.setdefault(packed[start:end], len(known)) for start, end in pairs)

    @cached_property
    def _sooner(self) -> Array:
        """[entry, 1]: higher for the earlier entries of a list, and never negative."""
        later = np.arange(len(self.items)) - self.starts.repeat(self.lengths)
        sooner: Array = (self.lengths.max() - 1 - later).astype(np.int32)[:, None]
        return sooner

    def first_best(self, ranks: Array, bonus: Array | None = None) -> tuple[Array, Array]:
        """[item, n] -> [list, n]: the first item with the highest rank, and its place.

        The `bonus` of an entry counts before its rank, unless that is 0.
        """
        width, top = int(self.lengths.max()), int(ranks.max()) + 1
        most = width * top * (1 if bonus is None else int(bonus.max()) + 1)
        dtype = np.int32 if most < 2**31 else np.int64
        keys: Array = (ranks.astype(dtype) * width).take(self.items, axis=0)
        if bonus is not None:
            keys += (keys > 0) * (bonus.astype(dtype) * (top * width))[:, None]
        keys += self._sooner
        place = width - 1 - np.maximum.reduceat(keys, self.starts) % width
        return self.items[self.starts[:, None] + place], place


def _numbers(numbers: Iterable[int]) -> Array:
    return np.fromiter(numbers, np.intp)


class Listing:
    """What `depth` throws can reach. A position has actions for each action set."""

    def __init__(
        self, task: Task, merge: FaceMerge | None, depth: int | None, takes_back: bool, seats: int
    ) -> None:
        self.bags = Bags(task.dice, merge)
        referee = Referee(task, self.bags, every_throw=True)
        stages = task.form == "plain" and len(task.goal.stages) > 1
        sets = len(task.goal.calls) if referee.lines.by_call else 1 + stages
        foresee(referee, depth, seats)
        with _collector_paused():
            search = _Search(referee, sets, depth, takes_back)
        self.depth, self.hands = search.made, search.hands
        self.transitions = Lists.of(search.transitions)  # [hand] -> positions
        self.options = Lists.of(search.options)  # [position, action set] -> afterstates
        self.keeps = Lists.of(search.keeps)  # [afterstate] -> hands
        self.backs = _numbers(search.backs)  # [position] -> the afterstate of a take-back
        self.fills = np.frombuffer(search.fills, np.uint8)  # the lines that each option fills
        # [position, action set, fact]: the place of the first move that allows no roll, the most
        # lines that can be filled, and whether that wins.
        self.facts = _numbers(search.facts).reshape(len(self.backs), -1, 3)
        self.throws: dict[tuple[Bag, Bag], int] = {}  # each with its `old` dice
        self.throw = _numbers(
            self.throws.setdefault((held + fresh, old), len(self.throws))
            for held, fresh, _, old in search.positions
        )
        self.counts, self.new = referee.counts(list(self.throws))
        self.referee = Referee(task, self.bags)  # without all that the search made it remember


_in_use: WeakValueDictionary[tuple[object, ...], Listing] = WeakValueDictionary()


def listing_for(
    task: Task, merge: FaceMerge | None, depth: int | None, takes_back: bool, seats: int
) -> Listing:
    """A card's ways of playing share one listing. One that is cut short serves that depth alone."""
    key = task, merge, takes_back
    found = _in_use.get(key)
    if found is None or (depth is not None and depth <= found.depth):
        found = _in_use.get((*key, depth)) or Listing(task, merge, depth, takes_back, seats)
        _in_use[(*key, depth) if found.depth == depth else key] = found
    return found


class _Search:
    """Numbers hands, positions and afterstates as it meets them. Afterstate 0 allows no roll."""

    def __init__(self, referee: Referee, sets: int, depth: int | None, takes_back: bool) -> None:
        self._referee, self._sets = referee, sets
        self.hands, self.positions = {referee.start: 0}, dict[Position, int]()
        self.transitions: list[list[int]] = []
        self.options: list[list[int]] = []
        self.keeps, self.fills = [[-1]], bytearray()
        self.backs: list[int] = []
        self.facts: list[int] = []
        self.made, self._listed, self._heed = 0, 0, MAX_LISTED // 3
        self._hand_numbers, self._afterstate_numbers = cache(self._hands), cache(self._afterstates)
        while len(self.transitions) < len(self.hands):
            self.made += 1
            known, last = len(self.positions), self.made == depth
            new = list(islice(self.hands, len(self.transitions), None))
            again = self._roll(new, takes_back and not last)
            for position in islice(self.positions, known, None):
                for actions in range(sets):
                    self._act(position, actions, last)
                held, fresh, tally, old = position
                back = (held + fresh, old) in again and referee.take_back(position)
                self.backs.append(self._afterstate_numbers(tally)(back) if back else 0)
                self._check()

    def _check(self) -> None:
        if (listed := self._listed + A_POSITION * len(self.positions)) > self._heed:
            check_listed(listed)
            self._heed = MAX_LISTED

    def _roll(self, hands: list[Hand], takes_back: bool) -> set[tuple[Bag, Bag]]:
        """Lists the outcomes of these hands, and gives the throws that may be taken back."""
        referee, positions, again = self._referee, self.positions, set[tuple[Bag, Bag]]()
        locks, outcomes = referee.task.keep == "lock", referee.bags.outcomes
        self._listed += sum(len(outcomes(hand.rolled)[0]) for hand in hands)
        self._check()
        if takes_back:
            rolls = {(hand.held, hand.rolled, referee.old(hand)) for hand in hands}
            again = referee.may_be_taken_back(
                {(held + bag, old) for held, rolled, old in rolls for bag in outcomes(rolled)[0]}
            )

        @cache
        def numbers(fixed: Bag, tally: Tally, old: Bag) -> Callable[[Bag], int]:
            def number(throw: Bag) -> int:
                held = fixed if locks or (throw, old) in again else 0
                return positions.setdefault(
                    Position(held, throw - held, tally, old), len(positions)
                )

            return number if locks else cache(number)

        for hand in hands:
            number = numbers(referee.fixed(hand.held), hand.tally, referee.old(hand))
            throws = map(hand.held.__add__, outcomes(hand.rolled)[0])
            self.transitions.append(list(map(number, throws)))
            self._check()
        return again

    def _act(self, position: Position, actions: int, last: bool) -> None:
        """Lists one action set. After the `last` throw, only the lines that it fills matter."""
        referee, options, most, wins = self._referee, list[int](), 0, False
        moves = referee.moves(position, actions) if referee.lines.count or not last else ()
        for lines, tally, left in moves:
            if len(lines) > most:
                most, wins = len(lines), tally.filled == referee.lines.all_filled
            if wins or last:
                break
            options += map(self._afterstate_numbers(tally), left)
            self.fills += bytes([len(lines)]) * len(left)
        self.facts += options.index(0) if 0 in options else NEVER, most, wins
        self.options.append(options or [0])
        self.fills += bytes(not options)
        self._listed += len(options) + 1

    def _afterstates(self, tally: Tally) -> Callable[[Afterstate], int]:
        @cache
        def number(afterstate: Afterstate) -> int:
            if not (keeps := self._referee.keeps(afterstate, tally)):
                return 0
            hand = self._hand_numbers(afterstate.fixed, afterstate.counts, tally)
            self.keeps.append(list(map(hand, keeps)))
            self._listed += len(keeps)
            return len(self.keeps) - 1

        return number

    def _hands(self, fixed: Bag, counts: bool, tally: Tally) -> Callable[[Kept], int]:
        @cache
        def number(kept: Kept) -> int:
            hand = self._referee.hand(fixed, counts, tally, kept)
            return self.hands.setdefault(hand, len(self.hands))

        return number


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The search frees next to nothing, so looking for garbage would waste a third of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
