"""The nodes of a macrocell file as it is read, and the checks on each line."""

import re
from array import array
from itertools import product

from sparselife import limits
from sparselife.cells.quadtree import EMPTY, Quad
from sparselife.errors import FormatError, quoted
from sparselife.formats.metadata import BOUNDARY_STATE, Metadata

DRAWN_LEVEL = 3
DRAWN_SIDE = 1 << DRAWN_LEVEL
HIGHEST_LEVEL = limits.MAX_INTEGER_BITS + 1

_ROW_BITS = {
    "".join(marks): sum(1 << x for x, mark in enumerate(marks) if mark == "*")
    for width in reversed(range(DRAWN_SIDE + 1))
    for marks in product(".*", repeat=width)
}
ROW_DRAWINGS = {bits: f"{drawing}$" for drawing, bits in _ROW_BITS.items()}
"""The shortest way to draw each row."""

_NODE = re.compile(r"\s++".join([r"(\d{1,18}+)"] * 5), re.ASCII)


class NodeTable:
    """The nodes by number, in compact arrays that NumPy can use without a copy.

    A drawing has `bits`, in which bit 8 * y + x is the cell (x, y). Any other node has four
    `children`, which at level 1 are states. Node 0 is the empty square of every level.
    """

    def __init__(self, metadata: Metadata) -> None:
        self._metadata = metadata
        self.levels = array("H", [0])
        self.bits = array("Q", [0])
        self.children = array("I", EMPTY)
        self.is_used = bytearray([True])
        self.states: set[int] = set()
        """The states that the nodes of level 1 hold. A file of drawings has none."""

    def __len__(self) -> int:
        return len(self.levels)

    @property
    def root(self) -> int:
        return len(self) - 1

    def has_unused(self) -> bool:
        """Say whether any node but the root is the child of none."""
        return self.is_used.find(False, 0, self.root) >= 0

    def children_of(self, node: int) -> Quad:
        nw, ne, sw, se = self.children[4 * node : 4 * node + 4]
        return nw, ne, sw, se

    def add(self, line: str) -> None:
        bits, children = 0, EMPTY
        if line[0] in ".*$":
            level, bits = DRAWN_LEVEL, _read_drawing(line)
        elif match := _NODE.fullmatch(line):
            level, nw, ne, sw, se = map(int, match.groups())
            children = nw, ne, sw, se
            if level == 1:
                self.check_states(children)
            else:
                self._use(level, children)
        else:
            raise FormatError(f"a node is five numbers or a drawing, not {quoted(line)}")
        self.levels.append(level)
        self.bits.append(bits)
        self.children.extend(children)
        self.is_used.append(False)

    def take_state(self, state: int) -> bool:
        """Note a state that occurs, or return False if the rule lacks it."""
        if state not in self.states and state < self._metadata.stated_rule().states:
            self.states.add(state)
            self._metadata.has_boundary_cells |= state == BOUNDARY_STATE
        return state in self.states

    def check_states(self, states: Quad) -> None:
        for state in states:
            if not self.take_state(state):
                raise FormatError(f"the rule has no state {state}")

    def _use(self, level: int, children: Quad) -> None:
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


def joined(quadrants: list[int], level: int, row_bits: int) -> int:
    """Join four squares of bits into one of side 2^level. A row takes `row_bits` in all of them."""
    nw, ne, sw, se = quadrants
    half = 1 << (level - 1)
    return nw | ne << half | (sw | se << half) << half * row_bits


def _read_drawing(line: str) -> int:
    rows = line.rstrip("$").split("$", DRAWN_SIDE)
    bits = 0
    for row in reversed(rows):
        if row not in _ROW_BITS or len(rows) > DRAWN_SIDE:
            raise FormatError(f"a drawing is at most 8 rows of 8 . or *, not {quoted(line)}")
        bits = bits << DRAWN_SIDE | _ROW_BITS[row]
    return bits
