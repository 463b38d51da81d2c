"""A goal's values as noun phrases. Brackets keep every grouping that words alone would lose."""

from balance.goals.english import a_face, amount, listed, place, spelled
from balance.goals.syntax import Node
from balance.goals.wording import Wording, is_closed, is_measure

_PLAIN = {
    "sum": "the sum",
    "product": "the product",
    "min": "the lowest die",
    "max": "the highest die",
    "distinct": "the number of different faces",
    "kind": "the size of the largest group of equal faces",
    "pairs": "the number of separate pairs",
    "straight": "the length of the longest run",
    "roll": "the number of the roll",
    "seen": "the number of different faces seen so far",
}
_SIGNS = {"+": "plus", "-": "minus", "*": "times"}
THROW = {"prev": "the previous throw", "first": "the first throw"}


class Phrases(Wording):
    def _called(self, numbers: bool) -> str:
        return "the called number" if numbers else "what was called"

    def _plain(self, node: Node) -> str:
        if node.word == "sum" and self.dice.names:
            return "the sum of the numbered faces"
        one_die = node.word == "sum" and self.dice.count == 1
        return "the number shown" if one_die else _PLAIN[node.word]

    def face(self, node: Node) -> str:
        """One argument of `count` or `has`."""
        if node.kind == "range":
            return f"a number {self.span(node)}"
        if node.kind == "number":
            return a_face(node.number)
        if node.kind == "face":
            return a_face(node.word) if node.word in self.dice.names else f"an {node.word} number"
        return self.operand(node)

    def faces(self, node: Node) -> str:
        return listed([self.face(part) for part in node.parts], "or")

    def span(self, node: Node) -> str:
        return f"from {self.operand(node.parts[0])} to {self.operand(node.parts[1])}"

    def some_dice(self, node: Node) -> str:
        if node.kind == "number":
            return amount(node.number, "die", "dice")
        return f"as many dice as {self.operand(node)}"

    def sets(self, node: Node) -> str:
        total, size = node.parts
        return f"of {self.some_dice(size)} adding up to {self.operand(total)}"

    def _applied(self, node: Node) -> str:
        first = node.parts[0]
        if node.word == "count":
            if is_closed(node):
                return f"the number of {first.number}s"
            return f"the number of dice showing {self.faces(node)}"
        if node.word == "sets":
            return f"the number of separate sets {self.sets(node)}"
        if first.kind != "number":
            if node.word == "die":
                return f"the k-th lowest die (k is {self.value(first)})"
            return f"the sum of the k {node.word} dice (k is {self.value(first)})"
        if node.word != "die" and first.number != 1:
            return f"the sum of the {spelled(first.number)} {node.word} dice"
        if node.word == "highest" or first.number == self.dice.count > 1:
            return _PLAIN["max"]
        return _PLAIN["min"] if first.number == 1 else f"the {place(first.number)} lowest die"

    def _history(self, word: str, inner: Node) -> str:
        if word == "total":
            if inner.is_condition:
                return f"the number of throws so far in which ({self.clause(inner)})"
            if is_measure(inner, "sum"):
                return "the running total"
            return f"the running total of {self.operand(inner)}"
        if is_measure(inner, "sum") and self.dice.count == 1 and not self.dice.names:
            return f"{THROW[word]}'s number"
        if is_closed(inner) and inner.kind != "number":
            return f"{THROW[word]}'s {self.value(inner).removeprefix('the ')}"
        return f"{THROW[word]}'s value of ({self.value(inner)})"

    def _arithmetic(self, sign: str, left: Node, right: Node) -> str:
        # A row of additions, or of multiplications, is the same however it is grouped.
        row = left.kind == "arithmetic" and left.word == sign and sign in ("+", "*")
        a, b = self.value(left) if row else self.operand(left), self.operand(right)
        if sign == "%":
            return f"the remainder of {a} divided by {b}"
        if sign == "//":
            return f"the rounded-down result of {a} divided by {b}"
        return f"{a} {_SIGNS[sign]} {b}"

    def _unary(self, word: str, inner: Node) -> str:
        if word == "-":
            return f"the negative of {self.operand(inner)}"
        if (inner.kind, inner.word) == ("arithmetic", "-"):
            return "the gap between {} and {}".format(*map(self.operand, inner.parts))
        return f"the gap between {self.operand(inner)} and 0"
