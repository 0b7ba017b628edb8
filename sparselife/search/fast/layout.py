"""The memory of the fast path, and why its census is exact.

A *start* is a soup or a user's pattern. Eight starts run at once, each in a *grid* of 68×68
staggered tiles (see `jit.staggered`), and a grid whose start is done takes the next. All grids
share one array of tiles and one list of those that are awake, so that the vector code has enough
to do. A tile's neighbours are found by adding to its number.

The even copy of a tile holds the generations 0, 4, 8, ... and the odd copy 2, 6, 10, ..., 14 cells
further right and down. A *round* works out the awake tiles of one copy from the other. A tile that
comes out as it was four generations before wakes nobody. So the invariant is: **a tile that is
asleep already holds what its window would give.**

Every 48 generations there is a *look* at all grids, which may do three things.

1. Remove escaping ships, if the rule has a speed limit (`field.has_speed_limit`): along each
   diagonal, such as x + y, the front of any pattern gains at most 1 in two generations. Gliders and
   the three small spaceships gain just that. So if a ship's tail is 5 ahead of all other cells, no
   cell will ever see both, and the ship is counted and erased. Ships of one velocity leave
   together if no cell ever sees two of them. Finding a ship is only a guess: the gap is the proof.
2. Find a start settled. If none of its tiles is awake, it repeats after four generations. If the
   hash of its awake tiles has been seen before, it is run alone for that lag, and it is settled if
   every cell is back. All the cells of one period make up the *envelope*. Where two empty cells
   lie between parts of it, those *pieces* never affect each other. Each piece is reported as the
   number of its *picture*, which Python names.
3. Hand a start over to `search.leftovers`, if it nears the edge of its grid, grows large or old,
   leaves a wide piece, or finds a table full. Such a start reports nothing.
"""

from typing import Annotated

from sparselife.jit.staggered import MARGIN, TILE_BYTES, TILE_SIDE, WINDOW_SIDE
from sparselife.jit.structs import U8, U32, Array, Struct, struct

GRIDS = 8
GRID_SIDE = 68
"""Tiles on each side of a grid. With a power of two, its rows would compete for the same cache."""
GRID_TILES = GRID_SIDE * GRID_SIDE + 2
GUARD = 4
"""A start is handed over this many tiles from the edge, which is more than a look can cross."""
CENTRE = GRID_SIDE // 2 * TILE_SIDE + TILE_SIDE // 2
"""The x and the y of the cell around which a start is placed. It is in the middle of a tile."""
EMPTY_TILE = GRIDS * GRID_TILES + GRID_SIDE + 1
"""This tile lies beyond the grids, amid empty ones, and pads a list to an even length."""
ALL_TILES = EMPTY_TILE + GRID_SIDE + 2

COPIES = 2
EVEN, ODD = range(COPIES)
CYCLE = COPIES * MARGIN
"""The generations of an odd round and an even one."""
LOOK_INTERVAL = 48
REMEMBERED_LOOKS = 32
MAX_AGE = 60_000
MAX_VISITED = 600
"""The most tiles that a start may use."""
MAX_POPULATION = 50_000
"""The search gives up a soup with more cells, so a start that may have as many is handed over."""
LOOKS_PER_COUNT = 8
"""The cells of a start are counted at one look in so many, and when it has settled."""

AWAKE, VISITED = 1, 2
"""The bits of a tile's flags. A tile that the start in its grid has not visited is empty."""

DIAGONALS = 4
ESCAPE_GAP = 5
"""Two cells that are this far apart along a diagonal share no neighbour."""
NEVER = -(1 << 30)
SHIP_PERIOD = 4
SHIP_SIDE = 7
SHIP_STRIDE = 8
"""A ship's key has the cell (x, y) at bit x + SHIP_STRIDE * y."""
MAX_SHIP_CELLS = 18
SHIP_SLOTS = 128
MAX_SIGHTINGS = 256

BITMAP_WORDS = GRID_SIDE * TILE_SIDE // 64 + 4
BITMAP_ROWS = (GRID_SIDE + 1) * TILE_SIDE
PIECE_ANCHOR = 31
"""A piece is cut out as rows of 64 bits, with the first cell of its envelope at this bit."""
MAX_PICTURES = 1 << 17
PICTURE_SLOTS = 2 * MAX_PICTURES
MAX_PICTURE_ROWS = 1 << 20

STRIP_WIDTH = 32
MAX_START_SIDE = 400
HANDED_OVER = -1
"""This stands for the age of a start that the fast path did not settle."""
FREE = -1


def along(diagonal: int, x: int, y: int) -> int:
    """Return a cell's position along one of the diagonals. The kernels compile this too."""
    return (-x if diagonal & 1 else x) + (-y if diagonal & 2 else y)


@struct
class Stored(Struct):
    """One copy of a tile. Only the vector code knows the order of its bits."""

    bits: Annotated[Array[U8], TILE_BYTES]


@struct
class Tile(Struct):
    copies: Annotated[Array[Stored], COPIES]


@struct
class Flags(Struct):
    copies: Annotated[Array[U8], COPIES]


@struct
class TileList(Struct):
    count: int
    tiles: Annotated[Array[U32], ALL_TILES]


@struct
class TileLists(Struct):
    copies: Annotated[Array[TileList], COPIES]


@struct
class Survey(Struct):
    """A summary of the window of one tile."""

    population: U32
    hash: U32
    columns: U32
    """The OR of its rows."""


@struct
class Rows(Struct):
    """A window or a tile, from the top down. The lowest bit is leftmost."""

    bits: Annotated[Array[U32], WINDOW_SIDE]


@struct
class RuleCode(Struct):
    """The addresses of the functions in `simd`."""

    step: int
    survey: int
    read_window: int
    read_tile: int
    trace: int
    toggle_row: int


@struct
class ShipCell(Struct):
    phase: int
    x: int
    y: int


@struct
class Ship(Struct):
    """A ship in one phase and orientation, with the corner of its bounds at (0, 0)."""

    dx: int
    dy: int
    """How far it moves in four generations."""
    tails: Annotated[Array[int], DIAGONALS]
    """After t generations, no cell is behind this plus t / 2, rounded up. It is NEVER for a
    diagonal along which the ship is slower than that."""
    heads: Annotated[Array[int], DIAGONALS]
    """The position of the foremost cell now."""
    cell_count: int
    cells: Annotated[Array[ShipCell], SHIP_PERIOD * MAX_SHIP_CELLS]
    """The cells of the next four generations."""


@struct
class Ships(Struct):
    keys: Annotated[Array[int], SHIP_SLOTS]
    """These are sorted, and unused slots come last."""
    items: Annotated[Array[Ship], SHIP_SLOTS]
    populations: int
    """Bit n is set if some ship has n cells."""


STAYING, LEAVING, ESCAPED = range(3)


@struct
class Sighting(Struct):
    """Cells that look like a ship. They are out of the grid until the look is over."""

    ship: int
    x: int
    y: int
    state: int


@struct
class Grid(Struct):
    start: int
    """The number of its start within the batch, or FREE."""
    first_tile: int
    age: int
    has_failed: int
    awake: int
    """The number of its tiles that were awake at the last look."""
    hash: int
    looks: int
    earlier_hashes: Annotated[Array[int], REMEMBERED_LOOKS]
    """The hash of look n is at n modulo their number."""
    escaped: int
    """The first so many sightings have escaped. Those from there to `sighted` are undecided."""
    sighted: int
    sightings: Annotated[Array[Sighting], MAX_SIGHTINGS]
    visited: TileLists


@struct
class Bitmaps(Struct):
    """One grid as plain rows of bits. All of it is zero between two starts."""

    cells: Annotated[Array[int], BITMAP_ROWS * BITMAP_WORDS]
    envelope: Annotated[Array[int], BITMAP_ROWS * BITMAP_WORDS]
    first_word: int
    last_word: int
    first_row: int
    last_row: int
    """These four bound what has been drawn."""
    piece: Annotated[Array[int], BITMAP_ROWS]
    """The envelope of the piece that is being cut out, below two empty rows."""


@struct
class PictureRow(Struct):
    cells: int
    envelope: int


@struct
class Picture(Struct):
    first_row: int
    height: int


@struct
class Pictures(Struct):
    """Gives equal pieces the same number, by open addressing and comparing all their cells.

    The numbers below SHIP_SLOTS stand for the ships, so 0 can mark an empty slot.
    """

    count: int
    row_count: int
    slots: Annotated[Array[U32], PICTURE_SLOTS]
    items: Annotated[Array[Picture], MAX_PICTURES]
    rows: Annotated[Array[PictureRow], MAX_PICTURE_ROWS]


@struct
class Field(Struct):
    """All that outlives a batch. Between batches, every tile is empty and has no flags."""

    tiles: Annotated[Array[Tile], ALL_TILES]
    flags: Annotated[Array[Flags], ALL_TILES]
    code: RuleCode
    awake: TileLists
    awake_alone: TileLists
    """The awake tiles of a grid that is being run without the others."""
    newly_visited: TileLists
    """The tiles that have yet to be entered in their grids' lists."""
    changes: Annotated[Array[U32], ALL_TILES]
    """For each tile in the list of a round, the note of what has changed in it."""
    surveys: Annotated[Array[Survey], ALL_TILES]
    suspects: TileList
    """The odd tiles in whose windows a look searches for ships."""
    rows: Rows
    grids: Annotated[Array[Grid], GRIDS]
    ships: Ships
    bitmaps: Bitmaps
    pictures: Pictures


@struct
class Strip(Struct):
    """Up to 32 cells of a start, from (x, y) in its grid to the right."""

    x: int
    y: int
    bits: int


@struct
class Find(Struct):
    """A piece or a ship that a start has left."""

    start: int
    picture: int


@struct
class Batch(Struct):
    count: int
    strips: Array[Strip]
    first_strips: Array[int]
    """Where the strips of each start begin, and one more entry for where the last ones end."""
    ages: Array[int]
    """For each start, a generation at which it had settled, or HANDED_OVER."""
    finds: Array[Find]
    find_count: int
    max_finds: int
