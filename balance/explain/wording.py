"""What putting a goal's values into words has in common in every language."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from balance.dice.dice import Dice
from balance.explain.calls import call_options, names_call
from balance.goals.syntax import Goal, Node
from balance.goals.words import LISTS, WORDS, Argument, Word


def is_measure(node: Node, word: str) -> bool:
    """Whether it is this word, read off all the dice."""
    return (node.kind, node.word, node.colour, node.throw) == ("measure", word, "", "")


def counted_conditions(node: Node) -> list[Node]:
    """The terms of a sum of nothing but conditions. Empty for any other node."""
    if (node.kind, node.word) != ("arithmetic", "+"):
        return []
    sides = [[part] if part.is_condition else counted_conditions(part) for part in node.parts]
    return sides[0] + sides[1] if all(sides) else []


def branches(node: Node) -> tuple[Node, ...]:
    """The condition and the two values of an `if`, or of a condition that counts as a number."""
    if node.is_condition:
        return node, Node("number", number=1), Node("number")
    if (node.kind, node.word) == ("arithmetic", "*"):
        for worth, condition in (node.parts, node.parts[::-1]):
            if worth.kind == "number" and condition.is_condition:
                return condition, worth, Node("number")
    return node.parts if node.kind == "if" else ()


def is_closed(node: Node) -> bool:
    """Whether words that follow its phrase cannot be mistaken for a part of it."""
    if branches(node) or counted_conditions(node):
        return True  # they bring their own brackets
    if node.kind == "history":
        inner = node.parts[0]
        return is_measure(inner, "sum") if node.word == "total" else is_closed(inner)
    if is_measure(node, "count"):
        return len(node.parts) == 1 and node.parts[0].kind == "number"
    if node.kind == "measure":
        return not WORDS[node.word].english.endswith("}")
    return node.kind not in ("arithmetic", "unary", "extreme")


class Wording(ABC):
    """Puts one goal's nodes into words. Each language fills in its own phrases."""

    def __init__(self, goal: Goal, dice: Dice, dwindles: bool = False) -> None:
        self.goal, self.dice, self._dwindles = goal, dice, dwindles
        # How many dice are judged, if that is always the same.
        self.size = None if dwindles or dice.explodes else dice.count

    def _narrowed(self, node: Node) -> tuple[Self, Node]:
        """The wording for just the dice that a node reads, and the node without its `of`."""
        dwindles = node.throw == "new" or (self._dwindles and node.throw != "rival")
        words = type(self)(self.goal, self.dice.of(node.colour), dwindles)
        return words, replace(node, colour="", throw="")

    def tally(self, sign: str, left: Node, number: int) -> str | None:
        """A count of something against a number, if the language has an idiom for it."""
        if sign in ("<", ">"):
            sign, number = f"{sign}=", number + (1 if sign == ">" else -1)
        if conditions := counted_conditions(left):
            if sign == "!=" or number < 1:
                return None
            return self._how_many_hold(sign, number, self._list(conditions))
        if not (left.colour or left.throw):
            return self._tally(sign, left, number)
        words, bare = self._narrowed(left)
        said = words._tally(sign, bare, number)
        return said and self._of(said, left, whole_clause=True)

    def _as_called(self, sign: str, left: Node, right: Node) -> str | None:
        """The two sums that stand for calling odd or even, and higher or lower."""
        named = call_options(self.goal) is not None
        opposite = {"!=": "==", "<=": ">"}.get(sign) if named else None  # what a `not` has made
        if not names_call(self.goal, Node("compare", opposite or sign, (left, right))):
            return None
        values = left.parts[0].parts if left.word == "*" else left.parts[:1]
        said = self._call_is_right(named, *map(self.operand, values))
        return self._false(said) if opposite else said

    def _list(self, conditions: Sequence[Node]) -> str:
        return f"({'; '.join(map(self.clause, conditions))})"

    def bracketed(self, node: Node) -> str:
        """The value in one pair of brackets."""
        return self.value(node) if branches(node) else f"({self.value(node)})"

    @abstractmethod
    def clause(self, node: Node) -> str:
        """A condition as a clause."""

    def operand(self, node: Node) -> str:
        """The value, as a part of something larger."""
        return self.value(node) if is_closed(node) else f"({self.value(node)})"

    def value(self, node: Node) -> str:
        """A value as a noun phrase."""
        if conditions := counted_conditions(node):
            return self._number_that_hold(self._list(conditions))
        cases = []
        while parts := branches(node):
            condition, then, node = parts
            cases.append(self._case(self.clause(condition), self.value(then)))
        if cases:
            return f"({' '.join(cases)} {self.value(node)})"
        match node.kind:
            case "number":
                return str(node.number)
            case "called":
                return self._called(all(isinstance(call, int) for call in self.goal.calls))
            case "history":
                return self._history(node.word, node.parts[0])
            case "arithmetic":
                return self._arithmetic(node.word, *node.parts)
            case "unary":
                return self._unary(node.word, node.parts[0])
            case "extreme":
                return self._extreme(node.word, node.parts)
        return self.phrase(node)

    def phrase(self, node: Node) -> str:
        """A word of the table: an idiom if the language has one, else the word's own phrase."""
        if node.colour or node.throw:
            words, bare = self._narrowed(node)
            return self._of(words.phrase(bare), node, whole_clause=node.is_condition)
        word = WORDS[node.word]
        fields: dict[str, str] = {
            name: self._argument(name, node.parts[at : None if name in LISTS else at + 1])
            for at, name in enumerate(word.arguments)
        }
        return self._idiom(node) or self._template(word).format(**fields)

    @abstractmethod
    def _of(self, said: str, node: Node, whole_clause: bool) -> str:
        """Narrows what was said of all dice to those that `node` reads."""

    @abstractmethod
    def _case(self, clause: str, value: str) -> str:
        """An `if`, up to its last value."""

    @abstractmethod
    def _call_is_right(self, named: bool, value: str, before: str = "") -> str:
        """Odd or even or, with a value `before`, higher or lower. Unless `named`, with numbers."""

    @abstractmethod
    def _false(self, clause: str) -> str: ...

    @abstractmethod
    def _number_that_hold(self, clauses: str) -> str: ...

    @abstractmethod
    def _how_many_hold(self, sign: str, number: int, clauses: str) -> str: ...

    @abstractmethod
    def _tally(self, sign: str, left: Node, number: int) -> str | None: ...

    @abstractmethod
    def _extreme(self, word: str, parts: Sequence[Node]) -> str: ...

    @abstractmethod
    def _called(self, numbers: bool) -> str: ...

    @abstractmethod
    def _template(self, word: Word) -> str: ...

    @abstractmethod
    def _argument(self, argument: Argument, parts: Sequence[Node]) -> str: ...

    @abstractmethod
    def _idiom(self, node: Node) -> str | None: ...

    @abstractmethod
    def _history(self, word: str, inner: Node) -> str: ...

    @abstractmethod
    def _arithmetic(self, sign: str, left: Node, right: Node) -> str: ...

    @abstractmethod
    def _unary(self, word: str, inner: Node) -> str: ...
