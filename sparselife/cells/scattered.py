"""The scattered form: sorted arrays of coordinates, for many cells with few near each other.

A lone cell costs 16 bytes here. In a tree it costs a node for each doubling of the distance to
its nearest neighbour.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from sparselife.cells import assembly, leaf, thresholds
from sparselife.cells.assembly import PlacedWords
from sparselife.cells.base import FINGERPRINT_PRIME, Cells, weight
from sparselife.cells.geometry import Bounds, Cell
from sparselife.cells.integer_arrays import (
    Integers,
    batches,
    changes,
    from_least,
    integers,
    reading_order,
    shifted,
)
from sparselife.cells.packed import PackedCells
from sparselife.cells.quadtree import Operation, PlacedTree
from sparselife.support.forks import cached_property

Coordinates = tuple[Integers, Integers]
"""The x and the y of some cells."""

_BYTES_PER_CELL = 32  # two coordinates, and about one node of the tree
_LISTING_COST = 8  # listing a cell of a tree costs as much as packing this many of ours


class ScatteredCells(Cells):
    """The cells (x + xs[i], y + ys[i]), which are distinct and in reading order.

    The least of `xs` and the least of `ys` are 0, so (x, y) is the corner of the bounds.
    """

    def __init__(self, xs: Integers, ys: Integers, x: int = 0, y: int = 0) -> None:
        (self.xs, left), (self.ys, top) = from_least(xs), from_least(ys)
        self.x, self.y = x + left, y + top

    def __reduce__(self) -> tuple[Any, ...]:
        return ScatteredCells, (self.xs, self.ys, self.x, self.y)

    @classmethod
    def from_coordinates(cls, xs: Integers, ys: Integers, x: int = 0, y: int = 0) -> ScatteredCells:
        """Make the set of cells that may come in any order and more than once."""
        (xs, left), (ys, top) = from_least(xs), from_least(ys)
        if not np.all((ys[:-1] < ys[1:]) | (ys[:-1] == ys[1:]) & (xs[:-1] < xs[1:])):
            order = reading_order(xs, ys)
            order = order[changes(xs[order], ys[order])]
            xs, ys = xs[order], ys[order]
        return cls(xs, ys, x + left, y + top)

    @classmethod
    def of(cls, cells: Cells) -> ScatteredCells:
        """Return the same cells in this form. There must be few enough to list."""
        if isinstance(cells, ScatteredCells):
            return cells
        listed = cells.to_set()
        xs, ys = [x for x, _ in listed], [y for _, y in listed]
        return cls.from_coordinates(integers(xs), integers(ys))

    @property
    def population(self) -> int:
        return len(self.xs)

    @property
    def memory(self) -> int:
        return _BYTES_PER_CELL * self.population

    @cached_property
    def bounds(self) -> Bounds | None:
        if not self:
            return None
        return Bounds(self.x, self.y, int(self.xs.max()) + 1, int(self.ys[-1]) + 1)

    @cached_property
    def fingerprint(self) -> int:
        columns, rows = self.xs.tolist(), self.ys.tolist()
        across = {x: weight(x, 0) for x in set(columns)}
        down = {y: weight(0, y) for y in set(rows)}
        total = sum(across[x] * down[y] for x, y in zip(columns, rows, strict=True))
        return total * weight(self.x, self.y) % FINGERPRINT_PRIME

    @cached_property
    def placed_tree(self) -> PlacedTree:
        if not (self and thresholds.repays_numpy(self.population)):
            return PackedCells.from_cells(self).placed_tree
        # As in the plain form, leaves start at multiples of 64. Trees then seldom need realigning.
        dx, dy = self.x % leaf.SIDE, self.y % leaf.SIDE
        tree, x, y = assembly.from_bands(self._bands(dx, dy))
        return PlacedTree(tree, self.x - dx + x, self.y - dy + y)

    def _bands(self, dx: int, dy: int) -> Iterator[PlacedWords]:
        """Yield the cells (xs + dx, ys + dy) as words, some whole rows of leaves at a time."""
        tops = [(self.ys[part.start] + dy & -leaf.SIDE) - dy for part in batches(len(self.ys))]
        starts = sorted(set(self.ys.searchsorted(np.array(tops, self.ys.dtype)).tolist()))
        for start, end in pairwise([*starts, len(self.ys)]):
            xs, ys = self.xs[start:end] + dx, self.ys[start:end] + dy
            bits = np.uint64(1) << (xs % leaf.SIDE).astype(np.uint8)
            yield PlacedWords(xs >> leaf.LEVEL, ys, bits)

    def to_set(self) -> frozenset[Cell]:
        return frozenset(self)

    def __contains__(self, cell: Cell) -> bool:
        x, y = cell[0] - self.x, cell[1] - self.y
        xs = self.xs[_between(self.ys, y, y + 1)]
        return len(xs[_between(xs, x, x + 1)]) > 0

    def __iter__(self) -> Iterator[Cell]:
        for part in batches(self.population):
            xs, ys = shifted(self.xs[part], self.x), shifted(self.ys[part], self.y)
            yield from zip(xs.tolist(), ys.tolist(), strict=True)

    def shift(self, dx: int, dy: int) -> ScatteredCells:
        return ScatteredCells(self.xs, self.ys, self.x + dx, self.y + dy)

    def crop(self, window: Bounds) -> ScatteredCells:
        left, top = window.x - self.x, window.y - self.y
        rows = _between(self.ys, top, top + window.height)
        xs, ys = self.xs[rows], self.ys[rows]
        parts = []
        for part in batches(len(xs)):
            inside = np.flatnonzero((left <= xs[part]) & (xs[part] < left + window.width))
            parts.append((xs[part][inside], ys[part][inside]))
        return _joined(parts, self.x, self.y)

    def flip_x(self) -> ScatteredCells:
        return self.from_coordinates(-self.xs, self.ys, -self.x, self.y)

    def flip_y(self) -> ScatteredCells:
        return self.from_coordinates(self.xs, -self.ys, self.x, -self.y)

    def transpose(self) -> ScatteredCells:
        return self.from_coordinates(self.ys, self.xs, self.y, self.x)

    def absorbs(self, other: Cells) -> bool:
        if isinstance(other, PackedCells):
            return other.population * _LISTING_COST <= self.population
        return True

    def combine(self, operation: Operation, other: Cells) -> Cells:
        if not self.absorbs(other):
            return PackedCells(*self.placed_tree).combine(operation, other)
        both = self, self.of(other)
        x, y = min(c.x for c in both), min(c.y for c in both)
        # Bands of whole rows are merged one by one, so that no sort grows with the population.
        tops = sorted({c.y + int(c.ys[part.start]) for c in both for part in batches(len(c.ys))})
        parts = [
            _merged(operation, *(cells._rows(top, bottom, x, y) for cells in both))
            for top, bottom in pairwise([*tops, max(c.y + _end(c.ys) for c in both)])
        ]
        return _joined(parts, x, y)

    def _rows(self, top: int, bottom: int, x: int, y: int) -> Coordinates:
        """Return the cells in the rows from `top` to just above `bottom`, relative to (x, y)."""
        rows = _between(self.ys, top - self.y, bottom - self.y)
        return shifted(self.xs[rows], self.x - x), shifted(self.ys[rows], self.y - y)


def _merged(operation: Operation, ours: Coordinates, theirs: Coordinates) -> Coordinates:
    xs, ys = map(np.concatenate, zip(ours, theirs, strict=True))
    order = reading_order(xs, from_least(ys)[0])
    xs, ys, is_ours = xs[order], ys[order], order < len(ours[0])
    is_first = changes(xs, ys)
    is_shared = ~np.roll(is_first, -1)  # a cell of both sets stands twice in a row
    kept = is_first & operation(is_ours | is_shared, ~is_ours | is_shared)
    return xs[kept], ys[kept]


def _joined(parts: list[Coordinates], x: int, y: int) -> ScatteredCells:
    """Make one set of parts that follow each other in reading order."""
    nothing = np.zeros(0, np.int64)
    xs, ys = map(np.concatenate, zip((nothing, nothing), *parts, strict=True))
    return ScatteredCells(xs, ys, x, y)


def _end(ascending: Integers) -> int:
    return int(ascending[-1]) + 1 if len(ascending) else 0


def _between(ascending: Integers, low: int, high: int) -> slice:
    """Find the values with low <= value < high, where no value is negative."""
    # Limits beyond int64 would make NumPy convert the whole array.
    end = _end(ascending)
    limits = np.array([min(max(limit, 0), end) for limit in (low, high)], ascending.dtype)
    return slice(*ascending.searchsorted(limits))
