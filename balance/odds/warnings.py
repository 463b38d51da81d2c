"""Warnings about a card that can be solved, but may not be what its designer means."""

from balance.odds.result import Odds
from balance.odds.task import Task

BOX_DICE = 8


def task_warnings(task: Task, odds: Odds) -> tuple[str, ...]:
    seats, found = len(odds.seats), []
    if seats > 1 and task.form not in ("contest", "relay") and seats * task.dice.count > BOX_DICE:
        found.append(
            f"a race of {seats} players needs {seats * task.dice.count} dice at once, "
            f"and the box has {BOX_DICE}; use fewer dice"
        )
    if task.form == "relay" and task.keep != "no":
        found.append("a relay has no keeping, so these odds ignore it; set keep to no")
    return tuple(found)
