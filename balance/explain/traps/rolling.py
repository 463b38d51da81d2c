"""What goes wrong from one roll to the next."""

from collections.abc import Iterator

from balance.explain.traps.keeping import keeping_traps
from balance.explain.traps.shapes import grows, is_simple, measures
from balance.explain.traps.trap import Trap, led_by, trap
from balance.goals.syntax import Node
from balance.odds.task import Task
from balance.text.phrase import phrase


def roll_traps(task: Task) -> Iterator[Trap]:
    """The slips that come with the number of rolls and with keeping."""
    goal = task.goal
    if task.rolls == 1:
        if task.rules:
            yield trap(
                "idle_rule",
                phrase(
                    'with one roll, keep "{keep}" does nothing for the odds', keep=task.keep_text
                ),
                phrase("set rolls to 2 or more, as the first throw counts as a roll"),
                rolls="2",
            )
        return
    if is_simple(task) and _is_denial(goal.stages[0]) and not _only_rival(goal.stages[0]):
        fix, cells = led_by("every", task)
        yield trap(
            "denial",
            phrase(
                'the card is won as soon as any one throw meets "{condition}"',
                condition=goal.source(goal.stages[0]),
            ),
            phrase("if every throw must meet it, {fix}", fix=fix),
            **cells,
        )
    if task.keep != "no" and task.dice.count > 1 and task.form != "relay":
        yield from keeping_traps(task)
    hasty = goal.least and not goal.all_rolls and not (goal.stages or goal.tie_breakers)
    if hasty and goal.score and grows(task, goal.score):
        fix, cells = led_by("finally", task)
        yield trap(
            "hasty",
            phrase("rolling on never lowers a total, so everyone stops after one roll"),
            phrase("to have them make all rolls, {fix}", fix=fix),
            **cells,
        )


def _is_denial(node: Node) -> bool:
    """Whether all that it asks is that something does not show."""
    if node.kind == "logic":
        return node.word == "and" and all(map(_is_denial, node.parts))
    if (node.kind, node.word) == ("compare", "=="):
        return node.parts[0].word == "count" and node.parts[1] == Node("number", number=0)
    return (node.kind, node.word) == ("unary", "not")


def _only_rival(node: Node) -> bool:
    return {measure.throw for measure in measures(node)} == {"rival"}
