"""Which rectangle of cells a picture shows, and at what zoom."""

from fractions import Fraction
from typing import NamedTuple

from sparselife.cells import Bounds, Cell
from sparselife.rules import Grid

_SMALL_GRID = 256  # cells a side
_GRID_TO_PATTERN = 8
_EMPTY_EXTENT = Bounds(-4, -4, 8, 8)


class Edges(NamedTuple):
    """A rectangle in a picture. `right` and `bottom` are just past it."""

    left: int
    top: int
    right: int
    bottom: int

    def scaled(self, factor: int) -> "Edges":
        return Edges(*(edge * factor for edge in self))


def subject(bounds: Bounds | None, grid: Grid | None) -> Bounds:
    """Return the whole grid, or the bounds if there is no grid or it would dwarf the pattern."""
    box = bounds or _EMPTY_EXTENT
    if not grid:
        return box
    whole = Bounds(*grid.overlap(box))
    longest_shown = max(_SMALL_GRID, _GRID_TO_PATTERN * max(box.width, box.height))
    return box if bounds and max(whole.width, whole.height) > longest_shown else whole


def union(first: Bounds | None, second: Bounds | None) -> Bounds | None:
    if not (first and second):
        return first or second
    x, y = min(first.x, second.x), min(first.y, second.y)
    right = max(first.x + first.width, second.x + second.width)
    bottom = max(first.y + first.height, second.y + second.height)
    return Bounds(x, y, right - x, bottom - y)


def centre(box: Bounds) -> Cell:
    return box.x + box.width // 2, box.y + box.height // 2


def dots(cells: int, level: int) -> int:
    """Return how many dots it takes to cover that many cells in a line."""
    return -(-cells >> level)


def level_to_fit(box: Bounds, columns: int, rows: int) -> int:
    """Return the closest zoom at which `columns` × `rows` dots hold the box."""
    return max((box.width - 1) // columns, (box.height - 1) // rows).bit_length()


def grid_in_view(grid: Grid, window: Bounds, cells_per_dot: Fraction | int) -> Edges:
    """Return the dots that a grid covers in a picture of the window.

    An edge that is out of view, or that the grid lacks, is put two dots outside the picture.
    """

    def span(start: int, size: int, shown: int) -> tuple[int, int]:
        beyond = shown // cells_per_dot + 2
        if not size:
            return -2, beyond
        first, end = start // cells_per_dot, -(-(start + size) // cells_per_dot)
        return min(max(first, -2), beyond), min(max(end, -2), beyond)

    left, right = span(grid.x.start - window.x, grid.x.size, window.width)
    top, bottom = span(grid.y.start - window.y, grid.y.size, window.height)
    return Edges(left, top, right, bottom)
