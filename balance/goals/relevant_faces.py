"""Finds the coarsest lens through which a goal can still be judged and played exactly."""

from collections import Counter
from itertools import groupby

from balance.dice.dice import Dice, Face
from balance.dice.face_merge import FaceMerge
from balance.goals.syntax import Goal, Node
from balance.goals.words import fixed_number, named_faces


def lens_for(goal: Goal, dice: Dice, keeping: bool, alone: bool) -> FaceMerge | None:
    """None if the goal needs every face's count."""
    caps: Counter[frozenset[Face]] = Counter()  # `|=` keeps the larger cap
    sums, highest, lowest = False, 0, 0
    compared = {
        id(part): other
        for node in goal.nodes
        if node.kind == "compare" and len(node.parts) == 2
        for part, other in (node.parts, node.parts[::-1])
        if other.is_fixed
    }
    for node in goal.nodes:
        for call in goal.calls if node.kind in ("measure", "seen") else ():
            if node.word == "has":
                caps |= Counter(named_faces(goal, dice, part, call) for part in node.parts)
            elif node.word == "count":
                faces = (named_faces(goal, dice, part, call) for part in node.parts)
                other = compared.get(id(node))
                cap = fixed_number(goal, other, call) + 1 if other else dice.count
                caps |= {frozenset().union(*faces): min(cap, dice.count)}
            elif keeping:
                bound = compared.get(id(node))
                if (groups := _told_apart(goal, dice, node, bound, call)) is None:
                    return None
                caps |= dict.fromkeys(groups, dice.count)
                alone = False  # merge neighbours only, so that even ties go as without merging
            elif node.word in ("distinct", "straight", "seen"):
                caps |= Counter(frozenset([face]) for face in dice.faces)
            elif node.word == "sum":
                sums = True
            elif node.word in ("max", "highest", "min", "lowest", "die"):
                size = fixed_number(goal, node.parts[0], call) if node.parts else 1
                size = min(max(size, 1), dice.count)
                if node.word in ("max", "highest"):
                    highest = max(highest, size)
                elif node.word == "die" and 2 * size > dice.count:
                    highest = max(highest, dice.count + 1 - size)
                else:
                    lowest = max(lowest, size)
            else:
                return None
    if keeping:
        return _keeping_lens(dice, caps, alone, alone and _more_is_better(goal))
    return FaceMerge(tuple(caps.items()), sums, highest, lowest)


def _told_apart(
    goal: Goal, dice: Dice, node: Node, bound: Node | None, call: Face
) -> list[frozenset[Face]] | None:
    """Groups of faces whose counts settle this measure, or how it compares with `bound`."""
    numbers = [face for face in dice.faces if isinstance(face, int)]
    if bound and node.word in ("min", "max", "die"):
        if any(part.word in ("//", "%") for part in bound.walk()):
            return None  # it may divide by zero for a call that a guard rules out
        limit = fixed_number(goal, bound, call)
        return [frozenset(n for n in numbers if n < limit), frozenset({limit} & set(numbers))]
    if node.word in ("can_sum", "sets") and min(numbers) >= 0:
        target = fixed_number(goal, node.parts[0], call)
        return [frozenset([n]) for n in numbers if n <= target]
    return None


def _keeping_lens(
    dice: Dice, caps: Counter[frozenset[Face]], alone: bool, capped: bool
) -> FaceMerge:
    """To keep dice, each must belong to exactly one tally."""

    def look(face: Face) -> list[bool]:
        return [face in faces for faces in caps]

    # Ties go to the highest faces, which can change other seats' chances.
    # Merging only neighbouring faces leaves that order as it is.
    faces = sorted(dice.faces, key=look) if alone else dice.faces
    tallies = []
    for _, alike in groupby(faces, look):
        group = frozenset(alike)
        cap = max((cap for faces, cap in caps.items() if group <= faces), default=0)
        tallies.append((group, cap if capped else dice.count))
    return FaceMerge(tuple(tallies))


def _more_is_better(goal: Goal) -> bool:
    """Whether a surplus die is never worth keeping, so that its face does not matter."""

    def rises(node: Node) -> bool:
        if node.kind == "logic":
            return all(map(rises, node.parts))
        if node.kind == "compare" and node.word in (">", ">=", "<", "<="):
            more, fewer = node.parts if ">" in node.word else node.parts[::-1]
            return (more.kind, more.word) == ("measure", "count") and fewer.is_fixed
        return (node.kind, node.word) == ("measure", "has")

    return not goal.unless and not goal.score and all(map(rises, goal.stages))
