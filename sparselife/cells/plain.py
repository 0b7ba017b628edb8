"""The plain form: a frozenset of (x, y), with a row index built on demand."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from sparselife.cells import thresholds
from sparselife.cells.base import FINGERPRINT_PRIME, Cells, swapped, weight
from sparselife.cells.geometry import Bounds, Cell
from sparselife.cells.packed import PackedCells
from sparselife.cells.quadtree import Operation, PlacedTree
from sparselife.support.forks import cached_property

_BYTES_PER_CELL = 150  # a tuple, its two integers, and a slot of the set


class PlainCells(Cells):
    def __init__(self, cells: Iterable[Cell] = ()) -> None:
        self._cells = frozenset(cells)

    def __reduce__(self) -> tuple[Any, ...]:
        return PlainCells, (self._cells,)

    @property
    def population(self) -> int:
        return len(self._cells)

    @property
    def memory(self) -> int:
        return _BYTES_PER_CELL * self.population

    @cached_property
    def bounds(self) -> Bounds | None:
        if not self._cells:
            return None
        xs, ys = zip(*self._cells, strict=True)
        left, top = min(xs), min(ys)
        return Bounds(left, top, max(xs) - left + 1, max(ys) - top + 1)

    @cached_property
    def fingerprint(self) -> int:
        return sum(weight(x, y) for x, y in self._cells) % FINGERPRINT_PRIME

    @cached_property
    def placed_tree(self) -> PlacedTree:
        if thresholds.repays_numpy(self.population):
            return self._scattered.placed_tree
        return PackedCells.from_cells(self._cells).placed_tree

    @property
    def has_tree(self) -> bool:
        """Whether `placed_tree` has been built already."""
        return "placed_tree" in vars(self)

    @cached_property
    def _scattered(self) -> Cells:
        """The same cells in sorted arrays, which serve a large set better than `_rows` does."""
        from sparselife.cells.scattered import ScatteredCells

        return ScatteredCells.of(self)

    @cached_property
    def _rows(self) -> Any:
        """The row index: a SortedDict from y to the sorted x of that row."""
        from sortedcontainers import SortedDict

        rows = defaultdict(list)
        for x, y in sorted(self._cells):
            rows[y].append(x)
        return SortedDict(rows)

    def to_set(self) -> frozenset[Cell]:
        return self._cells

    def __contains__(self, cell: Cell) -> bool:
        return cell in self._cells

    def __iter__(self) -> Iterator[Cell]:
        return ((x, y) for y, xs in self._rows.items() for x in xs)

    def shift(self, dx: int, dy: int) -> PlainCells:
        return PlainCells((x + dx, y + dy) for x, y in self._cells)

    def crop(self, window: Bounds) -> Cells:
        if self.population >= thresholds.IMPORT_STEPS:
            return self._scattered.crop(window)
        left, top, width, height = window
        rows = ((y, self._rows[y]) for y in self._rows.irange(top, top + height - 1))
        return PlainCells(
            (x, y)
            for y, xs in rows
            for x in xs[bisect_left(xs, left) : bisect_left(xs, left + width)]
        )

    def flip_x(self) -> PlainCells:
        return PlainCells((-x, y) for x, y in self._cells)

    def flip_y(self) -> PlainCells:
        return PlainCells((x, -y) for x, y in self._cells)

    def transpose(self) -> PlainCells:
        return PlainCells((y, x) for x, y in self._cells)

    def combine(self, operation: Operation, other: Cells) -> Cells:
        if isinstance(other, PlainCells):
            return PlainCells(operation(self._cells, other._cells))
        if other.absorbs(self):
            return other.combine(swapped(operation), self)
        return PackedCells(*self.placed_tree).combine(operation, other)
