"""What to do in the middle of an attempt, with the odds of every choice."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

from balance.dice.dice import Shown
from balance.errors import BalanceError, TaskError
from balance.explain.choices import Choice, Crossroads
from balance.explain.scores import Score, rank, unpacked
from balance.explain.typed import AttemptSoFar
from balance.odds.contest import Contest
from balance.odds.graph import WON
from balance.odds.match import Match
from balance.odds.solve import match_for
from balance.odds.task import Task
from balance.odds.versus import Versus
from balance.text.language import N_, say

NOTHING_TO_CHOOSE = {
    "relay": N_("a relay leaves nothing to choose: just roll"),
    "knockout": N_("a knock-out leaves nothing to choose: just roll"),
    "potato": N_("a hot potato leaves nothing to choose: just roll"),
    **dict.fromkeys(("unique", "second"), N_("a placing leaves nothing to choose: just roll")),
}


@dataclass(frozen=True)
class Advice:
    """How an attempt stands, and the choices that it leaves.

    In a race the chances are those of finishing at all, since racers play as if alone.
    """

    state: Literal["playing", "won", "lost", "finished"]  # with a score to make, one only finishes
    seat: int
    score: Score | None  # on stopping now
    choices: tuple[Choice, ...]  # best first, for whoever makes each part of the choice
    bought: tuple[Choice, ...]  # the ways to use an extra roll bought now, best first
    filled: tuple[int, ...] = ()  # the lines filled before the last throw, from 0


def advise(
    task: Task,
    seats: int,
    attempt: AttemptSoFar,
    beat: Score | None = None,
    seat: int | None = None,
    take_back: bool = True,
    extra_roll: bool = True,
) -> Advice:
    """Ranks the choices after the throws of `attempt`, at a table of so many `seats`.

    With a score to `beat`, the advice is for the last seat unless another `seat` is named. With
    `extra_roll` it also prices the chip, which may take a throw back if `take_back` allows.
    """
    if task.form in NOTHING_TO_CHOOSE:
        raise BalanceError(say(NOTHING_TO_CHOOSE[task.form]))
    if task.form != "contest" and (beat is not None or seat):
        raise BalanceError(say("--beat and --seat are for contests, whose goal has most or least"))
    seat = seat if seat is not None else 0 if beat is None else seats - 1
    if not 0 <= seat < seats or (seat == 0 and beat is not None):
        raise BalanceError(
            say("the seats are 0 to {last}, and seat 0 has no score to beat", last=seats - 1)
        )
    match = _match(task, seats, attempt.rival)
    view = own = Crossroads(match, attempt)
    if seat and isinstance(match, Contest):
        view = Crossroads(match, attempt, match.challengers[seat - 1], _bar(match, beat))
    choices = view.choices()
    bought: list[Choice] = []
    has_chip = not (seat or task.has_opponent)
    if extra_roll and has_chip and (with_chip := _with_chip(match, attempt, take_back)) is not None:
        if view.nodes:
            choices = _side_by_side(choices, with_chip)
        else:
            bought = [c for c in with_chip if c.action == "roll" and c.worth > choices[0].worth]
            choices = [choices[0].with_chip((bought or choices)[0])]
    state: Any = "playing" if view.nodes else "won" if view.stop == WON else "lost"
    score = None
    if task.goal.score:
        score = own.score
        state = "playing" if view.nodes else "finished"
    filled = view.states[0].roll.filled if view.states else ()
    return Advice(state, seat, score, tuple(choices), tuple(bought), filled)


@lru_cache(maxsize=1)  # Roll it asks again after every throw
def _match(task: Task, seats: int, rival: Shown | None) -> Match:
    match = match_for(task, seats, "best")
    if not isinstance(match, Versus):
        return match
    if rival is None:
        dice = [die[at % len(die)] for die, count in task.dice.kinds for at in range(count)]
        raise BalanceError(
            say(
                "the opponent throws first on this card; say what their dice show, as in "
                "--rival {throw}",
                throw=",".join(map(str, dice)),
            )
        )
    return match.facing(rival)


def _bar(match: Contest, beat: Score | None) -> int:
    """How many of the card's scores do not beat this one."""
    if beat is None:
        return 0
    goal, player = match.task.goal, match.player
    return bisect_right(
        player.scores, rank(goal, beat), key=lambda own: rank(goal, unpacked(player.machine, own))
    )


def _side_by_side(choices: list[Choice], with_chip: list[Choice]) -> list[Choice]:
    """Each choice, with what it is worth to a player who has a chip."""
    helped = {choice.move: choice for choice in with_chip}
    listed = []
    for choice in choices:
        listed.append(choice.with_chip(helped.pop(choice.move, None)))
    # Giving up the last free die is the same as stopping, unless the throw is then taken back.
    at = next((at for at, choice in enumerate(choices) if choice.action == "stop"), None)
    if at is not None:
        listed[at + 1 : at + 1] = [
            replace(ending, p=choices[at].p, mean=choices[at].mean).with_chip(ending)
            for ending in helped.values()
            if ending.action == "stop"
        ]
    return listed


def _with_chip(match: Match, attempt: AttemptSoFar, take_back: bool) -> list[Choice] | None:
    try:
        view = Crossroads(match.with_extra_roll(take_back), attempt)
        return view.choices() if len(view.take_backs()) <= 1 else None
    except TaskError:  # the extra roll takes the card past the limits
        return None
