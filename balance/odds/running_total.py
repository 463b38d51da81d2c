"""The total that a score grows with, kept out of the goal's memory so that its graph is finite.

In Pig the rules read the same at a total of 5 and of 500: only the score differs. So the memory
keeps as much of the total as the rest of the goal can tell apart, and what is folded away goes to
the *bank*. Each step in the bank adds a fixed amount to a throw's score, its *slope*.
"""

from copy import copy
from dataclasses import replace
from math import lcm

import numpy as np

from balance.arrays import Array
from balance.errors import TaskError
from balance.goals.folding import Fold, find_folds, is_counter
from balance.goals.machine import Machine
from balance.goals.syntax import Node, fault
from balance.text.language import say


class RunningTotal:
    """Finds the `total` or `roll` that can be banked, if there is one.

    `folded` is the machine that leaves it out.
    """

    def __init__(self, machine: Machine) -> None:
        self._machine, self.folded, goal = machine, copy(machine), machine.goal
        self._counter, self._fold = Node("number"), Fold(None, 1)
        assert goal.score
        # The best reading of the powers can change as a total grows.
        for counter in () if goal.powers else filter(is_counter, goal.score.walk()):
            if machine.folds[counter] is not None:
                continue
            period, others = _other_uses(goal.score, counter)
            rest = replace(goal, stages=(*goal.stages, *others), score=None)
            if fold := find_folds(rest, machine._bounds()).get(counter, self._fold):
                self._counter, self._fold = counter, Fold(fold.start, lcm(fold.period, period))
                self.folded.folds = {**machine.folds, counter: self._fold}
                break

    def tables(self, memories: Array) -> tuple[Array, Array, Array]:
        """[class, memory, call]: the score with an empty bank, its slope, and the steps banked.

        Higher scores are better, and they are 0 where a throw has none.
        """
        machine, fold = self._machine, self._fold
        zero = np.zeros((machine.classes, len(memories), machine.calls), np.int64)
        now = machine.step(memories)
        score = zero + now.score * now.met
        if (column := machine.slots.get(self._counter)) is None:
            return score, zero, zero
        before, after = memories[:, column, None], zero + now.memory[column]
        if np.any((after < before) & ~now.bust):
            raise fault(
                machine.goal.text,
                self._counter.span,
                say("with unlimited rolls, a total must never fall, and this one can"),
                say("set rolls to a limit, or add max(0, ...) inside it"),
            )
        later = memories.copy()
        later[:, column] += fold.period
        # Nothing is banked before the fold starts.
        slope = (machine.step(later).score - score) * now.met * (before >= (fold.start or 0))
        return score, slope, (after - fold.apply(after)) // fold.period * ~now.bust


def uneven_growth(counter: str) -> TaskError:
    """The refusal of a score that grows with a counter which cannot be banked."""
    return TaskError(
        say(
            'with unlimited rolls, a score must grow evenly with just one total, and "{value}" '
            "does not fit that; add everything up in one total(...), cap it as in "
            '"min({value}, 100)", or set rolls to a limit',
            value=counter,
        ),
        "rolls",
    )


def _other_uses(node: Node, counter: Node) -> tuple[int, list[Node]]:
    """Splits a value into a multiple of the counter and the parts that must not grow with it.

    Gives the step by which the counter must rise for the value to rise evenly, and those parts.
    """
    if node == counter:
        return 1, list(node.parts)
    parts, others, step = list(node.parts), [], 1
    if node.kind == "if":
        others = [parts.pop(0)]
    elif node.word == "*":
        others = [parts.pop(counter in parts[0].walk() and not parts[0].is_condition)]
    elif node.word == "//" and parts[1].kind == "number" and parts[1].number:
        step = abs(parts.pop().number)
    elif node.word not in ("+", "-"):
        return 1, [node]
    periods, more = zip(*(_other_uses(part, counter) for part in parts), strict=True)
    return step * lcm(*periods), [*others, *(other for each in more for other in each)]
