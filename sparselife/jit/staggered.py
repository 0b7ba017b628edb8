"""Vector code for staggered tiles, at this CPU's own vector width.

A tile holds 28×28 cells, and there are two copies of the plane. The tiles of one copy lie 14 cells
right of and below those of the other, so each overlaps four tiles of the other copy. Those four
hold its *window*: its own cells and a margin of two, 32×32 in all. Two generations spoil just
that margin, and leave the tile. The lowest bit is always the leftmost cell.

A window is a list of vectors with one row in each 32-bit lane. With n vectors, row r is lane r // n
of vector r % n, so a row's neighbours lie in the same lane of the next vectors.

A stored tile is two *sides* of one cache line each: its columns 0-15 and its columns 12-27, which
is what the windows to its west and east need. A side keeps the 32 rows of the window, of which the
first two and the last two are spoiled and never read. Each 32-bit lane holds a pair of rows.

A *note* has one bit for each of the 32 lanes of a stored tile, such as those that have changed.
"""

from collections.abc import Sequence

from sparselife.jit import vectors
from sparselife.jit.circuit import Circuit
from sparselife.jit.vectors import Function, Value, concatenate, vector_type

WINDOW_SIDE = 32
MARGIN = 2
"""This is also the number of generations that a window can run."""
TILE_SIDE = WINDOW_SIDE - 2 * MARGIN
TILE_BYTES = 128

_SIDE_BYTES = TILE_BYTES // 2
_SIDE_COLUMNS = 16
_PAIRS = WINDOW_SIDE // 2
_EAST_COLUMN = TILE_SIDE - _SIDE_COLUMNS
_NORTH_PAIR, _SOUTH_PAIR = MARGIN // 2, (MARGIN + _EAST_COLUMN) // 2
"""The first of the eight pairs of rows that the windows to the north and to the south read."""


def lanes() -> int:
    """Return the number of rows in a vector."""
    return vectors.vector_bits() // WINDOW_SIDE


def pair_lane(pair: int) -> int:
    """Return the lane of a side that holds the rows 2 * pair and 2 * pair + 1 of the window."""
    lane, vector = divmod(pair, _PAIRS // lanes())
    return vector * lanes() + lane


def quarter_masks() -> list[int]:
    """Return the bits of a note that the NW, NE, SW and SE windows read. The masks overlap."""
    north, south = (
        sum(1 << pair_lane(first + pair) for pair in range(_PAIRS // 2))
        for first in (_NORTH_PAIR, _SOUTH_PAIR)
    )
    return [north, north << _PAIRS, south, south << _PAIRS]


def window(function: Function, nw: Value, ne: Value, sw: Value, se: Value) -> list[Value]:
    """Load the window that lies in the middle of the four stored tiles at these addresses."""
    half = vector_type(lanes() // 2, 32)

    def columns(north: Value, south: Value, side: int, vector: int) -> Value:
        upper = function.load(half, north, side + 4 * pair_lane(_SOUTH_PAIR + vector))
        lower = function.load(half, south, side + 4 * pair_lane(_NORTH_PAIR + vector))
        return concatenate([upper, lower])

    rows: list[Value] = []
    for vector in range(_PAIRS // lanes()):
        west, east = columns(nw, sw, _SIDE_BYTES, vector), columns(ne, se, 0, vector)
        rows += _join_halves(west, 0, east, 0), _join_halves(west, 1, east, 1)
    return rows


def step(circuit: Circuit, rows: Sequence[Value]) -> list[Value]:
    """Run a window for one generation, which also moves its cells up by one bit.

    That way the shifts are to the left, and a shift by one is an addition, which is cheaper.
    """
    planes = [circuit.across(row << 2, row << 1, row) for row in rows]
    top = tuple(plane.roll(1) for plane in planes[-1])
    bottom = tuple(plane.roll(-1) for plane in planes[0])
    planes = [top, *planes, bottom]
    pairs = (circuit.decide_pair(*planes[first : first + 4]) for first in range(0, len(rows), 2))
    return [row for pair in pairs for row in pair]


def sides(rows: Sequence[Value], generations: int = MARGIN) -> list[Value]:
    """Cut the tile, as it is stored, out of a window that has taken this many steps."""

    def side(first_bit: int) -> list[Value]:
        moved = [row >> first_bit % _SIDE_COLUMNS for row in rows]
        half = first_bit // _SIDE_COLUMNS
        pairs = zip(moved[::2], moved[1::2], strict=True)
        return [_join_halves(even, half, odd, half) for even, odd in pairs]

    return side(MARGIN + generations) + side(MARGIN + generations + _EAST_COLUMN)


def load(function: Function, address: Value) -> list[Value]:
    """Load the sides of a stored tile."""
    kind = vector_type(lanes(), 32)
    return [function.load(kind, address, offset) for offset in range(0, TILE_BYTES, 4 * lanes())]


def store(function: Function, tile: Sequence[Value], address: Value) -> None:
    """Store the sides of a tile."""
    for index, vector in enumerate(tile):
        function.store(vector, address, 4 * lanes() * index)


def changes(old: Sequence[Value], new: Sequence[Value]) -> Value:
    """Return the note of the lanes in which two stored tiles differ."""
    return concatenate(old).compare("!=", concatenate(new)).true_lanes()


def to_rows(tile: Sequence[Value]) -> Value:
    """Turn a stored tile into one vector of 32 rows: its own 28 in order, and then zeros."""
    halves = concatenate(tile).view(_SIDE_COLUMNS)
    order = [_half_lane((row + MARGIN) % WINDOW_SIDE) for row in range(WINDOW_SIDE)]
    west, east = (halves.shuffle(side + at for at in order).resize(32) for side in (0, WINDOW_SIDE))
    return (west | east << _EAST_COLUMN) & [-(row < TILE_SIDE) for row in range(WINDOW_SIDE)]


def from_rows(rows: Value) -> list[Value]:
    """Turn a vector of 32 rows, of which the first 28 are a tile's, into the stored tile."""
    order = sorted(range(WINDOW_SIDE), key=lambda row: _half_lane((row + MARGIN) % WINDOW_SIDE))
    west, east = (
        side.resize(_SIDE_COLUMNS).shuffle(order) for side in (rows, rows >> _EAST_COLUMN)
    )
    whole = concatenate([west, east]).view(32)
    return [
        whole.shuffle(range(first, first + lanes())) for first in range(0, whole.lanes, lanes())
    ]


def _half_lane(row: int) -> int:
    """Return the 16-bit lane of a side that holds this row of the window."""
    return 2 * pair_lane(row // 2) + row % 2


def _join_halves(low: Value, low_half: int, high: Value, high_half: int) -> Value:
    """Make each 32-bit lane from one half (0 is the lower) of that lane in each of two vectors."""
    low, high = low >> 16 * low_half, high << 16 * (1 - high_half)
    halves = 2 * low.lanes
    order = (half + halves * (half % 2) for half in range(halves))
    return low.view(16).shuffle(order, high.view(16)).view(32)
