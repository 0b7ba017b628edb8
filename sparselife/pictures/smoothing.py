"""Zoomed-out pictures in which a pixel stands for any number of cells, not only a power of two.

Where each cell counts in just one pixel, a regular pattern beats against the pixels and shows
stripes that are not there (moiré). So the cells are counted in squares no larger than a pixel,
and each square is shared among the pixels around it. A cell then makes a spot two pixels wide,
which fades into the background. Colours come last, from the cells in a spot around each pixel.

Further out, a pixel holds many periods of almost any pattern, and that work is not needed.
"""

import math
from fractions import Fraction

from PIL import Image

from sparselife.cells import Cell, Cells
from sparselife.pictures.density import FULL, Viewport, shades
from sparselife.pictures.themes import FAINT

_SPOT = 2  # pixels a side; a lone glider on a single pixel is hard to see
_FAR_OUT = 64  # cells a pixel


def smooth_colours(
    cells: Cells, corner: Cell, size: tuple[int, int], cells_per_pixel: Fraction
) -> list[bytes]:
    """Return rows of palette indices for the pixels, the first of which starts at `corner`."""
    draw = _blended if cells_per_pixel < _FAR_OUT else _stretched
    pixels = draw(cells, corner, size, cells_per_pixel)
    return [pixels[start : start + size[0]] for start in range(0, len(pixels), size[0])]


def _stretched(
    cells: Cells, corner: Cell, size: tuple[int, int], cells_per_pixel: Fraction
) -> bytes:
    """Shade squares of 2^k cells that are 1.5 to 3 pixels wide, and stretch them to the size."""
    level = int(3 * cells_per_pixel).bit_length() - 1
    squares = _squares(cells, corner, (size[0] * cells_per_pixel, size[1] * cells_per_pixel), level)
    return squares.resize(size, Image.Resampling.NEAREST).tobytes()


def _blended(cells: Cells, corner: Cell, size: tuple[int, int], cells_per_pixel: Fraction) -> bytes:
    import numpy as np

    level = int(cells_per_pixel).bit_length() - 1
    # Squares that are those of the cells' own tree are counted exactly, and at the least cost.
    placed = cells.tree
    dx, dy = (corner[0] - placed.x) % (1 << level), (corner[1] - placed.y) % (1 << level)
    spans = dx + size[0] * cells_per_pixel, dy + size[1] * cells_per_pixel
    squares = _squares(cells, (corner[0] - dx, corner[1] - dy), spans, level)

    square_area = 4.0**level
    by_shade = [_population(shade, square_area) if 0 < shade <= FULL else 0 for shade in range(256)]
    means = np.asarray(squares.point(by_shade, "F").resize(size, Image.Resampling.BICUBIC))
    for _axis in "xy":
        padded = np.pad(means, [(1, 1), (0, 0)], mode="edge")
        means = ((padded[:-2] + 2 * means + padded[2:]) / 4).T

    squares_per_spot = _SPOT**2 * math.prod(squares.size) / math.prod(size)
    limits = _colour_limits(square_area * squares_per_spot)
    colours = np.array([0, *FAINT, *range(1, FULL + 1)], np.uint8)
    return bytes(colours[np.searchsorted(limits, means * squares_per_spot)])


def _squares(cells: Cells, corner: Cell, spans: tuple[Fraction, ...], level: int) -> Image.Image:
    """Return the shades of the squares of 2^level cells that cover so many cells each way."""
    columns, rows = (math.ceil(span / (1 << level)) for span in spans)
    dots = b"".join(shades(cells, Viewport(*corner, columns, rows, level)))
    return Image.frombytes("L", (columns, rows), dots)


def _colour_limits(spot_area: float) -> list[float]:
    """List the populations of a spot at which each colour gives way to the next.

    Up to one cell, the faint colours are evenly spaced. The shades of `density` follow.
    """
    steps = len(FAINT) + 1
    faint = [(step + 0.5) / steps for step in range(steps)]
    return faint + [_population(shade + 0.5, spot_area) for shade in range(1, FULL)]


def _population(shade: float, area: float) -> float:
    """Return how many of so many cells are alive at that shade: the inverse of `density.shade`."""
    return math.pow(area, (shade - 1) / (FULL - 1))
