"""Roll it: a card played with random dice, a choice at a time.

An attempt is replayed from its seed and the player's choices, so the server keeps no state. The
choices are those of the advice, and `Attempt` makes and judges the rolls.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import product
from math import prod
from random import Random

from balance.dice.dice import Face
from balance.errors import BalanceError
from balance.explain.advice import NOTHING_TO_CHOOSE, Advice, advise
from balance.explain.choices import Choice
from balance.explain.example import ExampleDie, Seated, bag, with_fates
from balance.explain.facts import Facts
from balance.explain.powers import Placed, with_readings
from balance.explain.scores import Score, rank, score_of
from balance.explain.table import MOST_THROWS, Table, UndecidedError
from balance.explain.typed import AttemptSoFar
from balance.odds.attempt.play import Attempt, Move, State
from balance.odds.match import NOBODY
from balance.odds.task import Task
from balance.text.language import say

_MOST_PARTS = 256  # of one throw, to try on its lines


@dataclass(frozen=True)
class Throw:
    """One throw as it is shown, with the seat that made it."""

    seat: int
    state: State
    dice: tuple[ExampleDie, ...]  # by kind, then lowest first
    call: Face | None = None
    seated: Seated | None = None  # what came of it, where nobody chooses
    placed: Placed = ()


@dataclass(frozen=True)
class Turn:
    """One seat's attempt, as far as it has come."""

    attempt: AttemptSoFar
    advice: Advice
    throws: tuple[Throw, ...] = ()
    over: bool = False
    met: bool = False
    score: Score | None = None

    @property
    def state(self) -> State | None:
        """After the last throw."""
        return self.throws[-1].state if self.throws else None


@dataclass(frozen=True)
class Played:
    """The table after the choices made so far."""

    rules: Attempt
    throws: tuple[Throw, ...]  # seat by seat, unless the dice go round
    over: bool = True
    winner: int | None = None
    turns: tuple[Turn, ...] = ()  # by seat; none where nobody chooses

    @property
    def turn(self) -> Turn | None:
        """Seat 0's."""
        return self.turns[0] if self.turns else None

    @property
    def scores(self) -> tuple[Score | None, ...]:
        """By seat, at the end of a contest or a score card."""
        return tuple(turn.score for turn in self.turns)

    def facts(self, throw: Throw) -> Facts:
        """What the goal's values are on one of the throws."""
        end = next(at for at, each in enumerate(self.throws, 1) if each is throw)
        states = [each.state for each in self.throws[end - throw.state.roll.number : end]]
        return Facts(self.rules, states, throw.placed)


def play(task: Task, seats: int, seed: int, moves: Sequence[int]) -> Played:
    """Replays a card from its `seed` and the `moves` made so far.

    Each move is a place among seat 0's `open_choices`. The other seats play their best.
    """
    if task.form in NOTHING_TO_CHOOSE:
        return (
            _whole_table(task, seats, seed) if moves else Played(_attempt(task, seats), (), False)
        )
    own = _turn(task, seats, seed, 0, None, tuple(moves))
    rules = _attempt(task, seats, rival=own.attempt.rival)
    turns, over, winner = [own], own.over, 0 if own.met else None
    if rules.rival:
        winner = 1 if over and not own.met else winner
    elif task.form != "contest":
        turns += [
            _rival(task, seats, seed, seat, None, len(own.throws)) for seat in range(1, seats)
        ]
        finishes = [(len(turn.throws), seat) for seat, turn in enumerate(turns) if turn.met]
        ties = any(choice.action == "stop" and choice.p for choice in own.advice.choices)
        if finishes and (over or not ties or min(finishes)[0] < len(own.throws)):
            over, winner = True, min(finishes)[1]
    elif over:
        for seat in range(1, seats):
            best = None if winner is None else turns[winner]
            turns.append(turn := _rival(task, seats, seed, seat, best.score if best else None))
            if turn.met and (best is None or _beats(task, turn, best)):
                winner = seat
    throws = tuple(throw for turn in turns for throw in turn.throws)
    return Played(rules, throws, over, winner, tuple(turns))


def _rival(
    task: Task, seats: int, seed: int, seat: int, beat: Score | None, rolls: int | None = None
) -> Turn:
    """Another seat's best play, to its end or until it would make more than so many `rolls`."""
    made: tuple[int, ...] = ()
    while not (turn := _turn(task, seats, seed, seat, beat, made)).over:
        if len(turn.throws) == rolls and turn.advice.choices[0].action == "roll":
            break
        made += (0,)
    return turn


def _beats(task: Task, turn: Turn, best: Turn) -> bool:
    assert turn.score is not None and best.score is not None
    return rank(task.goal, turn.score) > rank(task.goal, best.score)


@lru_cache(maxsize=2048)
def _turn(
    task: Task, seats: int, seed: int, seat: int, beat: Score | None, moves: tuple[int, ...]
) -> Turn:
    def advised(attempt: AttemptSoFar) -> Advice:
        own = seat if task.form == "contest" else 0
        return advise(task, seats, attempt, beat if own else None, own, extra_roll=False)

    if not moves:
        rules, rng = _attempt(task, seats), Random(f"{seed} rival")
        rival = rules.roll_dice(rules.opening, rng) if task.goal.versus else None
        attempt = AttemptSoFar((), (), (), (), rival)
        return Turn(attempt, advised(attempt))
    if len(moves) > MOST_THROWS:
        raise UndecidedError
    before = _turn(task, seats, seed, seat, beat, moves[:-1])
    choices: Sequence[Choice] = before.advice.choices
    if moves[-1] >= len(choices):
        choices = open_choices(_attempt(task, seats, rival=before.attempt.rival), before)
    if before.over or not 0 <= moves[-1] < len(choices):
        raise BalanceError(say("that choice is not open; start again"))
    choice, so_far, throws = choices[moves[-1]], before.attempt, before.throws
    rules, state = _attempt(task, seats, rival=so_far.rival), before.state
    if state:
        last = replace(throws[-1], dice=marked(rules, state, choice), placed=choice.placed)
        throws = (*throws[:-1], last)
    if state and choice.action == "stop":
        score = score_of(rules.judge, state)
        return replace(before, throws=throws, over=True, met=state.done, score=score)
    roll = choice.roll or (rules.keeping(state, choice.keep) if state else rules.opening)
    shown = rules.roll_dice(roll, Random(f"{seed} {seat} {len(moves)}"))
    call = state.call if state and choice.call is None else choice.call
    state = rules.thrown(roll, shown, call)
    lines = (frozenset(line for line, _ in choice.placed),) if throws else ()
    attempt = AttemptSoFar(
        (*so_far.throws, shown),
        so_far.calls + (() if choice.call is None else (task.goal.calls.index(choice.call),)),
        (*so_far.held, choice.keep if throws else None),
        (*(so_far.filled or ()), *lines),
        so_far.rival,
        marks_stuck=True,
    )
    advice = advised(attempt)
    over = advice.state != "playing"
    ending = replace(advice.choices[0], keep=()) if over else None
    dice, placed = marked(rules, state, ending), ending.placed if ending else ()
    met = over and (advice.state == "won" or advice.score is not None)
    throws = (*throws, Throw(seat, state, dice, choice.call, placed=placed))
    return Turn(attempt, advice, throws, over, met, advice.score)


_attempt = lru_cache(maxsize=16)(Attempt)


def open_choices(rules: Attempt, turn: Turn) -> list[Choice]:
    """The advice's choices, and then the other ways to fill a line with as many dice.

    Where nothing is kept, those come to the same, so the advice has only one of them.
    """
    task, choices = rules.task, list(turn.advice.choices)
    if task.form != "fill" or task.keep != "no" or task.rules or task.goal.powers or not turn.state:
        return choices
    dice, states = bag(turn.state.dice), [throw.state for throw in turn.throws]
    if prod(count + 1 for count in dice.values()) > _MOST_PARTS:
        return choices
    known = {choice.placed for choice in choices}
    single = [choice for choice in choices if choice.action == "roll" and len(choice.placed) == 1]
    for counts in product(*(range(count + 1) for count in dice.values())):
        taken = list(Counter(dict(zip(dice, counts, strict=True))).elements())
        part = tuple(
            tuple(s for k, s in taken if k == kind) for kind in range(len(task.dice.terms))
        )
        for choice in single:
            ((line, listed),) = choice.placed
            placed = ((line, part),)
            alike = placed not in known and list(map(len, part)) == list(map(len, listed))
            if alike and Facts(rules, states, placed).on_line(line).value(task.goal.stages[line]):
                choices.append(replace(choice, placed=placed))
    return choices


def leaving(choice: Choice) -> Counter[tuple[int, int]]:
    """The dice that a choice places, drops or loses, by kind and side."""
    return bag(choice.dropped, choice.lost, *(dice for _, dice in choice.placed))


def marked(rules: Attempt, state: State, choice: Choice | None = None) -> tuple[ExampleDie, ...]:
    """The dice, each with what the choice does to it and what the powers read it as."""
    move = None
    if choice:
        keep = choice.keep if choice.action == "roll" else ()
        move = Move(keep, choice.roll, choice.placed, choice.dropped, choice.lost)
    dice = with_fates(rules.task, state.dice, move)
    return tuple(with_readings(dice, rules, state, choice.placed if choice else ()))


def _whole_table(task: Task, seats: int, seed: int) -> Played:
    rules = _attempt(task, seats)
    table = Table(rules, seats, partial(rules.roll_dice, rng=Random(seed)))
    winner = table.play()
    throws = tuple(
        Throw(each.seat, state, marked(rules, state), seated=each)
        for state, each in zip(table.states, table.seated, strict=True)
    )
    return Played(rules, throws, winner=None if winner == NOBODY else winner)
