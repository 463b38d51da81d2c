"""Seeded writers of terms, for colours and for what the cards where players meet add."""

import re

from tests.oracle import terms as t
from tests.oracle.cards import Writer

READS_DICE = re.compile(
    r"\b(?!(?:roll|x|prev|first|total|abs|and|or|not|in|if)\b|min\(|max\()[a-z]"
)
LOOKS_BACK = re.compile(r"\b(prev|first|total|seen|roll)\b")


class ColourWriter(Writer):
    def __init__(self, rng, dice, colours, calls, throws_made, numbers_only=False):
        if numbers_only:  # a named face will be wild, so values that need numbers may be used
            dice = tuple(tuple(t.numbers(sides)) for sides in dice)
        super().__init__(rng, dice, calls, throws_made)
        self.probes = [tuple(x._replace(colours=colours) for x in h) for h in self.probes]
        self.by_colour = {}
        for colour in filter(None, dict.fromkeys(colours)):
            those = [sides for sides, c in zip(dice, colours, strict=True) if c == colour]
            self.by_colour[colour] = type(self)(rng, those, (), calls, throws_made)

    def pick(self, options):
        return self.draw.choice(options)

    def coloured(self, make):
        colour = self.pick(list(self.by_colour))
        part = until(lambda: make(self.by_colour[colour]), lambda p: READS_DICE.search(p.text))
        return t.of(part, colour)

    def value(self, depth):
        luck = self.draw.random()
        if self.by_colour and luck < (0.2 if depth else 0.7):
            return self.coloured(lambda writer: writer.value(depth))
        if depth and luck > 0.85:
            return t.extreme(self.pick([max, min]), self.value(depth - 1), self.value(0))
        return super().value(depth)

    def condition(self, depth):
        if self.by_colour and self.draw.random() < 0.25:
            return self.coloured(lambda writer: writer.condition(depth))
        return super().condition(depth)

    def line(self):
        simple = [lambda: t.has(self.face())] * 2 + [lambda: t.has(self.face(), self.face())]
        return self.one_of([*simple, lambda: self.condition(0), lambda: self.condition(1)])


def until(make, good):
    while not good(made := make()):
        pass
    return made


class TableWriter(ColourWriter):
    """Also writes conditions as numbers, `if` and `poker`, and terms of other throws."""

    throws = ()

    def reading(self, dice, calls, throws):
        """`throws` may hold "new" and "rival"."""
        rng, self.throws = self.draw, throws
        self.one_throw = TableWriter(rng, dice, (), calls, 1)

        def new(later):
            some = tuple(not later or rng.random() < 0.6 for _ in dice)
            return some if any(some) else (True, *some[1:])  # a roll throws at least one die

        def marked(history):
            rival = tuple(map(rng.choice, dice))
            return tuple(x._replace(new=new(n), rival=rival) for n, x in enumerate(history))

        self.probes = list(map(marked, self.probes))
        return self

    def of_throw(self, make):
        part = until(make, lambda p: READS_DICE.search(p.text) and not LOOKS_BACK.search(p.text))
        return t.of(part, self.pick(self.throws))

    def leaf(self):
        luck = self.draw.random()
        if "rival" in self.throws and luck < 0.35:
            return self.pick([t.MATCHES] + [t.AHEAD, t.BEHIND] * self.numeric)
        return t.POKER if luck > (0.5 if self.size > 4 else 0.88) else super().leaf()

    def value(self, depth):
        luck = self.draw.random()
        if self.throws and luck < (0.15 if depth else 0.4):
            return self.of_throw(lambda: self.one_throw.value(depth))
        if not depth or luck < 0.65:
            return super().value(depth)

        def test():
            return self.condition(depth - 1)

        def part():
            return self.value(depth - 1)

        def either():
            return self.one_of([part, part, test, lambda: self.pick([0, 1, 3, -1])])

        def guarded():
            divisor = part()
            bracketed = t.Term(f"({divisor})", divisor.on, recalls=divisor.recalls)
            quotient = t.calculate(self.pick([6, part()]), self.pick(["//", "%"]), bracketed)
            return t.branch(t.compare(divisor, "==", 0), either(), quotient)

        makers = [lambda: t.branch(test(), either(), either())] * 3
        makers += [lambda: t.calculate(test(), self.pick("+-*"), either())] * 2
        makers += [lambda: t.calculate(either(), self.pick("+-*"), test()), guarded]
        return self.lively(lambda: self.one_of([*makers, lambda: t.minus(test())]))

    def condition(self, depth):
        luck = self.draw.random()
        if self.throws and luck < 0.15:
            return self.of_throw(lambda: self.one_throw.condition(depth))
        if self.throws and luck < 0.3:
            other = self.of_throw(lambda: self.one_throw.value(0))
            return t.compare(self.value(depth), self.pick(list(t.COMPARISONS)), other)
        return super().condition(depth)

    def gain(self):
        """What a throw adds to a total that never falls."""
        gains = [t.count(self.face()), t.KIND, t.DISTINCT, t.POKER, t.has(self.face())]
        gains += [t.SUM] * 3 * (min(self.numbers, default=-1) >= 0)
        gain = self.pick(gains)
        if self.throws and self.draw.random() < 0.5:
            gain = t.of(gain, "new")
        return self.pick([gain, gain, t.branch(t.has(self.face()), 0, gain)])
