"""Finds the coarsest merging of faces under which a goal is still judged and played exactly."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from balance.dice.dice import Dice, Face
from balance.dice.face_merge import FaceMerge
from balance.goals.arguments import Use, powers_of, spared
from balance.goals.syntax import Goal, Node
from balance.goals.words import WORDS


def relevant_faces(
    goal: Goal,
    dice: Dice,
    keeping: bool,
    alone: bool,
    apart: Iterable[frozenset[Face]] = (),
    partial: bool = False,
) -> FaceMerge | None:
    """The merging of faces that the goal allows. None if it needs every face's count.

    `keeping` says that dice can be kept, and `alone` that no other seat feels how ties are settled.
    Keeping rules need to see the faces `apart`. With `partial`, dice can leave the attempt.
    """
    if goal.power("nudge"):
        return None
    apart = [*apart, *(powers_of(goal, dice, call)[0] for call in goal.calls if goal.powers)]
    if apart or partial or goal.form == "fill" or goal.reads_new:
        # Single dice are picked out, as for keeping.
        keeping, alone = True, False
    caps: Counter[frozenset[Face]] = Counter()  # `|=` keeps the larger cap
    sums, highest, lowest = False, 0, 0
    compared = {
        id(part): other
        for node in goal.nodes
        if node.kind == "compare" and len(node.parts) == 2
        for part, other in (node.parts, node.parts[::-1])
        if other.is_fixed
    }
    unread = {call: spared(goal, call) for call in goal.calls}
    for node in goal.nodes:
        for call in goal.calls if node.kind in ("measure", "seen") else ():
            if node.throw == "rival" or (unread[call] and node in unread[call]):
                continue
            word = WORDS[node.word]
            use = Use(goal, dice.of(node.colour), node, call, compared.get(id(node)))
            if word.tallies:
                caps |= word.tallies(use)
            elif keeping:
                if (groups := word.with_keeping(use) if word.with_keeping else None) is None:
                    return None
                caps |= dict.fromkeys(groups, dice.count)
                alone = False  # merge neighbours only, so that even ties go as without merging
            elif word.without_keeping:
                needs = word.without_keeping(use)
                caps |= dict(needs.tallies)
                sums |= needs.sum
                highest, lowest = max(highest, needs.highest), max(lowest, needs.lowest)
            else:
                return None
    if keeping:
        if goal.powers:  # a name must not stand in for a number, nor the reverse
            apart.append(frozenset(dice.names))
        for die, _ in dice.kinds if goal.power("flip") else ():
            numbers = sorted({face for face in die if isinstance(face, int)})
            opposite: dict[Face, Face] = dict(zip(numbers, reversed(numbers), strict=True))
            apart += [frozenset(opposite[f] for f in faces if f in opposite) for faces in caps]
        caps |= dict.fromkeys(apart, dice.count)
        return _for_keeping(dice, caps, alone, alone and _more_is_better(goal))
    return FaceMerge(tuple(caps.items()), sums, highest, lowest)


def _for_keeping(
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
            return rises(more) and fewer.is_fixed
        return node.kind == "measure" and WORDS[node.word].rises

    return not goal.unless and not goal.score and all(map(rises, goal.stages))
