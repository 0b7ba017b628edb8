"""The plane as tiles, of which only those near a change are visited.

There are two copies of the plane, two generations apart. Each is made of tiles of 28×28 cells, and
the tiles of one lie 14 cells right of and below those of the other. So a tile overlaps four tiles
of the other copy, its *neighbours*, and they hold all that decides it two generations later.
`jit.staggered` says how a tile is stored and run.

A *round* reads the current copy and *visits* the tiles of the other copy that are awake, in any
order and on any thread. Then the copies swap roles. A visit overwrites the tile as it was four
generations before, and wakes the neighbours that read a part which differs. So still lifes,
blinkers and all else of period 1, 2 or 4 cost nothing.

Invariants between rounds:
- A tile that is asleep already holds the cells that its next visit would give it.
- A missing tile is empty and asleep. Tile 0 stands for it, and stays empty.
- A change that should wake a missing tile leaves a request, which is met before the next round.
"""

from typing import Annotated

from sparselife.jit.structs import U8, U32, Array, Struct, struct
from sparselife.jit.workers import Atomic, WorkQueue

TILE_SIDE = 28
STAGGER = TILE_SIDE // 2
TILE_LANES = 32
GENERATIONS_PER_ROUND = 2
COPIES = 2
PHASES = COPIES * GENERATIONS_PER_ROUND
"""A tile that sleeps repeats after this many generations."""

PATCH_SIDE = 64
"""The side of a patch, in which cells come and go."""

DIRECTIONS = 4
NW, NE, SW, SE = range(DIRECTIONS)  # Opposite directions add up to SE.

GROUP = 64
"""This many flags fill a cache line, and are scanned at once."""
MOST_TASKS = 128
"""A round is split into at most this many tasks. Each has a spare group in the arrays."""


@struct
class Tile(Struct):
    lanes: Annotated[Array[U32], TILE_LANES]


@struct
class Links(Struct):
    neighbours: Annotated[Array[U32], DIRECTIONS]
    missing: U32
    """The lanes of the tile that a missing neighbour would read, as a note."""


@struct
class Place(Struct):
    """A tile's top-left cell in units of STAGGER. Both are even in one copy, odd in the other."""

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
class Copy(Struct):
    """The tiles of one copy of the plane. The arrays go by the numbers that the table gives."""

    table: TileTable
    tiles: Array[Tile]
    links: Array[Links]
    awake: Array[U8]
    new_numbers: Array[U32]
    """While tiles are moved, this is the number that each gets, or 0 if it is dropped."""


@struct
class Request(Struct):
    """Asks for the neighbours of a place that read the lanes in `note` to be made and woken."""

    column: int
    row: int
    note: int


@struct
class RuleCode(Struct):
    """The addresses of the functions that `simd` writes for a rule."""

    list_awake: int
    visit: int
    read_rows: int
    read_next_rows: int
    add_rows: int
    write_quarters: int


@struct
class Field(Struct):
    code: RuleCode
    quarters: Annotated[Array[U32], DIRECTIONS]
    """The lanes of a tile that each neighbour reads, as notes. They depend on the vector width."""
    copies: Annotated[Array[Copy], COPIES]
    current: int
    """The index of the copy that holds the present generation."""

    work: Array[U32]
    notes: Array[U32]
    """Each task has its own part of these two, for the tiles that it visits and their changes."""
    requests: Array[Request]
    rows: Annotated[Array[U32], TILE_LANES]
    """One tile on its way in or out, as plain rows."""

    last_visits: int
    """The number of tiles that the last round visited."""
    tasks: int
    visits: Atomic
    request_count: Atomic
    queue: WorkQueue


@struct
class Tally(Struct):
    """The populations that one call notes. Only the tiles that are awake are counted anew."""

    populations: Array[int]
    counts: Array[U32]
    """For each tile number and then each phase, the cells that were last counted there."""
    awake: Array[U32]
    """The numbers of the tiles that the present round visits."""
    limit: int
    mark: int
    noted: int
    totals: Annotated[Array[int], PHASES]


@struct
class Point(Struct):
    x: int
    y: int


@struct
class SmallJob(Struct):
    """Cells that one call takes, runs and replaces with their result."""

    cells: Array[Point]
    count: int
    capacity: int
    most_visits: int
    least: Point
    greatest: Point
    """These are the corners of the result's bounding box."""
