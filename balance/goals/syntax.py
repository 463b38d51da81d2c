"""A parsed goal. Nodes compare by meaning; `span` only says where they stand in the text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from balance.dice.dice import Face
from balance.errors import TaskError

Span: TypeAlias = tuple[int, int]
Form: TypeAlias = Literal[
    "plain",
    "every",
    "finally",
    "contest",
    "relay",
    "fill",
    "score",
    "knockout",
    "unique",  # most unique V
    "second",  # second most V
    "potato",  # knockout relay C
]
# Which dice are read: all of the player's, those that this roll threw, or the opponent's.
Throw: TypeAlias = Literal["", "new", "rival"]
Kind: TypeAlias = Literal[
    "number",  # `number`
    "called",  # the name after `call`
    "face",  # a named face, `even` or `odd`
    "range",  # parts: its two ends
    "list",  # parts: the items in brackets
    "measure",  # something read off the current throw; parts: its arguments
    "roll",
    "seen",
    "history",  # prev, first or total; one part
    "unary",  # -, abs or not; one part
    "arithmetic",  # two parts
    "compare",  # `word` holds the signs between the parts, with spaces between them
    "in",  # parts: the value, then the numbers and ranges
    "logic",  # and, or; two parts
    "extreme",  # max or min of two or more parts
    "if",  # parts: the condition, the value where it holds, and the value where it does not
    "power",  # wild, change, flip or nudge; parts: its arguments
    "of",  # only as written: `Meaning` hands the colour, in `word`, down to what reads dice
]


@dataclass(frozen=True)
class Node:
    """One part of a goal's syntax tree."""

    kind: Kind
    word: str = ""
    parts: tuple["Node", ...] = ()
    number: int = 0
    span: Span = field(default=(0, 0), compare=False)
    yes_or_no: bool = field(default=False, compare=False)  # a measure that is a condition
    colour: str = ""  # of the dice that a measure or `seen` reads; "" for all
    throw: Throw = ""  # that a measure reads

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, parts first."""
        for part in self.parts:
            yield from part.walk()
        yield self

    @cached_property
    def remembers(self) -> bool:
        """Whether it depends on more than the current throw and call."""
        return self.kind in ("roll", "seen", "history") or any(p.remembers for p in self.parts)

    @cached_property
    def is_fixed(self) -> bool:
        """Whether the call alone decides it."""
        on_dice = self.kind in ("measure", "roll", "seen", "history")
        return not on_dice and all(part.is_fixed for part in self.parts)

    @property
    def is_condition(self) -> bool:
        """Whether it is true or false, and not a number."""
        if self.kind == "history":
            return self.word != "total" and self.parts[0].is_condition
        if self.kind == "measure":
            return self.yes_or_no
        return self.kind in ("compare", "in", "logic") or (self.kind, self.word) == ("unary", "not")


@dataclass(frozen=True)
class Call:
    """The `call x in ...` before a goal."""

    name: str
    values: tuple[Face, ...]
    each: bool
    span: Span = field(default=(0, 0), compare=False)
    opponent: bool = False  # who calls, to make the card least likely


class Ranking(NamedTuple):
    """One value that seats are compared on."""

    value: Node
    least: bool


@dataclass(frozen=True)
class Goal:
    """What wins a card: its form, and the trees of its conditions and score."""

    text: str
    form: Form
    stages: tuple[Node, ...]  # the conditions or lines; in a contest or score, its `if` or nothing
    unless: Node | None = None
    call: Call | None = None
    score: Node | None = None  # the value of a contest, placing, score or knock-out
    least: bool = False
    all_rolls: bool = False  # `finally`, alone or before a contest or score
    powers: tuple[Node, ...] = ()  # each at most once; not among the roots
    several: bool = False  # a throw may fill any number of lines
    in_order: bool = False  # lines joined by `then`
    tie_breakers: tuple[Ranking, ...] = ()  # compared after `score`, in this order
    versus: bool = False  # played against a rival's throw

    @cached_property
    def rankings(self) -> tuple[Ranking, ...]:
        """The score, if there is one, and then its tie-breakers."""
        return (Ranking(self.score, self.least), *self.tie_breakers) if self.score else ()

    @cached_property
    def body(self) -> tuple[Node, ...]:
        """The trees that powers apply to: the stages, the score and its tie-breakers."""
        return (*self.stages, *(ranking.value for ranking in self.rankings))

    @cached_property
    def roots(self) -> tuple[Node, ...]:
        """The trees that are judged: the body and the `unless`."""
        return (*self.body, self.unless) if self.unless else self.body

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """Every node of those trees."""
        return tuple(node for root in self.roots for node in root.walk())

    @cached_property
    def colours(self) -> tuple[str, ...]:
        """The colours that it tells apart."""
        return tuple(dict.fromkeys(node.colour for node in self.nodes if node.colour))

    @cached_property
    def reads_new(self) -> bool:
        """Whether it tells the dice that a roll threw from those that were kept."""
        return any(node.throw == "new" for node in self.nodes)

    def with_roots(self, changed: Callable[[Node], Node]) -> "Goal":
        """The goal with each of its `roots` changed."""
        return replace(
            self,
            stages=tuple(map(changed, self.stages)),
            score=self.score and changed(self.score),
            tie_breakers=tuple(Ranking(changed(v), least) for v, least in self.tie_breakers),
            unless=self.unless and changed(self.unless),
        )

    def power(self, word: str) -> Node | None:
        """The power of this name, if the goal has it."""
        return next((power for power in self.powers if power.word == word), None)

    @property
    def calls(self) -> tuple[Face, ...]:
        """What can be called. A goal without a call has one, which nothing reads."""
        return self.call.values if self.call else (0,)

    @property
    def recalls(self) -> bool:
        """Whether it looks back on the calls made for earlier throws."""
        earlier = (part for node in self.nodes if node.kind == "history" for part in node.walk())
        return bool(self.call and self.call.each) and any(part.kind == "called" for part in earlier)

    @property
    def ends_when_met(self) -> bool:
        """Whether meeting the last stage ends the attempt by itself."""
        return self.form in ("plain", "relay", "fill", "potato")

    def is_judged(self, last: bool) -> bool:
        """Whether the body is judged on a throw, which is the `last` one or not."""
        return last or not self.all_rolls

    def may_finish(self, last: bool) -> bool:
        """Whether a throw, the `last` one or not, can be the one that wins or scores."""
        return last or not (self.all_rolls or self.form == "every")

    def source(self, node: Node) -> str:
        """A node as the designer wrote it."""
        return self.text[slice(*node.span)]

    def __hash__(self) -> int:
        return hash(self.text)


def fault(text: str, span: Span, cause: str, fix: str = "") -> TaskError:
    """An error that shows the goal with a caret under the place."""
    start, end = span
    skip = max(0, start - 50) if len(text) > 72 else 0
    shown = ("... " if skip else "") + text[skip : skip + 72]
    shown += " ..." if len(text) > skip + 72 else ""
    carets = " " * (start - skip + (4 if skip else 0)) + "^" * max(1, min(end, skip + 72) - start)
    return TaskError(f"{cause}\n    {shown}\n    {carets} {fix}".rstrip())
