"""Steps arrays as they are, a byte for each cell, without making sets of their cells.

For a few generations that is far cheaper than a hand-over to an engine and back.
"""

import ctypes
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparselife.board.checks import checked_cells_of
from sparselife.jit import loader

Bytes = NDArray[np.uint8]

BYTES_PER_PART = 1 << 19
"""A stack is stepped in parts that fit the CPU's cache, which also keeps the memory small."""

_SPARE_BYTES = 128
"""The kernel reads and writes this far beyond the ends of a board at most."""
_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 9)


class _RuleKernel:
    def __init__(self, table: bytes) -> None:
        self._code = loader.rule_code("sparselife.board.simd", table)
        self.advance_bytes = _SIGNATURE(self._code.address("advance_bytes"))


_kernel_for = lru_cache(maxsize=64)(_RuleKernel)


def advance_board(board: NDArray[Any], generations: int, table: bytes, edges: str) -> NDArray[Any]:
    """Return a new board of the same type, one or more generations later."""
    # The kernel checks bytes at no cost, so only other types need a check of their own.
    cells = board if board.itemsize == 1 else checked_cells_of(board)
    after, is_valid = _stepped(cells[None], generations, table, edges, bits=1)
    if not is_valid:  # This raises, unless the bytes are bools that store True as 255.
        after, _ = _stepped(checked_cells_of(board)[None], generations, table, edges, bits=1)
    after = np.ascontiguousarray(after[0])
    return after.view(board.dtype) if board.itemsize == 1 else after.astype(board.dtype)


def advance_stack(
    stack: NDArray[Any], counts: NDArray[np.int64], table: bytes, edges: str
) -> NDArray[Any]:
    """Return a new stack of the same type, with each board as many generations on as its count."""
    result = np.empty(stack.shape, stack.dtype)
    per_part = max(1, BYTES_PER_PART // stack[0].size)
    by_count = np.argsort(counts, kind="stable")
    for alike in np.split(by_count, np.flatnonzero(np.diff(counts[by_count])) + 1):
        count = int(counts[alike[0]])
        for first in range(0, len(alike), per_part):
            indices = alike[first : first + per_part]
            # A slice is no copy, and with one count for all boards every part is one.
            is_slice = indices[-1] - indices[0] < len(indices)
            part = slice(indices[0], indices[-1] + 1) if is_slice else indices
            cells = checked_cells_of(stack[part], indices).view(np.uint8)
            result[part] = _stepped_in_eights(cells, count, table, edges) if count else cells
    return result


def _stepped_in_eights(cells: Bytes, generations: int, table: bytes, edges: str) -> Bytes:
    """Give each eighth of the boards one bit of the same bytes, and step them together."""
    eighths = np.array_split(cells, min(8, len(cells)))
    packed = np.zeros(eighths[0].shape, np.uint8)
    for bit, eighth in enumerate(eighths):
        packed[: len(eighth)] |= eighth * np.uint8(1 << bit)
    packed, _ = _stepped(packed, generations, table, edges, bits=0xFF)
    after = np.empty(cells.shape, np.uint8)
    for bit, eighth in enumerate(np.array_split(after, len(eighths))):
        np.not_equal(packed[: len(eighth)] & np.uint8(1 << bit), 0, out=eighth.view(bool))
    return after


def _stepped(
    cells: NDArray[Any], generations: int, table: bytes, edges: str, bits: int
) -> tuple[Bytes, bool]:
    """Run the kernel on a stack of bytes, and say whether none had a bit set beyond `bits`."""
    # Open edges become a dead margin. A cell beyond it can't be both born and felt in time.
    margin = generations // 2 if edges == "open" else 0
    boards, rows, columns = cells.shape
    height, width = rows + 2 * margin, columns + 2 * margin
    stride = width + 2
    spacing = (height + 2) * stride + _SPARE_BYTES

    padded = np.zeros(_SPARE_BYTES + boards * spacing, np.uint8)
    first_cell = _SPARE_BYTES + (margin + 1) * (stride + 1)
    inside = np.ndarray(cells.shape, np.uint8, padded, first_cell, (spacing, stride, 1))
    inside[...] = cells.view(np.uint8)
    targets = np.empty(boards * height * width + _SPARE_BYTES, np.uint8)

    places = _address(padded) + _SPARE_BYTES, spacing, _address(targets)
    job = boards, height, width, generations, edges == "wrap", bits
    is_valid = not _kernel_for(table).advance_bytes(*places, *job)
    strides = height * width, width, 1
    return np.ndarray(cells.shape, np.uint8, targets, margin * (width + 1), strides), is_valid


def _address(array: NDArray[Any]) -> int:
    """Return where an array starts. `array.ctypes.data` would be a tenth of a small step."""
    return ctypes.addressof(ctypes.c_char.from_buffer(array.data))


def neighbour_counts(boards: NDArray[Any], *, wraps: bool) -> Bytes:
    """Count the live neighbours of each cell of a board or a stack."""
    cells = checked_cells_of(boards).view(np.uint8)
    if not cells.size:
        return cells.copy()
    border = [(0, 0)] * (cells.ndim - 2) + [(1, 1), (1, 1)]
    padded = np.pad(cells, border, "wrap" if wraps else "constant")
    columns = padded[..., :-2, :] + padded[..., 1:-1, :] + padded[..., 2:, :]
    counts: Bytes = columns[..., :-2] + columns[..., 1:-1] + columns[..., 2:] - cells
    return counts
