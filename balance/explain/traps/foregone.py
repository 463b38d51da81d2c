"""Cards that are never won, never lost, or decided by the first roll."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import inf

from balance.errors import TaskError
from balance.explain.traps.shapes import compared, grows, is_measure, terms_of
from balance.explain.traps.trap import Trap, led_by, trap
from balance.goals.arguments import named_faces, spared
from balance.goals.syntax import Node
from balance.goals.words import names_faces
from balance.odds.solve import Odds, solve_task
from balance.odds.task import Task
from balance.text.language import N_
from balance.text.numbers import decimal, listed
from balance.text.phrase import Text, later, phrase

_COUNTS_OF_DICE = ("kind", "distinct", "straight", "matches", "ahead", "behind")
_ROUNDING = 1e-9  # of numeric odds


_CHECK = N_("check that its goal, dice and rolls say what you meant")


def first_roll_trap(task: Task, odds: Odds) -> Trap | None:
    """A goal with several rolls that only ever uses the first."""
    goal = task.goal
    if task.rolls == 1 or task.form not in ("plain", "relay") or len(goal.stages) > 1:
        return None
    capped = task.form == "plain" and _caps_a_total(task, goal.stages[0])
    if odds.p < 1 and not capped:
        return None
    try:
        once = solve_task(replace(task, rolls=1), 2 if goal.versus else 1)
    except TaskError:
        return None
    if once.exact == 1:
        cause = phrase("the goal is always met on the first roll, so the card cannot be lost")
    elif capped and once.p > 0:
        cause = phrase("a total only grows, so this goal is met on the first roll or never")
    else:
        return None
    if task.form == "relay" or not goal.stages[0].remembers:
        return trap("foregone", cause, phrase("ask for something that a throw can miss"))
    fix, cells = led_by("finally", task)
    return trap(
        "foregone", cause, phrase("to judge it after the last roll, {fix}", fix=fix), **cells
    )


def _caps_a_total(task: Task, node: Node) -> bool:
    if node.kind != "compare" or node.word not in ("<", "<=", ">", ">="):
        return False
    lower, higher = node.parts if "<" in node.word else node.parts[::-1]
    return grows(task, lower) and higher.kind == "number"


def lone_contest(certain: bool = False) -> Trap:
    """A contest for one player."""
    return trap(
        "foregone",
        phrase(
            "a contest for one has no rival, so any score wins{certain}",
            certain=phrase(", and the card cannot be lost") if certain else "",
        ),
        phrase("set players to 2 or all (in try and advise: --for 2)"),
        players="2",
    )


def _checked(cause: Text) -> Trap:
    return trap("foregone", cause, phrase(_CHECK))


def missing_faces(task: Task, never: bool = False) -> Trap | None:
    """Faces that the goal names and no die shows, on a card that may be `never` won."""
    goal = task.goal
    missing: dict[str, list[str]] = {}  # by colour
    unread = {call: spared(goal, call) for call in goal.calls}
    for node in goal.nodes:
        dice = task.dice.of(node.colour)
        calls = [call for call in goal.calls if node not in unread[call]]
        for part in node.parts if names_faces(node) and calls else ():
            try:
                absent = [c for c in calls if not named_faces(goal, dice, part, c)]
            except TaskError:  # a division by zero, which solving reports
                continue
            if part.kind == "called" and absent:
                missing.setdefault(node.colour, []).extend(map(str, absent))
            elif len(absent) == len(calls):
                missing.setdefault(node.colour, []).append(goal.source(part))
    if not missing:
        return None
    colour, faces = next(iter(missing.items()))
    cause = phrase(
        "no die of {dice} can show {shown}",
        dice=task.dice.of(colour),
        shown=later(listed, list(dict.fromkeys(faces)), "or", most=5),
    )
    if never:
        cause = phrase("the card can never be won, and {doubt}", doubt=cause)
    return trap("missing_face", cause, phrase("change the face or the dice"))


def foregone_trap(task: Task, odds: Odds) -> Trap | None:
    """A card that is impossible or certain."""
    if task.form == "score" and odds.p > 0:
        return None  # what is at stake is how much
    if task.form == "contest" and len(odds.seats) == 1 and odds.p > 0:
        return lone_contest(certain=odds.exact == 1)
    if odds.method == "sampled":
        if 0 < odds.p < 1:
            return None
        if odds.p == 0:
            return _checked(
                phrase("no sampled attempt was won, so the card is impossible or nearly so")
            )
        return _checked(phrase("no sampled attempt was lost, so the card is certain or nearly so"))
    if odds.p == 0:
        return _impossible(task, odds)
    if odds.p < 1 - _ROUNDING * (odds.method == "numeric"):
        return None
    alone = len(odds.seats) == 1 or task.goal.versus
    if task.rolls is None and alone and odds.expected_rolls:
        return trap(
            "foregone",
            phrase(
                "with unlimited rolls the card cannot be lost: it is won in the end, after "
                "{mean} rolls on average",
                mean=later(decimal, odds.expected_rolls, 1),
            ),
            phrase('limit the rolls or add an "unless"'),
        )
    if len(odds.seats) > 1:
        return _checked(
            phrase("the card cannot be lost: no other player ever beats the active one")
        )
    if task.goal.call or task.keep != "no":
        return _checked(phrase("the card cannot be lost by a player who chooses well"))
    return _checked(phrase("the card cannot be lost"))


def too_few_dice(task: Task) -> Trap | None:
    """More lines than dice."""
    if task.form == "fill" and task.dice.count < len(task.goal.stages):
        return trap(
            "foregone",
            phrase("the card can never be won: each line needs a die of its own"),
            phrase("add dice"),
        )
    return None


def _impossible(task: Task, odds: Odds) -> Trap | None:
    try:
        if solve_task(task, len(odds.seats)).p > 0:
            return None  # only casual play never wins
    except TaskError:
        return None
    goal = task.goal
    if any(odds.seats) and not goal.versus:
        return _checked(phrase("the card can never be won by the active player, only by another"))
    if reason := too_few_dice(task):
        return reason
    if task.rolls is not None and task.rolls < len(goal.stages) and not goal.several:
        if task.form == "fill":
            call, colon, body = goal.text.rpartition(":")
            return trap(
                "foregone",
                phrase("the card can never be won: a roll fills only one line"),
                phrase(
                    'set rolls to {lines} or more, or write "{fixed}"',
                    lines=len(goal.stages),
                    fixed=call + colon + re.sub(r"(?i)fill\s*", "fill several ", body, count=1),
                ),
                rolls=str(len(goal.stages)),
            )
        return trap(
            "foregone",
            phrase("the card can never be won: each stage needs a roll of its own"),
            phrase("set rolls to {stages} or more", stages=len(goal.stages)),
            rolls=str(len(goal.stages)),
        )
    if task.rolls == 1 and any(n.kind == "history" and n.word != "total" for n in goal.nodes):
        return trap(
            "foregone",
            phrase("the card can never be won: one roll has no earlier throw to look back on"),
            phrase("set rolls to 2 or more"),
            rolls="2",
        )
    if task.dice.explodes and not goal.unless and not missing_faces(task):
        # Long runs of explosions are cut off.
        return _checked(phrase("the card is won less than once in a billion tries, if ever"))
    return never_won(task)


def never_won(task: Task) -> Trap:
    """A card that cannot be won, with the reason if it asks for more than its dice can give."""
    if why := next(_out_of_reach(task), None):
        return _checked(phrase("the card can never be won, because {why}", why=why))
    fix = phrase(_CHECK)
    if task.goal.unless:
        fix = phrase('{warning}, and note that "unless" is judged first', warning=fix)
    return trap("foregone", phrase("the card can never be won"), fix)


def _out_of_reach(task: Task) -> Iterator[Text]:
    goal = task.goal
    if goal.powers or task.dice.explodes or task.rules.remove_dice or task.form == "fill":
        return
    for node in (part for stage in goal.stages for part in terms_of(stage, "and")):
        short = phrase(
            '"{condition}" needs more dice than {dice}', condition=goal.source(node), dice=task.dice
        )
        one_each = not task.dice.several_symbols  # else a die can count more than once
        if is_measure(node, "has") and len(node.parts) > task.dice.count and one_each:
            yield short
        measure, least, most = compared(node) or (node, -inf, inf)
        if measure.kind != "measure":
            continue
        dice = task.dice.of(measure.colour)
        counts_dice = measure.word in _COUNTS_OF_DICE or (measure.word == "count" and one_each)
        if measure.word == "sum" and not dice.names:
            low, high = (sum(end(map(int, die)) * n for die, n in dice.kinds) for end in (min, max))
            if least > high:
                yield phrase("the highest sum of {dice} is {sum}", dice=dice, sum=high)
            elif most < low:
                yield phrase("the lowest sum of {dice} is {sum}", dice=dice, sum=low)
        elif counts_dice and least > task.dice.count:
            yield short
