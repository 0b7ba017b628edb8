"""Writes a macrocell file, level by level from the lowest nodes up, a batch at a time."""

from collections.abc import Generator, Iterator

import numpy as np

from sparselife.cells import Cells, leaves
from sparselife.cells.integer_arrays import Indices, batches, intern
from sparselife.cells.leaves import LEAF_LEVEL, LEAF_SIDE, PATCH_LEVEL, Leaves
from sparselife.formats import numerals
from sparselife.formats.macrocell import DRAWN_SIDE, SEPARATORS, TABLE_TAG, root_corner
from sparselife.formats.metadata import LONGEST_LINE, comment_lines
from sparselife.pattern_data import PatternData
from sparselife.rules.rule import MOST_STATES, States

DRAWN_AT_ONCE, STATES_AT_ONCE = 1 << 18, 1 << 14
"""Equal parts are written once within so many leaves. A file may repeat a node."""

_DRAWINGS = (
    f"{bits:08b}"[::-1].rstrip("0").replace("0", ".").replace("1", "*") for bits in range(256)
)
# Each row as it is drawn, padded with zero bytes. The last one stands for a row that is left out.
_ROW_TEXT = np.array([*(f"{row}$" for row in _DRAWINGS), ""], "S10").view("V10")


def write(data: PatternData) -> Iterator[str]:
    yield f"[M2] (sparselife)\n#R {data.rule}\n"
    if data.generation:
        yield f"#G {data.generation}\n"
    yield from comment_lines(data, "#N", "#C")
    for line in data.rule.states.file_text.splitlines():
        for start in range(0, len(line) or 1, LONGEST_LINE):
            yield f"{TABLE_TAG}{'+' if start else ' '}{line[start : start + LONGEST_LINE]}\n"
    # Golly refuses drawings under any rule that has states of its own, even if there are only two.
    yield from _Nodes().lines(data.cells, are_drawn=data.rule.states == States())


class _Nodes:
    """Numbers the lines as they are written. In every table, row 0 is empty space and has none."""

    def __init__(self) -> None:
        self._written = 0

    def lines(self, cells: Cells, *, are_drawn: bool) -> Iterator[str]:
        if not cells.bounds:
            return
        # The file holds the lowest tree that has all cells when it lies where the format puts it.
        left, top, width, height = cells.bounds
        reach = max(-left, left + width, 1 - top, top + height - 1)
        level = max((reach - 1).bit_length() + 1, PATCH_LEVEL)
        tree = cells.tree.cut_anew(*root_corner(level), level)
        numbers = np.zeros(len(tree.leaves), np.uint32)
        at_once, lowest = (
            (DRAWN_AT_ONCE, self._drawn) if are_drawn else (STATES_AT_ONCE, self._states)
        )
        for start in range(1, len(numbers), at_once):
            numbers[start : start + at_once] = yield from lowest(
                tree.leaves[start : start + at_once]
            )
        for level, table in enumerate(tree.nodes, LEAF_LEVEL + 1):
            numbers = yield from self._numbered(level, table[1:], numbers)

    def _drawn(self, some: Leaves) -> Generator[str, None, Indices]:
        """Write leaves as four drawings each, and return the numbers of their lines."""
        rows = some[:, 0].view(np.uint8).reshape(-1, 2, DRAWN_SIDE, 2)
        squares, indices = intern(rows.transpose(0, 1, 3, 2).ravel().view(np.uint64).reshape(-1, 1))
        shifts = np.arange(0, 64, DRAWN_SIDE, dtype=np.uint64)
        for part in batches(len(squares) - 1):
            rest = squares[1:][part] >> shifts
            text = _ROW_TEXT[np.where(rest != 0, rest & 0xFF, len(_ROW_TEXT) - 1)].view(np.uint8)
            text[:, -1] = ord("\n")
            yield text.tobytes().translate(None, b"\0").decode()
        drawings = self._next_numbers(len(squares) - 1)
        return (yield from self._numbered(LEAF_LEVEL, indices.reshape(-1, 4), drawings))[1:]

    def _states(self, some: Leaves) -> Generator[str, None, Indices]:
        """Write leaves as nodes down to level 1, and return the numbers of their lines."""
        squares = leaves.to_states(some).astype(np.uint32)
        numbers = np.arange(MOST_STATES, dtype=np.uint32)
        for level in range(1, LEAF_LEVEL + 1):
            side = LEAF_SIDE >> level
            table, squares = intern(
                squares.reshape(-1, side, 2, side, 2).swapaxes(2, 3).reshape(-1, 4)
            )
            numbers = yield from self._numbered(level, table[1:], numbers)
        return numbers[squares]

    def _numbered(
        self, level: int, nodes: Indices, below: Indices
    ) -> Generator[str, None, Indices]:
        """Write nodes, given the numbers of the level below. Return 0 and then their own."""
        for part in batches(len(nodes)):
            rows = np.insert(below[nodes[part]], 0, level, axis=1)
            yield numerals.write(rows.ravel(), np.frombuffer(SEPARATORS * len(rows), np.uint8))
        return self._next_numbers(len(nodes))

    def _next_numbers(self, count: int) -> Indices:
        numbers = np.arange(self._written, self._written + count + 1, dtype=np.uint32)
        numbers[0], self._written = 0, self._written + count
        return numbers
