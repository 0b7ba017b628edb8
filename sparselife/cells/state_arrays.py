"""Cells with states as NumPy arrays. Import this where it is used, as it loads NumPy."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sparselife.cells.arrays import to_matrix
from sparselife.cells.base import Cells
from sparselife.cells.geometry import Bounds
from sparselife.cells.layered import LayeredCells
from sparselife.errors import ArgumentError


def to_state_matrix(cells: Cells, window: Bounds, dtype: DTypeLike = np.uint8) -> NDArray[Any]:
    """Return the state of each cell in a window, by row and column."""
    if not isinstance(cells, LayeredCells):
        return to_matrix(cells, window).astype(dtype, copy=False)
    states = np.zeros((window.height, window.width), np.uint8)
    for bit, layer in enumerate(cells.bits):
        states |= to_matrix(layer, window) << bit
    converted = states.astype(dtype, copy=False)
    if not np.array_equal(converted, states):
        raise ArgumentError(f"{converted.dtype} can't hold the state {states.max()}")
    return converted
