"""Refuses a pattern that is too large for a flat format, without listing its cells.

A few lines of macrocell can stand for a file that would take minutes to find too long.
"""

from typing import Any

from sparselife import limits
from sparselife.cells import Bounds, Cells, ListedCells
from sparselife.errors import LimitError
from sparselife.limits import check_bytes, check_population


def check_picture(cells: Cells) -> None:
    if cells.bounds and cells.bounds.width * cells.bounds.height > limits.MAX_FLAT_CELLS:
        raise LimitError(f"a plaintext picture covers at most {limits.MAX_FLAT_CELLS:,} cells")


def check_coordinates(cells: Cells) -> None:
    """Check the size of a list of `x y` lines, whose length can be counted exactly."""
    check_population(cells.population)
    x, y, width, height = cells.bounds or (0, 0, 0, 0)
    longest = max(len(str(number)) for number in (x, y, x + width, y + height))
    if not _may_be_too_long(cells, 2 * longest + 2):
        return
    size = len("0 0\n") * cells.population
    for characters in range(1, longest):
        # The integers from `low` to `high` take so many characters. Any other takes one more.
        low, high = 1 - 10 ** (characters - 1), 10**characters - 1
        count = high - low + 1
        for short in (Bounds(low, y, count, height), Bounds(x, low, width, count)):
            size += cells.population - cells.crop(short).population
        check_bytes(size)


def check_rle(cells: Cells) -> None:
    check_population(cells.population)
    _, _, width, height = cells.bounds or (0, 0, 0, 0)
    if _may_be_too_long(cells, len(f"{height}${width}bo")):
        check_bytes(least_rle_size(cells))


def _may_be_too_long(cells: Cells, most_per_cell: int) -> bool:
    """Say whether to measure first. Listed cells take no longer to write than to measure."""
    most = cells.population * most_per_cell
    return not isinstance(cells, ListedCells) and most > limits.MAX_FILE_BYTES


def least_rle_size(cells: Cells) -> int:
    """Return a lower bound for the length of the body, which is close if it has wide gaps.

    Each square has three such bounds: for its rows that have cells, for the digits in the counts of
    dead cells with which those start, and for the other characters within them.
    """
    import numpy as np

    from sparselife.cells.leaves import LEAF_LEVEL, PATCH_LEVEL, occupied

    def beside(west: Any, east: Any, digits_of_side: int) -> Any:
        both = np.maximum(west[0], east[0]), west[1], west[2] + east[1] + east[2]
        return np.where(west[0] == 0, [east[0], east[0] * digits_of_side, east[2]], both)

    if not cells.bounds:
        return 0
    x, y, width, height = cells.bounds
    tree = cells.tree.square(x, y, max((max(width, height) - 1).bit_length(), PATCH_LEVEL))
    rows = occupied(tree.leaves)
    after_a_gap = np.bitwise_count(rows & ~(rows << 1 | 1)).sum(axis=1, dtype=np.int64)
    sizes = np.array([np.count_nonzero(rows, axis=1), 0 * after_a_gap, len("bo") * after_a_gap])
    for level, table in enumerate(tree.nodes, LEAF_LEVEL):
        nw, ne, sw, se = sizes.astype(object)[:, table.T].swapaxes(0, 1)
        sizes = beside(nw, ne, len(str(1 << level))) + beside(sw, se, len(str(1 << level)))
    return int(sizes[:, tree.root].sum())  # Each row ends in $ or !.
