"""Macrocell, Golly's format for quadtrees, in which equal squares are written once.

Each line is a node, numbered from 1, and the last one is the root. It is either 8×8 cells drawn
with `.`, `*` and `$`, or `level nw ne sw se` with a side of 2^level, where child 0 is empty.
Multi-state files have no drawings: there, the children of level 1 are the states of four cells.

A file is read and written in pieces, so only memory limits its size. This module chooses by size
between `small`, which is plain Python, and `large`, which gives the same results with NumPy.
"""

import re
from collections.abc import Iterable, Iterator

from sparselife import limits
from sparselife.cells import Cell, Cells, PackedCells, PlainCells, leaf, quadtree, thresholds
from sparselife.cells.layered import LayeredCells
from sparselife.cells.quadtree import Quadtree
from sparselife.errors import FormatError, warn
from sparselife.formats.macrocell import small, small_states
from sparselife.formats.macrocell.nodes import NodeTable
from sparselife.formats.metadata import Metadata, comment_lines, parse_generation, split_tag
from sparselife.formats.text import chunks_of_lines
from sparselife.pattern_data import PatternData
from sparselife.rules.states import MultiStateRule

CHUNK = 1 << 18  # characters; the arrays for so many stay in the processor's cache
BYTES_PER_LINE = 64
"""Reading needs this much memory for each node of the file, until the tree is made."""

# These are the costs of plain Python, in the steps of `thresholds`.
_CHARACTERS_PER_STEP = 4
_STEPS_PER_LINE = 2
_STEPS_PER_LEAF = 30
_STEPS_PER_LEAF_OF_STATES = 2000

_HEADER = re.compile(r"(?:\s*+[#\[].*+\n)*+")


def read(text: str, metadata: Metadata) -> Cells:
    return read_chunks([text], metadata)


def read_chunks(chunks: Iterable[str], metadata: Metadata) -> Cells:
    """Return the cells of a file that comes in pieces of whole lines."""
    reader = _Reader(metadata)
    for chunk in chunks:
        for text in chunks_of_lines(chunk, CHUNK):
            reader.add(text)
    return reader.cells()


class _Reader:
    def __init__(self, metadata: Metadata) -> None:
        self._metadata = metadata
        self._nodes = NodeTable(metadata)
        self._lines = self._characters = self._comment_characters = 0
        self._has_frames = False

    def add(self, text: str) -> None:
        self._characters += len(text)
        header = _HEADER.match(text)
        start = header.end() if header else 0
        self._add_lines(text[:start])
        if not self._add_at_once(text[start:]):
            self._add_lines(text[start:])
        quadtree.require_memory(len(self._nodes) * BYTES_PER_LINE)

    def _add_at_once(self, text: str) -> bool:
        """Add nodes with NumPy, unless there are few or something is unusual about them."""
        if not (text and thresholds.repays_numpy(self._characters // _CHARACTERS_PER_STEP)):
            return False
        from sparselife.formats.macrocell import large

        added = large.add_nodes(self._nodes, text)
        self._lines += added
        return added > 0

    def _add_lines(self, text: str) -> None:
        """Read line by line, which takes all that is valid and explains all that is not."""
        for number, line in enumerate(text.split("\n"), self._lines + 1):
            line = line.lstrip()
            if line.startswith("#"):
                self._add_comment(line, number)
            elif line and not line.startswith(("[M2]", "[m2]")):
                try:
                    self._nodes.add(line.rstrip())
                except FormatError as error:
                    error.line = number
                    raise
        self._lines += text.count("\n")

    def _add_comment(self, line: str, number: int) -> None:
        tag, text = split_tag(line)
        if line.startswith("#FRAME"):
            self._has_frames = True
        elif tag == "R":
            self._metadata.rule_text = text
            self._metadata.stated_rule()  # an unknown rule is the cause to report, not its states
        elif tag == "G":
            self._metadata.generation = parse_generation(text, number)
        else:
            self._comment_characters += len(line)  # comments are kept, so they need a limit
            limits.check_bytes(self._comment_characters)
            self._metadata.comment(tag, text)

    def cells(self) -> Cells:
        nodes = self._nodes
        # The format has no end mark, but in a whole file every node is part of the root or a frame.
        if nodes.has_unused() and not self._has_frames:
            warn("some nodes are no part of the last one, so the file may have been cut short")
        if not nodes.root:
            return PlainCells()
        rule, state_count = self._metadata.stated_rule()
        if (highest := max(nodes.states, default=0)) >= state_count:  # A later #R has changed it.
            raise FormatError(f"the rule has no state {highest}")
        if isinstance(rule, MultiStateRule):
            layers = [_layer(nodes, bit) for bit in range(rule.states.bit_count)]
            return LayeredCells(layers, rule.states.live)
        return _layer(nodes, 0)  # If there are marks, the odd states are alive.


def _layer(nodes: NodeTable, bit: int) -> Cells:
    """Return the cells whose state has that bit."""
    if bit and not any(state >> bit & 1 for state in nodes.states):
        return PlainCells()
    level = nodes.levels[nodes.root]
    if level < leaf.LEVEL or not thresholds.repays_numpy(_STEPS_PER_LINE * len(nodes), level):
        squares = small_states.squares_of_bit(nodes, bit) if nodes.states else nodes.bits
        return PackedCells(small.to_tree(nodes, squares), *_corner(level))
    from sparselife.formats.macrocell import large, large_states

    squares = large_states.squares_of_bit(nodes, bit) if nodes.states else nodes.bits
    return PackedCells(large.to_tree(nodes, squares), *_corner(level))


def write(data: PatternData) -> Iterator[str]:
    yield f"[M2] (sparselife)\n#R {data.rule}\n"
    if data.generation:
        yield f"#G {data.generation}\n"
    yield from comment_lines(data, "#N", "#C")
    if data.cells:
        yield from _node_lines(data.cells)


def _node_lines(cells: Cells) -> Iterator[str]:
    # The file holds the lowest tree that has all cells when it lies where the format puts it.
    assert cells.bounds
    left, top, width, height = cells.bounds
    reach = max(-left, left + width, 1 - top, top + height - 1)
    level = max((reach - 1).bit_length() + 1, leaf.LEVEL)
    left, top = _corner(level)
    if isinstance(cells, LayeredCells):
        return _state_lines(cells, left, top, level - leaf.LEVEL)
    tree, x, y = cells.placed_tree
    if _is_large(tree):
        from sparselife.formats.macrocell import large

        return large.node_lines(tree, left - x, top - y, level - leaf.LEVEL)
    return small.node_lines(tree, left - x, top - y, level - leaf.LEVEL)


def _state_lines(cells: LayeredCells, x: int, y: int, height: int) -> Iterator[str]:
    """Write nodes down to level 1 even if all are in state 1, since Golly refuses drawings here."""
    layers = [layer.placed_tree for layer in cells.bits]
    leaves = max(len(layer.tree.leaves) for layer in layers)
    if thresholds.repays_numpy(_STEPS_PER_LEAF_OF_STATES * leaves, height):
        from sparselife.formats.macrocell import large_states

        return large_states.node_lines(layers, x, y, height)
    return small_states.node_lines(layers, x, y, height)


def _is_large(tree: Quadtree) -> bool:
    steps = _STEPS_PER_LEAF * len(tree.leaves) + quadtree.STEPS_PER_NODE * tree.node_count
    return thresholds.repays_numpy(steps, tree.height)


def _corner(level: int) -> Cell:
    """Return the top-left cell of a root. Golly centres it one row below the origin."""
    half = 1 << (level - 1)
    return -half, 1 - half
