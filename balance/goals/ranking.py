"""Packs a score and its tie-breakers into one number, so that a contest compares only one.

Each value is a digit, which may be negative. The digits' widths follow from the goal and the dice
alone, so scores compare whoever judged them.
"""

from collections.abc import Callable
from functools import reduce
from math import inf

import numpy as np

from balance.dice.dice import MAX_SYMBOLS, Dice
from balance.errors import TooBigError
from balance.goals.evaluate import Values, worse
from balance.goals.folding import bounds_of
from balance.goals.syntax import Goal, Node
from balance.goals.words import Bounds
from balance.text.language import say
from balance.text.numbers import whole

_BITS = 61  # of all digits together


class Scale:
    """Orders the results of one goal on some dice."""

    def __init__(self, goal: Goal, dice: Dice) -> None:
        self._goal = goal
        self._widths = _widths(goal, dice) if goal.tie_breakers else [_BITS]

    def score(self, value_of: Callable[[Node], Values]) -> Values:
        """Higher is better, also for `least`. There is a gap where any value has one."""
        values = [value_of(ranking.value) for ranking in self._goal.rankings]
        packed = None
        for (node, least), value, width in zip(
            self._goal.rankings, values, self._widths, strict=True
        ):
            digit = -value.known if least else value.known
            if len(values) > 1 and np.any(abs(digit) >= 2 ** (width - 1)):
                raise TooBigError(
                    say(
                        '"{source}" goes beyond {most}, which is too large to rank beside the '
                        "other values; use smaller values or fewer tie-breakers",
                        source=self._goal.source(node),
                        most=whole(2 ** (width - 1) - 1),
                    ),
                    "goal",
                )
            packed = digit if packed is None else packed * 2**width + digit
        return Values(packed, reduce(worse, (value.gap for value in values)))

    def unpacked(self, score: int) -> tuple[int, ...]:
        """The values that make up a score, as the goal lists them."""
        rest, digits = int(score), []
        for width in self._widths[:0:-1]:
            half = 2 ** (width - 1)
            rest, digit = divmod(rest + half, 2 * half)
            digits.append(digit - half)
        values = zip(self._goal.rankings, (rest, *digits[::-1]), strict=True)
        return tuple(-digit if ranking.least else digit for ranking, digit in values)


def _widths(goal: Goal, dice: Dice) -> list[int]:
    """The bits for each value: what it needs, and an equal share of the rest if it has no bound."""
    known = {node: _reach(node, goal, dice) for node in goal.nodes if _is_given(node)}
    sizes = [max(map(abs, bounds_of(ranking.value, known))) for ranking in goal.rankings]
    needs = [_BITS if size == inf else int(size).bit_length() + 1 for size in sizes]
    widths = [0] * len(needs)
    for served, at in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        widths[at] = min(needs[at], (_BITS - sum(widths)) // (len(needs) - served))
    return widths


def _is_given(node: Node) -> bool:
    return node.kind in ("measure", "called", "roll", "seen")


def _reach(node: Node, goal: Goal, dice: Dice) -> Bounds:
    """Generous bounds. Were one too tight, the goal would be refused, and never misjudged."""
    faces = goal.calls if node.kind == "called" else dice.faces
    largest = max((abs(face) for face in faces if isinstance(face, int)), default=0)
    if node.kind == "roll":
        return 1, inf
    if node.kind == "measure" and node.word == "product":
        most = max(largest, 1) ** dice.count
    else:
        symbols = MAX_SYMBOLS * len(dice.symbols) if dice.several_symbols else 1
        most = max(max(largest, symbols) * dice.count, len(dice.faces), 7)
    return (-most, most) if most < 2**53 else (-inf, inf)
