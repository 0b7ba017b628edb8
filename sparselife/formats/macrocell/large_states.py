"""Large macrocell files with more than two states: what `small_states` does, with NumPy."""

from array import array
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sparselife.cells import patches
from sparselife.cells.array_tree import ArrayQuadtree
from sparselife.cells.integer_arrays import Indices, intern
from sparselife.cells.quadtree import PlacedTree
from sparselife.formats.macrocell.large import line_numbers, number_lines
from sparselife.formats.macrocell.nodes import DRAWN_LEVEL, DRAWN_SIDE, NodeTable
from sparselife.rules.states import MOST_STATES

PATCHES_AT_ONCE = 1 << 14
"""Equal nodes up to the size of a patch are written once within so many patches."""


def squares_of_bit(nodes: NodeTable, bit: int) -> "array[int]":
    """Return what `nodes.bits` would be if the cells whose state has that bit were drawn."""
    result = array("Q", [0]) * len(nodes) if bit else nodes.bits[:]
    squares, levels = np.frombuffer(result, np.uint64), np.frombuffer(nodes.levels, np.uint16)
    children = np.frombuffer(nodes.children, np.uint32).reshape(-1, 4)
    for level in range(1, DRAWN_LEVEL + 1):
        chosen, half = np.flatnonzero(levels == level), 1 << (level - 1)
        quadrants = children[chosen] >> bit & 1 if level == 1 else squares[children[chosen]]
        shifts = np.array([0, 1, DRAWN_SIDE, DRAWN_SIDE + 1], np.uint64) * np.uint64(half)
        squares[chosen] |= np.bitwise_or.reduce(quadrants << shifts, axis=1)
    return result


def node_lines(layers: Sequence[PlacedTree], x: int, y: int, height: int) -> Iterator[str]:
    """Yield the lines for the square at (x, y) of all layers, from the lowest nodes up."""
    trees = [
        ArrayQuadtree.of(tree).renumbered_window(x - left, y - top, height)
        for tree, left, top in layers
    ]
    # A row of `squares` is one square, as its node in every tree. The first is the empty one.
    squares = np.array([[0] * len(trees), [tree.root for tree in trees]], np.uint32)
    width = 1 << (len(trees) - 1).bit_length()  # `intern` takes rows of a power of two.
    children_by_level = []
    for tables in reversed(list(zip(*(tree.quads for tree in trees), strict=True))):
        parts = [table[nodes].ravel() for table, nodes in zip(tables, squares[1:].T, strict=True)]
        padding = [np.zeros_like(parts[0])] * (width - len(parts))
        distinct, children = intern(np.column_stack(parts + padding))
        squares = distinct[:, : len(trees)]
        children_by_level.append(children.reshape(-1, 4))

    written, numbers = 0, np.zeros(len(squares), np.uint32)
    for start in range(1, len(squares), PATCHES_AT_ONCE):
        part = slice(start, start + PATCHES_AT_ONCE)
        grids, names = _states(trees, squares[part]), np.arange(MOST_STATES, dtype=np.uint32)
        for level in range(1, patches.LEVEL + 1):
            side = patches.SIDE >> level
            fours = grids.reshape(-1, side, 2, side, 2).swapaxes(2, 3).reshape(-1, 4)
            quads, grids = intern(fours)
            yield from number_lines(level, quads[1:], names)
            names = line_numbers(len(quads), written)
            written += len(quads) - 1
        numbers[part] = names[grids]
    for level, quads in enumerate(reversed(children_by_level), patches.LEVEL + 1):
        yield from number_lines(level, quads, numbers)
        numbers = line_numbers(len(quads) + 1, written)
        written += len(quads)


def _states(trees: Sequence[ArrayQuadtree], squares: Indices) -> NDArray[np.uint32]:
    """Return the states in some squares of the size of a patch, in reading order."""
    states = np.zeros(len(squares) * patches.SIDE**2, np.uint8)
    for bit, (tree, nodes) in enumerate(zip(trees, squares.T, strict=True)):
        states |= np.unpackbits(tree.patches[nodes].view(np.uint8), bitorder="little") << bit
    return states.astype(np.uint32)
