"""Best play by trying every move after every history, in exact fractions."""

from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from tests.oracle.rules import landings, openings, throws
from tests.oracle.terms import Throw

ZERO, ONE = Fraction(0), Fraction(1)


class Answer(NamedTuple):
    seats: tuple
    extra_roll: Fraction


def brute_force(card):
    if card.form == "relay":
        seats = relay(card, ())
        return Answer(seats, seats[0])
    after = cache(partial(landings, card))
    if card.contest:
        return contest(card, after)
    return solo(card, after) if card.players == 1 else race(card, after)


def only(place, length):
    return tuple(ONE if n == place else ZERO for n in range(length))


def mix(weighted):
    """The mean of several tuples, each given with its chance."""
    rows = [[chance * x if x else x for x in row] for row, chance in weighted]
    return tuple(sum(filter(None, column), ZERO) for column in zip(*rows, strict=True))


def solo(card, after):
    @cache
    def chance(move, chip):
        return sum(p * best(landing, chip) for landing, p in after(move))

    def best(landing, chip):
        if landing.won:
            return ONE
        options = [chance(move, chip) for move in landing.onward]
        options += [chance(move, False) for move in landing.bought if chip]
        return max(options, default=ZERO)

    plain, extra = (max(chance(move, chip) for move in openings(card)) for chip in (False, True))
    return Answer((plain,), extra)


def contest(card, after):
    """All values are tuples of each seat's chance. `max` takes the first of equal options."""

    def choose(seat, options):
        return max(options, key=lambda chances: chances[seat])

    @cache
    def turn(seat, leader, to_beat, chip=False):
        if seat == card.players:
            return only(leader, card.players)
        return choose(seat, [roll(seat, leader, to_beat, move, chip) for move in openings(card)])

    @cache
    def roll(seat, leader, to_beat, move, chip):
        weighted = []
        for landing, p in after(move):
            options = []
            if landing.may_stop:
                leads = landing.score is not None and (leader is None or landing.score > to_beat)
                standing = (seat, landing.score) if leads else (leader, to_beat)
                options.append(turn(seat + 1, *standing))
            options += [roll(seat, leader, to_beat, m, chip) for m in landing.onward]
            options += [roll(seat, leader, to_beat, m, False) for m in landing.bought if chip]
            weighted.append((choose(seat, options), p))
        return mix(weighted)

    return Answer(turn(0, None, None), turn(0, None, None, chip=True)[0])


class Run(NamedTuple):
    """One racer's prospects."""

    chance: Fraction  # alone, without buying
    rolls: Fraction  # the mean still to come, without buying
    rescue: Fraction  # the chance, alone, of winning through the extra roll
    finish: tuple  # the chance of finishing on roll 0, 1, 2 and so on, either way


def racer(card, after, chip):
    length = card.rolls + 2
    lost = Run(ZERO, ZERO, ZERO, only(None, length))

    def choose(moves, chip):
        runs = [roll(move, chip) for move in moves]
        return max(runs, key=lambda run: (run.chance, -run.rolls, run.rescue))

    def judge(landing, number, chip):
        if landing.won:
            return Run(ONE, ZERO, ZERO, only(number, length))
        if landing.onward:
            return choose(landing.onward, chip)
        if chip:
            bought = choose(landing.bought, False)
            return Run(ZERO, ZERO, bought.chance, bought.finish)
        return lost

    @cache
    def roll(move, chip):
        runs = [(judge(landing, len(move.history) + 1, chip), p) for landing, p in after(move)]
        chance, rolls, rescue, *finish = mix(((*run[:3], *run.finish), p) for run, p in runs)
        return Run(chance, rolls + 1 if chance else ZERO, rescue, tuple(finish))

    return choose(openings(card), chip)


def mean_rolls(card):
    """Of a lone player who plays for the greatest chance, then the fewest rolls."""
    return racer(card, partial(landings, card), chip=False).rolls


def race(card, after):
    plain, with_chip = (racer(card, after, chip).finish for chip in (False, True))

    def wins(seat, finish):
        # Lower seats must not finish on the same roll; higher seats may.
        lower, higher = seat, card.players - 1 - seat
        return sum(
            finish[n] * (1 - sum(plain[: n + 1])) ** lower * (1 - sum(plain[:n])) ** higher
            for n in range(len(finish))
        )

    return Answer(tuple(wins(seat, plain) for seat in range(card.players)), wins(0, with_chip))


def relay(card, history):
    nobody = only(None, card.players)
    if len(history) == card.rolls * card.players:
        return nobody
    weighted = []
    for lying, p in throws(card.dice, ()):
        longer = (*history, Throw(tuple(die.face for die in lying), None))
        if card.unless and card.unless.on(longer):
            weighted.append((nobody, p))
        elif card.stages[0].on(longer):
            weighted.append((only(len(history) % card.players, card.players), p))
        else:
            weighted.append((relay(card, longer), p))
    return mix(weighted)
