"""A finite grid as rows of bits, in two copies that generations write in turn.

A row is `stride` words, and its cells start at word `indent`, leftmost in the lowest bit. There is
a border row above the grid and one below, and rows are counted from the upper one. A *strip* is a
column of words that is one vector wide, and a *band* is a few whole rows. With more than two
states, a row has an equal part for each of the planes of `engines.planes`.

The edges are *straight* on a torus without a shift. There the rule's code wraps each row round by
itself, and the border rows are copies of the opposite rows. If the edges are *twisted* or shifted,
the border also has a cell at each end of a row: the last bit of the word before the cells, and the
bit after the last column. Each of its cells is then looked up on its own. A border is filled just
before the rows beside it are read.

A *pass* runs several generations on one band before it goes on to the next, so that the grid comes
from memory once for all of them. Each generation lags one row behind the one before. That way the
rows that it needs are ready, and those that it overwrites are no longer needed. The grid is split
into tasks for threads, and a task loses a row at each end with each generation. A second phase
fills in these *seams*, of which the last joins the bottom of the grid to its top.

Invariant: beyond the grid, only the border's bits are ever set; on a plane, not even those.
"""

from sparselife.jit.structs import Array, Struct, struct
from sparselife.jit.workers import WorkQueue

WORD = 64
LINE_WORDS = 8
"""This many words fill a cache line, and the widest vector."""

DEAD, STRAIGHT, TWISTED = range(3)
"""These are the kinds of edges."""

INSIDE, FIRST_COLUMN, LAST_COLUMN = range(3)
"""These are the rows of `BitGrid.masks`."""


@struct
class Border(Struct):
    """For each cell of a twisted border, the number of the bit that stands for it."""

    west: Array[int]
    east: Array[int]
    """These have one number for each row, the border rows included."""
    north: Array[int]
    south: Array[int]
    """These have one number for each column."""


@struct
class Repetition(Struct):
    """Notices when the grid repeats, by Brent's method."""

    saved: Array[int]
    """This is an earlier generation."""
    age: int
    """The generations since then, which are below 0 until the first is saved."""
    save_interval: int
    """From this age on, a later generation is saved instead."""
    last_difference: int
    period: int
    """This is 0 until a repeat is seen. Only whole passes are compared, so it may be a multiple."""


@struct
class BitGrid(Struct):
    advance_band: int
    """The address of the rule's code."""
    current: Array[int]
    other: Array[int]
    width: int
    height: int
    stride: int
    indent: int
    plane_words: int
    seen_planes: int
    """The number of planes that neighbours read, and which therefore need a border."""
    masks: Array[int]
    """Three rows of `stride` words: all columns, and on a straight torus the first and the last."""
    edges: int
    copies_border_rows: int
    """Whether the top and the bottom edge are joined straight, whatever the sides do."""
    border: Border
    repetition: Repetition

    band_rows: int
    longest_pass: int
    pass_length: int
    """The generations of the pass that is under way."""
    tasks: int
    is_at_seams: int
    queue: WorkQueue
