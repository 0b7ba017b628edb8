"""Small sets of cells: moving them, and finding which of them lie together."""

from collections.abc import Iterable, Iterator, Set
from itertools import product

from sparselife.cells import Cell

Shape = frozenset[Cell]

_WITHIN_ONE = tuple(product((-1, 0, 1), repeat=2))
_WITHIN_TWO = tuple(product(range(-2, 3), repeat=2))


def shifted(cells: Iterable[Cell], dx: int, dy: int) -> Shape:
    return frozenset([(x + dx, y + dy) for x, y in cells])


def corner(cells: Set[Cell]) -> Cell:
    """The top-left corner of the bounding box."""
    xs, ys = zip(*cells, strict=True)
    return min(xs), min(ys)


def normalized(cells: Set[Cell]) -> Shape:
    """Moved so that the corner is (0, 0)."""
    x, y = corner(cells)
    return shifted(cells, -x, -y)


def halo(cells: Iterable[Cell]) -> Shape:
    """The cells and their neighbours: all that they can affect in one generation."""
    return frozenset([(x + dx, y + dy) for x, y in cells for dx, dy in _WITHIN_ONE])


def clusters(cells: Set[Cell]) -> Iterator[Shape]:
    """The smallest groups such that no cell has neighbours in two of them."""
    remaining = set(cells)
    for seed in sorted(cells):
        if seed in remaining:
            remaining.remove(seed)
            cluster = [seed]
            for x, y in cluster:  # which grows meanwhile
                near = remaining.intersection([(x + dx, y + dy) for dx, dy in _WITHIN_TWO])
                remaining -= near
                cluster += near
            yield frozenset(cluster)
