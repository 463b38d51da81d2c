"""The solver's tables for a card with keeping rules or lines.

Rules make the moves too uneven for a pool's ladders. So a breadth-first search asks the referee
for every hand and position that can be reached, and lists the outcomes of each hand and the
actions of each position. The lists serve all nodes of the graph.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, product
from math import comb

import numpy as np

from balance.arrays import Array, whole_dtype
from balance.dice.dice import Shown
from balance.dice.face_merge import FaceMerge
from balance.dice.ladder import Draw
from balance.errors import BalanceError
from balance.odds.attempt.bags import Bags
from balance.odds.attempt.play import Roll
from balance.odds.attempt.referee import MISS, Afterstate, Hand, Position, Referee, Tally
from balance.odds.limits import MAX_LISTED, check_size, will_take_long
from balance.odds.moves import Moves
from balance.odds.task import Task
from balance.text.language import say

NEVER = 2**31  # the place in an action set of a move that is not in it
_A_POSITION = 10  # takes as long to list as so many moves


class _Lists:
    """Lists of numbers, end to end. None is empty."""

    def __init__(self, lists: Sequence[Sequence[int]]) -> None:
        self.lengths = np.fromiter(map(len, lists), np.intp, len(lists))
        self.starts = self.lengths.cumsum() - self.lengths
        self.items = np.fromiter(chain.from_iterable(lists), np.intp)

    def first_best(self, ranks: Array) -> tuple[Array, Array]:
        """[entry, n] -> [list, n]: the first item with the highest rank, and its place."""
        width = int(self.lengths.max())
        later = np.arange(len(self.items)) - self.starts.repeat(self.lengths)
        keys = ranks * width + (width - 1 - later)[:, None]
        place = width - 1 - np.maximum.reduceat(keys, self.starts) % width
        return self.items[self.starts[:, None] + place], place


class RuledMoves(Moves):
    """The moves under rules or lines. A position has actions for each action set.

    Only what `depth` throws can reach is listed. Hand number `hands` stands for no roll. The
    methods that it shares with `Moves` mean the same.
    """

    def __init__(
        self, task: Task, merge: FaceMerge | None, depth: int | None, takes_back: bool
    ) -> None:
        self._task, self._bags = task, Bags(task.dice, merge)
        self.referee = referee = Referee(task, self._bags)
        self.outcomes, self.opponent = task.dice.outcomes, task.rules.opponent
        self.lines, self.by_call = referee.lines.count, referee.lines.by_call
        stages = task.form == "plain" and len(task.goal.stages) > 1
        self._sets_a_position = len(task.goal.calls) if self.by_call else 1 + stages
        self.steps = 0
        self._locks = task.keep == "lock"
        self._check(self._foreseen(depth))
        self._list(depth, takes_back)
        throws: dict[tuple[int, int], int] = {}
        self._throw = [throws.setdefault((p[0] + p[1], p[3]), len(throws)) for p in self._positions]
        self._throws = throws
        self.counts, self.new = referee.counts(list(throws))

    def classify(self, throw_class: Array) -> None:
        """Takes the class of each throw in `counts`."""
        self._class, self.throw_class = throw_class, throw_class[self._throw]

    def _foreseen(self, depth: int | None) -> int:
        """About how long the lists get: each die is in one of a few roles, or has left."""
        task, goes_on = self._task, depth != 1
        keeps = goes_on and task.keep != "no"
        leaves = goes_on and bool(task.rules.remove_dice or self.lines)

        def ways(roles: int, gone: int = 0) -> int:
            found = 1
            for sides, (_, count) in zip(self._bags.sides, task.dice.kinds, strict=True):
                left, gone = max(0, count - gone), max(0, gone - count)
                found *= comb(left + roles * len(set(sides)) - 1 + leaves, left)
            return found

        def groups(lines: int, count: int) -> int:
            return 1 if task.goal.in_order else comb(lines, count)

        dice, budget = task.dice.count, task.rules.reroll_in_all
        seen = 1 + (keeps and (self._locks or task.reads_new))
        few_keeps = task.rules.reroll or budget or task.rules.only
        moves = ways(1 + (keeps and self._locks) + bool(self.lines or (keeps and not few_keeps)))
        positions = 0
        for filled in range(min(self.lines, dice) if goes_on and self.lines else 1):
            at_once = range(1, 1 + (min(self.lines, dice) if task.goal.several else 1))
            each = _A_POSITION + sum(groups(self.lines - filled, count) for count in at_once)
            positions += groups(self.lines, filled) * ways(seen, filled) * each
        spent = min(budget or 0, dice * ((depth or 1) - 1))
        return moves + positions * (1 + spent // 2)

    def _check(self, listed: int) -> None:
        fix = say("use fewer dice, sides or lines, or no keeping")
        check_size(listed, MAX_LISTED, say("moves or more"), fix)
        if listed > MAX_LISTED // 3:
            will_take_long()

    def _list(self, depth: int | None, takes_back: bool) -> None:
        referee, bags = self.referee, self._bags
        hands, positions = {referee.start: 0}, dict[tuple[int, int, Tally, int], int]()
        afterstates: dict[tuple[Afterstate, Tally], int] = {}
        keeps: list[list[int]] = [[-1]]  # afterstate 0 allows no roll
        transitions: list[list[int]] = []
        action_sets, lines, backs, facts = [], [], [], []

        def number_of(afterstate: Afterstate, tally: Tally) -> int:
            if (afterstate, tally) not in afterstates:
                kept = [
                    hands.setdefault(hand, len(hands)) for hand in referee.hands(afterstate, tally)
                ]
                afterstates[afterstate, tally] = len(keeps) if kept else 0
                keeps.extend([kept] if kept else [])
                self.steps += len(kept)
            return afterstates[afterstate, tally]

        made = 0
        while len(transitions) < len(hands):
            known, made = len(positions), made + 1
            new, again = list(islice(hands, len(transitions), None)), set[tuple[int, int]]()
            self._check(self.steps + sum(len(bags.outcomes(hand.rolled)[0]) for hand in new))
            if takes_back and made != depth:
                again = referee.may_be_taken_back(
                    {
                        (hand.held + bag, referee.old(hand))
                        for hand in new
                        for bag in bags.outcomes(hand.rolled)[0]
                    }
                )
            for hand in new:
                held, rolled, tally, _ = hand
                fixed, old = referee.fixed(held), referee.old(hand)
                keys = [
                    (fixed, held - fixed + bag, tally, old)
                    if self._locks or (held + bag, old) in again
                    else (0, held + bag, tally, old)
                    for bag in bags.outcomes(rolled)[0]
                ]
                transitions.append([positions.setdefault(key, len(positions)) for key in keys])
                self.steps += len(keys)
                if self.steps + _A_POSITION * len(positions) > MAX_LISTED // 3:
                    self._check(self.steps + _A_POSITION * len(positions))
            for position in map(Position._make, islice(positions, known, None)):
                for actions in range(self._sets_a_position):
                    options, fills, most, wins = [], [], 0, False
                    moves = referee.moves(position, actions) if self.lines or made != depth else ()
                    for filled, tally, left in moves:
                        most = max(most, len(filled))
                        wins = bool(filled) and tally.filled == referee.lines.all_filled
                        if wins or made == depth:
                            break
                        options += [number_of(afterstate, tally) for afterstate in left]
                        fills += [len(filled)] * len(left)
                    facts.append((options.index(0) if 0 in options else NEVER, most, wins))
                    action_sets.append(options or [0])
                    lines += fills or [0]
                    self.steps += len(options) + 1
                back = (position.held + position.fresh, position.old) in again
                backs.append(number_of(referee.take_back(position), position.tally) if back else 0)
                if self.steps > MAX_LISTED // 3:
                    self._check(self.steps + _A_POSITION * len(positions))
        self._hands, self._positions = hands, positions
        self.hands, self.positions = len(hands), len(positions)
        self._transitions, self._keeps = _Lists(transitions), _Lists(keeps)
        self._options = _Lists(action_sets)
        self._fills, self._backs = np.array(lines), np.array(backs)
        # [position, action set]: the place of the first move that allows no roll, the most
        # lines that can be filled, and whether that wins.
        self.ends, self.most_lines, self.wins = np.array(facts).T.reshape(3, self.positions, -1)
        ways = chain.from_iterable(bags.outcomes(hand.rolled)[1] for hand in hands)
        self._weights = np.array(list(ways), whole_dtype(self.outcomes))

    def may_end(self, classes: int) -> Array:
        """[class]: whether the rules can make such a throw the last."""
        return np.bincount(self.throw_class[self.ends[:, MISS] != NEVER], minlength=classes) > 0

    def choose(self, ranks: Array, keeper_ranks: Array, greedy: bool) -> tuple[Array, Array, Array]:
        """The best hand [position, action set, n], its place in the set, and the best take-back.

        `ranks` [hand, n] orders the hands for the player, and `keeper_ranks` for whoever keeps.
        A hand of -1 is no roll. A `greedy` player fills all the lines that they can.
        """
        none = np.full((1, ranks.shape[1]), -1)
        ranks, keeper_ranks = np.vstack([ranks, none]) + 1, np.vstack([keeper_ranks, none]) + 1
        kept, _ = self._keeps.first_best(keeper_ranks[self._keeps.items])
        worth = np.take_along_axis(ranks, kept, axis=0)[self._options.items]
        if greedy:
            worth += (worth > 0) * self._fills[:, None] * (self.hands + 1)
        afterstate, place = self._options.first_best(worth)
        shape = self.positions, self._sets_a_position, -1
        hand = np.take_along_axis(kept, afterstate, axis=0)
        return hand.reshape(shape), place.reshape(shape), kept[self._backs]

    def _entries(self, hands: Array) -> tuple[Array, Array]:
        """All outcomes of these hands, each after the place of its hand in `hands`."""
        lengths = self._transitions.lengths[hands]
        place = np.arange(len(hands)).repeat(lengths)
        offsets = self._transitions.starts[hands] + lengths - lengths.cumsum()
        return place, np.arange(len(place)) + offsets[place]

    @cached_property
    def weights(self) -> Array:
        weights, first = np.zeros(self.positions, self._weights.dtype), self._transitions.lengths[0]
        weights[self._transitions.items[:first]] = self._weights[:first]
        return weights

    def expect(self, values: Array) -> Array:
        weighed = values.reshape(len(values), -1)[self._transitions.items]
        weighed *= self._weights.astype(values.dtype, copy=False)[:, None]
        return np.add.reduceat(weighed, self._transitions.starts).reshape(-1, *values.shape[1:])

    def spread(self, mass: Array) -> Array:
        hand, column = np.nonzero(mass)
        place, entry = self._entries(hand)
        spread = np.zeros((self.positions, mass.shape[1]), mass.dtype)
        moving = mass[hand, column][place] * self._weights[entry].astype(mass.dtype)
        np.add.at(spread, (self._transitions.items[entry], column[place]), moving)
        return spread

    @cached_property
    def _rolled(self) -> Array:
        """[hand, kind]: how many dice it rolls."""
        return np.array([hand.rolled for hand in self._hands])

    def transitions(self, hands: Array) -> Iterator[tuple[Array, Array, Array]]:
        _, group = np.unique(self._rolled[hands], axis=0, return_inverse=True)
        for number in range(group.max() + 1):
            places = np.flatnonzero(group.ravel() == number)
            entries = self._entries(hands[places])[1].reshape(len(places), -1)
            yield places, self._transitions.items[entries], self._weights[entries[0]]

    @cached_property
    def ways(self) -> Array:
        sides = np.array([len(sides) for sides in self._bags.sides])
        ways: Array = (sides**self._rolled).prod(axis=1)
        return ways

    def successors(self, hand: int) -> Array:
        own = slice(
            self._transitions.starts[hand],
            self._transitions.starts[hand] + self._transitions.lengths[hand],
        )
        return self._transitions.items[own].repeat(
            self._weights[own] * self.ways[hand] // self.outcomes
        )

    @cached_property
    def _one_die(self) -> list[list[Array]]:
        """For each kind and number of dice: [throw, side] -> the throw of one die more."""
        tables = []
        for kind, (sides, (_, count)) in enumerate(
            zip(self._bags.sides, self._task.dice.kinds, strict=True)
        ):
            throws = ([bag for bag, _ in self._bags.throws(kind, n)] for n in range(count + 1))
            rungs = [{bag: at for at, bag in enumerate(rung)} for rung in throws]
            tables.append(
                [
                    np.array([rungs[n + 1][bag + side] for bag, side in product(rungs[n], sides)])
                    for n in range(count)
                ]
            )
        return tables

    def offsets(self, hands: Array) -> list[Array]:
        return [self._transitions.starts[hands], *self._rolled[hands].T]

    def roll(self, offsets: list[Array], draw: Draw) -> Array:
        start, *rolled = offsets
        outcome = np.zeros(len(start), np.intp)
        for tables, sides, count in zip(self._one_die, self._bags.sides, rolled, strict=True):
            throw = np.zeros(len(start), np.intp)
            for die, table in enumerate(tables[: count.max()]):
                more = table.take(throw * len(sides) + draw(len(sides), len(start)), mode="clip")
                throw = np.where(die < count, more, throw)
            throws = np.array([1, *(table.max() + 1 for table in tables)])
            outcome = outcome * throws[count] + throw
        positions: Array = self._transitions.items[start + outcome]
        return positions

    def class_of(self, throw: Shown, roll: Roll | None = None) -> int:
        """`roll` is what gave the throw, if any dice were kept for it."""
        old = self.referee.old(self._merged(roll)) if roll else 0
        found = self._throws.get((self._bags.merged(self._bags.of(throw)), old))
        if found is None:
            raise BalanceError(
                say("the card's rules cannot lead to this throw; check the dice typed")
            )
        return int(self._class[found])

    def number_of(self, roll: Roll) -> int:
        """The number of the hand that a roll with real dice holds back."""
        return self._hands[self._merged(roll)]

    def _merged(self, roll: Roll) -> Hand:
        hand, merged = roll.hand(self._bags), self._bags.merged
        return hand._replace(held=merged(hand.held), new=merged(hand.new))
