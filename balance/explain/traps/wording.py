"""Goals and dice that say something else than they seem to."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from balance.dice.dice import spelt_here
from balance.dice.readings import Budget
from balance.errors import TaskError
from balance.explain.traps.shapes import (
    compared,
    in_body,
    is_measure,
    measures,
    terms_of,
)
from balance.explain.traps.trap import Trap, loads, replaced, trap
from balance.goals.powers import Lines
from balance.goals.syntax import Node
from balance.odds.task import Task
from balance.text.language import N_
from balance.text.phrase import Text, later, phrase

_ALMOST_ANY = 0.75  # of single dice


_ROUNDING = 1e-9
_SOUNDS_LIKE_RANK = {"pairs": 1, "straight": 4}
_DIFFERENT_PAIRS = (
    r"(?:different|distinct|verschieden\w*|unterschiedlich\w*) (?:pairs|paare|pärchen|päsche)"
    r"|(?:pairs|paare|pärchen|päsche)\b(?:,? (?!and|und|or\b|oder)\w+){0,3}"
    r" (?:different|verschieden|unterschiedlich)(?!\w* (?:colou?r|farb|dice|würfel|rolls|würfe))"
)
_ALIKE_COUNT = (
    r"(?:not|n't|nicht)(?: \w+){0,3} (?:different|verschieden|unterschiedlich)"
    r"|(?:different|verschieden\w*) (?:or|oder) |(?:same|gleich\w*) (?:or|oder) (?:diff|versch)"
    r"|(?:counts?|zähl\w+) (?:too|auch|as two|als zwei)"
)
_JOKERS = ("joker", "wild", "🃏")


def wording_traps(task: Task) -> Iterator[Trap]:
    """The slips that show in the goal and the dice alone."""
    goal = task.goal
    in_powers = (node for power in goal.powers for node in power.walk())
    if goal.call and not any(node.kind == "called" for node in (*goal.nodes, *in_powers)):
        name = goal.call.name
        yield trap(
            "unused_call",
            phrase("the goal never uses the call"),
            phrase("put {name} where the called value belongs", name=name),
        )
    for node in goal.nodes:
        if node.word == "and" and node.parts[0] == node.parts[1] and node.parts[0].word == "has":
            half = node.parts[0]
            both = f"has({', '.join(map(goal.source, half.parts * 2))}){_of(half)}"
            yield trap(
                "same_dice",
                phrase(
                    'the same dice meet both halves of "{condition}"', condition=goal.source(node)
                ),
                phrase("use {condition}", condition=both),
                goal=replaced(goal, node, both),
            )
    yield from list(_counted_twice(task))[-1:] or _joker(task)
    yield from _last_term(task)
    yield from _not_a_rank(task)
    yield from _dice_traps(task)
    if task.form == "fill":
        yield from _easy_lines(task)


def _of(measure: Node) -> str:
    whose = measure.colour or measure.throw
    return f" of {whose}" if whose else ""


def _not_a_rank(task: Task) -> Iterator[Trap]:
    """`poker` compared with a word that sounds like a hand, but is a value of its own."""
    goal = task.goal
    for node in goal.nodes:
        if node.kind != "compare" or not any(is_measure(part, "poker") for part in node.parts):
            continue
        for part in node.parts:
            if is_measure(part, *_SOUNDS_LIKE_RANK):
                fixed = replaced(goal, part, str(_SOUNDS_LIKE_RANK[part.word]))
                yield trap(
                    "not_a_rank",
                    phrase('"{word}" counts dice or pairs, and is no poker rank', word=part.word),
                    phrase('write "{fixed}"', fixed=fixed),
                    goal=fixed,
                )


def different_pairs(task: Task, text: str) -> Iterator[Trap]:
    """`pairs` on a card whose text asks for different ones."""
    goal, sentences = task.goal, re.split(r"[.!?;\n]", text.lower())
    asked = any(re.search(_DIFFERENT_PAIRS, sentence) for sentence in sentences)
    if not asked or re.search(_ALIKE_COUNT, text.lower()):
        return
    # `pairs >= 2 and kind < 4` has seen to it.
    if any(is_measure(node, "kind", "groups", "distinct") for node in goal.nodes):
        return
    for node in goal.nodes:
        pairs, least, _ = compared(node) or (node, 0, 0)
        if is_measure(pairs, "pairs") and 2 <= least <= task.dice.of(pairs.colour).count // 2:
            fixed = replaced(goal, node, f"groups({', '.join('2' * int(least))}){_of(pairs)}")
            yield trap(
                "two_pairs",
                phrase(
                    'the text asks for different pairs, but "{condition}" counts four alike as two',
                    condition=goal.source(node),
                ),
                phrase('write "{fixed}"', fixed=fixed),
                goal=fixed,
            )


def _made_wild(
    task: Task, faces: str, span: tuple[int, int] = (0, 0), put: str = ""
) -> tuple[Text, str]:
    """The fix that makes these faces wild and replaces a part of the body, and its goal if any."""
    goal = task.goal
    end = goal.text.lower().rindex("unless", 0, goal.unless.span[0]) if goal.unless else None
    body = f"{goal.text[: span[0]]}{put}{goal.text[span[1] : end]}".strip()
    power = f"{'and' if goal.powers else 'with'} wild({faces})"
    fixed = f"{body} {power} {goal.text[end:] if end else ''}".strip()
    if loads(task, fixed):
        return phrase('write "{fixed}"', fixed=fixed), fixed
    if task.dice.several_symbols or task.form in ("unique", "second", "potato"):
        fix = N_(
            "count {faces} along with each face that it stands for, as this card has no powers"
        )
        return phrase(fix, faces=faces), ""
    return phrase('use "with wild({faces})", on a card without history or "!"', faces=faces), ""


def _counted_twice(task: Task) -> Iterator[Trap]:
    goal = task.goal
    for node in in_body(goal):
        terms = terms_of(node, "+")
        kind = next((term for term in terms if is_measure(term, "kind")), None)
        counts = [t for t in terms if kind and is_measure(t, "count") and _of(t) == _of(kind)]
        if not counts or counts[0].throw == "rival":  # whose dice no power reads
            continue
        faces = ", ".join(goal.source(part) for count in counts for part in count.parts)
        rest = [goal.source(term) for term in terms if term not in counts]
        put = " + ".join(rest)
        # Brackets around the sum may carry an "of".
        if node.span[0] < terms[0].span[0]:
            of = goal.source(node).rpartition(")")[2]
            put = f"({put}){of}" if rest[1:] else put + of
        fix, fixed = _made_wild(task, faces, node.span, put)
        yield trap(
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
    for node in in_body(goal) if not goal.power("wild") else ():
        if not is_measure(node, *words) or node.throw == "rival":
            continue
        if jokers := [name for name in task.dice.of(node.colour).symbols if name in _JOKERS]:
            fix, fixed = _made_wild(task, ", ".join(jokers))
            yield trap(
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


def _last_term(task: Task) -> Iterator[Trap]:
    goal = task.goal
    for node in goal.nodes:
        if node.kind != "arithmetic" or node.word not in ("+", "-", "*"):
            continue
        before, last = map(measures, node.parts)
        of = re.search(r"\s*\bof\s*[^\s()]+$", goal.source(node.parts[1]), re.IGNORECASE)
        if not of or not before or any(map(_of, (*before, *last[:-1]))):
            continue
        if replace(last[-1], colour="", throw="") in before:  # `sum - sum of red` is the rest
            continue
        own = [n for root in goal.roots for n in measures(root) if n.throw != "rival"]
        if last[-1].throw == "rival" and len(own) == len(before):  # the player's only part in it
            continue
        start, end = node.parts[0].span[0], node.parts[1].span[1]
        whole = goal.text[start : end - len(of[0])]
        fixed = f"{goal.text[:start]}({whole}) {of[0].strip()}{goal.text[end:]}"
        if not loads(task, fixed):
            continue
        yield trap(
            "last_term",
            phrase('"{of}" applies to the last term only', of=of[0].strip()),
            phrase('if it is meant for all, write "{fixed}"', fixed=fixed),
            goal=fixed,
        )


def _dice_traps(task: Task) -> Iterator[Trap]:
    if task.dice.typed_apart:
        yield trap(
            "no_colours",
            phrase("the dice are just {dice}, in no order", dice=task.dice),
            phrase(
                "to tell them apart, give them colours, like 1d6 red + 1d6 white, and use "
                '"sum of red"'
            ),
        )
    for term in task.dice.terms:  # such as `d20 advantage`
        if term.colour not in ("", *task.goal.colours) and spelt_here(str(term)):
            yield trap(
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
            yield trap(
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
