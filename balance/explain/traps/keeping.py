"""What kept dice do that a designer may not expect."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import inf

from balance.dice.dice import Face, face_order
from balance.explain.traps.shapes import (
    compared,
    faces_named,
    is_measure,
    is_total,
    measures,
    terms_of,
)
from balance.explain.traps.trap import Trap, loads, trap
from balance.goals.syntax import Goal, Node
from balance.odds.task import Task
from balance.text.numbers import listed
from balance.text.phrase import later, phrase


def keeping_traps(task: Task) -> Iterator[Trap]:
    """For a card with several dice and rolls, on which dice may be kept."""
    for find in (_kept_total, _not_stuck, _every_die, _kept_protects, _any_die_kept, _early_end):
        yield from find(task)


def _of_new(task: Task, read: list[Node]) -> str:
    """The goal with these values read off the dice just thrown, or "" if it cannot be."""
    fixed = task.goal.text
    for end in sorted((measure.span[1] for measure in read), reverse=True):
        fixed = f"{fixed[:end]} of new{fixed[end:]}"
    return fixed if "new" not in task.dice.colours and loads(task, fixed) else ""


def totals_of_dice(goal: Goal) -> list[Node]:
    """The totals in which a kept die would count again on every roll."""
    totals = filter(is_total, goal.nodes)
    return [t for t in totals if any(m.kind == "measure" and not m.throw for m in measures(t))]


def _kept_total(task: Task) -> Iterator[Trap]:
    goal = task.goal
    totals = list(filter(is_total, goal.nodes))
    of_dice = totals_of_dice(goal)
    if not of_dice:
        return
    total, fix = of_dice[0], phrase("set keep to no")
    inner = total.parts[0]
    if inner.kind == "measure" and not inner.is_condition and set(totals) == {total}:
        text = goal.text
        for start, end in sorted((node.span for node in totals), reverse=True):
            # An "of" may stand outside the total's brackets.
            of = text[start:end].rpartition(")")[2]
            text = f"{text[:start]}{goal.source(inner)}{of}{text[end:]}"
        fix = phrase('set keep to no, or for the dice as they lie write "{text}"', text=text)
    fix = phrase('{fix}; "of new" counts only the dice just thrown', fix=fix)
    rules, cells = task.rules, {"keep": task.rules.after("no")}
    if rules.only or rules.at_least or rules.reroll or rules.reroll_in_all or rules.opponent:
        # These rules need keeping, so it is meant.
        read = [m for each in of_dice for m in measures(each) if not m.throw]
        cells = {"goal": _of_new(task, read)}
        if cells["goal"]:
            fix = phrase('to count only the dice just thrown, write "{fixed}"', fixed=cells["goal"])
    cause = phrase('a kept die counts again in "{total}" on every roll', total=goal.source(total))
    yield trap("kept_total", cause, fix, **cells)


def _not_stuck(task: Task) -> Iterator[Trap]:
    """Faces that lose once several of them show, and that a player can simply roll again."""
    goal, rules = task.goal, task.rules
    faces: set[Face] = set()
    for node in terms_of(goal.unless, "or") if goal.unless else ():
        parts, fatal = _piled_up(node)
        # Losing to a pair of numbers, such as snake eyes, is usually meant as written.
        named = faces_named(task, parts)
        faces |= {face for face in named if fatal >= (2 if isinstance(face, str) else 3)}
    if loose := sorted(faces - {*rules.stuck, *rules.drop}, key=face_order):
        stuck = replace(rules, stuck=tuple(sorted({*rules.stuck, *loose}, key=face_order)))
        yield trap(
            "not_stuck",
            phrase(
                "a die that shows {faces} may be rolled again",
                faces=later(listed, list(map(str, loose)), "or", most=5),
            ),
            phrase('if it must stay, set keep to "{keep}"', keep=stuck.after(task.keep)),
            keep=stuck.after(task.keep),
        )


def _piled_up(node: Node) -> tuple[tuple[Node, ...], float]:
    """The faces of which a condition asks for some number among all dice, and that number."""
    value, least, _ = compared(node) or (node, 0, 0)
    if value.throw:
        return (), 0
    if is_measure(node, "has") and len(set(node.parts)) == 1:
        return node.parts[:1], len(node.parts)
    return (value.parts, least) if is_measure(value, "count") else ((), 0)


def _every_die(task: Task) -> Iterator[Trap]:
    """`every count(odd) == 6` on six dice."""
    goal = task.goal
    if task.form != "every" or task.dice.several_symbols:
        return
    count, least, _ = compared(goal.stages[0]) or (goal.stages[0], 0, 0)
    dice = task.dice.of(count.colour).count
    if is_measure(count, "count") and not count.throw and least == dice > 1:
        fixed = re.sub(r"(?i)\bevery\b ?", "", goal.text, count=1)
        yield trap(
            "every_die",
            phrase('"every" means every throw, so already the first must have all dice right'),
            phrase('if you mean every die, write "{fixed}"', fixed=fixed),
            goal=fixed,
        )


def _lacking(node: Node, denied: bool = False) -> bool:
    """Whether it holds only for want of some dice, as `not has(1)` and `count(1) == 0` do."""
    if node.kind == "logic":
        return all(_lacking(part, denied) for part in node.parts)
    if (node.kind, node.word) == ("unary", "not"):
        return _lacking(node.parts[0], not denied)
    if bounds := compared(node):
        value, least, most = bounds
        read = measures(value)
        counts = bool(read) and all(is_measure(m, "count", "has", "kind", "pairs") for m in read)
        falls = any(part.word == "-" or part.kind == "if" for part in value.walk())
        few = most < inf and least <= 0
        many = (least > 0 and most == inf) or (node.word == "!=" and Node("number") in node.parts)
        return counts and not falls and (many if denied else few)
    return denied and is_measure(node, "has", "groups")


def _busts(task: Task) -> list[Node]:
    """The ways in which a score is lost for want of some dice."""
    goal = task.goal
    ways = terms_of(goal.unless, "or") if goal.unless and goal.score else ()
    return [way for way in ways if _lacking(way) and not way.remembers]


def _kept_protects(task: Task) -> Iterator[Trap]:
    goal = task.goal
    for bust in _busts(task):
        read = measures(bust)
        faces = faces_named(task, (part for measure in read for part in measure.parts))
        if any(measure.throw for measure in read) or (faces and faces <= {*task.rules.drop}):
            continue
        fixed = _of_new(task, read)
        fix = phrase('if each roll must bring such a die, write "{fixed}"', fixed=fixed)
        if not fixed:
            fix = phrase('to judge each roll by itself, use "of new" in place of a colour')
        yield trap(
            "kept_protects",
            phrase(
                '"{condition}" looks at kept dice too, so one kept die protects every later roll',
                condition=goal.source(bust),
            ),
            fix,
            goal=fixed,
        )


def _any_die_kept(task: Task) -> Iterator[Trap]:
    """A die must be set aside to roll on, and only some faces score, but any die will do."""
    goal, rules, busts = task.goal, task.rules, _busts(task)
    if not (goal.score and busts and rules.at_least) or rules.only or goal.call or goal.powers:
        return
    read = [measure for node in (goal.score, *busts) for measure in measures(node)]
    faces = faces_named(task, (part for measure in read for part in measure.parts))
    scoring = {own for face in faces for own in task.dice.showing(face)}
    if all(is_measure(m, "count", "has") for m in read) and 0 < len(scoring) < len(task.dice.faces):
        only = tuple(sorted(filter(task.dice.showing, faces), key=face_order))
        keep = replace(rules, only=only).after(task.keep)
        yield trap(
            "any_die_kept",
            phrase("a die that scores nothing may be set aside in order to roll on"),
            phrase('if only scoring dice may be, set keep to "{keep}"', keep=keep),
            keep=keep,
        )


def _early_end(task: Task) -> Iterator[Trap]:
    """The second throw can be made the last: lock all dice but one, and then lose that one."""
    rules = task.rules
    all_rolls = task.form == "every" or task.goal.all_rolls
    longer = task.rolls != 2 and task.dice.count > 2 * rules.lose
    if task.keep == "lock" and rules.lose and all_rolls and longer:
        keep = replace(rules, at_least=0).after("yes")
        yield trap(
            "early_end",
            phrase("a player can end the attempt early, by locking dice and losing the rest"),
            phrase('if all rolls must be made, set keep to "{keep}"', keep=keep),
            keep=keep,
        )
