"""One player facing a task: the tables of their dice, and the course of their attempt."""

import numpy as np

from balance.dice.pool import is_huge, is_small, pool_for
from balance.goals.machine import Machine
from balance.goals.sight import lens_for
from balance.odds.aim import Aim
from balance.odds.chart import chart
from balance.odds.course import Course
from balance.odds.induction import induct
from balance.odds.limits import MAX_READINGS, check_size
from balance.odds.moves import Moves, NoKeeping
from balance.odds.patience import will_take_long
from balance.odds.strategy import Strategy
from balance.odds.task import Task

WIN_OR_LOSE = np.array([0, 1])  # the payoff of each result, outside a contest


class Player:
    def __init__(self, task: Task, seats: int, extra_roll: bool) -> None:
        goal, dice, relay = task.goal, task.dice, task.form == "relay"
        one_throw = task.rolls == 1 and not extra_roll
        keep = "no" if relay or one_throw or dice.count == 1 else task.keep
        lens = None if is_small(dice) else lens_for(goal, dice, keep != "no", seats == 1)
        if is_huge(dice, lens, keep):
            will_take_long()
        pool = pool_for(dice, lens, keep)
        values = dice.count + len(goal.calls) * len(goal.roots)
        check_size(len(pool.throws) * values, MAX_READINGS, "values", "use fewer dice or calls")
        self.machine = Machine(goal, dice, pool.throws)
        self.moves: Moves
        if keep == "no":
            self.moves = NoKeeping(pool, self.machine.reading, self.machine.readings)
        else:
            self.moves = Moves(pool, self.machine.reading)
        # A relay is one attempt, with the dice passed round.
        rolls = task.rolls and task.rolls * (seats if relay else 1)
        self.course, self.scores = chart(self.machine, rolls, extra_roll)
        self.size = pool.steps + self.moves.steps * self.course.nodes

    def strategy(self, aim: Aim, course: Course | None = None) -> Strategy:
        course = course or self.course
        solution = induct(self.moves, course, aim, choose=True)
        return Strategy.of(self.moves, course, solution.starts, solution.choices)
