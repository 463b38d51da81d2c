"""What keeping rules and lines allow between one throw and the next.

A *bag* is some dice as one integer, with a byte for each face of each kind of die, so that bags
add and subtract as numbers do. Moves come in the order that settles ties.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import combinations_with_replacement, compress
from math import factorial, prod
from operator import add, le
from typing import NamedTuple, TypeAlias

import numpy as np

from balance.arrays import Array
from balance.dice.dice import Dice, Face, Shown, face_order
from balance.dice.face_merge import FaceMerge
from balance.goals.machine import Machine
from balance.goals.powers import Lines
from balance.goals.syntax import Goal, Node
from balance.odds.graph import AFRESH, endless_value
from balance.odds.task import Task

Bag: TypeAlias = int
Counts: TypeAlias = tuple[int, ...]


def size(bag: Bag) -> int:
    return bag % 255  # the sum of its bytes, as there are fewer dice than that


class Bags:
    """Faces that `merge` cannot tell apart are rolled as their stand-in."""

    def __init__(self, dice: Dice, merge: FaceMerge | None) -> None:
        self.dice, merge = dice, merge or FaceMerge.clear(dice)
        places = {(kind, face) for kind, (die, _) in enumerate(dice.kinds) for face in die}
        # Of two bags with equal faces, the greater has the dice of the terms listed first.
        self._places = sorted(places, key=lambda place: (face_order(place[1]), -place[0]))
        one = {place: 1 << 8 * byte for byte, place in enumerate(self._places)}
        kinds = list(enumerate(die for die, _ in dice.kinds))
        self._real = [[one[kind, face] for face in die] for kind, die in kinds]
        self.sides = [[one[kind, face] for face in merge.stand_ins(die)] for kind, die in kinds]
        self._kinds = [255 * sum(set(sides)) for sides in self._real]
        self._merges = self.sides != self._real
        self.parts, self.faces = cache(self._parts), cache(self._faces)
        self.per_kind, self.falls = cache(self._per_kind), cache(self._falls)

    def showing(self, faces: tuple[Face, ...]) -> int:
        """A mask: `bag & mask` is the dice that show one of the faces."""
        return sum(255 << 8 * byte for byte, (_, f) in enumerate(self._places) if f in faces)

    def _bytes(self, bag: Bag) -> bytes:
        return bag.to_bytes(len(self._places), "little")

    def _per_kind(self, bag: Bag) -> Counts:
        return tuple(size(bag & mask) for mask in self._kinds)

    def _faces(self, bag: Bag) -> tuple[tuple[bool, Face], ...]:
        """Lowest first."""
        counted = zip(self._places, self._bytes(bag), strict=True)
        return tuple(face_order(face) for (_, face), count in counted for _ in range(count))

    def _parts(self, bag: Bag, most: int) -> list[Bag]:
        """The parts with up to `most` dice: the smallest first, then the lowest faces."""
        parts = [0]
        for byte, count in enumerate(self._bytes(bag)):
            if count:
                steps = [(n, n << 8 * byte) for n in range(count + 1)]
                parts = [p + step for p in parts for n, step in steps if p % 255 + n <= most]
        return sorted(parts, key=lambda part: (part % 255, self.faces(part), part))

    def common(self, one: Bag, other: Bag) -> Bag:
        return int.from_bytes(bytes(map(min, self._bytes(one), self._bytes(other))), "little")

    def blank(self, bag: Bag) -> Bag:
        """As many dice of each kind, for when their faces no longer matter."""
        return sum(n * sides[0] for n, sides in zip(self.per_kind(bag), self.sides, strict=True))

    def throws(self, kind: int, count: int) -> Iterator[tuple[Bag, int]]:
        """Each throw of so many dice of one kind, and in how many ways it comes."""
        sides = Counter(self.sides[kind])
        for shown in combinations_with_replacement(sides, count):
            orders = factorial(count) // prod(map(factorial, Counter(shown).values()))
            yield sum(shown), orders * prod(sides[side] for side in shown)

    def _falls(self, rolled: Counts) -> tuple[list[Bag], list[int]]:
        """How these dice can fall, with weights out of the ways that all the card's dice can."""
        falls = [(0, 1)]
        for kind, (die, count) in enumerate(self.dice.kinds):
            own, rest = list(self.throws(kind, rolled[kind])), len(die) ** (count - rolled[kind])
            falls = [(bag + more, ways * n * rest) for bag, ways in falls for more, n in own]
        return [bag for bag, _ in falls], [ways for _, ways in falls]

    def every(self) -> list[Bag]:
        """Every throw of any of the dice."""
        bags = [0]
        for kind, (_, count) in enumerate(self.dice.kinds):
            own = [bag for n in range(count + 1) for bag, _ in self.throws(kind, n)]
            bags = [bag + more for bag in bags for more in own]
        return bags

    def counts(self, bags: list[Bag]) -> Array:
        """[bag, kind, face]."""
        dice = self.dice
        counts = np.zeros((len(bags), len(dice.kinds), len(dice.faces)), np.uint8)
        kinds, faces = [k for k, _ in self._places], [dice.faces.index(f) for _, f in self._places]
        packed = np.frombuffer(b"".join(map(self._bytes, bags)), np.uint8)
        counts[:, kinds, faces] = packed.reshape(len(bags), -1)
        return counts

    def of(self, shown: Shown) -> Bag:
        return sum(self._real[kind][side] for kind, sides in enumerate(shown) for side in sides)

    def shown(self, bag: Bag) -> Shown:
        sides: list[list[int]] = [[] for _ in self.dice.kinds]
        for (kind, face), count in zip(self._places, self._bytes(bag), strict=True):
            sides[kind] += [self.dice.kinds[kind][0].index(face)] * count
        return tuple(map(tuple, sides))

    def merged(self, bag: Bag) -> Bag:
        """Real dice as their stand-ins."""
        if not self._merges:
            return bag
        return sum(self.sides[k][side] for k, sides in enumerate(self.shown(bag)) for side in sides)


class Tally(NamedTuple):
    """What the rules count. Each stays at its start on a card that has no use for it."""

    spent: int = 0  # dice rolled again
    filled: int = 0  # a bit for each line
    roll: int = 1


class Hand(NamedTuple):
    """Before a roll."""

    held: Bag
    rolled: Counts
    tally: Tally


class Position(NamedTuple):
    """After it. Where it makes no difference which dice were held, all count as `fresh`."""

    held: Bag
    fresh: Bag
    tally: Tally


class Rest(NamedTuple):
    """The dice still in the attempt, before the player keeps."""

    fixed: Bag
    free: Bag
    most: int | None  # how many of them may be rolled; None if all must be
    counts: bool  # against `reroll ... in all`


class Parting(NamedTuple):
    """The dice that leave after a throw."""

    placed: tuple[Bag, ...]
    dropped: Bag
    lost: Bag


def lines_of(goal: Goal) -> tuple[Node, ...]:
    return goal.stages if goal.form == "fill" else ()


def just_unless(goal: Goal) -> Goal:
    """The goal with a body that no throw meets."""
    return replace(goal, form="plain", stages=(Node("number"),), powers=())


def most_rolls(task: Task) -> int | None:
    """The rolls that an attempt can take, given that rules may end it sooner than `rolls`."""
    rules, dice, bounds = task.rules, task.dice.count, [task.rolls]
    lines = len(lines_of(task.goal))
    stages = max(1, len(task.goal.stages) - lines)
    if rules.at_least:
        bounds.append(-(-dice // rules.at_least) * stages + lines)
    if rules.lose:
        filled = min(max(lines, 1), dice) - 1  # each by a throw that places just one die
        bounds.append(-(-(dice - filled) // rules.lose) + filled + stages - 1)
    if rules.reroll_in_all is not None:
        bounds.append(rules.reroll_in_all + stages)
    return min(filter(None, bounds), default=None)


class Referee:
    def __init__(self, task: Task, bags: Bags) -> None:
        self.task, self.bags, self.rules = task, bags, task.rules
        self._stuck, self._drop = bags.showing(task.rules.stuck), bags.showing(task.rules.drop)
        goal = task.goal
        self._ends_by_throw = goal.ends_when_met and not (goal.unless and goal.unless.remembers)
        self._lines = lines_of(task.goal)
        self.all_filled = 2 ** len(self._lines) - 1
        kinds = {node.kind for line in (*self._lines, *task.goal.powers) for node in line.walk()}
        kinds = kinds if self._lines else set()
        self._counts_rolls, self.calls_lines = "roll" in kinds, "called" in kinds
        self._partings, self._placings = cache(self._list_partings), cache(self._list_placings)
        self._needs, self._groups = cache(self._list_needs), cache(self._list_groups)
        self.next_roll = cache(self._next_roll)

    @property
    def start(self) -> Hand:
        return Hand(0, tuple(count for _, count in self.task.dice.kinds), Tally())

    def moves(
        self, position: Position, menu: int
    ) -> Iterator[tuple[tuple[int, ...], Tally, dict[Rest, Parting]]]:
        """The lines that can be filled together, the tally after that, and what can be left."""
        held, fresh, (spent, filled, roll) = position
        if self.task.keep != "lock":
            held, fresh = 0, held + fresh
        for lines, bits in self._groups(filled):
            if not lines:
                left = self._partings(held, fresh, lines, 0 if self._lines else menu, 1)
            elif not (left := self._partings(held, fresh, lines, menu, roll)):
                continue
            yield lines, Tally(spent, filled | bits, self.next_roll(roll)), left

    def hands(self, rest: Rest, tally: Tally) -> list[Hand]:
        """Empty if the rules allow no roll."""
        bags, (fixed, free, most, counts) = self.bags, rest
        if most is None:
            return [Hand(fixed, bags.per_kind(free), tally)] if free else []
        spent, filled, roll = tally
        if counts and self.rules.reroll_in_all is not None:
            most = min(most, self.rules.reroll_in_all - spent)
        parts = bags.parts(free, max(most, 0))[1:]
        parts.sort(key=lambda part: (-size(part), bags.faces(free - part)[::-1]), reverse=True)
        whole = fixed + free
        return [
            Hand(
                whole - part,
                bags.per_kind(part),
                Tally(spent + size(part), filled, roll) if counts else tally,
            )
            for part in parts
        ]

    def may_take_back(self, throws: set[Bag]) -> set[Bag]:
        """Those of the throws for which an extra roll could be bought, after some history."""
        if not self._ends_by_throw:
            return throws
        listed = list(throws)
        machine = Machine(just_unless(self.task.goal), self.task.dice, self.bags.counts(listed))
        bust = machine.step(machine.starts).bust | np.zeros((machine.readings, 1, 1), bool)
        return set(compress(listed, bust.any(axis=(1, 2))[machine.reading]))

    def fixed(self, held: Bag) -> Bag:
        """Those of the held dice that no later roll may pick up."""
        return held if self.task.keep == "lock" else held & self._stuck

    def take_back(self, position: Position) -> Rest:
        """The throw sticks, drops and loses no die, and no `in all` budget is needed."""
        fixed = self.fixed(position.held)
        free = position.held + position.fresh - fixed
        most = None if self.task.keep == "no" else self._most_rolled(free, set_aside=0)
        return Rest(fixed, free, most, counts=False)

    def _most_rolled(self, free: Bag, set_aside: int) -> int:
        most = size(free) - max(0, self.rules.at_least - set_aside)
        return most if self.rules.reroll is None else min(most, self.rules.reroll)

    def _list_partings(
        self, held: Bag, fresh: Bag, lines: tuple[int, ...], menu: int, roll: int
    ) -> dict[Rest, Parting]:
        """Of the partings that leave the same, the first."""
        found: dict[Rest, Parting] = {}
        for placed in self._placings(held + fresh, lines, menu, roll).values():
            gone = sum(placed)
            locked = self.bags.common(gone, held) if held else 0  # the dice least worth having
            old, new = held - locked, fresh - gone + locked
            dropped = (old + new) & self._drop
            old, new = old & ~self._drop, new & ~self._drop
            if not lines and menu == AFRESH:
                stuck = (old + new) & self._stuck
                rest = Rest(stuck, self.bags.blank(old + new - stuck), None, counts=False)
                found[rest] = Parting((), dropped, 0)
                continue
            for lost_old, lost_new in [(0, 0)] if lines else self._losses(old, new):
                rest = self._rest(old - lost_old, new - lost_new, size(gone))
                if rest not in found:
                    found[rest] = Parting(placed, dropped, lost_old + lost_new)
        return found

    def _losses(self, old: Bag, new: Bag) -> list[tuple[Bag, Bag]]:
        bags, count = self.bags, min(self.rules.lose, size(old + new))
        if not count:
            return [(0, 0)]
        ways = [
            (one, other)
            for one in bags.parts(old, count)
            for other in bags.parts(new, count)
            if size(one + other) == count
        ]
        return sorted(ways, key=lambda way: (bags.faces(sum(way)), sum(way), -size(way[0])))

    def _rest(self, old: Bag, new: Bag, placed: int) -> Rest:
        rules, stuck = self.rules, new & self._stuck
        free = new - stuck
        if self.task.keep == "no":
            return Rest(stuck, self.bags.blank(free), None, counts=False)
        most = self._most_rolled(free, placed + size(stuck))
        return Rest(old + stuck, free, most, counts=rules.reroll_in_all is not None)

    def _list_groups(self, filled: int) -> list[tuple[tuple[int, ...], int]]:
        """The open lines that one throw may fill, the most and the earliest first."""
        goal, groups = self.task.goal, list[tuple[int, ...]]([()])
        most = self.task.dice.count if goal.several else 1
        for line in (line for line in range(len(self._lines)) if not filled >> line & 1):
            grown = groups[-1:] if goal.in_order else groups
            groups += [(*group, line) for group in grown if len(group) < most]
        groups.sort(key=lambda group: (-len(group), group))
        return [(group, sum(1 << line for line in group)) for group in groups]

    def _list_placings(
        self, bag: Bag, lines: tuple[int, ...], call: int, roll: int
    ) -> dict[tuple[Bag, Counts], tuple[Bag, ...]]:
        """The dice on each line, by all the dice and the powers that they take."""
        if not lines:
            return {(0, (0, 0, 0)): ()}
        found: dict[tuple[Bag, Counts], tuple[Bag, ...]] = {}
        bags, powers = self.bags, self._judge.budgets(self.task.goal.calls[call])[-1]
        needs = self._needs(lines[-1], call, roll)
        for (gone, used), placed in self._placings(bag, lines[:-1], call, roll).items():
            for part in bags.parts(bag - gone, size(bag - gone)):
                for need in needs[part]:
                    together = tuple(map(add, used, need))
                    if all(map(le, together, powers)):
                        found.setdefault((gone + part, together), (*placed, part))
        if len(lines) > 1:
            found = dict(sorted(found.items(), key=lambda each: size(each[0][0])))
        return found

    @cached_property
    def _every(self) -> list[Bag]:
        return self.bags.every()

    @cached_property
    def _judge(self) -> Lines:
        return Lines(self.task.goal, self.task.dice, self.bags.counts(self._every))

    def _list_needs(self, line: int, call: int, roll: int) -> "_Needs":
        needs, judge = _Needs(self.bags, self._every), self._judge
        called = self.task.goal.calls[call]
        budgets = judge.budgets(called)
        for budget in sorted(budgets, key=sum) if self.task.goal.several else budgets[-1:]:
            for at in np.flatnonzero(judge.meets(self._lines[line], called, roll, budget)).tolist():
                known = needs[self._every[at]]
                if not any(all(map(le, less, budget)) for less in known):
                    known.append(budget)
        return needs

    def _next_roll(self, roll: int) -> int:
        if not self._counts_rolls:
            return roll
        if most_rolls(self.task):
            return roll + 1
        # With no last roll, numbers that the lines cannot tell apart must be one.
        goal = replace(self.task.goal, form="plain", unless=None)
        folds = Machine(goal, self.task.dice, self.bags.counts(self._every[1:])).folds
        ((counter, fold),) = folds.items()
        if fold is None:
            raise endless_value(goal.source(counter))
        return int(fold.apply(np.array(roll + 1)))


class _Needs(dict[Bag, list[Counts]]):
    """The least powers with which some dice meet a line; none, if they cannot."""

    def __init__(self, bags: Bags, every: list[Bag]) -> None:
        super().__init__({bag: [] for bag in every})
        self._bags = bags

    def __missing__(self, real: Bag) -> list[Counts]:
        return self[self._bags.merged(real)]
