"""Looks up a goal's names, and checks that numbers and conditions stand where they belong."""

from dataclasses import replace

from balance.dice.dice import Dice, Face
from balance.errors import TaskError, did_you_mean
from balance.goals.syntax import Call, Goal, Node, fault

MAX_DEPTH = 100
MAX_CALLS = 200

KEYWORDS = (
    *("call", "each", "in", "unless", "then", "every", "finally", "relay"),
    *("most", "least", "if", "and", "or", "not"),
)
_BARE = ("sum", "product", "min", "max", "distinct", "kind", "pairs", "straight", "roll", "seen")
# Fewest and most arguments, and an example.
_APPLIED = {
    "count": (1, 999, "count(6)"),
    "has": (1, 999, "has(4, 5, 6)"),
    "groups": (1, 999, "groups(3, 2)"),
    "highest": (1, 1, "highest(2)"),
    "lowest": (1, 1, "lowest(2)"),
    "die": (1, 1, "die(1)"),
    "sets": (2, 2, "sets(6, 2)"),
    "can_sum": (1, 2, "can_sum(7)"),
    "prev": (1, 1, "prev(sum)"),
    "first": (1, 1, "first(sum)"),
    "total": (1, 1, "total(sum)"),
    "abs": (1, 1, "abs(sum - 7)"),
}
WORDS = (*_BARE, *_APPLIED)
_NUMBERS_ONLY = ("product", "min", "max", "straight", "highest", "lowest", "die", "sets", "can_sum")
_OTHER_WORDS = {
    "even": "write sum % 2 == 0, or count(even) for dice that are even",
    "odd": "write sum % 2 == 1, or count(odd) for dice that are odd",
    "double": "write kind >= 2",
    "triple": "write kind >= 3",
}


class Meaning:
    def __init__(self, text: str) -> None:
        self._text = text
        self._call: Call | None = None

    def of_goal(self, goal: Goal, call: tuple[Node, Node, bool] | None) -> Goal:
        level = [*goal.roots, *(call[:2] if call else ())]
        for _ in range(MAX_DEPTH):
            level = [part for node in level for part in node.parts]
            if not level:
                break
        else:
            raise self._fault(level[0], f"the goal nests over {MAX_DEPTH} deep", "simplify it")
        if call:
            self._call = self._read_call(*call)
            if goal.form == "relay":
                raise self._fault(call[0], "a relay has no call", "leave out the call")
        return replace(
            goal,
            call=self._call,
            stages=tuple(map(self._condition, goal.stages)),
            score=goal.score and self._number(goal.score),
            unless=goal.unless and self._condition(goal.unless),
        )

    def _fault(self, node: Node, cause: str, fix: str = "") -> TaskError:
        return fault(self._text, node.span, cause, fix)

    def _read_call(self, name: Node, listed: Node, each: bool) -> Call:
        if name.word in (*WORDS, "even", "odd"):
            raise self._fault(name, f'"{name.word}" already has a meaning', "call x instead")
        values: list[Face] = []
        for item in listed.parts if listed.kind == "list" else (listed,):
            if item.kind == "number":
                values.append(item.number)
            elif item.kind == "range" and all(end.kind == "number" for end in item.parts):
                low, high = (end.number for end in self._range(item).parts)
                values.extend(range(low, min(high, low + MAX_CALLS) + 1))
            elif item.kind == "measure" and not item.parts:
                values.append(item.word)
            else:
                raise self._fault(item, "only numbers and faces can be called", "like (1, 6)")
        if len(values) > MAX_CALLS:
            raise self._fault(listed, f"over {MAX_CALLS} values to call", "list fewer")
        return Call(name.word, tuple(dict.fromkeys(values)), each, listed.span)

    def _condition(self, node: Node) -> Node:
        node = self._read(node)
        if node.is_condition:
            return node
        source = self._text[slice(*node.span)]
        fix = f"compare it, like {source} >= 3"
        if node.kind == "number":
            fix = f"say what is {source}, like sum == {source} or sum in (7, {source})"
        raise self._fault(node, f'"{source}" is a number, not a condition', fix)

    def _number(self, node: Node) -> Node:
        node = self._read(node)
        if node.is_condition:
            fix = "count(6) counts dice, and total(...) counts the throws that meet a condition"
            raise self._fault(node, "this is a condition, not a number", fix)
        return node

    def _range(self, node: Node) -> Node:
        low, high = map(self._number, node.parts)
        if low.kind == high.kind == "number" and low.number > high.number:
            raise self._fault(node, "the range runs backwards", f"{high.number}..{low.number}")
        return replace(node, parts=(low, high))

    def _read(self, node: Node) -> Node:
        if node.kind == "number":
            return node
        if node.kind == "measure":
            return self._word(node)
        if node.kind in ("list", "range"):
            raise self._fault(node, f'a {node.kind} goes after "in"', "like sum in (7, 11)")
        if node.kind == "logic" or node.word == "not":
            return replace(node, parts=tuple(map(self._condition, node.parts)))
        parts = tuple(
            self._range(part)
            if node.kind == "in" and i and part.kind == "range"
            else self._number(part)
            for i, part in enumerate(node.parts)
        )
        return replace(node, parts=parts)

    def _is_called(self, node: Node) -> bool:
        return bool(self._call and node.word == self._call.name and not node.parts)

    def _word(self, node: Node) -> Node:
        word = node.word
        if self._call and self._is_called(node):
            if any(isinstance(value, str) for value in self._call.values):
                fix = f"use count({word}) or has({word})"
                raise self._fault(node, f'"{word}" stands for a named face, not a number', fix)
            return replace(node, kind="called")
        if word in _BARE:
            if node.parts:
                raise self._fault(node, f'"{word}" takes no brackets', f"write just {word}")
            return Node(
                "roll" if word == "roll" else "seen" if word == "seen" else "measure",
                word,
                span=node.span,
            )
        if word not in _APPLIED:
            fix = _OTHER_WORDS.get(word) or did_you_mean(word, WORDS)
            start = self._text.lower().find(word, node.span[0])
            raise fault(
                self._text,
                (start, start + len(word)) if start >= 0 else node.span,
                f'unknown value "{word}"',
                fix or f"for a named face, write count({word}) or has({word})",
            )
        fewest, most, example = _APPLIED[word]
        if not fewest <= len(node.parts) <= most:
            many = "few" if len(node.parts) < fewest else "many"
            raise self._fault(
                node, f'"{word}" has too {many} values in brackets', f"like {example}"
            )
        if word == "abs":
            return replace(node, kind="unary", parts=(self._number(node.parts[0]),))
        if word in ("prev", "first", "total"):
            return replace(node, kind="history", parts=(self._read(node.parts[0]),))
        return replace(node, parts=tuple(self._argument(word, part) for part in node.parts))

    def _argument(self, word: str, node: Node) -> Node:
        if word in ("count", "has") and node.kind == "measure" and not node.parts:
            return replace(node, kind="called" if self._is_called(node) else "face")
        if node.kind == "range" and word != "count":
            fix = "list the faces one by one, or use count(1..3) for any of them"
            raise self._fault(node, f'"{word}" takes no range', fix)
        node = self._range(node) if node.kind == "range" else self._number(node)
        if not node.is_fixed:
            fix = f"like {_APPLIED[word][2]}"
            raise self._fault(node, f'"{word}" needs a fixed number or a called name', fix)
        return node


def check_faces(goal: Goal, dice: Dice) -> None:
    """Refuses a goal that names faces the dice lack, or does sums with named faces."""
    for node in goal.nodes:
        if node.kind != "measure":
            continue
        if node.word in _NUMBERS_ONLY and dice.names:
            cause = f'"{node.word}" needs numbers, and these dice have named faces'
            raise fault(goal.text, node.span, cause, f"use count({dice.names[0]}) or has(...)")
        for part in node.parts:
            if part.kind == "face":
                _check_name(goal, dice, part.word, part.span, node.word)
            if part.kind == "called" and goal.call:
                for value in goal.call.values:
                    if isinstance(value, str):
                        _check_name(goal, dice, value, goal.call.span, node.word)


def _check_name(goal: Goal, dice: Dice, name: str, span: tuple[int, int], within: str) -> None:
    if name in dice.names or (name in ("even", "odd") and within == "count"):
        return
    if name in ("even", "odd"):
        fix = f"write count({name}) >= 1"
    else:
        fix = did_you_mean(name, (*dice.names, "even", "odd")) or f"the dice are {dice}"
    raise fault(goal.text, span, f'no die has a face "{name}"', fix)
