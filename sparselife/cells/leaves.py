"""The bitmaps at the bottom of a tree.

A *leaf* is 16×16 cells: for each plane, 16 rows of one uint16. A *patch* is 64×64 cells: for each
plane, 64 rows of one uint64, which is how the engines and the file formats like them. In both, the
leftmost cell is the lowest bit. A patch's sixteen leaves are listed quadrant by quadrant: the nw,
ne, sw and se of its nw quadrant come first.
"""

from itertools import product
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

LEAF_LEVEL, PATCH_LEVEL = 4, 6
LEAF_SIDE, PATCH_SIDE = 1 << LEAF_LEVEL, 1 << PATCH_LEVEL
LEAVES_PER_PATCH = 16

Leaves = NDArray[np.uint16]
"""The shape is (leaves, planes, 16)."""
Words = NDArray[np.uint64]
"""Rows of 64 cells. For patches, the shape is (patches, planes, 64)."""


def from_patches(patches: Words) -> Leaves:
    """Cut each patch into its sixteen leaves."""
    planes = patches.shape[1]
    # After the plane come the half and quarter down, the row, and the half and quarter across.
    pieces = (
        np.ascontiguousarray(patches).view(np.uint16).reshape(-1, planes, 2, 2, LEAF_SIDE, 2, 2)
    )
    return pieces.transpose(0, 2, 5, 3, 6, 1, 4).ravel().reshape(-1, planes, LEAF_SIDE)


def to_patches(leaves: Leaves) -> Words:
    """Join every sixteen leaves into a patch."""
    planes = leaves.shape[-2]
    quarters = np.moveaxis(leaves.reshape(-1, 2, 2, 2, 2, planes, LEAF_SIDE), 5, 1)
    pieces = np.empty((len(quarters), planes, 2, 2, LEAF_SIDE, 2, 2), np.uint16)
    for half, quarter in product(range(2), repeat=2):  # One transposed copy is slower.
        pieces[..., half, quarter] = quarters[:, :, :, half, :, quarter]
    return pieces.ravel().view(np.uint64).reshape(-1, planes, PATCH_SIDE)


def from_states(states: NDArray[np.uint8], plane_count: int) -> Leaves:
    """Make leaves from the states in the shape (leaves, 16, 16)."""
    cells = states.reshape(-1, LEAF_SIDE * LEAF_SIDE)
    planes = [np.packbits(cells & 1 << bit, 1, "little") for bit in range(plane_count)]
    return np.stack(planes, axis=1).view(np.uint16)


def to_states(bitmaps: Leaves | Words) -> NDArray[np.uint8]:
    """Return the states in leaves or in patches, by square, row and column."""
    count, plane_count, side = bitmaps.shape
    states = np.zeros((count, side * side), np.uint8)
    for bit in range(plane_count):
        octets = np.ascontiguousarray(bitmaps[:, bit]).view(np.uint8)
        states |= np.unpackbits(octets, axis=1, bitorder="little") << bit
    return states.reshape(count, side, side)


def occupied(bitmaps: NDArray[Any]) -> NDArray[Any]:
    """Unite the planes, which are the second axis."""
    return bitmaps[:, 0] if bitmaps.shape[1] == 1 else np.bitwise_or.reduce(bitmaps, axis=1)


def padded(bitmaps: NDArray[Any], plane_count: int) -> NDArray[Any]:
    """Return exactly that many planes. Those that are added or dropped are empty."""
    if bitmaps.shape[1] >= plane_count:
        return bitmaps[:, :plane_count]
    return np.pad(bitmaps, [(0, 0), (0, plane_count - bitmaps.shape[1]), (0, 0)])


def cut(fours: Leaves, dx: int, dy: int) -> Leaves:
    """From each nw, ne, sw and se leaf, cut the leaf whose corner is at (dx, dy)."""
    west, east = (
        np.concatenate([fours[:, side, :, dy:], fours[:, side + 2, :, :dy]], axis=2)
        for side in (0, 1)
    )
    joined = west >> np.uint16(dx) | east << np.uint16(LEAF_SIDE - dx)
    return cast(Leaves, joined)


def reflected(leaves: Leaves, *, transpose: bool, flip_x: bool, flip_y: bool) -> Leaves:
    """Exchange x and y, and then reverse either, as far as each is asked for."""
    if transpose or flip_x:
        bits = np.unpackbits(leaves.view(np.uint8), bitorder="little")
        cells = bits.reshape(-1, LEAF_SIDE, LEAF_SIDE)
        cells = cells.swapaxes(1, 2) if transpose else cells
        rows = np.packbits(cells.ravel(), bitorder="big" if flip_x else "little")
        leaves = rows.view(">u2" if flip_x else "<u2").astype(np.uint16).reshape(leaves.shape)
    return leaves[..., ::-1] if flip_y else leaves
