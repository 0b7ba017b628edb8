"""Testing the same few neighbours of every cell of a tree, once for each distinct place.

A patch of the result depends on four patches of the tree: its own and those to the east, south and
south-east. Those four are joined into one integer, a board, in which bit 128 * y + x is the cell
(x, y). Shifting a board brings one neighbour of all 64×64 cells into place at once, and unlike an
array, an integer lets a test stop as soon as no cell is left.
"""

from collections.abc import Iterable, Sequence
from typing import Protocol

from sparselife.cells import Cell, Cells, ListedCells

REACH = 64
"""A stencil's offsets are from 0 to this, on both axes. It is the side of a patch."""

_STRIDE = 2 * REACH
_BOARD_BYTES = _STRIDE * _STRIDE // 8
_WHOLE_BOARD = (1 << _STRIDE * _STRIDE) - 1
_FIRST_PATCH = sum(((1 << REACH) - 1) << _STRIDE * y for y in range(REACH))


class Stencil(Protocol):
    def __call__(self, board: int) -> int:
        """Return the cells of a board's first patch that pass the test. None do on an empty one."""


class AllOf:
    """Passes the cells from which all the `live` offsets are alive and all the `dead` ones dead."""

    def __init__(self, live: Iterable[Cell], dead: Iterable[Cell]) -> None:
        self._live, self._dead = _shifts(live), _shifts(dead)

    def __call__(self, board: int) -> int:
        passed = _FIRST_PATCH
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
        return passed & _FIRST_PATCH


def apply(stencils: Sequence[Stencil], cells: Cells) -> list[Cells]:
    """Return for each stencil the cells of the plane that pass it."""
    import numpy as np

    from sparselife.cells import assembly, tree
    from sparselife.cells.integer_arrays import Indices, batches
    from sparselife.cells.leaves import PATCH_LEVEL

    # The result reaches out to the north and the west.
    own = cells.tree
    top = np.array([(0, 0, 0, 0), (0, 0, 0, own.root)], np.uint32)
    whole = tree.TreeCells(own.leaves, [*own.nodes, top], own.x - own.side, own.y - own.side)

    def divide(level: int, around: Indices) -> Indices:
        return tree.windows(whole.table(level).take(around, axis=0), east=False, south=False)

    tasks, plans = tree.planned([1, 0, 0, 0], whole.level, PATCH_LEVEL, divide)
    results: list[dict[int, bytes]] = [{} for _ in stencils]
    for part in batches(len(tasks), REACH):
        fours = whole.patches(tasks[part].ravel())[:, 0].reshape(-1, 2, 2, REACH).swapaxes(2, 3)
        for task, words in enumerate(fours.reshape(len(fours), -1), part.start):
            board = int.from_bytes(words, "little")
            for stencil, result in zip(stencils, results, strict=True):
                if passed := stencil(board):
                    result[task] = passed.to_bytes(_BOARD_BYTES // 2, "little")

    def assembled(result: dict[int, bytes]) -> Cells:
        patches = np.frombuffer(b"".join(result.values()), np.uint64)[::2].reshape(-1, 1, REACH)
        leaves, nodes, indices = assembly.intern_patches([patches])
        solved = np.zeros(len(tasks), np.uint32)
        solved[list(result)] = indices
        return tree.stacked(leaves, nodes, solved, plans).shift(whole.x, whole.y)

    return [assembled(result) if result else ListedCells() for result in results]


def _shifts(offsets: Iterable[Cell]) -> list[int]:
    return [_STRIDE * y + x for x, y in offsets]
