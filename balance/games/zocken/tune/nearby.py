"""The variants of a card with a few dice or rolls more or fewer, that still mean what it did."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

from balance.defaults import TABLE_SIZES
from balance.errors import TaskError
from balance.explain.traps import BOX_DICE, traps
from balance.games.zocken.card import Basis, SolvedCard, solve_card
from balance.goals.syntax import Node
from balance.odds.task import MAX_ROLLS, Task

MOST_STEPS = 3  # dice and rolls, added or taken away
_COUNTS_DICE = ("kind", "distinct", "straight", "count", "matches", "ahead", "behind")


@dataclass(frozen=True)
class Nearby:
    """A variant of a card, and how many dice and rolls were added or taken away."""

    solved: SolvedCard
    steps: int


def in_doubt(solved: SolvedCard) -> bool:
    """Whether the goal may be a slip, which other dice or rolls would only hide."""
    task = solved.card.task
    return task is not None and any(trap.kind != "box" for trap in traps(task, solved.odds))


def nearby(
    solved: SolvedCard, vary: Collection[str], players: int, basis: Basis, box: int = BOX_DICE
) -> list[Nearby]:
    """The variants that can be solved, won and lost, fit the `box`, and draw no warning."""
    card, found = solved.card, []
    if card.task is None or card.is_score or solved.odds.interval or in_doubt(solved):
        return []
    if "chips" in card.locked and card.chips is None:  # no reward could fit its new odds
        return []
    for task, steps in _tasks(card.task, {*vary} - card.locked, box):
        # The deck must still fit the box at a full table, whatever size it is tuned for.
        racers = 1 if task.form in ("contest", "relay") else card.players
        needed = task.dice.count * (TABLE_SIZES[-1] if racers == "all" else racers)
        if needed > box and task.dice.count > card.task.dice.count:
            continue
        try:
            other = solve_card(replace(card, task=task), players, basis)
        except TaskError:
            continue
        odds = other.odds
        if 0 < odds.p < 1 and not odds.interval and not traps(task, odds, box=box):
            found.append(Nearby(other, steps))
    return found


def _tasks(task: Task, vary: Collection[str], box: int) -> Iterator[tuple[Task, int]]:
    if task.form in ("knockout", "unique", "second", "potato"):
        return  # other dice would only change how often seats tie, or how long the dice go round
    span = range(-MOST_STEPS, MOST_STEPS + 1)
    by_dice = span if "dice" in vary and not _tied_to_its_dice(task) else [0]
    by_rolls = span if "rolls" in vary and task.rolls is not None else [0]
    for more_dice, more_rolls in product(by_dice, by_rolls):
        steps, count = abs(more_dice) + abs(more_rolls), task.dice.count + more_dice
        rolls = task.rolls and task.rolls + more_rolls
        if not (0 < steps <= MOST_STEPS and 1 <= count <= box):
            continue
        if more_rolls and not _fewest_rolls(task) <= (rolls or 0) <= MAX_ROLLS:
            continue
        if more_dice and count < _fewest_dice(task):
            continue
        kinds = ((task.dice.kinds[0][0], count),) if more_dice else task.dice.kinds
        with suppress(TaskError):
            yield replace(task, dice=replace(task.dice, kinds=kinds), rolls=rolls), steps


def _fewest_dice(task: Task) -> int:
    """With fewer, there would be nothing to keep, or a rule would take all the dice or none."""
    rules = task.rules
    one = bool(rules) or task.keep != "no"
    return 1 + max(one, rules.at_least, rules.reroll or 0, rules.lose)


def _fewest_rolls(task: Task) -> int:
    """Keeping dice, rules, and goals that speak of several rolls, need a second one."""
    goal = task.goal
    several = task.form in ("every", "finally") or any(root.remembers for root in goal.roots)
    stages = 1 if goal.several else len(goal.stages)
    return max(stages, 2 if several or task.keep != "no" or task.rules else 1)


def _tied_to_its_dice(task: Task) -> bool:
    """With another die, "all different" or "a full house" would no longer mean what it did."""
    return len(task.dice.kinds) > 1 or any(map(_counts_exactly, task.goal.nodes))


def _counts_exactly(node: Node) -> bool:
    if node.kind == "compare" and {"==", "!="} & set(node.word.split()):
        return any(part.kind == "measure" and part.word in _COUNTS_DICE for part in node.parts)
    return node.kind == "measure" and node.word in ("groups", "poker")
