"""What a condition comes to on real dice, and why, as in "the sum is 12, and 15 was needed"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from balance.dice.pool import counts_of
from balance.explain.calls import call_name, names_call
from balance.explain.english import Clauses, simplified
from balance.explain.german import GermanClauses
from balance.explain.powers import Placed, counted, readings
from balance.explain.scores import value_words
from balance.explain.wording import is_measure
from balance.goals.evaluate import BY_ZERO, UNDECIDED, Values, evaluate
from balance.goals.syntax import Node
from balance.goals.throws import Throws, counts_of_colour
from balance.odds.attempt.play import Attempt, State
from balance.odds.task import Task
from balance.text.language import N_, language, say, say_for
from balance.text.numbers import listed

_BOUNDS = {
    "==": N_("exactly {number}"),
    "!=": N_("anything but {number}"),
    "<": N_("less than {number}"),
    "<=": N_("at most {number}"),
    ">": N_("more than {number}"),
    ">=": N_("at least {number}"),
}


class Fact(NamedTuple):
    """A clause, and the value of a node that it states. None is undecided."""

    words: str
    node: Node
    value: int | None


def words_for(task: Task) -> Clauses | GermanClauses:
    """The read-back's wording of this card's values and conditions."""
    dwindles = task.rules.remove_dice or task.form == "fill"
    return (GermanClauses if language() == "de" else Clauses)(task.goal, task.dice, dwindles)


def is_own_total(task: Task, node: Node) -> bool:
    """Whether it is the plain running total, of throws that the players do not share."""
    plain = (node.kind, node.word) == ("history", "total") and is_measure(node.parts[0], "sum")
    return plain and task.form not in ("relay", "potato")


def _negated(node: Node) -> Node:
    return Node("unary", "not", (node,))


class Facts:
    """The facts of the last of some `states`, which are one attempt's throws in order.

    The dice are read with the powers. `placed` has the lines that the throw fills.
    """

    def __init__(self, rules: Attempt, states: Sequence[State], placed: Placed = ()) -> None:
        self._task, self._states, self._words = rules.task, states, words_for(rules.task)
        self._rules, self._placed = rules, placed
        self._line: int | None = None
        self._powers = True
        self._throws, self._values = cache(self._read), cache(self._work_out)

    def as_they_lie(self) -> "Facts":
        """The facts without the powers, as an `unless` sees them."""
        facts = Facts(self._rules, self._states)
        facts._powers = False
        return facts

    def on_line(self, line: int) -> "Facts":
        """The facts of the dice placed on this line, from 0."""
        facts = Facts(self._rules, self._states, self._placed)
        facts._line = line
        return facts

    def value(self, node: Node, at: int = -1) -> int | None:
        """A node's value on the last throw, or on the one `at` a place. None is undecided."""
        value = self._values(node, at % len(self._states))
        return int(np.ravel(value.number)[0]) if np.all(value.true | value.false) else None

    def _read(self, at: int) -> Throws:
        rules, state, dice = self._rules, self._states[at], self._task.dice
        shown = state.dice if self._line is None else dict(self._placed)[self._line]
        read = readings(rules, state, self._placed).get(self._line) if self._powers else None
        rival = counts_of(rules.rival, dice)[None] if rules.rival else None
        return Throws(rules.goal, dice, *counted(self._task, shown, state.roll.keep, read), rival)

    def _work_out(self, node: Node, at: int) -> Values:
        def look_up(part: Node) -> Values | None:
            match part.kind:
                case "measure" | "called":
                    return self._throws(at).value(part, self._states[at].call)
                case "roll":
                    return Values(self._states[at].roll.number)
                case "seen":
                    dice = self._task.dice
                    counts = np.array([counts_of(s.dice, dice) for s in self._states[: at + 1]])
                    return Values(int(counts_of_colour(dice, counts, part.colour).any(0).sum()))
                case "history" if part.word == "total":
                    each = [self._values(part.parts[0], throw) for throw in range(at + 1)]
                    gap = BY_ZERO * any(np.any(value.by_zero) for value in each)
                    return Values(sum(int(value.known.sum()) for value in each), np.array(gap))
                case "history" if not at:
                    return Values(0, np.array(UNDECIDED))
                case "history":
                    return self._values(part.parts[0], at - 1 if part.word == "prev" else 0)
            return None

        return evaluate(node, look_up)

    def of(self, node: Node) -> Fact:
        """What a value is."""
        value, words = self.value(node), self._words
        if value is None:
            said = say("{what} is undecided", what=words.value(node))
        elif is_measure(node, "kind") and value > 1:
            said = say("{count} dice are alike", count=words.spelled(value))
        elif is_measure(node, "kind"):
            said = say("no two dice are alike")
        elif is_measure(node, "poker"):
            said = say("the dice show {hand}", hand=value_words(node, value))
        elif is_measure(node, "ahead"):
            said = say_for(value, "you won {n} pair", "you won {n} pairs", n=value)
        elif is_measure(node, "behind"):
            said = say_for(value, "you lost {n} pair", "you lost {n} pairs", n=value)
        elif is_own_total(self._task, node):
            said = say("your running total is {value}", value=value)
        else:
            plain = say("{what} is {value}", what=words.value(node), value=value_words(node, value))
            said = self._tallied(node, value) or plain
        return Fact(said, node, value)

    def _tallied(self, node: Node, value: int) -> str | None:
        counts = node.kind == "measure" and node.word in ("count", "pairs", "distinct", "sets")
        return self._words.tally("==", node, value) if counts and value >= 0 else None

    def why(self, node: Node, wanted: bool = True) -> list[Fact]:
        """The facts that settle a condition, and what was needed for it to be as `wanted`."""
        return list({fact.words: fact for fact in self._why(node, wanted)}.values())

    def _why(self, node: Node, wanted: bool) -> Iterator[Fact]:
        holds = self.value(node)
        if node.kind == "unary":
            yield from self._why(node.parts[0], not wanted)
        elif node.kind == "logic":
            yield from self._parts(node.parts, holds, holds == (node.word == "or"), wanted)
        elif node.kind == "compare" and len(node.parts) > 2:
            pairs = zip(node.word.split(), pairwise(node.parts), strict=True)
            links = [Node("compare", *link) for link in pairs]
            yield from self._parts(links, holds, holds == 0, wanted)
        elif node.kind in ("compare", "in") and holds is None:
            ends = (end for p in node.parts for end in (p.parts if p.kind == "range" else [p]))
            yield next(self.of(end) for end in ends if self.value(end) is None)
        elif node.kind == "compare":
            yield self._comparison(node, bool(holds), wanted)
        elif node.kind == "in":
            yield self._among(node, wanted)
        elif (node.kind, node.word) == ("measure", "has") and holds is not None:
            yield from self._faces(node, holds)
        else:
            yield self._plainly(node, holds)

    def _parts(
        self, parts: Sequence[Node], holds: int | None, one_settles: bool, wanted: bool
    ) -> Iterator[Fact]:
        alike = [part for part in parts if self.value(part) == holds]
        for part in alike[: 1 if one_settles else None]:
            yield from self._why(part, wanted)

    def _plainly(self, node: Node, holds: int | None) -> Fact:
        said = self._words.clause(node)
        if holds is None:
            said = say("it is undecided whether {clause}", clause=said)
        elif not holds:
            said = say("it is not so that {clause}", clause=said)
        if holds is not None and is_measure(node, node.word) and node.word != "has":
            counts = self._throws(len(self._states) - 1).counts[:, 0]
            faces = np.repeat(np.array(self._task.dice.faces, object), counts)
            shown = say("the dice are {dice}", dice=" ".join(map(str, faces)))
            said = say("{fact}, and {other}", fact=shown, other=said) if len(faces) else said
        return Fact(said, node, holds)

    def _faces(self, has: Node, holds: int) -> Iterator[Fact]:
        counts = [
            self.of(replace(has, word="count", parts=(face,), yes_or_no=False))
            for face in has.parts
        ]
        short = [c for c in counts if (c.value or 0) < has.parts.count(c.node.parts[0])]
        task = self._task
        as_rolled = task.form not in ("relay", "potato") and not (self._powers and task.goal.powers)
        if short and not holds:
            yield from short
        elif holds and as_rolled and is_measure(has, "has"):
            faces = listed(map(self._words.face, has.parts), most=None)
            yield Fact(say("you rolled {faces}", faces=faces), has, holds)
        else:
            yield self._plainly(has, holds)

    def _comparison(self, node: Node, holds: bool, wanted: bool) -> Fact:
        needed, goal = simplified(node if wanted else _negated(node)), self._task.goal
        left, right = needed.parts
        if names_call(goal, node):
            value = left.parts[0]
            values = value.parts if left.word == "*" else [value]
            said = ", ".join(self.of(each).words for each in values)
            call = call_name(goal, self._states[-1].call)
            return Fact(say("{fact}, and the call was {call}", fact=said, call=call), node, holds)
        ahead, behind = sorted((left, right), key=lambda side: side.word)
        if is_measure(ahead, "ahead") and is_measure(behind, "behind"):
            said = say(
                "{won} and lost {lost}; the card asks that {clause}",
                won=self.of(ahead).words,
                lost=self.value(behind),
                clause=self._words.clause(needed),
            )
            return Fact(said, node, holds)
        if (left.kind, left.word, right.kind) == ("arithmetic", "%", "number"):
            fact, so = self.of(left.parts[0]), node if holds else _negated(node)
            return fact._replace(
                words=say("{fact}, so {clause}", fact=fact.words, clause=self._words.clause(so))
            )
        fact, limit = self.of(left), self.value(right) or 0
        if left.word == "count" and right.kind == "number" and _some_or_none(needed.word, limit):
            return fact
        amounts = left.kind == "measure" and (
            left.word in ("kind", "ahead", "behind") or self._tallied(left, 1) is not None
        )
        bound = say(_BOUNDS[needed.word], number=self._shown(right, left))
        return _needing(fact, bound, limit if amounts else 1)

    def _among(self, node: Node, wanted: bool) -> Fact:
        value, *items = node.parts
        shown = partial(self._shown, against=value)
        options = listed(
            (
                say("{low} to {high}", low=shown(i.parts[0]), high=shown(i.parts[1]))
                if i.kind == "range"
                else shown(i)
                for i in items
            ),
            "or",
            most=None,
        )
        return _needing(self.of(value), options if wanted else say(_BOUNDS["!="], number=options))

    def _shown(self, node: Node, against: Node) -> str:
        """Its number, worded as the value that it is held `against`, and where that comes from."""
        if (value := self.value(node)) is None:
            return self._words.value(node)
        said = value_words(against, value)
        return said if node.kind == "number" else f"{said} {self._words.bracketed(node)}"


def _some_or_none(sign: str, limit: int) -> bool:
    return (sign, limit) in ((">=", 1), (">", 0), ("!=", 0), ("==", 0), ("<", 1), ("<=", 0))


def _needing(fact: Fact, bound: str, amount: int = 1) -> Fact:
    said = say_for(
        amount,
        "{fact}, and {bound} was needed",
        "{fact}, and {bound} were needed",
        fact=fact.words,
        bound=bound,
    )
    return fact._replace(words=said)
