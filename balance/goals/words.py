"""The words of the goal language, each one entry of `WORDS`, and how throws are measured.

The parser's checks, face merging, folding, warnings, the read-back and `balance goals` all read
the table, so a new value needs no other code.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from itertools import combinations_with_replacement, pairwise
from math import comb, inf
from typing import Any, Literal, TypeAlias

import numpy as np

from balance.arrays import Array, whole_dtype
from balance.dice.dice import Dice, Face, symbols_of
from balance.dice.face_merge import FaceMerge
from balance.dice.readings import Budget
from balance.errors import TooBigError
from balance.goals.evaluate import UNDECIDED, Values, evaluate, stacked
from balance.goals.syntax import Goal, Kind, Node, fault
from balance.text.language import N_, say, say_for

_MAX_SEARCH = 300_000  # steps of the search for `sets`
_MAX_BITS = 2**31  # held at once for `can_sum`
_MOST_LISTED = 999

Bounds: TypeAlias = tuple[float, float]
Faces: TypeAlias = frozenset[Face]
# What may stand in a word's brackets. Each is also a field of the word's phrase.
Argument: TypeAlias = Literal[
    "total",  # any fixed number
    "k",  # from 1 to the number of dice
    "dice",  # from 1 up
    "some_dice",  # the same, or left out
    "any_face",  # a list of faces and ranges
    "each_face",  # a list of faces
    "sizes",  # a list of fixed numbers
    "value",  # any value, which may change from throw to throw
]
LISTS = ("any_face", "each_face", "sizes")


@dataclass(frozen=True)
class Use:
    """A word where it stands in a goal, for one call."""

    goal: Goal
    dice: Dice
    node: Node
    call: Face
    against: Node | None = None  # the fixed number that it is compared with, if that is known

    @property
    def numbers(self) -> list[int]:
        """The arguments, as numbers."""
        return [fixed_number(self.goal, part, self.call) for part in self.node.parts]

    @property
    def limit(self) -> int | None:
        """`against` as a number, unless it divides: a guard may rule out a call that gives 0."""
        if not self.against or any(part.word in ("//", "%") for part in self.against.walk()):
            return None
        return fixed_number(self.goal, self.against, self.call)

    @property
    def worths(self) -> list[dict[Face, int]]:
        """For each argument, the faces that show it and how often they do."""
        return [times_shown(self.goal, self.dice, part, self.call) for part in self.node.parts]

    @property
    def faces(self) -> list[Faces]:
        """The arguments, as the faces that each stands for."""
        return [named_faces(self.goal, self.dice, part, self.call) for part in self.node.parts]


@dataclass(frozen=True)
class Word:
    """One word of the language: how it is measured, worded and shown in the crib.

    The defaults are safe for any value: they only forgo a speed-up or a warning.
    """

    name: str
    # For the read-back. A German value is feminine or neuter, so one form is subject and object.
    english: str
    german: str
    measure: Callable[["Throws", Use], Any] | None  # None if `kind` is not "measure"
    # Its lines in `balance goals`: an example, what it gives on the throw there, and its meaning.
    crib: tuple[tuple[str, int, str], ...] = ()
    arguments: tuple[Argument, ...] = ()
    example: str = ""  # for errors in the arguments
    kind: Kind = "measure"
    is_condition: bool = False
    needs_numbers: bool = False  # refused on dice with named faces
    needs_rival: bool = False  # it compares the throw with the rival's
    reserved: bool = True  # refused as the called name
    fewest_dice: Callable[[Use], int] = lambda use: 0  # on fewer it is undecided; needs numbers
    any_size: bool = False  # it needs numbers, but not that all throws have as many dice
    bounds: Callable[[Dice], Bounds] = lambda dice: (-inf, inf)
    # Which faces it can tell apart; with none of these three, all of them.
    tallies: Callable[[Use], Counter[Faces]] | None = None  # it only counts these, up to a cap
    without_keeping: Callable[[Use], FaceMerge] | None = None
    with_keeping: Callable[[Use], list[Faces] | None] | None = None  # their counts settle it
    rises: bool = False  # with its tallies, so that a surplus die never hurts

    def __post_init__(self) -> None:
        if (self.kind == "measure") != (self.measure is not None):
            raise TypeError(f"{self.name}: a word read off the throw has a measure, and no other")

    @property
    def arity(self) -> tuple[int, int]:
        """The fewest and the most values in its brackets."""
        count, listed = len(self.arguments), set(self.arguments) & set(LISTS)
        return count - self.arguments.count("some_dice"), _MOST_LISTED if listed else count

    def argument(self, place: int) -> Argument:
        """What stands at a place in its brackets. A list comes last, and takes all the rest."""
        return self.arguments[min(place, len(self.arguments) - 1)]


def fixed_number(goal: Goal, node: Node, call: Face) -> int:
    """The value of a node that the call alone decides."""
    if node.kind == "number":
        return node.number
    value = evaluate(node, lambda part: Values(call) if part.kind == "called" else None)
    if np.any(value.by_zero):
        raise fault(goal.text, node.span, say("this divides by zero"), say("change the divisor"))
    return int(value.number)


def spared(goal: Goal, call: Face) -> set[Node]:
    """The nodes that stand only in branches of `if` which this call never chooses."""
    if not any(node.kind == "if" and node.parts[0].is_fixed for node in goal.nodes):
        return set()

    def needed(node: Node) -> Iterator[Node]:
        yield node
        parts = node.parts
        if node.kind == "if" and parts[0].is_fixed:
            holds = evaluate(parts[0], lambda part: Values(call) if part.kind == "called" else None)
            parts = (parts[0], parts[1 if holds.number else 2])
        for part in parts:
            yield from needed(part)

    # With `call each`, a later call may choose a branch that looks back on this throw.
    each = goal.call and goal.call.each
    roots = (*goal.roots, *(node for node in goal.nodes if each and node.kind == "history"))
    return set(goal.nodes).difference(*map(needed, roots))


def named_faces(goal: Goal, dice: Dice, node: Node, call: Face) -> frozenset[Face]:
    """The faces of the dice that one argument of `count` or `has` stands for."""
    return frozenset(times_shown(goal, dice, node, call))


def times_shown(goal: Goal, dice: Dice, node: Node, call: Face) -> dict[Face, int]:
    """How often each of those faces shows it: once, unless a face has several symbols."""
    numbers = [face for face in dice.faces if isinstance(face, int)]
    if node.kind == "range":
        low, high = (fixed_number(goal, end, call) for end in node.parts)
        return {face: 1 for face in numbers if low <= face <= high}
    named: Face
    if node.kind in ("face", "called"):
        named = node.word if node.kind == "face" else call
    else:
        named = fixed_number(goal, node, call)
    if named in dice.symbols:
        return {face: n for face in dice.names if (n := symbols_of(face)[str(named)])}
    return {face: 1 for face in numbers if named in (face, "odd" if face % 2 else "even")}


def powers_of(goal: Goal, dice: Dice, call: Face) -> tuple[frozenset[Face], Budget]:
    """The wild faces, and the other powers."""
    wild: set[Face] = set()
    sizes = {}
    for power in goal.powers:
        if power.word == "wild":
            wild.update(*(named_faces(goal, dice, part, call) for part in power.parts))
        else:
            sizes[power.word] = fixed_number(goal, power.parts[0], call)
    return frozenset(wild), Budget(**sizes)


def kinds_of(dice: Dice, colour: str) -> list[int]:
    """The places of the kinds that have this colour; with none, of all kinds."""
    return [kind for kind, term in enumerate(dice.terms) if colour in ("", term.colour)]


def counts_of_colour(dice: Dice, counts: Array, colour: str) -> Array:
    """[throw, face], from counts with or without an axis for the kinds."""
    if counts.ndim == 2:
        assert not colour or len(kinds_of(dice, colour)) == len(dice.kinds)
        return counts
    first, *others = (counts[:, kind] for kind in kinds_of(dice, colour))
    total: Array = sum(others, first)
    return total


def rival_rows(rival: Array, counts: Array) -> Array:
    """The rival's throws with the axes of `counts`; a single one may come without the first."""
    return rival.reshape(1, *counts.shape[1:]) if rival.ndim < counts.ndim else rival


def reads_rival(node: Node) -> bool:
    """Whether this node itself reads the rival's throw."""
    return node.throw == "rival" or (node.kind == "measure" and WORDS[node.word].needs_rival)


def leaves_of(node: Node) -> Iterator[Node]:
    """The largest parts that need no memory."""
    if node.remembers or node.kind == "range":
        for part in node.parts:
            yield from leaves_of(part)
    elif node.kind != "number":
        yield node


class Throws:
    """Many throws, as [throw, face] or [throw, kind, face] counts. Dice may be missing.

    `new` counts the dice that were just thrown, and is all of them by default. `rival` is the
    opponent's throw, one for all or one for each. Both have the axes of `counts`.
    """

    def __init__(
        self,
        goal: Goal,
        dice: Dice,
        counts: Array,
        new: Array | None = None,
        rival: Array | None = None,
    ) -> None:
        self._goal, self.dice, self.count, self._given = goal, dice, len(counts), counts
        self._new, self._rival = new, rival
        # [face, throw]: sums over a short last axis are slow.
        self.counts = np.ascontiguousarray(counts_of_colour(dice, counts, "").T)
        self.numbers = [face if isinstance(face, int) else 0 for face in dice.faces]
        self._measured: dict[Node, Values] = {}  # what is the same for every call
        self._spared: dict[Face, set[Node]] = {}  # by call
        self._views: dict[tuple[str, bool], Throws] = {}

    def value(self, node: Node, call: Face, roll: int | None = None) -> Values:
        """Works out a node that needs no memory but for `roll`, on every throw."""

        if call not in self._spared:
            self._spared[call] = spared(self._goal, call)

        def look_up(part: Node) -> Values | None:
            if part.kind == "measure":
                if self._spared[call] and part in self._spared[call]:
                    return Values(np.zeros(self.count, np.int64))
                if not self._goal.call or any(inner.kind == "called" for inner in part.walk()):
                    return self._read(part, call)
                if part not in self._measured:
                    self._measured[part] = self._read(part, call)
                return self._measured[part]
            if part.kind == "roll":
                return Values(roll)
            return Values(call) if part.kind == "called" else None

        return evaluate(node, look_up)

    def by_call(self, node: Node) -> Values:
        """A node's values as [call, throw], with one row where the call makes no difference."""
        calls = self._goal.calls
        varies = len(calls) > 1 and any(part.kind == "called" for part in node.walk())
        return stacked([self.value(node, c) for c in (calls if varies else calls[:1])], self.count)

    @cached_property
    def rival(self) -> "Throws":
        """The opponent's throws."""
        if self._rival is None:
            raise ValueError(f"{self._goal.text} cannot be judged without the rival's throw")
        return Throws(self._goal, self.dice, rival_rows(self._rival, self._given))

    @cached_property
    def _just_thrown(self) -> "Throws":
        return self if self._new is None else Throws(self._goal, self.dice, self._new)

    def _read(self, node: Node, call: Face) -> Values:
        if node.throw == "rival":
            value = self.rival._judged_by(node)._measure(node, call)
            number, gap = (a if a is None else np.broadcast_to(a, self.count) for a in value)
            return Values(number, gap)
        throws = self._just_thrown if node.throw else self
        return throws._judged_by(node)._measure(node, call)

    def _judged_by(self, node: Node) -> "Throws":
        """The dice of its colour; if it needs numbers, without the names that wild dice shed."""
        key = colour, numbered = (
            node.colour,
            bool(self.dice.names) and WORDS[node.word].needs_numbers,
        )
        if not colour and not numbered:
            return self
        if key not in self._views:
            dice = self.dice.of(colour)
            if numbered:
                kinds = ((tuple(f for f in d if isinstance(f, int)), n) for d, n in dice.kinds)
                dice = replace(dice, kinds=tuple(kinds))
            columns = [self.dice.faces.index(face) for face in dice.faces]
            counts = counts_of_colour(self.dice, self._given, colour)[:, columns]
            self._views[key] = Throws(self._goal, dice, counts)
        return self._views[key]

    @cached_property
    def size(self) -> int:
        """How many dice lie there. A word that needs numbers is given throws of one size."""
        return int(self.counts[:, :1].sum())

    @cached_property
    def _by_size(self) -> list[tuple[Array, "Throws"]]:
        """Empty if all throws have the same size."""
        sizes = self.counts.sum(axis=0, dtype=np.int16)
        if not (sizes != self.size).any():
            return []
        groups = (np.flatnonzero(sizes == size) for size in np.unique(sizes))
        return [(at, Throws(self._goal, self.dice, self.counts[:, at].T)) for at in groups]

    def _measure(self, node: Node, call: Face) -> Values:
        word, most = WORDS[node.word], self.dice.count
        for argument, part in zip(word.arguments, node.parts, strict=False):
            if argument not in ("k", "dice", "some_dice"):
                continue
            # Too few dice for a set is no set, but a die that is not there has no value.
            size = fixed_number(self._goal, part, call)
            if size < 1 or (size > most and argument == "k" and not self.dice.explodes):
                cause = say_for(
                    most,
                    '"{word}" asks for {size} of {most} die',
                    '"{word}" asks for {size} of {most} dice',
                    word=word.name,
                    size=size,
                    most=most,
                )
                raise fault(self._goal.text, part.span, cause, say("use 1 to {most}", most=most))
        assert word.measure
        use = Use(self._goal, self.dice, node, call)
        if not word.needs_numbers or word.any_size:
            return Values(word.measure(self, use))
        fewest = word.fewest_dice(use)
        if not self._by_size and self.size >= fewest:
            return Values(word.measure(self, use))
        number, gap = np.zeros(self.count, np.int64), np.zeros(self.count, np.int64)
        for at, alike in self._by_size or [(np.arange(self.count), self)]:
            if alike.size < fewest:
                gap[at] = UNDECIDED
            else:
                found = word.measure(alike, use)
                number = number.astype(np.result_type(number, found), copy=False)
                number[at] = found
        return Values(number, gap if fewest else None)

    def showing(self, faces: Faces) -> Any:
        """How many dice show any of these faces."""
        rows = [i for i, face in enumerate(self.dice.faces) if face in faces]
        return self.counts[rows].sum(axis=0, dtype=np.int64)

    def symbols(self, worths: dict[Face, int]) -> Any:
        """How many symbols show, where each of these faces has so many."""
        first, *others = [
            self.showing(faces) if worth == 1 else worth * self.showing(faces)
            for worth, faces in _by_worth(worths).items()
        ]
        return sum(others, first)

    @cached_property
    def ordered(self) -> Array:
        """[die, throw]: the numbers shown, lowest first."""
        faces = np.tile(self.numbers, self.count)
        return np.repeat(faces, self.counts.T.ravel()).reshape(self.count, self.size).T


def _product(throws: Throws, use: Use) -> Any:
    largest = max(map(abs, throws.numbers)) ** throws.size
    return throws.ordered.astype(whole_dtype(4 * largest)).prod(axis=0)


def _by_worth(worths: dict[Face, int]) -> dict[int, Faces]:
    return {n: frozenset(f for f in worths if worths[f] == n) for n in set(worths.values()) or [1]}


def _named(use: Use) -> list[tuple[Face | None, dict[Face, int]]]:
    """Each argument's symbol, or None if it stands for numbers, and its worth on each face."""
    names = (
        p.word if p.kind == "face" else use.call if p.kind == "called" else None
        for p in use.node.parts
    )
    return [
        (name if name in use.dice.symbols else None, worths)
        for name, worths in zip(names, use.worths, strict=True)
    ]


def _any_of(use: Use) -> dict[Face, int]:
    """What each face adds to `count`. A number or a symbol that is listed twice counts once."""
    named = _named(use)
    numbers = {face: 1 for name, worths in named if name is None for face in worths}
    symbols = {name: Counter(worths) for name, worths in named if name is not None}
    return sum(symbols.values(), Counter(numbers))


def _each_of(use: Use) -> list[tuple[dict[Face, int], int]]:
    """Each thing that `has` asks for, as its worth on each face, and how many of it."""
    wanted = Counter((name, tuple(worths.items())) for name, worths in _named(use))
    return [(dict(worths), n) for (_, worths), n in wanted.items()]


def _has(throws: Throws, use: Use) -> Any:
    return np.all([throws.symbols(worths) >= n for worths, n in _each_of(use)], axis=0)


def _wanted(use: Use) -> Counter[Faces]:
    caps: Counter[Faces] = Counter()
    for worths, n in _each_of(use):
        caps |= Counter(dict.fromkeys(_by_worth(worths).values(), n))
    return caps


def _groups(throws: Throws, use: Use) -> Any:
    # The k-th largest group wanted needs k faces that show at least that often.
    wanted = enumerate(sorted(use.numbers, reverse=True), start=1)
    found = ((throws.counts >= size).sum(axis=0, dtype=np.uint8) >= k for k, size in wanted)
    return reduce(np.logical_and, found)


def _straight(throws: Throws, use: Use) -> Array:
    runs = (throws.counts > 0).view(np.uint8)  # no die has more sides than a byte can count
    for at, (below, number) in enumerate(pairwise(throws.dice.faces), start=1):
        if isinstance(below, int) and number == below + 1:
            row = runs[at]
            row += row * runs[at - 1]
    longest: Array = runs.max(axis=0).astype(np.int64)
    return longest


def _poker(throws: Throws, use: Use) -> Array:
    kind, two_faces = throws.counts.max(axis=0), (throws.counts >= 2).sum(axis=0) >= 2
    straight = _straight(throws, use) >= 5
    ranks = (
        kind >= 2,
        two_faces,
        kind >= 3,
        straight,
        two_faces & (kind >= 3),
        kind >= 4,
        kind >= 5,
    )
    return np.select(ranks[::-1], range(len(ranks), 0, -1)).astype(np.int64)


def _matches(throws: Throws, use: Use) -> Any:
    return np.minimum(throws.counts, throws.rival.counts).sum(axis=0, dtype=np.int64)


def _pairs_won(one: Throws, other: Throws) -> Any:
    """In how many pairs, from the highest down, the die of `one` is the higher."""
    ours, theirs = (t.counts[::-1].cumsum(axis=0, dtype=np.int64) for t in (one, other))
    # The other's dice of one face take the places from `above` to `theirs`; ours that are higher
    # take the first `higher` places.
    higher, above = ours[:-1], theirs[:-1]
    return (np.minimum(higher, theirs[1:]) - above).clip(0).sum(axis=0)


def _can_sum(throws: Throws, use: Use) -> Any:
    """Keeps, for each number of dice, the sums they can make as the bits of an integer."""
    target, size = use.numbers[0], use.numbers[1] if use.numbers[1:] else None
    lowest, count = min(throws.numbers), throws.size
    most = min(size or count, count)
    bits = most * (max(throws.numbers) - lowest) + 1
    if bits * most * throws.count > _MAX_BITS:
        raise TooBigError(say('"can_sum" has too many sums to try; use fewer or smaller dice'))
    # Higher bits than the target's are never read, and may fall off the end.
    highest = min(bits - 1, max(target - lowest, target - most * lowest))
    dtype: Any = np.uint64 if highest < 64 else object
    sums = np.zeros((most + 1, throws.count), dtype)
    sums[0] = 1
    for die in throws.ordered:
        sums[1:] |= sums[:-1] << (die - lowest).astype(dtype)
    found = np.zeros(sums.shape[1], bool)
    for used in range(1, most + 1):
        if size in (None, used) and 0 <= (bit := target - used * lowest) < bits:
            found |= (sums[used] >> bit) & 1 == 1
    return found


def _sets(throws: Throws, use: Use) -> Any:
    target, size = use.numbers
    numbers, counts = throws.numbers, throws.counts.T
    too_big = TooBigError(say('"sets" has too many sets to try; use fewer dice or smaller sets'))
    if size > throws.size:
        return np.zeros(len(counts), np.int64)
    if comb(len(numbers) + size - 1, size) > _MAX_SEARCH:
        raise too_big
    sets = [
        tuple(map(faces.count, numbers))
        for faces in combinations_with_replacement(numbers, size)
        if sum(faces) == target
    ]
    most = np.zeros(len(counts), np.int64)
    if all(sum(map(bool, uses)) <= 1 for uses in zip(*sets, strict=True)):
        for needs in map(np.array, sets):  # no two sets compete for a face
            most += (counts[:, needs > 0] // needs[needs > 0]).min(axis=1)
        return most

    @cache
    def best(left: tuple[int, ...]) -> int:
        if best.cache_info().currsize * len(sets) > 3 * _MAX_SEARCH:
            raise too_big
        rests = (tuple(map(int.__sub__, left, needs)) for needs in sets)
        return max((1 + best(rest) for rest in rests if min(rest) >= 0), default=0)

    return np.array([best(tuple(throw)) for throw in counts.tolist()])


def _from_zero(dice: Dice) -> Bounds:
    return 0, inf


def _signed_as_faces(dice: Dice) -> Bounds:
    return 0 if all(isinstance(face, str) or face >= 0 for face in dice.faces) else -inf, inf


def _counted(use: Use) -> Counter[Faces]:
    cap = use.dice.count if use.limit is None else use.limit + 1
    return Counter(dict.fromkeys(_by_worth(_any_of(use)).values(), min(cap, use.dice.count)))


def _which_show(use: Use) -> FaceMerge:
    return FaceMerge(tuple((frozenset([face]), 1) for face in use.dice.faces))


def _k(use: Use) -> int:
    """Within the dice: measuring refuses any other."""
    return min(max(use.numbers[0], 1), use.dice.count)


def _from_nearer_end(use: Use) -> FaceMerge:
    k, count = _k(use), use.dice.count
    return FaceMerge((), highest=count + 1 - k) if 2 * k > count else FaceMerge((), lowest=k)


def _below_and_at_limit(use: Use) -> list[Faces] | None:
    if (limit := use.limit) is None:
        return None
    numbers = [face for face in use.dice.faces if isinstance(face, int)]
    return [frozenset(n for n in numbers if n < limit), frozenset({limit} & set(numbers))]


def _up_to_total(use: Use) -> list[Faces] | None:
    numbers = [face for face in use.dice.faces if isinstance(face, int)]
    if min(numbers) < 0:
        return None
    total = fixed_number(use.goal, use.node.parts[0], use.call)
    return [frozenset([n]) for n in numbers if n <= total]


_TABLE = (
    Word(
        "sum",
        "the sum",
        "die Summe",
        lambda throws, use: np.array(throws.numbers) @ throws.counts,
        crib=(("sum", 17, N_("all dice added")),),
        bounds=_signed_as_faces,
        without_keeping=lambda use: FaceMerge((), sum=True),
    ),
    Word(
        "product",
        "the product",
        "das Produkt",
        _product,
        crib=(("product", 216, N_("all multiplied")),),
        needs_numbers=True,
        bounds=_signed_as_faces,
    ),
    Word(
        "min",
        "the lowest die",
        "die niedrigste Zahl",
        lambda throws, use: throws.ordered[0],
        crib=(("min", 1, N_("the lowest die")),),
        fewest_dice=lambda use: 1,
        needs_numbers=True,
        bounds=_signed_as_faces,
        without_keeping=lambda use: FaceMerge((), lowest=1),
        with_keeping=_below_and_at_limit,
    ),
    Word(
        "max",
        "the highest die",
        "die höchste Zahl",
        lambda throws, use: throws.ordered[-1],
        crib=(("max", 6, N_("the highest die")),),
        fewest_dice=lambda use: 1,
        needs_numbers=True,
        bounds=_signed_as_faces,
        without_keeping=lambda use: FaceMerge((), highest=1),
        with_keeping=_below_and_at_limit,
    ),
    Word(
        "lowest",
        "the sum of the k lowest dice (k is {k})",
        "die Summe der k niedrigsten Würfel (k ist {k})",
        lambda throws, use: throws.ordered[: use.numbers[0]].sum(axis=0),
        crib=(("lowest(2)", 4, N_("two lowest added")),),
        arguments=("k",),
        example="lowest(2)",
        needs_numbers=True,
        bounds=_signed_as_faces,
        without_keeping=lambda use: FaceMerge((), lowest=_k(use)),
    ),
    Word(
        "highest",
        "the sum of the k highest dice (k is {k})",
        "die Summe der k höchsten Würfel (k ist {k})",
        lambda throws, use: throws.ordered[-use.numbers[0] :].sum(axis=0),
        crib=(("highest(2)", 10, N_("two highest added")),),
        arguments=("k",),
        example="highest(2)",
        needs_numbers=True,
        bounds=_signed_as_faces,
        without_keeping=lambda use: FaceMerge((), highest=_k(use)),
    ),
    Word(
        "die",
        "the k-th lowest die (k is {k})",
        "die Zahl des k-ten Würfels von unten (k ist {k})",
        lambda throws, use: throws.ordered[use.numbers[0] - 1],
        crib=(("die(4)", 4, N_("the fourth lowest")),),
        arguments=("k",),
        example="die(1)",
        fewest_dice=lambda use: use.numbers[0],
        needs_numbers=True,
        bounds=_signed_as_faces,
        without_keeping=_from_nearer_end,
        with_keeping=_below_and_at_limit,
    ),
    Word(
        "distinct",
        "the number of different faces",
        "die Anzahl verschiedener Seiten",
        lambda throws, use: (throws.counts > 0).sum(axis=0),
        crib=(("distinct", 4, N_("different faces")),),
        bounds=_from_zero,
        without_keeping=_which_show,
    ),
    Word(
        "kind",
        "the size of the largest group of equal faces",
        "die größte Anzahl gleicher Seiten",
        lambda throws, use: throws.counts.max(axis=0).astype(np.int64),
        crib=(("kind", 2, N_("most dice alike")),),
        bounds=_from_zero,
    ),
    Word(
        "pairs",
        "the number of separate pairs",
        "die Anzahl getrennter Paare",
        lambda throws, use: (throws.counts // 2).sum(axis=0, dtype=np.int64),
        crib=(("pairs", 1, N_("separate pairs")),),
        bounds=_from_zero,
    ),
    Word(
        "straight",
        "the length of the longest run",
        "die Länge der längsten Straße",
        _straight,
        crib=(("straight", 2, N_("longest run")),),
        any_size=True,
        needs_numbers=True,
        bounds=_from_zero,
        without_keeping=_which_show,
    ),
    Word(
        "sets",
        "the number of separate sets of {dice} adding up to {total}",
        "die Anzahl getrennter Gruppen aus je {dice} mit der Summe {total}",
        _sets,
        crib=(("sets(7, 2)", 2, N_("2-dice sets of 7")),),
        arguments=("total", "dice"),
        example="sets(6, 2)",
        needs_numbers=True,
        bounds=_from_zero,
        with_keeping=_up_to_total,
    ),
    Word(
        "count",
        "the number of dice showing {any_face}",
        "die Anzahl der {any_face} zeigenden Würfel",
        lambda throws, use: throws.symbols(_any_of(use)),
        crib=(
            ("count(3)", 2, N_("dice showing 3")),
            ("count(1, 6)", 2, N_("showing 1 or 6")),
            ("count(1..3)", 3, N_("showing 1 to 3")),
            ("count(even)", 2, N_("also odd, or a name")),
        ),
        arguments=("any_face",),
        example="count(6)",
        bounds=_from_zero,
        tallies=_counted,
        rises=True,
    ),
    Word(
        "has",
        "separate dice show {each_face}",
        "verschiedene Würfel zeigen {each_face}",
        _has,
        crib=(("has(3, 3, 6)", True, N_("each face on a die of its own")),),
        arguments=("each_face",),
        example="has(4, 5, 6)",
        is_condition=True,
        tallies=_wanted,
        rises=True,
    ),
    Word(
        "groups",
        "one face shows {sizes}",
        "eine Seite erscheint {sizes}",
        _groups,
        crib=(("groups(2, 1)", True, N_("one face at least twice, another at least once")),),
        arguments=("sizes",),
        example="groups(3, 2)",
        is_condition=True,
    ),
    Word(
        "can_sum",
        "you can pick {some_dice} adding up to {total}",
        "aus {some_dice} lässt sich die Summe {total} bilden",
        _can_sum,
        crib=(("can_sum(8) and can_sum(7, 2)", True, N_("some dice make 8, and two dice make 7")),),
        arguments=("total", "some_dice"),
        example="can_sum(7)",
        is_condition=True,
        needs_numbers=True,
        with_keeping=_up_to_total,
    ),
    Word(
        "poker",
        "the poker rank",
        "die Pokerstufe",
        _poker,
        crib=(("poker", 1, N_("poker rank, 0 to 7")),),
        reserved=False,
        bounds=lambda dice: (0, 7),
    ),
    Word(
        "matches",
        "the number of dice that match a rival die",
        "die Anzahl der zu einem gegnerischen passenden Würfel",
        _matches,
        needs_rival=True,
        reserved=False,
        bounds=_from_zero,
    ),
    Word(
        "ahead",
        "the number of pairs in which your die is higher",
        "die Anzahl der Paare mit höherem eigenen Würfel",
        lambda throws, use: _pairs_won(throws, throws.rival),
        needs_numbers=True,
        any_size=True,
        needs_rival=True,
        reserved=False,
        bounds=_from_zero,
    ),
    Word(
        "behind",
        "the number of pairs in which your die is lower",
        "die Anzahl der Paare mit niedrigerem eigenen Würfel",
        lambda throws, use: _pairs_won(throws.rival, throws),
        needs_numbers=True,
        any_size=True,
        needs_rival=True,
        reserved=False,
        bounds=_from_zero,
    ),
    # What looks back is kept in the machine's memory.
    Word(
        "roll",
        "the number of the roll",
        "die Nummer des Wurfs",
        None,
        kind="roll",
        bounds=lambda dice: (1, inf),
    ),
    Word(
        "seen",
        "the number of different faces seen so far",
        "die Anzahl bisher gesehener verschiedener Seiten",
        None,
        kind="seen",
        bounds=lambda dice: (1, len(dice.faces)),
        without_keeping=_which_show,
    ),
    # These take any value, and are worded around it.
    *(
        Word(name, "", "", None, arguments=("value",), example=f"{name}(sum)", kind="history")
        for name in ("prev", "first", "total")
    ),
    Word("abs", "", "", None, arguments=("value",), example="abs(sum - 7)", kind="unary"),
)
WORDS = {word.name: word for word in _TABLE}


def names_faces(node: Node) -> bool:
    """Whether its arguments are faces."""
    arguments = WORDS[node.word].arguments if node.kind == "measure" else ()
    return "any_face" in arguments or "each_face" in arguments
