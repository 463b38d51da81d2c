"""Looks up a goal's names, and checks that numbers and conditions stand where they belong."""

from dataclasses import replace

from balance.dice.dice import Dice, Face
from balance.errors import TaskError, did_you_mean
from balance.goals.syntax import Call, Goal, Node, fault
from balance.goals.words import WORDS, Word
from balance.text.language import N_, say

MAX_DEPTH = 100
MAX_CALLS = 200

KEYWORDS = (
    *("call", "each", "in", "unless", "then", "every", "finally", "relay"),
    *("most", "least", "if", "and", "or", "not"),
)
_OTHER_WORDS = {
    "even": N_("write sum % 2 == 0, or count(even) for dice that are even"),
    "odd": N_("write sum % 2 == 1, or count(odd) for dice that are odd"),
    "double": N_("write kind >= 2"),
    "triple": N_("write kind >= 3"),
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
            raise self._fault(
                level[0], say("the goal nests over {most} deep", most=MAX_DEPTH), say("simplify it")
            )
        if call:
            self._call = self._read_call(*call)
            if goal.form == "relay":
                raise self._fault(call[0], say("a relay has no call"), say("leave out the call"))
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
            raise self._fault(
                name, say('"{word}" already has a meaning', word=name.word), say("call x instead")
            )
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
                raise self._fault(
                    item,
                    say("only numbers and faces can be called"),
                    say("like {example}", example="(1, 6)"),
                )
        if len(values) > MAX_CALLS:
            raise self._fault(
                listed, say("over {most} values to call", most=MAX_CALLS), say("list fewer")
            )
        return Call(name.word, tuple(dict.fromkeys(values)), each, listed.span)

    def _condition(self, node: Node) -> Node:
        node = self._read(node)
        if node.is_condition:
            return node
        source = self._text[slice(*node.span)]
        fix = say("compare it, like {source} >= 3", source=source)
        if node.kind == "number":
            fix = say(
                "say what is {source}, like sum == {source} or sum in (7, {source})", source=source
            )
        raise self._fault(node, say('"{source}" is a number, not a condition', source=source), fix)

    def _number(self, node: Node) -> Node:
        node = self._read(node)
        if node.is_condition:
            fix = say(
                "count(6) counts dice, and total(...) counts the throws that meet a condition"
            )
            raise self._fault(node, say("this is a condition, not a number"), fix)
        return node

    def _range(self, node: Node) -> Node:
        low, high = map(self._number, node.parts)
        if low.kind == high.kind == "number" and low.number > high.number:
            raise self._fault(node, say("the range runs backwards"), f"{high.number}..{low.number}")
        return replace(node, parts=(low, high))

    def _read(self, node: Node) -> Node:
        if node.kind == "number":
            return node
        if node.kind == "measure":
            return self._word(node)
        if node.kind in ("list", "range"):
            cause = (
                say('a list goes after "in"')
                if node.kind == "list"
                else say('a range goes after "in"')
            )
            raise self._fault(node, cause, say("like {example}", example="sum in (7, 11)"))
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
                fix = say("use count({word}) or has({word})", word=word)
                raise self._fault(
                    node, say('"{word}" stands for a named face, not a number', word=word), fix
                )
            return replace(node, kind="called")
        if word not in WORDS:
            fix = say(_OTHER_WORDS.get(word, "")) or did_you_mean(word, WORDS)
            start = self._text.lower().find(word, node.span[0])
            raise fault(
                self._text,
                (start, start + len(word)) if start >= 0 else node.span,
                say('unknown value "{word}"', word=word),
                fix or say("for a named face, write count({word}) or has({word})", word=word),
            )
        entry = WORDS[word]
        fewest, most = entry.arity
        if node.parts and not most:
            raise self._fault(
                node,
                say('"{word}" takes no brackets', word=word),
                say("write just {word}", word=word),
            )
        if not fewest <= len(node.parts) <= most:
            few = len(node.parts) < fewest
            cause = (
                say('"{word}" has too few values in brackets', word=word)
                if few
                else say('"{word}" has too many values in brackets', word=word)
            )
            raise self._fault(node, cause, say("like {example}", example=entry.example))
        parts = tuple(self._argument(entry, at, part) for at, part in enumerate(node.parts))
        return replace(node, kind=entry.kind, parts=parts, yes_or_no=entry.is_condition)

    def _argument(self, entry: Word, place: int, node: Node) -> Node:
        word, argument = entry.name, entry.argument(place)
        if argument == "value":
            return self._read(node) if entry.kind == "history" else self._number(node)
        if argument in ("any_face", "each_face") and node.kind == "measure" and not node.parts:
            return replace(node, kind="called" if self._is_called(node) else "face")
        if node.kind == "range" and argument != "any_face":
            fix = say("list the faces one by one, or use count(1..3) for any of them")
            raise self._fault(node, say('"{word}" takes no range', word=word), fix)
        node = self._range(node) if node.kind == "range" else self._number(node)
        if not node.is_fixed:
            fix = say("like {example}", example=entry.example)
            raise self._fault(
                node, say('"{word}" needs a fixed number or a called name', word=word), fix
            )
        return node


def check_faces(goal: Goal, dice: Dice) -> None:
    """Refuses a goal that names faces the dice lack, or does sums with named faces."""
    for node in goal.nodes:
        if node.kind != "measure":
            continue
        if WORDS[node.word].needs_numbers and dice.names:
            cause = say('"{word}" needs numbers, and these dice have named faces', word=node.word)
            raise fault(
                goal.text,
                node.span,
                cause,
                say("use count({face}) or has(...)", face=dice.names[0]),
            )
        for part in node.parts:
            if part.kind == "face":
                _check_name(goal, dice, part.word, part.span, node.word)
            if part.kind == "called" and goal.call:
                for value in goal.call.values:
                    if isinstance(value, str):
                        _check_name(goal, dice, value, goal.call.span, node.word)


def _check_name(goal: Goal, dice: Dice, name: str, span: tuple[int, int], within: str) -> None:
    if name in dice.names or (name in ("even", "odd") and "any_face" in WORDS[within].arguments):
        return
    if name in ("even", "odd"):
        fix = say("write count({name}) >= 1", name=name)
    else:
        fix = did_you_mean(name, (*dice.names, "even", "odd")) or say(
            "the dice are {dice}", dice=dice
        )
    raise fault(goal.text, span, say('no die has a face "{name}"', name=name), fix)
