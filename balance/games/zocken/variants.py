"""The variants of one idea, from ranges and lists such as `3..6`, `2..4d8` and `yes,no`."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product
from math import prod
from typing import Any, TypeAlias, TypeVar

from balance.dice.dice import Dice, parse_dice
from balance.errors import BalanceError, TaskError
from balance.games.zocken.card import TaskCard
from balance.goals.syntax import Goal
from balance.odds.task import Keep, Players, Task, parse_keep, parse_players, parse_rolls

MAX_VARIANTS = 200

Choices: TypeAlias = str | int | Iterable[str | int | None] | None
Value = TypeVar("Value")

# Commas and dots within braces belong to a die's faces.
_COMMA = re.compile(r",(?![^{]*\})")
_RANGE = re.compile(r"(?<![\ddw])(\d{1,9})\s*\.\.\s*(\d{1,9})(?![^{]*\})")
_SIDES_TWICE = re.compile(r"(\d+)([dw](?:\d+|\{[^{}]*\}))\s*\.\.\s*(\d+)\2(?!\d)")


@dataclass(frozen=True)
class Variant:
    dice: Dice
    rolls: int | None
    keep: Keep
    players: Players

    @property
    def name(self) -> str:
        rolls = "1 roll" if self.rolls == 1 else f"{self.rolls or 'unlimited'} rolls"
        who = {1: "solo", 2: "duel", "all": "all players"}[self.players]
        return f"{self.dice}, {rolls}, keep {self.keep}, {who}"

    def card(self, goal: Goal) -> TaskCard:
        task = Task(goal, self.dice, self.rolls, self.keep)
        return TaskCard(self.name, self.name, players=self.players, task=task)


def variants(dice: Choices, rolls: Choices, keep: Choices, who: Choices) -> tuple[Variant, ...]:
    """Every combination, with the rolls changing fastest."""
    axes: tuple[list[Any], ...] = (
        _axis(who, parse_players, "players"),
        _axis(keep, parse_keep, "keep"),
        _axis(dice, parse_dice, "dice"),
        _axis(rolls, parse_rolls, "rolls"),
    )
    if (size := prod(map(len, axes))) > MAX_VARIANTS:
        raise BalanceError(
            f"that makes {size:,} variants, and a grid holds {MAX_VARIANTS}; use shorter ranges"
        )
    return tuple(Variant(d, r, k, w) for w, k, d, r in product(*axes))


def _axis(typed: Choices, parse: Callable[[str], Value], field: str) -> list[Value]:
    listed = typed if isinstance(typed, Iterable) and not isinstance(typed, str) else [typed]
    texts = ("unlimited" if each is None else str(each).lower() for each in listed)
    words = (word for text in texts for part in _COMMA.split(text) for word in _span(part, field))
    found = list(islice(words, MAX_VARIANTS + 1))
    if not 1 <= len(found) <= MAX_VARIANTS:
        raise TaskError(f"a grid holds 1 to {MAX_VARIANTS} variants; change the {field}", field)
    return list(dict.fromkeys(map(parse, found)))


def _span(text: str, field: str) -> Iterator[str]:
    text = _SIDES_TWICE.sub(r"\1..\3\2", text.strip())
    found = _RANGE.search(text)
    if text.count("..") > bool(found) or re.match(r"\d+\s*[-–]\s*\d", text):
        fix = {"dice": "3..6, 2..4d8 or 2d6,2d8", "rolls": "1..4 or 1..4,unlimited"}
        example = fix.get(field, "yes,no" if field == "keep" else "1,2,all")
        raise TaskError(f'cannot read "{text}" as a range; write it like {example}', field)
    if not found:
        yield text
        return
    low, high = int(found[1]), int(found[2])
    if low > high:
        raise TaskError(f'the range "{text}" runs backwards; write {high}..{low}', field)
    for number in range(low, high + 1):
        yield f"{text[: found.start()]}{number}{text[found.end() :]}"
