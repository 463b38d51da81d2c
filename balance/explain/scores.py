"""Scores as people read and type them. Inside the solver, tie-breakers are packed into a number."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from balance.errors import BalanceError
from balance.explain import english, german
from balance.explain.wording import is_measure
from balance.goals.machine import Judge
from balance.goals.syntax import Goal, Node
from balance.odds.attempt.play import State
from balance.text.language import N_, language, say
from balance.text.numbers import listed

Score: TypeAlias = int | tuple[int, ...]  # with tie-breakers, each value in the goal's order

_HANDS = (  # by poker rank
    N_("no pair"),
    N_("a pair"),
    N_("two pairs"),
    N_("three alike"),
    N_("five in a row"),
    N_("a full house"),
    N_("four alike"),
    N_("five alike"),
)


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


def value_words(node: Node, value: int) -> str:
    """A value as its number, or a poker rank by its name."""
    is_hand = (node.kind, node.word) == ("measure", "poker") and 0 <= value < len(_HANDS)
    return say(_HANDS[value]) if is_hand else str(value)


def _named(node: Node, value: int) -> str | None:
    count = (german if language() == "de" else english).spelled(value)
    if is_measure(node, "sum"):
        return say("a sum of {value}", value=value)
    if is_measure(node, "kind") and value > 0:
        return say("{count} alike", count=count) if value > 1 else say("no two alike")
    if is_measure(node, "count") and [p.kind for p in node.parts] == ["number"] and value >= 0:
        said = {0: N_("no {face}"), 1: N_("one {face}")}.get(value, N_("{count} {face}s"))
        return say(said, count=count, face=node.parts[0].number)
    return words if (words := value_words(node, value)) != str(value) else None


def score_name(goal: Goal, score: Score) -> str | None:
    """As in "two pairs" or "one 6 and a sum of 11", where bare numbers would be hard to read."""
    first = goal.rankings[0].value
    if goal.form == "score" or not (goal.tie_breakers or first.word == "poker"):
        return None
    pairs = zip(goal.rankings, values_of(score), strict=False)
    names = [_named(ranking.value, value) for ranking, value in pairs]
    return listed(names, most=None) if all(names) else None


def score_words(goal: Goal, score: Score) -> str:
    """As in "12", "two pairs" or "2 (in a tie: 14)". The tie-breakers may be left out."""
    if name := score_name(goal, score):
        return name
    if goal.form == "score":
        return str(score)
    pairs = zip(goal.rankings, values_of(score), strict=False)
    first, *others = (value_words(ranking.value, value) for ranking, value in pairs)
    if not others:
        return first
    return say("{score} (in a tie: {values})", score=first, values=", ".join(others))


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
