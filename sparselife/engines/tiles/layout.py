"""The plane as tiles, of which only those near a change are visited.

A tile is 32×32 bits and owns the inner 28×28. A visit fills the two-cell margin from the eight
neighbours and runs two generations, which spoils just that margin. A round visits every tile
that is awake. It reads one copy of the cells and overwrites the other, so it can be shared among
threads in any order.

What a visit overwrites is the tile as it was four generations before. If that is no different,
the tile wakes nobody, and so still lifes, blinkers and all else of period 1, 2 or 4 cost nothing.

Invariants between rounds:
- Margins are stored as zeros.
- A tile that is asleep already has the right cells in the copy that the next round writes.
- A missing tile is empty in both copies and asleep. Tile 0 stands for it, and stays empty.
- A change near a missing neighbour leaves a request, which is met before the next round.
"""

from typing import Annotated

from sparselife.jit.structs import U8, U32, Array, Struct, struct
from sparselife.jit.workers import Atomic, WorkQueue

SIDE = 32
MARGIN = 2
INNER = SIDE - 2 * MARGIN
GENERATIONS_PER_ROUND = MARGIN

LEAF_SIDE = 64
"""The side of a leaf of the packed form, in which cells come and go."""

DIRECTIONS = 8
NW, N, NE, W, E, SW, S, SE = range(DIRECTIONS)  # opposite directions add up to SE
CHANGED = 1 << DIRECTIONS
"""A visit reports a bit for each neighbour that a change can reach, and this one for any change."""


@struct
class Square(Struct):
    rows: Annotated[Array[U32], SIDE]
    """In the order of `native.vectors`; the lowest bit is leftmost."""


@struct
class Links(Struct):
    neighbours: Annotated[Array[U32], DIRECTIONS]


@struct
class Place(Struct):
    column: int
    row: int


@struct
class TileTable(Struct):
    """Numbers places from 1 and finds them again, by open addressing."""

    places: Array[Place]
    count: int
    capacity: int
    slots: Array[U32]
    mask: int


@struct
class Request(Struct):
    """The neighbours of a place that must be made and woken."""

    column: int
    row: int
    directions: int


@struct
class Field(Struct):
    visit: int
    """The address of the rule's kernel."""
    table: TileTable
    current: Array[Square]
    other: Array[Square]
    links: Array[Links]
    missing: Array[U8]
    """A bit for each direction in which a tile has no neighbour."""
    awake: Array[U8]
    awake_words: Array[int]
    """The same flags, eight at a time."""
    work: Array[U32]
    work_count: int
    task_size: int
    warmup_rounds: int
    """Rounds left in which all tiles are awake, because `other` does not hold their past yet."""
    requests: Array[Request]
    scratch: Square
    request_count: Atomic
    queue: WorkQueue
