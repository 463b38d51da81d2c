"""One player's attempt as a graph, which is all the solver needs to know of a goal.

A *node* is what matters before a roll. After the roll, its reading says what stopping would
give and where rolling on leads. A layer holds the nodes reached after the same number of
throws; with unlimited rolls there is one layer, and it leads back to itself.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from balance.arrays import Array, distinct_rows

# Results. In a contest, 1 and up are the scores, lowest first.
NO_STOP, LOST, WON = -1, 0, 1
# The chip for the extra roll: unspent, spent to take a throw back, or spent on a roll at the end.
HELD, TAKEN_BACK, ONE_MORE = 0, 1, 2
CHIP_STATES = 3


@dataclass(frozen=True)
class Layer:
    """The tables run over [reading, node, call]."""

    stop: Array  # the result of stopping here
    glance: Array  # the result as seen by one who looks no further than this throw
    onward: Array  # the node that rolling on leads to, or -1
    afresh: Array  # rolling on throws all dice, because a stage was met
    chip: Array  # [node]

    @property
    def tables(self) -> tuple[Array, Array, Array, Array]:
        return self.stop, self.glance, self.onward, self.afresh

    def only(self, nodes: Array) -> "Layer":
        stop, glance, onward, afresh = (table[:, nodes] for table in self.tables)
        return Layer(stop, glance, onward, afresh, self.chip[nodes])

    def shifted(self, by: int) -> "Layer":
        return replace(self, onward=np.where(self.onward < 0, -1, self.onward + by))


def side_by_side(layers: list[Layer]) -> Layer:
    columns = zip(*(layer.tables for layer in layers), strict=True)
    stop, glance, onward, afresh = (np.concatenate(tables, axis=1) for tables in columns)
    return Layer(stop, glance, onward, afresh, np.concatenate([layer.chip for layer in layers]))


@dataclass(frozen=True)
class Course:
    layers: tuple[Layer, ...]
    starts: Array  # [situation, call for the whole attempt] -> node of the first layer
    results: int
    endless: bool = False

    @cached_property
    def widths(self) -> list[int]:
        """Each layer's nodes, counted once for each call."""
        return [layer.stop.shape[1] * layer.stop.shape[2] for layer in self.layers]

    @property
    def nodes(self) -> int:
        return sum(self.widths)

    def merged(self) -> "Course":
        """The same course, with nodes that have the same future as one."""
        if self.endless or self.nodes <= 2 * len(self.layers):
            return self
        layers, same = [], None
        for layer in reversed(self.layers):
            if same is not None:
                layer = replace(layer, onward=np.append(same, -1)[layer.onward])
            packed = (layer.onward + 1) * 2 + layer.afresh
            packed = (packed * self.results + layer.glance) * (self.results + 1) + layer.stop
            rows = packed.swapaxes(0, 1).reshape(len(layer.chip), -1)
            first, same = distinct_rows(np.column_stack([rows, layer.chip]))
            layers.append(layer.only(first))
        assert same is not None
        return Course(tuple(layers[::-1]), same[self.starts], self.results)

    def facing(self, seen_as: Array) -> "Course":
        """A copy for each row of `seen_as`, which renames the results, as one course."""
        copies = np.arange(len(seen_as))
        seen_as = np.column_stack([seen_as, np.full_like(copies, NO_STOP)])
        widths = [len(layer.chip) for layer in self.layers]
        layers = tuple(
            side_by_side(
                [
                    replace(
                        layer.shifted(copy * width), stop=row[layer.stop], glance=row[layer.glance]
                    )
                    for copy, row in enumerate(seen_as)
                ]
            )
            for layer, width in zip(self.layers, [*widths[1:], 0], strict=True)
        )
        starts = self.starts + copies[:, None] * widths[0]
        return Course(layers, starts, int(seen_as.max()) + 1).merged()
