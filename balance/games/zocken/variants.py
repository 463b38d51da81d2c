"""The variants of one idea, from ranges and lists such as `3..6`, `2..4d8` and `yes,no`."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from math import prod
from typing import Any, TypeAlias, TypeVar

from balance.dice.dice import Dice, parse_dice
from balance.errors import BalanceError, TaskError
from balance.games.zocken.card import TaskCard
from balance.goals.syntax import Goal
from balance.odds.task import (
    NO_RULES,
    Keep,
    Players,
    Rules,
    Task,
    is_keep,
    parse_keeping,
    parse_players,
    parse_rolls,
)
from balance.text.language import N_, say, speaking
from balance.text.numbers import counted, listed, whole

MAX_VARIANTS = 200
_KEEPING = {"no": N_("keep no"), "yes": N_("keep yes"), "lock": N_("keep lock")}
_WHO = {1: N_("solo"), 2: N_("duel"), "all": N_("all players")}
_RANGES = {
    "dice": ("3..6", "2..4d8", "2d6,2d8"),
    "rolls": ("1..4", "1..4,unlimited"),
    "keep": ("yes,no",),
    "players": ("1,2,all",),
}

Choices: TypeAlias = str | int | Iterable[str | int | None] | None
Span: TypeAlias = tuple[Fraction, Fraction]  # of odds or means that are aimed at, ends included
Value = TypeVar("Value")

# Commas and dots within brackets belong to a list of faces.
_FACES = re.compile(r"\{[^{}]*\}|\([^()]*\)")
_COMMA = re.compile(r",(?![^{]*\}|[^(]*\))")
_RANGE = re.compile(r"(?<![\ddw])(\d{1,9})\s*\.\.\s*(\d{1,9})(?![^{]*\}|[^(]*\))")
_SIDES_TWICE = re.compile(r"(\d+)([dw](?:\d+|\{[^{}]*\}))\s*\.\.\s*(\d+)\2(?!\d)")


@dataclass(frozen=True)
class Variant:
    """One way to play a goal: its dice, rolls, keeping and players."""

    dice: Dice
    rolls: int | None
    keep: Keep
    players: Players
    rules: Rules = NO_RULES

    @cached_property
    def name(self) -> str:
        """Its id, in every language."""
        with speaking("en"):
            return self.label

    @property
    def label(self) -> str:
        """As in "2d6, 3 rolls, keep no, solo", in the current language."""
        rolls = counted(self.rolls, "roll", "rolls") if self.rolls else say("unlimited rolls")
        keeping = self.rules.after(say(_KEEPING[self.keep]))
        return f"{self.dice}, {rolls}, {keeping}, {say(_WHO[self.players])}"

    def task(self, goal: Goal) -> Task:
        """The goal, played in this way."""
        return Task(goal, self.dice, self.rolls, self.keep, self.rules)

    def card(self, goal: Goal) -> TaskCard:
        """An unpriced card with that task."""
        return TaskCard(self.name, self.name, players=self.players, task=self.task(goal))


def variants(dice: Choices, rolls: Choices, keep: Choices, who: Choices) -> tuple[Variant, ...]:
    """Every combination, with the rolls changing fastest."""
    axes: tuple[list[Any], ...] = (
        _axis(who, parse_players, "players"),
        _axis(keep, parse_keeping, "keep"),
        _axis(dice, parse_dice, "dice"),
        _axis(rolls, parse_rolls, "rolls"),
    )
    if (size := prod(map(len, axes))) > MAX_VARIANTS:
        raise BalanceError(
            say(
                "that makes {count} variants, and a grid holds {most}; use shorter ranges",
                count=whole(size),
                most=MAX_VARIANTS,
            )
        )
    return tuple(Variant(d, r, k, w, rules) for w, (k, rules), d, r in product(*axes))


@dataclass(frozen=True)
class Wishes:
    """What is asked of invented cards. An empty field is left to the search."""

    dice: tuple[Dice, ...] = ()
    rolls: tuple[int | None, ...] = ()
    keeping: tuple[tuple[Keep, Rules], ...] = ()
    players: tuple[Players, ...] = ()

    @classmethod
    def read(cls, dice: Choices, rolls: Choices, keep: Choices, who: Choices) -> "Wishes":
        """From the flags as they were typed."""

        def axis(typed: Choices, parse: Callable[[str], Value], field: str) -> tuple[Value, ...]:
            return () if typed in (None, "") else tuple(_axis(typed, parse, field))

        return cls(
            axis(dice, parse_dice, "dice"),
            axis(rolls, parse_rolls, "rolls"),
            axis(keep, parse_keeping, "keep"),
            axis(who, parse_players, "players"),
        )


def _axis(typed: Choices, parse: Callable[[str], Value], field: str) -> list[Value]:
    given = typed if isinstance(typed, Iterable) and not isinstance(typed, str) else [typed]
    texts = ("unlimited" if each is None else str(each).lower() for each in given)
    words = (word for text in texts for part in _split(text, field) for word in _span(part, field))
    found = list(islice(words, MAX_VARIANTS + 1))
    if not 1 <= len(found) <= MAX_VARIANTS:
        raise TaskError(
            say(
                "a grid holds 1 to {most} variants; change the {field}",
                most=MAX_VARIANTS,
                field=field,
            ),
            field,
        )
    return list(dict.fromkeys(map(parse, found)))


def _split(text: str, field: str) -> list[str]:
    parts: list[str] = []
    for part in _COMMA.split(text):
        if field == "keep" and parts and not is_keep(part):
            parts[-1] += f",{part}"
        else:
            parts.append(part)
    return parts


def _span(text: str, field: str) -> Iterator[str]:
    text = _SIDES_TWICE.sub(r"\1..\3\2", text.strip())
    found = _RANGE.search(text)
    outside = _FACES.sub("", text) if field == "keep" else text
    if outside.count("..") > len(_RANGE.findall(text)) or re.fullmatch(r"\d+\s*[-–]\s*\d.*", text):
        example = listed(_RANGES[field], "or")
        raise TaskError(
            say(
                'cannot read "{text}" as a range; write it like {example}',
                text=text,
                example=example,
            ),
            field,
        )
    if not found:
        yield text
        return
    low, high = int(found[1]), int(found[2])
    if low > high:
        raise TaskError(
            say(
                'the range "{text}" runs backwards; write {high}..{low}',
                text=text,
                high=high,
                low=low,
            ),
            field,
        )
    for number in range(low, high + 1):
        yield from _span(f"{text[: found.start()]}{number}{text[found.end() :]}", field)
