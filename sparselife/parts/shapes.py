"""Cells that are few enough to list, as plain sets: their bounds, shifts and neighbours."""

from collections import defaultdict
from collections.abc import Iterable, Set
from itertools import product

from sparselife.cells import Bounds, Cell, Cells
from sparselife.errors import LimitError

Shape = frozenset[Cell]

_NEIGHBOURHOOD = tuple(product((-1, 0, 1), repeat=2))

MAX_LISTED_CELLS = 5_000_000


def bounds_of(cells: Iterable[Cell]) -> Bounds:
    xs, ys = zip(*cells, strict=True)
    return Bounds.from_edges(min(xs), min(ys), max(xs) + 1, max(ys) + 1)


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
    return frozenset([(x + dx, y + dy) for x, y in cells for dx, dy in _NEIGHBOURHOOD])


def by_square(cells: Iterable[Cell], side: int) -> dict[Cell, list[Cell]]:
    """Sort the cells into the squares of that side, by column and row."""
    squares = defaultdict(list)
    for x, y in cells:
        squares[x // side, y // side].append((x, y))
    return dict(squares)


def listed(cells: Cells, job: str) -> frozenset[Cell]:
    """Return the cells as a set, or refuse the job if they are too many."""
    if cells.population > MAX_LISTED_CELLS:
        raise LimitError(f"{job} takes at most {MAX_LISTED_CELLS:,} cells: crop the pattern first")
    return cells.to_set()
