"""Cells as NumPy arrays. Import this module where it is used: small jobs must not load NumPy."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparselife.cells import leaf
from sparselife.cells.base import Cells
from sparselife.cells.geometry import Bounds
from sparselife.cells.packed import PackedCells

Words = NDArray[np.uint64]
"""Rows of cells, 64 to a word, with the leftmost cell in the lowest bit."""


def leaves_to_words(leaves: Iterable[int]) -> Words:
    """Shape (leaves, 64): one word a row."""
    data = b"".join([bits.to_bytes(leaf.BYTES, "little") for bits in leaves])
    return np.frombuffer(data, "<u8").reshape(-1, leaf.SIDE)


def words_to_leaves(words: Words) -> list[int]:
    data = words.tobytes()
    starts = range(0, len(data), leaf.BYTES)
    return [int.from_bytes(data[start : start + leaf.BYTES], "little") for start in starts]


def from_leaves(
    columns: Sequence[int], rows: Sequence[int], words: Words, x: int, y: int
) -> PackedCells:
    """From leaves as words, each in its column and row of the grid of leaves at (x, y)."""
    places = zip(columns, rows, strict=True)
    return PackedCells.from_leaves(dict(zip(places, words_to_leaves(words), strict=True)), x, y)


def from_bitmap(bitmap: Words, x: int, y: int) -> PackedCells:
    """From shape (rows, words), whose first cell is (x, y)."""
    bands, words = -(-len(bitmap) // leaf.SIDE), bitmap.shape[1]
    padded = np.zeros((bands * leaf.SIDE, words), np.uint64)
    padded[: len(bitmap)] = bitmap
    blocks = padded.reshape(bands, leaf.SIDE, words).transpose(0, 2, 1)
    rows, columns = np.nonzero(blocks.any(axis=2))
    return from_leaves(columns.tolist(), rows.tolist(), blocks[rows, columns], x, y)


def to_bitmap(cells: Cells, window: Bounds) -> Words:
    """The cells in a window, as shape (rows, words)."""
    bands, words = -(-window.height // leaf.SIDE), -(-window.width // leaf.SIDE)
    height = (max(bands, words, 1) - 1).bit_length()
    tree = cells.placed_tree.square(window.x, window.y, height)
    tree = tree.cropped(0, 0, window.width, window.height)
    columns, rows, indices = np.array(tree.placed_leaves(), np.int64).reshape(-1, 3).T
    bitmap = np.zeros((bands, leaf.SIDE, words), np.uint64)
    bitmap[rows, :, columns] = leaves_to_words(tree.leaves)[indices]
    return bitmap.reshape(bands * leaf.SIDE, words)[: window.height]


def from_matrix(matrix: NDArray[Any], x: int = 0, y: int = 0) -> PackedCells:
    """From a two-dimensional array in which anything but 0 is alive; [0, 0] is the cell (x, y)."""
    height, width = matrix.shape
    octets = np.zeros((height, -(-width // leaf.SIDE) * 8), np.uint8)
    octets[:, : -(-width // 8)] = np.packbits(matrix != 0, axis=1, bitorder="little")
    return from_bitmap(octets.view("<u8"), x, y)


def to_matrix(cells: Cells, window: Bounds) -> NDArray[np.uint8]:
    """The cells in a window, as 0 and 1 by row and column."""
    octets = to_bitmap(cells, window).view(np.uint8)
    return np.unpackbits(octets, axis=1, count=window.width, bitorder="little")
