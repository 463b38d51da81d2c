"""A goal's conditions as German main clauses, which can follow a colon or stand in brackets."""

from balance.goals.clauses import simplified
from balance.goals.english import listed
from balance.goals.german.phrases import THROW, Phrases, amount, either, spelled, times
from balance.goals.syntax import Node
from balance.goals.wording import is_measure

_THAN = {
    "==": "genauso groß wie",
    "!=": "anders als",
    "<": "kleiner als",
    "<=": "höchstens so groß wie",
    ">": "größer als",
    ">=": "mindestens so groß wie",
}
_HOW_MANY = {"==": "genau", "<=": "höchstens", ">=": "mindestens"}
_THAN_NUMBER = _THAN | _HOW_MANY | {"!=": "nicht"}
_JOINTS = {"and": ", und ", "or": ", oder "}


class Clauses(Phrases):
    def clause(self, node: Node) -> str:
        node = simplified(node)
        match node.kind:
            case "logic":
                return _JOINTS[node.word].join(self._joined(part, node.word) for part in node.parts)
            case "compare" if len(node.parts) > 2:
                first, *rest = map(self.operand, node.parts)
                links = (f"{_THAN[s]} {to}" for s, to in zip(node.word.split(), rest, strict=True))
                return f"{first} ist {', und Letzteres ist '.join(links)}"
            case "compare":
                return self._comparison(node.word, *node.parts)
            case "in":
                return f"{self.value(node.parts[0])} ist {either(self._options(node))}"
            case "unary" if node.parts[0].kind == "in":
                options = self._options(node.parts[0])
                lead = "weder" if len(options) > 1 else "nicht"
                return f"{self.value(node.parts[0].parts[0])} ist {lead} {' noch '.join(options)}"
            case "unary":
                return f"es gilt nicht ({self.clause(node.parts[0])})"
            case "history":
                return f"im {THROW[node.word]} Wurf galt ({self.clause(node.parts[0])})"
        return self._pattern(node)

    def _joined(self, node: Node, word: str) -> str:
        node = simplified(node)
        mixed = node.kind == "logic" and node.word != word
        return f"({self.clause(node)})" if mixed else self.clause(node)

    def _options(self, node: Node) -> list[str]:
        return [
            f"im Bereich {self.span(item)}" if item.kind == "range" else self.operand(item)
            for item in node.parts[1:]
        ]

    def _pattern(self, node: Node) -> str:
        if node.word == "has":
            return f"verschiedene Würfel zeigen {listed([self.face(p) for p in node.parts], 'und')}"
        if node.word == "can_sum":
            target, *size = node.parts
            dice = f"genau {self.some_dice(size[0])}" if size else "einem oder mehreren Würfeln"
            return f"aus {dice} lässt sich die Summe {self.cited(target)} bilden"
        first, *others = (
            times(size.number) if size.kind == "number" else f"{self.cited(size)}-mal"
            for size in node.parts
        )
        more = (f"eine weitere mindestens {other}" for other in others)
        return listed([f"eine Seite erscheint mindestens {first}", *more], "und")

    def _comparison(self, sign: str, left: Node, right: Node) -> str:
        if right.kind != "number":
            idiom = self._as_called(sign, left, right)
            return idiom or f"{self.value(left)} ist {_THAN[sign]} {self.value(right)}"
        number = right.number
        idiom = self._remainder(sign, left, number) or self._tally(sign, left, number)
        idiom = idiom or self._as_called(sign, left, right)
        return idiom or f"{self.value(left)} ist {_THAN_NUMBER[sign]} {number}"

    def _as_called(self, sign: str, left: Node, right: Node) -> str | None:
        """The two sums that stand for calling odd or even, and higher or lower."""
        if left.kind != "arithmetic":
            return None
        value, by = left.parts
        shape = left.word, sign, set(self.goal.calls)
        if shape == ("%", "==", {0, 1}) and (by.number, right.kind) == (2, "called"):
            return f"{self.operand(value)} ist wie angesagt gerade (0) oder ungerade (1)"
        turns = shape == ("*", ">", {-1, 1}) and by.kind == "called" and right == Node("number")
        if turns and (value.kind, value.word) == ("arithmetic", "-"):
            new, old = map(self.operand, value.parts)
            return f"{new} ist wie angesagt höher (1) oder niedriger (-1) als {old}"
        return None

    def _remainder(self, sign: str, left: Node, number: int) -> str | None:
        if (left.kind, left.word) != ("arithmetic", "%") or sign not in ("==", "!="):
            return None
        value, by = left.parts
        if by == Node("number", number=2) and number in (0, 1):
            odd = (sign == "==") == number
            return f"{self.operand(value)} ist {'ungerade' if odd else 'gerade'}"
        if number == 0:
            verb = "ist" if sign == "==" else "ist nicht"
            return f"{self.operand(value)} {verb} durch {self.operand(by)} teilbar"
        return None

    def _tally(self, sign: str, left: Node, number: int) -> str | None:
        """A count of something against a number."""
        if sign in ("<", ">"):
            sign, number = f"{sign}=", number + (1 if sign == ">" else -1)
        if is_measure(left, "count") and number == 0 and sign in ("==", "<="):
            return f"kein Würfel zeigt {self.faces(left)}"
        if sign == "!=" or number < 1:
            return None
        how = _HOW_MANY[sign]
        dice = f"{how} {amount(number, 'ein Würfel', 'Würfel')}"
        if everyone := number == self.dice.count and sign != "<=":
            dice = {1: "der Würfel", 2: "beide Würfel"}.get(
                number, f"alle {spelled(number)} Würfel"
            )
        sides = f"{how} {amount(number, 'eine Seite', 'verschiedene Seiten')}"
        match left.word if left.kind != "called" else "":
            case "count":
                return f"{dice} {'zeigt' if number == 1 else 'zeigen'} {self.faces(left)}"
            case "kind" if number > 1 and (everyone or sign == ">="):
                return f"{dice} zeigen dieselbe Seite"
            case "kind":
                return f"die häufigste Seite erscheint {how} {times(number)}"
            case "distinct" if everyone and number > 1:
                return f"{dice} zeigen verschiedene Seiten"
            case "distinct" if number > 1:
                return f"die Würfel zeigen {sides}"
            case "pairs":
                alike = " (vier gleiche zählen als zwei)" * (self.dice.count > 3)
                return f"die Würfel bilden {how} {amount(number, 'ein Paar', 'Paare')}{alike}"
            case "straight" if sign == ">=" and number > 1:
                return f"die Würfel zeigen {how} {spelled(number)} aufeinanderfolgende Zahlen"
            case "sets":
                groups = amount(number, "eine Gruppe", "getrennte Gruppen")
                return f"die Würfel bilden {how} {groups} {self.sets(left)}"
            case "seen":
                return f"die bisherigen Würfe zeigten {sides}"
            case "total" if left.parts[0].is_condition:
                throws = f"{how} {'einem' if number == 1 else spelled(number)} der bisherigen Würfe"
                return f"in {throws} galt ({self.clause(left.parts[0])})"
        return None
