"""A goal in English: an idiom where one fits, and otherwise word for word."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import assert_never

from balance.dice.dice import Face
from balance.explain.wording import Wording, branches, is_closed, is_measure
from balance.goals.syntax import Node
from balance.goals.words import WORDS, Argument, Word
from balance.text.numbers import listed

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PLACES = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def spelled(number: int) -> str:
    """An amount as a word. Faces stay digits, as in "two 6s"."""
    return _NUMBERS[number] if 0 < number < len(_NUMBERS) else str(number)


def amount(number: int, one: str, many: str = "") -> str:
    """A number with its noun, as in "two dice"."""
    return f"{spelled(number)} {one if number == 1 else many or one + 's'}"


def times(number: int) -> str:
    """How often, as in "twice"."""
    return {1: "once", 2: "twice"}.get(number) or f"{spelled(number)} times"


def place(number: int) -> str:
    """The ordinal of a number above 1."""
    if 2 <= number <= 10:
        return _PLACES[number - 2]
    teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def a_face(face: Face) -> str:
    """A face with its article. Names are quoted, as a designer may call a face anything."""
    if isinstance(face, str):
        return f'"{face}"'
    return f"an {face}" if str(face)[0] == "8" or face in (11, 18) else f"a {face}"


_SIGNS = {"+": "plus", "-": "minus", "*": "times"}
THROW = {"prev": "the previous throw", "first": "the first throw"}
_WHICH_DICE = {"new": "newly rolled", "rival": "rival"}
_HOW_MANY = {"==": "exactly", "<=": "at most", ">=": "at least"}
_PAIRS = {"ahead": "higher", "behind": "lower"}


class Phrases(Wording):
    """Puts values into English."""

    spelled, times = staticmethod(spelled), staticmethod(times)

    def quoted(self, name: str) -> str:
        """A name in quotation marks."""
        return f'"{name}"'

    def dice_taken(self, node: Node) -> str:
        """A number of dice, as the object of a verb."""
        return self.some_dice(node)

    def _of(self, said: str, node: Node, whole_clause: bool) -> str:
        name = _WHICH_DICE[node.throw] if node.throw else self.quoted(node.colour)
        if said == "the number shown":
            return f"the {name} die"
        if dice := re.search(r"(?<= )di(e|ce)\b", said):
            return f"{said[: dice.start()]}{name} {said[dice.start() :]}"
        joint = "of" if said in ("the sum", "the product") else "among"
        return f"{said} {joint} the {name} dice"

    def _case(self, clause: str, value: str) -> str:
        return f"{value} if {clause}, otherwise"

    def _number_that_hold(self, clauses: str) -> str:
        return f"the number of these that are true {clauses}"

    def _how_many_hold(self, sign: str, number: int, clauses: str) -> str:
        verb = "is" if number == 1 else "are"
        return f"{_HOW_MANY[sign]} {spelled(number)} of these {verb} true {clauses}"

    def _extreme(self, word: str, parts: Sequence[Node]) -> str:
        ends = ("greater", "greatest") if word == "max" else ("lesser", "least")
        values = listed(list(map(self.operand, parts)), "and", most=None)
        return f"the {ends[len(parts) > 2]} of {values}"

    def _called(self, numbers: bool) -> str:
        return "the called number" if numbers else "what was called"

    def _call_is_right(self, named: bool, value: str, before: str = "") -> str:
        if before:
            ways = "higher or lower" if named else "higher (call 1) or lower (call -1)"
            return f"{value} is {ways} than {before} as called"
        return f"{value} is {'odd or even' if named else 'even (call 0) or odd (call 1)'} as called"

    def _false(self, clause: str) -> str:
        return f"it is false that ({clause})"

    def _template(self, word: Word) -> str:
        return word.english

    def face(self, node: Node) -> str:
        """Words one argument of `count` or `has`."""
        if node.kind == "range":
            return f"a number {self.span(node)}"
        if node.kind == "number":
            return a_face(node.number)
        if node.kind == "face":
            named = node.word in self.dice.symbols or node.word not in ("even", "odd")
            return a_face(node.word) if named else f"an {node.word} number"
        return self.operand(node)

    def faces(self, node: Node) -> str:
        """Words all the arguments of `count` or `has`, joined by "or"."""
        return listed([self.face(part) for part in node.parts], "or", most=None)

    def span(self, node: Node) -> str:
        """Words a range."""
        return f"from {self.operand(node.parts[0])} to {self.operand(node.parts[1])}"

    def some_dice(self, node: Node) -> str:
        """A number of dice, as in "three dice"."""
        if node.kind == "number":
            return amount(node.number, "die", "dice")
        return f"as many dice as {self.operand(node)}"

    def sets(self, node: Node) -> str:
        """Words the arguments of `sets`."""
        total, size = node.parts
        return f"of {self.some_dice(size)} adding up to {self.operand(total)}"

    def _argument(self, argument: Argument, parts: Sequence[Node]) -> str:
        match argument:
            case "total":
                return self.operand(parts[0])
            case "k" | "value":
                return self.value(parts[0])
            case "dice" | "some_dice":
                return self.some_dice(parts[0]) if parts else "one or more dice"
            case "any_face" | "each_face":
                return listed(
                    list(map(self.face, parts)),
                    "or" if argument == "any_face" else "and",
                    most=None,
                )
            case "sizes":
                first, *others = (
                    times(n.number) if n.kind == "number" else f"as often as {self.operand(n)}"
                    for n in parts
                )
                return listed(
                    [f"at least {first}", *(f"another at least {o}" for o in others)],
                    "and",
                    most=None,
                )
        assert_never(argument)

    def _idiom(self, node: Node) -> str | None:
        k = node.parts[0].number if node.parts and node.parts[0].kind == "number" else None
        match node.word:
            case "sum" if self.dice.names:
                return "the sum of the numbered faces"
            case "sum" if self.size == 1:
                return "the number shown"
            case "count" if self.dice.several_symbols:
                return f"the number of times that the dice show {self.faces(node)}"
            case "has" if self.dice.several_symbols:
                return f"the symbols on the dice include {self._argument('each_face', node.parts)}"
            case "count" if is_closed(node):
                return f"the number of {k}s"
            case "lowest" | "die" | "highest" if k == 1 and (self.size or node.word == "die"):
                return WORDS["max" if node.word == "highest" else "min"].english
            case "lowest" | "highest" if k is not None and k > 1:
                return f"the sum of the {spelled(k)} {node.word} dice"
            case "die" if k is not None:
                return WORDS["max"].english if k == self.size else f"the {place(k)} lowest die"
        return None

    def _history(self, word: str, inner: Node) -> str:
        if word == "total":
            if inner.is_condition:
                return f"the number of throws so far in which ({self.clause(inner)})"
            if is_measure(inner, "sum"):
                return "the running total"
            return f"the running total of {self.operand(inner)}"
        if is_measure(inner, "sum") and self.size == 1 and not self.dice.names:
            return f"{THROW[word]}'s number"
        if is_closed(inner) and inner.kind != "number" and not branches(inner):
            return f"{THROW[word]}'s {self.value(inner).removeprefix('the ')}"
        return f"{THROW[word]}'s value of {self.bracketed(inner)}"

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


_IS = {
    "==": "is exactly",
    "!=": "is not",
    "<": "is less than",
    "<=": "is at most",
    ">": "is more than",
    ">=": "is at least",
}
_PAIRS_WON = {"ahead": "win", "behind": "lose"}
_AS_MANY = {
    "==": "as many pairs as",
    "!=": "more or fewer pairs than",
    "<": "fewer pairs than",
    "<=": "at most as many pairs as",
    ">": "more pairs than",
    ">=": "at least as many pairs as",
}
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def _number(number: int) -> Node:
    return Node("number", number=number)


def simplified(node: Node) -> Node:
    """The same condition with fewer chains, with numbers on the right, and with fewer `not`s."""
    if node.kind == "compare":
        signs, parts = node.word.split(), node.parts
        if signs == ["<=", "<="] and parts[0].kind == parts[2].kind == "number":
            return Node("in", "", (parts[1], Node("range", "", parts[::2])))
        if len(signs) > 1:
            if any(inner.is_condition for part in parts[1:-1] for inner in part.walk()):
                return node  # saying the middle twice would double the words at every level
            links = zip(signs, pairwise(parts), strict=True)
            return Node("logic", "and", tuple(Node("compare", *link) for link in links))
        if parts[0].is_fixed and not parts[1].is_fixed:
            return Node("compare", _MIRRORED.get(node.word, node.word), parts[::-1])
    if (node.kind, node.word) == ("measure", "has") and len(set(node.parts)) == 1:
        count = replace(node, word="count", parts=node.parts[:1], yes_or_no=False)
        return Node("compare", ">=", (count, _number(len(node.parts))))
    if node.kind == "unary":
        inner = simplified(node.parts[0])
        if inner.kind == "compare" and len(inner.parts) == 2:
            return Node("compare", _OPPOSITE[inner.word], inner.parts)
        return inner.parts[0] if inner.kind == "unary" else Node("unary", "not", (inner,))
    return node


class Clauses(Phrases):
    """Puts conditions into English."""

    def clause(self, node: Node) -> str:
        """A condition as a clause."""
        node = simplified(node)
        match node.kind:
            case "logic":
                return f", {node.word} ".join(self._joined(part, node.word) for part in node.parts)
            case "compare" if len(node.parts) > 2:
                first, *rest = map(self.operand, node.parts)
                links = (f"{_IS[s]} {to}" for s, to in zip(node.word.split(), rest, strict=True))
                return f"{first} {', which in turn '.join(links)}"
            case "compare":
                return self._comparison(node.word, *node.parts)
            case "in":
                return self._among(node, "is")
            case "unary" if node.parts[0].kind == "in":
                return self._among(node.parts[0], "is not")
            case "unary":
                return self._false(self.clause(node.parts[0]))
            case "history":
                return f"it was true of {THROW[node.word]} that ({self.clause(node.parts[0])})"
        return self.phrase(node)

    def _joined(self, node: Node, word: str) -> str:
        node = simplified(node)
        mixed = node.kind == "logic" and node.word != word
        return f"({self.clause(node)})" if mixed else self.clause(node)

    def _among(self, node: Node, verb: str) -> str:
        value, *items = node.parts
        options = [self.span(i) if i.kind == "range" else self.operand(i) for i in items]
        if verb == "is not" and len(options) > 1:
            return f"{self.value(value)} is none of {listed(options, 'and', most=None)}"
        return f"{self.value(value)} {verb} {listed(options, 'or', most=None)}"

    def _comparison(self, sign: str, left: Node, right: Node) -> str:
        if idiom := self._as_called(sign, left, right):
            return idiom
        if {left.word, right.word} == set(_PAIRS) and left.kind == right.kind == "measure":
            one, other = _PAIRS_WON[left.word], _PAIRS_WON[right.word]
            return f"you {one} {_AS_MANY[sign]} you {other}"
        if right.kind != "number":
            verb = {"==": "equals", "!=": "differs from"}.get(sign, _IS[sign])
            return f"{self.value(left)} {verb} {self.value(right)}"
        idiom = self._remainder(sign, left, right.number) or self.tally(sign, left, right.number)
        return idiom or f"{self.value(left)} {_IS[sign]} {right.number}"

    def _remainder(self, sign: str, left: Node, number: int) -> str | None:
        if (left.kind, left.word) != ("arithmetic", "%") or sign not in ("==", "!="):
            return None
        value, by = left.parts
        if by == _number(2) and number in (0, 1):
            return f"{self.operand(value)} is {'odd' if (sign == '==') == number else 'even'}"
        if number == 0:
            verb = "is" if sign == "==" else "is not"
            return f"{self.operand(value)} {verb} a multiple of {self.operand(by)}"
        return None

    def _tally(self, sign: str, left: Node, number: int) -> str | None:
        if is_measure(left, "count") and number == 0 and sign in ("==", "<="):
            one = "the die does not show" if self.size == 1 else "no die shows"
            return f"{one} {self.faces(left)}"
        if sign == "!=" or number < 1:
            return None
        how, s = _HOW_MANY[sign], "s" * (number == 1)
        dice = f"{how} {amount(number, 'die', 'dice')}"
        if everyone := number == self.size and sign != "<=":
            dice = {1: "the die", 2: "both dice"}.get(number, f"all {spelled(number)} dice")
        match left.word if left.kind != "called" else "":
            case "count" if self.dice.several_symbols:
                shown = "the die shows" if self.size == 1 else "the dice show"
                return f"{shown} {self.faces(left)} {how} {times(number)}"
            case "matches" if everyone and number > 1:
                return "your dice match the rival dice, one for one"
            case "matches":
                return f"{dice} {'matches' if number == 1 else 'each match'} a rival die"
            case "ahead" | "behind":
                return f"your die is {_PAIRS[left.word]} in {how} {amount(number, 'pair')}"
            case "count":
                return f"{dice} show{s} {self.faces(left)}"
            case "kind" if sign == "<=":
                return f"no face shows more than {times(number)}"
            case "kind" if number > 1 and (everyone or sign == ">="):
                return f"{dice} show the same face"
            case "kind":
                return f"the most common face shows {how} {times(number)}"
            case "distinct" if everyone and number > 1:
                return f"{dice} show different faces"
            case "distinct":
                return f"the dice show {how} {amount(number, 'different face')}"
            case "pairs":
                alike = " (four alike count as two)" * (self.dice.count > 3 or self.dice.explodes)
                return f"the dice hold {how} {amount(number, 'pair')}{alike}"
            case "straight" if sign == ">=":
                return f"the dice show {how} {amount(number, 'number')} in a row"
            case "sets":
                return f"the dice make {how} {amount(number, 'separate set')} {self.sets(left)}"
            case "seen":
                return f"the throws so far have shown {how} {amount(number, 'different face')}"
            case "roll" if sign == "==":
                return f"it is roll {number}"
            case "roll":
                return f"it is roll {number} or {'later' if sign == '>=' else 'earlier'}"
            case "total" if left.parts[0].is_condition:
                met = simplified(left.parts[0])
                plain = met.kind != "logic" and not met.remembers
                clause = self.clause(met) if plain else f"({self.clause(met)})"
                return f"{clause} in {how} {spelled(number)} of the throws so far"
        return None
