"""One player's attempt as a decision graph, which is all the solver needs to know of a goal.

A *node* is what matters before a roll. After the roll, its class says what stopping would
give and where rolling on leads. A layer holds the nodes reached after the same number of
throws; with unlimited rolls there is one layer, and it leads back to itself.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from balance.arrays import Array, distinct_rows
from balance.errors import TooBigError
from balance.goals.machine import CALL, Machine
from balance.odds.attempt.play import HELD, ONE_MORE, TAKEN_BACK, may_take_back, rolls_with_chip
from balance.odds.attempt.referee import action_set
from balance.odds.limits import (
    MAX_JUDGEMENTS,
    MAX_UNLIMITED_MEMORIES,
    WORTH_KEEPING,
    check_size,
    unbounded_value,
)
from balance.odds.running_total import RunningTotal, uneven_growth
from balance.text.language import say
from balance.text.numbers import whole

# Results. In a contest, 1 and up are the scores, lowest first.
NO_STOP, LOST, WON = -1, 0, 1
CHIP_STATES = len((HELD, TAKEN_BACK, ONE_MORE))
_MAX_UNFOLDED_ROLLS = 300  # a counter still growing after so many rolls is taken to have no end


@dataclass(frozen=True)
class Layer:
    """The nodes before one roll. The tables run over [class, node, call]."""

    stop: Array  # the result of stopping here
    next_roll_only: Array  # the result for one who looks no further than this throw
    onward: Array  # the node that rolling on leads to, or -1
    afresh: Array  # rolling on throws all dice, because a stage was met
    chip: Array  # [node]
    ruled: tuple[Array, ...] = ()  # `actions` and `back`, on a card with rules or lines

    @property
    def actions(self) -> Array:
        """The action set that follows the throw."""
        return self.ruled[0]

    @property
    def back(self) -> Array:
        """The node that taking the throw back leads to if it was the last, or -1."""
        return self.ruled[1]

    @property
    def last(self) -> Array:
        """The result if the rules allow no further roll."""
        last: Array = self.next_roll_only * ~self.afresh
        return last

    @property
    def tables(self) -> tuple[Array, ...]:
        """All the tables, in the order of the fields."""
        return self.stop, self.next_roll_only, self.onward, self.afresh, *self.ruled

    def only(self, nodes: Array) -> "Layer":
        """The layer with just these nodes."""
        stop, next_roll_only, onward, afresh, *ruled = (table[:, nodes] for table in self.tables)
        return Layer(stop, next_roll_only, onward, afresh, self.chip[nodes], tuple(ruled))

    def renumbered(self, nodes: Callable[[Array], Array]) -> "Layer":
        """The layer with other numbers for the nodes that it leads to."""
        ruled = self.ruled and (self.actions, nodes(self.back))
        return replace(self, onward=nodes(self.onward), ruled=ruled)

    def shifted(self, by: int) -> "Layer":
        """The layer with `by` added to the nodes that it leads to."""
        return self.renumbered(lambda nodes: np.where(nodes < 0, -1, nodes + by))


def side_by_side(layers: list[Layer]) -> Layer:
    """One layer with the nodes of all these."""
    columns = zip(*(layer.tables for layer in layers), strict=True)
    stop, next_roll_only, onward, afresh, *ruled = (
        np.concatenate(each, axis=1) for each in columns
    )
    chip = np.concatenate([layer.chip for layer in layers])
    return Layer(stop, next_roll_only, onward, afresh, chip, tuple(ruled))


@dataclass(frozen=True)
class Ruled:
    """What the graph must know of a card with keeping rules or lines."""

    may_end: Array  # [class]: the rules can make such a throw the last
    by_call: bool  # the lines depend on the call


@dataclass(frozen=True)
class DecisionGraph:
    """All the layers of an attempt. A `cyclic` one has a single layer."""

    layers: tuple[Layer, ...]
    starts: Array  # [situation, call for the whole attempt] -> node of the first layer
    results: int
    cyclic: bool = False
    memories: Array | None = None  # of each node, if it is cyclic

    @cached_property
    def widths(self) -> list[int]:
        """Each layer's nodes, counted once for each call."""
        return [layer.stop.shape[1] * layer.stop.shape[2] for layer in self.layers]

    @property
    def nodes(self) -> int:
        """The size of all layers together."""
        return sum(self.widths)

    def merged(self) -> "DecisionGraph":
        """The same graph, with nodes that have the same future as one."""
        if self.cyclic or self.nodes <= 2 * len(self.layers):
            return self
        layers, same = [], None
        for layer in reversed(self.layers):
            if same is not None:
                layer = layer.renumbered(np.append(same, -1).take)
            packed = (layer.onward + 1) * 2 + layer.afresh
            packed = (packed * self.results + layer.next_roll_only) * (
                self.results + 1
            ) + layer.stop
            packed = np.concatenate([packed, *layer.ruled]) if layer.ruled else packed
            rows = packed.swapaxes(0, 1).reshape(len(layer.chip), -1)
            first, same = distinct_rows(np.column_stack([rows, layer.chip]))
            layers.append(layer.only(first))
        assert same is not None
        return DecisionGraph(tuple(layers[::-1]), same[self.starts], self.results)

    def against_every_bar(self, last: bool) -> "DecisionGraph":
        """In a contest, the graph of the `last` seat, or of any seat between it and the first."""
        bars = np.arange(self.results)
        # A result is bar × bars + new bar, so that one pass tells the bars' weights apart.
        results = 1 if last else bars[:, None] * len(bars) + bars
        return self.facing((bars > bars[:, None]) * results)

    def facing(self, seen_as: Array) -> "DecisionGraph":
        """A copy for each row of `seen_as`, which renames the results, as one graph."""
        copies = np.arange(len(seen_as))
        seen_as = np.column_stack([seen_as, np.full_like(copies, NO_STOP)])
        widths = [len(layer.chip) for layer in self.layers]
        layers = tuple(
            side_by_side(
                [
                    replace(
                        layer.shifted(copy * width),
                        stop=row[layer.stop],
                        next_roll_only=row[layer.next_roll_only],
                    )
                    for copy, row in enumerate(seen_as)
                ]
            )
            for layer, width in zip(self.layers, [*widths[1:], 0], strict=True)
        )
        starts = self.starts + copies[:, None] * widths[0]
        return DecisionGraph(layers, starts, int(seen_as.max()) + 1).merged()


@dataclass(frozen=True)
class _Roll:
    """What follows one roll, over [class, memory, call]."""

    bust: Array
    met: Array
    done: Array
    over: Array
    score: Array | None
    onward: Array  # row of `memories`, or -1
    memories: Array
    actions: Array | None


def _roll(
    machine: Machine, memories: Array, judged: bool, more: bool, ruled: Ruled | None
) -> _Roll:
    judgement = machine.step(memories)
    if judged:
        machine.refuse_by_zero(judgement.by_zero)
    elif ruled:
        machine.refuse_by_zero(judgement.by_zero & ruled.may_end[:, None, None])
    shape = (machine.classes, len(memories), machine.calls)

    def full(values: Any, dtype: type = bool) -> Array:
        table: Array = np.empty(shape, dtype)
        table[...] = values
        return table

    bust, met = full(judgement.bust), full(judgement.met)
    done, over = full(judgement.done), full(judgement.over)
    onward, actions = full(-1, np.intp), None
    if ruled:
        # Of the two calls, one is always the first: that for the attempt or that for the roll.
        called = memories[:, CALL, None] + np.arange(machine.calls)
        actions = action_set(bust, met, done, called, ruled.by_call)
    if len(memories) == 1 and not machine.slots and len(machine.goal.stages) < 2:
        onward[~over] = 0  # nothing to remember
    elif more:
        going = ~over
        columns = map(_narrow, judgement.memory) if going.size > WORTH_KEEPING else judgement.memory
        after = np.stack([np.broadcast_to(column, shape)[going] for column in columns]).T
        first, onward[going] = distinct_rows(after)
        memories = after[first].astype(np.int64, copy=False)
    score = None if judgement.score is None else full(judgement.score, np.int64)
    return _Roll(bust, met, done, over, score, onward, memories, actions)


def _narrow(numbers: Any) -> Array:
    """In as few bytes as they fit, since `seen` has a column for every face."""
    most = max(int(np.max(numbers)), -int(np.min(numbers)))
    return np.asarray(numbers, np.min_scalar_type(-1 - most))


def _check_size(machine: Machine, memories: int) -> None:
    size = memories * machine.classes * machine.calls * max(1, machine.starts.shape[1] // 6)
    if size > MAX_JUDGEMENTS:
        fix = say("use fewer rolls or dice, or less history in the goal")
        check_size(size, MAX_JUDGEMENTS, say("cases or more"), fix, "goal")


def build_graph(
    machine: Machine,
    rolls: int | None,
    extra_roll: bool,
    ruled: Ruled | None = None,
    scores: Array | None = None,
    take_back: bool = True,
) -> tuple[DecisionGraph, Array]:
    """Unrolls a goal's machine over so many `rolls`, or until no new memory turns up.

    Gives the graph, and the scores that its results from 1 up stand for, which `scores` may fix.
    `extra_roll` adds the nodes for a chip, and `take_back` lets it take a throw back.
    """
    if rolls is None:
        folded = RunningTotal(machine).folded if machine.goal.score else machine
        return _cyclic_graph(folded, extra_roll and take_back, ruled)
    goal = machine.goal
    length = rolls_with_chip(goal, rolls) if extra_roll else rolls
    made: list[_Roll] = []
    memories, seen, steady = machine.starts, 0, False
    for number in range(1, length + 1):
        seen += len(memories)
        _check_size(machine, seen)
        judged = goal.is_judged(number == rolls)
        if steady and judged != goal.all_rolls:
            made.append(made[-1])
            continue
        made.append(_roll(machine, memories, judged, number < length, ruled))
        if made[-1].over.all():
            break
        steady = memories is made[-1].memories or np.array_equal(memories, made[-1].memories)
        memories = made[-1].memories
    if scores is None:
        scores = np.zeros(0, np.int64)
        if goal.score:
            counted = made[rolls - 1 :] if goal.all_rolls and not ruled else made
            scores = _scores(counted)
    layers: list[Layer] = []
    for number, roll in enumerate(made, start=1):
        if 1 < number < rolls and roll is made[number - 2]:
            layers.append(layers[-1])
        else:
            layers.append(_layer(roll, machine, scores, number >= rolls, number == len(made)))
    if extra_roll:
        # Under rules any throw may be the last; the moves say when it is.
        again = [
            may_take_back(goal, roll.bust, roll.met, n == rolls or ruled is not None) & take_back
            for n, roll in enumerate(made, start=1)
        ]
        layers = _with_chip(layers[:rolls], again, layers[rolls:])
    starts = np.arange(len(machine.starts))[None]
    return DecisionGraph(
        tuple(layers), starts, 1 + len(scores) if goal.score else 2
    ).merged(), scores


def _scores(rolls: list[_Roll]) -> Array:
    found = [roll.score[roll.met] for roll in rolls if roll.score is not None]
    return np.unique(np.concatenate([np.zeros(0, np.int64), *found]))


def _layer(roll: _Roll, machine: Machine, scores: Array, last: bool, closed: bool) -> Layer:
    goal = machine.goal
    next_roll_only = roll.met.astype(np.intp)
    if roll.score is not None:
        next_roll_only *= np.minimum(np.searchsorted(scores, roll.score) + 1, len(scores))
    if goal.may_finish(last):
        stop = next_roll_only * roll.done
    else:
        # A contestant who gave up would change what the later seats must beat.
        stop = np.where(roll.bust, LOST, NO_STOP if goal.score else LOST)
    onward = np.full_like(roll.onward, -1) if closed else roll.onward
    ruled = () if roll.actions is None else (roll.actions, np.full_like(onward, -1))
    chip = np.zeros(stop.shape[1], np.intp)
    return Layer(stop, next_roll_only, onward, roll.met & ~roll.done, chip, ruled)


def _spent(layer: Layer, how: int) -> Layer:
    return replace(layer, chip=np.full_like(layer.chip, how))


def _take_back(layer: Layer, again: Array, copy_at: int) -> Layer:
    """Where `again` holds, rolling on leads to the node's own copy, whose chip is spent."""
    copies = copy_at + np.arange(len(layer.chip))[:, None]
    if layer.ruled:
        return replace(layer, ruled=(layer.actions, np.where(again, copies, -1)))
    return replace(layer, onward=np.where(again, copies, layer.onward))


def _with_chip(layers: list[Layer], again: list[Array], one_more: list[Layer]) -> list[Layer]:
    """A throw taken back is still a throw made, so spent nodes stand one layer later."""
    onward = [*layers[1:], *(_spent(layer, ONE_MORE) for layer in one_more)]
    widths = [*(len(layer.chip) for layer in onward), 0, 0]
    joined: list[Layer] = []
    spent: list[Layer] = []
    for number, layer in enumerate(layers):
        joined.append(side_by_side([_take_back(layer, again[number], widths[number]), *spent]))
        if number == len(layers) - 1:
            layer = replace(layer, onward=np.full_like(layer.onward, -1))
        spent = [_spent(layer, TAKEN_BACK).shifted(widths[number + 1])]
    return [*joined, side_by_side([*onward[len(layers) - 1 :], *spent])]


def _cyclic_graph(
    machine: Machine, extra_roll: bool, ruled: Ruled | None
) -> tuple[DecisionGraph, Array]:
    goal = machine.goal
    unfolded = [node for node, fold in machine.folds.items() if fold is None]
    fresh = machine.starts
    node_of = {memory.tobytes(): node for node, memory in enumerate(fresh)}
    made: list[_Roll] = []
    memories = [fresh]
    while len(fresh):
        crowded = len(node_of) > MAX_UNLIMITED_MEMORIES
        if unfolded and (crowded or len(made) > _MAX_UNFOLDED_ROLLS):
            if goal.score and unfolded[0] in goal.score.walk():
                raise uneven_growth(goal.source(unfolded[0]))
            raise unbounded_value(goal.source(unfolded[0]))
        if crowded:
            raise TooBigError(
                say(
                    "with unlimited rolls the goal must tell over {most} histories apart; set "
                    "rolls to a limit, or use smaller numbers",
                    most=whole(MAX_UNLIMITED_MEMORIES),
                ),
                "rolls",
            )
        _check_size(machine, len(node_of))
        roll = _roll(machine, fresh, goal.is_judged(last=False), more=True, ruled=ruled)
        known = len(node_of)
        nodes = np.array(
            [node_of.setdefault(m.tobytes(), len(node_of)) for m in roll.memories], int
        )
        made.append(replace(roll, onward=np.append(nodes, -1)[roll.onward]))
        memories.append(fresh := roll.memories[nodes >= known])
    scores = _scores(made)
    layer = side_by_side([_layer(roll, machine, scores, last=False, closed=False) for roll in made])
    if extra_roll:
        again = [may_take_back(goal, roll.bust, roll.met, ruled is not None) for roll in made]
        held = _take_back(_spent(layer, HELD), np.concatenate(again, axis=1), len(node_of))
        layer = side_by_side([held, _spent(layer, TAKEN_BACK).shifted(len(node_of))])
        memories *= 2
    starts, results = np.arange(len(machine.starts))[None], 1 + len(scores) if goal.score else 2
    return DecisionGraph((layer,), starts, results, True, np.concatenate(memories)), scores
