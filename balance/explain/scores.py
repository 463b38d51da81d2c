"""Scores as people read and type them. Inside the solver, tie-breakers are packed into a number."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from balance.errors import BalanceError
from balance.goals.machine import Judge
from balance.goals.syntax import Goal
from balance.odds.attempt.play import State
from balance.text.language import say
from balance.text.numbers import listed

Score: TypeAlias = int | tuple[int, ...]  # with tie-breakers, each value in the goal's order


def values_of(score: Score) -> tuple[int, ...]:
    """The score and then its tie-breakers."""
    return score if isinstance(score, tuple) else (score,)


def unpacked(judge: Judge, packed: int) -> Score:
    """The score behind a `Judgement.score`."""
    values = judge.unpacked(packed)
    return values if judge.goal.tie_breakers else values[0]


def packed_score(goal: Goal, state: State) -> int:
    """The `Judgement.score` of a throw, where higher is better. It is 0 if there is none."""
    return (state.score or 0) * (-1 if goal.least else 1)


def score_of(judge: Judge, state: State) -> Score | None:
    """What a throw scores, if the attempt ends with it."""
    return None if state.score is None else unpacked(judge, packed_score(judge.goal, state))


def rank(goal: Goal, score: Score) -> tuple[int, ...]:
    """Compares scores, with higher better."""
    values = zip(goal.rankings, values_of(score), strict=True)
    return tuple(-value if ranking.least else value for ranking, value in values)


def score_words(score: Score) -> str:
    """As in "12", or "2 with tie-breaker 14"."""
    first, *others = values_of(score)
    if not others:
        return str(first)
    if len(others) == 1:
        return say("{score} with tie-breaker {value}", score=first, value=others[0])
    values = listed(list(map(str, others)), most=None)
    return say("{score} with tie-breakers {values}", score=first, values=values)


def read_score(goal: Goal, typed: int | str | Sequence[int]) -> Score:
    """Reads the score to beat in a contest: a whole number for each value that is compared."""
    text = str(typed) if isinstance(typed, int | str) else ",".join(map(str, typed))
    words = re.findall(r"[^\s,;]+", text)
    whole = all(re.fullmatch(r"[+-]?\d{1,30}", word) for word in words)
    if whole and len(words) == 1 + len(goal.tie_breakers):
        return tuple(map(int, words)) if goal.tie_breakers else int(words[0])
    fault = say('--beat needs one whole number, not "{text}"', text=text)
    if goal.tie_breakers:
        fault = say(
            '--beat needs {count} whole numbers with commas between them, not "{text}"; give '
            "{values} in that order",
            count=len(goal.rankings),
            text=text,
            values=", ".join(f'"{goal.source(ranking.value)}"' for ranking in goal.rankings),
        )
    if any(ranking.value.word == "poker" for ranking in goal.rankings):
        fault = say(
            "{fault}; a pair is 1, two pairs are 2, three alike are 3, five in a row are 4, "
            "a full house is 5, four alike are 6, five alike are 7 and any other hand is 0",
            fault=fault,
        )
    raise BalanceError(fault)
