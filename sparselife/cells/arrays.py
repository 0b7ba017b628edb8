"""Cells to and from patches, bitmaps and matrices, which is how engines and users hold arrays."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sparselife.cells import assembly, leaves
from sparselife.cells.base import Cells
from sparselife.cells.geometry import Bounds
from sparselife.cells.integer_arrays import Integers, batches, integers
from sparselife.cells.leaves import PATCH_LEVEL, PATCH_SIDE, Words
from sparselife.cells.listed import ListedCells
from sparselife.cells.tree import TreeCells
from sparselife.errors import ArgumentError

FEW_CELLS = 2000
"""Up to this many cells are handed back in a set, where a step of any operation is cheaper."""


FARTHEST = 1 << 60
"""Kernels can work on coordinates up to this size without any overflow."""


def listed_points(cells: Cells) -> list[NDArray[np.int64]] | None:
    """Return each plane of listed cells as rows of x and y, which is quicker than making a tree.

    Return None if there is a tree already, and for coordinates that are too large.
    """
    if not isinstance(cells, ListedCells) or cells.has_tree or not cells.bounds:
        return None
    if 2 * max(map(abs, cells.bounds)) > FARTHEST:
        return None
    flat = (np.fromiter(chain.from_iterable(p), np.int64, 2 * len(p)) for p in cells.planes)
    return [coordinates.reshape(-1, 2) for coordinates in flat]


def simplest(tree: TreeCells) -> Cells:
    """Return the cells of a tree, in a set if they are few."""
    if len(tree.leaves) > FEW_CELLS or tree.population * tree.plane_count > FEW_CELLS:
        return tree
    return _listed(*tree.coordinates())


def _listed(xs: Integers, ys: Integers, states: Integers) -> ListedCells:
    if not len(xs):
        return ListedCells()
    count = int(states.max()).bit_length()
    planes = [states & 1 << bit != 0 for bit in range(count)] if count > 1 else [slice(None)]
    cells = ListedCells(*(zip(xs[at].tolist(), ys[at].tolist(), strict=True) for at in planes))
    left, top, right, bottom = map(int, (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1))
    cells.bounds = Bounds.from_edges(left, top, right, bottom)  # NumPy finds these far sooner.
    return cells


def from_patches(
    columns: Sequence[int] | Integers,
    rows: Sequence[int] | Integers,
    patches: Words,
    x: int,
    y: int,
) -> Cells:
    """Return the cells of patches, each in its column and row of the grid of patches at (x, y)."""
    most = FEW_CELLS // patches.shape[1]
    if len(patches) > most or np.bitwise_count(united := leaves.occupied(patches)).sum() > most:
        return assembly.from_patches(integers(columns), integers(rows), patches).shift(x, y)
    owners, lines = np.divmod(np.flatnonzero(united != 0), PATCH_SIDE)
    states = _states(patches[owners, :, lines].T[..., np.newaxis], PATCH_SIDE).ravel()
    words, offsets = np.divmod(filled := np.flatnonzero(states != 0), PATCH_SIDE)
    corners = [at + PATCH_SIDE * int(n) for at, places in ((x, columns), (y, rows)) for n in places]
    lefts, tops = integers(corners).reshape(2, -1)[:, owners[words]]
    return _listed(lefts + offsets, tops + lines[words], states[filled])


def from_bitmap(bitmap: Words, x: int, y: int) -> Cells:
    """Return the cells of a bitmap of the shape (planes, rows, words) that starts at (x, y)."""
    planes, height, words = bitmap.shape
    bands = -(-height // PATCH_SIDE)
    padded = np.zeros((planes, bands * PATCH_SIDE, words), np.uint64)
    padded[:, :height] = bitmap
    patches = padded.reshape(planes, bands, PATCH_SIDE, words).transpose(1, 3, 0, 2)
    rows, columns = np.nonzero(patches.any(axis=(2, 3)))
    return from_patches(columns, rows, patches[rows, columns], x, y)


def to_bitmap(cells: Cells, window: Bounds) -> Words:
    """Return the cells in a window, in the shape (planes, rows, words)."""
    bands, words = -(-window.height // PATCH_SIDE), -(-window.width // PATCH_SIDE)
    level = PATCH_LEVEL + (max(bands, words, 1) - 1).bit_length()
    if cells.bounds and window.union(cells.bounds) != window:
        cells = cells.crop(window)
    if listed := listed_points(cells):
        bitmap = np.zeros((len(listed), window.height, words), np.uint64)
        for plane, points in zip(bitmap, listed, strict=True):
            xs, ys = (points - (window.x, window.y)).T
            bits = np.uint64(1) << (xs % PATCH_SIDE).astype(np.uint8)
            np.bitwise_or.at(plane.ravel(), ys * words + xs // PATCH_SIDE, bits)
        return bitmap
    tree = cells.tree.square(window.x, window.y, level)
    columns, rows, patches = tree.placed(PATCH_LEVEL)
    bitmap = np.zeros((tree.plane_count, bands, PATCH_SIDE, words), np.uint64)
    for part in batches(len(patches), leaves.LEAVES_PER_PATCH):
        bitmap[:, rows[part], :, columns[part]] = tree.patches(patches[part])
    return bitmap.reshape(tree.plane_count, bands * PATCH_SIDE, words)[:, : window.height]


def from_matrix(matrix: NDArray[Any], x: int = 0, y: int = 0) -> Cells:
    """Take a two-dimensional array in which anything but 0 is alive; [0, 0] is the cell (x, y)."""
    height, width = matrix.shape
    octets = np.zeros((1, height, -(-width // PATCH_SIDE) * 8), np.uint8)
    octets[0, :, : -(-width // 8)] = np.packbits(matrix != 0, axis=1, bitorder="little")
    return from_bitmap(octets.view("<u8"), x, y)


def to_matrix(cells: Cells, window: Bounds, dtype: DTypeLike = np.uint8) -> NDArray[Any]:
    """Return the state of each cell in a window, by row and column."""
    states = _states(to_bitmap(cells, window), window.width)
    converted = states.astype(dtype, copy=False)
    if cells.plane_count > 1 and not np.array_equal(converted, states):
        raise ArgumentError(f"{converted.dtype} can't hold the state {states.max()}")
    return converted


def _states(bitmap: Words, width: int) -> NDArray[np.uint8]:
    """Return the states in the first `width` columns of a bitmap."""
    first, *higher = (
        np.unpackbits(np.ascontiguousarray(plane).view(np.uint8), 1, width, "little")
        for plane in bitmap
    )
    for bit, plane in enumerate(higher, 1):
        first |= plane << bit
    return first
