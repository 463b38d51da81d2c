"""The small changes that can be made to one card, and its text reworded to follow them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations, product
from math import comb, prod

from balance.dice.dice import Dice, parse_dice
from balance.errors import TaskError
from balance.games.zocken.card import TaskCard
from balance.games.zocken.card_text import COUNTING, wrong_words
from balance.goals.parse import parse_goal
from balance.goals.words import names_faces
from balance.odds.task import Task, parse_keeping, parse_players, parse_rolls

TEXTS = ("text", "text_de")
Cells = Mapping[str, object]  # by field

_OTHER_KEEP = {"no": "yes", "yes": "no", "lock": "yes"}
_TIMES = {1: "once", 2: "twice"}
_SINGULAR = {"dice": "die", "rolls": "roll", "throws": "throw"}
_AS_DUEL = {"Everyone rolls": "Both players roll", "Alle würfeln": "Beide würfeln"}


def cells_of(card: TaskCard) -> dict[str, object]:
    """The cells that a remedy may change, as they would be typed."""
    cells: dict[str, object] = {"players": card.players}
    if task := card.task:
        cells |= {"dice": str(task.dice), "rolls": task.rolls or "unlimited"}
        cells |= {"keep": task.keep_text, "goal": task.goal.text}
    cells |= {"chips": card.chips_cell, "penalty": card.penalty}
    return cells | {"text": card.text, "text_de": card.text_de}


def with_cells(card: TaskCard, cells: Cells) -> TaskCard | None:
    """A card that has a goal, with other players or another task. None if they do not fit."""
    typed = {field: str(value) for field, value in {**cells_of(card), **cells}.items()}
    assert card.task
    try:
        goal = parse_goal(typed["goal"]) if "goal" in cells else card.task.goal
        dice = parse_dice(typed["dice"]) if "dice" in cells else card.task.dice
        task = Task(goal, dice, parse_rolls(typed["rolls"]), *parse_keeping(typed["keep"]))
    except TaskError:
        return None
    return replace(card, task=task, players=parse_players(typed["players"]))


def small_changes(card: TaskCard, box: int) -> Iterator[Cells]:
    """Changes of one field and then of two, the smallest first. The goal is the last to change."""
    if not (task := card.task):
        return
    steps: dict[str, list[object]] = {
        "keep": [task.rules.after(_OTHER_KEEP[task.keep])] if task.dice.count > 1 else [],
        "rolls": [n for n in _around(task.rolls) if n > 0] if task.rolls else [3, 2, 1],
        "dice": [*_other_counts(task.dice, box)],
        "players": [2] if card.players == "all" else [],
        "goal": [*_other_numbers(task)],
    }
    for field, values in steps.items():
        if field != "keep" or task.rolls != 1:
            yield from ({field: value} for value in values)
    for one, other in combinations(steps, 2):
        for first, second in product(steps[one][:2], steps[other][:2]):
            cells = {one: first, other: second}
            if "keep" not in cells or cells.get("rolls", task.rolls) != 1:
                yield cells


def _around(number: int) -> list[int]:
    return [number + step for step in (1, -1, 2, -2)]


def _other_counts(dice: Dice, box: int) -> Iterator[str]:
    first, *rest = dice.terms
    for number in _around(first.number):
        if number > 0 and dice.count + number - first.number <= max(box, dice.count):
            yield str(Dice.from_terms([first._replace(number=number), *rest]))


def _other_numbers(task: Task) -> Iterator[str]:
    """The goal with another number in one comparison, or with a face that the dice have."""
    text, faces = task.goal.text, [face for face in task.dice.faces if isinstance(face, int)]
    for node in task.goal.nodes:
        for part in node.parts:
            numbers = []
            if part.kind == "number" and node.kind == "compare":
                numbers = _around(part.number)
            elif part.kind == "number" and names_faces(node) and part.number not in faces:
                numbers = sorted(faces, key=lambda face: abs(face - part.number))[:1]
            start, end = part.span
            yield from (f"{text[:start]}{n}{text[end:]}" for n in numbers if n >= 0)


def effort(card: TaskCard) -> int:
    """Roughly how many positions its solution has, known before it is solved."""
    assert card.task
    task = card.task
    throws = prod(comb(len(set(die)) + n - 1, n) for die, n in task.dice.kinds)
    remembers = any(root.remembers for root in task.goal.roots)
    lines = 4 ** len(task.goal.stages) if task.form == "fill" else 1
    throws *= throws if task.goal.versus else 1  # each throw of the rival is a task of its own
    dearer = (
        remembers,
        task.keep == "lock" or bool(task.rules) or task.reads_new,
        card.players != 1 and not task.goal.versus,
        task.goal.powers,
    )
    return throws * (task.rolls or 10) * lines * len(task.goal.calls) * prod(6 for x in dearer if x)


def reworded(card: TaskCard) -> TaskCard:
    """The card with its texts made to agree with its cells, where a word or two will do."""
    for column in TEXTS:
        text = getattr(card, column)
        for field, words, _ in wrong_words(card, column):
            text = text.replace(words, _right_words(card, field, words))
        new = replace(card, text=text) if column == "text" else replace(card, text_de=text)
        if text != getattr(card, column) and not any(wrong_words(new, column)):
            card = new
    return card


def _right_words(card: TaskCard, field: str, words: str) -> str:
    """The same words where putting them right takes more grammar than is known here."""
    if field == "players":
        return _AS_DUEL.get(words, words) if card.players == 2 else words
    dice, german = card.rolling.dice, re.search(r"(?i)w[üui]rf|werf|mal\b|versuch", words)
    number = dice.count if field == "dice" and dice else card.rolling.rolls
    if field == "keep" or not isinstance(number, int) or re.search(r"(?i)re-?roll|nach|neu", words):
        return words
    counting = COUNTING[bool(german)].split()
    word = counting[number - 1] if number <= len(counting) else str(number)
    several = rf"\b(?:[2-9]|[1-9]\d|{'|'.join(counting[1:])})"
    if field == "rolls":
        times = f"{word}mal" if german else _TIMES.get(number, f"{word} times")
        noun = rf"\b(?:once|twice|thrice|einmal)\b|{several}(?: times|[ -]?mal)\b"
        if re.search(noun, words):
            return re.sub(noun, times, words, count=1)
    noun = r"(?:dice|würfeln?)" if field == "dice" else r"(?:rolls|throws|tries|würfen?|versuchen?)"
    found = re.search(rf"(?i)({several}|both) ({noun})\b", words)
    if not found:
        return words
    old, things = found.groups()
    new = str(number) if old.isdecimal() else f"all {word}" if old.lower() == "both" else word
    if number == 1:
        if things not in _SINGULAR or re.search(r"(?i)\b(?:all|both|the|your)\b", words):
            return words
        things = _SINGULAR[things]
    new = new.capitalize() if old[0].isupper() else new
    return f"{words[: found.start()]}{new} {things}{words[found.end() :]}"
