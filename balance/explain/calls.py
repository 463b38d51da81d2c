"""Calls as players say them. A goal writes odd or even as 1 and 0, higher or lower as 1 and -1."""

from balance.dice.dice import Face
from balance.goals.syntax import Goal, Node
from balance.text.language import N_, say

_NAMES: dict[str, dict[Face, str]] = {
    "%": {0: N_("even"), 1: N_("odd")},
    "*": {-1: N_("lower"), 1: N_("higher")},
}
_OPTIONS = {"%": N_("odd or even"), "*": N_("higher or lower")}


def names_call(goal: Goal, node: Node) -> bool:
    """Whether it is one of the two sums that stand for odd or even, and for higher or lower."""
    if node.kind != "compare" or len(node.parts) > 2 or node.parts[0].kind != "arithmetic":
        return False
    left, right = node.parts
    value, by = left.parts
    if value.is_fixed or set(goal.calls) != set(_NAMES.get(left.word, ())):
        return False
    if left.word == "%":
        return (by, node.word, right.kind) == (Node("number", number=2), "==", "called")
    shape = value.kind, value.word, by.kind, node.word, right
    return shape == ("arithmetic", "-", "called", ">", Node("number"))


def _sign(goal: Goal) -> str | None:
    """That of the sum which names the calls, if the goal uses them in no other way."""
    uses = [node for node in goal.nodes if names_call(goal, node)]
    trees = (*goal.roots, *goal.powers)
    called = sum(node.kind == "called" for tree in trees for node in tree.walk())
    return uses[0].parts[0].word if uses and len(uses) == called else None


def call_name(goal: Goal, call: Face) -> Face:
    """A call as a player says it: "odd" or "higher" where the goal uses it only in that way."""
    return say(_NAMES[sign][call]) if (sign := _sign(goal)) else call


def call_options(goal: Goal) -> str | None:
    """Both calls, as in "odd or even", where `call_name` has words for them."""
    return say(_OPTIONS[sign]) if (sign := _sign(goal)) else None
