"""A goal in German: an idiom where one fits, and otherwise word for word."""

import re
from collections.abc import Sequence
from typing import assert_never

from balance.explain.english import simplified
from balance.explain.wording import Wording, is_closed, is_measure
from balance.goals.syntax import Node
from balance.goals.words import WORDS, Argument, Word
from balance.text.numbers import listed

_NUMBERS = ("zwei", "drei", "vier", "fünf", "sechs", "sieben", "acht", "neun", "zehn")
_SIGNS = {"+": "plus", "-": "minus", "*": "mal"}
_PARITY = {"even": "eine gerade Zahl", "odd": "eine ungerade Zahl"}
THROW = {"prev": "vorigen", "first": "ersten"}
_WHICH_DICE = {"new": "neu geworfen", "rival": "gegnerisch"}
_HOW_MANY = {"==": "genau", "<=": "höchstens", ">=": "mindestens"}
_PAIRS = {"ahead": "höher", "behind": "niedriger"}


def spelled(number: int) -> str:
    """An amount from 2 to 10 as a word, and others as digits."""
    return _NUMBERS[number - 2] if 2 <= number <= 10 else str(number)


def amount(number: int, one: str, many: str) -> str:
    """A number with its noun. `one` brings its own article, as in "ein Paar"."""
    return one if number == 1 else f"{spelled(number)} {many}"


def times(number: int) -> str:
    """How often, as in "zweimal"."""
    if number == 1:
        return "einmal"
    return f"{spelled(number)}mal" if 2 <= number <= 10 else f"{number}-mal"


def either(items: Sequence[str]) -> str:
    """Items joined by "oder"."""
    return listed(items, "or", most=None)


def _ending(before: str, after: str) -> str:
    """Of an adjective for the word "Würfel", which stands between these two texts."""
    word = before.split()[-1]
    if word in ("ein", "kein"):
        return "er"
    if (word, before.count(" ")) == ("der", 1):
        return "e"
    no_article = word in (*_NUMBERS, "verschiedene") or word.isdecimal()
    return "e" if no_article and after[:1] != "n" and not before.startswith("alle") else "en"


class GermanPhrases(Wording):
    """Puts values into German."""

    spelled, times = staticmethod(spelled), staticmethod(times)

    def quoted(self, name: str) -> str:
        """A name in quotation marks."""
        return f"„{name}“"

    def dice_taken(self, node: Node) -> str:
        """A number of dice, in the accusative."""
        if node.kind == "number":
            return amount(node.number, "einen Würfel", "Würfel")
        return f"k Würfel (k ist {self.value(node)})"

    def _of(self, said: str, node: Node, whole_clause: bool) -> str:
        if "Würfel" not in said and (whole_clause or node.parts):
            said += " bei den Würfeln"
        elif "Würfel" not in said:
            one = self._narrowed(node)[0].size == 1
            said += " des Würfels" if one else " der Würfel"
        before, _, after = said.partition("Würfel")
        if node.throw:
            return f"{before}{_WHICH_DICE[node.throw]}{_ending(before, after)} Würfel{after}"
        return f"{before}{self.quoted(node.colour)}-Würfel{after}"

    def _case(self, clause: str, value: str) -> str:
        return f"{value}, falls gilt: {clause}; sonst"

    def _number_that_hold(self, clauses: str) -> str:
        return f"die Anzahl erfüllter Bedingungen unter {clauses}"

    def _how_many_hold(self, sign: str, number: int, clauses: str) -> str:
        some = amount(number, "eine dieser Bedingungen ist", "dieser Bedingungen sind")
        return f"{_HOW_MANY[sign]} {some} erfüllt {clauses}"

    def _extreme(self, word: str, parts: Sequence[Node]) -> str:
        values = listed(list(map(self.dative, parts)), "and", most=None)
        return f"das {'Maximum' if word == 'max' else 'Minimum'} aus {values}"

    def cited(self, node: Node) -> str:
        """The value in brackets, which spare it the declension."""
        return str(node.number) if node.kind == "number" else self.bracketed(node)

    def dative(self, node: Node) -> str:
        """A value in the dative."""
        phrase = self.operand(node)
        if start := re.match(r"(der|die|das) (?:([a-zäöü]+e) )?", phrase):
            article = "der" if start[1] == "die" else "dem"
            adjective = f"{start[2]}n " if start[2] else ""
            noun = "Angesagten" if phrase == "das Angesagte" else phrase[start.end() :]
            return f"{article} {adjective}{noun}"
        return phrase

    def governed(self, node: Node) -> str:
        """After "von" or "aus": in the dative, which "Wert" bears for what is in brackets."""
        phrase = self.dative(node)
        return f"dem Wert {phrase}" if phrase.startswith("(") else phrase

    def _called(self, numbers: bool) -> str:
        return "die angesagte Zahl" if numbers else "das Angesagte"

    def _call_is_right(self, named: bool, value: str, before: str = "") -> str:
        if before:
            ways = "höher oder niedriger" if named else "höher (1) oder niedriger (-1)"
            return f"{value} ist wie angesagt {ways} als {before}"
        ways = "gerade oder ungerade" if named else "gerade (0) oder ungerade (1)"
        return f"{value} ist wie angesagt {ways}"

    def _false(self, clause: str) -> str:
        return f"es gilt nicht ({clause})"

    def _template(self, word: Word) -> str:
        return word.german

    def face(self, node: Node) -> str:
        """Words one argument of `count` or `has`."""
        if node.kind == "range":
            return f"eine Zahl {self.span(node)}"
        if node.kind == "number":
            return f"eine {node.number}"
        if node.kind == "face":
            named = node.word in self.dice.symbols or node.word not in _PARITY
            return f"„{node.word}“" if named else _PARITY[node.word]
        return self.operand(node)

    def faces(self, node: Node) -> str:
        """Words all the arguments of `count` or `has`, joined by "oder"."""
        return either([self.face(part) for part in node.parts])

    def span(self, node: Node) -> str:
        """Words a range."""
        low, high = node.parts
        to = "" if high.kind == "number" else "zu "
        return f"von {self.governed(low)} bis {to}{self.governed(high)}"

    def some_dice(self, node: Node) -> str:
        """A number of dice, in the dative."""
        if node.kind == "number":
            return amount(node.number, "einem Würfel", "Würfeln")
        return f"k Würfeln (k ist {self.value(node)})"

    def sets(self, node: Node) -> str:
        """Words the arguments of `sets`."""
        total, size = node.parts
        return f"aus je {self.some_dice(size)} mit der Summe {self.cited(total)}"

    def _argument(self, argument: Argument, parts: Sequence[Node]) -> str:
        match argument:
            case "total":
                return self.cited(parts[0])
            case "k" | "value":
                return self.value(parts[0])
            case "dice":
                return self.some_dice(parts[0])
            case "some_dice":
                return (
                    f"genau {self.some_dice(parts[0])}" if parts else "einem oder mehreren Würfeln"
                )
            case "any_face" | "each_face":
                return listed(
                    list(map(self.face, parts)),
                    "or" if argument == "any_face" else "and",
                    most=None,
                )
            case "sizes":
                first, *others = (
                    times(n.number) if n.kind == "number" else f"{self.cited(n)}-mal" for n in parts
                )
                more = (f"eine weitere mindestens {other}" for other in others)
                return listed([f"mindestens {first}", *more], "and", most=None)
        assert_never(argument)

    def _idiom(self, node: Node) -> str | None:
        k = node.parts[0].number if node.parts and node.parts[0].kind == "number" else None
        match node.word:
            case "sum" if self.dice.names:
                return "die Summe der Zahlenseiten"
            case "sum" if self.size == 1:
                return "die Augenzahl"
            case "count" if self.dice.several_symbols:
                return f"die Anzahl der Symbole {self.faces(node)} auf den Würfeln"
            case "has" if self.dice.several_symbols:
                shown = self._argument("each_face", node.parts)
                return f"unter den Symbolen auf den Würfeln sind {shown}"
            case "count" if is_closed(node):
                return f"die Anzahl der {k}er"
            case "lowest" | "die" | "highest" if k == 1 and (self.size or node.word == "die"):
                return WORDS["max" if node.word == "highest" else "min"].german
            case "lowest" | "highest" if k is not None and k > 1:
                end = "höchsten" if node.word == "highest" else "niedrigsten"
                return f"die Summe der {spelled(k)} {end} Würfel"
            case "die" if k == self.size:
                return WORDS["max"].german
            case "die" if k is not None:
                return f"die Zahl des {k}. Würfels von unten"
        return None

    def _history(self, word: str, inner: Node) -> str:
        if word == "total":
            if inner.is_condition:
                return f"die Anzahl bisheriger Würfe, für die gilt ({self.clause(inner)})"
            if is_measure(inner, "sum"):
                return "die laufende Gesamtsumme"
            return f"die laufende Gesamtsumme aus {self.governed(inner)}"
        if inner.kind == "measure" and is_closed(inner):
            return f"{self.value(inner)} des {THROW[word]} Wurfs"
        return f"der Wert {self.bracketed(inner)} im {THROW[word]} Wurf"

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


_THAN = {
    "==": "genauso groß wie",
    "!=": "anders als",
    "<": "kleiner als",
    "<=": "höchstens so groß wie",
    ">": "größer als",
    ">=": "mindestens so groß wie",
}
_PAIRS_WON = {"ahead": "gewonnene", "behind": "verlorene"}
_AS_MANY = {
    "==": "genauso viele {} wie {}",
    "!=": "nicht genauso viele {} wie {}",
    "<": "weniger {} als {}",
    "<=": "höchstens so viele {} wie {}",
    ">": "mehr {} als {}",
    ">=": "mindestens so viele {} wie {}",
}
_THAN_NUMBER = _THAN | _HOW_MANY | {"!=": "nicht"}
_JOINTS = {"and": ", und ", "or": ", oder "}


class GermanClauses(GermanPhrases):
    """Puts conditions into German."""

    def clause(self, node: Node) -> str:
        """A condition as a clause."""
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
                return self._false(self.clause(node.parts[0]))
            case "history":
                return f"im {THROW[node.word]} Wurf galt ({self.clause(node.parts[0])})"
        return self.phrase(node)

    def _joined(self, node: Node, word: str) -> str:
        node = simplified(node)
        mixed = node.kind == "logic" and node.word != word
        return f"({self.clause(node)})" if mixed else self.clause(node)

    def _options(self, node: Node) -> list[str]:
        return [
            f"im Bereich {self.span(item)}" if item.kind == "range" else self.operand(item)
            for item in node.parts[1:]
        ]

    def _comparison(self, sign: str, left: Node, right: Node) -> str:
        if idiom := self._as_called(sign, left, right):
            return idiom
        if {left.word, right.word} == set(_PAIRS) and left.kind == right.kind == "measure":
            pairs = _AS_MANY[sign].format(_PAIRS_WON[left.word], _PAIRS_WON[right.word])
            return f"man hat {pairs} Würfelpaare"
        if right.kind != "number":
            return f"{self.value(left)} ist {_THAN[sign]} {self.value(right)}"
        number = right.number
        idiom = self._remainder(sign, left, number) or self.tally(sign, left, number)
        return idiom or f"{self.value(left)} ist {_THAN_NUMBER[sign]} {number}"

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
        if is_measure(left, "count") and number == 0 and sign in ("==", "<="):
            return f"kein Würfel zeigt {self.faces(left)}"
        if sign == "!=" or number < 1:
            return None
        how = _HOW_MANY[sign]
        dice = f"{how} {amount(number, 'ein Würfel', 'Würfel')}"
        if everyone := number == self.size and sign != "<=":
            dice = {1: "der Würfel", 2: "beide Würfel"}.get(
                number, f"alle {spelled(number)} Würfel"
            )
        sides = f"{how} {amount(number, 'eine Seite', 'verschiedene Seiten')}"
        match left.word if left.kind != "called" else "":
            case "count" if self.dice.several_symbols:
                shown = "der Würfel zeigt" if self.size == 1 else "die Würfel zeigen"
                return f"{shown} {how} {times(number)} {self.faces(left)}"
            case "matches" if everyone and number > 1:
                return "die eigenen Würfel passen eins zu eins zu den gegnerischen"
            case "matches":
                verb = "passt" if number == 1 else "passen je"
                return f"{dice} {verb} zu einem gegnerischen Würfel"
            case "ahead" | "behind":
                pairs = amount(number, "einem Paar", "Paaren")
                return f"der eigene Würfel ist in {how} {pairs} {_PAIRS[left.word]}"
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
                alike = " (vier gleiche zählen als zwei)" * (
                    self.dice.count > 3 or self.dice.explodes
                )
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
