"""A card played with random dice, a choice at a time. A seed and the choices give all."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from balance.dice.dice import Dice, Face, Shown
from balance.errors import BalanceError
from balance.explain.advice import Advice, Choice, advise, bag
from balance.explain.playout import ExampleDie, Fate
from balance.explain.typed import AttemptSoFar
from balance.goals.machine import Judge
from balance.odds.solve import match_for
from balance.odds.task import Task
from balance.text.language import say

MOST_THROWS = 200


@dataclass(frozen=True)
class Throw:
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


@dataclass(frozen=True)
class Played:
    throws: tuple[Throw, ...]  # seat 0's come first, unless the dice go round
    turn: Turn | None = None  # seat 0's; None where the dice go round
    over: bool = True
    winner: int | None = None
    scores: tuple[int | None, ...] = ()  # by seat, in a contest or on a score card


def play(task: Task, seats: int, seed: int, moves: Sequence[int]) -> Played:
    """Each move is a place among the choices that seat 0 had. The other seats play their best."""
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
    def advised(attempt: AttemptSoFar, seat: int = seat) -> Advice:
        seat *= task.form == "contest"
        return advise(task, seats, attempt, beat if seat else None, seat, extra_roll=False)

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
    if choice.action == "stop":
        # Only the first seat's results are numbered by score.
        result = next(c.result for c in advised(so_far, 0).choices if c.move == choice.move)
        score = None
        if task.goal.score and result > 0:
            score = int(match_for(task, seats, "best").player.scores[result - 1])
            score = -score if task.goal.least else score
        return replace(before, throws=throws, over=True, met=result > 0, score=score)
    counts = [term.number for term in task.dice.terms]
    if throws and not task.dice.explodes:
        gone = leaving(choice)
        counts = [
            len(sides) - sum(n for (of, _), n in gone.items() if of == kind)
            for kind, sides in enumerate(so_far.throws[-1])
        ]
    shown = _roll(task.dice, counts, choice.keep, Random(f"{seed} {seat} {len(moves)}"))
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
    return Turn(attempt, advice, throws, over, met, advice.score)


def _too_long() -> BalanceError:
    return BalanceError(
        say("nothing is decided after {most} throws; start again", most=MOST_THROWS)
    )


def leaving(choice: Choice) -> Counter[tuple[int, int]]:
    return bag(choice.dropped, choice.lost, *(dice for _, dice in choice.placed))


def marked(task: Task, shown: Shown, choice: Choice | None = None) -> tuple[ExampleDie, ...]:
    """The dice, each with what the choice does to it."""
    fates: list[tuple[Counter[tuple[int, int]], Fate, int | None]] = []
    if choice:
        fates += [(bag(dice), "placed", line + 1) for line, dice in choice.placed]
        fates += [(bag(choice.dropped), "dropped", None), (bag(choice.lost), "lost", None)]
        fates += [(bag(choice.keep), "kept", None)] * (choice.action == "roll")
    dice = []
    for kind, (term, sides) in enumerate(zip(task.dice.terms, shown, strict=True)):
        for side in sides:
            die = ExampleDie(term.die[side], term.colour)
            for left, fate, line in fates:
                if left[kind, side]:
                    left[kind, side] -= 1
                    stuck = fate == "kept" and die.face in task.rules.stuck
                    die = replace(die, fate="stuck" if stuck else fate, line=line)
                    break
            dice.append(die)
    return tuple(dice)


def _roll(dice: Dice, counts: Sequence[int], keep: Shown, rng: Random) -> Shown:
    shown = []
    for term, count, kept in zip(dice.terms, counts, keep, strict=True):
        sides = list(kept)
        while len(sides) < count:
            face = rng.choice(term.die)
            sides.append(term.die.index(face))
            count += term.explodes and face == term.die[-1]
        shown.append(tuple(sorted(sides)))
    return tuple(shown)


def _judged(task: Task, judge: Judge, memory: Any, seat: int, rng: Random) -> tuple[Throw, Any]:
    """A throw of all the dice, and what the goal makes of it."""
    dice = task.dice
    shown = _roll(dice, [term.number for term in dice.terms], ((),) * len(dice.kinds), rng)
    counts = np.zeros((1, len(dice.kinds), len(dice.faces)), np.int64)
    for (kind, side), count in bag(shown).items():
        counts[0, kind, dice.faces.index(dice.terms[kind].die[side])] += count
    judged = judge.rolled([np.full(1, each) for each in memory], counts)
    judge.refuse_by_zero(np.asarray(judged.by_zero))
    return Throw(seat, marked(task, shown)), judged


def _relay(task: Task, seats: int, rng: Random) -> Played:
    judge, throws = Judge(task.goal, task.dice), []
    memory = judge.starts[0]
    for number in range(MOST_THROWS):
        throw, judged = _judged(task, judge, memory, number % seats, rng)
        throws.append(throw)
        memory = judged.memory
        if not np.any(judged.bust) and np.any(judged.done):
            return Played(tuple(throws), winner=throw.seat)
        if np.any(judged.bust) or len(throws) == (task.rolls or 0) * seats:
            return Played(tuple(throws))
    raise _too_long()


def _knockout(task: Task, seats: int, rng: Random) -> Played:
    judge, throws, left = Judge(task.goal, task.dice), [], list(range(seats))
    while len(left) > 1:
        ranks = {}
        for seat in left:
            throw, judged = _judged(task, judge, judge.starts[0], seat, rng)
            throws.append(throw)
            met = bool(np.any(judged.met))
            ranks[seat] = met, met * int(np.max(judged.score)), -seat
        left.remove(min(ranks, key=ranks.__getitem__))
    return Played(tuple(throws), winner=left[0])
