"""Testing the same few neighbours of every cell of a packed set, once for each distinct place.

Layout: a leaf of the result depends on four leaves of the set: its own and those to the east, south
and south-east. Those four are joined into one integer, a board, in which bit 128 * y + x is the
cell (x, y). Shifting a board brings one neighbour of all 64×64 cells into place at once.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Protocol

from sparselife.cells import Cell, Cells, PackedCells, PlainCells, leaf, quadtree
from sparselife.cells.quadtree import Quad

REACH = leaf.SIDE
"""A stencil's offsets are from 0 to this, on both axes."""

_STRIDE = 2 * leaf.SIDE
_WHOLE_BOARD = (1 << _STRIDE * _STRIDE) - 1
_FIRST_LEAF = sum(((1 << leaf.SIDE) - 1) << _STRIDE * y for y in range(leaf.SIDE))
_FIRST_WORDS = (0, 1, 2 * leaf.SIDE, 2 * leaf.SIDE + 1)  # of nw, ne, sw and se in a board


class Stencil(Protocol):
    def __call__(self, board: int) -> int:
        """Return the cells of a board's first leaf that pass the test. None do on an empty one."""


class AllOf:
    """Passes the cells from which all the `live` offsets are alive and all the `dead` ones dead."""

    def __init__(self, live: Iterable[Cell], dead: Iterable[Cell]) -> None:
        self._live, self._dead = _shifts(live), _shifts(dead)

    def __call__(self, board: int) -> int:
        passed = _FIRST_LEAF
        for shift in self._live:
            if not (passed := passed & board >> shift):
                return 0
        board ^= _WHOLE_BOARD
        for shift in self._dead:
            if not (passed := passed & board >> shift):
                return 0
        return passed


class AnyOf:
    """Passes the cells from which any of the offsets is alive."""

    def __init__(self, live: Iterable[Cell]) -> None:
        self._live = _shifts(live)

    def __call__(self, board: int) -> int:
        passed = 0
        for shift in self._live:
            passed |= board >> shift
        return passed & _FIRST_LEAF


def apply(stencils: Sequence[Stencil], cells: Cells) -> list[Cells]:
    """Return for each stencil the cells of the plane that pass it."""
    tree, x, y = cells.placed_tree
    root, height = tree.root, tree.height + 1  # The result reaches out to the north and west.

    @cache
    def divide(level: int, around: Quad) -> list[Quad]:
        if level == height:
            return [(0, 0, 0, root), (0, 0, root, 0), (0, root, 0, 0), (root, 0, 0, 0)]
        nw, ne, sw, se = (tree.children(level, node) for node in around)
        return [
            nw,
            (nw[1], ne[0], nw[3], ne[2]),
            (nw[2], nw[3], sw[0], sw[1]),
            (nw[3], ne[2], sw[1], se[0]),
        ]

    results: list[defaultdict[Quad, int]] = [defaultdict(int) for _ in stencils]

    def test(around: Quad) -> int:
        board = _board([tree.leaves[node] for node in around])
        for stencil, result in zip(stencils, results, strict=True):
            if passed := stencil(board):
                result[around] = _first_leaf(passed)
        return 0

    def packed(result: defaultdict[Quad, int]) -> Cells:
        passed = quadtree.build(quadtree.EMPTY, height, divide, result.__getitem__)
        return PackedCells(passed, x - tree.side, y - tree.side)

    quadtree.build(quadtree.EMPTY, height, divide, test)  # only to visit each distinct board
    return [packed(result) if result else PlainCells() for result in results]


def _shifts(offsets: Iterable[Cell]) -> list[int]:
    return [_STRIDE * y + x for x, y in offsets]


def _board(leaves: list[int]) -> int:
    words = memoryview(bytearray(4 * leaf.BYTES)).cast("Q")
    for first, bits in zip(_FIRST_WORDS, leaves, strict=True):
        rows = memoryview(bits.to_bytes(leaf.BYTES, "little")).cast("Q")
        words[first : first + 2 * leaf.SIDE : 2] = rows
    return int.from_bytes(words.tobytes(), "little")


def _first_leaf(board: int) -> int:
    words = memoryview(board.to_bytes(2 * leaf.BYTES, "little")).cast("Q")
    return int.from_bytes(words[::2].tobytes(), "little")
