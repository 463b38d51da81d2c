"""The chance of the commonest solo card, without a decision graph.

Where a goal looks only at the dice as they lie, the graph would have one node a roll, and on a few
dice it takes longer to build than to solve. Searches and tables solve thousands of such cards.
"""

from fractions import Fraction

import numpy as np

from balance.dice.pool import is_huge, is_small, pool_for
from balance.goals.machine import Judge
from balance.goals.relevant_faces import relevant_faces
from balance.odds.task import Task


def memoryless_chance(task: Task) -> Fraction | None:
    """The chance to win alone with best play, or None if the card needs the graph."""
    goal, dice, rolls = task.goal, task.dice, task.rolls or 0
    if (
        (goal.form != "plain" or len(goal.stages) > 1 or goal.stages[0].remembers)
        or (goal.call or goal.unless or goal.powers or goal.colours)
        or (goal.versus or goal.reads_new or task.rules or task.keep == "no")
        or (rolls < 2 or dice.count < 2 or dice.outcomes**rolls >= 2**63)
    ):
        return None
    merge = None if is_small(dice) else relevant_faces(goal, dice, keeping=True, alone=True)
    if is_huge(dice, merge, task.keep, ()):
        return None
    pool, judge = pool_for(dice, merge, task.keep, ()), Judge(goal, dice)
    judgement = judge.rolled([0, 0], pool.throws)
    judge.refuse_by_zero(judgement.by_zero)
    values = np.empty(len(pool.throws), np.int64)
    values[:] = judgement.done
    won, unit = values.astype(bool), 1
    for _ in range(rolls - 1):
        unit *= dice.outcomes
        values = pool.expect(values)
        values[pool.full] = -1  # a roll throws at least one die
        values = pool.best(values)
        values[won] = unit
    return Fraction(int(pool.weights @ values), unit * dice.outcomes)
