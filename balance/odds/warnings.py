"""Warnings about a card that can be solved, but may not be what its designer means."""

from collections.abc import Iterator

from balance.errors import TaskError
from balance.goals.english import listed
from balance.goals.measures import named_faces
from balance.language import digits, later, say
from balance.odds.result import Odds
from balance.odds.solve import solve_task
from balance.odds.task import Task
from balance.odds.traps import first_roll_trap, other_traps

BOX_DICE = 8
_ROUNDING = 1e-9  # of numeric odds
_NEVER = later("the card can never be won")


def task_warnings(task: Task, odds: Odds) -> tuple[str, ...]:
    """Each is a cause and a fix. Doubts about the goal come first."""
    doubts = [_missing_faces(task)]
    if odds.method != "given":
        doubts.append(first_roll_trap(task, odds) or _foregone(task, odds))
    if doubts[0] and doubts[-1] == _checked(say(_NEVER)):
        doubts = [say("the card can never be won, and {doubt}", doubt=doubts[0])]
    return (*filter(None, doubts), *other_traps(task, odds), *_at_the_table(task, len(odds.seats)))


def _checked(cause: str) -> str:
    return say("{cause}; check that its goal, dice and rolls say what you meant", cause=cause)


def _missing_faces(task: Task) -> str | None:
    goal = task.goal
    missing: list[str] = []
    for node in goal.nodes:
        for part in node.parts if node.kind == "measure" and node.word in ("count", "has") else ():
            try:
                absent = [c for c in goal.calls if not named_faces(goal, task.dice, part, c)]
            except TaskError:  # a division by zero, which solving reports
                continue
            if part.kind == "called":
                missing += map(str, absent)
            elif len(absent) == len(goal.calls):
                missing.append(goal.source(part))
    if not missing:
        return None
    faces = list(dict.fromkeys(missing))
    shown = listed(
        faces if len(faces) < 6 else [*faces[:4], say("{count} more", count=len(faces) - 4)],
        say("or"),
    )
    return say(
        "no die of {dice} can show {shown}; change the face or the dice",
        dice=task.dice,
        shown=shown,
    )


def _foregone(task: Task, odds: Odds) -> str | None:
    """A card that is impossible or certain."""
    if task.form == "contest" and len(odds.seats) == 1 and odds.p > 0:
        certain = say(", and the card cannot be lost") if odds.exact == 1 else ""
        return say(
            "a contest for one has no rival, so any score wins{certain}; set players (in try: "
            "--for) to 2 or all",
            certain=certain,
        )
    if odds.method == "sampled":
        if 0 < odds.p < 1:
            return None
        if odds.p == 0:
            return _checked(
                say("no sampled attempt was won, so the card is impossible or nearly so")
            )
        return _checked(say("no sampled attempt was lost, so the card is certain or nearly so"))
    if odds.p == 0:
        return _impossible(task, odds)
    if odds.p < 1 - _ROUNDING * (odds.method == "numeric"):
        return None
    if task.rolls is None and len(odds.seats) == 1 and odds.expected_rolls:
        return say(
            "with unlimited rolls the card cannot be lost: it is won in the end, after {mean} "
            'rolls on average; limit the rolls or add an "unless"',
            mean=digits(f"{odds.expected_rolls:,.1f}"),
        )
    if len(odds.seats) > 1:
        return _checked(say("the card cannot be lost: no other player ever beats the active one"))
    if task.goal.call or task.keep != "no":
        return _checked(say("the card cannot be lost by a player who chooses well"))
    return _checked(say("the card cannot be lost"))


def _impossible(task: Task, odds: Odds) -> str | None:
    try:
        if solve_task(task, len(odds.seats)).p > 0:
            return None  # only casual play never wins
    except TaskError:
        return None
    goal = task.goal
    if any(odds.seats):
        return _checked(say("the card can never be won by the active player, only by another"))
    if task.rolls is not None and task.rolls < len(goal.stages):
        return say(
            "the card can never be won: each stage needs a roll of its own; set rolls to "
            "{stages} or more",
            stages=len(goal.stages),
        )
    if task.rolls == 1 and any(n.kind == "history" and n.word != "total" for n in goal.nodes):
        return say(
            "the card can never be won: one roll has no earlier throw to look back on; set "
            "rolls to 2 or more"
        )
    if goal.unless:
        return say(
            '{warning}, and note that "unless" is judged first', warning=_checked(say(_NEVER))
        )
    return _checked(say(_NEVER))


def _at_the_table(task: Task, seats: int) -> Iterator[str]:
    if seats > 1 and task.form not in ("contest", "relay") and seats * task.dice.count > BOX_DICE:
        yield (
            say(
                "a race of {seats} players needs {dice} dice at once, and the box has {box}; use "
                "fewer dice",
                seats=seats,
                dice=seats * task.dice.count,
                box=BOX_DICE,
            )
        )
    if task.form == "relay" and task.keep != "no":
        yield say("a relay has no keeping, so these odds ignore it; set keep to no")
