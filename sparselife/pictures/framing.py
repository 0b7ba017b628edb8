"""Which rectangle of cells a picture shows, and at what zoom."""

from sparselife.cells import Bounds, Cell
from sparselife.pictures.density import Viewport
from sparselife.rules import Grid

_SMALL_GRID = 256  # cells a side
_GRID_TO_PATTERN = 8
_EMPTY_EXTENT = Bounds(-4, -4, 8, 8)


def subject(bounds: Bounds | None, grid: Grid | None) -> Bounds:
    """What to show of a pattern: its bounds, or its whole grid unless it would be lost in it."""
    box = bounds or _EMPTY_EXTENT
    if not grid:
        return box
    whole = Bounds(*grid.overlap(box))
    roomy = max(_SMALL_GRID, _GRID_TO_PATTERN * max(box.width, box.height))
    return box if bounds and max(whole.width, whole.height) > roomy else whole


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
    """How many dots it takes to cover that many cells in a line."""
    return -(-cells >> level)


def level_to_fit(box: Bounds, columns: int, rows: int) -> int:
    """The closest zoom at which `columns` × `rows` dots hold the box."""
    return max((box.width - 1) // columns, (box.height - 1) // rows).bit_length()


def around(box: Bounds, columns: int, rows: int, level: int) -> Viewport:
    """The viewport of that size with the box in its middle, to the nearest dot."""
    left = (columns - dots(box.width, level)) // 2
    top = (rows - dots(box.height, level)) // 2
    return Viewport(box.x - (left << level), box.y - (top << level), columns, rows, level)


def grid_in_view(grid: Grid, view: Viewport) -> tuple[int, int, int, int]:
    """The dots (left, top, right, bottom) that a grid covers; right and bottom are just past it.

    An edge that is out of view, or that the grid lacks, is put two dots outside the viewport.
    """

    def span(start: int, size: int, count: int) -> tuple[int, int]:
        if not size:
            return -2, count + 2
        first, end = start >> view.level, dots(start + size, view.level)
        return min(max(first, -2), count + 2), min(max(end, -2), count + 2)

    left, right = span(grid.x.start - view.x, grid.x.size, view.columns)
    top, bottom = span(grid.y.start - view.y, grid.y.size, view.rows)
    return left, top, right, bottom
