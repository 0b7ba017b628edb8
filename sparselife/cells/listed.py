"""A few cells: a frozenset of (x, y) for each plane, with an index of the rows built on demand."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from sparselife.cells.base import FINGERPRINT_PRIME, Cells, Operation, Plane, swapped, weight
from sparselife.cells.geometry import Bounds, Cell, Transform
from sparselife.support.forks import cached_property

if TYPE_CHECKING:
    from sparselife.cells.tree import TreeCells

MANY_CELLS = 60_000
"""From this many cells on, NumPy repays the time that it takes to import."""

_BYTES_PER_CELL = 150  # a tuple, its two integers, and a slot of the set
_NO_CELLS: frozenset[Cell] = frozenset()


class ListedCells(Cells):
    """The cells of the first plane, and of any higher ones. No plane at the top is empty."""

    def __init__(self, cells: Iterable[Cell] = (), *higher: Iterable[Cell]) -> None:
        self.planes = frozenset(cells), *map(frozenset, higher)
        while len(self.planes) > 1 and not self.planes[-1]:
            self.planes = self.planes[:-1]
        self._occupied = _NO_CELLS.union(*self.planes) if higher else self.planes[0]

    @classmethod
    def from_states(cls, states: Mapping[Cell, int]) -> ListedCells:
        bits = range(max(states.values(), default=0).bit_length())
        return cls(*([cell for cell, state in states.items() if state >> bit & 1] for bit in bits))

    def __reduce__(self) -> tuple[Any, ...]:
        return ListedCells, self.planes

    @property
    def plane_count(self) -> int:
        return len(self.planes)

    @property
    def population(self) -> int:
        return len(self._occupied)

    @property
    def state_counts(self) -> dict[int, int]:
        return dict(sorted(Counter(self.to_states().values()).items()))

    @property
    def memory(self) -> int:
        return _BYTES_PER_CELL * self.population

    @cached_property
    def bounds(self) -> Bounds | None:
        if not self._occupied:
            return None
        xs, ys = zip(*self._occupied, strict=True)
        return Bounds.from_edges(min(xs), min(ys), max(xs) + 1, max(ys) + 1)

    @cached_property
    def fingerprint(self) -> int:
        weights = (weight(x, y, bit) for bit, plane in enumerate(self.planes) for x, y in plane)
        return sum(weights) % FINGERPRINT_PRIME

    @cached_property
    def rows(self) -> Any:
        """A SortedDict from each occupied y to the ascending x of that row."""
        from sortedcontainers import SortedDict

        rows = defaultdict(list)
        for x, y in sorted(self._occupied):
            rows[y].append(x)
        return SortedDict(rows)

    @cached_property
    def _scattered(self) -> Cells:
        """The same cells in sorted arrays, which serve many cells better than `rows` does."""
        from sparselife.cells.scattered import ScatteredCells

        return ScatteredCells.of(self)

    @cached_property
    def tree(self) -> TreeCells:
        return self._scattered.tree

    @property
    def has_tree(self) -> bool:
        """Whether `tree` has been built already."""
        return "tree" in vars(self)

    def to_set(self) -> frozenset[Cell]:
        return self._occupied

    def to_states(self) -> dict[Cell, int]:
        states = dict.fromkeys(self.planes[0], 1)
        for bit, plane in enumerate(self.planes[1:], 1):
            for cell in plane:
                states[cell] = states.get(cell, 0) | 1 << bit
        return states

    def state_of(self, cell: Cell) -> int:
        return sum(1 << bit for bit, plane in enumerate(self.planes) if cell in plane)

    def __contains__(self, cell: Cell) -> bool:
        return cell in self._occupied

    def __iter__(self) -> Iterator[Cell]:
        return ((x, y) for y, xs in self.rows.items() for x in xs)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, ListedCells):
            return self.planes == other.planes
        return super().__eq__(other)

    __hash__ = Cells.__hash__

    def shift(self, dx: int, dy: int) -> ListedCells:
        return ListedCells(*([(x + dx, y + dy) for x, y in plane] for plane in self.planes))

    def crop(self, window: Bounds) -> Cells:
        if self.population >= MANY_CELLS:
            return self._scattered.crop(window)
        inside: set[Cell] = set()
        for y in self.rows.irange(window.y, window.bottom - 1):
            xs = self.rows[y]
            first, end = bisect_left(xs, window.x), bisect_left(xs, window.right)
            inside.update((x, y) for x in xs[first:end])
        return ListedCells(*(plane & inside for plane in self.planes))

    def transformed(self, transform: Transform) -> ListedCells:
        return ListedCells(*map(transform.apply, self.planes))

    def with_planes(self, change: Callable[[Sequence[Plane], Plane], list[Plane]]) -> ListedCells:
        return ListedCells(*change(self.planes, self._occupied))

    def combine(self, operation: Operation, other: Cells) -> Cells:
        if not isinstance(other, ListedCells):
            return other.combine(swapped(operation), self)
        pairs = zip_longest(self.planes, other.planes, fillvalue=_NO_CELLS)
        return ListedCells(*(operation(ours, theirs) for ours, theirs in pairs))
