"""What putting a goal's values into words has in common in every language."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from balance.dice.dice import Dice
from balance.goals.syntax import Goal, Node
from balance.goals.words import LISTS, WORDS, Argument, Word


def is_measure(node: Node, word: str) -> bool:
    """Whether it is this word, read off all the dice."""
    return (node.kind, node.word, node.colour) == ("measure", word, "")


def is_closed(node: Node) -> bool:
    """Whether words that follow its phrase cannot be mistaken for a part of it."""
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

    def _only(self, colour: str) -> Self:
        return type(self)(self.goal, self.dice.of(colour), self._dwindles)

    def tally(self, sign: str, left: Node, number: int) -> str | None:
        """A count of something against a number, if the language has an idiom for it."""
        if sign in ("<", ">"):
            sign, number = f"{sign}=", number + (1 if sign == ">" else -1)
        if not left.colour:
            return self._tally(sign, left, number)
        said = self._only(left.colour)._tally(sign, replace(left, colour=""), number)
        return said and self._coloured(said, left.colour, None)

    @abstractmethod
    def clause(self, node: Node) -> str:
        """A condition as a clause."""

    def operand(self, node: Node) -> str:
        """The value, as a part of something larger."""
        return self.value(node) if is_closed(node) else f"({self.value(node)})"

    def value(self, node: Node) -> str:
        """A value as a noun phrase."""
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
        if node.colour:
            said = self._only(node.colour).phrase(replace(node, colour=""))
            return self._coloured(said, node.colour, node)
        word = WORDS[node.word]
        fields: dict[str, str] = {
            name: self._argument(name, node.parts[at : None if name in LISTS else at + 1])
            for at, name in enumerate(word.arguments)
        }
        return self._idiom(node) or self._template(word).format(**fields)

    @abstractmethod
    def _coloured(self, said: str, colour: str, node: Node | None) -> str:
        """Narrows the phrase of `node`, or an idiom, to the dice of one colour."""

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
