"""A finite grid as rows of bits, with a one-cell border that makes every topology the same.

A row is `stride` words: STRIP_WORDS of padding, then the cells, leftmost in the lowest bit, in
strips of STRIP_WORDS words. The border's west cell is the last bit of the padding, and its east
cell is the bit after the last column, which may lie in the next row's padding. There is a border
row above the grid and one below. Rows are counted from the upper border row.

A generation reads one copy of the grid and overwrites the other. It goes band by band, and each
band first fills the border that it will read from the cells that the topology puts there.

Invariant: beyond the grid, only the border's bits are ever set; on a plane, not even those.
"""

from sparselife.jit.structs import Array, Struct, struct
from sparselife.jit.workers import WorkQueue

WORD = 64
STRIP_WORDS = 4


@struct
class Border(Struct):
    """For each cell of the border, the number of the bit that stands for it."""

    west: Array[int]
    east: Array[int]
    """One for each row, the border rows included."""
    north: Array[int]
    south: Array[int]
    """One for each column."""
    exists: int
    is_straight: int
    """Whether the border rows are plain copies of the opposite rows."""


@struct
class BitGrid(Struct):
    advance_band: int
    """The address of the rule's kernel."""
    current: Array[int]
    other: Array[int]
    width: int
    height: int
    stride: int
    strips: int
    columns: Array[int]
    """A row's words with the bit of every column set."""
    border: Border

    saved: Array[int]
    """An earlier generation, to notice when the grid repeats (Brent's method)."""
    age: int
    """The generations since then; below 0 until the first is remembered."""
    save_interval: int
    """The age at which a later generation is remembered instead."""
    last_difference: int
    period: int
    """0 until it is known."""

    task_rows: int
    queue: WorkQueue
