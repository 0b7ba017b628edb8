"""What a set of cells looks like through a viewport, at any zoom, without listing the cells.

A picture is rows of dots, one byte each. A dot is a square of 2^level cells a side, and its
byte is a shade: 0 if and only if the square is empty.

Drawing takes the nodes of one height as tiles: leaves, which hold several dots, or further out
the nodes that are as large as a dot. A tree whose squares straddle the dots is first cut anew.
That visits every distinct node in view, so beyond 64 cells a dot it is done only for small trees.
In a large one, each node counts whole in the dot that it overlaps most.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from sparselife.cells import leaf
from sparselife.cells.base import Cells
from sparselife.cells.geometry import Bounds
from sparselife.cells.quadtree import PlacedTree, Quadtree

FULL = 60
"""The shade of a dot whose cells are all alive."""

_SMALL_TREE = 4096  # nodes
_BYTE_LEVEL = 3  # up to here, the population of a dot fits in a byte
_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")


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
    """Return the shade of every dot, row by row."""
    placed, dot = cells.placed_tree, 1 << view.level
    dx, dy = (view.x - placed.x) % dot, (view.y - placed.y) % dot
    if not (dx or dy):
        return _aligned(placed, view)
    if view.level <= leaf.LEVEL or placed.tree.node_count <= _SMALL_TREE:
        side = max(view.columns, view.rows) << view.level
        height = ((side - 1) >> leaf.LEVEL).bit_length()
        return _aligned(PlacedTree(placed.square(view.x, view.y, height), view.x, view.y), view)
    return _nearest(placed, view, dx, dy)


def _nearest(placed: PlacedTree, view: Viewport, dx: int, dy: int) -> list[bytes]:
    """Draw on the tree's own grid, which starts (dx, dy) before the viewport.

    That takes a column and a row more. They are merged into their neighbours, not dropped,
    so that nothing at the edge of the viewport vanishes.
    """
    columns, rows, half = view.columns + bool(dx), view.rows + bool(dy), 1 << (view.level - 1)
    lines = _aligned(placed, Viewport(view.x - dx, view.y - dy, columns, rows, view.level))
    if dy:
        j = 0 if dy > half else rows - 2
        lines[j : j + 2] = [bytes(map(max, lines[j], lines[j + 1]))]
    if dx:
        i = 0 if dx > half else columns - 2
        lines = [line[:i] + bytes([max(line[i : i + 2])]) + line[i + 2 :] for line in lines]
    return lines


def _aligned(placed: PlacedTree, view: Viewport) -> list[bytes]:
    """Draw a viewport whose dots are squares of the tree."""
    height = max(view.level - leaf.LEVEL, 0)
    tree = placed.tree.raised(height)
    tile = cache(_tile_painter(tree, view.level))
    side = max(leaf.SIDE >> view.level, 1)  # of a tile, in dots
    left, top = (view.x - placed.x) >> view.level, (view.y - placed.y) >> view.level
    columns = range(left // side, (left + view.columns - 1) // side + 1)
    rows = range(top // side, (top + view.rows - 1) // side + 1)

    lines = [bytes(view.columns)] * view.rows
    for row, column, nodes in _node_rows(tree, height, columns, rows):
        indent = bytes((column - columns.start) * side)
        for y, parts in enumerate(zip(*map(tile, nodes), strict=True), row * side - top):
            if 0 <= y < view.rows:
                line = (indent + b"".join(parts))[left % side :]
                lines[y] = line[: view.columns].ljust(view.columns, b"\0")
    return lines


def _node_rows(
    tree: Quadtree, height: int, columns: range, rows: range
) -> Iterator[tuple[int, int, list[int]]]:
    """Yield the row, first column and nodes of each occupied row of nodes in view, at a height."""
    pending = [(tree.height - height, 0, 0, [tree.root])]
    while pending:
        depth, row, column, nodes = pending.pop()
        first, last = columns[0] >> depth, columns[-1] >> depth
        nodes = nodes[max(first - column, 0) : max(last + 1 - column, 0)]
        column = max(column, first)
        if not (rows[0] >> depth <= row <= rows[-1] >> depth and any(nodes)):
            continue
        if not depth:
            yield row, column, nodes
            continue
        layer = tree.layers[height + depth - 1]
        nw, ne, sw, se = zip(*map(layer.__getitem__, nodes), strict=True)
        for half, pairs in enumerate([zip(nw, ne, strict=True), zip(sw, se, strict=True)]):
            pending.append((depth - 1, 2 * row + half, 2 * column, [*chain.from_iterable(pairs)]))


def _tile_painter(tree: Quadtree, level: int) -> Callable[[int], Sequence[bytes]]:
    """Return the function from a node to the rows of its tile."""
    if level >= leaf.LEVEL:
        populations = tree.populations[level - leaf.LEVEL]
        return lambda node: [bytes([shade(populations[node], level)])]
    paint = _small_dots if level <= _BYTE_LEVEL else _large_dots
    return lambda node: paint(tree.leaves[node], level)


def _small_dots(bits: int, level: int) -> list[bytes]:
    """Give each cell a byte of one long integer, and add up all the dots at once."""
    sums = int.from_bytes(f"{bits:0{leaf.AREA}b}".encode().translate(_DIGIT_VALUES))
    for doubling in range(level):
        sums += sums >> (8 << doubling)
        sums += sums >> (8 * leaf.SIDE << doubling)
    dots = sums.to_bytes(leaf.AREA, "little")[:: 1 << level].translate(_shade_table(level))
    return [dots[start : start + (leaf.SIDE >> level)] for start in range(0, len(dots), leaf.SIDE)]


def _large_dots(bits: int, level: int) -> list[bytes]:
    return [
        bytes([shade((bits & mask).bit_count(), level) for mask in row]) for row in _masks(level)
    ]


@cache
def _shade_table(level: int) -> bytes:
    return bytes(shade(population, level) for population in range(4**level + 1)).ljust(256)


@cache
def _masks(level: int) -> list[list[int]]:
    dot = 1 << level
    corners = range(0, leaf.SIDE, dot)
    return [[leaf.rectangle(x, y, x + dot, y + dot) for x in corners] for y in corners]
