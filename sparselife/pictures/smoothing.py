"""Shades for dots that stand for any number of cells, not only for a power of two.

Where each cell counts in just one dot, a regular pattern beats against the dots and shows
stripes that are not there (moiré). So the cells are counted in finer squares first, and each
square is shared among the four nearest dots, by its distance from them.
"""

import math
from bisect import bisect
from fractions import Fraction
from functools import partial

from sparselife.cells import Cell, Cells
from sparselife.pictures.density import FULL, Viewport, shades

_LEAST_SHARE = 0.2  # cells; the dot nearest to a lone cell gets about a quarter of it, or more
_DEEPEST_LEVEL = 40  # beyond this, shades are mixed as if at this level, so that floats hold them


def smooth_shades(
    cells: Cells, corner: Cell, columns: int, rows: int, cells_per_dot: Fraction
) -> list[bytes]:
    """Return the shade of every dot, row by row. `corner` is the top-left cell of the first."""
    from PIL import Image

    level = max(int(cells_per_dot).bit_length() - 2, 0)
    square = 1 << level
    squares_per_dot = float(cells_per_dot / square)
    # Squares that are those of the cells' own tree are counted exactly, and at the least cost.
    placed = cells.placed_tree
    dx, dy = (corner[0] - placed.x) % square, (corner[1] - placed.y) % square
    left, top = dx / square, dy / square
    box = left, top, left + columns * squares_per_dot, top + rows * squares_per_dot
    view = Viewport(corner[0] - dx, corner[1] - dy, int(box[2]) + 1, int(box[3]) + 1, level)
    squares = Image.frombytes("L", (view.columns, view.rows), b"".join(shades(cells, view)))

    # Resizing takes a mean, so each square stands for the cells of a whole dot that is as dense.
    square_area = 4.0 ** min(level, _DEEPEST_LEVEL)
    by_shade = [squares_per_dot**2 * _population(i, square_area) for i in range(1, FULL + 1)]
    populations = squares.point([0.0, *by_shade, *[0.0] * (255 - FULL)], "F")
    populations = populations.resize((columns, rows), Image.Resampling.BILINEAR, box)

    dot_area = square_area * squares_per_dot**2
    thresholds = [_LEAST_SHARE, *(_population(i + 0.5, dot_area) for i in range(1, FULL))]
    dots = bytes(map(partial(bisect, thresholds), memoryview(populations.tobytes()).cast("f")))
    return [dots[start : start + columns] for start in range(0, len(dots), columns)]


def _population(shade: float, area: float) -> float:
    """Return how many of so many cells are alive at that shade: the inverse of `density.shade`."""
    return math.pow(area, (shade - 1) / (FULL - 1))
