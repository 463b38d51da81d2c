"""Shapes in a goal's tree that the traps look for."""

from collections.abc import Iterable
from contextlib import suppress
from math import inf

from balance.dice.dice import Face
from balance.errors import TaskError
from balance.goals.arguments import named_faces
from balance.goals.syntax import Goal, Node
from balance.goals.words import WORDS
from balance.odds.task import Task


def is_simple(task: Task) -> bool:
    """Whether the goal is one plain condition."""
    return task.form == "plain" and len(task.goal.stages) == 1


def is_measure(node: Node, *words: str) -> bool:
    """Whether it is one of these values of a throw."""
    return node.kind == "measure" and node.word in words


def terms_of(node: Node, word: str) -> list[Node]:
    """The terms of a sum, or the like."""
    if node.kind in ("arithmetic", "logic") and node.word == word:
        return [term for part in node.parts for term in terms_of(part, word)]
    return [node]


def in_body(goal: Goal) -> list[Node]:
    """Every node but those of the `unless`."""
    return [node for root in goal.roots if root is not goal.unless for node in root.walk()]


def measures(node: Node) -> list[Node]:
    """What it reads off the dice."""
    return [part for part in node.walk() if part.kind in ("measure", "seen")]


def compared(node: Node) -> tuple[Node, float, float] | None:
    """For a value that is compared with a number: the value, and the least and most that pass."""
    if node.kind != "compare" or len(node.parts) != 2:
        return None
    turned = node.parts[0].kind == "number"
    value, limit = node.parts[::-1] if turned else node.parts
    sign = node.word.translate(str.maketrans("<>", "><")) if turned else node.word
    if limit.kind != "number":
        return None
    least = {">": limit.number + 1, ">=": limit.number, "==": limit.number}.get(sign, -inf)
    most = {"<": limit.number - 1, "<=": limit.number, "==": limit.number}.get(sign, inf)
    return value, least, most


def faces_named(task: Task, parts: Iterable[Node]) -> set[Face]:
    """The faces and symbols in a word's brackets, but for those that depend on a call."""
    faces: set[Face] = set()
    for part in parts:
        if part.kind == "face" and part.word in task.dice.symbols:
            faces.add(part.word)
        elif not any(inner.kind == "called" for inner in part.walk()):
            with suppress(TaskError):  # a division by zero, in a branch that is never chosen
                faces |= named_faces(task.goal, task.dice, part, 0)
    return faces


def is_total(node: Node) -> bool:
    """Whether it is a `total(...)`."""
    return (node.kind, node.word) == ("history", "total")


def _never_negative(task: Task, node: Node) -> bool:
    if node.is_condition:
        return True
    if node.kind in ("measure", "roll", "seen"):
        return WORDS[node.word].bounds(task.dice.of(node.colour))[0] >= 0
    if node.kind == "if":
        return all(_never_negative(task, branch) for branch in node.parts[1:])
    if node.kind == "extreme":
        return (any if node.word == "max" else all)(_never_negative(task, p) for p in node.parts)
    if node.kind == "history" or node.word in ("+", "*", "//", "%"):
        return all(_never_negative(task, part) for part in node.parts)
    return node.word == "abs" or (node.kind == "number" and node.number >= 0)


def grows(task: Task, node: Node) -> bool:
    """Whether it is made of totals, and can never fall from one throw to the next."""
    if node.kind == "arithmetic" and node.word in ("+", "*"):
        moving = [part for part in node.parts if part.kind != "number" or part.number < 0]
        return bool(moving) and all(grows(task, part) for part in moving)
    return is_total(node) and _never_negative(task, node)
