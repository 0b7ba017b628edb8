"""Small sets of cells: moving them, and finding which of them lie together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import product
from typing import NamedTuple

from sparselife.analysis.budget import check_time
from sparselife.cells import Cell

Shape = frozenset[Cell]

_WITHIN = {reach: tuple(product(range(-reach, reach + 1), repeat=2)) for reach in (1, 2)}


class Box(NamedTuple):
    """A rectangle, with its edges included."""

    left: int
    top: int
    right: int
    bottom: int

    def shifted(self, dx: int, dy: int) -> "Box":
        return Box(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def transposed(self) -> "Box":
        return Box(self.top, self.left, self.bottom, self.right)

    def grown(self, margin: int) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    @property
    def longest_side(self) -> int:
        return max(self.right - self.left, self.bottom - self.top) + 1

    def holds(self, cell: Cell) -> bool:
        return self.left <= cell[0] <= self.right and self.top <= cell[1] <= self.bottom

    def overlaps(self, other: "Box") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom


def box_of(cells: Iterable[Cell]) -> Box:
    xs, ys = zip(*cells, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def hull(boxes: Iterable[Box]) -> Box:
    """Return the smallest box that holds all the boxes."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def shifted(cells: Iterable[Cell], dx: int, dy: int) -> Shape:
    return frozenset([(x + dx, y + dy) for x, y in cells])


def corner(cells: Set[Cell]) -> Cell:
    """Return the top-left corner of the bounding box."""
    xs, ys = zip(*cells, strict=True)
    return min(xs), min(ys)


def normalized(cells: Set[Cell]) -> Shape:
    """Move the cells so that their corner is (0, 0)."""
    x, y = corner(cells)
    return shifted(cells, -x, -y)


def halo(cells: Iterable[Cell]) -> Shape:
    """The cells and their neighbours: all that they can affect in one generation."""
    return frozenset([(x + dx, y + dy) for x, y in cells for dx, dy in _WITHIN[1]])


def clusters(
    cells: Set[Cell], *, distance: int = 2, seeds: Iterable[Cell] | None = None
) -> Iterator[Shape]:
    """Yield the groups of cells joined by steps of 1 or 2, or just those that hold the `seeds`.

    At distance 2 they are the smallest groups such that no cell has neighbours in two of them.
    """
    remaining, steps = set(cells), _WITHIN[distance]
    for seed in sorted(cells if seeds is None else seeds):
        if seed in remaining:
            check_time()
            remaining.remove(seed)
            cluster = [seed]
            for x, y in cluster:  # the list grows as neighbours are found
                near = remaining.intersection([(x + dx, y + dy) for dx, dy in steps])
                remaining -= near
                cluster += near
            yield frozenset(cluster)


def coarse_clusters(cells: Iterable[Cell], scale: int) -> list[Shape]:
    """Return the clusters that there are when squares of that side count as cells."""
    squares = defaultdict(list)
    for x, y in cells:
        squares[x // scale, y // scale].append((x, y))
    return [
        frozenset(cell for square in cluster for cell in squares[square])
        for cluster in clusters(squares.keys())
    ]
