"""Builds a tree from the bottom up, out of patches or words whose places are known."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sparselife.cells import leaves, tree
from sparselife.cells.integer_arrays import (
    Indices,
    Integers,
    batches,
    changes,
    from_least,
    intern,
    intern_parts,
    reading_order,
)
from sparselife.cells.leaves import PATCH_LEVEL, PATCH_SIDE, Leaves, Words
from sparselife.cells.tree import BYTES_PER_NODE, BYTES_PER_TASK, TreeCells

_ITEMS_PER_PATCH = 4  # A batch of patches then has 2 MB of words in each plane.


class PlacedWords(NamedTuple):
    """Rows of patches, 64 cells each, and their places."""

    columns: Integers
    """The x of each word's first cell, divided by 64."""
    ys: Integers
    bits: Words
    states: Integers
    """The state of the cells in each word."""


def from_patches(columns: Integers, rows: Integers, patches: Words) -> TreeCells:
    """Build the tree that has each patch in its column and row. No two share a place."""
    parts = (patches[part] for part in batches(len(patches), _ITEMS_PER_PATCH))
    return _assemble(columns, rows, *intern_patches(parts))


def from_bands(bands: Iterable[PlacedWords], plane_count: int) -> TreeCells:
    """Build the tree of some words. No two bands may have words in the same row of patches.

    Within a band they may come in any order, and they may overlap.
    """
    columns: list[Integers] = []
    rows: list[Integers] = []

    def patches() -> Iterator[Words]:
        for band in bands:
            order = reading_order(
                from_least(band.columns)[0], from_least(band.ys >> PATCH_LEVEL)[0]
            )
            starts = np.flatnonzero(changes(band.columns[order], band.ys[order] >> PATCH_LEVEL))
            columns.append(band.columns[order[starts]])
            rows.append(band.ys[order[starts]] >> PATCH_LEVEL)
            lengths = np.diff(starts, append=len(order))
            for part in batches(len(starts), _ITEMS_PER_PATCH):
                yield _filled(band, order[starts[part.start] :], lengths[part], plane_count)

    squares = intern_patches(patches())
    return _assemble(np.concatenate(columns), np.concatenate(rows), *squares)


def _filled(band: PlacedWords, order: Integers, lengths: Integers, plane_count: int) -> Words:
    """Make patches that take `lengths` words each, in that order, from the band."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    chosen = order[: len(owners)]
    lines = (band.ys[chosen] & PATCH_SIDE - 1).astype(np.int64, copy=False)
    places, bits = owners * PATCH_SIDE + lines, band.bits[chosen]
    planes = np.zeros((plane_count, len(lengths) * PATCH_SIDE), np.uint64)
    for bit, plane in enumerate(planes):
        np.bitwise_or.at(plane, places, bits * (band.states[chosen] >> bit & 1))
    return planes.reshape(plane_count, -1, PATCH_SIDE).swapaxes(0, 1)


def intern_patches(parts: Iterable[Words]) -> tuple[Leaves, list[Indices], Indices]:
    """Return the leaves of some patches, the two tables above them, and the index of each patch.

    Each part is interned by itself first, so that sparse patches are never all held as words.
    """
    bottoms, quadrants, patches = [], [], []
    for words in parts:
        bottom, indices = intern(leaves.from_patches(words))
        table, indices = intern(indices.reshape(-1, 4))
        bottoms.append(bottom)
        quadrants.append(table)
        patches.append(indices.reshape(-1, 4))
    if len(bottoms) == 1:
        upper, indices = intern(patches[0])
        return bottoms[0], [quadrants[0], upper], indices
    bottom, merged = intern_parts(bottoms)
    quadrants = [new[old] for new, old in zip(merged, quadrants, strict=True)]
    lower, merged = intern_parts(quadrants)
    patches = [new[old] for new, old in zip(merged, patches, strict=True)]
    upper, merged = intern_parts(patches)
    return bottom, [lower, upper], np.concatenate(merged)


def _assemble(
    columns: Integers, rows: Integers, bottom: Leaves, nodes: list[Indices], squares: Indices
) -> TreeCells:
    """Join neighbouring squares, a level at a time, until one is left."""
    (columns, left), (rows, top) = from_least(columns), from_least(rows)
    size = 0
    while len(squares) > 1:
        size += len(nodes[-1]) * BYTES_PER_NODE
        tree.require_memory(size + len(squares) * BYTES_PER_TASK)
        quadrants = (columns & 1).astype(np.uint8) | (rows & 1).astype(np.uint8) << 1
        columns, rows = columns >> 1, rows >> 1
        order = reading_order(columns, rows)
        columns, rows = columns[order], rows[order]
        is_first = changes(columns, rows)
        columns, rows = columns[is_first], rows[is_first]
        parents = np.zeros((len(columns), 4), np.uint32)
        parents[np.cumsum(is_first) - 1, quadrants[order]] = squares[order]
        table, squares = intern(parents)
        nodes.append(table)
    return TreeCells(bottom, nodes, left * PATCH_SIDE, top * PATCH_SIDE)
