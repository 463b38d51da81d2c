"""Whether two cards set the same task, however their goals are written.

They do if the same players have the same dice, rolls and keeping, and every run of throws ends
alike for both. "The same" is always proved; a pair that is too big to compare counts as different.

Each goal is unrolled into a finite automaton over throws, and the two are walked in step, which is
the product construction for testing that automata are equivalent.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations_with_replacement, islice, permutations
from itertools import product as combined
from math import comb, prod
from typing import NamedTuple

import numpy as np

from balance.arrays import Array, distinct_rows
from balance.dice.dice import Dice, Face
from balance.errors import TaskError
from balance.games.zocken.card import SolvedCard
from balance.goals.machine import Machine, needs_kinds
from balance.goals.syntax import Goal
from balance.odds.task import NO_RULES, Task

_MOST_THROWS = 5_000
_MOST_STEPS = 200_000  # throws times places, for one goal
_MOST_RENAMINGS = 720  # all those of a six-sided die
_ENDED = -1


class _View(NamedTuple):
    """What has to be known of a throw, beside the faces that lie there."""

    partial: bool  # dice may be missing
    new: bool  # which of them were just thrown
    rival: bool  # the opponent's throw; goals that agree even if it changed also agree as it lies


def same_task(one: SolvedCard, other: SolvedCard, renaming: bool = False) -> bool:
    """With `renaming`, faces may also trade names: three 1s are then the same as three 6s."""
    first, second = one.card.task, other.card.task
    if not first or not second or _setup(one) != _setup(other):
        return False
    if one.odds.p in (0, 1) and first.form != "score" and first.goal.roots != second.goal.roots:
        return False  # two goals that always end alike were still meant as different tasks
    return _same(_plain(first), _plain(second), renaming)


def duplicates(cards: Iterable[SolvedCard]) -> list[list[SolvedCard]]:
    """Each set of two or more cards with one task. Only cards of equal odds are compared."""
    tasks: dict[object, list[list[SolvedCard]]] = {}
    for card in cards:
        if card.card.task:
            rivals = tasks.setdefault(_setup(card), [])
            if twins := next((each for each in rivals if same_task(each[0], card)), None):
                twins.append(card)
            else:
                rivals.append([card])
    return [twins for rivals in tasks.values() for twins in rivals if len(twins) > 1]


def _setup(solved: SolvedCard) -> object:
    task, odds = solved.card.task, solved.odds
    assert task
    p = None if odds.method == "sampled" else round(odds.p, 7)
    return solved.card.players, frozenset(task.dice.terms), task.rolls, p


def _plain(task: Task) -> Task:
    """Without keeping that can never happen."""
    if task.rolls == 1:
        return replace(task, keep="no", rules=NO_RULES)
    return replace(task, keep="no") if task.dice.count == 1 and not task.rules else task


def _manner(task: Task) -> object:
    """What the judging of throws does not show."""
    goal = task.goal
    form = "plain" if task.form in ("every", "finally") else task.form
    rules = replace(task.rules, stuck=(), drop=(), only=())
    lines = (goal.several, goal.in_order, len(goal.stages)) if form == "fill" else None
    # `lose` tells a goal that ends when it is met from one that goes on.
    ends = task.rules.lose and goal.ends_when_met
    return form, goal.versus, task.keep, rules, task.has_opponent, lines, ends


@lru_cache(maxsize=4096)
def _same(one: Task, other: Task, renaming: bool) -> bool:
    if _manner(one) != _manner(other):
        return False
    if (replace(one.goal, text=""), one.rules) == (replace(other.goal, text=""), other.rules):
        return True
    dice = one.dice
    partial = one.form == "fill" or one.rules.remove_dice
    view = _View(partial, one.reads_new or other.reads_new, one.goal.versus)
    throws = None if dice.explodes else _throws(dice, view)
    if throws is None:
        return False
    ours, theirs = (_automata(replace(task, dice=dice), view) for task in (one, other))
    if not ours or not theirs:
        return False
    unchanged = [list(range(len(dice.faces)))]
    for names in _renamings(throws, ours, theirs) if renaming else unchanged:
        new = {face: dice.faces[at] for face, at in zip(dice.faces, names, strict=True)}
        if _rules_fit(one, other, new) and _all_alike(
            ours, theirs, _renamed(throws, names), one.goal.in_order or bool(one.goal.unless)
        ):
            return True
    return False


def _rules_fit(one: Task, other: Task, new: dict[Face, Face]) -> bool:
    """Whether the renaming leaves each die as it is, and turns one's rules into the other's."""
    pairs = [(die, die) for die, _ in one.dice.kinds]
    pairs += zip(one.rules_by_face.face_lists, other.rules_by_face.face_lists, strict=True)
    return all(sorted(str(new[f]) for f in old) == sorted(map(str, to)) for old, to in pairs)


@lru_cache(maxsize=32)
def _throws(dice: Dice, view: _View) -> Array | None:
    """[throw, kind, face] counts, sorted. The kinds come again for the new dice and the rival."""
    throws = _lying(dice, view.partial)
    for wanted, partial in ((view.new, True), (view.rival, False)):
        if not wanted or throws is None:
            continue
        more = _lying(dice, partial)
        if more is None or len(throws) * len(more) > _MOST_STEPS:
            return None
        first, second = np.indices((len(throws), len(more))).reshape(2, -1)
        if partial:  # the new dice are among those that lie
            among = (more[second] <= throws[first]).all(axis=(1, 2))
            first, second = first[among], second[among]
        throws = np.concatenate([throws[first], more[second]], axis=1)
    return throws


def _lying(dice: Dice, partial: bool) -> Array | None:
    """Every throw, sorted; if `partial`, also those of only some of the dice."""
    sizes = (comb(len(set(die)) + partial + n - 1, n) for die, n in dice.kinds)
    if prod(sizes) > _MOST_THROWS:
        return None
    by_kind = [
        [
            [shown.count(face) for face in dice.faces]
            for shown in combinations_with_replacement([*set(die), *[None] * partial], n)
        ]
        for die, n in dice.kinds
    ]
    throws = np.array(sorted(combined(*by_kind)))
    return throws[1:] if partial else throws  # the first has no dice


def _renamed(throws: Array, names: list[int]) -> Array:
    """Where each throw stands once face `i` is called `names[i]`."""
    moved = throws[:, :, np.argsort(names)].reshape(len(throws), -1)
    return np.argsort(np.lexsort(moved.T[::-1]))


@dataclass(frozen=True)
class _Automaton:
    """How a goal takes each throw. A place is a roll and what is remembered; the first start."""

    starts: int
    outcomes: Array  # [place, throw, call]
    places: Array  # the same: where the attempt goes on, or _ENDED


@lru_cache(maxsize=256)
def _automata(task: Task, view: _View) -> tuple[_Automaton, ...]:
    """One for the goal, or one for each line. None at all where there is too much to unroll."""
    goal, throws = task.goal, _throws(task.dice, view)
    assert throws is not None
    parts: list[tuple[Goal, int | None]] = [(goal, task.rolls)]
    if task.form == "fill":
        if goal.call or goal.powers or any(root.remembers for root in goal.roots):
            return ()  # these tie the lines together
        lines = (Goal(goal.text, "plain", (root,)) for root in goal.roots)
        parts = [(line, 1) for line in lines]
    elif task.form == "relay":
        parts = [(goal, None)]  # its rolls are counted for each seat
    try:
        return tuple(_unroll(task, part, rolls, throws, view) for part, rolls in parts)
    except (TaskError, OverflowError):
        return ()


def _unroll(task: Task, goal: Goal, rolls: int | None, throws: Array, view: _View) -> _Automaton:
    parts = np.split(throws, 1 + view.new + view.rival, axis=1)
    counts = parts if needs_kinds(goal, task.dice) else [part.sum(axis=1) for part in parts]
    new, rival = counts[1] if view.new else None, counts[-1] if view.rival else None
    machine = Machine(goal, task.dice, counts[0], new, rival)
    places = [(1, *start) for start in machine.starts.tolist()]
    index = {place: at for at, place in enumerate(places)}
    shape = machine.classes, 1, machine.calls
    holds = task.keep != "no" or bool(task.rules)
    outcomes, scores, onward = [], [], []
    for roll, *memory in places:  # grows on the way
        if len(places) * len(throws) * machine.calls > _MOST_STEPS:
            raise OverflowError
        judged, last = machine.step(np.array([memory])), roll == rolls
        won = np.broadcast_to(judged.done & goal.may_finish(last), shape)
        over = np.broadcast_to(judged.over | last, shape)
        afresh = judged.met & ~over & (holds and len(goal.stages) > 1)
        # Rules can end an attempt early, and a `finally` is then judged as it stands.
        standing = judged.done & bool(task.rules)
        outcomes.append(won + 2 * over + 4 * afresh + 8 * standing)
        scores.append(np.where(won | standing, 0 if judged.score is None else judged.score, 0))
        after = np.stack([np.broadcast_to(column, shape).ravel() for column in judged.memory], 1)
        going, to = np.flatnonzero(~over), np.full(over.size, _ENDED)
        if len(going):
            first, which = distinct_rows(after[going])
            reached = [(roll + bool(rolls), *row) for row in after[going[first]].tolist()]
            for place in reached:
                if index.setdefault(place, len(places)) == len(places):
                    places.append(place)
            to[going] = np.array([index[place] for place in reached])[which]
        onward.append(to.reshape(shape))
    outcome, score = np.array(outcomes), np.array(scores)
    if task.form in ("contest", "knockout", "unique", "second"):  # only the order of scores matters
        scored = outcome & 9 > 0
        score[scored] = np.unique(score[scored], return_inverse=True)[1]
    elif goal.least:
        outcome += 16
    if np.abs(score).max() > 2**50:
        raise OverflowError
    tables = (
        table[:, machine.throw_class, 0] for table in (outcome + 32 * score, np.array(onward))
    )
    return _Automaton(len(machine.starts), *tables)


def _all_alike(
    ours: tuple[_Automaton, ...], theirs: tuple[_Automaton, ...], moved: Array, in_order: bool
) -> bool:
    if len(ours) != len(theirs):
        return False
    left = list(theirs)
    for automaton in ours:
        rivals = enumerate(left[:1] if in_order else left)
        if (at := next((at for at, r in rivals if _alike(automaton, r, moved)), None)) is None:
            return False
        del left[at]
    return True


def _alike(one: _Automaton, other: _Automaton, moved: Array) -> bool:
    """Each opening call of one has its like in the other."""
    if one.outcomes.shape[2] != other.outcomes.shape[2]:
        return False
    starts = combined(range(one.starts), range(other.starts))
    pairs = [pair for pair in starts if _in_step(one, other, moved, pair)]
    return (len({a for a, _ in pairs}), len({b for _, b in pairs})) == (one.starts, other.starts)


def _in_step(one: _Automaton, other: _Automaton, moved: Array, start: tuple[int, int]) -> bool:
    seen, waiting = {start, (_ENDED, _ENDED)}, [start]
    while waiting:
        a, b = waiting.pop()
        if not np.array_equal(one.outcomes[a], other.outcomes[b][moved]):
            return False
        onward = one.places[a].ravel().tolist(), other.places[b][moved].ravel().tolist()
        new = set(zip(*onward, strict=True)) - seen
        seen |= new
        waiting += new
    return True


def _renamings(
    throws: Array, ours: tuple[_Automaton, ...], theirs: tuple[_Automaton, ...]
) -> Iterator[list[int]]:
    """Those that give each face the name of one that does as much on the first throw."""
    shown = throws.sum(axis=1) ** 2

    def roles(automata: tuple[_Automaton, ...]) -> list[int]:
        first = sum(each.outcomes[: each.starts].sum(axis=(0, 2)) for each in automata)
        return list((first @ shown).tolist())

    old, new = roles(ours), roles(theirs)
    if sorted(old) != sorted(new):
        return
    faces = sorted(range(len(old)), key=old.__getitem__)
    alike = ([at for at, each in enumerate(new) if each == role] for role in sorted(set(new)))
    orders = combined(*(islice(permutations(group), _MOST_RENAMINGS) for group in alike))
    for order in islice(orders, _MOST_RENAMINGS):
        names = dict(zip(faces, (at for group in order for at in group), strict=True))
        yield [names[face] for face in range(len(old))]
