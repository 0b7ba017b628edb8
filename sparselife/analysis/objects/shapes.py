"""Small sets of cells: moving them, and finding which of them lie together."""

from collections.abc import Iterable, Iterator, Set
from itertools import product
from typing import NamedTuple

from sparselife.cells import Cell

Shape = frozenset[Cell]

_WITHIN_ONE = tuple(product((-1, 0, 1), repeat=2))
_WITHIN_TWO = tuple(product(range(-2, 3), repeat=2))


class Box(NamedTuple):
    """A rectangle, with its edges included."""

    left: int
    top: int
    right: int
    bottom: int

    def shifted(self, dx: int, dy: int) -> "Box":
        return Box(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def overlaps(self, other: "Box") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom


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
    return frozenset([(x + dx, y + dy) for x, y in cells for dx, dy in _WITHIN_ONE])


def clusters(cells: Set[Cell]) -> Iterator[Shape]:
    """Yield the smallest groups such that no cell has neighbours in two of them."""
    remaining = set(cells)
    for seed in sorted(cells):
        if seed in remaining:
            remaining.remove(seed)
            cluster = [seed]
            for x, y in cluster:  # the list grows as neighbours are found
                near = remaining.intersection([(x + dx, y + dy) for dx, dy in _WITHIN_TWO])
                remaining -= near
                cluster += near
            yield frozenset(cluster)
