"""Cells as NumPy arrays. Import this module where it is used: small jobs must not load NumPy."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparselife.cells import assembly, leaf, patches, quadtree, thresholds
from sparselife.cells.array_tree import ArrayQuadtree
from sparselife.cells.base import Cells
from sparselife.cells.geometry import Bounds
from sparselife.cells.integer_arrays import Integers, integer_type, integers
from sparselife.cells.packed import PackedCells
from sparselife.cells.patches import Words as Words
from sparselife.cells.quadtree import Quadtree
from sparselife.cells.tree_views import LeafView


def leaves_to_words(leaves: Iterable[int]) -> Words:
    """Return leaves in the shape (leaves, 64), with one word a row."""
    return leaves.words() if isinstance(leaves, LeafView) else patches.integers_to_words(leaves)


def leaf_words(tree: Quadtree, indices: Integers) -> Words:
    """Return some of a tree's leaves, with one word a row."""
    if isinstance(tree, ArrayQuadtree):
        return tree.leaves.words(indices)
    return leaves_to_words(tree.leaves[index] for index in indices.tolist())


def words_to_leaves(words: Words) -> list[int]:
    return patches.words_to_integers(words)


def leaf_places(tree: Quadtree) -> tuple[Integers, Integers, Integers]:
    """Return the columns, the rows and the indices of a tree's `leaf_count` leaves."""
    if isinstance(tree, ArrayQuadtree):
        return tree.leaf_places()
    table = np.array(tree.placed_leaves(), integer_type(1 << tree.height)).reshape(-1, 3)
    return table[:, 0], table[:, 1], table[:, 2].astype(np.uint32)


def from_leaves(
    columns: Sequence[int] | Integers, rows: Sequence[int] | Integers, words: Words, x: int, y: int
) -> PackedCells:
    """Pack leaves that are words, each in its column and row of the grid of leaves at (x, y)."""
    if len(words) and thresholds.repays_numpy(quadtree.STEPS_PER_NODE * len(words)):
        placed = assembly.from_leaves(integers(columns), integers(rows), words)
        return PackedCells(*placed).shift(x, y)
    places = zip(map(int, columns), map(int, rows), strict=True)
    return PackedCells.from_leaves(dict(zip(places, words_to_leaves(words), strict=True)), x, y)


def from_bitmap(bitmap: Words, x: int, y: int) -> PackedCells:
    """Pack a bitmap of the shape (rows, words), whose first cell is (x, y)."""
    bands, words = -(-len(bitmap) // leaf.SIDE), bitmap.shape[1]
    padded = np.zeros((bands * leaf.SIDE, words), np.uint64)
    padded[: len(bitmap)] = bitmap
    leaves = padded.reshape(bands, leaf.SIDE, words).transpose(0, 2, 1)
    rows, columns = np.nonzero(leaves.any(axis=2))
    return from_leaves(columns, rows, leaves[rows, columns], x, y)


def to_bitmap(cells: Cells, window: Bounds) -> Words:
    """Return the cells in a window, in the shape (rows, words)."""
    bands, words = -(-window.height // leaf.SIDE), -(-window.width // leaf.SIDE)
    height = (max(bands, words, 1) - 1).bit_length()
    tree = cells.placed_tree.square(window.x, window.y, height)
    tree = tree.cropped(0, 0, window.width, window.height)
    columns, rows, indices = leaf_places(tree)
    bitmap = np.zeros((bands, leaf.SIDE, words), np.uint64)
    bitmap[rows, :, columns] = leaves_to_words(tree.leaves)[indices]
    return bitmap.reshape(bands * leaf.SIDE, words)[: window.height]


def from_matrix(matrix: NDArray[Any], x: int = 0, y: int = 0) -> PackedCells:
    """Pack a two-dimensional array in which anything but 0 is alive; [0, 0] is the cell (x, y)."""
    height, width = matrix.shape
    octets = np.zeros((height, -(-width // leaf.SIDE) * 8), np.uint8)
    octets[:, : -(-width // 8)] = np.packbits(matrix != 0, axis=1, bitorder="little")
    return from_bitmap(octets.view("<u8"), x, y)


def to_matrix(cells: Cells, window: Bounds) -> NDArray[np.uint8]:
    """Return the cells in a window, as 0 and 1 by row and column."""
    octets = to_bitmap(cells, window).view(np.uint8)
    return np.unpackbits(octets, axis=1, count=window.width, bitorder="little")
