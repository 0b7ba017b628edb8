"""Small macrocell files, in plain Python, so that reading or writing one imports no NumPy."""

from collections.abc import Iterator, Sequence
from functools import cache

from sparselife.cells import leaf, quadtree
from sparselife.cells.quadtree import QUADRANTS, Quad, Quadtree
from sparselife.formats.macrocell.nodes import (
    DRAWN_LEVEL,
    DRAWN_SIDE,
    ROW_DRAWINGS,
    NodeTable,
    joined,
)

_ROW_BYTES = leaf.SIDE // 8


def to_tree(nodes: NodeTable, squares: Sequence[int]) -> Quadtree:
    """Make the tree of the last node, given the cells of the nodes up to 8×8."""

    @cache
    def leaf_bits(node: int) -> int:
        """Return the cells of a node that is no larger than a leaf, in the corner of a leaf."""
        if (level := nodes.levels[node]) > DRAWN_LEVEL:
            return joined(list(map(leaf_bits, nodes.children_of(node))), level, leaf.SIDE)
        octets = bytearray(DRAWN_SIDE * _ROW_BYTES)
        octets[::_ROW_BYTES] = squares[node].to_bytes(DRAWN_SIDE, "little")
        return int.from_bytes(octets, "little")

    height = max(nodes.levels[nodes.root] - leaf.LEVEL, 0)
    return quadtree.build(nodes.root, height, lambda _, node: nodes.children_of(node), leaf_bits)


def node_lines(tree: Quadtree, x: int, y: int, height: int) -> Iterator[str]:
    """Yield the lines for the square at (x, y) of a tree, level by level from the drawings up."""
    tree = tree.window(x, y, height).renumbered()
    squares, layers = tree.leaves, list(tree.layers)
    for level in range(leaf.LEVEL, DRAWN_LEVEL, -1):
        squares, layer = _divided(squares, 1 << (level - 1))
        layers.insert(0, layer)

    yield "".join(map(_drawing, squares[1:]))
    before, written = 0, len(squares) - 1  # the lines before the level below, and in all
    for level, layer in enumerate(layers, DRAWN_LEVEL + 1):
        numbers = [0, *range(before + 1, written + 1)]
        yield "".join(
            f"{level} {numbers[nw]} {numbers[ne]} {numbers[sw]} {numbers[se]}\n"
            for nw, ne, sw, se in layer[1:]
        )
        before, written = written, written + len(layer) - 1


def _divided(squares: Sequence[int], half: int) -> tuple[Sequence[int], Sequence[Quad]]:
    """Return the distinct quadrants of squares of bits, and each square's indices among them."""
    mask = leaf.rectangle(0, 0, half, half)
    shifts = [(i + j * leaf.SIDE) * half for i, j in QUADRANTS]
    parts, indices = quadtree.intern((bits >> by & mask for bits in squares for by in shifts), 0)
    return parts, list(zip(indices[0::4], indices[1::4], indices[2::4], indices[3::4], strict=True))


def _drawing(bits: int) -> str:
    rows = bits.to_bytes(DRAWN_SIDE * _ROW_BYTES, "little")[::_ROW_BYTES].rstrip(b"\0")
    return "".join([ROW_DRAWINGS[row] for row in rows]) + "\n"
