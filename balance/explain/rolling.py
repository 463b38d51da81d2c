"""Roll it: a card played with random dice, a choice at a time.

An attempt is replayed from its seed and the player's choices, so the server keeps no state. The
choices are those of the advice, and `Attempt` makes and judges the rolls.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from balance.dice.dice import Face, Shown
from balance.errors import BalanceError
from balance.explain.advice import Advice, Choice, advise
from balance.explain.example import ExampleDie, bag, with_fates
from balance.explain.typed import AttemptSoFar
from balance.odds.attempt.play import Attempt, Move, Roll, State
from balance.odds.task import Task
from balance.text.language import say

MOST_THROWS = 200


@dataclass(frozen=True)
class Throw:
    """One throw as it is shown, with the seat that made it."""

    seat: int
    dice: tuple[ExampleDie, ...]  # by kind, then lowest first
    call: Face | None = None


@dataclass(frozen=True)
class Turn:
    """One seat's attempt, as far as it has come."""

    attempt: AttemptSoFar
    advice: Advice
    throws: tuple[Throw, ...] = ()
    over: bool = False
    met: bool = False
    score: int | None = None
    state: State | None = None  # after the last throw


@dataclass(frozen=True)
class Played:
    """The table after the choices made so far."""

    throws: tuple[Throw, ...]  # seat 0's come first, unless the dice go round
    turn: Turn | None = None  # seat 0's; None where the dice go round
    over: bool = True
    winner: int | None = None
    scores: tuple[int | None, ...] = ()  # by seat, in a contest or on a score card


def play(task: Task, seats: int, seed: int, moves: Sequence[int]) -> Played:
    """Replays a card from its `seed` and the `moves` made so far.

    Each move is a place among the choices that seat 0 had. The other seats play their best.
    """
    if task.form in ("relay", "knockout"):
        if not moves:
            return Played((), over=False)
        return (_relay if task.form == "relay" else _knockout)(task, seats, Random(seed))
    own = _turn(task, seats, seed, 0, None, tuple(moves))
    if not own.over:
        return Played(own.throws, own, over=False)
    turns, winner = [own], 0 if own.met else None
    for seat in range(1, seats):
        best = None if winner is None else turns[winner]
        contest = task.form == "contest"
        if not contest and not own.met:
            break  # who else wins the race makes no difference
        # In a race, only finishing on an earlier throw counts.
        most = MOST_THROWS + 1 if contest or best is None else len(best.throws) - 1
        made: tuple[int, ...] = ()
        beat = best.score if best else None
        while not (turn := _turn(task, seats, seed, seat, beat, made)).over and len(made) < most:
            made += (0,)
        turns.append(turn)
        if turn.met and (best is None or not contest or _beats(task, turn, best)):
            winner = seat
    throws = tuple(throw for turn in turns for throw in turn.throws)
    scores = tuple(turn.score for turn in turns) if task.goal.score else ()
    return Played(throws, own, True, winner, scores)


def _beats(task: Task, turn: Turn, best: Turn) -> bool:
    assert turn.score is not None and best.score is not None
    return turn.score < best.score if task.goal.least else turn.score > best.score


@lru_cache(maxsize=512)
def _turn(
    task: Task, seats: int, seed: int, seat: int, beat: int | None, moves: tuple[int, ...]
) -> Turn:
    def advised(attempt: AttemptSoFar) -> Advice:
        own = seat if task.form == "contest" else 0
        return advise(task, seats, attempt, beat if own else None, own, extra_roll=False)

    if not moves:
        attempt = AttemptSoFar((), (), (), ())
        return Turn(attempt, advised(attempt))
    if len(moves) > MOST_THROWS:
        raise _too_long()
    before = _turn(task, seats, seed, seat, beat, moves[:-1])
    if before.over or not 0 <= moves[-1] < len(before.advice.choices):
        raise BalanceError(say("that choice is not open; start again"))
    choice, so_far, throws = before.advice.choices[moves[-1]], before.attempt, before.throws
    if throws:
        throws = (*throws[:-1], replace(throws[-1], dice=marked(task, so_far.throws[-1], choice)))
    rules, state = _attempt(task, seats), before.state
    if state and choice.action == "stop":
        return replace(before, throws=throws, over=True, met=state.done, score=state.score)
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
    )
    advice = advised(attempt)
    over = advice.state != "playing"
    dice = marked(task, shown, replace(advice.choices[0], keep=()) if over else None)
    met = over and (advice.state == "won" or advice.score is not None)
    throws = (*throws, Throw(seat, dice, choice.call))
    return Turn(attempt, advice, throws, over, met, advice.score, state)


_attempt = lru_cache(maxsize=16)(Attempt)


def _too_long() -> BalanceError:
    return BalanceError(
        say("nothing is decided after {most} throws; start again", most=MOST_THROWS)
    )


def leaving(choice: Choice) -> Counter[tuple[int, int]]:
    """The dice that a choice places, drops or loses, by kind and side."""
    return bag(choice.dropped, choice.lost, *(dice for _, dice in choice.placed))


def marked(task: Task, shown: Shown, choice: Choice | None = None) -> tuple[ExampleDie, ...]:
    """The dice, each with what the choice does to it."""
    move = None
    if choice:
        keep = choice.keep if choice.action == "roll" else ()
        move = Move(keep, choice.roll, choice.placed, choice.dropped, choice.lost)
    return tuple(with_fates(task, shown, move))


def _throw(rules: Attempt, roll: Roll, seat: int, rng: Random) -> tuple[Throw, State]:
    state = rules.thrown(roll, rules.roll_dice(roll, rng))
    return Throw(seat, marked(rules.task, state.dice)), state


def _relay(task: Task, seats: int, rng: Random) -> Played:
    rules, throws = _attempt(task, seats), []
    roll = rules.opening
    for number in range(MOST_THROWS):
        throw, state = _throw(rules, roll, number % seats, rng)
        throws.append(throw)
        move = next(rules.moves(state), None)
        if not move or not move.roll:
            return Played(tuple(throws), winner=throw.seat if state.done else None)
        roll = move.roll
    raise _too_long()


def _knockout(task: Task, seats: int, rng: Random) -> Played:
    rules, throws, left = _attempt(task, seats), [], list(range(seats))
    sign = -1 if task.goal.least else 1
    while len(left) > 1:
        ranks = {}
        for seat in left:
            throw, state = _throw(rules, rules.opening, seat, rng)
            throws.append(throw)
            ranks[seat] = state.done, sign * (state.score or 0), -seat
        left.remove(min(ranks, key=ranks.__getitem__))
    return Played(tuple(throws), winner=left[0])
