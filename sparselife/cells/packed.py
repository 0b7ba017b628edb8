"""The packed form: a quadtree and the position of its corner, for sets too large to list."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from operator import mul
from typing import Any

from sparselife.cells import leaf, quadtree, thresholds
from sparselife.cells.base import FINGERPRINT_PRIME, Cells, swapped, weight
from sparselife.cells.geometry import Bounds, Cell
from sparselife.cells.quadtree import QUADRANTS, Operation, PlacedTree, Quadtree
from sparselife.support.forks import cached_property

_NORTH_SOUTH = quadtree.HALVES[1]


class PackedCells(Cells):
    def __init__(self, tree: Quadtree, x: int = 0, y: int = 0) -> None:
        self.tree = tree
        self.x = x
        self.y = y

    def __reduce__(self) -> tuple[Any, ...]:
        return PackedCells, (self.tree, self.x, self.y)

    @classmethod
    def from_cells(cls, cells: Iterable[Cell]) -> PackedCells:
        """Pack a few cells, in leaves that start at multiples of 64."""
        leaves: defaultdict[Cell, int] = defaultdict(int)
        for x, y in cells:
            leaves[x // leaf.SIDE, y // leaf.SIDE] |= leaf.bit(x % leaf.SIDE, y % leaf.SIDE)
        return cls.from_leaves(leaves)

    @classmethod
    def from_leaves(cls, leaves: Mapping[Cell, int], x: int = 0, y: int = 0) -> PackedCells:
        """Pack leaves by (column, row), where the leaf at (0, 0) has its corner at (x, y)."""
        left = min((column for column, _ in leaves), default=0)
        top = min((row for _, row in leaves), default=0)
        if left or top:
            leaves = {(column - left, row - top): bits for (column, row), bits in leaves.items()}
        return cls(quadtree.assemble(leaves), x + left * leaf.SIDE, y + top * leaf.SIDE)

    @property
    def placed_tree(self) -> PlacedTree:
        return PlacedTree(self.tree, self.x, self.y)

    @property
    def population(self) -> int:
        return self.tree.populations[-1][self.tree.root]

    @property
    def memory(self) -> int:
        return self.tree.memory

    def __bool__(self) -> bool:
        return self.tree.root != 0

    @cached_property
    def bounds(self) -> Bounds | None:
        if not self:
            return None
        left, right = (self.tree.edge(0, far) for far in (False, True))
        top, bottom = (self.tree.edge(1, far) for far in (False, True))
        return Bounds(self.x + left, self.y + top, right - left + 1, bottom - top + 1)

    @cached_property
    def fingerprint(self) -> int:
        row_weights = [weight(0, y) for y in range(leaf.SIDE)]
        sums = [sum(map(mul, leaf.rows(bits), row_weights)) for bits in self.tree.leaves]
        east, south = weight(leaf.SIDE, 0), weight(0, leaf.SIDE)
        for layer in self.tree.layers:
            sums = [
                (sums[nw] + east * sums[ne] + south * (sums[sw] + east * sums[se]))
                % FINGERPRINT_PRIME
                for nw, ne, sw, se in layer
            ]
            east, south = east * east % FINGERPRINT_PRIME, south * south % FINGERPRINT_PRIME
        return sums[self.tree.root] * weight(self.x, self.y) % FINGERPRINT_PRIME

    def to_set(self) -> frozenset[Cell]:
        return frozenset(
            (self.x + column * leaf.SIDE + x, self.y + row * leaf.SIDE + y)
            for column, row, index in self.tree.placed_leaves()
            for x, y in leaf.cells(self.tree.leaves[index])
        )

    def __contains__(self, cell: Cell) -> bool:
        column, x = divmod(cell[0] - self.x, leaf.SIDE)
        row, y = divmod(cell[1] - self.y, leaf.SIDE)
        return bool(self.tree.leaves[self.tree.node_at(0, column, row)] & leaf.bit(x, y))

    def __iter__(self) -> Iterator[Cell]:
        return ((self.x + x, self.y + y) for x, y in _row_major(self.tree))

    def shift(self, dx: int, dy: int) -> PackedCells:
        return PackedCells(self.tree, self.x + dx, self.y + dy)

    def crop(self, window: Bounds) -> PackedCells:
        left, top = window.x - self.x, window.y - self.y
        tree = self.tree.cropped(left, top, left + window.width, top + window.height)
        return PackedCells(tree, self.x, self.y)._lowered()

    def _lowered(self) -> PackedCells:
        """Drop the roots that have one child, or a tree would grow with every operation."""
        tree, x, y = self.tree, self.x, self.y
        layers = list(tree.layers) if self else []
        while layers and layers[-1][-1].count(0) == 3:
            column, row = QUADRANTS[layers.pop()[-1].index(1)]
            half = leaf.SIDE << len(layers)
            x, y = x + column * half, y + row * half
        return PackedCells(tree.lowered(len(layers)), x, y)

    def flip_x(self) -> PackedCells:
        tree = self.tree.reflected(quadtree.FLIP_X)
        return PackedCells(tree, 1 - self.x - tree.side, self.y)

    def flip_y(self) -> PackedCells:
        tree = self.tree.reflected(quadtree.FLIP_Y)
        return PackedCells(tree, self.x, 1 - self.y - tree.side)

    def transpose(self) -> PackedCells:
        return PackedCells(self.tree.reflected(quadtree.TRANSPOSE), self.y, self.x)

    def combine(self, operation: Operation, other: Cells) -> Cells:
        if other.absorbs(self):
            return other.combine(swapped(operation), self)
        ours, theirs = self.placed_tree, other.placed_tree
        # Keep the alignment of the larger tree, so that only the smaller one is cut anew.
        large = max(ours, theirs, key=lambda placed: placed.tree.node_count)
        small = theirs if large is ours else ours
        unit = large.tree.side
        x = large.x + min(0, (small.x - large.x) // unit * unit)
        y = large.y + min(0, (small.y - large.y) // unit * unit)
        span = max(max(c.x - x, c.y - y) + c.tree.side for c in (large, small))
        height = (span - 1).bit_length() - leaf.LEVEL
        first, second = (_square(placed, x, y, height) for placed in (ours, theirs))
        first = _ready_for(first, first.node_count + second.node_count)
        return PackedCells(first.combined(operation, second), x, y)._lowered()


def _square(placed: PlacedTree, x: int, y: int, height: int) -> Quadtree:
    tree = _ready_for(placed.tree, placed.tree.node_count)
    return tree.window(x - placed.x, y - placed.y, height)


def _ready_for(tree: Quadtree, nodes: int) -> Quadtree:
    """Put a tree into arrays if an operation on it is about to visit that many nodes."""
    if not thresholds.repays_numpy(quadtree.STEPS_PER_NODE * nodes, tree.height):
        return tree
    from sparselife.cells.array_tree import ArrayQuadtree

    return ArrayQuadtree.of(tree)


def _row_major(tree: Quadtree) -> Iterator[Cell]:
    """Yield the cells of a tree in reading order. Even one row may be too long to list."""
    for band, nodes in _bands(tree):
        occupied = _occupied_rows(tree, band, nodes)
        for y in leaf.set_bits(occupied[-1][tree.root]):
            pending = [(tree.height, tree.root, 0)]
            while pending:
                height, node, column = pending.pop()
                if not occupied[height][node] >> y & 1:
                    continue
                if height:
                    west, east = _in_band(tree, height, node, band)
                    pending += (height - 1, east, 2 * column + 1), (height - 1, west, 2 * column)
                else:
                    for x in leaf.set_bits(leaf.row(tree.leaves[node], y)):
                        yield column * leaf.SIDE + x, band * leaf.SIDE + y


def _bands(tree: Quadtree) -> Iterator[tuple[int, list[set[int]]]]:
    """Yield each occupied row of leaves from the top, and the nodes that it crosses by height."""
    pending = [(0, [{tree.root}])] if tree.root else []
    while pending:
        band, nodes = pending.pop()
        height = tree.height + 1 - len(nodes)
        if not height:
            yield band, nodes
            continue
        for south in (1, 0):
            below = {tree.children(height, n)[q] for n in nodes[0] for q in _NORTH_SOUTH[south]}
            if below := below - {0}:
                pending.append((2 * band + south, [below, *nodes]))


def _occupied_rows(tree: Quadtree, band: int, nodes: list[set[int]]) -> list[dict[int, int]]:
    """For each node that a band crosses, by height, mark the rows in which it has cells."""
    masks = [{0: 0} | {node: leaf.occupied_rows(tree.leaves[node]) for node in nodes[0]}]
    for height in range(1, tree.height + 1):
        halves = {node: _in_band(tree, height, node, band) for node in nodes[height]}
        below = masks[-1]
        masks.append({0: 0} | {n: below[west] | below[east] for n, (west, east) in halves.items()})
    return masks


def _in_band(tree: Quadtree, height: int, node: int, band: int) -> tuple[int, int]:
    nw, ne, sw, se = tree.children(height, node)
    return (sw, se) if band >> (height - 1) & 1 else (nw, ne)
