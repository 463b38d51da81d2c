"""A goal's values as German noun phrases.

Those that stand without brackets are feminine or neuter, so one form serves as subject and object.
"""

import re
from collections.abc import Sequence

from balance.goals.english import listed
from balance.goals.syntax import Node
from balance.goals.wording import Wording, is_closed, is_measure

_NUMBERS = ("zwei", "drei", "vier", "fünf", "sechs", "sieben", "acht", "neun", "zehn")
_PLAIN = {
    "sum": "die Summe",
    "product": "das Produkt",
    "min": "die niedrigste Zahl",
    "max": "die höchste Zahl",
    "distinct": "die Anzahl verschiedener Seiten",
    "kind": "die größte Anzahl gleicher Seiten",
    "pairs": "die Anzahl getrennter Paare",
    "straight": "die Länge der längsten Straße",
    "roll": "die Nummer des Wurfs",
    "seen": "die Anzahl bisher gesehener verschiedener Seiten",
}
_SIGNS = {"+": "plus", "-": "minus", "*": "mal"}
_PARITY = {"even": "eine gerade Zahl", "odd": "eine ungerade Zahl"}
THROW = {"prev": "vorigen", "first": "ersten"}


def spelled(number: int) -> str:
    return _NUMBERS[number - 2] if 2 <= number <= 10 else str(number)


def amount(number: int, one: str, many: str) -> str:
    """`one` brings its own article, as in "ein Paar"."""
    return one if number == 1 else f"{spelled(number)} {many}"


def times(number: int) -> str:
    if number == 1:
        return "einmal"
    return f"{spelled(number)}mal" if 2 <= number <= 10 else f"{number}-mal"


def either(items: Sequence[str]) -> str:
    return listed(items, "oder")


class Phrases(Wording):
    def cited(self, node: Node) -> str:
        """The value in brackets, which spare it the declension."""
        return str(node.number) if node.kind == "number" else f"({self.value(node)})"

    def dative(self, node: Node) -> str:
        phrase = self.operand(node)
        if start := re.match(r"(die|das) (?:([a-zäöü]+e) )?", phrase):
            article = "der" if start[1] == "die" else "dem"
            adjective = f"{start[2]}n " if start[2] else ""
            noun = "Angesagten" if phrase == "das Angesagte" else phrase[start.end() :]
            return f"{article} {adjective}{noun}"
        return phrase

    def _called(self, numbers: bool) -> str:
        return "die angesagte Zahl" if numbers else "das Angesagte"

    def _plain(self, node: Node) -> str:
        if node.word == "sum" and self.dice.names:
            return "die Summe der Zahlenseiten"
        return "die Augenzahl" if node.word == "sum" and self.dice.count == 1 else _PLAIN[node.word]

    def face(self, node: Node) -> str:
        """One argument of `count` or `has`."""
        if node.kind == "range":
            return f"eine Zahl {self.span(node)}"
        if node.kind == "number":
            return f"eine {node.number}"
        if node.kind == "face":
            named = node.word in self.dice.names or node.word not in _PARITY
            return f"„{node.word}“" if named else _PARITY[node.word]
        return self.operand(node)

    def faces(self, node: Node) -> str:
        return either([self.face(part) for part in node.parts])

    def span(self, node: Node) -> str:
        return f"von {self.cited(node.parts[0])} bis {self.cited(node.parts[1])}"

    def some_dice(self, node: Node) -> str:
        """In the dative."""
        if node.kind == "number":
            return amount(node.number, "einem Würfel", "Würfeln")
        return f"k Würfeln (k ist {self.value(node)})"

    def sets(self, node: Node) -> str:
        total, size = node.parts
        return f"aus je {self.some_dice(size)} mit der Summe {self.cited(total)}"

    def _applied(self, node: Node) -> str:
        first = node.parts[0]
        if node.word == "count":
            if is_closed(node):
                return f"die Anzahl der {first.number}er"
            return f"die Anzahl der {self.faces(node)} zeigenden Würfel"
        if node.word == "sets":
            return f"die Anzahl getrennter Gruppen {self.sets(node)}"
        end = "höchsten" if node.word == "highest" else "niedrigsten"
        if first.kind != "number":
            if node.word == "die":
                return f"die Zahl des k-ten Würfels von unten (k ist {self.value(first)})"
            return f"die Summe der k {end} Würfel (k ist {self.value(first)})"
        if node.word != "die" and first.number != 1:
            return f"die Summe der {spelled(first.number)} {end} Würfel"
        if node.word == "highest" or first.number == self.dice.count > 1:
            return _PLAIN["max"]
        if first.number == 1:
            return _PLAIN["min"]
        return f"die Zahl des {first.number}. Würfels von unten"

    def _history(self, word: str, inner: Node) -> str:
        if word == "total":
            if inner.is_condition:
                return f"die Anzahl bisheriger Würfe, für die gilt ({self.clause(inner)})"
            if is_measure(inner, "sum"):
                return "die laufende Gesamtsumme"
            return f"die laufende Gesamtsumme von {self.cited(inner)}"
        if inner.kind == "measure" and is_closed(inner):
            return f"{self.value(inner)} des {THROW[word]} Wurfs"
        return f"das Ergebnis von ({self.value(inner)}) im {THROW[word]} Wurf"

    def _arithmetic(self, sign: str, left: Node, right: Node) -> str:
        if sign in ("%", "//"):
            lead = "der Rest" if sign == "%" else "das abgerundete Ergebnis"
            return f"{lead} von {self.dative(left)} geteilt durch {self.operand(right)}"
        row = left.kind == "arithmetic" and left.word == sign and sign in ("+", "*")
        first = self.value(left) if row else self.operand(left)
        return f"{first} {_SIGNS[sign]} {self.operand(right)}"

    def _unary(self, word: str, inner: Node) -> str:
        if word == "-":
            return f"das Negative von {self.dative(inner)}"
        if (inner.kind, inner.word) == ("arithmetic", "-"):
            return "der Abstand zwischen {} und {}".format(*map(self.dative, inner.parts))
        return f"der Abstand zwischen {self.dative(inner)} und 0"
