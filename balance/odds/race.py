"""A race: all roll at once, each as if alone, and the first to finish wins.

So one racer's chances of finishing on each roll give the whole race. With unlimited rolls, the
racers' Markov chains are joined and solved exactly, or followed in floats if that is too big.
"""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import comb
from typing import Any

import numpy as np

from balance.arrays import Array, whole_dtype
from balance.odds.attempt.play import HELD, ONE_MORE, TAKEN_BACK
from balance.odds.graph import CHIP_STATES, WON
from balance.odds.induction import Objective
from balance.odds.match import NOBODY, WIN_OR_LOSE, Match, endings, shares
from balance.odds.strategy import Strategy
from balance.odds.unlimited import Chain, Rows, lump, too_long, transitions

MAX_EXACT_FIELD = 400  # ways the racers can stand, with unlimited rolls
_MAX_FLOAT_ROLLS = 200_000
_LONG_RACE = 50  # mean rolls; from here on, merging states saves more than it costs
_NEGLIGIBLE = 1e-13
_SPELL = 840  # rolls between looks at whether a race is too long; 1 to 8 divide it
_TRIES = 20
_NEVER = np.int32(2**30)


@dataclass(frozen=True)
class _Timeline:
    """One racer alone. The tables run over [roll, chip spent], and are out of `denominator`."""

    finishes: Array
    unfinished: Array  # after that roll
    denominator: int


def _timeline(strategy: Strategy, rolls: int) -> _Timeline:
    """The roll after the last is the extra one."""
    made, makes, denominator = strategy.follow()
    ends = np.zeros((rolls + 2, *made.shape[1:]), object)
    ends[: len(made)] = made
    going = np.zeros((rolls + 2, CHIP_STATES), object)
    going[: len(makes)] = makes
    # A throw that is taken back and the throw in its place are the same roll.
    taken = ends[1:, WON, TAKEN_BACK] + ends[:-1, WON, ONE_MORE]
    finishes = np.column_stack([ends[:-1, WON, HELD], taken])
    spent = going[1:, TAKEN_BACK] + ends[:-1, :, TAKEN_BACK].sum(axis=1).cumsum()
    spent[rolls] += going[rolls, ONE_MORE]
    unfinished = np.column_stack([denominator - spent, spent]) - finishes.cumsum(axis=0)
    return _Timeline(finishes, unfinished, denominator)


def _winners(first: _Timeline, other: _Timeline, rivals: int) -> Array:
    """[chip spent, winner] weights. A tie goes to the lowest seat."""
    finishes, after = other.finishes[:, :1], other.unfinished[:, :1]
    before = after + finishes
    seats = [first.finishes * before**rivals]
    for seat in range(1, rivals + 1):
        seats.append(
            first.unfinished * (after ** (seat - 1) * finishes * before ** (rivals - seat))
        )
    nobody = first.unfinished[-1] * after[-1] ** rivals
    return np.column_stack([*(seat.sum(axis=0) for seat in seats), nobody])


@dataclass(frozen=True)
class _Racer:
    """One racer with unlimited rolls, a roll a step. One who has lost stays in a state."""

    chain: Chain  # the endings are -1 for a finish with the chip held, and -2 with it spent
    start: int
    spent: list[bool]
    out: list[bool]


def _racer(match: Match) -> _Racer:
    chain, chip = match.infinite_horizon.chain, match.strategy.stages[0].chip
    size, source, to, weight, denominator = (
        chain.size,
        chain.source,
        chain.to,
        chain.weight,
        chain.denominator,
    )
    back = (to >= 0) & (chip[np.maximum(to, 0)] != chip[source])
    if back.any():  # a throw that is taken back and the throw in its place are one step
        place, moves = chain.moves_of(to[back])
        weight = weight.astype(whole_dtype(denominator**2))
        source = np.append(source[~back], source[back][place])
        to = np.append(to[~back], to[moves])
        weight = np.append(weight[~back] * denominator, weight[back][place] * weight[moves])
        denominator *= denominator
    result, spent = np.divmod(~to, CHIP_STATES)
    to = np.where(to >= 0, to, np.where(result == WON, ~spent, size + spent))
    lost, always = [size, size + 1], np.array([denominator, denominator], weight.dtype)
    chain = Chain.of(
        size + 2,
        np.append(source, lost),
        np.append(to, lost),
        np.append(weight, always),
        denominator,
    )
    labels = [(c != HELD, False) for c in chip.tolist()] + [(False, True), (True, True)]
    start, rolls = match.strategy.starts[0], match.infinite_horizon.rolls
    if isinstance(rolls, Fraction) or rolls > _LONG_RACE:
        chain, one_of, block = lump(chain, labels)
        start, labels = block[start], [labels[state] for state in one_of]
    return _Racer(chain, int(start), [label[0] for label in labels], [label[1] for label in labels])


def _field(rivals: tuple[int, ...], chain: Rows) -> dict[tuple[int, ...] | int, Fraction]:
    """The rivals' next states, in no order; or, if any finish, just how many do."""
    field: dict[tuple[int, ...] | int, Fraction] = {(): Fraction(1)}
    for rival in rivals:
        before, field = field, defaultdict(Fraction)
        for so_far, chance in before.items():
            for to, then in chain[rival].items():
                if isinstance(so_far, int):
                    field[so_far + (to < 0)] += chance * then
                else:
                    field[1 if to < 0 else tuple(sorted((*so_far, to)))] += chance * then
    return field


def _exact_race(first: _Racer, other: _Racer, rivals: int) -> Array:
    """Solves the chain of all racers together."""
    states = [(first.start, (other.start,) * rivals)]
    place, width = {states[0]: 0}, rivals + 2
    chain: Rows = []
    for own, field in states:  # grows as new states turn up
        row: dict[int, Fraction] = defaultdict(Fraction)
        fields = _field(field, other.chain.rows)
        for to, chance in first.chain.rows[own].items():
            if to < 0:
                row[~(~to * width)] += chance
                continue
            ends = first.spent[to] * width
            for after, then in fields.items():
                if isinstance(after, int):  # any `after` of the rivals are as likely to be the ones
                    for seat in range(1, rivals - after + 2):
                        lowest = Fraction(comb(rivals - seat, after - 1), comb(rivals, after))
                        row[~(ends + seat)] += chance * then * lowest
                elif first.out[to] and all(other.out[rival] for rival in after):
                    row[~(ends + width - 1)] += chance * then
                else:
                    if place.setdefault((to, after), len(states)) == len(states):
                        states.append((to, after))
                    row[place[to, after]] += chance * then
        chain.append(row)
    return endings(Chain.from_rows(chain), 0, 2 * width, exact=True).reshape(2, width)


def _outlasts(moves: Any, mass: Array) -> bool:
    """Whether more than a negligible part of a racer's `mass` is sure to outlast all rolls.

    If one roll leaves each state at least a certain share of its mass, so does every later roll.
    States that keep too little are left out, until the rest keep enough.
    """
    for _ in range(_TRIES):
        if mass.sum() <= _NEGLIGIBLE:
            return False
        short = moves @ mass < mass * (_NEGLIGIBLE / mass.sum()) ** (1 / _MAX_FLOAT_ROLLS)
        if not short.any():
            return True
        mass = mass * ~short
    return False


def _float_race(first: _Racer, other: _Racer, rivals: int) -> Array:
    """Follows both racers until what is left is negligible."""
    racers, tracks = (first, other), []
    moves = [transitions(racer.chain).T.tocsr() for racer in racers]
    finish = [racer.chain.as_floats(racer.chain.ends(2)) for racer in racers]
    spent = [np.array(racer.spent)[:, None] == [False, True] for racer in racers]
    live = [~np.array(racer.out) for racer in racers]
    mass = [np.eye(1, racer.chain.size, racer.start)[0] for racer in racers]
    lately = [0 * each for each in mass]  # summed over many rolls, as a chain may go in circles
    for roll in range(1, _MAX_FLOAT_ROLLS + 1):
        lately = [lately[i] + mass[i] for i in (0, 1)]
        if roll % _SPELL == 0:
            if any(_outlasts(moves[i], lately[i] * live[i] / _SPELL) for i in (0, 1)):
                break
            lately = [0 * each for each in mass]
        finished = [mass[i] @ finish[i] for i in (0, 1)]
        mass = [moves[i] @ mass[i] for i in (0, 1)]
        tracks.append([(finished[i], mass[i] @ spent[i]) for i in (0, 1)])
        if max(mass[i] @ live[i] for i in (0, 1)) < _NEGLIGIBLE:
            own, rival = (_Timeline(t[0], t[1], 1) for t in np.moveaxis(np.array(tracks), 0, 2))
            return _winners(own, rival, rivals)
    raise too_long()


class DiceRace(Match):
    """Each seat plays alone, and the race follows from when each one finishes."""

    @cached_property
    def objective(self) -> Objective:
        """A racer plays to finish at all, and then in the fewest rolls."""
        return Objective(WIN_OR_LOSE, fewest_rolls=True, saves_chip=self.extra_roll, play=self.play)

    @cached_property
    def _alone(self) -> _Timeline:
        return _timeline(self.strategy, self.rolls or 0)

    def unfinished(self) -> Array:
        """The weight with which a lone racer has not finished before each of limited rolls."""
        left: Array = (self._alone.unfinished + self._alone.finishes)[:, 0]
        return left

    def _joint(self) -> Array:
        rival, rivals, rolls = self.plain, self.seats - 1, self.rolls
        if rolls is not None:
            first, other = self._alone, rival._alone
            return shares(
                _winners(first, other, rivals), first.denominator * other.denominator**rivals
            )
        own = _racer(self)
        others = own if rival is self else _racer(rival)
        running = [racer.out.count(False) for racer in (own, others)]
        exact = isinstance(self.mean_rolls, Fraction) and isinstance(rival.mean_rolls, Fraction)
        if exact and running[0] * comb(running[1] + rivals - 1, rivals) <= MAX_EXACT_FIELD:
            return _exact_race(own, others, rivals)
        return _float_race(own, others, rivals)

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """Plays each seat alone, and takes the first to finish."""
        first, winners = np.full(trials, _NEVER), np.full(trials, NOBODY, np.int32)
        for seat in range(self.seats):
            strategy = (self.plain if seat else self).strategy
            result, chip, throws = strategy.play(np.zeros(trials, np.intp), rng)
            roll = throws - (chip == TAKEN_BACK) + (result != WON) * _NEVER
            winners += (roll < first) * (seat - winners)
            first = np.minimum(first, roll)
        return winners
