"""Values and conditions that print as goal text and are judged on a list of real throws.

Nothing here or elsewhere in this folder may import from `balance`: it is the second opinion.
"""

import math
import operator
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

UNDECIDED = None
# How tightly a term binds. Printing as few brackets as possible tests the parser too.
OR, AND, NOT, COMPARE, ADD, MULTIPLY, MINUS, ATOM = range(8)

ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
}
COMPARISONS = {
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
    "!=": operator.ne,
}


class Throw(NamedTuple):
    faces: tuple
    call: int | str | None
    colours: tuple = ()  # one for each face
    new: tuple = ()  # for each face, whether this roll threw it
    rival: tuple = ()  # the faces of the opponent's throw


@dataclass(frozen=True, repr=False)
class Term:
    text: str
    on: Callable  # takes the history: a tuple of throws, the current one last
    binds: int = ATOM
    # Functions of a history. Where they all agree on two histories, later throws are judged alike.
    recalls: tuple = ()

    def __repr__(self):
        return self.text

    def within(self, binds):
        return self.text if self.binds >= binds else f"({self.text})"


def term(item):
    """A number or the name of a face as a term; a term as it is."""
    if isinstance(item, Term):
        return item
    return Term(str(item), lambda _: item, MINUS if str(item).startswith("-") else ATOM)


def of_throw(name, rule, *items):
    """A term that needs only the current faces and its own arguments."""
    items = [term(item) for item in items]
    text = f"{name}({', '.join(item.text for item in items)})" if items else name
    return Term(text, lambda history: rule(history[-1].faces, *(i.on(history) for i in items)))


def recalled(*parts):
    return tuple(recall for part in parts for recall in part.recalls)


def computed(text, binds, rule, *parts):
    """A term that is undecided whenever one of its parts is."""

    def on(history):
        values = [part.on(history) for part in parts]
        return UNDECIDED if UNDECIDED in values else rule(*values)

    return Term(text, on, binds, recalled(*parts))


@cache
def symbols(face):
    """What a face shows: `2 sword+shield` is a sword, a sword and a shield."""
    if isinstance(face, int):
        return (face,)
    parts = (part.rpartition(" ") for part in face.split("+"))
    return tuple(name for times, _, name in parts for _ in range(int(times or 1)))


def shown(faces):
    return [symbol for face in faces for symbol in symbols(face)]


def numbers(faces):
    return [face for face in faces if isinstance(face, int)]


def longest_run(faces):
    runs = (
        length
        for start in set(faces)
        for length in range(1, len(set(faces)) + 1)
        if all(start + step in faces for step in range(length))
    )
    return max(runs, default=0)


def most_sets(faces, target, size):
    best = 0
    for chosen in combinations(faces, size):
        if sum(chosen) == target:
            rest = list((Counter(faces) - Counter(chosen)).elements())
            best = max(best, 1 + most_sets(rest, target, size))
    return best


def has_groups(faces, *sizes):
    return any(
        all(faces.count(face) >= size for face, size in zip(chosen, sizes, strict=True))
        for chosen in permutations(set(faces), len(sizes))
    )


def adds_up(faces, target, size=None):
    sizes = range(1, len(faces) + 1) if size is None else [size]
    return any(sum(chosen) == target for n in sizes for chosen in combinations(faces, n))


def poker_rank(faces):
    applies = [
        True,
        has_groups(faces, 2),
        has_groups(faces, 2, 2),
        has_groups(faces, 3),
        longest_run(numbers(faces)) >= 5,
        has_groups(faces, 3, 2),
        has_groups(faces, 4),
        has_groups(faces, 5),
    ]
    return max(rank for rank, true in enumerate(applies) if true)


def pair_by_pair(name, beats):
    def on(history):
        throws = history[-1].faces, history[-1].rival
        return sum(map(beats, *(sorted(faces, reverse=True) for faces in throws)))

    return Term(name, on)


def faces_seen(history):
    return frozenset(face for throw in history for face in throw.faces)


SUM = of_throw("sum", lambda faces: sum(numbers(faces)))
PRODUCT = of_throw("product", math.prod)
MIN = of_throw("min", lambda faces: min(faces, default=UNDECIDED))
MAX = of_throw("max", lambda faces: max(faces, default=UNDECIDED))
DISTINCT = of_throw("distinct", lambda faces: len(set(faces)))
KIND = of_throw("kind", lambda faces: max(map(faces.count, faces), default=0))
PAIRS = of_throw("pairs", lambda faces: sum(faces.count(face) // 2 for face in set(faces)))
STRAIGHT = of_throw("straight", longest_run)
EVENS = of_throw("count(even)", lambda faces: sum(n % 2 == 0 for n in numbers(faces)))
ODDS = of_throw("count(odd)", lambda faces: sum(n % 2 == 1 for n in numbers(faces)))
POKER = of_throw("poker", poker_rank)
MATCHES = Term("matches", lambda h: (Counter(h[-1].faces) & Counter(h[-1].rival)).total())
AHEAD, BEHIND = pair_by_pair("ahead", operator.gt), pair_by_pair("behind", operator.lt)
ROLL = Term("roll", len, recalls=(len,))
SEEN = Term("seen", lambda history: len(faces_seen(history)), recalls=(faces_seen,))
X = Term("x", lambda history: history[-1].call)


def count(*wanted):
    return of_throw("count", lambda faces, *wanted: sum(s in wanted for s in shown(faces)), *wanted)


def count_range(low, high):
    return of_throw(f"count({low}..{high})", lambda f: sum(low <= n <= high for n in numbers(f)))


def highest(k):
    return of_throw("highest", lambda faces, k: sum(sorted(faces)[-k:]), k)


def lowest(k):
    return of_throw("lowest", lambda faces, k: sum(sorted(faces)[:k]), k)


def die(k):
    return of_throw(
        "die", lambda faces, k: sorted(faces)[k - 1] if k <= len(faces) else UNDECIDED, k
    )


def sets(target, size):
    return of_throw("sets", most_sets, target, size)


def has(*wanted):
    return of_throw("has", lambda faces, *wanted: Counter(wanted) <= Counter(shown(faces)), *wanted)


def groups(*sizes):
    return of_throw("groups", has_groups, *sizes)


def can_sum(target, *size):
    return of_throw("can_sum", adds_up, target, *size)


def of(part, which):
    """On the dice of a colour, on the `new` ones, or on those of the `rival`."""

    def those(throw):
        if which == "rival":
            return Throw(throw.rival, throw.call)
        chosen = throw.new if which == "new" else [c == which for c in throw.colours]
        return Throw(
            tuple(f for f, yes in zip(throw.faces, chosen, strict=True) if yes), throw.call
        )

    def narrowed(rule):
        return lambda history: rule(tuple(map(those, history)))

    text = f"{part.within(ATOM)} of {which}"
    return Term(text, narrowed(part.on), recalls=tuple(map(narrowed, part.recalls)))


def branch(condition, yes, no):
    """`if(C, V, W)`."""
    yes, no = term(yes), term(no)

    def on(history):
        true = condition.on(history)
        value = UNDECIDED if true is UNDECIDED else (yes if true else no).on(history)
        return UNDECIDED if value is UNDECIDED else int(value)

    return Term(f"if({condition}, {yes}, {no})", on, recalls=recalled(condition, yes, no))


def extreme(pick, *values):
    """`max(V, W)` or `min(V, W)`."""
    values = [term(value) for value in values]
    return computed(f"{pick.__name__}({', '.join(map(str, values))})", ATOM, pick, *values)


def prev(value):
    def on(history):
        return value.on(history[:-1]) if len(history) > 1 else UNDECIDED

    return Term(f"prev({value})", on, recalls=(value.on, *value.recalls))


def first(value):
    def on(history):
        return value.on(history[:1]) if len(history) > 1 else UNDECIDED

    return Term(f"first({value})", on, recalls=(lambda history: value.on(history[:1]),))


def total(part):
    @lru_cache(maxsize=2000)
    def on(history):
        return on(history[:-1]) + (part.on(history) or 0) if history else 0

    return Term(f"total({part})", on, recalls=(on, *part.recalls))


def calculate(left, sign, right):
    left, right = term(left), term(right)
    binds = ADD if sign in "+-" else MULTIPLY
    text = f"{left.within(binds)} {sign} {right.within(binds + 1)}"
    return computed(text, binds, ARITHMETIC[sign], left, right)


def minus(value):
    return computed(f"-{value.within(MINUS)}", MINUS, operator.neg, value)


def absolute(value):
    return computed(f"abs({value})", ATOM, abs, value)


def compare(*chain):
    """`compare(a, "<", b)`, or a chain such as `compare(a, "<", b, "<=", c)`."""
    values, signs = [term(item) for item in chain[::2]], chain[1::2]
    text, judged = values[0].text, term(True)
    for sign, (left, right) in zip(signs, pairwise(values), strict=True):
        text += f" {sign} {right}"
        judged = both(judged, computed("", COMPARE, COMPARISONS[sign], left, right))
    return Term(text, judged.on, COMPARE, recalled(*values))


def among(value, *options):
    text = f"{value} in ({', '.join(map(str, options))})"
    return computed(text, COMPARE, lambda v, *options: v in options, value, *map(term, options))


def between(value, low, high):
    return computed(f"{value} in {low}..{high}", COMPARE, lambda v: low <= v <= high, value)


def negate(condition):
    return computed(f"not {condition.within(NOT)}", NOT, operator.not_, condition)


def joined(left, word, right, binds, decisive):
    def on(history):
        a = left.on(history)
        if a is decisive:
            return decisive
        b = right.on(history)
        if b is decisive:
            return decisive
        return UNDECIDED if UNDECIDED in (a, b) else not decisive

    text = f"{left.within(binds)} {word} {right.within(binds)}"
    return Term(text, on, binds, recalled(left, right))


def both(left, right):
    return joined(left, "and", right, AND, decisive=False)


def either(left, right):
    return joined(left, "or", right, OR, decisive=True)
