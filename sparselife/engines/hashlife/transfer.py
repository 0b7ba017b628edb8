"""Moves a quadtree into a HashLife arena and out again, a whole level at a time.

The arena's leaves are the patches of a tree in arrays, with their rows in another order.
"""

import numpy as np

from sparselife.cells import patches
from sparselife.cells.array_tree import ArrayQuadtree
from sparselife.cells.integer_arrays import Indices, batches
from sparselife.cells.patches import Patches
from sparselife.cells.quadtree import Quadtree
from sparselife.engines.hashlife.arena import Arena
from sparselife.engines.hashlife.layout import LEAF_WORDS
from sparselife.support.resources import trim_heap

_LARGE_TREE = 1 << 16  # nodes; making such a tree leaves megabytes of freed arrays behind


def from_quadtree(arena: Arena, tree: Quadtree) -> int | None:
    """Add a tree to the arena. Return the index of its root, or None if there is no room."""
    tree = ArrayQuadtree.of(tree)
    indices = arena.add(_interleaved(tree.patches).view(np.uint64), are_leaves=True)
    for table in tree.quads:
        if indices is None:
            return None
        indices = arena.add(indices[table], are_leaves=False)
    if tree.node_count >= _LARGE_TREE:
        trim_heap()
    return None if indices is None else int(indices[tree.root])


def to_quadtree(arena: Arena, root: int, level: int) -> Quadtree:
    """Copy the square of that level out of the arena."""
    nodes = np.array(sorted({0, root}), np.uint32)
    quads = []
    for _ in range(level - patches.LEVEL):
        table = _quadrants(arena, nodes)
        # The arena still holds its memory, so this avoids the large arrays of `np.unique`.
        ascending = np.sort(table, axis=None)
        nodes = ascending[np.append(True, ascending[1:] != ascending[:-1])]
        for part in batches(len(table)):
            table[part] = nodes.searchsorted(table[part])
        quads.append(table)
    bottom = np.empty((len(nodes), patches.SIDE), np.uint16)
    for part in batches(len(nodes)):
        bottom[part] = _interleaved(_leaves(arena, nodes[part]))
    return ArrayQuadtree(bottom, quads[::-1]).in_best_form()


def _quadrants(arena: Arena, nodes: Indices) -> Indices:
    """Return the nw, ne, sw and se of each node, which are its first four fields."""
    return arena.entries.view(np.uint32).reshape(len(arena.entries), -1)[nodes, :4]


def _leaves(arena: Arena, leaves: Indices) -> Patches:
    words = arena.entries.view(np.uint64)
    starts = leaves.astype(np.intp) * (arena.entries.itemsize // words.itemsize)
    return words.take(starts[:, np.newaxis] + np.arange(LEAF_WORDS)).view(np.uint16)


def _interleaved(rows: Patches) -> Patches:
    """Exchange the rows 4 * i + j and 4 * j + i, which turns either order into the other."""
    return rows.reshape(-1, 4, 4).transpose(0, 2, 1).reshape(-1, patches.SIDE)
