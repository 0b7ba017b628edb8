"""Reads a macrocell file: a chunk at a time with NumPy, or line by line where one is unusual."""

import re
from array import array
from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from sparselife import limits
from sparselife.cells import Cells, ListedCells, arrays, leaves, tree
from sparselife.cells.integer_arrays import Indices, Integers
from sparselife.cells.leaves import LEAF_SIDE, PATCH_LEVEL, Leaves
from sparselife.errors import FormatError, quoted
from sparselife.formats import numerals
from sparselife.formats.macrocell import DRAWN_LEVEL, DRAWN_SIDE, SEPARATORS, TABLE_TAG, root_corner
from sparselife.formats.metadata import Metadata, parse_generation, split_tag
from sparselife.formats.text import chunks_of_lines

CHUNK = 1 << 18
"""The arrays for so many characters stay in the processor's cache."""
BYTES_PER_LINE = 64
"""Reading needs this much memory for each node of the file, until the tree is made."""
HIGHEST_LEVEL = limits.MAX_INTEGER_BITS + 1

Squares = NDArray[np.uint64]
"""Squares of 8×8 cells, in which bit 8 * y + x is the cell (x, y)."""

_HEADER = re.compile(r"(?:\s*+[#\[].*+\n)*+")
_NODE = re.compile(r"\s++".join([r"(\d{1,18}+)"] * 5), re.ASCII)
_ROW_BITS = {
    "".join(marks): sum(1 << x for x, mark in enumerate(marks) if mark == "*")
    for width in reversed(range(DRAWN_SIDE + 1))
    for marks in product(".*", repeat=width)
}
_NEWLINE, _ROW_END, _ALIVE = b"\n$*"
_DRAWING_MARKS, _NUMBER_MARKS = b".*$", b"0123456789 "
_LONGEST_LINE = 100
_MISSING = -1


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
        self._lines = self._comment_characters = 0
        self._has_frames = False
        self._table: list[str] = []

    def add(self, text: str) -> None:
        header = _HEADER.match(text)
        start = header.end() if header else 0
        self._add_lines(text[:start])
        self._metadata.carried = "".join(self._table)
        if added := _add_at_once(self._nodes, text[start:]):
            self._lines += added
        else:
            self._add_lines(text[start:])
        tree.require_memory(len(self._nodes) * BYTES_PER_LINE)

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
        elif tag == "G":
            self._metadata.generation = parse_generation(text, number)
        else:
            self._comment_characters += len(line)  # Comments are kept, so they need a limit.
            limits.check_bytes(self._comment_characters)
            if line.startswith(f"{TABLE_TAG} @RULE") and not self._table:
                self._table.append("\n" * (number - 1) + text)
            elif self._table and line[:3].rstrip(" +") == TABLE_TAG:
                self._table.append("\n" * (line[2:3] != "+") + line[3:])
            else:
                self._metadata.comment(tag, text)

    def cells(self) -> Cells:
        nodes = self._nodes
        if not nodes.root:
            return ListedCells()
        # The format has no end mark, but a whole file has a root above its lowest nodes, and every
        # node is part of that root or of a frame.
        is_lowest = nodes.root == 1 and nodes.levels[1] <= DRAWN_LEVEL
        if is_lowest or (nodes.has_unused() and not self._has_frames):
            raise FormatError("this was cut short: its last node is not a root of all the others")
        if nodes.highest_state >= self._metadata.state_count():  # A later #R has changed it.
            raise FormatError(f"the rule has no state {nodes.highest_state}")
        corner = root_corner(nodes.levels[nodes.root])
        return arrays.simplest(nodes.to_tree().shift(*corner))


class NodeTable:
    """The nodes by number, in compact arrays that NumPy can use without a copy.

    A drawing has `bits`, in which bit 8 * y + x is the cell (x, y). Any other node has four
    `children`, which at level 1 are states. Node 0 is the empty square of every level.
    """

    def __init__(self, metadata: Metadata) -> None:
        self._metadata = metadata
        self.levels = array("H", [0])
        self.bits = array("Q", [0])
        self.children = array("I", [0] * 4)
        self.is_used = bytearray([True])
        self.highest_state = 0
        """This stays 0 in a file of drawings, which has no nodes of level 1."""

    def __len__(self) -> int:
        return len(self.levels)

    @property
    def root(self) -> int:
        return len(self) - 1

    def has_unused(self) -> bool:
        """Say whether any node but the root is the child of none."""
        return self.is_used.find(False, 0, self.root) >= 0

    def add(self, line: str) -> None:
        bits, children = 0, [0] * 4
        if line[0] in ".*$":
            level, bits = DRAWN_LEVEL, _read_drawing(line)
        elif match := _NODE.fullmatch(line):
            level, *children = map(int, match.groups())
            if level != 1:
                self._use(level, children)
            elif not self.take_state(max(children)):
                raise FormatError(f"the rule has no state {max(children)}")
        else:
            raise FormatError(f"a node is five numbers or a drawing, not {quoted(line)}")
        self.levels.append(level)
        self.bits.append(bits)
        self.children.extend(children)
        self.is_used.append(False)

    def take_state(self, state: int) -> bool:
        """Note a state that occurs, or return False if the rule lacks it."""
        if self.highest_state < state < self._metadata.state_count():
            self.highest_state = state
        return state <= self.highest_state

    def to_tree(self) -> tree.TreeCells:
        """Make the tree of the last node."""
        for level in range(self.levels[self.root] + 1, PATCH_LEVEL + 1):
            self.add(f"{level} {self.root} 0 0 0")
        children = np.frombuffer(self.children, np.uint32).reshape(-1, 4)
        squares = np.frombuffer(self.bits, np.uint64)

        def divide(_: int, nodes: Indices) -> Indices:
            return children.take(nodes, axis=0).reshape(-1, 1)

        def solve(nodes: Indices) -> Leaves:
            parts = children.take(nodes[:, 0], axis=0)
            rows = squares[parts].view(np.uint8).reshape(-1, 2, 2, DRAWN_SIDE).astype(np.uint16)
            joined = rows[:, :, 0] | rows[:, :, 1] << DRAWN_SIDE
            drawn: Leaves = joined.view(np.uint16).reshape(-1, 1, LEAF_SIDE)
            if not self.highest_state:
                return drawn
            for _ in range(DRAWN_LEVEL):
                parts = children.take(parts, axis=0)
            # Each of four levels has given a bit of y, and then one of x.
            states = (
                parts.astype(np.uint8).reshape(-1, *[2] * 8).transpose(0, 1, 3, 5, 7, 2, 4, 6, 8)
            )
            planes = leaves.from_states(states, self.highest_state.bit_length())
            planes[:, :1] |= drawn
            return planes

        return tree.build([self.root], self.levels[self.root], divide, solve)

    def _use(self, level: int, children: list[int]) -> None:
        """Check the children of a new node, and mark them as used."""
        if level > HIGHEST_LEVEL:
            raise limits.too_large(f"a square of side 2^{level}")
        if level == 0:
            raise FormatError("a node's level is 1 or more")
        for child in filter(None, children):
            if child >= len(self.levels):
                raise FormatError(f"node {child} is not defined yet")
            if self.levels[child] != level - 1:
                raise FormatError(f"node {child} has level {self.levels[child]}, not {level - 1}")
            self.is_used[child] = True


def _read_drawing(line: str) -> int:
    rows = line.rstrip("$").split("$", DRAWN_SIDE)
    bits = 0
    for row in reversed(rows):
        if row not in _ROW_BITS or len(rows) > DRAWN_SIDE:
            raise FormatError(f"a drawing is at most 8 rows of 8 . or *, not {quoted(line)}")
        bits = bits << DRAWN_SIDE | _ROW_BITS[row]
    return bits


def _add_at_once(nodes: NodeTable, text: str) -> int:
    """Add the nodes on some whole lines, and return their number.

    If any line is unusual or wrong, add none and return 0: `NodeTable.add` will explain it.
    """
    data = text.encode(errors="replace")
    if data.translate(None, _DRAWING_MARKS + _NUMBER_MARKS + b"\n") or not data.endswith(b"\n"):
        return 0
    # Either text keeps all line ends, and a line must be blank in exactly one of them.
    drawings, numbers = data.translate(None, _NUMBER_MARKS), data.translate(None, _DRAWING_MARKS)
    drawing_lengths, number_lengths = _line_lengths(drawings), _line_lengths(numbers)
    is_drawn = drawing_lengths > 0
    if (is_drawn == (number_lengths > 0)).any() or number_lengths.max() > _LONGEST_LINE:
        return 0
    bits, rows = _parse_drawings(drawings), _parse_numbers(numbers)
    numbered = np.flatnonzero(~is_drawn)
    if bits is None or rows is None or len(rows) != len(numbered):
        return 0
    own_levels, own_children = rows[:, :1], rows[:, 1:]
    if ((own_levels < 1) | (own_levels > HIGHEST_LEVEL)).any():
        return 0
    # The children of level 1 are states, and no nodes.
    if not nodes.take_state(int(own_children[own_levels[:, 0] == 1].max(initial=0))):
        return 0
    child_nodes = own_children * (own_levels > 1) if nodes.highest_state else own_children
    if (child_nodes >= len(nodes) + numbered[:, np.newaxis]).any():
        return 0

    levels, children = np.full(len(bits), DRAWN_LEVEL, np.uint16), np.zeros((len(bits), 4), "I")
    levels[numbered], children[numbered] = own_levels[:, 0], own_children
    nodes.levels.frombytes(levels.tobytes())
    child_levels = np.frombuffer(nodes.levels, np.uint16)[child_nodes]
    if ((child_levels != own_levels - 1) & (child_nodes != 0)).any():
        del nodes.levels[-len(levels) :]
        return 0
    nodes.bits.frombytes(bits.tobytes())
    nodes.children.frombytes(children.tobytes())
    nodes.is_used += bytes(len(levels))
    np.frombuffer(nodes.is_used, bool)[child_nodes] = True
    return len(levels)


def _line_lengths(text: bytes) -> Integers:
    return np.diff(np.flatnonzero(np.frombuffer(text, np.uint8) == _NEWLINE), prepend=-1) - 1


def _parse_numbers(text: bytes) -> Integers | None:
    """Return a row for each line that is not blank, if all are five numbers and four spaces."""
    numbers, separators = numerals.parse(text, missing=_MISSING)
    is_given = numbers != _MISSING
    if numbers.dtype == object or (separators[~is_given] != _NEWLINE).any():
        return None
    given: Integers = numbers[is_given]
    if separators[is_given].tobytes() != SEPARATORS * (len(given) // len(SEPARATORS)):
        return None
    return given.reshape(-1, len(SEPARATORS))


def _parse_drawings(text: bytes) -> Squares | None:
    """Return the square on each line, if all fit into 8×8 cells."""
    marks = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero(marks <= _ROW_END)  # A row ends at a $, or with its line.
    widths = np.diff(ends, prepend=-1) - 1
    last_rows = np.flatnonzero(marks[ends] == _NEWLINE)
    row_counts = np.diff(last_rows, prepend=-1)
    drawn = np.flatnonzero(widths)
    lines = np.repeat(np.arange(len(last_rows)), row_counts)[drawn]
    ys, widths = drawn - (last_rows + 1 - row_counts)[lines], widths[drawn]
    if widths.max(initial=0) > DRAWN_SIDE or ys.max(initial=0) >= DRAWN_SIDE:
        return None
    # With one bit for each mark of the text, a row's cells lie within two bytes.
    alive = np.append(np.packbits(marks == _ALIVE, bitorder="little"), 0)
    starts = ends[drawn] - widths
    pairs = (alive[:-1] | alive[1:] << 8)[starts >> 3]
    rows = np.zeros(len(last_rows) * DRAWN_SIDE, np.uint8)
    rows[lines * DRAWN_SIDE + ys] = pairs >> (starts & 7) & (1 << widths) - 1
    return rows.view(np.uint64)
