"""A quadtree that is kept in NumPy arrays, for patterns with too many nodes for Python's lists.

Layout: the tree goes on below its leaves, down to `patches` of 16×16 cells. So a leaf with one
cell costs 16 bytes and not 512. `quads[0]` is the table of the nodes made of four patches,
`quads[1]` that of the leaves, and `quads[2]` that of `layers[0]`. A row holds four uint32 indices
into the table below. The invariants are those of `quadtree`, in every table.

`leaves` and `layers` are views that make Python's values on demand, so whatever reads a Quadtree
can read this one. Operations take a whole level at once, and their cost follows their result.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from sparselife.cells import leaf, patches, quadtree, thresholds
from sparselife.cells.integer_arrays import (
    Indices,
    Integers,
    Rows,
    batches,
    integer_type,
    intern,
    intern_parts,
)
from sparselife.cells.patches import Patches
from sparselife.cells.quadtree import EMPTY, Operation, Quad, Quadtree
from sparselife.cells.tree_views import LayerView, LeafView
from sparselife.support.forks import cached_property

LEVELS_IN_LEAF = leaf.LEVEL - patches.LEVEL

BYTES_PER_NODE = 32
"""While a tree is built, each node has a row in the plan and a row in the result."""
BYTES_PER_TASK = 96
"""Each task of the level in hand needs this much until the equal ones have been found."""

_REFLECT = {
    quadtree.FLIP_X: patches.flip_x,
    quadtree.FLIP_Y: patches.flip_y,
    quadtree.TRANSPOSE: patches.transpose,
}
# The grandchildren of a node in reading order, as places in the list of its children's children.
_GRID = np.array([0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15])
_SQUARE_IN_GRID = np.array([0, 1, 4, 5])


class ArrayQuadtree(Quadtree):
    leaves: LeafView

    def __init__(self, bottom: Patches, quads: Sequence[Indices]) -> None:
        layers = [LayerView(table) for table in quads[LEVELS_IN_LEAF:]]
        super().__init__(LeafView(bottom, *quads[:LEVELS_IN_LEAF]), layers)
        self.patches, self.quads = bottom, quads

    def __reduce__(self) -> tuple[Any, ...]:
        return ArrayQuadtree, (self.patches, self.quads)

    @classmethod
    def of(cls, tree: Quadtree) -> ArrayQuadtree:
        """Return the same tree in arrays, with the same indices for its leaves and nodes."""
        if isinstance(tree, ArrayQuadtree):
            return tree
        bottom, indices = intern(patches.from_words(patches.integers_to_words(tree.leaves)))
        quadrants, indices = intern(indices.reshape(-1, 4))
        layers = [np.array(layer, np.uint32) for layer in tree.layers]
        return cls(bottom, [quadrants, indices.reshape(-1, 4), *layers])

    def in_best_form(self) -> Quadtree:
        """Return a small tree in lists, where each level costs no calls of NumPy."""
        if thresholds.repays_numpy(quadtree.STEPS_PER_NODE * self.node_count, self.height):
            return self
        return Quadtree(list(self.leaves), [list(layer) for layer in self.layers])

    @property
    def memory(self) -> int:
        return self.patches.nbytes + sum(table.nbytes for table in self.quads)

    @cached_property
    def populations(self) -> list[list[int]]:
        counts = np.bitwise_count(self.patches.view(np.uint64)).sum(axis=1, dtype=np.int64)
        return [totals.tolist() for totals in _totals(counts, self.quads)][LEVELS_IN_LEAF:]

    @cached_property
    def leaf_count(self) -> int:
        counts = np.minimum(np.arange(len(self.leaves), dtype=np.int64), 1)
        *_, top = _totals(counts, self.quads[LEVELS_IN_LEAF:])
        return int(top[self.root])

    def placed_leaves(self) -> list[tuple[int, int, int]]:
        return list(zip(*(values.tolist() for values in self.leaf_places()), strict=True))

    def leaf_places(self) -> tuple[Integers, Integers, Indices]:
        """Return what `placed_leaves` does, as an array each of columns, rows and indices."""
        nodes = np.arange(1, self.root + 1, dtype=np.uint32)
        columns = rows = np.zeros(len(nodes), integer_type(1 << self.height))
        for height in range(self.height, 0, -1):
            columns, rows, nodes = self.placed_children(height, columns, rows, nodes)
        return columns, rows, nodes

    def placed_children(
        self, height: int, columns: Integers, rows: Integers, nodes: Indices
    ) -> tuple[Integers, Integers, Indices]:
        """Return the column, row and index of the occupied children of some placed nodes."""
        children = self.quads[LEVELS_IN_LEAF + height - 1].take(nodes, axis=0).ravel()
        occupied = np.flatnonzero(children)
        parents, east, south = occupied >> 2, occupied & 1, occupied >> 1 & 1
        return 2 * columns[parents] + east, 2 * rows[parents] + south, children[occupied]

    def edge(self, axis: int, far: bool) -> int:
        nodes, position = np.array([self.root]), 0
        for table in reversed(self.quads):
            children = table.take(nodes, axis=0)
            sides = [children.take(half, axis=1) for half in quadtree.HALVES[axis]]
            side = far if sides[far].any() else not far
            nodes, position = intern(sides[side].reshape(-1, 1))[0][1:, 0], 2 * position + side
        union = np.bitwise_or.reduce(self.patches[nodes])
        lines = np.flatnonzero(union if axis else patches.transpose(union))
        return position * patches.SIDE + int(lines[-1 if far else 0])

    def raised(self, height: int) -> ArrayQuadtree:
        if height <= self.height:
            return self
        lone_child = np.array([EMPTY, (1, 0, 0, 0)][: self.root + 1], np.uint32)
        return ArrayQuadtree(self.patches, [*self.quads, *[lone_child] * (height - self.height)])

    def lowered(self, height: int) -> Quadtree:
        if height == self.height:
            return self
        return ArrayQuadtree(self.patches, self.quads[: LEVELS_IN_LEAF + height]).in_best_form()

    def reflected(self, order: Quad) -> Quadtree:
        bottom = np.empty_like(self.patches)
        for part in batches(len(bottom)):
            bottom[part] = _REFLECT[order](self.patches[part])
        return ArrayQuadtree(bottom, [table.take(order, axis=1) for table in self.quads])

    def window(self, x: int, y: int, height: int) -> Quadtree:
        if (x, y) == (0, 0) and height >= self.height:
            return self.raised(height)
        return self.renumbered_window(x, y, height).in_best_form()

    def renumbered_window(self, x: int, y: int, height: int) -> ArrayQuadtree:
        """Do what `window` and then `renumbered` do, in one pass."""
        tree = self.raised(height)

        def divide(level: int, around: Indices) -> Indices:
            if around.shape[1] == 1:
                return tree._children(level, around).reshape(-1, 1)
            half = 1 << (level - 1)
            first = bool(x & half) + 4 * bool(y & half)
            places = _GRID[first + _SQUARE_IN_GRID[:, np.newaxis] + _SQUARE_IN_GRID]
            tasks: Indices = tree._children(level, around).reshape(-1, 16).take(places, axis=1)
            if x % half == y % half == 0:
                return tasks[..., :1].copy()  # from here down, a square is one node of this tree
            if x % half == 0:
                tasks[..., 1::2] = 0
            if y % half == 0:
                tasks[..., 2:] = 0
            return tasks

        def solve(around: Indices) -> Patches:
            fours = tree.patches.take(around, axis=0)
            if around.shape[1] == 1:
                return fours[:, 0]
            return patches.cut(fours, x % patches.SIDE, y % patches.SIDE)

        return build(tree.nodes_around(x, y, height), height, divide, solve)

    def cropped(self, left: int, top: int, right: int, bottom: int) -> Quadtree:
        full = Quadtree([0, (1 << leaf.AREA) - 1], [[EMPTY, (1, 1, 1, 1)]] * self.height)
        return self.combined(operator.and_, full.cropped(left, top, right, bottom))

    def combined(self, operation: Operation, other: Quadtree) -> Quadtree:
        theirs = ArrayQuadtree.of(other)

        def divide(level: int, pairs: Indices) -> Indices:
            own, their = self._children(level, pairs[:, 0]), theirs._children(level, pairs[:, 1])
            # An operation that drops the cells of one side alone need not look at them.
            if not operation(1, 0):
                own *= their != 0
            if not operation(0, 1):
                their *= own != 0
            return np.stack([own, their], axis=-1)

        def solve(pairs: Indices) -> Any:
            return operation(self.patches.take(pairs[:, 0], 0), theirs.patches.take(pairs[:, 1], 0))

        return build([self.root, theirs.root], self.height, divide, solve).in_best_form()

    def _children(self, level: int, nodes: Indices) -> Indices:
        """Return the four children of each of some squares whose side is 2^level."""
        return self.quads[level - patches.LEVEL - 1].take(nodes, axis=0)


def build(
    root: Sequence[int],
    height: int,
    divide: Callable[[int, Indices], Indices],
    solve: Callable[[Indices], Patches],
) -> ArrayQuadtree:
    """Make a tree by divide and conquer, doing equal tasks once and a whole level at a time.

    A task is a row of indices that stands for a square, and a row of zeros for an empty one.
    `divide(level, tasks)` gives the tasks of the four quadrants of each square of side 2^level,
    and `solve(tasks)` gives patches. The tree is numbered as by `Quadtree.renumbered`.
    """
    tasks = np.array([[0] * len(root), root], np.uint32)
    plans, nodes = [], 0
    for level in range(leaf.LEVEL + height, patches.LEVEL, -1):
        nodes += len(tasks)
        quadtree.require_memory(nodes * BYTES_PER_NODE + 4 * len(tasks) * BYTES_PER_TASK)
        tasks, plan = _intern_results(partial(divide, level), tasks)
        plans.append(plan.reshape(-1, 4))

    bottom, indices = _intern_results(solve, tasks)
    quads = []
    while plans:
        table, indices = intern(indices[plans.pop()])
        quads.append(table)
    return ArrayQuadtree(bottom, quads)


def _intern_results(work: Callable[[Indices], Rows], tasks: Indices) -> tuple[Rows, Indices]:
    """Intern the rows that `work` makes, in batches, so that empty and equal ones never pile up."""
    tables, indices = [], []
    for part in batches(len(tasks)):
        rows = work(tasks[part])
        table, numbers = intern(rows.reshape(-1, rows.shape[-1]))
        tables.append(table)
        indices.append(numbers)
    if len(tables) == 1:
        return tables[0], indices[0]
    table, merged = intern_parts(tables)
    return table, np.concatenate([new[indices.pop(0)] for new in merged])


def _totals(counts: Integers, quads: Sequence[Indices]) -> Iterator[Integers]:
    """Yield `counts`, and then for each table the sums of its nodes' children."""
    yield counts
    for table in quads:
        counts = counts.astype(integer_type(4 * int(counts.max())), copy=False)
        nw, ne, sw, se = table.T
        yield (counts := counts[nw] + counts[ne] + counts[sw] + counts[se])
