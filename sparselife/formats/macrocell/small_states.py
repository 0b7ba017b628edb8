"""Small macrocell files with more than two states, in plain Python.

Such a file has no drawings. Its nodes go on down to level 1, whose children are states.
"""

from array import array
from collections.abc import Iterator, Sequence

from sparselife.cells import leaf, quadtree
from sparselife.cells.quadtree import QUADRANTS, PlacedTree
from sparselife.formats.macrocell.nodes import DRAWN_LEVEL, DRAWN_SIDE, NodeTable, joined

_Square = tuple[int, ...]
"""One square in every layer: its nodes or, from the size of a leaf down, its bits."""


def squares_of_bit(nodes: NodeTable, bit: int) -> "array[int]":
    """Return what `nodes.bits` would be if the cells whose state has that bit were drawn."""
    squares = array("Q", [0]) * len(nodes) if bit else nodes.bits[:]
    for node, level in enumerate(nodes.levels):
        if 0 < level <= DRAWN_LEVEL:
            children = nodes.children_of(node)
            quadrants = [child >> bit & 1 if level == 1 else squares[child] for child in children]
            squares[node] |= joined(quadrants, level, DRAWN_SIDE)
    return squares


def node_lines(layers: Sequence[PlacedTree], x: int, y: int, height: int) -> Iterator[str]:
    """Yield the lines for the square at (x, y) of all layers, level by level from 1 up."""
    trees = [layer.square(x, y, height) for layer in layers]
    empty = (0,) * len(trees)

    def quadrants(square: _Square, level: int) -> Iterator[_Square]:
        if level > leaf.LEVEL:
            pairs = zip(trees, square, strict=True)
            return zip(*(tree.children(level - leaf.LEVEL, n) for tree, n in pairs), strict=True)
        half = 1 << (level - 1)
        mask = leaf.rectangle(0, 0, half, half)
        shifts = ((i + j * leaf.SIDE) * half for i, j in QUADRANTS)
        return (tuple(bits >> shift & mask for bits in square) for shift in shifts)

    squares = [empty, tuple(tree.root for tree in trees)]
    children_by_level = []
    for level in range(leaf.LEVEL + height, 0, -1):
        if level == leaf.LEVEL:
            squares = [tuple(t.leaves[n] for t, n in zip(trees, s, strict=True)) for s in squares]
        parts = (part for square in squares[1:] for part in quadrants(square, level))
        squares, children = quadtree.intern(parts, empty)
        children_by_level.append(children)

    # A line names a single cell by its state, and a larger square by the number of its line.
    names = [sum(is_set << bit for bit, is_set in enumerate(cell)) for cell in squares]
    written = 0
    for level, children in enumerate(reversed(children_by_level), 1):
        named = [names[child] for child in children]
        quads = zip(named[0::4], named[1::4], named[2::4], named[3::4], strict=True)
        yield "".join(f"{level} {nw} {ne} {sw} {se}\n" for nw, ne, sw, se in quads)
        names = [0, *range(written + 1, written + len(children) // 4 + 1)]
        written = names[-1]
