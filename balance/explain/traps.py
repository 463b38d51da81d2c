"""Warnings about a card that can be solved, but may not be what its designer means."""

from collections.abc import Iterator
from dataclasses import replace

from balance.errors import TaskError
from balance.goals.syntax import Goal, Node
from balance.goals.words import WORDS, named_faces, names_faces
from balance.odds.contest import Contest
from balance.odds.graph import HELD
from balance.odds.solve import Odds, solve_task
from balance.odds.task import Task
from balance.text.language import N_, say
from balance.text.numbers import decimal, listed, percent

BOX_DICE = 8
_ROUNDING = 1e-9  # of numeric odds
_NEVER = N_("the card can never be won")
_OFTEN = 0.05  # of all attempts


def _first_roll_trap(task: Task, odds: Odds) -> str | None:
    """A goal with several rolls that only ever uses the first."""
    goal = task.goal
    if task.rolls == 1 or task.form not in ("plain", "relay") or len(goal.stages) > 1:
        return None
    capped = task.form == "plain" and _caps_a_total(task, goal.stages[0])
    if odds.p < 1 and not capped:
        return None
    try:
        once = solve_task(replace(task, rolls=1), 1)
    except TaskError:
        return None
    if once.exact == 1:
        cause = say("the goal is always met on the first roll, so the card cannot be lost")
    elif capped and once.p > 0:
        cause = say("a total only grows, so this goal is met on the first roll or never")
    else:
        return None
    if task.form == "relay" or not goal.stages[0].remembers:
        return say("{cause}; ask for something that a throw can miss", cause=cause)
    return say(
        "{cause}; to judge it after the last roll, {fix}", cause=cause, fix=_led_by("finally", task)
    )


def _other_traps(task: Task, odds: Odds) -> Iterator[str]:
    goal, seats, several = task.goal, len(odds.seats), task.rolls != 1
    simple = task.form == "plain" and len(goal.stages) == 1
    totals = [node for node in goal.nodes if _is_total(node)]
    if several and simple and _is_denial(goal.stages[0]):
        yield (
            say(
                'one throw that meets "{condition}" wins, whatever the others show; if all of '
                "them must, {fix}",
                condition=goal.source(goal.stages[0]),
                fix=_led_by("every", task),
            )
        )
    if several and task.keep != "no" and task.dice.count > 1 and task.form != "relay":
        yield from _kept_total(goal, totals)
    if goal.call and not any(node.kind == "called" for node in goal.nodes):
        name = goal.call.name
        yield say(
            "the goal never uses the call; put {name} where the called value belongs", name=name
        )
    for node in goal.nodes:
        if node.word == "and" and node.parts[0] == node.parts[1] and node.parts[0].word == "has":
            faces = ", ".join(map(goal.source, node.parts[0].parts * 2))
            yield say(
                'the same dice meet both halves of "{condition}"; use has({faces})',
                condition=goal.source(node),
                faces=faces,
            )
    hasty = goal.least and not goal.all_rolls and not goal.stages
    if several and hasty and goal.score and _grows(task, goal.score):
        yield (
            say(
                "rolling on never lowers a total, so everyone stops after one roll; to have them "
                "make all rolls, {fix}",
                fix=_led_by("finally", task),
            )
        )
    if seats > 1 and totals and task.form not in ("contest", "relay"):
        fix = (
            say('write "{fixed}"', fixed=f"relay {goal.text}")
            if simple and not goal.call
            else say('use "relay"')
        )
        yield say(
            "in a race each player has a total of their own; for one shared total, {fix}", fix=fix
        )
    if seats > 1 and goal.score and not goal.least and (share := _won_with_zero(odds)) >= _OFTEN:
        yield (
            say(
                "the active player wins with a score of 0 in {share} of attempts, as a tie goes "
                'to them; if 0 should not win, write "{fixed}"',
                share=percent(share, 0),
                fixed=_scoring_above_zero(goal, goal.score),
            )
        )


def _is_total(node: Node) -> bool:
    return (node.kind, node.word) == ("history", "total")


def _is_denial(node: Node) -> bool:
    if node.kind == "logic":
        return node.word == "and" and all(map(_is_denial, node.parts))
    if (node.kind, node.word) == ("compare", "=="):
        return node.parts[0].word == "count" and node.parts[1] == Node("number", number=0)
    return (node.kind, node.word) == ("unary", "not")


def _never_negative(task: Task, node: Node) -> bool:
    if node.is_condition:
        return True
    if node.kind in ("measure", "roll", "seen"):
        return WORDS[node.word].bounds(task.dice)[0] >= 0
    if node.kind == "history" or node.word in ("+", "*", "//", "%"):
        return all(_never_negative(task, part) for part in node.parts)
    return node.word == "abs" or (node.kind == "number" and node.number >= 0)


def _grows(task: Task, node: Node) -> bool:
    """Whether it is made of totals, and can never fall from one throw to the next."""
    if node.kind == "arithmetic" and node.word in ("+", "*"):
        moving = [part for part in node.parts if part.kind != "number" or part.number < 0]
        return bool(moving) and all(_grows(task, part) for part in moving)
    return _is_total(node) and _never_negative(task, node)


def _caps_a_total(task: Task, node: Node) -> bool:
    if node.kind != "compare" or node.word not in ("<", "<=", ">", ">="):
        return False
    lower, higher = node.parts if "<" in node.word else node.parts[::-1]
    return _grows(task, lower) and higher.kind == "number"


def _led_by(word: str, task: Task) -> str:
    call, colon, body = task.goal.text.rpartition(":")
    fixed = f"{call}{colon} {word} {body.strip()}".strip()
    if task.rolls is None:
        return say('write "{fixed}" and set rolls to a number', fixed=fixed)
    return say('write "{fixed}"', fixed=fixed)


def _kept_total(goal: Goal, totals: list[Node]) -> Iterator[str]:
    of_dice = [t for t in totals if any(node.kind == "measure" for node in t.walk())]
    if not of_dice:
        return
    total, fix = of_dice[0], say("set keep to no")
    inner = total.parts[0]
    if inner.kind == "measure" and not inner.is_condition and set(totals) == {total}:
        text = goal.text
        for start, end in sorted((node.span for node in totals), reverse=True):
            text = f"{text[:start]}{goal.source(inner)}{text[end:]}"
        fix = say('set keep to no, or for the dice as they lie write "{text}"', text=text)
    yield say(
        'a kept die counts again in "{total}" on every roll; {fix}',
        total=goal.source(total),
        fix=fix,
    )


def _won_with_zero(odds: Odds) -> float:
    """The chance that seat 0 wins on the worst score there is, if that is 0."""
    match = odds._match
    if not isinstance(match, Contest) or match.player.scores[:1].tolist() != [0]:
        return 0
    ends, _, denominator = match.strategy.follow()
    return float(
        int(ends[:, 1, HELD].sum())
        * int(match.objective.payoff[1])
        / (denominator * match.objective.denominator)
    )


def _scoring_above_zero(goal: Goal, score: Node) -> str:
    test = f"{goal.source(score)} > 0"
    if score.word == "count" and [part.kind for part in score.parts] in (["number"], ["called"]):
        numbers = all(isinstance(call, int) for call in goal.calls)
        test = f"has({goal.source(score.parts[0])})" if numbers else test
    if not goal.stages:
        return f"{goal.text[: score.span[1]]} if {test}{goal.text[score.span[1] :]}"
    start, end = goal.stages[0].span
    return f"{goal.text[:start]}({goal.text[start:end]}) and {test}{goal.text[end:]}"


def task_warnings(task: Task, odds: Odds) -> tuple[str, ...]:
    """Each is a cause and a fix. Doubts about the goal come first."""
    doubts = [_missing_faces(task)]
    if odds.method != "given":
        doubts.append(_first_roll_trap(task, odds) or _foregone(task, odds))
    if doubts[0] and doubts[-1] == _checked(say(_NEVER)):
        doubts = [say("the card can never be won, and {doubt}", doubt=doubts[0])]
    return (*filter(None, doubts), *_other_traps(task, odds), *_at_the_table(task, len(odds.seats)))


def _checked(cause: str) -> str:
    return say("{cause}; check that its goal, dice and rolls say what you meant", cause=cause)


def _missing_faces(task: Task) -> str | None:
    goal = task.goal
    missing: list[str] = []
    for node in goal.nodes:
        for part in node.parts if names_faces(node) else ():
            try:
                absent = [c for c in goal.calls if not named_faces(goal, task.dice, part, c)]
            except TaskError:  # a division by zero, which solving reports
                continue
            if part.kind == "called":
                missing += map(str, absent)
            elif len(absent) == len(goal.calls):
                missing.append(goal.source(part))
    if not missing:
        return None
    shown = listed(list(dict.fromkeys(missing)), "or", most=5)
    return say(
        "no die of {dice} can show {shown}; change the face or the dice",
        dice=task.dice,
        shown=shown,
    )


def _foregone(task: Task, odds: Odds) -> str | None:
    """A card that is impossible or certain."""
    if task.form == "contest" and len(odds.seats) == 1 and odds.p > 0:
        certain = say(", and the card cannot be lost") if odds.exact == 1 else ""
        return say(
            "a contest for one has no rival, so any score wins{certain}; set players (in try: "
            "--for) to 2 or all",
            certain=certain,
        )
    if odds.method == "sampled":
        if 0 < odds.p < 1:
            return None
        if odds.p == 0:
            return _checked(
                say("no sampled attempt was won, so the card is impossible or nearly so")
            )
        return _checked(say("no sampled attempt was lost, so the card is certain or nearly so"))
    if odds.p == 0:
        return _impossible(task, odds)
    if odds.p < 1 - _ROUNDING * (odds.method == "numeric"):
        return None
    if task.rolls is None and len(odds.seats) == 1 and odds.expected_rolls:
        return say(
            "with unlimited rolls the card cannot be lost: it is won in the end, after {mean} "
            'rolls on average; limit the rolls or add an "unless"',
            mean=decimal(odds.expected_rolls, 1),
        )
    if len(odds.seats) > 1:
        return _checked(say("the card cannot be lost: no other player ever beats the active one"))
    if task.goal.call or task.keep != "no":
        return _checked(say("the card cannot be lost by a player who chooses well"))
    return _checked(say("the card cannot be lost"))


def _impossible(task: Task, odds: Odds) -> str | None:
    try:
        if solve_task(task, len(odds.seats)).p > 0:
            return None  # only casual play never wins
    except TaskError:
        return None
    goal = task.goal
    if any(odds.seats):
        return _checked(say("the card can never be won by the active player, only by another"))
    if task.rolls is not None and task.rolls < len(goal.stages):
        return say(
            "the card can never be won: each stage needs a roll of its own; set rolls to "
            "{stages} or more",
            stages=len(goal.stages),
        )
    if task.rolls == 1 and any(n.kind == "history" and n.word != "total" for n in goal.nodes):
        return say(
            "the card can never be won: one roll has no earlier throw to look back on; set "
            "rolls to 2 or more"
        )
    if goal.unless:
        return say(
            '{warning}, and note that "unless" is judged first', warning=_checked(say(_NEVER))
        )
    return _checked(say(_NEVER))


def _at_the_table(task: Task, seats: int) -> Iterator[str]:
    if seats > 1 and task.form not in ("contest", "relay") and seats * task.dice.count > BOX_DICE:
        yield (
            say(
                "a race of {seats} players needs {dice} dice at once, and the box has {box}; use "
                "fewer dice",
                seats=seats,
                dice=seats * task.dice.count,
                box=BOX_DICE,
            )
        )
    if task.form == "relay" and task.keep != "no":
        yield say("a relay has no keeping, so these odds ignore it; set keep to no")
