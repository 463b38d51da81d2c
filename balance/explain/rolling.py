"""Roll it: a card played with random dice, a choice at a time.

An attempt is replayed from its seed and the player's choices, so the server keeps no state. The
choices are those of the advice, and `Attempt` makes and judges the rolls.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from random import Random

from balance.dice.dice import Face, Shown
from balance.errors import BalanceError
from balance.explain.advice import NOTHING_TO_CHOOSE, Advice, advise
from balance.explain.choices import Choice
from balance.explain.example import ExampleDie, Seated, bag, with_fates
from balance.explain.scores import Score, rank, score_of
from balance.explain.table import MOST_THROWS, UndecidedError, play_table
from balance.explain.typed import AttemptSoFar
from balance.odds.attempt.play import Attempt, Move, State
from balance.odds.task import Task
from balance.text.language import say


@dataclass(frozen=True)
class Throw:
    """One throw as it is shown, with the seat that made it."""

    seat: int
    dice: tuple[ExampleDie, ...]  # by kind, then lowest first
    call: Face | None = None
    seated: Seated | None = None  # what came of it, where nobody chooses


@dataclass(frozen=True)
class Turn:
    """One seat's attempt, as far as it has come."""

    attempt: AttemptSoFar
    advice: Advice
    throws: tuple[Throw, ...] = ()
    over: bool = False
    met: bool = False
    score: Score | None = None
    state: State | None = None  # after the last throw


@dataclass(frozen=True)
class Played:
    """The table after the choices made so far."""

    throws: tuple[Throw, ...]  # seat 0's come first, unless the dice go round
    turn: Turn | None = None  # seat 0's; None where the dice go round
    over: bool = True
    winner: int | None = None
    scores: tuple[Score | None, ...] = ()  # by seat, in a contest or on a score card
    against: tuple[ExampleDie, ...] = ()  # the rival's throw on a `versus` card


def play(task: Task, seats: int, seed: int, moves: Sequence[int]) -> Played:
    """Replays a card from its `seed` and the `moves` made so far.

    Each move is a place among the choices that seat 0 had. The other seats play their best.
    """
    if task.form in NOTHING_TO_CHOOSE:
        return _whole_table(task, seats, seed) if moves else Played((), over=False)
    own = _turn(task, seats, seed, 0, None, tuple(moves))
    if rival := own.attempt.rival:
        won = (0 if own.met else 1) if own.over else None
        return Played(own.throws, own, own.over, won, against=marked(task, rival))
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
    return rank(task.goal, turn.score) > rank(task.goal, best.score)


@lru_cache(maxsize=512)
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
    if before.over or not 0 <= moves[-1] < len(before.advice.choices):
        raise BalanceError(say("that choice is not open; start again"))
    choice, so_far, throws = before.advice.choices[moves[-1]], before.attempt, before.throws
    if throws:
        throws = (*throws[:-1], replace(throws[-1], dice=marked(task, so_far.throws[-1], choice)))
    rules, state = _attempt(task, seats, rival=so_far.rival), before.state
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
    )
    advice = advised(attempt)
    over = advice.state != "playing"
    dice = marked(task, shown, replace(advice.choices[0], keep=()) if over else None)
    met = over and (advice.state == "won" or advice.score is not None)
    throws = (*throws, Throw(seat, dice, choice.call))
    return Turn(attempt, advice, throws, over, met, advice.score, state)


_attempt = lru_cache(maxsize=16)(Attempt)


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


def _whole_table(task: Task, seats: int, seed: int) -> Played:
    rules = _attempt(task, seats)
    played = play_table(rules, seats, partial(rules.roll_dice, rng=Random(seed)))
    throws = zip(played.dice, played.table, strict=True)
    return Played(
        tuple(Throw(each.seat, dice, seated=each) for dice, each in throws),
        winner=played.seat if played.ending == "met" else None,
    )
