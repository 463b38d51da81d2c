"""Warnings about a card that can be solved, but may not be what its designer means.

Each trap's message is the cause and its remedy is the fix. Both are written as clauses here, which
other clauses can take in, and become sentences when they are shown.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf
from typing import Literal, TypeAlias

import numpy as np

from balance.dice.dice import Face, face_order, spelt_here
from balance.dice.readings import Budget
from balance.errors import TaskError
from balance.goals.parse import parse_goal
from balance.goals.powers import Lines
from balance.goals.syntax import Goal, Node
from balance.goals.words import WORDS, named_faces, names_faces
from balance.odds.attempt.play import HELD
from balance.odds.contest import Contest
from balance.odds.solve import Odds, solve_task
from balance.odds.task import Task
from balance.results.finding import Finding
from balance.text.language import N_
from balance.text.numbers import decimal, listed, percent
from balance.text.phrase import Text, later, phrase

BOX_DICE = 8
_ROUNDING = 1e-9  # of numeric odds
_CHECK = N_("check that its goal, dice and rolls say what you meant")
_OFTEN = 0.05  # of all attempts
_ALMOST_ANY = 0.75  # of single dice
_JOKERS = ("joker", "wild", "🃏")
_NO_RACES = ("contest", "relay", "knockout")

Kind: TypeAlias = Literal[
    "missing_face",
    "foregone",  # never won, never lost, or decided by the first roll
    "denial",
    "kept_total",
    "idle_rule",
    "unused_call",
    "same_dice",
    "hasty",
    "own_total",
    "zero_wins",
    "counted_twice",
    "joker",
    "not_stuck",
    "no_colours",
    "not_a_colour",
    "easy_line",
    "no_chips",
    "last_term",
    "box",  # the one kind that casts no doubt on the odds
    "relay_keeps",
]


@dataclass(frozen=True, kw_only=True)
class Trap(Finding):
    """A doubt about a task. It knows no card, so its `cells` are not yet tried, and no `edits`."""

    cells: tuple[tuple[str, str], ...] = ()  # the fields that its remedy sets, with their values


def _trap(kind: Kind, cause: Text, fix: Text, **cells: str) -> Trap:
    return Trap(
        kind,
        "warning",
        later(_sentence, cause),
        remedy=later(_sentence, fix),
        doubts_goal=kind != "box",
        cells=tuple((field, value) for field, value in cells.items() if value),
    )


def _sentence(clause: Text) -> str:
    text = str(clause)
    return f"{text[0].upper()}{text[1:]}."


def _first_roll_trap(task: Task, odds: Odds) -> Trap | None:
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
        cause = phrase("the goal is always met on the first roll, so the card cannot be lost")
    elif capped and once.p > 0:
        cause = phrase("a total only grows, so this goal is met on the first roll or never")
    else:
        return None
    if task.form == "relay" or not goal.stages[0].remembers:
        return _trap("foregone", cause, phrase("ask for something that a throw can miss"))
    fix, cells = _led_by("finally", task)
    return _trap(
        "foregone", cause, phrase("to judge it after the last roll, {fix}", fix=fix), **cells
    )


def _roll_traps(task: Task) -> Iterator[Trap]:
    """What goes wrong from one roll to the next."""
    goal = task.goal
    if task.rolls == 1:
        if task.rules:
            yield _trap(
                "idle_rule",
                phrase(
                    'with one roll, keep "{keep}" does nothing for the odds', keep=task.keep_text
                ),
                phrase("set rolls to 2 or more, as the first throw counts as a roll"),
                rolls="2",
            )
        return
    if _is_simple(task) and _is_denial(goal.stages[0]):
        fix, cells = _led_by("every", task)
        yield _trap(
            "denial",
            phrase(
                'the card is won as soon as any one throw meets "{condition}"',
                condition=goal.source(goal.stages[0]),
            ),
            phrase("if every throw must meet it, {fix}", fix=fix),
            **cells,
        )
    if task.keep != "no" and task.dice.count > 1 and task.form != "relay":
        yield from _kept_total(task)
        yield from _not_stuck(task)
    hasty = goal.least and not goal.all_rolls and not goal.stages
    if hasty and goal.score and _grows(task, goal.score):
        fix, cells = _led_by("finally", task)
        yield _trap(
            "hasty",
            phrase("rolling on never lowers a total, so everyone stops after one roll"),
            phrase("to have them make all rolls, {fix}", fix=fix),
            **cells,
        )


def _wording_traps(task: Task) -> Iterator[Trap]:
    goal = task.goal
    in_powers = (node for power in goal.powers for node in power.walk())
    if goal.call and not any(node.kind == "called" for node in (*goal.nodes, *in_powers)):
        name = goal.call.name
        yield _trap(
            "unused_call",
            phrase("the goal never uses the call"),
            phrase("put {name} where the called value belongs", name=name),
        )
    for node in goal.nodes:
        if node.word == "and" and node.parts[0] == node.parts[1] and node.parts[0].word == "has":
            faces = ", ".join(map(goal.source, node.parts[0].parts * 2))
            yield _trap(
                "same_dice",
                phrase(
                    'the same dice meet both halves of "{condition}"', condition=goal.source(node)
                ),
                phrase("use has({faces})", faces=faces),
                goal=_put(goal, node, f"has({faces})"),
            )
    yield from list(_counted_twice(task))[-1:] or _joker(task)
    yield from _last_term(goal)
    yield from _dice_traps(task)
    if task.form == "fill":
        yield from _easy_lines(task)


def _winning_traps(task: Task, odds: Odds, pays: bool) -> Iterator[Trap]:
    goal, seats = task.goal, len(odds.seats)
    if seats > 1 and any(map(_is_total, goal.nodes)) and task.form not in (*_NO_RACES, "fill"):
        simple = _is_simple(task) and not goal.call and not task.rules
        fixed = f"relay {goal.text}" if simple else ""
        fix = phrase('write "{fixed}"', fixed=fixed) if fixed else phrase('use "relay"')
        yield _trap(
            "own_total",
            phrase("in a race each player has a total of their own"),
            phrase("for one shared total, {fix}", fix=fix),
            goal=fixed,
        )
    if not goal.score or goal.least:
        return
    fixed = _scoring_above_zero(goal, goal.score)
    if seats > 1 and task.form == "contest" and (share := _won_with_zero(odds)) >= _OFTEN:
        yield _trap(
            "zero_wins",
            phrase(
                "the active player wins with a score of 0 in {share} of attempts, as a tie "
                "goes to them",
                share=later(percent, share, 0),
            ),
            phrase('if 0 should not win, write "{fixed}"', fixed=fixed),
            goal=fixed,
        )
    if pays and task.form == "score" and (share := _scored_zero(odds)) >= _OFTEN:
        yield _trap(
            "no_chips",
            phrase(
                "the card is won for 0 chips in {share} of attempts", share=later(percent, share, 0)
            ),
            phrase('if 0 should not win, write "{fixed}"', fixed=fixed),
            goal=fixed,
        )


def _scored_zero(odds: Odds) -> float:
    return sum(each.p for each in odds.scores or () if each.score == 0)


def _is_simple(task: Task) -> bool:
    return task.form == "plain" and len(task.goal.stages) == 1


def _is_measure(node: Node, *words: str) -> bool:
    return node.kind == "measure" and node.word in words


def _joined(node: Node, word: str) -> list[Node]:
    """The terms of a sum, or the like."""
    if node.kind in ("arithmetic", "logic") and node.word == word:
        return [term for part in node.parts for term in _joined(part, word)]
    return [node]


def _in_body(goal: Goal) -> list[Node]:
    return [node for root in goal.roots if root is not goal.unless for node in root.walk()]


def _made_wild(
    task: Task, faces: str, span: tuple[int, int] = (0, 0), put: str = ""
) -> tuple[Text, str]:
    """The fix that makes these faces wild and replaces a part of the body, and its goal if any."""
    goal = task.goal
    end = goal.text.lower().rindex("unless", 0, goal.unless.span[0]) if goal.unless else None
    body = f"{goal.text[: span[0]]}{put}{goal.text[span[1] : end]}".strip()
    power = f"{'and' if goal.powers else 'with'} wild({faces})"
    fixed = f"{body} {power} {goal.text[end:] if end else ''}".strip()
    try:
        replace(task, goal=parse_goal(fixed))
    except TaskError:
        return phrase('use "with wild({faces})", on a card without history or "!"', faces=faces), ""
    return phrase('write "{fixed}"', fixed=fixed), fixed


def _counted_twice(task: Task) -> Iterator[Trap]:
    goal = task.goal
    for node in _in_body(goal):
        terms = _joined(node, "+")
        kind = next((term for term in terms if _is_measure(term, "kind")), None)
        counts = [t for t in terms if kind and _is_measure(t, "count") and t.colour == kind.colour]
        if not counts:
            continue
        faces = ", ".join(goal.source(part) for count in counts for part in count.parts)
        rest = [goal.source(term) for term in terms if term not in counts]
        put = " + ".join(rest)
        # Brackets around the sum may carry an "of".
        if node.span[0] < terms[0].span[0]:
            of = goal.source(node).rpartition(")")[2]
            put = f"({put}){of}" if rest[1:] else put + of
        fix, fixed = _made_wild(task, faces, node.span, put)
        yield _trap(
            "counted_twice",
            phrase('"{sum}" counts a group of {faces} twice', sum=goal.source(node), faces=faces),
            phrase("for wild faces, {fix}", fix=fix),
            goal=fixed,
        )


def _joker(task: Task) -> Iterator[Trap]:
    goal = task.goal
    words = ["kind", "pairs", "groups"]
    named = {*goal.calls, *(node.word for node in goal.nodes if node.kind == "face")}
    if named.isdisjoint(_JOKERS):  # `count(sword, wild)` has seen to it
        words += ["count", "has", "straight", "distinct", "sets", "can_sum"]
    for node in _in_body(goal) if not goal.power("wild") else ():
        if not _is_measure(node, *words):
            continue
        if jokers := [name for name in task.dice.of(node.colour).names if name in _JOKERS]:
            fix, fixed = _made_wild(task, ", ".join(jokers))
            yield _trap(
                "joker",
                phrase(
                    '"{word}" takes {face} for a face like any other',
                    word=node.word,
                    face=jokers[0],
                ),
                phrase("if it is wild, {fix}", fix=fix),
                goal=fixed,
            )
            return


def _not_stuck(task: Task) -> Iterator[Trap]:
    """Faces that lose once several of them show, and that a player can simply roll again."""
    goal, rules = task.goal, task.rules
    faces: set[Face] = set()
    for node in _joined(goal.unless, "or") if goal.unless else ():
        parts, fatal = _piled_up(node)
        for part in parts:
            if not any(inner.kind == "called" for inner in part.walk()):
                # Losing to a pair of numbers, such as snake eyes, is usually meant as written.
                named = named_faces(goal, task.dice, part, 0)
                faces |= {face for face in named if fatal >= (2 if isinstance(face, str) else 3)}
    if loose := sorted(faces - {*rules.stuck, *rules.drop}, key=face_order):
        stuck = replace(rules, stuck=tuple(sorted({*rules.stuck, *loose}, key=face_order)))
        yield _trap(
            "not_stuck",
            phrase(
                "a die that shows {faces} may be rolled again",
                faces=later(listed, list(map(str, loose)), "or", most=5),
            ),
            phrase('if it must stay, set keep to "{keep}"', keep=stuck.after(task.keep)),
            keep=stuck.after(task.keep),
        )


def _piled_up(node: Node) -> tuple[tuple[Node, ...], int]:
    """The faces of which a condition asks for some number, and that number."""
    if _is_measure(node, "has") and len(set(node.parts)) == 1:
        return node.parts[:1], len(node.parts)
    if node.kind == "compare" and len(node.parts) == 2 and node.word != "!=":
        turned = "<" in node.word or (node.word == "==" and node.parts[0].kind == "number")
        count, limit = node.parts[::-1] if turned else node.parts
        if limit.kind == "number" and _is_measure(count, "count"):
            return count.parts, limit.number + ("=" not in node.word)
    return (), 0


def _last_term(goal: Goal) -> Iterator[Trap]:
    for node in goal.nodes:
        if node.kind != "arithmetic" or node.word not in ("+", "-", "*"):
            continue
        before, last = ([n for n in p.walk() if n.kind in ("measure", "seen")] for p in node.parts)
        of = re.search(r"\s*\bof\s*[^\s()]+$", goal.source(node.parts[1]), re.IGNORECASE)
        if not of or not before or any(n.colour for n in (*before, *last[:-1])):
            continue
        if replace(last[-1], colour="") in before:  # `sum - sum of red` is the other dice
            continue
        start, end = node.parts[0].span[0], node.parts[1].span[1]
        whole = goal.text[start : end - len(of[0])]
        fixed = f"{goal.text[:start]}({whole}) {of[0].strip()}{goal.text[end:]}"
        yield _trap(
            "last_term",
            phrase('"{of}" applies to the last term only', of=of[0].strip()),
            phrase('if it is meant for all, write "{fixed}"', fixed=fixed),
            goal=fixed,
        )


def _dice_traps(task: Task) -> Iterator[Trap]:
    if task.dice.typed_apart:
        yield _trap(
            "no_colours",
            phrase("the dice are just {dice}, in no order", dice=task.dice),
            phrase(
                "to tell them apart, give them colours, like 1d6 red + 1d6 white, and use "
                '"sum of red"'
            ),
        )
    for term in task.dice.terms:  # such as `d20 advantage`
        if term.colour not in ("", *task.goal.colours) and spelt_here(str(term)):
            yield _trap(
                "not_a_colour",
                phrase('"{word}" is read as a colour', word=term.colour),
                later(spelt_here, str(term)),
            )


def _easy_lines(task: Task) -> Iterator[Trap]:
    goal, dice = task.goal, task.dice
    sides = [(kind, face) for kind, (die, _) in enumerate(dice.kinds) for face in die]
    shares = np.array([count / dice.count / len(die) for die, count in dice.kinds for _ in die])
    singles = np.zeros((len(sides), len(dice.kinds), len(dice.faces)), np.int64)
    for row, (kind, face) in enumerate(sides):
        singles[row, kind, dice.faces.index(face)] = 1
    lines = Lines(goal, dice, singles)
    for line in dict.fromkeys(goal.stages):
        try:
            met = [lines.meets(line, call, budget=Budget(0, 0, 0)) for call in goal.calls]
        except TaskError:  # a division by zero, which solving reports
            continue
        if min(shares @ each for each in met) >= _ALMOST_ANY - _ROUNDING:
            yield _trap(
                "easy_line",
                phrase(
                    'almost any one die fills the line "{line}", as only the dice placed on it '
                    "are judged",
                    line=goal.source(line),
                ),
                phrase(
                    'name the dice that it takes, like has(5, 6), or use "unless" for the whole '
                    "throw"
                ),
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
        return WORDS[node.word].bounds(task.dice.of(node.colour))[0] >= 0
    if node.kind == "extreme":
        return (any if node.word == "max" else all)(_never_negative(task, p) for p in node.parts)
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


def _put(goal: Goal, node: Node, text: str) -> str:
    return f"{goal.text[: node.span[0]]}{text}{goal.text[node.span[1] :]}"


def _led_by(word: str, task: Task) -> tuple[Text, dict[str, str]]:
    """The fix that opens the goal with this word, and its cells."""
    call, colon, body = task.goal.text.rpartition(":")
    fixed = f"{call}{colon} {word} {body.strip()}".strip()
    if task.rolls is None and not task.rules.must_end:
        fix = phrase('write "{fixed}" and set rolls to a number', fixed=fixed)
        return fix, {"goal": fixed, "rolls": "3"}
    return phrase('write "{fixed}"', fixed=fixed), {"goal": fixed}


def _kept_total(task: Task) -> Iterator[Trap]:
    goal = task.goal
    totals = list(filter(_is_total, goal.nodes))
    of_dice = [t for t in totals if any(node.kind == "measure" for node in t.walk())]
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
    yield _trap(
        "kept_total",
        phrase('a kept die counts again in "{total}" on every roll', total=goal.source(total)),
        fix,
        keep=task.rules.after("no"),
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
        test = f"has({goal.source(score.parts[0])})" if numbers and not score.colour else test
    if not goal.stages:
        return f"{goal.text[: score.span[1]]} if {test}{goal.text[score.span[1] :]}"
    start, end = goal.stages[0].span
    return f"{goal.text[:start]}({goal.text[start:end]}) and {test}{goal.text[end:]}"


def traps(task: Task, odds: Odds, pays: bool = False, box: int = BOX_DICE) -> tuple[Trap, ...]:
    """Every trap that a solved card falls into, with doubts about the goal first.

    A card `pays` if its score is its chips. The `box` holds so many dice.
    """
    foregone = None
    if odds.method != "given":
        foregone = _first_roll_trap(task, odds) or _foregone(task, odds)
    never = foregone is not None and foregone == _never(task)
    missing = _missing_faces(task, never)
    found = (
        missing,
        None if missing and never else foregone,
        *_roll_traps(task),
        *_wording_traps(task),
        *_winning_traps(task, odds, pays),
        *_at_the_table(task, len(odds.seats), box),
    )
    return tuple(dict.fromkeys(filter(None, found)))


def unsolved_traps(task: Task, seats: int) -> tuple[Trap, ...]:
    """The traps that show without solving the card."""
    found = (
        _no_rival() if task.form == "contest" and seats == 1 else None,
        _missing_faces(task),
        _too_few_dice(task),
        *_roll_traps(task),
        *_wording_traps(task),
    )
    return tuple(dict.fromkeys(filter(None, found)))


def no_rival() -> str:
    """Why a contest makes no sense for one player, and what to do."""
    return _no_rival().text


def _no_rival(certain: bool = False) -> Trap:
    return _trap(
        "foregone",
        phrase(
            "a contest for one has no rival, so any score wins{certain}",
            certain=phrase(", and the card cannot be lost") if certain else "",
        ),
        phrase("set players to 2 or all (in try and advise: --for 2)"),
        players="2",
    )


def _checked(cause: Text) -> Trap:
    return _trap("foregone", cause, phrase(_CHECK))


def _missing_faces(task: Task, never_won: bool = False) -> Trap | None:
    goal = task.goal
    missing: dict[str, list[str]] = {}  # by colour
    for node in goal.nodes:
        dice = task.dice.of(node.colour)
        for part in node.parts if names_faces(node) else ():
            try:
                absent = [c for c in goal.calls if not named_faces(goal, dice, part, c)]
            except TaskError:  # a division by zero, which solving reports
                continue
            if part.kind == "called" and absent:
                missing.setdefault(node.colour, []).extend(map(str, absent))
            elif len(absent) == len(goal.calls):
                missing.setdefault(node.colour, []).append(goal.source(part))
    if not missing:
        return None
    colour, faces = next(iter(missing.items()))
    cause = phrase(
        "no die of {dice} can show {shown}",
        dice=task.dice.of(colour),
        shown=later(listed, list(dict.fromkeys(faces)), "or", most=5),
    )
    if never_won:
        cause = phrase("the card can never be won, and {doubt}", doubt=cause)
    return _trap("missing_face", cause, phrase("change the face or the dice"))


def _foregone(task: Task, odds: Odds) -> Trap | None:
    """A card that is impossible or certain."""
    if task.form == "score" and odds.p > 0:
        return None  # what is at stake is how much
    if task.form == "contest" and len(odds.seats) == 1 and odds.p > 0:
        return _no_rival(certain=odds.exact == 1)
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
    if task.rolls is None and len(odds.seats) == 1 and odds.expected_rolls:
        return _trap(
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


def _too_few_dice(task: Task) -> Trap | None:
    if task.form == "fill" and task.dice.count < len(task.goal.stages):
        return _trap(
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
    if any(odds.seats):
        return _checked(phrase("the card can never be won by the active player, only by another"))
    if reason := _too_few_dice(task):
        return reason
    if task.rolls is not None and task.rolls < len(goal.stages) and not goal.several:
        if task.form == "fill":
            call, colon, body = goal.text.rpartition(":")
            return _trap(
                "foregone",
                phrase("the card can never be won: a roll fills only one line"),
                phrase(
                    'set rolls to {lines} or more, or write "{fixed}"',
                    lines=len(goal.stages),
                    fixed=call + colon + re.sub(r"(?i)fill\s*", "fill several ", body, count=1),
                ),
                rolls=str(len(goal.stages)),
            )
        return _trap(
            "foregone",
            phrase("the card can never be won: each stage needs a roll of its own"),
            phrase("set rolls to {stages} or more", stages=len(goal.stages)),
            rolls=str(len(goal.stages)),
        )
    if task.rolls == 1 and any(n.kind == "history" and n.word != "total" for n in goal.nodes):
        return _trap(
            "foregone",
            phrase("the card can never be won: one roll has no earlier throw to look back on"),
            phrase("set rolls to 2 or more"),
            rolls="2",
        )
    if task.dice.explodes and not goal.unless and not _missing_faces(task):
        # Long runs of explosions are cut off.
        return _checked(phrase("the card is won less than once in a billion tries, if ever"))
    return _never(task)


def _never(task: Task) -> Trap:
    """A card that cannot be won, with the reason if it asks for more than its dice can give."""
    if why := next(_out_of_reach(task), None):
        return _checked(phrase("the card can never be won, because {why}", why=why))
    fix = phrase(_CHECK)
    if task.goal.unless:
        fix = phrase('{warning}, and note that "unless" is judged first', warning=fix)
    return _trap("foregone", phrase("the card can never be won"), fix)


def _out_of_reach(task: Task) -> Iterator[Text]:
    goal = task.goal
    if goal.powers or task.dice.explodes or task.rules.remove_dice or task.form == "fill":
        return
    for node in (part for stage in goal.stages for part in _joined(stage, "and")):
        short = phrase(
            '"{condition}" needs more dice than {dice}', condition=goal.source(node), dice=task.dice
        )
        if _is_measure(node, "has") and len(node.parts) > task.dice.count:
            yield short
        if node.kind != "compare" or len(node.parts) != 2:
            continue
        turned = node.parts[0].kind == "number"
        measure, limit = node.parts[::-1] if turned else node.parts
        sign = node.word.translate(str.maketrans("<>", "><")) if turned else node.word
        if limit.kind != "number" or measure.kind != "measure":
            continue
        dice = task.dice.of(measure.colour)
        least = {">": limit.number + 1, ">=": limit.number, "==": limit.number}.get(sign, -inf)
        most = {"<": limit.number - 1, "<=": limit.number, "==": limit.number}.get(sign, inf)
        if measure.word == "sum" and not dice.names:
            low, high = (sum(end(map(int, die)) * n for die, n in dice.kinds) for end in (min, max))
            if least > high:
                yield phrase("the highest sum of {dice} is {sum}", dice=dice, sum=high)
            elif most < low:
                yield phrase("the lowest sum of {dice} is {sum}", dice=dice, sum=low)
        elif measure.word in ("kind", "distinct", "straight", "count") and least > task.dice.count:
            yield short


def _at_the_table(task: Task, seats: int, box: int) -> Iterator[Trap]:
    if seats > 1 and task.form not in _NO_RACES and seats * task.dice.count > box:
        yield _trap(
            "box",
            phrase(
                "a race of {seats} players needs {dice} dice at once, and the box has {box}",
                seats=seats,
                dice=seats * task.dice.count,
                box=box,
            ),
            phrase("let fewer players roll, or use fewer dice and a goal that they can meet"),
        )
    if task.form == "relay" and task.keep != "no":
        yield _trap(
            "relay_keeps",
            phrase("a relay has no keeping, so these odds ignore it"),
            phrase("set keep to no"),
            keep="no",
        )
