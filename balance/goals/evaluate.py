"""Works out a node for many throws at once, undecided values included."""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from balance.arrays import Array
from balance.errors import TooBigError
from balance.goals.syntax import Node
from balance.text.language import say

UNDECIDED, BY_ZERO = 1, 2
LARGEST = 2**61

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Values(NamedTuple):
    """`gap` marks what has no value. A division by zero is carried along, not raised,
    so that a guard such as `count(6) > 0 and ...` can still discard it."""

    number: Any  # an array, or one number for all
    gap: Array | None = None

    @property
    def true(self) -> Any:
        """Where it is decided and not 0."""
        return self.number != 0 if self.gap is None else (self.number != 0) & (self.gap == 0)

    @property
    def false(self) -> Any:
        """Where it is decided and 0."""
        return self.number == 0 if self.gap is None else (self.number == 0) & (self.gap == 0)

    @property
    def by_zero(self) -> Any:
        """Where working it out divides by zero."""
        return np.False_ if self.gap is None else self.gap == BY_ZERO

    @property
    def known(self) -> Any:
        """The numbers as int64, with 0 in the gaps."""
        number = np.asarray(self.number)
        if self.gap is not None:
            number = np.where(self.gap == 0, number, 0)
        if number.dtype != bool and _size(number) > LARGEST:
            raise TooBigError(
                say("the goal would have to remember or rank numbers of 19 digits or more")
            )
        return number.astype(np.int64, copy=False)


def stacked(values: list[Values], count: int) -> Values:
    """Several values as one table, [value, throw]."""
    if len(values) == 1 and values[0].gap is None:
        number = np.asarray(values[0].number)
        if number.dtype == bool and number.ndim:
            return Values(number[None])
    number, gap = np.zeros((2, len(values), count), np.int64)
    for row, value in enumerate(values):
        number[row] = value.known
        if value.gap is not None:
            gap[row] = value.gap
    return Values(number, None if all(value.gap is None for value in values) else gap)


def either(where: Array, one: Values, other: Values) -> Values:
    """Takes `one` where the mask is true, and `other` elsewhere."""
    gaps = (0 if value.gap is None else value.gap for value in (one, other))
    return Values(np.where(where, one.number, other.number), np.where(where, *gaps))


def evaluate(node: Node, look_up: Callable[[Node], Values | None]) -> Values:
    """Works out a node from its parts.

    `look_up` gives the nodes that need dice, a call or a memory, and None for the rest.
    """
    if node.kind == "number":
        return Values(node.number)
    if (found := look_up(node)) is not None:
        return found
    if node.kind == "in":
        value = evaluate(node.parts[0], look_up)
        within = Values(False)
        for item in node.parts[1:]:
            if item.kind == "range":
                low, high = (evaluate(end, look_up) for end in item.parts)
                hit = _logic("and", _apply(">=", value, low), _apply("<=", value, high))
            else:
                hit = _apply("==", value, evaluate(item, look_up))
            within = _logic("or", within, hit)
        return within
    if node.kind == "if":
        return _choose(node, look_up)
    left, *rest = (evaluate(part, look_up) for part in node.parts)
    if node.kind == "unary":
        if node.word == "not":
            return Values(left.number == 0, left.gap)
        return Values(abs(left.number) if node.word == "abs" else -_counted(left), left.gap)
    if node.kind == "logic":
        return _logic(node.word, left, rest[0])
    if node.kind == "extreme":
        return reduce(partial(_extreme, node.word), rest, left)
    if node.kind == "arithmetic":
        return _calculate(node.word, left, rest[0])
    first, *others = map(_apply, node.word.split(), [left, *rest], rest)
    for link in others:
        first = _logic("and", first, link)
    return first


def _counted(value: Values) -> Any:
    """Its number, with 1 for true: numpy would add truths as `or` does."""
    number = value.number
    if isinstance(number, int):
        return int(number)
    return number.astype(np.int64) if number.dtype == bool else number


def _choose(node: Node, look_up: Callable[[Node], Values | None]) -> Values:
    condition = evaluate(node.parts[0], look_up)
    if condition.gap is None and not np.ndim(condition.number):
        chosen = evaluate(node.parts[1 if condition.number else 2], look_up)
        return Values(_counted(chosen), chosen.gap)
    branches = [evaluate(part, look_up) for part in node.parts[1:]]
    numbers = [_counted(branch) for branch in branches]
    if max(map(_size, numbers)) > LARGEST:
        numbers = [np.asarray(number, object) for number in numbers]
    number = np.where(condition.true, *numbers)
    if all(value.gap is None for value in (condition, *branches)):
        return Values(number)
    gap = either(condition.true, *(Values(0, branch.gap) for branch in branches)).gap
    own = 0 if condition.gap is None else condition.gap
    return Values(number, np.where(own, own, np.asarray(gap)))


def _apply(sign: str, left: Values, right: Values) -> Values:
    return Values(OPERATORS[sign](left.number, right.number), worse(left.gap, right.gap))


def worse(one: Any, other: Any) -> Any:
    """The gaps of what is worked out from two values."""
    return other if one is None else one if other is None else np.maximum(one, other)


def _size(number: Any) -> int:
    return abs(number) if isinstance(number, int) else int(np.max(np.abs(number)))


def _calculate(sign: str, left: Values, right: Values) -> Values:
    a, b, gap = _counted(left), _counted(right), worse(left.gap, right.gap)
    if sign in ("//", "%") and np.any(b == 0):
        # Undecided divided by zero stays undecided, as in SQL.
        gap = worse(gap, np.where(right.false & (left.true | left.false), BY_ZERO, 0))
        b = b + (b == 0)
    if (_size(a) + 1) * (_size(b) + 1) > LARGEST:
        a, b = (n if isinstance(n, int) else n.astype(object) for n in (a, b))
    return Values(OPERATORS[sign](a, b), gap)


def _extreme(word: str, left: Values, right: Values) -> Values:
    a, b, gap = left.number, right.number, worse(left.gap, right.gap)
    if isinstance(a, int) and isinstance(b, int):
        return Values(max(a, b) if word == "max" else min(a, b), gap)
    if max(_size(a), _size(b)) > LARGEST:
        a, b = np.asarray(a, object), np.asarray(b, object)
    return Values(np.maximum(a, b) if word == "max" else np.minimum(a, b), gap)


def _logic(word: str, left: Values, right: Values) -> Values:
    number = left.true & right.true if word == "and" else left.true | right.true
    gap = worse(left.gap, right.gap)
    if gap is not None:
        settled = left.false | right.false if word == "and" else number
        gap = np.where(settled & ~left.by_zero, 0, gap)
    return Values(number, gap)
