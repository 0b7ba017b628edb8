"""A quadtree of cells in which equal squares are stored once.

Layout: `leaves` are squares of 64×64 cells (see `leaf`). `layers[0]` lists the nodes made of four
leaves, `layers[1]` those made of four nodes of `layers[0]`, and so on. A node is the indices of its
quadrants (nw, ne, sw, se) one layer down. Its height counts from the leaves, which have height 0.

Invariants: at every height, index 0 is the empty square and no other is empty; every node is
reachable from the root, which is the last entry of the top layer. A tree has no position.

Everything works layer by layer, because a tree may be deeper than Python lets us recurse.
This tree is made of Python's lists and integers. `array_tree` keeps a large one in NumPy arrays.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, NamedTuple, TypeVar

from sparselife.cells import leaf
from sparselife.cells.geometry import Cell
from sparselife.errors import LimitError
from sparselife.limits import MAX_TREE_NODES
from sparselife.support import resources
from sparselife.support.forks import cached_property

Quad = tuple[int, int, int, int]
EMPTY: Quad = (0, 0, 0, 0)
QUADRANTS = ((0, 0), (1, 0), (0, 1), (1, 1))
"""The (column, row) of nw, ne, sw and se."""
HALVES = (((0, 2), (1, 3)), ((0, 1), (2, 3)))
"""The quadrants of the west and the east half, and then those of the north and the south half."""

FLIP_X: Quad = (1, 0, 3, 2)
FLIP_Y: Quad = (2, 3, 0, 1)
TRANSPOSE: Quad = (0, 2, 1, 3)
"""A reflection is known by the order in which it takes the quadrants of every node."""
_REFLECT = {FLIP_X: leaf.flip_x, FLIP_Y: leaf.flip_y, TRANSPOSE: leaf.transpose}

STEPS_PER_NODE = 4
"""An operation on a tree of lists spends this many of the steps of `thresholds` on a node."""
_BYTES_PER_NODE = 100  # a tuple or an integer without its digits, and a slot of a list
_SURELY_FITS = 1 << 24  # bytes; for less it is not worth asking the system

Part = tuple[int, Quad]
"""A node, and the (left, top, right, bottom) of what a crop keeps of it."""

Operation = Callable[[Any, Any], Any]
"""Union, intersection or symmetric difference: `|`, `&` and `^` serve sets and bit masks alike."""


Task = TypeVar("Task", bound=Hashable)
Item = TypeVar("Item", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Quadtree:
    leaves: Sequence[int]
    layers: Sequence[Sequence[Quad]]

    def __reduce__(self) -> tuple[Any, ...]:
        return Quadtree, (self.leaves, self.layers)  # without the cached properties

    @property
    def height(self) -> int:
        return len(self.layers)

    @property
    def side(self) -> int:
        return leaf.SIDE << self.height

    @property
    def root(self) -> int:
        return len(self.layers[-1] if self.layers else self.leaves) - 1

    @property
    def node_count(self) -> int:
        return len(self.leaves) + sum(map(len, self.layers))

    @property
    def memory(self) -> int:
        """About the bytes that this tree holds."""
        return leaf.BYTES * len(self.leaves) + _BYTES_PER_NODE * self.node_count

    def children(self, height: int, node: int) -> Quad:
        return self.layers[height - 1][node]

    @cached_property
    def populations(self) -> list[list[int]]:
        """The population of every node, by height and index."""
        return self._totals([bits.bit_count() for bits in self.leaves])

    @cached_property
    def leaf_count(self) -> int:
        """How many leaves the tree would have if equal ones were not shared."""
        return self._totals([int(bits != 0) for bits in self.leaves])[-1][self.root]

    def _totals(self, of_leaves: list[int]) -> list[list[int]]:
        totals = [of_leaves]
        for layer in self.layers:
            below = totals[-1]
            totals.append(
                [below[nw] + below[ne] + below[sw] + below[se] for nw, ne, sw, se in layer]
            )
        return totals

    def placed_leaves(self) -> list[tuple[int, int, int]]:
        """Return the column, row and index of each of the `leaf_count` leaves, in no order."""
        placed = [(0, 0, self.root)] if self.root else []
        for layer in reversed(self.layers):
            placed = [
                (2 * column + i, 2 * row + j, child)
                for column, row, node in placed
                for (i, j), child in zip(QUADRANTS, layer[node], strict=True)
                if child
            ]
        return placed

    def edge(self, axis: int, far: bool) -> int:
        """Find the first occupied column (axis 0) or row (axis 1), or the last one if `far`."""
        nodes, position = {self.root}, 0
        for layer in reversed(self.layers):
            sides = [{layer[n][q] for n in nodes for q in half} - {0} for half in HALVES[axis]]
            side = far if sides[far] else not far
            nodes, position = sides[side], 2 * position + side
        bits = reduce(or_, (self.leaves[node] for node in nodes))
        lines = leaf.occupied_rows(bits) if axis else leaf.occupied_columns(bits)
        return position * leaf.SIDE + (lines if far else lines & -lines).bit_length() - 1

    def node_at(self, height: int, column: int, row: int) -> int:
        """Find the node in that column and row of the squares of that height; 0 if outside."""
        depth = self.height - height
        if column >> depth or row >> depth:
            return 0
        node = self.root
        for bit in reversed(range(depth)):
            node = self.children(height + bit + 1, node)[(column >> bit & 1) + 2 * (row >> bit & 1)]
        return node

    def nodes_around(self, x: int, y: int, height: int) -> Quad:
        """Find the four nodes of that height which a square of their size at (x, y) overlaps."""
        side = leaf.SIDE << height
        nw, ne, sw, se = (self.node_at(height, x // side + i, y // side + j) for i, j in QUADRANTS)
        return nw, ne, sw, se

    def raised(self, height: int) -> Quadtree:
        """Put the same cells in the north-west corner of a tree of at least that height."""
        lone_child = [EMPTY, (1, 0, 0, 0)] if self.root else [EMPTY]
        return Quadtree(self.leaves, [*self.layers, *[lone_child] * (height - self.height)])

    def lowered(self, height: int) -> Quadtree:
        """Drop the layers above that height. None of them may have a second occupied node."""
        return Quadtree(self.leaves, self.layers[:height])

    def reflected(self, order: Quad) -> Quadtree:
        """Apply FLIP_X, FLIP_Y or TRANSPOSE to the whole square."""
        a, b, c, d = order
        return Quadtree(
            list(map(_REFLECT[order], self.leaves)),
            [[(quad[a], quad[b], quad[c], quad[d]) for quad in layer] for layer in self.layers],
        )

    def renumbered(self) -> Quadtree:
        """Number the nodes in the order in which the layer above first names them.

        The numbers then depend on the cells alone, and not on how the tree was made.
        """
        return build(self.root, self.height, self.children, self.leaves.__getitem__)

    def window(self, x: int, y: int, height: int) -> Quadtree:
        """Cut out the square of that height whose corner is at (x, y), at any alignment.

        A square of the new tree overlaps at most four of the old one. Those four are its task.
        """
        tree = self.raised(height)
        if (x, y) == (0, 0) and height == tree.height:
            return tree

        def divide(height: int, around: Quad) -> Iterable[Quad]:
            half = leaf.SIDE << (height - 1)
            nw, ne, sw, se = (tree.children(height, node) for node in around)
            grid = nw[:2] + ne[:2] + nw[2:] + ne[2:] + sw[:2] + se[:2] + sw[2:] + se[2:]
            first = bool(x & half) + 4 * bool(y & half)
            # A side that the window does not reach into would only keep equal tasks apart.
            east, south = x % half != 0, y % half != 0
            return [
                (grid[i], grid[i + 1] * east, grid[i + 4] * south, grid[i + 5] * (east and south))
                for i in (first, first + 1, first + 4, first + 5)
            ]

        around = tree.nodes_around(x, y, height)
        cut, leaves = leaf.Window(x % leaf.SIDE, y % leaf.SIDE).cut, tree.leaves
        return build(around, height, divide, lambda four: cut(*(leaves[i] for i in four)))

    def cropped(self, left: int, top: int, right: int, bottom: int) -> Quadtree:
        """Keep only the cells with left <= x < right and top <= y < bottom."""

        def part(node: int, side: int, left: int, top: int, right: int, bottom: int) -> Part:
            box = max(left, 0), max(top, 0), min(right, side), min(bottom, side)
            return (node, box) if node and box[0] < box[2] and box[1] < box[3] else (0, EMPTY)

        def divide(height: int, task: Part) -> Iterable[Part]:
            node, (left, top, right, bottom) = task
            half = leaf.SIDE << (height - 1)
            corners = ((i * half, j * half) for i, j in QUADRANTS)
            return [
                part(child, half, left - x, top - y, right - x, bottom - y)
                for child, (x, y) in zip(self.children(height, node), corners, strict=True)
            ]

        whole = part(self.root, self.side, left, top, right, bottom)
        return build(
            whole, self.height, divide, lambda t: self.leaves[t[0]] & leaf.rectangle(*t[1])
        )

    def combined(self, operation: Operation, other: Quadtree) -> Quadtree:
        """Apply a set operation to this tree and another of the same height in the same place."""

        def divide(height: int, pair: tuple[int, int]) -> Iterable[tuple[int, int]]:
            return zip(self.children(height, pair[0]), other.children(height, pair[1]), strict=True)

        def solve(pair: tuple[int, int]) -> int:
            return int(operation(self.leaves[pair[0]], other.leaves[pair[1]]))

        return build((self.root, other.root), self.height, divide, solve)


class PlacedTree(NamedTuple):
    """A tree whose top-left cell lies at (x, y)."""

    tree: Quadtree
    x: int
    y: int

    def square(self, x: int, y: int, height: int) -> Quadtree:
        """Return the cells in the square at (x, y), as a tree of that height."""
        return self.tree.window(x - self.x, y - self.y, height)


def build(
    root: Task,
    height: int,
    divide: Callable[[int, Task], Iterable[Task]],
    solve: Callable[[Task], int],
) -> Quadtree:
    """Make a tree by divide and conquer, doing equal tasks once.

    A task stands for a square. `divide(height, task)` gives the tasks of its four quadrants,
    and `solve(task)` the bits of a leaf.
    """
    tasks: Iterable[Task] = [root]
    plans: list[list[list[int]]] = []
    allowance = MAX_TREE_NODES
    for level in range(height, 0, -1):
        numbers: dict[Task, int] = {}
        plans.append([])
        for task in tasks:
            plans[-1].append([numbers.setdefault(t, len(numbers)) for t in divide(level, task)])
            if len(numbers) > allowance:
                raise _too_intricate()
        allowance -= len(numbers)
        tasks = numbers

    leaves, indices = intern(map(solve, tasks), 0)
    layers = []
    for plan in reversed(plans):
        quads = [(indices[nw], indices[ne], indices[sw], indices[se]) for nw, ne, sw, se in plan]
        layer, indices = intern(quads, EMPTY)
        layers.append(layer)
    return Quadtree(leaves, layers)


def assemble(placed_bits: Mapping[Cell, int]) -> Quadtree:
    """Make the lowest tree that has each leaf at its (column, row), none of which is negative."""
    leaves, indices = intern(placed_bits.values(), 0)
    placed = {place: index for place, index in zip(placed_bits, indices, strict=True) if index}
    layers = []
    allowance = MAX_TREE_NODES + 2 * len(placed)  # only leaves that lie far apart can exceed it
    while placed.keys() - {(0, 0)}:
        if (allowance := allowance - len(placed)) < 0:
            raise _too_intricate()
        parents: dict[Cell, list[int]] = {}
        for (column, row), index in placed.items():
            quadrants = parents.setdefault((column >> 1, row >> 1), [0, 0, 0, 0])
            quadrants[(column & 1) + 2 * (row & 1)] = index
        layer, indices = intern([(nw, ne, sw, se) for nw, ne, sw, se in parents.values()], EMPTY)
        layers.append(layer)
        placed = dict(zip(parents, indices, strict=True))
    return Quadtree(leaves, layers)


def require_memory(size: int) -> None:
    """Refuse to build a tree that needs `size` bytes, if that is too much for this process.

    A tree may take three quarters of what the process may use. That is more than an engine gets
    by default, so that an engine's result can be saved and read again.
    """
    if size > _SURELY_FITS and size > (allowance := resources.default_memory_budget() * 3 // 2):
        raise LimitError(
            f"the pattern is too intricate: this needs over {allowance >> 20:,} MiB of memory"
        )


def _too_intricate() -> LimitError:
    return LimitError(f"the pattern is too intricate: this needs over {MAX_TREE_NODES:,} nodes")


def intern(items: Iterable[Item], empty: Item) -> tuple[list[Item], list[int]]:
    """Return the distinct items with `empty` first, and the index of each item among them."""
    distinct = {empty: 0}
    indices = [distinct.setdefault(item, len(distinct)) for item in items]
    return list(distinct), indices
