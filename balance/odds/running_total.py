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
    """Finds each `total` and `roll` that can be banked.

    They share the bank, each with its weight in the score. `folded` is the machine without them.
    """

    def __init__(self, machine: Machine) -> None:
        self._machine, self.folded, goal = machine, copy(machine), machine.goal
        self._folds: dict[Node, Fold] = {}
        assert goal.score
        growing = [c for c in goal.score.walk() if is_counter(c) and machine.folds[c] is None]
        # One alone will do if the attempt ends before the others have grown far.
        for counters in (growing, *([counter] for counter in growing)) if growing else ():
            period, others = _other_uses(goal.score, counters, bool(goal.powers))
            rest = replace(goal, stages=(*goal.stages, *others), score=None)
            found = find_folds(rest, machine.bounds())
            folds = {c: fold for c in counters if (fold := found.get(c, Fold(None, 1)))}
            if len(folds) == len(set(counters)):
                self._folds = {c: Fold(f.start, lcm(f.period, period)) for c, f in folds.items()}
                self.folded.folds = {**machine.folds, **self._folds}
                break

    def tables(self, memories: Array) -> tuple[Array, Array, Array]:
        """[class, memory, call]: the score with an empty bank, its slope, and the steps banked.

        Higher scores are better, and they are 0 where a throw has none.
        """
        machine, goal = self._machine, self._machine.goal
        zero = np.zeros((machine.classes, len(memories), machine.calls), np.int64)
        now = machine.step(memories)
        score, slope, gain, known = zero + now.score * now.met, zero, zero, zero > 0
        weights: dict[Node, int] = {}
        for counter, fold in self._folds.items():
            column = machine.slots[counter]
            before, after = memories[:, column, None], zero + now.memory[column]
            if np.any((after < before) & ~now.bust):
                raise fault(
                    goal.text,
                    counter.span,
                    say("with unlimited rolls, a total must never fall, and this one can"),
                    say("set rolls to a limit, or add max(0, ...) inside it"),
                )
            later = memories.copy()
            later[:, column] += fold.period
            counts = now.met & (before >= (fold.start or 0))  # nothing is banked before the start
            own = (machine.step(later).score - score) * counts
            steps = (after - fold.apply(after)) // fold.period * ~now.bust
            if not (steps.any() and own.any()):
                continue
            weights[counter] = int(np.gcd.reduce(own, axis=None)) * (-1 if own.sum() < 0 else 1)
            own //= weights[counter]
            if np.any((own != slope) & counts & known):
                raise uneven_growth(goal.source(counter))
            slope, known = np.where(counts, own, slope), known | counts
            gain = gain + weights[counter] * steps
        if gain.min() < 0 < gain.max():
            raise uneven_growth(goal.source(min(weights, key=weights.__getitem__)))
        return (score, -slope, -gain) if gain.min() < 0 else (score, slope, gain)


def uneven_growth(counter: str) -> TaskError:
    """The refusal of a score that grows with a counter which cannot be banked."""
    return TaskError(
        say(
            'with unlimited rolls, a score must grow evenly, as "total(sum) + 5 * roll" does, and '
            '"{value}" does not fit that; cap it as in "min({value}, 100)", or set rolls to a '
            "limit",
            value=counter,
        ),
        "rolls",
    )


def _other_uses(node: Node, counters: list[Node], powers: bool) -> tuple[int, list[Node]]:
    """Splits a value into multiples of the counters and the parts that must not grow with them.

    Gives the step by which a counter must rise for the value to rise evenly, and those parts.
    With `powers` the dice must not decide the multiple, or the best reading could change with it.
    """
    if node in counters:
        return 1, list(node.parts)
    parts, others, step = list(node.parts), [], 1
    if node.kind == "if":
        others = [parts.pop(0)]
    elif node.word == "*":
        grows = any(part in counters for part in parts[0].walk())
        others = [parts.pop(grows and not parts[0].is_condition)]
    elif node.word == "//" and parts[1].kind == "number" and parts[1].number:
        step = abs(parts.pop().number)
    elif node.word not in ("+", "-"):
        return 1, [node]
    if powers and not all(other.is_fixed for other in others):
        return 1, [node]
    periods, more = zip(*(_other_uses(part, counters, powers) for part in parts), strict=True)
    return step * lcm(*periods), [*others, *(other for each in more for other in each)]
