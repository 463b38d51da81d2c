"""Example attempts played die by die, for cards on which it matters which die is which.

Each roll draws many legal ways on, and takes one that suits the ending that is wanted.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal, TypeAlias

import numpy as np

from balance.arrays import Array
from balance.dice.dice import Die, Face, face_order
from balance.dice.readings import Budget
from balance.goals.machine import Judge
from balance.goals.powers import Lines
from balance.goals.words import WORDS, powers_of
from balance.odds.task import Task

Attempt: TypeAlias = tuple[tuple[Face, ...], ...]
Ending: TypeAlias = Literal["met", "bust", "missed"]
Fate: TypeAlias = Literal["kept", "stuck", "placed", "dropped", "lost"]

LONG_SHOT = 1e-4  # the weight of a throw made with loaded dice
_TRIES = 12  # for each example
_MOST_THROWS = 40  # in one attempt
_ALL_THROWS = 400  # in the whole search
_MOST_READINGS = 20_000


@dataclass(frozen=True)
class ExampleDie:
    face: Face
    colour: str = ""
    read_as: Face | None = None  # by a power
    fate: Fate | None = None  # after this throw
    line: int | None = None  # where it is placed, from 1


@dataclass(frozen=True)
class Example:
    """A goal that one throw can show gets one throw, which may be any of the attempt."""

    dice: tuple[tuple[ExampleDie, ...], ...]  # each throw, by colour and then lowest first
    calls: tuple[Face, ...]  # one for each throw, if the goal has a call
    ending: Ending
    score: int | None = None
    rival: int | None = None  # the score that it beats, or loses to
    seat: int = 0  # in a relay, who made the last throw

    @property
    def throws(self) -> Attempt:
        return tuple(tuple(die.face for die in throw) for throw in self.dice)


def loads(die: Die, lean: Array, rng: np.random.Generator) -> Array:
    """[draw, side] chances: fair, leaning high or low, and favouring a few sides."""
    slope = lean * np.linspace(0, 1, len(die))
    few = rng.normal(size=slope.shape) * lean
    logs = np.vstack([0 * slope, slope, few])
    chances: Array = np.exp(logs - logs.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


class Playouts:
    """Dice are numbered, and an exploding one is followed by those that it may add."""

    def __init__(self, task: Task, seats: int) -> None:
        self.task, self.rng, self._throws = task, np.random.default_rng(0), 0
        goal, dice = task.goal, task.dice
        slots = [
            (kind, extra > 0)
            for kind, term in enumerate(dice.terms)
            for _ in range(term.number)
            for extra in range(1 + term.explodes * max(3, 12 // dice.count))
        ]
        self.kind, self.added = np.array([k for k, _ in slots]), np.array([a for _, a in slots])
        self.terms = [dice.terms[kind] for kind, _ in slots]
        if goal.form == "fill":  # only `unless` judges the whole throw
            goal = replace(goal, form="plain", stages=(), powers=())
        self.judge = Judge(goal, dice)
        story = self.judge.slots or task.rules or len(goal.stages) > 1 or task.form == "fill"
        self.single = not story and goal.may_finish(last=False)
        self.seats, self.turns = seats, seats if task.form == "relay" and story else 1
        self.rolls = 1 if self.single else task.rolls and task.rolls * self.turns

    def examples(self) -> tuple[list[Example], list[Example]]:
        """Those that win, and those that lose."""
        task, goal = self.task, self.task.goal
        delays = (0, 0, 0) if self.rolls == 1 else (0, 1)
        if goal.score:
            found = [self._find("met", 2, share) for share in (0.8, 0.5, 0.2)]
            scored = {each.score or 0: each for each in found if each}
            wins, losses = [scored[s] for s in sorted(scored, reverse=not goal.least)[:2]], []
            if len(wins) > 1 and self.seats > 1:
                losses = [replace(wins[1], rival=wins[0].score)]
                wins = [replace(wins[0], rival=wins[1].score)]
        else:
            wins, losses = [each for d in delays if (each := self._find("met", d))], []
        endings: list[Ending] = []
        may_miss = goal.stages or not goal.score or task.rules
        if (
            goal.form != "every"
            and may_miss
            and (self.rolls or task.rules.must_end or task.rules.drop)
        ):
            endings += ["missed"] * (1 + (self.single and not goal.score))
        if goal.unless or goal.form == "every":
            endings.insert(0, "bust")
        return wins, losses + [each for end in endings if (each := self._find(end, 1))]

    def _find(self, ending: Ending, delay: int, share: float = 0.5) -> Example | None:
        for tried in range(_TRIES):
            if self._throws > _ALL_THROWS:
                break
            play = _Playout(self, ending, delay * (tried < _TRIES // 2), share, tried)
            example = play.example()
            self._throws += play.number
            if example and example.ending == ending and (ending != "met" or not example.seat):
                return example
        return None

    def counts(self, faces: Array, present: Array) -> Array:
        """[throw, die] places in `dice.faces` -> [throw, kind, face]."""
        dice = self.task.dice
        shape = (len(faces), len(dice.kinds), len(dice.faces))
        cells = (np.arange(len(faces))[:, None] * shape[1] + self.kind) * shape[2] + faces
        return np.bincount(cells[present], minlength=int(np.prod(shape))).reshape(shape)


class _Playout:
    """One attempt. It holds back for `delay` throws, and aims to outscore a `share` of throws."""

    def __init__(self, card: Playouts, aim: Ending, delay: int, share: float, tried: int) -> None:
        self.card, self.aim, self.delay, self.share, self.tried = card, aim, delay, share, tried
        self.task, self.goal, self.rng = card.task, card.task.goal, card.rng
        size = len(card.terms)
        self.faces, self.present = np.zeros(size, np.intp), ~card.added
        self.locked, self.stuck = np.zeros(size, bool), np.zeros(size, bool)
        self.open = list(range(len(self.goal.stages))) if self.goal.form == "fill" else []
        self.number, self.spent, self.stage = 0, 0, 0
        self.most: int | None = None  # dice that the next roll may throw; None for all that can be
        self.call = self.goal.calls[start := int(self.rng.integers(len(self.goal.calls)))]
        self.memory = card.judge.starts[start % len(card.judge.starts)].tolist()
        self.lying: list[dict[int, ExampleDie]] = []
        self.calls: list[Face] = []

    def example(self) -> Example | None:
        goal, card = self.goal, self.card
        while self.number < _MOST_THROWS:
            self.number += 1
            if goal.call and goal.call.each:
                self.call = goal.calls[self.rng.integers(len(goal.calls))]
            self.calls += [self.call] * bool(goal.call)
            stuck_before = self.stuck
            bust, met, done, score = self._roll()
            placed = 0
            if self.open and not bust:
                placed = self._place()
                met, done = placed > 0, not self.open
            if bust or (done and goal.ends_when_met):
                return self._written("bust" if bust else "met", None)
            stops = goal.score and met and not goal.all_rolls and self.number > self.delay
            last = self.number == card.rolls or (stops and self.aim == "met")
            shown = dict(self.lying[-1])
            if last or not self._tidy(met, placed, stuck_before):
                if goal.score or not goal.ends_when_met:
                    self.lying[-1] = shown  # it counts as it lay
                return self._written("met" if done else "missed", score if done else None)
        return None

    def _draw(self, draws: int) -> tuple[Array, Array, Array, Array]:
        """[way, die]: which are rolled, what they show and which are there; and each weight."""
        card, rng, dice = self.card, self.rng, self.task.dice
        free = self.present & ~self.stuck & ~self.locked | card.added
        rolled = np.tile(free, (4 * draws, 1))
        if self.most is not None:
            order = np.where(free, rng.random(rolled.shape), 2).argsort(axis=1).argsort(axis=1)
            rolled = order < rng.integers(1, self.most + 1, (4 * draws, 1))
        lean = rng.normal(size=(draws, 1)) * 4 ** rng.uniform(0, 3, (draws, 1))
        start, faces = (
            rng.integers(len(dice.faces), size=draws),
            np.tile(self.faces, (4 * draws, 1)),
        )
        present = np.tile(self.present, (4 * draws, 1))
        for kind, term in enumerate(dice.terms):
            own = np.flatnonzero(card.kind == kind)
            below = loads(term.die, lean, rng).cumsum(axis=1)[:, None, :-1]
            sides = (rng.random((3 * draws, len(own), 1)) > below).sum(axis=2)
            sides = np.vstack([sides, (start[:, None] + own) % len(term.die)])  # runs
            drawn = np.array([dice.faces.index(face) for face in term.die])[sides]
            faces[:, own] = np.where(rolled[:, own], drawn, faces[:, own])
        weights = np.where(np.arange(4 * draws) < draws, 1.0, 1.0 if self.tried > 3 else LONG_SHOT)
        for die in np.flatnonzero([term.explodes for term in card.terms]):
            again = present[:, die] & (faces[:, die] == dice.faces.index(card.terms[die].die[-1]))
            if card.added[die + 1 : die + 2].any():
                present[:, die + 1] = again
            else:
                weights[again] = 0  # it would need yet another die
        ways = weights > 0
        return rolled[ways], faces[ways], present[ways], weights[ways]

    def _roll(self) -> tuple[bool, bool, bool, int | None]:
        """Whether the throw is bust, meets its stage and meets the last, and its score."""
        card, goal = self.card, self.goal
        rolled, faces, present, weights = self._draw((12 if self.open else 60) * (1 + self.tried))
        counts, before = card.counts(faces, present), self.memory
        judged = card.judge.rolled([np.full(len(counts), m) for m in before], counts, self.call)
        bust, met, done, by_zero = (
            np.broadcast_to(table, len(counts))
            for table in (judged.bust, judged.met, judged.done, judged.by_zero)
        )
        if self.open:
            fills = self._fillable(faces)
            met = fills.any(axis=0) & ~bust
            done = met & (len(self.open) == (fills.sum(axis=0) if goal.several else 1))
        scores = None if judged.score is None else np.broadcast_to(judged.score, len(counts))
        way = self._choose(counts, weights * np.where(by_zero, 1e-99, 1), bust, met, done, scores)
        if self.most is not None:
            self.spent += int(rolled[way].sum())
            kept = self.present & ~self.stuck & ~rolled[way]
            self._mark(kept, "kept")
            self.locked = kept & (self.task.keep == "lock")
        self.faces, self.present = faces[way], present[way].copy()
        self.memory = [int(np.broadcast_to(m, len(counts))[way]) for m in judged.memory]
        named = self.task.dice.faces
        self.lying.append(
            {
                die: ExampleDie(named[self.faces[die]], card.terms[die].colour)
                for die in np.flatnonzero(self.present).tolist()
            }
        )
        self.stuck = self._showing(self.task.rules.stuck)
        self._mark(self.stuck, "stuck")
        score = None if scores is None else int(scores[way])
        if goal.powers and met[way] and not self.open:
            plain = Judge(replace(goal, powers=(), unless=None), self.task.dice)

            def gives_it(readings: Array) -> Any:
                read = plain.rolled(
                    [np.full(len(readings), m) for m in before], readings, self.call
                )
                return read.met & (True if score is None else read.score == score)

            stage = plain.goal.roots if goal.score else [goal.stages[self.stage]]
            self._read(self.present, stage, None, gives_it)
        self.stage += bool(met[way] and not done[way])
        return bust[way], met[way], done[way], -score if score and goal.least else score

    def _choose(
        self, counts: Array, weights: Array, bust: Array, met: Array, done: Array, scores: Any
    ) -> int:
        goal, card = self.goal, self.card
        early = self.number <= self.delay and self.number != card.rolls
        others_turn = (self.number - 1) % card.turns > 0
        missed, near = ~met & ~bust, None
        if self.aim == "bust" and not early:
            wishes, near = [bust, missed], ~bust
        elif self.aim != "met" or others_turn or (early and goal.ends_when_met):
            wishes, near = [met & ~done & (self.aim != "met"), missed], met
        else:
            wishes = [met]
        allowed = next(wish for wish in (*wishes, ~bust, bust) if wish.any())
        if scores is not None and (allowed & met).any():
            order = np.flatnonzero(allowed & met)
            order = order[scores[order].argsort(kind="stable")]
            below = weights[order].cumsum()
            return int(order[below.searchsorted(below[-1] * self.share / (1 + early))])
        if near is not None and (near & ~allowed).any() and self.tried < 2:
            # Of a few likely throws, the one that is fewest pips from going the other way.
            rungs = counts.cumsum(axis=2).reshape(len(counts), -1)
            own, other = np.flatnonzero(allowed)[:30], np.flatnonzero(near & ~allowed)[:60]
            gaps = np.abs(rungs[own, None] - rungs[other]).sum(axis=2).min(axis=1)
            return int(own[gaps.argmin()])
        return int(self.rng.choice(len(counts), p=weights * allowed / (weights * allowed).sum()))

    def _showing(self, faces: tuple[Face, ...]) -> Array:
        places = [self.task.dice.faces.index(face) for face in faces]
        showing: Array = self.present & np.isin(self.faces, places)
        return showing

    def _mark(self, dice: Array, fate: Fate, line: int | None = None) -> None:
        for die in np.flatnonzero(dice).tolist():
            self.lying[-1][die] = replace(self.lying[-1][die], fate=fate, line=line)

    def _leave(self, dice: Array, fate: Fate, line: int | None = None) -> None:
        self._mark(dice, fate, line)
        self.present = self.present & ~dice
        self.stuck = self.stuck & ~dice

    def _tidy(self, met: bool, placed: int, stuck_before: Array) -> bool:
        """Drops and loses dice, and says whether another roll is allowed."""
        rules, form = self.task.rules, self.goal.form
        self._leave(self._showing(rules.drop), "dropped")
        afresh = met and form == "plain"
        if rules.lose and not (met and self.goal.ends_when_met):
            there = np.flatnonzero(self.present)
            rank = self.rng.random(len(there)) if self.tried else self.faces[there]
            lost = there[rank.argsort(kind="stable")[: rules.lose]]
            self._leave(np.isin(np.arange(len(self.faces)), lost), "lost")
        if afresh:
            self.locked = np.zeros_like(self.locked)
        most = int((self.present & ~self.stuck & ~self.locked).sum())
        self.most = None
        if self.task.keep != "no" and form != "relay" and not afresh:
            most -= max(0, rules.at_least - placed - int((self.stuck & ~stuck_before).sum()))
            most = min(most, rules.reroll or most)
            if rules.reroll_in_all:
                most = min(most, rules.reroll_in_all - self.spent)
            self.most = most
        return most > 0

    def _subsets(self, bits: int) -> Array:
        """[subset, die], the smallest first: all, or as many at random if they are too many."""
        there = np.flatnonzero(self.present)
        subsets = np.zeros((2 ** min(bits, len(there)), len(self.present)), bool)
        if len(there) <= bits:
            subsets[:, there] = np.arange(len(subsets))[:, None] >> np.arange(len(there)) & 1
        else:
            density = np.linspace(0, 1, len(subsets))[:, None] ** 2
            subsets[:, there] = self.rng.random((len(subsets), len(there))) < density
        ordered: Array = subsets.take(subsets.sum(axis=1).argsort(kind="stable"), axis=0)
        return ordered

    def _fillable(self, faces: Array) -> Array:
        """[open line, way]."""
        goal, subsets = self.goal, self._subsets(7)
        every = faces.repeat(len(subsets), axis=0), np.tile(subsets, (len(faces), 1))
        lines = Lines(goal, self.task.dice, self.card.counts(*every))
        meets = [lines.meets(goal.stages[line], self.call, self.number) for line in self.open]
        fills = np.asarray(np.array(meets).reshape(len(meets), len(faces), -1).any(axis=2))
        return np.logical_and.accumulate(fills) if goal.in_order else fills

    def _place(self) -> int:
        """Fills the most lines, the earliest first, with the fewest dice. Gives how many dice."""
        goal, dice, subsets = self.goal, self.task.dice, self._subsets(12)
        lines = Lines(goal, dice, self.card.counts(np.tile(self.faces, (len(subsets), 1)), subsets))
        budgets = lines.budgets(self.call)
        whole, sets = budgets[-1], [frozenset(np.flatnonzero(row).tolist()) for row in subsets]

        @cache
        def ways(line: int) -> list[tuple[frozenset[int], Budget]]:
            found: list[tuple[frozenset[int], Budget]] = []
            for share in budgets if goal.several else [whole]:
                least: list[frozenset[int]] = []
                met = lines.meets(goal.stages[line], self.call, self.number, share)
                for subset in np.flatnonzero(met):
                    if not any(smaller <= sets[subset] for smaller in least):
                        least.append(sets[subset])
                found += [(subset, share) for subset in least]
            return sorted(found, key=lambda way: len(way[0]))

        @cache
        def best(at: int, used: frozenset[int], left: Budget) -> tuple[Any, ...]:
            if at == len(self.open):
                return ()
            found: tuple[Any, ...] = ()
            for subset, share in ways(self.open[at]):
                rest = Budget(*(a - b for a, b in zip(left, share, strict=True)))
                if subset.isdisjoint(used) and min(rest) >= 0:
                    later = best(at + 1, used | subset, rest) if goal.several else ()
                    found = max(found, ((self.open[at], subset, share), *later), key=len)
                    if len(found) == len(self.open) - at:
                        break
            return found if goal.in_order else max(found, best(at + 1, used, left), key=len)

        plan = best(0, frozenset(), whole)
        for line, subset, share in plan:
            self._fill(line, np.isin(np.arange(len(self.faces)), list(subset)), share)
        return sum(len(subset) for _, subset, _ in plan)

    def _fill(self, line: int, dice: Array, share: Budget) -> None:
        node, plain = self.goal.stages[line], replace(self.goal, powers=())

        def meets(readings: Array) -> Array:
            return Lines(plain, self.task.dice, readings).meets(node, self.call, self.number)

        if self.goal.powers:
            self._read(dice, [node], share, meets)
        self._leave(dice, "placed", line + 1)
        self.open.remove(line)

    def _read(
        self, dice: Array, roots: Any, share: Budget | None, serves: Callable[[Array], Any]
    ) -> None:
        """Notes a reading of these dice that serves, with as few dice read otherwise as can be."""
        named, lying, terms = self.task.dice.faces, self.lying[-1], self.card.terms
        wild, whole = powers_of(self.goal, self.task.dice, self.call)
        nodes = (node for root in roots for node in root.walk() if node.kind == "measure")
        numbered = {node.colour for node in nodes if WORDS[node.word].needs_numbers}
        own = np.flatnonzero(dice).tolist()
        found: list[tuple[int, Budget, tuple[Face, ...]]] = [(0, share or whole, ())]
        for die in own:
            face, term = lying[die].face, terms[die]
            any_face = [
                f for f in term.die if isinstance(f, int) or not numbered & {"", term.colour}
            ]
            grown: dict[object, tuple[int, Budget, tuple[Face, ...]]] = {}
            for changed, left, read in found:
                for new, rest in _readings(face, any_face, face in wild, left):
                    faces = zip(self.card.kind[own], map(named.index, (*read, new)), strict=False)
                    key, way = (rest, *sorted(faces)), (changed + (new != face), rest, (*read, new))
                    grown[key] = min(grown.get(key, way), way, key=lambda each: each[0])
            found = sorted(grown.values(), key=lambda each: each[0])[:_MOST_READINGS]
        read_faces = np.tile(self.faces, (len(found), 1))
        read_faces[:, own] = [[named.index(face) for face in read] for _, _, read in found]
        good = serves(self.card.counts(read_faces, np.tile(dice, (len(found), 1))))
        if np.any(good):
            for die, face in zip(own, found[int(np.argmax(good))][2], strict=True):
                if face != lying[die].face:
                    lying[die] = replace(lying[die], read_as=face)

    def _written(self, ending: Ending, score: int | None) -> Example:
        colours = self.task.dice.colours or ("",)

        def order(die: ExampleDie) -> tuple[Any, ...]:
            return colours.index(die.colour), face_order(die.face)

        throws = tuple(tuple(sorted(throw.values(), key=order)) for throw in self.lying)
        seat = (self.number - 1) % self.card.turns
        return Example(throws, tuple(self.calls), ending, score, seat=seat)


def _readings(
    face: Face, any_face: list[Face], wild: bool, left: Budget
) -> Iterator[tuple[Face, Budget]]:
    """What one die may be read as, and the powers that are then left."""
    for new in dict.fromkeys(any_face):
        if wild or new == face:
            yield new, left
            continue
        if left.change:
            yield new, left._replace(change=left.change - 1)
        if isinstance(face, int) and isinstance(new, int):
            numbers = [side for side in any_face if isinstance(side, int)]
            if left.flip and face + new == numbers[0] + numbers[-1]:
                yield new, left._replace(flip=left.flip - 1)
            if abs(new - face) <= left.nudge:
                yield new, left._replace(nudge=left.nudge - abs(new - face))
