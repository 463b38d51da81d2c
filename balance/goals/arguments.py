"""What stands in a word's brackets, for one call: its numbers and its faces."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from balance.dice.dice import Dice, Face, symbols_of
from balance.dice.readings import Budget
from balance.goals.evaluate import Values, evaluate
from balance.goals.syntax import Goal, Node, fault
from balance.text.language import say

Faces: TypeAlias = frozenset[Face]


@dataclass(frozen=True)
class Use:
    """A word where it stands in a goal, for one call."""

    goal: Goal
    dice: Dice
    node: Node
    call: Face
    against: Node | None = None  # the fixed number that it is compared with, if that is known

    @property
    def numbers(self) -> list[int]:
        """The arguments, as numbers."""
        return [fixed_number(self.goal, part, self.call) for part in self.node.parts]

    @property
    def limit(self) -> int | None:
        """`against` as a number, unless it divides: a guard may rule out a call that gives 0."""
        if not self.against or any(part.word in ("//", "%") for part in self.against.walk()):
            return None
        return fixed_number(self.goal, self.against, self.call)

    @property
    def worths(self) -> list[dict[Face, int]]:
        """For each argument, the faces that show it and how often they do."""
        return [times_shown(self.goal, self.dice, part, self.call) for part in self.node.parts]

    @property
    def faces(self) -> list[Faces]:
        """The arguments, as the faces that each stands for."""
        return [named_faces(self.goal, self.dice, part, self.call) for part in self.node.parts]


def fixed_number(goal: Goal, node: Node, call: Face) -> int:
    """The value of a node that the call alone decides."""
    if node.kind == "number":
        return node.number
    value = evaluate(node, lambda part: Values(call) if part.kind == "called" else None)
    if np.any(value.by_zero):
        raise fault(goal.text, node.span, say("this divides by zero"), say("change the divisor"))
    return int(value.number)


def spared(goal: Goal, call: Face) -> set[Node]:
    """The nodes that stand only in branches of `if` which this call never chooses."""
    if not any(node.kind == "if" and node.parts[0].is_fixed for node in goal.nodes):
        return set()

    def needed(node: Node) -> Iterator[Node]:
        yield node
        parts = node.parts
        if node.kind == "if" and parts[0].is_fixed:
            holds = evaluate(parts[0], lambda part: Values(call) if part.kind == "called" else None)
            parts = (parts[0], parts[1 if holds.number else 2])
        for part in parts:
            yield from needed(part)

    # With `call each`, a later call may choose a branch that looks back on this throw.
    each = goal.call and goal.call.each
    roots = (*goal.roots, *(node for node in goal.nodes if each and node.kind == "history"))
    return set(goal.nodes).difference(*map(needed, roots))


def named_faces(goal: Goal, dice: Dice, node: Node, call: Face) -> frozenset[Face]:
    """The faces of the dice that one argument of `count` or `has` stands for."""
    return frozenset(times_shown(goal, dice, node, call))


def times_shown(goal: Goal, dice: Dice, node: Node, call: Face) -> dict[Face, int]:
    """How often each of those faces shows it: once, unless a face has several symbols."""
    numbers = [face for face in dice.faces if isinstance(face, int)]
    if node.kind == "range":
        low, high = (fixed_number(goal, end, call) for end in node.parts)
        return {face: 1 for face in numbers if low <= face <= high}
    named: Face
    if node.kind in ("face", "called"):
        named = node.word if node.kind == "face" else call
    else:
        named = fixed_number(goal, node, call)
    if named in dice.symbols:
        return {face: n for face in dice.names if (n := symbols_of(face)[str(named)])}
    return {face: 1 for face in numbers if named in (face, "odd" if face % 2 else "even")}


def powers_of(goal: Goal, dice: Dice, call: Face) -> tuple[frozenset[Face], Budget]:
    """The wild faces, and the other powers."""
    wild: set[Face] = set()
    sizes = {}
    for power in goal.powers:
        if power.word == "wild":
            wild.update(*(named_faces(goal, dice, part, call) for part in power.parts))
        else:
            sizes[power.word] = fixed_number(goal, power.parts[0], call)
    return frozenset(wild), Budget(**sizes)
