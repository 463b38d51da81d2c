"""Best play by trying every move after every history, in exact fractions."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import product
from math import prod
from typing import NamedTuple

from tests.oracle.endless import endless_scores, potato
from tests.oracle.rules import (
    NO_CHOICES,
    as_throw,
    best_score,
    ending,
    landings,
    meets,
    openings,
    throws,
)

ZERO, ONE = Fraction(0), Fraction(1)


class Answer(NamedTuple):
    seats: tuple
    extra_roll: Fraction


def brute_force(card):
    if card.versus:
        answers = [(brute_force(alone), p) for alone, p in against_each_rival(card)]
        won, extra = mix(((each.seats[0], each.extra_roll), p) for each, p in answers)
        return Answer((won, 1 - won), extra)
    if card.form in NO_CHOICES:
        play = {"relay": relay, "knockout": knockout, "knockout relay": potato}
        seats = play.get(card.form, placing)(card)
        return Answer(seats, seats[0])
    if card.scored:
        return Answer((scores(card).chance,), scores(card, chip=True).chance)
    if card.rolls is None:
        return endless(card)
    after = cache(partial(landings, card))
    if card.contest:
        return contest(card, after)
    return solo(card, after) if card.players == 1 else race(card, after)


def against_each_rival(card):
    """A `versus` card as the solo card that it is for each throw of the opponent."""
    chances = Counter()
    for lying, p in throws(card.kinds, ()):
        chances[tuple(die.face for die in lying)] += p
    return [
        (replace(card, versus=False, players=1, rival=faces), p) for faces, p in chances.items()
    ]


def only(place, length):
    return tuple(ONE if n == place else ZERO for n in range(length))


def mix(weighted):
    """The mean of several tuples, each given with its chance."""
    rows = [[chance * x if x else x for x in row] for row, chance in weighted]
    return tuple(sum(filter(None, column), ZERO) for column in zip(*rows, strict=True))


def solo(card, after):
    keeper, caller = (min if who else max for who in (card.rules.opponent, card.opponent_calls))

    @cache
    def chance(move, chip):
        return sum(p * best(landing, chip) for landing, p in after(move))

    @cache
    def step(keeps, chip):
        return keeper(caller(chance(move, chip) for move in calls) for calls in keeps)

    def best(landing, chip):
        if landing.won:
            return ONE
        options = [step(keeps, chip) for keeps in landing.steps]
        options += [chance(move, False) for move in landing.bought if chip]
        return max(options, default=ZERO)

    chips = (False, not (card.rules.opponent or card.opponent_calls))
    plain, extra = (caller(chance(move, chip) for move in openings(card)) for chip in chips)
    return Answer((plain,), extra)


def endless(card):
    """A lone player's odds, in floats, on a card that may go on for ever and has no history."""
    ahead, waiting = {}, openings(card)
    while waiting:
        if (move := waiting.pop()) not in ahead:
            ahead[move] = landings(card, move)
            waiting += [m for end, _ in ahead[move] for m in (*end.onward, *end.bought)]
    number = {move: n for n, move in enumerate(ahead)}
    rows = [
        [
            (float(p), end.won, [number[m] for m in end.onward], [number[m] for m in end.bought])
            for end, p in ends
        ]
        for ends in ahead.values()
    ]

    def settle(bought):
        old, new = None, [0.0] * len(rows)
        while old is None or max(a - b for a, b in zip(new, old, strict=True)) > 1e-14:
            old = new
            new = [
                sum(
                    p * max([won, *(old[n] for n in onward), *(bought[n] for n in again)])
                    for p, won, onward, again in row
                )
                for row in rows
            ]
        return new

    plain = settle([0.0] * len(rows))
    first, extra = (max(v[number[m]] for m in openings(card)) for v in (plain, settle(plain)))
    return Answer((first,), extra)


class Scores(NamedTuple):
    worth: Fraction  # the mean; negated for `least`
    chance: Fraction
    scores: dict
    rolls: Fraction = ZERO  # the mean still to come


def scores(card, chip=False, casual=False):
    """How a score card ends."""
    if card.rolls is None:
        return Scores(*endless_scores(card, chip, casual))
    after = cache(partial(landings, card))
    sign = -1 if card.contest == "least" else 1

    def stop(score):
        if score is None:
            return Scores(ZERO, ZERO, {})
        return Scores(score, ONE, {sign * score: ONE})

    @cache
    def glance(move):
        last = ending(card, len(move.history) + 1)
        ends = [(stop(end.score)[:2], p) for end, p in landings(last, move)]
        return mix(ends)

    def rated(move, chip):
        end = roll(move, chip)
        return (glance(move) if casual else (), end[:2], -end.rolls * card.unlimited), end

    def choose(options):
        return max(options, key=lambda option: option[0])[1]

    def follow(landing, chip):
        options = [rated(move, chip) for move in landing.onward]
        if landing.may_stop:
            end = stop(landing.score)
            options.insert(landing.stop_after, ((end[:2] if casual else (), end[:2], 0), end))
        if chip and landing.score is None:
            options += [rated(move, False) for move in landing.bought]
        return choose(options)

    @cache
    def roll(move, chip):
        ends, spread = [(follow(landing, chip), p) for landing, p in after(move)], Counter()
        for end, p in ends:
            spread.update({score: p * q for score, q in end.scores.items()})
        worth, chance, rolls = mix(((*end[:2], end.rolls), p) for end, p in ends)
        return Scores(worth, chance, dict(spread), rolls + 1 if chance else ZERO)

    return choose([rated(move, chip) for move in openings(card)])


def casual(card, chip=False):
    """A lone player who plays for the next roll alone: for the stage at hand, or the most lines."""
    if card.versus:
        return sum(p * casual(alone, chip) for alone, p in against_each_rival(card))

    @cache
    def glance(move):
        last = ending(card, len(move.history) + 1)
        return sum(p * progress(move, end) for end, p in landings(last, move))

    def progress(move, end):
        if card.fills:
            return max(end.lines - len(move.filled), 0)  # an `unless` fills none
        return end.won or end.staged

    def choose(options):
        rated = ((glance(move), chance(move, chip)) for move, chip in options)
        return max(rated, default=(ZERO, ZERO))[1]

    def follow(end, chip):
        # Assumed: as many lines are filled as still leave a die to roll.
        options = [(move, chip) for move in end.onward] + [(m, False) for m in end.bought if chip]
        most = max((len(move.filled) for move, _ in options), default=0)
        return choose(option for option in options if len(option[0].filled) == most)

    @cache
    def chance(move, chip):
        return sum(p * (end.won or follow(end, chip)) for end, p in landings(card, move))

    return choose((move, chip) for move in openings(card))


def one_throw(card):
    """The chance of each score."""
    chances = Counter()
    for lying, p in throws(card.kinds, ()):
        chances[best_score(card, (), lying, None)] += p
    return chances


def placing(card):
    chances, wins = one_throw(card), [ZERO] * card.players
    for values in product(chances, repeat=card.players):
        ranked = sorted(range(card.players), key=lambda seat: (-values[seat], seat))
        left = [seat for seat in ranked if values.count(values[seat]) == 1]
        for seat in left[:1] if card.form == "unique" else ranked[1:2]:
            wins[seat] += prod(chances[value] for value in values)
    return tuple(wins)


def knockout(card):
    chances = one_throw(card)

    @cache
    def rounds(seats):
        if len(seats) == 1:
            return only(seats[0], card.players)
        weighted = []
        for values in product(chances, repeat=len(seats)):
            out = max(s for s, value in zip(seats, values, strict=True) if value == min(values))
            rest = tuple(seat for seat in seats if seat != out)
            weighted.append((rounds(rest), prod(chances[value] for value in values)))
        return mix(weighted)

    return rounds(tuple(range(card.players)))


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
            options = [roll(seat, leader, to_beat, m, chip) for m in landing.onward]
            if landing.may_stop:
                leads = landing.score is not None and (leader is None or landing.score > to_beat)
                standing = (seat, landing.score) if leads else (leader, to_beat)
                options.insert(landing.stop_after, turn(seat + 1, *standing))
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

    def merit(run):
        return run.chance, -run.rolls, run.rescue

    def choose(moves, chip):
        return max((roll(move, chip) for move in moves), key=merit)

    def judge(landing, number, chip):
        if landing.won:
            return Run(ONE, ZERO, ZERO, only(number, length))
        runs = [roll(move, chip) for move in landing.onward]
        if chip and landing.bought:
            bought = choose(landing.bought, False)
            runs.append(Run(ZERO, ZERO, bought.chance, bought.finish))
        return max(runs, key=merit, default=lost)

    @cache
    def roll(move, chip):
        runs = [(judge(landing, len(move.history) + 1, chip), p) for landing, p in after(move)]
        chance, rolls, rescue, *finish = mix(((*run[:3], *run.finish), p) for run, p in runs)
        return Run(chance, rolls + 1 if chance else ZERO, rescue, tuple(finish))

    return choose(openings(card), chip)


def mean_rolls(card):
    """Of a lone player who plays for the greatest chance, then the fewest rolls."""
    if card.versus:
        return sum(p * mean_rolls(alone) for alone, p in against_each_rival(card))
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


def relay(card, history=()):
    nobody = only(None, card.players)
    if len(history) == card.rolls * card.players:
        return nobody
    weighted = []
    for lying, p in throws(card.kinds, ()):
        longer = (*history, as_throw(card, lying, None))
        if card.unless and card.unless.on(longer):
            weighted.append((nobody, p))
        elif True in meets(card, card.stages[0], history, lying, None):
            weighted.append((only(len(history) % card.players, card.players), p))
        else:
            weighted.append((relay(card, longer), p))
    return mix(weighted)
