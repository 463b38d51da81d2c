"""One attempt with real dice, a throw at a time. It needs no solver, and chooses nothing.

`Attempt.opening` is the first `Roll`. A roll and the dice that it gives make a `State`. Each legal
`Move` of a state removes and keeps dice, and leads to the next roll or ends the attempt.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from balance.arrays import Array
from balance.dice.dice import Face, Shown
from balance.dice.pool import counts_of
from balance.dice.readings import Budget
from balance.goals.machine import Judge, Judgement
from balance.goals.syntax import Goal
from balance.odds.attempt.bags import Bag, Bags, Counts
from balance.odds.attempt.lines import just_unless
from balance.odds.attempt.referee import Hand, Position, Referee, Tally, action_set
from balance.odds.task import Task

# The chip for the extra roll: unspent, spent to take a throw back, or spent on a roll at the end.
HELD, TAKEN_BACK, ONE_MORE = 0, 1, 2


def throws_allowed(task: Task, rolls: int | None, seats: int) -> int | None:
    """The throws that so many `rolls` give. A relay is one attempt, with the dice passed round."""
    return rolls and rolls * (seats if task.form == "relay" else 1)


def rolls_with_chip(goal: Goal, rolls: int) -> int:
    """The chip buys one more roll at the end only where meeting the goal ends the attempt."""
    return rolls + goal.ends_when_met


def may_take_back(goal: Goal, bust: Any, met: Any, last: bool) -> Any:
    """Whether the chip can take back a throw that was judged so. It works on arrays too.

    It can after a bust, and after the `last` throw of a goal that buys no roll at the end. A
    `score` card's throw that has a score stands.
    """
    again = np.logical_or(bust, last and not goal.ends_when_met)
    return again & np.logical_not(met) if goal.form == "score" else again


@dataclass(frozen=True)
class Roll:
    """A roll about to be made, with all that the attempt remembers."""

    keep: Shown  # the dice that stay as they lie, stuck and locked ones too
    rolled: Counts
    tally: Tally
    memory: tuple[int, ...]  # the goal's
    number: int = 1  # a throw that is taken back and the one in its place have the same
    chip: int = HELD
    new: Shown = ()  # kept dice that `of new` still reads, as their throw was taken back

    @property
    def filled(self) -> tuple[int, ...]:
        """The lines filled so far, from 0."""
        bits = self.tally.filled
        return tuple(line for line in range(bits.bit_length()) if bits >> line & 1)

    def hand(self, bags: Bags) -> Hand:
        """The roll as the referee sees it."""
        return Hand(bags.of(self.keep), self.rolled, self.tally, bags.of(self.new))


@dataclass(frozen=True)
class State:
    """A throw, and what the goal makes of it. Lines are judged by the moves, not here."""

    roll: Roll
    dice: Shown  # kept ones too
    call: Face
    bust: bool  # it meets `unless` or breaks `every`
    met: bool  # it meets the current stage
    done: bool  # if the attempt ends here, it is won or has a score
    score: int | None
    memory: tuple[int, ...]


@dataclass(frozen=True)
class Move:
    """What is done after a throw: dice are placed, dropped, lost and kept, in that order."""

    keep: Shown  # all that are left, if no roll follows
    roll: Roll | None  # None if the attempt ends
    placed: tuple[tuple[int, Shown], ...] = ()  # each line, from 0, with its dice
    dropped: Shown = ()
    lost: Shown = ()
    wins: bool = False  # by filling the last line


class Attempt:
    """The rules of one card, applied to real dice.

    `seats` matters only in a relay. With `chip` the player may buy the extra roll, and with
    `take_back` use it to take a throw back. Pass a `referee` to share its lists or its bags.
    A `versus` card needs the `rival`'s throw.
    """

    def __init__(
        self,
        task: Task,
        seats: int = 1,
        chip: bool = False,
        take_back: bool = True,
        referee: Referee | None = None,
        rival: Shown | None = None,
    ) -> None:
        self.task, self.goal, self.rival = task, task.goal, rival
        self.rolls = throws_allowed(task, task.rolls, seats)
        self._chip = chip and task.has_extra_roll(take_back)
        self._take_back = self._chip and take_back
        self._referee = referee or Referee(task, Bags(task.dice, None))
        self._bags, self._lines = self._referee.bags, self._referee.lines
        self.judge = Judge(just_unless(task.goal) if self._lines.count else task.goal, task.dice)

    @cached_property
    def opening(self) -> Roll:
        """The first roll."""
        start, memory = self._referee.start, tuple(self.judge.starts[0].tolist())
        return Roll(self._bags.shown(0), start.rolled, start.tally, memory)

    def roll_dice(self, roll: Roll, rng: Random) -> Shown:
        """Makes the roll with fair dice. Gives all the dice that then lie there."""
        shown = []
        for term, kept, count in zip(self.task.dice.terms, roll.keep, roll.rolled, strict=True):
            sides = list(kept)
            while len(sides) < len(kept) + count:
                face = rng.choice(term.die)
                sides.append(term.die.index(face))
                count += term.explodes and face == term.die[-1]
            shown.append(tuple(sorted(sides)))
        return tuple(shown)

    def judged(self, roll: Roll, counts: Array, call: Face | None) -> Judgement:
        """Judges many throws that the roll might give, as counts [throw, kind, face]."""
        dice, memory = self.task.dice, [np.full(len(counts), m) for m in roll.memory]
        new = counts - self._bags.counts([self._old(roll)]) if self.task.reads_new else None
        rival = None if self.rival is None else counts_of(self.rival, dice)[None]
        return self.judge.rolled(memory, counts, call, new=new, rival=rival)

    def thrown(self, roll: Roll, dice: Shown, call: Face | None = None) -> State:
        """The state after a roll that left these dice. Raises if the goal divides by zero."""
        call = self.goal.calls[0] if call is None else call
        judged = self.judged(roll, counts_of(dice, self.task.dice)[None], call)
        if self.goal.is_judged(roll.number == self.rolls):
            self.judge.refuse_by_zero(np.asarray(judged.by_zero))
        bust, met, done = (bool(_only(each)) for each in (judged.bust, judged.met, judged.done))
        score = None
        if done and judged.score is not None:
            score = -_only(judged.score) if self.goal.least else _only(judged.score)
        return State(roll, dice, call, bust, met, done, score, tuple(map(_only, judged.memory)))

    def may_stop(self, state: State) -> bool:
        """Whether the player may stop with this throw's score, without the rules forcing it."""
        return bool(self.goal.score) and self.goal.may_finish(state.roll.number == self.rolls)

    def moves(self, state: State) -> Iterator[Move]:
        """Every legal move, in the order that settles ties. None if the throw itself is the end.

        After the last roll, the moves that roll on are those that buy the extra roll.
        """
        if state.bust or (state.done and self.goal.ends_when_met):
            return
        roll = self._next_roll(state)
        if self.task.dice.explodes:  # they take no rules, and the dice that they add leave again
            yield Move(roll.keep if roll else state.dice, roll)
            return
        referee, shown, position = self._referee, self._bags.shown, self._position(state)
        bust, met, done = np.array([state.bust, state.met, state.done])
        actions = int(action_set(bust, met, done, self._call(state.call), self._lines.by_call))
        for lines, tally, left in referee.moves(position, actions):
            wins = bool(lines) and tally.filled == self._lines.all_filled
            for afterstate, removed in left.items():
                placed, lost = (removed, 0) if lines else ((), sum(removed))
                unplaced = position.held + position.fresh - sum(placed)
                dropped = referee.dropped(unplaced)
                on_lines = tuple(zip(lines, map(shown, placed), strict=True))
                gone = on_lines, shown(dropped), shown(lost)
                hands = referee.hands(afterstate, tally) if roll and not wins else []
                for hand in hands:
                    assert roll
                    yield Move(shown(hand.held), self._holding(roll, hand), *gone)
                if not hands:
                    yield Move(shown(unplaced - dropped - lost), None, *gone, wins)

    def take_backs(self, state: State) -> list[Move]:
        """The ways to spend the chip on taking this throw back, if it ends the attempt or may."""
        if not self._take_back or state.roll.chip != HELD:
            return []
        last = not self.goal.ends_when_met and any(not move.roll for move in self.moves(state))
        if not may_take_back(self.goal, state.bust, state.met, last):
            return []
        again = replace(state.roll, chip=TAKEN_BACK)
        if self.task.dice.explodes:
            return [Move(again.keep, again)]
        position = self._position(state)
        hands = self._referee.hands(self._referee.take_back(position), position.tally)
        return [Move(roll.keep, roll) for roll in (self._holding(again, hand) for hand in hands)]

    def keeping(self, state: State, keep: Shown) -> Roll:
        """The next roll with these dice kept, on a card without rules or lines.

        It does not check the move, as a big pool has too many to list.
        """
        roll = self._next_roll(state)
        assert roll and not self.task.rules and not self._lines.count
        rolled = tuple(count - len(kept) for count, kept in zip(roll.rolled, keep, strict=True))
        return replace(roll, keep=keep, rolled=rolled)

    def fillable(self, roll: Roll, counts: Array, call: Face) -> Array:
        """For throws as in `judged`: how many lines each could fill next, one at a time."""
        known = roll.tally.filled, self._call(call), roll.tally.roll
        return np.array([self._lines.fillable(b, *known) for b in self._bags.from_counts(counts)])

    def powers_used(self, state: State, move: Move) -> list[Budget]:
        """For each line that the move fills, the share of the powers that it takes."""
        placed = {line: self._bags.of(dice) for line, dice in move.placed}
        return self._lines.powers_used(placed, self._call(state.call), state.roll.tally.roll)

    def _call(self, call: Face) -> int:
        return self.goal.calls.index(call) if self._lines.by_call else 0

    def _position(self, state: State) -> Position:
        held = self._bags.of(state.roll.keep)
        fresh = self._bags.of(state.dice) - held
        return Position(held, fresh, state.roll.tally, self._old(state.roll))

    def _old(self, roll: Roll) -> Bag:
        return self._referee.old(roll.hand(self._bags))

    def _next_roll(self, state: State) -> Roll | None:
        """The roll after this throw, still with all the dice. None if the rolls are used up."""
        number, chip = state.roll.number + 1, state.roll.chip
        if self.rolls and number > self.rolls:
            if not self._chip or chip != HELD or number > rolls_with_chip(self.goal, self.rolls):
                return None
            chip = ONE_MORE
        return replace(self.opening, memory=state.memory, number=number, chip=chip)

    def _holding(self, roll: Roll, hand: Hand) -> Roll:
        keep, new = self._bags.shown(hand.held), self._bags.shown(hand.new) if hand.new else ()
        return Roll(keep, hand.rolled, hand.tally, roll.memory, roll.number, roll.chip, new)


def _only(value: Any) -> int:
    """The number in a judgement of one throw."""
    return int(np.asarray(value).item())
