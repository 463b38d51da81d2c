"""Hypothesis strategies for whole cards, on pools small enough for brute force."""

import os
import random

from hypothesis import settings
from hypothesis import strategies as st

from tests.oracle import terms as t
from tests.oracle.rules import Card, d, throws

POOLS = [
    (d(3),) * 2,
    (d(2),) * 2,
    (d(2),) * 3,
    (d(3),),
    (d(4),),
    (d(3),) * 3,
    (d(2),) * 4,
    (d(4),) * 2,
    (d(2), d(3)),
    (d(2), d(2), d(3)),
    ((1, 1, 2, 4),) * 2,
    ((0, 1, 3),) * 3,
    ((-1, 0, 2),) * 2,
    ((1, 4), (2, 2, 3)),
    (("sword", "sword", "skull", "coin"),) * 2,
    (("sword", "skull"),) * 3,
    ((1, 2, "skull"),) * 2,
    (d(2), (2, "coin", "coin")),
]
FORMS = ["plain", "then", "every", "finally", "contest", "finally contest", "relay"]
HISTORIES = 250  # about the most that one card may have, so that brute force stays quick


def examples(number):
    """Settings for a test. `ORACLE_EFFORT=10 pytest tests/odds` tries ten times as many cards."""
    return settings(max_examples=number * int(os.environ.get("ORACLE_EFFORT", "1")))


class Writer:
    """Draws the terms of one card, taking constants from values that really come up."""

    def __init__(self, draw, dice, calls, throws_made):
        self.draw = draw
        self.size = len(dice)
        self.faces = list(dict.fromkeys(t.shown(face for sides in dice for face in sides)))
        self.numbers = sorted(t.numbers(self.faces))
        self.numeric = len(self.numbers) == len(self.faces)
        self.x_is_number = all(isinstance(call, int) for call in calls)
        self.x_is_face = all(call in self.faces for call in calls)
        self.x_is_size = all(call in range(1, self.size + 1) for call in calls)
        rng = random.Random(0)
        self.probes = [
            tuple(
                t.Throw(tuple(map(rng.choice, dice)), rng.choice(calls))
                for _ in range(1 + n % throws_made)
            )
            for n in range(24)
        ]

    def pick(self, options):
        return options[self.draw(st.integers(0, len(options) - 1))]

    def one_of(self, makers):
        return self.pick(makers)()

    def outcomes(self, term):
        return sorted({term.on(history) for history in self.probes} - {t.UNDECIDED})

    def constant(self, value):
        return self.pick(self.outcomes(value) or [0])

    def lively(self, make):
        """Try a few times for a term that is not always the same."""
        for _ in range(3):
            term = make()
            if len(self.outcomes(term)) > 1:
                break
        return term

    def some(self, make, most):
        return [make() for _ in range(self.pick(range(1, most + 1)))]

    def face(self):
        return self.pick([t.X] * 3 * self.x_is_face + self.faces)

    def k(self):
        return self.pick([t.X] * self.x_is_size + list(range(1, self.size + 1)))

    def target(self, k):
        return self.pick([t.X] * self.x_is_number + self.outcomes(t.lowest(k)))

    def leaf(self):
        makers = [lambda: t.count(*self.some(self.face, 2))] * (1 + 3 * self.x_is_face)
        makers += [lambda: self.pick([t.PAIRS, t.KIND, t.DISTINCT])] * 2
        makers += [lambda: self.pick([t.SEEN, t.ROLL])]
        if self.numbers:
            makers += [lambda: t.SUM] * 2 + [lambda: self.pick([t.EVENS, t.ODDS])]
            makers += [lambda: t.count_range(*sorted(self.pick(self.numbers) for _ in "ab"))]
        if self.numeric:
            makers += [lambda: self.pick([t.MAX, t.MIN, t.PRODUCT, t.STRAIGHT])] * 2
            makers += [lambda: self.pick([t.highest, t.lowest, t.die])(self.k())]
            makers += [lambda: t.sets(self.target(k := self.k()), k)]
        return self.one_of(makers)

    def value(self, depth):
        if depth == 0:
            return self.lively(self.leaf)

        def part():
            return self.value(depth - 1)

        def operand():
            return self.one_of([part, part, lambda: self.pick([2, 3, -1, -2])])

        def divided():
            never_zero = [lambda: self.pick([2, 3, -2, t.KIND, t.ROLL, t.prev(t.DISTINCT)])]
            never_zero += [lambda: t.calculate(t.absolute(part()), "+", 1)]
            return t.calculate(part(), self.pick(["%", "//"]), self.one_of(never_zero))

        def looking_back(value):
            return self.pick([t.prev, t.total, t.first])(value)

        makers = [
            lambda: self.value(0),
            lambda: looking_back(looking_back(part())),
            lambda: t.total(part()),
            lambda: t.total(self.condition(depth - 1)),
            lambda: self.pick([t.prev, t.prev, t.first])(part()),
            lambda: t.calculate(value := part(), "-", self.pick([t.prev, t.first])(value)),
            lambda: t.calculate(part(), self.pick("+-*"), operand()),
            divided,
            lambda: self.pick([t.minus, t.absolute])(t.calculate(operand(), "-", part())),
        ]
        makers += [lambda: t.calculate(part(), self.pick("*+-"), t.X)] * 3 * self.x_is_number
        return self.lively(lambda: self.one_of(makers))

    def condition(self, depth):
        def sign():
            return self.pick(list(t.COMPARISONS))

        def against(value):
            makers = [lambda: self.constant(value)] * 4
            makers += [lambda: self.pick([t.prev, t.first])(value), lambda: self.value(0)]
            return self.one_of(makers + [lambda: t.X] * 2 * self.x_is_number)

        def comparison():
            value = self.value(depth)
            return t.compare(value, sign(), against(value))

        def chain():
            value = self.value(depth)
            return t.compare(against(value), sign(), value, sign(), against(value))

        def member():
            value = self.value(depth)
            low, high = sorted(self.constant(value) for _ in "ab")
            last = self.pick([high] + [t.X] * self.x_is_number)
            return self.pick([t.among(value, low, last), t.between(value, low, high)])

        def pattern():
            makers = [lambda: t.has(*self.some(self.face, min(3, self.size)))] * 2
            makers += [lambda: t.groups(*self.some(lambda: self.pick([2, 1, 3][: self.size]), 2))]
            if self.numeric:
                makers += [lambda: t.can_sum(self.target(self.k()))]
                makers += [lambda: t.can_sum(self.target(k := self.k()), k)]
            return self.one_of(makers)

        def part():
            return self.condition(depth - 1)

        def guarded():
            divisor = self.value(depth - 1)
            quotient = t.calculate(self.value(0), self.pick(["//", "%"]), divisor)
            test = t.compare(quotient, sign(), self.pick([1, 0, 2]))
            if_not_zero = t.both(t.compare(divisor, "!=", 0), test)
            return self.pick([if_not_zero, t.either(t.compare(divisor, "==", 0), test)])

        makers = [comparison] * 4 + [pattern, pattern, chain, member]
        if depth:
            makers += [lambda: self.pick([t.both, t.either])(part(), part())] * 3
            makers += [lambda: t.negate(part()), guarded]
        return self.lively(lambda: self.one_of(makers))

    def rare(self, depth):
        """A condition that is met, but not so often that nothing is left to play for."""
        condition = self.condition(depth)
        met = [condition.on(history) for history in self.probes]
        return t.negate(condition) if met.count(True) > 2 * met.count(False) > 0 else condition


@st.composite
def cards(draw, forms=FORMS, players=(1, 2, 3), histories=HISTORIES):
    def pick(options):
        return draw(st.sampled_from(options))

    form, dice, seats = pick(forms), pick(POOLS), pick(players)
    faces = tuple(dict.fromkeys(face for sides in dice for face in sides))
    calls, call_each, keep = (None,), False, "no"
    if form != "relay":
        keep = pick(["yes", "lock", "no"])
        if pick([False, False, True]):
            calls = pick([faces[:2], faces[:-3:-1], (0, 1), (1, -1), range(1, 3), range(2, 5)])
            call_each = pick([True, False])

    branches = len(throws(dice, ())) * (len(calls) if call_each else 1)
    turns = seats if form == "relay" else 1
    fitting = [n for n in range(1, 5) if branches ** (n * turns) <= histories] or [1]
    rolls = pick([fitting[-1]] * 3 + fitting)

    writer = Writer(draw, dice, calls, rolls * turns)
    depth = pick([1, 0, 2])
    unless = writer.rare(pick([0, 1])) if pick([False, False, True]) else None
    parts = {"unless": unless, "calls": calls, "call_each": call_each, "players": seats}
    if "contest" in form:
        stages = (writer.condition(pick([0, 1])),) if pick([False, False, True]) else ()
        parts |= {"contest": pick(["most", "least"]), "score": writer.value(depth)}
    else:
        length = pick([2, 2, 3][: max(1, rolls)]) if form == "then" else 1
        write = writer.rare if form in ("plain", "finally", "relay") else writer.condition
        stages = tuple(write(depth) for _ in range(length))
    word = "" if form in ("plain", "then", "contest") else form.split()[0]
    return Card(dice, rolls, keep, stages, word, **parts)
