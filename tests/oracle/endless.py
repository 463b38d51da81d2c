"""The hot potato, and scores with unlimited rolls: in floats, until what is left is negligible."""

from collections import Counter
from functools import cache, lru_cache

import numpy as np

from tests.oracle.rules import as_throw, ending, landings, openings, remembered, throws

NEGLIGIBLE = 1e-12
EQUAL = 1e-10  # moves whose figures are this close are equally good


class NeverMet(Exception):
    """The hot potato might go round for ever."""


def round_lengths(card):
    """The chance that the potato's condition is first met on throw 1, 2 and so on."""

    @cache
    def after(history):
        ways = Counter()
        for lying, p in throws(card.kinds, ()):
            longer = (*history, as_throw(card, lying, None))
            ways[None if card.stages[0].on(longer) else remembered(card, longer)] += float(p)
        return ways

    going, lengths = Counter({(): 1.0}), []
    while going.total() > NEGLIGIBLE:
        before, going = going, Counter()
        for history, p in before.items():
            for longer, q in after(history).items() if p > NEGLIGIBLE**1.5 else ():
                going[longer] += p * q
        lengths.append(going.pop(None, 0.0))
        if len(lengths) > 30 and sum(lengths[-30:]) < 1e-9 * going.total():
            raise NeverMet
    return lengths


def potato(card):
    lengths = round_lengths(card)

    @cache
    def wins(seats):
        """`seats` are those still in, in the order in which they throw."""
        if len(seats) == 1:
            return np.eye(card.players)[seats[0]]
        return sum(
            sum(lengths[out :: len(seats)]) * wins(seats[out + 1 :] + seats[:out])
            for out in range(len(seats))
        )

    return tuple(wins(tuple(range(card.players))).tolist())


@lru_cache(maxsize=4)
def endless_scores(card, chip, casual):
    """The worth, the chance of a score and that of each score, with ever longer histories."""
    for depth in (8, 16, 32, 64, 128, 256):
        *figures, cut = Choices(card, chip, casual, depth).best()
        if cut < NEGLIGIBLE:
            return figures
    raise AssertionError("play does not stop")


def stopping(score):
    """What stopping adds to the mean and to the chance of a score."""
    return (0, 0) if score is None else (score, 1)


class Choices:
    """Every roll up to a length of history, the throws it gives, and the options after each.

    An option is the number of a roll, or -1 with a score. Roll 0 only leads to the first call.
    """

    def __init__(self, card, chip, casual, depth):
        self.sign = -1 if card.contest == "least" else 1
        rolls, numbers, ends, options = [None], {}, [], []

        @cache
        def glance(move):
            last = landings(ending(card, len(move.history) + 1), move)
            return sum(float(p) * np.array(stopping(end.score)) for end, p in last)

        def rolling(move, chip):
            if numbers.setdefault((move, chip), len(rolls)) == len(rolls):
                rolls.append((move, chip))
            return numbers[move, chip], 0, 0, *(glance(move) if casual else (0, 0))

        def offer(number, p, some, cut=False):
            ends.append((number, p, len(options), cut))
            options.extend((len(ends) - 1, *option) for option in some)

        offer(0, 1, [rolling(move, chip) for move in openings(card)])
        for number, roll in enumerate(rolls):
            for end, p in landings(card, roll[0]) if roll else ():
                some = [rolling(m, roll[1]) for m in end.onward if len(m.history) <= depth]
                cut = len(some) < len(end.onward)
                if end.may_stop or cut:
                    gain = stopping(end.score)
                    some.insert(end.stop_after, (-1, *gain, *(gain if casual else (0, 0))))
                if roll[1] and end.score is None:
                    some += [rolling(move, False) for move in end.bought]
                # Just before the cut, an equally good move may be taken only to avoid it.
                offer(number, float(p), some, len(roll[0].history) >= depth - 1)
        self.size = len(rolls)
        self.roll, self.p, self.first, self.cut = map(np.array, zip(*ends, strict=True))
        self.end, self.to, self.score, self.scores, *self.glance = map(
            np.array, zip(*options, strict=True)
        )

    def settled(self, allowed, gain):
        """Each option's greatest expected gain, if only the allowed ones are taken after it."""
        worth = np.zeros(self.size + 1)  # the last is for -1
        while True:
            each = np.where(allowed, gain + worth[self.to], -np.inf)
            best = np.maximum.reduceat(each, self.first)
            before, worth = worth, np.bincount(self.roll, self.p * best, self.size + 1)
            if abs(worth - before).max() < 1e-13:
                return each

    def narrowed(self, allowed, merit):
        merit = np.where(allowed, merit, -np.inf)
        return merit >= np.maximum.reduceat(merit, self.first)[self.end] - EQUAL

    def best(self):
        """As `endless_scores`, and the chance of coming near where the history is cut off."""
        allowed = np.ones(len(self.to), bool)
        for merit in self.glance:
            allowed = self.narrowed(allowed, merit)
        for gain in (self.score, self.scores, -1 * (self.to >= 0)):
            allowed = self.narrowed(allowed, self.settled(allowed, gain))
        places = np.where(allowed, np.arange(len(allowed)), len(allowed))
        taken = np.minimum.reduceat(places, self.first)

        going, reached = np.eye(1, self.size)[0], np.zeros(len(taken))
        while going.sum() > NEGLIGIBLE / 100:
            reached += (flow := going[self.roll] * self.p)
            going = np.bincount(self.to[taken] + 1, flow, self.size + 1)[1:]
        spread = Counter()
        for option, p in zip(taken, reached.tolist(), strict=True):
            if p and self.scores[option]:
                spread[self.sign * int(self.score[option])] += p
        worth = self.sign * sum(score * p for score, p in spread.items())
        return worth, spread.total(), dict(spread), reached[self.cut].sum()
