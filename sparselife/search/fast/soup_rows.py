"""Turns the hashes of many soups into bitmaps at once, with a table for each byte of a hash."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sparselife.search.fast.layout import STRIP_WIDTH
from sparselife.search.soups import BITS, CellsByBit, SoupSeries

_BYTES = BITS // 8


def soup_rows(soups: SoupSeries, indices: range) -> NDArray[np.uint32]:
    """Return bitmaps of the shape (soups, height, words), with the lowest bit leftmost."""
    hashes = np.frombuffer(soups.hashes(indices), np.uint8).reshape(-1, _BYTES)
    tables = _tables(soups.cells_by_bit)
    rows = np.zeros((len(indices), *tables.shape[2:]), np.uint32)
    for table, values in zip(tables, hashes.T, strict=True):
        rows |= table.take(values, axis=0)
    return rows


@lru_cache(maxsize=4)
def _tables(cells_by_bit: CellsByBit) -> NDArray[np.uint32]:
    """Return the bitmap that each value of each byte of a hash adds to a soup."""
    right, bottom = map(max, zip(*frozenset().union(*cells_by_bit), strict=True))
    tables = np.zeros((_BYTES, 256, bottom + 1, right // STRIP_WIDTH + 1), np.uint32)
    for bit, cells in enumerate(cells_by_bit):
        is_set = (np.arange(256, dtype=np.uint32) >> 7 - bit % 8) & 1
        for x, y in cells:
            tables[bit // 8, :, y, x // STRIP_WIDTH] |= is_set << x % STRIP_WIDTH
    return tables
