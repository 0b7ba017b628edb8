"""Cells in the arrays from which the kernels of `tiles` and `dense` load them."""

from itertools import chain

import numpy as np
from numpy.typing import NDArray

from sparselife.cells import Cells, PlainCells

LEAVES_PER_BATCH = 1 << 9
"""Leaves are handed over in batches, because a leaf as words may be far larger than its cells."""
FARTHEST = 1 << 60
"""Kernels can work on coordinates up to this size without any overflow."""


def listed_cells(cells: Cells) -> NDArray[np.int64] | None:
    """Return a plain set as rows of x and y, which is quicker than making its tree.

    Return None if there is a tree already, and for coordinates that are too large.
    """
    if not isinstance(cells, PlainCells) or cells.has_tree or not cells.bounds:
        return None
    if 2 * max(map(abs, cells.bounds)) > FARTHEST:
        return None
    coordinates = chain.from_iterable(cells.to_set())
    return np.fromiter(coordinates, np.int64, 2 * cells.population).reshape(-1, 2)


def leaf_batches(count: int) -> list[slice]:
    """Cut a list of this many leaves into batches."""
    return [slice(start, start + LEAVES_PER_BATCH) for start in range(0, count, LEAVES_PER_BATCH)]
