"""What cells look like through a viewport, at any zoom, without listing them.

A picture is an array of *dots*, each a square of 2^level cells a side. Close up, a dot is one cell
and has the colour of its state. Further out it has a *shade*, which tells how full it is and is 0
only if it is empty, and under a rule with its own colours a *tint*, the mean colour of its cells.

A few cells are counted one by one. A tree is drawn by its squares: leaves, which hold several
dots, or further out the nodes that are as large as a dot. If those straddle the dots, the tree is
first cut anew. That visits every distinct node in view, so beyond 64 cells a dot it is done only
for small trees. In a large one, each node counts whole in the dot that it overlaps most.
"""

import math
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparselife.cells import Bounds, Cells
from sparselife.cells.integer_arrays import batches
from sparselife.cells.leaves import LEAF_LEVEL, LEAF_SIDE, Leaves, occupied, to_states
from sparselife.cells.tree import TreeCells
from sparselife.pictures.colours import Theme, blend, rgb
from sparselife.pictures.framing import Size, Sizing, Viewport, is_few

Array = NDArray[Any]

LONE, FULL = 8, 67
"""The shades of a dot with one cell, and of a full one. Smoothing needs those below the first."""

_SMALL_TREE = 4096  # nodes
_CLOSE_LEVEL = 6
_SPOT = 2  # pixels a side; a lone glider on a single pixel is hard to see
_FAR_OUT = 64  # cells a pixel, beyond which almost no pattern has a period that could show
_LONE_TINT = 0.6  # how strongly its tint shows in a dot with one cell
_LIVE_WEIGHT = 16  # in a tint, or a trail would hide the live cells on it
_BAND = 1 << 22  # dots that are tinted at once, at some 60 bytes each


def shade(population: int, level: int) -> int:
    return round(_shade(math.log2(population), 2 * level)) if population else 0


def _shade(population_log: Any, area_log: float) -> Any:
    """Shades go by the logarithm, since most of Life is nearly empty."""
    return LONE + (FULL - LONE) * population_log / area_log if area_log else FULL


# Three things that can be known of each dot. Each is an array by row and column.


def states(cells: Cells, view: Viewport) -> Array:
    """Return the state of every dot of a view in which dots are cells."""
    if not is_few(cells):
        return _drawn(cells.tree, view, lambda tree, leaves: to_states(tree.leaves[leaves]))
    dots, (places, found) = np.zeros((view.rows, view.columns), np.uint8), _listed(cells, view)
    dots.ravel()[places] = found
    return dots


def shades(cells: Cells, view: Viewport) -> Array:
    """Return the shade of every dot. Cells in any state but 0 count."""
    dot = 1 << view.level

    def shaded(populations: Array) -> Array:
        distinct, which = np.unique(populations, return_inverse=True)
        return np.array([shade(n, view.level) for n in distinct.tolist()], np.uint8)[which]

    def of_squares(tree: TreeCells, squares: Array) -> Array:
        if view.level >= LEAF_LEVEL:
            return shaded(tree.populations(view.level)[squares]).reshape(-1, 1, 1)
        rows, starts = occupied(tree.leaves[squares]), np.arange(0, LEAF_SIDE, dot, dtype=np.uint16)
        in_rows = np.bitwise_count(rows[..., np.newaxis] >> starts & (1 << dot) - 1)
        counts = in_rows.reshape(-1, len(starts), dot, len(starts)).sum(2, np.uint8)
        return np.asarray(shaded(np.arange(dot**2 + 1)).take(counts))

    if not is_few(cells):
        return _drawn(cells.tree, view, of_squares)
    dots = np.zeros((view.rows, view.columns), np.uint8)
    places, counts = np.unique(_listed(cells, view)[0], return_counts=True)
    dots.ravel()[places] = shaded(counts)
    return dots


def totals(cells: Cells, view: Viewport, weights: Array) -> Array:
    """Add up, for every dot, the rows of `weights` that belong to the states of its cells.

    Weights are below 4096. Only the ratios of the totals are kept, since the sums may be vast.
    """

    def of_leaves(leaves: Leaves, dot: int) -> Array:
        side, parts = LEAF_SIDE // dot, []
        for part in batches(len(leaves), 4 * LEAF_SIDE):
            each = weights.take(to_states(leaves[part]), axis=0)
            strips = each.reshape(-1, dot, each[0, 0].size).sum(1, np.uint16)
            strips = strips.reshape(-1, side, side, dot, weights.shape[1]).astype(np.float32)
            parts.append(sum(np.moveaxis(strips, 3, 0)))
        return np.concatenate(parts)

    def of_squares(tree: TreeCells, squares: Array) -> Array:
        if view.level <= LEAF_LEVEL:
            return of_leaves(tree.leaves[squares], 1 << view.level)
        sums = of_leaves(tree.leaves, LEAF_SIDE).astype(float)
        for table in tree.nodes[: view.level - LEAF_LEVEL]:
            sums = sums[table].sum(1) / 2  # Halving keeps both a full and a lone square in range.
        return sums[squares]

    if not is_few(cells):
        return _drawn(cells.tree, view, of_squares)
    places, found = _listed(cells, view)
    dots = np.zeros((view.rows * view.columns, weights.shape[1]), np.float32)
    np.add.at(dots, places, weights[found])
    return dots.reshape(view.rows, view.columns, -1)


def packed(dots: Array, across: int, down: int) -> Array:
    """Return a byte for each block of dots, with a bit for each dot that is not 0."""
    lit, places = (dots > 0).view(np.uint8), np.ndindex(down, across)
    return np.asarray(sum(lit[j::down, i::across] << bit for bit, (j, i) in enumerate(places)))


def _listed(cells: Cells, view: Viewport) -> tuple[Array, Array]:
    """Return the dot of each cell in view, counted row by row, and its state."""
    (left, top, columns, _, level), inside = view, cells.crop(view.window).to_states()
    places = [(y - top >> level) * columns + (x - left >> level) for x, y in inside]
    return np.array(places, np.intp), np.fromiter(inside.values(), np.uint8)


_OfSquares = Callable[[TreeCells, Array], Array]
"""Gives the dots of some leaves, or of nodes of a dot's size, by square, row and column."""


def _drawn(tree: TreeCells, view: Viewport, of_squares: _OfSquares) -> Array:
    dx, dy = (view.x - tree.x) % (1 << view.level), (view.y - tree.y) % (1 << view.level)
    if not (dx or dy):
        return _aligned(tree, view, of_squares)
    if view.level <= _CLOSE_LEVEL or tree.node_count <= _SMALL_TREE:
        level = max((max(view.columns, view.rows) - 1).bit_length() + view.level, _CLOSE_LEVEL)
        return _aligned(tree.square(view.x, view.y, level), view, of_squares)
    # The tree's own grid takes a row and a column more. They are merged into their neighbours,
    # not dropped, so that nothing at the edge of the viewport vanishes.
    columns, rows = view.columns + bool(dx), view.rows + bool(dy)
    dots = _aligned(tree, Viewport(view.x - dx, view.y - dy, columns, rows, view.level), of_squares)
    for offset in dy, dx:
        if offset:
            spare, beside = (0, 1) if offset > 1 << (view.level - 1) else (-1, -2)
            dots[beside] = np.maximum(dots[beside], dots[spare])
            dots = np.delete(dots, spare, axis=0)
        dots = dots.swapaxes(0, 1)
    return dots


def _aligned(tree: TreeCells, view: Viewport, of_squares: _OfSquares) -> Array:
    """Draw a viewport whose dots are squares of the tree."""
    level, side = max(view.level, LEAF_LEVEL), max(LEAF_SIDE >> view.level, 1)
    tree = tree.square(tree.x, tree.y, max(tree.level, level))
    left, dx = divmod(view.x - tree.x >> view.level, side)
    top, dy = divmod(view.y - tree.y >> view.level, side)
    box = Bounds(left, top, (dx + view.columns - 1) // side + 1, (dy + view.rows - 1) // side + 1)
    squares = tree.squares_in(level, box)
    is_in_view = np.zeros(int(squares.max()) + 1, bool)
    is_in_view[squares] = True
    tiles = of_squares(tree, np.flatnonzero(is_in_view))
    dots = tiles.take((np.cumsum(is_in_view, dtype=np.uint32) - 1)[squares], axis=0).swapaxes(1, 2)
    dots = dots.reshape(box.height * side, box.width * side, *tiles.shape[3:])
    return dots[dy : dy + view.rows, dx : dx + view.columns]


# Colours


def coloured(
    cells: Cells, live: Collection[int], sizing: Sizing, theme: Theme
) -> tuple[Array, tuple[str, ...]]:
    """Return the dots of an image as indices and their palette, or as RGB and no palette.

    Far out there are fewer than the image has, and they are to be stretched to its size.
    """
    if sizing.cells_per_dot == 1:
        return states(cells, Viewport(*sizing.corner, *sizing.dots)), theme.states
    is_blended = sizing.is_smoothed and sizing.cells_per_dot < _FAR_OUT
    view = _squares_under(cells, sizing, is_blended)
    dots = shades(cells, view)
    if is_blended:
        dots = _blended(dots, view.level, sizing.size)
    if not theme.own_colours:
        return dots, _ramp(theme)

    weights = tint_weights(theme, [_LIVE_WEIGHT if s in live else 1 for s in range(256)])
    if is_blended:
        channels = np.moveaxis(totals(cells, view, weights), 2, 0)
        return _tinted(dots, [_spread(channel, sizing.size) for channel in channels], theme), ()
    bands, rows = [], max(_BAND // view.columns, 1)
    for top in range(0, view.rows, rows):
        band = dots[top : top + rows]
        part = view._replace(y=view.y + (top << view.level), rows=len(band))
        bands.append(_tinted(band, np.moveaxis(totals(cells, part, weights), 2, 0), theme))
    return np.concatenate(bands), ()


def tint_weights(theme: Theme, weights: Sequence[int]) -> Array:
    """Return a row for each state: its weight, and that times its red, green and blue."""
    rows = np.array([(1, *rgb(colour)) for colour in theme.states], np.uint16)
    rows[0] = 0
    return rows * np.array(weights[: len(rows)], np.uint16)[:, np.newaxis]


def _tinted(dots: Array, channels: Any, theme: Theme) -> Array:
    """Lay each dot's tint over the ground, as strongly as its shade says."""
    weight, *sums = channels
    strengths = np.interp(range(FULL + 1), [0, LONE, FULL], [0, _LONE_TINT, 1]).astype(np.float32)
    strength, weight = strengths.take(dots), np.where(weight > 0, weight, 1)
    mixed = (
        (ground + 0.5 + strength * ((total / weight).clip(0, 255) - ground)).astype(np.uint8)
        for total, ground in zip(sums, rgb(theme.background), strict=True)
    )
    return np.dstack(list(mixed))


@lru_cache(maxsize=4)
def _ramp(theme: Theme) -> tuple[str, ...]:
    """List the colour of each shade."""
    sparse, middle, full = theme.ramp
    faint = (blend(theme.background, sparse, step / LONE) for step in range(LONE))
    parts = (2 * step / (FULL - LONE) for step in range(FULL - LONE + 1))
    rest = (blend(sparse, middle, p) if p < 1 else blend(middle, full, p - 1) for p in parts)
    return tuple(chain(faint, rest))


def _squares_under(cells: Cells, sizing: Sizing, is_blended: bool) -> Viewport:
    """Choose the squares of 2^k cells from which a zoomed-out image is made.

    Those that are blended are no larger than a pixel, and those that are stretched are 1.5 to 3.
    """
    stretch = 3 if sizing.is_smoothed and not is_blended else 1
    level, (x, y) = int(stretch * sizing.cells_per_dot).bit_length() - 1, sizing.corner
    side, dx, dy = 1 << level, 0, 0
    if is_blended and not is_few(cells):  # The tree's own squares need not be cut anew.
        dx, dy = (x - cells.tree.x) % side, (y - cells.tree.y) % side
    width, height = (count * sizing.cells_per_dot for count in sizing.dots)
    return Viewport(x - dx, y - dy, -(-(dx + width) // side), -(-(dy + height) // side), level)


def _blended(squares: Array, level: int, size: Size) -> Array:
    """Shade each pixel by the cells in a spot around it.

    If each cell counted in just one pixel, a regular pattern would beat against the pixels and
    show stripes that are not there (moiré).
    """
    per_spot = _SPOT**2 * squares.size / math.prod(size)
    by_shade = [0, *np.zeros(LONE - 1), *np.geomspace(1, 4**level, FULL - LONE + 1)]
    spots = _spread((per_spot * np.array(by_shade)).astype(np.float32).take(squares), size)
    above_one = _shade(np.log2(np.maximum(spots, 1)), 2 * level + math.log2(per_spot))
    shaded: Array = above_one * spots.clip(0, 1) + 0.5
    return np.minimum(shaded, FULL).astype(np.uint8)


def _spread(squares: Array, size: Size) -> Array:
    """Share each square's value among the pixels around it, which makes a spot that fades."""
    from PIL import Image

    means = np.asarray(Image.fromarray(squares).resize(size, Image.Resampling.BICUBIC))
    padded = np.pad(means, 1, mode="edge")
    rows = padded[:-2] + padded[2:] + 2 * padded[1:-1]
    spread: Array = (rows[:, :-2] + rows[:, 2:] + 2 * rows[:, 1:-1]) / 16
    return spread
