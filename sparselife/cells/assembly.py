"""Builds a tree in arrays from the bottom up, out of leaves or words whose places are known."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sparselife.cells import leaf, patches, quadtree
from sparselife.cells.array_tree import BYTES_PER_NODE, BYTES_PER_TASK, ArrayQuadtree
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
from sparselife.cells.patches import Patches, Words
from sparselife.cells.quadtree import PlacedTree

_ITEMS_PER_LEAF = 4  # a batch of leaves then has 2 MB of words


class PlacedWords(NamedTuple):
    """Rows of leaves, 64 cells each, and their places."""

    columns: Integers
    """The x of each word's first cell, divided by 64."""
    ys: Integers
    bits: Words


def from_leaves(columns: Integers, rows: Integers, words: Words) -> PlacedTree:
    """Build the tree that has each leaf in its column and row. No two share a place."""
    parts = (words[part] for part in batches(len(words), _ITEMS_PER_LEAF))
    return _assemble(columns, rows, *_intern_leaves(parts))


def from_bands(bands: Iterable[PlacedWords]) -> PlacedTree:
    """Build the tree of some words. No two bands may have words in the same row of leaves.

    Within a band they may come in any order, and they may overlap.
    """
    columns: list[Integers] = []
    rows: list[Integers] = []

    def leaves() -> Iterator[Words]:
        for band in bands:
            order = reading_order(from_least(band.columns)[0], from_least(band.ys >> leaf.LEVEL)[0])
            starts = np.flatnonzero(changes(band.columns[order], band.ys[order] >> leaf.LEVEL))
            columns.append(band.columns[order[starts]])
            rows.append(band.ys[order[starts]] >> leaf.LEVEL)
            lengths = np.diff(starts, append=len(order))
            for part in batches(len(starts), _ITEMS_PER_LEAF):
                yield _filled(band, order[starts[part.start] :], lengths[part])

    squares = _intern_leaves(leaves())
    return _assemble(np.concatenate(columns), np.concatenate(rows), *squares)


def _filled(band: PlacedWords, order: Integers, lengths: Integers) -> Words:
    """Make leaves that take `lengths` words each, in that order, from the band."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    chosen = order[: len(owners)]
    lines = (band.ys[chosen] & leaf.SIDE - 1).astype(np.int64, copy=False)
    words = np.zeros(len(lengths) * leaf.SIDE, np.uint64)
    np.bitwise_or.at(words, owners * leaf.SIDE + lines, band.bits[chosen])
    return words.reshape(-1, leaf.SIDE)


def _intern_leaves(parts: Iterable[Words]) -> tuple[Patches, list[Indices], Indices]:
    """Return the patches, the two tables above them, and the index of each leaf.

    Each part is interned by itself first, so that sparse leaves are never all held as words.
    """
    bottoms, quadrants, leaves = [], [], []
    for words in parts:
        bottom, indices = intern(patches.from_words(words))
        table, indices = intern(indices.reshape(-1, 4))
        bottoms.append(bottom)
        quadrants.append(table)
        leaves.append(indices.reshape(-1, 4))
    bottom, merged = intern_parts(bottoms)
    quadrants = [new[old] for new, old in zip(merged, quadrants, strict=True)]
    lower, merged = intern_parts(quadrants)
    leaves = [new[old] for new, old in zip(merged, leaves, strict=True)]
    upper, merged = intern_parts(leaves)
    return bottom, [lower, upper], np.concatenate(merged)


def _assemble(
    columns: Integers, rows: Integers, bottom: Patches, quads: list[Indices], nodes: Indices
) -> PlacedTree:
    """Join neighbouring squares, a level at a time, until one is left."""
    (columns, left), (rows, top) = from_least(columns), from_least(rows)
    size = 0
    while len(nodes) > 1:
        size += len(quads[-1]) * BYTES_PER_NODE
        quadtree.require_memory(size + len(nodes) * BYTES_PER_TASK)
        quadrants = (columns & 1).astype(np.uint8) | (rows & 1).astype(np.uint8) << 1
        columns, rows = columns >> 1, rows >> 1
        order = reading_order(columns, rows)
        columns, rows = columns[order], rows[order]
        is_first = changes(columns, rows)
        columns, rows = columns[is_first], rows[is_first]
        parents = np.zeros((len(columns), 4), np.uint32)
        parents[np.cumsum(is_first) - 1, quadrants[order]] = nodes[order]
        table, nodes = intern(parents)
        quads.append(table)
    tree = ArrayQuadtree(bottom, quads).in_best_form()
    return PlacedTree(tree, left * leaf.SIDE, top * leaf.SIDE)
