"""The data for running a pattern as the union of two streams.

Any split of the cells gives the right answer. It is quick when spaceships that go north or west
are in the second stream and all else is in the first, and the recursion sorts them that way.

All that is known about streams is kept in the arena, as memos and in `Node.drift`. So it counts
against the same budget, and garbage collection drops the memos.
"""

from typing import Annotated

from sparselife.cells.leaves import LEAF_LEVEL
from sparselife.engines.hashlife.layout import MAX_BATCH
from sparselife.jit.structs import U16, U32, Array, Struct, struct

BASE_LEVEL = LEAF_LEVEL + 1
"""Streams are run only with two states, where a leaf is one plane of 16×16 cells."""

PERIOD = 4
DIRECTIONS = (1, 1), (-1, -1), (-1, 1), (1, -1), (2, 0), (-2, 0), (0, 2), (0, -2)
"""How far a square may drift in PERIOD generations. Numbers 2a and 2a + 1 lie along axis a."""
FALLING, RISING, HORIZONTAL, VERTICAL = AXES = tuple(range(4))

ALL_DIRECTIONS = (1 << len(DIRECTIONS)) - 1
SECOND_STREAM_DIRECTIONS = 0b10_10_10_10
EXAMINED, QUEUED = 1 << 8, 1 << 9
"""`Node.drift` has one of these, and a bit for each direction that has been ruled out."""


@struct
class Pair(Struct):
    """A memo for the two streams of one square. A lone stream is always the first."""

    first: U32
    second: U32
    first_result: U32
    second_result: U32
    union: U32
    """The square with the cells of both, or 0 if that has not been needed."""
    tag: U16
    """This has the place and the meaning of `Node.tag`."""
    padding: U16


@struct
class Lanes(Struct):
    """A memo of the lines along one axis on which a square has cells.

    The range tells bundles of lanes apart. The bands do that for lanes that are interleaved.
    """

    key: int
    low: U32
    high: U32
    bands: int
    """A bit for each band of 8 lanes that has a cell, modulo 64 bands."""


@struct
class PairFrame(Struct):
    """The work in hand at one level. A batch of pairs is half as long as one of nodes."""

    batch: Annotated[Array[U32], MAX_BATCH // 2]
    streams: Annotated[Array[U32], MAX_BATCH]
    """Here and in `squares`, the first streams of all pairs come before their second streams."""
    squares: Annotated[Array[U32], 9 * MAX_BATCH]
    pairs: Annotated[Array[U32], 9 * MAX_BATCH // 2]
    unexamined: Annotated[Array[U32], MAX_BATCH]
    parts: Annotated[Array[U32], 9 * MAX_BATCH]
    """`drift` keeps its batch and the parts of that batch in these two."""


@struct
class StreamStore(Struct):
    """What the kernels of the streams need beside the Store."""

    compare_drift: int
    """The address of the rule's kernel."""
    pairs: Array[Pair]
    lanes: Array[Lanes]
    """These two are views of the arena."""
    frames: Array[PairFrame]
    least_gap: int
    solved: int
    """The number of pairs that were given a result."""
    separated: int
    """How many of those had two streams that were run apart."""
    roots: Annotated[Array[U32], 2]
    """The streams that a jump starts from, which it replaces with their results."""
    root_pair: Annotated[Array[U32], 1]
