"""What putting a goal's values into words has in common in every language."""

from abc import ABC, abstractmethod

from balance.dice.dice import Dice
from balance.goals.syntax import Goal, Node


def is_measure(node: Node, word: str) -> bool:
    return (node.kind, node.word) == ("measure", word)


def is_closed(node: Node) -> bool:
    """Whether words that follow its phrase cannot be mistaken for a part of it."""
    if node.kind == "history":
        inner = node.parts[0]
        return is_measure(inner, "sum") if node.word == "total" else is_closed(inner)
    if is_measure(node, "count"):
        return len(node.parts) == 1 and node.parts[0].kind == "number"
    return node.kind not in ("arithmetic", "unary") and not is_measure(node, "sets")


class Wording(ABC):
    def __init__(self, goal: Goal, dice: Dice) -> None:
        self.goal, self.dice = goal, dice

    @abstractmethod
    def clause(self, node: Node) -> str: ...

    def operand(self, node: Node) -> str:
        """The value, as a part of something larger."""
        return self.value(node) if is_closed(node) else f"({self.value(node)})"

    def value(self, node: Node) -> str:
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
        return self._applied(node) if node.parts else self._plain(node)

    @abstractmethod
    def _called(self, numbers: bool) -> str: ...

    @abstractmethod
    def _plain(self, node: Node) -> str: ...

    @abstractmethod
    def _applied(self, node: Node) -> str: ...

    @abstractmethod
    def _history(self, word: str, inner: Node) -> str: ...

    @abstractmethod
    def _arithmetic(self, sign: str, left: Node, right: Node) -> str: ...

    @abstractmethod
    def _unary(self, word: str, inner: Node) -> str: ...
