"""Many cells with few near each other, as sorted arrays of coordinates.

A lone cell costs 17 bytes here. In a tree it costs a node for each doubling of the distance to
its nearest neighbour, and a union of a million such cells takes ten to a hundred times as long.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from sparselife.cells import assembly, tree
from sparselife.cells.assembly import PlacedWords
from sparselife.cells.base import FINGERPRINT_PRIME, Cells, Operation, Plane, weight
from sparselife.cells.geometry import Bounds, Cell, Transform
from sparselife.cells.integer_arrays import (
    Integers,
    batches,
    changes,
    from_least,
    integers,
    reading_order,
    shifted,
)
from sparselife.cells.leaves import PATCH_LEVEL, PATCH_SIDE
from sparselife.cells.tree import TreeCells
from sparselife.support.forks import cached_property

Coordinates = tuple[Integers, Integers, Integers]
"""The x, the y and the state of some cells."""

_BYTES_PER_CELL = 33  # two coordinates, a state, and about one node of the tree
_LISTING_COST = 8  # Listing a cell of a tree costs as much as packing this many of ours.


class ScatteredCells(Cells):
    """The cells (x + xs[i], y + ys[i]), which are distinct and in reading order.

    The least of `xs` and the least of `ys` are 0, so (x, y) is the corner of the bounds.
    """

    def __init__(self, xs: Integers, ys: Integers, states: Integers, x: int, y: int) -> None:
        (self.xs, left), (self.ys, top) = from_least(xs), from_least(ys)
        self.states, self.x, self.y = states, x + left, y + top

    def __reduce__(self) -> tuple[Any, ...]:
        return ScatteredCells, (self.xs, self.ys, self.states, self.x, self.y)

    @classmethod
    def from_coordinates(cls, xs: Integers, ys: Integers, states: Integers) -> ScatteredCells:
        """Take cells that may come in any order and more than once."""
        (xs, left), (ys, top) = from_least(xs), from_least(ys)
        if not np.all((ys[:-1] < ys[1:]) | (ys[:-1] == ys[1:]) & (xs[:-1] < xs[1:])):
            order = reading_order(xs, ys)
            order = order[changes(xs[order], ys[order])]
            xs, ys, states = xs[order], ys[order], states[order]
        return cls(xs, ys, states, left, top)

    @classmethod
    def of(cls, cells: Cells) -> ScatteredCells:
        """Return the same cells in this form. There must be few enough to list."""
        if isinstance(cells, ScatteredCells):
            return cells
        if isinstance(cells, TreeCells):
            return cls.from_coordinates(*cells.coordinates())
        listed = cells.to_states()
        xs, ys = integers([x for x, _ in listed]), integers([y for _, y in listed])
        return cls.from_coordinates(xs, ys, np.fromiter(listed.values(), np.uint8))

    @cached_property
    def plane_count(self) -> int:
        return int(self.states.max(initial=1)).bit_length()

    @property
    def population(self) -> int:
        return len(self.xs)

    @property
    def state_counts(self) -> dict[int, int]:
        counts = np.bincount(self.states).tolist()
        return {state: count for state, count in enumerate(counts) if count}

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
        across = {x: weight(x, 0) for x in set(self.xs.tolist())}
        down = {y: weight(0, y) for y in set(self.ys.tolist())}
        total = 0
        for bit, plane in enumerate(self._planes()):
            cells = zip(self.xs[plane].tolist(), self.ys[plane].tolist(), strict=True)
            total += sum(across[x] * down[y] for x, y in cells) * weight(self.x, self.y, bit)
        return total % FINGERPRINT_PRIME

    def _planes(self) -> list[Plane]:
        return [self.states & 1 << bit != 0 for bit in range(self.plane_count)]

    @cached_property
    def tree(self) -> TreeCells:
        if not self:
            return tree.from_boxes([], 0, 0, PATCH_LEVEL)
        # Patches start at multiples of 64, so that two such trees seldom need realigning.
        dx, dy = self.x % PATCH_SIDE, self.y % PATCH_SIDE
        built = assembly.from_bands(self._bands(dx, dy), self.plane_count)
        return built.shift(self.x - dx, self.y - dy)

    def _bands(self, dx: int, dy: int) -> Iterator[PlacedWords]:
        """Yield the cells (xs + dx, ys + dy) as words, some whole rows of patches at a time."""
        tops = [(self.ys[part.start] + dy & -PATCH_SIDE) - dy for part in batches(len(self.ys))]
        starts = sorted(set(self.ys.searchsorted(np.array(tops, self.ys.dtype)).tolist()))
        for start, end in pairwise([*starts, len(self.ys)]):
            xs, ys = self.xs[start:end] + dx, self.ys[start:end] + dy
            bits = np.uint64(1) << (xs % PATCH_SIDE).astype(np.uint8)
            yield PlacedWords(xs >> PATCH_LEVEL, ys, bits, self.states[start:end])

    def to_set(self) -> frozenset[Cell]:
        return frozenset(self)

    def to_states(self) -> dict[Cell, int]:
        return dict(zip(self, self.states.tolist(), strict=True))

    def state_of(self, cell: Cell) -> int:
        x, y = cell[0] - self.x, cell[1] - self.y
        row = _between(self.ys, y, y + 1)
        return int(self.states[row][_between(self.xs[row], x, x + 1)].sum())

    def __iter__(self) -> Iterator[Cell]:
        for part in batches(self.population):
            xs, ys = shifted(self.xs[part], self.x), shifted(self.ys[part], self.y)
            yield from zip(xs.tolist(), ys.tolist(), strict=True)

    def shift(self, dx: int, dy: int) -> ScatteredCells:
        return ScatteredCells(self.xs, self.ys, self.states, self.x + dx, self.y + dy)

    def crop(self, window: Bounds) -> ScatteredCells:
        left, top = window.x - self.x, window.y - self.y
        rows = _between(self.ys, top, top + window.height)
        xs, ys, states = self.xs[rows], self.ys[rows], self.states[rows]
        parts = []
        for part in batches(len(xs)):
            inside = np.flatnonzero((left <= xs[part]) & (xs[part] < left + window.width))
            parts.append((xs[part][inside], ys[part][inside], states[part][inside]))
        return _joined(parts, self.x, self.y)

    def transformed(self, transform: Transform) -> ScatteredCells:
        a, b, c, d = transform
        xs, ys = a * self.xs + b * self.ys, c * self.xs + d * self.ys
        (corner,) = transform.apply([(self.x, self.y)])
        return self.from_coordinates(xs, ys, self.states).shift(*corner)

    def with_planes(self, change: Callable[[Sequence[Plane], Plane], list[Plane]]) -> Cells:
        states = np.zeros_like(self.states)
        for bit, plane in enumerate(change(self._planes(), self.states != 0)):
            states |= plane.view(np.uint8) << bit
        kept = np.flatnonzero(states)
        return ScatteredCells(self.xs[kept], self.ys[kept], states[kept], self.x, self.y)

    def absorbs(self, other: Cells) -> bool:
        if isinstance(other, TreeCells):
            return other.population * _LISTING_COST <= self.population
        return True

    def combine(self, operation: Operation, other: Cells) -> Cells:
        if not self.absorbs(other):
            return self.tree.combine(operation, other)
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
        xs, ys = shifted(self.xs[rows], self.x - x), shifted(self.ys[rows], self.y - y)
        return xs, ys, self.states[rows]


def _merged(operation: Operation, ours: Coordinates, theirs: Coordinates) -> Coordinates:
    xs, ys, states = map(np.concatenate, zip(ours, theirs, strict=True))
    order = reading_order(xs, from_least(ys)[0])
    xs, ys, states, is_ours = xs[order], ys[order], states[order], order < len(ours[0])
    is_first = changes(xs, ys)
    # A cell that both have stands twice in a row, and ours comes first.
    following = np.roll(states * ~is_first, -1)
    states = operation(states * is_ours, states * ~is_ours | following)
    kept = is_first & (states != 0)
    return xs[kept], ys[kept], states[kept]


def _joined(parts: list[Coordinates], x: int, y: int) -> ScatteredCells:
    """Join parts that follow each other in reading order."""
    nothing = np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.uint8)
    xs, ys, states = map(np.concatenate, zip(nothing, *parts, strict=True))
    return ScatteredCells(xs, ys, states, x, y)


def _end(ascending: Integers) -> int:
    return int(ascending[-1]) + 1 if len(ascending) else 0


def _between(ascending: Integers, low: int, high: int) -> slice:
    """Find the values with low <= value < high, where no value is negative."""
    # Limits beyond int64 would make NumPy convert the whole array.
    end = _end(ascending)
    limits = np.array([min(max(limit, 0), end) for limit in (low, high)], ascending.dtype)
    return slice(*ascending.searchsorted(limits))
