"""Moves a tree into a HashLife arena and out again, a whole level at a time."""

import numpy as np

from sparselife.cells import leaves as bitmaps
from sparselife.cells.integer_arrays import Indices, batches
from sparselife.cells.leaves import LEAF_LEVEL, LEAF_SIDE, Leaves
from sparselife.cells.tree import TreeCells
from sparselife.engines.hashlife.arena import Arena
from sparselife.engines.hashlife.layout import BYTE_LEAF_LEVEL, ENTRY_WORDS
from sparselife.support.resources import trim_heap

_LARGE_TREE = 1 << 16  # nodes; making such a tree leaves megabytes of freed arrays behind


def from_tree(arena: Arena, tree: TreeCells) -> int | None:
    """Add a tree to the arena. Return the index of its root, or None if there is no room."""
    leaves = bitmaps.padded(tree.leaves, arena.plane_count)
    if arena.has_byte_leaves:
        # Cut each leaf of the tree in four, and each quarter in four.
        cells = (
            bitmaps.to_states(leaves).reshape(-1, 2, 2, 4, 2, 2, 4).transpose(0, 1, 4, 2, 5, 3, 6)
        )
        keys = cells.ravel().view(np.uint64).reshape(-1, arena.store.leaf_words)
        indices = arena.add(keys, are_leaves=True)
        while indices is not None and len(indices) > len(leaves):
            indices = arena.add(indices.reshape(-1, 4), are_leaves=False)
    else:
        indices = arena.add(_interleaved(leaves).view(np.uint64), are_leaves=True)
    for table in tree.nodes:
        if indices is None:
            return None
        indices = arena.add(indices[table], are_leaves=False)
    if tree.node_count >= _LARGE_TREE:
        trim_heap()
    return None if indices is None else int(indices[tree.root])


def to_tree(arena: Arena, root: int, level: int) -> TreeCells:
    """Copy the square of that level out of the arena."""
    squares = np.array(sorted({0, root}), np.uint32)
    tables = []
    for _ in range(level - LEAF_LEVEL):
        table = _quadrants(arena, squares)
        # The arena still holds its memory, so this avoids the large arrays of `np.unique`.
        ascending = np.sort(table, axis=None)
        squares = ascending[np.append(True, ascending[1:] != ascending[:-1])]
        for part in batches(len(table)):
            table[part] = squares.searchsorted(table[part])
        tables.append(table)
    leaves = np.empty((len(squares), arena.plane_count, LEAF_SIDE), np.uint16)
    for part in batches(len(squares), arena.plane_count):
        leaves[part] = _leaves(arena, squares[part])
    return TreeCells(leaves, tables[::-1])


def _quadrants(arena: Arena, nodes: Indices) -> Indices:
    """Return the nw, ne, sw and se of each node, which are its first four fields."""
    return arena.entries.view(np.uint32).reshape(len(arena.entries), -1)[nodes, :4]


def _leaves(arena: Arena, squares: Indices) -> Leaves:
    """Return squares of 16×16 cells as the leaves of a tree."""
    for _ in range(LEAF_LEVEL - BYTE_LEAF_LEVEL if arena.has_byte_leaves else 0):
        squares = _quadrants(arena, squares).ravel()
    places = squares.astype(np.intp)[:, np.newaxis] * ENTRY_WORDS + np.arange(
        arena.store.leaf_words
    )
    words = arena.entries.view(np.uint64).take(places)
    if not arena.has_byte_leaves:
        return _interleaved(words.view(np.uint16).reshape(len(squares), -1, LEAF_SIDE))
    cells = words.view(np.uint8).reshape(-1, 2, 2, 2, 2, 4, 4).transpose(0, 1, 3, 5, 2, 4, 6)
    return bitmaps.from_states(cells, arena.plane_count)


def _interleaved(leaves: Leaves) -> Leaves:
    """Exchange the rows 4 * i + j and 4 * j + i, which turns a tree's order into ours, and back."""
    return leaves.reshape(-1, 4, 4).swapaxes(1, 2).ravel().reshape(leaves.shape)
