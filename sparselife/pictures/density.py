"""What a set of cells looks like through a viewport, at any zoom, without listing the cells.

A picture is rows of dots, one byte each. A dot is a square of 2^level cells a side, and its
byte is a shade: 0 if and only if the square is empty.

A few cells are counted one by one. A tree is drawn by its squares: leaves, which hold several
dots, or further out the nodes that are as large as a dot. If those straddle the dots, the tree is
first cut anew. That visits every distinct node in view, so beyond 64 cells a dot it is done only
for small trees. In a large one, each node counts whole in the dot that it overlaps most.
"""

from __future__ import annotations

import math
from collections import Counter
from typing import TYPE_CHECKING, Any, NamedTuple

from sparselife.cells import Bounds, Cells, PlainCells
from sparselife.cells.listed import MANY_CELLS

if TYPE_CHECKING:
    from sparselife.cells.tree import TreeCells

FULL = 60
"""The shade of a dot whose cells are all alive."""

_SMALL_TREE = 4096  # nodes
_CLOSE_LEVEL = 6


class Viewport(NamedTuple):
    """A view of `columns` × `rows` dots of 2^level cells a side, from the cell (x, y)."""

    x: int
    y: int
    columns: int
    rows: int
    level: int = 0

    @property
    def window(self) -> Bounds:
        return Bounds(self.x, self.y, self.columns << self.level, self.rows << self.level)


def shade(population: int, level: int) -> int:
    """Shade from 1 for a lone cell to FULL, logarithmically, as most of Life is nearly empty."""
    if not (population and level):
        return FULL * population
    return 1 + round((FULL - 1) * math.log2(population) / (2 * level))


def shades(cells: Cells, view: Viewport) -> list[bytes]:
    """Return the shade of every dot, row by row. Cells in any state but 0 count."""
    if isinstance(cells, PlainCells) and cells.population < MANY_CELLS and not cells.has_tree:
        return _counted(cells, view)
    tree, dot = cells.tree, 1 << view.level
    dx, dy = (view.x - tree.x) % dot, (view.y - tree.y) % dot
    if not (dx or dy):
        return _aligned(tree, view)
    if view.level <= _CLOSE_LEVEL or tree.node_count <= _SMALL_TREE:
        level = max((max(view.columns, view.rows) - 1).bit_length() + view.level, _CLOSE_LEVEL)
        return _aligned(tree.square(view.x, view.y, level), view)
    return _nearest(tree, view, dx, dy)


def _counted(cells: Cells, view: Viewport) -> list[bytes]:
    left, top, columns, rows, level = view
    inside = cells.crop(view.window).to_set()
    lines = [bytearray(columns) for _ in range(rows)]
    for (x, y), count in Counter((x - left >> level, y - top >> level) for x, y in inside).items():
        lines[y][x] = shade(count, level)
    return list(map(bytes, lines))


def _nearest(tree: TreeCells, view: Viewport, dx: int, dy: int) -> list[bytes]:
    """Draw on the tree's own grid, which starts (dx, dy) before the viewport.

    That takes a column and a row more. They are merged into their neighbours, not dropped,
    so that nothing at the edge of the viewport vanishes.
    """
    columns, rows, half = view.columns + bool(dx), view.rows + bool(dy), 1 << (view.level - 1)
    lines = _aligned(tree, Viewport(view.x - dx, view.y - dy, columns, rows, view.level))
    if dy:
        j = 0 if dy > half else rows - 2
        lines[j : j + 2] = [bytes(map(max, lines[j], lines[j + 1]))]
    if dx:
        i = 0 if dx > half else columns - 2
        lines = [line[:i] + bytes([max(line[i : i + 2])]) + line[i + 2 :] for line in lines]
    return lines


def _aligned(tree: TreeCells, view: Viewport) -> list[bytes]:
    """Draw a viewport whose dots are squares of the tree."""
    import numpy as np

    from sparselife.cells.leaves import LEAF_LEVEL, LEAF_SIDE, occupied

    level, dot = max(view.level, LEAF_LEVEL), 1 << view.level
    tree = tree.square(tree.x, tree.y, max(tree.level, level))
    side = max(LEAF_SIDE >> view.level, 1)  # of a square, in dots
    (left, dx), (top, dy) = (
        divmod((view.x - tree.x) // dot, side),
        divmod((view.y - tree.y) // dot, side),
    )
    box = Bounds(left, top, (dx + view.columns - 1) // side + 1, (dy + view.rows - 1) // side + 1)
    distinct, squares = np.unique(tree.squares_in(level, box), return_inverse=True)
    counts: Any
    if side == 1:
        populations, counts = np.unique(tree.populations(level)[distinct], return_inverse=True)
    else:
        rows = occupied(tree.leaves[distinct])[..., np.newaxis]
        in_rows = np.bitwise_count(
            rows >> np.arange(0, LEAF_SIDE, dot, dtype=np.uint16) & (1 << dot) - 1
        )
        populations, counts = (
            np.arange(dot**2 + 1),
            in_rows.reshape(-1, side, dot, side).sum(2, np.uint8),
        )
    tiles = np.array([shade(count, view.level) for count in populations.tolist()], np.uint8)[counts]
    dots = tiles.reshape(-1, side, side)[squares.reshape(box.height, box.width)].swapaxes(1, 2)
    return list(
        map(bytes, dots.reshape(box.height * side, -1)[dy:, dx:][: view.rows, : view.columns])
    )
