"""The layers engine. `layout` gives its data and invariants."""

import ctypes
import operator
from functools import reduce

import numpy as np

from sparselife.cells import Cells, PlainCells, arrays, leaf
from sparselife.cells.layered import LayeredCells
from sparselife.cells.quadtree import PlacedTree
from sparselife.engines import handover
from sparselife.engines.base import Engine, require_plane
from sparselife.engines.layers.layout import COPIES, LANES, ROUND, VECTORS
from sparselife.engines.layers.leaves import Leaves
from sparselife.engines.state_planes import FIRST_BIT, LIVE, bit_planes, live_plane, plane_count
from sparselife.jit import loader
from sparselife.jit.structs import pointer
from sparselife.rules import WEIGHTS, Rule
from sparselife.rules.states import MultiStateRule
from sparselife.support.resources import Resources

LEAVES_PER_SLICE = 1 << 17
"""A slice steps about this many leaves, so that the run can report or stop."""

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 4, *[ctypes.c_int64] * 3)


class LayersEngine(Engine):
    name = "layers"

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        assert isinstance(cells, LayeredCells)
        assert isinstance(rule, MultiStateRule)
        require_plane(rule, self.name)
        self._states = states = rule.states
        self._leaves = leaves = Leaves(plane_count(states), resources)
        # Leaves are cheapest to take from a tree that is cut along the same lines.
        _, x, y = next(filter(None, cells.bits), PlainCells()).placed_tree
        self._origin = x % leaf.SIDE, y % leaf.SIDE
        self._load(cells, rule)
        self._rule_code = loader.rule_code("sparselife.engines.layers.simd", rule.table, states)
        self._advance = _SIGNATURE(self._rule_code.address("advance"))

        leaves.add(leaves.missing_around(np.flatnonzero(leaves.plane(LIVE).any(axis=(1, 2)))))
        leaves.due_count = len(leaves.places)
        leaves.due[:] = list(leaves.places)
        # The first births already lie one cell beyond the leaves that have just been surrounded.
        self._round_left = ROUND - 1

    def _load(self, cells: LayeredCells, rule: MultiStateRule) -> None:
        """Fill both copies alike, so that the first step finds what differs from the start."""
        states, leaves = self._states, self._leaves
        layers = list(cells.bits)
        if states.wall is not None:
            layers.append(_next_to(cells.in_state(states.wall), rule.touch))
        for plane, layer in enumerate(layers, FIRST_BIT):
            if layer:
                self._load_plane(plane, layer)
        bits = [leaves.plane(plane) for plane in bit_planes(states)]
        leaves.plane(LIVE)[:] = live_plane(states, bits)
        used = list(leaves.places)
        for batch in handover.leaf_batches(len(used)):
            leaves.words[used[batch], 1] = leaves.words[used[batch], 0]

    def _load_plane(self, plane: int, cells: Cells) -> None:
        leaves = self._leaves
        tree, x, y = cells.placed_tree
        leaves.require(tree.leaf_count)  # A tree can stand for more leaves than could be listed.
        tree, x, y = _aligned(PlacedTree(tree, x - self._origin[0], y - self._origin[1]))
        left, top = x // leaf.SIDE, y // leaf.SIDE
        columns, rows, indices = arrays.leaf_places(tree)
        places = [(left + c, top + r) for c, r in zip(columns.tolist(), rows.tolist(), strict=True)]
        leaves.add([place for place in places if place not in leaves.indices])
        for batch in handover.leaf_batches(len(places)):
            words = handover.leaf_words(tree, indices[batch]).reshape(-1, LANES, VECTORS)
            leaves.plane(plane)[[leaves.indices[place] for place in places[batch]]] = words

    def advance_slice(self, limit: int) -> int:
        leaves = self._leaves
        if not leaves.due_count:  # The two copies take turns for ever.
            leaves.generation += limit % COPIES
            return limit
        if not self._round_left:
            leaves.surround_due()
            self._round_left = ROUND
        generations = min(limit, self._round_left, LEAVES_PER_SLICE // leaves.due_count + 1)
        addresses = map(pointer, (leaves.words, leaves.links, leaves.due_at, leaves.due_lists))
        leaves.due_count = self._advance(
            *addresses, leaves.due_count, leaves.generation, generations
        )
        leaves.generation += generations
        self._round_left -= generations
        return generations

    def cells(self) -> Cells:
        return LayeredCells([*map(self._layer, bit_planes(self._states))], self._states.live)

    def _layer(self, plane: int) -> Cells:
        words = self._leaves.plane(plane)
        indices = np.flatnonzero(words.any(axis=(1, 2)))
        places = [self._leaves.places[index] for index in indices.tolist()]
        columns, rows = [x for x, _ in places], [y for _, y in places]
        occupied = words[indices].reshape(-1, leaf.SIDE)
        return arrays.from_leaves(columns, rows, occupied, *self._origin)

    def population(self) -> int:
        return int(np.bitwise_count(self._leaves.plane(LIVE)).sum())

    def leaf_count(self) -> int:
        return len(self._leaves.places)


def _next_to(walls: Cells, touch: Rule) -> Cells:
    """Return the cells that have one of the walls as a neighbour."""
    moved = (walls.shift(-dx, -dy) for (dx, dy), bit in WEIGHTS.items() if touch.table[bit])
    return reduce(lambda ours, theirs: ours.combine(operator.or_, theirs), moved)


def _aligned(placed: PlacedTree) -> PlacedTree:
    """Return the same cells in a tree whose corner lies on multiples of a leaf's side."""
    tree, x, y = placed
    left, top = x - x % leaf.SIDE, y - y % leaf.SIDE
    if (left, top) == (x, y):
        return placed
    return PlacedTree(placed.square(left, top, tree.height + 1), left, top)
