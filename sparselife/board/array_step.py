"""Steps an array as it is, a byte for each cell, without making a set of its cells.

For a few generations that is far cheaper than a hand-over to an engine and back.
"""

import ctypes
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparselife.board.checks import checked_cells_of
from sparselife.jit import loader

_SPARE_BYTES = 128
"""The kernel reads and writes up to one vector beyond the end of a board."""
_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 4)


class _RuleKernel:
    def __init__(self, table: bytes) -> None:
        self._code = loader.rule_code("sparselife.board.simd", table)
        self.advance_bytes = _SIGNATURE(self._code.address("advance_bytes"))


_kernel_for = lru_cache(maxsize=64)(_RuleKernel)


def advance(board: NDArray[Any], generations: int, table: bytes, *, wraps: bool) -> NDArray[Any]:
    """Return a new board of the same type, one or more generations later."""
    kernel, (rows, columns) = _kernel_for(table), board.shape
    padded, target = _spacious(np.zeros, rows + 2, columns + 2), _spacious(np.empty, rows, columns)
    arguments = padded.ctypes.data, target.ctypes.data, rows, columns

    # The kernel checks bytes at no cost, so only other types need a check of their own.
    cells = board.view(np.uint8) if board.itemsize == 1 else checked_cells_of(board).view(np.uint8)
    while generations:
        padded[1:-1, 1:-1] = cells
        if wraps:
            padded[0], padded[-1] = padded[-2], padded[1]
            padded[:, 0], padded[:, -1] = padded[:, -2], padded[:, 1]
        if kernel.advance_bytes(*arguments):
            cells = checked_cells_of(board)  # This raises, unless True is stored as 255.
        else:
            cells, generations = target, generations - 1
    return target.view(board.dtype) if board.itemsize == 1 else target.astype(board.dtype)


def _spacious(allocate: Any, rows: int, columns: int) -> NDArray[np.uint8]:
    return np.ndarray((rows, columns), np.uint8, allocate(rows * columns + _SPARE_BYTES, np.uint8))
