"""Puts a goal together from the cookbook's parts, on top of whatever was typed by hand."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from balance.dice.dice import NAME
from balance.errors import BalanceError, TaskError
from balance.explain.recipes import Part
from balance.goals.parse import parse_goal
from balance.goals.syntax import Goal
from balance.text.language import say

JOINS = ("and", "or", "then")
_NUMBER = r"-?[0-9]{1,9}"
# The grammar's outline, for a goal whose brackets are blanked out.
_OUTLINE = re.compile(
    r"(?P<call>.*:)? ?(?:versus\b)? ?"
    r"(?P<opener>(?:every|finally|relay|knockout relay)\b)?"
    r"(?P<body>.*?)(?:\bwith\b(?P<powers>.*?))?(?:\bunless\b(?P<unless>.*))?",
    re.IGNORECASE,
)
_ONLY_IF = re.compile(r"\bif\b(?! ?\(_*,)", re.IGNORECASE)  # and not the value if(C, V, W)


@dataclass(frozen=True)
class Pick:
    """A part with its blanks filled in. A condition is joined to all before it in its stage."""

    part: Part
    blanks: Mapping[str, str] = field(default_factory=dict)
    join: str = "and"
    loses: bool = False  # a condition that loses at once

    @property
    def goal(self) -> str:
        """The part in the goal language."""
        filled = {name: text.strip() for name, text in (self.part.blanks | {**self.blanks}).items()}
        for name, text in filled.items():
            if name == "face" and not re.fullmatch(f"{_NUMBER}|{NAME}", text):
                raise BalanceError(say("Fill in one face, such as 6 or sword."))
            if name != "face" and not re.fullmatch(_NUMBER, text):
                raise BalanceError(say("Fill in a whole number."))
        return self.part.goal.format_map(filled)


@dataclass(frozen=True)
class _Pieces:
    """A goal's text, cut where parts are added."""

    versus: bool = False
    call: str = ""
    opener: str = ""
    ranking: str = ""  # also the lines of a `fill`, which take no condition either side
    stages: str = ""  # but the last, each with its `then`
    condition: str = ""
    power: str = ""
    unless: str = ""

    def __str__(self) -> str:
        words = (
            "versus" * self.versus,
            self.call,
            self.opener,
            self.ranking,
            self.ranking and self.condition and "if",
            self.stages,
            self.condition,
            self.power and f"with {self.power}",
            self.unless and f"unless {self.unless}",
        )
        return " ".join(" ".join(words).split())

    def plus(self, pick: Pick) -> "_Pieces":
        role, new = pick.part.role, pick.goal
        if role == "opener":
            return replace(self, opener=f"{self.opener} {new}")
        if role == "ranking":
            return replace(self, ranking=f"{self.ranking}, {new}" if self.ranking else new)
        if role == "power":
            return replace(self, power=f"{self.power} and {new}" if self.power else new)
        own = replace(self, versus=self.versus or role == "versus")
        if pick.loses:
            return replace(own, unless=_joined(self.unless, pick.join, new))
        if pick.join == "then" and self.condition:
            return replace(own, stages=f"{self.stages} {self.condition} then", condition=new)
        return replace(own, condition=_joined(self.condition, pick.join, new))


def assemble(typed: str, picks: Sequence[Pick]) -> str:
    """The typed goal with the parts added. It is "" while nothing says what wins."""
    pieces = _cut(typed) if typed.strip() else _Pieces()
    if not picks:
        return typed
    for pick in picks:
        pieces = pieces.plus(pick)
    whole = bool(pieces.condition or pieces.ranking)
    try:
        parse_goal(str(pieces if whole else replace(pieces, condition="has(1)")))
    except TaskError as error:
        cause = str(error).splitlines()[0]
        raise BalanceError(
            say("These parts make no goal: {cause}. The goal stays as it was.", cause=cause)
        ) from None
    return str(pieces) if whole else ""


def needed_cells(goal: Goal, cells: Mapping[str, str]) -> dict[str, str]:
    """The dice, rolls and players that must change for the goal to make sense."""
    dice, rolls, players = (cells.get(name, "").strip() for name in ("dice", "rolls", "players"))
    needed = {} if dice else {"dice": "5"}
    looks_back = any(root.remembers for root in goal.roots)
    several = goal.form == "every" or goal.all_rolls or looks_back
    least = max(len(goal.stages) if goal.form == "plain" else 1, 2 if several else 1)
    if re.fullmatch(r"[0-9]{0,9}", rolls) and int(rolls or 1) < least:
        needed["rolls"] = str(max(least, 3))
    if (goal.versus and players != "2") or (goal.form == "contest" and players in ("", "1")):
        needed["players"] = "2"
    elif goal.form == "score" and players not in ("", "1"):
        needed["players"] = "1"
    return needed


def _outside_brackets(text: str) -> str:
    """The text with "_" for all that stands in brackets, but the outermost commas."""
    depth, letters = 0, []
    for letter in text:
        depth -= letter in ")]"
        letters.append(letter if depth == 0 or (depth, letter) == (1, ",") else "_")
        depth += letter in "(["
    return "".join(letters)


def _joined(before: str, join: str, new: str) -> str:
    if not before:
        return new
    other = "or" if join == "and" else "and"
    mixed = re.search(rf"\b{other}\b", _outside_brackets(before), re.IGNORECASE)
    return f"({before}) {join} {new}" if mixed else f"{before} {join} {new}"


def _cut(typed: str) -> _Pieces:
    try:
        goal = parse_goal(typed)
    except TaskError:
        raise BalanceError(say("To add parts, first mend your goal or remove it.")) from None
    text, bare = goal.text, _outside_brackets(goal.text)
    found = _OUTLINE.fullmatch(bare)
    assert found  # the body takes anything
    call, opener, power, unless = (
        text[slice(*found.span(name))].strip() for name in ("call", "opener", "powers", "unless")
    )
    start, end = found.span("body")
    pieces = _Pieces(
        goal.versus, re.sub(r"(?i)^versus\b", "", call), opener, "", "", "", power, unless
    )
    if goal.score or goal.form == "fill":
        only_if = _ONLY_IF.search(bare, start, end)
        before, after = only_if.span() if only_if else (end, end)
        pieces = replace(
            pieces, ranking=text[start:before].strip(), condition=text[after:end].strip()
        )
    else:
        thens = re.compile(r"(?i)\bthen\b").finditer(bare, start, end)
        last = max((then.end() for then in thens), default=start)
        pieces = replace(pieces, stages=text[start:last], condition=text[last:end].strip())
    if not _same(str(pieces), goal):  # a called name may be spelt like a keyword
        raise BalanceError(say("Parts cannot be added to this goal. Change it by hand."))
    return pieces


def _same(text: str, goal: Goal) -> bool:
    try:
        return replace(parse_goal(text), text=goal.text) == goal
    except TaskError:
        return False
