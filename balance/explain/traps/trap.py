"""A trap, and the changed goals that mend one.

Its message is the cause and its remedy is the fix. Both are written as clauses, which other clauses
can take in, and become sentences when they are shown.
"""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from balance.errors import TaskError
from balance.goals.parse import parse_goal
from balance.goals.syntax import Goal, Node
from balance.odds.task import Task
from balance.results.finding import Finding
from balance.text.phrase import Text, later, phrase

Kind: TypeAlias = Literal[
    "missing_face",
    "foregone",  # never won, never lost, or decided by the first roll
    "denial",
    "kept_total",
    "idle_rule",
    "unused_call",
    "same_dice",
    "hasty",
    "own_total",
    "zero_wins",
    "counted_twice",
    "joker",
    "not_stuck",
    "no_colours",
    "not_a_colour",
    "easy_line",
    "no_chips",
    "last_term",
    "every_die",
    "two_pairs",
    "kept_protects",
    "any_die_kept",
    "early_end",
    "sides_as_colours",
    "not_a_rank",
    "box",  # the one kind that casts no doubt on the odds
    "relay_keeps",
]


@dataclass(frozen=True, kw_only=True)
class Trap(Finding):
    """A doubt about a task. It knows no card, so its `cells` are not yet tried, and no `edits`."""

    cells: tuple[tuple[str, str], ...] = ()  # the fields that its remedy sets, with their values


def trap(kind: Kind, cause: Text, fix: Text, **cells: str) -> Trap:
    """A trap whose fix sets these cells. Blank ones are left out."""
    return Trap(
        kind,
        "warning",
        later(_sentence, cause),
        remedy=later(_sentence, fix),
        doubts_goal=kind != "box",
        cells=tuple((field, value) for field, value in cells.items() if value),
    )


def _sentence(clause: Text) -> str:
    text = str(clause)
    return f"{text[0].upper()}{text[1:]}."


def replaced(goal: Goal, node: Node, text: str) -> str:
    """The goal's text with this in place of a node."""
    return f"{goal.text[: node.span[0]]}{text}{goal.text[node.span[1] :]}"


def loads(task: Task, goal: str) -> bool:
    """Whether the task can have this goal instead."""
    try:
        replace(task, goal=parse_goal(goal))
    except TaskError:
        return False
    return True


def led_by(word: str, task: Task) -> tuple[Text, dict[str, str]]:
    """The fix that opens the goal with this word, and its cells."""
    goal = task.goal
    call, colon, body = (part.strip() for part in goal.text.rpartition(":"))
    versus = body[:6] if goal.versus and body.lower().startswith("versus") else ""
    fixed = " ".join(f"{call}{colon} {versus} {word} {body.removeprefix(versus)}".split())
    if task.rolls is None and not loads(task, fixed):
        fix = phrase('write "{fixed}" and set rolls to a number', fixed=fixed)
        return fix, {"goal": fixed, "rolls": "3"}
    return phrase('write "{fixed}"', fixed=fixed), {"goal": fixed}
