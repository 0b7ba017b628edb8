"""A patch is 16×16 cells, the smallest square of a tree that is kept in arrays.

It is 16 rows of one uint16 each, with the leftmost cell in the lowest bit. A leaf has sixteen
patches, which we list quadrant by quadrant: the nw, ne, sw and se of its nw quadrant come first.
"""

from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from sparselife.cells import leaf

LEVEL = 4
SIDE = 1 << LEVEL
PER_LEAF = leaf.AREA // (SIDE * SIDE)

Patches = NDArray[np.uint16]
"""Shape (patches, 16)."""
Words = NDArray[np.uint64]
"""Rows of cells, 64 to a word, with the leftmost cell in the lowest bit."""


def integers_to_words(leaves: Iterable[int]) -> Words:
    """Return leaves in the shape (leaves, 64), with one word a row."""
    data = b"".join([bits.to_bytes(leaf.BYTES, "little") for bits in leaves])
    return np.frombuffer(data, "<u8").reshape(-1, leaf.SIDE)


def words_to_integers(words: Words) -> list[int]:
    data = words.tobytes()
    starts = range(0, len(data), leaf.BYTES)
    return [int.from_bytes(data[start : start + leaf.BYTES], "little") for start in starts]


def from_words(leaves: Words) -> Patches:
    """Cut each leaf into its sixteen patches."""
    # The axes are the leaf, the half and quarter down, the row, and the half and quarter across.
    pieces = np.ascontiguousarray(leaves).view(np.uint16).reshape(-1, 2, 2, SIDE, 2, 2)
    return pieces.transpose(0, 1, 4, 2, 5, 3).ravel().reshape(-1, SIDE)


def to_words(patches: Patches) -> Words:
    """Join every sixteen patches into a leaf."""
    quarters = patches.reshape(-1, 2, 2, 2, 2, SIDE)
    pieces = np.empty((len(quarters), 2, 2, SIDE, 2, 2), np.uint16)
    for half, quarter in product(range(2), repeat=2):  # one transposed copy is slower
        pieces[..., half, quarter] = quarters[:, :, half, :, quarter]
    return pieces.ravel().view(np.uint64).reshape(-1, leaf.SIDE)


def cut(fours: Patches, dx: int, dy: int) -> Patches:
    """From each nw, ne, sw and se patch, cut the patch whose corner is at (dx, dy)."""
    west, east = (np.hstack([fours[:, side, dy:], fours[:, side + 2, :dy]]) for side in (0, 1))
    return west >> np.uint16(dx) | east << np.uint16(SIDE - dx)


def flip_x(patches: Patches) -> Patches:
    return np.packbits(_cells(patches), bitorder="big").view(">u2").astype("<u2").reshape(-1, SIDE)


def flip_y(patches: Patches) -> Patches:
    return patches[:, ::-1]


def transpose(patches: Patches) -> Patches:
    cells = _cells(patches).reshape(-1, SIDE, SIDE).transpose(0, 2, 1)
    return np.packbits(cells.ravel(), bitorder="little").view(np.uint16).reshape(-1, SIDE)


def _cells(patches: Patches) -> NDArray[np.uint8]:
    return np.unpackbits(patches.view(np.uint8), bitorder="little")
