"""The cards that differ from one by a few dice or rolls, and are still the same idea."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import product

from balance.dice.dice import Dice
from balance.errors import TaskError
from balance.goals.syntax import Node
from balance.odds.task import MAX_ROLLS, Task
from balance.odds.warnings import BOX_DICE, task_warnings
from balance.playing import TABLE_SIZES
from balance.zocken.solved import Basis, SolvedCard, solve_card

MOST_STEPS = 3  # dice and rolls, added or taken away
_COUNTS_DICE = ("kind", "distinct", "straight", "count")


@dataclass(frozen=True)
class Nearby:
    solved: SolvedCard
    steps: int


def in_doubt(solved: SolvedCard) -> bool:
    """Whether the goal may be a slip, which other dice or rolls would only hide."""
    task = solved.card.task
    warnings = task_warnings(task, solved.odds) if task else ()
    return any(not warning.startswith("a race of") for warning in warnings)


def nearby(solved: SolvedCard, vary: Collection[str], players: int, basis: Basis) -> list[Nearby]:
    """The variants that can be solved, won and lost, fit the box, and draw no warning."""
    card, found = solved.card, []
    if card.task is None or card.locked or solved.odds.interval or in_doubt(solved):
        return []
    for task, steps in _tasks(card.task, vary):
        # The deck must still fit the box at a full table, whatever size it is tuned for.
        racers = 1 if task.form in ("contest", "relay") else card.players
        needed = task.dice.count * (TABLE_SIZES[-1] if racers == "all" else racers)
        if needed > BOX_DICE and task.dice.count > card.task.dice.count:
            continue
        try:
            other = solve_card(replace(card, task=task), players, basis)
        except TaskError:
            continue
        odds = other.odds
        if 0 < odds.p < 1 and not odds.interval and not task_warnings(task, odds):
            found.append(Nearby(other, steps))
    return found


def _tasks(task: Task, vary: Collection[str]) -> Iterator[tuple[Task, int]]:
    span = range(-MOST_STEPS, MOST_STEPS + 1)
    by_dice = span if "dice" in vary and not _tied_to_its_dice(task) else [0]
    by_rolls = span if "rolls" in vary and task.rolls is not None else [0]
    for more_dice, more_rolls in product(by_dice, by_rolls):
        steps, count = abs(more_dice) + abs(more_rolls), task.dice.count + more_dice
        rolls = task.rolls and task.rolls + more_rolls
        if not (0 < steps <= MOST_STEPS and 1 <= count <= BOX_DICE):
            continue
        if more_rolls and not _fewest_rolls(task) <= (rolls or 0) <= MAX_ROLLS:
            continue
        if more_dice and count == 1 and task.keep != "no":
            continue
        dice = Dice(((task.dice.kinds[0][0], count),)) if more_dice else task.dice
        yield replace(task, dice=dice, rolls=rolls), steps


def _fewest_rolls(task: Task) -> int:
    """Keeping dice, and goals that speak of several rolls, need a second one."""
    goal = task.goal
    several = task.form in ("every", "finally") or any(root.remembers for root in goal.roots)
    return max(len(goal.stages), 2 if several or task.keep != "no" else 1)


def _tied_to_its_dice(task: Task) -> bool:
    """With another die, "all different" or "a full house" would no longer mean what it did."""
    return len(task.dice.kinds) > 1 or any(map(_counts_exactly, task.goal.nodes))


def _counts_exactly(node: Node) -> bool:
    if node.kind == "compare" and {"==", "!="} & set(node.word.split()):
        return any(part.kind == "measure" and part.word in _COUNTS_DICE for part in node.parts)
    return node.kind == "measure" and node.word == "groups"
