"""Moves a quadtree into a HashLife arena and out again, a whole layer at a time."""

import numpy as np

from sparselife.cells import arrays, leaf
from sparselife.cells.quadtree import Quadtree
from sparselife.engines.hashlife.arena import Arena, Indices
from sparselife.engines.hashlife.layout import ENTRY_WORDS, LEAF_WORDS

# The 16-bit pieces of 64×64 cells, in the order in which a block and its sixteen leaves keep them.
# The halves and quarters choose the leaf; a row of the leaf is 4 * lane + word.
_TREE_LEAF_AXES = ("y half", "y quarter", "lane", "word", "x half", "x quarter")
_LEAF_AXES = ("y half", "x half", "y quarter", "x quarter", "word", "lane")
_SIZES = {"y half": 2, "x half": 2, "y quarter": 2, "x quarter": 2, "word": 4, "lane": 4}


def from_quadtree(arena: Arena, tree: Quadtree) -> int | None:
    """The index of the tree's root, or None if there is no room for the tree."""
    pieces = _reordered(arrays.leaves_to_words(tree.leaves), _TREE_LEAF_AXES, _LEAF_AXES)
    indices = arena.add(pieces.reshape(-1, LEAF_WORDS), are_leaves=True)
    for layer in (None, None, *tree.layers):
        if indices is None:
            return None
        quadrants = indices.reshape(-1, 4) if layer is None else indices[np.array(layer)]
        indices = arena.add(quadrants, are_leaves=False)
    return None if indices is None else int(indices[tree.root])


def to_quadtree(arena: Arena, root: int, level: int) -> Quadtree:
    nodes = np.array(sorted({0, root}), np.uint32)
    layers = []
    for _ in range(level - leaf.LEVEL):
        nodes, places = np.unique(_quadrants(arena, nodes), return_inverse=True)
        layers.append(list(zip(*places.reshape(-1, 4).T.tolist(), strict=True)))
    starts = _quadrants(arena, _quadrants(arena, nodes)).astype(np.intp) * ENTRY_WORDS
    leaves = arena.entries.view(np.uint64)[starts[:, np.newaxis] + np.arange(LEAF_WORDS)]
    return Quadtree(
        arrays.words_to_leaves(_reordered(leaves, _LEAF_AXES, _TREE_LEAF_AXES)), layers[::-1]
    )


def _quadrants(arena: Arena, nodes: Indices) -> Indices:
    return arena.entries[nodes].view(np.uint32).reshape(len(nodes), -1)[:, :4].ravel()  # nw to se


def _reordered(words: arrays.Words, old: tuple[str, ...], new: tuple[str, ...]) -> arrays.Words:
    pieces = words.view(np.uint16).reshape(-1, *(_SIZES[axis] for axis in old))
    return pieces.transpose(0, *(1 + old.index(axis) for axis in new)).ravel().view(np.uint64)
