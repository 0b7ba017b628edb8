"""Cells that are few enough to list, as plain sets: their bounds, shifts and neighbours."""

from collections.abc import Iterable, Set
from itertools import product

from sparselife.cells import Bounds, Cell, Cells
from sparselife.errors import LimitError, warn
from sparselife.rules import Rule
from sparselife.rules.grid import PLANE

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


def listed(cells: Cells, job: str) -> frozenset[Cell]:
    """Return the cells as a set, or refuse the job if they are too many."""
    if cells.population > MAX_LISTED_CELLS:
        raise LimitError(f"{job} takes at most {MAX_LISTED_CELLS:,} cells: crop the pattern first")
    return cells.to_set()


def warn_of_joined_edges(cells: Cells, rule: Rule, job: str) -> None:
    """Warn if cells lie on an edge that is joined to another, which the job does not cross."""
    if rule.grid and rule.grid.topology != PLANE and cells.bounds:
        x, y, width, height = cells.bounds
        if rule.grid.on_edge((x, y)) or rule.grid.on_edge((x + width - 1, y + height - 1)):
            warn(
                f"{job} does not look across the joined edges of {rule}, and cells lie on them: "
                "an object that crosses an edge counts as separate pieces until it has moved clear"
            )
