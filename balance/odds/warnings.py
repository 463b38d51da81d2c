"""Warnings about a card that can be solved, but may not be what its designer means."""

from collections.abc import Iterator

from balance.errors import TaskError
from balance.goals.english import listed
from balance.goals.measures import named_faces
from balance.odds.result import Odds
from balance.odds.solve import solve_task
from balance.odds.task import Task
from balance.odds.traps import first_roll_trap, other_traps

BOX_DICE = 8
_ROUNDING = 1e-9  # of numeric odds
_NEVER = "the card can never be won"
_CHECK = "check that its goal, dice and rolls say what you meant"


def task_warnings(task: Task, odds: Odds) -> tuple[str, ...]:
    """Each is a cause and a fix. Doubts about the goal come first."""
    doubts = [_missing_faces(task)]
    if odds.method != "given":
        doubts.append(first_roll_trap(task, odds) or _foregone(task, odds))
    if doubts[0] and doubts[-1] == f"{_NEVER}; {_CHECK}":
        doubts = [f"{_NEVER}, and {doubts[0]}"]
    return (*filter(None, doubts), *other_traps(task, odds), *_at_the_table(task, len(odds.seats)))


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
    shown = listed(faces if len(faces) < 6 else [*faces[:4], f"{len(faces) - 4} more"], "or")
    return f"no die of {task.dice} can show {shown}; change the face or the dice"


def _foregone(task: Task, odds: Odds) -> str | None:
    """A card that is impossible or certain."""
    if task.form == "contest" and len(odds.seats) == 1 and odds.p > 0:
        certain = ", and the card cannot be lost" * (odds.exact == 1)
        fix = "set players (in try: --for) to 2 or all"
        return f"a contest for one has no rival, so any score wins{certain}; {fix}"
    if odds.method == "sampled":
        if 0 < odds.p < 1:
            return None
        outcome, kind = ("won", "impossible") if odds.p == 0 else ("lost", "certain")
        return f"no sampled attempt was {outcome}, so the card is {kind} or nearly so; {_CHECK}"
    if odds.p == 0:
        return _impossible(task, odds)
    if odds.p < 1 - _ROUNDING * (odds.method == "numeric"):
        return None
    if task.rolls is None and len(odds.seats) == 1 and odds.expected_rolls:
        return (
            "with unlimited rolls the card cannot be lost: it is won in the end, after "
            f'{odds.expected_rolls:,.1f} rolls on average; limit the rolls or add an "unless"'
        )
    if len(odds.seats) > 1:
        return f"the card cannot be lost: no other player ever beats the active one; {_CHECK}"
    well = " by a player who chooses well" * bool(task.goal.call or task.keep != "no")
    return f"the card cannot be lost{well}; {_CHECK}"


def _impossible(task: Task, odds: Odds) -> str | None:
    try:
        if solve_task(task, len(odds.seats)).p > 0:
            return None  # only casual play never wins
    except TaskError:
        return None
    goal = task.goal
    if any(odds.seats):
        return f"{_NEVER} by the active player, only by another; {_CHECK}"
    if task.rolls is not None and task.rolls < len(goal.stages):
        return (
            f"{_NEVER}: each stage needs a roll of its own; set rolls to {len(goal.stages)} or more"
        )
    if task.rolls == 1 and any(n.kind == "history" and n.word != "total" for n in goal.nodes):
        return f"{_NEVER}: one roll has no earlier throw to look back on; set rolls to 2 or more"
    if goal.unless:
        return f'{_NEVER}; {_CHECK}, and note that "unless" is judged first'
    return f"{_NEVER}; {_CHECK}"


def _at_the_table(task: Task, seats: int) -> Iterator[str]:
    if seats > 1 and task.form not in ("contest", "relay") and seats * task.dice.count > BOX_DICE:
        yield (
            f"a race of {seats} players needs {seats * task.dice.count} dice at once, "
            f"and the box has {BOX_DICE}; use fewer dice"
        )
    if task.form == "relay" and task.keep != "no":
        yield "a relay has no keeping, so these odds ignore it; set keep to no"
