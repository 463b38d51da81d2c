"""A card, and what a player may do after each throw. History is kept whole if the goal reads it."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, groupby, product
from typing import NamedTuple

from tests.oracle.terms import Term, Throw, recalled, symbols

HISTORY = re.compile(r"\b(prev|first|total|seen)\b")
NEEDS_NUMBERS = re.compile(
    r"\b(product|(min|max)(?!\()|straight|highest|lowest|die|sets|can_sum)\b"
)
NO_CHOICES = ("relay", "knockout", "knockout relay", "unique", "second")
NEGLIGIBLE = Fraction(1, 10**11)  # the chance at which a die is no longer exploded
recent = lru_cache(maxsize=20_000)  # for what belongs to one card


def d(sides):
    return tuple(range(1, sides + 1))


class Rules(NamedTuple):
    at_least: int = 0
    reroll: int = 0
    in_all: int = 0
    stuck: tuple = ()
    drop: tuple = ()
    lose: int = 0
    opponent: bool = False
    only: tuple = ()


class Powers(NamedTuple):
    wild: tuple = ()
    change: int = 0
    flip: int = 0
    nudge: int = 0


def spelled(settings, forms):
    """The rules or powers that are in use, each in its form."""
    return [
        form.format(", ".join(map(str, value)) if isinstance(value, tuple) else value)
        for form, value in zip(forms, settings, strict=True)
        if value
    ]


def spelled_sides(faces):
    """Every other face with several symbols is spelt in another way, which must not matter."""
    if faces == d(len(faces)):
        return len(faces)
    ways = ([str(face), "+".join(map(str, symbols(face)[::-1]))] for face in faces)
    return "{" + ",".join(both[n % 2] for n, both in enumerate(ways)) + "}"


class Kind(NamedTuple):
    """A die in the hand."""

    sides: tuple
    colour: str = ""
    explodes: bool = False


class Die(NamedTuple):
    """A die on the table. Dice of one kind are told apart by nothing but their face."""

    sides: tuple
    face: int | str
    colour: str = ""
    explodes: bool = False

    @property
    def kind(self):
        return Kind(self.sides, self.colour, self.explodes)

    def shows(self, wanted):
        return bool(wanted) and any(symbol in wanted for symbol in symbols(self.face))


@dataclass(frozen=True, repr=False, eq=False)
class Card:
    dice: tuple  # the faces of each die
    rolls: int | None  # None for a card that can go on for ever
    keep: str
    stages: tuple = ()  # one condition, or several for `then` or lines; else the `if` or nothing
    form: str = ""  # "", "every", "finally", "fill", "fill several" or one of NO_CHOICES
    contest: str = ""  # "", "most" or "least"
    score: Term | None = None
    unless: Term | None = None
    calls: tuple | range = (None,)
    call_each: bool = False
    players: int = 1
    colours: tuple = ()  # one for each die, or none
    exploding: int = 0  # how many of the first dice explode
    rules: Rules = Rules()  # noqa: RUF009
    powers: Powers = Powers()  # noqa: RUF009
    scored: bool = False  # `score`, not a contest
    any_order: bool = False  # of lines
    opponent_calls: bool = False
    unlimited: bool = False  # the rules end the attempt before `rolls` does
    take_back: bool = True
    tie_breakers: tuple = ()  # each a word, "most" or "least", and a value
    versus: bool = False
    rival: tuple = ()  # the faces that the opponent threw, once that is known

    @property
    @recent
    def reads_new(self):
        return " of new" in self.goal

    @property
    def fills(self):
        return self.form.startswith("fill")

    @property
    @recent
    def kinds(self):
        colours = self.colours or [""] * len(self.dice)
        return tuple(Kind(s, colours[n], n < self.exploding) for n, s in enumerate(self.dice))

    @property
    @recent
    def body(self):
        body = (", " if self.any_order else " then ").join(stage.text for stage in self.stages)
        if self.contest:
            word = f"score {self.contest}".removesuffix(" most") if self.scored else self.contest
            word += " unique" * (self.form == "unique")
            ranked = ", ".join(f"{w} {v}" for w, v in [(word, self.score), *self.tie_breakers])
            body = ranked + (f" if {body}" if body else "")
        return f"{self.form} {body}".removeprefix("unique").strip()

    @property
    @recent
    def goal(self):
        text = self.body
        if powers := spelled(self.powers, ["wild({})", "change({})", "flip({})", "nudge({})"]):
            text += " with " + " and ".join(powers)
        text += f" unless {self.unless}" if self.unless else ""
        versus = "versus " * self.versus
        if self.calls == (None,):
            return versus + text
        if isinstance(self.calls, range):
            calls = f"{self.calls[0]}..{self.calls[-1]}"
        else:
            calls = f"({', '.join(map(str, self.calls))})"
        words = versus + "opponent " * self.opponent_calls + "call" + " each" * self.call_each
        return f"{words} x in {calls}: {text}"

    @property
    def fields(self):
        """The card's other columns, as a designer would type them."""
        parts = []
        for (faces, colour, explodes), alike in groupby(self.kinds):
            sides = spelled_sides(faces)
            parts.append(f"{len(list(alike))}d{sides}{'!' * explodes} {colour}".strip())
        forms = ["at least {}", "reroll {}", "reroll {} in all", "stuck({})", "drop({})", "lose {}"]
        return {
            "dice": "+".join(parts),
            "rolls": "unlimited" if self.unlimited or self.rolls is None else self.rolls,
            "keep": ", ".join([self.keep, *spelled(self.rules, [*forms, "opponent", "only({})"])]),
            "players": self.players,
        }

    def __repr__(self):
        return f"Card({self.goal!r}, {self.fields})"


class Move(NamedTuple):
    """A player about to roll."""

    history: tuple
    stage: int
    kept: tuple
    call: int | str | None
    gone: tuple = ()  # the kinds of the dice that have left
    spent: int = 0  # of `reroll … in all`
    filled: tuple = ()
    fresh: tuple = ()  # those of the kept dice that a throw taken back has thrown


class Landing(NamedTuple):
    """How things stand after a throw."""

    won: bool = False
    may_stop: bool = False  # in a contest
    # Of a seat that stops here; more is better, even for `least`. With tie-breakers, a tuple.
    score: int | tuple | None = None
    onward: tuple = ()  # the free moves, in the fixed order
    bought: tuple = ()  # the moves that the extra roll allows
    steps: tuple = ()  # the free moves by what is placed and lost, then by keep, then by call
    lines: int = 0  # the most that can be full now
    staged: bool = False  # whether a stage was met
    stop_after: int = 0  # how many free moves come before stopping in the fixed order


def rank(die):
    return (isinstance(die.face, int), die.face)  # names rank below numbers


def tidy(dice):
    return tuple(sorted(dice, key=lambda die: (rank(die), str(die)), reverse=True))


def without(items, some):
    rest = list(items)
    for item in some:
        rest.remove(item)
    return rest


def subsets(items, sizes=None):
    sizes = range(len(items) + 1) if sizes is None else sizes
    return dict.fromkeys(some for size in sizes for some in combinations(items, size))


def falls(kind, chance=Fraction(1)):
    """The dice that one die turns into, and the chance of each way."""
    chance /= len(kind.sides)
    for face in kind.sides:
        die = Die(kind.sides, face, kind.colour, kind.explodes)
        if kind.explodes and face == max(kind.sides) and chance > NEGLIGIBLE:
            yield from (((die, *more), p) for more, p in falls(kind, chance))
        else:
            yield (die,), chance


@cache
def throws(dice, kept):
    """Each way the dice can lie after those not kept are rolled, with its chance."""
    kinds = [kind if isinstance(kind, Kind) else Kind(kind) for kind in dice]
    ways = {tidy(kept): Fraction(1)}
    for kind in without(kinds, [die.kind for die in kept]):
        before, ways = ways, Counter()
        for (lying, p), (more, q) in product(before.items(), falls(kind)):
            ways[tidy(lying + more)] += p * q
    return list(ways.items())


def as_throw(card, lying, call, old=()):
    """`old` says which of the dice this roll did not throw; by default it threw them all."""
    new = tuple(not was for was in old or [False] * len(lying)) if card.reads_new else ()
    faces, colours = tuple(die.face for die in lying), tuple(die.colour for die in lying)
    return Throw(faces, call, colours, new, card.rival)


def which(lying, some):
    """For each die, whether it is one of these. Of equal dice, the first are."""
    return tuple(lying[:n].count(die) < some.count(die) for n, die in enumerate(lying))


@recent
def memory(card):
    """What the goal recalls of a history, and the first history that was seen for each answer."""
    values = [card.score, card.unless, *card.stages, *(value for _, value in card.tie_breakers)]
    return recalled(*filter(None, values)), {}


def remembered(card, history):
    """A history that stands for all with the same future, so that endless play can come round."""
    recalls, known = memory(card)
    return (
        known.setdefault(tuple(recall(history) for recall in recalls), history) if recalls else ()
    )


@cache
def readings(powers, lying, needs_numbers):
    """Each way to read the dice, which stay in their order."""

    def options(die):
        yield die.face, (0, 0, 0)
        for face in set(die.sides):
            if die.face in powers.wild:
                yield face, (0, 0, 0)
            if powers.change:
                yield face, (1, 0, 0)
            if powers.flip and face == min(die.sides) + max(die.sides) - die.face:
                yield face, (0, 1, 0)
            if powers.nudge:
                yield face, (0, 0, abs(face - die.face))

    found = set()
    for chosen in product(*map(options, lying)):
        faces, costs = zip(*chosen, strict=True)
        used = map(sum, zip(*costs, strict=True))
        if all(n <= limit for n, limit in zip(used, powers[1:], strict=True)):
            found.add(faces)
    every = [
        tuple(die._replace(face=face) for die, face in zip(lying, faces, strict=True))
        for faces in found
    ]
    # A die with a name that is not wild is never judged by a value that needs numbers.
    return [
        dice
        for dice in every
        if not needs_numbers
        or all(
            isinstance(die.face, int)
            or any(isinstance(side, str) and side not in powers.wild for side in die.sides)
            for die in dice
        )
    ]


def read(card, lying):
    if not any(card.powers):
        return [lying]
    return readings(card.powers, lying, bool(NEEDS_NUMBERS.search(card.body)))


def meets(card, condition, before, lying, call, old=()):
    """What the condition can come to, over all readings."""
    return {condition.on((*before, as_throw(card, dice, call, old))) for dice in read(card, lying)}


def score_of(card, history):
    if not all(condition.on(history) for condition in card.stages):
        return None
    ranked = [(word, v.on(history)) for word, v in [(card.contest, card.score), *card.tie_breakers]]
    if any(value is None for _, value in ranked):
        return None
    values = tuple(-value if word == "least" else value for word, value in ranked)
    return values if card.tie_breakers else values[0]


def best_score(card, before, lying, call, old=()):
    found = {score_of(card, (*before, as_throw(card, d, call, old))) for d in read(card, lying)}
    best = max(found - {None}, default=None)
    # On a score card, no score counts as 0 and so beats a negative one.
    return None if card.scored and None in found and (best or 0) < 0 else best


@recent
def placings(card, before, lying, call, filled):
    """Each choice of lines to fill, with the positions of the dice that it takes."""
    found = {(filled, ())}

    def place(dice, filled, taken):
        waiting = [n for n in range(len(card.stages)) if n not in filled]
        free = without(range(len(dice)), taken)
        for line in waiting if card.any_order else waiting[:1]:
            for some in subsets(free, range(1, len(free) + 1)):
                if card.stages[line].on((*before, as_throw(card, [dice[n] for n in some], call))):
                    found.add(now := (tuple(sorted((*filled, line))), tuple(sorted(taken + some))))
                    if card.form == "fill several":
                        place(dice, *now)

    for dice in read(card, lying):
        place(dice, filled, ())
    return tuple(sorted(found))


@recent
def ending(card, rolls):
    return replace(card, rolls=rolls, unlimited=False)


def openings(card):
    return [Move((), 0, (), call) for call in card.calls]


def landings(card, move):
    dice = tuple(without(card.kinds, move.gone))
    return [(land(card, move, lying), chance) for lying, chance in throws(dice, move.kept)]


@recent
def keep_order(card, kept):
    """Sorts last what is taken first: most dice, highest faces, then the term listed first."""
    terms = sorted(((rank(die), -card.kinds.index(die.kind)) for die in kept), reverse=True)
    return len(kept), [face for face, _ in terms], terms


def called(card, move):
    return tuple(move._replace(call=x) for x in card.calls) if card.call_each else (move,)


def may_keep(rules, some):
    return not rules.only or all(die.shows(rules.only) for die in some)


def take_backs(card, move, lying):
    if not card.take_back:
        return ()
    rules = card.rules
    # Only what earlier throws locked or stuck must stay.
    fixed = tuple(die for die in move.kept if card.keep == "lock" or die.shows(rules.stuck))
    free = without(lying, fixed)
    keeps = [
        tidy(fixed + some)
        for some in subsets(free, [0] if card.keep == "no" else range(len(free)))
        if len(some) >= rules.at_least and may_keep(rules, some)
        if not rules.reroll or len(free) - len(some) <= rules.reroll
    ]
    keeps.sort(key=lambda kept: keep_order(card, kept), reverse=True)

    def fresh(kept):
        # Of a die that was kept and an equal one just thrown, the player may pick up either.
        if not card.reads_new:
            return [()]
        thrown, some = Counter(without(lying, move.kept)), without(kept, fixed)
        loose = Counter(without(move.kept, fixed))
        return [
            s for s in subsets(some) if Counter(s) <= thrown and Counter(without(some, s)) <= loose
        ]

    again = (move._replace(kept=kept, fresh=some) for kept in keeps for some in fresh(kept))
    return tuple(m for each in again for m in called(card, each))


def keeps(card, aside, loose, placed, spent, afresh):
    """What may be kept of the dice that were kept for this throw and of those that it rolled."""
    rules, dice = card.rules, aside + loose
    fixed = [die for die in dice if die.shows(rules.stuck)]
    if afresh or card.keep == "no":
        return [tidy(fixed)] if len(fixed) < len(dice) else []
    if card.keep == "lock":
        fixed = aside + [die for die in loose if die.shows(rules.stuck)]
    free = without(dice, fixed)
    return [
        tidy([*fixed, *some])
        for some in subsets(free, range(len(free)))
        if len(free) - len(some) <= (rules.reroll or len(dice)) and may_keep(rules, some)
        if not rules.in_all or len(free) - len(some) + spent <= rules.in_all
        if not rules.at_least or len(fixed) + len(some) - len(aside) + placed >= rules.at_least
    ]


@recent
def go_on(card, move, lying, history, fillings, afresh=False):
    """The moves in order, the same moves step by step, and the place from 1 of ending, or 0."""
    rules, ranked, steps = card.rules, [], []
    # Equal dice differ in whether they were kept for this throw.
    was_kept = which(lying, move.kept)
    for filled, taken in fillings:
        rest = [n for n, die in enumerate(lying) if n not in taken and not die.shows(rules.drop)]
        missed = not taken and not afresh
        for lost in combinations(rest, min(rules.lose * missed, len(rest))):
            aside = [lying[n] for n in rest if n not in lost and was_kept[n]]
            loose = [lying[n] for n in rest if n not in lost and not was_kept[n]]
            left = [die.kind for die in aside + loose]
            gone = () if card.exploding else tuple(sorted(without(card.kinds, left), key=str))
            _, lost_faces, lost_terms = keep_order(card, tuple(lying[n] for n in lost))
            order = (-len(filled), filled, len(taken), lost_faces[::-1])
            step = []
            for kept in keeps(card, aside, loose, len(taken), move.spent, afresh):
                spent = move.spent + (len(left) - len(kept) if rules.in_all and not afresh else 0)
                ahead = Move(history, move.stage + afresh, kept, move.call, gone, spent, filled)
                step.append(called(card, ahead))
                rather = keep_order(card, kept), keep_order(card, tuple(aside + loose))
                ranked.append(((order, lost_terms), rather, step[-1]))
            steps += [tuple(step)] if step else []
            if not step:
                ranked.append(((order, lost_terms), (), (None,)))
    ranked.sort(key=lambda row: row[1], reverse=True)
    ranked.sort(key=lambda row: row[0])
    moves = list(dict.fromkeys(m for *_, calls in ranked for m in calls))
    return tuple(filter(None, moves)), steps, moves.index(None) + 1 if None in moves else 0


def land(card, move, lying):
    matters = card.keep == "lock" or any(card.rules) or card.reads_new
    return judge(card, move if matters else move._replace(kept=()), lying)


@recent
def judge(card, move, lying):
    old = which(lying, without(move.kept, move.fresh)) if card.reads_new else ()
    history = (*move.history, as_throw(card, lying, move.call, old))
    if card.unless and card.unless.on(history):
        return Landing(may_stop=True, bought=take_backs(card, move, lying))
    if card.rolls is None:
        history = remembered(card, history)
    elif not HISTORY.search(card.goal):
        history = (Throw((), None),) * len(history)
    used_up = card.rolls is not None and len(history) >= card.rolls
    fillings, afresh, lines = (((), ()),), False, 0

    if card.fills:
        fillings = placings(card, move.history, lying, move.call, move.filled)
        lines = max(len(filled) for filled, _ in fillings)
        if lines == len(card.stages):
            return Landing(won=True, lines=lines)
    elif not card.contest and (card.form != "finally" or used_up or any(card.rules)):
        verdicts = meets(card, card.stages[move.stage], move.history, lying, move.call, old)
        afresh = not card.form and True in verdicts
        if afresh and move.stage == len(card.stages) - 1:
            return Landing(won=True)

    free = move if card.keep == "lock" else move._replace(kept=())
    if card.fills or not (card.form or card.contest):
        onward, steps, _ = go_on(card, free, lying, history, fillings, afresh)
        if used_up:
            return Landing(bought=onward, lines=lines, staged=afresh)
        return Landing(onward=onward, steps=steps, lines=lines)

    onward, steps, ends = ((), (), 1) if used_up else go_on(card, free, lying, history, fillings)
    if card.form == "every":
        if verdicts == {False}:
            return Landing(bought=take_backs(card, move, lying))
        return Landing(won=True) if ends else Landing(onward=onward, steps=steps)
    if card.form == "finally" and not ends:
        return Landing(onward=onward, steps=steps)
    bought = take_backs(card, move, lying) if ends else ()
    if card.contest:
        score = best_score(card, move.history, lying, move.call, old)
        place = ends - 1 if card.form == "finally" else 0
        return Landing(may_stop=True, score=score, onward=onward, bought=bought, stop_after=place)
    if True in verdicts:
        return Landing(won=True)
    return Landing(onward=onward, bought=bought, steps=steps)
